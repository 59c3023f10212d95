"""What can become a node: a heading, a sentence or a term, each with its place in the document."""

import re
from dataclasses import dataclass, replace

from gistmap.core.citations import Citation, cite, passage_name, phrase_name
from gistmap.core.document import Heading
from gistmap.core.mindmap import Role
from gistmap.engines.draft import Entry
from gistmap.engines.prose import is_label
from gistmap.engines.sections import NUMBERING
from gistmap.engines.study.analysis import Analysis
from gistmap.engines.study.features.scoring import Term
from gistmap.engines.study.glossary import Labels

LONGEST_HEADING = 6  # In words.
_ARTICLE = re.compile(r"^(?i:the|an?) (?=[A-Z])")


@dataclass(frozen=True, eq=False)
class Idea:
    id: str
    citation: Citation
    sentence: int  # For a heading, the first under it.
    score: float = 0
    term: Term | None = None
    role: Role = "topic"

    def entry(self, parent: str | None) -> Entry:
        return Entry(self.id, parent, self.citation, self.role)


def of_sentence(analysis: Analysis, index: int) -> Idea:
    sentence = analysis.sentences[index]
    terms = analysis.glossary.by_sentence.get(index, [])
    phrase = terms[0].label if terms else None
    return Idea(passage_name(sentence), cite(sentence, phrase), index, float(analysis.salience[index]))


def of_term(analysis: Analysis, term: Term, index: int | None = None) -> Idea:
    """The best term that a sentence defines has that sentence's id, so that edits carry between the kinds of map."""
    index = term.homes[0] if index is None else index
    sentence = analysis.sentences[index]
    best = next((other for other in analysis.glossary.by_sentence[index] if other.homes[0] == index), None)
    key = passage_name(sentence) if best is term else phrase_name(sentence, term.label)
    return Idea(key, cite(sentence, term.label), index, term.score, term)


def of_heading(analysis: Analysis, heading: Heading) -> Idea:
    """As a key phrase it has no number, and if it is a term its note is the definition."""
    phrase = shortened(_ARTICLE.sub("", NUMBERING.sub("", heading.text)))
    term = analysis.glossary.terms.get(analysis.glossary.key(phrase))
    citation = replace(cite(heading, phrase), definition=analysis.sentences[term.homes[0]].text if term else "")
    return Idea(passage_name(heading), citation, analysis.index(heading.start), 0, term, "heading")


def shortened(heading: str) -> str:
    """A long one up to its colon or dash. A phrase cut from anywhere else would lose the author's point."""
    opening = re.split(r": | [—–] ", heading)[0]
    return opening if len(heading.split()) > LONGEST_HEADING and " " in opening else heading


def phrases_of(analysis: Analysis, index: int) -> list[Term]:
    """A sentence's terms as labels for it: those that it brings in before those that it only repeats."""
    terms = analysis.glossary.by_sentence.get(index, [])
    return sorted(terms, key=lambda t: -(t.score + (t.homes[0] == index) + 2 * t.is_noun + min(2, t.key.count(" "))))


def labelled(analysis: Analysis, idea: Idea, labels: Labels) -> Idea:
    """A sentence with its best phrase that the map does not have yet. A short item of a list is its own."""
    text = idea.citation.text
    is_item = analysis.placed[idea.sentence].paragraph.depth and is_label(text)
    term = None if is_item else next(filter(labels.is_free, phrases_of(analysis, idea.sentence)), None)
    labels.take(term.key if term else analysis.glossary.key(text))
    return replace(idea, citation=replace(idea.citation, phrase=term.label if term else text), term=term)
