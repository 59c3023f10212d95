"""The facts that a stretch could give, each a cut of a sentence under a topic, and what the heads see of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log, log1p

import numpy as np

from gistmap.engines.notes.features.candidates import Candidate, TopicMention
from gistmap.engines.notes.features.lines import ParsedLine
from gistmap.engines.notes.features.topic_features import (
    MENTION_ROLES,
    home_word,
    mentions_by_line,
    section_ends,
    sections_of_lines,
    traits,
)
from gistmap.inference.notes import Rows, word_labels
from gistmap.inference.odds import chances_of
from gistmap.language.english import omissions
from gistmap.language.english.antecedents import PRONOUNS, can_stand_for
from gistmap.language.english.cuts import FORMS, SHORT, YEAR, Cut, is_given_name, length
from gistmap.language.syntax import Parse

REACH = 6  # A sentence may be about a topic that was last named this many lines before.
SURE_ANTECEDENT = 0.4  # How likely the owners' head must find a topic, for a pronoun to count as that topic.
SURE_OWNER = 0.65  # The same, for a clause to hang from a term that it does not name.
_OMITTED_ROLES = ("prep", "agent", "relcl", "acl", "advcl", "conj")


@dataclass(eq=False)
class ScoredCut:
    line: int
    cut: Cut
    owner: int  # The number of its topic.
    belonging: float  # The chance that the sentence is about that topic.
    worth: float = 0.0  # How near it is expected to come to a fact of a student's map, from 0 to 1.
    soundness: float = 0.0  # The chance that it is true and reads well under its topic.


def owner_rows(lines: Sequence[ParsedLine], states: np.ndarray, topics: Sequence[Candidate]) -> tuple[np.ndarray, Rows]:
    """Each sentence with each topic that it could be about, and a row for each such pair."""
    labels, by_line = word_labels(states), mentions_by_line(topics)
    own, sections, ends = traits(lines, labels, topics), sections_of_lines(lines), section_ends(lines)
    headings = [(number, topic.heading) for number, topic in enumerate(topics) if topic.heading is not None]
    latest: dict[int, TopicMention] = {}
    pairs, values, words = [], [], []
    for index, line in enumerate(lines):
        latest |= dict(reversed(by_line.get(index, ())))
        if line.is_heading:
            continue
        latest = {n: m for n, m in latest.items() if m.line > sections[index] and index - m.line <= REACH}
        above = [number for number, heading in headings if heading < index < ends[heading]]
        subject = next((w for w, role in enumerate(line.parse.roles) if role.startswith("nsubj")), 0)
        # "This is called ..." names the subject of a sentence only in the next.
        ahead = {n: m for n, m in by_line.get(index + 1, ()) if topics[n].home == m and n not in latest}
        for number in dict.fromkeys([*above, *latest, *ahead]):
            topic, mention = topics[number], latest.get(number) or ahead.get(number)
            source = lines[mention.line] if mention else lines[topic.place]
            word = source.first + mention.head if mention else home_word(lines, topic)
            role = source.parse.roles[mention.head] if mention else ""
            gap = index - (mention.line if mention else topic.place)
            key = topic.key.split()
            pairs.append((index, number))
            words.append((word, line.first + subject))
            values.append(
                [
                    *own[number],
                    *(gap == 0, gap == 1, gap < 0, log1p(abs(gap)) / 2, source.paragraph is line.paragraph),
                    *(number in above, topic.heading == sections[index], topic.home.line == index),
                    *(topic.place < index, log1p(abs(index - topic.place)) / 2),
                    lines[topic.home.line].paragraph is line.paragraph,
                    source.paragraph is not None and source.paragraph.sentences[0] is source.passage,
                    *(labels[name][word] / 3 for name in ("owns_fact", "kept", "home", "topic")),
                    labels["owns_fact"][word] / 3 * (gap == 0),
                    sum(stem in line.stems for stem in key) / max(1, len(key)),
                    log1p(mention.start) / 2 if mention else 0,
                    bool(mention) and source.parse.roles[source.parse.heads[word - source.first]] == "ROOT",
                    line.parse.words[subject] in PRONOUNS,
                    *(role == other for other in MENTION_ROLES),
                ]
            )
    return np.array(pairs).reshape(-1, 2), Rows(np.array(values, np.float32), np.array(words, np.int64))


def candidate_facts(
    lines: Sequence[ParsedLine], topics: Sequence[Candidate], owners: dict[int, dict[int, float]]
) -> list[ScoredCut]:
    """`owners` has, for each sentence, the chance that it is about each topic."""
    by_line, facts = mentions_by_line(topics), []
    subject: tuple[ParsedLine, int, list[int]] | None = None  # Of the sentence before, with the topics that it names.
    for index, line in enumerate(lines):
        if line.is_heading:
            continue
        parse, chances = line.parse, owners[index]
        named = {}
        for word in {mention.head for _, mention in by_line.get(index, ())}:
            named[word] = [n for n, mention in by_line[index] if mention.head == word and _names(parse, mention)]
        main = next((w for w, role in enumerate(parse.roles) if _is_main_subject(parse, w, role)), None)
        if main is not None and subject and subject[0].paragraph is line.paragraph and _refers(parse, main, subject):
            named[main] = [number for number in subject[2] if chances.get(number, 0) > SURE_ANTECEDENT]
        else:
            if main is not None and _is_short_for(parse, main):  # "These diamonds" after "brown diamonds"
                likely = (number for number, chance in chances.items() if chance > SURE_ANTECEDENT)
                longer = [number for number in likely if topics[number].key.endswith(f" {line.stems[main]}")]
                named[main] = longer or named.get(main, [])
            subject = None if main is None else (line, main, named.get(main, []))
        for cut in line.cuts:
            if cut.about is None:  # Under its own subject, a clause is told by its predicate.
                barred = {
                    number for word in parse.under(cut.head, *omissions.SUBJECTS) for number in named.get(word, ())
                }
                present = {number for number, mention in by_line.get(index, ()) if mention.head in cut.words}
                fitting = [
                    n for n in chances if n in present or topics[n].heading is not None or chances[n] > SURE_OWNER
                ]
                numbers = sorted(set(fitting) - barred, key=lambda number: (-chances[number], number))[:2]
            else:
                numbers = named.get(cut.about) or [
                    number
                    for number, (_, start, end, _) in by_line.get(index, ())
                    if cut.form == "definition"
                    and cut.words[-1] < start <= cut.about < end
                    and is_given_name(parse, start, end)
                ]
            facts += [ScoredCut(index, cut, number, chances.get(number, 0)) for number in numbers]
    return facts


def _names(parse: Parse, mention: TopicMention) -> bool:
    """Whether what is said of the whole noun phrase is said of the topic. "Most ducks" are not ducks."""
    words = omissions.phrase(parse, mention.head)
    for head in omissions.comments(parse, words - {mention.head}):
        words -= set(parse.subtree(head))
    if parse.words[mention.end : mention.end + 2] == [",", "or"]:  # Another name follows.
        words = {word for word in words if word < mention.end}
    is_name = parse.tags[mention.head] == "NNP"
    return all(
        mention.start <= word < mention.end
        or parse.words[word] in ("the", "a", "an", "each", "term", *omissions.MARKS)
        or (
            is_name
            and word > mention.start
            and bool(YEAR.fullmatch(parse.words[max(words)]))
            and word >= max(words) - 1
        )
        or (is_name and word < mention.start and parse.roles[word] == "compound" and parse.tags[word] == "NN")
        for word in words
    )


def _is_main_subject(parse: Parse, word: int, role: str) -> bool:
    return role.startswith("nsubj") and parse.roles[parse.heads[word]] == "ROOT"


def _is_short_for(parse: Parse, noun: int) -> bool:
    return [parse.words[word] for word in omissions.phrase(parse, noun) - {noun}] in (["the"], ["this"], ["these"])


def _refers(parse: Parse, pronoun: int, subject: tuple[ParsedLine, int, list[int]]) -> bool:
    text, verb = parse.words[pronoun], parse.heads[pronoun]
    is_empty = text == "it" and any(parse.under(w, "ccomp", "xcomp") for w in (verb, *parse.under(verb, "acomp")))
    return text in PRONOUNS and not is_empty and can_stand_for(subject[0].parse, subject[1], text)


def fact_rows(
    lines: Sequence[ParsedLine], states: np.ndarray, topics: Sequence[Candidate], facts: Sequence[ScoredCut]
) -> Rows:
    labels = word_labels(states)
    chances = {name: chances_of(labels[name]).tolist() for name in ("kept", "topic", "line_has_fact")}
    starts, ends = (labels["fact_start"] / 3).tolist(), (labels["fact_end"] / 3).tolist()
    own = traits(lines, labels, topics).tolist()
    is_punctuated = 3 * sum(line.parse.words[-1] == "." for line in lines) > 2 * len(lines)  # As slides are not.
    values, words = [], []
    for fact in facts:
        line, cut, topic = lines[fact.line], fact.cut, topics[fact.owner]
        parse, span = line.parse, slice(line.first, line.first + len(line.spans))
        kept = [word for word in cut.words if parse.words[word] not in omissions.MARKS]
        keeping, has_fact = chances["kept"][span], sum(chances["line_has_fact"][span]) / len(line.spans)
        held = sum(keeping[word] for word in kept)
        overlap = 2 * held / (len(kept) + sum(keeping))
        first, last, size = line.first + kept[0], line.first + kept[-1], length(parse, kept)
        key, stems = topic.key.split(), {line.stems[word] for word in kept}
        values.append(
            [
                *own[fact.owner],
                *(fact.belonging, log(fact.belonging + 0.01) / 2, topic.home.line == fact.line),
                *(topic.place > fact.line, sum(word in stems for word in key) / max(1, len(key))),
                *(2 * has_fact, 2 * overlap, 4 * overlap * has_fact, held / len(kept), min(keeping[w] for w in kept)),
                *(starts[first], ends[last], ends[last] - max(ends[span]), starts[first] - max(starts[span])),
                *(size / 6, size > SHORT, size < 4, log(len(line.spans)) - 3, log(len(lines)) - 4),
                max(chances["topic"][line.first + word] for word in kept),
                any(YEAR.fullmatch(parse.words[word]) for word in kept),
                any(YEAR.fullmatch(word) for word in parse.words),
                any(parse.tags[word] == "CD" for word in kept),
                line.paragraph is not None and line.paragraph.sentences[0] is line.passage,
                fact.cut.about is None and topic.heading is None and not stems.intersection(key),
                *_syntax(parse, cut, kept, keeping, is_punctuated),
                *_vagueness(parse, cut, kept, chances["topic"][span]),
            ]
        )
        words.append([line.first + cut.head, last, first, min(last + 1, span.stop - 1)])
    return Rows(np.array(values, np.float32), np.array(words, np.int64))


def _syntax(parse: Parse, cut: Cut, kept: list[int], keeping: list[float], is_punctuated: bool) -> Iterator[float]:
    """How the cut was made, and how sure the parser is of it."""
    yield from (cut.form == form for form in FORMS)
    yield from (parse.roles[cut.head] == role for role in ("ROOT", "conj", "ccomp", "advcl"))
    details = [head for head in cut.omitted if not omissions.is_set_off(parse, head)]
    yield from (sum(parse.roles[head] == role for head in details) for role in _OMITTED_ROLES)
    yield from (len(cut.omitted) - len(details), sum(parse.is_noun(parse.heads[head]) for head in details))
    yield sum(head < kept[-1] for head in details)
    yield max((keeping[head] for head in details), default=0)
    yield sum(parse.words[head] in ("to", "from", "with", "on", "into", "for", "by") for head in details)
    # A noun that has lost all that described it, as in "the process".
    yield sum(all(w not in kept or parse.roles[w] == "det" for w in parse.under(parse.heads[head])) for head in details)
    yield sum(
        b - a > 1 and any(parse.roles[w] not in ("punct", "aside") for w in range(a + 1, b)) for a, b in pairwise(kept)
    )
    after = next((w for w in range(kept[-1] + 1, len(parse.words)) if parse.roles[w] != "aside"), None)
    yield from (after is None or parse.words[after] in ".;", after is not None and parse.words[after] == ",")
    yield after is not None and parse.tags[after] == "CC"
    yield from (parse.tags[kept[-1]] == tag for tag in ("NN", "NNS", "NNP", "JJ", "VBN", "RB"))
    sureness = [parse.sureness[word] for word in kept]
    yield from (min(sureness), sum(sureness) / len(kept), min(parse.sureness), parse.sureness[cut.head])
    yield min((parse.sureness[head] for head in cut.omitted), default=1)
    subjects = parse.under(cut.head, *omissions.SUBJECTS)
    yield cut.about is not None and parse.words[cut.about] in PRONOUNS
    yield cut.about is not None and _is_short_for(parse, cut.about)
    yield any(parse.words[word] in PRONOUNS for word in kept)
    yield any(parse.words[word] in ("we", "you", "our", "your", "us") for word in kept)
    yield any(parse.words[w] == "the" for s in subjects for w in parse.under(s)) and cut.about is None
    yield any(len(parse.subtree(s)) < 3 and parse.tags[s] != "NNP" for s in subjects) and cut.about is None
    yield bool(subjects) and kept[0] < min(parse.subtree(subjects[0]))
    yield parse.words[-1] == ":" or (is_punctuated and parse.words[-1] != ".")
    for noun in (cut.about, cut.head):  # In "a part of the cell, which ...", the parser may pick the wrong noun.
        yield noun is not None and parse.roles[noun] == "pobj" and parse.is_noun(parse.heads[parse.heads[noun]])
    yield from ("example" in parse.words or "instance" in parse.words, any(parse.tags[w] == "X" for w in kept))
    yield from (any(parse.tags[w] == tag for w in (cut.head, *parse.under(cut.head))) for tag in ("VBD", "MD"))


def _vagueness(parse: Parse, cut: Cut, kept: list[int], topical: list[float]) -> Iterator[float]:
    """Signs that the cut means little away from its paragraph."""
    nouns = [word for word in kept if parse.tags[word] in ("NN", "NNS") and parse.roles[word] != "compound"]
    modifiers = {noun: [parse.words[w] for w in parse.under(noun) if w in kept or w < noun] for noun in nouns}
    yield sum(modifiers[noun] == ["the"] for noun in nouns)
    yield sum(1 - topical[noun] for noun in nouns if "the" in modifiers[noun] and not parse.under(noun, "prep"))
    subjects = [word for word in parse.under(cut.head, *omissions.SUBJECTS) if word in kept]
    yield from (bool(subjects), max((topical[word] for word in subjects), default=0))
    yield any(parse.tags[word] == "NNP" for word in subjects)
    yield min(2, sum(len(parse.tokens[w]) < 3 and parse.tags[w] in ("NN", "NNP", "X") for w in kept))
    yield min(2, sum(not parse.tokens[w].isascii() or parse.tokens[w] in "=<>+/" for w in range(len(parse.words))))
    yield any(parse.tags[word] == "JJR" or parse.words[word] in ("more", "less") for word in kept)
    words = {parse.words[word] for word in kept}
    yield from (word in words for word in ("than", "would", "when", "if", "and", "one", "also", "only"))
    yield from (len(kept) / len(parse.words), kept[0] < 2, parse.words[0] in ("this", "these", "for", "if", "when"))
    yield sum(parse.roles[word] in ("dep", "ccomp", "appos") for word in kept)
    yield sum(parse.words[word] == "," for word in cut.words)
    yield sum(parse.roles[word] == "ROOT" for word in range(len(parse.words))) > 1
    last = kept[-1]  # What has been cut from its last phrase.
    lost = [word for word in parse.under(last) if word > last and parse.roles[word] not in ("punct", "aside")]
    yield from (
        bool(lost),
        any(parse.roles[w] in ("relcl", "acl") and not omissions.is_set_off(parse, w) for w in lost),
    )
