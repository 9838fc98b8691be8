"""Records in the stamp what each citation means now."""

from typing import Any

from handoff_lsp.app.project import Project
from handoff_lsp.context.checkout import Checkout
from handoff_lsp.context.snapshot import Snapshot, take_snapshot
from handoff_lsp.model.facts import Drift
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.stamp import Stamp
from handoff_lsp.syntax.citations import Citation
from handoff_lsp.syntax.text import Edit


def snapshots(project: Project, handoff: Handoff, citations: list[Citation]) -> dict[str, Any]:
    checkout, entries = Checkout(project.repository), {}
    for text, citation in {citation.text: citation for citation in citations}.items():
        path = checkout.resolve(citation, handoff.path)
        version = checkout.version(path) if path and checkout.root / path != handoff.path else None
        entries[text] = (
            take_snapshot(path, version, citation.ranges) if path and version else Snapshot(None)
        ).to_json()
    return entries


def lacks_citations(handoff: Handoff) -> bool:
    return bool(handoff.stamp and {citation.text for citation in handoff.citations} - handoff.stamp.cites.keys())


def stamp_update(project: Project, handoff: Handoff, drift: Drift) -> Edit | None:
    """Adds the citations that the stamp lacks. One that has already drifted is left out, or its drift would vanish."""
    stamp = handoff.stamp
    lacking = [
        citation
        for citation in handoff.citations
        if stamp and citation.text not in stamp.cites
        if (verdict := drift.verdict(citation)) is None
        or (verdict.outcome in ("holds", "unknown", "out-of-range") and not verdict.renamed)
    ]
    if not (stamp and lacking):
        return None
    cited = {citation.text for citation in handoff.citations}
    cites = {text: entry for text, entry in stamp.cites.items() if text in cited} | snapshots(project, handoff, lacking)
    return Edit(stamp.span, Stamp(stamp.data | {"cites": cites}).render())
