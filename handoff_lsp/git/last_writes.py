"""The commit that last wrote each file. One that only moved it does not count, or tidying up would make it new."""

import os
from collections.abc import Collection
from typing import NamedTuple

from handoff_lsp.git.process import Git, as_lines
from handoff_lsp.git.raw_output import RAW, header_format, raw_commits
from handoff_lsp.model.repository import CommitId, RepoPath

_MAX_PATHSPECS = 100
_COMMITS_SEARCHED_FOR_MOVES = 10
_MOVES_FOLLOWED = 3


class Write(NamedTuple):
    commit: CommitId
    seconds: int
    path: RepoPath
    """What the file was called then."""
    added_blob: str | None = None
    """Its content, if the commit added the file and so may have taken it from another."""


def last_writes(
    git: Git, paths: Collection[RepoPath], start: str = "HEAD", moves: int = _MOVES_FOLLOWED
) -> dict[RepoPath, Write]:
    writes = _last_changes(git, paths, start)
    for commit, old_paths in _moves_among(git, writes).items() if moves else ():
        earlier = last_writes(git, old_paths.values(), f"{commit}^", moves - 1)
        for path, old_path in old_paths.items():
            if old_path in earlier:
                writes[path] = earlier[old_path]
    return writes


def pathspecs(paths: Collection[RepoPath]) -> list[str]:
    if len(paths) <= _MAX_PATHSPECS:
        return sorted(paths)
    # Folders keep the command line short enough for Windows.
    return sorted({os.path.dirname(path) or path for path in paths})


def _last_changes(git: Git, paths: Collection[RepoPath], start: str) -> dict[RepoPath, Write]:
    """Newest first."""
    limit = ["-1"] if len(paths) == 1 else []
    output = git.records(
        "log", *limit, *RAW, "--no-renames", header_format("%H %ct %P"), start, "--", *pathspecs(paths)
    )
    wanted = set(paths)
    writes: dict[RepoPath, Write] = {}
    for header, changes in raw_commits(output):
        commit, seconds, *parents = header.split()
        if limit and not changes:  # a merge that has changed the one file lists nothing
            return dict.fromkeys(paths, Write(CommitId(commit), int(seconds), next(iter(paths))))
        for change in changes:
            if change.last_path in wanted:
                added_blob = change.new_blob if change.old_path is None and parents else None
                write = Write(CommitId(commit), int(seconds), change.last_path, added_blob)
                writes.setdefault(change.last_path, write)
    return writes


def _moves_among(git: Git, writes: dict[RepoPath, Write]) -> dict[CommitId, dict[RepoPath, RepoPath]]:
    """For each commit, where its files came from: one that it deleted, or that it overwrote with the next handoff."""
    commits = list(dict.fromkeys(write.commit for write in writes.values() if write.added_blob))
    if not commits:
        return {}
    options = (*RAW, "--no-renames", "--diff-filter=DM", "--no-walk=unsorted", header_format("%H"))
    output = git.records("log", *options, "--stdin", stdin=as_lines(commits[:_COMMITS_SEARCHED_FOR_MOVES]))
    former_paths = {
        (header.strip(), change.old_blob): change.last_path
        for header, changes in raw_commits(output)
        for change in changes
    }
    moves: dict[CommitId, dict[RepoPath, RepoPath]] = {}
    for path, write in writes.items():
        if write.added_blob and (old_path := former_paths.get((write.commit, write.added_blob))):
            moves.setdefault(write.commit, {})[path] = old_path
    return moves
