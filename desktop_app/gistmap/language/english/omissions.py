"""Which phrases of an English clause can be left out without changing what it claims."""

import re

from gistmap.language.syntax import Parse

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
MARKS = frozenset([*',;:.!?—–-“”"…', "--"])
NEGATION = re.compile(r"not|no|never|neither|nor|none|cannot|rarely|seldom|hardly|without|few|\w+n't")
# Under these words a phrase narrows the claim, so leaving it out would claim more than the author did.
_LIMITING = re.compile(
    r"only|all|every|any|most|least|more|less|fewer|too|enough|same|first|second|last|main|best|worst|"
    r"(?!inter|prot|conqu|requ|cont|harv|for|t|w|r|gu)[a-z]{3,}est"
)
_CONNECTIVE = re.compile(
    r"however|also|thus|therefore|then|moreover|furthermore|hence|instead|indeed|additionally|similarly|likewise|"
    r"consequently|nevertheless|nonetheless|conversely|meanwhile|too|for (?:example|instance)|as a result|of course|"
    r"(?:in|by) (?:fact|addition|contrast|comparison|turn|other words|short|summary|essence)|on the other hand|"
    r"as (?:its|the|their) name \w+"
)
_OPENING_CONNECTIVE = re.compile(
    r"and|but|yet|so|still|now|again|next|finally|(?:first|second|third|fourth|last)(?:ly)?|specifically|rather|well|"
    r"(?:un)?fortunately|interestingly|importantly|as (?:you|we|noted|mentioned|discussed|described|shown)\b.*"
)
_BACKGROUND = ("because", "although", "though", "whereas", "while", "since", "so")
_COMPLEMENTS = (
    "of",
    "than",
    "as",
    "between",
    "per",
    "versus",
    "except",
    "without",
    "until",
    "only",
    "according",
    "to",
    "from",
    "into",
)
_ILLUSTRATING = ("such", "including", "like", "especially", "particularly")
_CONTRASTING = re.compile(r"(?:un)?like|despite|besides|contrary|because|due|in (?:addition|contrast|spite)|along with")


def phrase(parse: Parse, head: int) -> set[int]:
    """The words under `head`, less brackets, connectives and other clauses of the sentence."""
    words = [head]
    for word in words:
        words += (child for child in parse.under(word) if not is_aside(parse, child))
    dropped = (c for word in words for c in parse.under(word, "conj") if is_aside(parse, c))
    return set(words).difference(*(conjunction_before(parse, clause) for clause in dropped))


def is_aside(parse: Parse, word: int) -> bool:
    role, head = parse.roles[word], parse.heads[word]
    if role == "aside" or parse.words[word] in MARKS:
        return not parse.under(word) or role == "aside" or all(parse.roles[w] == "aside" for w in parse.under(word))
    if role == "ccomp":  # The parser hangs a clause before a comma from the one after it, as it does reported speech.
        is_complete = any(w > head for w in parse.under(head, "dobj", "attr", "acomp", "prep", "agent"))
        is_speech = re.match("sa[iy]|wr[io]te|t[eo]l|argu|claim|explain|add|not|declar", parse.words[head])
        return word < head and is_complete and not is_speech and bool(parse.under(head, *SUBJECTS))
    if role == "conj":
        return bool(parse.under(word, *SUBJECTS)) and parse.roles[head] == "ROOT" and is_separate_clause(parse, word)
    if role not in ("advmod", "prep", "cc", "advcl", "dep") or not parse.is_verb(head):
        return False
    words = sorted(parse.subtree(word))
    text = " ".join(parse.words[w] for w in words if parse.words[w] not in MARKS)
    is_opening = all(word < subject for subject in parse.under(head, *SUBJECTS) or [0])
    return bool(_CONNECTIVE.fullmatch(text) or (is_opening and _OPENING_CONNECTIVE.fullmatch(text)))


