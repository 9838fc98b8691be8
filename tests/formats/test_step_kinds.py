"""Ways of writing a step that look like something else, and the other way round."""

import pytest

from handoff_lsp.formats.steps.first import find_first
from handoff_lsp.formats.steps.no_step import is_blank_template
from tests.support.rules import first_step, read


def first_in(text):
    return first_step(read(text, "HANDOFF.md"))


@pytest.mark.parametrize(
    "title",
    [
        "Restart point",
        "Order of implementation",
        "To complete this feature",
        "Rollout (not yet done)",
        "Open decision (do this first)",
        "Ordre de travail",
        "Changes needed",
        "Today's goals",
        "Instructions for the new agent",
    ],
)
def test_a_title_heads_the_steps(title):
    assert first_in(f"# Handoff\n## Notes\n- It is slow\n## {title}\n1. Ship it") == "Ship it"


@pytest.mark.parametrize(
    "above",
    [
        "## Remaining issues\n- The form is slow",
        "## Upcoming events widget\n- Drop it",
        "## First action: read the index\n- Open the first page",
        "## Next steps (all optional)\n- Drop it",
    ],
)
def test_the_remaining_work_comes_before_a_weaker_list(above):
    assert first_in(f"{above}\n## Remaining work\n1. Ship it") == "Ship it"


@pytest.mark.parametrize(
    "step",
    [
        "Review docs/plan.md for context",
        "Check CLAUDE.md",
        "Understand the current state",
        "`git pull`, then `npm install`",
        "Rotate the key (User action required)",
        "The new layout is live; user to confirm",
        "User review of the draft",
        "If time permits, tidy up",
    ],
)
def test_a_step_that_is_routine_or_not_for_us_now_is_passed_over(step):
    assert first_in(f"## Next\n1. {step}\n2. Ship it") == "Ship it"


@pytest.mark.parametrize(
    "step",
    [
        "Move the ticket to DONE.",
        "Wire the client (already written) into the page",
        "✅ Add the migration (REQUIRED)",
        "If the build is green, merge it",
        "Fix the layout; user to confirm",
        "Review docs/plan.md and split the second phase",
    ],
)
def test_a_step_that_only_sounds_closed_keeps_its_place(step):
    assert first_in(f"## Next\n1. {step}\n2. Ship it") == step


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (
            "## Phase 3: import\n- Tidy up\n## Phase 4: smoke tests ← next\nThey are slow.",
            "Phase 4: smoke tests ← next",
        ),
        ("## Next\n- Tidy up\n- Ship it. Do this first.", "Ship it. Do this first."),
        ("## Files\n- a.py\n\n---\n**Next action:** ship the export", "Next action: ship the export"),
        ("## Status\n**Next action:** backend work\n## Next steps\n1. Ship it", "Ship it"),
        ("## Resume prompt\nYou are on the export.\n\nWhat's left:\n1. Ship it", "Ship it"),
        ("# Handoff\nThe import works. Your job: ship the export.", "Your job: ship the export."),
        ("## Next\nThis will:\n- Drop the table\n\nShip it", "Ship it"),
        ("## Next: the export\n- Add the writer\n- Ship it", "Add the writer"),
        ("## Next: the export\nIt is a CSV file.", "Next: the export › It is a CSV file."),
        ("## Next steps for Production\n1. Ship it\n## Notes for Claude\n- It is slow", "Ship it"),
    ],
)
def test_what_the_author_points_at_is_named(text, first):
    assert first_in(text) == first


@pytest.mark.parametrize(
    "text",
    [
        "## No further action required\n- The export is live",
        "<next_action>\nNothing left.\n\nCelebrate.\n</next_action>",
        "## Sign-off\n- [ ] Wording: pass",
        "## Next\n- None on this repo\n- The export is live",
        "## Next\n- Queue: ready for new features",
        "# Handoff\n**Exact next step.** Nothing required, it is live.",
        "## Changes needed\nThe old form was slow.",
    ],
)
def test_no_step_is_made_up(text):
    assert first_in(text) is None


