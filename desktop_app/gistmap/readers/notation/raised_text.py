"""What raised or lowered text means. An exponent, a charge or an index is kept, and a footnote's mark is dropped.

What may be either is kept: a stray mark changes no fact, and a lost exponent does.
"""

import re

from gistmap.core.text.scripts import subscript, superscript

CONTEXT = 80  # How many characters before the text are looked at.
_MARK = re.compile(r"[*†‡§]*\d{1,3}(?: ?[,;–-] ?\d{1,3})*,?[)*†‡§]*|\(\d{1,3}(?:[,–-] ?\d{1,3})*\)|[a-z](?:,[a-z])*")
_CERTAIN_MARK = re.compile(r"(?:\[[^\[\]]{1,30}\][ ,–-]*)+|[†‡§¶*∗]+")
_ORDINAL = re.compile(r"st|nd|rd|th|[eè](?:re?|me)?s?|res?|nde|[oa]s|[sd]?te|de", re.I)
_SIGNS = {"TM": "™", "®": "®", "©": "©", "™": "™", "°": "°", "∘": "°", "◦": "°", "º": "º", "ª": "ª", "′": "′", "″": "″"}
_PHRASE = re.compile(r"[^\W\d_]{3} [^\W\d_]{2}|[^\W\d_]{2} [^\W\d_]{3}")
_ELEMENT = re.compile(r"[\d₀-₉]*(?:[A-Z][a-z]?){1,3}(?![^\W\d_])|[/⁄]")  # ¹⁴C, ²³⁵₉₂U and ¹/₂.
_LETTERS = r"A-Za-zµÅ\u0370-\u03ff\u2100-\u214f\U0001d400-\U0001d7ff"
# A number, a variable, a unit, a function, or a bracket that has no word in it.
_BASE = re.compile(
    rf"(?:[\d₀-₉|′]|(?<![{_LETTERS}À-ɏ])(?:[{_LETTERS}]{{1,2}}|sinh?|cosh?|tanh?|sec|cot|csc|log|mol|rad)"
    rf"|[(\[](?![^(\[]*[^\W\d_]{{3}})[^(\[]+[)\]]+)$"
)


def spelled(before: str, text: str, after: str, shift: int) -> str:
    """The text as it should stand between its neighbours. `shift` is 1 where it is raised, and -1 where lowered."""
    core, before = text.strip(), before[-CONTEXT:]
    is_attached = bool(before[-1:].strip())
    if shift > 0 and _CERTAIN_MARK.fullmatch(core):
        return text if core in "*∗" and _BASE.search(before) else _without(text, after)
    if not core or _PHRASE.search(core) or not any(c.isalnum() or c in "+-−–∘◦" for c in core):
        return text  # Small print, or punctuation that was caught up in the format.
    if core[-1] in ".,;:" and not (shift > 0 and core[-1] == "," and after[:1].isdigit()):
        end = text.rindex(core[-1])
        return spelled(before, text[:end].rstrip(".,;:"), text[end:] + after, shift) + text[end:]
    if shift < 0:
        return subscript(text) if is_attached or core.isdecimal() else text
    if (plain := _abbreviation(before, core, after)) is not None:
        return text.replace(core, plain)
    if _MARK.fullmatch(core) and _is_mark(before, core, after):
        return _without(text, after)
    return superscript(text) if is_attached or not core.isalpha() else text


def _without(mark: str, after: str) -> str:
    """What parts the words on either side of a dropped mark."""
    return " " * (mark[-1].isspace() or after[:1].isalnum())


def _abbreviation(before: str, core: str, after: str) -> str | None:
    """Endings that are raised only for their looks: 1st, XIXe, 2º, Mme, 25°C."""
    is_counted = bool(re.search(r"(?:\d\.?|\b[IVXL]+)$", before))
    if core in ("o", "O", "0") and re.search(r"\d ?$", before) and re.match(r" ?[CF]\b", after):
        return "°"
    if core in ("o", "a") and (is_counted or (core == "o" and re.search(r"\b[Nn]$", before))):
        return "º" if core == "o" else "ª"
    is_ending = _ORDINAL.fullmatch(core) and (is_counted or len(core) > 1)
    is_title = core in ("me", "lle", "r", "gr", "t", "c") and re.search(r"\b[MDS]$", before) and after[:2].istitle()
    is_logo = core.isalpha() and core.isupper() and after[:1].isupper()
    return _SIGNS.get(core, core if is_ending or is_title or is_logo else None)


def _is_mark(before: str, core: str, after: str) -> bool:
    """Nothing is raised to a power after punctuation, and no word to a list or a range."""
    if not core.isalnum():
        return not _BASE.search(before.rstrip())
    is_isotope = core.isdecimal() and _ELEMENT.match(after) and not before.endswith((".", ","))
    return not is_isotope and before.rstrip()[-1:] in '.,;:!?"”’»。，、'
