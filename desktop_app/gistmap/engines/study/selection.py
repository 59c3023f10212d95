"""The order in which ideas join a map. It does not depend on the size asked for, so any map begins every larger one."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gistmap.core.kinds import KINDS
from gistmap.engines.study import ideas
from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.glossary import Labels
from gistmap.engines.study.ideas import Idea
from gistmap.engines.study.skeleton import Part

WEAKEST_TERM = -7.0
COMFORTABLE = 6  # Ideas directly in one part.
SUBHEADING = -2.0  # The score of a section of ten sentences: after the sure terms, and before those that only fill.
REPEAT = 0.75  # Sentences with this cosine say the same.


@dataclass(frozen=True)
class Penalties:
    """What an idea gains or loses beside its own score, in the same units. Tuned on the training textbooks."""

    bare_branch: float  # Gained by an idea whose main branch has none yet.
    crowding: float  # Lost for each doubling of a branch's ideas beyond its share of the text.
    heading: float  # Lost for each heading that would have to be shown above it.
    likeness: float  # Lost in proportion to its cosine with the closest sentence in the map.
    doubt: float  # Lost as far as it may belong to another topic, where it would hang under the wrong branch.


FOR_PHRASES, FOR_SENTENCES = Penalties(1.5, 0.3, 0.5, 0.0, 0.0), Penalties(0.6, 0.3, 0.15, 1.0, 2.2)


@dataclass
class Constraints:
    """What the person has decided."""

    refused: Collection[str] = ()  # Ids that are not to be offered.
    said: Sequence[str] = ()  # Labels that are in use, the centre's first.
    interest: np.ndarray | None = None  # Added to the ideas of each sentence, in standard deviations.
    shown: Collection[str] = ()  # Those of the refused that are in the map, so that ideas may still hang from them.


@dataclass(frozen=True)
class Choice:
    idea: Idea
    part: Part  # The part of the document that the idea belongs to.
    heads: Part | None = None  # The part that the idea is the heading of.


@dataclass
class Selector:
    analysis: Analysis
    kind: str
    top: Part
    constraints: Constraints = field(default_factory=Constraints)

    def __post_init__(self) -> None:
        self._by_sentence = KINDS[self.kind].shows_sentences
        self._weights = FOR_SENTENCES if self._by_sentence else FOR_PHRASES
        self._parents = dict(self.top.walk())
        self._parts = list(self._parents)
        self._labels = Labels(self.analysis.glossary, self.constraints.said)
        self._headings = {p: ideas.of_heading(self.analysis, p.heading) for p in self._parts[1:] if p.heading}
        self._centre = next(map(self.analysis.glossary.key, self.constraints.said), None)
        self._shown = {self.top}
        self._reserved: set[str] = set()
        self._used: set[str] = set(self.constraints.refused)
        self._owners = np.full(len(self.analysis.sentences), -1)
        self._doubt = np.zeros(len(self.analysis.sentences))
        self._hidden = np.zeros(len(self._parts))  # How many parts at or above each are still to be shown.
        self._branches = np.zeros(len(self._parts), int)
        self._numbers = {part: number for number, part in enumerate(self._parts)}
        for number, part in enumerate(self._parts):
            above = self._numbers.get(self._parents[part] or part, 0)
            key = self._headings[part].id if part in self._headings else None
            is_out = part.left_out or (key in self._used and key not in self.constraints.shown)
            self._hidden[number] = np.inf if is_out else self._hidden[above] + (number > 0)
            self._branches[number] = self._branches[above] if above else number
            self._owners[part.start : part.end] = number
            if part.belonging is not None:
                self._doubt[part.start : part.end] = self._weights.doubt * (part.belonging.max() - part.belonging)

    def __iter__(self) -> Iterator[Choice]:
        pool = self._pool() + (self._subheadings() if self.constraints.interest is None else [])
        mains = [part for part in self.top.children if np.isfinite(self._hidden[self._numbers[part]])]
        keys = (self.analysis.glossary.key(self._headings[part].citation.phrase) for part in mains if part.heading)
        self._reserved = {key for key in keys if not self._labels.has(key)}  # No term may take these names first.
        for key in sorted(self._reserved):
            self._labels.take(key)
        if self.constraints.interest is not None:
            yield from self._best_first(pool)
            return
        for part in sorted(mains, key=lambda part: part.start - part.end):
            yield from self._show(part)
        yield from self._best_first(pool)
        for part in self._parts:
            if np.isfinite(self._hidden[self._numbers[part]]):
                yield from self._show(part)

    def _pool(self) -> list[Idea]:
        analysis, inside = self.analysis, self._owners >= 0
        if self._by_sentence:
            return [ideas.of_sentence(analysis, i) for i in np.flatnonzero(inside & analysis.standing).tolist()]
        terms = [term for term in analysis.glossary.terms.values() if inside[term.homes[0]]]
        floor = min(WEAKEST_TERM, sorted((term.score for term in terms), reverse=True)[:30][-1]) if terms else 0
        return [
            ideas.of_term(analysis, term) for term in terms if term.score >= floor and (term.is_noun or term.score > -2)
        ]

    def _subheadings(self) -> list[Idea]:
        sized = {part: idea for part, idea in self._headings.items() if not self._by_sentence and part.end > part.start}
        return [
            replace(i, score=SUBHEADING + 0.5 * math.log((p.end - p.start) / 10), term=None) for p, i in sized.items()
        ]

    def _best_first(self, pool: list[Idea]) -> Iterator[Choice]:
        weights, places = self._weights, np.array([idea.sentence for idea in pool], int)
        scores = np.array([idea.score for idea in pool], float) - self._doubt[places]
        scores += np.isin(places, list(self.analysis.holders.values())) * weights.bare_branch
        if self.constraints.interest is not None:
            scores += self.constraints.interest[places] * (1 if self._by_sentence else 3)
            weights = replace(weights, bare_branch=0, crowding=0)
        parts = {idea.id: self._numbers[part] for part, idea in self._headings.items()}
        owners = np.array([parts.get(idea.id, self._owners[idea.sentence]) for idea in pool], int)
        branches = self._branches[owners]
        shares = np.bincount(self._branches[self._owners[self._owners >= 0]], minlength=len(self._parts))
        shares = shares / max(1, shares.sum())
        counts, closest = np.zeros(len(self._parts)), np.zeros(len(self.analysis.sentences))
        held = np.zeros(len(self._parts))
        for _ in pool:
            fullness = np.log2((1 + counts) / (1 + shares * counts.sum()))
            wanted = weights.bare_branch * (counts == 0) * (np.arange(len(counts)) > 0) - weights.crowding * fullness
            gains = (
                scores + wanted[branches] - weights.heading * self._hidden[owners] - weights.likeness * closest[places]
            )
            gains -= weights.heading * np.log1p((held - COMFORTABLE).clip(0))[owners]
            best = int(gains.round(4).argmax())
            if gains[best] == -np.inf:
                return
            idea, part = pool[best], self._parts[owners[best]]
            scores[best] = -np.inf
            if not self._is_new(idea) or closest[idea.sentence] > REPEAT:
                continue
            yield from self._show(part)
            if idea.role == "heading":
                continue
            if self._is_new(idea):  # A heading above it may have said it just now.
                yield Choice(self._take(idea), part)
                held[owners[best]] += 1
            counts[branches[best]] += 1
            if self._by_sentence:
                closest = np.maximum(closest, self.analysis.likeness(idea.sentence))

    def _is_new(self, idea: Idea) -> bool:
        return idea.id not in self._used and (idea.term is None or self._labels.is_free(idea.term))

    def _take(self, idea: Idea) -> Idea:
        self._used.add(idea.id)
        if not self._by_sentence:
            self._labels.take(idea.term.key if idea.term else self.analysis.glossary.key(idea.citation.phrase))
        return idea

    def _show(self, part: Part) -> Iterator[Choice]:
        """Yield the heading of a part, after those of the parts above it. A repeated heading is left out."""
        parent = self._parents[part]
        if part in self._shown or parent is None:
            return
        yield from self._show(parent)
        self._shown.add(part)
        number = self._numbers[part]
        self._hidden[number : number + sum(1 for _ in part.walk())] -= 1
        head = self._headings.get(part)
        if self.constraints.shown and (
            head is None or head.id in self.constraints.shown
        ):  # The map has its upper levels.
            return
        if head is None or self._repeats(head, parent):
            is_centre = head and self.analysis.glossary.key(head.citation.phrase) == self._centre
            head = self._topic_head(part) if head is None or (parent is self.top and not is_centre) else None
        if head:
            yield Choice(self._take(head), parent, part)

    def _repeats(self, heading: Idea, parent: Part) -> bool:
        if self._by_sentence:
            return False
        key = self.analysis.glossary.key(heading.citation.phrase)
        if parent is self.top and key in self._reserved:
            self._reserved.remove(key)
            return False
        return self._labels.has(key)

    def _topic_head(self, part: Part) -> Idea | None:
        analysis = self.analysis
        if not self._by_sentence:
            term = analysis.glossary.subject(part.start, part.end, len(analysis.sentences), self._labels)
            inside = [i for i in (*term.homes, *term.uses) if part.start <= i < part.end] if term else []
            found = [ideas.of_term(analysis, term, inside[0])] if term else []
        else:  # A topic is announced early, and in the words that the rest of it uses.
            rows = analysis.vectors[part.start : part.end]
            central = rows @ rows.sum(axis=0)
            fit = (analysis.salience - self._doubt)[part.start : part.end] + central / (central.max() + 1e-9)
            fit -= 0.4 * np.log1p(np.arange(len(central)))
            order = (part.start + np.argsort(-fit.round(4), kind="stable")).tolist()
            found = [ideas.of_sentence(analysis, index) for index in order if analysis.standing[index]]
        return next((idea for idea in found if idea.id not in self._used), None)
