"""A widget that pans and zooms over a plane."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

SMALLEST_ZOOM, LARGEST_ZOOM, LARGEST_FIT = 0.005, 4.0, 1.25
MARGIN = 20
WHEEL_NOTCH = 120  # In Qt's eighths of a degree.


class Viewport(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.zoom = 1.0
        self._middle = QPointF()  # The point of the plane at the middle of the widget.
        self._fitted: QRectF | None = None  # Kept in view through resizes, until the view is moved.

    def transform(self) -> QTransform:
        origin = QRectF(self.rect()).center() - self._middle * self.zoom
        return QTransform(self.zoom, 0, 0, self.zoom, origin.x(), origin.y())

    def to_plane(self, point: QPointF) -> QPointF:
        return self._middle + (point - QRectF(self.rect()).center()) / self.zoom

    def pan(self, pixels: QPointF) -> None:
        if not pixels.isNull():
            self._look(self._middle - pixels / self.zoom, self.zoom)

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        fixed = self._middle if at is None else self.to_plane(at)
        zoom = max(SMALLEST_ZOOM, min(LARGEST_ZOOM, self.zoom * factor))
        self._look(fixed + (self._middle - fixed) * (self.zoom / zoom), zoom)

    def fit_to(self, area: QRectF) -> None:
        zoom = min((self.width() - 2 * MARGIN) / area.width(), (self.height() - 2 * MARGIN) / area.height())
        self._look(area.center(), max(SMALLEST_ZOOM, min(LARGEST_FIT, zoom)))
        self._fitted = area

    def reveal(self, area: QRectF) -> None:
        """Pan as little as brings the area into view."""
        seen = self.transform().mapRect(area)
        across = max(MARGIN - seen.left(), min(0, self.width() - MARGIN - seen.right()))
        down = max(MARGIN - seen.top(), min(0, self.height() - MARGIN - seen.bottom()))
        if not QRectF(self.rect()).contains(seen):
            self.pan(QPointF(across, down))

    def _look(self, middle: QPointF, zoom: float) -> None:
        self._middle, self.zoom, self._fitted = middle, zoom, None
        self.moved.emit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted:
            self.fit_to(self._fitted)
        self.moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(1.15 ** (event.angleDelta().y() / WHEEL_NOTCH), event.position())
            return
        step = QPointF(event.angleDelta()) / 2 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
        sideways = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not step.x()
        self.pan(QPointF(step.y(), 0) if sideways else step)
