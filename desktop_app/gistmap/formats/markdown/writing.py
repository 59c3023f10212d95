"""From a map to Markdown. A node in its old place keeps its lines, and any other follows its neighbours."""

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import starmap, zip_longest
from pathlib import Path
from typing import Any

from gistmap.core.files.decoding import encoding_of
from gistmap.core.mindmap import MindMap, Node, retyped
from gistmap.formats.building import as_tree, each_sheet, own_markup, with_markup
from gistmap.formats.losses import tree_losses
from gistmap.formats.markdown import blocks, definitions, inline, notes, splicing
from gistmap.formats.markdown.blocks import TOP, MdBlock, NotePart
from gistmap.formats.markdown.reading import MARKDOWN, FileLayout, parsed
from gistmap.formats.markup import storable

HOLDS = ("notes", "web links", "emphasis")
FIRST_RELEASE = "md"  # Its maps kept the front matter, and each node's marker, source and note.
_REPAIRS = 8  # So many nodes' lines are replaced one by one, and after that all are.
_NEW_LINES = 2  # After one repair a node's note is written afresh, and after this many all its lines are.

Reading = tuple[int, str, str]  # A node's depth, text and note.


def write(mindmap: MindMap, path: Path) -> bytes:
    return _written(mindmap)[0]


def edit_losses(mindmap: MindMap) -> list[str]:
    return [*tree_losses(mindmap, HOLDS), *(_written(mindmap)[1] if _is_kept(mindmap) else ())]


def refreshed(mindmap: MindMap) -> MindMap:
    writer = _MarkdownWriter(mindmap, FileLayout(), {})

    def fresh(sheet: MindMap) -> MindMap:
        if sheet.foreign and (kept := own_markup(sheet, MARKDOWN)):
            layout = json.loads(kept)
            layout["definitions"] = [
                *definitions.found(sheet),
                *definitions.orphaned(sheet, layout.get("definitions", ())),
            ]
            sheet = replace(sheet, foreign=replace(sheet.foreign, markup=json.dumps(layout)))
        return sheet.changed(*map(writer.refreshed, sheet.nodes.values()))

    return each_sheet(mindmap, fresh)


def _is_kept(mindmap: MindMap) -> bool:
    return any(o.foreign and o.foreign.format in (MARKDOWN, FIRST_RELEASE) for o in (mindmap, *mindmap.nodes.values()))  # type: ignore[attr-defined]


def _written(mindmap: MindMap) -> tuple[bytes, list[str]]:
    """Old lines can mean something else beside new ones, so an edited file is read back, and repaired if need be."""
    front = own_markup(mindmap, FIRST_RELEASE)
    layout = FileLayout(**json.loads(own_markup(mindmap, MARKDOWN) or "{}"))
    layout = replace(layout, front=front.rstrip("\n") + "\n\n") if front else layout
    tree, repairs = as_tree(mindmap), Counter[str]()
    orphans = definitions.orphaned(mindmap, layout.definitions)
    # The first release found nodes inside comments and displayed maths, so in its maps those marks must hide none.
    is_old = any(own_markup(node, FIRST_RELEASE) for node in tree.nodes.values())
    blind = partial(re.sub, r"<!--|\$\$", "\ue000") if is_old else str
    for attempt in range(_REPAIRS + 2):
        writer = _MarkdownWriter(tree, layout, repairs)
        body = writer.text()
        text = body + "".join(f"\n\n{lines}" for _, lines in orphans) + layout.ending
        data = text.replace("\n", layout.newline).encode(layout.encoding, "xmlcharrefreplace")
        if sha256(data).hexdigest() == layout.digest or not _is_kept(mindmap):
            return data, writer.losses
        if attempt > _REPAIRS or (place := _misread(writer.entries, body, blind)) is None:
            break
        key = writer.keys[place - (place > 0 and repairs[writer.keys[place]] >= _NEW_LINES)]
        repairs.update([key] if attempt < _REPAIRS else [*tree.nodes] * _NEW_LINES)
    if not layout.encoding.startswith("utf"):  # A character reference stands for what it lacks, but not in code.
        back = data.decode(encoding_of(data), "replace").replace(layout.newline, "\n")
        if back != text and _misread(writer.entries, back, blind) is not None:
            return text.replace("\n", layout.newline).encode(), [*writer.losses, "original encodings"]
    return data, writer.losses + ["original bytes of damaged text"] * (not layout.is_exact)


