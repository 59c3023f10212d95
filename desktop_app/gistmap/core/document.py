"""A document as the engines see it: a title, then headings and paragraphs of sentences."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PureWindowsPath

UNREAD_SPEAKER_NOTES = "The slides have speaker notes, which were left out."


@dataclass(frozen=True)
class Box:
    """One line's place on a page, as shares of the page's width and height from its top left corner."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Sentence:
    text: str
    start: int  # In `Document.text`.
    page: int | None = None
    boxes: tuple[Box, ...] = ()
    marked: tuple[str, ...] = ()  # What the author set in bold or italics.

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Heading:
    text: str
    start: int
    level: int
    page: int | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Paragraph:
    sentences: tuple[Sentence, ...]
    depth: int = 0  # 0 for prose, 1 for a list item, 2 for an item within it, and so on.
    is_speaker_note: bool = False

    @property
    def start(self) -> int:
        return self.sentences[0].start

    @property
    def end(self) -> int:
        return self.sentences[-1].end


@dataclass(frozen=True)
class Original:
    """The PDF that a document was read from, so that its pages can be shown for as long as it is there unchanged."""

    path: str  # A saved map has only the name, as a folder's name may be private.
    sha256: str
    password: str | None = field(default=None, repr=False, compare=False)  # Never saved.

    @property
    def name(self) -> str:
        return PureWindowsPath(self.path).name  # It knows both kinds of slash.


@dataclass(frozen=True, eq=False)
class Document:
    title: str  # Empty if the document gives none.
    text: str
    blocks: tuple[Heading | Paragraph, ...]
    name: str = ""  # Of the file, for messages.
    language: str = "en"
    notices: tuple[str, ...] = ()  # What could not be read.
    original: Original | None = None
    id: str = ""  # At first a hash of the text, so that a file that is read again has the same. A part keeps it.

    def __post_init__(self) -> None:
        import hashlib  # It loads OpenSSL, which an empty window need not wait for.

        object.__setattr__(self, "id", self.id or hashlib.sha256(self.text.encode(errors="surrogatepass")).hexdigest())

    @property
    def has_unread_speaker_notes(self) -> bool:
        return any(notice.endswith(UNREAD_SPEAKER_NOTES) for notice in self.notices)

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        return tuple(s for block in self.blocks if isinstance(block, Paragraph) for s in block.sentences)

    @cached_property
    def passages(self) -> tuple[Heading | Sentence, ...]:
        return tuple(p for block in self.blocks for p in (block.sentences if isinstance(block, Paragraph) else [block]))

    def passages_in(self, start: int, end: int) -> tuple[Heading | Sentence, ...]:
        """Those that this stretch of the text touches, or that hold it if it is empty."""
        first = bisect_right(self.passages, start - (start == end), key=lambda passage: passage.end)
        return self.passages[first : bisect_left(self.passages, end + (start == end), key=lambda p: p.start)]
