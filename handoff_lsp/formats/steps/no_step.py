"""The strategies that say why there is no step to do first."""

from handoff_lsp.formats.banner import find_banner, is_obsolete
from handoff_lsp.formats.parts import section_text
from handoff_lsp.formats.steps import finished, owners, wording
from handoff_lsp.formats.steps.due import steps_due, update_after
from handoff_lsp.formats.steps.listing import first_with, next_steps, steps_in, steps_within
from handoff_lsp.formats.steps.text import step_words
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import First, Section, Step
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.secrets import excerpt

_STUB = lazy_pattern(
    r"(?i)auto(?:matically)?[- ]?(?:generated|saved|captured)|generated (?:automatically|by .{0,30}hook)"
)
_SAYS_ONLY_GO_ON = lazy_pattern(r"(?i)(?:review [\w ]{1,40} and )?(?:continue|resume)(?: (?:the )?work(?:ing)?)?\.?")
_TITLE_OF_A_FAULT = lazy_pattern(
    r"(?i)\W*(?:the |current )?(?:problem|bug|failure|(?:what.s )?(?:failing|broken))s?\W*"
)
_STILL_FAILS = lazy_pattern(r"(?i)\b(?:is|are) (?:still )?(?:red|broken|failing|down)\b|\bfails\b")
_STILL_OPEN = lazy_pattern(r"(?i)\b(?:must|still|needs?)\b|\?")
_LONGEST_STUB = 1500


def obsolete(handoff: Handoff) -> First | None:
    if is_obsolete(handoff):
        reason = "nothing from this handoff. Its author says that it no longer applies."
        return First(None, reason, is_idle=not _open_steps(handoff))
    return None


def on_hold(handoff: Handoff) -> First | None:
    banner = find_banner(handoff)
    if banner is None or not banner.says_to_wait:
        return None
    step = first_with("open", steps_due(handoff))
    after_that = " After that:" if step else ""
    return First(None, f"nothing yet. Its author says to wait, so check whether that still holds.{after_that}", step)


def unclear_order(handoff: Handoff) -> First | None:
    log = handoff.reading.log
    if log is None or log.newest is None or not log.is_unclear:
        return None
    has_steps_outside = any(not log.newest.span.holds(step.span.start) for step in _open_steps(handoff))
    if has_steps_outside or not (_open_steps(handoff) or log.older[0].next_steps):
        return None
    titles = f'"{excerpt(log.newest.title, 60)}" or "{excerpt(log.older[0].title, 60)}"'
    return First(None, f"unclear. Nothing says which entry is newer, {titles}. Read both.")


def nothing_is_left(handoff: Handoff) -> First | None:
    steps = [step for step in next_steps(handoff) if step.standing != "remark"]
    if steps and steps[0].standing == "nothing":
        said = step_words(handoff, steps[0])
        if "unknown" not in said.lower()[:10]:
            has_more = first_with("open", steps) or first_with("later", steps) or " until " in said
            return First(None, "nothing. The handoff says:", steps[0], is_idle=not has_more)
    if steps and all(step.standing == "done" for step in steps):
        return First(None, "nothing. Every step is marked as done.", is_idle=not _has_loose_ends(handoff))
    return None


def _has_loose_ends(handoff: Handoff) -> bool:
    blockers = (section_text(handoff, section) for section in handoff.sections_of("blockers"))
    is_uncommitted = any("uncommitted" in section.title.lower() for section in handoff.sections)
    faults = (section_text(handoff, each) for each in handoff.sections if _TITLE_OF_A_FAULT.fullmatch(each.title))
    return (
        any(map(_STILL_FAILS.search, faults))
        or is_uncommitted
        or "[ ]" in handoff.text
        or any(map(_STILL_OPEN.search, blockers))
    )


def not_the_receivers(handoff: Handoff) -> First | None:
    steps = next_steps(handoff)
    lists = [*handoff.sections_of("next"), *handoff.sections_of("blockers")]
    theirs = (each for each in lists if owners.is_title_for_a_human(wording.plain(each.title)))
    under_their_title = (step for section in theirs for step in steps_in(handoff, section))
    if step := first_with("others", steps) or first_with("open", under_their_title):
        return First(None, "nothing of your own. This is someone else's to do:", step)
    for section in handoff.sections_of("next"):
        if awaited := wording.awaited_by(section.title):
            return First(None, f"nothing yet. Its steps are for after {excerpt(awaited, 80)}.")
    if first_with("waiting", steps):
        return First(None, "nothing yet. Each of its steps depends on a condition; read them below.")
    return None


def only_how_to_start(handoff: Handoff) -> First | None:
    if step := first_with("routine", steps_due(handoff)):
        return First(None, "the handoff names no work, only how to get started:", step)
    return None


def only_before_an_update(handoff: Handoff) -> First | None:
    for section in handoff.sections_of("next"):
        update, step = update_after(handoff, section), first_with("open", steps_in(handoff, section))
        if update and step:
            reason = f'read "{excerpt(update.title, 60)}". The step from before it may no longer apply:'
            return First(None, reason, step)
    return None


def only_in_an_older_entry(handoff: Handoff) -> First | None:
    log = handoff.reading.log
    if log is None or (log.newest is None and not log.older[0].next_steps):
        return None
    entry = log.older[0]
    for body in entry.next_steps:
        if step := first_with("open", steps_within(handoff.document, body)):
            older = f'An older one ("{excerpt(entry.title, 60)}"), which may no longer apply, said:'
            return First(None, f"the newest entry names no step. {older}", step)
    return First(None, "the newest entry names no step.")


def not_written(handoff: Handoff) -> First | None:
    if is_blank_template(handoff):
        return First(None, "nothing. The handoff is a template that has not been filled in.", is_idle=True)
    if is_a_stub(handoff):
        return First(None, "nothing. The handoff is an auto-generated stub that names no step.", is_idle=True)
    return None


def marked_finished(handoff: Handoff) -> First | None:
    says_so = any(finished.is_finished(wording.plain(section.title)) for section in handoff.sections_of("status"))
    if says_so or find_banner(handoff):
        return First(
            None, "nothing. The work is marked as finished, and no step is named.", is_idle=not _has_loose_ends(handoff)
        )
    return None


def unreadable(handoff: Handoff) -> First | None:
    read_data = handoff.format.read_data
    fault = read_data(handoff.text).fault if read_data else None
    return First(None, f"unclear, so read the text below. {fault.message}") if fault else None


def is_a_stub(handoff: Handoff) -> bool:
    return len(handoff.text) < _LONGEST_STUB and bool(_STUB.search(handoff.text)) and not _has_work(handoff)


def _has_work(handoff: Handoff) -> bool:
    return any(not _SAYS_ONLY_GO_ON.fullmatch(step_words(handoff, step)) for step in _open_steps(handoff))


def is_blank_template(handoff: Handoff) -> bool:
    """No step is written, and most sections hold nothing but template text."""
    if _open_steps(handoff):
        return False
    sections = [section for section in handoff.sections if section.part][:12]
    blank = [section for section in sections if _is_unwritten(handoff, section)]
    return len(blank) * 2 > len(sections)


def _is_unwritten(handoff: Handoff, section: Section) -> bool:
    standings = [step.standing for step in steps_in(handoff, section) if step.standing != "remark"]
    if not standings:
        is_empty = not handoff.document.visible(section.body).strip("-*[] \n1234567890.")
        return is_empty and handoff.reading.log is None  # a log's entries are read apart from their section
    return standings.count("blank") * 2 > len(standings)


def _open_steps(handoff: Handoff) -> list[Step]:
    return [step for step in next_steps(handoff) if step.standing == "open"]
