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
_HYPOTHETICAL = frozenset("if whether unless until suppose supposing imagine assume assuming say once".split())
# The clause after a factive verb is stated as true. After "believed" or "argued" it need not be.
_FACTIVE = re.compile(r"know|recall|note|notice|remember|shows?|showed|shown|found|means|states|learned|discovered|see")
_CORRELATIVE = re.compile(r"the \w+(?:er|ore|ess) .*, the \w+(?:er|ore|ess) ")  # "The hotter it is, the faster ..."
_PARTITIVE = frozenset("some certain other another many several few any one two those such".split())
_COLLECTIVE = re.compile(
    r"forms?|combines?|makes?|made|differs?|together|equals?|comprises?|constitutes?|two|three|four"
)


@dataclass(frozen=True)
class Predicate:
    top: int  # A verb or, if `lead` stands for the verb, what follows it.
    lead: tuple[str, ...] = ()  # Words that the sentence leaves understood, or shares with another verb.
    worth: float = 1.0
    of_some: bool = False  # The predicate holds of only some of the things that the noun names.


def predicates(parse: Parse, noun: int) -> Iterator[Predicate]:
    words = [parse.words[t] for t in parse.under(noun, "det", "amod", "nummod", "preconj", "predet", "neg")]
    if any(map(NEGATIVE.fullmatch, words)) or not is_asserted(parse, noun):
        return
    yield from (replace(p, of_some=p.of_some or not _PARTITIVE.isdisjoint(words)) for p in _as_subject(parse, noun))
    for pronoun in _pronouns_for(parse, noun):
        yield from (replace(p, worth=0.85 * p.worth) for p in _as_subject(parse, pronoun))
    is_one = parse.tags[noun] != "NNS" and not {"a", "an", "this"}.isdisjoint(words)
    for restrictive in () if is_one else _modifier_clauses(parse, noun):  # "enzymes that digest starch"
        yield replace(restrictive, worth=restrictive.worth * max(0.8, _attachment(parse, noun)), of_some=True)
    for same, lead in _appositives(parse, noun):
        worth = _attachment(parse, same)
        yield Predicate(same, lead, worth)
        yield from (Predicate(p.top, p.lead, 0.9 * worth * p.worth) for p in _modifier_clauses(parse, same))
        if parse.roles[same] in ("nsubj", "nsubjpass") and parse.words[parse.heads[same]] not in _NAMING:
            yield from _as_subject(parse, same)
    for own in _as_subject(parse, noun):  # "Chlorophyll is a pigment that absorbs light."
        if parse.words[own.top] in BE and not parse.under(own.top, "neg", "aux"):
            for kind in parse.under(own.top, "attr"):
                yield from (Predicate(p.top, p.lead, 0.9 * own.worth * p.worth) for p in _modifier_clauses(parse, kind))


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
    """A weight for unsure attachment: a clause after "the cavities of the brain" may modify either noun."""
    first = next(token for token in parse.above(noun) if parse.roles[token] != "conj")
    return 0.5 if parse.roles[first] == "pobj" and parse.is_noun(parse.heads[parse.heads[first]]) else 1


def _as_subject(parse: Parse, noun: int) -> Iterator[Predicate]:
    first = next(token for token in parse.above(noun) if parse.roles[token] != "conj")
    if parse.roles[first] in ("nsubj", "nsubjpass") and parse.is_verb(verb := parse.heads[first]):
        is_one_of_several = first != noun or bool(parse.under(noun, "conj"))
        said = (parse.words[token] for token in parse.subtree(verb) if token >= verb)
        if not (is_one_of_several and any(map(_COLLECTIVE.fullmatch, said))):
            # In a subordinate clause, or after "this", the predicate is about a single case.
            opening, conditional = parse.words[min(parse.subtree(verb))], _is_conditional(parse, verb)
            is_a_case = parse.roles[verb] in ("relcl", "pcomp") or (opening in ("when", "as") and not conditional)
            is_a_case |= any(parse.words[token] in ("this", "these") for token in parse.under(noun, "det"))
            worth = (0.8 if is_one_of_several else 1) * (0.6 if is_a_case else 0.85 if conditional else 1)
            yield from _with_conjuncts(parse, Predicate(verb, (), worth, conditional))
    for clause in parse.under(noun, "relcl", "acl"):  # A clause after a comma is non-restrictive.
        if parse.tokens[min(parse.subtree(clause)) - 1] == ",":
            yield from (replace(p, worth=p.worth * _attachment(parse, noun)) for p in _clause(parse, clause))


