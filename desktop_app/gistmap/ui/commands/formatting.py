"""The commands that change what the selected nodes hold, and how they look."""

from pathlib import Path

from PySide6.QtCore import QBuffer, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QImageReader

from gistmap.core import content
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import PLAIN, Picture
from gistmap.ui.dialogs.prompts import Dialogs
from gistmap.ui.session import Session

HIGHLIGHTS = {"Yellow": "#ffec8a", "Green": "#c4ecc0", "Blue": "#c5e1fb", "Pink": "#fbcfe0"}
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")
LONGEST_SIDE = 1200  # Pixels kept of a picture.
_WEB = ("http", "https", "mailto")


def toggle_emphasis(session: Session, kind: str) -> None:
    restyle(session, kind, not getattr(session.node.style, kind))


def restyle(session: Session, field: str, value: object) -> None:
    session.apply("Format", content.restyle(session.map, session.selection, **{field: value}))


def choose_colour(session: Session, dialogs: Dialogs, field: str) -> None:
    if colour := dialogs.ask_colour(getattr(session.node.style, field) or ("black" if field == "ink" else "white")):
        restyle(session, field, colour)


def clear(session: Session) -> None:
    session.apply("Clear formatting", content.amend(session.map, session.selection, style=PLAIN, icons=(), runs=()))


def toggle_icon(session: Session, icon: str) -> None:
    session.apply("Icon", content.toggle_icon(session.map, session.selection, icon))


def choose_picture(session: Session, dialogs: Dialogs) -> None:
    if paths := dialogs.ask_files("Picture", "Pictures", PICTURE_SUFFIXES):
        set_picture(session, [session.selected], read_picture(paths[0]))


def set_picture(session: Session, keys: list[str], picture: Picture | None) -> None:
    session.apply("Picture", content.amend(session.map, keys, picture=picture), keys)


def read_picture(path: Path) -> Picture:
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)  # A phone stores a photo sideways, with a note to turn it.
    reader.setDecideFormatFromContent(True)
    if (image := reader.read()).isNull():
        raise GistmapError(f"{path}: cannot read the picture ({reader.errorString()}). Save it as PNG or JPEG.")
    return picture_of(image, "JPG" if reader.format() == b"jpeg" else "PNG")


def picture_of(image: QImage, kind: str = "PNG") -> Picture:
    if max(image.width(), image.height()) > LONGEST_SIDE:
        keep, smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        image = image.scaled(LONGEST_SIDE, LONGEST_SIDE, keep, smooth)
    file = QBuffer()
    image.save(file, kind)  # type: ignore[call-overload]
    return Picture(bytes(file.data().data()), f".{kind.lower()}")


def ask_url(session: Session, dialogs: Dialogs) -> None:
    if (typed := dialogs.ask_text("Web address (leave it empty for none):", session.node.url)) is not None:
        url = typed.strip()
        url = f"https://{url}" if url and not QUrl(url).scheme() else url
        session.apply("Web link", content.amend(session.map, session.selection, url=url))


def open_url(address: str) -> None:
    """A map may come from anyone, and any other kind of address could start a program."""
    if (url := QUrl(address)).scheme() not in _WEB:
        raise GistmapError(f"gistmap opens only web and e-mail addresses, and this link is to {address[:200]}")
    QDesktopServices.openUrl(url)


def next_link(session: Session) -> None:
    """Select each link of the selected node in turn."""
    if keys := [link.id for link in session.map.shown_links if session.selected in (link.start, link.end)]:
        session.select_link(keys[(keys.index(session.link) + 1) % len(keys) if session.link in keys else 0])


def reverse_link(session: Session) -> None:
    if session.link:
        session.apply("Reverse link", content.reverse(session.map, session.link))
