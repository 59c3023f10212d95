"""What a worksheet asks: the map with blanks, clues and perhaps a word bank, in one or more versions."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count, islice

from gistmap.classroom import blanks
from gistmap.classroom.blanks import GAP, Blank
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import MindMap

MOST_VERSIONS = 26


@dataclass(frozen=True)
class WorksheetOptions:
    level: str = "medium"
    word_bank: bool | None = None  # By default only the easy level has one.
    versions: int = 1
    seed: int = 0
    picked: Collection[str] | None = None  # The ids of the blanks, if the teacher chose them.


@dataclass(frozen=True)
class WorksheetContents:
    version: str  # A letter, or empty if this is the only version.
    map: MindMap  # With numbered gaps.
    answers: list[Blank]  # In the order of their numbers, from 1.
    word_bank: list[str]
    clues: dict[int, str]  # By the number of the gap.


def worksheets(mindmap: MindMap, options: WorksheetOptions) -> Iterator[WorksheetContents]:
    if not 1 <= options.versions <= MOST_VERSIONS:
        raise GistmapError(f"A worksheet has 1 to {MOST_VERSIONS} versions. Ask for fewer.")
    has_bank = options.level == "easy" if options.word_bank is None else options.word_bank
    for number, gaps in enumerate(islice(versions_of(mindmap, options), options.versions)):
        if not gaps:
            raise GistmapError("There is nothing to leave blank. Choose a map with more than its centre.")
        marks = {blank: str(mark) for mark, blank in enumerate(gaps, 1)}
        answers = {blank.answer: f"({marks[blank]})" for blank in gaps if not blank.is_link}
        clues = {
            mark: blanks.masked(" ".join(blank.clue.split()), answers | {blank.answer: GAP})[:400]
            for mark, blank in enumerate(gaps, 1)
            if blank.clue and options.level != "hard"
        }
        bank = sorted((" ".join(blank.answer.split()) for blank in gaps if has_bank), key=str.casefold)
        version = chr(ord("A") + number) if options.versions > 1 else ""
        yield WorksheetContents(version, blanks.gapped(mindmap, marks), gaps, bank, clues)


def versions_of(mindmap: MindMap, options: WorksheetOptions) -> Iterator[list[Blank]]:
    """The blanks of each version, without end."""
    gaps: list[Blank] = []
    for version in count():
        if options.picked is not None:
            gaps = [blank for blank in blanks.possible(mindmap) if blank.key in options.picked]
        else:
            gaps = blanks.chosen(mindmap, options.level, random.Random(f"{options.seed} {version}"), set(gaps))
        yield gaps
