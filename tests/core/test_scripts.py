import pytest

from gistmap.core.text.scripts import subscript, superscript


@pytest.mark.parametrize(("typed", "shown"), [("8", "⁸"), ("-6 ", "⁻⁶ "), ("2.5", "^(2.5)"), ("x", "^x"), (" ", " ")])
def test_raised_text_stays_apart_from_its_base(typed, shown):
    assert superscript(typed) == shown


@pytest.mark.parametrize(("typed", "shown"), [("2", "₂"), ("max", "_max"), ("n+1", "_(n+1)")])
def test_lowered_text_stays_apart_from_its_base(typed, shown):
    assert subscript(typed) == shown
