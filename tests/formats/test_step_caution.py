"""A step that may be hard to undo is not ordered ahead of its safeguard."""

import pytest

from handoff_lsp.formats.steps.first import find_first
from tests.support.rules import first_step, read


@pytest.mark.parametrize(
    "text",
    [
        "## Next\n1. If you have not already, back up prod\n2. Drop the table",
        "## Next\n1. If there is no dump, back up prod\n2. Run `git reset --hard origin/main`",
        "## Next\n1. (Optional) Back up prod\n2. Then migrate it",
        "## Before you start\n1. Back up prod\n## Next\n1. Drop the table",
        "## Prerequisites\n- [ ] Back up prod\n## Next\n1. Delete the uploads",
        "## In progress\n- The job to back up prod is at 60%\n## Next\n1. Delete the uploads",
        "**Before you do anything, back up prod.**\n\n## Next\n1. Drop the table",
        "## Next\n- Drop the table\n- But first, back up prod",
        "## Next\n1. Back up prod (P1)\n2. Drop the table (P0, needs step 1)",
        "## Next\n1. Drop the table (do step 2 first!)\n2. Back up prod",
        "## Next\n1. ~~Use pg_dump~~ Take a snapshot to back up prod\n2. Drop the table",
        "## Next\n| Step | Expected result |\n|---|---|\n| Back up prod | ✅ |\n| Drop the table | ✅ |",
        "## Next: back up prod\nUse pg_dump, about 20 minutes.",
    ],
)
def test_the_safeguard_comes_first(text):
    assert "back up prod" in first_step(read(text, "HANDOFF.md")).lower()


def test_a_step_that_follows_on_from_a_persons_waits_for_it():
    first = find_first(read("## Next\n1. Human: take a snapshot\n2. Then migrate it", "HANDOFF.md"))
    assert first.step is None
    assert "follows on from someone else's" in first.reason


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ("1. Drop the table", "Drop the table (It may be hard to undo, so read the rest first.)"),
        ("1. [x] Back up\n2. Drop the table", "Drop the table (It may be hard to undo, so read the rest first.)"),
        ("1. USER: back up\n2. Drop the db", "Drop the db (It may be hard to undo, and stands after: USER: back up)"),
        ("1. USER: back up\n2. Write the guide", "Write the guide"),
        ("1. If there is time, tidy up\n2. Write the guide", "Write the guide"),
    ],
)
def test_the_briefing_warns_only_of_a_drastic_step(repo, steps, said):
    repo.write("HANDOFF.md", f"# Handoff\n## Next steps\n{steps}\n")
    assert f"**Do first:** {said}\n" in repo.run("receive").out


@pytest.mark.parametrize(
    "step",
    [
        "Delete the unused import in src/db.py",
        "Reset the form after submit",
        "Truncate long titles in the table",
        "Document why we never use `git push --force`",
    ],
)
def test_an_edit_of_code_gets_no_warning(repo, step):
    repo.write("HANDOFF.md", f"# Handoff\n## Next steps\n1. {step}\n")
    assert f"**Do first:** {step}\n" in repo.run("receive").out


def test_a_created_handoffs_task_does_not_replace_its_drastic_step(repo):
    repo.create(task="Migrating the schema", next=["Drop the old table"])
    assert "**Do first:** Drop the old table (It may be hard to undo" in repo.run("receive").out


@pytest.mark.parametrize(
    ("rest", "aside"),
    [
        (
            "## Blockers\n- Do not deploy until it is backed up.",
            " (But it also says: Do not deploy until it is backed up.)",
        ),
        ("## Gotchas\n- **Never** deploy without a tag", " (But it also says: Never deploy without a tag)"),
        ("## Notes\nDon't deploy the app until Friday", " (But it also says: Don't deploy the app until Friday)"),
        ("\n**Update:** Sam did it.", " (But it also says: Update: Sam did it.)"),
        ("## Gotchas\n- Do not deploy the docs site until Friday", ""),
        ("## Gotchas\n- ~~Do not deploy until Friday~~", ""),
        ("## Addendum: useful commands\n- `make`", ""),
        ("## Update 16:40\nIt went out.", ' ("Update 16:40" was added below it, so read that first.)'),
    ],
)
def test_what_bears_on_the_step_is_said_with_it(repo, rest, aside):
    repo.write("HANDOFF.md", f"# Handoff\n## Next steps\n1. Deploy the app\n{rest}\n")
    assert f"**Do first:** Deploy the app{aside}\n" in repo.run("receive").out


def test_a_step_that_may_only_seem_a_persons_is_not_skipped_in_silence(repo):
    repo.write("HANDOFF.md", "# Handoff\n## Next steps\n1. User: add the column\n2. Deploy it\n")
    assert (
        "Deploy it (It follows what seems to be someone else's step: User: add the column)" in repo.run("receive").out
    )


def test_a_drastic_step_on_hold_keeps_its_warning(repo):
    repo.write("HANDOFF.md", "# Handoff\n> **ON HOLD**\n## Next steps\n1. Drop the table\n")
    assert "After that: Drop the table (It may be hard to undo.)" in repo.run("receive").out


def test_an_order_to_ask_which_comes_with_the_choices(repo):
    prompt = "## Resumption prompt\n1. The options are tests or polish\n2. Ask the user which to tackle\n"
    repo.write("HANDOFF.md", f"# Handoff\n{prompt}## Open loops\n- Slow\n")
    assert "Ask the user which to tackle (The options are tests or polish)" in repo.run("receive").out


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("## Blockers\n- The deploy needs a sign-off\n## Next\n1. Deploy it", "(But it also says: The deploy needs"),
        ("## Blockers\n- Fix the yen test first\n## Next\n1. Merge it", "(But it also says: Fix the yen test first)"),
        ("## Next\n1. Deploy it <!-- not on Friday -->", "(A comment beside it is not shown here; see line 2.)"),
        ("## Next\n```\npg_dump app > b.sql\ndropdb app\n```", "(It may be hard to undo"),
    ],
)
def test_what_holds_a_step_back_is_said_with_it(repo, text, said):
    repo.write("HANDOFF.md", text)
    received = repo.json("receive")
    assert said in received["do_first"]
    assert f"**Do first:** {received['do_first']}\n" in received["briefing"]


def test_a_blocker_of_other_work_is_not_quoted(repo):
    repo.write("HANDOFF.md", "## Blockers\n- The logo needs a sign-off\n## Next\n1. Deploy it")
    assert repo.json("receive")["do_first"] == "Deploy it"
