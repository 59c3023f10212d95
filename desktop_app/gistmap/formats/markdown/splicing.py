"""An edit of shown text, made in its Markdown source, so that the markup around the edited characters stays."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate, groupby, product

from gistmap.core.mindmap import Node, Style
from gistmap.core.text import diffs
from gistmap.formats import rich_text
from gistmap.formats.markdown import inline
from gistmap.formats.markdown.inline import EMPHASES, SCRIPTS, Segment
from gistmap.formats.markup import storable

REWRITTEN = "originals of edited Markdown"  # The loss where words had to be written anew, without their markup.
_SHIFTED = {
    "sup": re.compile(r"([⁰¹²³⁴-ⁿⁱ]+)|\^\((.+)\)|\^([^\W\d_]+)"),
    "sub": re.compile(r"([₀-₎]+)|_\((.+)\)|_([^\W\d_]+)"),
}
_DESTINATION = re.compile(r"(?<=^\]\()\s*(?:<(?:\\.|[^>\\])*>|\S*?)(?=\s|\)$)")
_GONE = Segment("text", "")

Spelling = Callable[[str], str]  # From typed text to its source.


def edited(source: str, node: Node, losses: list[str]) -> str:
    """The source of a node's line as it now is. Each attempt changes more of the markup, until one reads rightly."""
    was = inline.node_of(source)
    if (node.text, node.runs, node.style, node.url) == (was.text, was.runs, was.style, was.url):
        return source
    if source == inline.source_of(was) and not was.runs:
        return inline.source_of(node)
    text, wanted, old = storable(node.text), _emphases(node), inline.segments(source)
    for is_strict in (False, True):
        lost: list[str] = []
        parts = _linked(spliced(old, text, inline.literal, lost, wanted, is_strict=is_strict), was.url, node.url, lost)
        for attempt in _restyled(parts, node, wanted):
            back = inline.node_of(attempt := inline.guarded(attempt, source))
            if back.text == text and _emphases(back) == wanted and node.url in ("", back.url):
                losses += lost
                return attempt
    losses.append(REWRITTEN)
    return inline.source_of(node)


def spliced(
    parts: Sequence[Segment],
    text: str,
    spell: Spelling,
    losses: list[str],
    wanted: Sequence[Style] = (),
    *,
    is_strict: bool = False,
) -> list[Segment]:
    """The segments, changed to show this text. `is_strict` escapes the old characters beside a change as well."""
    starts = list(accumulate((len(part.text) for part in parts), initial=0))
    depths, styles = list(accumulate((part.nesting for part in parts), initial=0)), list(inline.styles(parts))
    within: dict[int, list[diffs.TextChange]] = defaultdict(list)
    before: dict[int, str] = defaultdict(str)
    shift = 0
    for start, end, typed in diffs.changes("".join(part.text for part in parts), text):
        style, shift = wanted[start + shift : start + shift + 1], shift + len(typed) - (end - start)
        touched = [n for n in range(bisect_right(starts, start) - 1, bisect_left(starts, end)) if parts[n].text]
        if not touched:  # Text that is typed between two segments stays outside their markup, where its style allows.
            slots = range(bisect_left(starts, start), bisect_right(starts, start))
            slot = min(slots, key=lambda n: (styles[n] not in style, depths[n]))
            if slot and parts[slot - 1].kind == "text":
                touched = [slot - 1]
            else:
                before[slot] += typed
        taker = min(touched, key=lambda n: (styles[n] not in style, parts[n].kind != "text"), default=None)
        for n in touched:
            within[n].append(diffs.TextChange(max(0, start - starts[n]), end - starts[n], typed * (n == taker)))
    result = []
    for n, part in enumerate([*parts, None]):
        result += [Segment("text", spell(before[n]), before[n])] if before.get(n) else []
        if part:
            result.append(_changed(part, within[n], spell, losses, is_strict) if n in within else part)
    return result


def _changed(
    part: Segment, made: list[diffs.TextChange], spell: Spelling, losses: list[str], is_strict: bool
) -> Segment:
    def applied(old: str, spell: Spelling) -> str:
        kept = (old[start : change.start] for start, change in zip([0, *(c.end for c in made)], made, strict=False))
        return "".join(words + spell(c.text) for words, c in zip(kept, made, strict=True)) + old[made[-1].end :]

    if not (text := applied(part.text, str)):
        losses += ["images of deleted words"] * (part.kind == "image")
        return _GONE
    if part.kind == "text" and not is_strict:
        source = applied(part.source, spell)
    elif part.kind == "html" and not is_strict:
        source = text
    elif part.kind == "code":
        source = spell("\n").join(map(_code, text.split("\n")))
    elif part.kind == "image" and (alt := re.match(r"!\[(?:\\.|\[[^][]*\]|[^]\\])*", part.source)):
        source = f"![{spell(text).replace('<br>', '&#10;')}{part.source[alt.end() :]}"
    elif part.kind == "autolink":
        source = f"[{spell(text)}]({inline.destination(part.url)})"
    elif part.kind in SCRIPTS:
        losses += [REWRITTEN] * any(inner.kind != "text" for inner in inline.segments(part.source[5:-6]))
        words = _SHIFTED[part.kind].split(text)  # The text between the matches, each with its three groups after it.
        source = "".join(
            f"<{part.kind}>{spell(_level(word) if n % 4 == 1 else word)}</{part.kind}>" if n % 4 else spell(word)
            for n, word in enumerate(words)
            if word
        )
    else:
        source = re.sub(r"!$|\$", r"\\\g<0>", spell(text)) if is_strict else spell(text)  # Or ![ starts an image.
    return part._replace(source=source, text=text)


