"""For each citation, the state of the repository that it describes."""

import re
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from handoff_lsp.context.repository import Repository
from handoff_lsp.context.snapshot import Snapshot, read_snapshot
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.syntax.citations import Citation

_BLAMED = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", re.M)


class Writing(NamedTuple):
    """When a handoff was written, as far as its file can say."""

    saved: Handoff | None
    """What is on disk, which an editor's text may be ahead of."""
    moment: datetime
    modified: float


class Baseline(NamedTuple):
    kind: Literal["stamp", "tracked", "assumed", "now", "unknown"]
    """`assumed` is the commit that was checked out then. Uncommitted work may have lain on top of it."""
    commit: str | None = None
    snapshot: Snapshot | None = None


class Baselines:
    def __init__(self, repository: Repository, handoff: Handoff, writing: Writing) -> None:
        self._repository, self._handoff, self._writing = repository, handoff, writing
        self._cites = handoff.stamp.cites if handoff.stamp else {}

    def of(self, citation: Citation) -> Baseline:
        snapshot = read_snapshot(self._cites.get(citation.text))
        if snapshot and len(snapshot.anchors) in (0, len(citation.ranges)):
            return Baseline("stamp", self.recorded, snapshot)
        line = self._saved_lines.get((citation.text, citation.line), self._saved_lines.get((citation.text, "")))
        if line is None:
            return Baseline("now")
        if self._repository.limitation:
            return Baseline("unknown")
        if line in self._blame:
            return Baseline("tracked", self._blame[line])
        return Baseline("assumed", self._assumed) if self._assumed else Baseline("unknown")

    @cached_property
    def recorded(self) -> str | None:
        """The commit that the handoff names, if the repository still has it."""
        name = f"{self._handoff.commit}^{{commit}}"
        found = self._repository.look_up([name]).get(name) if self._handoff.commit else None
        return found.id if found else None

    @cached_property
    def of_whole(self) -> str | None:
        """The commit after which everything is news to the handoff."""
        if (self._handoff.stamp and self._handoff.commit) or self._repository.limitation:
            return self.recorded
        if self._blame and (path := self._repository.relative(self._handoff.path)):
            return self._repository.git.text("rev-list", "-1", "HEAD", "--", path)
        return self._assumed

    @cached_property
    def _saved_lines(self) -> dict[tuple[str, str], int]:
        saved = self._writing.saved
        lines: dict[tuple[str, str], int] = {}
        for citation in saved.citations if saved else []:
            line = saved.document.lines.position(citation.span.start)[0] if saved else 0
            lines.setdefault((citation.text, citation.line), line)
            lines.setdefault((citation.text, ""), line)
        return lines

    @cached_property
    def _blame(self) -> dict[int, str]:
        """The commit that last changed each line, counted from 0. Uncommitted lines are left out."""
        path, saved = self._repository.relative(self._handoff.path), self._writing.saved
        options = ("--incremental", "-w", "--no-textconv", "--ignore-revs-file=")
        output = self._repository.git.text("blame", *options, "--", path) if path and saved else None
        blamed = {
            line: commit
            for commit, first, count in _BLAMED.findall(output or "")
            for line in range(int(first) - 1, int(first) - 1 + int(count))
        }
        if saved and len(blamed) == 1:
            # With CR line ends, git sees one long line.
            blamed = dict.fromkeys(range(len(saved.document.lines.starts)), blamed[0])
        return {line: commit for line, commit in blamed.items() if commit.strip("0")}

    @cached_property
    def _assumed(self) -> str | None:
        if self._blame:
            return self._head_at(self._writing.modified)
        if self.recorded and self._handoff.stamp:
            # What the stamp lacks was added later, perhaps several commits later.
            return self._head_at(self._writing.modified - 1, f"^{self.recorded}") or self.recorded
        return self.recorded or self._head_at(self._writing.moment.timestamp())

    def _head_at(self, seconds: float, *limit: str) -> str | None:
        before = f"--min-age={int(seconds)}"
        return self._repository.git.text("rev-list", "-1", "--first-parent", before, "HEAD", *limit, "--") or None
