"""Fitting a label's verb and article to the concepts as the map spells them, which may be the other number."""

import re
from collections.abc import Sequence

_PLURALS = {"is": "are", "was": "were", "has": "have", "does": "do", "doesn't": "don't", "isn't": "aren't"}
_SINGULARS = {plural: singular for singular, plural in _PLURALS.items()}
_HISSING = re.compile(r"(?:ss|x|ch|sh|zz|o|[^aeo]cus)$")


def agreeing(words: Sequence[str], verb: tuple[int, str] | None, *, subject_plural: bool, object_plural: bool) -> str:
    """`verb` is the place and the tag of the verb that agrees with the subject."""
    fitted = list(words)
    if verb:
        place, tag = verb
        fitted[place] = _plural(words[place], tag) if subject_plural else _singular(words[place], tag)
    if object_plural and fitted[-1] in ("a", "an"):
        fitted.pop()
    if fitted == ["is"] and object_plural:
        return "is one of the"
    return " ".join(fitted)


def possible(words: Sequence[str], verb: tuple[int, str] | None) -> tuple[str, ...] | None:
    """ "absorbs" as "can absorb". The past and the negative have no such form."""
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
    return verb[:-2] if verb.endswith("es") and _HISSING.search(verb[:-2]) else verb.removesuffix("s")


def _singular(verb: str, tag: str) -> str:
    if verb in _SINGULARS or verb in _PLURALS or tag != "VB":
        return _SINGULARS.get(verb, verb)
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if _HISSING.search(verb) else "s")
