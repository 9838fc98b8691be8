"""The words after `Do first`."""

from collections.abc import Iterator

from handoff_lsp.briefing.marks import inline_marks
from handoff_lsp.formats.steps.caution import is_drastic
from handoff_lsp.formats.steps.caveats import (
    choices_for,
    doubtful_step_before,
    has_a_comment,
    later_update,
    objection_to,
)
from handoff_lsp.formats.steps.choice import heading_to_name
from handoff_lsp.formats.steps.due import steps_due
from handoff_lsp.formats.steps.text import line_of, step_text
from handoff_lsp.model.checked import CheckedHandoff
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import First, Step
from handoff_lsp.model.verdict import Verdict
from handoff_lsp.syntax.secrets import excerpt


def do_first(checked: CheckedHandoff, first: First) -> str:
    handoff = checked.handoff
    marks = inline_marks(handoff, [verdict for verdict in checked.verdicts if not verdict.progress])
    if first.step is None:
        quoted = step_text(handoff, first.quoted, marks) if first.quoted else ""
        caution = "(It may be hard to undo.)" if is_drastic(quoted) else ""
        return " ".join(filter(None, (first.reason, quoted, caution)))
    asides = (f"({aside})" for aside in _asides(handoff, first.step, first.passed_over))
    step = " ".join([step_text(handoff, first.step, marks), *asides])
    progress = progress_of(first.step, checked.verdicts)
    if progress is None:
        return step
    if progress.progress == "begun":
        return f"{step} ({progress.mark})"
    check = f"check whether this is still open: {step} ({progress.mark})."
    following = _next_without_evidence(checked, first.step)
    if following is None:
        return f"{check} No other step is open without such evidence."
    return f"{check} If it is done, go on with: {step_text(handoff, following, marks)}"


def _asides(handoff: Handoff, step: Step, passed_over: Step | None) -> Iterator[str]:
    if step.standing == "later":
        yield "The handoff has this as optional, conditional or for later."
    elif heading := heading_to_name(handoff, step):
        yield f'under "{excerpt(heading, 60)}"'
    if passed_over:
        yield f"It may be hard to undo, and stands after: {excerpt(step_text(handoff, passed_over), 200)}"
    elif is_drastic(step_text(handoff, step)):
        yield "It may be hard to undo, so read the rest first."
    elif anothers := doubtful_step_before(handoff, step):
        yield f"It follows what seems to be someone else's step: {excerpt(step_text(handoff, anothers), 120)}"
    if choices := choices_for(handoff, step):
        yield step_text(handoff, choices)
    if objection := objection_to(handoff, step):
        yield f"But it also says: {excerpt(step_text(handoff, objection), 200)}"
    if has_a_comment(handoff, step):
        yield f"A comment beside it is not shown here; see line {line_of(handoff, step)}."
    if update := later_update(handoff, step):
        yield f'"{excerpt(update.title, 60)}" was added below it, so read that first.'


def progress_of(step: Step, verdicts: list[Verdict]) -> Verdict | None:
    on_it = [verdict for verdict in verdicts if verdict.progress and step.span.holds(verdict.span.start)]
    return min(on_it, key=lambda verdict: verdict.progress != "done", default=None)


def _next_without_evidence(checked: CheckedHandoff, first: Step) -> Step | None:
    done = [verdict for verdict in checked.verdicts if verdict.progress == "done"]
    others = (step for step in steps_due(checked.handoff) if step.standing == "open" and step.span != first.span)
    return next((step for step in others if progress_of(step, done) is None), None)
