"""Each selected idea's parent: its heading, or an idea selected before it that clearly governs it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from gistmap.core.citations import passage_name
from gistmap.engines.draft import Entry
from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.ideas import Idea
from gistmap.engines.study.selection import Choice
from gistmap.engines.study.skeleton import MOST_BRANCHES, Part

MOST_CHILDREN = 7
NEAREST = 6  # How many of its neighbours in the text are tried as an idea's parent.
MOST_DEPTH = 3  # Below a heading.
CLEAR = 2.2  # The kinship that beats a heading with room to spare. The weights were set by reading maps.
FULL, DEEP = 10, 3  # The kinship that a parent loses when it has no more room, and when it is at the greatest depth.


def assign_parents(
    analysis: Analysis, choices: Sequence[Choice], top: Part, top_id: str, shown: Collection[str] = ()
) -> list[Entry]:
    """`shown` are the ids that the map has already."""
    members: dict[Part, list[Idea]] = defaultdict(list)
    candidates = []
    for choice in choices:
        others = [] if choice.heads else members[choice.part]
        candidates.append(_likeliest(analysis, choice.idea, others))
        others.append(choice.idea)
    pairs = [(other, choice.idea) for choice, others in zip(choices, candidates, strict=True) for other in others]
    kin = iter(kinship(analysis, pairs).tolist())
    parents = dict(top.walk())
    heads = {p: passage_name(p.heading) for p in parents if p.heading and passage_name(p.heading) in shown} | {
        top: top_id
    }
    children, depths = Counter({top_id: 0}), Counter[str]()
    waiting = Counter({part: len(part.children) if part is top else min(3, len(part.children)) for part in parents})
    entries = []
    for choice, others in zip(choices, candidates, strict=True):
        part = choice.part
        while part not in heads:
            part = parents[part] or top
        most = max(MOST_BRANCHES, len(top.children) + 1) if part is top else MOST_CHILDREN
        room = most - children[heads[part]] - waiting[part]
        is_full = room <= (0 if part is top else -2)
        offers = {heads[part]: CLEAR - 0.35 * max(0, 3 - room) - (FULL if is_full else 0)}
        for other in others:
            offers[other.id] = next(kin)
            if children[other.id] >= MOST_CHILDREN:
                offers[other.id] -= FULL
            if depths[other.id] >= MOST_DEPTH:
                offers[other.id] -= DEEP
        parent = max(offers, key=offers.__getitem__)
        children[parent] += 1
        if choice.heads:
            heads[choice.heads] = choice.idea.id
            waiting[choice.part] = max(0, waiting[choice.part] - 1)
        else:
            depths[choice.idea.id] = depths[parent] + 1
        entries.append(choice.idea.entry(parent))
    return entries


def _likeliest(analysis: Analysis, child: Idea, others: Sequence[Idea]) -> list[Idea]:
    def distance(other: Idea) -> float:
        is_tied = analysis.holders.get(child.sentence) == other.sentence or _is_kind_of(child, other)
        return -1 if is_tied else abs(other.sentence - child.sentence) * (1 if other.sentence <= child.sentence else 3)

    return sorted(others, key=distance)[:NEAREST]


def kinship(analysis: Analysis, pairs: Sequence[tuple[Idea, Idea]]) -> np.ndarray:
    """For each parent and child, the evidence that the one belongs over the other."""
    if not pairs:
        return np.zeros(0)
    above, below = np.array([(parent.sentence, child.sentence) for parent, child in pairs]).T
    cosines = (analysis.vectors[above] * analysis.vectors[below]).sum(axis=1) * (above != below)
    evidence = np.array([_evidence(analysis, *pair) for pair in pairs]) + 2 * cosines
    if analysis.document.language == "en" and (mrd := analysis.models.mrd):
        used, places = np.unique([above, below], return_inverse=True)
        governs = mrd.probabilities([analysis.sentences[i].text for i in used], *places.reshape(2, -1))
        evidence += 1.2 * (np.where(above == below, 0.3, governs) - 0.3)
    return evidence.round(3)


def _evidence(analysis: Analysis, parent: Idea, child: Idea) -> float:
    holder = analysis.holders.get(child.sentence)
    if holder == parent.sentence:
        return 10
    above, below = analysis.placed[parent.sentence], analysis.placed[child.sentence]
    gap = child.sentence - parent.sentence
    evidence = (0.9 if above.paragraph is below.paragraph else 0) + (0.4 if gap > 0 else -1 if gap else -0.3)
    evidence -= 0.25 * np.log1p(abs(gap)) + (1.5 if below.paragraph.depth and above.paragraph.depth and gap else 0)
    if parent.term and child.term:
        # A child is explained by way of its parent, which is the more widely used of the two.
        named = child.sentence in parent.term.uses
        wider = np.clip(np.log(len(parent.term.uses) / len(child.term.uses)), -1, 1)
        are_alike = parent.term.key.rpartition(" ")[2] == child.term.key.rpartition(" ")[2]
        evidence += 2.5 if _is_kind_of(child, parent) else -1.5 if are_alike or _is_kind_of(parent, child) else 0
        return evidence + (0.9 + 0.5 * wider if named else -0.3 + 0.2 * wider)
    # The parent brings in a term, and the child goes on with it.
    shared = [t for t in analysis.glossary.by_sentence.get(child.sentence, ()) if t.homes[0] == parent.sentence]
    return evidence + (0.8 if shared and shared[0].score > -2 else 0) + 0.3 * (above.in_paragraph == 0)


def _is_kind_of(child: Idea, parent: Idea) -> bool:
    return bool(child.term and parent.term and f" {parent.term.key} " in f" {child.term.key} ")
