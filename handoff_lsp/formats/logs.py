"""Handoffs that are logs: many dated entries, newest first or last."""

from datetime import datetime

from handoff_lsp.formats.outline import Node
from handoff_lsp.formats.vocabulary import match_part
from handoff_lsp.syntax.dates import date_span, find_date
from handoff_lsp.syntax.labels import words_of


def entries_newest_first(siblings: list[Node]) -> list[Node]:
    """Empty unless these headings hold a log."""
    dated = [(when, node) for node in siblings if (when := _entry_date(node))]
    if len(dated) < 2:
        return []
    # Entries of one day follow the direction of the log.
    oldest_first = dated[0][0] < dated[-1][0]
    return [node for _, node in sorted(dated[::-1] if oldest_first else dated, key=lambda pair: pair[0], reverse=True)]


def _entry_date(node: Node) -> datetime | None:
    title = node.heading.title[:200]
    if not (span := date_span(title)):
        return None
    # `Next steps (2026-03-01)` is a section that happens to carry a date.
    words = words_of(title[: span[0]])
    return None if match_part(words) and "handoff" not in words else find_date(title)
