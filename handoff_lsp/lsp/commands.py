"""The commands that a client can execute, and their one optional argument."""

import asyncio
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from handoff_lsp.app.shapes import Json
from handoff_lsp.lsp import actions, dialogs
from handoff_lsp.lsp.actions import Call
from handoff_lsp.lsp.agent_setup import set_up_agent
from handoff_lsp.lsp.briefings import briefing_at, folder_of
from handoff_lsp.lsp.session import Session
from handoff_lsp.lsp.state import Folder
from handoff_lsp.lsp.uris import handoff_of_briefing, path_of
from handoff_lsp.model.errors import HandoffError

Command = Callable[[Session, Call], Coroutine[Any, Any, Any]]

_TEXTS = ("folder", "uri", "viewing", "which", "format")
_FLAGS = ("force", "placeholders", "save", "all", "full", "show")


async def _receive(session: Session, call: Call) -> Json:
    result = await actions.receive_handoff(session, call)
    if call.show:
        session.spawn(dialogs.follow_up(session, call, result))
    return result


def _in_background(dialog: Command) -> Command:
    async def start(session: Session, call: Call) -> None:
        session.spawn(dialog(session, call))

    return start


COMMANDS: dict[str, Command] = {
    "handoff.create": actions.create_handoff,
    "handoff.receive": _receive,
    "handoff.resume": actions.resume_handoff,
    "handoff.archive": actions.archive_handoff,
    "handoff.restore": actions.restore_handoff,
    "handoff.list": actions.list_all,
    "handoff.history": actions.history,
    "handoff.repairPointer": actions.mend_pointer,
    "handoff.previous": dialogs.previous_version,
    "handoff.guidedCreate": _in_background(dialogs.guided_create),
    "handoff.guidedRestore": _in_background(dialogs.guided_restore),
    "handoff.choose": _in_background(dialogs.choose),
    "handoff.setUpAgent": _in_background(set_up_agent),
    "handoff.readFile": _in_background(dialogs.read_file),
    "handoff.askQuestion": _in_background(dialogs.ask_question),
    "handoff.readInFull": _in_background(dialogs.read_in_full),
}


async def parse_call(session: Session, arguments: tuple[object, ...]) -> Call:
    if len(arguments) > 1 or not isinstance(given := (arguments[0] if arguments else None) or {}, dict):
        raise HandoffError("A handoff command takes one optional object.")
    given = {key: value for key, value in given.items() if value is not None}
    for key, value in given.items():
        if key not in (*_TEXTS, *_FLAGS, "fields"):
            raise HandoffError(f'Unknown key "{key}". The keys are {", ".join(_TEXTS + _FLAGS)} and fields.')
        if key != "fields" and not isinstance(value, bool if key in _FLAGS else str):
            raise HandoffError(f'"{key}" must be {"true or false" if key in _FLAGS else "a string"}.')
    await session.configured.wait()
    viewing = given.pop("viewing", "")
    if briefing_at(session, viewing) or ((buffer := await session.opened(viewing)) and buffer.project):
        given.setdefault("uri", viewing)
    path = _handoff_at(session, given.pop("uri")) if "uri" in given else None
    folder = await _folder(session, given.pop("folder", None), path)
    return Call(folder, str(path) if path else None)._replace(**given)


def _handoff_at(session: Session, uri: str) -> Path:
    briefing = briefing_at(session, uri)
    path = briefing.handoff if briefing else handoff_of_briefing(uri) or path_of(uri)
    if path is None:
        raise HandoffError(f"{uri} is not a file or a briefing.")
    return path


async def _folder(session: Session, named: str | None, handoff: Path | None) -> Folder:
    if named:
        path = path_of(named) or Path(named)
        if folder := next((each for each in session.folders if each.path == path), None):
            return folder
        if not (path.is_absolute() and await asyncio.to_thread(path.is_dir)):
            raise HandoffError(f"{named} is not a folder.")
        return Folder(path, in_workspace=False)
    if handoff:
        return await folder_of(session, handoff)
    if not session.folders:
        raise HandoffError("Open a folder first: a handoff belongs to a project.")
    return session.folders[0]
