"""Flash cards for Anki, as a package or as tab-separated text."""

import hashlib
import html
import io
import re
import sqlite3
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

from gistmap.classroom.cards import Flashcard, cards_of
from gistmap.core.mindmap import MindMap
from gistmap.core.progress import reported

_STYLE = """
.card { font: 22px sans-serif; text-align: center }
.cloze { font-weight: bold; color: #0072b2 }
small { opacity: .7 }
"""
_BASIC, _CLOZE = 1_760_000_001, 1_760_000_002  # Anki knows a kind of note again by its number.
_MARKUP = {"plain": "%s", "hidden": "{{c1::%s}}", "subject": "<b>%s</b>", "aside": "<small>%s</small>"}


def losses(mindmap: MindMap) -> Iterator[str]:
    """A link with no label makes no card."""
    return ("cross links" for link in mindmap.shown_links if link.typed and not link.label.strip())


def write_tsv(mindmap: MindMap, path: Path) -> bytes:
    """The lines at the top are Anki's, and tell it which column is which."""
    head = ["#separator:tab", "#html:true", "#tags column:3", "#notetype column:4", "#guid column:5"]
    rows = ((*_fields(c), c.tag, "Cloze" if c.is_cloze else "Basic", c.guid) for c in _cards(mindmap))
    return "\n".join([*head, *map("\t".join, rows), ""]).encode()


def write_apkg(mindmap: MindMap, path: Path) -> bytes:
    import genanki

    def model(number: int, name: str, question: str, answer: str, kind: int) -> genanki.Model:
        fields, side = [{"name": "Front"}, {"name": "Back"}], '<div dir="auto">{}</div>'.format
        template = {"name": "Card", "qfmt": side(question), "afmt": f'{side(answer)}<hr id="answer">{side("{{Back}}")}'}
        return genanki.Model(number, name, fields, [template], _STYLE, kind)

    basic = model(_BASIC, "gistmap term", "{{Front}}", "{{Front}}", genanki.Model.FRONT_BACK)
    cloze = model(_CLOZE, "gistmap cloze", "{{cloze:Front}}", "{{cloze:Front}}", genanki.Model.CLOZE)
    title = re.sub(r"::+|[<>\x00-\x1f\ud800-\udfff]", " ", mindmap.nodes[mindmap.root].text)
    name = " ".join(title.split())[:80] or "gistmap"
    deck = genanki.Deck(2 + int(hashlib.sha256(name.encode()).hexdigest()[:10], 16), name)
    for place, card in enumerate(_cards(mindmap)):
        kind = cloze if card.is_cloze else basic
        deck.add_note(genanki.Note(kind, _fields(card), tags=[card.tag], guid=card.guid, due=place))
    return _packaged(genanki.Package(deck))


def _packaged(package: Any) -> bytes:
    """genanki's own way leaves a copy of the cards in the folder for temporary files."""
    with closing(sqlite3.connect(":memory:")) as database, zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        package.write_to_db(database.cursor(), now := time.time(), count(int(now * 1000)))
        database.commit()
        archive.writestr("collection.anki2", database.serialize(), zipfile.ZIP_DEFLATED)
        archive.writestr("media", "{}")
    return file.getvalue()


def _cards(mindmap: MindMap) -> Iterator[Flashcard]:
    return reported("Writing the cards", cards_of(mindmap))


def _fields(card: Flashcard) -> list[str]:
    return ["".join(_MARKUP[role] % _escaped(text) for role, text in face) for face in (card.front, card.back)]


def _escaped(text: str) -> str:
    """HTML in which nothing is a tag, a cloze, a sound or a formula, to Anki or to a spreadsheet."""
    plain = html.escape(re.sub("[\x00-\x09\x0b-\x1f\ud800-\udfff]", " ", text))
    plain = re.sub(r"[{}\[]|:(?=:|$)|(?<=:):|^[=+@#-]", lambda match: f"&#{ord(match[0])};", plain)
    return re.sub(r"\\(?=\(|&#91;)", r"\\<wbr>", plain).replace("\n", "<br>")
