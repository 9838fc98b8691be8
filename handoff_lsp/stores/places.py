"""The stores of one project, and why each was chosen."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from handoff_lsp.model.bounds import Bounds
from handoff_lsp.model.errors import HandoffError
from handoff_lsp.model.handoff import ACTIVE_NAME, INDEX_NAME
from handoff_lsp.stores import claude, serena
from handoff_lsp.stores.config import CONFIG_NAME, Config
from handoff_lsp.stores.files import create_file

LOCAL_NAME = ".handoffs"
ARCHIVE_NAME = "archive"
REPLACED_NAME = ".replaced"


class Places(NamedTuple):
    bounds: Bounds
    memory: Path
    memory_reason: str
    serena: Path
    config: Config

    @property
    def local(self) -> Path:
        return self.bounds.main_root / LOCAL_NAME

    @property
    def active(self) -> Path:
        return self.memory / ACTIVE_NAME

    @property
    def index_file(self) -> Path:
        return self.memory / INDEX_NAME

    @property
    def own_stores(self) -> tuple[Path, ...]:
        """The only folders in which files are moved."""
        return self.memory, self.serena, self.local

    def prepare_write(self, path: Path) -> None:
        if self.bounds.leads_out(path):
            raise HandoffError(f"Cannot write {path}: a symbolic link leads out of the project. Remove the link.")
        if path.is_relative_to(self.local) and not _holds_anything(self.local):
            create_file(self.local / ".gitignore", b"# Delete this file to commit your handoffs.\n*\n")


def find_places(bounds: Bounds, config: Config, chosen: Path | None, is_tracked: Callable[[Path], bool]) -> Places:
    memory, reason = _memory_directory(bounds, config, chosen, is_tracked)
    return Places(bounds, memory, reason, serena.memories_folder(bounds.root), config)


def _memory_directory(
    bounds: Bounds, config: Config, chosen: Path | None, is_tracked: Callable[[Path], bool]
) -> tuple[Path, str]:
    local = bounds.main_root / LOCAL_NAME
    if chosen:
        return Path(os.path.realpath(chosen)), "set by --memory-dir or the editor"
    if variable := os.environ.get("HANDOFF_MEMORY_DIR"):
        return Path(os.path.realpath(bounds.root / os.path.expanduser(variable))), "set by HANDOFF_MEMORY_DIR"
    if config.memory_dir:
        return config.memory_dir, f"set by memory-dir in {CONFIG_NAME}"
    if os.path.isfile(local / INDEX_NAME):
        return local, f"it holds a {INDEX_NAME}"
    if of_claude := claude.memory_directory(bounds, is_tracked):
        return of_claude, "Claude Code's memory directory for this project"
    return local, "the default, as Claude Code's config folder does not exist"


def _holds_anything(folder: Path) -> bool:
    """A temporary file that a killed run left behind does not count."""
    return os.path.isdir(folder) and any(not name.endswith(".tmp") for name in os.listdir(folder))
