"""The label of a link: the words on the dependency path from the subject's verb to the other phrase.

It includes the dependents that those words need. A statement that would lose its sense when shortened gets no label.
"""

import re
from collections.abc import Iterator

from gistmap.language.agreement import article
from gistmap.language.predicates import BE, NEGATIVE, Predicate, is_asserted
from gistmap.language.syntax import Parse, Span

LONGEST = 8  # Words in a label.
_FUNCTION_WORDS = ("aux", "auxpass", "neg", "prt", "det", "predet", "mark")
_MODIFIERS = ("amod", "compound", "nummod", "nmod", "poss")
_COMPLEMENTS = ("dobj", "attr", "acomp", "oprd", "dative")
_DISCOURSE_ADVERBS = frozenset(
    "also then thus therefore hence however similarly now already actually simply just still again first finally too "
    "so really".split()
)
_DEICTIC = frozenset("this these those it they them he she him we us you your our i here there such above".split())
_DISCOURSE_NOUN = re.compile(
    r"figure|table|example|chapter|section|contrast|addition|fact|turn|general|result|instance|course"
)
# These verbs say nothing, or something else, when they keep only their object.
_NEEDS_COMPLEMENT = re.compile(
    r"(?:make|give|keep|allow|let|put|take|bring|enable|prevent|get|set|place|turn|hold|leave|consider|call|tell)s?|"
    r"made|gave|kept|allowed|took|brought|prevented|held|left|considered|told|enabled|"
    r"(?:associat|equat|compar)e[sd]?|(?:ask|return|push)(?:e?s|ed)?"
)
_STOPPING = re.compile(r"(?:prevent|prohibit|block|keep|stop|bar)(?:s|[pr]?ed)?|kept")  # "keeps water from freezing"
_OBJECT_CONTROL = re.compile(
    r"forb[ia]de?s?|(?:requir|urg|forc|caus|encourag|persuad|enabl)e[sd]?|(?:ask|order|allow|want)(?:s|ed)?"
)


def link_label(
    parse: Parse, predicate: Predicate, path: list[int], end: int, span: Span
) -> tuple[tuple[str, ...], float] | None:
    """The label's words and their confidence. `path` leads to the token `end`, which heads the phrase `span`."""
    if not (path or predicate.lead) or _DISCOURSE_NOUN.fullmatch(parse.words[end]) or not is_asserted(parse, end):
        return None
    chosen = {
        token
        for step, onward in zip(path, [*path[1:], end], strict=False)
        for token in _needed(parse, step, onward, step == predicate.top)
    }
    extra = outer_modifiers(parse, end, span)
    if any(parse.tags[token] in ("NNP", "PUNCT") for token in extra):  # "Eastern" is part of the name.
        return None
    chosen |= {*extra, *(t for t in parse.under(end, "det", "neg") if parse.words[t] in ("a", "an", "no", "not"))}
    tokens = sorted(token for token in chosen if parse.tags[token] != "PUNCT")
    words = (*predicate.lead, *(_cased(parse, token) for token in tokens))
    if not _reads_alone(words) or (predicate.lead and "called" in words):
        return None
    if _is_misparsed(parse, path, end, span, chosen) or _is_cut_short(parse, path, end, chosen):
        return None
    stretch = range(max(0, min([*tokens, predicate.top]) - 2), span[0])
    if any(NEGATIVE.fullmatch(parse.words[token]) and token not in chosen for token in stretch):
        return None
    if any(_DISCOURSE_NOUN.fullmatch(parse.words[token]) and parse.roles[token] == "pobj" for token in tokens):
        return None
    if words in (("are",), ("were",)) and (parse.roles[end] == "conj" or parse.under(end, "conj")):
        words = ("include",) if words == ("are",) else ("included",)  # "The metalloids are boron and silicon."
    if (last := len(words) - len(extra) - 1) >= 0 and words[last] in BE:
        words = (*words[: last + 1], *_article_after_be(parse, end, span, extra), *words[last + 1 :])
    sureness = predicate.worth * min(parse.sureness[token] for token in (*path, end))
    sureness *= completeness(parse, end, span) * (0.75 if extra else 1) * 0.95 ** max(0, len(words) - 2)
    return words, sureness * (0.85 if parse.roles[end] == "conj" else 1)


def _cased(parse: Parse, token: int) -> str:
    """Names keep their capitals, and so does "British". The first word of a sentence does not."""
    keeps_case = parse.tags[token] == "NNP" or (token > 0 and (parse.is_noun(token) or parse.tags[token] == "JJ"))
    return parse.tokens[token] if keeps_case else parse.words[token]


def _article_after_be(parse: Parse, noun: int, span: Span, extra: list[int]) -> tuple[str, ...]:
    """The article of the object of "be": "the nerve that moves the tongue" becomes "a nerve" without its clause."""
    found = {parse.words[token] for token in parse.under(noun, "det")}
    is_superlative = any(parse.words[token] == "most" for token in parse.subtree(noun))
    if "the" in found and completeness(parse, noun, span) == 1 and not is_superlative:
        return ("the",)
    if parse.tags[noun] != "NN" or found.isdisjoint(("the", "this")):
        return ()
    return (article(parse.tokens[min([*extra, span[0]])]),)


