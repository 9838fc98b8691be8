"""How a line, a title, a row or a block of code stands: open, done, someone else's and so on."""

from handoff_lsp.formats.placeholders import is_template_text
from handoff_lsp.formats.steps import finished, owners, routine, wording
from handoff_lsp.formats.steps.commands import open_commands
from handoff_lsp.formats.vocabulary import match_part
from handoff_lsp.model.parts import STEP_STANDINGS, StepStanding
from handoff_lsp.syntax.elements import Element
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.patterns import lazy_pattern

LONGEST_GROUP_TITLE = 60
_TO_BE_FILLED_IN = lazy_pattern(r": <[a-z]+(?: [a-z]+){1,5}>")
_NOT_COMMANDS = lazy_pattern(r"json|ya?ml|toml|xml|html|css|diff|mermaid|(?:type|java)script|[jt]sx?")
_OUTPUT = lazy_pattern(r"(?:[✓✔✗]|FAILED|FAIL|ERROR|Traceback|\w*Error:|error[:\[])")
_OWNER_COLUMN = lazy_pattern(r"(?i)\W*(?:owners?|who|assignee|assigned(?: to)?|responsible|by|actor|负责人|担当)\W*")
_STATUS_COLUMN = lazy_pattern(r"(?i)\W*(?:status|state|done\??|progress|estado|statut|stato|статус|상태|状态|状態|)\W*")
_REFERENCE_COLUMN = lazy_pattern(r"(?i)commands?|scripts?|files?|paths?|variables?|keys?|endpoints?")
_DESCRIBING_COLUMN = lazy_pattern(r"(?i)what it \w+|description|purpose|meaning|value|use")
_NOT_ABOUT_PROGRESS = lazy_pattern(r"(?i)expect|ready|required|needed|done when")


def standing_of_line(text: str) -> StepStanding:
    if finished.is_finished(text):
        return "done"
    if is_template_text(text) or _TO_BE_FILLED_IN.search(text):
        return "blank"
    if wording.says_nothing_is_left(text):
        return "nothing"
    if owners.is_for_a_human(text):
        return "others"
    if wording.is_a_remark(text) or wording.is_only_a_file(text) or finished.is_in_the_past(text):
        return "remark"
    if routine.is_routine(text):
        return "routine"
    return "later" if wording.is_put_off(text) or wording.is_conditional(text) or finished.is_a_report(text) else "open"


def standing_of_title(title: str) -> StepStanding:
    if finished.is_finished_title(title) or wording.heads_what_works(title):
        return "done"
    if owners.is_title_for_a_human(title) or owners.is_for_a_human(title):
        return "others"
    if wording.holds_the_list_back(title):
        return "waiting"
    if wording.is_conditional(title) or (len(title) < 60 and wording.awaited_by(title)):
        return "waiting"
    if _heads_no_steps(title):
        return "remark"
    planning = planning_of(title) if len(title) < LONGEST_GROUP_TITLE else "open"
    return worse(planning, "later" if wording.heads_what_is_put_off(title) else "open")


def _heads_no_steps(title: str) -> bool:
    match = match_part(words_of(title)) if title.count(" ") < 5 else None
    is_another_part = match is not None and match.part in ("reminders", "tried", "success")
    return is_another_part or wording.is_a_list_to_read(title) or wording.warns_of(title)


def planning_of(title: str) -> StepStanding:
    if wording.says_nothing_is_left(title):
        return "nothing"
    if routine.heads_only_reading(title):
        return "routine"
    if wording.heads_what_is_ruled_out(title):
        return "remark"
    return "later" if wording.heads_what_is_not_planned(title) else "open"


def standing_of_code(code: Element) -> StepStanding | None:
    """None if it has nothing but comments, and commands that they tick off."""
    if _TO_BE_FILLED_IN.search(code.text):
        return "blank"
    if "├─" in code.text or _NOT_COMMANDS.fullmatch(code.language) or _OUTPUT.match(code.text):
        return "remark"
    commands = open_commands([line.strip() for line in code.text.split("\n")]).values()
    if not commands:
        return None
    return "routine" if all(map(routine.only_sets_up, commands)) else "open"


def standing_of_row(row: Element, has_agents: bool) -> StepStanding:
    cells = [(wording.plain(title), wording.plain(cell)) for title, cell in row.cells]
    if len(cells) == 2 and _REFERENCE_COLUMN.fullmatch(cells[0][0]) and _DESCRIBING_COLUMN.fullmatch(cells[1][0]):
        return "remark"
    statuses = [cell for title, cell in cells if _STATUS_COLUMN.fullmatch(title) and cell]
    others = [cell for title, cell in cells if cell and not _NOT_ABOUT_PROGRESS.search(title)]
    has_a_named_status = any(title and cell and _STATUS_COLUMN.fullmatch(title) for title, cell in cells)
    is_ticked_elsewhere = not has_a_named_status and "❌" not in others and any(map(finished.is_finished, others))
    if is_ticked_elsewhere or any(map(finished.is_finished_cell, statuses)):
        return "done"
    if any(map(wording.heads_what_is_put_off, statuses)):
        return "later"
    owner = owner_of_row(row)
    if owner and owners.is_someone_else(owner, has_agents):
        return "others"
    return "blank" if all(is_template_text(cell) or cell.isdigit() for _, cell in cells) else "open"


def owner_of_row(row: Element) -> str | None:
    return next((wording.plain(cell) for title, cell in row.cells if _OWNER_COLUMN.fullmatch(title)), None)


def worse(outer: StepStanding, inner: StepStanding) -> StepStanding:
    """Whichever is further from being done now."""
    return max(outer, inner, key=STEP_STANDINGS.index)
