"""What a sentence asserts of a noun: the verbs that it is the subject of, said or understood."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from gistmap.language.syntax import Parse

BE = frozenset("is are was were be been being".split())
NEGATIVE = re.compile(r"not?|never|neither|nor|none|cannot|\w+n't|hardly|rarely|seldom|few|rather|instead|except")
OCCURRING = ("occur", "happen", "exist")
_WHENEVER = re.compile(r"when(?:ever)? |[as][so] long as")
_NAMING = frozenset("called known termed named referred".split())
_RELATIVE = frozenset("that which who".split())
_SUPPOSING = frozenset("if whether unless until suppose supposing imagine assume assuming say once".split())
# What follows these is stated as true. After "believed" or "argued" it need not be.
_FACTIVE = re.compile(r"know|recall|note|notice|remember|shows?|showed|shown|found|means|states|learned|discovered|see")
_THE_MORE = re.compile(r"the \w+(?:er|ore|ess) .*, the \w+(?:er|ore|ess) ")  # "The hotter it is, the faster ..."
_PARTLY = frozenset("some certain other another many several few any one two those such".split())
_JOINTLY = re.compile(r"forms?|combines?|makes?|made|differs?|together|equals?|comprises?|constitutes?|two|three|four")


@dataclass(frozen=True)
class Predicate:
    top: int  # A verb or, if `lead` stands for the verb, what follows it.
    lead: tuple[str, ...] = ()  # Words that the sentence leaves understood, or shares with another verb.
    worth: float = 1.0
    of_some: bool = False  # It holds of only some of the noun's kind.


def predicates(parse: Parse, noun: int) -> Iterator[Predicate]:
    words = [parse.words[t] for t in parse.under(noun, "det", "amod", "nummod", "preconj", "predet", "neg")]
    if any(map(NEGATIVE.fullmatch, words)) or not is_asserted(parse, noun):
        return
    yield from (replace(p, of_some=p.of_some or not _PARTLY.isdisjoint(words)) for p in _as_subject(parse, noun))
    for pronoun in _pronouns_for(parse, noun):
        yield from (replace(p, worth=0.85 * p.worth) for p in _as_subject(parse, pronoun))
    is_one = parse.tags[noun] != "NNS" and not {"a", "an", "this"}.isdisjoint(words)
    for picking in () if is_one else _modifying(parse, noun):  # "enzymes that digest starch"
        yield replace(picking, worth=picking.worth * max(0.8, _attachment(parse, noun)), of_some=True)
    for same, lead in _other_names(parse, noun):
        worth = _attachment(parse, same)
        yield Predicate(same, lead, worth)
        yield from (Predicate(p.top, p.lead, 0.9 * worth * p.worth) for p in _modifying(parse, same))
        if parse.roles[same] in ("nsubj", "nsubjpass") and parse.words[parse.heads[same]] not in _NAMING:
            yield from _as_subject(parse, same)
    for own in _as_subject(parse, noun):  # "Chlorophyll is a pigment that absorbs light."
        if parse.words[own.top] in BE and not parse.under(own.top, "neg", "aux"):
            for kind in parse.under(own.top, "attr"):
                yield from (Predicate(p.top, p.lead, 0.9 * own.worth * p.worth) for p in _modifying(parse, kind))


def _pronouns_for(parse: Parse, noun: int) -> Iterator[int]:
    """The "it" of "As the brain grows, it folds": the subject of a later clause, which agrees with this subject."""
    if parse.roles[noun] in ("nsubj", "nsubjpass"):
        verb, pronoun = parse.heads[noun], "they" if parse.tags[noun] == "NNS" else "it"
        if pronoun == "they" and any(parse.tags[rival] == "NNS" for rival in parse.under(verb, "dobj")):
            return
        others = parse.under(verb, "conj", "advcl")
        if parse.roles[verb] in ("advcl", "ccomp"):
            others.append(parse.heads[verb])
        for other in others:
            for subject in parse.under(other, "nsubj", "nsubjpass"):
                is_empty = parse.words[other] in BE and parse.under(other, "xcomp", "ccomp")  # "it is hard to"
                if subject > noun and parse.words[subject] == pronoun and not is_empty and is_asserted(parse, subject):
                    yield subject


def _attachment(parse: Parse, noun: int) -> float:
    """What follows "the cavities of the brain" may be said of either, and the parser is little better than chance."""
    first = next(token for token in parse.above(noun) if parse.roles[token] != "conj")
    return 0.5 if parse.roles[first] == "pobj" and parse.is_noun(parse.heads[parse.heads[first]]) else 1


def _as_subject(parse: Parse, noun: int) -> Iterator[Predicate]:
    first = next(token for token in parse.above(noun) if parse.roles[token] != "conj")
    if parse.roles[first] in ("nsubj", "nsubjpass") and parse.is_verb(verb := parse.heads[first]):
        is_one_of_several = first != noun or bool(parse.under(noun, "conj"))
        said = (parse.words[token] for token in parse.subtree(verb) if token >= verb)
        if not (is_one_of_several and any(map(_JOINTLY.fullmatch, said))):
            # In a lesser clause, or after "this", it is said of one case.
            opening, at_times = parse.words[min(parse.subtree(verb))], _holds_at_times(parse, verb)
            is_a_case = parse.roles[verb] in ("relcl", "pcomp") or (opening in ("when", "as") and not at_times)
            is_a_case |= any(parse.words[token] in ("this", "these") for token in parse.under(noun, "det"))
            worth = (0.8 if is_one_of_several else 1) * (0.6 if is_a_case else 0.85 if at_times else 1)
            yield from _with_fellows(parse, Predicate(verb, (), worth, at_times))
    for clause in parse.under(noun, "relcl", "acl"):  # After a comma it tells of all of them, and does not pick some.
        if parse.tokens[min(parse.subtree(clause)) - 1] == ",":
            yield from (replace(p, worth=p.worth * _attachment(parse, noun)) for p in _clause(parse, clause))


def _holds_at_times(parse: Parse, verb: int) -> bool:
    """Both halves of "iron rusts when it is wet". What "occurs when" is being defined, and the past is one event."""
    if parse.words[verb].startswith(OCCURRING) or any(parse.tags[t] == "VBD" for t in (verb, *parse.under(verb))):
        return False
    starts = (min(parse.subtree(clause)) for clause in (verb, *parse.under(verb, "advcl")))
    return any(_WHENEVER.match(" ".join(parse.words[start : start + 3])) for start in starts)


def _modifying(parse: Parse, noun: int) -> Iterator[Predicate]:
    for clause in parse.under(noun, "relcl", "acl"):
        yield from _clause(parse, clause)


def _clause(parse: Parse, verb: int) -> Iterator[Predicate]:
    subjects = [parse.words[subject] for subject in parse.under(verb, "nsubj", "nsubjpass")]
    if parse.words[verb] in _NAMING:
        return
    if parse.roles[verb] == "relcl" and subjects and subjects[0] in _RELATIVE:
        yield from _with_fellows(parse, Predicate(verb, (), 0.9))
    elif parse.roles[verb] == "acl" and parse.tags[verb] == "VBN" and not subjects:
        yield Predicate(verb, ("is",), 0.9)


def _with_fellows(parse: Parse, first: Predicate) -> Iterator[Predicate]:
    """And the verbs joined to it by "and", which share its subject and perhaps its auxiliaries."""
    yield first
    helpers = parse.under(first.top, "aux", "auxpass", "neg")
    if any(NEGATIVE.fullmatch(parse.words[token]) for token in (first.top, *helpers)):
        return
    for verb in parse.under(first.top, "conj"):
        if parse.is_verb(verb) and not parse.under(verb, "nsubj", "nsubjpass", "expl"):
            shares = not parse.under(verb, "aux", "auxpass") and parse.tags[verb] == parse.tags[first.top]
            if shares or parse.under(verb, "aux", "auxpass") or parse.tags[verb] in ("VBZ", "VB", "VBD"):
                lead = first.lead + tuple(parse.words[token] for token in helpers) if shares else ()
                yield from _with_fellows(parse, Predicate(verb, lead, 0.9 * first.worth, first.of_some))


def _other_names(parse: Parse, noun: int) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The nouns that describe it: in "a pigment called chlorophyll", and in "chlorophyll, a pigment"."""
    head, role = parse.heads[noun], parse.roles[noun]
    naming = parse.heads[head] if role == "pobj" and parse.words[head] == "as" else head
    if parse.words[naming] in _NAMING and role in ("oprd", "pobj", "dobj") and not parse.under(naming, "neg"):
        subjects = [s for s in parse.under(naming, "nsubjpass") if parse.words[s] not in _RELATIVE]
        if subjects or parse.roles[naming] in ("acl", "relcl"):
            is_synonym = parse.words[naming - 1] in ("also", "sometimes", "often", "commonly")
            lead = ("is", "another", "name", "for") if is_synonym else ("is",)
            yield from ((other, lead) for other in subjects or [parse.heads[naming]] if parse.is_noun(other))
    if not parse.under(noun, "conj"):
        for other in parse.under(noun, "appos"):
            if parse.is_noun(other) and _has_article(parse, other) and not parse.under(other, "conj"):
                yield other, ("is",)
        is_described = len(parse.subtree(head)) - len(parse.subtree(noun)) > 3 and _has_article(parse, head)
        if role == "appos" and parse.is_noun(head) and is_described and not parse.under(head, "conj"):
            yield head, ("is",)


def _has_article(parse: Parse, noun: int) -> bool:
    return any(parse.words[token] in ("a", "an", "the") for token in parse.under(noun, "det"))


def is_asserted(parse: Parse, token: int) -> bool:
    """Whether it is outside any question, condition, supposition and reported opinion."""
    if parse.tokens[-1] == "?" or any(word in _SUPPOSING for word in parse.words[:2]):
        return False
    if parse.words[0] == "the" and _THE_MORE.match(" ".join(parse.words)):
        return False
    for clause in parse.above(token):
        marks = (
            *parse.under(clause, "mark"),
            *(m for c in parse.under(clause, "advcl") for m in parse.under(c, "mark")),
        )
        if any(parse.words[mark] in _SUPPOSING for mark in marks):
            return False
        is_joined = parse.roles[clause] == "ccomp" and clause < parse.heads[clause] and ";" in parse.tokens
        head = parse.heads[clause]
        is_told = bool(_FACTIVE.fullmatch(parse.words[head])) and not parse.under(head, "neg")
        role = parse.roles[clause]
        is_reported = role in ("ccomp", "csubj") or (role == "acl" and parse.under(clause, "mark"))
        if is_reported and not (is_joined or is_told):
            return False
    return True
