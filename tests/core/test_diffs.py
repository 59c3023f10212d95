"""Where two versions of a text differ."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistmap.core.mindmap import Node, Run, Style, retyped
from gistmap.core.text.diffs import changes

texts = st.lists(st.sampled_from(["a", "b", "cat", " ", "\n", "细", "a b " * 60]), max_size=9).map("".join)


def applied(old, made):
    for start, end, text in reversed(made):
        old = old[:start] + text + old[end:]
    return old


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts, texts)
def test_the_changes_turn_one_text_into_the_other(old, new):
    assert applied(old, changes(old, new)) == new


@pytest.mark.parametrize(
    ("old", "new", "made"),
    [
        ("item 1\nitem 2", "item 2", [(0, 7, "")]),
        ("see paper A and paper B", "see paper B", [(4, 16, "")]),
        ("a cat, a cat", "a cats, a dog", [(5, 5, "s"), (9, 12, "dog")]),
    ],
)
def test_changes_are_as_a_person_would_make_them(old, new, made):
    assert changes(old, new) == made


@pytest.mark.parametrize("line", ["the cat sat on mat{}\n", "the cat sat on the mat\n"])
def test_every_replacement_in_a_long_text_is_a_change_of_its_own(line):
    old = "".join(line.format(n) for n in range(5000))
    made = changes(old, old.replace("cat", "old dog"))
    assert [(old[start:end], text) for start, end, text in made] == [("cat", "old dog")] * 5000


def test_runs_between_two_changes_keep_to_their_words():
    node = retyped(Node("", "cat big cat", runs=(Run(4, 7, Style(bold=True)),)), "lion big lion")
    assert node.runs == (Run(5, 8, Style(bold=True)),)
