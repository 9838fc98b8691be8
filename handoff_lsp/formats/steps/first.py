"""What to do first: an action that is open, current and the receiver's own, or else why there is none.

Each strategy either decides or passes. The first that decides wins.
"""

import re
from collections.abc import Callable

from handoff_lsp.formats.steps import assignment, markers, no_step, orders, plan, shape, wording
from handoff_lsp.formats.steps.awaited import check_that_must_pass, step_for
from handoff_lsp.formats.steps.caution import with_caution
from handoff_lsp.formats.steps.choice import as_its_heading, below_its_label, first_of, heading_to_name
from handoff_lsp.formats.steps.due import is_due, sections_due, steps_due
from handoff_lsp.formats.steps.listing import first_with, next_steps, steps_in
from handoff_lsp.formats.steps.prose import step_in_prose
from handoff_lsp.formats.steps.text import step_words
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import First, Step
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_ASSIGNING_TITLE = lazy_pattern(r"(?i)\W*(?:next[ -]session|task|todo)(?: \w+)? ?[:—–-] (?P<task>.+)")
_NOT_FOR_US_TO_MEND = lazy_pattern(r"(?i)question|waiting|\b(?:user|human)s?\b")
_CONFLICT = lazy_pattern(r"^<{7}(?: .*)?$(?s:.*?)(?:^>{7}(?: .*)?$|\Z)", re.MULTILINE)


def find_first(handoff: Handoff) -> First:
    return handoff.once(_search)


def _search(handoff: Handoff) -> First:
    if handoff.reading.first:
        return handoff.reading.first
    for strategy in _STRATEGIES:
        if first := strategy(handoff):
            return _unless_in_conflict(handoff, with_caution(handoff, first))
    return First(None, "the handoff does not say.")


def _marked(handoff: Handoff) -> First | None:
    step = markers.marked_step(handoff)
    return First(step, "The author marked it.") if step else None


def _prompt_before_loose_ends(handoff: Handoff) -> First | None:
    """`Open loops` is a list of what may be done, and a prompt says where to begin."""
    if handoff.strict or any(markers.names_the_next_steps(section) for section in handoff.sections_of("next")):
        return None
    if asked := _what_the_prompt_asks(handoff):
        return asked
    for section in handoff.sections_of("task"):
        if section.title.lower().startswith("immediate") and (step := first_with("open", steps_in(handoff, section))):
            return First(step, "It is the immediate goal.")
    return None


def _what_the_prompt_asks(handoff: Handoff) -> First | None:
    prompts = [section for section in handoff.sections_of("command") if is_due(handoff, section)]
    prompt = [step for section in prompts for step in steps_in(handoff, section)]
    assigned = [step for step in prompt if shape.is_assigned(handoff, step)]
    asked = (step for step in prompt if orders.gives_an_order(step_words(handoff, step)))
    listed = [step for section in prompts for step in below_its_label(handoff, section, steps_in(handoff, section))]
    step = first_with("open", assigned or listed or asked)
    return First(step, "It is what the prompt for the next session asks.") if step else None


def _numbered_sections(handoff: Handoff) -> First | None:
    step = plan.first_part(handoff)
    return First(step, "It is the first open part of the plan.") if step else None


def _instructions(handoff: Handoff) -> First | None:
    if handoff.sections_of("next"):
        return None
    step = assignment.under_a_title_of_instructions(handoff) or assignment.first_numbered_order(handoff)
    return First(step, "It is the first of the instructions.") if step else None


def _first_open(handoff: Handoff) -> First | None:
    """A section that only says how things stand gives way to the next."""
    description = None
    for section in sections_due(handoff):
        steps = steps_in(handoff, section)
        if steps and steps[0].standing == "nothing":
            break
        if open_steps := [step for step in steps if step.standing == "open"]:
            step = first_of(handoff, section, open_steps)
            is_doubtful = heading_to_name(handoff, step) and not shape.is_plainly_a_step(handoff, step)
            if is_doubtful and (asked := _what_the_prompt_asks(handoff)):
                return asked
            if not shape.is_a_description(handoff, step):
                return First(step, "It is the first open step.")
            description = description or step
    return First(description, "It is all that the next steps say.") if description else None


def _what_the_steps_wait_for(handoff: Handoff) -> First | None:
    """`What to do after testing` asks first for the testing, which a section above may describe."""
    for section in handoff.sections_of("next"):
        awaited = wording.awaited_by(section.title)
        if awaited and (step := step_for(handoff, awaited, before=section.heading.start)):
            return First(step, "The other steps wait for it.")
    step = check_that_must_pass(handoff)
    return First(step, "The other steps wait for it.") if step else None


