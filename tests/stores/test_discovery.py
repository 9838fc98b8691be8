"""Which files are found, and which of those are offered."""

import json
import os
import time

import pytest

from tests.support.repo import Repo, freeform

GUIDE = """# Handoffs

Handoffs let an agent delegate to another. A handoff is a tool, so the model chooses the handoff.

## Usage

Pass each handoff to the agent. The handoff runs when it is called.

## Examples

See the triage handoff.

## Next steps

- Read about guardrails
"""
COMMAND = "---\nallowed-tools: Bash\n---\n\n# Handoff\n\n## Next steps\n\n- List what the next session must do\n"
TEMPLATE = (
    "# Handoff\n\nDate: YYYY-MM-DD\n\n## Done\n\n- [what was done]\n\n## Next\n\n- [first step]\n- [second step]\n"
)
PROTOCOL = "# Session Handoff Protocol\n\n## Next steps\n\n- Always list them\n"


def listed(repo, *options):
    paths = (each["path"] for each in repo.json("list", *options)["handoffs"])
    return [os.path.relpath(path, repo.root).replace(os.sep, "/") for path in paths]


def offered(repo):
    handoff = repo.json("receive")["handoff"]
    return handoff and os.path.relpath(handoff["path"], repo.root).replace(os.sep, "/")


@pytest.mark.parametrize(
    "path",
    [
        ".claude/handoff.md",
        ".agents/HANDOFF.md",
        ".handoff/login.md",
        ".scratch/login/HANDOFF.md",
        ".work/handoffs/login.md",
        "docs/session-handoffs/login.md",
        ".planning/SESSION-HANDOFF.md",
        "HANDOVER.md",
        ".remember/remember.md",
        "memory-bank/activeContext.md",
        "thoughts/ada/handoffs/login.md",
        "thoughts/searchable/shared/handoffs/general/login.md",
    ],
)
def test_a_known_place_needs_no_git(folder, path):
    folder.write(path, freeform())
    assert offered(folder) == path


@pytest.mark.parametrize(
    "path",
    ["packages/api/HANDOFF.md", "specs/004/login-handover.md", "work/handoffs/login.md", "api/.continue-here.md"],
)
def test_a_file_elsewhere_is_found_once_git_tracks_it(repo, path):
    repo.write(path, freeform())
    assert listed(repo) == []
    repo.git("add", path)
    assert offered(repo) == path


@pytest.mark.parametrize(
    "path",
    [
        "NEXT_SESSION.md",
        "docs/next-session-prompt.md",
        "api/notes/NEXT-SESSION.md",
        "whats-next.md",
        "CONTINUE_HERE.md",
    ],
)
def test_a_note_for_the_next_session_is_a_handoff(repo, path):
    repo.write(path, "# Next session\n\n## Done\n\n- Wrote `limit()`\n\n## To do\n\n- Ship it\n")
    repo.commit()
    assert offered(repo) == path


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("NEXT_SESSION.md", "# Next session\nLogin works.\n## Next steps\n1. Add a limit to the API\n"),
        ("RESUME_HERE.md", "## Status\nIt is applied in staging.\n## Next steps\n1. Apply it in prod\n"),
        ("SESSION_SUMMARY.md", "## What we did\n- Split `auth.py`\n## Still to do\n- Fix the redirect\n"),
        ("whats-next.md", "<work_completed>\nauth.py\n</work_completed>\n<work_remaining>\n- Ship\n</work_remaining>"),
    ],
)
def test_a_short_note_in_the_root_is_found(repo, path, text):
    repo.write(path, text)
    assert offered(repo) == path


RECORD = "# Session summary\n\nBranch: main\n\n## Done\n\n- Wrote `limit()`\n\n## Next steps\n\n- Ship it\n"


@pytest.mark.parametrize("path", ["SESSION_SUMMARY.md", "docs/dev/session-12-notes.md", ".agents/last_session.md"])
def test_a_sessions_record_with_next_steps_is_a_handoff(repo, path):
    repo.write(path, RECORD)
    repo.commit()
    assert offered(repo) == path


@pytest.mark.parametrize(("days_older", "chosen"), [(0, "HANDOFF.md"), (2, "HANDOFF.md"), (9, "SESSION_SUMMARY.md")])
def test_a_sessions_record_gives_way_to_a_handoff_of_the_same_week(repo, days_older, chosen):
    now = time.time()
    repo.write("HANDOFF.md", freeform(), modified=now - 600 - days_older * 86400)
    repo.write("SESSION_SUMMARY.md", RECORD, modified=now)
    assert offered(repo) == chosen


