"""Exponents, indices and footnote marks, which a PDF shows only by their size and place."""

from itertools import pairwise

from gistmap.core.text.scripts import subscript, superscript
from gistmap.readers.notation import raised_text
from gistmap.readers.pdf.lines import PdfWord

# In sizes of the type beside them.
LEAST_RISE, LEAST_DROP, WIDEST_JOIN = 0.15, 0.08, 0.15
_DEEPEST = 3  # Exponents of exponents.


def joined(words: list[PdfWord], depth: int = 0) -> list[PdfWord]:
    """The words of a line, each with its raised and lowered parts spelled out."""
    levels = [word.baseline for word in words]
    if depth == _DEEPEST or max(levels) - min(levels) < 0.05:
        return words
    found: list[PdfWord] = []
    base = max(words[:3], key=lambda word: (_is_level(word), word.type.size))
    start, is_open = 0, False  # It is open where the last word may go on after its raised or lowered part.
    while start < len(words):
        word = words[start]
        is_attached = bool(found) and (word.continues or _touch(found[-1], word))
        if not (shift := _shift(word, base)):
            is_same_word = is_attached and (is_open or word.continues)
            found.append(_merged(found.pop(), word, word.text) if is_same_word else word)
            base, start, is_open = word if _is_level(word) else base, start + 1, False
            continue
        if fraction := _fraction(words, start, base, depth):
            end, text = fraction
            is_attached = is_attached and not found[-1].text[-1].isalnum()
        else:
            end, shifted = _group(words, start, base, depth)
            before = " ".join(word.text for word in found[-12:]) + " " * (not is_attached)
            after = "".join(" " * (not _touch(a, b)) + b.text for a, b in pairwise(words[end - 1 : end + 2]))
            if depth or (base.type.maths and is_attached and shifted.isalnum() and before[-1] not in ".,"):
                text = (superscript if shift > 0 else subscript)(shifted)
            else:
                text = raised_text.spelled(before, shifted, after, shift).strip()
            if not text and not found:  # The number that opens a footnote.
                text = shifted
        last = max(words[start:end], key=lambda word: word.right)
        if is_attached or not text:
            found.append(_merged(found.pop(), last, text))
        else:
            found.append(base._replace(text=text, left=word.left, right=last.right))
        if not text and end < len(words) and words[end].text[0].isalnum():  # A dropped mark still parts two words.
            words[end], is_open = words[end]._replace(continues=False), False
        else:
            is_open = True
        start = end
    return found


def _is_level(word: PdfWord) -> bool:
    """A root sign, a large bracket or an accent is drawn off the line."""
    return any(map(str.isalnum, word.text))


def _fraction(words: list[PdfWord], start: int, base: PdfWord, depth: int) -> tuple[int, str] | None:
    """Raised text over lowered text, unless they are the two indices of a letter or an isotope."""
    middle, upper = _group(words, start, base, depth)
    if middle == len(words) or not _shift(words[middle], base) < 0 < _shift(words[start], base):
        return None
    end, lower = _group(words, middle, base, depth)
    top, bottom = words[start], words[middle]
    is_centred = abs(top.left + words[middle - 1].right - bottom.left - words[end - 1].right) < 0.2 * base.type.size
    is_index = start and min(top.left, bottom.left) - words[start - 1].right < 0.1 * base.type.size
    is_isotope = end < len(words) and words[end].text[0].isupper() and (len(upper), upper) > (len(lower), lower)
    if not is_centred or is_index or (is_isotope and upper.isdecimal()):
        return None
    text = "/".join(part if part.isdecimal() or len(part) == 1 else f"({part})" for part in (upper, lower))
    is_factor = end < len(words) and words[end].text[0].isalnum() and _touch(words[end - 1], words[end])
    return end, f"({text})" if is_factor else text


def _group(words: list[PdfWord], start: int, base: PdfWord, depth: int) -> tuple[int, str]:
    """Where the words that are shifted like this one end, and their text."""
    end, shift = start + 1, _shift(words[start], base)
    while end < len(words) and _shift(words[end], base) == shift:
        end += 1
    parts = joined(words[start:end], depth + 1)
    text = " ".join(part.text for part in parts)
    return end, text if len(text) > 12 else text.replace(" ", "")


def _shift(word: PdfWord, base: PdfWord) -> int:
    scale, rise = word.type.size / base.type.size, (base.baseline - word.baseline) / base.type.size
    if 0.45 < scale < 0.9:
        return (rise > LEAST_RISE) - (rise < -LEAST_DROP)
    is_number = scale < 1.05 and word.continues and word.text.strip("-−–+").isdecimal()
    return (rise > 0.2) - (rise < -0.15) if is_number else 0


def _touch(word: PdfWord, following: PdfWord) -> bool:
    return following.left - word.right < WIDEST_JOIN * max(word.type.size, following.type.size)


def _merged(word: PdfWord, following: PdfWord, text: str) -> PdfWord:
    return word._replace(text=word.text + text, right=max(word.right, following.right))