@pytest.mark.parametrize(
    "step",
    ["Run the spike — PARTIALLY DONE", "Port the tests — 80% COMPLETE", "Import: ✅ rows, ❌ images", "Stage the rest"],
)
def test_a_step_that_is_done_in_part_is_open(step):
    assert first_in(f"## Next\n- {step}\n- Ship it") == step


@pytest.mark.parametrize(
    "step",
    [
        "Run the spike — 100% COMPLETE",
        "Import: ✅ live since March",
        "Phase C is done — the loop works",
        "Check current branch and git status",
        "Activate venv: source .venv/bin/activate",
        "`cd app && pwd`, `git diff`",
    ],
)
def test_a_report_or_a_look_around_is_no_step(step):
    assert first_in(f"## Next\n- {step}\n- Ship it") == "Ship it"


@pytest.mark.parametrize(
    "text",
    [
        "## Next\nIf you are a new agent picking up this code, start here:\n1. Ship it",
        "## Next\nIf restarting:\n1. Ship it",
        "## What I need you to improve\n1. Ship it",
        "## Product priority order\n1. Tidy up\n## Next steps\n- Ship it",
        "## Nastepne kroki\n1. Ship it",
        "## Backlog\n- Tidy up\n## Acción inmediata\n- Ship it",
        "## Stato\n- **Prossimo task operativo**: Ship it",
        "## État\n**Prochaine étape :** Ship it",
        "## 状态\n下一步： Ship it",
        "## Status\n**What's left:** Ship it",
        "## HO-001 | 2026-04-05\n### Next\n- Build it\n## HO-002 | 2026-04-05\n### Next\n- Ship it",
        "## Session-9\n### Next\n- Build it\n## Session-10\n### Next\n- Ship it",
    ],
)
def test_the_step_is_found_however_it_is_introduced(text):
    assert first_in(text) == "Ship it"


def test_a_label_may_end_with_a_full_stop():
    assert first_in("# Handoff\n**Next step.** Ship it") == "Next step. Ship it"


def test_a_log_of_finished_work_is_no_blank_template():
    log = "".join(f"### Export (2026-12-{day})\nIt is merged.\n\n---\n\n" for day in range(28, 10, -2))
    assert not is_blank_template(read(f"## Recently completed\n{log}## Known issues\n- It is slow", "HANDOFF.md"))


def test_a_count_below_a_step_does_not_hide_it():
    text = "## Next\n### 1. Test the page\nOpen it.\n\n**5 tabs:**\n- [ ] Overview"
    assert first_in(text).startswith("Test the page")


@pytest.mark.parametrize(
    "step",
    [
        "Delete **/*.orig and src/**/*.bak",
        "Run rm -rf build/**/tmp dist/**/tmp",
        "Ignore dist/** and build/**",
        "Ignore **/tmp and **/cache",
        "Pass **kwargs on, up to 2**10 or a ** b",
        "Replace <details> with <dialog>",
        "Remove the `<br>` and the `<!-- x -->`",
        "Delete `src/old.py` (no longer needed)",
        "Re-enable the 4 tests (skipped)",
        "Close issue #12 (fixed)",
        "Tests: none yet for the parser, add them",
        "Check the hook: it will do this on each save",
    ],
)
def test_a_step_is_given_as_written(step):
    assert first_in(f"## Next\n1. {step}\n2. Ship it") == step


@pytest.mark.parametrize("step", ["**Fix** the **/api** route", "**Fix the /api route**", "<p>Fix the /api route</p>"])
def test_emphasis_and_layout_are_left_out(step):
    assert first_in(f"## Next\n1. {step}") == "Fix the /api route"