def _reads_alone(words: tuple[str, ...]) -> bool:
    """Whether the label is short, and refers to nothing outside the link."""
    is_deictic = not _DEICTIC.isdisjoint(words) or " that of" in " ".join(words)
    return 0 < len(words) <= LONGEST and not is_deictic and words[0] != "to" and {"except", ","}.isdisjoint(words)


def _is_misparsed(parse: Parse, path: list[int], end: int, span: Span, chosen: set[int]) -> bool:
    """Whether the chosen words and the phrase are in an order that no label and its object could have."""
    tokens = [token for token in chosen if parse.tags[token] != "PUNCT"]
    if parse.roles[end] == "dative" or any(token >= span[0] for token in tokens):
        return True
    if parse.roles[end] != "conj" and parse.words[span[1] : span[1] + 1] == ["and"] and parse.tags[span[1] - 1] == "JJ":
        return True  # "red" of "red and white cells"
    if path and parse.is_verb(path[-1]) and not set(tokens).isdisjoint(parse.under(path[-1], "dobj")):
        return True  # Two objects with nothing between them.
    if any(parse.tags[token] == "CC" and token + 1 not in chosen and token + 1 != span[0] for token in tokens):
        return True  # "sits below and to"
    return any(parse.is_noun(t) and parse.tokens[t + 1] == "," and t + 2 in chosen for t in tokens)


def _needed(parse: Parse, token: int, onward: int, is_first: bool) -> Iterator[int]:
    """A word of the path, and the dependents that it needs."""
    yield token
    subject = max(parse.under(token, "nsubj", "nsubjpass"), default=token - 3)
    for child in parse.under(token):
        role, word, below = parse.roles[child], parse.words[child], parse.subtree(child)
        if onward in below:
            continue
        is_manner = role == "advmod" and word not in _DISCOURSE_ADVERBS and (child > subject or not is_first)
        is_fronted = not is_first and child < token and role in ("nsubj", "nsubjpass", "prep", "dobj", "expl")
        is_stranded = role == "prep" and child == token + 1 and len(below) == 1  # "referred to as"
        completes = (role in _COMPLEMENTS and token < child) or (role == "prep" and word == "of") or is_stranded
        if role in _FUNCTION_WORDS and not (is_first and role == "mark"):
            yield child
        elif role in _MODIFIERS or is_fronted or (child < onward and (is_manner or completes)):
            yield from below


def _is_cut_short(parse: Parse, path: list[int], end: int, chosen: set[int]) -> bool:
    is_half = any(
        parse.words[t] in ("between", "among")
        and (parse.tags[end] != "NNS" or parse.under(parse.under(t)[0], "conj") or t != path[-1])
        for t in path
    )
    if is_half or parse.words[end + 1 : end + 2] == ["'"]:
        return True
    for token in (*path, end):
        word = parse.words[token]
        left_out = [c for c in parse.under(token) if c > token and c not in chosen and end not in parse.subtree(c)]
        roles, words = {parse.roles[child] for child in left_out}, {parse.words[child] for child in left_out}
        if "than" in words or (_OBJECT_CONTROL.fullmatch(word) and "to" in parse.words[end:]):
            return True
        keeps_from = "from" in map(parse.words.__getitem__, chosen)
        if _STOPPING.fullmatch(word) and "from" in parse.words[end:] and not keeps_from:
            return True
        if parse.is_verb(token) and word not in BE:
            lacking, is_last = roles & {*_COMPLEMENTS, "xcomp", "ccomp"}, [token] == path[-1:]
            is_used_for = lacking == {"xcomp"} and parse.tags[token] == "VBN"
            if "as" in words or (lacking and not is_used_for):
                return True
            if is_last and _NEEDS_COMPLEMENT.fullmatch(word) and roles & {"prep", "advmod"}:
                return True
    return False


def outer_modifiers(parse: Parse, noun: int, span: Span) -> list[int]:
    """The words that describe the noun and are not in its span."""
    tokens = (token for child in parse.under(noun, *_MODIFIERS) for token in parse.subtree(child))
    return [t for t in tokens if not span[0] <= t < span[1] and parse.words[t] not in ("its", "their", "most", "all")]


def completeness(parse: Parse, noun: int, span: Span, used: int | None = None) -> float:
    """A weight below 1 if later words restrict the noun: "the rate of diffusion" is not any rate."""
    worth = 1.0
    for child in parse.under(noun, "prep", "relcl", "acl"):
        start = min(parse.subtree(child))
        if start >= span[1] and child != used and parse.tags[start - 1] != "PUNCT":
            is_definite = any(parse.words[token] == "the" for token in parse.under(noun, "det"))
            worth *= 0.3 if parse.words[child] in ("of", "between") else 0.6 if is_definite else 0.8
    return worth
