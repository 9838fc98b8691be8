"""A handoff that is laid out as a plan, with a numbered section for each step."""

from handoff_lsp.formats.steps import orders
from handoff_lsp.formats.steps.listing import first_with, steps_within
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import Section, Step
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_PRIORITY = lazy_pattern(r"(?i)\W*(?:prio\w* #?\d|P0\b)")
_STEP = lazy_pattern(r"(?i)\W*(?:step|task) #?\d")


def first_part(handoff: Handoff) -> Step | None:
    """Steps that are listed outside the plan come before it, unless its parts are ranked by priority."""
    parts = sorted(filter(_is_numbered, handoff.sections), key=lambda section: section.heading.start)
    prompts = [section.body for section in handoff.sections_of("command")]
    lists = [each for each in handoff.sections_of("next") if each not in parts and each.body not in prompts]
    for part in parts:
        is_ranked = _PRIORITY.match(part.title) and not any("next" in each.title.lower() for each in lists)
        is_an_order = not lists and part.part is None and orders.is_imperative(part.title)
        whole = Span(part.heading.start, max(part.heading.end, part.body.end))
        if (is_ranked or is_an_order) and (step := _as_a_step(handoff, part, whole)):
            return step
    return None


def _is_numbered(section: Section) -> bool:
    return bool(_PRIORITY.match(section.title) or _STEP.match(section.title))


def _as_a_step(handoff: Handoff, part: Section, whole: Span) -> Step | None:
    return None if part.part == "done" else first_with("open", steps_within(handoff.document, whole))
