"""The user's state folder: locks, and what was done with handoffs that stay where they are."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Literal

from handoff_lsp.model.errors import HandoffError
from handoff_lsp.model.stamp import find_stamp
from handoff_lsp.stores.files import create_file, remove_file

Mark = Literal["resumed", "archived", "dismissed"]
MARKS: tuple[Mark, ...] = ("archived", "resumed", "dismissed")

_LOCK_SECONDS = 30


def state_folder() -> Path:
    import platformdirs

    return platformdirs.user_state_path("handoff-lsp", appauthor=False)


def digest(text: str) -> str:
    import hashlib

    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:24]


class Marks:
    """One empty file a mark, named after the content, so that writers never contend."""

    def __init__(self, project: Path) -> None:
        self._project = project

    @cached_property
    def folder(self) -> Path:
        return state_folder() / "marks" / digest(os.path.normcase(self._project))

    def of(self, text: str) -> list[Mark]:
        if not os.path.isdir(self.folder):
            return []
        key = _content_key(text)
        return [mark for mark in MARKS if os.path.exists(self.folder / f"{key}.{mark}")]

    def add(self, text: str, mark: Mark) -> None:
        create_file(self.folder / f"{_content_key(text)}.{mark}", b"")

    def clear(self, text: str) -> None:
        for mark in self.of(text):
            remove_file(self.folder / f"{_content_key(text)}.{mark}")


def _content_key(text: str) -> str:
    """Adding citations to the stamp does not make a new handoff, but a new creation time does."""
    stamp = find_stamp(text)
    return digest(f"{text[: stamp.span.start]}{stamp.created}{text[stamp.span.end :]}" if stamp else text)


@contextmanager
def locked(store: Path) -> Iterator[None]:
    """The operating system frees the lock when its holder dies."""
    import tempfile

    from filelock import FileLock, Timeout

    name = digest(os.path.normcase(os.path.realpath(store))) + ".lock"
    # A sandboxed agent may write to the project but not to the state folder, and must not lose its handoff for that.
    spare = Path(tempfile.gettempdir(), f"handoff-lsp-{digest(str(state_folder()))}")
    with ExitStack() as held:
        for folder in (state_folder() / "locks", spare):
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                try:
                    held.enter_context(FileLock(folder / name, timeout=_LOCK_SECONDS))
                except Timeout:
                    raise HandoffError(f"Another process has held {store} for {_LOCK_SECONDS} s. Try again.") from None
                break
        else:
            raise HandoffError(f"Cannot create a lock in {state_folder()}. Make that folder writable.")
        yield
