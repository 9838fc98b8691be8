"""The choice by date, for when no thread decides it."""

from typing import NamedTuple

from handoff_lsp.formats.agent_names import agent_of_phase
from handoff_lsp.formats.registry import receiver_in_name
from handoff_lsp.project.catalog import Catalog
from handoff_lsp.project.contenders import acted_on
from handoff_lsp.project.handoff_file import HandoffFile
from handoff_lsp.project.preferred import preferred_to
from handoff_lsp.project.twins import twin_of
from handoff_lsp.sources.bmad_status import read_status
from handoff_lsp.syntax.secrets import excerpt

_DATED_BY = {
    "stamp": "its stamp",
    "name": "the time in its name",
    "metadata": "the date in it",
    "commit": "its last commit",
    "file": "its modification time",
}


class Pick(NamedTuple):
    chosen: HandoffFile | None
    reason: str
    candidates: tuple[HandoffFile, ...] = ()
    """The handoffs that tie."""


def pick_by_date(catalog: Catalog, newest: list[HandoffFile]) -> Pick:
    """`newest` all have the same date."""
    waiting = waiting_among(catalog, newest)
    if not waiting:
        return _none(catalog, newest)
    if len(waiting) > 1:
        return _break_tie(catalog, waiting)
    only = waiting[0]
    reason = f"It is the newest, by {_DATED_BY[only.dated_by]}."
    later = (file for file in catalog.files if file.created > only.created and file.shelf == "live")
    if gave_way := next((file for file in later if only in preferred_to(catalog, file)), None):
        reason = f"It comes before {catalog.project.bounds.shown(gave_way.path)}, although that was changed later."
    if twin := twin_of(catalog, only):
        reason += f" {catalog.project.bounds.shown(twin.path)} was written with it."
    return Pick(only, reason)


def waiting_among(catalog: Catalog, newest: list[HandoffFile]) -> list[HandoffFile]:
    return [file for file in _foremost(newest) if not acted_on(catalog, file)]


def _none(catalog: Catalog, newest: list[HandoffFile]) -> Pick:
    reason = "There is no pending handoff."
    if newest:
        reason += f" The newest, {catalog.project.bounds.shown(newest[0].path)}, is {acted_on(catalog, newest[0])}."
    return Pick(None, reason)


def _break_tie(catalog: Catalog, tied: list[HandoffFile]) -> Pick:
    status, _ = read_status(catalog.project.bounds)
    if status.phase and (agent := agent_of_phase(status.phase)):
        matching = [file for file in tied if receiver_in_name(file.path.name) == agent]
        if len(matching) == 1:
            reason = f"It ties for newest, and {agent} is the agent of the phase ({excerpt(status.phase)})."
            return Pick(matching[0], reason)
    candidates = tuple(sorted(tied, key=lambda file: file.path))
    return Pick(None, f"{len(tied)} handoffs tie for newest. Choose one.", candidates)


def _foremost(tied: list[HandoffFile]) -> list[HandoffFile]:
    """One commit gives many files the same time. Those in the known places then come first, and the later name."""
    tied = [file for file in tied if not file.placement.is_stray] or tied
    times = [time for file in tied if (time := file.time_in_name)]
    if len(times) < len(tied):
        return tied
    latest = max(times, default=None)
    return [file for file in tied if file.time_in_name == latest]
