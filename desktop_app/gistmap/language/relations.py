"""The words that join two phrases of a sentence into a statement: chlorophyll, "absorbs", light.

They are the words on the way through the parse from the subject's verb to the other phrase, with the words that those
need. Where a statement could lose its sense by being cut short, there is none.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from gistmap.language.agreement import possible
from gistmap.language.predicates import BE, NEGATIVE, Predicate, is_asserted, predicates
from gistmap.language.syntax import Parse, Span

OF_SOME = 0.8  # What a statement is worth once it needs "can".
LONGEST = 8  # Words in a label.
_ONWARD = {
    "dobj",
    "attr",
    "acomp",
    "oprd",
    "dative",
    "prep",
    "agent",
    "pobj",
    "pcomp",
    "xcomp",
    "acl",
    "relcl",
    "advcl",
}
_HELPERS = ("aux", "auxpass", "neg", "prt", "det", "predet", "mark")
_DESCRIBERS = ("amod", "compound", "nummod", "nmod", "poss")
_COMPLEMENTS = ("dobj", "attr", "acomp", "oprd", "dative")
_IDLE = frozenset(
    "also then thus therefore hence however similarly now already actually simply just still again first finally too "
    "so really".split()
)
_POINTING = frozenset("this these those it they them he she him we us you your our i here there such above".split())
_LISTING = re.compile(r"including|like|as")
_EMPTY = re.compile(r"figure|table|example|chapter|section|contrast|addition|fact|turn|general|result|instance")
# With no more than their object, these say nothing or say something else.
_UNFINISHED = re.compile(
    r"(?:make|give|keep|allow|let|put|take|bring|enable|prevent|get|set|place|turn|hold|leave|consider|call|tell)s?|"
    r"made|gave|kept|allowed|took|brought|prevented|held|left|considered|told|enabled"
)
_URGING = re.compile(
    r"forb[ia]de?s?|(?:requir|urg|forc|caus|encourag|persuad|enabl)e[sd]?|(?:ask|order|allow|want)(?:s|ed)?"
)
# "The formation of a bond" is nothing that a bond has.
_NO_PART = re.compile(
    r"(?:[st]ions?|ments?|ings?|sis|als?|ance|ence|ery|^(?:part|type|kind|form|use|result|end|rest|one)s?)$"
)
# "Glucose molecules" are glucose, and "frequency f" is frequency.
_STUFF = re.compile(r"molecules?|atoms?|ions?|particles?|gas|fibers?|[^\W\d]")


@dataclass(frozen=True)
class Relation:
    start: Span
    end: Span
    words: tuple[str, ...]
    verb: tuple[int, str] | None  # The place and the tag of the word that agrees with the subject.
    sureness: float


def relations(parse: Parse, spans: Sequence[Span]) -> Iterator[Relation]:
    by_head: dict[int, list[Span]] = defaultdict(list)
    for span in spans:
        if (head := parse.head_of(span)) is not None:
            is_stuff = parse.roles[head] == "compound" and _STUFF.fullmatch(parse.words[parse.heads[head]])
            by_head[parse.heads[head] if is_stuff else head].append(span)
    for noun in by_head:
        yield from _by_verbs(parse, noun, by_head)
        if is_asserted(parse, noun) and not any(map(NEGATIVE.fullmatch, parse.words)):
            yield from _without_verbs(parse, noun, by_head)


def _by_verbs(parse: Parse, noun: int, by_head: dict[int, list[Span]]) -> Iterator[Relation]:
    for predicate in predicates(parse, noun):
        for path, end in _ways(parse, predicate.top, []):
            for span in by_head.get(end, ()) if end != noun and noun not in path else ():
                if (found := _statement(parse, predicate, path, end, span)) is None:
                    continue
                words, verb = found[0], _finite(parse, found[0], predicate)
                for subject in by_head[noun]:
                    sureness = found[1] * parse.sureness[noun] * _wholeness(parse, noun, subject, predicate.top)
                    if words[-1] == "called":  # A name is for the whole description, or it is wrong.
                        sureness *= _wholeness(parse, noun, subject, predicate.top) ** 2
                    narrowing = _left_over(parse, noun, subject)
                    if not (narrowing or predicate.of_some):
                        yield Relation(subject, span, words, verb, sureness)
                    elif (hedged := possible(words, verb)) and all(parse.tags[t] != "NNP" for t in (noun, *narrowing)):
                        yield Relation(subject, span, hedged, verb if hedged == words else None, OF_SOME * sureness)


def _without_verbs(parse: Parse, noun: int, by_head: dict[int, list[Span]]) -> Iterator[Relation]:
    """ "gases such as oxygen", "the nucleus of an atom" and "the atom's nucleus"."""

    def whole(token: int) -> Iterator[Span]:
        return (span for span in by_head.get(token, ()) if set(_left_over(parse, token, span)) <= set(owners))

    owners = [t for owner in parse.under(noun, "poss") for t in parse.subtree(owner)]
    for example in _examples(parse, noun) if parse.tags[noun] == "NNS" else ():
        for kind, one in product(whole(noun), whole(example)):
            sureness = 0.85 * parse.sureness[example] * _wholeness(parse, noun, kind, parse.heads[example])
            yield Relation(kind, one, ("include",), (0, "VB"), sureness)
    if _NO_PART.search(parse.words[noun]) or parse.tags[noun] == "NNP":
        return
    wholes = [t for word in parse.under(noun, "prep") if parse.words[word] == "of" for t in parse.under(word, "pobj")]
    wholes = [t for t in wholes if parse.under(t, "det") and parse.under(noun, "det")]
    for owner in (*wholes, *parse.under(noun, "poss")):
        for holder, part in product(whole(owner), whole(noun)):
            if part[1] <= holder[0] or holder[1] <= part[0]:
                yield Relation(holder, part, ("has",), (0, "VBZ"), 0.62 * _wholeness(parse, owner, holder))


def _ways(parse: Parse, token: int, path: list[int]) -> Iterator[tuple[list[int], int]]:
    """Each noun that can be reached from the token, and the words on the way."""
    if len(path) > LONGEST:
        return
    if not parse.is_verb(token) or parse.roles[token] in ("pobj", "dobj"):
        yield path, token
    for child in parse.under(token):
        role = parse.roles[child]
        if role == "conj" and path and parse.words[path[-1]] not in ("between", "among") and parse.is_noun(token):
            yield from _ways(parse, child, path)
        elif role in _ONWARD and child > token and (role != "advcl" or _completes(parse, child)):
            yield from _ways(parse, child, [*path, token])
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
            yield from (
                name
                for word in parse.under(verb, "prep")
                if parse.words[word] == "as"
                for name in parse.under(word, "pobj")
            )


def _completes(parse: Parse, clause: int) -> bool:
    """A purpose, or what "occurs when" leads to."""
    first = parse.words[min(parse.subtree(clause))]
    return first == "to" or (
        first == "when" and parse.words[parse.heads[clause]].startswith(("occur", "happen", "exist"))
    )


def _statement(
    parse: Parse, predicate: Predicate, path: list[int], end: int, span: Span
) -> tuple[tuple[str, ...], float] | None:
    if not (path or predicate.lead) or _EMPTY.fullmatch(parse.words[end]) or not is_asserted(parse, end):
        return None
    chosen = {
        token
        for step, onward in zip(path, [*path[1:], end], strict=False)
        for token in _needed(parse, step, onward, step == predicate.top)
    }
    extra = _left_over(parse, end, span)
    if any(parse.tags[token] in ("NNP", "PUNCT") for token in extra):  # "Eastern" is part of the name.
        return None
    chosen |= {*extra, *(t for t in parse.under(end, "det", "neg") if parse.words[t] in ("a", "an", "no", "not"))}
    tokens = sorted(token for token in chosen if parse.tags[token] != "PUNCT")
    words = (*predicate.lead, *(parse.tokens[t] if parse.tags[t] == "NNP" else parse.words[t] for t in tokens))
    if (
        not words
        or len(words) > LONGEST
        or any(token >= span[0] for token in tokens)
        or not _POINTING.isdisjoint(words)
    ):
        return None
    if parse.roles[end] != "conj" and parse.words[span[1] : span[1] + 1] == ["and"] and parse.tags[span[1] - 1] == "JJ":
        return None
    if parse.roles[end] == "dative" or (predicate.lead and "called" in words):
        return None
    if (
        path
        and parse.is_verb(path[-1])
        and any(parse.roles[t] == "dobj" and parse.heads[t] == path[-1] for t in tokens)
    ):
        return None  # Two objects with nothing between them are a fault of the parse.
    if any(parse.is_noun(t) and parse.tokens[t + 1] == "," and t + 2 in chosen for t in tokens):
        return None
    if " that of" in " ".join(words) or "except" in words:
        return None
    if words in (("are",), ("were",)) and (parse.roles[end] == "conj" or parse.under(end, "conj")):
        words = ("include",) if words == ("are",) else ("included",)  # "The metalloids are boron and silicon."
    if words[-1] in BE and any(parse.words[token] == "the" for token in parse.under(end, "det")):
        words = (*words, "the")
    stretch = range(min([*tokens, predicate.top]) - 2, span[0])
    if any(t >= 0 and NEGATIVE.fullmatch(parse.words[t]) and t not in chosen for t in stretch):
        return None
    if any(_EMPTY.fullmatch(parse.words[token]) and parse.roles[token] == "pobj" for token in tokens):
        return None
    if _is_cut_short(parse, path, end, chosen):
        return None
    sureness = predicate.worth * min(parse.sureness[token] for token in (*path, end))
    sureness *= _wholeness(parse, end, span) * (0.75 if extra else 1) * 0.95 ** max(0, len(words) - 2)
    return words, sureness * (0.85 if parse.roles[end] == "conj" else 1)


def _finite(parse: Parse, words: tuple[str, ...], predicate: Predicate) -> tuple[int, str] | None:
    if predicate.lead:
        return 0, "MD"  # It is a modal or an auxiliary, whose forms are known by name.
    first = min([predicate.top, *parse.under(predicate.top, "aux", "auxpass")])
    return (words.index(parse.words[first]), parse.tags[first]) if parse.words[first] in words else None


def _needed(parse: Parse, token: int, onward: int, is_first: bool) -> Iterator[int]:
    """A word of the way, and what it cannot do without."""
    yield token
    subject = max(parse.under(token, "nsubj", "nsubjpass"), default=token - 3)
    for child in parse.under(token):
        role, word, below = parse.roles[child], parse.words[child], parse.subtree(child)
        if onward in below:
            continue
        is_manner = role == "advmod" and word not in _IDLE and (child > subject or not is_first)
        is_fronted = not is_first and child < token and role in ("nsubj", "nsubjpass", "prep", "dobj", "expl")
        completes = (role in _COMPLEMENTS and token < child) or (role == "prep" and word == "of")
        if role in _HELPERS and not (is_first and role == "mark"):
            yield child
        elif role in _DESCRIBERS or is_fronted or (child < onward and (is_manner or completes)):
            yield from below


def _is_cut_short(parse: Parse, path: list[int], end: int, chosen: set[int]) -> bool:
    is_half = any(
        parse.words[t] in ("between", "among")
        and (parse.tags[end] != "NNS" or parse.under(parse.under(t)[0], "conj") or t != path[-1])
        for t in path
    )
    if is_half or parse.words[end + 1 : end + 2] == ["'"]:
        return True
    for token in (*path, end):
        word = parse.words[token]
        left_out = [c for c in parse.under(token) if c > token and c not in chosen and end not in parse.subtree(c)]
        roles, words = {parse.roles[child] for child in left_out}, {parse.words[child] for child in left_out}
        if "than" in words or (_URGING.fullmatch(word) and "to" in parse.words[end:]):
            return True
        if parse.is_verb(token) and word not in BE:
            is_used_for = roles & {*_COMPLEMENTS, "xcomp", "ccomp"} == {"xcomp"} and parse.tags[token] == "VBN"
            if ("as" in words and [token] == path[-1:]) or (
                roles & {*_COMPLEMENTS, "xcomp", "ccomp"} and not is_used_for
            ):
                return True
            if _UNFINISHED.fullmatch(word) and [token] == path[-1:] and roles & {"prep", "advmod"}:
                return True
    return False


def _left_over(parse: Parse, noun: int, span: Span) -> list[int]:
    """The words that describe the noun and are not in its span."""
    described = (token for child in parse.under(noun, *_DESCRIBERS) for token in parse.subtree(child))
    return [
        t for t in described if not span[0] <= t < span[1] and parse.words[t] not in ("its", "their", "most", "all")
    ]


def _wholeness(parse: Parse, noun: int, span: Span, used: int | None = None) -> float:
    """Less if words after it narrow it down: "the rate of diffusion" is not any rate."""
    worth = 1.0
    for child in parse.under(noun, "prep", "relcl", "acl"):
        start = min(parse.subtree(child))
        if start >= span[1] and child != used and parse.tags[start - 1] != "PUNCT":
            is_definite = any(parse.words[token] == "the" for token in parse.under(noun, "det"))
            worth *= 0.3 if parse.words[child] in ("of", "between") else 0.6 if is_definite else 0.8
    return worth
