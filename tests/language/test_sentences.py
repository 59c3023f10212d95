import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistmap.language.sentences import LONGEST_SENTENCE, sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee measured 3.5 g, e.g. of salt.", "It dissolved."],
        ["She left.", '"Why?" he asked.', "“No idea.”", "(Nobody knew.)"],
        ["G. E. Moore wrote it, i.e. Moore alone.", "See Fig. 3 and Ng et al. (2019) for No. 5."],
        ["It is sold in the U.S.", "The U.S. Senate objects."],
        ["Oranges hold vitamin C.", "They keep well."],
        ["Genes are copied.", "mRNA carries the copy.", "20 codons follow."],
        ["1. Mix the acid.", "Wait... then pour it!"],
        ["Edit the .gitignore file on example.org today.", "Save it."],
    ],
)
def test_boundaries(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_text_with_no_stops_is_cut_between_words():
    text = " ".join(["and so we went on"] * 500)
    pieces = [text[start:end] for start, end in sentence_spans(text)]
    assert " ".join(pieces) == text
    assert max(map(len, pieces)) < LONGEST_SENTENCE


@settings(derandomize=True, deadline=None)
@given(st.text('aB1.!?"(«» ', max_size=40).map(lambda text: " ".join(text.split())))
def test_no_character_is_lost_or_doubled(text):
    assert " ".join(text[start:end] for start, end in sentence_spans(text)) == text
