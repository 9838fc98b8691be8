"""Questions about where commits stand in history."""

from typing import NamedTuple

from handoff_lsp.git.refs import reflog
from handoff_lsp.git.repository import Repository
from handoff_lsp.model.repository import CommitId, RepoPath

_SWITCH = "checkout: moving from "


class Switch(NamedTuple):
    time: int
    left: str
    """A branch, or a commit if HEAD was detached."""


def head_at(repository: Repository, seconds: float, after: CommitId | None = None) -> CommitId | None:
    """The newest commit of HEAD's own line at that time, if it came later than `after`."""
    limit = [f"^{after}"] if after else []
    before = f"--min-age={int(seconds)}"
    return _one(repository.ask_once("rev-list", "-1", "--first-parent", before, "HEAD", *limit, "--"))


def checked_out_at(repository: Repository, seconds: float) -> CommitId | None:
    """The reflog knows even if that was another branch, or a commit that has been squashed since."""
    return next((entry.commit for entry in reversed(reflog(repository)) if entry.time <= seconds), None)


def switches_since(repository: Repository, seconds: float) -> list[Switch]:
    """Oldest first."""
    entries = (entry for entry in reflog(repository) if entry.time >= seconds and entry.action.startswith(_SWITCH))
    return [Switch(entry.time, entry.action.removeprefix(_SWITCH).partition(" ")[0]) for entry in entries]


def abandoned_commits_of(repository: Repository, path: RepoPath, until: int) -> list[CommitId]:
    """Those that changed the file and are only in the reflog, as after a rebase. Newest first."""
    return repository.git.rev_list(f"--min-age={until}", "--reflog", "^HEAD", "--", path)


def branches_containing(repository: Repository, commit: CommitId) -> list[str]:
    listed = repository.git.text("for-each-ref", "--format=%(refname:short)", "--contains", commit, "refs/heads")
    return (listed or "").splitlines()


def _one(output: str | None) -> CommitId | None:
    return CommitId(output) if output else None
