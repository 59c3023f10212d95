from hypothesis import given, settings
from hypothesis import strategies as st

from gistmap.inference.parsing import ROLES
from gistmap.inference.tagging import TAGS
from gistmap.language.agreement import agreeing, article
from gistmap.language.relations import LONGEST, relations
from gistmap.language.syntax import Parse

WORDS = "cell is are called of between the a , not such as it which has to when and".split()
COMMON = "nsubj dobj prep pobj attr conj relcl acl appos".split()
tokens = st.tuples(
    st.sampled_from(WORDS),
    st.sampled_from([*TAGS, *["NN", "VBZ"] * 9]),
    st.integers(0, 9),
    st.sampled_from(ROLES + COMMON * 5),
)


@settings(derandomize=True, deadline=None, max_examples=1500)
@given(st.lists(tokens, min_size=1, max_size=8))
def test_any_parse_however_wrong_gives_short_labels_or_none(sentence):
    words, tags, heads, roles = map(list, zip(*sentence, strict=True))
    parse = Parse(words, tags, [head % len(words) for head in heads], roles, [1.0] * len(words))
    for relation in relations(parse, [(n, n + 1) for n in range(len(words))]):
        assert 0 < len(relation.words) <= LONGEST + 2
        agreeing(relation.words, relation.verb, subject_plural=True, object_plural=False)


def test_an_article_suits_the_concept():
    def label(words):
        return agreeing(words.split(), (0, "VBZ"), subject_plural=False, object_plural=True, describers=1)

    assert (label("is a curved"), label("forms a new")) == ("is one of the curved", "forms new")
    assert " ".join(map(article, "enzyme unit hour FCC DNA cell".split())) == "an a an an a a"


def test_a_verb_takes_the_number_of_the_concept():
    singular = ["carries", "passes", "has", "uses", "goes", "is"]
    plural = [agreeing([verb], (0, "VBZ"), subject_plural=True, object_plural=False) for verb in singular]
    assert plural == ["carry", "pass", "have", "use", "go", "are"]
    assert [agreeing([verb], (0, "VB"), subject_plural=False, object_plural=False) for verb in plural] == singular
