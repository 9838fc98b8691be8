"""Parses the arguments, runs one command, and turns failures into one message and an exit code."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from importlib import import_module

from handoff_lsp.app.exports import HandoffError
from handoff_lsp.cli.arguments import build_parser, memory_folder
from handoff_lsp.cli.running import run_and_draw
from handoff_lsp.cli.streams import INTERRUPTED, end_on_ctrl_c_while_waiting, ending_at_once_on_ctrl_c, prepare_output
from handoff_lsp.cli.terminal import warn


@ending_at_once_on_ctrl_c()
def _server(arguments: Namespace) -> int:
    end_on_ctrl_c_while_waiting()
    gc.disable()  # as for the first imports
    from handoff_lsp.lsp.server import serve

    gc.freeze()
    gc.enable()
    if arguments.memory_dir:
        os.environ["HANDOFF_MEMORY_DIR"] = str(arguments.memory_dir)
    return serve()


@ending_at_once_on_ctrl_c()
def _mcp(arguments: Namespace) -> int:
    end_on_ctrl_c_while_waiting()
    gc.disable()  # as for the first imports
    try:
        from handoff_lsp.mcp.server import serve
    except ImportError as error:
        raise HandoffError(
            f"The MCP server cannot load the `mcp` package ({error}). The VS Code extension's copy lacks it. "
            "To get it, run `uv tool install .` or `pipx install .` in a clone of handoff-lsp, then `handoff setup`."
        ) from None
    gc.freeze()
    gc.enable()
    try:
        serve(arguments.memory_dir)
    except* ConnectionError:
        pass  # the agent has left
    return 0


def _run_in(module: str) -> Callable[[Namespace], int]:
    """Only the command that runs is imported."""
    return lambda arguments: int(import_module(f"handoff_lsp.cli.{module}").run(arguments))


_COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "create": _run_in("create"),
    "receive": _run_in("receive"),
    "resume": _run_in("lifecycle"),
    "archive": _run_in("lifecycle"),
    "restore": _run_in("lifecycle"),
    "list": _run_in("listing"),
    "search": _run_in("search"),
    "recover": _run_in("recover"),
    "adopt": _run_in("listing"),
    "check": _run_in("check"),
    "rule": _run_in("rules"),
    "setup": _run_in("setup"),
    "doctor": _run_in("doctor"),
    "hook": _run_in("hook"),
    "server": _server,
    "mcp": _mcp,
}


def run(argv: list[str]) -> int:
    prepare_output()
    arguments = Namespace(command=None)
    try:
        try:
            return _parse_and_run(argv, arguments)
        finally:
            if not sys.stdout.closed:  # the server closes it
                sys.stdout.flush()
    except HandoffError as error:
        warn(error.with_hint)
    except OSError as error:
        warn(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    # To an agent, a hook that exits 2 forbids what it was about to do.
    return 0 if arguments.command == "hook" else 2


def _parse_and_run(argv: list[str], arguments: Namespace) -> int:
    parser = build_parser(argv)
    parser.parse_args(argv, arguments)
    if arguments.command is None:
        parser.print_help()
        return 2
    arguments.memory_dir = memory_folder(arguments.memory_dir)
    return _COMMANDS.get(arguments.run, run_and_draw)(arguments)
