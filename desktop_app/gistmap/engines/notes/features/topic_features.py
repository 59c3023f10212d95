"""What the heads see of a mention, and of a pair of topics."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from math import log, log1p

import numpy as np

from gistmap.core.document import Heading
from gistmap.engines.notes.features.candidates import Candidate, TopicMention
from gistmap.engines.notes.features.lines import ParsedLine
from gistmap.engines.study.glossary import Glossary
from gistmap.inference.notes import WORD_LABELS, Rows, WordLabels, word_labels
from gistmap.inference.odds import chances_of
from gistmap.language.syntax import Parse

MENTION_ROLES = ("nsubj", "nsubjpass", "dobj", "pobj", "attr", "oprd", "appos", "conj", "compound", "amod", "aside")
_TAGS = ("NN", "NNS", "NNP", "JJ", "VBG", "CD")
_RELATIONS = ("together", "before", "listed", "under", "near_under", "object_of", "kind_of", "beside", "inside")


def rows_of(topic: Candidate) -> list[TopicMention]:
    """A heading is scored as one more mention of its topic."""
    return topic.mentions if topic.heading is None else [TopicMention(topic.heading, 0, 1, 0), *topic.mentions]


def mention_rows(
    lines: Sequence[ParsedLine], states: np.ndarray, topics: Sequence[Candidate], glossary: Glossary
) -> Rows:
    labels = word_labels(states)
    table = np.column_stack(list(labels.values())) / 3
    sums = np.vstack([np.zeros(table.shape[1]), table.cumsum(0)])
    inside, homes = np.append(labels["topic"], -9) / 3, chances_of(labels["home"])
    headed = {word for topic in topics if topic.heading is not None for word in topic.key.split()}
    values, words = [], []
    for topic in topics:
        term, key = glossary.terms.get(topic.key), topic.key.split()
        mentions = rows_of(topic)
        whole = [_is_whole(lines[m.line].parse, m) for m in mentions]
        at_home = [homes[lines[m.line].first + m.start : lines[m.line].first + m.end].mean() for m in mentions]
        shared = [
            *(bool(term), term.score / 3 if term else -2, min(max(term.score, -3), 3) / 2 if term else -1.5),
            *(log(len(mentions)), len(mentions) == 1, sum(whole) / len(whole), max(at_home), log1p(sum(at_home))),
            *(topic.heading is not None, sum(w in headed for w in key) / max(1, len(key)), log(len(lines)) - 4),
            *(len(key) == size for size in range(1, 5)),
        ]
        for turn, (mention, is_whole) in enumerate(zip(mentions, whole, strict=True)):
            line = lines[mention.line]
            parse, end = line.parse, len(line.spans) if line.is_heading else mention.end
            first, last = line.first + mention.start, line.first + end - 1
            values.append(
                [
                    *shared,
                    *((sums[last + 1] - sums[first]) / (last + 1 - first)),
                    *(table[first, 0], table[last, 1], inside[first : last + 1].min()),
                    *(inside[first - 1] if mention.start else -3, inside[last + 1]),
                    *(is_whole, turn == 0, log1p(turn), mention.line / len(lines), line.is_heading),
                    line.passage.level if isinstance(line.passage, Heading) else 0,
                    line.paragraph is not None and line.paragraph.sentences[0] is line.passage,
                    *(parse.roles[mention.head] == role for role in MENTION_ROLES),
                    *(parse.tags[end - 1] == tag for tag in _TAGS),
                    *(bool(parse.under(mention.head, role)) for role in ("conj", "appos", "relcl", "prep", "det")),
                    *(word in parse.words[mention.start : end] for word in ("and", "of")),
                ]
            )
            words.append([first, last])
    return Rows(np.array(values, np.float32), np.array(words, np.int64))


def _is_whole(parse: Parse, mention: TopicMention) -> bool:
    """Whether it is no part of a longer name."""
    before = parse.under(mention.head, "compound", "amod")
    return parse.roles[mention.head] not in ("compound", "amod") and all(word >= mention.start for word in before)


def mentions_by_line(topics: Sequence[Candidate]) -> dict[int, list[tuple[int, TopicMention]]]:
    """With the number of each one's topic."""
    found = defaultdict(list)
    for number, topic in enumerate(topics):
        for mention in topic.mentions:
            found[mention.line].append((number, mention))
    return found


def first_of_list(parse: Parse, word: int) -> int:
    while parse.roles[word] == "conj":
        word = parse.heads[word]
    return word


def home_word(lines: Sequence[ParsedLine], topic: Candidate) -> int:
    line = lines[topic.place]
    return line.first + (len(line.spans) - 1 if line.is_heading else topic.home.head)


def section_ends(lines: Sequence[ParsedLine]) -> np.ndarray:
    """For each heading, the line after its section. For a sentence, its own number."""
    ends, above = np.arange(len(lines)), list[tuple[int, int]]()
    for index, line in enumerate(lines):
        if isinstance(line.passage, Heading):
            while above and above[-1][0] >= line.passage.level:
                ends[above.pop()[1]] = index
            above.append((line.passage.level, index))
    ends[[index for _, index in above]] = len(lines)
    return ends


