"""Whether a file with "handoff" in its path, or a name such as `NEXT_SESSION.md`, is a handoff or another document.

No single sign decides, so each has a weight. A handoff tells of one piece of work at one time, and seldom uses the word
again below its title. A guide, a skill or a feature's page keeps using it. Nothing is parsed, since there may be many.
"""

import re
from collections.abc import Callable
from itertools import accumulate
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from handoff_lsp.formats.file_names import DOCUMENT_KINDS, has_another_name, is_a_session_record, is_for_next_time
from handoff_lsp.formats.vocabulary import match_part
from handoff_lsp.syntax.dates import find_date
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.patterns import lazy_pattern

Likeness = Literal["handoff", "unsure", "about"]

_ENOUGH = 3
_SEARCHED = 16_000
_TOP = 700
_HEADINGS_SEARCHED = 100

_WORD = r"hand[-_ ]?(?:off|over)"
_HANDOFF = lazy_pattern(rf"{_WORD}|交接|引き?継ぎ|ハンドオフ|인수인계|핸드오프|übergabe|traspaso|passation")
_PLAIN_NAME = lazy_pattern(rf"(?:(?:next|last|latest|current|active|session|ai|claude|codex) )*{_WORD}(?: notes?)?")
_FOLDER = lazy_pattern(rf"[._]?(?:(?:session|agent|ai|dev|context)s?[-_ ])?{_WORD}s?|.*[-_]{_WORD}s")
_ENDS_OF_NAME = lazy_pattern(rf"(?:^|session ){_WORD}\b|\b{_WORD}(?: notes?| prompt| summary| context)?$")
_FENCED = lazy_pattern(r"^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)", re.M | re.S)
_FRONT_MATTER = lazy_pattern(r"\s*---\n(.*?)\n---", re.S)
_HEADING = lazy_pattern(r"^(?:#{1,4} +(.+)|\*\*([^*\n]{2,60})\*\*|([a-z][a-z ]{2,30}):$)", re.M)
_TITLE = lazy_pattern(r"^# +(.+)", re.M)
# A break keeps `Handoff: API migration` apart from `Handoff API`.
_WORD_OR_BREAK = lazy_pattern(r"[^\W_]+|[:—–|(]|(?<= )-")
_DATE_IN_WORDS = lazy_pattern(
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? (?:\d\d?\w*,? )?20\d\d\b"
)
_OF_A_SESSION = lazy_pattern(
    r"\b(?:this|next|last|previous|new|fresh) (?:session|chat)\b|\bleft off\b|\bpick(?:s|ing)? (?:this|it) up\b"
    r"|\b(?:taking|takes) over\b|会话|セッション|세션|\bsesi[oó]n|\bsessão|сесси"
)
_OF_THE_WORK_TREE = lazy_pattern(
    r"\bbranch\b\W{1,6}\w|\b(?:uncommitted|working tree|pr #\d+)\b|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,10}\b"
    r"|\b\d+(?:/\d+)? (?:tests? )?pass"
)
_SOURCE_FILE = lazy_pattern(
    r"\b\w{1,60}\.(?:py|[cm]?[jt]sx?|rs|go|java|kt|swift|dart|rb|php|cs|cpp|[ch]|sh|sql|vue|lua)\b"
)
_OF_SOFTWARE = lazy_pattern(r"\b(?:api|backend|frontend|deploy\w*|refactor\w*|database|endpoints?|codebase|staging)\b")
_OF_A_MEETING = lazy_pattern(r"\b(?:attendees|participants|agenda)\b")
_OTHER_WRITING = frozenset(("tutorial", "tutorials", "guide", "guides", "lessons", "course", "meetings", "campaign"))
_PROGRESS = lazy_pattern(r"✅|\[x\]")
_TOOL_OR_SITE_KEY = lazy_pattern(
    r"^(?:allowed[-_]tools|argument-hint|tools|applyto|alwaysapply|globs|user-invocable|disable-model-invocation"
    r"|sidebar\w*|layout|permalink|nav_order|weight|search|keywords|ms\.\w+) *:",
    re.M,
)
_ORDERS_TO_WRITE_ONE = lazy_pattern(
    rf"\$arguments|\byou are tasked with\b|\b(?:this|the) (?:skill|command) (?:is|will|creates|generates|writes)\b"
    rf"|^(?:description: *\W?)?(?:create|write|generate|prepare|produce|resume work from)\b.{{0,40}}{_WORD}",
    re.M,
)
_KIND_OF_DOCUMENT = lazy_pattern(
    rf"^(?:adr|rfc|prd|sop|spec|story|feature|skill|command|rule|how to)\b|\bimplementation plan$"
    rf"|\b(?:design|figma|call|human|live agent|voice) {_WORD}\b|\b{_WORD}s\b"
    rf"|\b{_WORD} (?:\w+ )?(?:protocol|template|guidelines|spec|specification|process|procedure|policy|schema|format"
    rf"|pattern|workflow|system|feature|api|architecture|design|contract|skill|command|convention|standard|rule|tool"
    rf"|mechanism|orchestration|filter|example|test|review|validation)s?\b"
)
KIND_IN_A_NAME = lazy_pattern(rf"^{DOCUMENT_KINDS} | {DOCUMENT_KINDS}$")
_HEADING_OF_A_MANUAL = lazy_pattern(
    r"^(?:(?:basic |example )?usage|installation|api reference|parameters|arguments|examples?|instructions|process"
    r"|when to (?:use|write|create).*|how it works|best practices|consequences|alternatives considered|motivation"
    r"|user stor(?:y|ies)|(?:functional )?requirements|template|output format|see also|faq|anti patterns|remediation)$"
)
_NOT_A_MENTION = lazy_pattern(r"`[^`]*`|(?<!\S)\S*\.md\b|^#.*20\d\d-\d\d.*")
_BLANK = lazy_pattern(r"yyyy-mm-dd|\{\{.{1,40}?\}\}|(?<![\w\]])\[[a-z][a-z ,/]{5,60}\](?![(\[:])")


