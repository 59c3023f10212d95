"""YAKE's phrases. The yake package is AGPL, so this is the only module that imports it."""

import re
from collections.abc import Callable

import yake

from gistmap.language.words import stop_words, token_spans

_NOTATION = re.compile("[$^⁺⁻₊₋]")


def yake_ranking(language: str) -> Callable[[str], list[str]]:
    """A function from a sentence to its phrases, best first."""
    extractor = yake.KeywordExtractor(lan=language, n=3, top=10, stopwords=set(stop_words(language)))
    # YAKE drops punctuation inside a phrase, and a label must be the document's own words.
    return lambda sentence: [
        phrase for phrase, _ in extractor.extract_keywords(sentence) if _is_whole(phrase, sentence)
    ]


def _is_whole(phrase: str, sentence: str) -> bool:
    """Whether the sentence has it, and it cuts neither a formula nor a number such as 10⁻⁶."""
    start = sentence.find(phrase)
    spans = [(a, b) for a, b in token_spans(sentence) if _NOTATION.search(sentence, a, b)]
    return start >= 0 and not any(a < edge < b for a, b in spans for edge in (start, start + len(phrase)))
