"""XMind 2020 and later: `.xmind`, a zip of JSON."""

import io
import json
import zipfile
from importlib.metadata import version
from typing import Any

from gistmap.core.mindmap import MindMap, Node
from gistmap.formats.text import storable


def write(mindmap: MindMap) -> bytes:
    title = _json(storable(mindmap.nodes[mindmap.root].text))
    members = {
        "content.json": f'[{{"id": "sheet", "class": "sheet", "title": {title}, "rootTopic": {_topics(mindmap)}}}]',
        "metadata.json": _json({"creator": {"name": "gistmap", "version": version("gistmap")}}),
        "manifest.json": _json({"file-entries": {"content.json": {}, "metadata.json": {}}}),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            # A bare ZipInfo has a fixed date, so the same map gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _topics(mindmap: MindMap) -> str:
    """The nesting is written here, because `json` recurses and a deep map would exhaust it."""
    parts: list[str] = []
    unclosed = 0
    for number, (node, depth) in enumerate(mindmap.walk(), 1):
        topic = _json(_topic(node, number) | (_sides(mindmap) if depth == 0 else {}))
        parts.append("]}}" * (unclosed - depth) + ("" if not parts or parts[-1].endswith("[") else ", "))
        parts.append(topic[:-1] + ', "children": {"attached": [' if node.children else topic)
        unclosed = depth + bool(node.children)
    return "".join(parts) + "]}}" * unclosed


def _topic(node: Node, number: int) -> dict[str, Any]:
    topic: dict[str, Any] = {"id": f"topic{number}", "class": "topic", "title": storable(node.text)}
    if node.full_note:
        topic["notes"] = {"plain": {"content": storable(node.full_note)}}
    if node.folded:
        topic["branch"] = "folded"
    if node.branch:
        topic["style"] = {"id": f"style{number}", "type": "topic", "properties": {"line-color": node.branch.colour}}
    return topic


def _sides(mindmap: MindMap) -> dict[str, Any]:
    """XMind has no side for a branch, only a count of the first ones, which go on the right."""
    branches = [mindmap.nodes[key].branch for key in mindmap.nodes[mindmap.root].children]
    right = {"name": "right-number", "content": str(sum(branch.side == "right" for branch in branches if branch))}
    return {
        "structureClass": "org.xmind.ui.map.unbalanced",
        "extensions": [{"provider": "org.xmind.ui.map.unbalanced", "content": [right]}],
    }


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
