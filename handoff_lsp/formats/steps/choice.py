"""Which of a section's open steps comes first. Mostly it is the one at the top."""

from collections.abc import Callable

from handoff_lsp.formats.steps import orders, shape, wording
from handoff_lsp.formats.steps.due import is_a_prompt
from handoff_lsp.formats.steps.listing import number_of
from handoff_lsp.formats.steps.text import step_words
from handoff_lsp.formats.vocabulary import Urgency, is_plainly_next, match_part, urgency
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.model.parts import Section, Step
from handoff_lsp.syntax.blocks import BOLD_LEVEL
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_MOST_COMPARED = 30
_NEEDS_ANOTHER = lazy_pattern(r"(?i)\b(?:needs|requires|after|depends on) (?:step |item |#)\d")
_RECOMMENDED = lazy_pattern(r"(?i)(?:[(\[⭐—–]|- )\W{0,3}(?:recommended|preferred)\b")
_CHOSEN = lazy_pattern(r"(?i)(?:[(\[—–]|- )\W{0,3}(?:user(?:['’]s)? )?(?:chosen?|choice|selected|approved|picked)\b")
_OPTION_TAKEN = lazy_pattern(
    r"(?im)^\W*(?:recommendation|decision|(?:the user|we) (?:picked|chose)|go with)\W{1,6}(?P<option>option [a-e1-5])\b"
)
_DEPENDS_ON = lazy_pattern(r"(?i)\((?:depends on|needs|requires) (?:step |item |#)?(?P<number>\d{1,2})\)")
_DO_BEFORE = lazy_pattern(r"\b[Dd]o this before (?:you |the )?(?P<what>\w+)")
_REJECTED = lazy_pattern(r"(?i)\b(?:rejected|declined|vetoed|ruled out)\b")
_AND = lazy_pattern(r" (?:and|y|e|et|und|[&/+]) |[、与與和及]")
_PROPOSES = lazy_pattern(r"(?i)next,? \w|下一步|建[议議]|次[はに]|다음")
_LABEL = lazy_pattern(r"(?P<label>[^:：.]{1,80})[:：]")
_LABEL_ON_ITS_OWN = lazy_pattern(r"(?m)^(?:- )?\**(?P<label>[^\n:：.#]{2,50})[:：]\**$|^#{2,4} (?P<title>.{2,50})$")
_TITLE_WITH_A_SUBJECT = lazy_pattern(r"(?P<label>[^:：—–(]{1,40})(?P<joint>[:：—–]) ?(?P<subject>\W*[^\W\d].*)")


def first_of(handoff: Handoff, section: Section, steps: list[Step]) -> Step:
    """`steps` are the section's open ones."""
    inner = _under_an_inner_heading(handoff, section, steps) or _under_an_inner_label(handoff, section, steps)
    steps = (inner or steps)[:_MOST_COMPARED]
    for pick in _PICKS:
        if step := pick(handoff, section, steps):
            return step
    return steps[0]


def heading_to_name(handoff: Handoff, step: Step) -> str | None:
    """A line under `Known gaps` may be no step at all, so the receiver is told where it stands."""
    section = handoff.section_at(step.span.start)
    if handoff.strict or section is None or not section.title or orders.asks(step_words(handoff, step)):
        return None
    return None if is_plainly_next(words_of(section.title)) else section.title.replace("**", "").strip(": ")


def as_its_heading(section: Section, top: Step) -> Step | None:
    """If the heading names the work. `top` is the first thing below it."""
    return _as_a_step(section) if _subject_of(section, top) else None


def below_its_label(handoff: Handoff, section: Section, steps: list[Step]) -> list[Step]:
    """Those of the steps that follow a line such as `What's left:`, if there is one below the first."""
    for label in _LABEL_ON_ITS_OWN.finditer(handoff.text, steps[0].span.end, section.body.end) if steps else ():
        words = words_of(label["label"] or label["title"])
        match = match_part(words)
        heads_the_steps = match and match.part == "next" and urgency(words, match.strong) <= Urgency.REMAINING
        if heads_the_steps or words.endswith("focus on"):
            return [step for step in steps if step.span.start >= label.start()]
    return []


def _under_an_inner_heading(handoff: Handoff, section: Section, steps: list[Step]) -> list[Step]:
    """`Remaining work` may have a subsection `Next steps`."""
    for heading in () if is_plainly_next(words_of(section.title)) else handoff.document.headings:
        is_inside = section.body.holds(heading.span.start) and heading.level < BOLD_LEVEL
        if is_inside and urgency(words_of(heading.title), strong=True) == Urgency.NEXT:
            return [step for step in steps if step.span.start >= heading.span.start]
    return []


def _under_an_inner_label(handoff: Handoff, section: Section, steps: list[Step]) -> list[Step]:
    """After some lines on how things stand, `Next actions:` heads the steps themselves."""
    if shape.is_plainly_a_step(handoff, steps[0]) and not is_a_prompt(handoff, section):
        return []
    return below_its_label(handoff, section, steps)


def _most_urgent(handoff: Handoff, section: Section, steps: list[Step]) -> Step | None:
    """By labels such as `P0`, if the first step has one."""
    texts = [step_words(handoff, step) for step in steps]
    priorities = [wording.priority_of(text) for text in texts]
    if priorities[0] is None or any(map(_NEEDS_ANOTHER.search, texts)):
        return None
    return steps[priorities.index(min(each for each in priorities if each is not None))]


