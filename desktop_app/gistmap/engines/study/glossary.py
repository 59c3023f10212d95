"""A document's terms, gathered from its passages, and when two of them name the same thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import log

import numpy as np

from gistmap.engines.prose import is_label
from gistmap.engines.study.passage import Passage, key_of
from gistmap.engines.study.scoring import Term
from gistmap.language.words import phrase_key, words

MARKED = 2.5  # What the author's bold or italics add to a term's log odds.
LISTED = -1.5  # The score of a short item of a list, which is a label in its author's eyes.
WEAK = -2.0
FRAGMENT = 1.5  # What a phrase loses if it is only ever part of a longer one.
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
        return self._long_forms.get(key, key)

    def add(
        self, terms: Sequence[Term], passage: Passage, offset: int, standing: np.ndarray, asides: np.ndarray
    ) -> None:
        """`offset` sentences come before the passage."""
        found = {term.key: term for term in terms}
        self._add_the_authors(found, passage)
        self._merge_abbreviations(found, passage)
        for term in found.values():
            home = min(term.homes, key=lambda index: (asides[index], not standing[index]))
            term.score -= 3 * asides[home] + (not standing[home]) + FRAGMENT * (not term.alone)
            term.homes, term.uses = [home + offset], [index + offset for index in term.uses]
            if earlier := self.terms.get(term.key):  # A book defines a term once, and then goes on using it.
                best = term if term.score > earlier.score + 1 else earlier
                best.uses, best.alone = earlier.uses + term.uses, earlier.alone + term.alone
                term = best
            self.terms[term.key] = term

    def _add_the_authors(self, found: dict[str, Term], passage: Passage) -> None:
        marked = set()
        for index, placed in enumerate(passage.placed):
            text = placed.sentence.text.rstrip(".,;: ")
            if placed.paragraph.depth and is_label(text) and not text.endswith("?") and self._has_content(text):
                term = found.setdefault(self.key(text), Term(self.key(text), text, LISTED, [index], [index], 1))
                term.score = max(term.score, LISTED)
            for phrase in placed.sentence.marked:
                key = self.key(phrase)
                if key not in found and 1 < len(phrase.split()) <= 5 and phrase != text and self._has_content(phrase):
                    found[key] = Term(key, phrase, -4.5, [index], [index], 1)
                if key in found and key not in marked:
                    marked.add(key)
                    found[key].score += MARKED
                    found[key].homes.insert(0, index)

    def _has_content(self, text: str) -> bool:
        found = words(text, self._language)
        return bool(found) and found[-1].content and "=" not in text

    def _merge_abbreviations(self, found: dict[str, Term], passage: Passage) -> None:
        for text in passage.texts:
            for match in _ABBREVIATED.finditer(text):
                before = text[: match.start()].split()[-6:]
                capitals = sum(map(str.isupper, match[1]))
                names = [n for i in range(len(before)) if (n := " ".join(before[i:]))[0].lower() == match[1][0].lower()]
                names.sort(key=lambda name: abs(len(name.split()) - capitals))
                if long_form := next((key for name in names if (key := self.key(name)) in found), None):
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
            for sentence in set(term.uses):
                index[sentence].append(term)
        return index

    def subject(self, start: int, end: int, total: int, labels: "Labels | None" = None) -> Term | None:
        """What the sentences from `start` to `end` are about, and the other sentences are not."""
        counts = Counter(term for index in range(start, end) for term in self.by_sentence.get(index, ()))

        def fit(term: Term) -> float:
            inside, everywhere = counts[term], len(set(term.uses))
            apart = inside / everywhere - (end - start) / total
            whole = min(1, term.alone / everywhere)
            return log(inside) + 2 * apart + 0.4 * term.score + 0.5 * (" " in term.key) + whole + 2 * term.is_noun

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
        if term := self._glossary.terms.get(key):
            for word in key.split():
                self._by_word[word].append(term)

    def has(self, key: str) -> bool:
        return key in self._keys

    def is_free(self, term: Term) -> bool:
        rivals = (other for word in term.key.split() for other in self._by_word.get(word, ()))
        return term.key not in self._keys and not any(_name_the_same(term, other) for other in rivals)


def _name_the_same(one: Term, other: Term) -> bool:
    """ "Calvin" and "Calvin cycle" do, if the first is hardly used but in the second. So do a name and its surname."""
    short, long = sorted((one, other), key=lambda term: len(term.key))
    if f" {short.key} " not in f" {long.key} ":
        # Two cuts of one phrase, such as "inner mitochondrial" and "mitochondrial membrane".
        return one.uses == other.uses and not (one.alone and other.alone)
    is_surname = long.key.endswith(short.key) and long.label.istitle() and short.label.istitle()
    is_one_off = len(long.uses) == 1 and long.homes == short.homes and long.score < short.score - 1
    is_its_head = long.key.endswith(short.key) and short.score < min(WEAK, long.score)  # "marrow" after "bone marrow"
    return is_surname or is_one_off or is_its_head or len(set(short.uses) - set(long.uses)) < 0.3 * len(set(short.uses))
