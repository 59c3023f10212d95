"""What a reader finds, before it is cut into sentences."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby

from gistmap.core.document import Box, Original
from gistmap.core.parts import Pages
from gistmap.core.progress import Progress
from gistmap.readers import limits
from gistmap.readers.notation import raised_text
from gistmap.readers.omissions import Omissions

TYPEWRITER = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|\bcode|NimbusMon|^(?:CM|SF|EC|tx)TT", re.I
)


@dataclass(frozen=True)
class Request:
    progress: Progress
    pages: Pages | None = None  # A reader may give more than these.
    password: str | None = None

    def wants(self, page: int) -> bool:
        return self.pages is None or any(page in span for span in self.pages)


@dataclass
class Passage:
    text: str
    level: int = 0  # Of a heading; 0 for anything else.
    depth: int = 0  # Of a list item.
    marked: list[str] = field(default_factory=list)  # Its bold and italic stretches.
    bold: bool = False  # All of it is.
    size: float = 0  # Of its type, in points, where the format says.
    page: int | None = None
    lines: list[tuple[int, Box]] = field(default_factory=list)  # Where in `text` each printed line starts.
    row: object = None  # Of the table that it is in.
    guessed: bool = False  # It is a heading only by its looks.
    code: bool = False  # All of it is in a typewriter face.
    is_speaker_note: bool = False


@dataclass
class Extract:
    passages: list[Passage]
    title: str = ""
    pages: int = 0  # How many the file has, if they are fixed.
    notices: list[str] = field(default_factory=list)
    original: Original | None = None
    omitted: Omissions = field(default_factory=Omissions)


@dataclass(frozen=True)
class TextRun:
    """A stretch of text in one style."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    shift: int = 0  # 1 if it is raised, and -1 if lowered.


def passage_of(runs: list[TextRun], *, level: int = 0, depth: int = 0, size: float = 0) -> Passage:
    limits.check_nesting(depth)  # Word and PowerPoint state it as a number.
    runs = unshifted(runs)
    stretches = [""]
    for run in runs:
        if run.bold or run.italic or not run.text.strip():
            stretches[-1] += run.text
        else:
            stretches.append("")
    marked = [text for stretch in stretches if (text := " ".join(stretch.split()).strip(" .,:;"))]
    worded = [run for run in runs if any(map(str.isalnum, run.text))]
    bold, code = all(run.bold for run in worded), all(run.code for run in worded)
    return Passage("".join(run.text for run in runs), level, depth, marked, bold, size, code=code)


def unshifted(runs: list[TextRun]) -> list[TextRun]:
    """With raised and lowered text spelled out, or dropped where it marks a footnote."""
    if not any(run.shift for run in runs):
        return runs
    groups = [list(group) for _, group in groupby((run for run in runs if run.text), lambda run: run.shift)]
    texts = ["".join(run.text for run in group) for group in groups]
    if len(groups) == 1:  # Nothing is higher or lower than anything else.
        return runs
    found, before = [], ""
    for i, (group, text) in enumerate(zip(groups, texts, strict=True)):
        if group[0].shift:
            text = raised_text.spelled(before, text, "".join(texts[i + 1 : i + 3]), group[0].shift)
            group = [replace(group[0], text=text, shift=0)]
        found += group
        before = (before + text)[-raised_text.CONTEXT :]
    return found
