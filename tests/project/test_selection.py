import re
import time
from datetime import date, timedelta

import pytest

from handoff_lsp.project.project import Project
from tests.support.repo import ACTIVE, freeform

DAY = 86400


def test_the_active_handoff_wins_and_names_a_newer_one(repo):
    repo.create()
    repo.write("HANDOFF.md", freeform(), modified=time.time() + 60)
    assert repo.json("receive")["reason"] == "It is the active handoff. A newer one is HANDOFF.md."


def test_a_stale_active_handoff_gives_way(repo):
    repo.create()
    repo.write(ACTIVE, re.sub(r'"created":"[\d-]+', '"created":"2020-01-01', repo.read(ACTIVE)))
    assert repo.selected() == "handoff_active.md"
    assert repo.codes() == ["stale"]
    repo.write("HANDOFF.md", freeform())
    assert repo.states() == {"HANDOFF.md": "pending", "handoff_active.md": "superseded"}
    assert repo.codes() == []
    assert repo.codes(ACTIVE) == []


def test_each_kind_of_date(repo):
    repo.write(".claude/handoffs/tracked.md", freeform())
    repo.commit(when="2024-03-01T12:00:00")
    repo.write(".claude/handoffs/2024_04_01.md", freeform())
    repo.write(".claude/handoffs/20240401-0930-later.md", freeform())
    repo.write(".claude/handoffs/metadata.md", "**Date:** 2024-05-01\n" + freeform(), modified=DAY * 3)
    repo.write(".claude/handoffs/touched.md", "**Date:** 2024-01-01\n" + freeform())
    assert list(repo.states()) == ["touched.md", "metadata.md", "20240401-0930-later.md", "2024_04_01.md", "tracked.md"]


def test_resuming_the_newest_revives_nothing(repo):
    repo.write("HANDOFF.md", freeform(), modified=time.time() - 60)
    repo.create()
    repo.run("resume")
    assert repo.selected() is None
    assert repo.states()["HANDOFF.md"] == "superseded"


def test_a_future_date_sorts_last(repo):
    future = repo.write(f".handoffs/{date.today() + timedelta(days=3)}.md", freeform())
    repo.write("HANDOFF.md", freeform())
    assert list(repo.states()) == ["HANDOFF.md", future.name]
    assert repo.codes(future) == ["future-date"]


def test_another_repositorys_handoff_is_read_only_when_named(repo):
    repo.create()
    repo.edit(ACTIVE, f'"repo":"{repo.git("rev-parse", "HEAD")}', '"repo":"' + "1" * 40)
    assert "stamped by another repository" in repo.run("receive").out
    assert repo.run("receive").code == 1
    assert repo.run("receive", "handoff_active").code == 0


def test_with_nothing_pending_it_says_where_it_looked_and_what_it_saw(repo):
    repo.write("docs/api-handoff.md", "# The API\n\nIt has two routes.\n")
    repo.write("ios/handoff-of-keys.md", "# Keys\n")
    repo.commit()
    result = repo.run("receive")
    assert result.code == 1
    assert all(
        text in result.out
        for text in ("no pending handoff", ".handoffs", "ios/handoff-of-keys.md", "docs/api-handoff.md")
    )


def test_an_unreadable_handoff_hides_nothing(repo):
    repo.write("HANDOFF.md", freeform(), modified=time.time() - 60)
    repo.write(".claude/handoffs/binary.md", b"\0\1\2")
    assert repo.selected() == "HANDOFF.md"
    assert repo.codes() == ["unreadable"]
    assert len(repo.states()) == 2
    assert "binary.md was passed over" in repo.run("receive").out


def test_a_blank_template_is_not_chosen_and_hides_nothing(repo):
    repo.write(
        ".claude/handoffs/new.md", "# Handoff\n\n## Done\n\n- [What was done]\n\n## Next steps\n\n- [Next step]\n"
    )
    assert repo.selected() is None
    repo.write("HANDOFF.md", freeform(), modified=time.time() - 60)
    assert repo.selected() == "HANDOFF.md"


def test_choosing_between_two_files_parses_only_the_newer_and_only_once(repo, monkeypatch):
    repo.write("HANDOFF.md", freeform(), modified=time.time() - 60)
    repo.write("docs/handoff.md", freeform())
    parsed, read = [], Project.read

    def counting(project, path, *rest):
        parsed.append(path.name)
        return read(project, path, *rest)

    monkeypatch.setattr(Project, "read", counting)
    assert repo.selected() == "handoff.md"
    assert parsed == ["handoff.md"]


def days_ago(days):
    return f"{int(time.time()) - days * DAY} +0000"


def test_moving_a_handoff_does_not_make_it_new(repo):
    repo.write("HANDOFF.md", "# Handoff\n## Next\n- Build it\n")
    repo.commit(when=days_ago(90))
    repo.write("src/limit.py", "limit = 1\n")
    repo.commit("Add the limit", when=days_ago(60))
    (repo.root / "notes").mkdir()
    for old, new in (("HANDOFF.md", "notes/HANDOFF.md"), ("notes/HANDOFF.md", "handoff-build.md")):
        repo.git("mv", old, new)
        repo.commit("Tidy up")
    out = repo.run("receive").out
    assert "written 90 days ago" in out
    assert "Add the limit" in out


def test_handoffs_that_were_moved_together_keep_their_order(repo):
    for days, name in ((9, "zip"), (5, "login"), (7, "api")):
        repo.write(f"old/{name}.md", f"# Handoff\n## Next\n- Ship the {name}\n")
        repo.commit(when=days_ago(days))
    repo.git("mv", "old", ".handoffs")
    repo.commit("Tidy up")
    assert repo.json("receive")["handoff"]["name"] == "login"


