"""A project as it is at one moment."""

import os
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from handoff_lsp.context.repository import Repository
from handoff_lsp.context.worktree import find_work_tree
from handoff_lsp.formats.detect import read_handoff
from handoff_lsp.formats.format import Origin
from handoff_lsp.model.bounds import Bounds
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.rules.registry import RULES
from handoff_lsp.stores.config import load_config
from handoff_lsp.stores.places import Places, find_places
from handoff_lsp.stores.state import Marks
from handoff_lsp.syntax.document import Document, parse


@dataclass(frozen=True)
class Project:
    places: Places
    repository: Repository
    marks: Marks
    now: datetime
    last_read: list[Document] = field(default_factory=list)
    """At most one. The next text is often the same, or nearly: a fix pass, or an editor's copy of the file."""

    @property
    def bounds(self) -> Bounds:
        return self.places.bounds

    @property
    def config_problems(self) -> list[str]:
        config = self.places.config
        return [config.error] if config.error else list(config.warnings)

    def read(self, path: Path, text: str, previous: Document | None = None) -> Handoff:
        in_serena = path.is_relative_to(self.places.serena) or "/.serena/memories/" in path.as_posix()
        document = parse(text, previous or next(iter(self.last_read), None))
        self.last_read[:] = [document]
        return read_handoff(Origin(path, in_serena), document)

    def keeps(self, path: Path) -> bool:
        return self.bounds.holds(path) or any(path.is_relative_to(store) for store in self.places.own_stores)

    def owner_of(self, path: Path) -> "Project":
        """A handoff in another repository is judged against that one."""
        if self.keeps(path) or not find_work_tree(path.parent).git_dir:
            return self
        return open_project(path.parent)

    def located(self, path: Path) -> Path:
        """The name by which discovery knows a file. Links above the project are resolved, links in it are not."""
        path = Path(os.path.abspath(path))
        return path if self.keeps(path) else Path(os.path.realpath(path.parent), path.name)


def open_project(folder: Path, memory_dir: Path | None = None) -> Project:
    repository = Repository(find_work_tree(folder))
    bounds = repository.bounds
    places = find_places(bounds, load_config(bounds, RULES), memory_dir, repository.is_tracked)
    return Project(places, repository, Marks(bounds.main_root), datetime.now().astimezone())
