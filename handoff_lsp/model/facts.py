"""What is known about the world around a handoff. None and empty mean unknown, and rules stay silent on the unknown."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from types import MappingProxyType
from typing import Literal, NamedTuple

from handoff_lsp.model.forge import Forge
from handoff_lsp.syntax.citations import Citation, LineRange

STALE_AFTER = timedelta(days=14)
FUTURE_AFTER = timedelta(hours=24)

BaselineKind = Literal["stamp", "tracked", "assumed", "now", "unknown"]
"""`assumed` is the commit that was checked out then. Uncommitted work may have lain on top of it."""
Outcome = Literal["holds", "unknown", "missing", "moved", "changed-lines", "changed-file", "out-of-range"]


class Commit(NamedTuple):
    id: str
    subject: str

    @property
    def short(self) -> str:
        return self.id[:7]


class Verdict(NamedTuple):
    """What became of one citation."""

    outcome: Outcome
    path: str | None = None
    """Where the file is now, or was last."""
    renamed: bool = False
    ranges: tuple[LineRange, ...] = ()
    """Where the cited lines are now, as far as is known."""
    commits: tuple[Commit, ...] = ()
    uncommitted: bool = False
    old_text: str | None = None
    new_text: str | None = None
    length: int = 0
    baseline: BaselineKind = "now"
    base: str = ""
    """The folder that the citation is relative to, if not the root."""


class Drift(NamedTuple):
    verdicts: Mapping[tuple[str, str], Verdict]
    """By citation and citing line, and by citation alone (with an empty line) for text that is being edited."""
    branch: str | None = None
    reachable: bool | None = None
    """Whether the handoff's commit is in HEAD's history."""
    commit_is_on: str | None = None
    commits_since: tuple[Commit, ...] | None = None
    limitation: str | None = None
    """Why some facts are unknown."""
    handoff_of_branch: str | None = None
    previous_name: str = ""
    previous_items: tuple[str, ...] = ()

    def verdict(self, citation: Citation) -> Verdict | None:
        return self.verdicts.get((citation.text, citation.line)) or self.verdicts.get((citation.text, ""))


class Facts(NamedTuple):
    now: datetime
    created: datetime | None = None
    pending: bool = False
    forges: tuple[Forge, ...] = ()
    index_text: str | None = None
    """The text of `MEMORY.md`, for the active handoff only."""
    drift: Drift | None = None
    severities: Mapping[str, str] = MappingProxyType({})
