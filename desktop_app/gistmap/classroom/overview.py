"""The picture of a map in a handout or on a slide."""

from dataclasses import replace

from gistmap.core import edits
from gistmap.core.mindmap import LAYOUTS, MindMap
from gistmap.drawing import headless, images
from gistmap.drawing.layout import Layout


def overview(mindmap: MindMap, width: float, height: float, *, least: float, most: float) -> tuple[bytes, float, float]:
    """A PNG and its size, with as many levels as can be read. The limits are on its scale, in lengths a pixel."""
    headless.application()

    def scale(layout: Layout) -> float:
        area = images.area_of(layout)
        return min(most, width / area.width(), height / area.height())

    best = Layout(
        edits.rename(mindmap, mindmap.root, "") if mindmap.is_concept else mindmap
    )  # Its title is said above.
    for level in () if mindmap.is_concept else (None, 3, 2, 1):
        folded = mindmap if level is None else edits.fold_to(mindmap, mindmap.root, level)
        own = Layout(folded)
        best = (
            own if scale(own) >= least else max((Layout(replace(folded, layout=name)) for name in LAYOUTS), key=scale)
        )
        if scale(best) >= least:
            break
    return images.png(best), scale(best) * images.area_of(best).width(), scale(best) * images.area_of(best).height()
