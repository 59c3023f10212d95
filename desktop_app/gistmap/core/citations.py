"""Where a node comes from, and the id that a drafted node has for that reason."""

from dataclasses import dataclass
from typing import NamedTuple

from gistmap.core.document import Heading, Sentence


class Span(NamedTuple):
    start: int  # In `Document.text`.
    end: int


@dataclass(frozen=True, slots=True)
class Citation:
    text: str  # The passage.
    phrase: str  # The words of it that the node stands for.
    span: Span | None = None  # A title is no part of its document's text, and has none.
    page: int | None = None
    document: str = ""  # Its id. An engine leaves it empty, as it sees only one document.
    file: str = ""  # The document's name, where a map has several.
    definition: str = ""  # For a heading or a title that is a term, the sentence that defines it.
    is_guess: bool = False  # It was found for a node that was there before the document.

    @property
    def start(self) -> int:
        return self.span.start if self.span else 0

    @property
    def place(self) -> str:
        """Such as "page 3", or "week 2.pdf, page 3"."""
        return ", ".join(filter(None, (self.file, f"page {self.page}" if self.page else "")))


def cite(passage: Heading | Sentence, phrase: str | None = None) -> Citation:
    return Citation(passage.text, phrase or passage.text, Span(passage.start, passage.end), passage.page)


def passage_name(passage: Heading | Sentence) -> str:
    """A name is unique within one document, and is the same in every proposal for it."""
    return f"h{passage.start}" if isinstance(passage, Heading) else sentence_name(passage.start)


def sentence_name(start: int) -> str:
    return f"s{start}"


def phrase_name(passage: Heading | Sentence, phrase: str) -> str:
    return f"t{passage.start}+{max(0, passage.text.casefold().find(phrase.casefold()))}+{len(phrase)}"


def drafted_id(document: str, name: str) -> str:
    """Unique among all documents. A node keeps it for good, whatever it is later made to cite."""
    return f"{document}:{name}"


def name_in(document: str, key: str) -> str | None:
    """The name from which this document's id was made, if it was."""
    return key[len(document) + 1 :] if key.startswith(drafted_id(document, "")) else None
