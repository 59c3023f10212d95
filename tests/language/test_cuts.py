import pytest

from gistmap.engines.notes.features.lines import read_lines
from gistmap.inference import devices, parsing, tagging
from gistmap.language.english.cuts import cuts_of
from gistmap.language.english.names import full_names
from gistmap.readers import read_pasted

CPU = devices.choose("cpu")


def cuts(sentence):
    """Each as the word that it reads on from, and its text."""
    document = read_pasted(sentence)
    line = read_lines(document, document.sentences, tagging.tagger(CPU), parsing.parser(CPU))[-1]
    found = cuts_of(line.parse)
    return {(None if cut.about is None else line.parse.tokens[cut.about], line.wording(cut.words)) for cut in found}


@pytest.mark.parametrize(
    ("sentence", "about", "text"),
    [
        ("An aquifer is a layer of rock that holds water.", "aquifer", "layer of rock that holds water"),
        ("The loss of water from leaves is called transpiration.", "transpiration", "loss of water from leaves"),
        ("A thick pad of cartilage called a disc joins the bones.", "disc", "thick pad of cartilage"),
        ("Farmers grew barley, a hardy cereal, in the hills.", "barley", "hardy cereal"),
        ("Ships carried tin, which is a soft metal.", "tin", "soft metal"),
        ("During winter, the lake is frozen.", "winter", "lake is frozen"),
        ("However, the glacier (see above) moves slowly.", None, "glacier moves slowly"),
        ("In 1848, the king fled to England, where he died.", "king", "In 1848, fled to England"),
        ("Bees visit flowers and carry pollen to other plants.", "Bees", "carry pollen to other plants"),
    ],
)
def test_a_sentence_is_cut_by_whole_phrases(sentence, about, text):
    assert (about, text) in cuts(sentence)


@pytest.mark.parametrize(
    ("sentence", "needed"),
    [
        ("Ferns do not grow flowers in any season.", "not"),
        ("Ferns do not grow flowers in dry soil.", "in dry soil"),
        ("High taxes may slow trade and raise prices.", "may"),
        ("If the soil is dry, the roots grow deeper.", "If the soil is dry"),
        ("In deserts, rain is rare.", None),
        ("Critics claimed that the king had stolen the gold.", "claimed"),
        ("The flag has red, white, and blue stripes.", "blue"),
    ],
)
def test_no_cut_loses_what_its_truth_depends_on(sentence, needed):
    found = cuts(sentence)
    assert found
    assert all(needed in text if needed else about == "deserts" or "deserts" in text for about, text in found)


def test_a_subject_keeps_its_quantifier():
    assert {text for about, text in cuts("Most snakes lay eggs.") if about is None} == {"Most snakes lay eggs"}


@pytest.mark.parametrize(
    "sentence", ["This makes the river flood.", "Farmers therefore avoid them.", "Do rivers flood in spring?"]
)
def test_no_clause_asks_or_points_at_what_is_gone(sentence):
    assert not [text for about, text in cuts(sentence) if about is None]


def test_a_surname_and_initials_stand_for_the_one_full_name_that_fits():
    texts = ["Marie Curie", "Curie", "United Nations", "U.N", "East Timor", "Timor", "Ann Lee", "Bob Lee", "Lee"]
    names = {text: text.split() for text in texts}
    found = full_names(names, {"Curie", "Timor", "Lee"}, dict.fromkeys(names, 1))
    assert {short: full for short, full in found.items() if short != full} == {
        "Curie": "Marie Curie",
        "U.N": "United Nations",
    }
