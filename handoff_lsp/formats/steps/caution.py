"""A step that may be hard to undo, and what the handoff puts before it.

To pass over an optional step costs little, unless it is the backup and the next one drops the table.
"""

import re
from itertools import takewhile

from handoff_lsp.formats.steps import orders, wording
from handoff_lsp.formats.steps.listing import first_with, steps_above, steps_in
from handoff_lsp.formats.steps.text import step_words
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import First, Step
from handoff_lsp.syntax.patterns import lazy_pattern

_DRASTIC_VERBS = ("drop", "delete", "wipe", "truncate", "purge", "destroy", "reset", "revoke", "overwrite", "erase")
# `Merge the two classes` and `Release the lock` only change code.
_SENDS_IT_OUT = lazy_pattern(
    r"""
    deploy\b | send\ (?:out\b|the\ (?:\w+\ )?(?:newsletter|announcement|mail|email)s?\W*$)
    | (?:merge|push|publish|release)
      (?:\W*$|\ it\b|.{0,40}(?:\b(?:pr|branch|main|master|prod|production|staging|origin|npm|pypi|v\d+)\b|\#\d))
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ONLY_IN_MEMORY = lazy_pattern(r"(?i)\b(?:form data|data ?frame|table (?:names?|cells?|headers?))\b")
# Most deleting is of code, which git can bring back.
_WHAT_HOLDS_DATA = lazy_pattern(
    r"""
    \b(?:tables?|databases?|db|data|records|rows|accounts|uploads|backups|buckets?|volumes?|clusters?|branch(?:es)?
       |prod|production|staging|keys|tokens|credentials)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_END_OF_ITS_OBJECT = lazy_pattern(r" (?:in|for|when|after|so|to|that) |[,;(]")
_DRASTIC_COMMAND = lazy_pattern(
    r"(?i)^(?:(?:then )?(?:run|execute):? )?(?:`[^`]*`, then )*`[^`]*"
    r"(?:\brm -\w*r|--hard\b|--force\b|\bdrop ?(?:table|db|database)|db.reset)"
    r"|^force.push\b"
)
_FOLLOWS_ON = lazy_pattern(r"(?i)(?:then|afterwards|after that|once that)\b")
_COMES_BEFORE = lazy_pattern(r"(?i)\bbefore (?:you )?(?:start|begin|anything)|\bprerequisite|\bin.progress\b")
_PASSED_OVER = ("routine", "later", "waiting", "others")


def is_drastic(text: str) -> bool:
    if orders.verb_of(text) in _DRASTIC_VERBS and not _ONLY_IN_MEMORY.search(text):
        return bool(_WHAT_HOLDS_DATA.search(_END_OF_ITS_OBJECT.split(text)[0]))
    return bool(_DRASTIC_COMMAND.search(text))


def sends_it_out(text: str) -> bool:
    return bool(_SENDS_IT_OUT.match(text))


def with_caution(handoff: Handoff, first: First) -> First:
    if first.step is None:
        return first
    text = step_words(handoff, first.step)
    follows_on = bool(_FOLLOWS_ON.match(text))
    if sends_it_out(text) and (unfinished := _unfinished_work(handoff, first.step)):
        return First(unfinished, "It is under way, and comes before the work is sent out.")
    if not (follows_on or is_drastic(text)):
        return first
    earlier = _passed_over(handoff, first.step)
    if earlier and earlier.standing == "others" and follows_on:
        return First(None, "nothing yet. Your step follows on from someone else's:", earlier)
    if earlier and earlier.standing == "later" and (follows_on or wording.is_conditional(step_words(handoff, earlier))):
        return First(earlier._replace(standing="open"), "The next step depends on it.")
    if is_drastic(text) and (prerequisite := _prerequisite(handoff, first.step)):
        return First(prerequisite, "It comes before a step that may be hard to undo.")
    return first._replace(passed_over=earlier) if is_drastic(text) else first


def _passed_over(handoff: Handoff, step: Step) -> Step | None:
    """The nearest. Of several branches of a condition, the first."""
    above = [each for each in steps_above(handoff, step) if each.standing in _PASSED_OVER]
    branches = list(takewhile(lambda each: wording.is_conditional(step_words(handoff, each)), above))
    return branches[-1] if branches else next(iter(above), None)


def _prerequisite(handoff: Handoff, step: Step) -> Step | None:
    """A template's `In-progress task` is no prerequisite: its steps are those of the list."""
    for section in () if handoff.strict else handoff.sections:
        if _COMES_BEFORE.search(section.title) and not section.body.holds(step.span.start):
            steps = steps_in(handoff, section)
            asked = (each for each in steps if section.part == "task" or orders.asks(step_words(handoff, each)))
            if prerequisite := first_with("open", asked):
                return prerequisite
    return None


def _unfinished_work(handoff: Handoff, step: Step) -> Step | None:
    """Only an order counts: a topic under `In progress` may be the very thing that is to be deployed."""
    for section in () if handoff.strict else handoff.sections_of("task"):
        found = first_with("open", steps_in(handoff, section)) if "progress" in section.title.lower() else None
        text = step_words(handoff, found) if found and found.span != step.span else ""
        if orders.is_imperative(text) and not sends_it_out(text):
            return found
    return None
