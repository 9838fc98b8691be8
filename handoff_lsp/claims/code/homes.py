"""The files that had a name or a command when the handoff was written. Only what had one can be missing."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from handoff_lsp.claims.baselines import Baseline
from handoff_lsp.claims.case import Case, Entries
from handoff_lsp.claims.on_disk import last_touched, path_for_stamp, path_from_stamp
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.repository import CommitId, RepoPath
from handoff_lsp.syntax.text import Span

_MAX_FILES = 1000
_MAX_BYTES = 32 * 2**20


class Subject(NamedTuple):
    """What is looked for: names, or commands."""

    stamp_key: str
    claims: Callable[[Handoff], Mapping[str, Span]]
    """The first place of each."""
    may_be_home: Callable[[RepoPath], bool]
    found_in: Callable[[RepoPath, bytes, Collection[str]], Iterable[str]]
    """Which of these claims that version of the file bears out."""


class Home(NamedTuple):
    paths: list[RepoPath]
    baseline: CommitId | None


def entry_for(paths: Iterable[RepoPath]) -> list[str] | None:
    """One file is enough to see, without git, that the claim still holds."""
    path = min(paths, default=None)
    return [path_for_stamp(path)] if path else None


def homes_of(case: Case, subject: Subject) -> dict[str, Home]:
    """Of each claim whose files have changed since. A claim that is not saved yet has no past."""
    claims = subject.claims(case.writing.saved or case.handoff)
    if not claims or case.repository.limitation:
        return {}
    changed = [path for path in {*case.history().paths, *case.repository.changes} if subject.may_be_home(path)]
    if not changed:
        return {}
    entries = case.recorded(subject.stamp_key)
    homes = _recorded_homes(case, {claim: entries[claim] for claim in claims if claim in entries}, changed)
    unrecorded = {claim: span for claim, span in claims.items() if claim not in entries}
    for baseline, its_claims in _by_baseline(case, unrecorded).items():
        homes |= _homes_at(case, subject, baseline, its_claims, sorted(changed)[:_MAX_FILES])
    return homes


def _recorded_homes(case: Case, entries: Entries, changed: list[RepoPath]) -> dict[str, Home]:
    paths = {claim: path_from_stamp(entry[0]) for claim, entry in entries.items() if isinstance(entry, list) and entry}
    earlier, recorded = case.baselines.of_earlier_claims, case.baselines.recorded
    return {
        claim: Home([path], earlier.get(claim, recorded)) for claim, path in paths.items() if path and path in changed
    }


def _by_baseline(case: Case, claims: Mapping[str, Span]) -> dict[Baseline, list[str]]:
    """At most two: one for the committed lines, and one for the rest."""
    if not claims or case.writing.saved is None:
        return {}
    lines = case.writing.saved.document.lines
    of_line = {claim: case.baselines.of_line(lines.position(span.start)[0]) for claim, span in claims.items()}
    committed = [claim for claim, baseline in of_line.items() if baseline.kind == "tracked"]
    grouped: dict[Baseline, list[str]] = defaultdict(list)
    if committed:
        # Whoever last committed the handoff let its older lines stand, so what was gone by then is no news.
        seen_until = max(of_line[claim].seen_until for claim in committed)
        grouped[Baseline("tracked", _last_commit(case), seen_until)] = committed
    for claim, baseline in of_line.items():
        if baseline.kind == "assumed":
            grouped[Baseline("assumed", baseline.commit, case.writing.modified)].append(claim)
    return grouped


def _last_commit(case: Case) -> CommitId | None:
    path = case.repository.relative(case.handoff.path)
    if case.handoff.is_from_create and path:
        write = case.repository.last_write(path)
        return write.commit if write else None
    return case.baselines.of_whole


def _homes_at(
    case: Case, subject: Subject, baseline: Baseline, claims: list[str], changed: list[RepoPath]
) -> dict[str, Home]:
    if baseline.commit is None:
        return {}
    # What a file has lost without being touched since, it had lost in the author's uncommitted work.
    touched = [path for path in changed if last_touched(case.repository, path) > baseline.seen_until]
    homes: dict[str, Home] = {}
    for path, content in versions_at(case, baseline.commit, touched).items():
        for claim in subject.found_in(path, content, claims):
            homes.setdefault(claim, Home([], baseline.commit)).paths.append(path)
    return homes


def versions_at(case: Case, commit: CommitId, paths: Iterable[RepoPath]) -> dict[RepoPath, bytes]:
    """The smaller files first, for as long as they fit the budget."""
    names = {f"{commit}:{path}": path for path in paths}
    versions = case.repository.read_smallest_blobs(names, _MAX_BYTES)
    return {names[name]: content for name, content in versions.items()}
