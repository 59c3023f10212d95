"""One HTML file that shows the map with no network."""

import base64
import hashlib
import html
import json
import mimetypes
import re
from importlib.resources import files
from pathlib import Path

from gistmap.core.branches import CENTRE_COLOUR
from gistmap.core.content import dressed
from gistmap.core.files.icons import icon_path
from gistmap.core.mindmap import PLAIN, MindMap, Node, Style, styled_pieces
from gistmap.core.progress import reported
from gistmap.core.workbook import Workbook, title_of


def write(mindmap: MindMap, path: Path) -> bytes:
    book = Workbook.of(mindmap)
    data = {"sheets": list(map(_sheet, book.sheets)), "first": book.current}
    page, style, script = (_resource("page", f"page.{kind}").decode() for kind in ("html", "css", "js"))
    parts = {
        "TITLE": html.escape(mindmap.nodes[mindmap.root].text),
        "LANGUAGE": mindmap.documents[0].language if mindmap.documents else "",
        "STYLE": style,
        "SCRIPT": script,
        "HASH": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "DATA": json.dumps(data).replace("<", "\\u003c"),
    }
    return re.sub(r"@@(\w+)@@", lambda match: parts[match[1]], page).encode(errors="replace")


def _sheet(mindmap: MindMap) -> dict[str, object]:
    mindmap = dressed(mindmap, with_icons=False)
    walked = [node for node, _ in mindmap.walk()]
    numbers = {node.id: number for number, node in enumerate(walked)}
    colours = {mindmap.root: walked[0].style.colour or CENTRE_COLOUR}
    for node in walked[1:]:
        inherited = node.branch.colour if node.branch else colours[mindmap.parents[node.id]]
        colours[node.id] = node.style.colour or inherited
    return {
        "name": title_of(mindmap),
        "concepts": mindmap.is_graph,
        "nodes": [
            _entry(node, mindmap)
            | {"parent": numbers.get(mindmap.parents.get(node.id, "\0")), "colour": colours[node.id]}
            for node in reported("Writing the page", walked)
        ],
        "links": [{"start": numbers[k.start], "end": numbers[k.end], "label": k.label} for k in mindmap.shown_links],
    }


def _entry(node: Node, mindmap: MindMap) -> dict[str, object]:
    pictures = [_address(Path(icon_path(icon)).read_bytes(), ".svg") for icon in node.icons]
    entry = {
        "text": node.text,
        "note": node.full_note,
        "isFact": node.role == "fact",
        "url": node.url,
        "isWeb": bool(re.match("https?://|mailto:", node.url, re.I)),  # Any other address is shown, and is no link.
        "left": bool(node.branch and node.branch.side == "left" and mindmap.layout == "balanced"),
        "at": node.at,
        "folded": node.folded,
        "icons": pictures,
        "picture": node.picture and _address(node.picture.data, node.picture.suffix),
        "fill": node.style.fill,
        "pieces": [_piece(*piece) for piece in styled_pieces(node)] if node.runs or node.style != PLAIN else None,
    }
    return {name: value for name, value in entry.items() if value}


def _piece(text: str, style: Style) -> tuple[str, str, str]:
    return text, " ".join(name for name in ("bold", "italic", "struck") if getattr(style, name)), style.ink


def _resource(folder: str, name: str) -> bytes:
    return (files("gistmap.resources") / folder / name).read_bytes().replace(b"\r\n", b"\n")


def _address(data: bytes, suffix: str) -> str:
    return f"data:{mimetypes.types_map.get(suffix, 'image/png')};base64,{base64.b64encode(data).decode()}"
