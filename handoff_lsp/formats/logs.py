"""Handoffs that are logs: entries that are dated or numbered, newest first or last."""

from collections import Counter
from functools import cmp_to_key
from itertools import pairwise
from typing import Any, NamedTuple

from handoff_lsp.formats.entry_titles import When, says_it_is_old, shows_days_first, when_of
from handoff_lsp.formats.outline import Node
from handoff_lsp.formats.vocabulary import match_part
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_DEEPEST_PARENT = 2
_CHAPTER = lazy_pattern(r"\d{1,2}\. [^\W\d]")


class _Entry(NamedTuple):
    node: Node
    when: When
    span: Span


class SortedLog(NamedTuple):
    newest: Node | None
    older: list[tuple[str, Span]]
    """Each with its title, newest first."""
    newest_span: Span | None = None
    is_unclear: bool = False
    """Whether the first of `older` may just as well be the newest."""


def find_entries(nodes: list[Node]) -> SortedLog:
    """A log may stand under a title, and its newest entry may hold one of its own."""
    declared_old = [node for node in nodes if says_it_is_old(node.heading.title)]
    entries = _entries_among([node for node in nodes if node not in declared_old] if declared_old else nodes, nodes)
    found = _in_order(entries) if len(entries) > 1 else SortedLog(None, [])
    older = [*found.older, *((node.heading.title, _span_of(node)) for node in declared_old)]
    for node in nodes:
        is_old = (
            any(span.holds(node.heading.span.start) for _, span in older)
            if len(older) < 50
            else node is not found.newest
        )
        if node.children and node.heading.level <= _DEEPEST_PARENT and not is_old and not _is_a_plan(node):
            inner = find_entries(node.children)
            older = [*inner.older, *older]
            if inner.newest and (found.newest is None or found.newest is node):
                found = inner._replace(is_unclear=inner.is_unclear or found.is_unclear)
    return found._replace(older=older)


def _is_a_plan(node: Node) -> bool:
    """Under `Next steps`, `Day 1` and `Day 2` are still to come."""
    match = match_part(words_of(node.heading.title))
    return match is not None and match.part == "next" and node.heading.level > 1


def _entries_among(nodes: list[Node], siblings: list[Node]) -> list[_Entry]:
    days_come_first = any(shows_days_first(node.heading.title) for node in nodes)
    dated = [(node, when) for node in nodes if (when := when_of(node.heading.title, days_come_first))]
    if _are_chapters(nodes, dated):
        return []
    # `Session 7 metrics` and `Session 7 findings` are parts of one entry.
    is_one_entry = len({when for _, when in dated}) == 1 and dated[0][1].number is not None
    if len(dated) < 2 or is_one_entry:
        return []
    entries = [_Entry(node, when, _span_of(node)) for node, when in dated]
    return _with_their_flat_sections(entries, siblings)


def _are_chapters(nodes: list[Node], dated: list[tuple[Node, When]]) -> bool:
    """`8. Review (2026-07-07)` is no entry, if most of the numbered sections have no date."""
    chapters = sum(bool(_CHAPTER.match(node.heading.title)) for node in nodes)
    dated_chapters = sum(bool(_CHAPTER.match(node.heading.title)) for node, _ in dated)
    return dated_chapters * 2 > len(dated) and dated_chapters * 2 < chapters


def _with_their_flat_sections(entries: list[_Entry], siblings: list[Node]) -> list[_Entry]:
    """Where every heading has one level, an entry runs on to the next. Its sections give that away by repeating."""
    starts = {entry.span.start for entry in entries}
    between = [
        node
        for node in siblings
        if node.heading.span.start > entries[0].span.start and node.heading.span.start not in starts
    ]
    titles = Counter(words_of(node.heading.title) for node in between)
    if max(titles.values(), default=0) < 2:
        return entries
    ends = [*(entry.span.start for entry in entries[1:]), siblings[-1].end]
    return [entry._replace(span=Span(entry.span.start, end)) for entry, end in zip(entries, ends, strict=True)]


def _in_order(entries: list[_Entry]) -> SortedLog:
    # Entries that say nothing against it follow the direction of the log.
    direction = sum(_compare(one.when, other.when) for one, other in pairwise(entries))
    newest_first = entries[::-1] if direction < 0 else entries
    newest, *older = sorted(newest_first, key=cmp_to_key(_newer_first))
    is_unclear = direction == 0 and _compare(newest.when, older[0].when) == 0
    return SortedLog(newest.node, [(entry.node.heading.title, entry.span) for entry in older], newest.span, is_unclear)


def _newer_first(one: _Entry, other: _Entry) -> int:
    return _compare(other.when, one.when)


def _compare(one: When, other: When) -> int:
    """1 if the first is newer, -1 if it is older, and 0 if their titles do not tell."""
    if one.is_newest != other.is_newest:
        return 1 if one.is_newest else -1
    if one.day and other.day and (order := _compare_days(one.day, other.day)):
        return order
    if one.number and other.number and one.number != other.number:
        return _sign(one.number, other.number)
    if one.minute is not None and other.minute is not None and one.minute != other.minute:
        return _sign(one.minute, other.minute)
    # The first entry of a day seldom has a number, or says `evening`.
    return _sign((one.number_in_day or 1, _is_late(one)), (other.number_in_day or 1, _is_late(other)))


def _compare_days(one: tuple[int, int, int], other: tuple[int, int, int]) -> int:
    if one[0] and other[0]:
        return _sign(one, other)
    crosses_new_year = abs(one[1] - other[1]) > 6
    return -_sign(one[1:], other[1:]) if crosses_new_year else _sign(one[1:], other[1:])


def _is_late(when: When) -> bool:
    return when.minute is not None and when.minute >= 15 * 60


def _sign(one: Any, other: Any) -> int:
    return int(one > other) - int(one < other)


def _span_of(node: Node) -> Span:
    return Span(node.heading.span.start, node.end)
