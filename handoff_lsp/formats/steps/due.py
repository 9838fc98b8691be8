"""Which lists of steps are for now: not waiting, not for someone else, and not overtaken further down."""

from bisect import bisect_right

from handoff_lsp.formats.steps import finished, owners, wording
from handoff_lsp.formats.steps.listing import steps_in
from handoff_lsp.formats.steps.prose import step_in_prose
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import Section, Step
from handoff_lsp.syntax.blocks import Heading
from handoff_lsp.syntax.patterns import lazy_pattern

_PHASE = lazy_pattern(r"(?i)\b(?:phase|step|stage|milestone) (\d+)\b")
_UPDATE = lazy_pattern(
    r"(?i)\W*(?:(?:session \d+ )?(?:update[ds]?|additions)(?= *(?:$|[\W\d]{2}|[\d(*]|:))"
    r"|addendum|revised|correction|later that|updated (?:next steps|plan)|resolution(?=\W*$)"
    r"|hand-?off \((?:updated|continued))\b"
)
_CALLS_OFF = lazy_pattern(
    r"(?i)\b(?:obsolete|supersede[ds]|ignore|no longer|do not|don['’]t|keep it|change of plans?|no further action)\b"
    r"|\b(?:steps?|items?) \d[^.\n]{0,20}\b(?:done|completed?)\b|\bonly [^.\n]{1,60} (?:(?:is|are) left|remains?)\b"
)
_RESOLVED = lazy_pattern(r"(?i)\W*(?:resolved|fixed|closed|solved)(?: \d[\d/.-]+)? ?[:—–-]")
_GIVEN_UP = lazy_pattern(r"(?i)\W*(?:old|abandoned|obsolete|superseded) (?:plan|approach|(?:next )?steps)\b")
_AFTERWARDS = lazy_pattern(r"(?i)\W*after .{1,40} (?:completes|is done|is complete)\W*$")
_LONGEST_UPDATE = 400
_MOST_SECTIONS = 50


def is_due(handoff: Handoff, section: Section) -> bool:
    """False if its steps wait for something, are someone else's, or were overtaken further down."""
    title = wording.plain(section.title)
    # A tick before `Next steps` is only an ornament.
    if (
        wording.awaited_by(title)
        or owners.is_title_for_a_human(title, (each.title for each in handoff.sections_of("next")))
        or finished.is_finished_title(title.lstrip("✅✔✓☑\ufe0f "))
    ):
        return False
    if is_for_another_time(handoff, section.heading.start):
        return False
    return not _is_a_form(handoff, section) and not _is_overtaken(handoff, section)


def is_for_another_time(handoff: Handoff, offset: int) -> bool:
    """Such as the next action of a fault whose heading now says `Resolved`, or one for after the present work."""
    headings = handoff.once(_main_headings)
    above = bisect_right(headings, offset, key=lambda heading: heading.span.start)
    title = headings[above - 1].title if above else ""
    return bool(_RESOLVED.match(title) or _GIVEN_UP.match(title) or _AFTERWARDS.match(title))


def _main_headings(handoff: Handoff) -> list[Heading]:
    return [heading for heading in handoff.document.headings if heading.level <= 2]


def is_a_prompt(handoff: Handoff, section: Section) -> bool:
    return any(section.body == prompt.body for prompt in handoff.sections_of("command"))


def _is_a_form(handoff: Handoff, section: Section) -> bool:
    """A prompt with a blank in it is for any session, and says nothing of this one's work."""
    return is_a_prompt(handoff, section) and any(step.standing == "blank" for step in steps_in(handoff, section))


def _is_overtaken(handoff: Handoff, section: Section) -> bool:
    """By an update that was appended with steps of its own, or by a later heading that ticks its phase off."""
    later = [heading for heading in handoff.document.headings if heading.span.start > section.body.end]
    if phase := _PHASE.search(section.title):
        for heading in later:
            other = _PHASE.search(heading.title)
            if other and int(other[1]) >= int(phase[1]) and finished.is_finished(wording.plain(heading.title)):
                return True
    update = update_after(handoff, section)
    if update is None:
        return False
    has_a_list = any(each.heading.start >= update.span.start for each in handoff.sections_of("next"))
    calls_it_off = _CALLS_OFF.search(handoff.text, update.span.start, update.span.end + _LONGEST_UPDATE)
    return has_a_list or bool(calls_it_off) or step_in_prose(handoff, update.span.start) is not None


def update_after(handoff: Handoff, section: Section) -> Heading | None:
    later = (heading for heading in handoff.document.headings if heading.span.start > section.body.end)
    return next((heading for heading in later if heading.level <= 2 and is_an_update(heading.title)), None)


def is_an_update(title: str) -> bool:
    return bool(_UPDATE.match(title))


def steps_due(handoff: Handoff) -> list[Step]:
    """Those of the sections that wait for nothing and are the receiver's."""
    return [step for section in sections_due(handoff) for step in steps_in(handoff, section)]


def sections_due(handoff: Handoff) -> list[Section]:
    return handoff.once(_sections_due)


def _sections_due(handoff: Handoff) -> list[Section]:
    """Each is compared with all the headings below it, so only the most urgent are looked at."""
    return [section for section in handoff.sections_of("next")[:_MOST_SECTIONS] if is_due(handoff, section)]
