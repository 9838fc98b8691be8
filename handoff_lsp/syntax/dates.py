"""Dates as they appear in names, headings and metadata."""

import re
from datetime import datetime, timedelta, timezone

_DATE = re.compile(
    r"(?<!\d)(20\d\d)([-_./]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])"
    r"(?:(?:[-_T]|,? (?:at )?)?([01]\d|2[0-3]|(?<= )\d(?=:))[-_:]?([0-5]\d)(?:[-_:]?([0-5]\d)(?:\.\d+)?)?"
    r"(?: ?(?P<half>[AaPp])[Mm]\b)?"
    r"(?P<zone> ?(?:Z|UTC)\b|(?<=:\d\d) ?[+-][01]\d:?[0-5]\d|(?<=\.\d{3})[+-][01]\d:[0-5]\d)?)?(?!\d)"
)


def find_date(text: str) -> datetime | None:
    """The first year-first date, with its time if one follows. Without a zone it is local; alone it is midnight."""
    match = _DATE.search(text)
    if not match:
        return None
    year, month, day, hour, minute, second = (int(match[group] or 0) for group in (1, 3, 4, 5, 6, 7))
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] in "Pp" else 0)
    try:
        moment = datetime(year, month, day, hour, minute, second, tzinfo=_zone(match["zone"]))
        return moment if moment.tzinfo else moment.astimezone()
    except (ValueError, OSError):
        return None


def date_span(text: str) -> tuple[int, int] | None:
    match = _DATE.search(text)
    return match.span() if match else None


def _zone(text: str | None) -> timezone | None:
    if not text:
        return None
    digits = re.sub(r"\D", "", text) or "0000"
    offset = timedelta(hours=int(digits[:2]), minutes=int(digits[2:]))
    return timezone(-offset if "-" in text else offset)


def age(then: datetime, now: datetime) -> str:
    seconds = (now - then).total_seconds()
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if count := int(abs(seconds) // length):
            amount = f"{count} {unit}{'s' * (count != 1)}"
            return f"{amount} ago" if seconds > 0 else f"{amount} from now"
    return "just now"
