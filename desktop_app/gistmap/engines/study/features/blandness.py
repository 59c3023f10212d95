"""What makes a poor label of a term that the ranker is unsure of. The penalties were set by reading maps."""

import re
from collections.abc import Callable, Sequence

from gistmap.engines.study.features.chunks import Chunk, Mention

EVERYDAY, FAMILIAR = 7.8, 8.8  # The rarities of about the 2,500th and the 6,500th commonest words.
_DATE = re.compile(
    r"January|February|March|April|May|June|July|August|September|October|November|December|[A-Z][a-z]{2,5}day"
    r"|years?|months?|weeks?|century|.*\d0s"
)


def blandness(chunk: Chunk, mentions: Sequence[Mention], alone: int, rarity: Callable[[str], float]) -> float:
    """In log odds. `alone` is how many of the mentions are not part of a longer phrase."""
    index, start, end = mentions[0]
    tokens, letters = chunk.tokens[index][start:end], chunk.letters[index][start:end]
    plain = [rarity(token) < EVERYDAY and letter != "P" for token, letter in zip(tokens, letters, strict=True)]
    is_single, is_once = len(tokens) == 1, len(mentions) == 1
    counted = sum(chunk.letters[s][a - 1 : a] == "C" and chunk.tokens[s][a - 1][0].isdigit() for s, a, _ in mentions)
    faults = (
        (2.0, is_single and (plain[0] or letters in "AV" or 2 * alone <= len(mentions))),  # "state"
        (1.0, is_single and letters != "P" and (is_once or rarity(tokens[0]) < FAMILIAR)),  # "conundrum"
        (1.2, is_once and ((letters[0] in "AVGC" and plain[0]) or all(plain) or "&" in letters)),  # "sudden increase"
        (1.0, is_once and "O" in letters and "P" not in letters),  # "inverse of split"
        (2.0, bool(_DATE.fullmatch(tokens[-1]))),
        (2.5, tokens[0][0].isdigit() or letters[0] == "C" or (is_single and 2 * counted > len(mentions))),  # "mph"
        (1.5, len(tokens[-1]) == 1 and tokens[0].islower()),  # "amplitude X"
        (2.0, all(_is_clipped(chunk, mention) for mention in mentions)),
    )
    return sum(penalty for penalty, applies in faults if applies)


def _is_clipped(chunk: Chunk, mention: Mention) -> bool:
    """Part of a longer name, as "Special Times" is of "These Are Special Times"."""
    tokens, (_, start, end) = chunk.tokens[mention.sentence], mention
    goes_on = end < len(tokens) and tokens[end - 1][0].isupper() and tokens[end].istitle()
    return goes_on or (start > 1 and tokens[start][0].isupper() and tokens[start - 1].istitle())
