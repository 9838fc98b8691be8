"""A prohibition matters wherever it stands, so those in what is cut are kept in a list of their own."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from handoff_lsp.briefing.passage import COMMITS, Passage
from handoff_lsp.briefing.reader import Reader
from handoff_lsp.formats.headings import match_title
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.secrets import excerpt
from handoff_lsp.syntax.text import FENCES

_LONGEST = 300
_LONGEST_LEAD_IN = 80
_MOST_LINES_BELOW = 30
_MORE_THAN_FIT = 1000
_ITEM = lazy_pattern(r"\s*(?:[-*+]|\d+[.)]) ")
_END_OF_A_SENTENCE = lazy_pattern(r"[.!?][ \n]|\n(?=\W{0,4}[A-Z])")
_LINE_MARKER = lazy_pattern(r"^[\s>#]*(?:[-*+] |\d+[.)] )?")
_WARNING = lazy_pattern(
    r"""
    \b(?:NEVER|DO\ NOT|DON['’]T|MUST\ NOT|WARNING|CAUTION)\b | ⚠ | ⛔ | 🚫
    | (?:^\W{0,12}|[.:;!]\W{0,4}\ \W{0,4})(?:Never|Do\ not|Don['’]t)\b
    """,
    re.VERBOSE | re.MULTILINE,
)


class _Statement(NamedTuple):
    """A paragraph, a heading, or an item with all that is inside it."""

    start: int
    end: int
    """Numbers of lines."""
    under: str
    """The lead-in or heading that may limit it, such as `Production:`."""


def warnings_in_cuts(passages: list[Passage], kept: list[str], room: int, reader: Reader) -> str:
    """`kept` has the start of each passage that is shown."""
    text = title = "**Warnings in what was cut:**"
    for passage, start in sorted(zip(passages, kept, strict=True), key=lambda pair: -pair[0].worth):
        is_current = passage.worth > COMMITS and not passage.has_quotes
        found = islice(_warnings_after(start, passage.text), _MORE_THAN_FIT) if is_current else ()
        for warning in dict.fromkeys(found):
            longer = f"{text}\n- {excerpt(warning, _LONGEST + _LONGEST_LEAD_IN)}"
            if reader.size_of(longer) <= room:
                text = longer
    return "" if text == title else text


def _warnings_after(shown: str, text: str) -> Iterator[str]:
    """Each makes sense alone: it is whole, and keeps what it stands under or the list that it introduces."""
    lines = text.split("\n")
    first_cut = shown.count("\n") + text.startswith("\n", len(shown)) if shown else 0
    for statement in _statements(lines) if _WARNING.search(text) else ():
        if statement.end <= first_cut:
            continue
        said = "\n".join(map(_bare, lines[statement.start : statement.end]))
        if not _WARNING.search(said):
            continue
        below = lines[statement.end : statement.end + _MOST_LINES_BELOW]
        if forbidden := _introduced_by(lines[statement.end - 1], below):
            said = f"{said.replace('**', '').rstrip(':')}: {'; '.join(forbidden)}"
        yield from (f"{statement.under} {each}".lstrip() for each in _from_each_warning(said))


def _statements(lines: list[str]) -> Iterator[_Statement]:
    heading = lead_in = ""
    start, is_code = 0, False
    while start < len(lines):
        line, end = lines[start], start + 1
        if line.lstrip().startswith(FENCES):
            is_code = not is_code
        elif line.startswith("#") and not is_code:
            yield _Statement(start, end, "")
            says_where = match_title(_bare(line), False) is None and not _WARNING.search(_bare(line))
            heading, lead_in = _as_a_label(line) if says_where else "", ""
        elif line.strip():
            while end < len(lines) and _goes_on(line, lines[end]):
                end += 1
            yield _Statement(start, end, (lead_in if _ITEM.match(line) else "") or heading)
            if not _ITEM.match(line):
                last = lines[end - 1]
                lead_in = _as_a_label(last) if _ends_with_a_colon(last) and not _WARNING.search(last) else ""
        start = end


def _goes_on(first: str, line: str) -> bool:
    """A wrapped line, or an item inside the first."""
    if not line.strip() or line.lstrip().startswith((*FENCES, "#", "|")):
        return False
    is_inside = _ITEM.match(first) and len(line) - len(line.lstrip()) > len(first) - len(first.lstrip())
    return bool(is_inside) or not _ITEM.match(line)


def _from_each_warning(said: str) -> Iterator[str]:
    """Of a long statement, the text from each sentence that warns."""
    end = 0
    for warning in _WARNING.finditer(said):
        if warning.end() > end:
            starts = [each.end() for each in _END_OF_A_SENTENCE.finditer(said, end, warning.end())]
            start = 0 if len(said) <= _LONGEST else max([warning.start() - _LONGEST // 2, *starts, 0])
            end = start + _LONGEST
            yield " ".join(said[start:end].split()) + ("…" if end < len(said) else "")


def _as_a_label(line: str) -> str:
    return f"{excerpt(_bare(line).replace('**', '').rstrip(': '), _LONGEST_LEAD_IN)}:"


def _introduced_by(line: str, below: list[str]) -> list[str]:
    """The items or commands right below a heading or a colon. One that warns by itself is listed by itself."""
    below = [each for each in below if each.strip()]
    if not (below and (line.startswith("#") or _ends_with_a_colon(line))):
        return []
    if below[0].lstrip().startswith(FENCES):
        commands = takewhile(lambda each: not each.lstrip().startswith(FENCES), below[1:])
        return [f"`{command.strip()}`" for command in commands]
    items = takewhile(lambda each: _ITEM.match(each) or each.startswith(" "), below)
    return [_bare(item) for item in items if not _WARNING.search(item)]


def _ends_with_a_colon(line: str) -> bool:
    return line.rstrip("* ").endswith(":")


def _bare(line: str) -> str:
    return _LINE_MARKER.sub("", line)
