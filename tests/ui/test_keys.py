import pytest
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from gistmap.core import mindmap
from gistmap.ui.shell import fcitx

pytestmark = pytest.mark.usefixtures("own")


@pytest.mark.parametrize(
    ("keys", "parent", "family"),
    [
        ("Tab", "a2", ["deep", "new"]),
        ("Return", "A", ["a1", "a2", "new", "a3"]),
        ("Shift+Return", "A", ["a1", "new", "a2", "a3"]),
        ("Ctrl+Return", "A", ["a1", "new", "a3"]),
    ],
)
def test_adding_and_naming_a_node_is_one_undo_step(own, person, keys, parent, family):
    start = own.session.map
    person.click("a2")
    person.press(keys)
    person.type("new")
    person.press("Return")
    assert (person.children(parent), person.selected) == (family, ["new"])
    person.press("Ctrl+Z")
    assert (own.session.map, person.selected) == (start, ["a2"])
    person.press("Ctrl+Y")
    assert person.children(parent) == family


def test_escape_takes_back_a_new_node(own, person):
    person.press("Tab X Esc")
    assert (own.session.history.count(), own.canvas.shapes.size) == (0, len(own.session.map.nodes))


def test_typing_renames_and_shift_enter_breaks_a_line(person):
    person.click("B")
    person.type("a b")
    person.press("Shift+Return")
    person.type("<b>")
    person.press("Return")
    assert person.selected == ["a b\n<b>"]


@pytest.mark.parametrize("layout", ["balanced", "rightward", "downward", "outline"])
def test_the_node_being_typed_stays_still(own, person, layout):
    own.commands[layout].trigger()
    person.click("a1")
    key, corners = own.session.selected, []
    for letter in "some words that wrap to a second line":
        person.type(letter)
        area = own.canvas.transform().mapRect(own.canvas.shapes[key].rect)
        corners.append((round(area.left()), round(area.center().y())))
    assert len(set(corners)) == 1


def test_an_input_method_types_into_the_selected_node(own, person):
    QApplication.sendEvent(own.canvas, QInputMethodEvent("xibao", []))
    own.canvas.repaint()
    assert own.canvas.hasFocus()
    word = QInputMethodEvent()
    word.setCommitString("细胞")
    QApplication.sendEvent(own.canvas, word)
    person.press("Return")
    assert person.selected == ["细胞"]


@pytest.mark.parametrize(
    "events",
    [[("", "셒"), ("세", "포"), ("포", "")], [("", "셒"), ("세", ""), ("", "포"), ("포", "")]],
    ids=["one event commits and composes", "two events"],
)
def test_korean_drops_no_letter_and_other_keys_go_on_typing(own, person, events):
    for commit, preedit in events:
        event = QInputMethodEvent(preedit, [])
        event.setCommitString(commit)
        assert own.canvas.hasFocus()
        QApplication.sendEvent(own.canvas, event)
    person.press("Space A B Backspace Return")
    assert (person.selected, own.canvas.typing.active) == (["세포 a"], False)


@pytest.mark.parametrize(
    ("environment", "module"),
    [
        ({"QT_IM_MODULE": "fcitx5"}, "ibus"),
        ({"XMODIFIERS": "@im=fcitx"}, "ibus"),
        ({"XMODIFIERS": "@im=fcitx", "WAYLAND_DISPLAY": "wayland-0"}, None),
        ({"QT_IM_MODULE": "compose", "XMODIFIERS": "@im=fcitx"}, None),
    ],
)
def test_fcitx_is_reached_through_the_plugin_that_qt_has(environment, module):
    assert fcitx.settings(environment).get("QT_IM_MODULE") == module


def test_a_space_that_fcitx_sends_too_soon_follows_its_syllable(own, qtbot):
    own.finder.begin()
    field = own.finder.wanted
    field.installEventFilter(fcitx.KeyOrder(field))
    QApplication.sendEvent(field, QInputMethodEvent("막", []))
    qtbot.keyClicks(field, " ")
    (commit := QInputMethodEvent()).setCommitString("막")
    QApplication.sendEvent(field, commit)
    qtbot.waitUntil(lambda: field.text() == "막 ")


