"""A document's terms, gathered from its chunks, and when two of them name the same thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import log

import numpy as np

from gistmap.engines.prose import is_label
from gistmap.engines.study.features.chunks import Chunk, key_of
from gistmap.engines.study.features.scoring import Term
from gistmap.language.noun_phrases import LONGEST
from gistmap.language.words import phrase_key, words

MARKED = 2.5  # What the author's bold or italics add to a term's log odds.
LISTED = -4.0  # The score of a short item of a list. It rises the more of the chunk is lists, as on slides.
RECURRING = 0.3  # What a term gains as other chunks multiply its uses by e.
STEM = 6  # Words that start with so many of the same letters count as one.
WEAK = -2.2  # Below this score, a term may not overlap one that the map has.
FRAGMENT = 1.5  # What a phrase loses if it is only ever part of a longer one.
_PLAIN = re.compile(r"[\w ,:’'&/+.-]+")
_ARTICLE = re.compile(r"^(?:the|an?) ", re.I)
_ABBREVIATED = re.compile(r" \(([A-Z][A-Za-z-]{0,6}[A-Z])s?\)")


class Glossary:
    def __init__(self, language: str) -> None:
        self.terms: dict[str, Term] = {}
        self._language = language
        self._long_forms: dict[str, str] = {}  # By abbreviation.

    def key(self, text: str) -> str:
        """The same for every spelling of one name."""
        key = key_of(_ARTICLE.sub("", text)) if self._language == "en" else phrase_key(text, self._language)
        return self.in_full(key)

    def in_full(self, key: str) -> str:
        return self._long_forms.get(key, key)

    def add(self, terms: Sequence[Term], chunk: Chunk, offset: int, unfit: np.ndarray) -> None:
        """`offset` sentences come before the chunk, and `unfit` is what a term loses by having each as its note."""
        found = {term.key: term for term in terms}
        self._add_the_authors(found, chunk)
        self._merge_abbreviations(found, chunk)
        for term in found.values():
            home = min(term.homes, key=unfit.__getitem__)
            term.score -= unfit[home] + FRAGMENT * (not term.alone)
            term.homes, term.uses = [home + offset], [index + offset for index in term.uses]
            if earlier := self.terms.get(term.key):  # A book defines a term once, and then goes on using it.
                uses, alone = earlier.uses, earlier.alone + term.alone
                growth = RECURRING * log((1 + alone) / (1 + earlier.alone))
                uses += term.uses
                term = term if term.score > earlier.score + 1 else earlier
                term.uses, term.alone, term.score = uses, alone, term.score + growth
            self.terms[term.key] = term

    def _add_the_authors(self, found: dict[str, Term], chunk: Chunk) -> None:
        marked = set()
        listed = LISTED + 3 * sum(placed.paragraph.depth > 0 for placed in chunk.placed) / len(chunk.placed)
        for index, placed in enumerate(chunk.placed):
            text = placed.sentence.text.rstrip(".,;: ")
            if placed.paragraph.depth and len(placed.paragraph.sentences) == 1 and self._reads_as_label(text):
                term = found.setdefault(self.key(text), Term(self.key(text), text, listed, [index], [index], 1))
                term.score = max(term.score, listed)
            for phrase in (phrase for phrase in placed.sentence.marked if phrase != text):
                key = self.key(phrase)
                if key not in found and " " in phrase and self._reads_as_label(phrase):
                    found[key] = Term(key, phrase, -5, [index], [index], 1)
                if key in found and key not in marked:
                    marked.add(key)
                    found[key].score += MARKED
                    found[key].homes.insert(0, index)

    def _reads_as_label(self, text: str) -> bool:
        found = words(text, self._language) if is_label(text) else []
        return 0 < len(found) <= LONGEST and found[-1].content and bool(_PLAIN.fullmatch(text))

    def _merge_abbreviations(self, found: dict[str, Term], chunk: Chunk) -> None:
        for text in chunk.texts:
            for match in _ABBREVIATED.finditer(text):
                keys = map(self.key, _spelt_out(match[1], text[: match.start()]))
                if long_form := next((key for key in keys if key in found), None):
                    self._long_forms.setdefault(self.key(match[1]), long_form)
        for short in [key for key in found if self._long_forms.get(key, key) != key]:
            term = found.pop(short)
            if long := found.get(self._long_forms[short]):
                long.score, long.uses = max(long.score, term.score), sorted(long.uses + term.uses)
                long.alone += term.alone

    @cached_property
    def by_sentence(self) -> dict[int, list[Term]]:
        """The terms of each sentence, best first."""
        index = defaultdict(list)
        for term in sorted(self.terms.values(), key=lambda term: -term.score):
            for sentence in term.sentences:
                index[sentence].append(term)
        return index

    def subject(self, start: int, end: int, total: int, labels: "Labels | None" = None) -> Term | None:
        """What the sentences from `start` to `end` are about, and the other sentences are not."""
        counts = Counter(term for index in range(start, end) for term in self.by_sentence.get(index, ()))

        def fit(term: Term) -> float:
            inside, everywhere = counts[term], len(term.sentences)
            apart = inside / everywhere - (end - start) / total
            whole = min(1, term.alone / everywhere)
            return (
                log(inside)
                + 2 * apart
                + 0.5 * term.score
                + 0.9 * (" " in term.key)
                + whole
                + 2 * term.is_noun
                + 0.7 * (start <= term.uses[0] <= start + 1)
            )

        return next((t for t in sorted(counts, key=fit, reverse=True) if labels is None or labels.is_free(t)), None)


class Labels:
    """What a map says already."""

    def __init__(self, glossary: Glossary, texts: Iterable[str] = ()) -> None:
        self._glossary = glossary
        self._keys: set[str] = set()
        self._by_word: dict[str, list[Term]] = defaultdict(list)
        for text in texts:
            self.take(self._glossary.key(text))

    def take(self, key: str) -> None:
        self._keys.add(key)
        term = self._glossary.terms.get(key) or Term(key, "", 0, [], [], 1)
        for word in key.split():
            self._by_word[word[:STEM]].append(term)

    def has(self, key: str) -> bool:
        return key in self._keys

    def is_free(self, term: Term) -> bool:
        rivals = (other for word in term.key.split() for other in self._by_word.get(word[:STEM], ()))
        return term.key not in self._keys and not any(_says_no_more(term, other) for other in rivals)


def _spelt_out(abbreviation: str, before: str) -> list[str]:
    """The ends of the text before it that start with its initial, those with a word for each capital first."""
    last_words, capitals = before.split()[-6:], sum(map(str.isupper, abbreviation))
    names = [last_words[i:] for i, word in enumerate(last_words) if word[0].lower() == abbreviation[0].lower()]
    return [" ".join(name) for name in sorted(names, key=lambda name: abs(len(name) - capitals))]


def _says_no_more(term: Term, shown: Term) -> bool:
    short, long = sorted((term, shown), key=lambda either: len(either.key))
    if f" {short.key} " not in f" {long.key} ":
        # "principle of induction" and "inductive principle"
        is_turned = " of " in long.key and _roots(long) == _roots(short)
        are_cuts = term.uses == shown.uses and not (term.alone and shown.alone)  # Two pieces of one longer phrase.
        return is_turned or are_cuts
    if term.score < WEAK and (term is short or len(term.uses) == 1):  # "marrow" or "soft marrow" after "bone marrow"
        return True
    is_surname = long.key.endswith(short.key) and long.label.istitle() and short.label.istitle()
    # "Calvin" is "Calvin cycle", if it is hardly used but there.
    elsewhere = len(short.sentences) - len(short.sentences & long.sentences)
    is_inside = elsewhere < 0.3 * len(short.sentences)
    return is_surname or is_inside


def _roots(term: Term) -> set[str]:
    return {word[:STEM] for word in term.key.split()} - {"of", "the"}