class _File(NamedTuple):
    """All in lower case."""

    path: PurePosixPath
    name: str
    """Its words, without numbers."""
    front_matter: str
    prose: str
    title: str
    headings: list[str]
    mentions: int


def is_handoffs_folder(name: str) -> bool:
    return bool(_FOLDER.fullmatch(name.lower()))


def has_plain_name(path: PurePosixPath) -> bool:
    """Such as `HANDOFF.md` or `session-handover.md`."""
    return bool(_PLAIN_NAME.fullmatch(_name_of(path)))


def likeness(path: PurePosixPath, text: str) -> Likeness:
    """`path` is from the project's root."""
    # A project can have a thousand of these, and no guide is named by its day.
    if find_date(str(path)) and any(map(is_handoffs_folder, path.parent.parts)):
        return "handoff"
    file = _file(path, text)
    signs_against = sum(weight for weight, applies in _SIGNS_AGAINST if applies(file))
    signs_for = accumulate(weight for weight, applies in _SIGNS_FOR if applies(file))
    if any(so_far - signs_against >= _ENOUGH for so_far in signs_for):
        return "handoff"
    return "about" if signs_against >= _ENOUGH else "unsure"


def _file(path: PurePosixPath, text: str) -> _File:
    text = text[:_SEARCHED].lower()
    front_matter = _FRONT_MATTER.match(text)
    prose = _FENCED.sub("", text[front_matter.end() :] if front_matter else text)
    title = _TITLE.search(prose, 0, _TOP)
    headings = [words_of("".join(groups)[:100]) for groups in _HEADING.findall(prose)[:_HEADINGS_SEARCHED]]
    return _File(
        path=PurePosixPath(str(path).lower()),
        name=_name_of(path),
        front_matter=front_matter[1] if front_matter else "",
        prose=prose,
        title=" ".join(_WORD_OR_BREAK.findall(title[1][:200])) if title else "",
        headings=headings,
        mentions=_mentions(prose),
    )


def _name_of(path: PurePosixPath) -> str:
    return " ".join(word for word in re.findall(r"[^\W_]+", path.stem.lower()) if word.isalpha())


def _is_in_handoffs_folder(file: _File) -> bool:
    return any(map(is_handoffs_folder, file.path.parent.parts))


def _is_named_as_one(file: _File) -> bool:
    return bool(_ENDS_OF_NAME.search(file.name)) or _is_in_handoffs_folder(file) or has_another_name(str(file.path))


def _is_for_another_kind_of_session(file: _File) -> bool:
    """A course, a game or a meeting has a next session too, and a tutorial says what is next."""
    if not has_another_name(str(file.path)):
        return False
    return _is_other_writing(file) or not _tells_of_work_on_code(file)


def _is_other_writing(file: _File) -> bool:
    is_a_design = file.name.endswith(("design", "architecture"))
    return is_a_design or bool(_OF_A_MEETING.search(file.prose[:_TOP]) or _OTHER_WRITING.intersection(file.path.parts))


def _tells_of_work_on_code(file: _File) -> bool:
    """Where only working notes are kept, less is needed."""
    if _OF_THE_WORK_TREE.search(file.prose):
        return True
    is_of_software = _OF_SOFTWARE.search(file.prose) or _SOURCE_FILE.search(file.prose)
    if _tells_of_progress(file):
        return bool(is_of_software or "`" in file.prose)
    return bool(is_of_software) and _is_private(file) and _says_what_is_next(file)


def _says_what_is_next(file: _File) -> bool:
    return _has_heading_for(file, "next") or "<work_remaining>" in file.prose


