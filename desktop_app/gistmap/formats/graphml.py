"""GraphML, for graph tools. gistmap writes it, and does not read it."""

from pathlib import Path

from lxml import etree

from gistmap.core import concepts
from gistmap.core.mindmap import MindMap
from gistmap.formats.format import Format
from gistmap.formats.losses import title_losses
from gistmap.formats.markup import Element, storable

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_KEYS = {
    "graph": {"title": "string"},
    "node": {"label": "string", "note": "string", "url": "string", "x": "double", "y": "double"},
    "edge": {"label": "string", "evidence": "string", "weight": "double"},
}


def write(mindmap: MindMap, path: Path) -> bytes:
    graph = concepts.as_graph(mindmap)
    top = etree.Element("graphml", xmlns=_NAMESPACE)
    for owner, keys in _KEYS.items():
        for name, kind in keys.items():
            etree.SubElement(top, "key", {"id": f"{owner}-{name}", "for": owner, "attr.name": name, "attr.type": kind})
    body = _with(etree.SubElement(top, "graph", edgedefault="directed"), title=graph.nodes[graph.root].text)
    ids = {key: f"n{number}" for number, key in enumerate(graph.nodes[graph.root].children)}
    for node in map(graph.nodes.__getitem__, ids):
        x, y = node.at or (0, 0)
        _with(
            etree.SubElement(body, "node", id=ids[node.id]),
            label=node.text,
            note=node.exported_note,
            url=node.url,
            x=x,
            y=y,
        )
    for link in graph.shown_links:
        if link.start in ids and link.end in ids:
            edge = etree.SubElement(body, "edge", source=ids[link.start], target=ids[link.end])
            _with(edge, label=link.label, evidence=link.citation.text if link.citation else "", weight=link.strength)
    return etree.tostring(top, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _with(part: Element, **values: object) -> Element:
    for name, value in values.items():
        if value != "" or name == "label":
            etree.SubElement(part, "data", key=f"{part.tag}-{name}").text = storable(str(value))
    return part


_HOLDS = ("notes", "web links", "cross links", "floating topics", "concept positions")
FORMAT = Format("GraphML", write, None, _HOLDS, edit_losses=lambda sheet: title_losses(sheet, _HOLDS))