def test_one_that_is_put_aside_for_its_successor_stays_the_older(repo):
    repo.write("HANDOFF.md", "# Handoff\n## Next\n- Build it\n")
    repo.commit(when=days_ago(90))
    repo.write("src/limit.py", "limit = 1\n")
    repo.commit("Add the limit", when=days_ago(60))
    repo.git("mv", "HANDOFF.md", "handoff-build.md")
    repo.write("HANDOFF.md", "# Handoff\n## Next\n- Ship it\n")
    repo.commit("Hand over", when=days_ago(2))
    assert repo.json("receive")["first"]["text"] == "Ship it"
    older = repo.run("receive", "handoff-build.md").out
    assert "written 90 days ago" in older
    assert "Add the limit" in older


def test_of_two_with_only_the_day_in_their_names_the_later_commit_wins(repo):
    day = date.today() - timedelta(days=2)
    for hour, name in ((11, "session-9"), (19, "session-10")):
        repo.write(f".handoffs/{day}-{name}.md", f"# Handoff\n## Next\n- Ship {name}\n")
        repo.commit(when=f"{day}T{hour}:00:00")
    assert repo.json("receive")["first"]["text"] == "Ship session-10"
    assert [each["state"] for each in repo.json("list")["handoffs"]] == ["pending", "superseded"]
    repo.run("resume")
    assert repo.run("receive").code == 1


def test_two_that_were_written_together_still_tie(repo):
    for name in ("api", "web"):
        repo.write(f".handoffs/{date.today()}-{name}.md", f"# Handoff\n## Next\n- Ship the {name}\n")
    assert len(repo.json("receive")["candidates"]) == 2


def test_the_list_says_that_its_author_marked_one_obsolete(repo):
    repo.write("HANDOFF.md", "---\nstatus: superseded\n---\n## Next\n- Drop it\n")
    assert "marked obsolete" in repo.run("list").out


def test_the_list_says_that_one_will_not_be_offered(repo):
    repo.write("memory/project_handoff.md", "Keep the notes at the root up to date with each commit.\n")
    assert repo.run("receive").code == 1
    assert "may be no handoff" in repo.run("list").out


def test_a_products_page_with_next_steps_is_not_offered(repo):
    page = "# Agent handoff\nIt transfers the call.\n## How it works\n1. Call it\n## Next steps\n- Deploy your agent\n"
    repo.write("docs/agent-handoff.md", page)
    assert repo.json("list")["handoffs"] == []


def test_a_merge_of_a_move_and_an_edit_dates_the_handoff(repo):
    text = "# Handoff\n## Done\n" + "".join(f"- Part {part}\n" for part in range(20)) + "## Next\n- Ship it\n"
    repo.write("HANDOFF.md", text)
    repo.commit(when=days_ago(9))
    repo.git("switch", "-qc", "tidy")
    repo.git("mv", "HANDOFF.md", "session-handoff.md")
    repo.commit(when=days_ago(8))
    repo.git("switch", "-q", "-")
    repo.write("HANDOFF.md", f"{text}- Tag it\n")
    repo.commit(when=days_ago(7))
    repo.git("merge", "-q", "--no-edit", "tidy", when=days_ago(5))
    assert "written 5 days ago" in repo.run("receive").out


def test_a_hooks_stub_does_not_hide_a_handoff(repo):
    stub = "# Session\nAuto-generated at the end of the session.\n## Files changed\n- a.py\n"
    repo.write(".claude/handoffs/auto.md", stub)
    assert repo.selected() == "auto.md"
    repo.write(".claude/handoffs/work.md", freeform(), modified=time.time() - DAY)
    assert repo.selected() == "work.md"


def test_marking_a_handoff_superseded_does_not_put_it_before_its_successor(repo):
    repo.write("HANDOFF.md", freeform(), modified=time.time() - DAY)
    repo.write(".claude/handoffs/old.md", f"> **Superseded** by HANDOFF.md.\n\n{freeform('Drop it')}")
    assert repo.states() == {"HANDOFF.md": "pending", "old.md": "superseded"}


def test_an_obsolete_handoff_that_names_no_successor_revives_nothing(repo):
    repo.write("HANDOFF.md", freeform(), modified=time.time() - DAY)
    repo.write(".claude/handoffs/old.md", f"> **Obsolete.** It replaced HANDOFF.md.\n\n{freeform('Drop it')}")
    assert repo.selected() == "old.md"


def test_an_edit_does_not_put_a_session_after_its_follower(repo):
    repo.write(".claude/handoffs/session-10.md", freeform(), modified=time.time() - DAY)
    repo.write(".claude/handoffs/session-9.md", freeform("Drop it"))
    assert repo.states() == {"session-10.md": "pending", "session-9.md": "superseded"}
    assert "session-9.md, although that was changed later" in repo.json("receive")["reason"]


def test_a_package_gets_its_own_handoff_before_its_neighbours(repo):
    repo.write("api/HANDOFF.md", "# Handoff\n## Done\n- The parser\n## Next steps\n1. Ship the API\n")
    repo.commit(when="2024-03-01T12:00:00")
    repo.write("web/HANDOFF.md", "# Handoff\n## Done\n- The form\n## Next steps\n1. Ship the page\n")
    repo.commit(when="2024-03-02T12:00:00")
    assert "**Do first:** Ship the page" in repo.run("receive").out
    repo.root /= "api"
    assert "**Do first:** Ship the API" in repo.run("receive").out


@pytest.mark.parametrize("name", ["session-1.md", "session-11-payments.md"])
def test_a_new_series_of_sessions_wins_by_its_date(repo, name):
    repo.write(".claude/handoffs/session-12.md", freeform("Drop it"), modified=time.time() - DAY)
    repo.write(f".claude/handoffs/{name}", freeform())
    assert repo.selected() == name
