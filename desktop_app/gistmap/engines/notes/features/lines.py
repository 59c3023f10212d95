"""A stretch of a document as the notes model reads it: each heading and sentence tagged, parsed and encoded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gistmap.core.document import Document, Heading, Paragraph, Sentence
from gistmap.engines.study.features.chunks import chunks_of, word_spans
from gistmap.inference.parsing import Parser
from gistmap.inference.tagging import TAGS, Tagged, Tagger
from gistmap.language.english.cuts import Cut, cuts_of
from gistmap.language.noun_phrases import stem
from gistmap.language.syntax import Parse


@dataclass(eq=False)
class ParsedLine:
    """The title, a heading or a sentence."""

    passage: Heading | Sentence
    paragraph: Paragraph | None
    heading: Heading | None  # The nearest at or above it.
    spans: list[tuple[int, int]]  # Of each word in the line's text.
    parse: Parse
    first: int  # The number of its first word in the stretch.

    @property
    def is_heading(self) -> bool:
        return self.paragraph is None

    @cached_property
    def stems(self) -> list[str]:
        return [stem(token) for token in self.parse.tokens]

    @cached_property
    def cuts(self) -> list[Cut]:
        return [] if self.is_heading else cuts_of(self.parse)

    def wording(self, words: Sequence[int]) -> str:
        """These words as the author wrote them, with a space for each gap."""
        text, parts = self.passage.text, []
        for before, word in zip([None, *words], words, strict=False):
            start, end = self.spans[word]
            if before is not None and before + 1 == word:
                start = self.spans[before][1]
            elif before is not None and text[start:end] not in ",.”:":
                parts.append(" ")
            parts.append(text[start:end])
        return "".join(parts)


def stretches(document: Document) -> Iterator[tuple[Heading | Sentence, ...]]:
    """The headings and sentences of about a chapter at a time, each after the headings that it stands under."""
    start, above = 0, list[Heading]()
    for passage in chunks_of(document):
        end = passage.placed[-1].sentence.end
        own = document.passages_in(start, end)
        if isinstance(own[0], Heading):
            above = [heading for heading in above if heading.level < own[0].level]
        yield (*above, *own)
        for heading in own:
            if isinstance(heading, Heading):
                above = [*(other for other in above if other.level < heading.level), heading]
        start = end


def read_lines(
    document: Document, passages: Sequence[Heading | Sentence], tagger: Tagger, parser: Parser
) -> list[ParsedLine]:
    """The title comes first, even if it is empty."""
    passages = [Heading(document.title or "-", -1, 0), *passages]
    spans = [word_spans(passage.text) or [(0, len(passage.text))] for passage in passages]
    tokens = [[p.text[a:b] or "-" for a, b in line] for p, line in zip(passages, spans, strict=True)]
    tagged = tagger(tokens)
    clauses = [_clauses(words, line) for words, line in zip(tokens, spans, strict=True)]
    trees = iter(
        parser(
            [Tagged(t.tags[kept], t.vectors[kept]) for t, line in zip(tagged, clauses, strict=True) for kept in line]
        )
    )
    places, lines, first = _places(document, passages[-1].end), [], 0
    for passage, line, words, tags, parts in zip(passages, spans, tokens, tagged, clauses, strict=True):
        # What stands in brackets hangs from the last word, which is mostly a full stop and in no cut.
        heads, roles, sureness = [parts[-1][-1]] * len(words), ["aside"] * len(words), [1.0] * len(words)
        for kept in parts:
            for word, head, role, sure in zip(kept, *next(trees), strict=True):
                heads[word], roles[word], sureness[word] = kept[head], role, sure
        parse = Parse(words, [TAGS[tag] for tag in tags.tags.tolist()], heads, roles, sureness)
        lines.append(ParsedLine(passage, *places.get(passage.start, (None, None)), line, parse, first))
        first += len(words)
    return lines


def _places(document: Document, end: int) -> dict[int, tuple[Paragraph | None, Heading | None]]:
    places: dict[int, tuple[Paragraph | None, Heading | None]] = {}
    heading = None
    for block in document.blocks:
        if block.start > end:
            break
        if isinstance(block, Heading):
            places[block.start] = None, (heading := block)
        else:
            places.update({sentence.start: (block, heading) for sentence in block.sentences})
    return places


def _clauses(words: Sequence[str], spans: Sequence[tuple[int, int]]) -> list[list[int]]:
    """The words to parse together. The parser does better without brackets, and on either side of a semicolon."""
    clauses: list[list[int]] = [[]]
    for word in _outside_brackets(words, spans):
        clauses[-1].append(word)
        is_label = word < 5 and words[word] in (":", "—") and "".join(words[word + 1 : word + 2]).istitle()
        if is_label or (words[word] == ";" and words.count(";") == 1):  # More mostly part the members of a list.
            clauses.append([])
    return [clause for clause in clauses if clause]


def _outside_brackets(words: Sequence[str], spans: Sequence[tuple[int, int]]) -> list[int]:
    """A bracket that touches the word before it, as in "f(x)", is part of that word."""
    inside, opened = np.zeros(len(words), bool), []
    for i, word in enumerate(words):
        if word in ("(", "["):
            opened.append(i)
        elif word in (")", "]") and opened:
            start = opened.pop()
            is_apart = not start or spans[start - 1][1] < spans[start][0] or words[start - 1] in ".,”"
            inside[start : i + 1] |= is_apart
    return np.flatnonzero(~inside).tolist() or list(range(len(words)))
