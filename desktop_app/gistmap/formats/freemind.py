"""FreeMind and Freeplane: `.mm`."""

import re
from xml.sax.saxutils import escape

from gistmap.core.branches import CENTRE_COLOUR
from gistmap.core.mindmap import MindMap, Node
from gistmap.formats.text import storable

_FORMULA = ("=", "'=", "\\latex")  # Freeplane would compute these.
_BASIC_PLANE = re.compile("[\x7f-\uffff]")


def write(mindmap: MindMap) -> bytes:
    lines = ['<map version="0.9.0">']
    unclosed = 0
    for number, (node, depth) in enumerate(mindmap.walk(), 1):
        lines += ["</node>"] * (unclosed - depth) + _opening(node, number, depth)
        unclosed = depth + 1
    return "\n".join([*lines, *["</node>"] * unclosed, "</map>\n"]).encode()


def _opening(node: Node, number: int, depth: int) -> list[str]:
    text = storable(node.text)
    attributes = {"ID": f"ID_{number}"}
    content = []
    if text.lstrip().lower().startswith("<html"):  # In TEXT this would be taken for markup.
        content.append(_rich("NODE", text))
    else:
        attributes["TEXT"] = text
    if text.startswith(_FORMULA):
        attributes["FORMAT"] = "NO_FORMAT"
    if node.folded:
        attributes["FOLDED"] = "true"
    if node.branch:
        attributes["POSITION"] = node.branch.side
        content.append(f'<edge COLOR="{node.branch.colour}" STYLE="bezier" WIDTH="2"/>')
    if depth <= 1:
        attributes["COLOR"] = CENTRE_COLOUR
        content.append(f'<font BOLD="true" NAME="SansSerif" SIZE="{14 if depth else 18}"/>')
    if node.full_note:
        content.append(_rich("NOTE", storable(node.full_note)))
    listed = " ".join(f'{name}="{_escaped(value)}"' for name, value in attributes.items())
    return [f"<node {listed}>", *content]


def _rich(kind: str, text: str) -> str:
    paragraphs = "".join(f"<p>{_escaped(line)}</p>" for line in text.split("\n"))
    return f'<richcontent TYPE="{kind}"><html><head/><body>{paragraphs}</body></html></richcontent>'


def _escaped(text: str) -> str:
    """References survive whatever encoding Java assumes, but Freeplane reads emoji only as raw UTF-8."""
    plain = escape(text, {'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
    return _BASIC_PLANE.sub(lambda match: f"&#x{ord(match[0]):x};", plain)