def _is_a_record_that_hands_nothing_on(file: _File) -> bool:
    """Such as a page on a web session's state, or the summary of work that is over."""
    if not is_a_session_record(str(file.path)):
        return False
    is_of_one_time = (
        find_date(file.path.name) or _is_dated(file) or _OF_THE_WORK_TREE.search(file.prose) or _is_private(file)
    )
    return not (is_of_one_time and _tells_of_progress(file) and _has_heading_for(file, "next"))


def _tells_of_progress(file: _File) -> bool:
    return bool(_has_heading_for(file, "done", "status", "tried") or file.mentions or _PROGRESS.search(file.prose))


def _is_private(file: _File) -> bool:
    return len(file.path.parts) == 1 or file.path.parts[0].startswith(".")


def _is_where_one_is_expected(file: _File) -> bool:
    """Only a working note is put in the root or in a tool's folder under such a name."""
    is_named_so = has_plain_name(file.path) or _is_in_handoffs_folder(file) or is_for_next_time(str(file.path))
    return _is_private(file) and is_named_so


def _is_dated(file: _File) -> bool:
    top = file.front_matter + file.prose[:_TOP]
    return bool(find_date(top) or _DATE_IN_WORDS.search(top))


def _has_heading_for(file: _File, *parts: str) -> bool:
    return any(match and match.part in parts for match in map(match_part, file.headings))


def _is_a_timeless_manual(file: _File) -> bool:
    """One heading such as `How it works` is enough, where nothing ties the text to a time."""
    if not any(map(_HEADING_OF_A_MANUAL.match, file.headings)) or _is_where_one_is_expected(file):
        return False
    is_dated = _is_dated(file) or find_date(str(file.path))
    tells_of_a_session = _OF_A_SESSION.search(file.prose) or _OF_THE_WORK_TREE.search(file.prose)
    return not (is_dated or tells_of_a_session or _has_heading_for(file, "done", "status", "tried"))


def _is_named_like_another_kind(file: _File) -> bool:
    """`readme-rewrite.md` is a handoff only if its text has both what was done and what is next."""
    if not KIND_IN_A_NAME.search(file.name) or find_date(file.path.name):
        return False
    return not (_has_heading_for(file, "done", "status", "tried") and _says_what_is_next(file))


def _is_a_prompt_or_a_page(file: _File) -> bool:
    return bool(
        _TOOL_OR_SITE_KEY.search(file.front_matter)
        or _ORDERS_TO_WRITE_ONE.search(f"{file.front_matter}\n{file.prose[:_TOP]}")
    )


def _mentions(prose: str) -> int:
    """Of the word itself, and not of files that have it in their names or of a log's dated entries."""
    lines = filter(_HANDOFF.search, prose.split("\n"))
    return sum(len(_HANDOFF.findall(_NOT_A_MENTION.sub("", line))) for line in lines)


def _keeps_using_the_word(file: _File) -> bool:
    return file.mentions >= max(6, len(file.prose) // 600)


def _has_it_as_its_subject(file: _File) -> bool:
    """A feature's page can have a date, a status and next steps too. Work on that feature is named by its day."""
    if _is_where_one_is_expected(file) or find_date(str(file.path)):
        return False
    return file.mentions >= max(12, len(file.prose) // 350)


_Sign = tuple[int, Callable[[_File], object]]

_SIGNS_FOR: tuple[_Sign, ...] = (
    (2, _is_where_one_is_expected),
    (1, _is_named_as_one),
    (1, lambda file: has_plain_name(file.path) or "session" in file.name.split()),
    (1, lambda file: find_date(str(file.path))),
    (1, _is_dated),
    (1, lambda file: _HANDOFF.search(file.title)),
    (1, lambda file: _has_heading_for(file, "next")),
    (1, lambda file: _has_heading_for(file, "done", "status", "tried")),
    (1, lambda file: _OF_A_SESSION.search(file.prose)),
    (1, lambda file: _OF_THE_WORK_TREE.search(file.front_matter + file.prose)),
)
_SIGNS_AGAINST: tuple[_Sign, ...] = (
    (6, _is_a_prompt_or_a_page),
    (6, _is_for_another_kind_of_session),
    (6, _is_a_record_that_hands_nothing_on),
    (3, lambda file: _KIND_OF_DOCUMENT.search(file.title)),
    (6, _is_named_like_another_kind),
    (3, _keeps_using_the_word),
    (3, _has_it_as_its_subject),
    (3, _is_a_timeless_manual),
    (3, lambda file: len(_BLANK.findall(file.prose)) >= 4 and not _is_dated(file)),
    (2, lambda file: len(set(filter(_HEADING_OF_A_MANUAL.match, file.headings))) >= 2),
    (2, lambda file: not _is_named_as_one(file)),
)
