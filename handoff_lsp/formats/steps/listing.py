"""The steps in a section, in their order, each with how it stands."""

from collections.abc import Iterable

from handoff_lsp.formats.steps import finished, orders
from handoff_lsp.formats.steps.by_number import numbers_closed_in
from handoff_lsp.formats.steps.nesting import steps_among
from handoff_lsp.formats.steps.standing import (
    planning_of,
    worse,
)
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import Section, Step, StepStanding
from handoff_lsp.syntax.document import Document
from handoff_lsp.syntax.elements import elements_in
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_FOOTER = lazy_pattern(r"\n\n-{3,}\n(?:(?!#|[-*] |\d+\. |\W*[Nn]ext\b).*\n?)*+\Z")
_LONGEST_FOOTER = 600
_NUMBER = lazy_pattern(r"(?i)[\W_]*(?:step |item |task )?(\d+)\b")


def steps_in(handoff: Handoff, section: Section) -> list[Step]:
    if section.markdown is not None:
        return [step for step in handoff.reading.steps if section.body.holds(step.span.start)]
    steps = steps_within(handoff.document, _without_footer(handoff.text, section.body))
    standing = planning_of(section.title) if section.part == "next" else "open"
    return [step._replace(standing=worse(standing, step.standing)) for step in steps]


def steps_beside(handoff: Handoff, step: Step) -> list[Step]:
    """All those of its section."""
    section = handoff.section_at(step.span.start)
    return steps_in(handoff, section) if section else []


def steps_above(handoff: Handoff, step: Step) -> list[Step]:
    """In its section, the nearest first."""
    return [each for each in reversed(steps_beside(handoff, step)) if each.span.start < step.span.start]


def _without_footer(text: str, body: Span) -> Span:
    """A few lines below the file's last rule sign it off, and belong to no section."""
    footer = _FOOTER.search(text, max(body.start, len(text) - _LONGEST_FOOTER))
    return Span(body.start, footer.start()) if footer and footer.start() < body.end else body


def is_in_the_footer(text: str, offset: int) -> bool:
    rule = text.rfind("\n---", max(len(text) - _LONGEST_FOOTER, 0), offset)
    return rule >= 0 and "\n#" not in text[rule:]


def steps_within(document: Document, span: Span) -> list[Step]:
    return document.read_once(_read_steps, span)


def _read_steps(document: Document, span: Span) -> list[Step]:
    text = document.visible(span)
    numbers, verbs = numbers_closed_in(text), finished.verbs_called_off_in(text)

    def is_closed(step: Step) -> bool:
        is_called_off = bool(verbs) and orders.verb_of(step.span.of(document.text)) in verbs
        return is_called_off or number_of(document, step) in numbers

    steps = steps_among(elements_in(document, span), "open")
    return [step._replace(standing="done") if is_closed(step) else step for step in steps]


def number_of(document: Document, step: Step) -> str | None:
    number = _NUMBER.match(document.text, *step.span)
    return number[1] if number else None


def next_steps(handoff: Handoff) -> list[Step]:
    """Of every section of `next`, the most urgent first."""
    steps = (step for section in handoff.sections_of("next") for step in steps_in(handoff, section))
    return list({step.span: step for step in steps}.values())


def first_with(standing: StepStanding, steps: Iterable[Step]) -> Step | None:
    return next((step for step in steps if step.standing == standing), None)
