"""Which elements are steps, and which only hold or introduce some. A step inherits how those stand."""

from collections.abc import Iterator
from itertools import islice, takewhile

from handoff_lsp.formats.steps import finished, orders, owners, wording
from handoff_lsp.formats.steps.standing import (
    LONGEST_GROUP_TITLE,
    owner_of_row,
    standing_of_code,
    standing_of_line,
    standing_of_row,
    standing_of_title,
    worse,
)
from handoff_lsp.formats.vocabulary import match_part
from handoff_lsp.model.parts import Step, StepStanding
from handoff_lsp.syntax.elements import Element
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_COLONS = (":", "：")
_DEEPEST_HEADING = 6
_LONGEST_LABEL = 25
_TIER = lazy_pattern(r"\W*P\d\b")
_FIELD = lazy_pattern(r"\*\*\w{1,12}(?:\*\*[:：]|[:：]\*\*)")
_TICKED_DETAIL = lazy_pattern(r" [—–-] (?!done|complete)\w+(?: \w+){0,2} ✅$")
_WHAT_REMAINS = lazy_pattern(r"(?i)\W*remaining (?:actions|work|steps|tasks)\W*")
_PHASE = lazy_pattern(r"(?i)\W*(?:phase|sprint|story|milestone) \d")


def steps_among(elements: list[Element], inherited: StepStanding) -> Iterator[Step]:
    """A lead-in passes its standing on to the list or code that it introduces."""
    introduced: StepStanding = inherited
    named = [owner_of_row(element) for element in elements]
    has_agents = any(owner and owners.is_an_agent(owner) for owner in named)
    titles = [element.text for element in elements if element.kind == "heading"]
    for index, element in enumerate(elements):
        before = elements[index - 1] if index else None
        after = elements[index + 1] if index + 1 < len(elements) else None
        if element.kind == "heading":
            is_anothers = owners.is_title_for_a_human(wording.plain(element.text), titles)
            below = _under_heading(element, worse(inherited, "others") if is_anothers else inherited)
            # `Nothing left` under one of several headings says nothing of the others.
            yield from (step for step in below if step.standing != "nothing" or len(titles) == 1)
        elif element.kind == "row":
            yield Step(element.span, element.span, worse(introduced, standing_of_row(element, has_agents)))
        elif element.kind == "item":
            yield from _in_item(element, introduced)
        elif element.kind == "code":
            if not (before and _is_step_with_code(before, element)):
                yield from _in_code(element, introduced)
            if introduced == "remark":
                introduced = inherited  # the warning was of this code, and not of a list after it
        elif after and after.kind == "item" and _asks_to_choose(element):
            choices = list(takewhile(lambda each: each.kind == "item", islice(elements, index + 1, None)))
            whole = Span(element.span.start, choices[-1].span.end)
            yield Step(whole, whole, inherited)
            introduced = worse(inherited, "waiting")
        elif _is_lead_in(element, after):
            introduced = worse(inherited, standing_of_title(wording.plain(element.text)))
        else:
            introduced = inherited
            yield from _in_paragraph(element, after, inherited)


def _under_heading(heading: Element, inherited: StepStanding) -> Iterator[Step]:
    title = wording.plain(heading.text)
    if inherited == "done" and _WHAT_REMAINS.fullmatch(title):
        inherited = "open"
    standing = worse(inherited, standing_of_title(title))
    if _has_finished_status(heading):
        standing = "done"
    if wording.heads_the_background(title):
        standing = worse(standing, "remark")
    below = list(steps_among(heading.children, standing))
    if not _is_step_itself(heading, title, below):
        yield from below
        return
    real = [step for step in below if step.standing != "remark"]
    if real and all(step.standing == "done" for step in real):
        standing = "done"
    if real and all(step.standing == "routine" for step in real) and not orders.is_imperative(title):
        standing = worse(standing, "routine")
    detail = next((_what_it_says(step) for step in below if step.standing == "open"), None)
    yield Step(heading.span, heading.extent, worse(standing, standing_of_line(title)), detail)


def _what_it_says(step: Step) -> Span:
    """A label such as `Command:` says less than what follows it."""
    is_only_a_label = step.span.end - step.span.start <= _LONGEST_LABEL
    return step.detail if step.detail and is_only_a_label else step.span


def _is_step_itself(heading: Element, title: str, below: list[Step]) -> bool:
    """`1. Fix the login` is a step, and `High priority` only holds some."""
    match = match_part(words_of(title))
    if not below:
        return not heading.children and (match is None or ": " in title)
    if wording.is_a_group_title(title) or (match and match.part == "next" and match.strong):
        return False
    if any(child.kind == "heading" and wording.is_numbered(wording.plain(child.text)) for child in heading.children):
        return False
    if _TIER.match(title) and heading.children[0].kind == "item" and not orders.is_imperative(title):
        return False
    has_commands = heading.children[0].kind == "code" and below[0].standing != "remark"
    if has_commands and " " in title and match is None:
        return True
    is_only_described = _PHASE.match(title) and below[0].standing == "remark"
    return (
        wording.is_numbered(title)
        or wording.is_an_option(title)
        or bool(is_only_described)
        or (match is None and " " in title and _opens_with_a_field(heading))
        or (orders.is_imperative(title) and " " in title and not title.endswith(":"))
    )


