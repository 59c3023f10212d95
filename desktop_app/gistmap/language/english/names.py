"""When two English proper names stand for one thing."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

# "East Germany" is not "Germany", as "Woodrow Wilson" is "Wilson".
_REGION = re.compile(
    r"(?:North|South|East|West)\w*|New|Old|Great|Upper|Lower|Central|Latin|Nazi|Soviet|\w+(?:ish|ese|an)"
)


def full_names(
    names: Mapping[str, Sequence[str]], bare: Collection[str], weights: Mapping[str, float]
) -> dict[str, str]:
    """By key, the full name for each surname and each row of initials that has just one.

    `names` has the words of each name. Those in `bare` stand somewhere with no article, as a person's does.
    """
    by_surname, by_initials = defaultdict(list), defaultdict(list)
    for key, words in names.items():
        if len(words) > 1 and all(word[0].isupper() or word == "of" for word in words):
            by_initials["".join(word[0] for word in words if word != "of")].append(key)
            if "of" not in words and not _REGION.fullmatch(words[0]):
                by_surname[words[-1]].append(key)
    found: dict[str, str] = {}
    for key, words in names.items():
        if len(words) == 1 and words[0].isupper():
            rivals = by_initials[words[0].replace(".", "")]
        elif len(words) == 1 and key in bare:
            rivals = by_surname[words[0]]
        else:
            continue
        # "President Woodrow Wilson" and "Woodrow Wilson" agree. Theodore and Franklin Roosevelt do not.
        fullest = max(rivals, key=len, default="")
        if rivals and all(set(names[rival]) <= set(names[fullest]) for rival in rivals):
            best = max(rivals, key=lambda rival: (len(names[rival]) == 2, weights[rival]))
            found |= dict.fromkeys((key, *rivals), best)
    return found