def sections_of_lines(lines: Sequence[ParsedLine]) -> np.ndarray:
    """The line of the nearest heading at or above each."""
    return np.maximum.accumulate([index * line.is_heading for index, line in enumerate(lines)])


def traits(lines: Sequence[ParsedLine], labels: WordLabels, topics: Sequence[Candidate]) -> np.ndarray:
    """A row for each scored topic."""
    words = [home_word(lines, topic) for topic in topics]
    own = [
        [
            *(topic.chance, log(topic.chance + 0.01) / 2, log1p(len(topic.mentions)) / 2),
            *(topic.heading is not None, topic.heading == 0, len(topic.key.split()) / 3),
            lines[topic.home.line].parse.roles[topic.home.head].startswith("nsubj"),
            lines[topic.home.line].parse.tags[topic.home.head] == "NNP",
            lines[topic.home.line].parse.tags[topic.home.head] == "NNS",
        ]
        for topic in topics
    ]
    return np.column_stack([own, *(labels[name][words] / 3 for name in ("in_set", "in_sequence", "has_topics"))])


def pair_rows(lines: Sequence[ParsedLine], states: np.ndarray, topics: Sequence[Candidate]) -> Rows:
    """A row for each topic beside each topic: as a child beside a parent, and as one member of a set beside another."""
    count = len(topics)
    related = np.zeros((len(_RELATIONS), count, count), np.float32)
    for index, mentions in mentions_by_line(topics).items():
        for (a, one), (b, other) in permutations(mentions, 2):
            for relation in _relations(lines[index].parse, one, other):
                related[_RELATIONS.index(relation), a, b] += 1
    places = np.array([topic.place for topic in topics])
    homes = np.array([topic.home.line for topic in topics])
    sections, ends = sections_of_lines(lines), section_ends(lines)
    paragraphs = np.array([line.paragraph.start if line.paragraph else -2 - i for i, line in enumerate(lines)])
    mentioned = np.zeros((count, len(lines)), bool)
    for row, topic in zip(mentioned, topics, strict=True):
        row[[*topic.lines, topic.place]] = True
    numbers = np.arange(len(lines))
    since = numbers - np.maximum.accumulate(np.where(mentioned, numbers, -99), axis=1)  # Lines since its last mention.
    words = np.array([home_word(lines, topic) for topic in topics])
    vectors = states[words, : -len(WORD_LABELS)] - states[words, : -len(WORD_LABELS)].mean(0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
    keys = [topic.key.split() or [""] for topic in topics]
    shares = np.array([[len({*a} & {*b}) / len({*b}) for b in keys] for a in keys])
    chances, gap = np.array([topic.chance for topic in topics]), places[:, None] - places
    passed = np.array([chances[words < word].sum() for word in words])
    holds = (gap > 0) & (places[:, None] < ends[places])
    above = np.array([max((h for h in places if h < place < ends[h]), default=0) for place in places])
    directed = [
        *np.log1p(related),
        *(holds, above[:, None] == places, shares, shares == 1, np.log1p(since[:, places].T) / 3),
        *(mentioned[:, places].T, mentioned[:, homes].T),
    ]
    mutual = [
        *(gap > 0, gap == 0, np.log1p(abs(gap)) / 3, words[:, None] > words, np.log1p(abs(passed[:, None] - passed))),
        *(above[:, None] == above, sections[homes][:, None] == sections[homes]),
        paragraphs[places][:, None] == paragraphs[places],
        *(np.array([[a[end] == b[end] for b in keys] for a in keys]) for end in (0, -1)),
        2 * vectors @ vectors.T,
    ]
    own = traits(lines, word_labels(states), topics)
    child, parent = np.divmod(np.arange(count * count), count)
    pairs = np.stack([*directed, *(matrix.T for matrix in directed), *mutual], -1).reshape(count * count, -1)
    return Rows(
        np.hstack([pairs, own[child], own[parent]], dtype=np.float32), np.stack([words[child], words[parent]], 1)
    )


def _relations(parse: Parse, one: TopicMention, other: TopicMention) -> Iterator[str]:
    if one.start < other.end and other.start < one.end:
        if other.start <= one.start and one.end <= other.end:
            yield "inside"
        return
    yield "together"
    if one.start < other.start:
        yield "before"
    first, others_first = first_of_list(parse, one.head), first_of_list(parse, other.head)
    way = list(parse.above(first))
    if first == others_first:
        yield "listed"
    elif other.head in way:
        yield "beside" if parse.roles[first] == "appos" else "near_under" if way.index(other.head) < 3 else "under"
    elif parse.roles[other.head].startswith("nsubj") and parse.heads[other.head] in way[:4]:
        yield "kind_of" if parse.roles[first] in ("attr", "oprd") else "object_of"
