"""English words that point at something said before."""

from collections.abc import Sequence

from gistmap.language.syntax import Parse

_POINTING = frozenset(
    "this these here theirs afterwards latter aforementioned i me my figure table above below following".split()
)
_COMPARING = frozenset("another other others same similar such both either else further additional".split())
PRONOUNS = {
    **dict.fromkeys(("it", "its", "it's"), "thing"),
    **dict.fromkeys(("he", "him", "his", "she", "her"), "person"),
    **dict.fromkeys(("they", "them", "their", "they're"), "plural"),
}


def can_stand_for(parse: Parse, noun: int, pronoun: str) -> bool:
    if PRONOUNS.get(parse.words[noun]) == PRONOUNS[pronoun]:
        return True
    is_name = parse.tags[noun] == "NNP"
    is_plural = parse.tags[noun] == "NNS" or bool(parse.under(noun, "conj"))
    if PRONOUNS[pronoun] == "plural":
        return is_plural or (is_name and parse.words[noun].endswith("s"))
    if PRONOUNS[pronoun] == "person":
        return is_name and not is_plural and not parse.under(noun, "det")
    return parse.is_noun(noun) and not is_plural


def dangles(parse: Parse, words: Sequence[int], about: int | None) -> bool:
    """Whether one of `words` points at something that is neither among them nor the phrase that they are about."""
    for place, word in enumerate(words):
        text, role = parse.words[word], parse.roles[word]
        nouns = [w for w in words[:place] if parse.is_noun(w) and parse.roles[w] != "compound"]
        following = parse.words[word + 1] if word + 1 < len(parse.words) else ""
        noun = parse.words[parse.heads[word]]
        if role == "det" and any(parse.words[other] == noun for other in nouns):
            continue  # "An antigen binds to cells that know that antigen."
        if text in _POINTING and role != "prep" and (text != "i" or parse.tags[word] == "PRP"):
            if text not in ("figure", "table") or parse.tokens[word].istitle() or following[:1].isdigit():
                return True
        elif text in ("that", "those", "that's"):
            is_relative = bool(place) and (role == "mark" or parse.roles[parse.heads[word]] == "relcl")
            if not is_relative and not parse.under(word, "prep", "relcl", "acl"):
                return True
        elif text == "there" and role != "expl":
            return True
        elif text in _COMPARING and not nouns and about is None:
            if following not in ("as", "than") and role != "preconj":
                return True
        elif text == "such" and following != "as" and following != "that":
            return True
        elif text in ("each", "some", "many", "most", "one", "all", "two", "none") and role.startswith("nsubj"):
            if not nouns and not parse.under(word, "prep"):
                return True
        elif text in PRONOUNS:
            verb = next((above for above in parse.above(word) if parse.is_verb(above)), word)
            own_subject = {w for subject in parse.under(verb, "nsubj", "nsubjpass") for w in parse.subtree(subject)}
            is_possessive = role == "poss"
            # An object pronoun seldom stands for the subject of its own verb.
            is_own = about is not None and (is_possessive or (role.startswith("nsubj") and bool(place)))
            others = [n for n in nouns if is_possessive or n not in own_subject]
            antecedents = [*others, about] if is_own and about is not None else others
            if not any(can_stand_for(parse, noun, text) for noun in antecedents):
                return True
    return False
