"""An author's notice, at the top of a handoff, that it is obsolete, on hold or finished."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from handoff_lsp.model.handoff import Handoff
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_LINES_SEARCHED = 14
_OBSOLETE = (
    r"(?:obsolete|supersede?d|superceded|deprecated|outdated|out.of.date|stale|archived|historical|retired|abandoned"
    r"|cancell?ed|withdrawn|replaced|consumed|no\ longer\ (?:current|valid|active|accurate|relevant|used|maintained)"
    r"|veraltet|obsol[eè]t[oe]|已过时|已废弃|已过期|已归档|廃止|устарел\w*)"
)
_CLOSED = r"(?:done|resolved|closed|resumed|picked.up|已完成|完了)"
_COMPLETE = r"(?:completed?|finished|shipped|merged)"
_ENDS_THE_WORD = (
    r"(?:\s*(?:$|[.!,;—–()\]，。|]|[:：](?!\ ?(?:`|\S+\.md\W*$))|-\ )"
    r"|\ (?:(?:by|as\ of|on|since|in|and|hand-?off|document|record|snapshot|only)\b|\d))"
)
_THIS_IS = (
    r"this\ (?:hand-?o(?:ff|ver)|document|doc|file|plan|note|work)s?"
    r"\ (?:is|was|has\ been)\ (?:now\ |fully\ |kept\ for\ |an?\ )?"
)
_AS_A_HABIT = r"[^.,;]{0,25}\b(?:each|every|whenever|when|once)\b"
_STATUS = r"(?:hand-?off\ )?(?:status|state|状态)\s*[:：|]\W*"

_SAYS_OBSOLETE = lazy_pattern(
    rf"""
    ^\W*(?:(?:note|warning|important|caution|update)\b[^:]{{0,15}}:\W*|{_STATUS})?{_OBSOLETE}{_ENDS_THE_WORD}
    | \b{_THIS_IS}(?:{_OBSOLETE}|{_CLOSED}|{_COMPLETE})\b(?!{_AS_A_HABIT})
    | ^\W*do\ not\ (?:use|follow|run|execute|resume\ from|act\ on)\ (?:this|the\ (?:plan|steps)\ below)
    | \b(?:kept|preserved|retained)\ (?:only\ )?for\ histor\w+\ (?:reference|record|context)\ only\b
    | (?<!\()\b(?:everything|all\ (?:of\ )?the\ steps)\ below
      \ (?:is|are|has\ been|have\ been)\ (?:now\ )?(?:done|completed?)\b(?![^.]{{0,12}}\b(?:unless|except|but|apart))
    | ^\W*(?:we|i)(?:\ have|['’]ve)?\ (?:abandoned|dropped|scrapped|cancell?ed)\ this\ (?:approach|plan|work|branch)\b
    | (?:^|:)\W*(?:this\ (?:was|is)\ all|all\ of\ this\ (?:is|was|has\ (?:since\ )?been))\ (?:now\ )?(?:done|completed?)
      (?:[.!]|\ in\ (?:pr\ )?\#\d)
    | ^\W*moved\b.{{0,20}}\b(?:current|new)\ hand-?off\ is\b
    | \b(?:ignore|disregard)\ (?:the\ (?:plan|steps|rest)|everything)\ below
    """,
    re.VERBOSE | re.IGNORECASE,
)
# After `On hold:` may come the one thing that is.
_SAYS_TO_WAIT = lazy_pattern(
    rf"""
    ^\W*{_STATUS}on\ hold\b(?!.*\b(?:resumed|lifted|no\ longer)\b)
    | ^(?!\#\#)\W*on\ hold(?:\W*$(?<!:)|[.!]|\W+(?:do\ not|don['’]t|until|waiting|awaiting|pending)\b)
    | ^\#\ .*[(\[]on\ hold[)\]]
    | ^\W*(?:do\ not|don['’]t)\ (?:start|begin|continue|proceed|resume)(?:\ (?:on|with))?
      (?:\ (?:any\ of\ )?this(?:\ work)?)?
      \ (?:yet(?!\ \w)|until\ [^.,]{{1,40}}\ (?:says?|approves|confirms|signs?|agrees|decides|replies))\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TITLE_SAYS_OBSOLETE = lazy_pattern(
    rf"(?:[(\[]|[—–-]\ )\W*(?:{_OBSOLETE}|resolved|closed|do\ not\ use)(?:\W*$|[)\],]|\ (?:by|/|\d))", re.VERBOSE | re.I
)
_QUOTE_SAYS_CLOSED = lazy_pattern(
    rf"^\W*(?:{_CLOSED}|{_COMPLETE})(?:\s*(?:$|[.!—–(]|-\ )|\ (?:on|in|\d))", re.VERBOSE | re.I
)
_LABEL_SAYS_FINISHED = lazy_pattern(rf"^\W*{_STATUS}(?:all\ )?(?:{_CLOSED}|{_COMPLETE})\W*$", re.VERBOSE | re.I)


class Banner(NamedTuple):
    text: str
    """As Markdown."""
    is_obsolete: bool
    """False where it may mean only that the session finished what it set out to do."""
    span: Span | None = None
    """None for one in the front matter."""
    says_to_wait: bool = False


def find_banner(handoff: Handoff) -> Banner | None:
    return handoff.once(_search)


def _search(handoff: Handoff) -> Banner | None:
    found = [*_in_front_matter(handoff), *_in_text(handoff)]
    return max(found, key=lambda banner: (banner.is_obsolete, banner.says_to_wait), default=None)


def is_obsolete(handoff: Handoff) -> bool:
    banner = find_banner(handoff)
    return banner is not None and banner.is_obsolete


def _in_front_matter(handoff: Handoff) -> Iterator[Banner]:
    front_matter = handoff.document.front_matter
    if front_matter is None:
        return
    if successor := front_matter.get("superseded_by", "superseded-by", "replaced_by"):
        yield Banner(f"**Superseded by** {successor}", is_obsolete=True)
    status = (front_matter.get("status", "state") or "").replace("_", " ")
    if re.match(rf"(?xi){_OBSOLETE}|{_CLOSED}\W*$", status):
        yield Banner(f"**Status:** {status}", is_obsolete=True)
    elif _SAYS_TO_WAIT.match(f"Status: {status.replace('-', ' ')}"):
        yield Banner(f"**Status:** {status}", is_obsolete=False, says_to_wait=True)
    elif re.fullmatch(_COMPLETE, status, re.I) and not handoff.format.is_born_complete:
        yield Banner(f"**Status:** {status}", is_obsolete=False)


def _in_text(handoff: Handoff) -> Iterator[Banner]:
    for line in _top_lines(handoff):
        source = line.of(handoff.text).strip()
        text = re.sub(r"\[!\w+\]|[*_~]", "", source[:400])
        is_quote = source.startswith(">")
        says_obsolete = (
            _SAYS_OBSOLETE.search(text)
            or (source.startswith("# ") and _TITLE_SAYS_OBSOLETE.search(text))
            or (is_quote and _QUOTE_SAYS_CLOSED.match(text))
        )
        says_to_wait = bool(_SAYS_TO_WAIT.match(text))
        if says_obsolete or says_to_wait or _LABEL_SAYS_FINISHED.match(text):
            span = _whole_notice(handoff.text, line)
            lines = (each.lstrip("#> ") for each in span.of(handoff.text).split("\n"))
            yield Banner(" ".join(filter(None, lines)), bool(says_obsolete), span, says_to_wait)


def _top_lines(handoff: Handoff) -> Iterator[Span]:
    """Above the first section. That section's own heading may be the notice."""
    document = handoff.document
    top = Span(document.body_start, min(document.body_start + 4000, len(document.text)))
    for line in islice(re.finditer(r"\S.*", document.visible(top)), _LINES_SEARCHED):
        span = Span(top.start + line.start(), top.start + line.end())
        if not line[0].startswith(("- ", "* ", "|")) or "status" in line[0][:20].lower():
            yield span
        if line[0].startswith("##") and words_of(line[0]) != "status":
            return


def _whole_notice(text: str, line: Span) -> Span:
    """A quotation goes on for as long as its lines do."""
    more = re.compile(r"(?:\n>.*){1,6}").match(text, line.end) if text.startswith(">", line.start) else None
    return Span(line.start, more.end()) if more else line