def is_separate_clause(parse: Parse, verb: int) -> bool:
    """Whether a verb after "and" or "but" makes a claim of its own, and the verb before it does too."""
    first = parse.heads[verb]
    joiners = {parse.words[w] for word in (first, verb) for w in parse.under(word, "cc", "preconj")}
    if not parse.is_verb(verb) or not parse.is_verb(first) or not joiners <= {"and", "but", "yet", "so"}:
        return False
    if parse.under(verb, *SUBJECTS):
        return True
    has_complement = any(first < w < verb and parse.roles[w] not in ("punct", "cc") for w in parse.under(first))
    return has_complement and not any(NEGATION.fullmatch(parse.words[w]) for w in parse.under(first))


def conjunction_before(parse: Parse, word: int) -> set[int]:
    head = parse.heads[word]
    return set([w for w in parse.under(head, "cc") if head < w < word][-1:] if parse.roles[word] == "conj" else ())


def is_set_off(parse: Parse, word: int) -> bool:
    """Whether a comma or a dash comes before the phrase."""
    first = min((w for w in parse.subtree(word) if parse.words[w] not in MARKS), default=0)
    return first > 0 and parse.words[first - 1] in (",", "—", "--", ":")


def optional_phrases(parse: Parse, top: int, words: set[int]) -> dict[int, bool]:
    """The heads of the phrases among `words` that may go, in order, and whether each may go only from the end."""
    denial = min((word for word in words if NEGATION.fullmatch(parse.words[word])), default=len(parse.words))
    optional = {}
    for word in sorted(words - {top}):
        if _is_comment(parse, word):
            optional[word] = False
        elif (_is_detail(parse, word) and top < word < denial) or (_is_past_setting(parse, word) and denial > top):
            way = list(parse.above(word))[1:]
            if not any(_is_closed(parse, above, word) for above in (way[: way.index(top)] if top in way else ())):
                optional[word] = word > top
    return optional


def comments(parse: Parse, words: set[int]) -> list[int]:
    return [word for word in words if _is_comment(parse, word)]


def _is_comment(parse: Parse, word: int) -> bool:
    """Whether the phrase adds a claim of its own, which the rest does not need."""
    role, head = parse.roles[word], parse.heads[word]
    if role not in ("conj", "relcl", "acl", "appos", "prep", "advcl"):
        return False
    first = parse.words[min((w for w in parse.subtree(word) if parse.words[w] not in MARKS), default=word)]
    if role == "conj":
        is_in_claim = all(parse.roles[w] in ("ROOT", "conj") for w in parse.above(head))
        return is_in_claim and is_separate_clause(parse, word)
    if role == "prep":
        if word < head:
            return parse.is_verb(head) and bool(_CONTRASTING.match(" ".join(parse.words[min(parse.subtree(word)) :])))
        return first in _ILLUSTRATING and is_set_off(parse, word)
    if role == "advcl":
        is_participle = parse.tags[word] in ("VBG", "VBN") and first in (parse.words[word], "thus", "thereby")
        is_participle &= first not in ("depending", "assuming", "given", "provided", "compared", "holding")
        is_denied = first == "because" and any(NEGATION.fullmatch(parse.words[w]) for w in parse.under(head))
        is_apart = is_set_off(parse, word) or word < head or first in ("because", "whereas", "while")
        return is_apart and (is_participle or first in _BACKGROUND) and not is_denied
    if role == "appos":  # The parser takes some lists for appositions, and what a colon announces is needed.
        is_listed = bool(parse.under(word, "conj", "appos")) or parse.roles[head] in ("appos", "conj")
        after = [parse.words[w] for w in range(max(parse.subtree(word)) + 1, len(parse.words)) if parse.words[w] != ","]
        is_listed |= after[:1] in (["and"], ["or"]) and bool(parse.under(head, "conj"))
        is_name = parse.tags[word] == "NNP" != parse.tags[head]  # "The ship, the Laconia" is not just "the ship".
        return is_set_off(parse, word) and not is_listed and not is_name and ":" not in parse.words[head:word]
    return is_set_off(parse, word)


