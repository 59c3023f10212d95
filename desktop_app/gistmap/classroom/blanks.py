"""A map with gaps in it, and which gaps make a fair question."""

import random
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from gistmap.classroom.terms import finder, taught, term_of, where
from gistmap.core.mindmap import PLAIN, MindMap
from gistmap.drawing.labels import BLANK

LEVELS = {"easy": 0.25, "medium": 0.4, "hard": 0.6}  # The share that is left blank.
MOST = 60
GAP = "__________"


@dataclass(frozen=True)
class Blank:
    key: str  # Of a node or a link.
    answer: str
    clue: str  # With the answer still in it.
    where: str
    is_link: bool = False


def possible(mindmap: MindMap) -> list[Blank]:
    """In the order in which the map is read."""
    nodes = taught(mindmap)
    if mindmap.is_concept:
        nodes.sort(key=lambda node: (round((node.at or (0, 0))[1] / 120), node.at))
    terms = (term_of(mindmap, node) for node in nodes)
    found = [Blank(t.node.id, t.text or t.node.text, t.definition * (t.text == t.node.text), t.where) for t in terms]
    return found + [
        Blank(k.id, k.label, "", where(mindmap, k.source), True) for k in mindmap.shown_links if k.label.strip()
    ]


def chosen(mindmap: MindMap, level: str, chance: random.Random) -> list[Blank]:
    """Below the hard level, the main branches stay, and a blank's neighbours stay to tell what it is."""
    blanks = possible(mindmap)
    texts = "\n".join([*(node.text for node in mindmap.nodes.values()), *(link.label for link in mindmap.shown_links)])
    near: dict[str, set[str]] = {key: {parent} for key, parent in mindmap.parents.items()}
    for node in () if mindmap.is_concept else mindmap.nodes.values():
        for key, following in pairwise(node.children):
            near[key].add(following)
    for link in mindmap.shown_links:
        near[link.id] = {link.start, link.end}
        near.setdefault(link.start, set()).add(link.end)

    def unfitness(blank: Blank) -> float:
        node = mindmap.nodes.get(blank.key) if not blank.is_link else None
        is_heading = bool(node and node.branch and node.children)
        is_told = len(finder(blank.answer).findall(texts)) > 1
        is_long = len(blank.answer) > 70 or (blank.is_link and len(blank.answer.split()) > 3)
        is_bare = not (blank.clue or blank.is_link or (node and node.text != blank.answer))
        return chance.random() + 3 * is_told + 2 * is_long + (level != "hard") * (2 * is_heading + 0.7 * is_bare)

    count = min(MOST, max(1, round(LEVELS[level] * (len(mindmap.nodes) - 1))))
    pool = sorted(chance.sample(blanks, min(len(blanks), 10 * MOST)), key=unfitness)
    taken: set[str] = set()
    for apart in (True, False):
        for blank in pool[: 2 * count] if apart else pool:
            is_beside = near.get(blank.key, set()) & taken or any(blank.key in near.get(key, ()) for key in taken)
            if len(taken) < count and not (apart and is_beside):
                taken.add(blank.key)
    return [blank for blank in blanks if blank.key in taken]


def masked(text: str, answers: Mapping[str, str]) -> str:
    """With each answer replaced by what `answers` has for it, the longest first."""
    for answer in sorted(answers, key=len, reverse=True):
        text = finder(answer).sub(answers[answer].replace("\\", r"\\"), text)
    return text


def gapped(mindmap: MindMap, marks: Mapping[Blank, str], *, echoes: Collection[Blank] | None = None) -> MindMap:
    """Each gap has its mark and one size. The answers of `echoes`, by default all, are taken out of other texts too."""
    of_nodes, of_links = ({b.key: b for b in marks if b.is_link == kind} for kind in (False, True))
    answers = {
        blank.answer: f"({marks[blank]})" for blank in (marks if echoes is None else echoes) if not blank.is_link
    }
    changed = []
    for node in mindmap.nodes.values():
        bare = replace(node, note="", url="", folded=False)
        if (blank := of_nodes.get(node.id)) is None:
            text = masked(node.text, answers)
            changed.append(replace(bare, text=text, runs=node.runs if text == node.text else ()))
        else:
            gap = (
                BLANK + marks[blank]
                if blank.answer == node.text
                else masked(node.text, answers | {blank.answer: f"({marks[blank]}) {GAP * 2}"})
            )
            changed.append(
                replace(bare, text=gap, runs=(), icons=(), picture=None, style=replace(PLAIN, colour=node.style.colour))
            )
    links = (
        replace(k, label=BLANK + marks[of_links[k.id]] if k.id in of_links else masked(k.label, answers))
        for k in mindmap.shown_links
    )
    return replace(mindmap.changed(*changed), links=tuple(links))
