"""A stretch of the briefing, and how long it survives when room is short."""

import re
from itertools import pairwise
from typing import NamedTuple

from handoff_lsp.model.parts import Part
from handoff_lsp.syntax.blocks import parse_chunk
from handoff_lsp.syntax.text import Span

COMMITS = 0
"""Older entries of a log are worth less still, and the oldest least."""
UNMAPPED = 3
HEAD = 5
_LONG_BLOCK = 1000
_WORTH: dict[Part, int] = {
    "done": 1,
    "status": 2,
    "files": 2,
    "success": 2,
    "context": UNMAPPED,
    "decisions": UNMAPPED,
    "task": UNMAPPED,
    "next": 4,
    "command": 4,
    "verify": 4,
    "tried": 4,
    "blockers": 4,
    "reminders": 4,
}


class Passage(NamedTuple):
    name: str
    """What it is called when it is cut."""
    text: str
    worth: int
    has_quotes: bool = False
    """Whether it quotes a tool or an agent, so that no line of it may be shown alone."""
    is_continued: bool = False
    """Whether it goes on from the passage before it, and makes no sense without that."""

    @property
    def is_an_older_entry(self) -> bool:
        return self.worth < COMMITS


def worth_of(part: Part | None) -> int:
    return _WORTH[part] if part else UNMAPPED


def split_after_long_blocks(passage: Passage) -> list[Passage]:
    """A pasted log or patch is then cut by itself, and does not take the steps below it along."""
    has_code = len(passage.text) > _LONG_BLOCK and not (passage.is_an_older_entry or passage.has_quotes)
    blocks = parse_chunk(passage.text).code_blocks if has_code else []
    ends = [block.end for block in blocks if block.end - block.start > _LONG_BLOCK]
    pieces = (passage.text[start:end].strip("\n") for start, end in pairwise([0, *ends, len(passage.text)]))
    return [passage._replace(text=text, is_continued=place > 0) for place, text in enumerate(pieces) if text.strip()]


def with_fence_closed(text: str) -> str:
    """A fence that is left open would swallow the rest of the briefing."""
    block = _open_block(text)
    fence = re.match(r"\s*(`+|~+)", block.of(text)) if block else None
    return f"{text}\n{fence[1]}" if fence else text


def before_an_open_fence(text: str) -> str:
    block = _open_block(text)
    return text[: block.start] if block else text


def _open_block(text: str) -> Span | None:
    if "```" not in text and "~~~" not in text:
        return None
    chunk = parse_chunk(text)
    is_open = chunk.closer and chunk.code_blocks and chunk.code_blocks[-1].end >= len(text.rstrip())
    return chunk.code_blocks[-1] if is_open else None
