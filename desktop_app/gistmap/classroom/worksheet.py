"""A worksheet: the map with blanks, clues and perhaps a word bank, in versions, with an answer key for each."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path

from gistmap.classroom import blanks
from gistmap.classroom.blanks import GAP, Blank
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import MindMap
from gistmap.drawing.booklet import Booklet, Setup
from gistmap.drawing.labels import BLANK

NAME_LINE = "Name: ______________________   Date: __________"
MOST_VERSIONS = 26
BANK_LINE = 1500  # The most characters in one paragraph of the word bank, which has to fit a page.
MOST_PLACED = 40  # More concepts than this take too long to place afresh, and are only moved apart.
SPREAD = 1.4


@dataclass(frozen=True)
class Wishes:
    level: str = "medium"
    word_bank: bool | None = None  # By default only the easy level has one.
    versions: int = 1
    seed: int = 0
    picked: Collection[str] | None = None  # The ids of the blanks, if the teacher chose them.


def worksheet(mindmap: MindMap, wishes: Wishes, setup: Setup, *, apart: bool = True) -> tuple[Booklet, Booklet]:
    """The sheets and the keys, which are one booklet if they are not to be `apart`."""
    if not 1 <= wishes.versions <= MOST_VERSIONS:
        raise GistmapError(f"A worksheet has 1 to {MOST_VERSIONS} versions. Ask for fewer.")
    title = mindmap.nodes[mindmap.root].text
    sheets, answers = Booklet(title, setup), []
    for number, gaps in enumerate(islice(versions_of(mindmap, wishes), wishes.versions)):
        if not gaps:
            raise GistmapError("There is nothing to leave blank. Choose a map with more than its centre.")
        version = f" · version {chr(ord('A') + number)}" if wishes.versions > 1 else ""
        _add_sheet(sheets, mindmap, gaps, wishes, version)
        answers.append((version, gaps))
    keys = Booklet(f"Answers: {title}", setup) if apart else sheets
    for version, gaps in answers:
        keys.begin(f"Answers{version} · {title}")
        for mark, blank in enumerate(gaps, 1):
            keys.write(f"{mark}.  {blank.answer}" + f"   ({blank.where})" * bool(blank.where), before=6)
    return sheets, keys


def key_path(worksheet: Path) -> Path:
    return worksheet.with_stem(f"{worksheet.stem}-key")


def versions_of(mindmap: MindMap, wishes: Wishes) -> Iterator[list[Blank]]:
    """The blanks of each, without end."""
    gaps: list[Blank] = []
    for version in count():
        if wishes.picked is not None:
            gaps = [blank for blank in blanks.possible(mindmap) if blank.key in wishes.picked]
        else:
            gaps = blanks.chosen(mindmap, wishes.level, random.Random(f"{wishes.seed} {version}"), set(gaps))
        yield gaps


def _add_sheet(booklet: Booklet, mindmap: MindMap, gaps: list[Blank], wishes: Wishes, version: str) -> None:
    marks = {blank: str(mark) for mark, blank in enumerate(gaps, 1)}
    gapped = _with_room(blanks.gapped(mindmap, marks))
    booklet.title = gapped.nodes[gapped.root].text
    booklet.begin(f"Fill in the blanks{version}", NAME_LINE)
    booklet.draw(gapped, overview=False)
    if wishes.level == "easy" if wishes.word_bank is None else wishes.word_bank:
        booklet.write("Word bank", bold=True, before=12)
        words = sorted((" ".join(blank.answer.split()) for blank in gaps), key=str.casefold)
        step = max(1, BANK_LINE // (max(map(len, words)) + 10))
        for first in range(0, len(words), step):  # Each is set apart, so that Arabic does not reorder its neighbours.
            booklet.write("\u200e" + "   ·   ".join(f"\u2068{word}\u2069" for word in words[first : first + step]))
    answers = {blank.answer: f"({marks[blank]})" for blank in gaps if not blank.is_link}
    clued = [blank for blank in gaps if blank.clue and wishes.level != "hard"]
    if clued:
        booklet.write("Clues", bold=True, before=12)
    for blank in clued:
        clue = blanks.masked(" ".join(blank.clue.split()), answers | {blank.answer: GAP})
        booklet.write(f"{marks[blank]}.  {clue[:400]}", size=10)


def _with_room(mindmap: MindMap) -> MindMap:
    """Concepts are placed afresh, as the room around one would tell the length of its answer."""
    if not mindmap.is_concept:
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
