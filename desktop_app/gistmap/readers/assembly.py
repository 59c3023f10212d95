"""From a reader's passages to a `Document`."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import replace

from gistmap.core.document import Document, Heading, Paragraph, Sentence
from gistmap.core.errors import GistmapError
from gistmap.core.progress import Progress
from gistmap.language.identifying import language_of
from gistmap.language.sentences import sentence_spans
from gistmap.readers import limits
from gistmap.readers.notation import symbol_fonts
from gistmap.readers.passages import Extract, Passage
from gistmap.readers.structure import implicit_headings, prose_filter

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff\ue000-\uf8ff]")
_CJK = "\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef"
_WRAPPED_CJK = re.compile(f"(?<=[{_CJK}])\n *(?=[{_CJK}])")
_CITATION = re.compile(r"(?<=[.,;!?”。])(?:\[(?:\d{1,3}|citation needed)\])+|\[edit\]")  # As pasted from Wikipedia.
_RAISED_CITATION = re.compile(r"(?<=[^\W\d_]{2}[.,;!?”])[⁰¹²³⁴-⁹]{1,3}(?= |$)")
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_PILED_MARKS = re.compile(r"([^\w\s\x00-\x7f]{30})[^\w\s\x00-\x7f]+")  # Normalising sorts them, in quadratic time.
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def tidy(text: str) -> str:
    if text.isascii() and text.isprintable() and "[" not in text:
        return " ".join(text.split())
    text = _RAISED_CITATION.sub("", _CITATION.sub("", text))
    if _PRIVATE.search(text):
        text = symbol_fonts.guessed(text)
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", _PILED_MARKS.sub(r"\1", " ".join(_WRAPPED_CJK.sub("", text).split())))


def join_wrapped(line: str, following: str) -> str:
    """The line with the space that parts it from the next, where the script has spaces."""
    return line if not following or _WRAPPED_CJK.match(f"{line[-1:]}\n{following[0]}", 1) else line + " "


def titled(extract: Extract) -> Extract:
    """Tidy the passages, and take an opening heading that has no equal as the title."""
    passages = [replace(p, text=text) for p in extract.passages if any(map(str.isalnum, text := tidy(p.text)))]
    passages = prose_filter.only_prose(passages, extract.omitted)
    title = tidy(extract.title)
    first = next((i for i, passage in enumerate(passages) if passage.level), None)
    if first is not None and any(not passage.level for passage in passages):
        heading = passages[first]
        alone = all(p.level > heading.level for p in passages[first + 1 :] if p.level)
        alone |= heading.size > max((p.size for p in passages[first + 1 :] if p.level), default=0) > 0
        peers = sum(0 < p.level <= heading.level for p in passages)
        alone |= peers <= 3 and len(heading.text.split()) >= 7  # Too long for one of a few sections.
        if heading.text.casefold() == title.casefold() or (alone and not title and first == 0):
            title = title or heading.text
            del passages[first]
    notices = extract.notices + extract.omitted.notices(passage.text for passage in passages)
    return replace(extract, passages=implicit_headings.without_empty(passages), title=title, notices=notices)


def require_text(extract: Extract) -> None:
    if not extract.passages:
        raise GistmapError(" ".join(["there is no text to map.", *extract.notices, "Choose a document that has some."]))


def assemble(extract: Extract, name: str, progress: Progress) -> Document:
    passages = extract.passages
    require_text(extract)
    limits.check(sum(len(passage.text) for passage in passages), limits.TEXT_BYTES, " of text")
    language = language_of(" ".join(passage.text for passage in passages))
    blocks: list[Heading | Paragraph] = []
    texts = []
    start = 0
    above: list[int] = []  # The levels of the open headings, so that h1, h4, h6 become 1, 2, 3.
    for done, passage in enumerate(passages):
        if done % 200 == 0:
            progress("Finding sentences", done / len(passages))
        if passage.level:
            above = [*(level for level in above if level < passage.level), passage.level]
            texts.append(passage.text.rstrip(" :："))
            blocks.append(Heading(texts[-1], start, len(above), passage.page))
        else:
            texts.append(passage.text)
            sentences = (_sentence(passage, a, b, start) for a, b in sentence_spans(passage.text, language))
            blocks.append(Paragraph(tuple(sentences), passage.depth, passage.is_speaker_note))
        start += len(texts[-1]) + 2
    return Document(
        extract.title, "\n\n".join(texts), tuple(blocks), name, language, tuple(extract.notices), extract.original
    )


def _sentence(passage: Passage, start: int, end: int, offset: int) -> Sentence:
    text = passage.text[start:end]
    first = bisect_right(passage.lines, start, key=lambda line: line[0]) - 1
    boxes = tuple(box for _, box in passage.lines[first : bisect_left(passage.lines, end, key=lambda line: line[0])])
    marked = tuple(dict.fromkeys(term for term in map(tidy, passage.marked[:100]) if term in text))
    return Sentence(text, offset + start, boxes[0].page if boxes else passage.page, boxes, marked)