def _is_detail(parse: Parse, word: int) -> bool:
    """Whether the phrase only says more of something that the clause would still be true of."""
    role, head, opener = parse.roles[word], parse.heads[word], parse.words[min(parse.subtree(word))]
    if role not in ("prep", "agent", "relcl", "acl", "advcl") or word < head:
        return False
    earlier = [w for w in parse.under(head) if head < w < word and parse.roles[w] not in ("punct", "aside")]
    is_limited = any(_LIMITING.fullmatch(parse.words[w]) for w in parse.under(head) if w != word)
    if (role == "prep" and opener in _COMPLEMENTS) or any(parse.words[w] == "that" for w in parse.under(word, "mark")):
        return False
    if parse.is_noun(head):
        before = [w for w in parse.under(head) if w < head]
        if parse.tags[head] == "NNP" or opener in _ILLUSTRATING or any(parse.words[w] != "of" for w in earlier):
            return True
        if role != "prep" and _is_definite(parse, head):  # "The amount of air that is left" is no other amount.
            return False
        # "The rules" and "goals" mean little without "that we should keep" and "that they think good".
        is_definite = any(parse.words[w] in ("the", "those") for w in before)
        is_described = bool(earlier) or any(parse.roles[w] in ("amod", "compound", "poss") for w in before)
        is_bare = (is_definite and not earlier) or not is_described
        return not is_limited and not (is_bare and (role != "prep" or is_definite))
    complements = {parse.roles[w] for w in earlier} & {"dobj", "prep", "agent", "xcomp", "attr", "acomp"}
    if not parse.is_verb(head) or is_limited or not complements:
        return False
    if role == "advcl":  # A purpose, or when something happened that did happen.
        return opener in ("to", "in") or (is_past(parse, head) and opener in ("when", "after", "as", "before", ","))
    return True


def _is_definite(parse: Parse, noun: int) -> bool:
    """Whether it, or the noun that it follows with "of", has "the"."""
    if any(parse.words[word] == "the" for word in parse.under(noun, "det")):
        return True
    above = parse.heads[noun]
    return parse.words[above] == "of" and parse.heads[above] < above < noun and _is_definite(parse, parse.heads[above])


def _is_past_setting(parse: Parse, word: int) -> bool:
    """What happened "in Rome" did happen. What happens "in plants" may not happen elsewhere."""
    head = parse.heads[word]
    is_opening = parse.roles[word] in ("prep", "advcl", "npadvmod", "advmod") and word < head
    if not is_opening or not all(word < subject for subject in parse.under(head, *SUBJECTS) or [0]):
        return False
    opener = parse.words[min(parse.subtree(word))]
    is_setting = opener in ("in", "on", "at", "when", "after", "during", "following", "with", "upon", "once")
    is_setting |= opener == "by" and any(parse.tags[w] == "CD" for w in parse.subtree(word))  # Not "by some accounts".
    is_denied = any(
        NEGATION.fullmatch(parse.words[w]) or _LIMITING.fullmatch(parse.words[w]) for w in parse.under(head)
    )
    return is_past(parse, head) and not is_denied and (is_setting or parse.words[word] in ("later", "soon"))


def is_past(parse: Parse, verb: int) -> bool:
    return any(parse.tags[word] == "VBD" for word in (verb, *parse.under(verb, "aux", "auxpass")))


def _is_closed(parse: Parse, above: int, word: int) -> bool:
    """A subject and a condition are whole or nothing, and so is a list up to its last member."""
    is_listed = parse.is_noun(above) and any(member > word for member in parse.under(above, "conj"))
    is_condition = parse.roles[above] == "advcl" and parse.words[min(parse.subtree(above))] != "to"
    return is_listed or is_condition or parse.roles[above] in (*SUBJECTS, "ccomp")
