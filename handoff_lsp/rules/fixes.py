"""Applying many fixes at once."""

from collections.abc import Callable, Iterable

from handoff_lsp.model.finding import Finding
from handoff_lsp.syntax.text import Edit, apply_edits

_MAX_PASSES = 10


def is_safe(finding: Finding) -> bool:
    return bool(finding.fix and finding.fix.safe)


def compatible_edits(findings: Iterable[Finding]) -> list[Edit]:
    """Of fixes that overlap, the first is taken. The next pass sees whether the others are still needed."""
    edits = (edit for finding in findings if finding.fix for edit in finding.fix.edits)
    chosen: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: edit.span):
        if not chosen or edit.span.start >= chosen[-1].span.end:
            chosen.append(edit)
    return chosen


def fixed(raw: str, find: Callable[[str], list[Finding]], wanted: Callable[[Finding], bool]) -> str:
    """The text after every wanted fix, and those that the fixes bring to light."""
    for _ in range(_MAX_PASSES):
        edits = compatible_edits(filter(wanted, find(raw)))
        if not edits:
            break
        raw = apply_edits(raw, edits)
    return raw
