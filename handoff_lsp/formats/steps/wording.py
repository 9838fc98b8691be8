"""Whether a line is a step for now. Each function takes one line of text, without emphasis."""

import re

from handoff_lsp.formats.steps.orders import has_an_order_in_it, is_imperative
from handoff_lsp.syntax.patterns import lazy_pattern

_CONDITION = lazy_pattern(
    r"(?i)\W*(?:only (?:do (?:these|this) )?)?(?:if|unless|otherwise|in case|once|should (?:it|the|this))\b(?!-)"
)
_IF_WILLING = lazy_pattern(
    r"(?i)\W*if (?:you (?:are |want to )?)?(?:continu|resum|pick|start)"
    r"|\W*(?:if you have(?: not|n['’]t)|unless told otherwise|once you(?: are|['’]re) in)\b"
    r"|\W*if [^,]{1,40}\b(?:picks? \w+ up|takes? over),"
    r"|\W*if [^,:]{0,50}\b(?:picking (?:\w+ )?up|taking over|restarting|resum\w+|continu\w+ (?:this|the|work|from|dev))"
    r"|\W*if (?:you(?: are|['’]re) (?:a |the )?(?:new|next)"
    r"|(?:new |more |further )?(?:work|development) (?:starts|continues))"
)
_AFTER = lazy_pattern(r"(?i)\b(?:after|once|après|después de|depois de) (?P<what>[^():]+)")
_AFTER_A_BREAK = lazy_pattern(
    r"(?i)\W*(?:the |a |this )?(?:restart|resum|reboot|compact|clear|context|hand-?off|session|break|reading|relan)"
)
_FOR_LATER = (
    r"(?:optional|later|future|someday|deferred|parked|blocked|on\ hold|backlog|nice.to.have|long.term|low.priority"
    r"|out\ of\ scope|not\ now)"
)
_PUT_OFF = lazy_pattern(
    rf"""
    ^\W*(?:optionally\b | alternatively\b
      | {_FOR_LATER}(?:$|\ ?[:：,.)\]—–(/]|\ -\ |\ (?:on|by|until)\b))                           # Later: …
    | [(\[](?:optional|later|deferred|parked|blocked|on\ hold)(?:[)\],;]|\ (?:on|by|until|to|for|but|[—–-])\ )
    | (?:[—–:;]|\ -)\ (?:deferred|parked|blocked|on\ hold)(?:$|[.,;]|\ (?:on|by|until)\b)
    | ^\W*if\ (?:(?:there\ is|you\ have)\ time|time\ (?:permits|allows)|desired|wanted|you\ (?:like|want|wish)|ever)\b
    | \((?:when|once)\ (?:available|ready)\)
    | \((?:only\ (?:after|once|if|when)\ |after\ (?:step\ |item\ )?\#?\d)
    | \b(?:once|after)\ \w+\ (?:signs\ off|approves)\b
    | \b(?:when|once)\ (?:upstream\ )?(?:\w+\ )?\#\d+\ (?:closes|lands|ships|is\ (?:fixed|closed|released))\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NAMES_A_FEATURE = lazy_pattern(
    r"(?i)\W*(?:(?:blocked|optional|deferred|future) (?:users?|accounts?|fields?|arguments?|param\w+|loading|dates?)"
    r"|low.priority queue)\b"
)
_OPTIONAL_FIELD = lazy_pattern(r"(?i)\b(?:field|argument|param(?:eter)?|column|prop|flag)s? \(optional\b")
_TITLE_FOR_LATER = lazy_pattern(rf"\W*{_FOR_LATER}\b|.*[(\[](?:optional|later|parked|blocked)\b", re.VERBOSE | re.I)
_CARRIED_OVER = lazy_pattern(r"(?i)\bdeferred (?:from|last)\b")
_RULED_OUT = lazy_pattern(
    r"(?i)\b(?:out.of.scope|not planned|(?:intentionally|deliberately) (?:not|left|deferred|still))\b"
)
_NOT_PLANNED = lazy_pattern(r"(?i)\b(?:nice.to.haves?|optional|future|deferred|cosmetic)\b")
_FAR_OFF = lazy_pattern(r"(?i)\W*next (?:month|quarter|year)\b")
_PROHIBITION = lazy_pattern(
    r"(?i)\W*(?:do not|don['’]t|never|n\.?b\.?|important|caution"
    r"|(?:note|tip|warning|reminder)(?! (?!that|to|for|on|about)[a-z]+:))\b"
)
_LEAVES_BE = lazy_pattern(r"(?i)\W*leave\b[^.;]{1,60}\b(?:running|alone|as (?:it )?is|untouched|in place)\b")
_ONLY_A_FILE = lazy_pattern(r"`?[\w./\[\]{}*-]+\.[a-z]{1,5}`?(?: \([^()]*\))?|`?[\w./-]+\.md`? [—–-] .*|`[\w./-]+/`")
_NOTHING = lazy_pattern(
    r"""
    \W*(?:none|nothing|n/a|unknown|your\ choice|up\ to\ you|(?:we.re\ )?all\ done(?:\ here)?|[无無]|なし|없음
      |keine|ningun[oa]|nenhuma?|nada|aucune?|rien|нет)\b
      (?:\W*$|\s*[.,;—–(-]|\ (?:yet|from\ (?:my|our)\ \w+|(?:on|for|in)\ this\ \w+
      |known|currently|left|queued|pending|remain\w*
      |open|outstanding|further|to\ do|for\ now|planned|required|until|unless|needed|right\ now|more|else
      |is\ (?:left|pending|queued|open|needed|required|planned)))
    | \W*(?:there\ (?:is|are)\ )?no\ (?:\w+\ ){0,2}(?:steps?|actions?|tasks?|to-?dos?|work|items?|follow-?ups?)\b
    | [^.。]{0,20}(?:작업|태스크|할\ 일)\ 없음 | \W*(?:暂无|暫無|特になし|[无無没沒]有?待[处處办辦])
    | (?:\w+:\ )?ready\ for\ (?:the\ )?(?:new|next)\ (?:work|features?|tasks?)\W*$
    | \W*(?:all|everything)\ (?:\w+\ ){0,3}(?:done|completed?|finished|shipped)\W*$
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NOTHING_OF_ONE_KIND = lazy_pattern(
    r"(?i)\W*(?:no (?:\w+ ){0,2}(?:blockers?|bugs)\b|nothing blocking\b"
    r"|nothing (?:left|to do|left to do) (?:on|in) the \w)"
)
_HOLDS_BACK = lazy_pattern(
    r"(?i)\W*(?:do not|don['’]t) (?:start|begin|do|run|proceed with) (?:on )?(?:any|these|the (?:steps|following))"
)
_WARNS_OF = lazy_pattern(r"(?i)(?:\bavoid|\b(?:do not|don['’]t|never) (?:repeat|run|do|use)(?: \w+){0,2}):?$")
_TELLS_WHAT_HAPPENS = lazy_pattern(
    r"(?i)\W*(?:(?:this|that|it)(?: \w+)? will|I will|expected(?: \w+)?|you should see"
    r"|我[会會]|(?:recent|relevant) commits\b.*)[:：]"
)
_OPTIONAL_ASIDE = lazy_pattern(r"(?i)\([^()]*\boptional\)")
_LABEL = lazy_pattern(r"[A-Za-z]+(?: [a-z]+){0,2}(?: \([^()]*\))?")
_BACKGROUND = lazy_pattern(r"(?i)\W*(?:current (?:state|status)|context|background|overview|why|warum|rationale)\W*")
_URGENCY = lazy_pattern(
    r"(?i)\bP(?P<number>[0-4])\b|"
    r"(?:^\W*|[(\[·] ?|\bpriority: )(?P<word>urgent|critical|high|medium|low)(?: priority)?(?:$| ?[)\]:·])"
)
_URGENCY_WORDS = {"urgent": 0, "critical": 0, "high": 1, "medium": 2, "low": 3}
_FACT = lazy_pattern(
    r"""
    \W*(?:(?:current|git|working|active|last|latest|base|target|estimated|est\.|session|production|open|total|test|build)
      \ (?:\w+\ ){0,2}
      |[\w/-]+`\ )?
    (?:branch|commit|head|date|updated|status|state|repo(?:sitory)?|owner|author|priority|pr|issue|ticket|worktree|directory
      |dir|path|files?|context|background|why|reason|time|effort|estimate|version|session|phase|blockers?|dependencies
      |prerequisites?|location|spec|plan|reference|see|source
      |next\ (?:agent|owner)|type|trigger|based\ on|duration|prs|merge|coverage|modules?|targets?|assignee|scope)
    \s*[:：]\s*\S
    """,
    re.VERBOSE | re.IGNORECASE,
)
_POINTER = lazy_pattern(
    r"(?i)\W*see .{0,60}\b(?:section|above|below)\b.{0,30}|\W*(?:copy|paste)\b.{0,12}\b(?:this|the following)\b.{0,60}"
    r"|\W*copy[-/ ]paste\b.{0,60}:|\W*(?:good luck|thanks|thank you|happy coding)\b.{0,60}"
    r"|\([^()]{20,200}\)"
)
_FIELD_WITH_NOTHING = lazy_pattern(r"(?i)[^:：]{1,20}[:：] ?(?:none|n/a|[无無]|なし|없음)(?P<rest>\W.*|$)")
_NUMBERED = lazy_pattern(
    r"(?i)\W*(?:(?:step|task|issue|bug|prio\w*|pass?o|schritt|étape)\s*#?|[a-z])?\d+(?:[a-z]|st|nd|rd|th)?\b"
    r"(?! \w+s:$)\W+\w"  # `5 tabs:` is a count
)
_GROUP_TITLE = lazy_pattern(
    r"(?i)\W*(?:immediate(?:ly)?|urgent|critical|high|medium|short|near|now|today|must|should|required|recommended|top)\b"
    r"|\W*(?:(?:priority|p|tier|wave) ?\d\W*(?:\(.*|high.*|critical.*|immediate.*)?|priority\W*)$"
)


def plain(text: str) -> str:
    """Without emphasis and an open box. A tick stays."""
    return re.sub(r"^(?:\[ \]|[☐⬜🔲•▸])\s*", "", text[:1000].replace("**", "").strip())


def is_numbered(title: str) -> bool:
    return bool(_NUMBERED.match(title))


def is_an_option(text: str) -> bool:
    return bool(re.match(r"(?i)\W*option [a-e1-5]\W+\w", text))


def is_conditional(text: str) -> bool:
    return bool(_CONDITION.match(text)) and not _IF_WILLING.match(text)


def awaited_by(title: str) -> str | None:
    """`testing`, for `What to do after testing`. A new session is after a restart already."""
    after = _AFTER.search(title)
    return after["what"].strip(" .") if after and not _AFTER_A_BREAK.match(after["what"]) else None


def limits_its_step(text: str) -> bool:
    return bool(re.match(r"(?i)\W*(?:(?:but )?only|unless|never|do not|don['’]t)\b", text))


def warns_of(lead_in: str) -> bool:
    """Such as `Things to avoid:`. What follows is not to be done."""
    return bool(_WARNS_OF.search(lead_in) or _TELLS_WHAT_HAPPENS.fullmatch(lead_in))


def is_only_a_label(text: str) -> bool:
    """Such as `Backend` or `Not now`."""
    return bool(_LABEL.fullmatch(text))


def holds_the_list_back(text: str) -> bool:
    return bool(_HOLDS_BACK.match(text))


def priority_of(text: str) -> int | None:
    """From 0, for the most urgent."""
    found = _URGENCY.search(text)
    if found is None:
        return None
    return int(found["number"]) if found["number"] else _URGENCY_WORDS.get(found["word"].lower())


def is_put_off(text: str) -> bool:
    return bool(_PUT_OFF.search(_OPTIONAL_FIELD.sub("field (", text)))


def heads_what_is_put_off(title: str) -> bool:
    return bool(is_put_off(title) or _TITLE_FOR_LATER.match(title)) and not _only_sounds_put_off(title)


def _only_sounds_put_off(title: str) -> bool:
    return bool(_CARRIED_OVER.search(title) or _NAMES_A_FEATURE.match(title))


def heads_what_is_ruled_out(title: str) -> bool:
    return bool(_RULED_OUT.search(title)) and "next" not in title.lower() and not is_imperative(title)


def heads_what_is_not_planned(title: str) -> bool:
    """Such as `Future work`, but not `Next steps / future work`."""
    if _only_sounds_put_off(title):
        return False
    is_far_off = bool(_FAR_OFF.match(title) or _OPTIONAL_ASIDE.search(title))
    return is_far_off or (bool(_NOT_PLANNED.search(title)) and "next" not in title.lower() and not is_imperative(title))


def heads_the_background(title: str) -> bool:
    """Such as `Current state`, below `Next steps`."""
    return bool(_BACKGROUND.fullmatch(title))


def is_a_remark(text: str) -> bool:
    """A warning, or a label such as `Branch: main`."""
    fact = _FACT.match(text)
    if fact and not text.lower().startswith("open pr:"):  # an order, unlike `Open PRs:`
        return not is_imperative(text[fact.end() - 1 :])
    if field := _FIELD_WITH_NOTHING.match(text):
        return not has_an_order_in_it(field["rest"])
    if _NOTHING_OF_ONE_KIND.match(text) or _LEAVES_BE.match(text):
        return not has_an_order_in_it(text)
    return bool(_POINTER.fullmatch(text)) or (bool(_PROHIBITION.match(text)) and not is_imperative(text))


def is_only_a_file(text: str) -> bool:
    return bool(_ONLY_A_FILE.fullmatch(text))


def says_nothing_is_left(text: str) -> bool:
    return bool(_NOTHING.match(text)) and not _NOTHING_OF_ONE_KIND.match(text)


def is_a_group_title(title: str) -> bool:
    return bool(_GROUP_TITLE.match(title)) and not (":" in title.rstrip(":") and is_imperative(title))


def heads_what_works(title: str) -> bool:
    return bool(re.match(r"(?i)\W*what(?:['’]s| is)? (?:already )?work(?:s|ing)\b", title))


def is_a_list_to_read(title: str) -> bool:
    return bool(
        re.search(
            r"(?i)^\W*(?:read first|(?:key |relevant )?(?:files|references|context|background))\W*$"
            r"|\bto (?:read|load)\W*$|^\W*read (?:these|the following|in (?:this )?order)\b",
            title,
        )
    )
