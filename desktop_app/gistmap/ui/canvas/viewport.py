"""A widget that pans and zooms over a plane."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QNativeGestureEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

SMALLEST_ZOOM, LARGEST_ZOOM = 0.001, 4.0
MARGIN = 16
WHEEL_NOTCH = 120  # In Qt's eighths of a degree.


class Viewport(QWidget):
    moved = Signal()
    largest_fit = 1.25

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.zoom = 1.0
        self.page: QRectF | None = None  # An area that the view scrolls within, as over a page of text.
        self._middle = QPointF()  # The point of the plane at the middle of the widget.
        self._fitted: QRectF | None = None  # The area that is refitted on a resize, until the view is moved.

    def transform(self) -> QTransform:
        origin = QRectF(self.rect()).center() - self._middle * self.zoom
        return QTransform(self.zoom, 0, 0, self.zoom, origin.x(), origin.y())

    def to_plane(self, point: QPointF) -> QPointF:
        return self._middle + (point - QRectF(self.rect()).center()) / self.zoom

    def seen(self) -> QRectF:
        return QRectF(self.to_plane(QPointF()), self.to_plane(QPointF(self.width(), self.height())))

    def pan(self, pixels: QPointF) -> None:
        self.look_at(self._middle - pixels / self.zoom, self.zoom)

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        fixed = self._middle if at is None else self.to_plane(at)
        zoom = max(SMALLEST_ZOOM, min(LARGEST_ZOOM, self.zoom * factor))
        self.look_at(fixed + (self._middle - fixed) * (self.zoom / zoom), zoom)

    def fit_to(self, area: QRectF) -> None:
        zoom = min((self.width() - 2 * MARGIN) / area.width(), (self.height() - 2 * MARGIN) / area.height())
        self.look_at(area.center(), max(SMALLEST_ZOOM, min(self.largest_fit, zoom)))
        self._fitted = area

    def reveal(self, area: QRectF) -> None:
        """Pan as little as brings the area into view."""
        seen = self.transform().mapRect(area)
        across = max(MARGIN - seen.left(), min(0, self.width() - MARGIN - seen.right()))
        down = max(MARGIN - seen.top(), min(0, self.height() - MARGIN - seen.bottom()))
        if not QRectF(self.rect()).contains(seen):
            self.pan(QPointF(across, down))

    def look_at(self, middle: QPointF, zoom: float) -> None:
        if page := self.page:
            across, down = (self.width() / 2 - 3 * MARGIN) / zoom, (self.height() / 2 - MARGIN) / zoom
            x = max(page.left() + across, min(middle.x(), page.right() - across))
            middle = QPointF(x, max(page.top() + down, min(middle.y(), page.bottom())))
        self._middle, self.zoom, self._fitted = middle, zoom, None
        self.moved.emit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted:
            self.fit_to(self._fitted)
        else:
            self.pan(QPointF())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:  # Windows sends a trackpad's pinch this way too.
            self.zoom_by(1.15 ** (event.angleDelta().y() / WHEEL_NOTCH), event.position())
            return
        step = QPointF(event.angleDelta()) / 2 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
        sideways = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not step.x()
        self.pan(QPointF(step.y(), 0) if sideways else step)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QNativeGestureEvent):
            return super().event(event)
        if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_by(1 + event.value(), event.position())
        elif event.gestureType() == Qt.NativeGestureType.PanNativeGesture:
            self.pan(event.delta())
        return True
