import json
import re
from datetime import date, datetime, timedelta

import pytest

from handoff_lsp.app.briefings import compose
from handoff_lsp.app.workspace import Workspace
from handoff_lsp.formats.repeats import gist_of
from tests.support.repo import ACTIVE, freeform, made_up
from tests.support.threads import backdate

VETO = "The maintainer vetoed a Redis dependency"


def earlier(repo, *arguments):
    briefing = repo.json("receive", *arguments)["briefing"]
    return re.findall(r"^- (?:\w+ earlier|Earlier \w+) \([\d-]+\): (.*)", briefing, re.MULTILINE)


def hop(repo, **fields):
    repo.create(**fields)
    repo.run("resume")


def written(title, step, *lines):
    return f"# Handoff: {title}\n\n## Next steps\n\n- {step}\n\n" + "\n".join(lines) + "\n"


def test_what_was_learned_is_dated_and_labelled(repo):
    hop(repo, decisions=["Buckets stay in memory"], tried=["A global lock: too slow"], reminders=["Ask Ops first"])
    repo.create()
    briefing = repo.run("receive").out
    assert f"- Decided earlier ({date.today()}): Buckets stay in memory" in briefing
    assert f"- Tried earlier ({date.today()}): A global lock: too slow" in briefing
    assert f"- Earlier reminder ({date.today()}): Ask Ops first" in briefing


def test_a_first_handoff_has_no_such_section(repo):
    repo.create(decisions=[VETO])
    assert "Earlier" not in repo.run("receive").out


def test_a_replaced_handoff_was_continued(repo):
    repo.create(decisions=[VETO])
    repo.create()
    assert earlier(repo) == [VETO]


@pytest.mark.parametrize("is_resumed", [True, False])
def test_what_was_amended_away_stays_away(repo, is_resumed):
    hop(repo, decisions=[VETO])
    repo.create(tried=["Sharding is slow"])
    repo.json("create", "--amend", "--from-json", "-", stdin=json.dumps({"tried": ["Locks deadlock"]}))
    assert earlier(repo) == [VETO]
    if is_resumed:
        repo.run("resume")
    repo.create()
    assert earlier(repo) == [VETO, "Locks deadlock"]


def test_starting_fresh_ends_the_chain(repo):
    hop(repo, decisions=[VETO])
    repo.create(tried=["A global lock"])
    repo.run("archive")
    hop(repo, tried=["Sharding"])
    repo.create()
    assert earlier(repo) == ["Sharding"]


def test_archiving_resumed_work_ends_the_chain(repo):
    resumed = repo.create(decisions=[VETO])["handoff"]["id"]
    repo.run("resume")
    repo.run("archive", resumed)
    repo.create()
    assert earlier(repo) == []


def test_finished_work_ends_the_chain(repo):
    hop(repo, decisions=[VETO])
    hop(repo, next=["Nothing left to do"], tried=["A global lock"])
    repo.create()
    assert earlier(repo) == []


def test_another_thread_is_not_in_the_chain(repo):
    hop(repo, decisions=[VETO])
    repo.git("switch", "-qc", "export")
    hop(repo, decisions=["Exports are CSV"])
    repo.git("switch", "-q", "main")
    repo.create()
    assert earlier(repo) == [VETO]
    assert repo.run("search", "CSV", "--thread", "main").code == 1
    assert repo.run("search", "CSV", "--thread", "export").code == 0


def test_a_veto_and_a_dead_end_outlive_routine_decisions(repo):
    hop(repo, decisions=[VETO], tried=["A global lock"])
    for number in range(5):
        hop(repo, decisions=[f"Table {number}{letter} has an index" for letter in range(4)])
    repo.create()
    lines = earlier(repo)
    assert lines[:3] == [VETO, "A global lock", "Table 40 has an index"]
    assert len(lines) == 10
    assert "`handoff search WORD` finds more." in repo.run("receive").out


def test_repeats_and_blanks_are_left_out(repo):
    hop(repo, decisions=[VETO, "Buckets stay in memory"], tried=[], reminders=["No new reminders.", "<TODO: any>"])
    hop(repo, decisions=["The buckets will stay in memory."])
    repo.create(context="A Redis dependency was vetoed by the maintainer.")
    assert earlier(repo) == ["The buckets will stay in memory."]


@pytest.mark.parametrize(
    ("older", "newer", "is_repeated"),
    [
        ("Tried polling; it is too slow", "Polling was too slow", True),
        ("Do not touch the migrations", "Never touch migrations!", True),
        ("Never use Redis for the cache", "Use Redis for the cache", False),
        ("The staging server listens on port 7000", "The staging server listens on port 8000", False),
        (
            "Parsing dates with `arrow` is far too slow here",
            "Parsing dates with `pendulum` is far too slow here",
            False,
        ),
        ("Polling fails because the proxy drops idle connections", "Polling fails", False),
        ("缓存放在内存里", "缓存放在内存里。", True),
    ],
)
def test_a_rewording_is_a_repeat_and_another_fact_is_not(older, newer, is_repeated):
    assert gist_of(older).is_repeated_by(gist_of(newer)) == is_repeated


