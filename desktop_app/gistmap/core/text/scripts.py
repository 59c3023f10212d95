"""Raised and lowered characters as plain text, so that 10⁸ never reads as 108."""

import re

_RAISED = dict(zip("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ", strict=True))
_LOWERED = dict(zip("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True))


def superscript(text: str) -> str:
    """In Unicode's raised characters where it has them all, and otherwise after a caret: 10⁻⁶, but 10^(2.5)."""
    return _shifted(text, _RAISED, "^")


def subscript(text: str) -> str:
    """In Unicode's lowered characters where it has them all, and otherwise after an underscore: H₂O, but V_max."""
    return _shifted(text, _LOWERED, "_")


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    if not (core := text.strip()):
        return text
    if all(character in forms for character in core):
        return text.replace(core, "".join(map(forms.__getitem__, core)), 1)
    return text.replace(core, sign + (core if re.fullmatch(r"[^\W\d_]+", core) else f"({core})"), 1)
