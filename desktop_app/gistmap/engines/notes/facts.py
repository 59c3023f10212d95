"""From a stretch's scored cuts to facts, none of which says what another has said."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from gistmap.engines.notes.features.fact_features import ScoredCut
from gistmap.engines.notes.features.scoring import Stretch
from gistmap.engines.notes.note import PlannedNote
from gistmap.language.english.cuts import SHORT, YEAR, length
from gistmap.language.english.omissions import is_past
from gistmap.language.words import stop_words

# These were tuned on reference maps of the training data, half of them held out from the model.
SCALE = 1.1  # Turns the root of a fact's worth into a priority beside those of topics.
SOUND = 0.5  # A cut that is less likely than this to be true and read well is never shown.
# A fact may pass 12 words only to bring in its topic or to give a date. These are the shares of their priorities that
# the best few such facts keep, one for so many lines, and that the others keep.
LONG, LINES_A_LONG_FACT, OTHER_LONG = 0.8, 90, 0.3
DEFINING, DATED, UNDATED = 1.2, 1.5, 0.7  # Its factors for a definition, for a date, and for leaving one out.
ELSEWHERE = 0.7  # Its factor for a fact from another section than the one that brings in its topic.
ECHOING = 0.75  # Its factor for a fact that repeats its topic's name.
UNLIKELY_OWNER = 0.35  # A fact loses if its topic is less likely than this to be in the map.
# A fact is left out if one before it has this share of its words. The members of a set are often defined alike.
REPEATED, REPEATED_ELSEWHERE = 0.6, 1.0


def fact_notes(stretch: Stretch, topics: Mapping[int, PlannedNote], done: Collection[int]) -> Iterator[PlannedNote]:
    """The best first. The lines in `done` are in the map as they stand."""
    facts = [f for f in stretch.facts if f.owner in topics and f.line not in done and f.soundness > SOUND]
    priorities = {fact: _priority(stretch, fact, topics[fact.owner]) for fact in facts}
    long = sorted((fact for fact in facts if _is_long(stretch, fact)), key=lambda fact: -priorities[fact])
    favoured = list(dict.fromkeys(fact.line for fact in long))[: max(1, round(len(stretch.lines) / LINES_A_LONG_FACT))]
    for fact in long:
        priorities[fact] *= LONG if fact.line in favoured else OTHER_LONG
    used, said = defaultdict[int, set[int]](set), defaultdict[str, list[tuple[set[str], PlannedNote]]](list)
    listed = defaultdict[PlannedNote | None, set[str]](set)
    for note in topics.values():
        listed[note.parent].update(note.key.split() if note.group else ())
    for fact in sorted(facts, key=lambda fact: -priorities[fact]):
        if not priorities[fact]:
            break
        line, words, owner = stretch.lines[fact.line], fact.cut.words, topics[fact.owner]
        content = [w for w in words if line.parse.words[w] not in stop_words("en") and line.stems[w][:1].isalnum()]
        stems = {line.stems[word] for word in content} - set(owner.key.split())
        if not stems or used[fact.line].intersection(content) or owner.role == "fact":
            continue
        earlier = (pair for stem in stems for pair in said[stem])
        shares = (
            len(stems & other) / len(stems) >= (REPEATED if topic is owner else REPEATED_ELSEWHERE)
            for other, topic in earlier
        )
        is_roll_call = 2 * len({part for stem in stems for part in stem.split()} & listed[owner]) > len(stems)
        if is_roll_call or any(shares):
            continue
        used[fact.line].update(content)
        for stem in stems:
            said[stem].append((stems, owner))
        start, end = (line.passage.start + at for at in (line.spans[words[0]][0], line.spans[words[-1]][1]))
        note = PlannedNote(_wording(stretch, fact), "fact", line.passage, start, end, "", priorities[fact], owner)
        note.is_definition, note.stands_alone = _defines(stretch, fact), fact.cut.about is None
        yield note


def _is_long(stretch: Stretch, fact: ScoredCut) -> bool:
    return length(stretch.lines[fact.line].parse, fact.cut.words) > SHORT


def _defines(stretch: Stretch, fact: ScoredCut) -> bool:
    topic = stretch.topics[fact.owner]
    return fact.cut.form in ("definition", "apposition") and fact.line <= topic.home.line


def _is_unresolved(stretch: Stretch, fact: ScoredCut, owner: PlannedNote) -> bool:
    """Whether it tells of "the attack" or "the resolution", and nothing above it in the map says which."""
    line = stretch.lines[fact.line]
    if not is_past(line.parse, fact.cut.head):  # In the present tense, "the cell" is mostly any cell.
        return False
    above = {word for note in owner.lineage for word in note.key.split()}
    for word in fact.cut.words:
        modifiers = [line.parse.words[w] for w in line.parse.under(word) if w < word or w in fact.cut.words]
        if line.parse.tags[word] in ("NN", "NNS") and modifiers == ["the"] and line.stems[word] not in above:
            return True
    return False


def _priority(stretch: Stretch, fact: ScoredCut, owner: PlannedNote) -> float:
    line = stretch.lines[fact.line]
    parse, home = line.parse, stretch.lines[stretch.topics[fact.owner].home.line]
    years = {word for word, text in enumerate(parse.words) if YEAR.fullmatch(text) and parse.roles[word] != "aside"}
    is_dated = not years.isdisjoint(fact.cut.words)
    introduces = fact.cut.about is not None and fact.line <= stretch.topics[fact.owner].home.line
    factors = (
        (UNDATED, bool(years) and not is_dated),
        (introduces or is_dated, _is_long(stretch, fact)),
        (
            ECHOING,
            fact.cut.about is None and f" {owner.key} " in f" {' '.join(line.stems[w] for w in fact.cut.words)} ",
        ),
        (ELSEWHERE, owner.role == "topic" and line.heading != home.heading and not _defines(stretch, fact)),
        (0, _is_unresolved(stretch, fact, owner)),
        (DEFINING, _defines(stretch, fact)),
        (DATED, is_dated),
        (min(1, abs(owner.priority) / UNLIKELY_OWNER) ** 0.5, owner.role == "topic" and not owner.group),
    )
    priority = SCALE * fact.worth**0.5 * fact.soundness
    for factor, applies in factors:
        priority *= factor if applies else 1
    return priority


def _wording(stretch: Stretch, fact: ScoredCut) -> str:
    """A clause keeps its article if there is room. A word that has a capital only for opening the sentence loses it."""
    line, words = stretch.lines[fact.line], fact.cut.words
    parse = line.parse
    has_article = words[0] > 0 and parse.words[words[0] - 1] in ("the", "a", "an")
    if has_article and parse.is_verb(fact.cut.head) and fact.cut.head in words and length(parse, words) < SHORT:
        words = (words[0] - 1, *words) if fact.cut.form in ("clause", "setting") else words
    text, token = line.wording(words), parse.tokens[words[0]]
    if words[0] or parse.tags[0] == "NNP" or token[1:] != token[1:].lower() or (len(token) == 1 and token != "A"):
        return text
    if parse.tags[0] not in ("DT", "IN", "WH", "RB", "CD", "TO", "PRP"):
        inside = [word for other in stretch.lines if not other.is_heading for word in other.parse.tokens[1:]]
        if parse.tokens[1][0].isupper() or inside.count(token) > inside.count(token.lower()):
            return text
    return text[0].lower() + text[1:]
