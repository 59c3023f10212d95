"""A map with gaps in it, and which gaps make a fair question."""

import random
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from gistmap.classroom.terms import has_context, taught, term_of, term_pattern, where
from gistmap.core.mindmap import PLAIN, MindMap
from gistmap.core.progress import report_again, reported
from gistmap.core.text.gaps import BLANK

LEVELS = {"easy": 0.25, "medium": 0.4, "hard": 0.6}  # The share that is left blank.
MOST = 60
GAP = "__________"
_LEADS_ON = re.compile(r"(?:\.\.\.|[…?:])$")  # A slide's title that only leads on.
_VAGUE_LABEL = re.compile(r"(?:is|are|was|were|has|have|can|may|will)\b(?: \w+)?$")


@dataclass(frozen=True)
class Blank:
    key: str  # The id of a node or a link.
    answer: str
    clue: str  # A passage, with the answer still in it.
    where: str
    is_link: bool = False


def possible(mindmap: MindMap) -> list[Blank]:
    """All that could be left blank, in the order in which the map is read."""
    nodes = taught(mindmap)
    nodes = [node for node in nodes if node.role != "fact"] or nodes  # The facts stay, as clues to their topics.
    if mindmap.is_graph:
        nodes.sort(key=lambda node: (round((node.at or (0, 0))[1] / 120), node.at))
    found = []
    for term in (term_of(mindmap, node) for node in reported("Choosing the blanks", nodes)):
        answer = term.text or term.node.text
        is_a_clue = term.text == term.node.text and has_context(term.definition, answer)
        found.append(Blank(term.node.id, answer, term.definition * is_a_clue, term.where))
    for link in (link for link in mindmap.shown_links if link.label.strip()):
        evidence = link.citation.text if link.citation else ""
        clue = evidence * bool(term_pattern(link.label).search(evidence))
        found.append(Blank(link.id, link.label, clue, where(mindmap, link.citation), is_link=True))
    return found


def chosen(mindmap: MindMap, level: str, chance: random.Random, used: Collection[Blank] = ()) -> list[Blank]:
    """Below the hard level, the main branches stay, and a blank's neighbours stay to tell what it is.

    A blank that another version has `used` is passed over for one that is nearly as fair.
    """
    blanks = possible(mindmap)
    texts = "\n".join([*(node.text for node in mindmap.nodes.values()), *(link.label for link in mindmap.shown_links)])
    near: dict[str, set[str]] = {key: {parent} for key, parent in mindmap.parents.items()}
    for node in () if mindmap.is_graph else mindmap.nodes.values():
        for key, following in pairwise(node.children):
            near[key].add(following)
    for link in mindmap.shown_links:
        near[link.id] = {link.start, link.end}
        near.setdefault(link.start, set()).add(link.end)

    def unfitness(blank: Blank) -> float:
        report_again()
        node = mindmap.nodes.get(blank.key) if not blank.is_link else None
        is_heading = bool(node and node.branch and node.children)
        is_given_away = len(term_pattern(blank.answer).findall(texts)) > 1
        is_long = len(blank.answer) > 70 or (blank.is_link and len(blank.answer.split()) > 3)
        is_bare = not (blank.clue or (node and node.text != blank.answer))
        is_vague = bool(_LEADS_ON.search(blank.answer) or (blank.is_link and _VAGUE_LABEL.match(blank.answer)))
        unfair = 3 * is_given_away + 3 * is_vague + 2 * is_long + (level != "hard") * (2 * is_heading + 1.5 * is_bare)
        return chance.random() + unfair + 1.2 * (blank in used)

    count = min(MOST, max(1, round(LEVELS[level] * (sum(node.role != "fact" for node in mindmap.nodes.values()) - 1))))
    pool = sorted(chance.sample(blanks, min(len(blanks), 10 * MOST)), key=unfitness)
    taken: set[str] = set()
    clues: set[str] = set()  # Two blanks with one clue could not be told apart.
    for apart in (True, False):
        for blank in pool[: 2 * count] if apart else pool:
            is_beside = near.get(blank.key, set()) & taken or any(blank.key in near.get(key, ()) for key in taken)
            if len(taken) < count and not (apart and is_beside) and not (blank.clue and blank.clue in clues):
                taken.add(blank.key)
                clues.add(blank.clue)
    return [blank for blank in blanks if blank.key in taken]


def masked(text: str, answers: Mapping[str, str]) -> str:
    """The text with each answer replaced by its mark. Of two answers that start together, the longer counts."""
    found = ((match.span(), mark) for answer, mark in answers.items() for match in term_pattern(answer).finditer(text))
    pieces, done = [], 0
    for (start, end), mark in sorted(found, key=lambda pair: (pair[0][0], -pair[0][1])):
        if start >= done:
            pieces += [text[done:start], mark]
            done = end
    return "".join(pieces) + text[done:]


def gapped(mindmap: MindMap, marks: Mapping[Blank, str], *, echoes: Collection[Blank] | None = None) -> MindMap:
    """The map with a marked gap for each blank. The answers of `echoes` (by default all) leave other texts too."""
    of_nodes, of_links = ({b.key: b for b in marks if b.is_link == kind} for kind in (False, True))
    echoes = marks if echoes is None else echoes
    answers = {blank.answer: f"({marks[blank]})" for blank in echoes if not blank.is_link}
    changed = []
    for node in reported("Hiding the answers", mindmap.nodes.values()):
        bare = replace(node, note="", url="", folded=False)
        if (blank := of_nodes.get(node.id)) is None:
            text = masked(node.text, answers)
            changed.append(replace(bare, text=text, runs=node.runs if text == node.text else ()))
        else:
            text, style = BLANK + marks[blank], replace(PLAIN, colour=node.style.colour)
            if blank.answer != node.text:
                text = masked(node.text, answers | {blank.answer: f"({marks[blank]}) {GAP * 2}"})
            changed.append(replace(bare, text=text, runs=(), icons=(), picture=None, style=style))
    links = (
        replace(k, label=BLANK + marks[of_links[k.id]] if k.id in of_links else masked(k.label, answers))
        for k in mindmap.shown_links
    )
    return replace(mindmap.changed(*changed), links=tuple(links))