@pytest.mark.parametrize(
    "step",
    [
        "Vider la base (terminé)",
        "Apagar o banco (concluído)",
        "Run the backfill (already ran this on Tuesday)",
        "Run the backfill\n   → Done, took 40 min.",
        "Raise the limit\n   - Tried this: it did not help.",
        "Delete the script (obsolete) — done",
        "Run the migration — user will do this manually",
        "Run the migration — assigned to Priya",
        "**You (manual):** add the key",
        "👤 Sign the agreement",
        "Port the payments — another agent is already on this",
    ],
)
def test_a_step_that_is_done_or_anothers_is_passed_over(step):
    assert first_in(f"## Next\n1. {step}\n2. Ship it") == "Ship it"


@pytest.mark.parametrize(
    "text",
    [
        "## Plan\n1. Drop it\n2. Copy it\n3. Ship it\n## Progress\nCompleted steps 1 and 2.",
        "## Next\n1. Drop it\n2. Copy it\n3. Ship it\n## Status\nThe first two steps are done.",
        "## Status\nSteps 1-2 are done.\n## Next\n1. Ship it\n2. Drop it\n3. Copy it",
        "## Plan\n1. Drop it\n2. Ship it\n## Progress\nCurrently on step 2 of 2.",
        "## Next\n1. Drop it\n2. Ship it\n\nSuggested order: 2 → 1",
        "## Next\n1. Drop it (depends on 2)\n2. Ship it",
        "## Next\n1. [x] Copy it\n2. Ship it\n3. Drop it (depends on 1)",
        "## Next\n| Tarea | Estado |\n|---|---|\n| Borrar la base | Completado |\n| Ship it | |",
        "## Old plan\n### Next steps\n1. Drop it\n## Next steps\n1. Ship it",
        "## Next steps\n1. Drop it\n## Updated next steps\n1. Ship it",
        "# Handoff\n## Next steps\n1. Drop it\n# Handoff (continued)\n## Next steps\n1. Ship it",
        "# Handoff v1\n## Next steps\n1. Drop it\n# Handoff v2\n## Next steps\n1. Ship it",
        "## Phase 1 handoff\n### Next\n1. Drop it\n## Phase 2 handoff\n### Next\n1. Ship it",
        "## Next steps we tried (did not work)\n1. Drop it\n## Remaining\n1. Ship it",
        "## Incident 2026-12-20\n### Next steps\n1. Ship it\n## Deadline 2027-01-15\nThe demo.",
        "## Next session\n### Quick start\n```bash\npnpm install\npnpm dev\n```\n### Tasks\n1. Ship it",
        "## Checklist\n- [x] Copy it\n- [ ] Ship it",
        "## Things to try\n1. Ship it",
        "## Proposed fix\nShip it",
        "## Verify\n1. Ship it\n## Next steps\nIf that passes:\n1. Drop it",
        "## In progress\n- [ ] Ship it\n## Next steps\n1. Deploy to staging",
    ],
)
def test_the_rest_of_the_handoff_decides_the_step(text):
    assert first_in(text) == "Ship it"


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("## Next\n1. Deploy it\n2. Fix it (do this before deploying)", "Fix it"),
        ("## Next\n1. Write it\n2. Fix it (do this before deploying)", "Write it"),
        ("## In progress\n- The export\n## Next\n1. Deploy it", "Deploy it"),
        ("## Next\n- Option A: drop it\n- Option B: patch it\n\n**Recommendation:** Option B.", "Option B"),
        ("## Next\n| Task | Priority |\n|---|---|\n| Tidy up | Low |\n| Fix it | High |", "Fix it"),
        ("## Next\n- Tidy up (low priority)\n- Fix it (urgent)", "Fix it"),
        ("## Next\n- If CI is green, merge\n- If CI is red, fix it\n- Delete the branch", "If CI is green"),
        ("## Verify\nBefore anything else, run the tests.\n## Next\n1. Merge it", "Before anything else"),
        ("## Next\n```bash\n# 1. Reset (done)\ndropdb app\n# 2. Seed\npython seed.py\n```", "`python seed.py`"),
        (
            "## Next\n1. Run:\n   ```\n   # ONLY on staging\n   dropdb app\n   ```",
            "Run: `dropdb app` (ONLY on staging)",
        ),
    ],
)
def test_a_stated_order_or_guard_is_heeded(text, first):
    assert first_in(text).startswith(first)


