"""Subtitles (SRT and WebVTT), as the prose that was spoken."""

import html
import re

from gistmap.core.files.decoding import decode
from gistmap.language.sentences import ends_sentence
from gistmap.readers.passages import Extract, Passage, Request, TextRun, unshifted

PAUSE = 1.5  # Seconds of silence after a sentence that start a paragraph.
LONGEST_PARAGRAPH = 700  # In characters, for a speaker who never pauses.
TIMING = re.compile(r"^[ \t]*((?:\d{1,3}:){1,2}\d\d?[.,]\d{1,3}) *--> *((?:\d{1,3}:){1,2}\d\d?[.,]\d{1,3}).*$", re.M)
_TAG = re.compile(r"</?(?:[a-zA-Z]|\d\d:)[^<>]{0,100}>|\{\\[^{}]{0,100}\}")
_STRUCK = re.compile(r"<(s|del|strike)>.*?</\1>", re.I)
_SHIFTED = re.compile(r"(<su[pb]>[^<>]*)</su[pb]>", re.I)
_NOT_SPOKEN = re.compile(r"\[[^\[\]]{0,60}\]|^\([^()]{0,60}\)$|♪[^♪]*♪?|^(?:[-–]|>>) ?|^[A-Z][A-Z .]{3,30}: (?![a-z])")
# A comment, or the number or name of the next cue.
_AFTER_CUE = re.compile(r"\n ?\n(?:NOTE\b.*|[^\n]*\n\Z)|\n\d+\s*\Z", re.S)


def read(data: bytes, request: Request) -> Extract:
    parts = TIMING.split(decode(data).rstrip())[1:]
    paragraphs: list[list[str]] = [[]]
    length, silent_from, previous = 0, 0.0, ""
    for i in range(0, len(parts), 3):
        start, end, cue = parts[i : i + 3]
        for raw in _AFTER_CUE.sub("", cue[:5000]).split("\n"):
            line = html.unescape(_untagged(raw)).strip()
            line = _NOT_SPOKEN.sub("", _NOT_SPOKEN.sub("", line).strip()).strip()
            if line and line != previous:  # Automatic captions roll up, and show each line twice.
                if ends_sentence(previous) and (_seconds(start) - silent_from > PAUSE or length > LONGEST_PARAGRAPH):
                    paragraphs.append([])
                    length = 0
                paragraphs[-1].append(line)
                length, silent_from, previous = length + len(line), _seconds(end), line
    return Extract([Passage("\n".join(lines)) for lines in paragraphs])


def _untagged(line: str) -> str:
    parts = _SHIFTED.split(_STRUCK.sub("", line))
    shifts = (i % 2 and (1 if part[3] in "pP" else -1) for i, part in enumerate(parts))
    runs = [TextRun(_TAG.sub("", part), shift=shift) for part, shift in zip(parts, shifts, strict=True)]
    return "".join(run.text for run in unshifted(runs))


def _seconds(stamp: str) -> float:
    return sum(float(part) * 60**place for place, part in enumerate(reversed(stamp.replace(",", ".").split(":"))))
