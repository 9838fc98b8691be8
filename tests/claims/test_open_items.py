"""Items that an earlier handoff left open."""

import pytest

from tests.support.drift import only


def test_a_dropped_item(repo, write):
    write(
        "Add rate limiting to the login endpoint",
        "Write the migration guide",
        "Upgrade the database driver",
        "Test the login endpoint",
    )
    path = write("Login endpoint: limit the request rate", "Finish testing it", done="Upgraded our database driver")
    assert "Write the migration guide" in only(repo, "dropped-item")["message"]
    repo.run("check", "--fix", "--unsafe-fixes")
    assert "Write the migration guide" in repo.read(path)
    assert repo.codes() == []


def test_a_moved_handoff_is_still_compared_with_its_previous_version(repo):
    for step in ("Write the migration guide", "Upgrade the driver"):
        repo.write("HANDOFF.md", f"# Handoff\n## Done\n- The design\n## Next\n- {step}\n")
        repo.commit("Hand over")
    repo.git("mv", "HANDOFF.md", "session-handoff.md")
    repo.commit("Tidy up")
    assert "Write the migration guide" in only(repo, "dropped-item")["message"]


def test_an_item_that_a_commit_finished_is_not_dropped(repo, write):
    write("Export the Duration type", "Write the migration guide")
    repo.write("src/time.py", "Duration = int\n")
    repo.commit("Export Duration")
    write("Upgrade the driver")
    assert "Write the migration guide" in only(repo, "dropped-item")["message"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Tidy the retry loop in `src/auth.py`", "`src/auth.py` still sleeps too long"),
        ("Tidy the retry loop of `load_user()`", "`load_user` sleeps too long"),
        ("Tidy the retry loop (ABC-12)", "ABC-12: it sleeps too long"),
    ],
)
def test_an_item_reworded_around_the_same_thing_is_not_dropped(repo, write, before, after):
    write(before)
    write(after)
    assert repo.codes() == []


def test_the_writer_is_told_and_the_receiver_is_not(repo):
    repo.create(next=["Write the migration guide"])
    created = repo.create(next=["Upgrade the driver"])
    assert any("leaves out 1 open item" in note for note in created["notes"])
    assert "migration guide" in created["findings"][0]["message"]
    assert "migration guide" not in repo.json("receive")["briefing"]
