import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from gistmap.drawing.routing import routes
from gistmap.ui.dialogs.prompts import Dialogs

pytestmark = pytest.mark.usefixtures("own")


def drop(window, at, data):
    held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.canvas.dropEvent(QDropEvent(QPointF(at), Qt.DropAction.CopyAction, data, *held))


def pixel(window, person, text):
    area = window.canvas.transform().mapRect(person.shape(text).rect).toRect()
    return window.canvas.grab().toImage().pixelColor(area.left() + 4, area.center().y()).name()


def test_a_branch_is_copied_as_itself_and_as_an_outline(own, person):
    person.click("a2")
    person.type("<b>&")
    person.press("Return Ctrl+I Left Ctrl+C")
    data = QApplication.clipboard().mimeData()
    assert data.text() == "A\n\ta1\n\t<b>&\n\t\tdeep\n\ta3"
    assert "<li>&lt;b&gt;&amp;<ul><li>deep</li></ul></li><li>a3" in data.html()
    own.session.history.setClean()
    person.press("Ctrl+N Esc Ctrl+V")
    assert person.texts == ["New map", "A", "a1", "<b>&", "deep", "a3"]
    assert person.shape("<b>&").node.style.italic


def test_cut_and_paste_moves_a_branch_with_its_links(own, person):
    person.click("b1")
    person.press("Ctrl+L Left Down Return Return")
    person.click("B")
    person.press("Ctrl+X")
    person.click("a1")
    person.press("Ctrl+V")
    assert person.texts == ["Top", "A", "a1", "B", "b1", "a2", "deep", "a3", "C"]
    assert [(k.start, k.end) for k in own.session.map.links] == [
        (person.shape("b1").node.id, person.shape("C").node.id)
    ]


def test_dropped_text_lands_under_the_node(own, person):
    data = QMimeData()
    data.setText("Fruit\r\n- pear\r\n\r\n    * ripe\r\n- [draft] fig")
    drop(own, person.spot("C"), data)
    assert (person.parent("Fruit"), person.children("Fruit"), person.parent("ripe")) == (
        "C",
        ["pear", "[draft] fig"],
        "pear",
    )


def test_colours_reach_the_screen_in_each_theme(own, person):
    person.click("B")
    own.commands["colour7"].trigger()
    person.click("C")
    own.commands["fill0"].trigger()
    person.click("Top")
    assert (pixel(own, person, "B"), pixel(own, person, "C")) == ("#882255", "#ffec8a")
    seen = {(own.commands[theme].trigger(), pixel(own, person, "b1"))[1] for theme in ("dark", "print", "light")}
    assert (len(seen), "#ffffff" in seen) == (3, True)


def test_icons_toggle_on_all_that_is_selected_and_clear(own, person):
    person.click("a1")
    own.commands["icon_star"].trigger()
    person.press("Shift+Down")
    own.commands["icon_star"].trigger()
    assert [person.shape(text).node.icons for text in ("a1", "a2")] == [("star",), ("star",)]
    own.canvas.repaint()
    own.commands["plain"].trigger()
    assert not any(node.icons for node in own.session.map.nodes.values())


def test_a_dropped_picture_is_shrunk_into_the_node_and_a_bad_one_is_refused(own, person, tmp_path, write, told):
    image = QImage(3000, 1500, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.red)
    image.save(str(tmp_path / "red.png"))
    for path in (tmp_path / "red.png", write("bad.png", "no picture")):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        drop(own, person.spot("C"), data)
    assert QImage.fromData(person.shape("C").node.picture.data).width() == 1200
    assert own.canvas.grab().toImage().pixelColor(person.spot("C")).name() == "#ff0000"
    assert "bad.png: cannot read the picture" in told[0]


def test_only_web_addresses_are_opened(person, monkeypatch, told):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    for typed in ("example.org/a", "file:///bin/sh"):
        monkeypatch.setattr(Dialogs, "ask_text", lambda *args, typed=typed: typed)
        person.press("Ctrl+K Ctrl+Shift+K")
    assert (opened, len(told)) == (["https://example.org/a"], 1)


def test_a_cross_link_is_drawn_labelled_reversed_and_deleted_by_keys(own, person):
    def links():
        nodes = own.session.map.nodes
        return [(nodes[link.start].text, link.label, nodes[link.end].text) for link in own.session.map.links]

    person.click("a3")
    person.press("Ctrl+L Down Return")
    person.type("feeds")
    person.press("Return")
    assert (links(), own.session.history.count()) == ([("a3", "feeds", "b1")], 1)
    person.press("Ctrl+Shift+L Ctrl+Shift+X")
    person.type("eats")
    person.press("Return")
    assert links() == [("b1", "eats", "a3")]
    at = own.canvas.transform().map(routes(own.canvas.shapes)[0].caption.center()).toPoint()
    person.qtbot.mouseClick(own.canvas, Qt.MouseButton.LeftButton, pos=at)
    person.press("Del")
    assert (links(), len(person.texts)) == ([], 9)


def test_a_note_is_one_undo_step(own, person):
    person.press("F4")
    person.type("a whole note")
    person.press("Esc")
    assert own.session.node.note == "a whole note"
    person.press("Ctrl+Z")
    assert (own.session.node.note, own.note.toPlainText(), own.session.history.canUndo()) == ("", "", False)
