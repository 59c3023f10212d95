"""A short text is kept, and the person is told when much of a file is not."""

import docx
import pytest

import gistmap

PROSE = "These notes cover everything that you need to know for the test on glaciers."
MENU = '<div><a href="/">Home</a> | <a href="/a">About us</a></div><ul><li><a href="/b">Shop now.</a></li></ul>'


@pytest.mark.parametrize("stop", ["", "."])
@pytest.mark.parametrize("opening", ["", f"<div><p>{PROSE}</p></div>"])
def test_a_page_of_short_lines_keeps_them_and_loses_its_menu(write, listed, opening, stop):
    page = (
        f"<title>Ice</title>{MENU}<h1>Ice</h1>{opening}<h2>Kinds</h2><ul><li>Valley ice flows{stop}</li></ul>"
        f"<h2>Deposits</h2><p>Till is unsorted{stop}</p><p>Eskers are long ridges{stop}</p>"
        '<p>Next: <a href="/c">Icebergs</a>, Previous: <a href="/d">Snowfall</a></p>'
        '<div class="footer"><p>We use cookies here.</p></div>'
    )
    lines = [
        "# Kinds",
        f"- Valley ice flows{stop}",
        "# Deposits",
        f"Till is unsorted{stop}",
        f"Eskers are long ridges{stop}",
    ]
    assert listed(path := write("a.html", page)) == ["Ice", *[PROSE] * bool(opening), *lines]
    assert not gistmap.read(path).notices


@pytest.mark.parametrize(
    ("rest", "kind"),
    [
        ("```\n" + "melt(ice)\n" * 9 + "```", "code"),
        ("|Ice|Depth|\n|-|-|\n" + "|Valley|300 m|\n" * 9, "short table cells"),
        ("$$" + "x + y " * 30 + "$$", "displayed formulas"),
        (f"~~{PROSE}~~", "hidden or struck-out text"),
        ("# References\n\n" + "- Agassiz, L. (1840) Glaciers\n" * 3, "references, contents lists or an index"),
    ],
)
def test_a_notice_says_what_was_left_out(write, rest, kind):
    assert gistmap.read(write("a.md", f"{PROSE}\n\n{rest}")).notices == (f"Much of the text was left out: {kind}.",)
    assert not gistmap.read(write("b.md", f"{PROSE * 20}\n\n{rest}")).notices


def test_word_and_pdf_give_the_notice_too(tmp_path, pdf):
    document = docx.Document()
    document.add_paragraph(PROSE)
    document.add_paragraph().add_run("melt(ice) " * 9).font.name = "Courier New"
    document.save(tmp_path / "a.docx")
    printed = pdf([(70, 200, PROSE), (70, 300, "melt(ice) " * 7, 10, "code")])
    for path in (tmp_path / "a.docx", printed):
        assert gistmap.read(path).notices == ("Much of the text was left out: code.",)
