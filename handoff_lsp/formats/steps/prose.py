"""A step that stands in a sentence, outside any list of steps."""

import re
from collections.abc import Iterator

from handoff_lsp.formats.placeholders import is_template_text
from handoff_lsp.formats.steps import routine, wording
from handoff_lsp.formats.steps.listing import first_with, steps_within
from handoff_lsp.formats.steps.text import step_words
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import Step
from handoff_lsp.syntax.blocks import Chunk, Region
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_POINTS_BACK = lazy_pattern(
    r"(?i)\b(?:step|item|task|option) #?\d+\W*(?:above|below)?\W*$|\b(?:the )?(?:list|steps|items) (?:above|below)"
)
_POINTS_TO_A_DOCUMENT = lazy_pattern(r"(?i)(?:by )?reading\b|(?:see )?\W*[\w./-]+\.md\W*(?:$|for )")
_STEP_IN_PROSE = lazy_pattern(
    r"""
    (?:^|[.!;]\**\ )(?P<step>
        (?:\**(?:Next(?:\ steps?)?|TODO|Remaining)\**: | \*\*(?:Exact\ n|N)ext(?:\ steps?)?\.
          | The\ (?:next\ step|only\ thing\ left)\ is|What\ remains\ is|(?:You\ (?:still\ )?|Still\ )need\ to)
        \**\ \S.*(?:\n[^\W\d].*)*
    )
    | \.\ Next\ steps?:\n+(?P<item>(?:1[.)]|[-*])\ .*)      # the list that a sentence ends with
    """,
    re.VERBOSE | re.MULTILINE,
)


def step_in_prose(handoff: Handoff, start: int = 0) -> Step | None:
    """The last sentence such as `The only thing left is to…`."""
    for (span,) in reversed(handoff.document.scan(_scan_steps_in_prose)):
        home = handoff.section_at(span.start)
        is_about_work = home is None or home.part in (None, "status", "task")
        is_current = span.start >= start and not is_in_an_older_entry(handoff, span.start)
        if is_about_work and is_current and (step := first_with("open", steps_within(handoff.document, span))):
            return None if only_points_elsewhere(step_words(handoff, step)) else step
    return None


def _scan_steps_in_prose(chunk: Chunk) -> Iterator[Region]:
    for found in _STEP_IN_PROSE.finditer(chunk.visible):
        yield Region(Span(*found.span("step" if found["step"] else "item")))


def is_in_an_older_entry(handoff: Handoff, offset: int) -> bool:
    return handoff.reading.log is not None and handoff.reading.log.is_old(offset)


def only_points_elsewhere(text: str) -> bool:
    action = re.sub(r"(?i)^.{0,40}?(?:[:：]|next steps?\.) *|^(?:start|begin) (?:with|by) ", "", text, count=1)
    is_reading = routine.is_routine(action) or _POINTS_TO_A_DOCUMENT.match(action)
    return bool(
        is_reading or _POINTS_BACK.search(action) or wording.says_nothing_is_left(action) or is_template_text(action)
    )
