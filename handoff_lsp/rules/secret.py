from collections.abc import Iterator

from handoff_lsp.model.facts import Facts
from handoff_lsp.model.finding import Fix
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.rules.rule import Problem, rule
from handoff_lsp.syntax.secrets import REDACTED, scan_secrets
from handoff_lsp.syntax.text import Edit


@rule(
    "secret",
    "error",
    """
    The handoff holds a credential.

    Finds provider keys, private keys, JSON Web Tokens, passwords in URLs, and random-looking values assigned to
    names such as `token` or `password`. Prose about tokens and obvious placeholders pass. The fix redacts it;
    it is unsafe where only the value's looks give it away. Revoke a credential that was committed or shared.
    """,
)
def secret(handoff: Handoff, facts: Facts) -> Iterator[Problem]:
    for span, kind, certain in handoff.document.scan(scan_secrets):
        fix = Fix("Redact the secret", certain, (Edit(span, REDACTED),))
        yield Problem(span, f"This looks like {kind}. Redact it, and revoke it if it was shared.", fix)
