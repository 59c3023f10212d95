"""Definitions of links and footnotes. Each is in one node's note, but serves the whole file."""

import re
from collections.abc import Iterable

from gistmap.core.mindmap import MindMap

Definition = tuple[str, str]  # The id of the node that has it, and its lines.

# A footnote runs on over the rest of its paragraph and any indented ones. A link may have its title on the next line.
_DEFINITION = re.compile(
    r"^ {0,3}(?:\[\^[^][\n]+\]:.*(?:\n(?!\[).+|\n\n++(?: {4}|\t).*)*|\[[^][\n]+\]:.*(?:\n[ \t]+\S.*)*)", re.M
)
_LABEL = re.compile(r"\[([^][\n]+)\]")


def found(mindmap: MindMap) -> list[Definition]:
    nodes = (node for node in mindmap.nodes.values() if "]:" in node.note)
    return [(node.id, lines) for node in nodes for lines in _DEFINITION.findall(node.note)]


def orphaned(mindmap: MindMap, definitions: Iterable[Definition]) -> list[Definition]:
    """Those whose node has been deleted, and that the rest of the map still uses."""
    if not (gone := [(key, lines) for key, lines in definitions if key not in mindmap.nodes]):
        return []
    used = {label for node in mindmap.nodes.values() for label in _labels(f"{node.text}\n{node.note}")}
    used |= {label for _, lines in gone if (labels := _labels(lines))[0] in used for label in labels}
    used -= {_labels(lines)[0] for _, lines in found(mindmap)}
    return [(key, lines) for key, lines in gone if _labels(lines)[0] in used]


def _labels(text: str) -> list[str]:
    return [" ".join(label.casefold().split()) for label in _LABEL.findall(text)]
