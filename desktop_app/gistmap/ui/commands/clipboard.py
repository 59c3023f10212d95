"""Branches, text and pictures that are copied, pasted or dropped."""

import re
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage

from gistmap.core import content, edits, fragments
from gistmap.core.mindmap import MindMap, Picture, Point, Side
from gistmap.formats import native, outline
from gistmap.ui.commands import formatting, structure
from gistmap.ui.session import Session

BRANCHES = "application/x-gistmap"


def packed(piece: MindMap) -> QMimeData:
    data = QMimeData()
    data.setData(BRANCHES, native.write(piece))
    data.setText(outline.as_text(piece))
    if len(piece.nodes) > 2:
        data.setHtml(outline.as_html(piece))
    return data


def copy(session: Session) -> None:
    QGuiApplication.clipboard().setMimeData(packed(fragments.copy(session.map, session.selection)))


def cut(session: Session) -> None:
    data = packed(fragments.copy(session.map, session.selection))
    links = session.map.links
    structure.delete(session, "Cut")
    session.last_cut = bytes(data.data(BRANCHES).data()), [link for link in links if not session.map.link(link.id)]
    QGuiApplication.clipboard().setMimeData(data)


def paste(session: Session) -> bool:
    """Paste under the selected node. The result is False if the clipboard has nothing that can go there."""
    if not session.is_open or (data := QGuiApplication.clipboard().mimeData()) is None or not is_for_a_node(data):
        return False
    insert(session, data, session.selected)
    return True


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def is_picture(data: QMimeData) -> bool:
    if files := local_files(data):
        return files[0].suffix.lower() in formatting.PICTURE_SUFFIXES
    return data.hasImage() and len(data.text().split()) < 2  # A word processor offers a picture of its text too.


def is_for_a_node(data: QMimeData) -> bool:
    """Whether the data is branches, a picture or text, and not files to open."""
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
        formatting.set_picture(session, [parent], _picture(data))
        return
    piece = native.read(bytes(data.data(BRANCHES).data())) if data.hasFormat(BRANCHES) else outline.read(data.text())
    mindmap, ids = fragments.paste(session.map, piece, parent, index, side)
    tops = [ids[key] for key in piece.nodes[piece.root].children]
    if session.last_cut and session.last_cut[0] == data.data(BRANCHES).data():
        mindmap = fragments.rejoin(mindmap, session.last_cut[1], ids)
    if not data.hasFormat(BRANCHES) and re.fullmatch(r"https?://\S+", address := data.text().strip()):
        mindmap = content.amend(mindmap, tops, url=address)
    if at and len(tops) == 1:
        mindmap = edits.set_afloat(mindmap, tops[0], at)
    if tops:
        session.apply("Add", mindmap, tops)


def _picture(data: QMimeData) -> Picture:
    files = local_files(data)
    return formatting.read_picture(files[0]) if files else formatting.picture_of(QImage(data.imageData()))
