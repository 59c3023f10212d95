"""What the term ranker sees: each candidate's use in the chunk, and the words around each mention of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import log, log1p

import numpy as np

from gistmap.engines.study.features.chunks import Chunk, Mention, key_of, unit
from gistmap.inference.rankers import Features
from gistmap.inference.tagging import TAGS
from gistmap.language.wordpieces import PLAIN_PUNCTUATION

MENTIONS = 8  # A term is introduced in its first few.
AROUND = 4
_DEFINING = re.compile(r"\b(?:called|known as|termed|refer(?:s|red)? to|defined?|term|named|means)\b")


def cue_word(token: str) -> str:
    return token.lower().translate(PLAIN_PUNCTUATION)


def cue_ids(chunk: Chunk, cues: Sequence[str]) -> list[list[int]]:
    """A common word is known by itself and any other by its tag. 0 is beyond the sentence."""
    ids = {cue: 1 + len(TAGS) + i for i, cue in enumerate(cues)}
    return [
        [ids.get(cue_word(token), 1 + tag) for token, tag in zip(tokens, tags.tolist(), strict=True)]
        for tokens, tags in zip(chunk.tokens, chunk.tags, strict=True)
    ]


def first_mentions(chunk: Chunk) -> list[Mention]:
    return [mention for mentions in chunk.mentions.values() for mention in mentions[:MENTIONS]]


def term_features(chunk: Chunk, cues: Sequence[str], rarity: Callable[[str], float]) -> Features:
    """Terms are in the order of `chunk.mentions`, and mentions in that of `first_mentions`."""
    padded = [[0] * AROUND + ids + [0] * AROUND for ids in cue_ids(chunk, cues)]
    tags = [(1 + tags).tolist() for tags in chunk.tags]
    contexts = [
        [*padded[s][a : a + AROUND], *padded[s][b + AROUND : b + 2 * AROUND], tags[s][a], tags[s][b - 1]]
        for s, a, b in first_mentions(chunk)
    ]
    counts = np.array([min(MENTIONS, len(mentions)) for mentions in chunk.mentions.values()])
    firsts = [mentions[0] for mentions in chunk.mentions.values()]
    ends = np.array([[chunk.vectors[s][a], chunk.vectors[s][b - 1]] for s, a, b in firsts])
    whole = unit(unit(np.array([vectors.sum(0) for vectors in chunk.vectors])).sum(0))
    return {
        "contexts": np.array(contexts, np.int64),
        "places": np.array(list(_places(chunk)), np.float32),
        "mentions": (counts.cumsum() - counts)[:, None] + np.minimum(np.arange(MENTIONS), counts[:, None] - 1),
        "uses": np.hstack([list(_uses(chunk, rarity)), unit(ends) @ whole]).astype(np.float32),
        "vectors": ends.reshape(len(ends), -1).astype(np.float32),
    }


def is_complete(chunk: Chunk, mention: Mention) -> tuple[bool, bool]:
    """Whether the phrase really starts there, and whether it really ends there."""
    letters = f" {chunk.letters[mention.sentence]} "
    return letters[mention.start] not in "NPA", letters[mention.end + 1] not in "NP"


def _places(chunk: Chunk) -> Iterator[list[float]]:
    defining = [bool(_DEFINING.search(text)) for text in chunk.texts]
    headings = {heading: f" {key_of(heading.text)} " for heading in {p.heading for p in chunk.placed} if heading}
    for key, mentions in chunk.mentions.items():
        for turn, mention in enumerate(mentions[:MENTIONS]):
            index, start, end = mention
            placed, length = chunk.placed[index], len(chunk.tokens[index])
            soon = sum(0 < later.sentence - index <= 5 for later in mentions[turn + 1 : turn + 8])
            yield [
                *is_complete(chunk, mention),
                turn == 0,
                log1p(turn),
                log1p(index - mentions[turn - 1].sentence) if turn else 0,
                log1p(soon),
                log1p(start),
                log1p(length - end),
                log1p(placed.in_paragraph),
                log1p(placed.in_section),
                defining[index],
                placed.heading is not None and f" {key} " in headings[placed.heading],
                chunk.texts[index].endswith("?"),
            ]


def _uses(chunk: Chunk, rarity: Callable[[str], float]) -> Iterator[list[float]]:
    title = f" {key_of(chunk.title)} "
    headings = {key_of(heading.text) for heading in {placed.heading for placed in chunk.placed} if heading}
    in_headings = f" {' | '.join(headings)} "
    words = Counter(word for tokens in chunk.tokens for word in key_of(" ".join(tokens)).split())
    longer: dict[str, list[int]] = defaultdict(list)  # How often each longer candidate that holds this one is used.
    for key, mentions in chunk.mentions.items():
        if " " in key:
            for part in (key.partition(" ")[2], key.rpartition(" ")[0]):
                longer[part].append(len(mentions))
    size = len(chunk.placed)
    for key, mentions in chunk.mentions.items():
        index, start, end = mentions[0]
        tokens, letters = chunk.tokens[index][start:end], chunk.letters[index][start:end]
        complete = sum(all(is_complete(chunk, mention)) for mention in mentions)
        inner = [chunk.tokens[s][a][0].isupper() for s, a, _ in mentions if a]
        rarities, parts, count = [rarity(token) for token in tokens], key.split() or [key], len(mentions)
        yield [
            log(count),
            log1p(complete),
            complete / count,
            *(min(4, end - start) == length for length in (1, 2, 3, 4)),
            *(letter in letters for letter in "PAGVCO&"),
            "-" in tokens[0],
            tokens[-1].isupper(),
            sum(inner) / len(inner) if inner else 0,
            log(len(key) + 1),
            index / size,
            (mentions[-1].sentence - index) / size,
            log(size),
            f" {key} " == title,
            f" {key} " in title,
            key in headings,
            f" {key} " in in_headings,
            sum(f" {part} " in in_headings + title for part in parts) / len(parts),
            rarities[0],
            rarities[-1],
            max(rarities),
            log1p(words[parts[0]]),
            log1p(words[parts[-1]]),
            count / max(count, min(words[part] for part in parts)),
            max(longer.get(key, [0])) / count,
            log1p(len(longer.get(key, []))),
            log1p(len(longer.get(parts[-1], []))),
        ]
