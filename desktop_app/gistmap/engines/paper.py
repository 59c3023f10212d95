"""The engines `mrd` and `lexrank`: the method of Wei et al. (2019), section by section under a document's headings."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gistmap.core.citations import cite, passage_name, sentence_name
from gistmap.core.document import Document, Sentence
from gistmap.core.mindmap import CENTRE, MindMap
from gistmap.core.progress import Progress
from gistmap.engines.draft import Entry, centre, to_map
from gistmap.engines.interface import Engine, Options
from gistmap.engines.prose import is_notes, list_parents, standing_sentences
from gistmap.engines.salient_tree import Salience, pagerank, row_sums, salient_tree
from gistmap.engines.sections import Section, homes_of, sections_of, share_out, upper_sections
from gistmap.engines.sizes import fitting_size
from gistmap.engines.snippets import relabelled
from gistmap.inference import devices
from gistmap.inference.governing import governing_model
from gistmap.language.tfidf import content_keys, tfidf

# A matrix covers one window of a section, and only a few candidates for each node that the window will give.
MOST_CANDIDATES = 64
FEWEST_CANDIDATES = 12
CANDIDATES_A_NODE = 6

Matrix = Callable[[Sequence[str]], np.ndarray]


def mrd(document: Document, options: Options, progress: Progress) -> MindMap:
    if document.language != "en" and options.model is None:
        return lexrank(document, options, progress)
    model = governing_model(options.model, devices.choose(options.device))
    return _draft(document, options, progress, model.matrix, row_sums)


def lexrank(document: Document, options: Options, progress: Progress) -> MindMap:
    def cosines(texts: Sequence[str]) -> np.ndarray:
        vectors = tfidf([content_keys(text, document.language) for text in texts])
        return (vectors @ vectors.T).toarray() * (1 - np.eye(len(texts)))

    return _draft(document, options, progress, cosines, pagerank)


MRD, LEXRANK = Engine(mrd), Engine(lexrank)


def _draft(document: Document, options: Options, progress: Progress, matrix: Matrix, salience: Salience) -> MindMap:
    size = options.nodes or fitting_size(document)
    every = sections_of(document)
    sections = upper_sections(every, max((size - 1) // 2, size - 1 - len(document.sentences)))
    titled = bool(document.title) or len(every) > 1 or is_notes(document)
    entries = [centre(document.title or Path(document.name).stem)] if titled else []
    entries += [Entry(s.id, s.parent.id, cite(s.heading), "heading") for s in sections if s.heading and s.parent]
    windows = list(_windows(sections, size - len(entries), document))
    for done, (section, sentences, share) in enumerate(windows):
        progress("Finding the main ideas", done / len(windows))
        tree = salient_tree(matrix([s.text for s in sentences]), salience, share, rooted=not entries)
        ids: dict[int | None, str] = {None: section.id}
        for i, parent in tree.items():
            ids[i] = passage_name(sentences[i]) if entries else CENTRE
            entries.append(Entry(ids[i], ids[parent] if entries else None, cite(sentences[i])))
    entries = _nested_as_listed(entries, sections, document)
    progress("Choosing key phrases", 1)
    return to_map(relabelled(entries, document, options), options.kind)


def _nested_as_listed(entries: list[Entry], sections: Sequence[Section], document: Document) -> list[Entry]:
    """The author's nesting stands over the matrix: an item hangs from the item that holds it, or from its heading."""
    parents = list_parents(document)
    homes = homes_of(sections)
    shown = {entry.id for entry in entries}
    nested = []
    for entry in entries:
        if entry.id == sentence_name(entry.citation.start) and entry.citation.start in parents:
            holder = parents[entry.citation.start]
            while holder and passage_name(holder) not in shown:
                holder = parents[holder.start]
            entry = replace(entry, parent=passage_name(holder) if holder else homes[entry.citation.start])
        nested.append(entry)
    return nested


def _windows(
    sections: Sequence[Section], room: int, document: Document
) -> Iterator[tuple[Section, list[Sentence], int]]:
    """Each run of candidates that is scored as one matrix, with the number of nodes that it may give."""
    standing = standing_sentences(document)
    passages = [[s for p in section.paragraphs for s in p.sentences if s.start in standing] for section in sections]
    for section, passage, share in zip(sections, passages, share_out(room, list(map(len, passages))), strict=True):
        count = math.ceil(share / (MOST_CANDIDATES if len(passage) <= MOST_CANDIDATES else MOST_CANDIDATES // 2))
        runs = [passage[len(passage) * i // count : len(passage) * (i + 1) // count] for i in range(count)]
        for run, part in zip(runs, share_out(share, list(map(len, runs))), strict=True):
            limit = min(MOST_CANDIDATES, max(FEWEST_CANDIDATES, CANDIDATES_A_NODE * part))
            yield section, _most_central(run, max(limit, part), document.language), part


def _most_central(sentences: list[Sentence], limit: int, language: str) -> list[Sentence]:
    if len(sentences) <= limit:
        return sentences
    vectors = tfidf([content_keys(sentence.text, language) for sentence in sentences])
    centrality = vectors @ vectors.sum(axis=0)
    return [sentences[i] for i in sorted(np.argsort(-centrality, kind="stable")[:limit])]
