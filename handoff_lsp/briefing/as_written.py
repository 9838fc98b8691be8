"""The whole handoff in its author's order, as passages."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from handoff_lsp.briefing.passage import COMMITS, UNMAPPED, Passage, worth_of
from handoff_lsp.formats.parts import section_text
from handoff_lsp.formats.vocabulary import is_a_table_of_contents
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import Part
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.text import Edit, Span, edited


class Stretch(NamedTuple):
    """Whole lines that belong to one section, to one older entry, or to neither."""

    name: str
    span: Span
    worth: int
    part: Part | None = None


def in_the_authors_order(handoff: Handoff, edits: list[Edit]) -> Iterator[Passage]:
    if any(section.markdown is not None for section in handoff.sections):
        for section in sorted(handoff.sections, key=lambda each: each.heading.start):
            heading = f"## {section.title}\n\n" if section.title else ""
            yield Passage(section.title, heading + section_text(handoff, section), worth_of(section.part))
        return
    yield front_matter_passage(handoff)
    for stretch in stretches(handoff):
        has_quotes = any(stretch.span.holds(quote.start) for quote in handoff.reading.quoted)
        yield Passage(stretch.name, edited(handoff.text, stretch.span, edits), stretch.worth, has_quotes)


def front_matter_passage(handoff: Handoff, already_said: Callable[[str], bool] = lambda line: False) -> Passage:
    lines = handoff.text[: handoff.document.body_start].split("\n")
    lines = [line for line in lines if line.strip("-. \t") and not already_said(line)]
    fence = "````" if any("```" in line for line in lines) else "```"
    text = "\n".join([f"{fence}yaml", *lines, fence]) if lines else ""
    return Passage("the front matter", text, worth_of("status"))


def stretches(handoff: Handoff) -> Iterator[Stretch]:
    """Every line below the front matter is in exactly one."""
    lines, body_start = handoff.document.lines, handoff.document.body_start
    owners = [Stretch("text outside the sections", Span(0, 0), UNMAPPED)] * len(lines.starts)
    for claimant in _claimants(handoff):
        first, last = lines.position(claimant.span.start)[0], lines.position(claimant.span.end - 1)[0]
        owners[first : last + 1] = [claimant] * (last + 1 - first)
    first_line = lines.position(body_start - 1)[0] + 1 if body_start else 0
    for owner, group in groupby(range(first_line, len(owners)), key=lambda number: owners[number]):
        numbers = list(group)
        yield owner._replace(span=Span(lines.start(numbers[0]), lines.span(numbers[-1]).end))


def _claimants(handoff: Handoff) -> list[Stretch]:
    """Where two overlap, the later takes the lines."""
    sections = [
        Stretch(
            each.title or "the opening",
            Span(each.heading.start, max(each.heading.end, each.body.end)),
            worth_of("done" if is_a_table_of_contents(words_of(each.title)) else each.part),
            each.part,
        )
        for each in handoff.sections
    ]
    sections.sort(key=lambda each: (each.part is not None, each.worth))
    older = handoff.reading.log.older if handoff.reading.log else []
    entries = [Stretch(entry.title, entry.span, COMMITS - age) for age, entry in enumerate(older, 1)]
    return [each for each in (*sections, *entries) if each.span.end > each.span.start]
