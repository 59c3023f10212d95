"""Fonts that draw other signs than their codes stand for. In Symbol, "m" is µ.

Office stores such a character as its code, or in Unicode's private use area as U+F000 plus its code.
"""

import re

_PRIVATE = 0xF000
_UNKNOWN = "\ue000"  # An ornament, which is dropped with all other private characters.
# Adobe's Symbol encoding, from 0x20 and from 0xA0.
_LOWER_HALF = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
_UPPER_HALF = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
_SYMBOL = dict(enumerate(_LOWER_HALF, 0x20)) | dict(enumerate(_UPPER_HALF, 0xA0))
# Those of Wingdings that carry meaning. Office puts its arrows in place of a typed "-->".
_WINGDINGS = dict(zip(b"\xdf\xe0\xe1\xe2\xe7\xe8\xef\xf0\xf3\xfb\xfc", "←→↑↓⇐⇒⇐⇒⇔✗✓", strict=True))
_ORNAMENTS = dict.fromkeys(range(0x21, 0x100), _UNKNOWN)
_SYMBOL_NAME = re.compile(r"(?:symbol(?:mt)?|standard ?symbols ?(?:l|ps))(?![a-z])", re.I)
_ORNAMENT_NAME = re.compile("wingdings|webdings", re.I)
_LEADING = re.compile(r"^\s*[\uf020-\uf0ff](?=\s)")
# What Word and PowerPoint offer as bullets, in either font.
_BULLETS = "\uf06c\uf06e\uf071\uf075\uf076\uf0a7\uf0a8\uf0b7\uf0d8\uf0fc"


def _private(table: dict[int, str]) -> dict[int, str]:
    return {_PRIVATE + code: sign for code, sign in table.items()}


_SYMBOL_SIGNS = _SYMBOL | _private(_SYMBOL) | {0xA0: "\xa0", 0xB5: "µ"}
_ORNAMENT_SIGNS = _ORNAMENTS | _private(_ORNAMENTS)
_WINGDINGS_SIGNS = _ORNAMENT_SIGNS | _WINGDINGS | _private(_WINGDINGS)
_UNNAMED = _private(_SYMBOL | {code: _WINGDINGS[code] for code in b"\xe0\xe8\xf0\xfb\xfc"})


def is_symbol(font: str) -> bool:
    return bool(_SYMBOL_NAME.match(font))


def decoded(text: str, font: str, *, private_only: bool = False) -> str:
    """The characters that this font shows for the text."""
    if is_symbol(font):
        table = _SYMBOL_SIGNS
    elif _ORNAMENT_NAME.match(font):
        table = _ORNAMENT_SIGNS if re.search(r"web|[23]$", font, re.I) else _WINGDINGS_SIGNS
    else:
        return text
    return "".join(c if private_only and ord(c) < _PRIVATE else table.get(ord(c), c) for c in text)


def guessed(text: str) -> str:
    """Where no font is named, a private character is Symbol's, unless it is a bullet or one of Wingdings' arrows."""
    return _LEADING.sub(lambda match: "" if match[0][-1] in _BULLETS else match[0], text).translate(_UNNAMED)
