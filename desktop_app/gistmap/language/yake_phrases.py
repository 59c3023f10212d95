"""YAKE's phrases. The yake package is AGPL, so this is the only module that imports it."""

from collections.abc import Callable

import yake

from gistmap.language.words import stop_words


def yake_ranking(language: str) -> Callable[[str], list[str]]:
    """A function from a sentence to its phrases, best first."""
    extractor = yake.KeywordExtractor(lan=language, n=3, top=10, stopwords=set(stop_words(language)))
    # YAKE drops punctuation inside a phrase, and a label must be the document's own words.
    return lambda sentence: [phrase for phrase, _ in extractor.extract_keywords(sentence) if phrase in sentence]
