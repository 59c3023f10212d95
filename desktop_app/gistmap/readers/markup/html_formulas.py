"""The formulas of a web page. KaTeX, MathJax and Wikipedia each hold one twice or more: as drawn, and as its source."""

import re
from typing import Any

from gistmap.readers.notation import formulas
from gistmap.readers.omissions import FORMULAS, Omissions

_HOLDERS = {"katex", "katex-display", "mwe-math-element", "MathJax", "MathJax_CHTML", "MathJax_SVG", "MathJax_Display"}
_PICTURES = {"math", "latex", "tex", "equation_image", "texrender"}  # With their LaTeX as alternative text.
_UNSTORABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # lxml reads these, and refuses to be given them.
_OPENING = re.compile(r"\\[(\[]|\$\$")
_TYPED = re.compile(r"\\\((.{1,500}?)\\\)", re.S)
_DISPLAYED = re.compile(r"\\\[.{1,2000}?\\\]|\$\$[^$]{1,2000}\$\$", re.S)


def replace(root: Any, omitted: Omissions) -> None:
    """Each inline formula becomes the text `$LaTeX$`, once."""
    has_sources = any(script.get("type", "").startswith("math/tex") for script in root.iter("script"))
    pending = [root]
    while pending:
        element = pending.pop()
        classes = set(element.get("class", "").split())
        if "MathJax_Preview" in classes or (has_sources and any(name.startswith("MathJax") for name in classes)):
            element.clear(keep_tail=True)
        elif (found := _formula(element, classes)) is not None:
            latex, is_displayed = found
            omitted.add(FORMULAS, [latex] * is_displayed)
            element.clear(keep_tail=True)
            element.tag = "span"
            element.text = " " if is_displayed else formulas.inline(_UNSTORABLE.sub(" ", latex)) or formulas.UNREADABLE
        elif element.tag not in ("pre", "code", "script", "style"):
            if _OPENING.search(element.text or ""):
                element.text = _typed(element.text, omitted)
            for child in element:
                if _OPENING.search(child.tail or ""):
                    child.tail = _typed(child.tail, omitted)
                pending.append(child)


def _formula(element: Any, classes: set[str]) -> tuple[str, bool] | None:
    """Its LaTeX and whether it is displayed, if the element is a formula."""
    if element.tag == "script" and (kind := element.get("type", "")).startswith("math/tex"):
        return element.text or "", "display" in kind
    if element.tag == "img" and classes & _PICTURES:
        return element.get("alt", "").strip("$"), False
    if formulas.local_name(element) not in ("math", "mjx-container") and not classes & _HOLDERS:
        return None
    math = next((inner for inner in element.iter() if formulas.local_name(inner) == "math"), None)
    is_displayed = "katex-display" in classes or element.get("display") == "true"
    if math is None:
        return next(iter(element.xpath(".//@data-latex | .//img/@alt")), ""), is_displayed
    return formulas.from_mathml(math), is_displayed or math.get("display") == "block"


def _typed(text: str, omitted: Omissions) -> str:
    """Convert the LaTeX that a page holds as plain text until MathJax has run."""
    text = _UNSTORABLE.sub(" ", text)
    omitted.add(FORMULAS, _DISPLAYED.findall(text))
    return _TYPED.sub(lambda match: formulas.inline(match[1]), _DISPLAYED.sub(" ", text))
