"""The picture of a map in a handout or on a slide."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from gistmap.core import edits
from gistmap.core.mindmap import LAYOUTS, MindMap
from gistmap.drawing.layout import Layout
from gistmap.exports import pictures
from gistmap.formats.losses import node_features

_ONLY_DRAWN = ("pictures", "icons", "colours", "summaries")


@dataclass(frozen=True)
class Overview:
    """The room for the picture, and the limits on its scale, all in millimetres."""

    width: float
    height: float
    least: float
    most: float

    def png(self, mindmap: MindMap) -> tuple[bytes, float, float]:
        """The picture, with its width and height."""
        layout = self._layout(mindmap)
        size = pictures.area_of(layout).size() * self._scale(layout)
        return pictures.png(layout), size.width(), size.height()

    def losses(self, mindmap: MindMap) -> Iterator[str]:
        """The features that only a picture can show, of the nodes that the overview has no room for."""
        nodes = mindmap.nodes.values()
        if drawn := [(n.id, f) for n in nodes for f in node_features(n, mindmap.is_graph) if f in _ONLY_DRAWN]:
            shown = {shape.node.id for shape in self._layout(mindmap)}
            yield from (feature for key, feature in drawn if key not in shown)

    def _scale(self, layout: Layout) -> float:
        area = pictures.area_of(layout)
        return min(self.most, self.width / area.width(), self.height / area.height())

    def _layout(self, mindmap: MindMap) -> Layout:
        """The layout with the most levels that are still legible."""
        if mindmap.is_graph:
            return pictures.laid_out(edits.rename(mindmap, mindmap.root, ""))  # The title stands above the picture.
        for level in (None, 3, 2, 1):
            folded = mindmap if level is None else edits.fold_to(mindmap, mindmap.root, level)
            if self._scale(best := pictures.laid_out(folded)) < self.least:
                best = max((pictures.laid_out(replace(folded, layout=name)) for name in LAYOUTS), key=self._scale)
            if self._scale(best) >= self.least:
                break
        return best