@pytest.mark.parametrize(
    ("layout", "keys", "reached"),
    [
        ("balanced", "Down Down Left Left Home", "a2 a3 A Top Top"),
        ("balanced", "Down Right Left Down Down", "a2 deep a2 a3 b1"),
        ("downward", "Down Down Up Up Right Up Up", "a2 deep a2 a1 b1 B Top"),
        ("outline", "Down Down Down Down Up Left", "a2 deep a3 B a3 A"),
    ],
)
def test_arrows_move_by_what_is_on_screen(own, person, layout, keys, reached):
    own.commands[layout].trigger()
    person.click("a1")
    assert [(person.press(key), person.selected[0])[1] for key in keys.split()] == reached.split()


def test_modified_arrows_reorder_demote_promote_and_change_sides(person):
    person.click("a3")
    person.press("Alt+Up")
    assert person.children("A") == ["a1", "a3", "a2"]
    person.press("Ctrl+Right")
    assert person.parent("a3") == "a1"
    person.press("Ctrl+Left Ctrl+Left")
    assert person.children("Top") == ["A", "a3", "B", "C"]
    person.press("Ctrl+Left")
    assert person.shape("a3").x < 0


def test_several_nodes_move_and_are_deleted_together(own, person):
    person.click("a1")
    person.press("Shift+Down Ctrl+Down")
    assert person.children("A") == ["a3", "a1", "a2"]
    person.press("Del")
    assert (person.texts, person.selected) == (["Top", "A", "a3", "B", "b1", "C"], ["a3"])
    person.press("Ctrl+A Del")
    assert person.texts == ["Top"]


def test_folding_one_node_and_to_a_level(own, person):
    person.click("deep")
    person.press("Alt+1")
    assert (own.canvas.shapes.size, person.selected) == (4, ["A"])
    person.press("Alt+2")
    assert own.canvas.shapes.size == 8
    person.press("Alt+0 Space")
    assert own.canvas.shapes.size == 5


def test_make_centre(person):
    person.click("a2")
    person.press("Ctrl+R")
    assert (person.children("a2"), person.parent("Top")) == (["deep", "A"], "A")


def test_focus_shows_one_branch_until_the_selection_leaves_it(own, person):
    person.click("C")
    person.press("Ctrl+B")
    person.click("A")
    person.press("F6 Return X Return")
    assert [shape.node.text for shape in own.canvas.shapes] == ["A", "a1", "a2", "deep", "a3", "x"]
    person.press("Ctrl+Z")
    assert own.canvas.shapes.size == 5
    person.press("Ctrl+Z")
    assert (own.session.focus, person.selected) == (None, ["C"])


def test_find_reaches_folded_nodes_and_notes_and_replace_is_literal(own, person):
    person.click("b1")
    person.press("F4")
    person.type("go DEEPER")
    person.press("Esc Alt+1 Home Ctrl+F")
    person.type("deep")
    person.press("Return")
    assert (person.selected, own.finder.count.text()) == (["deep"], "1 of 2")
    person.press("Return Ctrl+H")
    person.type(r"\1")
    own.finder.replace_all()
    assert (person.children("a2"), own.session.node.note) == ([r"\1"], r"go \1ER")
    person.press("Esc Ctrl+Z")
    assert (person.children("a2"), own.note.toPlainText()) == (["deep"], "go DEEPER")


def test_typing_does_not_bring_back_the_map_that_another_has_replaced(own, person):
    person.press("Tab X")
    own.session.open(mindmap.blank("Other"))
    own.canvas.typing.finish()
    assert (person.texts, own.isWindowModified()) == (["Other"], False)


def test_alt_and_a_letter_is_no_typing(own, person):
    person.press("Alt+W")
    assert not own.canvas.typing.active
