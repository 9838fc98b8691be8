"""Finds front matter and reads as much of it as can be read."""

import re
from typing import NamedTuple

from handoff_lsp.syntax import yaml_tree
from handoff_lsp.syntax.patterns import lazy_pattern
from handoff_lsp.syntax.text import FENCES, Span
from handoff_lsp.syntax.yaml_tree import Tree, YamlProblem

MAX_SIZE = 64 * 1024

_OPENING = lazy_pattern(
    r"""
    # At the top: after blank lines and comments comes a key, or the closing line.
    \s*+ (?P<top>---[ \t]*\n)
    (?= (?:[ \t]*+(?:\#.*)?\n){0,20} (?: [ \t]*+["']?[\w-]++["']?[ \t]*: | ---[ \t]*$ ) )
    |
    # Below up to three lines of title, `---` is usually a rule, so a known key must follow it at once.
    \s*+ (?: [^\n-].*\n (?:[ \t]*\n){0,3} ){1,3}? (?P<below>---[ \t]*\n)
    (?= (?i:name|description|date|phase|type): )
    """,
    re.MULTILINE | re.VERBOSE,
)
_CLOSING = lazy_pattern(r"^(?:---|\.\.\.)[ \t]*$", re.M)
_ENTRY = lazy_pattern(r"^[ \t]*+(?P<key>[\w-]++):[ \t]++(?P<value>\S.*)", re.M)
_PLAIN_LINE = lazy_pattern(r"[a-z_]+: (?!null\b)[^\W_](?:[^:#\t]|:(?=\S))*", re.I)
_MAX_PLAIN_LENGTH = 1000


class KeyLine(NamedTuple):
    """A `key: value` line as it was typed."""

    key: str
    value: Span


class FrontMatter(NamedTuple):
    span: Span
    content: Span
    values: dict[str, Tree]
    entries: tuple[KeyLine, ...]
    problem: YamlProblem | None

    def get(self, *keys: str) -> str | None:
        """Claude Code moves keys under `metadata`, so both levels are searched."""
        return yaml_tree.scalar(self.values, *keys) or yaml_tree.scalar(self.values.get("metadata", ""), *keys)


def find_front_matter(text: str) -> FrontMatter | None:
    opening = _OPENING.match(text)
    if not opening or any(fence in text[: opening.end()] for fence in FENCES):
        return None
    start = opening.start("top" if opening["top"] else "below")
    closing = _CLOSING.search(text, opening.end())
    if closing and "\n\n## " not in text[opening.end() : closing.start()]:
        return _read(text[: closing.end()], start, Span(opening.end(), closing.start()))
    blank = text.find("\n\n", opening.end())
    end = len(text) if blank < 0 else blank
    unclosed = _read(text[:end], start, Span(opening.end(), end))
    return unclosed._replace(problem=YamlProblem(start, "it has no closing `---`"))


def _read(text: str, start: int, content: Span) -> FrontMatter:
    whole = Span(start, len(text))
    if len(content.of(text).encode("utf-8", "replace")) > MAX_SIZE:
        return FrontMatter(whole, content, {}, (), YamlProblem(start, "it is larger than 64 KiB"))
    entries = tuple(_key_line(line) for line in _ENTRY.finditer(text, content.start, content.end))
    tree = _load(content.of(text))
    if isinstance(tree, dict):
        return FrontMatter(whole, content, tree, entries, problem=None)
    problem = None
    if isinstance(tree, YamlProblem):
        problem = YamlProblem(content.start + tree.offset, tree.reason)
    elif tree:
        problem = YamlProblem(content.start, "it is not a list of `key: value` lines")
    as_typed: dict[str, Tree] = {entry.key: entry.value.of(text).strip("\"'") for entry in entries}
    return FrontMatter(whole, content, as_typed, entries, problem)


def _key_line(line: re.Match[str]) -> KeyLine:
    start = line.start("value")
    return KeyLine(line["key"].lower(), Span(start, start + len(line["value"].rstrip())))


def _load(content: str) -> "Tree | YamlProblem":
    lines = content.rstrip("\n").split("\n")
    if not all(_is_plain(line) for line in lines):
        return yaml_tree.load(content)
    # Importing PyYAML is a sixth of a `receive`, and lines this plain can mean only one thing.
    values: dict[str, Tree] = {}
    for line in lines:
        key, _, value = line.partition(": ")
        values[key.lower()] = value.strip(" ")
    return values


def _is_plain(line: str) -> bool:
    return line.isprintable() and len(line) < _MAX_PLAIN_LENGTH and bool(_PLAIN_LINE.fullmatch(line))
