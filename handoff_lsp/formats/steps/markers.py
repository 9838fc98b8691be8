"""Where an author says outright what comes first."""

import re
from collections.abc import Iterator

from handoff_lsp.formats.steps import orders, shape, wording
from handoff_lsp.formats.steps.by_number import number_to_start_with, numbers_closed_in
from handoff_lsp.formats.steps.choice import first_of
from handoff_lsp.formats.steps.due import is_an_update, is_for_another_time, sections_due
from handoff_lsp.formats.steps.listing import first_with, is_in_the_footer, number_of, steps_in, steps_within
from handoff_lsp.formats.steps.prose import is_in_an_older_entry, only_points_elsewhere
from handoff_lsp.formats.steps.standing import standing_of_title
from handoff_lsp.formats.steps.text import step_words
from handoff_lsp.formats.vocabulary import match_part
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import Section, Step
from handoff_lsp.syntax.blocks import BOLD_LEVEL, Chunk, Region
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_FIRST = r"""
    (?:(?:the|your)\ )?(?:
        (?:(?:very|exact|immediate|single|concrete|recommended)\ )*
        (?:next|first)\ (?:(?:concrete|immediate)\ )?(?:action|move|task|thing)
      | (?:(?:very|exact|immediate|single)\ )+next\ step | first\ step
      | (?:start|begin|resume|pick\ up|continue)\ (?:here|with|by|from\ here)
      | (?:re-?entry|(?:suggested|recommended)\ starting)\ point
      | pr[oó]xim[ao]\ (?:a[cç][aã]o|acci[oó]n) | prochaine\ action | prossima\ azione | nächste\ aktion
      | check\ (?:this|these)\ first | do\ (?:this\ |these\ )?(?:first|next|now|before\ (?:any|every)\w*)
    )\b
"""
_MARKED_TITLE = lazy_pattern(rf"(?:^|[(—–:-]\ ?)\W*{_FIRST}", re.VERBOSE | re.IGNORECASE)
_MARKED_LINE = lazy_pattern(
    rf"""
    ^[ \t]{{0,3}}(?:[-*>]\ +|\d\.\ +)?[^\w\s`|#\[~✅]{{0,4}}\ ?(?:\*\*)?
    (?: (?:{_FIRST})[^:\n*]{{0,25}}\**[:：]\**[ \t]*\S
      | (?:(?:for\ )?(?:the\ )?next\ session\W{{1,5}})?(?:start|begin)\ (?:with|by)\ \S
      | your\ (?:task|job)(?:\ (?:now|today))?\**:\**[ \t]*\S
    )
    | ^(?:[-*>]\ )?\**(?:but\ first|before\ (?:you\ do\ )?anything(?:\ else)?),
    | (?:^|(?<=[.!]\ ))\*\*(?:start|begin)\ (?:the\ )?next\ session\ (?:by|with)\ \S
    | (?:^|(?<=[.!]\ ))\*\*(?:{_FIRST})[^:*]{{0,70}}:\*\*\s+\S                          # in bold, within a paragraph
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_POINTED_AT = lazy_pattern(
    r"(?i)(?:[(\[←⬅👈▶]|<-|[—–] )\W{0,3}(?:start here|do (?:this )?first|(?:you|we) are here|resume here|next up"
    r"|next\W*$)"
    r"|\. \W{0,2}do this first\W*$"
)
_NAMES_A_PIECE_OF_WORK = lazy_pattern(r"\W*(?:\d+\. )?[^\W\d]+ (?:\d[\w.]{0,4}|[A-Z]\d?)\b ?[:—–-] ")
_RANKING = lazy_pattern(r"(?im)^[#* ]{2,8}(?:priority|recommended|suggested|execution) order\b.{0,40}\n(?=\s*1[.)] )")
_ADVICE_IN_A_LIST = lazy_pattern(r"(?i) *(?:[-*]|\d\.) \**(?:start|begin) with ")
_IS_MEANT = lazy_pattern(r"(?i)[:：]|next session|anything")
_MARKER_LABEL = lazy_pattern(r"^[^:：]{1,40}[:：] *")
_START_HERE = lazy_pattern(r"(?i)start here")
_NAMES_A_DOCUMENT = lazy_pattern(r"[\W\d]*[\w./-]+\.md\b")
_NEXT_ACTION = lazy_pattern(r"<next_action>(?P<action>[^<]{1,3000})</next_action>")
_NOT_WHERE_WORK_IS = ("done", "tried", "decisions", "files", "verify", "success")


def marked_step(handoff: Handoff) -> Step | None:
    due = sections_due(handoff)
    marked = [section for section in due if _MARKED_TITLE.search(section.title[:200])]
    elsewhere = [section for section in handoff.sections if section.part in (None, "task", "status")]
    return (
        _pointed_heading(handoff)
        or _pointed_at(handoff, marked)
        or _under_a_marked_title(handoff, marked)
        or _pointed_at(handoff, due)
        or _pointed_at(handoff, [each for each in elsewhere if _START_HERE.search(handoff.text, *each.body)])
        or _numbered(handoff, due)
        or _ranked(handoff, due)
        or _tagged(handoff)
        or _marked_line(handoff, due)
    )


def names_the_next_steps(section: Section) -> bool:
    match = match_part(words_of(section.title))
    return match is None or (match.strong and match.part == "next")


def _pointed_at(handoff: Handoff, sections: list[Section]) -> Step | None:
    """`← start here`."""
    for section in sections:
        for step in steps_in(handoff, section):
            is_pointed_at = step.standing == "open" and _POINTED_AT.search(step.span.of(handoff.text)[:500])
            if is_pointed_at and not _NAMES_A_DOCUMENT.match(step_words(handoff, step)):
                return step
    return None


def _pointed_heading(handoff: Handoff) -> Step | None:
    """`Phase 4: smoke tests ← next` names the work, whatever stands below it."""
    for heading in handoff.document.headings:
        pointer = _POINTED_AT.search(heading.title[:200]) if heading.level < BOLD_LEVEL else None
        if not (pointer and _NAMES_A_PIECE_OF_WORK.match(heading.title)):
            continue
        if standing_of_title(wording.plain(heading.title)) == "open" and _is_current(handoff, heading.span.start):
            return Step(heading.span, heading.span, "open")
    return None


def _under_a_marked_title(handoff: Handoff, marked: list[Section]) -> Step | None:
    """`Start here` may also head a list of things to read."""
    for section in marked:
        listed = steps_in(handoff, section)
        steps = [step for step in listed if step.standing == "open"]
        if steps and not any(_NAMES_A_DOCUMENT.match(step_words(handoff, step)) for step in (listed[0], steps[0])):
            return first_of(handoff, section, steps)
    return None


def _numbered(handoff: Handoff, due: list[Section]) -> Step | None:
    """`Start with step 2`. Said in the status or in an update, it can only mean a list that has no rival."""
    places = [(section, section) for section in due]
    if len(due) == 1:
        places += [(each, due[0]) for each in handoff.sections if _tells_how_it_stands(each)]
    for place, section in places:
        if number := number_to_start_with(handoff.document.visible(place.body)):
            steps = steps_in(handoff, section)
            return first_with("open", [step for step in steps if number_of(handoff.document, step) == number])
        if place is not section and (step := _after_those_reported_done(handoff, place, section)):
            return step
    return None


def _after_those_reported_done(handoff: Handoff, report: Section, listed: Section) -> Step | None:
    """Above the list, `Steps 1-2 are done` may speak of another one."""
    closed = numbers_closed_in(handoff.document.visible(report.body)) if report.body.start > listed.body.end else set()
    steps = steps_in(handoff, listed) if closed else []
    if not steps or number_of(handoff.document, steps[0]) not in closed:
        return None
    return first_with("open", [step for step in steps if number_of(handoff.document, step) not in closed])


def _tells_how_it_stands(section: Section) -> bool:
    return section.part == "status" or not section.title or is_an_update(section.title)


def _ranked(handoff: Handoff, due: list[Section]) -> Step | None:
    """`Priority order`, below the steps that it ranks."""
    for section in due[:1]:
        if ranking := _RANKING.search(handoff.text, *section.body):
            return first_with("open", steps_within(handoff.document, Span(ranking.end(), section.body.end)))
    return None


def _tagged(handoff: Handoff) -> Step | None:
    for (span,) in handoff.document.scan(_scan_next_actions):
        if not is_in_an_older_entry(handoff, span.start):
            steps = steps_within(handoff.document, span)
            return None if steps and steps[0].standing == "nothing" else first_with("open", steps)
    return None


def _scan_next_actions(chunk: Chunk) -> Iterator[Region]:
    return (Region(Span(*tag.span("action"))) for tag in _NEXT_ACTION.finditer(chunk.prose))


def _marked_line(handoff: Handoff, due: list[Section]) -> Step | None:
    for (span,) in handoff.document.scan(_scan_marked_lines):
        home = _home_of(handoff, span)
        if _is_for_now(handoff, span, home, due) and not _is_advice(span.of(handoff.text), home):
            step = _step_at(handoff, span, home)
            if step and step.standing == "open" and _is_worth_naming(handoff, step, due):
                return step
    return None


def _is_worth_naming(handoff: Handoff, marked: Step, due: list[Section]) -> bool:
    """Far from the list, `Next action: backend work` only sums it up. It takes an order to overrule the list."""
    text = step_words(handoff, marked)
    if only_points_elsewhere(text):
        return False
    action = _MARKER_LABEL.sub("", text)
    is_an_order = orders.has_an_order_in_it(action) and orders.verb_of(action) not in ("wait", "await")
    elsewhere = (section for section in due[:1] if not section.body.holds(marked.span.start))
    rivals = (step for section in elsewhere for step in steps_in(handoff, section))
    return is_an_order or not any(step.standing == "open" and shape.is_plainly_a_step(handoff, step) for step in rivals)


def _home_of(handoff: Handoff, marker: Span) -> Section | None:
    """An order below the last rule signs the handoff off, whichever section came last."""
    line = wording.plain(handoff.document.lines.span_at(marker.start).of(handoff.text))
    signs_off = is_in_the_footer(handoff.text, marker.start) and orders.is_imperative(line.partition(":")[2])
    return None if signs_off else handoff.section_at(marker.start)


def _is_current(handoff: Handoff, offset: int) -> bool:
    return not (is_in_an_older_entry(handoff, offset) or is_for_another_time(handoff, offset))


def _is_for_now(handoff: Handoff, line: Span, home: Section | None, due: list[Section]) -> bool:
    if not _is_current(handoff, line.start):
        return False
    if home and home.part == "verify" and "anything" in line.of(handoff.text).lower():
        return True  # `Before anything else, run the tests`
    return home is None or (home in due if home.part == "next" else home.part not in _NOT_WHERE_WORK_IS)


def _is_advice(marker: str, home: Section | None) -> bool:
    """In a list, or outside the steps, `Start with` may be about anything. Only a label is sure to be meant."""
    is_among_the_steps = home is not None and home.part in ("next", "command")
    return bool(_ADVICE_IN_A_LIST.match(marker)) or not (_IS_MEANT.search(marker) or is_among_the_steps)


def _step_at(handoff: Handoff, line: Span, home: Section | None) -> Step | None:
    """Inside a list of steps, a marker counts only if it is a step of its own, and not a detail of one."""
    if home and home.part == "next":
        steps = steps_in(handoff, home)
        own = next((step for step in steps if step.span.start == line.start), None)
        around = next((step for step in steps if step.extent.holds(line.start)), None)
        # A bold label right below a list was meant to stand alone, though Markdown joins it to the last item.
        if own or around is None or around.standing == "done" or not handoff.text.startswith("**", line.start):
            return own
    last = home.body.end if home else len(handoff.text)
    end = handoff.text.find("\n\n", line.start, last)
    return next(iter(steps_within(handoff.document, Span(line.start, last if end < 0 else end))), None)


def _scan_marked_lines(chunk: Chunk) -> Iterator[Region]:
    return (Region(Span(*line.span())) for line in _MARKED_LINE.finditer(chunk.visible))
