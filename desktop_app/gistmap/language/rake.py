"""RAKE (Rose et al., 2010): phrases are runs of content words, scored by each word's degree over its frequency."""

from collections import Counter
from collections.abc import Iterable, Iterator

from gistmap.language.words import WordSpan, words

LONGEST_PHRASE = 4  # RAKE favours length, and a longer run is a clause, not a phrase.


class Rake:
    def __init__(self, sentences: Iterable[str], language: str) -> None:
        self._language = language
        self._frequency: Counter[str] = Counter()
        self._degree: Counter[str] = Counter()
        for sentence in sentences:
            for run in self._runs(sentence):
                for word in run:
                    self._frequency[word.key] += 1
                    self._degree[word.key] += len(run)

    def __call__(self, sentence: str) -> list[str]:
        """The sentence's phrases, best first."""
        runs = sorted(self._runs(sentence), key=self._score, reverse=True)
        return [sentence[run[0].start : run[-1].end] for run in runs]

    def _score(self, run: list[WordSpan]) -> float:
        return sum(self._degree[word.key] / max(1, self._frequency[word.key]) for word in run)

    def _runs(self, sentence: str) -> Iterator[list[WordSpan]]:
        runs: list[list[WordSpan]] = []
        for word in words(sentence, self._language):
            if word.content:
                if not runs or sentence[runs[-1][-1].end : word.start].strip():
                    runs.append([])
                runs[-1].append(word)
        return (run[-LONGEST_PHRASE:] for run in runs)
