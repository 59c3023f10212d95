"""Plain text, hard-wrapped or not, with the headings and lists that people type."""

import re
from itertools import pairwise

from gistmap.core.files.decoding import decode
from gistmap.language.sentences import ends_sentence
from gistmap.language.words import FORMULA
from gistmap.readers import limits, markdown
from gistmap.readers.detection import COLOUR_CODE
from gistmap.readers.passages import Extract, Passage, Request
from gistmap.readers.structure import bullets, implicit_headings
from gistmap.readers.structure.prose_filter import is_closed

_MARKDOWN_HEADING = re.compile(r"(?:\A|\n\n)\s?#{1,6} (?![a-z]+ .*\.$)\S", re.M)
_UNDERLINE = re.compile(r"(=|-|~){3,}")
_ITALIC = re.compile(rf"{FORMULA.pattern}|(?<!\w)_([^_]{{1,300}})_(?!\w)")
_CHAPTER = re.compile(r"(?i:chapter|part|book|section|unit|lesson)\s+(?:\d+|[IVXLC]+)\b")
_GUTENBERG = re.compile(r"^\*\*\* ?(?:START|END) OF (?:THE|THIS) PROJECT GUTENBERG.*$", re.M)
_GUTENBERG_CREDIT = re.compile(r"Produced by |End of (?:the )?Project Gutenberg", re.I)
WIDEST_WRAP = 135  # Longer lines are whole paragraphs.
NARROWEST_WRAP = 50


def read(data: bytes, request: Request) -> Extract:
    return from_text(decode(data))


def from_text(text: str) -> Extract:
    text = COLOUR_CODE.sub("", text)
    if _MARKDOWN_HEADING.search(text):
        return markdown.from_text(text)
    title = ""
    if len(parts := _GUTENBERG.split(text)) > 1:  # The book lies between a catalogue entry and a licence.
        title = "".join(re.findall(r"^Title: (.*)", parts[0], re.M)[:1])
        text = parts[1]
    lines = [line.rstrip().expandtabs(4) for line in text.split("\n")]
    lengths = sorted(len(line) for line in lines if line)
    width = max(NARROWEST_WRAP, lengths[len(lengths) * 9 // 10] if lengths else 0)
    passages = [p for p in _passages(lines, width) if not (title and _GUTENBERG_CREDIT.match(p.text))]
    for passage in passages:
        passage.marked = [term for term in _ITALIC.findall(passage.text) if term]
        passage.text = _ITALIC.sub(lambda match: match[1] or match[0], passage.text)
    _find_headings(passages)
    return Extract(passages, title)


def _passages(lines: list[str], width: int) -> list[Passage]:
    found: list[tuple[Passage, list[str]]] = []
    indents: list[int] = []  # Of the open list items.
    for before, line in pairwise(["", *lines]):
        text = line.lstrip()
        bullet = bullets.TYPED.match(text)
        if not text:
            continue
        if _UNDERLINE.fullmatch(text):
            if before and found and len(found[-1][1]) == 1 and implicit_headings.could_be_heading(before):
                found[-1][0].level = 1 if text[0] == "=" else 2
        elif found and _runs_on(before, line, width, bullet=bool(bullet), in_list=bool(indents)):
            found[-1][1].append(text)
        else:
            indent = len(line) - len(text)
            # An outline may be typed with indents alone.
            is_item = bullet or (indent and before and not is_closed(text) and len(text) < width)
            indents = [*(i for i in indents if i < indent), indent] if is_item else []
            limits.check_nesting(len(indents))
            found.append((Passage("", depth=len(indents)), [text]))
    for passage, parts in found:
        passage.text = "\n".join(parts)
    passages = [passage for passage, _ in found]
    for passage, following in pairwise([*passages, Passage("")]):
        # "2. Methods" before a paragraph of prose is a heading, not a list of one.
        heads_prose = passage.depth == 1 and not following.depth and len(following.text) > implicit_headings.LONGEST
        if heads_prose and passage.text[0].isdigit() and implicit_headings.could_be_heading(passage.text):
            passage.depth = 0
        elif passage.depth and (bullet := bullets.TYPED.match(passage.text)):
            passage.text = passage.text[bullet.end() :]
    return passages


def _runs_on(before: str, line: str, width: int, *, bullet: bool, in_list: bool) -> bool:
    if not before or _UNDERLINE.fullmatch(before.strip()):
        return False
    # A wrapped line is one on which the next word would not have fitted.
    full = len(before) <= WIDEST_WRAP >= width and len(before) + len(line.split()[0]) >= 0.8 * width
    if bullet:
        return full and not in_list and not is_closed(before)
    if in_list:
        # With no indent, a capital may open the next topic of some notes, unless prose is cut at the very margin.
        is_cut = len(before) + len(line.split()[0]) >= width
        is_prose = len(line) >= 0.8 * width or (ends_sentence(line) and not is_closed(before))
        return full and (line[0] == " " or line[0].islower() or (is_cut and is_prose))
    return full or (line[0].islower() and not is_closed(before)) or before.endswith(",")


def _find_headings(passages: list[Passage]) -> None:
    """Plain text has no bold, so a short line with no full stop counts if it is numbered or leads into something."""
    for passage, following in pairwise(passages):
        text = passage.text
        leads = following.depth or len(following.text) > implicit_headings.LONGEST or is_closed(following.text)
        numbered = implicit_headings.number_depth(text) or _CHAPTER.match(text)
        is_short = "\n" not in text and len(text.split()) <= 10 and not text[:1].islower() and not text.endswith(":")
        passage.bold = bool(is_short and (numbered or leads or passage is passages[0]))
    implicit_headings.promote(passages)
