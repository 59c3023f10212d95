"""An edit of plain text, made in the HTML that it was read from, so that the markup around it stays."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache, reduce
from itertools import groupby, pairwise, takewhile

from lxml import etree

from gistmap.core.mindmap import PLAIN, Run, Style
from gistmap.core.text import diffs
from gistmap.formats import rich_text
from gistmap.formats.markup import Element, put, storable
from gistmap.formats.rich_text import BLOCKS, CELLS, EMPHASIS, SCRIPTS, UNSHOWN, Fragment, name_of

Ancestors = tuple[Element, ...]

_PARAGRAPHS = frozenset("p div li h1 h2 h3 h4 h5 h6 dt dd".split())  # A new line splits these in two.
_HOLDERS = {*BLOCKS, *CELLS, "body"}
_STYLING = re.compile(r"(?<![-\w])(?:color|font-weight|font-style|text-decoration) *:[^;]*;? *")


def edited(
    html: Element,
    text: str,
    runs: Sequence[Run] | None = None,
    *,
    scripts: bool = True,
    verbatim: Collection[str] = ("pre",),
) -> Element | None:
    """A copy that shows this text, and these runs if there are any to go by. None if the markup cannot show it."""
    if not any(part.ends_line for part in rich_text.fragments(html, scripts, verbatim)):
        html = deepcopy(html)
        etree.SubElement(next(html.iter("{*}body"), html), re.sub(r"[^}]*$", "p", html.tag, count=1))
    parts = [one for part in rich_text.fragments(html, scripts, verbatim) for one in _characters(part)]
    pieces = [(storable(words), style) for words, style in rich_text.pieces_of(text, runs or ())]
    text, styles = "".join(words for words, _ in pieces), [style for words, style in pieces for _ in words]
    editor = _FragmentEditor(parts, scripts)
    editor.apply(text, styles)
    if runs is not None:
        _restyle([part for part in editor.result if part.shown], styles)
    _keep_spaces(editor.result)
    try:
        result = _tree(editor.result)
    except ValueError:  # HTML allows names and characters that lxml will not write.
        return None
    # A table cannot show every space and empty line.
    shown = "".join(part.shown for part in rich_text.fragments(result, scripts, verbatim))
    return result if editor.is_sound and shown.split() == text.split() else None


def _characters(part: Fragment) -> Iterable[Fragment]:
    if len(part.shown) < 2:
        return [part]
    raws = part.raw if len(part.raw) == len(part.shown) else [part.raw, *[""] * len(part.shown)]
    return (
        Fragment(shown, raw, part.ancestors, part.style, part.keeps_spaces)
        for shown, raw in zip(part.shown, raws, strict=False)
    )


class _FragmentEditor:
    """Copies fragments of one character each to `result`, but for those that are edited."""

    def __init__(self, parts: list[Fragment], scripts: bool) -> None:
        self._parts, self._scripts = parts, scripts
        self.result: list[Fragment] = []
        self.is_sound = True
        self._line_start = 0  # In `result`.
        self._line: Ancestors | None = None  # The block of the current line, once that shows something.
        self._joined: Ancestors | None = None  # The same, once the line's end is deleted and the next line joins it.
        self._waiting: list[Fragment] = []  # Pictures that were between those lines, and now come after both.
        self._halves: dict[Element, Element] = {}  # The latest part of each paragraph that was split.
        self._touched: set[Element] = set()

    def apply(self, text: str, styles: list[Style]) -> None:
        parts = self._parts
        places = [place for place, part in enumerate(parts) if part.shown or part.ends_line]
        done = shift = 0
        for start, end, words in diffs.changes("".join(part.shown for part in parts), text):
            before = parts[places[start - 1]] if start and parts[places[start - 1]].shown != "\n" else None
            after, first = parts[places[end]], places[start]
            if start < end and parts[first].raw and parts[first].shown != "\n":
                model, ancestors = parts[first], parts[first].ancestors
            else:
                style = styles[start + shift] if words else PLAIN
                follows = before and (before.style == style or not after.raw or start < end)
                model = before if before and follows else parts[first]
                first = max(done, places[start - 1] + 1) if follows else first
                ancestors = _between(model, before, after)
            self._copy(parts[done:first])
            if start < end or words != words.strip():
                self._drop_hidden_spaces()
            self._insert(words, replace(model, ancestors=ancestors, ends_line=False))
            done = places[end - 1] + 1 if start < end else first
            self._delete(parts[first:done])
            while start < end and _is_hidden_space(parts[done]):
                done += 1
            shift += len(words) - (end - start)
        self._copy(parts[done:])
        self._check_scripts()

    def _copy(self, parts: Iterable[Fragment]) -> None:
        for part in parts:
            block = _block(part.ancestors)
            if self._joined is not None and block != self._joined:
                if not part.shown and not part.ends_line:
                    self._waiting += [part] * _is_object(part)
                    continue
                self.is_sound &= not part.shown.strip() or not any(name_of(own) in CELLS for own in part.ancestors)
                part = replace(part, ancestors=self._joined + part.ancestors[len(block) :])
            if part.shown:
                self._line = self._joined or block
            self._emit(part)

    def _emit(self, part: Fragment) -> None:
        if self._halves:
            part = replace(part, ancestors=tuple(self._halves.get(own, own) for own in part.ancestors))
        if part.ends_line and self._line_is_empty() and name_of(last := part.ancestors[-1]) not in ("br", "tr", "pre"):
            inside = takewhile(lambda own: last in own.ancestors, reversed(self.result))
            if name_of(last) != "p" or any(own.ends_line or own.ancestors[-1] is not last for own in inside):
                part = replace(part, ancestors=(*part.ancestors, etree.Element("br")))
        self.result.append(part)
        if part.ends_line:
            waiting, self._waiting, self._line, self._joined = self._waiting, [], None, None
            self._copy(waiting)
            self._line_start = len(self.result)

    def _line_is_empty(self) -> bool:
        return not any(self.result[place].shown for place in range(len(self.result) - 1, self._line_start - 1, -1))

    def _drop_hidden_spaces(self) -> None:
        """They would show, now that what they ran into is gone."""
        while len(self.result) > self._line_start and _is_hidden_space(self.result[-1]):
            self.result.pop()

    def _insert(self, words: str, model: Fragment) -> None:
        self._touched.update(model.ancestors)
        is_shifted = self._scripts and _script(model) is not None
        for shown in words:
            block = self._joined or _block(model.ancestors)
            if shown != "\n" or any(name_of(own) == "pre" for own in block):
                raw = unicodedata.normalize("NFKC", shown) if is_shifted else shown
                self._copy([replace(model, shown=shown, raw=raw)])
            elif name_of(block[-1]) in _PARAGRAPHS:
                self._emit(Fragment("\n", "", block, ends_line=True))
                self._halves[block[-1]] = _bare(block[-1])
            else:
                self._emit(Fragment("\n", "", (*block, etree.Element("br")), ends_line=True))

    def _delete(self, parts: list[Fragment]) -> None:
        for part in parts:
            self._touched.update(part.ancestors)
            if part.ends_line and self._line is not None:
                self._joined = self._line
            elif part.ends_line:  # The whole line goes, and so do the cells of its row.
                self.result[self._line_start :] = [own for own in self.result[self._line_start :] if _is_object(own)]
                self._line_start = len(self.result)
            elif _is_object(part) or (not part.raw and name_of(part.ancestors[-1]) in CELLS):
                self._copy([replace(part, shown="")])

    def _check_scripts(self) -> None:
        """What a `sup` or a `sub` can no longer show leaves it, and is written just as it is shown."""
        for script, group in groupby(self.result if self._scripts else (), _script):
            parts = list(group)
            raw, shown = ("".join(getattr(part, name) for part in parts) for name in ("raw", "shown"))
            if script in self._touched and SCRIPTS[name_of(script)](raw).split() != shown.split():
                for part in parts:
                    part.raw = "" if part.ends_line else part.shown
                    part.ancestors = tuple(own for own in part.ancestors if name_of(own) not in SCRIPTS)


def _between(model: Fragment, before: Fragment | None, after: Fragment) -> Ancestors:
    """The model's ancestors. New text is in a link or an exponent only if the text on both sides is."""
    both = set(before.ancestors if before else ()) & set(after.ancestors)
    return tuple(own for own in model.ancestors if name_of(own) != "br" and (own in both or not _is_bounded(own)))


