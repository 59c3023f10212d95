"""What a node teaches, for the material that asks about it."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import lru_cache

from gistmap.core import edits
from gistmap.core.citations import Citation
from gistmap.core.document import Heading
from gistmap.core.mindmap import MindMap, Node, styled_pieces
from gistmap.language.anaphora import ANAPHORIC_OPENING

LONGEST_TERM = 8  # In words. A longer text is a statement.
LONGEST_LEAD = 200  # In characters, of the sentence before a passage.
LEAST_CONTEXT = 4  # Words that a sentence must keep around its gap to be a question.
_NAMING = re.compile(r"(?:called|known as|termed|named|defined? as)(?: \S+){0,5} \W?$", re.I)
_DEFINING = re.compile(
    r"\W?(?: \(.*?\))?(?::|,? (?:which )?"
    r"(?:(?:is|are|was|were) (?:an?|the|one|any|defined|when|how)|means?|refers? to|consists? of|occurs? when)\b)"
)
_LETTER = "[0-9A-Za-zÀ-ɏЀ-ۿ]"  # Chinese and Japanese have no spaces, so their words have no edges to find.
_PLURAL_ENDINGS = (
    ("", "s"),
    ("", "es"),
    ("y", "ies"),
    ("us", "i"),
    ("um", "a"),
    ("on", "a"),
    ("a", "ae"),
    ("is", "es"),
)


@dataclass(frozen=True)
class NodeTerm:
    node: Node
    text: str  # Empty for a statement with no key phrase.
    definition: str  # Its passage or the person's note, if it has either.
    where: str

    @property
    def is_defined(self) -> bool:
        """Whether the English passage defines the term, and does not just use it."""
        text = self.definition
        return any(
            _NAMING.search(text, max(0, match.start() - 100), match.start()) or _DEFINING.match(text, match.end())
            for match in term_pattern(self.text).finditer(text)
        )


def term_of(mindmap: MindMap, node: Node) -> NodeTerm:
    citation = node.citation
    text = node.text if is_short(node.text) and node.role != "fact" else ""
    if (
        not text
        and citation
        and node.role != "fact"
        and is_short(citation.phrase)
        and term_pattern(citation.phrase).search(node.text)
    ):
        text = citation.phrase
    passage = (citation.definition or citation.text) if citation else ""
    is_own = citation is None or (not citation.definition and (not citation.span or passage.endswith(text or "\0")))
    is_heading = is_own and not passage.rstrip().endswith((".", "。", "!", "?"))
    definition = node.text if text != node.text else "" if is_heading else _in_context(mindmap, node, passage)
    return NodeTerm(node, text, "\n".join(filter(None, (definition, node.note))), where(mindmap, citation))


def _in_context(mindmap: MindMap, node: Node, passage: str) -> str:
    """An anaphoric passage, such as "This is called a lookup.", comes with the sentence before it."""
    document = node.citation and mindmap.document(node.citation.document)
    if document and node.citation and not node.citation.definition and ANAPHORIC_OPENING.match(passage):
        sentences = document.sentences
        if place := bisect_left(sentences, node.citation.start, key=lambda sentence: sentence.start):
            return f"{before} {passage}" if len(before := sentences[place - 1].text) <= LONGEST_LEAD else passage
    return passage


def has_context(sentence: str, term: str) -> bool:
    """Whether enough words are left without the term. In a script with no spaces, three letters count as a word."""
    rest = term_pattern(term).sub(" ", sentence)
    return len(re.findall(r"[\u2e80-\ud7ff]{1,3}|[^\W\u2e80-\ud7ff]+", rest)) >= LEAST_CONTEXT


def is_short(text: str) -> bool:
    longest = 70 if " " in text else 24
    return len(text.split()) <= LONGEST_TERM and len(text) <= longest and not text.endswith((".", "。"))


def where(mindmap: MindMap, citation: Citation | None) -> str:
    """The page or, in a document with none, the heading above."""
    if citation is None or citation.page:
        return citation.place if citation else ""
    blocks = document.blocks if (document := mindmap.document(citation.document)) and citation.span else ()
    place = bisect_right(blocks, citation.start, key=lambda block: block.start)
    heading = next((blocks[n] for n in reversed(range(place)) if isinstance(blocks[n], Heading)), None)
    return ", ".join(filter(None, (citation.file, f"under “{heading.text}”" if isinstance(heading, Heading) else "")))


@lru_cache(maxsize=20_000)
def term_pattern(term: str) -> re.Pattern[str]:
    """Matches the term in any case, in the singular or the plural, and with hyphens for spaces."""
    if not term.strip():
        return re.compile("(?!)")
    *others, last = re.split(r"[\s-]+", term.strip())
    words = r"[\s-]+".join([*map(re.escape, others), f"(?:{'|'.join(map(re.escape, _forms(last)))})"])
    return re.compile(rf"(?<!{_LETTER})(?i:{words})(?!{_LETTER})")


def _forms(word: str) -> list[str]:
    forms = [word]
    if word.isascii() and word[-1:].isalpha():
        for one, other in (pair for both in _PLURAL_ENDINGS for pair in (both, both[::-1])):
            stem = word[: len(word) - len(one)]
            if word.lower().endswith(one) and len(stem) >= (3 if one else 1) and _takes(stem, one, other):
                forms.append(stem + other)
    return forms


def _takes(stem: str, *endings: str) -> bool:
    """Whether the stem takes these endings: "boxes" is the plural of "box", but "rates" is not that of "rat"."""
    return set(endings) != {"", "es"} or stem.lower().endswith(("s", "x", "z", "ch", "sh", "o"))


def statement(mindmap: MindMap, start: str, label: str, end: str) -> str:
    return " ".join(f"{mindmap.nodes[start].text} {label or '→'} {mindmap.nodes[end].text}".split())


def taught(mindmap: MindMap) -> list[Node]:
    """The nodes that can be asked about: all but the centre and those with no text."""
    return [node for node, depth in mindmap.walk() if depth and node.text.strip() and not node.style.struck]


def without_struck(mindmap: MindMap) -> MindMap:
    """A card has no line through its words, so what the person struck out would be learnt as true."""
    rest = edits.delete(mindmap, [node.id for node in mindmap.nodes.values() if node.style.struck])
    marked = (node for node in rest.nodes.values() if any(run.style.struck for run in node.runs))
    texts = ((node, "".join(text for text, style in styled_pieces(node) if not style.struck)) for node in marked)
    return rest.changed(*(replace(node, text=" ".join(text.split()), runs=()) for node, text in texts))
