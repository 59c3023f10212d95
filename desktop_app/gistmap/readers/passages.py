"""What a reader finds, before it is cut into sentences."""

from dataclasses import dataclass, field

from gistmap.core.document import Box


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


@dataclass
class Extract:
    passages: list[Passage]
    title: str = ""


@dataclass(frozen=True)
class Run:
    """A stretch of text in one style."""

    text: str
    bold: bool = False
    italic: bool = False


def passage_of(runs: list[Run], *, level: int = 0, depth: int = 0, size: float = 0, page: int | None = None) -> Passage:
    stretches = [""]
    for run in runs:
        if run.bold or run.italic or not run.text.strip():
            stretches[-1] += run.text
        else:
            stretches.append("")
    marked = [text for stretch in stretches if (text := " ".join(stretch.split()).strip(" .,:;"))]
    bold = all(run.bold for run in runs if any(map(str.isalnum, run.text)))
    return Passage("".join(run.text for run in runs), level, depth, marked, bold, size, page)
