"""What is cut when a briefing is over its reader's budget."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handoff_lsp.app.examine import with_facts
from handoff_lsp.briefing.briefing import briefing
from handoff_lsp.briefing.head import Choice
from handoff_lsp.briefing.reader import EDITOR, UNCUT, Reader
from handoff_lsp.model.facts import Facts
from tests.support.rules import read

LEAST_WORTH_FIRST = ["Done", "Status", "Wire protocol", "Blockers"]


def briefed(text, reader):
    checked = with_facts(read(text, "HANDOFF.md"), "pending", Facts(datetime.now(UTC)))
    return briefing(checked, Choice("HANDOFF.md", ""), reader)


def section(title, lines=100):
    return f"## {title}\n" + "".join(f"- {title} line {number:03} of this section\n" for number in range(lines))


@pytest.mark.parametrize(("budget", "whole"), [(12_500, 3), (9_500, 2), (5_500, 1)])
def test_sections_are_cut_in_their_order_and_each_cut_is_named(budget, whole):
    text = briefed("\n".join(map(section, LEAST_WORTH_FIRST)), Reader(budget))
    kept = [title for title in LEAST_WORTH_FIRST if f"{title} line 099" in text]
    assert kept == LEAST_WORTH_FIRST[-whole:]
    named = text.partition("Omitted for size")[2]
    assert [title for title in LEAST_WORTH_FIRST if title not in named] == kept


def test_the_oldest_entries_of_a_log_go_first():
    text = briefed("".join(section(f"2024-01-0{day}") for day in (1, 2, 3)), Reader(9_000))
    assert "2024-01-03 line 099" in text
    assert "2024-01-02 line 099" in text
    assert "2024-01-01 line 099" not in text
    assert "1 older entry" in text


@pytest.mark.parametrize("reader", [EDITOR, UNCUT])
def test_the_editor_and_full_cut_nothing(reader):
    assert "Done line 1999" in briefed(section("Done", 2000), reader)


def test_a_cut_inside_a_code_block_closes_it():
    text = briefed("## Verify\n```sh\n" + "make test\n" * 2000 + "```\n", Reader(3000))
    assert text.count("```") == 2


def test_the_editor_points_to_no_command_and_shows_no_tags():
    text = "<details>\n<summary>Next steps</summary>\n\n- Fix #12\n</details>\n\n<<<<<<< HEAD\n=======\n>>>>>>> b\n"
    shown = briefed(text, EDITOR)
    assert "problem" in shown
    assert "`handoff " not in shown
    assert "details>" not in shown


PIECES = [
    "## Next\n",
    "## Done\n",
    "## Other\n",
    "- NEVER push 新聞\n" * 40,
    "新" * 900,
    "```\n",
    "\n" * 300,
    "- a\n" * 300,
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.integers(3000, 9000))
def test_a_briefing_never_exceeds_its_budget(text, budget):
    shown = briefed(text, Reader(budget, bytes_a_line=2))
    assert len(shown.encode()) + 2 * shown.count("\n") <= budget


def test_a_cut_falls_before_a_block_of_code_and_not_within_it():
    code = "".join(f"step {number}\n" for number in range(900))
    text = briefed(f"## Context\nThe script is old.\n\n```sh\n{code}```\n## Next\n- Ship it\n", Reader(1200))
    assert "The script is old.\n\n[… 902 more lines]" in text


def test_a_block_that_is_longer_than_the_budget_still_fills_it():
    code = "".join(f"step {number}\n" for number in range(900))
    assert "step 300\n" in briefed(f"## Context\nThe script is old.\n\n```sh\n{code}```\n", Reader(5000))


@pytest.mark.parametrize("indent", ["", "   "])
@pytest.mark.parametrize("blocks", [1, 3])
def test_the_steps_below_a_long_block_outlast_it(indent, blocks):
    patch = "".join(f"{indent}{line}\n" for line in ["```diff", *(f"+ line {each}" for each in range(900)), "```"])
    steps = "".join(f"{number}. Apply patch {number}:\n{patch}" for number in range(1, blocks + 1))
    text = briefed(f"## Next\n{steps}9. Back up the table\n", Reader(4000))
    assert f"Apply patch {blocks}:" in text
    assert "9. Back up the table" in text
    assert "**Omitted for size:** some of Next. " in text


def test_a_section_with_a_long_block_is_cut_as_one():
    log = "```\n" + "ok\n" * 900 + "```\n"
    text = briefed(f"## Done\n{log}All green.\n{section('Next', 400)}", Reader(3000))
    assert "All green" not in text
    assert "**Omitted for size:** Done; the end of Next. " in text


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("## Never do these\n- Force-push\n- Run make reset", "- Never do these: Force-push; Run make reset\n"),
        ("## Notes\nDo not run these:\n```\nmake reset\n```", "- Do not run these: `make reset`\n"),
        ("## Notes\nOn the release branch only:\n- Never rebase", "- On the release branch only: Never rebase\n"),
        ("## Notes\nDo not migrate\non production.", "- Do not migrate on production.\n"),
        ("## Notes\n- Never push\n  unless CI is green", "- Never push unless CI is green\n"),
        ("## Notes\n- Do not restart\n  - except after a change", "- Do not restart except after a change\n"),
        ("## Notes\n### Production\n- Do not migrate", "- Production: Do not migrate\n"),
        ("## Notes\nOld rules, all lifted:\n- Do not merge", "- Old rules, all lifted: Do not merge\n"),
        ("## Notes\n```\n# NEVER on production\nmake reset\n```", "- NEVER on production make reset\n"),
        (f"## Notes\n{'It is slow. ' * 60}Never rebase. {'It is old. ' * 60}Never merge.", "- Never merge.\n"),
        ("## Notes\nIf it is slow:\n- Wait\n\nRules\n- Never rebase", "- Never rebase\n"),
    ],
)
def test_a_prohibition_that_is_cut_makes_sense_alone(written, kept):
    text = briefed(f"{written}\n{section('Next steps', 200)}", Reader(3_000))
    assert kept in text.partition("**Warnings in what was cut:**")[2]


def test_a_table_of_contents_goes_before_the_status():
    text = briefed(section("Table of contents") + section("Status"), Reader(5_500))
    assert "Status line 099" in text
    assert "contents line 099" not in text
