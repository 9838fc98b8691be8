"""The ways in which people say that a step is done or dropped."""

import re

from handoff_lsp.formats.steps.orders import gives_an_order, has_an_order_in_it, is_imperative
from handoff_lsp.syntax.patterns import lazy_pattern

DONE = (
    r"done|completed?|finished|shipped|merged|resolved|fixed|landed"
    r"|已?完成|完了|済み?|완료됨?|erledigt|fertig|abgeschlossen|hecho|feito|fait|fatto|gotowe|klaar"
    r"|termin(?:ée?|ad[oa])|complet(?:ad|at)[oa]|conclu[ií]d[oa]|tamamland[ıi]|готово|сделано|выполнено"
)
_DROPPED = (
    r"cancell?ed|dropped|skipped|obsolete|superseded|won['’]?t\s(?:do|fix)|(?:no\slonger|not)\sneeded|decided\sagainst"
)
_TICK = "(?:[✅✓✔☑]\ufe0f?|:white_check_mark:|:heavy_check_mark:)"
SINCE = (
    r"(?:\ (?:\d[\d/.-]+|\([^()]*\)|yesterday|today|earlier|already|(?:this|last)\ \w+|(?:in|on)\ (?:PR\ )?\S*\d\S*))?"
)
_FINISHED = lazy_pattern(
    rf"""
    ^(?:\[[xX✓✔-]\]|~~|<(?:del|s)>|{_TICK})
    | ^\W*(?i:{DONE}|{_DROPPED}|skip)(?:\ \d[\d/.-]+)?\s*(?:[:：—–)\]]|-\ |$)             # Done: …
    | [(\[（](?i:already\ \w+(?=[)\]]\W*$)|(?:already\ )?(?:did|ran)\ (?:this|it)(?:\ already)?
        |(?:all\ |already\ )?(?:{DONE}|{_DROPPED}))                         # … (done in abc123)
      (?:(?:[,;:]|\ (?:in|on|by|at|yesterday|today|earlier|[\d—–-]))[^()\[\]]{{0,60}})?[)\]）]
    | (?:[—–:→.]|\ --?>?)\ ?(?i:(?:already\ |all\ )?(?:{DONE}){SINCE})[.!]?$             # … — done yesterday
    | →\ ?Done[,.;]\s
    | [(—–-]\ ?(?i:(?:already\ )?tried(?:\ (?:it|this))?(?:[,;:)]|\ and\ |\.?$))           # … — tried, did not help
    | ^[^:：]{{1,40}}[:：]\ ?{_TICK}(?!.*[❌⬜⏳])                                          # Import: ✅ live
    | [—–-]\ (?:I\ )?(?:already\ )?did\ (?:this|it)\b | ^DONE\ (?=[A-Z][a-z])
    | (?<!\ as)(?<!\ to)(?<!\ is)(?<!\ be)(?<!NOT)(?<!not)\ (?:DONE|COMPLETED?)[.!]?$
    """,
    re.VERBOSE,
)
_CODE = lazy_pattern(r"`[^`]+`")
_A_TRANSITION = lazy_pattern(r"(?i)(?<!: )(?<![(\[])\b(?:pending|running|queued|doing|processing) ?(?:→|-+>) ?\w+")
_TICK_AFTER = lazy_pattern(rf"(?P<before>\S+) ?{_TICK}(?:$|[ .]*(?:[(—–-]|(?i:{DONE}|already|all)\b))")
_EXPECTS_A_TICK = lazy_pattern(r"(?i)shows?|is|are|be|until|see|expect\w*|to|with|all|a|gets?|turns?|prints?|says?")
_FINISHED_TITLE = lazy_pattern(
    rf"(?i)^\W*(?:(?:already|recently|previously) )?(?:{DONE})"
    r"(?:\W*$| (?:this|last|in|so far|today|items|tasks|steps|work|issues|bugs|since)\b| ?[(（])"
)
_TITLE_OF_A_REPORT = lazy_pattern(
    r"(?i)(?:\S+ ){1,3}(?:shipped|completed?|finished|merged|landed|applied|done)(?: \d+ \w+)?(?: \([^()]*\))?:?"
)
_REPORT = lazy_pattern(
    r"(?i)(?:\S+ ){1,5}(?:validated|verified|confirmed|fixed|shipped|resolved|merged|done)(?: \([^()]*\))?\.(?= |$)"
)
_IN_THE_PAST = lazy_pattern(
    r"(?:We |I )?(?i:investigated|removed|added|created|implemented|ran|wrote|built|verified|patched|deployed|merged"
    r"|pushed|committed|tested|confirmed|fixed|deleted) (?!.*\b(?:needs?|must|should|but|not|still|yet)\b)"
)
_STATEMENT = lazy_pattern(
    r"(?i)(?:[^\s,:;]+ ){1,8}(?:is|are|was|were|has been|have been) (?:now |all |fully )?"
    r"(?:completed?|done|finished|implemented|merged|shipped|deployed|released|delivered)(?:\.| \(| on | [—–-] )"
)
_STILL_TO_COME = lazy_pattern(
    r"(?i)\b(?:to|be|not|never|until|needs?|gets?|when|once|after|if|before|half|partly|partially|is|yet)\b|n['’]t"
)
_FINISHED_CELL = lazy_pattern(rf"(?i)\W*(?:{DONE}|{_DROPPED}|closed)\b(?! (?:when|if))|\[x\]|{_TICK}|100 ?%|(?:yes|x)$")
_STATUS_LINE = lazy_pattern(
    rf"(?i)(?:\W*(?:status|state)\s*[:：]|(?:{_TICK}|→)(?= ?(?:{DONE})\b)|(?=done (?:in|on|by)\b))\s*(?P<status>.*)"
)
_ONLY_IN_PART = lazy_pattern(
    r"""
    ,\ (?:but|except)\b.{0,80}\b(?:still|missing|not\ yet)\b | \.\ to\ ?do: | \(required\)$
    | \b(?:partially|partly|mostly|half|almost|nearly|(?<!\d)[1-9]\d?\ ?%)[ -](?:done|completed?)\W*$
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ABOUT_ITS_OBJECT = lazy_pattern(
    r"""
    (?:delete|remove|clean\ up|archive|prune)\ .*\((?:obsolete|superseded|merged|no\ longer\ needed)\)
    | (?:re-?enable|unskip|fix)\ .*\btests?\b.*\(skipped\)
    | close\ .*\((?:fixed|resolved)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TRIED_ALREADY = lazy_pattern(r"(?i)(?:already )?tried (?:this|it|that)\b")
_CALLED_OFF = lazy_pattern(r"(?im)^[*_> ]{0,4}(?:edit|update|correction)\b[^:\n]{0,20}:\W{1,4}do(?: not|n['’]t) (\w+)")


def is_finished(text: str) -> bool:
    text = _A_TRANSITION.sub("transition", _CODE.sub("code", text))
    if _ONLY_IN_PART.search(text) and not text.startswith(("[", "~~")):
        return False
    if about := _ABOUT_ITS_OBJECT.match(text):  # in `Delete the script (obsolete)`, the script is
        return is_finished(text[about.end() :])
    if text.startswith("~~") and _replaces_what_is_struck_out(text.rpartition("~~")[2]):
        return False
    if _FINISHED.search(text):
        return True
    tick = _TICK_AFTER.search(text)
    return tick is not None and not _EXPECTS_A_TICK.fullmatch(tick["before"])


def _replaces_what_is_struck_out(rest: str) -> bool:
    return has_an_order_in_it(rest) and not (_FINISHED.search(rest) or is_finished_cell(rest))


def is_finished_title(title: str) -> bool:
    is_report = _TITLE_OF_A_REPORT.fullmatch(title) and not _STILL_TO_COME.search(title) and not is_imperative(title)
    return bool(is_finished(title) or _FINISHED_TITLE.match(title) or is_report)


def is_finished_cell(cell: str) -> bool:
    return bool(_FINISHED_CELL.match(cell))


def is_finished_status(line: str) -> bool:
    """`Status: done`, below the step that it is about."""
    label = _STATUS_LINE.match(line)
    return is_finished_cell(label["status"]) if label else bool(_TRIED_ALREADY.match(line))


def verbs_called_off_in(text: str) -> set[str]:
    """By a remark such as `EDIT: do not drop it`."""
    return {verb.lower() for verb in _CALLED_OFF.findall(text)}


def is_a_report(text: str) -> bool:
    """`Cadence validated. Test it again after an upgrade` is no step for now."""
    if _STATEMENT.match(text) and not gives_an_order(text) and not is_imperative(text):
        return True
    report = _REPORT.match(text)
    return report is not None and not _STILL_TO_COME.search(report[0]) and not is_imperative(text)


def is_in_the_past(text: str) -> bool:
    """`Removed the old table` tells of work, wherever it stands."""
    return bool(_IN_THE_PAST.match(text)) and not has_an_order_in_it(text)
