"""What may be read: files of bounded size that no symbolic link takes out of the project."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

from handoff_lsp.model.errors import Unreadable
from handoff_lsp.syntax.encoding import Source, decode

MAX_FILE_SIZE = 5 * 1024 * 1024


class TextFile(NamedTuple):
    data: bytes
    source: Source

    @property
    def text(self) -> str:
        return self.source.text


class Bounds(NamedTuple):
    root: Path
    main_root: Path
    """The main work tree, which differs from the root in a linked worktree."""

    def holds(self, path: Path | str) -> bool:
        name = os.path.normcase(os.path.join(path, ""))
        return any(name.startswith(os.path.normcase(os.path.join(root, ""))) for root in self)

    def leads_out(self, path: Path | str) -> bool:
        return self.holds(path) and not self.holds(os.path.realpath(path))

    def read(self, path: Path) -> TextFile:
        if self.leads_out(path):
            raise Unreadable("a symbolic link leads out of the project")
        return read_text_file(path)

    def shown(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else str(path)


def read_bytes(path: Path) -> bytes:
    try:
        status = os.stat(path)
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("it is not a regular file")
        if status.st_size > MAX_FILE_SIZE:
            raise Unreadable("it is larger than the limit of 5 MiB")
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise Unreadable((error.strerror or str(error)).lower()) from error


def read_text_file(path: Path) -> TextFile:
    data = read_bytes(path)
    source = decode(data)
    if source is None:
        raise Unreadable("it is binary, not text")
    return TextFile(data, source)
