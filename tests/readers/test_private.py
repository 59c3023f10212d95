"""What an author did not mean readers to see stays out of the document."""

import pptx
import pytest

import gistmap
from gistmap.cli import main

SHOWN = "A glacier is a slow river of ice that carves a valley as it moves."
PRIVATE = "Reminder: the back row failed the last test on glaciers."


@pytest.fixture
def deck(tmp_path):
    deck = pptx.Presentation()
    for title, item in (("Sea ice", "Floes drift with the wind."), ("Glaciers", SHOWN)):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, item
    slide.notes_slide.notes_text_frame.text = PRIVATE
    deck.save(tmp_path / "ice.pptx")
    return tmp_path / "ice.pptx"


def test_speaker_notes_are_read_only_on_request(deck, listed):
    document = gistmap.read(deck)
    assert "failed" not in document.text
    assert document.has_unread_speaker_notes
    assert not gistmap.read(deck, pages="1").has_unread_speaker_notes
    assert not gistmap.read(deck, speaker_notes=True).notices
    assert listed(deck, speaker_notes=True)[-1] == f"[Speaker note] {PRIVATE}"
    assert PRIVATE in gistmap.generate(deck, speaker_notes=True).document.text


@pytest.mark.parametrize("asked", [False, True])
@pytest.mark.parametrize("command", ["map", "course"])
def test_the_command_line_names_the_option(deck, capsys, command, asked):
    out = deck.parent / "maps" / "ice.md"
    out.parent.mkdir()
    arguments = [deck, "-o", out] if command == "map" else [deck.parent, "--format", "md"]
    main([command, *map(str, arguments), "--kind", "ssm", *["--speaker-notes"] * asked])
    assert ("failed" in out.read_text(encoding="utf-8")) == asked
    assert ("--speaker-notes includes them" in capsys.readouterr().err) != asked
