"""Merges a slide with those that continue it."""

import re

from gistmap.readers.passages import Passage

_SEQUEL = re.compile(
    r"[\s,:–—-]*(?:\(\s*(?:\d+(?:\s*(?:/|of)\s*\d+)?|con[t'’.a-z]{0,8})\s*\)|\bcont(?:inued|['’]?d)?\.?)$", re.I
)


def merged(passages: list[Passage]) -> list[Passage]:
    """Drop each title that repeats the one before, and the lines that are shown again under it."""
    kept: list[Passage] = []
    title = None
    shown: set[str] = set()
    for passage in passages:
        if passage.level:
            passage.text = _SEQUEL.sub("", passage.text.strip()[:500]).rstrip(";,: ") or passage.text
            if passage.text.casefold() == title:
                continue
            title, shown = passage.text.casefold(), set()
        elif passage.is_speaker_note:
            kept.append(passage)
            continue
        elif passage.text in shown:  # A slide that builds up is printed once for each step.
            continue
        shown.add(passage.text)
        kept.append(passage)
    return kept
