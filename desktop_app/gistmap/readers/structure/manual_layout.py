"""Structure that people make by hand in a word processor or a web page: line breaks, typed bullets, glossary tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from gistmap.language.sentences import ends_sentence
from gistmap.language.words import word_count
from gistmap.readers import limits, omissions
from gistmap.readers.omissions import Omissions
from gistmap.readers.passages import Passage, TextRun
from gistmap.readers.structure import bullets, prose_filter

BREAK = "\u2028"  # A line break that the author typed.
SHORT_LINE = 60


def lines_of(runs: Sequence[TextRun]) -> list[list[TextRun]]:
    """A paragraph, cut at each typed break that does not merely wrap a sentence."""
    if not any(BREAK in run.text for run in runs):
        return [list(runs)] if any(run.text.strip() for run in runs) else []
    lines: list[list[TextRun]] = [[]]
    for run in runs:
        for turn, text in enumerate(run.text.split(BREAK)):
            if turn:
                lines.append([])
            lines[-1].append(replace(run, text=text))
    parts, before = lines[:1], "".join(run.text for run in lines[0]).strip()
    for line in lines[1:]:
        text = "".join(run.text for run in line)
        is_cut = len(before) < SHORT_LINE and not before.endswith(",") and not text.strip()[:1].islower()
        if not before or is_cut or ends_sentence(before) or bullets.TYPED.match(text.lstrip()):
            parts.append(line)
        else:
            parts[-1] += [TextRun(" "), *line]
        before = text.strip()
    return [part for part in parts if any(run.text.strip() for run in part)]


def nest_bullets(passages: Sequence[Passage]) -> None:
    """An item is inside the one before if it is indented further, or has a new kind of bullet."""
    above: list[tuple[int, str]] = []
    for passage in passages:
        indent = len(passage.text) - len(passage.text.lstrip(" \t\xa0"))
        bullet = None if passage.level or passage.depth else bullets.TYPED.match(passage.text, indent)
        if bullet is None or (passage.bold and bullet[0][0].isdigit()):  # A numbered line in bold is a heading.
            above = []
            continue
        kind = re.sub(r"[a-z](?=[.)])", "a", re.sub(r"\d+", "1", bullet[0].rstrip()))
        item = (len(passage.text[:indent].expandtabs(4)), kind)
        above = [*(above[: above.index(item)] if item in above else [a for a in above if a[0] <= item[0]]), item]
        limits.check_nesting(len(above))
        passage.text, passage.depth = passage.text[bullet.end() :], len(above)


def from_tables(passages: Sequence[Passage], omitted: Omissions) -> Iterator[Passage]:
    """A row of a name and its meaning becomes an item. Of other rows, only the cells that hold prose are kept."""
    for row, group in groupby(passages, lambda passage: passage.row):
        cells = list(group)
        if row is not None and len(cells) == 2 and _is_entry(*cells):
            name = cells[0].text.strip(" :\n")
            yield Passage(f"{name}: {cells[1].text}", depth=1, marked=[name], size=cells[1].size)
            continue
        for cell in cells:
            if row is None or cell.level or cell.depth or not prose_filter.is_scrap(cell.text):
                yield cell
            else:
                omitted.add(omissions.TABLES, [cell.text])


def _is_entry(name: Passage, meaning: Passage) -> bool:
    is_name = name.text.strip()[:1].isalpha() and word_count(name.text) <= 5 and not name.level
    return is_name and not meaning.bold and word_count(meaning.text) >= 3
