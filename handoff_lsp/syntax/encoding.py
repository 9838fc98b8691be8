"""Bytes to text and back, without changing a byte that was not edited."""

import codecs
from typing import NamedTuple

from handoff_lsp.syntax.text import with_lf

_BOMS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Source(NamedTuple):
    raw: str
    encoding: str = "utf-8"
    bom: bytes = b""

    @property
    def text(self) -> str:
        return with_lf(self.raw)

    def encode(self, raw: str) -> bytes:
        # A character that Windows-1252 lacks becomes an entity, which Markdown shows as that character.
        return self.bom + raw.encode(self.encoding, "xmlcharrefreplace")


def decode(data: bytes) -> Source | None:
    """None means that the bytes are not text."""
    bom = next((bom for bom in _BOMS if data.startswith(bom)), b"")
    # Latin-1 takes the five bytes that Python's Windows-1252 leaves undefined.
    for encoding in [_BOMS[bom]] if bom else ["utf-8", "cp1252", "latin-1"]:
        try:
            raw = data[len(bom) :].decode(encoding)
        except UnicodeDecodeError:
            continue
        return None if "\0" in raw else Source(raw, encoding, bom)
    return None
