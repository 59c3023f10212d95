"""The stretches of a tagged English sentence that could name something."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from gistmap.language.words import singular

LONGEST = 5
# A letter for each token: Noun, Proper noun, Adjective, Gerund, participle (V), number (C), Of, and (&), The.
_LETTERS = {"NN": "N", "NNS": "N", "NNP": "P", "X": "N", "JJ": "A", "JJR": "A", "VBG": "G", "VBN": "V", "CD": "C"}
_JOINERS = {"of": "O", "and": "&", "the": "T"}
_COMPOUND = "[NPAGVC]*[NP]"
_PHRASE = re.compile(f"{_COMPOUND}|[NPA]+[GC]|{_COMPOUND}(?:OT?|&){_COMPOUND}|[AGV]")
# Deictic words, quantifiers and words of judgement, which are never part of a term.
_VAGUE = frozenset(
    "other such many several various same own certain few more most less much numerous particular additional another "
    "following previous next above latter former whole entire only very different important called known termed "
    "using including being having given e.g i.e etc a.m p.m stuff way ways "
    "dr mr mrs ms figure fig example examples something anything everything nothing "
    "someone anyone everyone others hint bonus instance ones thing things lot lots".split()
)
_LATIN = re.compile(r"(?<=\w{4})(?:um|on|us|is|ae|[aie])$")
_POSSESSIVE = re.compile(r"['’]s?$")


def letters_of(tokens: Sequence[str], tags: Sequence[str]) -> str:
    return "".join(map(_letter, tokens, tags))


@lru_cache(maxsize=200_000)
def _letter(token: str, tag: str) -> str:
    lower = token.lower()
    is_symbol = len(token) == 1 and token.islower()  # As in "rate constant k".
    if lower in _VAGUE or is_symbol or not token[-1].isalnum() or "/" in token or len(token) > 40:
        return "P" if token[0].isalpha() and token.endswith("+") else " "
    return _JOINERS.get(lower) or _LETTERS.get(tag, " ")


def spans(tokens: Sequence[str], letters: str) -> Iterator[tuple[int, int]]:
    """The candidate phrases, by token. They overlap: "rate", "rate law" and "differential rate law" are all offered."""
    for start, letter in enumerate(letters):
        if letter in " O&T" or (letter == "C" and tokens[start][0].isdigit()):
            continue
        for end in range(start + 1, min(start + LONGEST, len(letters)) + 1):
            if letters[end - 1] == " ":
                break
            first = tokens[start]
            is_word = end > start + 1 or len(first) > 2 or (len(first) == 2 and first[1].isupper())
            if is_word and _is_phrase(letters[start:end]) and not _POSSESSIVE.search(tokens[end - 1]):
                yield start, end


@lru_cache(maxsize=10_000)
def _is_phrase(letters: str) -> bool:
    return bool(_PHRASE.fullmatch(letters))


@lru_cache(maxsize=200_000)
def stem(token: str) -> str:
    """A key that is the same for "nucleus" and "Nuclei", and for "sense-data" and "sense data"."""
    return " ".join(_LATIN.sub("", singular(part)) for part in token.lower().replace("’", "'").split("-"))
