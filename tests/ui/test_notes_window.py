from dataclasses import replace

from PySide6.QtGui import QFont

from gistmap.core import edits
from gistmap.core.mindmap import CENTRE, MindMap, Node
from gistmap.drawing.layout import Layout


def test_one_key_lengthens_a_fact_and_shortens_it_again(window, person, finish):
    person.press("Ctrl+1")
    finish()
    fact = person.shape("fluid that surrounds the thylakoids").node
    assert not window.commands["lengthen"].isEnabled()
    window.session.select(fact.id)
    person.press("Ctrl+D")
    assert window.session.node.text == "The fluid that surrounds the thylakoids is the stroma."
    person.press("Ctrl+D")
    assert window.session.node == fact


def test_a_document_opens_as_the_kind_last_chosen_and_not_that_of_the_map_before(window, person, finish, answer):
    answer("discard")
    person.press("Ctrl+1")
    finish()
    window.session.open(MindMap({CENTRE: Node(CENTRE, "Imported")}, CENTRE, "ssm"))
    window.commands["sample"].trigger()
    finish()
    assert window.session.map.kind == "notes"


def test_small_steps_of_detail_get_past_a_large_set(blank, person, finish):
    blank.session.kind = "notes"
    prose = "A wrench is a tool that turns nuts. Workers keep their tools in a box. " * 3
    tools = ["saw", "drill", "plane", "chisel", "mallet", "clamp", "rasp"]
    blank.opening.open_text(f"# Workshop\n\n{prose}\n\n## Tools\n\n" + "".join(f"- {tool}\n" for tool in tools))
    finish()
    blank.detail.slider.setValue(3)
    finish()
    assert "rasp" not in person.texts
    for _ in range(15):
        blank.detail.slider.setValue(blank.detail.slider.value() + 1)
        finish()
    assert set(tools) <= set(person.texts)


def test_facts_are_quiet_topics_are_bold_and_steps_are_numbered_in_their_order(qapp):
    steps = [Node(key, key, is_step=True) for key in "abc"]
    nodes = [Node(CENTRE, "Centre", children=("main",)), Node("main", "Main", children=("fact", *"abc")), *steps]
    mindmap = MindMap({node.id: node for node in (*nodes, Node("fact", "says", role="fact"))}, CENTRE, "notes")
    layout = Layout(mindmap)
    assert layout["fact"].tier.underlined
    assert layout["fact"].tier.weight == QFont.Weight.Normal < layout["a"].tier.weight
    moved = Layout(edits.move(mindmap, ["a"], "main"), earlier=layout)
    assert [moved[key].subtree.inherited.number for key in ("fact", *"abc")] == [0, 3, 1, 2]
    assert Layout(replace(mindmap, kind="ksm"), earlier=layout)["a"].tier.weight == QFont.Weight.Normal
