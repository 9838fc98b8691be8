"""Questions about a repository. Each is one git call, made at most once."""

import os
from collections.abc import Collection, Iterable
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import NamedTuple, cast

from handoff_lsp.disk.reading import MAX_FILE_SIZE
from handoff_lsp.git.filters import Staged, filtered_among, has_staged_size
from handoff_lsp.git.last_writes import Write, last_writes, pathspecs
from handoff_lsp.git.process import Git, as_lines
from handoff_lsp.git.worktree import WorkTree
from handoff_lsp.model.forge import Forge, forge_of
from handoff_lsp.model.repository import CommitId, RepoPath
from handoff_lsp.syntax.cached import cached_property

_STATE_FILES = (
    "HEAD",
    "index",
    "logs/HEAD",
    "packed-refs",
    "config",
    "shallow",
    "worktrees",
    "reftable",
    "refs/heads",
    "logs/refs/stash",
    "FETCH_HEAD",
    "MERGE_HEAD",
)
_DETOURS = {"rebase-merge": "a rebase", "rebase-apply/rebasing": "a rebase", "BISECT_EXPECTED_REV": "a bisection"}
_BRANCH_PREFIX = "refs/heads/"
_EARLIEST_SECONDS = 2 * 24 * 60 * 60
_LATEST_SECONDS = 2**33


class GitObject(NamedTuple):
    id: str
    kind: str
    size: int


class _Head(NamedTuple):
    commit: CommitId | None
    branch: str | None


