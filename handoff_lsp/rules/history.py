"""Whether the handoff describes the history that is checked out."""

from collections.abc import Iterator

from handoff_lsp.model.facts import Facts
from handoff_lsp.model.handoff import Handoff
from handoff_lsp.rules.rule import Problem, rule
from handoff_lsp.syntax.secrets import excerpt


@rule(
    "branch-mismatch",
    "warning",
    """
    The handoff was written on another branch.

    The message names both branches, and the newest handoff of the current one if there is any.
    """,
)
def branch_mismatch(handoff: Handoff, facts: Facts) -> Iterator[Problem]:
    drift = facts.drift
    if drift and drift.branch and handoff.branch and handoff.branch != drift.branch:
        message = f"It was written on branch {excerpt(handoff.branch)}, and you are on {excerpt(drift.branch)}."
        if drift.handoff_of_branch:
            message += f" This branch's handoff is {excerpt(drift.handoff_of_branch, 200)}."
        yield Problem(handoff.first_line, message)


@rule(
    "unreachable-commit",
    "warning",
    """
    The commit that the handoff was written at is not in the current history.

    It was squashed, rebased away, or never reached this clone. Citations are still judged, by their content.
    """,
)
def unreachable_commit(handoff: Handoff, facts: Facts) -> Iterator[Problem]:
    drift = facts.drift
    if drift and handoff.commit and drift.reachable is False:
        cause = "it was squashed, rebased away or never fetched"
        if drift.commit_is_on:
            cause = f"it is on {excerpt(drift.commit_is_on)}, unmerged or squashed"
        yield Problem(handoff.first_line, f"Its commit {handoff.commit[:7]} is not in this history: {cause}.")
