"""Keeps an author's text inside the section it was given for.

A line that would end the section (a heading, a rule, an unclosed fence) gets a Markdown
backslash when it is written, and loses it again when a stamped handoff is read.
"""

import re
from collections.abc import Container

from handoff_lsp.syntax.document import parse
from handoff_lsp.syntax.labels import words_of
from handoff_lsp.syntax.text import Edit, Span, apply_edits

_STRUCTURE = (
    r"(?:#{1,6}(?:[ \t\xa0]|$)|```|~~~|<!--|<{7}|>{7}"
    r"|[-=_*]{3}|[-=]+[ \t]*$|([-*_])(?: +\1){2,}[ \t]*$"  # rules and underlines
    r"|(?:[^\w\s\\*>`|+-]{1,3} ?)?(?:\*\*|__))"  # bold lines
)
_MARKED = re.compile(rf"^ {{0,3}}+(?=\\*+{_STRUCTURE})", re.M)
_ESCAPE = re.compile(rf"^ {{0,3}}+\\(?=\\*+{_STRUCTURE})", re.M)
_ALWAYS = re.compile(
    r"\\|#{1,2}(?:[ \t\xa0]|$)|[-=_* \t]+$|(?i:--- ?(?:END|HANDOFF))|<!-- handoff:v|<{7}|>{7}|(?i:\*\*Ready for)"
)


def escape(text: str, reserved: Container[str]) -> str:
    """`reserved` holds the words of the headings that the format would take for its own."""
    document = parse(f"\n.\n\n\n\n.\n\n\n\n.\n\n\n\n.\n\n{text}\n\n# end")
    offset = len(document.text) - len(text) - len("\n\n# end")
    closed = any(heading.span.end == len(document.text) for heading in document.headings)
    taken = {h.span.start - offset for h in document.headings if words_of(h.title) in reserved}

    def breaks_out(mark: re.Match[str]) -> bool:
        if not closed or text.startswith("\\", mark.end()) or mark.start() in taken:
            return True
        line = document.lines.span_at(offset + mark.end())
        return not document.in_code_block(offset + mark.end()) and bool(
            _ALWAYS.match(document.text, offset + mark.end(), line.end)
        )

    marks = [mark for mark in _MARKED.finditer(text) if breaks_out(mark)]
    return apply_edits(text, (Edit(Span(mark.end(), mark.end()), "\\") for mark in marks))


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda mark: mark[0][:-1], text) if "\\" in text else text
