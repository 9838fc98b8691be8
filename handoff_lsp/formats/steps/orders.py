"""Whether a line of English tells someone to do something."""

import re

from handoff_lsp.syntax.patterns import lazy_pattern

_VERB_LIST = """
    acquire activate adapt add address adjust adopt align amend analyse analyze annotate announce answer append apply
    approve archive ask assemble assess assign attach audit automate await back backfill begin benchmark bisect
    brainstorm bring build bump calculate calibrate call capture change check cherry choose clarify clean clear clone
    close collect combine commit compare compile complete compute conduct configure confirm connect consider
    consolidate construct consult continue convert coordinate copy correct cover create curate customize cut debug
    decide decouple decrease dedupe deduplicate define delete deliver deploy deprecate derive describe design destroy
    detect determine develop diagnose dig disable discard discuss dispatch distribute do document download draft drive
    drop edit eliminate embed emit enable encrypt enforce enhance ensure enter erase establish evaluate examine
    execute exercise expand experiment explore export expose extend extract fetch figure file fill finalise finalize
    find finish fix flesh flip follow formalize gather generalize generate get give go handle harden hook identify
    implement import improve incorporate increase ingest initialise initialize inject insert inspect install
    instrument integrate introduce investigate invoke isolate iterate keep kick land launch learn let load locate lock
    look lower make map mark mask measure merge migrate minimize modify monitor move navigate normalize notify observe
    obtain open optimise optimize organize overwrite parse patch pause perform persist pick pin plan polish populate
    port post prepare prioritise prioritize proceed produce profile promote propose prototype prove provide provision
    prune publish pull purge push put raise read rebase reboot rebuild recheck recompile reconcile reconnect record
    recover recreate redeploy redesign redo reduce refactor refine refresh regenerate register reimplement reinstall
    relaunch release reload relocate remove rename reopen reorder reorganize repair repeat replace replicate reply
    report reproduce request rerun research reset resolve restart restore restrict restructure resume retest retire
    retrain retry return reuse revert review revise revisit revoke rework rewrite rotate run sanitize save scaffold scan
    secure seed select send set setup ship shorten simplify simulate solve spawn specify spin split squash stabilize
    stage standardize start stop streamline strengthen strip study submit summarize support sweep switch sync tackle
    tag take teach tell test tidy tighten trace track translate triage trigger trim troubleshoot truncate try tune
    turn tweak unblock unify uninstall update upgrade upload upsert use validate verify visit visualize wait walk
    watch widen wipe wire work wrap write
"""
_VERBS = frozenset(_VERB_LIST.split())
_FIRST_WORD = lazy_pattern(
    r"""
    \W*(?:(?:step|task|priority|phase|p)\s*\d+\w?\W+ | [a-z]?\d+[a-z]?[.):]\s* | [a-z][.)]\s+)?          # its number
    (?:\W*(?:(?:top\ |high\ )?priority|must\ do|todo|urgent|critical|important
      |action|goal|objective|next(?:\ steps?)?)\ ?:)?
    \W*(?:(?:(?:but\ )?first(?:\ of\ all)?|then|now|next|please|remember\ to
      |(?:do\ not|don['’]t)\ forget(?:\ to|:)|before\ (?:you\ do\ )?anything(?:\ else)?),?\ )?
    (?:re-)?(?P<word>[a-z]+)\b(?!:|-ups?\b|\ (?:prs?|issues?|questions?|items?|bugs?):)
    """,
    re.VERBOSE,
)
_NOUN_AND_ITS_VERB = lazy_pattern(
    r"(?i)\W*(?:ship|test|build|release|work|review|design|plan|fix|merge|deploy|file)"
    r"(?: (?!it|what|that|why)\w+)? (?:is|are|was|were)\b"
)
_NAME_OF_A_TOPIC = lazy_pattern(
    r"(?i)\W*(?:debug|test|build|release|deploy|design)"
    r" (?:logging|results|output|status|notes|commands?|coverage):?(?:$| ›)"
)
_FORBIDS = lazy_pattern(r"(?i)\W*do(?: not|n['’]t)\b(?! forget)")
_END_OF_A_CLAUSE = lazy_pattern(r"[.;:,] +| [—–-] ")
_OPENING_CLAUSE = lazy_pattern(r"^(?:After|Before|To|In|On|From) (?:[^,.:]|:(?=\d)){1,60}[,:] ")
_ABOUT_THE_LIST = lazy_pattern(
    r"(?i)\b(?:in (?:\w+ ){0,2}order|the following|these|below|as follows|one of|top to bottom|by priority|whichever)\b"
)
_DESCRIBES = lazy_pattern(r"(?i)\b(?:is|are|was|were|has|have|had|exists?)\b")
_WANTS = lazy_pattern(r"(?i)\b(?:next|needs?|needed|must|should|remain\w*|left|to ?do|goal|task|priority|yet|want)s?\b")


def verb_of(text: str) -> str | None:
    """Its first word after any number or label, if that is a verb."""
    first = _FIRST_WORD.match(text.lower())
    return first["word"] if first and first["word"] in _VERBS else None


def is_imperative(text: str) -> bool:
    if _NOUN_AND_ITS_VERB.match(text) or _NAME_OF_A_TOPIC.match(text):
        return False
    return verb_of(text) is not None and not _FORBIDS.match(text)


def gives_an_order(text: str) -> bool:
    """In any of its sentences, and in enough words to stand without a list below it."""
    sentences = re.split(r"(?<=[.!?]) +", _OPENING_CLAUSE.sub("", text))
    return any(is_imperative(each) and each.count(" ") >= 4 and not is_about_the_list(each) for each in sentences)


def has_an_order_in_it(text: str) -> bool:
    """In any clause, however short: `CI is red; fix it`."""
    return any(map(is_imperative, _END_OF_A_CLAUSE.split(text)))


def asks(text: str) -> bool:
    """Anywhere in it, also after a label."""
    after_a_label = re.split(r"[:：] | [—–] ", text, maxsplit=1)[-1]
    return is_imperative(text) or gives_an_order(text) or gives_an_order(after_a_label)


def only_describes(text: str) -> bool:
    """It says how things stand, and asks for nothing."""
    return bool(_DESCRIBES.search(text)) and not _WANTS.search(text) and not asks(text)


def is_about_the_list(text: str) -> bool:
    return bool(_ABOUT_THE_LIST.search(text))