def _is_bounded(part: Element) -> bool:
    return name_of(part) == "a" or name_of(part) in SCRIPTS


def _is_hidden_space(part: Fragment) -> bool:
    return bool(part.raw) and not part.shown


def _is_object(part: Fragment) -> bool:
    """A picture, a rule, a comment or any other element with no text."""
    return not (part.raw or part.shown or part.ends_line or name_of(part.ancestors[-1]) in CELLS)


def _script(part: Fragment) -> Element:
    return next((own for own in part.ancestors if name_of(own) in SCRIPTS), None)


def _block(ancestors: Ancestors) -> Ancestors:
    inline = sum(1 for _ in takewhile(lambda own: name_of(own) not in _HOLDERS, reversed(ancestors[1:])))
    return ancestors[: len(ancestors) - inline]


def _bare(part: Element) -> Element:
    return part.makeelement(part.tag, part.attrib, part.nsmap)


def _restyle(parts: list[Fragment], styles: list[Style]) -> None:
    def style_in(ancestors: Iterable[Element]) -> Style:
        return reduce(rich_text.styled, ancestors, PLAIN)

    @cache
    def restyled(ancestors: Ancestors, style: Style) -> Ancestors:
        was = style_in(ancestors)
        if any(getattr(was, field) and not getattr(style, field) for field in ("ink", *EMPHASIS.values())):
            block = _block(ancestors)
            ancestors = (*block, *_unstyled(ancestors[len(block) :]))
            was = style_in(ancestors)
        fonts = [etree.Element("font", color=style.ink)] if style.ink and style.ink != was.ink else []
        tags = (tag for tag in ("b", "i", "strike") if getattr(style, EMPHASIS[tag]) > getattr(was, EMPHASIS[tag]))
        return (*ancestors, *fonts, *map(etree.Element, tags))

    for part, style in zip(parts, styles, strict=True):
        if part.raw:
            part.ancestors = restyled(part.ancestors, style)


