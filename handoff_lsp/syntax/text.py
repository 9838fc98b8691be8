"""Spans, line numbers and edits.

Everything is analysed with LF line ends. Lines and columns are the same in the original,
which is how an edit finds its way back to a file that uses CRLF or CR.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from handoff_lsp.syntax.patterns import lazy_pattern

_LINE_END = lazy_pattern(r"\r\n|\r|\n")
# C0 and C1 controls drive terminals; bidirectional overrides make text read as something else.
_CONTROL = lazy_pattern("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_SURROGATE = lazy_pattern("[\ud800-\udfff]")

FENCES = ("```", "~~~")


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end

    def shifted(self, distance: int) -> "Span":
        return Span(self.start + distance, self.end + distance)


class Edit(NamedTuple):
    span: Span
    text: str


class Lines:
    """Converts between offsets and zero-based lines and columns, in code points."""

    def __init__(self, text: str) -> None:
        self.text = text
        *ended_lines, _ = text.split("\n")
        self.starts = list(accumulate([len(line) + 1 for line in ended_lines], initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.starts, offset) - 1
        return line, offset - self.starts[line]

    def start(self, line: int) -> int:
        return self.starts[line] if line < len(self.starts) else len(self.text)

    def span(self, line: int) -> Span:
        """The line without its line end."""
        end = self.starts[line + 1] - 1 if line + 1 < len(self.starts) else len(self.text)
        return Span(self.start(line), end)

    def span_at(self, offset: int) -> Span:
        line, _ = self.position(offset)
        return self.span(line)


def with_lf(text: str) -> str:
    if "\r" not in text:
        return text  # one character is found many times faster than two
    return text.replace("\r\n", "\n").replace("\r", "\n")


def line_end_of(text: str) -> str:
    first = _LINE_END.search(text)
    return first[0] if first else "\n"


def apply_edits(original: str, edits: Iterable[Edit]) -> str:
    """Applies non-overlapping edits made against `with_lf(original)`, keeping the original's line ends."""
    crlf_offsets = [match.start() - count for count, match in enumerate(re.finditer("\r\n", original))]
    line_end = line_end_of(original)
    pieces = []
    done = 0
    for span, text in sorted(edits, key=lambda edit: edit.span):
        # Each CRLF before an offset puts it one further on in the original.
        start = span.start + bisect_left(crlf_offsets, span.start)
        end = span.end + bisect_left(crlf_offsets, span.end)
        pieces += [original[done:start], text.replace("\n", line_end)]
        done = end
    return "".join([*pieces, original[done:]])


def edited(text: str, span: Span, edits: Sequence[Edit]) -> str:
    """The span's text, with those of the sorted edits that start in it or at its end."""
    first = bisect_left(edits, span.start, key=lambda edit: edit.span.start)
    end = bisect_right(edits, span.end, key=lambda edit: edit.span.start)
    inside = (edit for edit in edits[first:end] if edit.span.end <= span.end)
    return apply_edits(span.of(text), (Edit(edit.span.shifted(-span.start), edit.text) for edit in inside))


def trimmed(text: str, span: Span) -> Span:
    """The span without blank lines before it and white space after it."""
    body = span.of(text).rstrip()
    first_line = body.rfind("\n", 0, len(body) - len(body.lstrip())) + 1
    return Span(span.start + first_line, span.start + len(body))


def blanked(text: str, spans: Iterable[Span]) -> str:
    """The text with each span overwritten by spaces, so that offsets and lines still agree."""
    edits = []
    for span in spans:
        blank_lines = [" " * len(line) for line in span.of(text).split("\n")]
        edits.append(Edit(span, "\n".join(blank_lines)))
    return apply_edits(text, edits) if edits else text


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", well_formed(text))


def well_formed(text: str) -> str:
    """Stray bytes, JSON and file names bring lone surrogates, which no encoding accepts. Offsets stay the same."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def counted(count: int, noun: str, plural: str = "") -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count} {plural or noun + 's'}"
