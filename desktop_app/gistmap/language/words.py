"""Words, stop words, and when two spellings are the same word."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import import_module
from typing import NamedTuple

# LaTeX between dollar signs. As in Pandoc, no space is just inside them and no digit follows, so "$5 or $6" is none.
FORMULA = re.compile(r"(?<![\\$])\$(?=[^\s$])(?:\\.|[^$\\]){1,1000}+(?<=\S)\$(?![\d$])")
_SCRIPT = r"(?:[⁺⁻⁼⁽⁾₊₋₌₍₎]\w*|(?:\^|(?<=_))\([^()]{1,30}\)|\^[-−]?\w+)*"  # The rest of 10⁻⁶, Ca²⁺ or 10^(2.5).
# A word may hold a hyphen, an apostrophe or a dot: "sense-data", "Ohm's", "3.5", ".gitignore".
_WORD = re.compile(rf"{FORMULA.pattern}|(?:(?<![\w.])\.)?\w+{_SCRIPT}(?:[-'’./]\w+{_SCRIPT})*\+*")
# "l'arbre" is two words.
_ELIDING = re.compile(
    rf"{FORMULA.pattern}|\b(?:[cdjlmnst]|\w*qu|dell|nell|all|un)['’]|\w+{_SCRIPT}(?:[-./]\w+{_SCRIPT})*", re.I
)
# Japanese writes its nouns in kanji, katakana and Latin letters, and its grammar in hiragana.
_JAPANESE = re.compile(
    r"[\u4e00-\u9fff々]+|[\u30a1-\u30faー]+|[\u3041-\u309f]+|[A-Za-z0-9]+(?:[-._/]?[A-Za-z0-9⁰¹²³⁴-₎])*\+*"
)
_WORDS = {"fr": _ELIDING, "it": _ELIDING, "ja": _JAPANESE}
LETTERS = re.compile(r"[^\W\d_]{2,}")
_IDEOGRAPH = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")
_TOKEN = re.compile(rf"{_WORD.pattern}|--|\S")
_CLITIC = re.compile(r"(?:n't|'s|'re|'ve|'ll|'d|'m)$")


class WordSpan(NamedTuple):
    start: int
    end: int
    key: str  # The same for "Cells" and "cell".
    content: bool  # Neither a stop word nor a number.


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "xx":
        return frozenset()
    return frozenset(import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS)


def words(text: str, language: str = "en") -> list[WordSpan]:
    return [WordSpan(start, end, *_describe(text[start:end], language)) for start, end in _word_spans(text, language)]


def _word_spans(text: str, language: str) -> Iterable[tuple[int, int]]:
    if language == "zh":
        import rjieba

        return ((start, end) for word, start, end in rjieba.tokenize(text) if word[0].isalnum())
    return (match.span() for match in _WORDS.get(language, _WORD).finditer(text))


def word_count(text: str) -> int:
    """A rough count for any script: two ideographs make a word."""
    return len(LETTERS.findall(text)) + len(_IDEOGRAPH.findall(text)) // 2


def token_spans(text: str) -> list[tuple[int, int]]:
    """The spans of the words, and of each mark between them."""
    return [match.span() for match in _TOKEN.finditer(text)]


def phrase_key(text: str, language: str = "en") -> str:
    return " ".join(word.key for word in words(text, language)) or text


@lru_cache(maxsize=100_000)
def _describe(word: str, language: str) -> tuple[str, bool]:
    lower = _CLITIC.sub("", word.lower().replace("’", "'"))
    is_word = len(lower) > 1 and any(map(str.isalpha, lower)) and lower not in ("e.g", "i.e", "etc", "wo")
    is_word &= not lower.endswith("'") and not "\u3041" <= lower[:1] <= "\u309f"
    return singular(lower), is_word and lower not in stop_words(language)


def singular(word: str) -> str:
    """A key that a noun shares with its regular plural. It need not be a word."""
    if len(word) <= 3 or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word.removesuffix("s")
