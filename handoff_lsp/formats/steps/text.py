"""A step as one line of Markdown."""

import re
from collections.abc import Sequence
from itertools import chain, dropwhile, repeat

from handoff_lsp.formats.steps.commands import commands_as_words, open_commands
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import Step
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.secrets import excerpt, masked
from handoff_lsp.syntax.text import FENCES, Edit, Span, edited

_MARKER = lazy_pattern(r"^\s*(?:#{1,6}\s+|>\s?|[-*+•]\s+|\d+[.)]\s+)*(?:\[\s\]\s+)?")
_CODE = r"(?P<ticks>`++).+?(?P=ticks)"
# After a word and a space, a tag is spoken of, as in `Replace <details> with <dialog>`.
_LAYOUT = lazy_pattern(
    rf"(?P<kept>{_CODE}|(?<=\w )<(?:details|summary|div|p)>|(?<=\w )<br>(?= ))"
    r"|<!--.*?-->|</?(?:details|summary|div|p|br)\b[^<>]*>",
    re.S | re.I,
)
# A step may start or end inside bold text. Other stars are a glob's, a power's or those of `**kwargs`.
_HALF_OF_BOLD = r"^\*\*(?!/)|(?<=[^\s/])\*\*(?![\w/])"
_BOLD = lazy_pattern(
    rf"(?P<kept>{_CODE}|\*\*/\*|/\*\*/)"
    rf"|(?<!/)\*\*(?P<bold>[^\s*](?:.{{0,600}}?\S)??)\*\*(?!/\*|(?<=\d\*\*)\d)|{_HALF_OF_BOLD}"
)
_END_OF_A_SENTENCE = lazy_pattern(r"(?<!\b[a-z]\.[a-z])[.!?](?= [A-Z])|。")
_TABLE_HEADER = lazy_pattern(r"^ *(\|.*)\n *\|[ :]*-[ :|-]*$", re.MULTILINE)
_ACTION_COLUMN = lazy_pattern(r"(?i)\W*(?:action|task|step|item|what|work|description|title|to ?do)s?\W*")
_LONGEST_TABLE = 8000
_LONGEST = 400


def step_text(handoff: Handoff, step: Step, edits: Sequence[Edit] = ()) -> str:
    """Masked. `edits` are sorted, and made against the whole handoff."""
    if step.text is not None:
        return excerpt(step.text, _LONGEST)
    text = _with_its_detail(handoff, step, edits)
    shown = excerpt(text, _LONGEST)
    if shown.endswith("…") and len(text) > _LONGEST:
        return f"{_whole_sentences(shown)} (read all of it, at line {line_of(handoff, step)})"
    return shown


def step_words(handoff: Handoff, step: Step) -> str:
    """To judge a step by. Unlike `step_text`, it has no remark of ours at its end."""
    return excerpt(_with_its_detail(handoff, step, ()) if step.text is None else step.text, _LONGEST)


def _with_its_detail(handoff: Handoff, step: Step, edits: Sequence[Edit]) -> str:
    text = _one_line(handoff, step.span, edits)
    if step.detail is None:
        return text
    joint = " " if text.endswith((":", "：", ".")) else " › "
    return text + joint + _one_line(handoff, step.detail, edits)


def _whole_sentences(cut: str) -> str:
    """Unless that would drop much of it."""
    ends = (end.end() for end in _END_OF_A_SENTENCE.finditer(cut, _LONGEST // 2))
    outside_code = [end for end in ends if cut.count("`", 0, end) % 2 == 0]
    return f"{cut[: outside_code[-1]]} …" if outside_code else cut


def line_of(handoff: Handoff, step: Step) -> int:
    """From 1. A block of commands starts at its first command."""
    lines = [line.strip() for line in step.span.of(handoff.text).split("\n")]
    skipped = next(iter(open_commands(lines)), 0) if lines[0].startswith(FENCES) else 0
    return handoff.document.lines.position(step.span.start)[0] + 1 + skipped


def _one_line(handoff: Handoff, span: Span, edits: Sequence[Edit]) -> str:
    source = edited(handoff.text, span, edits)
    lines = [line.strip() for line in masked(source).strip("\n").split("\n")]
    if lines[0].startswith(FENCES):
        return commands_as_words(lines)
    if lines[0].startswith("|"):
        return _without_bold(_row(lines[0], _header_above(handoff.text, span.start)))
    joined = " ".join(line.removeprefix(">").strip() for line in lines)
    return _without_bold(_MARKER.sub("", _LAYOUT.sub(r"\g<kept>", joined)))


def _header_above(text: str, row: int) -> str:
    headers = _TABLE_HEADER.findall(text, max(row - _LONGEST_TABLE, 0), row)
    return headers[-1] if headers else ""


def _row(row: str, header: str) -> str:
    """A cell such as `No` means nothing without its column's title."""
    titled = zip(_cells(row), chain(_cells(header), repeat("")), strict=False)
    filled = ((cell, title) for cell, title in titled if cell)
    cells = list(dropwhile(lambda each: each[0].strip("*").isdigit(), filled))
    has_an_action = any(_ACTION_COLUMN.fullmatch(title) for _, title in cells)
    said = []
    for place, (cell, title) in enumerate(cells):
        names_the_row = place == 0 and (not has_an_action or any(map(str.isdigit, cell)))
        is_plain_alone = names_the_row or not title or _ACTION_COLUMN.fullmatch(title)
        said.append(cell if is_plain_alone else f"{title.rstrip(':?')}: {cell}")
    return " · ".join(said)


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip())]


def _without_bold(text: str) -> str:
    return _BOLD.sub(lambda found: found["kept"] or found["bold"] or "", text)