def _opens_with_a_field(heading: Element) -> bool:
    """`- **File**: a.py` describes its heading. Below a bold title, such items are steps with names."""
    first = heading.children[0]
    is_a_field = first.kind == "item" and bool(_FIELD.match(first.text))
    return is_a_field and heading.level <= _DEEPEST_HEADING and not orders.asks(wording.plain(first.text))


def _in_item(item: Element, inherited: StepStanding) -> Iterator[Step]:
    text = wording.plain(item.text)
    if _only_groups_its_items(item, text):
        yield from steps_among(item.children, worse(inherited, standing_of_title(text)))
        return
    below = list(steps_among(item.children, "open"))
    is_completed_below = text.endswith(_COLONS) or (wording.is_only_a_label(text) and not orders.is_imperative(text))
    details = (step.span for step in below if is_completed_below and step.standing == "open")
    conditions = (child.span for child in item.children if wording.limits_its_step(wording.plain(child.text)))
    own = _standing_of_item(item, text, below)
    yield Step(item.span, item.extent, worse(inherited, own), next(details, None) or next(conditions, None))


def _only_groups_its_items(item: Element, text: str) -> bool:
    """`- Backend:` and `- Not now` do, but `1. The QA pass:` is a step with parts."""
    is_only_a_title = len(text) < LONGEST_GROUP_TITLE and not orders.is_imperative(text) and not text.endswith("):")
    if not (is_only_a_title and any(child.kind == "item" for child in item.children)):
        return False
    says_when = wording.is_a_group_title(text) or standing_of_title(text) != "open"
    if text.endswith(_COLONS):
        return says_when or not item.is_numbered
    return says_when and not item.is_numbered and wording.is_only_a_label(text)


def _standing_of_item(item: Element, text: str, below: list[Step]) -> StepStanding:
    if _has_finished_status(item) or _has_only_ticked_boxes(item, below):
        return "done"
    own = standing_of_line(text)
    if own == "done" and item.text.startswith("[ ]") and _TICKED_DETAIL.search(text):
        return "open"
    if own == "later" and item.is_numbered and wording.is_conditional(text) and not wording.is_put_off(text):
        return "open"  # it has its place in the order, and carries its own condition
    if own == "remark" and item.is_numbered and orders.has_an_order_in_it(text):
        return "open"
    is_left_empty = text.endswith(_COLONS) and not item.children and not orders.is_imperative(text)
    return worse(own, "blank") if is_left_empty else own


def _has_only_ticked_boxes(item: Element, below: list[Step]) -> bool:
    boxes = [step for step, child in zip(below, item.children, strict=False) if child.text.startswith("[")]
    are_all_ticked = len(boxes) == len(below) and all(step.standing == "done" for step in boxes)
    return len(boxes) > 1 and are_all_ticked and not item.text.startswith("[ ]")


def _has_finished_status(element: Element) -> bool:
    return any(finished.is_finished_status(wording.plain(child.text)) for child in element.children[:3])


def _in_paragraph(paragraph: Element, after: Element | None, inherited: StepStanding) -> Iterator[Step]:
    standing = worse(inherited, standing_of_line(wording.plain(paragraph.text)))
    if after and _is_step_with_code(paragraph, after):
        yield Step(paragraph.span, Span(paragraph.span.start, after.span.end), standing, after.span)
    else:
        is_completed_below = after is not None and after.kind == "item" and paragraph.text.rstrip("*").endswith(":")
        yield Step(paragraph.span, paragraph.span, standing, after.span if after and is_completed_below else None)


def _in_code(code: Element, inherited: StepStanding) -> Iterator[Step]:
    if own := standing_of_code(code):
        yield Step(code.span, code.span, worse(inherited, own))


def _is_step_with_code(paragraph: Element, after: Element) -> bool:
    is_commands = after.kind == "code" and after.language != "mermaid"
    return paragraph.kind == "paragraph" and is_commands and not _is_lead_in(paragraph, after)


def _asks_to_choose(paragraph: Element) -> bool:
    """After `Ask which one:`, no item of the list is a step yet."""
    last_sentence = wording.plain(paragraph.text).rpartition(". ")[2]
    return last_sentence.endswith(_COLONS) and orders.verb_of(last_sentence) == "ask"


def _is_lead_in(paragraph: Element, after: Element | None) -> bool:
    text = wording.plain(paragraph.text)
    if after is None or wording.says_nothing_is_left(text) or orders.verb_of(text) == "ask":
        return False
    if orders.gives_an_order(text) and not orders.is_about_the_list(text.rpartition(". ")[2]):
        return False
    if after.kind in ("item", "row", "heading"):
        return text.endswith(_COLONS) or orders.is_about_the_list(text) or not orders.is_imperative(text)
    return text.endswith(_COLONS) and (after.kind == "paragraph" or not orders.is_imperative(text))
