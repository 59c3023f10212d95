"""All that the engine knows of a document. It is worked out once, and every map and suggestion comes from it."""

import threading
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from gistmap.core.document import Document, Heading, Sentence
from gistmap.core.progress import Progress, silent
from gistmap.engines import headings
from gistmap.engines.prose import list_parents, standing_sentences
from gistmap.engines.study.features import counting, scoring
from gistmap.engines.study.features.chunks import Placed, chunks_of
from gistmap.engines.study.genre import is_report
from gistmap.engines.study.glossary import Glossary
from gistmap.engines.study.models import Models
from gistmap.language.anaphora import ANAPHORIC_OPENING
from gistmap.language.tfidf import tfidf

LEANING = 0.7  # What a sentence loses if it makes no sense alone, in standard deviations of salience.


@dataclass(eq=False)
class Analysis:
    document: Document
    models: Models
    placed: list[Placed]
    salience: np.ndarray  # Of each sentence, in standard deviations.
    breaks: np.ndarray  # The log odds that a topic starts with it.
    standing: np.ndarray  # Whether it is a whole sentence, and no repeat.
    vectors: sparse.csr_array  # TF-IDF.
    glossary: Glossary
    features: np.ndarray | None  # A row for each sentence, kept for a report only.

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return self.document.sentences

    @cached_property
    def holders(self) -> dict[int, int]:
        """For each sentence in a nested list, the item that holds it."""
        return {
            self.index(start): self.index(item.start) for start, item in list_parents(self.document).items() if item
        }

    def index(self, start: int) -> int:
        """Of the first sentence at or after this place in the text."""
        return bisect_left(self.sentences, start, key=lambda sentence: sentence.start)

    def likeness(self, index: int) -> np.ndarray:
        """The cosine of every sentence with this one."""
        row = slice(*self.vectors.indptr[index : index + 2])
        return self._by_word[:, self.vectors.indices[row]] @ self.vectors.data[row]

    @cached_property
    def _by_word(self) -> sparse.csc_array:
        return self.vectors.tocsc()


# An analysis holds a copy of its document, as holding the key itself would keep both alive for ever.
_ANALYSES: WeakKeyDictionary[Document, Analysis] = WeakKeyDictionary()
_ANALYSING = threading.Lock()  # The window's suggestions and its drafts are on two threads.


def analyse(document: Document, models: Models, progress: Progress = silent) -> Analysis:
    with _ANALYSING:
        if document not in _ANALYSES or _ANALYSES[document].models != models:
            _ANALYSES[document] = _analysed(replace(document), models, progress)
        return _ANALYSES[document]


def _analysed(document: Document, models: Models, progress: Progress) -> Analysis:
    placed: list[Placed] = []
    keys: list[list[str]] = []
    salience, breaks, features = [np.zeros(0)], [np.zeros(0)], None
    whole = standing_sentences(document)
    standing = np.array([sentence.start in whole for sentence in document.sentences], bool)
    is_branched = sum(isinstance(block, Heading) and block.level == 1 for block in document.blocks) >= 7
    glossary = Glossary(document.language)
    for chunk in chunks_of(document):
        progress("Finding the key terms", len(placed) / len(document.sentences))
        if document.language == "en":
            scores = scoring.scores_of(chunk, models.tagger, models.rankers)
        else:
            scores = counting.scores_of(chunk)
        asides, recaps = (
            np.array([bool(p.heading and kind.fullmatch(p.heading.text)) for p in chunk.placed])
            for kind in (headings.ASIDE, headings.RECAP)
        )
        leads = np.array([is_branched and p.heading is None for p in chunk.placed])  # The centre has no room left.
        halves = ~standing[len(placed) : len(placed) + len(asides)]
        glossary.add(scores.terms, chunk, len(placed), 3 * asides + 0.5 * halves + 0.1 * (recaps | leads))
        salience.append(scores.salience - 2 * asides - np.fromiter(_faults(chunk.texts), float))
        breaks.append(scores.breaks)
        features = None if placed else scores.features
        placed += chunk.placed
        keys += chunk.keys
    kept = features if is_report(placed) else None
    return Analysis(
        document, models, placed, np.hstack(salience), np.hstack(breaks), standing, tfidf(keys), glossary, kept
    )


def _faults(texts: list[str]) -> Iterator[float]:
    """What makes a sentence a poor node, however much it says."""
    for text in texts:
        words = text.count(" ") + 1 if " " in text[:30] else len(text) // 2
        yield (
            LEANING * bool(ANAPHORIC_OPENING.match(text))
            + 0.5 * text.endswith("?")
            + max(0, words - 25) / 20
            + (words < 5)
            + 0.5 * text[0].islower()
        )
