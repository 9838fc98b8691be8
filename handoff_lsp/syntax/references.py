"""Short references to issues and pull requests: `#12`, `PR #12`, `owner/repo#12`, `MR !12`."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from handoff_lsp.syntax.blocks import Chunk
from handoff_lsp.syntax.text import Span, blanked

Kind = Literal["pull", "issue"]

_LINK = re.compile(
    r"\[[^\[\]\n]{0,300}\](?:\([^)\n]{0,2000}\)|\[[^\[\]\n]{0,100}\]|:.*)|://\S+|<\w+ [^<>\n=]{1,80}=[^<>\n]{0,500}>"
)
_NUMBER = re.compile(r"(?<![&#\\])[#!]([1-9]\d{0,6})(?![\w%]|-[^\W\d]|\.\d)")
_REPOSITORY = re.compile(r"(?<![\w./-])(?:[\w.-]+/)*[\w.-]*\w$")
_WORD_BEFORE = re.compile(r"([^\W\d_]+(?: requests?)?)[*_]*:?[*_]* {0,2}$")
_JOINER = re.compile(r" ?[/,&+–—-] ?|,? (?:and|or|to|through) ")
_PULL = re.compile(r"prs?|mrs?|pulls?|(?:pull|merge) requests?", re.I)
_ISSUE = re.compile(r"issues?|close[sd]?|fixe[sd]|resolve[sd]?|gh", re.I)
_ORDINAL = re.compile(
    r"(?:step|run|bug|item|attempt|task|phase|option|point|rule|case|test|try|round|wave|part|line|row|no|number"
    r"|question|finding|problem|priority|session|iteration|build|job|story|epic|sprint|goal|lesson|decision|fix"
    r"|comment|thread|error|note|gap|risk|blocker|check|example|scenario|approach|agent|worker|rank|ranked|is|the"
    r"|backlog|order|invoice|slot|level|stage|track|batch|chunk|page|section|figure|table|milestone|requirement"
    r"|ac|criterion|criteria|doc|experiment|hypothesis|retry|pass|plan|idea|feature|version|day|week|our|my"
    r"|top|are|was|be)s?",
    re.I,
)
_COLOUR_WORD = re.compile(r"colou?r|background|border|fill|stroke|theme|palette|hex|gr[ae]y|css|solid|\b[bf]g\b", re.I)


class Reference(NamedTuple):
    span: Span
    number: int
    kind: Kind | None
    """What its label says it is."""
    repository: str | None


def scan_references(chunk: Chunk) -> Iterator[Reference]:
    if not _NUMBER.search(chunk.prose):
        return
    text = blanked(chunk.prose, (Span(*link.span()) for link in _LINK.finditer(chunk.prose)))
    word, previous_end = "", None
    for match in _NUMBER.finditer(text):
        start = match.start()
        before = text[max(start - 120, 0) : start].rpartition("\n")[2]
        # In `PRs #1, #2` and `steps #1 and #2`, the first number's word speaks for the rest.
        joined = previous_end is not None and _JOINER.fullmatch(text, previous_end, start)
        previous_end, repository = match.end(), None
        if not joined:
            attached = _REPOSITORY.search(before)
            if attached and not _is_label(attached[0]):
                repository, before = attached[0], before[: attached.start()]
            labelled = _WORD_BEFORE.search(before)
            word = labelled[1] if labelled else ""
        kind: Kind | None = "pull" if _PULL.fullmatch(word) else "issue" if _ISSUE.fullmatch(word) else None
        if match[0][0] == "!" and kind != "pull":
            continue
        if repository:
            if len(repository) > 1 and not re.search(r"\.(?!js$)\w{1,4}$", repository):
                yield Reference(Span(start - len(repository), match.end()), int(match[1]), kind, repository)
        elif kind or not (
            _ORDINAL.fullmatch(word) or _is_colour(match[1], before) or (re.search(r"\w/$", before) and not joined)
        ):
            yield Reference(Span(*match.span()), int(match[1]), kind, None)


def _is_label(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in (_PULL, _ISSUE, _ORDINAL))


def _is_colour(digits: str, before: str) -> bool:
    return len(digits) == 6 or (len(digits) == 3 and (len(set(digits)) == 1 or bool(_COLOUR_WORD.search(before[-40:]))))
