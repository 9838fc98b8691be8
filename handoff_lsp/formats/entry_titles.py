"""What the heading of a log's entry says of when it was written, as people write that."""

import re
from functools import lru_cache
from typing import NamedTuple

from handoff_lsp.formats.vocabulary import match_part
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
    r"|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>20\d\d)"
_DATES = [
    lazy_pattern(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<!\d){_YEAR}[-/._年] ?(?P<month>[01]?\d)[-/._月] ?(?P<day>[0-3]?\d)(?!\d)",
        rf"(?<!\d){_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)(?!\d)",
        rf"\b{_MONTH} {_DAY}\b(?:,? {_YEAR})?",
        rf"\b{_DAY}[ -](?:of )?{_MONTH}(?![a-z])(?:,?[ -]{_YEAR})?",
        rf"(?<![\d.])(?P<day>[0-3]?\d)\.(?P<month>[01]?\d)\.{_YEAR}",
    )
]
_TITLES_IN_ORDER = (
    ("yesterday", "today"),
    ("monday", "tuesday", "wednesday", "thursday", "friday"),
    ("first session", "second session", "third session", "fourth session", "fifth session"),
)
_EITHER_WAY = lazy_pattern(rf"(?<!\d)(?P<one>[0-3]?\d)[/-](?P<other>[0-3]?\d)[/-]{_YEAR}")
_MONTH_AND_DAY = lazy_pattern(r"(?P<month>0?[1-9]|1[0-2])/(?P<day>[0-3]?\d)(?=$| [(—–-]|:)")
_CLOCK = lazy_pattern(
    r"(?i)(?<![\d:+])(?P<hour>[012]?\d)(?::(?P<minute>[0-5]\d)(?::\d\d)? ?(?P<half>[ap]m)?|(?: ?(?P<only>[ap]m)))\b"
)
_HOURS = {
    "early": 6, "morning": 9, "am": 9, "noon": 12, "midday": 12, "afternoon": 15, "pm": 15, "later": 17, "cont": 17,
    "continued": 17, "evening": 19, "eod": 20, "late": 22, "night": 22, "final": 23,
}  # fmt: skip
_NUMBER = lazy_pattern(
    r"""
    \b(?:session|entry|hand-?o(?:ff|ver)|update|day|round|iteration|checkpoint|run|sesi[oó]n|sess[aã]o|sitzung)
      [ -]?(?:\#|no\.\ ?|s|(?<=off\ )v)?(?P<named>\d{1,4})(?P<letter>[a-z])?\b(?![-.]\d)
    | ^\W*(?:S|HO-)(?P<short>\d{1,4})\b
    | ^\W*phase\ (?P<phase>\d{1,2})\ hand-?off\b
    | 第\ ?(?P<counted>\d{1,4})\ ?[次回轮]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMBER_WITHIN_A_DAY = lazy_pattern(
    r"(?i)[(\[](?:part |cont\.? )?#?(\d{1,2})[)\]]|\bpart (\d{1,2})\b|#(\d{1,2})\b|\b(\d)(?:st|nd|rd|th) session"
)
_STILL_TO_COME = lazy_pattern(r"\b(?:deadline|due|target|planned|scheduled|eta)\b")
_ENTRY = r"(?:sessions?|hand-?o(?:ff|ver)s?|entr(?:y|ies)|state|status|updates?)"
_SAYS_OLD = lazy_pattern(
    rf"(?i)^\W*(?:(?:previous|prior|earlier|older|old|past|archived|superseded|historical) {_ENTRY}\b"
    rf"|(?:archive|(?:session|handoff) (?:history|archive))\W*(?:\(|$))"
    r"|[(\[](?:superseded|archived|historical|obsolete|outdated|abandoned|no longer (?:valid|current|applies))"
    r"(?:[)\],:;]| (?:by|on|in|[\d—–-]))"
)
_SAYS_NEWEST = lazy_pattern(
    rf"(?i)^\W*(?:latest|newest|most recent|current {_ENTRY})\b|[(\[](?:latest|current|newest)[)\]]"
)


class When(NamedTuple):
    """None stands for what the title does not say."""

    day: tuple[int, int, int] | None
    """Year, month and day. The year may be 0."""
    number: tuple[int, str] | None
    minute: int | None
    """Of the day, roughly for `evening`."""
    number_in_day: int | None
    is_newest: bool


@lru_cache(maxsize=4096)
def when_of(title: str, days_come_first: bool = False) -> When | None:
    """None unless it is dated or numbered like an entry."""
    title = title[:200]
    for titles in _TITLES_IN_ORDER:
        if (words := words_of(title)) in titles:
            return When(None, (titles.index(words), ""), None, None, is_newest=False)
    day, date = _day_in(title, days_come_first)
    rest = f"{title[: date.start]} {title[date.end :]}"
    numbered = _NUMBER.search(rest)
    if day is None and numbered is None:
        return None
    # `Next steps (2026-03-01)` is a section that happens to carry a date.
    before = words_of(title[: date.start] if day else rest[: numbered.start()] if numbered else "")
    is_section = match_part(before) and not re.search(r"hand ?o(?:ff|ver)|session|update", before)
    if is_section or _STILL_TO_COME.search(before):
        return None
    number = None
    if numbered:
        digits = numbered["named"] or numbered["short"] or numbered["phase"] or numbered["counted"]
        number = int(digits), (numbered["letter"] or "").lower()
    within = _NUMBER_WITHIN_A_DAY.search(rest)
    in_day = int(within[within.lastindex or 0]) if within else None
    return When(day, number, _minute_in(rest), in_day, bool(_SAYS_NEWEST.search(title)))


def says_it_is_old(title: str) -> bool:
    return bool(_SAYS_OLD.search(title[:200]))


def shows_days_first(title: str) -> bool:
    """`24/12/2026` settles how the same log's `01/02/2026` is read."""
    date = _EITHER_WAY.search(title[:200])
    return date is not None and int(date["one"]) > 12


def _day_in(title: str, days_come_first: bool) -> tuple[tuple[int, int, int] | None, Span]:
    for pattern in _DATES:
        if date := pattern.search(title):
            name = date["month"].lower()
            month = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
            return (int(date["year"] or 0), month, int(date["day"])), Span(*date.span())
    if date := _EITHER_WAY.search(title):
        one, other = int(date["one"]), int(date["other"])
        return (int(date["year"]), other, one) if days_come_first else (int(date["year"]), one, other), Span(
            *date.span()
        )
    if date := _MONTH_AND_DAY.match(title):
        return (0, int(date["month"]), int(date["day"])), Span(*date.span())
    return None, Span(0, 0)


def _minute_in(text: str) -> int | None:
    if clock := _CLOCK.search(re.sub(r"(?<= )T(?=\d)", "", text)):
        hour, half = int(clock["hour"]), (clock["half"] or clock["only"] or "").lower()
        if half:
            hour = hour % 12 + (12 if half == "pm" else 0)
        return hour * 60 + int(clock["minute"] or 0)
    # Only beside the date: further on, `late` is part of the entry's subject.
    words = re.findall(r"[a-z]+", re.split(r"(?<=\w)\W* [—–-] |(?<=\w): ", text.lower().strip(" —–-:"))[0])
    hours = [_HOURS[word] for word in words if word in _HOURS]
    return hours[-1] * 60 + (60 if len(hours) > 1 and "late" in words else 0) if hours else None
