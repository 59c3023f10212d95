"""The text under a heading or an item. A quotation shows as its words, and anything else as it was typed.

HTML comments are private, so they stay in the file and do not show.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, product, takewhile
from operator import eq
from typing import NamedTuple

from gistmap.core.text import diffs
from gistmap.formats.markdown import blocks, inline, splicing
from gistmap.formats.markdown.blocks import BLANK, MdBlock, NotePart
from gistmap.formats.markdown.inline import SCRIPTS, Segment
from gistmap.formats.markup import storable

_HARD_BREAK = re.compile(r"(?<!\\)((?:\\\\)*)\\$")
_SCRIPT = re.compile(r"`[^`\n]*`|<(su[bp])>([^<\n]*)</\1>")  # In code, a tag is only text.
_ONE_COMMENT = r"<!--(?:(?!<!--|-->).)*+-->"
# With the space before it, or after it at the start of a note. In code, a comment is only text.
_COMMENT = re.compile(
    r"(?P<code>^[ \t]*(?P<fence>```|~~~).*?(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]*`)"
    rf"|\A(?:\s*{_ONE_COMMENT})++\s*|(?<!\s)\s*+{_ONE_COMMENT}",
    re.M | re.S,
)
_ESCAPED_MARK = re.compile(r"^([ \t]*\d*)\\(?=[-+*#=.)])")
_UNASSIGNED = 0x40000  # From here on, code points can stand for whole lines in a comparison.


class _NoteLine(NamedTuple):
    prefix: str  # The indent, and a quotation's mark.
    source: str
    suffix: str  # Spaces, and a hard break.
    note_part: int | None  # None for the blank line that stands for a list between two note parts.


def note_of(block: MdBlock) -> str:
    whole, is_quote = _whole(block)
    return whole if is_quote else without_comments(whole)


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda match: match["code"] or "", text) if "<!--" in text else text


def _whole(block: MdBlock) -> tuple[str, bool]:
    """The note with its comments, and whether it is a quotation."""
    if len(block.note_parts) == 1 and not block.note_parts[0].lines:
        return "", False
    lines, is_quote = _lines(block)
    return "\n".join(_shown(line.source, is_quote) for line in lines), is_quote


def _with_comments(note: str, whole: str) -> str:
    """The edited note, with each comment of the old `whole` back after the words that it followed."""
    comments = [match for match in _COMMENT.finditer(whole) if not match["code"]]
    hidden = accumulate((len(match[0]) for match in comments), initial=0)
    places = [match.start() - count for match, count in zip(comments, hidden, strict=False)]
    made = diffs.changes(shown := without_comments(whole), note)
    moved = zip(places, diffs.moved(places, made), strict=True)
    edges = [0, *(old and (len(note) if old == len(shown) else new) for old, new in moved)]
    pieces = (note[start:end] + match[0] for (start, end), match in zip(pairwise(edges), comments, strict=True))
    return ("".join(pieces) + "\n\n" * (not shown) + note[edges[-1] :]).strip("\n")


def quoted(note: str, margin: str) -> list[str]:
    """Each line ends in Markdown's hard break."""
    lines = (f"{margin}> {_plain(line)}" for line in storable(note).split("\n"))
    return "\\\n".join(lines).split("\n") if note.strip() else []


def with_scripts(text: str) -> str:
    return _SCRIPT.sub(lambda match: SCRIPTS[match[1]](match[2]) if match[1] else match[0], text)


def shifted(block: MdBlock, old_margin: int, margin: str) -> list[NotePart]:
    """The note parts at a new margin."""
    return [
        replace(p, lines=[margin + _unindented(line, old_margin) if line.strip(BLANK) else line for line in p.lines])
        for p in block.note_parts
    ]


def edited(block: MdBlock, note: str, margin: str, losses: list[str]) -> list[NotePart]:
    """The note parts with only those lines changed that the note has changed."""
    if note == (shown_note := note_of(block)):
        return block.note_parts
    if (was := _whole(block)[0]) != shown_note:
        note = _with_comments(note, was)
    first = block.note_parts[0]
    if not note.strip() or (len(block.note_parts) == 1 and first.lines == quoted(was, margin)):
        gap = first.gap if first.lines else "\n" * bool(block.level)
        return [NotePart(first.line, gap, quoted(note, margin), first.list_gap)]
    old, is_quote = _lines(block)
    new = (storable(note) if is_quote else re.sub(r"(?<![ \t])[ \t]+$", "", storable(note), flags=re.M)).split("\n")
    codes: dict[str, str] = {}
    shown = [_shown(line.source, is_quote) for line in old]
    texts = ("".join(codes.setdefault(s, chr(_UNASSIGNED + len(codes))) for s in side) for side in (shown, new))
    lines, done, shift = [], 0, 0
    prefix = min(
        (line.prefix for line in old if line.source and line.prefix.startswith(margin)), key=len, default=margin
    )
    for start, end, added in diffs.changes(*texts):
        lines += old[done:start]
        typed = new[start + shift : start + shift + len(added)]
        sources = (
            _sources([line.source for line in old[start:end]], "\n".join(typed), is_quote, losses) if added else []
        )
        for n, source in enumerate(sources):
            if len(sources) == end - start and source and old[start + n].source:
                line = old[start + n]._replace(source=source)
                is_lazy = blocks.width(line.prefix) < block.margin and source[0] != old[start + n].source[0]
                lines.append(line._replace(prefix=prefix) if is_lazy else line)
            else:
                note_part = old[max(0, start - 1) if start == end else start].note_part
                note_part = old[start].note_part if note_part is None and start == end else note_part or 0
                lines.append(_NoteLine(prefix if source else prefix.rstrip(), source, "", note_part))
        done, shift = end, shift + len(added) - (end - start)
    lines += old[done:]
    if is_quote:  # On the last line, a hard break would show as a backslash.
        lines[-1] = lines[-1]._replace(suffix=lines[-1].suffix.replace("\\", ""))
    return _note_parts(block, lines)


