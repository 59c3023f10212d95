"""Words, stop words, and when two spellings are the same word."""

import re
from functools import cache, lru_cache
from importlib import import_module
from typing import NamedTuple

# A word may hold a hyphen, an apostrophe or a dot: "sense-data", "Ohm's", "3.5", ".gitignore".
_WORD = re.compile(r"(?:(?<![\w.])\.)?\w+(?:[-'’./]\w+)*\+*")
_TOKEN = re.compile(rf"{_WORD.pattern}|--|\S")
_CLITIC = re.compile(r"(?:n't|'s|'re|'ve|'ll|'d|'m)$")


class Word(NamedTuple):
    start: int
    end: int
    key: str  # The same for "Cells" and "cell".
    content: bool  # Neither a stop word nor a number.


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS)


def words(text: str, language: str = "en") -> list[Word]:
    return [Word(*match.span(), *_describe(match[0], language)) for match in _WORD.finditer(text)]


def token_spans(text: str) -> list[tuple[int, int]]:
    """Of the words and of each mark between them."""
    return [match.span() for match in _TOKEN.finditer(text)]


def phrase_key(text: str, language: str = "en") -> str:
    return " ".join(word.key for word in words(text, language)) or text


@lru_cache(maxsize=100_000)
def _describe(word: str, language: str) -> tuple[str, bool]:
    lower = _CLITIC.sub("", word.lower().replace("’", "'"))
    is_word = len(lower) > 1 and any(map(str.isalpha, lower)) and lower not in ("e.g", "i.e", "etc", "wo")
    return singular(lower), is_word and lower not in stop_words(language)


def singular(word: str) -> str:
    """A key that a noun shares with its regular plural. It need not be a word."""
    if len(word) <= 3 or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word.removesuffix("s")
