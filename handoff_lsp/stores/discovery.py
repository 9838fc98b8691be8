"""Finds the files that may be handoffs, by their paths. It never crawls the tree."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from handoff_lsp.formats.file_names import (
    CONTINUE_HERE,
    DOCUMENT_KINDS,
    FIXED_PATHS,
    YAML_SUFFIXES,
    has_another_name,
    is_a_tools_own,
    might_be_handoff,
    says_handoff,
)
from handoff_lsp.formats.likeness import KIND_IN_A_NAME, is_handoffs_folder
from handoff_lsp.formats.registry import FORMATS
from handoff_lsp.model.handoff import ACTIVE_NAME
from handoff_lsp.stores import globs
from handoff_lsp.stores.fallback import LOCAL_NAME
from handoff_lsp.stores.places import ARCHIVE_NAME, REPLACED_NAME, Places
from handoff_lsp.syntax.patterns import lazy_pattern

Shelf = Literal["live", "archived", "replaced"]

REPLACED_SUFFIX = ".replaced"
ARCHIVED_ACTIVE = lazy_pattern(r"handoff_\d{4}-\d\d-\d\d(?:-\d+)?\.md")

_FOLDERS = (
    LOCAL_NAME,
    ".agents/handoffs",
    ".work/handoffs",
    ".claude/handoffs",
    ".planning/handoffs",
    *(folder for each in FORMATS for folder in each.folders),
)
_BY_NAME = (".claude/memory", "memory", "docs", ".", ".claude", ".agents", ".planning")
_SCRATCH = ".scratch"
_THOUGHTS = "thoughts"
_SEARCHABLE = "searchable"
_ARCHIVES = {ARCHIVE_NAME, "archived", "archives", "_archive", ".archive"}
_PASSED_OVER = {"node_modules", "templates", "_templates", "skills", "commands", "__pycache__"}
_MAX_DEPTH = 8
_NOT_A_SESSION = lazy_pattern(
    rf"""
    ^(?:index|memory|claude|agents|{DOCUMENT_KINDS})$
    | ^{DOCUMENT_KINDS}[ ].*(?:hand[ ]?o(?:ff|ver)|session)
    | (?:hand[ ]?o(?:ff|ver)|session).*[ ]{DOCUMENT_KINDS}$
    | \bdesign[ ]hand[ ]?(?:off|over)
    | ^index[ ].*handoff
    | hand[ ]?(?:off|over)s?[ ](?:{DOCUMENT_KINDS}|index|guide|guidelines|commands?|format|spec|process|schema)$
    """,
    re.VERBOSE,
)


class Placement(NamedTuple):
    path: Path
    store: Path
    shelf: Shelf = "live"
    in_handoffs_folder: bool = False
    is_certain: bool = True
    """False where a document about handoffs could have the same path, so that its text must tell."""
    is_stray: bool = False
    """Whether it is outside the known places."""


class Survey(NamedTuple):
    placements: list[Placement]
    folders: list[str]
    """Every folder that was looked in, whether it exists or not."""


def is_session_name(name: str) -> bool:
    return not _NOT_A_SESSION.search(_undated_words(name))


def _leaves_a_doubt(name: str) -> bool:
    """`template-engine.md` may tell of work on an engine, or be a template."""
    return bool(KIND_IN_A_NAME.search(_undated_words(name)))


def _undated_words(name: str) -> str:
    """None with a date in it: `2026-03-01-email-template.md` is a session that worked on a template."""
    words = " ".join(re.findall(r"[^\W_]+", os.path.splitext(name)[0].lower()))
    return "" if re.search(r"20\d\d ?\d\d ?\d\d", words) else words


def survey(places: Places, unsaved: Collection[Path] = (), strays: Iterable[Path] = ()) -> Survey:
    """`unsaved` files exist only in an editor, and are found as if they were on disk."""
    search = _Search(places, unsaved)
    for memory in places.memories:
        search.memory_directory(memory)
    search.files(places.serena, by_name=True, depth=_MAX_DEPTH)
    root = places.bounds.root
    for folder in dict.fromkeys([*places.locals, *(root / name for name in _FOLDERS)]):
        search.files(folder, by_name=False, depth=_MAX_DEPTH)
    search.thoughts()
    search.fixed_names()
    for path in included(places):
        search.add(Placement(path, path.parent))
    at_root = [root / each.name for each in search.listing(root)]
    for folder in (*at_root, *(folder for folder, _ in search.walk(root / "docs"))):
        if is_handoffs_folder(folder.name):
            search.files(folder, by_name=False, depth=_MAX_DEPTH, is_certain=False)
    for name in _BY_NAME:
        search.files(root / name, by_name=True, is_certain=False)
    search.files(root / _SCRATCH, by_name=True, depth=2, is_certain=False)
    for path in strays:
        search.stray(path)
    excluded = globs.matching(places.bounds, places.config.exclude, list(search.found))
    placements = [placement for placement in search.found.values() if placement.path not in excluded]
    return Survey(placements, list(search.listings))


def included(places: Places) -> Iterator[Path]:
    return globs.find_files(places.bounds, places.config.include)


class _Child(NamedTuple):
    name: str
    is_folder: bool


class _Search:
    def __init__(self, places: Places, unsaved: Collection[Path]) -> None:
        self.places = places
        self.unsaved = unsaved
        self.found: dict[Path, Placement] = {}
        self.listings: dict[str, list[_Child]] = {}

    def add(self, placement: Placement) -> None:
        if not (self._is_repeat(placement.path) or self.places.is_anothers(placement.path)):
            self.found.setdefault(placement.path, placement)

    def listing(self, folder: Path) -> list[_Child]:
        if str(folder) not in self.listings:
            self.listings[str(folder)] = self._unsaved_in(folder) + self._saved_in(folder)
        return self.listings[str(folder)]

    def _unsaved_in(self, folder: Path) -> list[_Child]:
        below = [path.relative_to(folder).parts for path in self.unsaved if folder in path.parents]
        return [_Child(parts[0], is_folder=len(parts) > 1) for parts in below]

    def _saved_in(self, folder: Path) -> list[_Child]:
        bounds = self.places.bounds
        if not bounds.may_read(folder):
            return []
        try:
            return [
                _Child(each.name, each.is_dir(follow_symlinks=False))
                for each in os.scandir(folder)
                if not each.is_symlink() or bounds.may_read(Path(each.path))
            ]
        except OSError:
            return []

    def walk(self, folder: Path, depth: int = _MAX_DEPTH) -> Iterator[tuple[Path, list[_Child]]]:
        listing = self.listing(folder)
        yield folder, listing
        if depth == 0:
            return
        for each in listing:
            if each.is_folder and not each.name.startswith(".") and each.name not in _PASSED_OVER:
                yield from self.walk(folder / each.name, depth - 1)

    def memory_directory(self, memory: Path) -> None:
        is_local = memory in self.places.locals
        for each in self.listing(memory):
            if ARCHIVED_ACTIVE.fullmatch(each.name):
                self.add(Placement(memory / each.name, memory, "archived", in_handoffs_folder=is_local))
            elif each.name.lower() == ACTIVE_NAME:
                self.add(Placement(memory / each.name, memory, "live", in_handoffs_folder=True))
        for each in self.listing(memory / REPLACED_NAME):
            if each.name.endswith(REPLACED_SUFFIX):
                path = memory / REPLACED_NAME / each.name
                self.add(Placement(path, memory, "replaced", in_handoffs_folder=True))
        if not is_local:
            self.files(memory, by_name=True)
            self.files(memory / ARCHIVE_NAME, by_name=True, store=memory)

    def thoughts(self) -> None:
        """HumanLayer has a folder for each person beside `shared`, and repeats them all under `searchable`."""
        top = self.places.bounds.root / _THOUGHTS
        for parent in (top, top / _SEARCHABLE):
            for each in self.listing(parent):
                if each.name != "global":  # shared by all of the user's projects
                    self.files(parent / each.name / "handoffs", by_name=False, depth=_MAX_DEPTH)

    def fixed_names(self) -> None:
        root = self.places.bounds.root
        for folder, listing in [(root, self.listing(root)), *self.walk(root / ".planning")]:
            if any(each.name == CONTINUE_HERE for each in listing):
                self.add(Placement(folder / CONTINUE_HERE, root if folder == root else root / ".planning"))
        for path in (root / name for name in FIXED_PATHS):
            for each in self.listing(path.parent):
                if each.name.lower() == path.name.lower():
                    self.add(Placement(path.parent / each.name, path.parent))

    def stray(self, path: Path) -> None:
        if is_session_name(path.name) and not any(path.is_relative_to(store) for store in self.places.own_stores):
            folders = path.parent.relative_to(self.places.bounds.root).parts
            in_folder = any(map(is_handoffs_folder, folders))
            is_certain = is_a_tools_own(str(path))
            self.add(Placement(path, path.parent, _shelf(folders), in_folder, is_certain, is_stray=True))

    def files(
        self, top: Path, by_name: bool, depth: int = 0, store: Path | None = None, is_certain: bool = True
    ) -> None:
        store = store or top
        for folder, listing in self.walk(top, depth):
            below = folder.relative_to(store).parts
            # Serena makes a folder of the slash in a memory's name, as in `handoffs/auth`.
            in_folder = not by_name or any(map(is_handoffs_folder, below))
            for each in listing:
                if not each.is_folder and _is_candidate(folder, each.name, in_folder):
                    is_sure = is_certain and (in_folder or not has_another_name(each.name))
                    is_sure = is_sure and not _leaves_a_doubt(each.name)
                    self.add(Placement(folder / each.name, store, _shelf(below), in_folder, is_sure))

    def _is_repeat(self, path: Path) -> bool:
        if _SEARCHABLE not in path.parts:
            return False
        return Path(path.as_posix().replace(f"/{_THOUGHTS}/{_SEARCHABLE}/", f"/{_THOUGHTS}/")) in self.found


def _is_candidate(folder: Path, name: str, in_handoffs_folder: bool) -> bool:
    if name.lower().endswith(YAML_SUFFIXES):
        has_the_name = might_be_handoff(str(folder / name))
    else:
        has_the_name = name.lower().endswith(".md") and (in_handoffs_folder or says_handoff(name))
    return has_the_name and is_session_name(name)


def _shelf(folders: Iterable[str]) -> Shelf:
    return "archived" if any(name.lower() in _ARCHIVES for name in folders) else "live"
