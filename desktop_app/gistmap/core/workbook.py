"""A workbook is what one file holds: maps, each on a sheet, and the documents that they cite."""

from dataclasses import dataclass, field, fields, replace

from gistmap.core.document import Document
from gistmap.core.kinds import KINDS
from gistmap.core.mindmap import MindMap


@dataclass(frozen=True)
class Workbook:
    sheets: tuple[MindMap, ...]
    current: int = 0

    @classmethod
    def of(cls, mindmap: MindMap) -> "Workbook":
        """The reverse of `as_map`, with any edits that the map has had since."""
        return mindmap.workbook.with_sheet(mindmap) if isinstance(mindmap, _BoundSheet) else cls((mindmap,))

    def as_map(self) -> MindMap:
        """The current sheet, bound to the others. Scripts and formats know a workbook in this form."""
        return _BoundSheet(**_fields(self.sheet), workbook=self) if len(self.sheets) > 1 else self.sheet

    @property
    def sheet(self) -> MindMap:
        return self.sheets[self.current]

    @property
    def documents(self) -> tuple[Document, ...]:
        """Two of them have the same id if they are different parts of one file."""
        return tuple(dict.fromkeys(document for sheet in self.sheets for document in sheet.documents))

    def with_sheet(self, sheet: MindMap) -> "Workbook":
        """In place of the current one."""
        sheet = MindMap(**_fields(sheet)) if isinstance(sheet, _BoundSheet) else sheet
        return replace(self, sheets=(*self.sheets[: self.current], sheet, *self.sheets[self.current + 1 :]))

    def added(self, sheet: MindMap) -> "Workbook":
        return Workbook(self.sheets, len(self.sheets)).with_sheet(sheet)

    def without_sheet(self) -> "Workbook":
        return Workbook(self.sheets[: self.current] + self.sheets[self.current + 1 :], max(0, self.current - 1))


@dataclass(frozen=True, kw_only=True)
class _BoundSheet(MindMap):
    workbook: Workbook = field(repr=False)


def title_of(sheet: MindMap) -> str:
    return sheet.name or (KINDS[sheet.kind].title if sheet.is_graph else sheet.nodes[sheet.root].text)


def _fields(sheet: MindMap) -> dict:
    return {own.name: getattr(sheet, own.name) for own in fields(MindMap)}
