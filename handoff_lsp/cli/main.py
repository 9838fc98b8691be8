"""Parses the arguments, runs one command, and turns failures into one message and an exit code."""

import gc
import io
import os
import sys
from importlib import import_module

from handoff_lsp.cli.arguments import build_parser
from handoff_lsp.model.errors import HandoffError, NothingChosen

_MODULES = {"resume": "lifecycle", "archive": "lifecycle", "restore": "lifecycle", "list": "listing"}


def run(argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Whatever reads a pipe expects UTF-8, also under a Windows code page.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    parser = build_parser()
    arguments = parser.parse_args(argv)
    if arguments.command is None:
        parser.print_help()
        return 2
    # Importing makes many objects and no garbage, so collecting meanwhile is wasted time.
    gc.disable()
    module = import_module(f"handoff_lsp.cli.{_MODULES.get(arguments.run, arguments.run)}")
    gc.freeze()
    gc.enable()
    from handoff_lsp.cli.terminal import warn

    try:
        code: int = module.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (HandoffError, OSError) as error:
        warn(str(error))
        return 1 if isinstance(error, NothingChosen) else 2
    except KeyboardInterrupt:
        return 130
    return code
