import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

pytestmark = pytest.mark.usefixtures("own")
Modifier = Qt.KeyboardModifier


@pytest.mark.parametrize("layout", ["balanced", "downward", "outline"])
def test_dragging_onto_a_node_reparents_and_beside_one_reorders(own, person, layout):
    own.commands[layout].trigger()
    person.click("a3")
    person.click("b1", Modifier.ControlModifier)
    person.drag(person.spot("a3"), person.spot("C"))
    assert person.children("C") == ["a3", "b1"]
    person.click("C")
    above = own.canvas.transform().mapRect(person.shape("a2").rect).toRect()
    person.drag(person.spot("b1"), QPoint(above.center().x(), above.top() - 1))
    assert person.children("A") == ["a1", "b1", "a2"]


def test_a_node_dropped_far_from_any_other_floats_and_can_be_hung_again(own, person):
    person.drag(person.spot("B"), QPoint(60, 60))
    assert (person.shape("B").parent, person.children("B")) == (None, ["b1"])
    assert (person.spot("B") - QPoint(60, 60)).manhattanLength() < 4
    person.drag(person.spot("B"), person.spot("C"))
    assert person.parent("B") == "C"


def test_a_band_selects_what_it_touches(person):
    person.drag(person.spot("a1") + QPoint(5, -40), person.spot("a3"), Modifier.ShiftModifier)
    assert sorted(person.selected) == ["a1", "a2", "a3"]


def test_a_double_click_on_the_paper_adds_a_floating_topic(own, person, qtbot):
    qtbot.mouseDClick(own.canvas, Qt.MouseButton.LeftButton, pos=QPoint(150, 60))
    person.press("X Return")
    assert person.shape("x").node.at


def test_the_wheel_and_a_pinch_zoom_at_the_pointer_and_a_trackpad_pans(own, person):
    at, none = QPointF(person.spot("a1")), Qt.MouseButton.NoButton

    def wheel(pixels, angle, modifier):
        event = QWheelEvent(at, at, pixels, angle, none, modifier, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(own.canvas, event)

    zoom = own.canvas.zoom
    wheel(QPoint(), QPoint(0, 120), Modifier.ControlModifier)
    pinch, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(own.canvas, QNativeGestureEvent(pinch, device, 2, at, at, at, 0.5, QPointF()))
    wheel(QPoint(7, -30), QPoint(14, -60), Modifier.NoModifier)
    assert own.canvas.zoom == pytest.approx(zoom * 1.15 * 1.5)
    assert (person.spot("a1") - at.toPoint() - QPoint(7, -30)).manhattanLength() <= 2


@pytest.mark.parametrize(("on_node", "offered"), [(True, "regrow"), (False, "floating")])
def test_the_menu_fits_what_is_under_the_pointer(own, person, on_node, offered):
    at = person.spot("B") if on_node else QPoint(5, 5)
    QApplication.sendEvent(own.canvas, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    menu = QApplication.activePopupWidget()
    assert own.commands[offered] in menu.actions()
    menu.close()


def test_a_fold_takes_what_it_hides_out_of_the_selection(own, person):
    person.click("a1")
    person.click("A", Qt.KeyboardModifier.ControlModifier)
    person.press("Space")
    assert person.selected == ["A"]
