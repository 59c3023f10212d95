"""How much text a reader left out, and of what kinds."""

from collections import Counter
from collections.abc import Iterable

MUCH = 0.2  # The share of a file's text from which the person is told.
FEWEST = 40  # Characters. Less than a line is not much, however short the file.

CODE = "code"
TABLES = "short table cells"
FORMULAS = "displayed formulas"
HIDDEN = "hidden or struck-out text"
CAPTIONS = "captions"
FOOTNOTES = "footnotes"
APPARATUS = "references, contents lists or an index"
LABELS = "labels and other short lines"


class Omissions(Counter[str]):
    """Characters other than white space, by kind."""

    def add(self, kind: str, texts: Iterable[str]) -> None:
        self[kind] += length(texts)

    def notices(self, kept: Iterable[str]) -> list[str]:
        if self.total() < max(FEWEST, MUCH * (self.total() + length(kept))):
            return []
        kinds = [kind for kind, count in self.most_common() if 10 * count >= self.total()]
        return [f"Much of the text was left out: {'; '.join(kinds)}."]


def length(texts: Iterable[str]) -> int:
    return sum(len("".join(text.split())) for text in texts)
