"""What a rule must supply."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from handoff_lsp.model.facts import Facts
from handoff_lsp.model.finding import Fix, Location, Severity
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.syntax.text import Span


class Problem(NamedTuple):
    span: Span
    message: str
    fix: Fix | None = None
    now: Location | None = None
    severity: Severity | None = None
    """Set where the format or the case makes it differ from the rule's."""


Check = Callable[[Handoff, Facts], Iterable[Problem]]


class Rule(NamedTuple):
    code: str
    severity: Severity
    explanation: str
    check: Check

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]


def rule(code: str, severity: Severity, explanation: str) -> Callable[[Check], Rule]:
    """The explanation's first line is its summary. It is no docstring, which `python -OO` would drop."""
    text = "\n".join(line.strip() for line in explanation.strip().split("\n"))
    return lambda check: Rule(code, severity, text, check)