@pytest.mark.parametrize(("done", "expected"), [("Wrote the token parser", [VETO]), ("A logo", [])])
def test_an_archive_with_no_record_counts_only_for_the_same_work(repo, done, expected):
    repo.create(summary="Tokens", task="The token parser", next=["Lex strings"], decisions=[VETO])
    (repo.root / ACTIVE).rename(repo.root / f".handoffs/handoff_{date.today()}.md")
    repo.create(done=[done])
    assert earlier(repo) == expected


def test_a_tracked_handoff_inherits_from_its_commits(repo):
    for day, text in enumerate(
        [
            written("The logo", "Draw it", "## Decisions", "- It is blue"),
            written("Rate limits", "Add buckets", "## Do not", "- Use Redis"),
            written("Rate limits", "Test buckets", "## What didn't work", "- A lock", "  - it deadlocks"),
            written("Rate limits", "Ship buckets"),
        ],
        start=1,
    ):
        repo.write("HANDOFF.md", text)
        repo.commit(when=f"2024-05-0{day}T12:00:00")
    assert earlier(repo) == ["Do not: Use Redis", "A lock — it deadlocks"]
    assert "(2024-05-02): Do not" in repo.run("receive").out
    repo.git("mv", "HANDOFF.md", "session-handoff.md")
    repo.commit("Tidy up")
    assert earlier(repo) == ["Do not: Use Redis", "A lock — it deadlocks"]


def test_files_with_no_thread_need_a_sign_of_the_same_work(repo):
    repo.write(".handoffs/2024-05-01-a.md", written("Rate limits", "Add buckets", "## Decisions", f"- {VETO}"))
    repo.write(".handoffs/2024-05-02-b.md", written("The logo", "Run the tests", "## Decisions", "- It is blue"))
    repo.write(".handoffs/2024-05-03-c.md", freeform("Run the tests") + "\n## Done\n\n- Added buckets\n")
    assert earlier(repo) == [VETO]


def test_a_routine_step_is_no_sign_of_the_same_work(repo):
    repo.write(".handoffs/2024-05-01-a.md", written("The logo", "Read CLAUDE.md", "## Decisions", "- It is blue"))
    repo.write(".handoffs/2024-05-02-b.md", written("Rate limits", "Read CLAUDE.md"))
    assert earlier(repo) == []


def test_finished_work_that_learned_nothing_ends_the_chain_too(repo):
    hop(repo, decisions=[VETO])
    hop(repo, next=["Nothing left to do"])
    repo.create()
    assert earlier(repo) == []


def test_the_editor_shows_them_too(repo):
    hop(repo, decisions=[VETO])
    repo.create()
    assert VETO in compose(Workspace(repo.root), repo.root / ACTIVE, unsaved=None).text


def test_a_block_passes_on_its_decisions(repo):
    repo.create("--format", "block", "--save", decisions=[VETO])
    repo.create("--format", "block", "--save")
    assert earlier(repo) == [VETO]


def test_an_inherited_secret_is_masked(repo):
    repo.create(reminders=["Deploy with KEY"])
    repo.edit(ACTIVE, "KEY", "ghp_" + made_up(36))
    repo.create()
    assert earlier(repo) == ["Deploy with [REDACTED]"]


def test_a_hook_short_of_room_keeps_the_veto(repo):
    hop(repo, decisions=[VETO, "Buckets stay in memory"])
    repo.create(status=[f"Check {number} of the limiter passes on the staging server" for number in range(600)])
    event = json.dumps({"hook_event_name": "SessionStart", "source": "startup", "cwd": str(repo.root)})
    context = repo.spawn("hook", "claude", stdin=event).out
    assert VETO in context
    assert "Buckets stay in memory" not in context
    assert "earlier handoffs' notes" in context


@pytest.mark.parametrize("hours", [2, 72])
def test_the_chain_holds_when_the_clock_goes_back(repo, hours):
    repo.create(decisions=[VETO])
    backdate(repo.root / ACTIVE, datetime.now() + timedelta(hours=hours))
    repo.json("resume", "handoff_active")
    hop(repo)
    repo.create()
    assert earlier(repo) == [VETO]


def test_two_sessions_of_one_day_are_told_apart_by_their_time(repo):
    day = date.today() - timedelta(days=2)
    for hour, decision in ((9, "Buckets stay in memory"), (15, "Counters move to SQLite")):
        repo.create(decisions=[decision])
        backdate(repo.root / ACTIVE, datetime(day.year, day.month, day.day, hour))
        repo.json("resume")
    repo.create()
    briefing = repo.run("receive").out
    assert f"({day} 09:00): Buckets stay in memory" in briefing
    assert f"({day} 15:00): Counters move to SQLite" in briefing
