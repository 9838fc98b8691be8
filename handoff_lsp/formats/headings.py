"""Which part a whole heading names, with its prefix, its suffix and its length."""

import re
from functools import lru_cache

from handoff_lsp.formats.vocabulary import Match, match_part
from handoff_lsp.syntax.blocks import BOLD_LEVEL, Heading
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.patterns import lazy_pattern

_SAYS_IT_IS_NEXT = lazy_pattern(
    r"(?i)\((?:(?:next(?: \w+)?|todo|start here|remaining|not (?:yet )?(?:started|done|applied)(?: yet)?"
    r"|(?:in )?priority order)\)"
    r"|do (?:this )?(?:first|before|now|next)\b|check (?:this|these) first)"
    r"|\b\d+ (?:remaining|left)\)|^[🔜⏭]|[—–-] start here\W*$"
)
_TELLING_END = lazy_pattern(
    r"(?:next steps|(?:to do|what s) next|not (?:yet )?committed"
    r"|what (?:remains|s left|still needs \w+ \w+(?: \w+)?))$"
)


def match_heading(heading: Heading) -> Match | None:
    return match_title(heading.title[:200], heading.level >= BOLD_LEVEL)


@lru_cache(maxsize=2048)
def match_title(title: str, is_informal: bool) -> Match | None:
    words = words_of(title)
    # A long one is a sentence, unless it begins by saying what it is.
    if words.count(" ") > (5 if is_informal else 11) and not words.startswith("next"):
        return None
    # In `Next steps: update the files`, what stands before the colon decides; in `Task 13 (next)`, the suffix may.
    lead = match_part(words_of(re.split(r":|：| [—–-] ", title)[0]))
    suffix = _SAYS_IT_IS_NEXT.search(title)
    is_overruled = (lead is None or not lead.strong) and bool(_TELLING_END.search(words))
    match = (None if is_overruled else lead) or match_part(words)
    is_open = match is None or match.part in ("blockers", "decisions")
    return Match("next", match is None) if suffix and is_open else match
