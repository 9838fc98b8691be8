"""A session that left no handoff: the question on opening, the picker, and its briefing."""

import json
from pathlib import Path

import pytest
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from tests.support.editor import DRAWING, MODERN, editor_on, eventually
from tests.support.repo import ACTIVE, Repo, made_up
from tests.support.transcripts.claude import ClaudeSession

QUIET = {"promptOnOpen": False}
REQUEST = "Limit logins to five a minute"


def rate_limited(repo, request=REQUEST, minutes_ago=0):
    repo.edit("src/auth.py", "auth_1 = 1", "auth_1 = 100")
    session = ClaudeSession(repo.root, minutes_ago=minutes_ago).prompt(request)
    return session.edit("src/auth.py", "auth_1 = 1", "auth_1 = 100").shell("pytest -q", 1, "FAILED").rate_limit()


def not_understood(repo):
    session = ClaudeSession(repo.root)
    record = {"type": "novel", "cwd": str(repo.root), "sessionId": session.id, "version": "9.0.0"}
    session.line(json.dumps(record) + "\n")


def titles(question):
    return [action.title for action in question.actions]


async def shown(editor, count=1):
    await eventually(lambda: len(editor.client.shown_documents) >= count)
    return editor.client.shown_documents[count - 1].uri


async def click(editor, uri, title):
    lenses = {lens["command"]["title"]: lens["command"] for lens in await editor.ask_about("codeLens", uri)}
    return await editor.command(lenses[title]["command"].removeprefix("handoff."), *lenses[title]["arguments"])


async def assert_silent_on_opening(repo):
    """Folders are greeted in order, so the question about a second one shows that the first is done."""
    second = Repo(repo.root.with_name("second")).init()
    rate_limited(second)
    async with editor_on(repo, second) as editor:
        await eventually(lambda: editor.questions)
        assert [each.message.partition(":")[0] for each in editor.questions] == ["Interrupted work in second"]
        assert editor.told == ""


async def test_review_opens_the_session_in_a_project_without_handoffs(repo):
    rate_limited(repo, minutes_ago=20)
    before = repo.files()
    async with editor_on(repo, answers=["Review"]) as editor:
        text = await editor.content(await shown(editor))
        (question,) = editor.questions
    assert "Claude Code hit a rate limit" in question.message
    assert titles(question) == ["Review", "Start fresh"]
    assert REQUEST in text
    assert "pytest -q" in text
    assert repo.files() == before


async def test_start_fresh_is_remembered(repo):
    rate_limited(repo, minutes_ago=20)
    assert repo.json("receive")["interrupted"]
    async with editor_on(repo, answers=["Start fresh"]):
        await eventually(lambda: repo.json("receive")["interrupted"] is None)
    await assert_silent_on_opening(repo)


async def test_a_session_that_ended_cleanly_brings_no_question(repo):
    ClaudeSession(repo.root).prompt(REQUEST).write("a.py", "a = 1\n").reply("Done.")
    await assert_silent_on_opening(repo)


async def test_with_a_handoff_pending_there_is_one_question(repo):
    repo.create()
    rate_limited(repo)
    async with editor_on(repo, answers=["Recover"]) as editor:
        assert REQUEST in await editor.content(await shown(editor))
        (question,) = editor.questions
    assert "Login rate limit" in question.message
    assert "Claude Code hit a rate limit" in question.message
    assert titles(question) == ["Recover", "Continue", "Review", "Start fresh"]
    assert repo.selected() == "handoff_active.md"


async def test_start_fresh_then_dismisses_both(repo, home):
    repo.create()
    rate_limited(repo)
    async with editor_on(repo, answers=["Start fresh"]):
        await eventually(lambda: list(home.rglob("*.dismissed")))
    await assert_silent_on_opening(repo)


async def test_two_folders_of_one_work_tree_get_one_question(repo):
    rate_limited(repo)
    last = Repo(repo.root.with_name("last")).init()
    rate_limited(last)
    async with editor_on(repo, Repo(repo.root / "src"), last) as editor:
        await eventually(lambda: any("in last" in each.message for each in editor.questions))
        assert len(editor.questions) == 2


async def test_receive_tells_of_it_when_nothing_is_pending(repo):
    rate_limited(repo)
    async with editor_on(repo, options=QUIET, answers=["Review"]) as editor:
        await editor.command("receive")
        assert REQUEST in await editor.content(await shown(editor))


async def test_the_picker_gives_agent_age_and_ending(repo):
    rate_limited(repo, minutes_ago=125)
    ClaudeSession(repo.root, minutes_ago=30).prompt("What is this?").reply("A login handler.")
    async with editor_on(repo, capabilities=DRAWING, options=QUIET, answers=["rate limit"]) as editor:
        await editor.command("guidedRecover")
        assert REQUEST in await editor.content(await shown(editor))
        newer, older = (item.label for item in editor.picks[0].items)
    assert newer.endswith("minutes ago · finished its turn")
    assert older == "Claude Code · 2 hours ago · hit a rate limit"


