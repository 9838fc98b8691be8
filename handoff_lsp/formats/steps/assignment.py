"""A handoff that has no list of next steps, because all of it is an assignment."""

import re
from collections.abc import Iterator

from handoff_lsp.formats.steps import orders, shape
from handoff_lsp.formats.steps.due import is_due
from handoff_lsp.formats.steps.listing import first_with, steps_in, steps_within
from handoff_lsp.formats.steps.prose import is_in_an_older_entry, only_points_elsewhere
from handoff_lsp.formats.steps.text import step_words
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import Section, Step
from handoff_lsp.syntax.blocks import Chunk, Region
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_TITLE_OF_INSTRUCTIONS = lazy_pattern(
    r"""
    \b(?:changes|fixes|work|updates|actions?)\ (?:needed|required)\b
    | \b(?:execution|implementation|integration|migration|task)\ (?:steps|checklist|sequence)\b
    | \b(?:today\ s|primary|main)\ (?:task|goal|objective)s?\b | \bfix\ plan\b | ^proposed\ fix$
    | \b(?:instructions|sequence|notes?|steps|quick\ start)\ for\ (?:the\ )?(?:next|new)\b
    """,
    re.VERBOSE,
)
_CHECKLIST = lazy_pattern(r"(?i)checklist|constraint|before|when|[ck]riter|\btest|verif|rollback|sign.?off")
_ASSIGNMENT = lazy_pattern(
    r"(?i)\byour (?:\w+ )?(?:mission|task|job|goal)|\bmission\b"
    r"|\b(?:immediate|current|active|next) (?:goal|task|objective|focus)|in.progress"
)
_ASSIGNED = lazy_pattern(
    r"""
    (?:^[>\ ]{0,3}|(?<=[.!]\ ))
    \**(?:(?:your|today['’]s)\ (?:job|task|goal|mission)|for\ the\ (?:new|next)\ (?:session|agent))
    (?:\**:\**|\ is\ to)\ \S.*
    (?:\n[>\ ]{0,3}[^\W\d].*)*
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)


def under_a_title_of_instructions(handoff: Handoff) -> Step | None:
    """Such as `Changes needed`. Only an order counts there."""
    for section in handoff.sections:
        if _TITLE_OF_INSTRUCTIONS.search(words_of(section.title)) and _is_for_now(handoff, section):
            asked = (step for step in steps_in(handoff, section) if _is_work(handoff, step))
            if step := first_with("open", asked):
                return step
    return None


def in_a_sentence(handoff: Handoff) -> Step | None:
    """`Your job: …`, anywhere in a paragraph."""
    for (span,) in handoff.document.scan(_scan_assignments):
        step = first_with("open", steps_within(handoff.document, span))
        if step and not is_in_an_older_entry(handoff, span.start):
            return None if only_points_elsewhere(step_words(handoff, step)) else step
    return None


def first_numbered_order(handoff: Handoff) -> Step | None:
    """`1. Test the import`, as a heading in a handoff that reports no work."""
    if handoff.sections_of("done"):
        return None
    for section in handoff.sections:
        step = first_with("open", steps_in(handoff, section)) if orders.is_imperative(section.title) else None
        if step and section.part is None and handoff.text.startswith("#", step.span.start):
            return step
    return None


def is_a_checklist(title: str) -> bool:
    """Its boxes are for whenever something is released or reviewed, and not for now."""
    return bool(_CHECKLIST.search(title))


def is_an_assignment(title: str) -> bool:
    """`Goal` may have been reached, but `Your mission` has not."""
    return bool(_ASSIGNMENT.search(title))


def _is_for_now(handoff: Handoff, section: Section) -> bool:
    return section.part not in ("done", "tried") and is_due(handoff, section)


def _is_work(handoff: Handoff, step: Step) -> bool:
    return shape.is_a_box(handoff, step) or orders.asks(step_words(handoff, step))


def _scan_assignments(chunk: Chunk) -> Iterator[Region]:
    return (Region(Span(*found.span())) for found in _ASSIGNED.finditer(chunk.visible))
