"""Section 5.2 of Wei et al. (2019): a key phrase in place of each sentence."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.util import find_spec

from gistmap.core.document import Document
from gistmap.core.errors import GistmapError
from gistmap.engines.draft import Entry
from gistmap.engines.interface import Options
from gistmap.engines.prose import is_label, list_parents
from gistmap.language.rake import Rake
from gistmap.language.words import phrase_key

Ranking = Callable[[str], list[str]]  # From a sentence to its phrases, best first.


def relabelled(entries: Sequence[Entry], document: Document, options: Options) -> list[Entry]:
    """Each sentence gets its best phrase that the map does not have yet, or else stays whole."""
    ranking, listed, language = _ranking(document, options), list_parents(document), document.language
    spans = {(sentence.start, sentence.end) for sentence in document.sentences}
    used = {phrase_key(e.citation.phrase, language) for e in entries if e.citation.span not in spans}
    labelled = []
    for entry in entries:
        citation = entry.citation
        if citation.span in spans:
            phrases = [] if citation.start in listed and is_label(citation.text) else ranking(citation.text)
            phrase = next((p for p in phrases if phrase_key(p, language) not in used), citation.text)
            used.add(phrase_key(phrase, language))
            citation = replace(citation, phrase=phrase)
        labelled.append(replace(entry, citation=citation))
    return labelled


def _ranking(document: Document, options: Options) -> Ranking:
    if options.labels == "yake":
        if find_spec("yake") is None:
            raise GistmapError("This copy of gistmap comes without YAKE. Use --labels rake or study.")
        from gistmap.language.yake_phrases import yake_ranking

        return yake_ranking(document.language)
    if options.labels == "study":
        from gistmap.engines.study import analysis, ideas, models

        known = analysis.analyse(document, models.Models.of(options))
        places = {sentence.text: index for index, sentence in enumerate(document.sentences)}
        return lambda sentence: [term.label for term in ideas.phrases_of(known, places[sentence])]
    return Rake((sentence.text for sentence in document.sentences), document.language)
