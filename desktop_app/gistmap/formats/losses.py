"""What a format would leave out of a map, with counts."""

from collections import Counter
from collections.abc import Collection, Iterator

from gistmap.core.mindmap import Foreign, MindMap, Node, Style
from gistmap.core.workbook import Workbook
from gistmap.formats.format import ALL, Format

NODE_FEATURES = (
    "notes",
    "web links",
    "pictures",
    "icons",
    "colours",
    "emphasis",
    "folds",
    "floating topics",
    "summaries",
)
EDITED = " of edited "  # In the name of markup that an edit has put beyond saving in any format.
_SINGULAR = {"emphasis": "emphasised text", "summaries": "summary", "boundaries": "boundary"}
_PLURAL = {"emphasis": "emphasised texts"}


def losses(mindmap: MindMap, format: Format) -> Counter[str]:
    if format.holds is ALL:
        return Counter()
    book = Workbook.of(mindmap)
    places = range(len(book.sheets)) if "other sheets" in format.holds else [book.current]
    sheets = [Workbook(book.sheets, place).as_map() for place in places]
    found = Counter(feature for sheet in sheets for feature in _features(sheet, format))
    found["other sheets"] = len(book.sheets) - 1
    spared = {*format.holds, *format.ignores}
    lost = Counter({feature: count for feature, count in found.items() if count and feature not in spared})
    return lost + Counter(loss for sheet in sheets for loss in format.edit_losses(sheet))


def title_losses(sheet: MindMap, features: Collection[str]) -> Iterator[str]:
    """For a format that has only the words of a concept map's title: which of these features the title has."""
    found = node_features(sheet.nodes[sheet.root], is_graph=True) if sheet.is_graph else ()
    return (f"{_PLURAL.get(feature, feature)} of the title" for feature in found if feature in features)


def tree_losses(sheet: MindMap, features: Collection[str]) -> Iterator[str]:
    """A concept map goes into a tree under its most general concept, and its title has no place there."""
    title = sheet.nodes[sheet.root]
    if sheet.is_graph and title.children:
        is_said = title.text.strip().casefold() in ("", sheet.nodes[title.children[0]].text.strip().casefold())
        yield from ["titles of the concept map"] * (not is_said)
        yield from title_losses(sheet, features)


def unshown(mindmap: MindMap) -> Counter[str]:
    """What the file holds that gistmap only keeps."""
    return Counter(extra for foreign in kept(mindmap) for extra in foreign.extras)


def kept(mindmap: MindMap) -> Iterator[Foreign]:
    owners = (o for sheet in Workbook.of(mindmap).sheets for o in (sheet, *sheet.nodes.values(), *sheet.links))
    return (foreign for owner in owners if (foreign := getattr(owner, "foreign", None)))


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {_named(feature, count)}" for feature, count in counts.most_common())


def _named(feature: str, count: int) -> str:
    if count > 1:
        return _PLURAL.get(feature, feature)
    head, joint, rest = feature.partition(" of ")
    return _SINGULAR.get(feature, head.removesuffix("s") + joint + rest)


def _features(sheet: MindMap, format: Format) -> Iterator[str]:
    def extras(foreign: Foreign | None) -> Iterator[str]:
        if foreign:
            yield from (extra for extra in foreign.extras if foreign.format not in format.keeps or EDITED in extra)

    yield from extras(sheet.foreign)
    for link in sheet.shown_links:
        yield from ("cross links", *extras(link.foreign))
    for node in sheet.nodes.values():
        yield from node_features(node, sheet.is_graph, passages="passages" not in format.ignores)
        yield from extras(node.foreign)
        for icon in node.icons:  # One that gistmap has no name for is called after its format.
            yield "icons" if ":" not in icon or icon.partition(":")[0] in format.keeps else "icons of another program"
    mains = (sheet.nodes[key] for key in sheet.nodes[sheet.root].children)
    sides = [node.branch.side for node in mains if node.branch and not node.at and not node.sums]
    if sheet.is_graph:
        yield from ["concept positions"] * (len(sheet.nodes) - 1)
    elif sheet.layout == "balanced" and "sides in order" in format.holds:
        yield from ("sides of branches" for side, held in zip(sides, sorted(sides)[::-1], strict=True) if side != held)


def node_features(node: Node, is_graph: bool, *, passages: bool = True) -> Iterator[str]:
    """With `passages`, a drafted node's passage counts as a note."""
    styles = [node.style, *(run.style for run in node.runs)]
    has = {
        "notes": (node.exported_note if passages else node.note).strip(),
        "web links": node.url,
        "pictures": node.picture,
        "colours": any(style.colour or style.fill or style.ink for style in styles),
        "emphasis": any(map(_is_emphasised, styles)),
        "folds": node.folded,
        "floating topics": node.at and not is_graph,
        "summaries": node.sums,
    }
    return (feature for feature, value in has.items() if value)


def _is_emphasised(style: Style) -> bool:
    return style.bold or style.italic or style.struck
