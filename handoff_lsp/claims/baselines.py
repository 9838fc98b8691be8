"""For a handoff and each of its lines, the state of the repository that it describes."""

from datetime import datetime
from typing import Literal, NamedTuple

from handoff_lsp.claims.earlier import first_made_at
from handoff_lsp.git import ancestry
from handoff_lsp.git.blame import NO_BLAME, Blame, blame
from handoff_lsp.git.repository import Repository
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.repository import CommitId
from handoff_lsp.syntax.cached import cached_property

BaselineKind = Literal["stamp", "tracked", "assumed", "now", "unknown"]
"""`assumed` is the commit that was checked out then. Uncommitted work may have lain on top of it."""


class Writing(NamedTuple):
    """When a handoff was written, as far as its file can say."""

    saved: Handoff | None
    """What is on disk, which an editor's text may be ahead of."""
    moment: datetime
    modified: float


class Baseline(NamedTuple):
    kind: BaselineKind
    commit: CommitId | None = None
    seen_until: float = 0
    """For a handoff that was written in this checkout: its author saw every file that is older than this."""


class Baselines:
    def __init__(self, repository: Repository, handoff: Handoff, writing: Writing) -> None:
        self._repository = repository
        self._handoff = handoff
        self._writing = writing
        self._path = repository.relative(handoff.path)

    def of_line(self, line: int | None) -> Baseline:
        """`line` counts from 0 in the saved file. None stands for text that is not saved yet."""
        if line is None:
            return Baseline("now")
        commit = self._committed_lines.get(line)
        if self._repository.limitation:
            return Baseline("unknown")
        if commit is None:
            return Baseline("assumed", self._assumed) if self._assumed else Baseline("unknown")
        if commit in self._originals:
            return Baseline("tracked", self._originals[commit])
        return Baseline("tracked", commit, self._seen_until(commit))

    @cached_property
    def of_stamp(self) -> Baseline:
        return Baseline("stamp", self.recorded if self._handoff.is_from_create else self.of_whole)

    @cached_property
    def of_earlier_claims(self) -> dict[str, CommitId]:
        """By their text. A commit that the repository no longer has is left out."""
        commits = first_made_at(self._handoff)
        found = self._repository.look_up(commits.values())
        return {text: commit for text, commit in commits.items() if commit in found and found[commit].kind == "commit"}

    @cached_property
    def recorded(self) -> CommitId | None:
        """The commit that the handoff names, if the repository still has it."""
        return self._repository.find_commit(self._handoff.commit) if self._handoff.commit else None

    @cached_property
    def of_whole(self) -> CommitId | None:
        """The commit after which everything is news to the handoff."""
        if self._handoff.is_from_create and self._handoff.commit:
            return self.recorded
        is_committed = bool(self._committed_lines)
        if self._repository.limitation:
            return self.recorded
        if is_committed and self._path:
            write = self._repository.last_write(self._path)
            return self._originals.get(write.commit, write.commit) if write else None
        return self._assumed

    @cached_property
    def _blame(self) -> Blame:
        if self._repository.limitation or not (self._path and self._writing.saved):
            return NO_BLAME
        return blame(self._repository, self._path)

    @cached_property
    def _committed_lines(self) -> dict[int, CommitId]:
        lines, saved = self._blame.lines, self._writing.saved
        if saved and len(lines) == 1:
            # With CR line ends, git sees one long line.
            lines = dict.fromkeys(range(len(saved.document.lines.starts)), lines[0])
        return {line: commit for line, commit in lines.items() if commit}

    @cached_property
    def _originals(self) -> dict[CommitId, CommitId]:
        """For each commit that is a rebased or squashed copy, the one that first held that text of the handoff."""
        if self._path is None:
            return {}
        abandoned = ancestry.abandoned_commits_of(self._repository, self._path, max(self._blame.times.values()))
        if not abandoned:
            return {}
        copies = set(self._committed_lines.values())
        blobs = self._repository.blobs_at(self._path, [*abandoned, *copies])
        first_with = {blobs[commit]: commit for commit in abandoned if commit in blobs}
        return {commit: first_with[blobs[commit]] for commit in copies if blobs.get(commit) in first_with}

    def _seen_until(self, commit: CommitId) -> float:
        """When the handoff's last commit was written, unless a clone or a checkout has rewritten the file since."""
        newest, committed = next(iter(self._blame.times.items()))
        if commit != newest or self._writing.modified >= committed + 1:
            return 0
        return min(self._writing.modified, committed)

    @cached_property
    def _assumed(self) -> CommitId | None:
        repository, modified = self._repository, self._writing.modified
        if self._committed_lines:
            return ancestry.head_at(repository, modified)
        if self.recorded and self._handoff.is_from_create:
            # What the stamp lacks was added later, perhaps several commits later.
            return ancestry.head_at(repository, modified - 1, after=self.recorded) or self.recorded
        moment = self._writing.moment.timestamp()
        return self.recorded or ancestry.checked_out_at(repository, moment) or ancestry.head_at(repository, moment)
