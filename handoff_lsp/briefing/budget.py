"""Fits a briefing into its reader's budget. What is worth least goes first, and every cut is named."""

from itertools import groupby

from handoff_lsp.briefing.passage import (
    Passage,
    before_an_open_fence,
    split_after_long_blocks,
    with_fence_closed,
)
from handoff_lsp.briefing.reader import Reader
from handoff_lsp.briefing.warnings import warnings_in_cuts
from handoff_lsp.syntax.secrets import excerpt
from handoff_lsp.syntax.text import counted

_SHARE_FOR_NAMES = 12
_ROOM_FOR_THE_SENTENCE = 130
_ROOM_TO_END_A_CUT = 45
_SMALLEST_SHARE = 400
_SHARE_FOR_WARNINGS = 5
_SHORTEST_PART_OF_A_BLOCK = 1000


def fitted(passages: list[Passage], reader: Reader) -> list[str]:
    if reader.budget is None or sum(reader.size_of(each.text) for each in passages) <= reader.budget:
        return [each.text for each in passages]
    passages = [piece for passage in passages for piece in split_after_long_blocks(passage)]
    room_for_warnings = reader.budget // _SHARE_FOR_WARNINGS
    every_warning = warnings_in_cuts(passages, [""] * len(passages), room_for_warnings, reader)
    room_for_warnings = min(room_for_warnings, reader.size_of(every_warning))
    every_name = sum(len(excerpt(each.name, 40).encode()) + len("; the end of ") for each in passages)
    room_for_names = min(reader.budget // _SHARE_FOR_NAMES, every_name + _ROOM_FOR_THE_SENTENCE)
    room = reader.budget - room_for_warnings - room_for_names - reader.size_of(reader.command_for_all)
    kept = _kept(passages, room, reader)
    shown = map(_with_its_end, passages, kept)
    return [
        *shown,
        warnings_in_cuts(passages, kept, room_for_warnings, reader),
        _cuts(passages, kept, room_for_names, reader),
    ]


def _kept(passages: list[Passage], room: int, reader: Reader) -> list[str]:
    """The start of each passage that there is room for. Those of equal worth share what is left."""
    kept = [""] * len(passages)
    order = sorted(range(len(passages)), key=lambda index: (-passages[index].worth, len(passages[index].text)))
    for _, group in groupby(order, key=lambda index: passages[index].worth):
        equals = list(group)
        all_fit = sum(reader.size_of(passages[index].text) for index in equals) <= room
        for served, index in enumerate(equals):
            share = room if all_fit else min(room, max(room // (len(equals) - served), _SMALLEST_SHARE))
            kept[index] = _start_of(passages[index].text, share, reader)
            if kept[index]:
                room -= reader.size_of(kept[index]) + (_ROOM_TO_END_A_CUT if kept[index] != passages[index].text else 0)
        if not all_fit:
            break
    for index, passage in enumerate(passages):
        if passage.is_continued and not kept[index - 1]:
            kept[index] = ""
    return kept


def _start_of(text: str, room: int, reader: Reader) -> str:
    """Whole lines, unless one line alone is longer than a fair share."""
    if reader.size_of(text) <= room:
        return text
    room -= _ROOM_TO_END_A_CUT + reader.size_of("")
    lines = []
    for line in text.split("\n"):
        size = len(line.encode()) + 1 + reader.bytes_a_line
        if size > room:
            if room > _SMALLEST_SHARE:
                lines.append(line.encode()[: room - reader.bytes_a_line].decode(errors="ignore"))
            break
        lines.append(line)
        room -= size
    start = "\n".join(lines).rstrip()
    # A few lines of a block of code only mislead.
    before_the_block = before_an_open_fence(start).rstrip()
    if len(start) - len(before_the_block) < _SHORTEST_PART_OF_A_BLOCK and _has_more_than_a_heading(before_the_block):
        return before_the_block
    return start if _has_more_than_a_heading(start) else ""


def _has_more_than_a_heading(text: str) -> bool:
    return any(line.strip() and not line.startswith("#") for line in text.split("\n"))


def _with_its_end(passage: Passage, start: str) -> str:
    if start in (passage.text, ""):
        return start
    return f"{with_fence_closed(start)}\n\n[… {counted(_lines_cut(passage, start), 'more line')}]"


def _lines_cut(passage: Passage, start: str) -> int:
    return sum(bool(line.strip()) for line in passage.text[len(start) :].split("\n"))


def _cuts(passages: list[Passage], kept: list[str], room: int, reader: Reader) -> str:
    cut = [(passage, start) for passage, start in zip(passages, kept, strict=True) if start != passage.text]
    older = sum(passage.is_an_older_entry for passage, _ in cut)
    names = [counted(older, "older entry", "older entries")] if older else []
    sections = [(passage, start) for passage, start in cut if not passage.is_an_older_entry]
    # One that was only shortened says so in its place too, so it is named last.
    sections.sort(key=lambda pair: (bool(pair[1]), -pair[0].worth))
    were_split = {passage.name for passage in passages if passage.is_continued}
    partly_shown = were_split & {passage.name for passage, start in zip(passages, kept, strict=True) if start}
    each_once = list(dict.fromkeys(_name_of_cut(passage, start, partly_shown) for passage, start in sections))
    for index, name in enumerate(each_once):
        if len("; ".join([*names, name]).encode()) > room - _ROOM_FOR_THE_SENTENCE:
            names.append(f"and {counted(len(each_once) - index, 'more section')}")
            break
        names.append(name)
    return f"**Omitted for size:** {'; '.join(names)}. `{reader.command_for_all}` shows everything."


def _name_of_cut(passage: Passage, start: str, partly_shown: set[str]) -> str:
    name = excerpt(passage.name, 40)
    if passage.name in partly_shown:
        return f"some of {name}"
    return f"the end of {name}" if start else name
