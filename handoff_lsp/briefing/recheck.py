"""What the receiver should recheck: first what touches the next steps, and the rest in one line."""

import re
from collections import defaultdict
from typing import NamedTuple

from handoff_lsp.briefing.do_first import progress_of
from handoff_lsp.model.checked import CheckedHandoff
from handoff_lsp.model.finding import Finding
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import First
from handoff_lsp.model.verdict import Verdict
from handoff_lsp.syntax.secrets import excerpt

_MOST_LISTED = 6
_MOST_NAMED = 5


class _Doubt(NamedTuple):
    message: str
    verdict: Verdict | None
    is_pressing: bool
    """It is about the whole handoff, or about something in the next steps or the checks."""


def to_recheck(findings: list[Finding]) -> list[str]:
    return list(dict.fromkeys(finding.message for finding in _worst_first(findings)))


def recheck_list(checked: CheckedHandoff, first: First, names_all: bool) -> str:
    doubts = _doubts(checked, first)
    listed = doubts
    if len(doubts) > _MOST_LISTED:
        pressing = [doubt for doubt in doubts if doubt.is_pressing]
        listed = pressing[:_MOST_LISTED] + [doubt for doubt in pressing[_MOST_LISTED:] if doubt.verdict is None]
    lines = [_literal(doubt.message) for doubt in listed]
    if folded := [doubt.verdict for doubt in doubts if doubt.verdict and doubt not in listed]:
        lines.append(_in_one_line(checked.handoff, folded, names_all))
    return "\n- ".join(["**No longer true, or to recheck:**", *lines]) if lines else ""


def count_holding(verdicts: list[Verdict]) -> int:
    standings = {verdict.claim: verdict.standing for verdict in verdicts if verdict.claim}
    return list(standings.values()).count("holds")


def _worst_first(findings: list[Finding]) -> list[Finding]:
    return sorted((finding for finding in findings if finding.rank is not None), key=lambda each: each.rank or 0)


def _doubts(checked: CheckedHandoff, first: First) -> list[_Doubt]:
    """Without those that another line of the head tells."""
    handoff = checked.handoff
    ahead = [section.body for section in handoff.sections if section.part in ("next", "command", "verify")]
    ahead += [first.step.extent] if first.step else []
    on_first_step = progress_of(first.step, checked.verdicts) if first.step else None
    verdicts = {(verdict.span, verdict.message): verdict for verdict in checked.verdicts}
    doubts: dict[str, _Doubt] = {}
    for finding in _worst_first(checked.findings):
        verdict = verdicts.get((finding.span, finding.message))
        if verdict and (verdict.headline or verdict is on_first_step):
            continue
        if verdict is None or finding.span == handoff.first_line:
            doubts[finding.message] = _Doubt(finding.message, None, is_pressing=True)
        elif any(span.holds(finding.span.start) for span in ahead):
            doubts[finding.message] = _Doubt(finding.message, verdict, is_pressing=True)
        else:
            doubts.setdefault(finding.message, _Doubt(finding.message, verdict, is_pressing=False))
    return sorted(doubts.values(), key=lambda doubt: not doubt.is_pressing)


def _in_one_line(handoff: Handoff, verdicts: list[Verdict], names_all: bool) -> str:
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for verdict in verdicts:
        name = excerpt(verdict.claim or verdict.span.of(handoff.text), 60).replace("`", "")
        names[verdict.in_a_word][f"`{name}`"] = None
    sentences = []
    for word, every in names.items():
        named = list(every) if names_all else list(every)[:_MOST_NAMED]
        more = f" and {len(every) - len(named)} more" if len(named) < len(every) else ""
        sentences.append(f"{word.capitalize()}: {', '.join(named)}{more}.")
    return " ".join(sentences)


def _literal(message: str) -> str:
    """`src/__init__.py` must not turn bold."""
    return re.sub(r"`[^`]*`|[^\s`]*(?:__|\*)[^\s`]*[\w*]", lambda word: f"`{word[0].strip('`')}`", message)
