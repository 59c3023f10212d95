"""Flash cards, for Anki and as tab-separated text."""

import hashlib
import html
import io
import re
import sqlite3
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from gistmap.classroom.terms import Term, finder, has_context, taught, term_of, where
from gistmap.core import concepts
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import CENTRE, MindMap, Node

_STYLE = """
.card { font: 22px sans-serif; text-align: center }
.cloze { font-weight: bold; color: #0072b2 }
small { opacity: .7 }
"""
_BASIC, _CLOZE = 1_760_000_001, 1_760_000_002  # Anki knows a kind of note again by its number.
MOST_LISTED = 12  # Nobody recalls a longer list whole.
_ENTRY = re.compile(r"([a-z][\w-]*(?: [\w-]+){0,3}): [A-Z]")


class _Question(NamedTuple):
    node: Node
    kind: str
    front: str
    back: str
    is_cloze: bool = False


@dataclass(frozen=True)
class Card:
    guid: str  # Anki updates the note that has the same one.
    is_cloze: bool
    front: str  # In HTML.
    back: str
    tag: str


def cards_of(mindmap: MindMap) -> list[Card]:
    tree = concepts.as_tree(mindmap) if mindmap.is_concept else mindmap
    title = mindmap.nodes[mindmap.root].text
    owner = mindmap.document.fingerprint if mindmap.document else title
    tags = {tree.root: _tag(title)}
    for node, depth in tree.walk():
        if depth:
            tags[node.id] = f"{_tag(title)}::{_tag(node.text)}" if depth == 1 else tags[tree.parents[node.id]]
    found: dict[str, Card] = {}
    for node, kind, front, back, is_cloze in _questions(mindmap):
        guid = _digest(f"{owner}\0{_name(mindmap, node)}\0{kind}")
        while guid in found:
            guid = _digest(guid)
        found[guid] = Card(guid, is_cloze, front, back, tags.get(node.id, _tag(title)))
    if not found:
        raise GistmapError("There is nothing to make cards of. Choose a map with more than its centre.")
    return list(found.values())


def losses(mindmap: MindMap) -> Iterator[str]:
    """A link with no label asks nothing."""
    return ("cross links" for link in mindmap.shown_links if link.typed and not link.label.strip())


def _name(mindmap: MindMap, node: Node) -> str:
    """A node that is only numbered is known by its words and a neighbour's, as other maps have the same numbers."""
    if not re.fullmatch(r"(?:n|own)\d+", node.id) and (node.id != CENTRE or mindmap.document):
        return node.id
    neighbour = mindmap.parents.get(node.id) or next(iter(node.children), node.id)
    return f"{mindmap.nodes[neighbour].text}\0{node.text}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]


def _questions(mindmap: MindMap) -> Iterator[_Question]:
    for node in (mindmap.nodes[mindmap.root], *taught(mindmap)):
        term = term_of(mindmap, node)
        yield from _of_term(term, is_english=bool(mindmap.document and mindmap.document.language == "en"))
        below = [text for key in node.children if (text := mindmap.nodes[key].text.strip())]
        if not mindmap.is_concept and len(below) >= (3 if term.definition else 2 if node.source else 1):
            yield _of_branch(mindmap, node, below)
    for link in mindmap.shown_links:
        start, end = mindmap.nodes[link.start], mindmap.nodes[link.end]
        if link.label.strip() and end.text.strip():
            evidence = f"{link.source.sentence} {where(mindmap, link.source)}".strip() if link.source else ""
            front = f"{_text(start.text)} {_text(link.label)} {_hidden(end.text)}"
            yield _Question(start, f"link {end.text}", front, _text(evidence), is_cloze=True)


def _of_term(term: Term, *, is_english: bool) -> Iterator[_Question]:
    """A sentence that only uses a term makes a cloze card, and no card that asks what the term means."""
    if term.text and (entry := _ENTRY.match(term.definition)):  # A glossary's entry is about its own head.
        term = replace(term, text=entry[1]) if not finder(term.text).search(entry[1]) else term
    source = f"<small>{_text(term.where)}</small>" if term.where else ""
    cloze = _cloze(term.definition, term.text) if term.text else ""
    if term.text and term.definition and (term.node.note or term.is_defined or not (is_english and cloze)):
        yield _Question(
            term.node, "term", _text(term.text), "<br>".join(filter(None, (_text(term.definition), source)))
        )
    if cloze:
        yield _Question(term.node, "cloze", cloze, source, is_cloze=True)


