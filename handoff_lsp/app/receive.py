"""Chooses a handoff and briefs the receiver. It changes nothing."""

from dataclasses import dataclass
from typing import NamedTuple

from handoff_lsp.app.elsewhere import left_by_a_move
from handoff_lsp.app.examine import examine
from handoff_lsp.app.interruption import paragraph_on
from handoff_lsp.app.lifecycle import WHICH, fingerprint
from handoff_lsp.app.listing import row_details
from handoff_lsp.app.no_choice import nothing_pending_page, tie_page
from handoff_lsp.app.operation import Json, Operation, Option, Result, option
from handoff_lsp.app.reports import report_of
from handoff_lsp.app.shapes import findings_json, session_json, whole_handoff_json
from handoff_lsp.app.threads import THREAD, lines_on_neighbours, note_on_its_thread
from handoff_lsp.app.work_in_progress import one_line_on
from handoff_lsp.briefing.briefing import briefing
from handoff_lsp.briefing.do_first import do_first
from handoff_lsp.briefing.head import Choice, short_summary
from handoff_lsp.briefing.reader import TERMINAL, UNCUT
from handoff_lsp.formats.steps.first import find_first
from handoff_lsp.formats.steps.text import line_of, step_text
from handoff_lsp.model.checked import CheckedHandoff
from handoff_lsp.model.errors import ChangedMeanwhile, HandoffError
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.repository import Location, RepoPath
from handoff_lsp.project.catalog import Catalog
from handoff_lsp.project.chain import lessons_before
from handoff_lsp.project.handoff_file import HandoffFile
from handoff_lsp.project.homes import judged_in
from handoff_lsp.project.in_progress import all_in_progress, in_progress, in_progress_here
from handoff_lsp.project.interrupted import Interrupted, asking_by_environment, interrupted_session
from handoff_lsp.project.project import Project
from handoff_lsp.project.selection import Selection, select, state_of
from handoff_lsp.project.which import named
from handoff_lsp.syntax.dates import age
from handoff_lsp.syntax.secrets import excerpt
from handoff_lsp.syntax.text import printable


@dataclass(frozen=True)
class ReceiveRequest:
    which: str | None = option(None, WHICH)
    full: bool = option(False, Option("cut nothing"))
    thread: str | None = option(None, THREAD)
    for_dialogue: bool = option(False, Option("add the details that a conversation needs", is_internal=True))


class Reception(NamedTuple):
    """The handoff that is to be shown, and why."""

    file: HandoffFile
    checked: CheckedHandoff
    choice: Choice


def receive(project: Project, request: ReceiveRequest) -> Result:
    try:
        return _receive(project, request)
    except ChangedMeanwhile:
        return _receive(project, request)  # another session wrote just then


def _receive(project: Project, request: ReceiveRequest) -> Result:
    selection, file = choose(Catalog(project), request.which, request.thread)
    interrupted = interrupted_session(selection, asking_by_environment())
    if file is None:
        return _without_choice(selection, interrupted)
    _, checked, choice = reception_of(selection, file)
    if (home := selection.catalog.project.bounds.root) != project.bounds.root:
        elsewhere = f"It is a handoff of another project, {home}. Its paths and commands are meant there."
        choice = choice._replace(reason=f"{choice.reason} {elsewhere}")
    if interrupted:
        choice = choice._replace(neighbours=(paragraph_on(project, interrupted), *choice.neighbours))
    data = {
        "handoff": whole_handoff_json(selection.catalog, file, checked.handoff, checked.state),
        "reason": choice.reason,
        "candidates": [],
        "findings": findings_json(report_of(checked)),
        "briefing": briefing(checked, choice, UNCUT if request.full else TERMINAL),
        "first": _first_json(checked.handoff),
        "do_first": do_first(checked, find_first(checked.handoff)),
        "in_progress": _in_progress_json(selection),
        "interrupted": session_json(interrupted.session) if interrupted else None,
    }
    return Result(data, details=_for_dialogue(selection, checked, choice) if request.for_dialogue else {})


def choose(catalog: Catalog, which: str | None, thread: str | None = None) -> tuple[Selection, HandoffFile | None]:
    """The file, with the selection of the project that it belongs to."""
    if which and thread is not None:
        raise HandoffError("Name either a handoff or a thread, not both.")
    if not which:
        selection = select(catalog, thread)
        return selection, selection.chosen
    file = named(catalog, which)
    home = judged_in(catalog, file.path)
    if home is not catalog:
        return choose(home, str(file.path))
    return select(catalog), file


