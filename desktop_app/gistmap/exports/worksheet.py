"""Worksheets and their answer keys, on pages."""

from dataclasses import replace
from pathlib import Path

from gistmap.classroom.worksheet import WorksheetContents, WorksheetOptions, worksheets
from gistmap.core.mindmap import MindMap
from gistmap.core.text.gaps import BLANK
from gistmap.exports.booklet import Booklet, Setup

NAME_LINE = "Name: ______________________   Date: __________"
BANK_LINE = 1500  # The most characters in one paragraph of the word bank, which has to fit a page.
MOST_PLACED = 40  # More concepts than this take too long to place afresh, and are only moved apart.
SPREAD = 1.4


def worksheet(
    mindmap: MindMap, options: WorksheetOptions, setup: Setup, *, apart: bool = True
) -> tuple[Booklet, Booklet]:
    """The sheets and the keys, which are one booklet if they are not to be `apart`."""
    title = mindmap.nodes[mindmap.root].text
    sheets, answers = Booklet(title, setup), []
    for sheet in worksheets(mindmap, options):
        version = sheet.version and f" · version {sheet.version}"
        _add_sheet(sheets, sheet, version)
        answers.append((version, sheet.answers))
    keys = Booklet(f"Answers: {title}", setup) if apart else sheets
    for version, gaps in answers:
        keys.begin(f"Answers{version} · {title}")
        for mark, blank in enumerate(gaps, 1):
            keys.write(f"{mark}.  {blank.answer}" + f"   ({blank.where})" * bool(blank.where), before=6)
    return sheets, keys


def key_path(worksheet: Path) -> Path:
    return worksheet.with_stem(f"{worksheet.stem}-key")


def _add_sheet(booklet: Booklet, sheet: WorksheetContents, version: str) -> None:
    booklet.title = sheet.map.nodes[sheet.map.root].text
    booklet.begin(f"Fill in the blanks{version}", NAME_LINE)
    booklet.draw(_with_room(sheet.map), overview=False)
    if words := sheet.word_bank:
        booklet.write("Word bank", bold=True, before=12)
        step = max(1, BANK_LINE // (max(map(len, words)) + 10))
        for first in range(0, len(words), step):  # Each word is isolated, or Arabic would reorder its neighbours.
            booklet.write("\u200e" + "   ·   ".join(f"\u2068{word}\u2069" for word in words[first : first + step]))
    if sheet.clues:
        booklet.write("Clues", bold=True, before=12)
    for mark, clue in sheet.clues.items():
        booklet.write(f"{mark}.  {clue}", size=10)


def _with_room(mindmap: MindMap) -> MindMap:
    """Concepts are placed afresh, as the room around one would tell the length of its answer."""
    if not mindmap.is_graph:
        return mindmap
    if len(mindmap.nodes) > MOST_PLACED + 1:
        afloat = (replace(n, at=(SPREAD * n.at[0], SPREAD * n.at[1])) for n in mindmap.nodes.values() if n.at)
        return mindmap.changed(*afloat)
    from gistmap.engines.concepts.placing import placed

    def stand_in(text: str, wide: str) -> str:
        return wide if text.startswith(BLANK) else text

    sized = mindmap.changed(*(replace(n, text=stand_in(n.text, "x" * 16 + "\nx")) for n in mindmap.nodes.values()))
    sized = placed(
        replace(sized, links=tuple(replace(k, label=stand_in(k.label, "x" * 14 + "\nx")) for k in sized.links))
    )
    return mindmap.changed(*(replace(node, at=sized.nodes[node.id].at) for node in mindmap.nodes.values()))
