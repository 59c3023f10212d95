"""The part of a page's CSS that changes what its text says: what is hidden, struck out, raised or in a symbol font."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2

Style = dict[str, str]

_PROPERTIES = set(
    "display visibility text-decoration text-decoration-line vertical-align font-variant-position position "
    "top bottom font-size font-family font opacity transition transition-property animation animation-name".split()
)
_LENGTH = re.compile(r"([-+]?\d*\.?\d+)(r?em|ex|%|px|pt)")
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)(?:[a-z]*|%)")
_SMALLEST_SHIFT = {"em": 0.15, "rem": 0.15, "ex": 0.3, "%": 15, "px": 3, "pt": 2}  # Less only aligns a thing.


def styles(root: Any, sheets: Iterable[str]) -> dict[Any, Style]:
    """The declarations that win for each element that has any. Nothing is inherited."""
    matcher = cssselect2.Matcher()
    for sheet in sheets:
        for selector, declarations in _rules(sheet):
            matcher.add_selector(selector, declarations)
    found = {element: list(_inline(element.get("style"))) for element in root.iterfind(".//*[@style]")}
    for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree() if matcher.order else ():
        if matched := [each for *_, declarations in matcher.match(wrapper) for each in declarations]:
            found[wrapper.etree_element] = matched + found.get(wrapper.etree_element, [])
    return {
        element: {name: value for _, name, value in sorted(declarations, key=lambda declaration: declaration[0])}
        for element, declarations in found.items()
    }


def is_hidden(style: Style, inner: Iterable[Style]) -> bool:
    """What fades in starts transparent, and a row of boxes has no type size where each box `inner` to it has one."""
    if _ZERO.fullmatch(style.get("opacity", "")) and not any(n.startswith(("transition", "animation")) for n in style):
        return True
    if _ZERO.fullmatch(style.get("font-size", "")) and not any("font-size" in s or "font" in s for s in inner):
        return True
    return style.get("visibility") in ("hidden", "collapse") or style.get("display") == "none"


def is_struck(style: Style) -> bool:
    return "line-through" in style.get("text-decoration", "")


def shift(style: Style) -> int:
    """1 for raised text, -1 for lowered, and 0."""
    aligned = style.get("font-variant-position") or style.get("vertical-align", "")
    if aligned in ("super", "sub") or (aligned in ("top", "text-top") and "font-size" in style):
        return -1 if aligned == "sub" else 1
    is_moved = style.get("position") == "relative"
    return _sign(aligned) or (is_moved and (_sign(style.get("bottom", "")) or -_sign(style.get("top", ""))))


def _sign(length: str) -> int:
    match = _LENGTH.fullmatch(length)
    return 0 if not match or abs(float(match[1])) < _SMALLEST_SHIFT[match[2]] else -1 if length[0] == "-" else 1


@lru_cache(maxsize=8)  # The chapters of a book share their sheets.
def _rules(sheet: str) -> list[tuple[Any, list[tuple[bool, str, str]]]]:
    """Rules under `@media` are passed over, as they hold for only some screens."""
    found = []
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule" and (declarations := list(_declarations(rule.content))):
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except (cssselect2.SelectorError, RecursionError, SyntaxError):  # A browser skips what it does not know.
                continue
            found += [(selector, declarations) for selector in selectors if not selector.pseudo_element]
    return found


@lru_cache(maxsize=1000)
def _inline(style: str) -> tuple[tuple[bool, str, str], ...]:
    return tuple(_declarations(style))


def _declarations(content: Any) -> Iterator[tuple[bool, str, str]]:
    """Whether each is important, its property and its value."""
    for each in tinycss2.parse_declaration_list(content, skip_comments=True, skip_whitespace=True):
        if each.type == "declaration" and each.lower_name in _PROPERTIES:
            tokens = [token for token in each.value if token.type != "function" and "block" not in token.type]
            yield each.important, each.lower_name.removesuffix("-line"), tinycss2.serialize(tokens).strip().lower()
