"""Remarks that name steps by their numbers. One counts only if it is said outright, since it makes us skip steps."""

import re

from handoff_lsp.formats.steps.finished import DONE, SINCE
from handoff_lsp.syntax.patterns import lazy_pattern

_NUMBERED = r"\**(?:\#|step\ |item\ |task\ )(?P<number>\d+)\b(?!\.\d|\**\ (?:of(?!\ \d)|in|from|if|only|when|unless)\b)"
_STARTS_WITH = lazy_pattern(
    rf"""
    (?: \b(?:start|begin)\ (?:with|at|from)
      | \bdo(?=\ \S{{1,5}}\ ?\d+\ first)
      | (?:^|(?<=[.!]\ )(?<!\d\.\ ))[*_>\ ]{{0,4}}(?:resume|continue|pick\ (?:it\ )?up)\ (?:with|at|from)
      | ^[*_>\ -]{{0,4}}(?:(?:we\ are|i\ am)\ )?currently\ (?:on|at)(?=\ step\ \d)
    )\ {_NUMBERED}
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_NOT_OUTRIGHT = lazy_pattern(r"(?i)\b(?:if|when|unless|otherwise|in case|not|never|will|users?)\b|n['’]t\b")
_NUMBERS = r"\d{1,2}(?:(?:,\ |,?\ and\ |\ &\ |\ ?[–-]\ ?|\ to\ |\ through\ )\d{1,2}){0,9}"
_RANGE = lazy_pattern(r"(\d+)(?:(?: ?[–-] ?| to | through )(\d+))?")
_CLOSED = lazy_pattern(
    rf"""
    ^[*_>\ ]{{0,4}}(?:(?:note|edit|update)\**:\**\ )?
    (?: skip\ (?:step|item)s?\ (?P<skipped>{_NUMBERS})\b(?!\ (?:if|when|unless|on|in)\b)
      | (?:completed|finished)\ steps?\ (?P<finished>{_NUMBERS})(?:$|[.!;])
      | the\ first\ (?P<count>two|three|four)\ (?:steps|items)\ are\ (?:{DONE})(?:$|[.!;])
      | (?:step|item)s?\ (?P<done>{_NUMBERS})\ (?:(?:is|was|are|were)\ )?(?:already\ |now\ |both\ |all\ )?
        (?:{DONE}){SINCE}[*_]*(?:$|[.!;]|\ [—–-]\ )
    )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_HEADS_A_NEW_LIST = lazy_pattern(r"(?i)[^:]{0,60}\b(?:remain\w*|left|next|to ?do)\b.{0,30}\s+1[.)] ")
_FIRST_FEW = {"two": "1-2", "three": "1-3", "four": "1-4"}
_ORDER_GIVEN = lazy_pattern(r"(?im)^\W{0,4}(?:suggested|recommended) order\W{1,5}#?(?P<number>\d+) ?(?:→|->|,) ?#?\d")
_LONGEST_SENTENCE = 200


def number_to_start_with(text: str) -> str | None:
    """From `Start with #2`, or `Resume at step 3`."""
    for said in _STARTS_WITH.finditer(text):
        above = text[max(said.start() - _LONGEST_SENTENCE, 0) : said.start()]
        if not _NOT_OUTRIGHT.search(re.split(r"[.!?] |\n|\(", above)[-1]):
            return said["number"]
    order = _ORDER_GIVEN.search(text)
    return order["number"] if order else None


def numbers_closed_in(text: str) -> set[str]:
    """By `Step 1 is done`, or `Steps 1-3 complete`. What remains after such a remark may be numbered afresh."""
    remarks = (remark for remark in _CLOSED.finditer(text) if not _HEADS_A_NEW_LIST.match(text, remark.end()))
    said = " ".join(map(_numbers_in, remarks))
    ranges = (range(int(first), int(last or first) + 1) for first, last in _RANGE.findall(said))
    return {str(number) for numbers in ranges for number in numbers}


def _numbers_in(remark: re.Match[str]) -> str:
    return remark["skipped"] or remark["done"] or remark["finished"] or _FIRST_FEW[remark["count"].lower()]