def _is_conditional(parse: Parse, verb: int) -> bool:
    """True of both verbs of "iron rusts when it is wet". False of "occurs when", which defines, and of the past."""
    if parse.words[verb].startswith(OCCURRING) or any(parse.tags[t] == "VBD" for t in (verb, *parse.under(verb))):
        return False
    starts = (min(parse.subtree(clause)) for clause in (verb, *parse.under(verb, "advcl")))
    return any(_WHENEVER.match(" ".join(parse.words[start : start + 3])) for start in starts)


def _modifier_clauses(parse: Parse, noun: int) -> Iterator[Predicate]:
    for clause in parse.under(noun, "relcl", "acl"):
        yield from _clause(parse, clause)


def _clause(parse: Parse, verb: int) -> Iterator[Predicate]:
    subjects = [parse.words[subject] for subject in parse.under(verb, "nsubj", "nsubjpass")]
    if parse.words[verb] in _NAMING:
        return
    if parse.roles[verb] == "relcl" and subjects and subjects[0] in _RELATIVE:
        yield from _with_conjuncts(parse, Predicate(verb, (), 0.9))
    elif parse.roles[verb] == "acl" and parse.tags[verb] == "VBN" and not subjects:
        yield Predicate(verb, ("is",), 0.9)


def _with_conjuncts(parse: Parse, first: Predicate) -> Iterator[Predicate]:
    """The predicate, and the verbs joined to it by "and", which share its subject and perhaps its auxiliaries."""
    yield first
    auxiliaries = parse.under(first.top, "aux", "auxpass", "neg")
    if any(NEGATIVE.fullmatch(parse.words[token]) for token in (first.top, *auxiliaries)):
        return
    for verb in parse.under(first.top, "conj"):
        if parse.is_verb(verb) and not parse.under(verb, "nsubj", "nsubjpass", "expl"):
            shares = not parse.under(verb, "aux", "auxpass") and parse.tags[verb] == parse.tags[first.top]
            if shares or parse.under(verb, "aux", "auxpass") or parse.tags[verb] in ("VBZ", "VB", "VBD"):
                lead = first.lead + tuple(parse.words[token] for token in auxiliaries) if shares else ()
                yield from _with_conjuncts(parse, Predicate(verb, lead, 0.9 * first.worth, first.of_some))


def _appositives(parse: Parse, noun: int) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The nouns that describe this noun: in "a pigment called chlorophyll", and in "chlorophyll, a pigment"."""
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
    """Whether the token is outside any question, condition, supposition and reported opinion."""
    if parse.tokens[-1] == "?" or any(word in _HYPOTHETICAL for word in parse.words[:2]):
        return False
    if parse.words[0] == "the" and _CORRELATIVE.match(" ".join(parse.words)):
        return False
    for clause in parse.above(token):
        marks = (mark for verb in (clause, *parse.under(clause, "advcl")) for mark in parse.under(verb, "mark"))
        if any(parse.words[mark] in _HYPOTHETICAL for mark in marks):
            return False
        is_joined = parse.roles[clause] == "ccomp" and clause < parse.heads[clause] and ";" in parse.tokens
        head = parse.heads[clause]
        is_told = bool(_FACTIVE.fullmatch(parse.words[head])) and not parse.under(head, "neg")
        role = parse.roles[clause]
        is_reported = role in ("ccomp", "csubj") or (role == "acl" and parse.under(clause, "mark"))
        if is_reported and not (is_joined or is_told):
            return False
    return True