def _prompt_or_task(handoff: Handoff) -> First | None:
    """With no list of steps, the task is the step. Only a template's task is sure to be still open."""
    sections = [] if handoff.strict else [each for each in handoff.sections_of("command") if is_due(handoff, each)]
    tasks = handoff.sections_of("task")
    sections += [each for each in tasks if handoff.strict or assignment.is_an_assignment(each.title)]
    is_only_waiting = any(step.standing in ("others", "waiting") for step in next_steps(handoff))
    for section in () if is_only_waiting else sections:
        steps = steps_in(handoff, section)
        if step := first_with("open", below_its_label(handoff, section, steps) or steps):
            return First(step, "It is the task, and no step is listed.")
    # A goal that is an order has not been reached, if nothing is reported.
    reports = [each for each in handoff.sections if each.part in ("done", "status", "next")]
    for section in () if reports else tasks:
        step = first_with("open", steps_in(handoff, section))
        if step and orders.is_imperative(step_words(handoff, step)):
            return First(step, "It is the goal, and no work on it is reported.")
    return None


def _optional(handoff: Handoff) -> First | None:
    step = first_with("later", steps_due(handoff))
    return First(step, "No other step is open.") if step else None


def _order_among_the_problems(handoff: Handoff) -> First | None:
    """With no list of steps, `Known issues` may say what to do about them."""
    for section in () if steps_due(handoff) else handoff.sections_of("blockers"):
        step = first_with("open", steps_in(handoff, section))
        is_plainly_about_problems = section.title.count(" ") < 5 and not _NOT_FOR_US_TO_MEND.search(section.title)
        if step and is_plainly_about_problems and orders.is_imperative(step_words(handoff, step)):
            return First(step, "It is what the open problems ask for.")
    return None


def _heading_alone(handoff: Handoff) -> First | None:
    """`Next: the export` names the work, even with nothing but remarks below it."""
    for section in sections_due(handoff):
        steps = steps_in(handoff, section)
        if steps and all(step.standing == "remark" for step in steps) and (step := as_its_heading(section, steps[0])):
            return First(step, "Its heading names it.")
    return None


def _title(handoff: Handoff) -> First | None:
    """`Next session: add the export` is an order, though `Handoff: add the export` may tell of finished work."""
    for heading in () if next_steps(handoff) else handoff.document.headings[:1]:
        if (assigned := _ASSIGNING_TITLE.match(heading.title)) and orders.is_imperative(assigned["task"]):
            return First(Step(heading.span, heading.span, "open"), "The title names it.")
    return None


def _said_in_prose(handoff: Handoff) -> First | None:
    step = step_in_prose(handoff) or assignment.in_a_sentence(handoff)
    return First(step, "The text names it.") if step else None


def _unticked_box(handoff: Handoff) -> First | None:
    if "[ ]" not in handoff.text or next_steps(handoff):
        return None
    sections = [each for each in handoff.sections if each.part in (None, "status", "task") and is_due(handoff, each)]
    for section in sections:
        steps = steps_in(handoff, section)
        boxes = (step for step in steps if shape.is_a_box(handoff, step))
        is_under_way = words_of(section.title) == "checklist" and first_with("done", steps)
        if (is_under_way or not assignment.is_a_checklist(section.title)) and (step := first_with("open", boxes)):
            return First(step, "It is the first box that is not ticked.")
    return None


_STRATEGIES: tuple[Callable[[Handoff], First | None], ...] = (
    no_step.obsolete,
    no_step.on_hold,
    no_step.not_written,
    no_step.unclear_order,
    _marked,
    _numbered_sections,
    _prompt_before_loose_ends,
    _first_open,
    _what_the_steps_wait_for,
    no_step.nothing_is_left,
    _heading_alone,
    _prompt_or_task,
    _optional,
    _said_in_prose,
    _unticked_box,
    _instructions,
    _title,
    _order_among_the_problems,
    no_step.not_the_receivers,
    no_step.only_how_to_start,
    no_step.only_before_an_update,
    no_step.only_in_an_older_entry,
    no_step.marked_finished,
    no_step.unreadable,
)


def _unless_in_conflict(handoff: Handoff, first: First) -> First:
    if first.step is None or "<<<<<<<" not in handoff.text:
        return first
    visible = handoff.document.visible(Span(0, len(handoff.text)))
    for conflict in _CONFLICT.finditer(visible):
        if conflict.start() < first.step.span.end and first.step.span.start < conflict.end():
            line = handoff.document.lines.position(conflict.start())[0] + 1
            return First(None, f"unclear. The steps have an unresolved merge conflict at line {line}.")
    return first