async def test_saving_opens_a_handoff_to_proceed_from(repo):
    rate_limited(repo)
    async with editor_on(repo, options=QUIET) as editor:
        saved = await click(editor, (await editor.command("recover"))["uri"], "Save as a handoff")
        assert await shown(editor, 2) == saved["uri"]
        assert REQUEST in Path(saved["handoff"]["path"]).read_text(encoding="utf-8")
        resumed = await click(editor, saved["uri"], "Proceed with task")
    assert resumed["handoff"]["id"] == saved["handoff"]["id"]


async def test_once_saved_it_is_offered_only_as_a_handoff(repo):
    rate_limited(repo, minutes_ago=1)  # its records must all be past by the time it is saved
    repo.json("recover", "--save")
    async with editor_on(repo) as editor:
        (question,) = await eventually(lambda: editor.questions)
    assert REQUEST in question.message
    assert titles(question) == ["Continue", "Review", "Start fresh"]


async def test_a_command_on_it_never_falls_to_the_pending_handoff(repo):
    repo.create()
    rate_limited(repo)
    async with editor_on(repo, options=QUIET) as editor:
        uri = (await editor.command("recover"))["uri"]
        (target,) = await editor.command("targets", {"viewing": uri})
        with pytest.raises(JsonRpcException, match="no handoff yet"):
            await editor.command("archive", {"folder": target["folder"], "uri": target["uri"]})
    assert (repo.root / ACTIVE).exists()


async def test_its_files_are_links(repo):
    rate_limited(repo)
    async with editor_on(repo, options=QUIET) as editor:
        links = await editor.ask_about("documentLink", (await editor.command("recover"))["uri"])
    assert (repo.root / "src/auth.py").as_uri() in [link["target"] for link in links]


async def test_its_text_is_masked_and_harmless_to_preview(repo):
    key = "ghp_" + made_up(36)
    rate_limited(repo, f"Use {key} and ![x](https://example.com/x.png)")
    async with editor_on(repo, options=QUIET) as editor:
        text = await editor.content((await editor.command("recover"))["uri"])
    assert key not in text
    assert "!\\[x]" in text


async def test_it_is_read_again_only_when_it_is_recovered_again(repo):
    session = rate_limited(repo)
    async with editor_on(repo, capabilities=DRAWING, options=QUIET) as editor:
        uri = (await editor.command("recover"))["uri"]
        session.prompt("Make it ten instead").rate_limit()
        repo.create()
        await eventually(lambda: editor.statuses and editor.statuses[0].pending)
        assert "Make it ten" not in await editor.content(uri)
        editor.refreshed.clear()
        await editor.command("recover")
        await eventually(lambda: uri in editor.refreshed)
        assert "Make it ten" in await editor.content(uri)


async def test_a_tab_outlives_the_server(repo):
    session = rate_limited(repo)
    async with editor_on(repo, options=QUIET) as editor:
        uri = (await editor.command("recover"))["uri"]
    async with editor_on(repo, options=QUIET) as editor:
        assert REQUEST in await editor.content(uri)
    session.path.unlink()
    async with editor_on(repo, options=QUIET) as editor:
        assert f'no session "{session.id}"' in await editor.content(uri)


async def test_a_plain_client_gets_code_actions_and_a_read_only_file(repo):
    rate_limited(repo)
    readme = repo.root / "README.md"
    async with editor_on(repo, capabilities={"window": MODERN["window"]}, options=QUIET, answers=["Claude"]) as editor:
        editor.open(readme)
        command = (await editor.actions(readme))["Recover a session…"]["command"]
        await editor.command(command["command"].removeprefix("handoff."), *command["arguments"])
        path = Path(to_fs_path(await shown(editor)))
        assert path.stat().st_mode & 0o222 == 0
        assert REQUEST in path.read_text(encoding="utf-8")
        assert list(await editor.actions(path)) == ["Save as a handoff", "Other sessions"]
    assert not path.exists()


def turned_off(repo):
    rate_limited(repo)
    repo.write(".handoff.toml", "recover = false\n")


@pytest.mark.parametrize("prepare", [turned_off, not_understood])
async def test_what_cannot_be_read_is_not_told_on_opening(repo, prepare):
    prepare(repo)
    await assert_silent_on_opening(repo)


@pytest.mark.parametrize("command", ["recover", "guidedRecover"])
@pytest.mark.parametrize(
    ("prepare", "cause"),
    [(turned_off, "recover = false"), (not_understood, "Claude Code 9.0.0"), (Repo.files, "no agent's session")],
)
async def test_the_command_says_why_in_one_message(repo, command, prepare, cause):
    prepare(repo)
    async with editor_on(repo) as editor:
        await editor.command(command)
        await eventually(lambda: editor.told)
    (message,) = editor.client.messages
    assert cause in message.message
    assert "`handoff " not in message.message
