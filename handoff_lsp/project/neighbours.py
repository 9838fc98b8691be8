"""The handoffs around one: the one before it, and another branch's."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from handoff_lsp.claims.case import Predecessor
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.project.catalog import Catalog
from handoff_lsp.project.handoff_file import HandoffFile
from handoff_lsp.project.threads import thread_of
from handoff_lsp.stores.fallback import FALLBACK_NAME
from handoff_lsp.syntax.encoding import decode

_SEARCHED = 25


class CatalogNeighbours(NamedTuple):
    catalog: Catalog
    file: HandoffFile
    branch: str | None

    def predecessor(self) -> Predecessor | None:
        previous = previous_of(self.catalog, self.file, self.branch)
        if previous is None:
            return None
        if self.catalog.is_active(self.file):
            return Predecessor("the previous handoff", previous)
        return Predecessor("its previous version" if previous.path == self.file.path else previous.path.name, previous)

    def newest_on(self, branch: str) -> str | None:
        files = (file for file in self.catalog.files if file.shelf != "archived" and file.branch in (None, branch))
        for handoff in _opened(self.catalog, files):
            if handoff.branch == branch:
                return self.catalog.project.bounds.shown(handoff.path)
        return None


def previous_of(catalog: Catalog, file: HandoffFile, branch: str | None) -> Handoff | None:
    """The handoff before this one in the same store and thread."""
    if file.recovered_session:
        return None  # it has no author who could have dropped an item
    if file.dated_by != "stamp" and not file.time_in_name and not catalog.was_active(file):
        if earlier := _earlier_version(catalog, file):
            return earlier
        # `AUTH-HANDOFF.md` is not what came before `UI-HANDOFF.md`.
        if not file.placement.in_handoffs_folder:
            return None
    thread = thread_of(catalog, file) if catalog.is_written_by_us(file) else None
    thread = thread or catalog.as_named_now(branch, file)
    for other in islice(_candidates(catalog, file, thread), _SEARCHED):
        handoff = catalog.try_open(other)
        if handoff and (
            catalog.is_written_by_us(other) or _may_be_same(catalog.as_named_now(handoff.branch, other), thread)
        ):
            return handoff
    return None


def _candidates(catalog: Catalog, file: HandoffFile, thread: str | None) -> Iterator[HandoffFile]:
    """Those that can be ruled out unread are."""
    for other in catalog.files:
        if other.recovered_session or not _may_precede(catalog, other, file):
            continue
        is_ours = catalog.is_written_by_us(other)
        if _may_be_same(thread_of(catalog, other) if is_ours else catalog.as_named_now(other.branch, other), thread):
            yield other


def _may_precede(catalog: Catalog, other: HandoffFile, file: HandoffFile) -> bool:
    if other.store != file.store and FALLBACK_NAME in (other.store.name, file.store.name):
        are_ours = catalog.is_written_by_us(other) and catalog.is_written_by_us(file)
        return are_ours and other.created < file.created and catalog.was_active(other) == catalog.was_active(file)
    is_in_another_folder = other.shelf == file.shelf == "live" and other.path.parent != file.path.parent
    return other.store == file.store and other.created < file.created and not is_in_another_folder


def _may_be_same(branch: str | None, other: str | None) -> bool:
    return branch is None or other is None or branch == other


def _opened(catalog: Catalog, files: Iterator[HandoffFile]) -> Iterator[Handoff]:
    return (handoff for file in islice(files, _SEARCHED) if (handoff := catalog.try_open(file)))


def _earlier_version(catalog: Catalog, file: HandoffFile) -> Handoff | None:
    """A tracked `HANDOFF.md` is overwritten by its successor, so its predecessor is in git."""
    repository = catalog.project.repository
    path = repository.relative(file.path)
    if not path or not os.path.exists(file.path):
        return None
    write = repository.last_write(path) if file.dated_by == "commit" else None
    name = f"{write.commit}^:{write.path}" if write else f"HEAD:{path}"
    source = decode(repository.read_blobs([name]).get(name, b""))
    return catalog.project.read(file.path, source) if source and source.raw else None