def _order_in_the_heading(handoff: Handoff, section: Section, steps: list[Step]) -> Step | None:
    """Below `Next: back up the database`, what is no step of its own only says how."""
    top = steps[0]
    subject = _subject_of(section, top)
    if not (subject and orders.is_imperative(subject)):
        return None
    stands_alone = shape.is_plainly_a_step(handoff, top) or shape.is_a_box(handoff, top)
    return _as_a_step(section)._replace(detail=top.span) if shape.is_prose(handoff, top) or not stands_alone else None


def _recommended(handoff: Handoff, section: Section, steps: list[Step]) -> Step | None:
    if not wording.is_an_option(step_words(handoff, steps[0])):
        return None
    options = [step for step in steps if wording.is_an_option(step_words(handoff, step))]
    standing = [step for step in options if not _REJECTED.search(step.span.of(handoff.text))]
    marked = (step for mark in (_CHOSEN, _RECOMMENDED) for step in standing if mark.search(step.span.of(handoff.text)))
    if named := _OPTION_TAKEN.search(section.body.of(handoff.text)):
        taken = (step for step in standing if named["option"].lower() in step_words(handoff, step).lower()[:15])
        return next(taken, None)
    return next(marked, None)


def _what_the_top_depends_on(handoff: Handoff, section: Section, steps: list[Step]) -> Step | None:
    """`Build the page (depends on 2)`, or a later `Fix it (do this before deploying)`."""
    top = step_words(handoff, steps[0])
    if needed := _DEPENDS_ON.search(top):
        return next((step for step in steps[1:] if number_of(handoff.document, step) == needed["number"]), None)
    verb = orders.verb_of(top)
    if verb is None:
        return None
    before = ((step, _DO_BEFORE.search(step_words(handoff, step))) for step in steps[1:])
    return next((step for step, said in before if said and said["what"].startswith(verb.rstrip("e"))), None)


def _assigned(handoff: Handoff, section: Section, steps: list[Step]) -> Step | None:
    """A prompt sets the scene before it says `Your task`."""
    assigned = (step for step in steps if shape.is_assigned(handoff, step))
    return next(assigned, None) if shape.is_prose(handoff, steps[0]) else None


def _plain_step_at_the_top(handoff: Handoff, section: Section, steps: list[Step]) -> Step | None:
    return steps[0] if shape.is_plainly_a_step(handoff, steps[0]) else None


def _labelled_as_next(handoff: Handoff, section: Section, steps: list[Step]) -> Step | None:
    """Under a heading such as `Status and next step`."""
    opening, *rest = _AND.split(section.title, maxsplit=1)
    if not rest or _names_what_is_next(opening):
        return None
    labels = ((step, _LABEL.match(step_words(handoff, step))) for step in steps)
    labelled = (step for step, label in labels if label and _names_what_is_next(label["label"]))
    return next(labelled, None) or next((step for step in steps if _PROPOSES.match(step_words(handoff, step))), None)


def _start_of_a_sequence(handoff: Handoff, section: Section, steps: list[Step]) -> Step | None:
    """Prose, fields, code or a table above a numbered list are its background."""
    if shape.is_a_plain_bullet(handoff, steps[0]):
        return None
    start = next((step for step in steps if shape.begins_a_sequence(handoff, step)), None)
    is_under_another_heading = start and "\n#" in handoff.document.visible(Span(steps[0].extent.end, start.span.start))
    return None if is_under_another_heading and not shape.is_prose(handoff, steps[0]) else start


def _subject_of_the_heading(handoff: Handoff, section: Section, steps: list[Step]) -> Step | None:
    """A list says more than its heading, unless it only has fields or rows."""
    is_right_below = "\n#" not in handoff.text[section.heading.end : steps[0].span.start]
    if shape.is_a_plain_bullet(handoff, steps[0]) or not (is_right_below or shape.is_prose(handoff, steps[0])):
        return None
    step = as_its_heading(section, steps[0])
    return step._replace(detail=steps[0].span) if step else None


def _after_a_description(handoff: Handoff, section: Section, steps: list[Step]) -> Step | None:
    if not shape.is_a_description(handoff, steps[0]):
        return None
    return next(
        (step for step in steps if shape.is_listed(handoff, step) or orders.asks(step_words(handoff, step))), None
    )


_PICKS: tuple[Callable[[Handoff, Section, list[Step]], Step | None], ...] = (
    _what_the_top_depends_on,
    _most_urgent,
    _order_in_the_heading,
    _recommended,
    _assigned,
    _plain_step_at_the_top,
    _labelled_as_next,
    _start_of_a_sequence,
    _subject_of_the_heading,
    _after_a_description,
)


def _subject_of(section: Section, top: Step) -> str | None:
    """`the export`, for `Next: the export` with text below it."""
    named = _TITLE_WITH_A_SUBJECT.match(section.title)
    if named is None or top.span.start <= section.heading.end:
        return None
    label, subject = named["label"], named["subject"]
    is_an_aside = named["joint"] in "—–" and subject.islower()
    part = match_part(words_of(subject))
    is_no_work = (part and (part.strong or subject.count(" ") < 3)) or orders.verb_of(subject) == "read"
    is_announced = _names_what_is_next(label) and "todo" not in label.lower()
    return subject if is_announced and not (is_an_aside or is_no_work) else None


def _as_a_step(section: Section) -> Step:
    return Step(section.heading, Span(section.heading.start, section.body.end), "open")


def _names_what_is_next(words: str) -> bool:
    match = match_part(words_of(words))
    return match is not None and match.part == "next"