def protected(block: MdBlock) -> list[NotePart]:
    """The note parts with a backslash on each line that would otherwise be read as a heading or an item."""
    note_parts = []
    for note_part in block.note_parts:
        lines = [block.prefix + "x" if block.is_item else "# x", *note_part.gap.split("\n")[:-1], *note_part.lines]
        skipped = len(lines) - len(note_part.lines)
        for found in list(blocks.scanned(lines))[2:]:
            start = next(n for n in range(found.line, len(lines)) if lines[n].strip(BLANK)) + ("\n" in found.suffix)
            lines[start] = re.sub(r"^[ \t]*\d*", r"\g<0>\\", lines[start])
        note_parts.append(replace(note_part, lines=lines[skipped:]))
    return note_parts


def _plain(line: str) -> str:
    return inline.guarded(inline.without_maths(inline.literal(line)))


def _note_parts(block: MdBlock, lines: Sequence[_NoteLine]) -> list[NotePart]:
    """Lines that are no longer divided by a blank one join the note part before them."""
    note_parts = [replace(note_part, lines=[]) for note_part in block.note_parts]
    place, is_divided = 0, True
    for line in lines:
        if line.note_part is not None:
            place = max(place, line.note_part) if is_divided else place
            note_parts[place].lines.append(line.prefix + line.source + line.suffix)
        elif is_divided:
            continue
        else:
            note_parts[place].lines.append("")
        is_divided = line.note_part is None
    for note_part in note_parts:
        filled = [n for n, line in enumerate(note_part.lines) if line.strip(BLANK)]
        note_part.lines = note_part.lines[filled[0] : filled[-1] + 1] if filled else []
    return protected(replace(block, note_parts=note_parts))


def _sources(old: Sequence[str], text: str, is_quote: bool, losses: list[str]) -> list[str]:
    """The source of some neighbouring lines that now show this text."""
    newline = Segment("text", "\n", "\n")
    parts = [part for line in old for part in (newline, *(inline.segments if is_quote else _segments)(line))][1:]
    if not is_quote:
        return inline.joined(splicing.spliced(parts, text, str, losses)).split("\n")
    for is_strict, model, line_break in product((False, True), (parts, splicing.as_tags(parts)), ("\n", "<br>")):
        lost: list[str] = []
        changed = splicing.spliced(model, text, lambda t: inline.literal(t, line_break), lost, is_strict=is_strict)  # noqa: B023
        sources = inline.joined(splicing.pruned(changed, lost)).split("\n")
        sources = [inline.guarded(source, old[n] if n < len(old) else "") for n, source in enumerate(sources)]
        if "\n".join(_shown(source, True) for source in sources) == text:
            losses += lost
            return sources
    losses.append(splicing.REWRITTEN)
    return [_plain(line) for line in text.split("\n")]


def _lines(block: MdBlock) -> tuple[list[_NoteLine], bool]:
    """The note's lines, and whether it is a quotation."""
    margin, pairs = block.margin, list[tuple[str, int | None]]()
    for number, note_part in enumerate(block.note_parts):
        pairs += [("", None)] * bool(pairs and note_part.lines) + [(line, number) for line in note_part.lines]
    bodies = [_unindented(line, margin).rstrip(BLANK) for line, _ in pairs]
    indents = sorted({blocks.indent_of(body) for body in bodies if body}) or [""]
    indent = sum(takewhile(bool, map(eq, indents[0], indents[-1])))  # The length of what they all start with.
    is_quote = indent < 4 and all(body[indent] == ">" for body in bodies if body)
    lines = []
    for (line, place), body in zip(pairs, bodies, strict=True):
        whole = body[indent + 1 :].lstrip(" \t") if is_quote else body[indent:]
        source = _HARD_BREAK.sub(r"\1", whole).rstrip(" \t") if is_quote else whole
        end = len(line.rstrip(BLANK)) - len(whole) + len(source)
        if line.endswith(source, 0, end):
            lines.append(_NoteLine(line[: end - len(source)], source, line[end:], place))
        else:  # The margin is in the middle of a tab, whose rest shows as spaces.
            lines.append(_NoteLine(" " * (margin + indent), source, line[end:], place))
    return lines, is_quote


def _unindented(line: str, margin: int) -> str:
    indent = blocks.indent_of(line)[:margin]
    if "\t" not in indent:
        return line[len(indent) :]
    count = next((n for n in range(len(indent)) if blocks.width(indent[:n]) >= margin), len(indent))
    return " " * (blocks.width(indent[:count]) - margin) + line[count:]


def _shown(source: str, is_quote: bool) -> str:
    return inline.node_of(source).text if is_quote else "".join(part.text for part in _segments(source))


def _segments(source: str) -> Iterator[Segment]:
    """Of a line that shows as typed, but for raised and lowered text, and the backslash that `protected` adds."""
    place, bare = 0, _ESCAPED_MARK.sub(r"\1", source)
    if bare != source and any(mark.fullmatch(bare) for mark in (blocks.ITEM, blocks.HEADING, blocks.UNDERLINE)):
        place = source.index("\\") + 2
        yield Segment("escape", source[:place], bare[: place - 1])
    for match in _SCRIPT.finditer(source, place):
        if match[1]:
            yield Segment("text", source[place : match.start()], source[place : match.start()])
            yield Segment(match[1], match[0], with_scripts(match[0]))
            place = match.end()
    yield Segment("text", source[place:], source[place:])
