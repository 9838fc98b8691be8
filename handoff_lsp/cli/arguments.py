"""The commands and their options."""

import argparse
from pathlib import Path

from handoff_lsp import __version__

_AGENTS = ("claude", "codex", "gemini", "cursor")
_WHICH = "a path, a name from `handoff list`, or a BMAD agent"
_EXIT_CODES = """\
exit codes:
  0  done
  1  the answer is no: check found errors, nothing is pending, or handoffs tie
  2  it could not be done"""
_FIELDS = """\
The JSON is one object. Each value is a string, a list of strings or null:
  summary from to project phase
  task done status next context decisions blockers files success reminders command
`files` may also be {"primary": [...], "reference": [...], "context": [...]}.
What is not given comes from git, .planning/ and the BMAD status, or becomes a placeholder.

example:
  echo '{"task": "Add login", "done": ["The form"], "next": ["Test src/auth.py:42"],
         "context": "None", "command": "Continue with the tests"}' | handoff create --from-json -"""


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="handoff",
        description="Write, check and resume the handoffs between coding-agent sessions.",
        epilog=_EXIT_CODES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"handoff {__version__}")
    parser.add_argument("--memory-dir", type=Path, metavar="DIR", help="where the active handoff and MEMORY.md are")
    parser.set_defaults(json=False)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")

    def command(
        name: str, summary: str, *aliases: str, reports: bool = True, epilog: str = ""
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name,
            aliases=aliases,
            help=summary,
            description=summary,
            epilog=epilog,
            formatter_class=parser.formatter_class,
        )
        added.set_defaults(run=name)
        if reports:
            added.add_argument("--json", action="store_true", help="print JSON, and never prompt")
            added.add_argument(
                "--memory-dir", type=Path, metavar="DIR", default=argparse.SUPPRESS, help="where the active handoff is"
            )
        return added

    create = command("create", "write a handoff, and print the prompt for the next session", "stop", epilog=_FIELDS)
    create.add_argument("--format", choices=("memory", "bmad", "block"), default="memory", help="default: memory")
    create.add_argument("--from-json", metavar="FILE", help="the content, from a file or from standard input (-)")
    create.add_argument("--save", action="store_true", help="also store a block in .handoffs/")
    create.add_argument("--force", action="store_true", help="let an empty draft replace a pending handoff")
    create.add_argument("--placeholders", action="store_true", help="go on when a required BMAD field is missing")
    for key, meaning in (("project", "the project's name"), ("phase", "the current phase"), ("to", "the next agent")):
        create.add_argument(f"--{key}", metavar="TEXT", help=f"{meaning} (BMAD)")

    receive = command("receive", "show the briefing of the pending handoff", "start")
    receive.add_argument("which", nargs="?", metavar="WHICH", help=_WHICH)
    receive.add_argument("--full", action="store_true", help="cut nothing")

    for name, summary in (
        ("resume", "take up a handoff, and print its restart command"),
        ("archive", "put a handoff away"),
        ("restore", "bring back an archived, resumed or replaced handoff"),
    ):
        command(name, summary).add_argument(
            "which", nargs=None if name == "restore" else "?", metavar="WHICH", help=_WHICH
        )

    command("list", "list handoffs, newest first").add_argument(
        "--all", action="store_true", help="add archived and replaced"
    )

    check = command("check", "find what is missing from handoffs, or no longer true")
    check.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="default: the handoffs that matter now")
    check.add_argument("--fix", action="store_true", help="apply the safe fixes, and stamp new citations")
    check.add_argument(
        "--unsafe-fixes", action="store_true", help="with --fix, also apply those that may change the meaning"
    )
    check.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    check.add_argument("--only-handoffs", action="store_true", help="pass over paths outside the known places")
    check.add_argument("--output-format", choices=("text", "json", "github"), default="text", help="default: text")

    rule = command("rule", "explain a rule, or list them all")
    rule.add_argument("code", nargs="?", metavar="CODE", help="such as short-reference")
    rule.add_argument("--markdown", action="store_true", help="print the whole reference")

    setup = command("setup", "install the skills and hooks for a coding agent")
    setup.add_argument("agent", choices=_AGENTS, metavar="AGENT", help=", ".join(_AGENTS))
    setup.add_argument("--user", action="store_true", help="for all your projects, not this one")
    setup.add_argument("--dry-run", action="store_true", help="show the plan, and change nothing")
    setup.add_argument("--remove", action="store_true", help="undo the set-up")

    hook = command("hook", "answer an agent's hook event, read from standard input", reports=False)
    hook.add_argument("agent", choices=_AGENTS, metavar="AGENT", help=", ".join(_AGENTS))

    command("doctor", "show the stores, the selected handoff, git and each agent's set-up")

    server = command("server", "run the language server on standard input and output", reports=False)
    # Language clients add these by themselves.
    server.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)
    server.add_argument("--clientProcessId", help=argparse.SUPPRESS)
    return parser
