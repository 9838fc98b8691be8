"""Judges each citation against its baseline. The number of git calls does not depend on how many there are."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from handoff_lsp.context.baselines import Baseline, Baselines, Writing
from handoff_lsp.context.checkout import Checkout
from handoff_lsp.context.history import History, Trail
from handoff_lsp.context.line_fates import Change, judge_lines
from handoff_lsp.context.repository import Repository
from handoff_lsp.context.snapshot import Snapshot, take_snapshot
from handoff_lsp.context.version import Version
from handoff_lsp.model.facts import Drift, Verdict
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.syntax.citations import Citation

_MAX_VERSIONS = 30
_MAX_RENAME_CANDIDATES = 300
_SAME_FILE = 0.6
_SAYS_GONE = re.compile(r"(?i)\b(?:delet|remov|renam|mov|dropp|replac)ed\b|→|->")


class _Claim(NamedTuple):
    citation: Citation
    baseline: Baseline
    path: str
    """The file's name at the baseline."""
    trail: Trail

    @property
    def blob(self) -> str:
        return f"{self.baseline.commit}:{self.path}"


def measure_drift(repository: Repository, handoff: Handoff, writing: Writing) -> Drift:
    baselines = Baselines(repository, handoff, writing)
    cited = {(each.text, each.line): (each, baselines.of(each)) for each in handoff.citations}
    commits = {baseline.commit for _, baseline in cited.values()} | {baselines.of_whole, baselines.recorded}
    history = History(repository, [commit for commit in commits if commit], writing.moment)
    verdicts = _Judge(repository, handoff, history, writing).judge_all(list(cited.values()))
    drift = Drift(
        {(text, ""): verdict for (text, _), verdict in reversed(verdicts.items())} | verdicts, repository.branch
    )
    if repository.limitation:
        return drift._replace(limitation=repository.limitation)
    if handoff.commit:
        drift = drift._replace(reachable=bool(baselines.recorded and history.reaches(baselines.recorded)))
    if drift.reachable is False and baselines.recorded:
        holders = repository.git.text(
            "for-each-ref", "--format=%(refname:short)", "--contains", baselines.recorded, "refs/heads"
        )
        drift = drift._replace(commit_is_on=handoff.branch if handoff.branch in (holders or "").split("\n") else None)
    known = baselines.of_whole or (handoff.stamp and not handoff.commit)
    return drift._replace(commits_since=tuple(reversed(history.since(baselines.of_whole))) if known else None)


