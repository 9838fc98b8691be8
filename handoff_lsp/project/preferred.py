"""Which handoffs come before another, although its last change is later."""

from handoff_lsp.formats.banner import find_banner
from handoff_lsp.project.catalog import Catalog
from handoff_lsp.project.handoff_file import HandoffFile
from handoff_lsp.syntax.patterns import lazy_pattern

_FEW_SESSIONS = 3
"""A number that is lower by more has probably started afresh."""
_POINTED_TO = lazy_pattern(r"(?i)\b(?:by|see|use|read|to|is)\b[\s:*_`\[]{1,6}([\w./-]+\.md)\b")
_SESSION_NUMBER = lazy_pattern(r"(?i)(?<=session)[-_ ]?(\d{1,3})(?!\d)")


def preferred_to(catalog: Catalog, file: HandoffFile) -> list[HandoffFile]:
    return successors_of(catalog, file) or _live(catalog, _those_of_the_current_folder(catalog, file))


def successors_of(catalog: Catalog, file: HandoffFile) -> list[HandoffFile]:
    if file.stamp or catalog.was_active(file):
        return []
    return _live(catalog, _named_in_its_banner(catalog, file) + _later_sessions(catalog, file))


def _live(catalog: Catalog, files: list[HandoffFile]) -> list[HandoffFile]:
    return [file for file in files if file.shelf == "live" and not (file.unreadable or catalog.is_future(file))]


def _named_in_its_banner(catalog: Catalog, file: HandoffFile) -> list[HandoffFile]:
    """The edit that adds `Superseded by HANDOFF.md` makes the old file the last that was changed."""
    handoff = catalog.try_open(file)
    banner = find_banner(handoff) if handoff else None
    if banner is None or not banner.is_obsolete:
        return []
    names = {name.rpartition("/")[2] for name in _POINTED_TO.findall(banner.text)}
    return [other for other in catalog.files if other is not file and other.path.name in names]


def _later_sessions(catalog: Catalog, file: HandoffFile) -> list[HandoffFile]:
    """To mend a word in `session-9.md` does not put it after `session-10.md`."""
    own = _SESSION_NUMBER.search(file.name)
    if own is None or file.time_in_name:
        return []
    series = _SESSION_NUMBER.sub("", file.name)
    not_newer = (other for other in catalog.files if other.created <= file.created)
    beside = (other for other in not_newer if other.path.parent == file.path.parent)
    numbered = ((other, _SESSION_NUMBER.search(other.name)) for other in beside)
    return [
        other
        for other, its in numbered
        if its and _SESSION_NUMBER.sub("", other.name) == series and 0 < int(its[1]) - int(own[1]) <= _FEW_SESSIONS
    ]


def _those_of_the_current_folder(catalog: Catalog, file: HandoffFile) -> list[HandoffFile]:
    """In `api/`, its own `HANDOFF.md` is meant and not that of `web/`."""
    here = catalog.project.folder
    if not file.placement.is_stray or file.path.is_relative_to(here) or here.is_relative_to(file.path.parent):
        return []
    return [other for other in catalog.files if other.path.parent == here and other.path.name == file.path.name]
