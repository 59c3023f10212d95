"""Reference maps, with each node traced to the words of the text that it was taken from."""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from gistmap.core.document import Document, Heading
from gistmap.core.errors import GistmapError
from gistmap.engines.study.features.chunks import word_spans
from gistmap.language.noun_phrases import stem
from gistmap.training.corpus import document_of, read_records

FACT, SET, SEQUENCE = ":", "*", ">"
_PARTS = re.compile(r"[^\W_]+")

Record = dict[str, Any]
Place = tuple[int, int, int]  # A line, and the first word of a phrase and the word after its last.


@dataclass
class ReferenceNode:
    text: str
    parent: int | None
    mark: str
    line: int | None = None  # Of a fact, its sentence. Of a topic, where the map's author is likeliest to have met it.
    kept: list[int] = field(default_factory=list)  # The words of that line.
    mentions: list[Place] = field(default_factory=list)
    is_heading: bool = False


@dataclass
class Reference:
    id: str
    document: Document
    lines: list[list[str]]  # The words of the title, and then of each heading and sentence.
    is_heading: list[bool]
    nodes: list[ReferenceNode]
    held_out: bool


def read_references(maps: Path, texts: Sequence[Path], hold_out: str) -> list[Reference]:
    """The book `hold_out` is held out, and so is one in six of the texts that belong to no book."""
    by_id = {record["id"]: record for path in texts for record in read_records(path, ("id", "body"))}
    references = []
    for record in read_records(maps, ("id", "map")):
        if not (text := by_id.get(record["id"])):
            raise GistmapError(f"{maps}: no text has the id {record['id']!r}. Name its file with --texts.")
        held_out = text["book"] == hold_out if "book" in text else zlib.crc32(text["id"].encode()) % 6 == 0
        document = document_of(text["body"])
        written = [document.title, *(passage.text for passage in document.passages)]
        lines = [[line[a:b] for a, b in word_spans(line)] for line in written]
        is_heading = [True, *(isinstance(passage, Heading) for passage in document.passages)]
        nodes = [ReferenceNode(node["text"], node["parent"], node["mark"]) for node in record["map"]]
        _trace(nodes, lines, is_heading)
        references.append(Reference(record["id"], document, lines, is_heading, nodes, held_out))
    return references


def _trace(nodes: list[ReferenceNode], lines: list[list[str]], is_heading: list[bool]) -> None:
    # "sense-data" is one word of two parts, and a map may have kept only one of them.
    parts = [[(part, i) for i, word in enumerate(line) for part in _PARTS.findall(word.lower())] for line in lines]
    stems = [[stem(part) for part, _ in line] for line in parts]
    nodes[0].line, nodes[0].is_heading = 0, True
    last = 0
    for node in nodes[1:]:
        wanted = _PARTS.findall(node.text.lower())
        if node.mark == FACT:
            found = [(i, kept) for i, line in enumerate(parts) if not is_heading[i] and (kept := _within(wanted, line))]
            if found:  # The fewest gaps, and then the nearest to the fact before.
                node.line, node.kept = min(found, key=lambda f: _gaps(f[1]) + abs(f[0] - last) / 10)
                last = node.line
        elif wanted := [stem(part) for part in wanted]:
            for bare in (wanted, wanted[1:] if wanted[0] in ("the", "a", "an") and wanted[1:] else wanted):
                node.mentions = [
                    (i, parts[i][at][1], parts[i][at + len(bare) - 1][1] + 1)
                    for i, line in enumerate(stems)
                    for at in range(len(line))
                    if line[at] == bare[0] and line[at : at + len(bare)] == bare
                ]
            if heading := next((i for i, line in enumerate(stems) if i and is_heading[i] and line == wanted), None):
                node.line, node.is_heading, last = heading, True, heading
    _find_homes(nodes, is_heading)


def _find_homes(nodes: list[ReferenceNode], is_heading: list[bool]) -> None:
    """A topic's home is its mention at or just before its first fact, or else one beside its siblings."""
    children = defaultdict(list)
    for node in nodes:
        children[node.parent].append(node)
    last = 0
    for index, node in enumerate(nodes):
        mentions = [place for place in node.mentions if not is_heading[place[0]]]
        if mentions and not node.is_heading:
            fact = next((child.line for child in children[index] if child.mark == FACT and child.line), None)
            siblings = [{place[0] for place in other.mentions} for other in children[node.parent] if other.mark]
            costs = [
                (fact - line if line <= fact else 3 * (line - fact))
                if fact
                else abs(line - last) / 10 - sum(line in lines for lines in siblings) * bool(node.mark)
                for line, _, _ in mentions
            ]
            node.line, start, end = mentions[costs.index(min(costs))]
            node.kept = list(range(start, end))
        last = last if node.line is None else node.line


def _within(wanted: list[str], line: list[tuple[str, int]]) -> list[int]:
    """The words that spell `wanted` in order with the fewest gaps, or none."""
    paths: dict[int, tuple[float, list[int]]] = {-1: (0, [])}
    for part in wanted:
        paths = {
            at: min(
                (cost + (at - before > 1) * (1 + (at - before) / 100) * bool(words), [*words, word])
                for before, (cost, words) in paths.items()
                if before < at
            )
            for at, (other, word) in enumerate(line)
            if other == part and at > min(paths)
        }
        if not paths:
            return []
    return sorted(set(min(paths.values())[1]))


def _gaps(kept: list[int]) -> int:
    return sum(b - a > 2 for a, b in pairwise(kept))
