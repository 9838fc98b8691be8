"""Which handoff is pending here, and why: this work tree's thread comes first, and then the dates decide."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from handoff_lsp.model.handoff import State
from handoff_lsp.project.catalog import Catalog
from handoff_lsp.project.contenders import acted_on, has_work_to_offer, why_never_offered, why_not_offered_here
from handoff_lsp.project.handoff_file import HandoffFile
from handoff_lsp.project.latest import latest_by_thread
from handoff_lsp.project.newest import Pick, pick_by_date, waiting_among
from handoff_lsp.project.open_threads import is_pending, with_other_tools
from handoff_lsp.project.preferred import successors_of
from handoff_lsp.project.recovered import is_overtaken, waiting_recovery
from handoff_lsp.project.resumptions import last_resumption
from handoff_lsp.project.threads import checked_name, current_thread, thread_of, threads_of, was_written_here
from handoff_lsp.project.twins import gives_way_to_twin
from handoff_lsp.syntax.secrets import excerpt

_MAX_NOTES = 3


class Selection(NamedTuple):
    catalog: Catalog
    chosen: HandoffFile | None
    reason: str
    candidates: tuple[HandoffFile, ...]
    """The handoffs that tie."""
    newest: datetime | None
    """What is older than this, never acted on and not the latest of a thread, is superseded."""
    notes: tuple[str, ...]
    latest: dict[str, HandoffFile]
    """By thread, whatever has become of them."""
    others: tuple[HandoffFile, ...]
    """The pending handoffs of the other open threads, the latest first."""
    newer: HandoffFile | None
    """A file from elsewhere, or a saved recovery, that is newer than the chosen one."""
    last_by_date: HandoffFile | None
    """The newest that could be offered here, even if it has been acted on."""
    asked_thread: str | None


def select(catalog: Catalog, thread: str | None = None) -> Selection:
    """Given a thread, it chooses from that one alone."""
    # A branch or a folder may have a name that no one could give to a thread.
    asked = thread if thread is None or thread == current_thread(catalog.project) else checked_name(thread)
    chooser = _Chooser(catalog)
    pick = chooser.in_thread(asked) if asked else chooser.for_this_work_tree()
    dates = [file.created for file in (*chooser.newest[:1], pick.chosen) if file]
    recovery = waiting_recovery(catalog, asked)
    if recovery and not (pick.chosen or pick.candidates):
        pick = Pick(recovery, "It was recovered from a transcript, and no written handoff is pending.")
    chosen = pick.chosen
    others = tuple(file for file in chooser.pending if file is not chosen and file not in pick.candidates)
    newer = [file for file in chooser.newer_than(chosen) if file not in others]
    if recovery and chosen and recovery.created > chosen.created:
        newer.append(recovery)
    return Selection(
        catalog=catalog,
        chosen=chosen,
        reason=pick.reason,
        candidates=pick.candidates,
        newest=max(dates, default=None),
        notes=_first_few([note for file, note in chooser.passed_over if file not in others or not chosen]),
        latest=chooser.latest,
        others=others,
        newer=max(newer, key=lambda file: file.created, default=None),
        last_by_date=next(iter(chooser.newest), None),
        asked_thread=asked,
    )


def state_of(selection: Selection, file: HandoffFile) -> State:
    catalog = selection.catalog
    if file is selection.chosen or file in selection.others:
        return "pending"
    if file.shelf == "replaced":
        return "replaced"
    if state := acted_on(catalog, file):
        return state
    if file.recovered_session:
        return "superseded" if is_overtaken(catalog, file) else "pending"
    if _is_outranked(catalog, file, selection.latest) or gives_way_to_twin(catalog, file):
        return "superseded"
    if catalog.is_left_behind(file):
        return "pending" if catalog.is_of_another_worktree(file) else "superseded"
    if selection.newest is None or (catalog.is_active(file) and why_never_offered(catalog, file)):
        return "pending"
    is_past = file.created < selection.newest or catalog.is_future(file) or successors_of(catalog, file)
    return "superseded" if is_past else "pending"


class _Chooser:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.latest = with_other_tools(catalog, latest_by_thread(catalog))
        self.passed_over: list[tuple[HandoffFile, str]] = []
        self.newest = self._newest(lambda file: True)
        if catalog.active:
            self._may_be_offered(catalog.active)
        self.pending = [
            file for file in self.latest.values() if is_pending(catalog, file) and not self._has_lapsed(file)
        ]

    def for_this_work_tree(self) -> Pick:
        catalog, thread = self.catalog, current_thread(self.catalog.project)
        own = self.latest.get(thread)
        fresh = [file for file in self.pending if not catalog.is_stale(file)]
        if own in fresh and own and catalog.is_written_by_us(own):
            return self._as_its_threads(own, thread)
        if own and (own in fresh or self._is_in_progress(own)):
            return self._by_date(lambda file: self._is_at_home_in(thread, file))
        here = [file for file in self.latest.values() if was_written_here(catalog, file)]
        if waiting := next((file for file in here if file in fresh), None):
            return self._as_its_threads(waiting, thread_of(catalog, waiting))
        if any(self._is_in_progress(file) for file in here):
            return self._by_date(lambda file: self._is_at_home_in(thread, file))
        pick = self._by_date(lambda file: True)
        if own and own in self.pending and not (pick.chosen or pick.candidates):
            return self._as_its_threads(own, thread)
        return pick

    def in_thread(self, thread: str) -> Pick:
        own = self.latest.get(thread)
        if own and own in self.pending:
            return self._as_its_threads(own, thread)
        newest = self._newest(lambda file: thread in threads_of(self.catalog, file))
        pick = pick_by_date(self.catalog, newest)
        if pick.chosen or pick.candidates:
            return pick
        return Pick(None, f'The thread "{excerpt(thread)}" has no pending handoff.')

    def newer_than(self, chosen: HandoffFile | None) -> list[HandoffFile]:
        if chosen is None or not self.catalog.is_written_by_us(chosen):
            return []
        thread = thread_of(self.catalog, chosen)

        def is_newer(file: HandoffFile) -> bool:
            is_from_elsewhere = not self.catalog.is_written_by_us(file) or file.placement.is_stray
            return file.created > chosen.created and is_from_elsewhere and self._is_at_home_in(thread, file)

        return waiting_among(self.catalog, self._newest(is_newer))

    def _as_its_threads(self, file: HandoffFile, thread: str | None) -> Pick:
        if self.catalog.is_active(file):
            return Pick(file, "It is the active handoff.")
        if self.newest == [file]:
            return pick_by_date(self.catalog, self.newest)
        return Pick(file, f"It is the pending handoff of the thread `{excerpt(thread or '')}`.")

    def _by_date(self, is_wanted: Callable[[HandoffFile], bool]) -> Pick:
        """The active handoff wins unless it is stale."""
        catalog, active = self.catalog, self.catalog.active
        newest = self._newest(is_wanted)
        if active and is_wanted(active) and self._may_be_offered(active):
            is_current = active in newest or not catalog.is_stale(active)
            if is_current and not _is_outranked(catalog, active, self.latest):
                return Pick(active, "It is the active handoff.")
        return pick_by_date(catalog, newest)

    def _newest(self, is_wanted: Callable[[HandoffFile], bool]) -> list[HandoffFile]:
        """Of the handoffs that may be picked or that hide older ones, those with the latest date."""
        catalog = self.catalog
        newest: list[HandoffFile] = []
        for file in catalog.files:
            # The commit that moved a stray to an archive dates it, and must not make it hide a live one.
            is_put_by = file.shelf == "replaced" or (file.placement.is_stray and file.shelf == "archived")
            if file.recovered_session:
                continue
            if is_put_by or catalog.is_left_behind(file) or _is_outranked(catalog, file, self.latest):
                continue
            if not (is_wanted(file) and self._may_be_offered(file)):
                continue
            if newest and file.created != newest[0].created:
                break  # before it is parsed
            if has_work_to_offer(catalog, file):
                newest.append(file)
        return newest

    def _may_be_offered(self, file: HandoffFile) -> bool:
        reason = why_never_offered(self.catalog, file) or why_not_offered_here(self.catalog, file)
        if reason and file.shelf == "live":
            self.passed_over.append((file, f"{file.path.name} was passed over: {reason}."))
        return reason is None

    def _is_at_home_in(self, thread: str | None, file: HandoffFile) -> bool:
        """A handoff that leads no other thread may speak of this one."""
        its_own = thread_of(self.catalog, file)
        return its_own == thread or its_own not in self.latest

    def _is_in_progress(self, file: HandoffFile) -> bool:
        return not self.catalog.is_stale(file) and last_resumption(self.catalog, file) is not None

    def _has_lapsed(self, file: HandoffFile) -> bool:
        """A stale handoff gives way to a newer one that is of no other thread."""
        if not (self.catalog.is_stale(file) and self.newest and self.newest[0].created > file.created):
            return False
        return self._is_at_home_in(thread_of(self.catalog, file), self.newest[0])


def _is_outranked(catalog: Catalog, file: HandoffFile, latest: dict[str, HandoffFile]) -> bool:
    """Whether this tool wrote it, and its thread has a later one."""
    if not catalog.is_written_by_us(file) or why_never_offered(catalog, file) or file.placement.is_stray:
        return False
    return latest.get(thread_of(catalog, file) or "", file) is not file


def _first_few(notes: list[str]) -> tuple[str, ...]:
    unique = list(dict.fromkeys(notes))
    kept = unique[:_MAX_NOTES]
    if len(unique) > _MAX_NOTES:
        kept.append(f"{len(unique) - _MAX_NOTES} more were passed over.")
    return tuple(kept)
