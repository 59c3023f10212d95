"""The ways to shorten an English sentence by whole phrases, so that what is left is grammatical and still true."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from gistmap.language.english import omissions
from gistmap.language.english.antecedents import dangles
from gistmap.language.english.omissions import MARKS, NEGATION, SUBJECTS, is_set_off, phrase
from gistmap.language.syntax import Parse

SHORT, LONGEST = 12, 20  # In words. A long cut leaves out only what is set off from its clause.
MOST_OPTIONAL, MOST_OMITTED = 9, 3  # Phrases of one clause. Their combinations would otherwise grow without bound.
# What a cut is to the phrase that it reads on from. A clause stands alone, and an item is a whole line of a list.
FORMS = ("clause", "predicate", "description", "definition", "apposition", "relative", "setting", "item")

YEAR = re.compile(r"1\d{3}s?|20\d\ds?|centur(?:y|ies)|bce?")

_ARTICLES = ("the", "a", "an")
_COPULAS = ("is", "are", "was", "were")
_NAMING = re.compile(r"call(?:s|ed)?|term(?:s|ed)?|named|known|referred")
_NAMED = re.compile(r"(?:called|termed|known as|referred to as)(?: the| an?)?(?: “)?$")
_INITIALS = re.compile(r"[a-z](?:\.[a-z])+")
_NOMINAL = ("NN", "NNS", "NNP", "JJ", "CD")
_DEFINING = re.compile(r"refers?|defined|means?|describes?")
_SHOWING = re.compile(r"note|recall|remember|notice|tells|show(?:s|ed)?|means|know|reveal(?:s|ed)?")
_SETTINGS = ("in", "during", "under", "within", "according")
_CONDITIONS = ("if", "unless", "suppose", "assume", "assuming", "imagine", "except", "respectively")


@dataclass(frozen=True)
class Cut:
    words: tuple[int, ...]
    form: str
    head: int
    about: int | None  # The head of the phrase that the cut reads on from, and leaves out.
    omitted: tuple[int, ...] = ()  # The heads of the optional phrases that it leaves out.


def cuts_of(parse: Parse) -> list[Cut]:
    if "?" in parse.words[-2:] or parse.tokens[0] == "where":  # The second goes on from a formula.
        return []
    found: dict[tuple[tuple[int, ...], int | None], Cut] = {}
    for whole in (*_of_clauses(parse), *_of_nouns(parse), *_of_namings(parse), *_of_brackets(parse)):
        for cut in _shortenings(parse, whole):
            found.setdefault((cut.words, cut.about), cut)
    return list(found.values())


def length(parse: Parse, words: Iterable[int]) -> int:
    return sum(parse.tokens[word][-1].isalnum() or len(parse.tokens[word]) > 2 for word in words)


def _of_clauses(parse: Parse) -> Iterator[Cut]:
    for verb in range(len(parse.tokens)):
        if not _is_asserted(parse, verb):
            continue
        shared = _shared(parse, verb)
        subjects = [word for word in (*parse.under(verb), *shared) if parse.roles[word] in SUBJECTS]
        if len(subjects) != 1 or subjects[0] > verb:
            continue
        subject = subjects[0]
        words = phrase(parse, verb).union(*(phrase(parse, word) for word in shared)) - set(parse.under(verb, "mark"))
        words -= {min(words)} if parse.roles[verb] == "advcl" and parse.words[min(words)] == "when" else set()
        if not any(parse.tags[w] in ("VB", "VBZ", "VBD", "MD") for w in (verb, *parse.under(verb), *shared)):
            continue
        yield _cut(words, "clause", verb, None)
        if parse.roles[subject] != "expl":
            yield from _of_predicate(parse, verb, subject, words - phrase(parse, subject))
        for opening in (word for word in (*parse.under(verb), *shared) if word < subject):
            if parse.words[opening] in _SETTINGS:
                place = next((w for w in parse.subtree(opening) if parse.roles[w] == "pobj"), None)
                if place is not None:
                    yield _cut(words - phrase(parse, opening), "setting", verb, place)


def _is_asserted(parse: Parse, verb: int) -> bool:
    """Whether the author states the clause, and does not only report, suppose or deny it."""
    role, head = parse.roles[verb], parse.heads[verb]
    if not parse.is_verb(verb):
        return False
    if role == "ROOT":
        return True
    if role == "conj":
        return _is_asserted(parse, head) and omissions.is_separate_clause(parse, verb)
    if role == "ccomp":
        is_plain = not any(NEGATION.fullmatch(parse.words[w]) or parse.tags[w] == "MD" for w in parse.under(head))
        is_shown = is_plain and verb > head and bool(_SHOWING.fullmatch(parse.words[head]))
        return parse.roles[head] == "ROOT" and (is_shown or omissions.is_aside(parse, verb))
    if role != "advcl" or parse.roles[head] != "ROOT":
        return False
    opener = parse.words[min(parse.subtree(verb))]
    has_happened = opener in ("when", "after") and omissions.is_past(parse, verb) and omissions.is_past(parse, head)
    has_happened &= any(YEAR.fullmatch(parse.words[word]) for word in parse.subtree(verb))  # Else it is just a setting.
    return has_happened or opener in ("although", "whereas", "though", "while") or (opener == "because" and verb < head)


def _shared(parse: Parse, verb: int) -> list[int]:
    """What a second verb takes from the first: "In 1831, he | may have | written books and | founded a paper"."""
    if parse.roles[verb] != "conj":
        return []
    first = parse.heads[verb]
    before = [
        w for w in (*_shared(parse, first), *parse.under(first)) if w < first and not omissions.is_aside(parse, w)
    ]
    subject = next((word for word in before if parse.roles[word] in SUBJECTS), -1)
    if parse.under(verb, *SUBJECTS):
        has_opening = parse.under(verb)[0] < parse.under(verb, *SUBJECTS)[0]
        is_contrast = any(parse.words[word] in ("but", ";", "yet") for word in range(first, verb))
        is_apart = (has_opening and is_contrast) or omissions.is_past(parse, verb)
        return [] if is_apart else [w for w in before if w < subject and parse.roles[w] != "ccomp"]
    is_hedged = any(parse.tags[word] == "MD" for word in before) and parse.tags[verb] != "VBZ"
    has_modal = any(
        parse.tags[word] in ("MD", "VBZ", "VBD") or parse.words[word] in ("are", "have", "do")
        for word in parse.under(verb, "aux", "auxpass")
    )
    is_finite = has_modal or (parse.tags[verb] in ("VBZ", "VBD") and not is_hedged)
    return [word for word in before if word <= subject or not is_finite]


def _of_predicate(parse: Parse, verb: int, subject: int, words: set[int]) -> Iterator[Cut]:
    copulas = {w for w in words if parse.words[w] in _COPULAS and w in (verb, *parse.under(verb, "aux", "auxpass"))}
    is_plain = not any(NEGATION.fullmatch(parse.words[w]) or parse.tags[w] == "MD" for w in parse.under(verb))
    kinds = parse.under(verb, "attr") if verb in copulas else []
    if kinds or (_DEFINING.fullmatch(parse.words[verb]) and is_plain):
        yield _cut(words - copulas, "definition", verb, subject)
    elif copulas and not parse.under(verb, "xcomp", "ccomp", "conj") and parse.tags[verb] != "VBG":
        yield _cut(words - copulas, "description", verb, subject)
    else:
        yield _cut(words, "predicate", verb, subject)
    if not is_plain:
        return
    openings = [word for word in parse.under(verb) if word < subject and word in words]
    if (name := _name_given(parse, verb)) is not None:
        named = subject if parse.roles[subject] == "nsubjpass" else next(iter(parse.under(verb, "dobj")), subject)
        if parse.is_noun(named) and named != name and all(parse.roles[word] == "prep" for word in openings):
            yield _cut(phrase(parse, named), "definition", named, name)
        for clause in openings:  # "When a clot breaks free, it is called an embolus."
            if parse.roles[clause] == "advcl" and parse.words[min(parse.subtree(clause))] == "when":
                yield _cut(phrase(parse, clause), "definition", clause, name)
    if openings:
        return
    for claim in (word for word in parse.under(verb, "ccomp", "advcl") if word > verb):
        opener = min(parse.subtree(claim))
        if parse.words[verb] in ("states", "holds", "says", "means") and parse.roles[claim] == "ccomp":
            yield _cut(phrase(parse, claim) - set(parse.under(claim, "mark")), "definition", claim, subject)
        elif re.fullmatch("occurs?|happens?", parse.words[verb]) and (opener, parse.words[opener]) == (
            verb + 1,
            "when",
        ):
            yield _cut(phrase(parse, claim), "definition", claim, subject)
    for kind in kinds:
        agrees = (parse.tags[subject] == "NNS") == (parse.tags[kind] == "NNS")
        if parse.is_noun(subject) and agrees and not parse.under(kind, "prep", "relcl", "acl", "conj"):
            yield _cut(phrase(parse, subject), "definition", subject, kind)  # "The smallest unit of life is the cell."
        for clause in parse.under(kind, "relcl", "acl"):  # "An enzyme is a protein that | speeds up a reaction."
            if parse.under(kind)[-1] == clause and (told := _relative(parse, clause)):
                yield _cut(told, "relative", clause, subject)


def _name_given(parse: Parse, verb: int) -> int | None:
    """The head of the name in "is called a catalyst" or "known as a catalyst"."""
    if not _NAMING.fullmatch(parse.words[verb]):
        return None
    after_as = (n for w in parse.under(verb, "prep") if parse.words[w] == "as" for n in parse.under(w, "pobj"))
    name = next(iter((*parse.under(verb, "oprd"), *after_as)), None)
    members = [] if name is None else [name, *parse.under(name, "conj")]
    is_one_of_several = any(parse.words[word] == "and" for member in members for word in parse.under(member, "cc"))
    return None if is_one_of_several else name


def _relative(parse: Parse, verb: int) -> set[int]:
    """What a relative clause or a participle says of its noun, without "which is" or "in which"."""
    words = sorted(phrase(parse, verb))
    first, second, *_ = *(parse.words[word] for word in words), "", ""
    if parse.roles[verb] == "acl":
        return set(words) if parse.tags[verb] == "VBN" and _name_given(parse, verb) is None else set()
    if first in ("which", "who", "that") and words[0] in parse.under(verb, *SUBJECTS):
        return set(words[2:] if second in _COPULAS and not parse.under(verb, "conj") else words[1:])
    if (first in ("in", "during", "by", "through") and second == "which") or first == "whereby":
        return set(words[1:] if first == "whereby" else words[2:])
    return set()


def _of_nouns(parse: Parse) -> Iterator[Cut]:
    """What a sentence says of a noun in passing."""
    for word, (noun, role) in enumerate(zip(parse.heads, parse.roles, strict=True)):
        if role not in ("acl", "appos", "relcl") or not parse.is_noun(noun) or word < noun:
            continue
        words = phrase(parse, word)
        top = noun  # "A pad of cartilage called a disc" names the pad.
        while parse.words[above := parse.heads[top]] == "of" and parse.is_noun(parse.heads[above]) and above < top:
            top = parse.heads[above]
        before = {other for other in phrase(parse, top) if other < min(words)}
        follows = all(parse.words[w] in MARKS or parse.roles[w] == "aside" for w in range(noun + 1, min(words)))
        if (name := _name_given(parse, word)) is not None:
            is_last_of_list = parse.roles[top] == "conj" and is_set_off(parse, word)  # The name may be of all of it.
            yield _cut(set() if is_last_of_list else before, "definition", top, name)
        elif not is_set_off(parse, word) or parse.roles[noun] == "conj":
            continue
        elif role == "appos" and not parse.under(word, "conj") and parse.roles[noun] != "appos":
            if parse.words[min(words)] in (*_ARTICLES, "one") and follows:
                yield _cut(words, "apposition", word, noun)
            if (
                parse.tags[noun] != "NNP"
                and len(before) > 3
                and (top == noun or parse.words[min(before)] in ("a", "an"))
            ):  # "A new federal agency, the EPA"
                yield _cut(before, "apposition", top, word)
        elif role != "appos" and follows and (told := _relative(parse, word)):
            is_singular = any(parse.tags[w] == "VBZ" for w in (word, *parse.under(word, "aux", "auxpass")))
            if not (is_singular and parse.tags[noun] == "NNS"):  # Then "which" stands for the whole clause.
                yield _cut(told, "relative", word, noun)


def is_given_name(parse: Parse, start: int, end: int) -> bool:
    """Whether these words are the whole of the name in "called a catalyst" or "known as a catalyst"."""
    lead = " ".join(parse.words[max(0, start - 4) : start])
    goes_on = end < len(parse.words) and (parse.tags[end] in ("NN", "NNP") or parse.words[end] in ("of", "and"))
    return bool(_NAMED.search(lead)) and not goes_on


def _of_namings(parse: Parse) -> Iterator[Cut]:
    """Finds "a pad of cartilage called a disc" by its parts of speech, as the parser often misreads "called"."""
    for word, text in enumerate(parse.words[:-2]):
        if text in ("called", "termed", "known") and word > 1 and parse.is_noun(word - 1):
            start = end = word - 1
            while start and (parse.tags[start - 1] in _NOMINAL or parse.words[start - 1] == "of"):
                start -= 1
            name = word + 1 + (text == "known")
            name += parse.words[name] in _ARTICLES
            if (
                name < len(parse.words)
                and parse.words[start] != "of"
                and (not start or parse.words[start - 1] in _ARTICLES)
            ):
                yield _cut(set(range(start, end + 1)), "definition", end, name)


def _of_brackets(parse: Parse) -> Iterator[Cut]:
    """A gloss, as in "vaqueros (cattle herders)"."""
    for start in range(1, len(parse.words)):
        if parse.words[start] == "(" and parse.roles[start] == "aside" and ")" in parse.words[start:]:
            inside = range(start + 1, parse.words.index(")", start))
            is_reference = any(parse.words[w] in ("see", "e.g", "i.e", "or", "al", ":", "[", ",") for w in inside)
            if parse.is_noun(start - 1) and inside and not is_reference and parse.tokens[inside[0]].islower():
                yield _cut(set(inside), "apposition", inside[-1], start - 1)


def _cut(words: set[int], form: str, head: int, about: int | None) -> Cut:
    return Cut(tuple(sorted(words)), form, head, about)


def _shortenings(parse: Parse, whole: Cut) -> Iterator[Cut]:
    words = set(whole.words)
    only_last = omissions.optional_phrases(parse, whole.head, words)
    optional = list(only_last)[:MOST_OPTIONAL]
    phrases = {h: words & {*parse.subtree(h), *omissions.conjunction_before(parse, h)} for h in optional}
    sizes = {head: length(parse, phrases[head]) for head in optional}
    size = length(parse, words) - (bool(words) and parse.words[min(words)] in _ARTICLES)
    for count in range(MOST_OMITTED + 1):
        for omitted in combinations(optional, count):
            left, details = size - sum(sizes[head] for head in omitted), [head for head in omitted if only_last[head]]
            if not 0 < left <= (SHORT if details else LONGEST):
                continue
            if any(a in phrases[b] or b in phrases[a] for a, b in combinations(omitted, 2)):
                continue
            kept = _punctuated(parse, sorted(words.difference(*(phrases[head] for head in omitted))), whole.form)
            cut = Cut(kept, whole.form, whole.head, whole.about, omitted)
            if _is_sound(parse, cut) and all(_may_go(parse, cut, head, only_last[head]) for head in omitted):
                yield cut


def _may_go(parse: Parse, cut: Cut, head: int, only_last: bool) -> bool:
    if only_last:
        rest = [word for word in cut.words if word > head]
        is_date = 0 < len(rest) < 7 and parse.tags[rest[0]] == "IN" and bool(YEAR.fullmatch(parse.words[rest[-1]]))
        is_last = not rest or (is_date and parse.heads[rest[0]] == cut.head)
        return is_last and not any(parse.words[word] in _CONDITIONS for word in cut.words)
    if parse.roles[head] == "conj":  # "A, B and C" does not become "A, B".
        first = parse.heads[head]
        return parse.roles[first] != "conj" or first not in cut.words or cut.head == first
    if not cut.words[0] < head < cut.words[-1]:
        return True
    # From the middle of a cut, a phrase goes only if marks fence it on both sides.
    resumed = next(word for word in cut.words if word > head and parse.words[word] not in MARKS)
    return is_set_off(parse, head) and parse.words[resumed - 1] in MARKS


def _punctuated(parse: Parse, kept: list[int], form: str) -> tuple[int, ...]:
    """Without a leading article, and with the marks that still stand between its words."""
    words = [word for word in kept if parse.words[word] not in MARKS]
    openers = (*_ARTICLES, "this", "these") if form == "definition" and len(words) > 4 else _ARTICLES
    if len(words) > 2 and parse.words[words[0]] in openers and parse.roles[words[0]] == "det":
        is_amount = parse.words[words[1]] in ("few", "little", "number", "lot", "more", "most")  # "a few" is not "few".
        words = words if is_amount else words[1:]
    result = []
    for word, following in zip(words, [*words[1:], len(parse.words)], strict=False):
        between = [w for w in range(word + 1, following) if parse.roles[w] != "aside"]
        if following < len(parse.words) and all(parse.words[w] in MARKS for w in between):
            result += [word, *between]
            continue
        result.append(word)
        marks = [w for w in between[:2] if parse.words[w] in MARKS and (w == between[0] or w - 1 == between[0])]
        marks = marks if marks and marks[0] == between[0] else []
        result += [
            w
            for w in marks
            if parse.words[w] == "”" or (parse.words[w] == "." and bool(_INITIALS.fullmatch(parse.words[word])))
        ]
        # Of the two commas around a phrase that is left out, one stays only if another such phrase follows.
        is_needed = following < len(parse.words) and (
            parse.words[between[-1]] != "," or parse.tags[following] in ("VBG", "WH")
        )
        if is_needed and marks and parse.words[marks[0]] == ",":
            result.append(marks[0])
    if result and result[0] and parse.words[result[0] - 1] == "“":
        result.insert(0, result[0] - 1)
    return tuple(sorted(result))


def _is_sound(parse: Parse, cut: Cut) -> bool:
    return (
        2 <= length(parse, cut.words) <= LONGEST
        and _is_closed(parse, cut)
        and not _loses_a_frame(parse, cut)
        and not dangles(parse, cut.words, cut.about)
    )


def _is_closed(parse: Parse, cut: Cut) -> bool:
    """Whether it starts and ends as a phrase can, with its brackets and quotation marks in pairs."""
    words = [parse.words[word] for word in cut.words]
    last = next(word for word in reversed(cut.words) if parse.words[word] not in MARKS)
    faults = (
        parse.tags[cut.words[0]] == "CC" or words[0] in ("which", "who", "whose", "(") or words[0].endswith("selves"),
        parse.tags[last] in ("DT", "CC", "TO", "PRP$", "WH", "MD") or parse.words[last] in (*_COPULAS, "as", "than"),
        parse.roles[last] in ("prep", "agent", "poss") or parse.words[last + 1 :] == [":"],
        parse.is_verb(last) and parse.words[last - 1] == ",",  # A list of verbs that has lost its last.
        bool(re.fullmatch(r"\d+ , \d{3}", " ".join(parse.words[last : last + 3]))),  # Half of "26,243".
        ";" in words or (bool(cut.omitted) and not {":", "—", "--"}.isdisjoint(words)),
        words.count('"') % 2 or words.count("“") != words.count("”") or words.count("(") != words.count(")"),
    )
    return not any(faults)


def _loses_a_frame(parse: Parse, cut: Cut) -> bool:
    """Whether it leaves out a condition, a speaker or a reservation that its claim depends on."""
    before = parse.words[: cut.words[0]]
    if before.count("“") > before.count("”") or before.count('"') % 2:
        return True
    if before.count("(") > before.count(")") and before[-1] != "(":
        return True
    for word in set(range(len(parse.words))).difference(cut.words):
        text = parse.words[word]
        is_frame = text in _CONDITIONS or (text == "according" and cut.form != "setting")
        is_frame |= parse.words[max(0, word - 2) : word + 1] == [",", "at", "least"]
        if is_frame and ";" not in parse.words[min(word, cut.head) : max(word, cut.head)]:
            return True
        if NEGATION.fullmatch(text) and word + 1 in cut.words:
            return True
        is_within = cut.words[0] < word < cut.words[-1] and parse.roles[word] == "aside"
        if is_within and parse.words[word - 1] == "(" and (parse.tags[word] == "RB" or NEGATION.fullmatch(text)):
            return True  # "He believed (wrongly) that ..."
    if cut.form == "definition" and cut.about is not None and "—" in parse.words[cut.words[-1] : cut.about]:
        return True  # The parser seldom finds what a name is given to across a dash.
    # "Prices, she said, will fall" is not about prices alone.
    return cut.about is not None and any(parse.roles[word] == "dep" and parse.is_verb(word) for word in cut.words)
