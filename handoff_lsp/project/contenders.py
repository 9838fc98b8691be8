"""Which files may be offered as the pending handoff at all, and what has been done with them."""

from datetime import timedelta
from pathlib import PurePosixPath

from handoff_lsp.formats.file_names import is_a_session_record, is_a_tools_own, is_for_next_time, says_handoff
from handoff_lsp.formats.likeness import likeness
from handoff_lsp.formats.steps.no_step import is_a_stub, is_blank_template
from handoff_lsp.model.handoff import State
from handoff_lsp.project.catalog import Catalog
from handoff_lsp.project.handoff_file import HandoffFile
from handoff_lsp.project.preferred import preferred_to
from handoff_lsp.project.twins import gives_way_to_twin
from handoff_lsp.syntax.secrets import excerpt

_SAME_WORK = timedelta(days=7)


def why_never_offered(catalog: Catalog, file: HandoffFile) -> str | None:
    if file.unreadable:
        return file.unreadable
    if catalog.is_future(file):
        return "it is dated in the future"
    if catalog.is_of_another_repository(file):
        return "it was stamped by another repository"
    return None


def why_not_offered_here(catalog: Catalog, file: HandoffFile) -> str | None:
    """Worktrees share some stores, and must not get each other's task."""
    places = catalog.project.places
    is_shared = file.store in (*places.memories, *places.locals)
    if not (is_shared and catalog.is_of_another_worktree(file)):
        return None
    if file.branch:
        return f"its branch, {excerpt(file.branch)}, is checked out in another worktree"
    return "it was written in another worktree"


def has_work_to_offer(catalog: Catalog, file: HandoffFile) -> bool:
    if not is_session_handoff(catalog, file) or _is_blank(catalog, file):
        return False
    return not (
        gives_way_to_twin(catalog, file)
        or _gives_way_to_a_handoff(catalog, file)
        or any(is_session_handoff(catalog, other) for other in preferred_to(catalog, file))
    )


def _gives_way_to_a_handoff(catalog: Catalog, file: HandoffFile) -> bool:
    """A session's summary is often written just after its handoff, and must not hide it."""
    if not _is_a_lesser_note(catalog, file):
        return False
    recent = (other for other in catalog.files if other.created > file.created - _SAME_WORK)
    return any(not _is_a_lesser_note(catalog, other) and is_session_handoff(catalog, other) for other in recent)


def _is_a_lesser_note(catalog: Catalog, file: HandoffFile) -> bool:
    """A hook's stub, a session's record, or a `NEXT_SESSION.md` that lists no steps and may point to the handoff."""
    if not file.stamp and (handoff := catalog.try_open(file)) and is_a_stub(handoff):
        return True
    if file.stamp or file.placement.in_handoffs_folder or is_a_tools_own(str(file.path)):
        return False
    if is_for_next_time(file.name) and (handoff := catalog.try_open(file)):
        return not any(handoff.document.items(section.body) for section in handoff.sections_of("next"))
    return is_a_session_record(file.name)


def is_session_handoff(catalog: Catalog, file: HandoffFile) -> bool:
    if file.likeness in ("handoff", "about"):
        return file.likeness == "handoff"
    is_in_a_store = file.placement.in_handoffs_folder and file.placement.is_certain
    if is_in_a_store or file.path.name.lower() == "handoff.md" or is_a_tools_own(str(file.path)):
        return True
    handoff = catalog.try_open(file)
    if handoff is None:
        return False
    if not handoff.format.is_fallback:
        return True
    return bool(handoff.sections_of("next")) and not is_about_handoffs(catalog, file)


def is_about_handoffs(catalog: Catalog, file: HandoffFile) -> bool:
    """A memory store lists whatever has the word in its name, such as a note on how to write one."""
    handoff = catalog.try_open(file)
    if handoff is None or handoff.stamp or not says_handoff(file.name):
        return False
    return likeness(PurePosixPath(catalog.project.bounds.shown(file.path)), handoff.text) == "about"


def _is_blank(catalog: Catalog, file: HandoffFile) -> bool:
    """A draft of ours is blank too, but someone is about to fill it in."""
    handoff = catalog.try_open(file)
    if handoff is None or handoff.is_from_create or catalog.was_active(file):
        return False
    return not handoff.text.strip() or is_blank_template(handoff)


def acted_on(catalog: Catalog, file: HandoffFile) -> State | None:
    if file.shelf == "archived":
        return "archived"
    if catalog.was_active(file):
        return None
    handoff = catalog.try_open(file)
    if handoff is None:
        return None
    marks = catalog.project.marks.of(handoff.content.text)
    if "archived" in marks:
        return "archived"
    if "resumed" in marks:
        return "resumed"
    return None