@pytest.mark.parametrize(
    ("note", "chosen"),
    [("See HANDOFF.md for `src/auth.py`.", "HANDOFF.md"), ("1. Fix `src/auth.py`", "NEXT_SESSION.md")],
)
def test_a_note_for_next_time_hides_a_handoff_only_if_it_lists_steps(repo, note, chosen):
    repo.write("HANDOFF.md", freeform(), modified=time.time() - 600)
    repo.write("NEXT_SESSION.md", f"# Notes\n\n## Next session\n\n{note}\n")
    assert offered(repo) == chosen


def test_a_resumed_handoff_is_not_followed_by_its_sessions_record(repo):
    repo.write("HANDOFF.md", freeform(), modified=time.time() - 600)
    repo.write("SESSION_SUMMARY.md", RECORD)
    repo.run("resume")
    assert repo.selected() is None


def test_a_handoff_needs_no_english_heading(repo):
    repo.write("app/login-handoff.md", "# 交接 2025-03-01\n\n登录已经改好。\n")
    repo.commit()
    assert offered(repo) == "app/login-handoff.md"


def test_the_current_folder_is_searched(repo):
    repo.write("api/HANDOFF.md", freeform())
    assert offered(Repo(repo.root / "api")) == "HANDOFF.md"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/handoffs.md", GUIDE),
        ("docs/handoffs/overview.md", GUIDE),
        ("site/concepts/handoff.md", GUIDE),
        (".claude/handoff.md", COMMAND),
        ("plugin/handoff.md", COMMAND),
        ("kit/HANDOFF.md", TEMPLATE),
        ("team/session-handoff.md", PROTOCOL),
        (".claude/commands/handoff.md", freeform()),
        (".github/prompts/handoff.md", freeform()),
        ("skills/handoff/SKILL.md", freeform()),
        ("tests/fixtures/HANDOFF.md", freeform()),
        ("work/handoffs/README.md", freeform()),
        (
            "NEXT_SESSION.md",
            "# Next session\n\n## Where we left off\n\nThe party fled.\n\n## To do\n\n- Draw the map\n",
        ),
        ("docs/next-session.md", "# Next session\n\n2025-03-01, room 4\n\n## To do\n\n- Install `git`\n"),
        (
            "docs/next-session.md",
            "# next-session\n\n## Installation\n\n## Usage\n\n`get()`\n\n## Next steps\n\n- Read\n",
        ),
        ("packages/next-session/notes.md", freeform()),
        ("docs/session-state.md", "# Session state\n\n## Overview\n\nUse `st.state`.\n\n## Next steps\n\n- Caching\n"),
        ("docs/whats-next.md", "# What's next\n\nYou have built `app.py` and `db.py`.\n\n## Next steps\n\n- Deploy\n"),
        (
            "SESSION_NOTES.md",
            "# Session 4, 2025-03-01\n\n## What happened\n\nThe party fled.\n\n## Next\n\n- The cave\n",
        ),
        (".serena/memories/session_state_architecture.md", RECORD),
        ("docs/tutorial/whats-next.md", RECORD),
        ("SESSION_NOTES.md", "## Progress\n\nShe is committed to it.\n\n## Next steps\n\n- Call her sister\n"),
        (".serena/memories/next_session_token_design.md", RECORD),
        ("docs/2026-03-01-session-notes.md", f"Attendees: the team\n\n{RECORD}"),
        ("SESSION_SUMMARY.md", RECORD.partition("## Next")[0]),
    ],
)
def test_a_document_about_handoffs_is_neither_listed_nor_suggested(repo, path, text):
    repo.write(path, text)
    repo.commit()
    assert listed(repo, "--all") == []
    assert path not in repo.run("receive").out


@pytest.mark.parametrize("path", ["HANDOFF.md", ".serena/memories/handoff-notes.md"])
def test_a_guide_in_a_handoffs_place_is_not_offered(repo, path):
    repo.write(path, GUIDE)
    assert offered(repo) is None
    assert path not in repo.run("receive").out


def test_a_features_page_with_a_date_and_next_steps_is_not_one(repo):
    page = "# Chat handoff\n\nUpdated: 2025-03-01\n\n## Status\n\n{}\n## Next steps\n\n- Open a new chat\n"
    repo.write("site/chat-handoff.md", page.format("A handoff moves the customer to a person.\n" * 12))
    repo.commit()
    assert listed(repo) == []


