"""Telling a news report from teaching material."""

import re
from collections.abc import Sequence

from gistmap.engines.study.features.chunks import Placed
from gistmap.engines.study.features.sentence_features import REPORTING
from gistmap.language.wordpieces import DATELINE

# A report quotes people or names many in short paragraphs. Set on the training stories and textbooks.
REPORTED_SHARE, SENTENCES_A_PARAGRAPH, LONGEST_REPORT = 0.08, 2.2, 200
_NAME = re.compile(r" [A-Z][a-z]{2}")


def is_report(placed: Sequence[Placed]) -> bool:
    """News leads with its point and adds detail, where teaching material goes from topic to topic."""
    if not 1 < len(placed) <= LONGEST_REPORT or 2 * sum(p.paragraph.depth > 0 for p in placed) > len(placed):
        return False
    reported = sum(bool(REPORTING.search(p.sentence.text)) for p in placed) / len(placed)
    is_terse = len(placed) <= SENTENCES_A_PARAGRAPH * sum(p.in_paragraph == 0 for p in placed)
    is_terse &= sum(len(_NAME.findall(p.sentence.text)) for p in placed) >= 0.7 * len(placed)
    is_dated = any(DATELINE.match(p.sentence.text) for p in placed[:3])
    return not any(p.heading for p in placed) and (reported >= REPORTED_SHARE or is_terse or is_dated)