def _misread(entries: list[Reading], text: str, blind: Callable[[str], str]) -> int | None:
    """The entry to blame if the text does not give them all back: the last wrong note before the first wrong node."""
    depths: dict[int | None, int] = {None: -1}
    entries, found = [(depth, blind(words), blind(note)) for depth, words, note in entries], []
    for block in parsed(blind(text))[1]:
        depths[block.line] = depths[block.parent] + 1
        found.append(_entry(depths[block.line], inline.node_of(block.source).text, notes.note_of(block)))
    wrong = None
    for place, (entry, back) in enumerate(zip_longest(starmap(_entry, entries), found, fillvalue=())):
        if entry[:2] != back[:2]:
            return min(place, len(entries) - 1) if wrong is None else wrong
        wrong = wrong if entry == back else place
    return wrong


def _entry(depth: int, text: str, note: str) -> Reading:
    return depth, storable(text), " ".join(storable(notes.without_comments(note)).split())


class _MarkdownWriter:
    def __init__(self, mindmap: MindMap, layout: FileLayout, repairs: Mapping[str, int]) -> None:
        self._map, self._layout, self._repairs = mindmap, layout, repairs
        self._lines: list[str] = []
        self._following = 0  # The line of the old file that came after what was written last.
        self.losses: list[str] = []
        self.keys: list[str] = []
        self.entries: list[Reading] = []

    def text(self) -> str:
        root, top = self._map.nodes[self._map.root], MdBlock.loads(self._layout.top)
        old, children, note = self._old(root) or MdBlock(), [root.id], notes.note_of(top)
        # A file with several topmost blocks has no line for its centre, which is named after the file.
        is_unwritten = old.source and not (old.prefix or old.level or note) and len(root.children) > 1
        if is_unwritten and splicing.edited(old.source, root, []) == old.source:
            top, children, note = self._noted(root, old, old), [*root.children], root.exported_note
        self.keys.append(root.id)
        self.entries.append((0, "", note))
        stack = [self._family(top, top, children, 1)]
        while stack:
            if (family := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(family)
        return self._layout.front + "".join(self._lines)[:-1]

    def refreshed(self, node: Node) -> Node:
        """The node with its edits made in the lines that it keeps."""
        if (old := self._old(node)) is None:
            return node
        self.losses, shown = [], _upgraded(node)
        if (block := self._noted(shown, old, self._worded(shown, old, old))) == old:
            return node
        if not (old.prefix or old.level) and block.source != old.source:  # The centre is no longer the file's name.
            block = replace(block, source="")
        shown = replace(shown, url=node.url or inline.node_of(block.source).url)  # Another link may now come first.
        return with_markup(shown, block.dumps(), set(self.losses) & {splicing.REWRITTEN}, format=MARKDOWN)

    def _family(self, was: MdBlock | None, parent: MdBlock, keys: Sequence[str], depth: int) -> Iterator[Any]:
        """Writes a node's note and its children's lines. After each child it gives the same for that child."""
        nodes = [_upgraded(self._map.nodes[key]) for key in keys]
        olds = [self._old(node) for node in nodes]
        stayed = [old if old and was and old.parent == was.line and _kind(old, parent) else None for old in olds]
        starts = sorted(old.line for old in stayed if old and old.is_item)
        item_gap = next((old.gap for old in stayed if old and old.is_item and old.gap is not None), "")
        ahead: list[MdBlock | None] = [None]  # For each child from the last, the next that has stayed.
        for old in reversed(stayed):
            ahead.append(old or ahead[-1])
        note_part, *later = parent.note_parts
        self._put_note_part(note_part, is_first=True)
        later, passed, previous, is_opening = later[::-1], 0, None, True
        for node, old, own, following in zip(nodes, olds, stayed, ahead[:0:-1], strict=True):
            if own and was:
                block = _in_place(own, was, parent, previous)
            else:
                model = _in_place(following, was, parent, previous) if following and was else None
                block = self._placed(node, old, parent, previous, model)
            while later and (block.level or (own and bisect_left(starts, later[-1].line) <= passed)):
                if later[-1].lines:
                    self._put_note_part(note_part := later[-1], is_first=False, is_joined=is_opening)
                    is_opening = True
                later.pop()
            block = self._worded(node, old, block)
            if block.level:
                is_apart = "\n" in block.suffix and block.line != self._following
                gap = "\n" if block.gap is None or (not block.gap and (is_apart or not block.line)) else block.gap
                gap = gap if self._lines else (block.gap or "") * (block.line == 0)
            elif is_opening:
                is_tight = not self._lines or (parent.is_item and not note_part.gap)
                gap = "\n" * (not is_tight) if note_part.list_gap is None else note_part.list_gap
                if old is None or old.gap is not None or not own:
                    block = _numbered_first(block, olds, is_tight=not gap and bool(self._lines))
            else:
                gap = own.gap if own and own.gap is not None else item_gap
            self._put(gap, block.prefix + block.source + block.suffix, block.line, block.suffix.count("\n") + 1)
            self._following += (old.gap or "").count("\n") - gap.count("\n") if old else 0
            self.keys.append(node.id)
            self.entries.append((depth, node.text, node.exported_note))
            passed, previous, is_opening = passed + bool(own), block, False
            block = self._noted(node, old, block)
            if node.children or len(block.note_parts) > 1:
                yield self._family(old, block, node.children, depth + 1)
            else:
                self._put_note_part(block.note_parts[0], is_first=True)
        for note_part in reversed(later):
            self._put_note_part(note_part, is_first=False, is_joined=is_opening)
            is_opening = is_opening or bool(note_part.lines)

    def _put_note_part(self, note_part: NotePart, *, is_first: bool, is_joined: bool = False) -> None:
        """A note part `is_joined` to the one before it if the list between them has gone."""
        if note_part.lines:
            gap = note_part.gap or "\n" * (not is_first and (is_joined or note_part.line != self._following))
            gap = gap if self._lines or note_part.line == 0 else ""
            self._put(gap, "\n".join(note_part.lines), note_part.line, len(note_part.lines))

    def _put(self, gap: str, text: str, line: int, count: int) -> None:
        self._lines.append(f"{gap}{text}\n")
        self._following = line + gap.count("\n") + count if line != TOP else TOP - 1

    def _old(self, node: Node) -> MdBlock | None:
        if not node.foreign:
            return None
        if node.foreign.format == FIRST_RELEASE:
            return _of_first_release(node.foreign.markup)
        return MdBlock.loads(node.foreign.markup) if node.foreign.format == MARKDOWN else None

    def _placed(
        self, node: Node, old: MdBlock | None, parent: MdBlock, previous: MdBlock | None, following: MdBlock | None
    ) -> MdBlock:
        """The marks of a node that is new or has moved. After a heading, an item would belong to that heading."""
        if old and old.parent is None and _kind(old, parent):  # The first release kept no places.
            marks = replace(old, prefix=_margin(parent) + old.prefix)
            return _in_place(marks, parent, parent, previous)
        own = old or (self._old(self._map.nodes[node.children[0]]) if node.children else None) or MdBlock()
        model = previous if previous and (previous.level or not (own.level and following and following.level)) else None
        model = model or following
        is_heading = (own.level or node.id == self._map.root) and not parent.is_item and parent.level < 6
        if model and (model.level or not is_heading or following):
            prefix = _counted_on(model.prefix, following) if model is previous else model.prefix
            suffix = model.suffix if model.level else ""
            return MdBlock(gap=model.gap if model.line else None, prefix=prefix, suffix=suffix, level=model.level)
        if is_heading:
            return _at_level(MdBlock(suffix=own.suffix if old and old.level else ""), parent.level + 1)
        indent = blocks.indent_of(parent.prefix) + self._layout.step if parent.is_item else ""
        indent = indent if 0 <= blocks.width(indent) - parent.margin < 4 else _margin(parent)
        return MdBlock(prefix=indent + (old.prefix.lstrip() if old and old.is_item else self._layout.bullet))

    def _worded(self, node: Node, old: MdBlock | None, block: MdBlock) -> MdBlock:
        if old is None or self._repairs.get(node.id, 0) >= _NEW_LINES:
            source = inline.source_of(node)
        else:
            source = splicing.edited(old.source, node, self.losses)
            if block is old and source == old.source:
                return old
            source = inline.guarded(source, source if old.is_item or not block.is_item else "")
        prefix, suffix = block.prefix, block.suffix
        if "\n" in suffix and not (source[:1].isalpha() or (old and source[:1] == old.source[:1] and not old.prefix)):
            prefix, suffix = "#" * block.level, ""
        if block.level and "\n" not in suffix:
            suffix = " #" if "#" not in suffix and blocks.CLOSING.search(source) else suffix
            suffix = " " * bool(source and suffix.startswith("#")) + suffix
        if prefix.strip():
            prefix = prefix + " " * (not prefix[-1].isspace()) if source or "#" in suffix else prefix.rstrip()
        return MdBlock(block.line, block.parent, block.gap, prefix, source, suffix, block.level, block.note_parts)

    def _noted(self, node: Node, old: MdBlock | None, block: MdBlock) -> MdBlock:
        """The block with the note parts of the node's note."""
        note = node.exported_note
        if old and self._repairs.get(node.id):
            self.losses += [splicing.REWRITTEN] * (old.has_note or self._repairs[node.id] >= _NEW_LINES)
            block = replace(block, note_parts=[NotePart()])
        elif old and block is not old:
            block = replace(block, note_parts=old.note_parts)
            if (old.margin, old.is_item) != (block.margin, block.is_item):
                block.note_parts = notes.shifted(old, old.margin, _margin(block))
                if old.is_item != block.is_item:
                    block.note_parts = [replace(p, gap=p.gap or "\n", list_gap=None) for p in notes.protected(block)]
                    block.note_parts[0].gap *= bool(block.note_parts[0].lines)
        if not note and len(block.note_parts) == 1 and not block.note_parts[0].lines:
            return block
        note_parts = notes.edited(block, note, _margin(block), self.losses)
        return block if note_parts is block.note_parts else replace(block, note_parts=note_parts)


def _kind(old: MdBlock, parent: MdBlock) -> bool:
    """Whether the block can still be what it was, a heading or an item, under this parent."""
    return old.is_item or (old.level > 0 and not parent.is_item and parent.level < 6)


def _in_place(old: MdBlock, was: MdBlock, parent: MdBlock, previous: MdBlock | None) -> MdBlock:
    """A block under its old parent, which may have moved. It cannot be deeper than the sibling before it."""
    if old.level or (previous and previous.level):
        deepest = previous.level if previous and previous.level else 6
        level = min(deepest, max(parent.level + 1, (old.level or 6) + (parent.level - was.level) * bool(old.level)))
        return old if level == old.level else _at_level(old if old.level else MdBlock(), level)
    indent = old.indent
    if parent is was and indent > parent.indent and not (previous and previous.indent < indent):
        return old
    column = max(parent.indent + 1, indent + parent.margin - was.margin)
    column = min(column, previous.indent) if previous else column
    spaces = "\t" * (column // 4) + " " * (column % 4) if "\t" in old.prefix + parent.prefix else " " * column
    return old if column == indent else replace(old, prefix=spaces + old.prefix.lstrip())


def _at_level(block: MdBlock, level: int) -> MdBlock:
    if "\n" in block.suffix and level <= 2:
        return replace(block, suffix="\n" + "=-"[level - 1] * max(3, len(block.suffix.strip())), level=level)
    return replace(block, prefix="#" * level + " ", suffix="" if "\n" in block.suffix else block.suffix, level=level)


def _margin(block: MdBlock) -> str:
    indent = blocks.indent_of(block.prefix) if block.is_item else ""
    return indent + " " * (block.margin - blocks.width(indent))


def _counted_on(prefix: str, following: MdBlock | None) -> str:
    """The number after this one, except in a list that gives each item the same."""
    is_same = prefix.strip() in "-*+" or (following and following.prefix == prefix)
    return prefix if is_same else re.sub(r"\d+", lambda number: str(min(int(number[0]) + 1, 10**9 - 1)), prefix)


def _numbered_first(block: MdBlock, siblings: list[MdBlock | None], *, is_tight: bool) -> MdBlock:
    """A list counts from its first number, and only a list that starts at 1 can follow a paragraph directly."""
    if block.prefix.strip() in "-*+":
        return block
    numbers = (re.search(r"\d+", other.prefix) for other in (block, *siblings) if other)
    first = 1 if is_tight else min((int(number[0]) for number in numbers if number), default=1)
    prefix = re.sub(r"\d+", str(first), block.prefix)
    return block if prefix == block.prefix else replace(block, prefix=prefix)


def _upgraded(node: Node) -> Node:
    """The first release showed comments, and scripts as tags, and read maths as Markdown. None of that is an edit."""
    markup = own_markup(node, FIRST_RELEASE) or ""
    if "<!--" in markup:
        old = _of_first_release(markup)
        node = retyped(node, notes.without_comments(node.text))
        node = replace(node, note=notes.without_comments(node.note)) if "<!--" not in notes.note_of(old) else node
    if "$" in markup:
        old, prose = (_of_first_release(text) for text in (markup, re.sub(r"(?<!\\)\$", "\ue000", markup)))
        if node.text == inline.node_of(prose.source).text.replace("\ue000", "$"):
            node = retyped(node, inline.node_of(old.source).text)
        if node.note == notes.note_of(prose).replace("\ue000", "$"):
            node = replace(node, note=notes.note_of(old))
    if re.search(r"(?<!\\)<su[bp]>", markup):
        node = replace(retyped(node, notes.with_scripts(node.text)), note=notes.with_scripts(node.note))
    return node


def _of_first_release(markup: str) -> MdBlock:
    marker, source, rest = json.loads(markup)
    block = MdBlock(prefix=marker and marker + " ", source=source, level=marker.count("#"))
    lines = [line and _margin(block) + line for line in rest.split("\n")] if rest else []
    block.note_parts = [NotePart(gap="\n" * bool(rest and (block.level or rest[0] != ">")), lines=lines)]
    return block
