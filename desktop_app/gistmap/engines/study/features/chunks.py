"""A stretch of a document, at most a chapter long, with its words and its candidate terms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gistmap.core.document import Document, Heading, Paragraph, Sentence
from gistmap.inference.tagging import TAGS, Tagger
from gistmap.language import noun_phrases
from gistmap.language.tfidf import content_keys, tfidf
from gistmap.language.words import token_spans

# The rankers learn from sections of textbooks. A longer document is read in stretches of about that length.
USUAL_LENGTH, GREATEST_LENGTH = 20_000, 50_000
MOST_SENTENCES = 600
MOST_TOKENS = 150
_ADDRESS = re.compile(r"https?: ?// ?\S+(?: ?[./] ?[a-z]\S*)*")
_INITIALS = re.compile(r"[A-Z]\.[A-Z]\.")  # The last stop of "U.S." is a token of its own.


class Placed(NamedTuple):
    sentence: Sentence
    heading: Heading | None  # The nearest above it.
    paragraph: Paragraph
    in_paragraph: int
    in_section: int


class Mention(NamedTuple):
    sentence: int
    start: int  # By token.
    end: int


@dataclass(eq=False)
class Chunk:
    title: str
    placed: Sequence[Placed]
    language: str
    # The rest is known only of English.
    spans: list[list[tuple[int, int]]] = field(default_factory=list)
    tokens: list[list[str]] = field(default_factory=list)
    tags: list[np.ndarray] = field(default_factory=list)
    vectors: list[np.ndarray] = field(default_factory=list)
    letters: list[str] = field(default_factory=list)
    mentions: dict[str, list[Mention]] = field(default_factory=dict)  # By the term's key.

    @cached_property
    def texts(self) -> list[str]:
        return [placed.sentence.text for placed in self.placed]

    @cached_property
    def keys(self) -> list[list[str]]:
        return [content_keys(text, self.language) for text in self.texts]

    @cached_property
    def cosines(self) -> np.ndarray:
        """Between sentences, by the words that they share."""
        vectors = tfidf(self.keys)
        return (vectors @ vectors.T).toarray()

    @cached_property
    def meanings(self) -> np.ndarray:
        """A unit vector for each sentence, less what all of them have in common."""
        sums = np.array([vectors.sum(0) for vectors in self.vectors])
        return unit(unit(sums) - 0.8 * unit(sums).mean(0))

    def wording(self, mention: Mention) -> str:
        spans = self.spans[mention.sentence]
        text, start, end = self.texts[mention.sentence], spans[mention.start][0], spans[mention.end - 1][1]
        return text[start : end + bool(_INITIALS.match(text, max(0, end - 3)))]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def key_of(text: str) -> str:
    return " ".join(noun_phrases.stem(text[a:b]) for a, b in token_spans(text) if text[b - 1].isalnum() or b > a + 1)


def chunks_of(document: Document) -> Iterator[Chunk]:
    is_long = sum(len(sentence.text) for sentence in document.sentences) > GREATEST_LENGTH
    title, run, length = document.title, list[Placed](), 0
    for placed in _placed(document):
        chapter = placed.heading if placed.heading and placed.heading.level == 1 and not placed.in_section else None
        room = USUAL_LENGTH // 4 if chapter else USUAL_LENGTH if not placed.in_section else 1.5 * USUAL_LENGTH
        if len(run) == MOST_SENTENCES or (is_long and length > room):
            yield Chunk(title, run, document.language)
            run, length = [], 0
        if is_long and chapter and not run:
            title = chapter.text
        run.append(placed)
        length += len(placed.sentence.text)
    if run:
        yield Chunk(title, run, document.language)


def _placed(document: Document) -> Iterator[Placed]:
    heading, count = None, 0
    for block in document.blocks:
        if isinstance(block, Heading):
            heading, count = block, 0
        else:
            yield from (Placed(s, heading, block, i, count + i) for i, s in enumerate(block.sentences))
            count += len(block.sentences)


def word_spans(text: str) -> list[tuple[int, int]]:
    """A web address is one, so that no term is cut from it."""
    addresses = [match.span() for match in _ADDRESS.finditer(text)]
    spans = [span for span in token_spans(text) if not any(start <= span[0] < end for start, end in addresses)]
    return sorted(spans + addresses)[:MOST_TOKENS]


def tag(chunk: Chunk, tagger: Tagger) -> Chunk:
    chunk.spans = [word_spans(text) for text in chunk.texts]
    chunk.tokens = [[text[a:b] for a, b in spans] for text, spans in zip(chunk.texts, chunk.spans, strict=True)]
    for index, (tokens, tagged) in enumerate(zip(chunk.tokens, tagger(chunk.tokens), strict=True)):
        chunk.tags.append(tagged.tags)
        chunk.vectors.append(tagged.vectors)
        chunk.letters.append(noun_phrases.letters_of(tokens, [TAGS[tag] for tag in tagged.tags.tolist()]))
        stems = [noun_phrases.stem(token) for token in tokens]
        for start, end in noun_phrases.spans(tokens, chunk.letters[-1]):
            chunk.mentions.setdefault(" ".join(stems[start:end]), []).append(Mention(index, start, end))
    return chunk