def _of_branch(mindmap: MindMap, node: Node, below: list[str]) -> _Question:
    parent = mindmap.nodes.get(mindmap.parents.get(node.id, ""))
    above = f"<small>{_text(parent.text)}</small><br>" if parent else ""
    asked = "What comes" if len(below) <= MOST_LISTED else f"Name some of the {len(below)} things that come"
    front = f"{above}{asked} under <b>{_text(node.text)}</b>{'?' if len(below) <= MOST_LISTED else '.'}"
    return _Question(node, "branch", front, _text("\n".join(below)))


def _hidden(text: str) -> str:
    return "{{c1::" + _text(text) + "}}"


def _cloze(sentence: str, term: str) -> str:
    """Every mention is hidden, or one would give another away."""
    between, mentions = finder(term).split(sentence), finder(term).findall(sentence)
    hidden = "".join(_text(before) + _hidden(mention) for before, mention in zip(between, mentions, strict=False))
    return hidden + _text(between[-1]) if mentions and has_context(sentence, term) else ""


def _text(text: str) -> str:
    """Nothing in it is a tag, a cloze, a sound or a formula, to Anki or to a spreadsheet."""
    plain = html.escape(re.sub("[\x00-\x09\x0b-\x1f\ud800-\udfff]", " ", text))
    plain = re.sub(r"[{}\[]|:(?=:|$)|(?<=:):|^[=+@#-]", lambda match: f"&#{ord(match[0])};", plain)
    return re.sub(r"\\(?=\(|&#91;)", r"\\<wbr>", plain).replace("\n", "<br>")


def _tag(text: str) -> str:
    return "_".join(re.findall(r"\w+", text))[:40] or "map"


def write_tsv(mindmap: MindMap, path: Path) -> bytes:
    """The lines at the top are Anki's, and tell it which column is which."""
    head = ["#separator:tab", "#html:true", "#tags column:3", "#notetype column:4", "#guid column:5"]
    rows = ("\t".join((c.front, c.back, c.tag, "Cloze" if c.is_cloze else "Basic", c.guid)) for c in cards_of(mindmap))
    return "\n".join([*head, *rows, ""]).encode()


def write_apkg(mindmap: MindMap, path: Path) -> bytes:
    import genanki

    def model(number: int, name: str, question: str, answer: str, kind: int) -> genanki.Model:
        fields, side = [{"name": "Front"}, {"name": "Back"}], '<div dir="auto">{}</div>'.format
        template = {"name": "Card", "qfmt": side(question), "afmt": f'{side(answer)}<hr id="answer">{side("{{Back}}")}'}
        return genanki.Model(number, name, fields, [template], _STYLE, kind)

    basic = model(_BASIC, "gistmap term", "{{Front}}", "{{Front}}", genanki.Model.FRONT_BACK)
    cloze = model(_CLOZE, "gistmap cloze", "{{cloze:Front}}", "{{cloze:Front}}", genanki.Model.CLOZE)
    name = (
        " ".join(re.sub(r"::+|[<>\x00-\x1f\ud800-\udfff]", " ", mindmap.nodes[mindmap.root].text).split())[:80]
        or "gistmap"
    )
    deck = genanki.Deck(2 + int(hashlib.sha256(name.encode()).hexdigest()[:10], 16), name)
    for place, card in enumerate(cards_of(mindmap)):
        deck.add_note(
            genanki.Note(
                cloze if card.is_cloze else basic, [card.front, card.back], tags=[card.tag], guid=card.guid, due=place
            )
        )
    return _packaged(genanki.Package(deck))


def _packaged(package: Any) -> bytes:
    """genanki's own way leaves a copy of the cards in the folder for temporary files."""
    with closing(sqlite3.connect(":memory:")) as database, zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        package.write_to_db(database.cursor(), now := time.time(), count(int(now * 1000)))
        database.commit()
        archive.writestr("collection.anki2", database.serialize(), zipfile.ZIP_DEFLATED)
        archive.writestr("media", "{}")
    return file.getvalue()
