"""What a tracked file said before."""

from datetime import datetime

from handoff_lsp.git.repository import Repository, local_time
from handoff_lsp.model.repository import RepoPath


def committed_versions(repository: Repository, path: RepoPath, most: int) -> list[tuple[datetime, bytes]]:
    """Newest first, back to when the file was last added under the name that it was last written with."""
    write = repository.last_write(path)
    if write is None:
        return []
    listed = repository.git.text("rev-list", f"--max-count={most}", "--timestamp", write.commit, "--", write.path) or ""
    times = {f"{commit}:{write.path}": int(seconds) for seconds, commit in map(str.split, listed.splitlines())}
    blobs = repository.read_blobs(times)
    versions = []
    for name, seconds in times.items():
        if name not in blobs:
            break
        versions.append((local_time(seconds), blobs[name]))
    return versions
