"""A block of commands as a step. Its comments may tick a command off, or say when not to run it."""

from handoff_lsp.formats.steps.finished import is_finished
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import FENCES

_MOST_SHOWN = 3
_GOES_ON = lazy_pattern(r"(?:\\|; ?do|; ?then|[{(|]|&&|<<-?\W?\w+\W?)$")
_GUARD = lazy_pattern(r"(?i)#.*\b(?:only|never|not|don['’]t|warning|careful|caution|danger\w*|unless)\b")


def open_commands(lines: list[str]) -> dict[int, str]:
    """By their places among the lines, which are stripped."""
    commands, is_done = {}, False
    for place, line in enumerate(lines):
        if line.startswith("#"):
            is_done = is_finished(line.lstrip("# ")[:200])
        elif not line:
            is_done = False
        elif not (is_done or line.startswith(FENCES)):
            commands[place] = line
    return commands


def commands_as_words(lines: list[str]) -> str:
    every = {place: line for place, line in enumerate(lines) if line and not line.startswith((*FENCES, "#"))}
    commands = open_commands(lines) or every
    # The lines of a loop or of a wrapped command are no commands of their own.
    unfinished = (count for count, line in enumerate(commands.values(), 1) if _GOES_ON.search(line))
    shown = dict(list(commands.items())[: min(next(unfinished, _MOST_SHOWN), _MOST_SHOWN)])
    said = ", then ".join(f"`` {line} ``" if "`" in line else f"`{line}`" for line in shown.values())
    said += ", …" if len(commands) > len(shown) else ""
    guards = [line.lstrip("#").strip() for line in lines[: max(shown, default=0)] if _GUARD.match(line)]
    return f"{said} ({'; '.join(guards)})" if guards else said