@pytest.mark.parametrize("title", ["Handoff: API migration", "Handoff - design system", "Session handover"])
def test_the_subject_of_the_work_does_not_make_it_a_guide(repo, title):
    repo.write("api/login-handoff.md", f"# {title}\n\n## Next steps\n\n- Ship it\n")
    repo.commit()
    assert offered(repo) == "api/login-handoff.md"


def test_exclude_applies_to_tracked_files(repo):
    repo.write("api/HANDOFF.md", freeform())
    repo.write(".handoff.toml", 'exclude = ["api/**"]')
    repo.commit()
    assert listed(repo) == []


@pytest.mark.parametrize("other", ["api/HANDOFF.md", "notes/archive/HANDOFF.md"])
def test_a_known_place_wins_within_one_commit(repo, other):
    repo.write("HANDOFF.md", freeform())
    repo.write(other, freeform("Other"))
    repo.commit()
    assert offered(repo) == "HANDOFF.md"


def test_archiving_a_file_elsewhere_hides_no_live_one(repo):
    repo.write("HANDOFF.md", freeform(), modified=1_700_000_000)
    repo.write("notes/archive/HANDOFF.md", freeform("Old"))
    repo.git("add", "notes")
    assert offered(repo) == "HANDOFF.md"


@pytest.mark.parametrize("path", ["api/login-handover.md", ".remember/remember.md"])
def test_the_write_hook_checks_them(repo, path):
    repo.write(path, freeform() + "\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")
    repo.commit()
    event = {"hook_event_name": "PostToolUse", "cwd": str(repo.root), "tool_input": {"file_path": path}}
    assert "conflict-marker" in repo.spawn("hook", "claude", stdin=json.dumps(event)).out


LINKED = "thoughts/shared/handoffs/general/login.md"


@pytest.fixture
def thoughts(repo, home, posix):
    """As `humanlayer thoughts init` leaves a project."""
    outside = Repo(home / "thoughts")
    outside.write("shared/handoffs/general/login.md", freeform())
    repo.write("thoughts/searchable/shared/handoffs/general/login.md", freeform())
    (repo.root / "thoughts/shared").symlink_to(outside.root / "shared")
    return outside


def test_the_users_own_link_is_followed(repo, thoughts):
    assert listed(repo) == [LINKED]
    assert "Ship it" in repo.run("receive").out


def test_nothing_is_written_through_it(repo, thoughts):
    before = thoughts.files()
    assert repo.run("archive").code == 0
    assert thoughts.files() == before


def test_a_committed_link_is_not_followed(repo, thoughts):
    repo.git("add", "thoughts/shared")
    assert LINKED not in listed(repo)
    assert repo.codes(LINKED) == ["unreadable"]


def test_a_link_is_not_followed_without_git(folder, home, posix):
    Repo(home / "outside").write("HANDOFF.md", freeform())
    folder.write("a.txt", "")
    (folder.root / "HANDOFF.md").symlink_to(home / "outside/HANDOFF.md")
    assert listed(folder) == []


def test_a_link_behind_the_users_leads_no_further(repo, thoughts, home):
    Repo(home / "private").write("notes.md", freeform("Private"))
    (thoughts.root / "shared/handoffs/leak.md").symlink_to(home / "private/notes.md")
    assert listed(repo) == [LINKED]


def test_the_users_link_does_not_open_a_committed_one(repo, thoughts):
    (repo.root / "committed.md").symlink_to(thoughts.root / "shared/handoffs/general/login.md")
    repo.git("add", "committed.md")
    (repo.root / "HANDOFF.md").symlink_to("committed.md")
    assert listed(repo) == [LINKED]


def test_a_nested_repositorys_link_is_not_the_users(repo, thoughts):
    repo.git("init", "-q", "thoughts")
    assert LINKED not in listed(repo)


@pytest.mark.parametrize("name", ["readme-rewrite.md", "template-engine.md", "wire-protocol.md"])
def test_a_name_like_another_documents_leaves_it_to_the_text(repo, name):
    repo.write(f".claude/handoffs/{name}", "# Notes\n## Next steps\nList them here.\n")
    assert repo.states() == {}
    repo.write(f".claude/handoffs/{name}", "# Notes\n## Done\n- The parser\n## Next steps\n1. Ship it\n")
    assert repo.states() == {name: "pending"}
