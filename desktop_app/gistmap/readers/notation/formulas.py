"""Office's equations (OMML) and MathML as LaTeX.

Letters and signs stay in Unicode, which LaTeX's renderers accept and which can be read without one.
"""

import re
import unicodedata
from typing import Any

UNREADABLE = "[formula]"  # Stands in a sentence for an equation that the file holds only as a picture.

_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "{}%#&$_"}
    | {"\\": "\\backslash ", "^": "\\wedge ", "~": "\\sim "}
    | dict.fromkeys("\u2061\u2062\u2063\u2064\u200b", "")  # Invisible operators.
)
_ITALIC = re.compile("[\U0001d434-\U0001d467\U0001d6e2-\U0001d71bℎ]")
_FUNCTION = re.compile(r"(?:arc)?(?:sin|cos|tan)|sinh|cosh|tanh|sec|csc|cot|log|ln|exp|lim|min|max|det|gcd")
_MARKS = {"hat": "^ˆ\u0302", "bar": "¯‾―_\u0304\u0305", "vec": "→\u20d7", "dot": "˙\u0307", "ddot": "¨\u0308"}
_ACCENTS = {sign: name for name, signs in (_MARKS | {"tilde": "~˜\u0303"}).items() for sign in signs}
_WHOLE = re.compile(r".|[\d.,]+|\w+|\\[a-z]+ |[^\\^_+−-]*[)\]]|\(.*\)")


def inline(latex: str) -> str:
    latex = " ".join(latex.split())
    return f"${latex}$" if latex else ""


def from_office(element: Any) -> str:
    """The LaTeX of an `m:oMath`, or of any part of one."""
    name = local_name(element)
    if name == "t":
        return _escaped(element.text or "")
    if name.endswith("Pr") or name in ("del", "moveFrom") or _is_struck(element):
        return ""
    children = [(local_name(child), from_office(child)) for child in element]
    part, rows = dict(children), [latex for kind, latex in children if kind in ("e", "mr")]
    base, below, above = (part.get(kind, "") for kind in ("e", "sub", "sup"))

    def setting(key: str, default: str) -> str:
        stated = element.find(f"{{*}}{name}Pr/{{*}}{key}")
        return default if stated is None else next(iter(stated.values()), "")

    match name:
        case "r" if element.find("{*}rPr/{*}nor") is not None:
            return rf"\text{{{part.get('t', '')}}}"
        case "f":
            return _fraction(part.get("num", ""), part.get("den", ""), has_bar=setting("type", "bar") != "noBar")
        case "sSub" | "sSup" | "sSubSup":
            return _scripted(base, below, above)
        case "sPre":
            return _scripted("", below, above) + base
        case "rad":
            return _root(base, part.get("deg", ""))
        case "nary":
            return f"{_scripted(_escaped(setting('chr', '∫')), below, above)} {base}"
        case "d":
            return _fenced(setting("begChr", "("), rows, setting("sepChr", "|"), setting("endChr", ")"))
        case "func":
            return f"{_identifier(part.get('fName', ''))} {base}"
        case "limLow":
            return _scripted(_identifier(base), part.get("lim", ""), "")
        case "limUpp":
            return rf"\overset{{{part.get('lim', '')}}}{{{base}}}"
        case "acc":
            return _over(base, setting("chr", "\u0302"))
        case "groupChr" if (sign := setting("chr", "⏟")) in "→←↔⇒⇐⇔⇌":
            return rf"\overset{{{base}}}{{{sign}}}"
        case "bar":
            return rf"\{'over' if setting('pos', 'bot') == 'top' else 'under'}line{{{base}}}"
        case "phant" if setting("show", "1") in ("0", "off", "false"):
            return ""
        case "mr":
            return " & ".join(rows)
        case "m" | "eqArr":
            return _matrix(rows)
    return "".join(latex for _, latex in children)


def from_mathml(element: Any) -> str:
    """The LaTeX of a `math` element, or of any part of one."""
    name = local_name(element)
    if name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if name in ("mi", "mn", "mo", "mtext", "ms"):
        text = _escaped("".join(element.itertext()))
        return rf"\text{{{text}}}" if name == "mtext" and text.strip() else _identifier(text.strip())
    if name == "semantics":
        for child in element:
            if "tex" in child.get("encoding", "").lower().replace("text", "") and child.text:
                return re.sub(r"^\{\\(?:display|text)style (.*)\}$", r"\1", child.text.strip(), flags=re.S)
    parts = [from_mathml(child) for child in element if isinstance(child.tag, str)]
    first, second, third = (*parts, "", "", "")[:3]
    match name:
        case "mfrac":
            return _fraction(first, second, has_bar=not re.fullmatch(r"0[a-z]*", element.get("linethickness", "")))
        case "msub" | "munder" | "msubsup" | "munderover":
            return _scripted(first, second, third)
        case "msup":
            return _scripted(first, "", second)
        case "mover" if second:
            return _over(first, "".join(element[-1].itertext()).strip(), second)
        case "msqrt":
            return _root("".join(parts), "")
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return _fenced(
                element.get("open", "("), parts, element.get("separators", ",")[:1], element.get("close", ")")
            )
        case "mmultiscripts":
            split = next((i for i, child in enumerate(element) if local_name(child) == "mprescripts"), len(parts))
            before, after = parts[split + 1 :], parts[1:split]
            prefix = _scripted("", "".join(before[::2]), "".join(before[1::2]))
            return prefix + _scripted(first, "".join(after[::2]), "".join(after[1::2]))
        case "mspace":
            return "\\,"
        case "mtr":
            return " & ".join(parts)
        case "mtable":
            return _matrix(parts)
    return "".join(parts)


def local_name(element: Any) -> str:
    """Without its namespace, or the prefix that an HTML parser leaves on it."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _is_struck(run: Any) -> bool:
    marks = (mark for tag in ("strike", "dstrike", "vanish") for mark in run.iterfind(f"{{*}}rPr/{{*}}{tag}"))
    return any(next(iter(mark.values()), "1") in ("1", "true", "on") for mark in marks)


def _escaped(text: str) -> str:
    return _ITALIC.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text).translate(_ESCAPES)


def _identifier(text: str) -> str:
    return f"\\{text} " if _FUNCTION.fullmatch(text) else text


def _scripted(base: str, below: str, above: str) -> str:
    if not below and not above:
        return base
    base = base if _WHOLE.fullmatch(base) else f"{{{base}}}"
    return base.rstrip() + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")


def _fraction(numerator: str, denominator: str, *, has_bar: bool) -> str:
    return rf"\frac{{{numerator}}}{{{denominator}}}" if has_bar else rf"{{{numerator} \atop {denominator}}}"


def _root(radicand: str, degree: str) -> str:
    return rf"\sqrt[{degree}]{{{radicand}}}" if degree else rf"\sqrt{{{radicand}}}"


def _fenced(opening: str, parts: list[str], separator: str, closing: str) -> str:
    return _escaped(opening) + _escaped(separator).join(parts) + _escaped(closing)


def _over(base: str, sign: str, latex: str = "") -> str:
    return rf"\{_ACCENTS[sign]}{{{base}}}" if sign in _ACCENTS else rf"\overset{{{latex or _escaped(sign)}}}{{{base}}}"


def _matrix(rows: list[str]) -> str:
    return r"\begin{matrix}" + r" \\ ".join(rows) + r"\end{matrix}"
