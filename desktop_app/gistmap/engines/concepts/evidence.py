"""What a document says about how its terms bear on each other. It is worked out once, like the analysis."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, combinations
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gistmap.core.progress import Progress, silent
from gistmap.engines import headings
from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.features.chunks import Chunk, Mention, chunks_of, tag
from gistmap.engines.study.features.scoring import Term
from gistmap.inference.tagging import TAGS, Tagged
from gistmap.language.agreement import agreeing, looks_plural
from gistmap.language.relations import Relation, relations
from gistmap.language.syntax import Parse, Span

SURE = 0.4  # Statements below this were wrong or silly too often, in the training textbooks.
LONGEST_SENTENCE = 70  # In tokens. The parser has seen none as long.

Pair = frozenset[Term]


@dataclass(frozen=True)
class Proposition:
    start: Term
    end: Term
    relation: Relation
    sentence: int
    sureness: float
    subject: "Spelling"  # As this sentence has it.
    within: frozenset[Term]  # Longer terms that hold either end here. If the map has one, the sentence is about that.

    @property
    def merit(self) -> float:
        return self.sureness - 0.04 * len(self.relation.words)


class Spelling(NamedTuple):
    text: str
    is_plural: bool


@dataclass
class Evidence:
    # Each is listed from both ends.
    propositions: dict[Term, dict[Term, Proposition]] = field(default_factory=lambda: defaultdict(dict))
    pointed: Counter[Term] = field(default_factory=Counter)  # How often doc2graph chose it.
    attended: dict[Term, float] = field(default_factory=lambda: defaultdict(float))
    linked: dict[Pair, float] = field(default_factory=lambda: defaultdict(float))  # doc2graph's strengths, summed.
    spellings: dict[Term, Spelling] = field(default_factory=dict)

    def spelling(self, term: Term) -> Spelling:
        return self.spellings.get(term) or Spelling(term.label, term.label.endswith("s"))

    def label(self, said: Proposition) -> str:
        start, end, relation = self.spelling(said.start), self.spelling(said.end), said.relation
        return agreeing(
            relation.words,
            relation.verb,
            subject_plural=start.is_plural,
            object_plural=end.is_plural,
            describers=relation.describers,
        )


_EVIDENCE: WeakKeyDictionary[Analysis, Evidence] = WeakKeyDictionary()


def evidence_of(analysis: Analysis, progress: Progress = silent) -> Evidence:
    if analysis not in _EVIDENCE:
        _EVIDENCE[analysis] = _gathered(analysis, progress) if analysis.document.language == "en" else Evidence()
    return _EVIDENCE[analysis]


def _gathered(analysis: Analysis, progress: Progress) -> Evidence:
    found, done = Evidence(), 0
    for chunk in chunks_of(analysis.document):
        progress("Finding the links", done / len(analysis.sentences))
        named = _named(analysis, tag(chunk, analysis.models.tagger))
        _add_graphs(found, analysis, chunk, named)
        for row, terms in enumerate(named):
            for span, term in terms.items():
                if term not in found.spellings and (own := _spelling(chunk, row, span)).text == term.label:
                    found.spellings[term] = own
        for new in _propositions(analysis, chunk, named, done):
            old = found.propositions[new.start].get(new.end)
            if old is None or new.merit > old.merit:
                found.propositions[new.start][new.end] = found.propositions[new.end][new.start] = new
        done += len(chunk.placed)
    _respell(found)
    return found


def _named(analysis: Analysis, chunk: Chunk) -> list[dict[Span, Term]]:
    """The terms of each sentence, by where they are."""
    named: list[dict[Span, Term]] = [{} for _ in chunk.placed]
    for key, mentions in chunk.mentions.items():
        term = analysis.glossary.terms.get(analysis.glossary.in_full(key))
        if term and term.is_noun:
            for sentence, start, end in mentions:
                named[sentence][start, end] = term
    return named


def _add_graphs(found: Evidence, analysis: Analysis, chunk: Chunk, named: list[dict[Span, Term]]) -> None:
    """Each token that doc2graph points at is widened to the longest phrase around it that the text uses by itself."""
    starts = [0, *accumulate(map(len, chunk.tokens))]
    widened: list[Term | None] = [None] * starts[-1]
    for offset, terms in zip(starts, named, strict=False):
        plain = [
            (span, term) for span, term in terms.items() if term.alone and not {"of", "and"} & set(term.key.split())
        ]
        for (start, end), term in sorted(plain, key=lambda item: item[0][1] - item[0][0]):
            widened[offset + start : offset + end] = [term] * (end - start)
    for graph in analysis.models.doc2graph([token for tokens in chunk.tokens for token in tokens]):
        window = widened[graph.start : graph.start + graph.attention.shape[1]]
        for phrase, share in zip(window, graph.attention.sum(0).tolist(), strict=True):
            if phrase:
                found.attended[phrase] += share
        chosen: dict[Term, int] = {}
        for slot, row in enumerate(graph.attention.round(5)):
            offered = (window[place] for place in np.argsort(-row, kind="stable")[:5])
            if phrase := next((term for term in offered if term and term not in chosen), None):
                chosen[phrase] = slot
        found.pointed.update(chosen.keys())
        for one, other in combinations(chosen, 2):
            found.linked[frozenset((one, other))] += round(float(graph.links[chosen[one], chosen[other]]), 4)


def _propositions(
    analysis: Analysis, chunk: Chunk, named: list[dict[Span, Term]], offset: int
) -> Iterator[Proposition]:
    rows = [
        row
        for row, placed in enumerate(chunk.placed)
        if len(named[row]) > 1
        and len(chunk.tokens[row]) <= LONGEST_SENTENCE
        and not (placed.heading and headings.ASIDE.fullmatch(placed.heading.text))
    ]
    arcs = analysis.models.parser([Tagged(chunk.tags[row], chunk.vectors[row]) for row in rows])
    for row, parsed in zip(rows, arcs, strict=True):
        parse = Parse(chunk.tokens[row], [TAGS[tag] for tag in chunk.tags[row].tolist()], *parsed)
        for relation in relations(parse, list(named[row])):
            start, end = named[row][relation.start], named[row][relation.end]
            if relation.sureness >= SURE and start is not end:
                sureness = round(relation.sureness + 0.1 * (offset + row in (start.homes[0], end.homes[0])), 2)
                within = frozenset(
                    term
                    for (first, last), term in named[row].items()
                    for span in (relation.start, relation.end)
                    if first <= span[0] and span[1] <= last and term not in (start, end)
                )
                yield Proposition(
                    start, end, relation, offset + row, sureness, _spelling(chunk, row, relation.start), within
                )


def _spelling(chunk: Chunk, row: int, span: Span) -> Spelling:
    """Its number is that of its last word, or of the last before "of"."""
    letters = chunk.letters[row][span[0] : span[1]].partition("O")[0]
    last = span[0] + len(letters) - 1
    is_plural = TAGS[chunk.tags[row][last]] == "NNS" or "&" in letters or looks_plural(chunk.tokens[row][last])
    return Spelling(chunk.wording(Mention(row, *span)), is_plural)


def _respell(found: Evidence) -> None:
    """A concept takes the number that it has where it is defined, as "silicate is salts" cannot be mended."""
    for term, ties in found.propositions.items():
        own = [said for said in ties.values() if said.start is term and said.relation.words[0] in ("is", "are")]
        if not own:
            continue
        new, old = max(own, key=lambda said: said.sureness).subject, found.spelling(term)
        if new.is_plural != old.is_plural and new.text[1:3] == old.text[1:3] and new.text[1:].islower():
            found.spellings[term] = Spelling(old.text[0] + new.text[1:], new.is_plural)