def reception_of(selection: Selection, file: HandoffFile, unsaved: str | None = None) -> Reception:
    """`unsaved` is the text in an editor, where that is ahead of the file."""
    project, saved = selection.catalog.project, selection.catalog.open_as_listed(file)
    checked = examine(selection, file, saved if unsaved is None else project.read(file.path, unsaved))
    location = project.bounds.shown(file.path)
    working = in_progress_here(selection)
    neighbours = [one_line_on(selection, work) for work in working if work.file is not file]
    if file is selection.chosen:
        reason, notes = selection.reason, (*selection.notes, *left_by_a_move(project))
        if selection.newer:
            reason += f" A newer one is {project.bounds.shown(selection.newer.path)}."
    elif resumed := next((work.resumed_at for work in all_in_progress(selection) if work.file is file), None):
        reason, notes = f"It is in progress: it was resumed {age(resumed, project.now)}.", ()
        reason = " ".join([reason, *(note.with_hint for note in note_on_its_thread(selection.catalog, file))])
    else:
        reason, notes = f"You asked for it; it is {checked.state}.", ()
    neighbours += lines_on_neighbours(selection, shown=file)
    choice = Choice(location, reason, notes, id=file.id, neighbours=tuple(neighbours))
    return Reception(file, checked, choice._replace(lessons=lessons_before(selection.catalog, file, checked.handoff)))


def _in_progress_json(selection: Selection) -> Json | None:
    catalog, work = selection.catalog, in_progress(selection)
    if work is None:
        return None
    return whole_handoff_json(catalog, work.file, catalog.try_open(work.file), state_of(selection, work.file))


def _first_json(handoff: Handoff) -> Json | None:
    step = find_first(handoff).step
    if step is None:
        return None
    return {"text": step_text(handoff, step), "line": line_of(handoff, step)}


def _without_choice(selection: Selection, interrupted: Interrupted | None) -> Result:
    catalog = selection.catalog
    tied = [(file, catalog.try_open(file)) for file in selection.candidates]
    sessions = [paragraph_on(catalog.project, interrupted)] if interrupted else []
    data = {
        "handoff": None,
        "reason": selection.reason,
        "candidates": [whole_handoff_json(catalog, file, handoff, "pending") for file, handoff in tied],
        "findings": [],
        "briefing": printable(tie_page(selection, sessions) if tied else nothing_pending_page(selection, sessions)),
        "first": None,
        "do_first": None,
        "in_progress": _in_progress_json(selection),
        "interrupted": session_json(interrupted.session) if interrupted else None,
    }
    places = catalog.project.places
    details = {
        "rows": [row_details(catalog.project, file, handoff) for file, handoff in tied],
        "root": places.bounds.root,
        "memory": places.memory,
        "serena": places.serena,
    }
    return Result(data, is_no=True, details=details)


def _for_dialogue(selection: Selection, checked: CheckedHandoff, choice: Choice) -> Json:
    handoff = checked.handoff
    step = find_first(handoff).step
    known = f' Its next step is "{excerpt(step_text(handoff, step), 160)}".' if step else ""
    return {
        "root": selection.catalog.project.bounds.root,
        "summary": short_summary(checked, choice),
        "has_menu": handoff.format.is_for_an_agent,
        "text": handoff.text,
        "fingerprint": fingerprint(handoff),
        "places": [{"path": place.path, "line": place.line} for place in _cited_places(checked)],
        "question": f"Read the handoff {handoff.path}.{known} Before you start, answer this: ",
    }


def _cited_places(checked: CheckedHandoff) -> list[Location]:
    """Where the cited files and lines are now; those of the `files` part first."""
    listed = [section.body for section in checked.handoff.sections_of("files")]
    verdicts = sorted(checked.verdicts, key=lambda each: not any(body.holds(each.span.start) for body in listed))
    lines: dict[RepoPath, list[int]] = {}
    for verdict in verdicts:
        if verdict.now:
            lines.setdefault(verdict.now.path, []).extend(each.first for each in verdict.lines)
    places = []
    for path, cited in lines.items():
        places += [Location(path, line) for line in dict.fromkeys(cited)] or [Location(path)]
    return places


OPERATION = Operation("receive", "show the briefing of the pending handoff", ReceiveRequest, receive, effect="reads")
