"""Ways of writing a step that look like something else, and the other way round."""

import pytest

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