class Repository:
    """A snapshot: make a new one to see what has changed since."""

    def __init__(self, tree: WorkTree) -> None:
        self.git = Git(tree)
        self.tree = tree
        self.bounds = tree.bounds
        self._objects: dict[str, GitObject | None] = {}
        self._blobs: dict[str, bytes] = {}
        self._answers: dict[tuple[str, ...], str | None] = {}
        self._writes: dict[RepoPath, Write | None] = {}

    def ask_once(self, *arguments: str) -> str | None:
        """As `git.text`, for a question that several callers have."""
        if arguments not in self._answers:
            self._answers[arguments] = self.git.text(*arguments)
        return self._answers[arguments]

    @cached_property
    def _head(self) -> _Head:
        output = self.git.text("rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--") or ""
        lines = output.split("\n")
        if len(lines) > 1:
            return _Head(commit=CommitId(lines[0]), branch=_branch_of(lines[1]))
        # Before the first commit, there is only the branch's name.
        return _Head(commit=None, branch=_branch_of(self.git.text("symbolic-ref", "-q", "HEAD")))

    @property
    def head(self) -> CommitId | None:
        return self._head.commit

    @property
    def failure(self) -> str | None:
        """Why git gives no answers."""
        return self.git.failure

    @property
    def branch(self) -> str | None:
        return self._head.branch

    @cached_property
    def is_shallow(self) -> bool:
        return bool(self.tree.common_dir and os.path.exists(self.tree.common_dir / "shallow"))

    @cached_property
    def is_partial(self) -> bool:
        return bool(self.tree.common_dir and any(self.tree.common_dir.glob("objects/pack/*.promisor")))

    @cached_property
    def detour(self) -> str | None:
        """What has put the work tree in a passing state, which may lack commits that it will have again."""
        if self.branch:
            return None  # one that was never ended has left its files behind
        for marker, name in _DETOURS.items():
            if self.tree.git_dir and os.path.exists(self.tree.git_dir / marker):
                return name
        return None

    def give_up_on_history(self) -> None:
        cause = "of this partial clone" if self.is_partial else "(see `git log` and `git blame`)"
        self.git.failure = self.git.failure or f"git cannot read the history {cause}"

    @property
    def limitation(self) -> str | None:
        """Why history cannot be trusted to be complete."""
        return self._lack or (f"{self.detour} is under way" if self.detour else None)

    @property
    def _lack(self) -> str | None:
        if self.head is None or self.git.failure:
            return self.git.failure or "the repository has no commits"
        return "this is a shallow clone" if self.is_shallow else None

    @cached_property
    def root_commit(self) -> CommitId | None:
        if self._lack:
            return None
        commit = self.git.text("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
        return CommitId(commit) if commit else None

    @cached_property
    def forges(self) -> tuple[Forge, ...]:
        """`origin` comes first."""
        urls: list[str] = []
        for line in (self.git.text("remote", "-v") or "").split("\n"):
            if "(fetch)" not in line:
                continue
            name, url, *_ = line.split()
            if name == "origin":
                urls.insert(0, url)
            else:
                urls.append(url)
        forges = [forge_of(url) for url in urls]
        return tuple(dict.fromkeys(forge for forge in forges if forge))

    @cached_property
    def branches_elsewhere(self) -> frozenset[str]:
        """The branches that other worktrees have checked out."""
        if not (self.tree.common_dir and os.path.isdir(self.tree.common_dir / "worktrees")):
            return frozenset()
        branches = set()
        for tree in (self.git.text("worktree", "list", "--porcelain") or "").split("\n\n"):
            if "\nprunable" in tree:
                continue
            for line in tree.split("\n"):
                if line.startswith("branch "):
                    branches.add(line.removeprefix(f"branch {_BRANCH_PREFIX}"))
        return frozenset(branch for branch in branches if branch != self.branch)

    @cached_property
    def tracked_files(self) -> list[RepoPath]:
        return cast(list[RepoPath], self.git.records("ls-files", "-z") or [])

    @cached_property
    def changes(self) -> dict[RepoPath, str]:
        """Each uncommitted or untracked path, with git's two-letter status."""
        changes = dict(self._status)
        for path, staged in self.filtered_changes.items():
            if changes[path] == " M" and has_staged_size(self.git, path, staged):
                del changes[path]  # it may only have been touched
        return changes

    @cached_property
    def filtered_changes(self) -> dict[RepoPath, Staged]:
        """The files that go through a filter, and that git without it takes for changed."""
        return filtered_among(self.git, [path for path, status in self._status.items() if "M" in status])

    @cached_property
    def _status(self) -> dict[RepoPath, str]:
        records = self.git.records("status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=all")
        if records is None:
            self.git.failure = self.git.failure or "git cannot read the work tree (see `git status`)"
        return _statuses(records)

    @property
    def state_files(self) -> list[Path]:
        """Those of git's own that change with a commit, a checkout, a staged file, a stash or a fetch."""
        names = (*_STATE_FILES, *_DETOURS, f"refs/heads/{self.branch}")
        return [folder / name for folder in (self.tree.git_dir, self.tree.common_dir) if folder for name in names]

    def relative(self, path: Path) -> RepoPath | None:
        if not path.is_relative_to(self.bounds.root):
            return None
        return RepoPath(path.relative_to(self.bounds.root).as_posix())

    def has_commit(self, commit: CommitId) -> bool | None:
        """None if that cannot be told."""
        if self._lack:
            return None
        if self.look_up([commit]):
            return True
        # If git failed just now, finding nothing proves nothing.
        return None if self.failure else False

    def find_commit(self, prefix: CommitId) -> CommitId | None:
        name = f"{prefix}^{{commit}}"
        found = self.look_up([name]).get(name)
        return CommitId(found.id) if found else None

    def blobs_at(self, path: RepoPath, commits: Collection[CommitId]) -> dict[CommitId, str]:
        """The id of the file's content in each commit that has it."""
        names = {commit: f"{commit}:{path}" for commit in commits}
        found = self.look_up(names.values())
        return {commit: found[name].id for commit, name in names.items() if name in found}

    def is_tracked(self, path: Path) -> bool:
        """True when git cannot say, since the answer decides whether a file is trusted."""
        listed = self.git.records("ls-files", "-z", "--", str(path))
        if listed is None:
            return self.tree.git_dir is not None
        return bool(listed)

    def committed_at(self, paths: Iterable[Path]) -> dict[Path, datetime]:
        """The time of the commit that last wrote it, for each of these files that is tracked and unchanged."""
        wanted = {name: path for path in paths if (name := self.relative(path))}
        if not wanted:
            return {}
        specs = pathspecs(wanted)
        tracked = wanted.keys() & set(self.git.records("ls-files", "-z", "--", *specs) or [])
        if not tracked:
            return {}
        changed = _statuses(self.git.records("status", "--porcelain", "-z", "-uno", "--no-renames", "--", *specs))
        writes = last_writes(self.git, tracked)
        self._writes.update(writes)
        return {wanted[name]: local_time(write.seconds) for name, write in writes.items() if name not in changed}

    def last_write(self, path: RepoPath) -> Write | None:
        if path not in self._writes:
            self._writes[path] = last_writes(self.git, [path]).get(path)
        return self._writes[path]

    def look_up(self, names: Iterable[str]) -> dict[str, GitObject]:
        """Finds objects by id or as `commit:path`, all in one call. Those that are not there are left out."""
        names = [name for name in dict.fromkeys(names) if "\n" not in name and "\r" not in name]
        new = [name for name in names if name not in self._objects]
        if new:
            output = self.git.run("cat-file", "--batch-check", stdin=as_lines(new))
            if output is None and self.is_partial:
                self.give_up_on_history()
            for name, header in zip(new, (output or b"").split(b"\n"), strict=False):
                self._objects[name] = _object_of(header)
        return {name: found for name in names if (found := self._objects.get(name))}

    def read_blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        blobs = {
            name: found.id
            for name, found in self.look_up(names).items()
            if found.kind == "blob" and found.size <= MAX_FILE_SIZE
        }
        new = sorted(set(blobs.values()) - self._blobs.keys())
        if new:
            self._fetch_blobs(new)
        return {name: self._blobs[blob] for name, blob in blobs.items() if blob in self._blobs}

    def read_smallest_blobs(self, names: Iterable[str], budget: int) -> dict[str, bytes]:
        """The smaller first, for as long as their bytes fit the budget."""
        wanted, total = [], 0
        for name, found in sorted(self.look_up(names).items(), key=lambda pair: pair[1].size):
            total += found.size
            if total <= budget:
                wanted.append(name)
        return self.read_blobs(wanted)

    def _fetch_blobs(self, ids: list[str]) -> None:
        """git answers each id with a header line, the content, and a line end."""
        output = BytesIO(self.git.run("cat-file", "--batch", stdin=as_lines(ids)) or b"")
        while blob := _object_of(output.readline().removesuffix(b"\n")):
            self._blobs[blob.id] = output.read(blob.size)
            output.readline()


def local_time(seconds: float) -> datetime:
    """Clamped, because Windows cannot convert the times that archives and broken clocks leave on files."""
    return datetime.fromtimestamp(min(max(seconds, _EARLIEST_SECONDS), _LATEST_SECONDS)).astimezone()


def _branch_of(ref: str | None) -> str | None:
    if ref and ref.startswith(_BRANCH_PREFIX):
        return ref.removeprefix(_BRANCH_PREFIX)
    return None


def _statuses(records: list[str] | None) -> dict[RepoPath, str]:
    """Each record of `git status` is two letters, a space and a path."""
    return {RepoPath(record[3:]): record[:2] for record in records or []}


def _object_of(header: bytes) -> GitObject | None:
    match header.decode("ascii", "replace").split(" "):
        case [object_id, kind, size] if size.isdigit():
            return GitObject(object_id, kind, int(size))
    return None
