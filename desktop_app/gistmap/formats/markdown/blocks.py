"""A Markdown file's lines, shared out among its headings and list items.

The blocks are found here, because markdown-it drops whatever is nested past its own limit.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gistmap.formats import limits

TOP = -1  # The line of the block that holds the whole file.
BLANK = " \t\r"  # A carriage return is left only in a file whose lines end in several ways.
HEADING = re.compile(r"( {0,3}#{1,6}(?:[ \t]+|$))(.*)")
CLOSING = re.compile(r"(?:^|(?<![ \t])[ \t]+)#+$")  # Hashes that end a heading are not its words.
RULE = re.compile(r"[ \t]*([-*_])(?:[ \t]*\1){2,}")
ITEM = re.compile(rf"(?!{RULE.pattern}$)([ \t]*(?:[-*+]|\d{{1,9}}[.)])(?:[ \t]+|$))(.*)")
UNDERLINE = re.compile(r" {0,3}(?:=+|--+)[ \t\r]*")
_VERBATIM = re.compile(r"(`{3,}(?=[^`]*$)|~{3,})|\$\$$|<!--(?!.*-->)|<(pre|script|style|textarea)\b(?!.*</\2>)", re.I)
_CODE = 4  # Text indented by this much more than its node's is a block of code.


@dataclass(slots=True)
class NotePart:
    """Lines of a note that stand together. A list may come between two note parts of one note."""

    line: int = TOP  # Where its gap starts.
    gap: str = ""  # The blank lines before it.
    lines: list[str] = field(default_factory=list)
    list_gap: str | None = None  # The blank lines between it and the list after it.


@dataclass(slots=True)
class MdBlock:
    """A heading or a list item. The numbers of lines tell a writer what is still in its old place."""

    line: int = TOP
    parent: int | None = None  # The line of the block above it.
    gap: str | None = None  # The first item of a list has none of its own.
    prefix: str = ""  # The indent and the hashes, bullet or number.
    source: str = ""
    suffix: str = ""  # Closing hashes, spaces and an underline.
    level: int = 0  # Of a heading.
    note_parts: list[NotePart] = field(default_factory=lambda: [NotePart()])  # The first comes before any list.

    @property
    def is_item(self) -> bool:
        return bool(self.prefix) and not self.level

    @property
    def has_note(self) -> bool:
        return any(note_part.lines for note_part in self.note_parts)

    @property
    def indent(self) -> int:
        return width(indent_of(self.prefix)) if self.is_item else -1

    @property
    def margin(self) -> int:
        """The column at which the text of its note and its own items start."""
        if not self.is_item:
            return 0
        mark, whole = width(self.prefix.rstrip()), width(self.prefix)
        return whole if mark < whole <= mark + _CODE else mark + 1

    def dumps(self) -> str:
        note_parts = [[p.line, p.gap, p.lines, p.list_gap] for p in self.note_parts]
        rest = [self.suffix, self.level, note_parts] if self.suffix or self.level or self.note_parts != _NONE else []
        return json.dumps([self.line, self.parent, self.gap, self.prefix, self.source, *rest])

    @staticmethod
    def loads(markup: str) -> "MdBlock":
        fields = json.loads(markup)
        fields[7:] = ([NotePart(*note_part) for note_part in note_parts] for note_parts in fields[7:])
        return MdBlock(*fields)


_NONE = [NotePart()]


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def width(text: str) -> int:
    return len(text.expandtabs(4))


def scanned(lines: Sequence[str]) -> Iterator[MdBlock]:
    """The top block, and then each heading and item as soon as it starts. Blank lines at the end are left out."""
    owner = MdBlock()
    headings, items = [owner], list[tuple[int, int, MdBlock]]()  # An item comes with its indent and its margin.
    gap: list[str] = []
    closer: re.Pattern[str] | None = None
    is_paragraph = is_code = is_underline = False
    count = 0
    yield owner
    for number, raw in enumerate(lines):
        line = raw.rstrip(BLANK)
        if is_underline or not line:
            gap += [raw] * (not is_underline)
            is_paragraph = is_underline = False
            continue
        words = line.lstrip(" \t")
        indent, depth = width(line[: -len(words)]), len(items)
        while depth and items[depth - 1][0] >= indent:
            depth -= 1
        margin, parent = items[depth - 1][1:] if depth else (0, headings[-1])
        start, blank, is_deep = number - len(gap), "\n".join([*gap, ""]), indent >= margin + _CODE
        is_verbatim = closer or (is_code and is_deep)
        if not is_verbatim and (match := ITEM.fullmatch(line)):
            block = MdBlock(start, parent.line, blank, match[2], match[3], raw[len(line) :])
            if parent is owner:
                parent.note_parts[-1].list_gap, block.gap = blank, None
            items[depth:] = [(indent, block.margin, block)]
            closer, is_paragraph = _closer(block.source), bool(block.source)
        elif not (is_verbatim or (depth and indent >= items[0][1])) and (
            heading := _heading(raw, () if is_paragraph or is_deep or depth else lines[number + 1 : number + 2])
        ):
            while headings[-1].level >= heading.level:
                headings.pop()
            block = heading
            block.line, block.parent, block.gap = start, headings[-1].line, blank
            headings.append(block)
            items.clear()
            is_paragraph, is_underline = False, not block.prefix.strip()
        else:
            is_break = words[0] == ">" or RULE.fullmatch(line) or _closer(words)
            if parent is not owner and not closer and (is_break or not is_paragraph):  # Or it is a lazy continuation.
                del items[depth:]
                (owner := parent).note_parts.append(NotePart())
            if not (note_part := owner.note_parts[-1]).lines:
                note_part.line, note_part.gap, gap = start, blank, []
            note_part.lines += [*gap, raw]
            if closer:
                closer, is_paragraph = None if closer.search(words) else closer, False
            else:
                closer = None if is_verbatim else _closer(words)
                is_code = is_deep and not is_paragraph and not closer
                is_paragraph = not (is_code or RULE.fullmatch(line))
            gap = []
            continue
        limits.check_nodes(count)
        owner, gap, is_code, count = block, [], False, count + 1
        yield block


def _heading(raw: str, following: Sequence[str]) -> MdBlock | None:
    line = raw.rstrip(BLANK)
    if match := HEADING.fullmatch(line):
        prefix, source, level = match[1], CLOSING.sub("", match[2]), match[1].count("#")
    elif following and UNDERLINE.fullmatch(following[0]) and not re.match(r"\s*[-=>|<`~$]|\s*\[.*\]:", line):
        prefix, source, level = indent_of(line), line.lstrip(" \t"), 1 + ("-" in following[0])
        raw += "\n" + following[0]
    else:
        return None
    is_rule = not match and RULE.fullmatch(line)
    return None if is_rule else MdBlock(prefix=prefix, source=source, suffix=raw[len(prefix + source) :], level=level)


def _closer(words: str) -> re.Pattern[str] | None:
    """What ends the fence, the display of maths, the comment or the raw HTML that a line opens."""
    if not (match := _VERBATIM.match(words)):
        return None
    if match[1]:
        return re.compile(f"^{match[1][0]}{{{len(match[1])},}}$")
    return re.compile(f"</{match[2]}>" if match[2] else "-->" if match[0] == "<!--" else r"\$\$", re.I)
