"""Where the text asks for what a list such as `After testing` waits for."""

import re

from handoff_lsp.formats.steps import orders, wording
from handoff_lsp.formats.steps.listing import first_with, number_of, steps_in
from handoff_lsp.formats.steps.text import step_words
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import Section, Step
from handoff_lsp.syntax.patterns import lazy_pattern

_ASKING = lazy_pattern(r"(?i)\b(?:please|needs?(?: to)?|must|should|not (?:yet |been )+|un(?=tested|verified))")
_ONLY_SHOWS_HOW = lazy_pattern(r"(?i)\b(?:examples?|samples?|templates?)\b")
_IF_IT_PASSES = lazy_pattern(r"(?i)\W*(?:if|once) (?:that|this|it|they|these|those) (?:pass(?:es)?|works?)\b")
_WAYS_TO_TEST = "test|pytest|e2e|suite|verif"
_OPENING_WORDS = 50
_ONLY_TELLS = ("done", "tried", "context", "blockers", "files")


def step_for(handoff: Handoff, awaited: str, before: int) -> Step | None:
    words = [word for word in re.findall(r"\w+", awaited.lower()) if word not in ("the", "you", "is", "are", "it", "a")]
    if not words:
        return None
    root = re.escape(re.sub("(?:ing|ed|s|ation)$", "", words[0]))
    stem = re.compile(rf"(?i)\b(?:un)?(?:{_WAYS_TO_TEST if root == 'test' else root})")
    above = [each for each in handoff.sections if each.body.end <= before and each.part not in _ONLY_TELLS]
    above = [each for each in above if not _ONLY_SHOWS_HOW.search(each.title)]
    above.sort(key=lambda each: (each.part != "task", not stem.search(each.title), -each.heading.start))
    for section in above:
        for step in steps_in(handoff, section):
            text = wording.plain(step_words(handoff, step))
            is_a_row = handoff.text.startswith("|", step.span.start)
            is_asked = not is_a_row and (orders.is_imperative(text) or _ASKING.search(text[:120]))
            if (
                step.standing == "open"
                and is_asked
                and (stem.search(section.title) or stem.search(text[:_OPENING_WORDS]))
            ):
                return _top_of_its_sequence(handoff, section, step)
    return None


def check_that_must_pass(handoff: Handoff) -> Step | None:
    """`If that passes:` points back at the check above it."""
    for section in handoff.sections_of("next")[:1]:
        if _IF_IT_PASSES.match(handoff.text, section.body.start):
            checks = [each for each in handoff.sections_of("verify") if each.body.end <= section.heading.start]
            return first_with("open", steps_in(handoff, checks[-1])) if checks else None
    return None


def _top_of_its_sequence(handoff: Handoff, section: Section, step: Step) -> Step:
    above = [each for each in steps_in(handoff, section) if each.span.start < step.span.start]
    is_numbered = number_of(handoff.document, step) not in (None, "1")
    starts = [each for each in above if each.standing == "open" and number_of(handoff.document, each) == "1"]
    return starts[-1] if is_numbered and starts else step
