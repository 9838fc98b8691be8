"""Applying many fixes at once."""

from collections.abc import Callable, Iterable

from handoff_lsp.model.facts import Facts
from handoff_lsp.model.finding import Finding
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.syntax.text import Edit, apply_edits

_MAX_PASSES = 10


def is_safe(finding: Finding) -> bool:
    return bool(finding.fix and finding.fix.safe)


def keeping_drift(handoff: Handoff, facts: Facts, findings: list[Finding]) -> list[Finding]:
    """An edit gives a tracked line a new baseline, so it is unsafe on a line whose drift it would hide."""
    drifted = {
        line
        for (_, line), verdict in (facts.drift.verdicts.items() if facts.drift else ())
        if line and verdict.baseline == "tracked" and verdict.outcome not in ("holds", "unknown", "out-of-range")
        if not (verdict.renamed and verdict.outcome == "moved")
    }

    def graded(finding: Finding) -> Finding:
        fix, line_at = finding.fix, handoff.document.lines.span_at
        hides = (
            fix
            and finding.code != "secret"
            and any(span.end > span.start and line_at(span.start).of(handoff.text) in drifted for span, _ in fix.edits)
        )
        return finding._replace(fix=fix._replace(safe=False)) if fix and hides else finding

    return list(map(graded, findings)) if drifted else findings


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