class _Judge:
    def __init__(self, repository: Repository, handoff: Handoff, history: History, writing: Writing) -> None:
        self.repository, self.handoff, self.history, self.writing = repository, handoff, history, writing
        self.checkout = Checkout(repository, self._former_paths())
        self.blobs: dict[str, bytes] = {}
        self.versions: dict[bytes, Version] = {}

    def judge_all(self, cited: list[tuple[Citation, Baseline]]) -> dict[tuple[str, str], Verdict]:
        claims = self._claims(cited)
        self.blobs = self.repository.read_blobs(name for claim in claims.values() for name in self._needed_blobs(claim))
        own_path, folder = (self.repository.relative(path) for path in (self.handoff.path, self.handoff.path.parent))
        verdicts, judged = {}, {}
        for citation, baseline in cited:
            if claim := claims.get(citation):
                if (key := (citation.text, baseline)) not in judged:
                    judged[key] = self._judge(claim)
                verdict = self._unless_foreseen(claim, judged[key])
            else:
                verdict = self._against_now(citation, provable=baseline.kind == "now")
            if folder and folder != "." and (citation.is_link or citation.path.startswith("../")):
                verdict = verdict._replace(base=folder if claim and claim.path != citation.path else "")
            if verdict.path is None or verdict.path != own_path:
                verdicts[citation.text, citation.line] = verdict._replace(baseline=baseline.kind)
        return verdicts

    def _former_paths(self) -> Iterator[str]:
        """Lazy, since only a citation that is no exact path needs them."""
        yield from self.history.paths
        yield from self.repository.changes

    def _claims(self, cited: list[tuple[Citation, Baseline]]) -> dict[Citation, _Claim]:
        """Finds the one file that each citation meant at its baseline."""
        paths = {each: baseline.snapshot.path for each, baseline in cited if baseline.snapshot}
        in_git = [(each, baseline.commit) for each, baseline in cited if baseline.commit and not baseline.snapshot]
        exact = {each: self.checkout.exact_paths(each, self.handoff.path) for each, _ in in_git}
        for partial in (False, True):
            candidates = {
                # A file that is here under the very name, but not in git, is not its namesake in git.
                (each, commit): self.checkout.paths_ending_in(each) if partial else exact[each]
                for each, commit in in_git
                if each not in paths and not (partial and self._is_untracked_here(exact[each]))
            }
            found = self.repository.look_up(f"{key[1]}:{path}" for key, names in candidates.items() for path in names)
            for (each, commit), names in candidates.items():
                there = [path for path in names if (blob := found.get(f"{commit}:{path}")) and blob.kind == "blob"]
                if len(there) == 1 or (there and not partial):
                    paths[each] = there[0]
        return {
            each: _Claim(
                each, baseline, path, self.history.trail(path, baseline.commit, not self.checkout.exists(path))
            )
            for each, baseline in cited
            if (path := paths.get(each))
        }

    def _is_untracked_here(self, paths: list[str]) -> bool:
        return any(self.checkout.exists(path) and path not in self.history.paths for path in paths)

    def _needed_blobs(self, claim: _Claim) -> list[str]:
        snapshot, now = claim.baseline.snapshot, self.checkout.version(claim.trail.path)
        if snapshot and now and snapshot.file == now.fingerprint:
            return []
        steps = claim.trail.steps
        read = steps[:_MAX_VERSIONS] if claim.citation.ranges else steps[:2]
        names = [
            f"HEAD:{claim.trail.path}",
            *(blob for step in [*read, *steps[-1:]] for blob in (step.old_blob, step.new_blob)),
        ]
        return [*names, claim.blob, f"{claim.baseline.commit}^:{claim.path}"] if claim.baseline.commit else names

    def _version(self, name: str) -> Version | None:
        data = self.blobs.get(name)
        if data is not None and data not in self.versions:
            self.versions[data] = Version(data)
        return None if data is None else self.versions[data]

    def _against_now(self, citation: Citation, provable: bool) -> Verdict:
        path = self.checkout.resolve(citation, self.handoff.path)
        version = self.checkout.version(path) if path and provable else None
        if version and any(lines.first > len(version.lines) for lines in citation.ranges):
            return Verdict("out-of-range", path, length=len(version.lines))
        return Verdict("holds" if version else "unknown", path, ranges=citation.ranges)

    def _unless_foreseen(self, claim: _Claim, verdict: Verdict) -> Verdict:
        """`Removed old.py` cites a file that may have been gone already, in work that was not yet committed."""
        is_gone = verdict.outcome == "missing" or verdict.renamed
        if is_gone and claim.baseline.kind == "assumed" and _SAYS_GONE.search(claim.citation.line[:1000]):
            return Verdict("unknown")
        return verdict

    def _judge(self, claim: _Claim) -> Verdict:
        path: str | None = claim.trail.path
        if not self.checkout.exists(claim.trail.path):
            if self.repository.limitation or self.repository.bounds.leads_out(self.checkout.root / claim.trail.path):
                return Verdict("unknown")
            path = self._successor(claim)
        if path is None:
            return self._missing(claim)
        verdict = self._compare(claim, path)
        return verdict._replace(path=path, renamed=path != claim.path)

    def _missing(self, claim: _Claim) -> Verdict:
        path, deleted_by = claim.trail.path, claim.trail.deleted_by
        uncommitted = "D" in self.repository.changes.get(path, "")
        # Still in HEAD and not deleted: a sparse checkout, or a link to a folder.
        if self.repository.git.failure or (f"HEAD:{path}" in self.blobs and not uncommitted):
            return Verdict("unknown")
        return Verdict("missing", path, commits=(deleted_by,) if deleted_by else (), uncommitted=uncommitted)

    def _successor(self, claim: _Claim) -> str | None:
        """A rename that git's log does not show: uncommitted, split over two commits, or lost in a squash."""
        snapshot, name = claim.baseline.snapshot, posixpath.basename(claim.trail.path)
        last = self._version(f"HEAD:{claim.trail.path}") or self._version(claim.blob)
        new = [path for path, status in self.repository.changes.items() if status[0] in "?A"]
        candidates = {*new, *self.history.added_since(claim.baseline.commit)} - {
            self.repository.relative(self.handoff.path)
        }
        related = sorted(
            (path for path in candidates if path),
            key=lambda path: (not path.endswith(name), not path.endswith(posixpath.splitext(name)[1]), path),
        )
        scores = []
        for path in related[:_MAX_RENAME_CANDIDATES]:
            if (version := self.checkout.version(path)) and (version.lines or version.fingerprint.strip("0")):
                same = version.fingerprint in (snapshot and snapshot.file, last and last.fingerprint)
                scores.append((1.0 if same else version.likeness(last) if last else 0, path.endswith(name), path))
        best = sorted(scores, reverse=True)[:2]
        is_clear = best and best[0][0] >= _SAME_FILE and (len(best) == 1 or best[0][:2] != best[1][:2])
        return best[0][2] if is_clear else None

    def _compare(self, claim: _Claim, path: str) -> Verdict:
        ranges, now = claim.citation.ranges, self.checkout.version(path)
        old = self._version(claim.blob)
        then = claim.baseline.snapshot or (take_snapshot(claim.path, old, ranges) if old else None)
        if now is None or then is None:
            return Verdict("unknown")
        if ranges and not then.anchors:
            return self._past_the_end(claim, now)
        seen = claim.baseline.saw_checkout and self.checkout.modified(path) < self.writing.modified
        if seen or then.file == now.fingerprint:
            return Verdict("holds", ranges=ranges)
        changes = self._changes(claim, path, now)
        if claim.baseline.kind == "assumed":
            return self._compare_assumed(claim, path, then, changes, now)
        if claim.baseline.kind == "stamp":
            # Work that was uncommitted at the time may have been committed since, exactly as it was.
            same = [index for index, change in enumerate(changes) if change.new and change.new.fingerprint == then.file]
            if same:
                old, changes = changes[same[-1]].new, changes[same[-1] + 1 :]
            old = old if old and old.fingerprint == then.file else None
        elif not changes and self._is_as_committed(claim):
            return Verdict("unknown")
        return self._changed(claim, then, old, changes, now)

    def _compare_assumed(
        self, claim: _Claim, path: str, then: Snapshot, changes: list[Change], now: Version
    ) -> Verdict:
        ranges, written = claim.citation.ranges, self.writing.modified
        committed_after = all(step.time >= int(written) for step in claim.trail.steps)
        if self.checkout.modified(path) <= written and (committed_after or self.handoff.stamp):
            return Verdict("holds", ranges=ranges)  # untouched since: the difference is work that the author saw
        if not changes and self._is_as_committed(claim):
            return Verdict("unknown")
        verdict = self._changed(claim, then, self._version(claim.blob), changes, now)
        if ranges and len(changes) > 1 and (first := changes[0].new):
            # The first change may have been on the author's disk already. Only what holds either way is proved.
            seen = take_snapshot(path, first, ranges)
            other = self._changed(claim, seen, first, changes[1:], now) if seen.anchors else None
            if other is None or (other.outcome, other.ranges) != (verdict.outcome, verdict.ranges):
                return self._whole_file(changes)
        return verdict

    def _is_as_committed(self, claim: _Claim) -> bool:
        """Then only a filter, such as LFS, makes the file differ from its baseline."""
        return self.blobs.get(claim.blob) == self.blobs.get(f"HEAD:{claim.trail.path}")

    def _changes(self, claim: _Claim, path: str, now: Version) -> list[Change]:
        changes = [
            Change(step.commit, self._version(step.old_blob), self._version(step.new_blob))
            for step in claim.trail.steps
        ]
        committed = self._version(f"HEAD:{claim.trail.path}")
        if not (committed and committed.fingerprint == now.fingerprint) and path in self.repository.changes:
            changes.append(Change(None, committed, now))
        return changes

    def _changed(
        self, claim: _Claim, then: Snapshot, old: Version | None, changes: list[Change], now: Version
    ) -> Verdict:
        verdict = judge_lines(claim.citation.ranges, then, old, changes, now) if claim.citation.ranges else None
        return verdict if verdict and verdict.outcome != "changed-file" else self._whole_file(changes)

    def _whole_file(self, changes: list[Change]) -> Verdict:
        commits = [change.commit for change in changes]
        return Verdict("changed-file", commits=tuple(filter(None, commits)), uncommitted=None in commits)

    def _past_the_end(self, claim: _Claim, now: Version) -> Verdict:
        """Only if no version in reach had the line, and the name can mean no other file."""
        last = max(lines.first for lines in claim.citation.ranges)
        others = [f"{claim.baseline.commit}^:{claim.path}", *(step.new_blob for step in claim.trail.steps)]
        versions = [now, *(filter(None, map(self._version, others)) if not claim.baseline.snapshot else ())]
        is_certain = claim.baseline.snapshot or "/" in claim.citation.path or claim.citation.path == claim.path
        if is_certain and all(len(version.lines) < last for version in versions):
            return Verdict("out-of-range", length=len(now.lines))
        return Verdict("unknown")