def _level(shifted: str) -> str:
    return unicodedata.normalize("NFKC", shifted).replace("−", "-")


def _code(text: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " * bool(text.strip() and (text[0] == text[-1] == " " or "`" in text[0] + text[-1]))
    return text and f"{ticks}{padding}{text}{padding}{ticks}"


def pruned(parts: Sequence[Segment], losses: list[str], url: str = "") -> list[Segment]:
    """Without the links and emphases whose words were all deleted. The link to `url` stays, as the node shows it."""
    result: list[Segment] = []
    for part in parts:
        opening = result[-2] if part.nesting < 0 and len(result) > 1 and result[-1] is _GONE else _GONE
        if (opening.kind, opening.nesting) == (part.kind, 1) and not (url and opening.url == url):
            losses += ["links of deleted words"] * (part.kind == "link")
            del result[-2:]
            part = _GONE
        if part is not _GONE or result[-1:] != [_GONE]:
            result.append(part)
    return [part for part in result if part is not _GONE]


def _linked(parts: list[Segment], old: str, url: str, losses: list[str]) -> list[Segment]:
    """A node's web link is the first link of its line."""
    parts, closing = pruned(parts, losses, old), Segment("link", f"]({inline.destination(url)})", nesting=-1)
    start = next((n for n, part in enumerate(parts) if part.url), None)
    if start is not None and url != parts[start].url:
        if (first := parts[start]).kind == "autolink":
            words = Segment("text", inline.literal(first.text), first.text)
            parts[start : start + 1] = Segment("link", "[", nesting=1), words, closing
        end = next(n for n in range(start + 1, len(parts)) if parts[n].kind == "link")
        parts[end] = closing._replace(source=_DESTINATION.sub(lambda _: closing.source[2:-1], parts[end].source, 1))
    elif url and start is None:
        return [Segment("link", "[", nesting=1), *parts, closing]
    else:
        return parts
    if url and (end > start + 1 or sum(part.kind in ("link", "autolink") for part in parts) > 2):
        return parts
    rest = parts[:start] + parts[start + 1 : end] + parts[end + 1 :]
    return _linked(rest, "", url, losses) if url else rest


def _restyled(parts: list[Segment], node: Node, wanted: Sequence[Style]) -> Iterator[str]:
    """As it is, then with the node's own emphasis around it, and then with the wrong emphases marked anew."""
    yield inline.joined(parts)
    shown = [style for part, style in zip(parts, inline.styles(parts), strict=False) for _ in part.text]
    wrong = {k for k in EMPHASES if [getattr(s, k) for s in shown] != [getattr(s, k) for s in wanted]}
    added = {kind for kind in wrong if getattr(node.style, kind)}
    for anew, as_tags in product((wrong - added, {*EMPHASES} - added), (False, True)):
        source = _marked(parts, anew, wanted)
        for mark, tag in (EMPHASES[kind] for kind in sorted(added)):
            source = f"<{tag}>{source}</{tag}>" if as_tags else f"{mark}{source}{mark}"
        yield source


def _marked(parts: list[Segment], kinds: Collection[str], wanted: Sequence[Style]) -> str:
    """With HTML's tags for these kinds of emphasis, because stars work only beside the right neighbours."""
    pieces, place, tags = [], 0, {kind: tag for kind, (_, tag) in EMPHASES.items() if kind in kinds}
    for part in (part for part in parts if part.kind not in kinds):
        own, place = wanted[place : place + len(part.text)], place + len(part.text)
        stretches = [
            (style, "".join(c for c, _ in same))
            for style, same in groupby(zip(part.text, own, strict=False), lambda p: p[1])
        ]
        pieces += [part.source] * (not stretches)
        for style, words in stretches:
            source = part.source if len(stretches) == 1 else (_code if part.kind == "code" else inline.literal)(words)
            for tag in (tag for kind, tag in tags.items() if getattr(style, kind)):
                source = f"<{tag}>{source}</{tag}>"
            pieces.append(source)
    return re.sub(r"</([bis])><\1>", "", "".join(pieces))


def as_tags(parts: Sequence[Segment]) -> list[Segment]:
    tags = {(k, nesting): f"<{'/' * (nesting < 0)}{tag}>" for k, (_, tag) in EMPHASES.items() for nesting in (1, -1)}
    return [part._replace(source=tags.get((part.kind, part.nesting), part.source)) for part in parts]


def _emphases(node: Node) -> list[Style]:
    """Of each character."""
    found: list[Style] = []
    for words, style in rich_text.pieces_of(node.text, node.runs):
        both = {kind: getattr(style, kind) or getattr(node.style, kind) for kind in EMPHASES}
        found += [Style(**both)] * len(storable(words))
    return found
