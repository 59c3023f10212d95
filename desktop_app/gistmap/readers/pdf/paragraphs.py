"""From blocks of lines to paragraphs, whole across columns and pages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median

from gistmap.language.sentences import ends_sentence, sentence_spans
from gistmap.readers.assembly import join_wrapped
from gistmap.readers.omissions import CODE, FOOTNOTES, Omissions
from gistmap.readers.passages import Passage
from gistmap.readers.pdf.lines import SOFT_HYPHEN, Line, TextPage
from gistmap.readers.pdf.reading_order import TextBlock, blocks_of
from gistmap.readers.pdf.running_heads import IMPRINT
from gistmap.readers.structure import bullets
from gistmap.readers.structure.prose_filter import is_caption, is_closed, is_scrap

Lines = list[Line]

LOOK_BACK = 12  # How many captions, footnotes and labels may lie between two halves of a sentence.
_FOOTNOTE = re.compile(r"[*†‡¹²³⁴-⁹]|[^\w\s]?\d{1,3}\.? ?\D")
_ORDINAL = re.compile(r"\d{1,2}\.")
_SPELLING = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")


def paragraphs_of(pages: Sequence[TextPage]) -> Iterator[Lines]:
    steps = [
        step
        for page in pages
        for upper, lower in pairwise(page.lines)
        if len(upper.text) > 30 and 0.9 < (step := (lower.baseline - upper.baseline) / upper.size) < 2.6
    ]
    leading = median(steps) if steps else 1.2
    for page in pages:
        for block in blocks_of(page.lines, leading):
            yield from _split(block)


def _split(block: TextBlock) -> Iterator[Lines]:
    paragraph = block.lines[:1]
    for line in block.lines[1:]:
        if _starts_anew(paragraph, line, block):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    yield paragraph


def _starts_anew(paragraph: Lines, line: Line, block: TextBlock) -> bool:
    first, last = paragraph[0], paragraph[-1]
    if line.level or last.level:
        return line.level != last.level
    ended = is_closed(last.text)
    # A wrapped line is one on which the next word would not have fitted.
    wrapped = block.right - last.right < (min(len(line.text.split()[0]), 20) * 0.55 + 1) * line.size
    if line.hang:
        return ended or not wrapped or bool(first.hang) or not line.text[0].isalnum()
    if last.text.endswith(SOFT_HYPHEN):
        return False
    if line.code != last.code:
        return not (wrapped and not ended and len(last.text) > 30 and not first.code)
    if line.bold != last.bold and (first.bold or ended):
        return not (wrapped and line.text[0].islower())
    if first.hang:
        outdented = line.left < first.left + 0.3 * line.size
        return (
            (outdented and (ended or not wrapped)) or (ended and not wrapped) or line.left > first.hang + 3 * line.size
        )
    if not ended and (line.text[0].islower() or (_is_caseless(line) and wrapped)):
        return False
    centred = abs(line.left + line.right - last.left - last.right) < 2 and abs(line.left - last.left) > 1
    indented = line.left > last.left + 0.6 * line.size
    return ended and (indented or not wrapped) if ended or centred else not wrapped and not _is_narrowed(paragraph)


def _is_caseless(line: Line) -> bool:
    return line.text[0].isalpha() and line.text[0].upper() == line.text[0].lower()


def _ems(line: Line) -> float:
    return (line.right - line.left) / line.size


def _is_narrowed(paragraph: Lines) -> bool:
    """Beside a picture, lines are wrapped short of the block's edge."""
    return len(paragraph) > 1 and abs(paragraph[-1].right - paragraph[-2].right) < 1


def rejoined(paragraphs: Iterable[Lines], body: float, omitted: Omissions) -> list[Lines]:
    """Without small print, and with each sentence that a column, a page or a picture cut made whole."""
    found: list[Lines] = []
    for lines in paragraphs:
        first = lines[0]
        if first.size < 0.93 * body and _is_small_print(lines):
            omitted.add(FOOTNOTES, (line.text for line in lines))
            continue
        for before in reversed(found[-LOOK_BACK:]):
            if _carries_on(before, lines):
                before += lines
                break
            if not _floats(before, first, body):
                found.append(lines)
                break
        else:
            found.append(lines)
    return found


def _is_small_print(lines: Lines) -> bool:
    """A footnote, or a publisher's notice."""
    first, page = lines[0], lines[0].page
    if first.baseline > 0.7 * page.height and (_FOOTNOTE.match(first.text) or (page.number == 1 and not first.hang)):
        return not page.scanned
    return not 0.15 < first.baseline / page.height < 0.7 and any(IMPRINT.search(line.text) for line in lines)