@pytest.mark.parametrize(
    "text",
    [
        "# Handoff\n## Done\n- The limiter\n## Waiting on the user\n- Approve the deploy",
        "# Handoff\n> **Update:** this was all completed in PR #52.\n## Next\n1. Drop it",
        "# Handoff\n_Note: all of this has since been done._\n## Next\n1. Drop it",
        "# Handoff\n> **Moved.** The current handoff is docs/next.md.\n## Next\n1. Drop it",
        "## Next\n1. Drop it\n## Resolution\nMerged. No further action needed.",
        "# Handoff (auto-generated)\n## Next steps\n- Review the changes and continue",
    ],
)
def test_no_order_is_given_that_is_over_or_the_users(text):
    assert first_in(text) is None


def test_ticked_steps_beside_a_fault_are_not_idle():
    ticked = "## Next steps\n- [x] Write it\n"
    assert find_first(read(f"{ticked}## Problem\nThe form was slow.", "HANDOFF.md")).is_idle
    assert not find_first(read(f"{ticked}## Problem\nCI is red on main.", "HANDOFF.md")).is_idle


@pytest.mark.parametrize(
    "step",
    [
        "Merge the two writers into one class",
        "Release the lock in the `finally` block",
        "Drop the duplicate rows from the dataframe",
        "Add a `phone` field (optional) to the form",
        "User should see an error when the upload fails",
        "Add a test for pending -> done",
        "Warning banner: make it dismissible",
    ],
)
def test_a_steps_subject_is_not_its_standing(step):
    above = "## Prerequisites\n- Install Docker\n## In progress\n- Write the guide"
    assert first_in(f"{above}\n## Next\n- {step}\n- Ship it") == step


@pytest.mark.parametrize("feature", ["Blocked users page", "Users", "User actions menu", "Optional fields"])
def test_a_features_name_does_not_put_its_steps_off(feature):
    assert first_in(f"## Next\n### {feature}\n1. Add the filter\n### Invoices\n2. Ship it") == "Add the filter"


def test_a_loop_is_not_split_into_commands():
    assert first_in("## Next\n```sh\nfor f in *.csv; do\n  gen $f\ndone\n```") == "`for f in *.csv; do`, …"


@pytest.mark.parametrize(
    "text",
    [
        "# Handoff\nEverything below is done unless marked open.\n## Next\n1. Ship it",
        "## State of play — what still needs to happen\n1. Ship it",
        "## Ready queue\n1. Ship it",
        "## Next\n1. Restart Codex so it loads the skill\n2. Ship it",
        "## Next\n- Nothing blocking — it is live\n- `cmd/export/`\n- Ship it",
        "## Next state\n`goal_reached`\n## Backlog\n- Ship it",
        "## Fix (do this first)\nIf it fails:\n1. Drop it\n\nAlternatively, allow all origins.\n## Next\n1. Ship it",
        "## 1. Goal\n## 2. Files\n## 3. Notes\n## 4. Review 2026-07-06\n### Next\n- Ship it\n## 5. Cleanup 2026-07-07",
    ],
)
def test_what_only_resembles_a_notice_a_log_or_a_step_hides_none(text):
    assert first_in(text) == "Ship it"


def test_a_job_is_given_in_a_sentence():
    assert first_in("# Handoff\n> Your job is to ship the export.") == "Your job is to ship the export."


def test_a_comment_is_never_given_as_a_command():
    text = "## Next\n1. Run:\n   ```\n   #\u00a0only on staging ✅\n   make seed\n   ```"
    assert first_in(text) == "Run: `make seed` (only on staging ✅)"
