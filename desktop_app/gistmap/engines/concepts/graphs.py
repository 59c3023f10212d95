"""Which terms become concepts, and which pairs of them get a link."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from gistmap.engines.concepts.evidence import Evidence, Pair, Proposition
from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.features.scoring import Term
from gistmap.engines.study.glossary import Labels
from gistmap.inference.odds import chances_of

LINKS_A_CONCEPT = 1.3
_KIND_LABELS = (("is a kind of", "is one of the"), ("are a kind of", "are kinds of"))  # By the number of each end.
_OF_THE_TEXT = "lesson topic chapter section slide figure table example exercise question answer process way thing"
# These pick a thing out, and name no kind of it: "ten doctrines", "actual structure".
_PICKING = re.compile(
    r"(?:two|three|four|five|six|seven|eight|nine|ten|individual|actual|particular|certain|various|different|same|"
    r"earliest|largest|smallest|highest|lowest|given|entire|whole|important|typical) "
)
USUAL_TERMS = 8
BUSY = 7  # Links of one concept, past which another is drawn only if the map would fall apart without it.
POOL = 25  # How many times more terms are weighed than there is room for.
# These were tuned on the book that the ranker never saw. The bonuses add to a term's chance of being in a glossary.
ATTENTION = 0.4  # Log odds for each doubling of doc2graph's attention.
FIRST_LINK_BONUS = 0.28  # For a statement that ties the term to the map.
MORE_LINKS_BONUS = 0.09
BRIDGE_BONUS = 0.28  # For joining two parts of the map that no statement joins.
ODDS_BONUS = 0.02  # For each unit of log odds, which tells a fair term from a silly one where both are unlikely.
CHANCE_POWER = 0.6  # The power to which a chance is raised. Below 1 it favours a possible term over a link.


@dataclass(frozen=True)
class Edge:
    start: Term
    end: Term
    strength: float
    label: str = ""
    sentence: int | None = None


def ranked(analysis: Analysis, evidence: Evidence, size: int) -> dict[Term, float]:
    idle = set(map(analysis.glossary.key, _OF_THE_TEXT.split()))
    terms = [
        term
        for term in analysis.glossary.terms.values()
        if term.score > -1 or (term.is_noun and term.key not in idle and not _PICKING.match(term.label))
    ]
    scores = {t: t.score + ATTENTION * math.log2(1 + evidence.attended.get(t, 0)) for t in terms}
    return {term: round(scores[term], 3) for term in sorted(terms, key=lambda t: -round(scores[t], 3))[: POOL * size]}


def joining(scores: dict[Term, float], evidence: Evidence, labels: Labels, present: Sequence[Term]) -> Iterator[Term]:
    """The key terms first. Of the doubtful ones, those that the text ties to what the map has."""
    chances = dict(zip(scores, chances_of(list(scores.values())).tolist(), strict=True))
    # Where a text has few key terms, missing one matters more.
    worth = USUAL_TERMS / (1 + sum(sorted(chances.values())[-30:]))
    waiting = {t: worth * chances[t] ** CHANCE_POWER + ODDS_BONUS * s for t, s in scores.items() if t not in present}
    groups = _Groups()
    ties: dict[Term, list[Proposition]] = {}
    admitted: set[Term] = set()

    def admit(term: Term) -> None:
        admitted.add(term)
        for tie in ties.get(term, ()):
            if tie.within.isdisjoint(admitted):
                groups.join(tie.start, tie.end)
        for other, proposition in evidence.propositions.get(term, {}).items():
            ties.setdefault(other, []).append(proposition)

    def gain(term: Term) -> float:
        if not (own := [tie for tie in ties.get(term, ()) if tie.within.isdisjoint(admitted)]):
            return waiting[term]
        reached = {groups.of(tie.end if tie.start is term else tie.start) for tie in own}
        bonus = FIRST_LINK_BONUS * max(tie.sureness for tie in own) + MORE_LINKS_BONUS * min(2, len(own) - 1)
        return waiting[term] + bonus + BRIDGE_BONUS * min(2, len(reached) - 1)

    for term in present:
        admit(term)
    while waiting:
        best = max(waiting, key=gain)
        del waiting[best]
        if labels.is_free(best) and not any(_is_respelt(best, term) for term in admitted):
            labels.take(best.key)
            admit(best)
            yield best


def edges_among(
    terms: Sequence[Term], evidence: Evidence, refused: Collection[Pair] = (), *, by_doc2graph: bool = False
) -> list[Edge]:
    """The strongest links that connect them all, and then the best of the rest while the map stays sparse."""
    shown = set(terms)
    offered = [
        edge_between(a, b, evidence, shown, by_doc2graph)
        for a, b in combinations(terms, 2)
        if frozenset((a, b)) not in refused
    ]
    offered.sort(key=lambda edge: -edge.strength)
    groups, degrees, chosen = _Groups(), Counter[Term](), dict[Edge, None]()

    def take(edge: Edge) -> None:
        groups.join(edge.start, edge.end)
        degrees.update((edge.start, edge.end))
        chosen[edge] = None

    for edge in offered:
        is_busy = max(degrees[edge.start], degrees[edge.end]) >= BUSY
        if groups.of(edge.start) is not groups.of(edge.end) and not is_busy:
            take(edge)
    for edge in offered:
        if groups.of(edge.start) is not groups.of(edge.end):
            take(edge)
    for edge in offered:
        is_wanted = edge.label or (by_doc2graph and edge.strength > 0.6)
        has_room = (
            len(chosen) < int(LINKS_A_CONCEPT * len(terms)) and max(degrees[edge.start], degrees[edge.end]) < BUSY
        )
        if edge not in chosen and is_wanted and has_room and (edge.sentence is not None or by_doc2graph):
            take(edge)
    return list(chosen)


def edge_between(
    one: Term, other: Term, evidence: Evidence, shown: Collection[Term], by_doc2graph: bool = False
) -> Edge:
    """From 0 to 1. A statement is stronger than sharing sentences, and that than standing near each other."""
    said = evidence.propositions.get(one, {}).get(other)
    narrow, wide = sorted((one, other), key=lambda term: -len(term.key))
    if said and (not said.within.isdisjoint(shown) or _is_kind_of(narrow, wide)):
        said = None
    shared = sorted(one.sentences & other.sentences)
    learnt = 1 - math.exp(-evidence.linked.get(frozenset((one, other)), 0))
    nearness = 1 / (1 + min(_gap(one, other), _gap(other, one)))
    if by_doc2graph:
        strength = 0.95 * learnt + 0.05 * nearness
    elif said:
        strength = 0.4 + 0.4 * min(1, said.sureness) + 0.15 * (1 - 0.7 ** len(shared)) + 0.05 * learnt
    else:
        together = len(shared) / math.sqrt(len(one.sentences) * len(other.sentences))
        strength = 0.1 * nearness + 0.15 * together + 0.1 * (1 - 0.7 ** len(shared)) + 0.03 * learnt
    if said:
        return Edge(said.start, said.end, round(strength, 3), evidence.label(said), said.sentence)
    if shared and _is_kind_of(narrow, wide) and not any(_is_kind_of(narrow, t) and _is_kind_of(t, wide) for t in shown):
        label = _KIND_LABELS[evidence.spelling(narrow).is_plural][evidence.spelling(wide).is_plural]
        return Edge(narrow, wide, round(strength if by_doc2graph else 0.4, 3), label, narrow.homes[0])
    defining = [sentence for sentence in shared if sentence in (one.homes[0], other.homes[0])]
    return Edge(one, other, round(strength, 3), sentence=next(iter(defining or shared), None))


def _is_kind_of(narrow: Term, wide: Term) -> bool:
    """The text says so by its own compound: "covalent bond" and "bond"."""
    is_compound = narrow.key.endswith(f" {wide.key}") and {"of", "and"}.isdisjoint(narrow.key.split())
    return is_compound and narrow.is_noun and wide.is_noun and narrow.label.rpartition(" ")[2].islower()


def _is_respelt(one: Term, other: Term) -> bool:
    """ "amplitude X" is "amplitude", and "policy of containment" is "containment" if it is hardly used without it.

    Initials are the name that they spell, though the text may never set them in brackets after it.
    """
    short, long = sorted((one, other), key=lambda term: len(term.key))
    is_bound = long.key.endswith(f" of {short.key}") and 2 * len(long.uses) >= len(short.uses)
    is_initials = len(short.label) > 2 and short.label == "".join(word[0] for word in long.key.split()).upper()
    return is_bound or is_initials or long.key[:-1] == f"{short.key} "


def _gap(term: Term, other: Term) -> int:
    """In sentences, from where the one is defined to the nearest use of the other."""
    return min(abs(use - term.homes[0]) for use in other.uses)


class _Groups:
    """Which terms are connected."""

    def __init__(self) -> None:
        self._leaders: dict[Term, Term] = {}

    def of(self, term: Term) -> Term:
        while term in self._leaders:
            term = self._leaders[term]
        return term

    def join(self, one: Term, other: Term) -> None:
        if (leader := self.of(one)) is not self.of(other):
            self._leaders[self.of(other)] = leader