def _carries_on(before: Lines, after: Lines) -> bool:
    last, first = before[-1], after[0]
    if last.level or first.level or before[0].code or first.code or abs(last.size - first.size) > 0.5:
        return False
    if _ems(last) < 7 or is_caption(before[0].text):
        return False
    if (first.hang or is_closed(last.text)) and not _meet_at_ordinal(last, first):
        return False
    if last.page is first.page and first.baseline > last.baseline:
        is_full = last.right > max(line.right for line in after) - 4 * last.size
        return (
            (first.text[0].islower() or _is_caseless(first))
            and is_full
            and first.baseline - last.baseline < 2.5 * last.size
        )
    is_full = last.right - last.left > 0.8 * max(line.right - line.left for line in (*before[-3:], *after[:3]))
    is_prose = last.bold == first.bold and not is_caption(first.text) and _ems(last) > 11
    return is_full and (first.text[0].islower() or (is_prose and (len(after) > 1 or ends_sentence(first.text))))


def _meet_at_ordinal(last: Line, first: Line) -> bool:
    """The number in "im 19. Jahrhundert" looks like the end of a sentence on one line, and a bullet on the next."""
    words = [*last.text.split()[-2:], *first.text.split()[:2]]
    if len(words) < 4 or not words[3 if first.hang else 2].istitle():
        return False
    return bool(_ORDINAL.fullmatch(words[2 if first.hang else 1])) and len(sentence_spans(" ".join(words))) == 1


def _floats(lines: Lines, following: Line, body: float) -> bool:
    """Whether this may be part of a figure or a table, set in the middle of a sentence."""
    first = lines[0]
    if first.level or (first.code and first.size >= 0.9 * body) or first.size > 1.1 * body:
        return False
    return first.size < following.size - 0.5 or is_caption(first.text) or (len(lines) < 3 and is_scrap(first.text))


def passages_of(paragraphs: Sequence[Lines], omitted: Omissions) -> list[Passage]:
    spellings = Counter(_SPELLING.findall(" ".join(line.text for lines in paragraphs for line in lines).lower()))
    passages = []
    indents: list[float] = []  # Of the open list items.
    for lines in paragraphs:
        first = lines[0]
        if not first.level and all(line.code for line in lines):
            omitted.add(CODE, (line.text for line in lines))
            continue
        passage = Passage("", first.level, size=first.size, page=first.page.number)
        passage.bold = all(line.bold for line in lines)
        passage.marked = [] if passage.bold else [term for line in lines for term in line.marked]
        bullet = bullets.PRINTED.match(first.text) if first.hang and not first.level else None
        if bullet and not (passage.bold and first.text[0].isdigit()):
            if indents and abs(first.left - indents[-1]) > 8 * first.size:  # Another column.
                indents = []
            indents = [*(indent for indent in indents if indent < first.left - 0.5 * first.size), first.left]
            passage.depth = len(indents)
            first.text = first.text[bullet.end() :]
        elif not indents or first.left <= indents[0]:
            indents = []
        parts: list[str] = []
        length = 0
        for line, following in zip(lines, [*(line.text for line in lines[1:]), ""], strict=True):
            passage.lines.append((length, line.box()))
            parts.append(_joinable(line.text, following, spellings))
            length += len(parts[-1])
        passage.text = "".join(parts)
        passages.append(passage)
    return passages


def _joinable(text: str, following: str, spellings: Counter[str]) -> str:
    """A line with the ending that joins it to the next. A hyphen stays if the document spells the word with one."""
    if not following or not text.endswith((SOFT_HYPHEN, "-")) or text.endswith(" -"):
        return join_wrapped(text.rstrip(SOFT_HYPHEN), following)
    heads, tail = _SPELLING.findall(text[-40:].lower()), _SPELLING.match(following)
    if not heads or not tail or not text[-2:-1].isalpha() or (text[-2].islower() and tail[0][0].isupper()):
        return text[:-1] + "-"
    head, rest = heads[-1], tail[0].lower()
    if spellings[head + rest] or spellings[f"{head}-{rest}"]:
        keeps = spellings[f"{head}-{rest}"] > spellings[head + rest]
    else:  # Each half is counted once for standing here.
        keeps = "-" in head + rest or min(spellings[head], spellings[rest]) > 1 < min(len(head), len(rest)) - 2
    return text[:-1] + "-" * keeps
