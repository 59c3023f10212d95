import zipfile
from dataclasses import replace

import pytest

import gistmap
from gistmap import engines
from gistmap.classroom.blanks import possible
from gistmap.classroom.cards import cards_of
from gistmap.core import edits
from gistmap.engines import Options
from gistmap.engines.notes import analysis
from gistmap.readers import read_pasted

LESSON = """# Rocks and water

## Kinds of rock

There are three kinds of rock: igneous rock, sedimentary rock, and metamorphic rock. Igneous rock is rock that forms
when magma cools. Sedimentary rock is made of layers of sand and mud. Metamorphic rock is formed by heat and pressure.
Most metamorphic rock does not contain fossils. This makes it hard to date.

## Groundwater

An aquifer is a layer of rock that holds groundwater. An aquifer may supply a whole city with drinking water.
The top of the saturated zone is called the water table. The water table falls during a drought.
In 1856, Henry Darcy published a law of groundwater flow.

## Digging a well

Step 1. Find the water table.

Step 2. Drill through the soil.

Step 3. Line the shaft with steel.

## Tools

- hand auger
- cable drill
- rotary drill

## Summary

Rocks come in kinds, and some of them hold water.

## Quiz time

Which rock holds no fossils?

1. Sandstone contains lava.
2. Chalk is a gas.
"""
KINDS_OF_ROCK = ["igneous rock", "sedimentary rock", "metamorphic rock"]
STEPS = ["Find the water table", "Drill through the soil", "Line the shaft with steel"]


@pytest.fixture(scope="module")
def document():
    return read_pasted(LESSON)


@pytest.fixture(scope="module")
def whole(document):
    return gistmap.generate(document, nodes=100)


def key(mindmap, text):
    (found,) = (node.id for node in mindmap.nodes.values() if node.text.lower() == text.lower())
    return found


def below(mindmap, text):
    return [mindmap.nodes[child].text for child in mindmap.nodes[key(mindmap, text)].children]


def texts(mindmap):
    return [node.text.lower() for node, _ in mindmap.walk()]


def test_notes_are_the_default_unless_the_engine_or_the_labels_ask_for_key_phrases(document):
    asked = ({}, {"engine": "lexrank"}, {"labels": "rake"})
    assert [gistmap.generate(document, **options).kind for options in asked] == ["notes", "ksm", "ksm"]
    with pytest.raises(gistmap.GistmapError, match="kind for the engine lexrank"):
        gistmap.generate(document, kind="notes", engine="lexrank")


def test_a_definition_comes_first(whole):
    assert below(whole, "aquifer")[0] == "layer of rock that holds groundwater"
    assert below(whole, "water table")[0] == "top of the saturated zone"


def test_a_fact_is_a_short_leaf_in_the_words_of_its_sentence(whole):
    facts = [node for node in whole.nodes.values() if node.role == "fact"]
    assert len(facts) > 6
    for fact in facts:
        sentence = iter(fact.citation.text.lower().replace(",", "").rstrip(".").split())
        assert all(word in sentence for word in fact.text.lower().replace(",", "").split())
        assert len(fact.text.split()) <= 12
        assert not fact.children


def test_facts_keep_hedges_and_dates_and_leave_no_pronoun_dangling(whole):
    said = "\n".join(texts(whole))
    assert "may supply a whole city" in said
    assert "1856" in said
    assert "hard to date" not in said
    assert all("most" in text and "not" in text for text in texts(whole) if "contain" in text)


def test_a_summary_and_the_quiz_after_it_are_left_out(whole):
    assert not {"summary", "quiz time", "chalk is a gas"} & set(texts(whole))


@pytest.mark.parametrize("members", [KINDS_OF_ROCK, STEPS, ["hand auger", "cable drill", "rotary drill"]])
def test_a_set_is_whole_side_by_side_and_in_order_or_absent(document, whole, members):
    for size in range(1, len(whole.nodes) + 1):
        mindmap = gistmap.generate(document, nodes=size)
        assert len(mindmap.nodes) <= size
        if size == len(whole.nodes) or {member.lower() for member in members} & set(texts(mindmap)):
            siblings = mindmap.nodes[mindmap.parents[key(mindmap, members[0])]].children
            first = siblings.index(key(mindmap, members[0]))
            assert list(siblings[first : first + len(members)]) == [key(mindmap, member) for member in members]


def test_a_smaller_map_is_part_of_a_larger_one_and_needs_no_new_analysis(whole, monkeypatch):
    monkeypatch.setattr(analysis, "scored_stretches", None)
    for size in (4, 9, 15):
        smaller = engines.resize(whole, Options(nodes=size))
        assert smaller.parents.items() < whole.parents.items()
        assert engines.resize(smaller, Options(nodes=100)).nodes.keys() == whole.nodes.keys()


