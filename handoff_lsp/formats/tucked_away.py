"""Next steps that have no section of their own."""

from collections.abc import Iterator
from itertools import pairwise

from handoff_lsp.formats.headings import match_heading, match_title
from handoff_lsp.formats.outline import Node, body_between
from handoff_lsp.formats.vocabulary import is_plainly_next, starts_with_next_in_another_language
from handoff_lsp.model.parts import Log, Section
from handoff_lsp.syntax.blocks import LABEL_LEVEL, Chunk, Heading
from handoff_lsp.syntax.document import Document
from handoff_lsp.syntax.labels import Label, scan_labels, words_of
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import Span

_NEXT_LABEL = lazy_pattern(
    r"(?:(?:immediate|recommended|the|suggested|exact) )?"
    r"(?:next(?: \w+){0,2}|up next|what s (?:next|left)|resume point|to ?do|remaining(?: work)?|to (?:continue|resume))"
)
_NOT_THE_NEXT_STEP = ("next js", "next agent", "next owner", "next review")
_REST_OF_LABEL = lazy_pattern(r"(?:\n(?![*#\n]|[-+] )[^\n]+)*")


def with_next(document: Document, sections: list[Section], nodes: list[Node], log: Log | None) -> list[Section]:
    """With no heading of its own, the next step may be in a label, a prompt or a subsection."""

    def is_current(offset: int) -> bool:
        return log is None or not log.is_old(offset)

    for labelled in next_labels(document):
        if is_current(labelled.body.start):
            return [*sections, labelled]
    for listed in _next_items(document):
        if is_current(listed.body.start):
            return [*sections, listed]
    if prompts := [section._replace(part="next") for section in sections if section.part == "command"]:
        return [*sections, *prompts]
    for node, body in next_subsections(document, nodes):
        if is_current(body.start):
            return [*sections, Section("next", node.heading.title, node.heading.span, body)]
    return sections


def next_labels(document: Document) -> Iterator[Section]:
    for label in document.scan(scan_labels):
        if _names_the_next_step(label.key) and not _continues_an_item(document, label):
            rest = _REST_OF_LABEL.match(document.text, label.span.end)
            body = Span(label.value_span.start, rest.end() if rest else label.span.end)
            yield Section("next", "Next", Span(label.span.start, body.start), body)


def _names_the_next_step(key: str) -> bool:
    if _NEXT_LABEL.fullmatch(key):
        return key not in _NOT_THE_NEXT_STEP
    return key.count(" ") < 3 and starts_with_next_in_another_language(key)


def _next_items(document: Document) -> Iterator[Section]:
    """In a handoff that is one nested list, an item such as `Next steps:` serves as a heading."""
    for title in document.scan(_scan_item_titles):
        match = match_title(title.title, True)
        if match and match.part == "next":
            item = document.items(title.span)[0]
            yield Section("next", title.title, title.span, body_between(document, title.span.end, item.span.end))


def _scan_item_titles(chunk: Chunk) -> Iterator[Heading]:
    for item, following in pairwise(chunk.items):
        is_a_title = item.text.rstrip("*").endswith((":", "：")) or is_plainly_next(words_of(item.text))
        if following.depth > item.depth and "\n" not in item.text and is_a_title:
            line = Span(item.span.start, chunk.text.index("\n", item.span.start))
            yield Heading(line, LABEL_LEVEL, item.text.strip("*:： "))


def _continues_an_item(document: Document, label: Label) -> bool:
    line = document.lines.span_at(label.span.start)
    return not label.listed and line.of(document.text).startswith("  ")


def next_subsections(document: Document, nodes: list[Node]) -> Iterator[tuple[Node, Span]]:
    for node in (node for top in nodes for node in top.walk()):
        match = match_heading(node.heading)
        if match and match.part == "next" and node.heading.level > 1:
            body = body_between(document, node.heading.span.end, node.end)
            if body.end > body.start:
                yield node, body
