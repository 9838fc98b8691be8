"""A prohibition matters wherever it stands, so those in what is cut are kept in a list of their own."""

import re
from collections.abc import Iterator
from itertools import takewhile

from handoff_lsp.briefing.passage import COMMITS, Passage
from handoff_lsp.briefing.reader import Reader
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.secrets import excerpt

_LONGEST = 300
_MOST_LINES_BELOW = 30
_FENCES = ("```", "~~~")
_ITEM = lazy_pattern(r"\s*(?:[-*+]|\d+[.)]) ")
_CONDITION = lazy_pattern(r"(?i)\b(?:only|if|when|while|until|unless|during|before|after)\b|^\W*(?:on|in|for) ")
_LINE_MARKER = lazy_pattern(r"^[\s>#]*(?:[-*+] |\d+[.)] )?")
_WARNING = lazy_pattern(
    r"""
    \b(?:NEVER|DO\ NOT|DON['’]T|MUST\ NOT|WARNING|CAUTION)\b | ⚠ | ⛔ | 🚫
    | (?:^\W{0,12}|[.:;!]\W{0,4}\ \W{0,4})(?:Never|Do\ not|Don['’]t)\b
    """,
    re.VERBOSE,
)


def warnings_in_cuts(passages: list[Passage], kept: list[str], room: int, reader: Reader) -> str:
    """`kept` has the start of each passage that is shown."""
    text = title = "**Warnings in what was cut:**"
    for passage, start in sorted(zip(passages, kept, strict=True), key=lambda pair: -pair[0].worth):
        is_current = passage.worth > COMMITS and not passage.has_quotes
        for warning in dict.fromkeys(_warnings_after(start, passage.text) if is_current else ()):
            longer = f"{text}\n- {excerpt(warning, _LONGEST)}"
            if reader.size_of(longer) <= room:
                text = longer
    return "" if text == title else text


def _warnings_after(shown: str, text: str) -> Iterator[str]:
    """Each makes sense alone: it keeps the condition above its list, or the list that it introduces."""
    lines = text.split("\n")
    first_cut = shown.count("\n") + text.startswith("\n", len(shown)) if shown else 0
    condition = ""
    for number, line in enumerate(lines):
        if line[:1].strip() and not _ITEM.match(line):
            condition = _bare(line) if _ends_with_a_colon(line) and _CONDITION.search(line) else ""
        if number < first_cut or not _WARNING.search(line):
            continue
        if _ITEM.match(line):
            yield f"{condition} {_bare(line)}".lstrip()
        elif forbidden := _introduced_by(line, lines[number + 1 : number + _MOST_LINES_BELOW]):
            yield f"{_bare(line).replace('**', '').rstrip(':')}: {'; '.join(forbidden)}"
        else:
            yield _bare(line)


def _introduced_by(line: str, below: list[str]) -> list[str]:
    """The items or commands right below a heading or a colon. One that warns by itself is listed by itself."""
    below = [each for each in below if each.strip()]
    if not (below and (line.startswith("#") or _ends_with_a_colon(line))):
        return []
    if below[0].lstrip().startswith(_FENCES):
        commands = takewhile(lambda each: not each.lstrip().startswith(_FENCES), below[1:])
        return [f"`{command.strip()}`" for command in commands]
    items = takewhile(lambda each: _ITEM.match(each) or each.startswith(" "), below)
    return [_bare(item) for item in items if not _WARNING.search(item)]


def _ends_with_a_colon(line: str) -> bool:
    return line.rstrip("* ").endswith(":")


def _bare(line: str) -> str:
    return _LINE_MARKER.sub("", line)
