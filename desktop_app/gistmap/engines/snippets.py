"""Section 5.2 of Wei et al. (2019): a key phrase in place of each sentence."""

from collections.abc import Callable, Iterable

from gistmap.core.document import Document
from gistmap.language.rake import Rake
from gistmap.language.words import phrase_key

Ranking = Callable[[str], list[str]]  # From a sentence to its phrases, best first.


def phrase_ranking(document: Document, labels: str) -> Ranking:
    if labels == "yake":
        from gistmap.language.yake_phrases import yake_ranking

        return yake_ranking(document.language)
    return Rake((sentence.text for sentence in document.sentences), document.language)


def with_phrases(sentences: Iterable[str], ranking: Ranking, taken: Iterable[str], language: str) -> list[str]:
    """Each sentence's best phrase that the map does not have yet, or else the whole sentence."""
    used = {phrase_key(text, language) for text in taken}
    phrases = []
    for sentence in sentences:
        phrases.append(next((p for p in ranking(sentence) if phrase_key(p, language) not in used), sentence))
        used.add(phrase_key(phrases[-1], language))
    return phrases
