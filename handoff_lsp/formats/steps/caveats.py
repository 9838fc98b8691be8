"""What the handoff says elsewhere that the receiver must know before the first step."""

import re

from handoff_lsp.formats.steps import orders, shape, wording
from handoff_lsp.formats.steps.caution import sends_it_out
from handoff_lsp.formats.steps.due import update_after
from handoff_lsp.formats.steps.listing import steps_above, steps_beside, steps_in
from handoff_lsp.formats.steps.text import step_words
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import Step
from handoff_lsp.syntax.blocks import Heading
from handoff_lsp.syntax.document import comments
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_FORBIDS_FOR_NOW = lazy_pattern(
    r"(?i)\b(?:do not|don['’]t|never) (?P<verb>\w+) (?P<what>[^.;:]{0,60}?)\b(?:yet|until|before|without)\b"
)
_HOLDS_BACK = lazy_pattern(r"\b(?:first\.?$|until|sign-?off|approv(?:al|es?)|blocked (?:on|by))")
_AFTERTHOUGHT = lazy_pattern(r"(?i)\W*(?:update|edit|correction)(?: \(?\d[^a-z]{0,20})?: ")
_MAY_NAME_A_CLASS = lazy_pattern(r"(?:User|Owner|Operator|@[A-Z]\w+)s?: ")
_ASKS_WHICH = lazy_pattern(r"(?i)ask (?:\w+ ){0,2}which (?:one |of these )?to \w+(?: first| next| on)?\.?")
_FILLERS = frozenset(("a", "an", "the", "it", "this", "anything", "to"))


def later_update(handoff: Handoff, step: Step) -> Heading | None:
    """It names no steps of its own, but may tell that this one was done."""
    section = handoff.section_at(step.span.start)
    update = update_after(handoff, section) if section else None
    return update if update and "addendum" not in update.title.lower() else None


def objection_to(handoff: Handoff, step: Step) -> Step | None:
    """`Do not deploy until the backup is done` anywhere, or `EDIT: …` below the list."""
    below = (each for each in steps_beside(handoff, step) if each.span.start > step.span.start)
    prose = (each for each in below if shape.is_prose(handoff, each))
    afterthoughts = (each for each in prose if _AFTERTHOUGHT.match(_said(handoff, each)))
    return _prohibition_of(handoff, step) or next(afterthoughts, None) or _hold_on(handoff, step)


def doubtful_step_before(handoff: Handoff, step: Step) -> Step | None:
    """`User: add the column` is passed over as a person's, but `User` may as well be a class."""
    above = _step_above(handoff, step)
    is_doubtful = above and above.standing == "others" and _MAY_NAME_A_CLASS.match(step_words(handoff, above))
    return above if is_doubtful else None


def choices_for(handoff: Handoff, step: Step) -> Step | None:
    """`Ask which to tackle` refers to the item above it."""
    above = _step_above(handoff, step) if _ASKS_WHICH.fullmatch(step_words(handoff, step)) else None
    return above if above and above.standing == "open" else None


def has_a_comment(handoff: Handoff, step: Step) -> bool:
    """Comments are withheld, though one may say `not before Friday`."""
    lines = Span(step.span.start, handoff.document.lines.span_at(step.span.end - 1).end)
    return step.text is None and any(lines.holds(each.span.start) for each in handoff.document.scan(comments))


def _prohibition_of(handoff: Handoff, step: Step) -> Step | None:
    text = step_words(handoff, step)
    if orders.verb_of(text) is None:
        return None
    for section in handoff.sections:
        if section.part not in ("done", "tried") and _forbids(section.body.of(handoff.text).replace("**", ""), text):
            others = (each for each in steps_in(handoff, section) if each.span != step.span and each.standing != "done")
            if prohibition := next((each for each in others if _forbids(_said(handoff, each), text)), None):
                return prohibition
    return None


def _hold_on(handoff: Handoff, step: Step) -> Step | None:
    """`The deploy needs a sign-off first`, among the blockers or in the status."""
    text = step_words(handoff, step)
    if not sends_it_out(text):
        return None
    stem = (orders.verb_of(text) or "").rstrip("e")
    for section in (*handoff.sections_of("blockers"), *handoff.sections_of("status")):
        for each in steps_in(handoff, section):
            said = _said(handoff, each).lower()
            is_about_it = stem in said or said.rstrip(".").endswith((" first", " until then"))
            if each.span != step.span and each.standing != "done" and is_about_it and _HOLDS_BACK.search(said):
                return each
    return None


def _forbids(text: str, step: str) -> bool:
    """The step must have the same verb, and every word of what is forbidden."""
    return any(
        found["verb"].lower() == orders.verb_of(step) and _words(found["what"]) <= _words(step)
        for found in _FORBIDS_FOR_NOW.finditer(text)
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - _FILLERS


def _said(handoff: Handoff, step: Step) -> str:
    return wording.plain(step.span.of(handoff.text))


def _step_above(handoff: Handoff, step: Step) -> Step | None:
    return next(iter(steps_above(handoff, step)), None)
