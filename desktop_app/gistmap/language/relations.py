"""The pairs of phrases that a sentence joins into a statement: chlorophyll, "absorbs", light."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from gistmap.language.agreement import article, with_can
from gistmap.language.link_labels import LONGEST, completeness, link_label, outer_modifiers
from gistmap.language.predicates import BE, NEGATIVE, OCCURRING, Predicate, is_asserted, predicates
from gistmap.language.syntax import Parse, Span

OF_SOME = 0.8  # The weight of a statement that has to be hedged with "can".
_PATH_ROLES = frozenset("dobj attr acomp oprd dative prep agent pobj pcomp xcomp acl relcl advcl".split())
_LISTING = re.compile(r"including|like|as")
# Nouns that name no part of a thing: "the formation of a bond" does not give "bond has formation".
_NOT_A_PART = re.compile(
    r"(?:[st]ions?|ments?|ings?|sis|als?|ance|ence|ery|^(?:part|type|kind|form|use|result|end|rest|one)s?)$"
)
# "Glucose molecules" are glucose, and "frequency f" is frequency.
_SUBSTANCE = re.compile(r"molecules?|atoms?|ions?|particles?|gas|fibers?|[^\W\d]")


@dataclass(frozen=True)
class Relation:
    start: Span
    end: Span
    words: tuple[str, ...]
    verb: tuple[int, str] | None  # The place and the tag of the word that agrees with the subject.
    sureness: float
    describers: int = 0  # How many of the last words describe the end.


def relations(parse: Parse, spans: Sequence[Span]) -> Iterator[Relation]:
    if "respectively" in parse.words:  # The parse does not say which goes with which.
        return
    by_head: dict[int, list[Span]] = defaultdict(list)
    for span in spans:
        if (head := parse.head_of(span)) is not None:
            is_substance = parse.roles[head] == "compound" and _SUBSTANCE.fullmatch(parse.words[parse.heads[head]])
            by_head[parse.heads[head] if is_substance else head].append(span)
    for noun in by_head:
        yield from _by_verbs(parse, noun, by_head)
        if is_asserted(parse, noun) and not any(map(NEGATIVE.fullmatch, parse.words)):
            yield from _without_verbs(parse, noun, by_head)


def _by_verbs(parse: Parse, noun: int, by_head: dict[int, list[Span]]) -> Iterator[Relation]:
    for predicate in predicates(parse, noun):
        for path, end in _paths(parse, predicate.top, []):
            if end == noun or noun in path:
                continue
            for span in by_head.get(end, ()):
                if (found := link_label(parse, predicate, path, end, span)) is None:
                    continue
                words, worth = found
                verb, describers = _finite(parse, words, predicate), len(outer_modifiers(parse, end, span))
                for subject in by_head[noun]:
                    whole = completeness(parse, noun, subject, predicate.top)
                    sureness = worth * parse.sureness[noun] * whole
                    if words[-1] == "called":  # A name is for the whole description, or it is wrong.
                        sureness *= whole**2
                    narrowing = outer_modifiers(parse, noun, subject)
                    if not (narrowing or predicate.of_some):
                        yield Relation(subject, span, words, verb, sureness, describers)
                    elif _names_one(parse, noun, words, end):
                        kind = ("is", article(parse.tokens[subject[0]]))
                        yield Relation(span, subject, kind, (0, "VBZ"), sureness)
                    elif (hedged := with_can(words, verb)) and all(parse.tags[t] != "NNP" for t in (noun, *narrowing)):
                        agrees = verb if hedged == words else None
                        yield Relation(subject, span, hedged, agrees, OF_SOME * sureness, describers)


def _names_one(parse: Parse, noun: int, words: tuple[str, ...], end: int) -> bool:
    """ "The third layer is the muscularis" says that the muscularis is a layer, and nothing about layers."""
    is_be = not BE.isdisjoint(words) and set(words) <= {"is", "has", "been", "the", "a", "an"}
    is_named = parse.is_noun(end) and all(parse.words[token] == "the" for token in parse.under(end, "det"))
    return is_be and is_named and parse.tags[noun] == "NN" and bool(parse.under(noun, "det"))


def _without_verbs(parse: Parse, noun: int, by_head: dict[int, list[Span]]) -> Iterator[Relation]:
    """The relations in "gases such as oxygen", "the nucleus of an atom" and "the atom's nucleus"."""

    def whole(token: int) -> Iterator[Span]:
        return (span for span in by_head.get(token, ()) if set(outer_modifiers(parse, token, span)) <= set(owners))

    owners = [t for owner in parse.under(noun, "poss") for t in parse.subtree(owner)]
    for example in _examples(parse, noun) if parse.tags[noun] == "NNS" else ():
        for kind, one in product(whole(noun), whole(example)):
            sureness = 0.85 * parse.sureness[example] * completeness(parse, noun, kind, parse.heads[example])
            yield Relation(kind, one, ("include",), (0, "VB"), sureness)
    if _NOT_A_PART.search(parse.words[noun]) or parse.tags[noun] == "NNP":
        return
    wholes = [t for word in parse.under(noun, "prep") if parse.words[word] == "of" for t in parse.under(word, "pobj")]
    wholes = [t for t in wholes if parse.under(t, "det") and parse.under(noun, "det")]
    for owner in (*wholes, *parse.under(noun, "poss")):
        for holder, part in product(whole(owner), whole(noun)):
            if part[1] <= holder[0] or holder[1] <= part[0]:
                yield Relation(holder, part, ("has",), (0, "VBZ"), 0.62 * completeness(parse, owner, holder))


def _paths(parse: Parse, token: int, path: list[int]) -> Iterator[tuple[list[int], int]]:
    """Each noun that can be reached from the token, and the dependency path to it."""
    if len(path) > LONGEST:
        return
    if not parse.is_verb(token) or parse.roles[token] in ("pobj", "dobj"):
        yield path, token
    for child in parse.under(token):
        role = parse.roles[child]
        if role == "conj" and path and parse.words[path[-1]] not in ("between", "among") and parse.is_noun(token):
            yield from _paths(parse, child, path)
        elif role in _PATH_ROLES and child > token and (role != "advcl" or _completes(parse, child)):
            yield from _paths(parse, child, [*path, token])
    if path and parse.is_noun(token):  # "absorbs gases such as oxygen", "contains a pigment called chlorophyll"
        for name in (*_examples(parse, token), *_names(parse, token)):
            yield path, name


def _examples(parse: Parse, noun: int) -> Iterator[int]:
    for word in parse.under(noun, "prep"):
        if _LISTING.fullmatch(parse.words[word]) and (parse.words[word] != "as" or parse.words[word - 1] == "such"):
            for first in parse.under(word, "pobj"):
                found = [first]
                for example in found:
                    found += parse.under(example, "conj")
                yield from found


def _names(parse: Parse, noun: int) -> Iterator[int]:
    for verb in parse.under(noun, "acl"):
        if parse.words[verb] in ("called", "termed", "known"):
            yield from parse.under(verb, "oprd", "dobj")
            for word in parse.under(verb, "prep"):
                if parse.words[word] == "as":
                    yield from parse.under(word, "pobj")


def _completes(parse: Parse, clause: int) -> bool:
    """Whether the adverbial clause is a purpose, or follows "occurs when"."""
    first = parse.words[min(parse.subtree(clause))]
    return first == "to" or (first == "when" and parse.words[parse.heads[clause]].startswith(OCCURRING))


def _finite(parse: Parse, words: tuple[str, ...], predicate: Predicate) -> tuple[int, str] | None:
    if predicate.lead:
        return 0, "MD"  # It is a modal or an auxiliary, whose forms are known by name.
    first = min([predicate.top, *parse.under(predicate.top, "aux", "auxpass")])
    return (words.index(parse.words[first]), parse.tags[first]) if parse.words[first] in words else None