def _unstyled(inline: Ancestors) -> Iterator[Element]:
    for part in inline:
        if rich_text.styled(PLAIN, part) == PLAIN:
            yield part
        elif name_of(part) not in EMPHASIS:
            copy = _bare(part)
            put(copy, "color", "")
            put(copy, "style", _STYLING.sub("", part.get("style", "")))
            yield from [copy] * bool(copy.attrib)


def _keep_spaces(parts: list[Fragment]) -> None:
    """HTML hides a tab, a space at either end of a line and a space beside another, unless it is told not to."""
    end, span = Fragment("\n", "", ()), etree.Element("span", style=rich_text.KEEP_SPACES)
    for pair in pairwise([end, *(part for part in parts if part.shown), end]):
        is_hidden = all(part.shown in " \t\n" for part in pair)
        for part in pair:
            if part.raw and not part.keeps_spaces and (part.shown == "\t" or (part.shown == " " and is_hidden)):
                part.raw, part.ancestors, part.keeps_spaces = part.shown, (*part.ancestors, span), True


def _tree(parts: list[Fragment]) -> Element:
    opened = [(parts[0].ancestors[0], _bare(parts[0].ancestors[0]))]  # Each open element, and its copy.
    for ancestors, group in groupby(parts, lambda part: part.ancestors):
        del opened[sum(takewhile(bool, (own is old for own, (old, _) in zip(ancestors, opened, strict=False)))) :]
        for own in ancestors[len(opened) :]:
            copy = deepcopy(own) if name_of(own) in UNSHOWN else _bare(own)
            copy.tail = None
            opened[-1][1].append(copy)
            opened.append((own, copy))
        holder, text = opened[-1][1], "".join(part.raw for part in group)
        if text and (last := next(reversed(holder), None)) is not None:
            last.tail = (last.tail or "") + text
        elif text:
            holder.text = (holder.text or "") + text
    return opened[0][1]
