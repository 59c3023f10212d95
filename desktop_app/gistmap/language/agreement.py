"""Number agreement between a link's label and its concepts, which the map may show as singular or plural."""

import re
from collections.abc import Sequence

_PLURALS = {"is": "are", "was": "were", "has": "have", "does": "do", "doesn't": "don't", "isn't": "aren't"}
_SINGULARS = {plural: singular for singular, plural in _PLURALS.items()}
_SIBILANT = re.compile(r"(?:ss|x|ch|sh|zz|o|[^aeo]cus)$")
_VOWEL = re.compile(r"(?i:(?!eu|uni|us[eu]|ut[ei]|ur[ae]|one)[aeiou]|hour|honest)|[FHLMNRSX](?![a-z])")
_MISTAGGED_PLURAL = re.compile(
    r"(?:ae|(?:[Bb]acteri|[Cc]ili|chondri|gli|gangli|stomat|flagell|criteri|phenomen|sporangi|\batri|\bspectr)a"
    r"|(?:stimul|glomerul|alveol|nucleol|vill|bacill|\bpil|nucle|[Ff]ung|cocc|bronch|radi)i|(?:ean|ian|ican|ist|crat)s)$"
)


def agreeing(
    words: Sequence[str],
    verb: tuple[int, str] | None,
    *,
    subject_plural: bool,
    object_plural: bool,
    describers: int = 0,
) -> str:
    """`verb` is the place and the tag of the verb that agrees with the subject. The last words may be `describers`."""
    fitted = list(words)
    if verb:
        place, tag = verb
        fitted[place] = _plural(words[place], tag) if subject_plural else _singular(words[place], tag)
    lead, rest = fitted[: len(fitted) - describers], fitted[len(fitted) - describers :]
    if object_plural and (lead[-1:] in (["a"], ["an"]) or fitted == ["is"]):
        lead = ["is", "one", "of", "the"] if lead[:-1] in ([], ["is"]) else lead[:-1]
    return " ".join(lead + rest)


def article(word: str) -> str:
    return "an" if _VOWEL.match(word) else "a"


def looks_plural(noun: str) -> bool:
    """The plurals that the tagger takes for singulars: Latin and Greek ones, and those of peoples and parties."""
    return bool(_MISTAGGED_PLURAL.search(noun))


def with_can(words: Sequence[str], verb: tuple[int, str] | None) -> tuple[str, ...] | None:
    """Turns "absorbs" into "can absorb". The past and the negative have no such form."""
    if verb is None or any(word in ("not", "never", "no", "cannot") or word.endswith("n't") for word in words):
        return None
    place, tag = verb
    if words[place] in ("can", "may", "include", "includes"):
        return tuple(words)
    plain = _plural(words[place], tag)
    if plain not in ("are", "have") and (tag not in ("VB", "VBZ") or plain == "do"):
        return None
    return *words[:place], "can", "be" if plain == "are" else plain, *words[place + 1 :]


def _plural(verb: str, tag: str) -> str:
    if verb in _PLURALS or tag != "VBZ":
        return _PLURALS.get(verb, verb)
    if verb.endswith("ies") and len(verb) > 4:
        return verb[:-3] + "y"
    return verb[:-2] if verb.endswith("es") and _SIBILANT.search(verb[:-2]) else verb.removesuffix("s")


def _singular(verb: str, tag: str) -> str:
    if verb in _SINGULARS or verb in _PLURALS or tag != "VB":
        return _SINGULARS.get(verb, verb)
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if _SIBILANT.search(verb) else "s")
