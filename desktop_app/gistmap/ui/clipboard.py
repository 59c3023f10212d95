"""Branches, text and pictures that are copied, pasted or dropped."""

import re
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from gistmap.core import content, cuttings, edits
from gistmap.core.document import Document
from gistmap.core.mindmap import MindMap, Picture, Point, Side
from gistmap.formats import native, outline
from gistmap.ui import arranging, decorating
from gistmap.ui.session import Session

BRANCHES = "application/x-gistmap"
_DOCUMENT = "application/x-gistmap-document"  # Which document the branches' passages are in.


def packed(piece: MindMap, document: Document | None) -> QMimeData:
    data = QMimeData()
    data.setData(BRANCHES, native.write(piece))
    data.setData(_DOCUMENT, document.fingerprint.encode() if document else b"")
    data.setText(outline.as_text(piece))
    if len(piece.nodes) > 2:
        data.setHtml(outline.as_html(piece))
    return data


def copy(session: Session) -> None:
    QApplication.clipboard().setMimeData(packed(cuttings.cutting(session.map, session.selection), session.map.document))


def cut(session: Session) -> None:
    data = packed(cuttings.cutting(session.map, session.selection), session.map.document)
    links = session.map.links
    arranging.delete(session, "Cut")
    session.severed = bytes(data.data(BRANCHES).data()), [link for link in links if not session.map.link(link.id)]
    QApplication.clipboard().setMimeData(data)


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def is_picture(data: QMimeData) -> bool:
    if files := local_files(data):
        return files[0].suffix.lower() in decorating.PICTURE_SUFFIXES
    return data.hasImage() and len(data.text().split()) < 2  # A word processor offers a picture of its text too.


def is_for_a_node(data: QMimeData) -> bool:
    """Otherwise it is files to open, or nothing of use."""
    return data.hasFormat(BRANCHES) or is_picture(data) or (bool(data.text().strip()) and not local_files(data))


def insert(
    session: Session,
    data: QMimeData,
    parent: str,
    index: int | None = None,
    side: Side | None = None,
    at: Point | None = None,
) -> None:
    """A picture goes into the parent itself. Branches go under it, or float `at` a point."""
    if is_picture(data):
        decorating.set_picture(session, [parent], _picture(data))
        return
    document = session.map.document
    tied = document is not None and data.data(_DOCUMENT).data() == document.fingerprint.encode()
    piece = native.read(bytes(data.data(BRANCHES).data())) if data.hasFormat(BRANCHES) else outline.read(data.text())
    mindmap, ids = cuttings.plant(session.map, piece, parent, index, side, tied=tied)
    tops = [ids[key] for key in piece.nodes[piece.root].children]
    if session.severed and session.severed[0] == data.data(BRANCHES).data():
        mindmap = cuttings.rejoin(mindmap, session.severed[1], ids)
    if not data.hasFormat(BRANCHES) and re.fullmatch(r"https?://\S+", address := data.text().strip()):
        mindmap = content.amend(mindmap, tops, url=address)
    if at and len(tops) == 1:
        mindmap = edits.set_afloat(mindmap, tops[0], at)
    if tops:
        session.apply("Add", mindmap, tops)


def _picture(data: QMimeData) -> Picture:
    files = local_files(data)
    return decorating.read_picture(files[0]) if files else decorating.picture_of(QImage(data.imageData()))
