"""What a format must supply."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from handoff_lsp.model.draft import Draft
from handoff_lsp.model.handoff import Part, Reading
from handoff_lsp.syntax.document import Document


class Origin(NamedTuple):
    path: Path
    in_serena: bool = False


class Slot(NamedTuple):
    """A section of a template."""

    part: Part
    title: str
    guidance: str
    required: bool = True
    aliases: tuple[str, ...] = ()

    @property
    def placeholder(self) -> str:
        return placeholder(self.guidance)


class Format(NamedTuple):
    name: str
    recognise: Callable[[Origin, Document], bool]
    read: Callable[[Document], Reading]
    render: Callable[[Draft], str] | None = None
    """Only the strict formats are written."""
    template: tuple[Slot, ...] = ()


def placeholder(guidance: str) -> str:
    return f"<TODO: {guidance}>"
