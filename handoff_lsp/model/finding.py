"""What a rule reports."""

from typing import Literal, NamedTuple, get_args

from handoff_lsp.syntax.text import Edit, Span

Severity = Literal["error", "warning", "info", "hint"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


class Fix(NamedTuple):
    title: str
    safe: bool
    edits: tuple[Edit, ...] = ()
    repairs_pointer: bool = False
    """The one fix that is no edit of the handoff: the store rewrites `MEMORY.md` under its lock."""


class Location(NamedTuple):
    path: str
    """Relative to the project, with forward slashes."""
    line: int | None = None


class Finding(NamedTuple):
    code: str
    severity: Severity
    span: Span
    message: str
    fix: Fix | None = None
    now: Location | None = None