def test_more_detail_overrules_nothing_and_repeats_no_topic_that_was_typed(document, whole):
    edited = edits.delete(whole, [key(whole, "Tools"), key(whole, "aquifer")])
    edited = edits.rename(edited, key(whole, "top of the saturated zone"), "where the ground gets wet")
    edited = edits.rename(edited, key(whole, STEPS[0]), "Igneous rocks")
    again = engines.resize(engines.resize(edited, Options(nodes=3)), Options(nodes=100))
    assert "where the ground gets wet" in below(again, "water table")
    assert not {"tools", "hand auger", "aquifer", "igneous rock"} & set(texts(again))
    assert below(again, "Igneous rocks")


def test_suggestions_offer_facts_and_missing_members_or_nothing(whole):
    aquifer = key(whole, "aquifer")
    bare = replace(edits.delete(whole, whole.nodes[aquifer].children), deleted=frozenset())
    offered = engines.suggest(bare, aquifer, Options())
    assert (offered[0].group, offered[0].text) == ("Facts", "layer of rock that holds groundwater")
    assert below(offered[0].result, "aquifer") == [offered[0].text]
    assert below(engines.expand(bare, aquifer, Options()), "aquifer")[0] == offered[0].text

    short = edits.delete(whole, [key(whole, "cable drill")])
    for asked in ("Tools", "rotary drill"):
        (member,) = (s for s in engines.suggest(short, key(short, asked), Options()) if s.group == "Missing members")
        assert below(member.result, "Tools") == ["hand auger", "cable drill", "rotary drill"]
    assert engines.suggest(whole, key(whole, "top of the saturated zone"), Options()) == []


def test_regrow_maps_what_is_said_of_one_topic(whole):
    regrown = engines.regrow(whole, key(whole, "Groundwater"), Options())
    assert "aquifer" in texts(regrown)
    assert "igneous rock" not in texts(regrown)


def test_a_fact_can_show_its_sentence_and_be_short_again(whole):
    fact = key(whole, "top of the saturated zone")
    long = edits.toggle_sentences(whole, [fact, key(whole, "aquifer")])
    assert engines.resize(long, Options(nodes=3)).nodes[fact].text.endswith("is called the water table.")
    assert edits.toggle_sentences(long, [fact]) == whole


def test_facts_and_steps_are_saved_and_shown_in_other_files(whole, tmp_path):
    for ending in ("gistmap", "mm", "xmind", "docx", "pptx", "html"):
        gistmap.save(whole, tmp_path / f"notes.{ending}")
    assert gistmap.load(tmp_path / "notes.gistmap").nodes == whole.nodes
    for other in (gistmap.load(tmp_path / "notes.mm"), gistmap.load(tmp_path / "notes.xmind")):
        assert [other.nodes[key(other, step)].icons for step in STEPS] == [("1",), ("2",), ("3",)]
        assert other.nodes[key(other, "aquifer")].style.bold
        assert not other.nodes[key(other, "top of the saturated zone")].style.bold
    for name in ("notes.docx", "notes.pptx"):
        with zipfile.ZipFile(tmp_path / name) as file:
            assert any(b"2. Drill through the soil" in file.read(part) for part in file.namelist())
    assert "2. Drill through the soil" in (tmp_path / "notes.html").read_text("utf-8")


def test_a_fact_is_asked_by_its_topic_and_is_never_a_blank(whole):
    cards = {"".join(text for _, text in card.front): card.back for card in cards_of(whole)}
    assert cards["What do you know about aquifer?"][0][1].startswith("layer of rock that holds groundwater")
    assert all(whole.nodes[blank.key].role != "fact" for blank in possible(whole))


def test_an_outline_is_kept_whole(outline):
    lines = ["Cells", "  organelles", "    nucleus", "      holds all of the cell's DNA", "    ribosome", "  transport"]
    text = "# Cells\n" + "\n".join(f"{line[2:].removesuffix(line.strip()) * 2}- {line.strip()}" for line in lines[1:])
    assert outline(gistmap.generate(read_pasted(text))) == lines


def test_another_language_gets_key_phrases(outline):
    document = read_pasted(
        "# El agua\n\nEl ciclo del agua mueve el agua por la Tierra. La evaporación convierte el agua en vapor. "
        "Las nubes se forman por la condensación del vapor, y la lluvia devuelve el agua a los ríos."
    )
    assert outline(gistmap.generate(document)) == outline(gistmap.generate(document, kind="ksm"))


@pytest.mark.parametrize("text", ["Water.", "# Only a title\n\nIs it?", "1 2 3 (4) [5]", "- a\n- b", "The end ; ; ( ("])
def test_a_text_with_nothing_to_say_still_gives_a_map(text):
    assert gistmap.generate(read_pasted(text)).kind == "notes"


def test_a_heading_in_capitals_is_spelt_as_in_the_text_and_no_fact_tells_of_an_unnamed_event():
    text = (
        "# A history\n\n## THE RISE OF VENICE\n\nThe rise of Venice began in 1204. "
        "In 1380, almost 900 sailors died in the attack.\n\n## Trade\n\nMerchants in Venice sold salt and silk."
    )
    found = [node.text for node, _ in gistmap.generate(read_pasted(text), nodes=40).walk()]
    assert "Rise of Venice" in found
    assert not [text for text in found if "the attack" in text]
