"""The document on the real pages of its PDF."""

from bisect import bisect_right
from collections import defaultdict
from functools import partial
from itertools import accumulate, groupby
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QDrag, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from gistmap.core import fragments
from gistmap.core.document import Box, Document, Heading, Sentence
from gistmap.drawing.style import LIGHT, blend
from gistmap.ui.commands import clipboard
from gistmap.ui.jobs import Jobs, Lane
from gistmap.ui.panes.source_text import Span
from gistmap.ui.panes.tints import Tints

if TYPE_CHECKING:
    from gistmap.readers.pdf.rendering import PdfRenderer, Pixels, WordBox

PAGES = Lane()
GAP = 8
KEPT_PAGES = 12
MOST_PIXELS = 2400  # Along a page's longer side.


class SourcePages(QAbstractScrollArea):
    clicked = Signal(int)

    def __init__(self, jobs: Jobs, document: Document, printed: "PdfRenderer") -> None:
        super().__init__()
        self.setAccessibleName("Source pages")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(30)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        self._jobs, self._document, self._printed = jobs, document, printed
        self._passages: dict[int, list[Heading | Sentence]] = defaultdict(list)
        boxes = [box for sentence in document.sentences for box in sentence.boxes]
        for passage in document.passages:
            for number in {passage.page, *(box.page for box in getattr(passage, "boxes", ()))}:
                if number and 0 < number <= len(printed.sizes):
                    self._passages[number].append(passage)
        self._numbers = range(min(self._passages, default=1), max(self._passages, default=1) + 1)
        # The margins are cut off, as a narrow pane has no room for them.
        self._left = max(0, min((box.left for box in boxes), default=0) - 0.025)
        self._share = max(0.3, min(1, max((box.right for box in boxes), default=1) + 0.025) - self._left)
        column = sorted([box.right - box.left for box in boxes] or [1])[len(boxes) // 2] + 0.035
        self._column = column if 0.3 < column < 0.6 * self._share else None  # Of two, until the person zooms.
        self._zoom = 1.0
        self._page_width, self._tops = 1.0, [0.0] * (len(self._numbers) + 1)
        self._pages: dict[int, tuple[QImage, list[WordBox], int]] = {}
        self._tints: Tints | None = None
        self._current: Span | None = None
        self._sought = False  # The current passage is a heading, whose place is known only once its page is drawn.
        self._chosen: Span | None = None
        self._pressed: tuple[QPointF, WordBox | None] | None = None

    def show_map(self, tints: Tints, current: Span | None) -> None:
        is_new, self._tints, self._current = current != self._current, tints, current
        if is_new and not self.hasFocus():
            self._seek()
        self.viewport().update()

    def chosen(self) -> Span | None:
        return self._chosen

    def _seek(self) -> None:
        passages = self._document.passages_in(*self._current) if self._current else ()
        if passages and (number := passages[0].page or 0) in self._numbers:
            words = self._pages[number][1] if number in self._pages else []
            boxes = getattr(passages[0], "boxes", ()) or [w.box for w in words if w.start == passages[0].start]
            self._sought = not boxes and number not in self._pages
            if self._column and boxes:  # A passage in a column fills the pane, and so does one across both.
                is_narrow = all(box.right - box.left <= self._column for box in boxes)
                self._zoom = self._share / self._column if is_narrow else 1.0
                self._arrange()
            place, view = self._rect(boxes[0] if boxes else Box(number, 0, 0, 1, 0)), QRectF(self.viewport().rect())
            upright, level = self.verticalScrollBar(), self.horizontalScrollBar()
            if not 20 < place.top() < view.height() - 80:
                upright.setValue(round(upright.value() + place.top() - view.height() / 3))
            left = min((self._rect(box).left() for box in boxes if box.page == number), default=place.left())
            level.setValue(round(level.value() + left - GAP))

    def _arrange(self) -> None:
        upright, view = self.verticalScrollBar(), self.viewport().size()
        share = upright.value() / max(1, self._tops[-1])
        self._page_width = view.width() * self._zoom / self._share
        sizes = (self._printed.sizes[number - 1] for number in self._numbers)
        self._tops = [0, *accumulate(self._page_width * height / max(1, width) + GAP for width, height in sizes)]
        upright.setRange(0, round(self._tops[-1] - view.height()))
        upright.setPageStep(view.height())
        upright.setValue(round(share * self._tops[-1]))
        self.horizontalScrollBar().setRange(0, round(view.width() * (self._zoom - 1)))
        self.horizontalScrollBar().setPageStep(view.width())
        self.viewport().update()

    def _rect(self, box: Box) -> QRectF:
        index = max(0, min(len(self._numbers) - 1, box.page - self._numbers[0]))
        width, height = self._page_width, self._tops[index + 1] - self._tops[index] - GAP
        x = (box.left - self._left) * width - self.horizontalScrollBar().value()
        y = self._tops[index] + box.top * height - self.verticalScrollBar().value()
        return QRectF(x, y, (box.right - box.left) * width, (box.bottom - box.top) * height)

    def _in_view(self) -> range:
        top = self.verticalScrollBar().value()
        return self._numbers[bisect_right(self._tops, top) - 1 : bisect_right(self._tops, top + self.height())]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(event.rect(), self.palette().mid())
            for number in self._in_view():
                place = self._rect(Box(number, 0, 0, 1, 1))
                width = min(
                    place.width() * self.devicePixelRatio(), MOST_PIXELS * min(1, place.width() / place.height())
                )
                image, words, drawn_at = self._pages.get(number, (QImage(), [], 0))
                painter.fillRect(place, Qt.GlobalColor.white)
                if drawn_at == round(place.width() * self.devicePixelRatio()):  # Pixel for pixel, or it would blur.
                    image.setDevicePixelRatio(self.devicePixelRatio())
                    painter.drawImage(place.topLeft().toPoint(), image)
                else:
                    painter.drawImage(place, image)
                self._paint_tints(painter, words)
                if drawn_at != (wanted := max(1, round(width))) and not self._jobs.is_busy(PAGES):
                    self._fetch(number, wanted)

    def _paint_tints(self, painter: QPainter, words: list["WordBox"]) -> None:
        def colour(word: "WordBox") -> QColor | None:
            if self._chosen and self._chosen[0] <= word.start < self._chosen[1]:
                return blend(QColor(LIGHT.accent), QColor("white"), 0.5)
            start = self._document.passages_in(word.start, word.end)[0].start
            own, is_current = self._tints and self._tints.colour(start), self._current and self._current[0] == start
            return blend(QColor(own), QColor("white"), 0.45 if is_current else 0.16) if own else None

        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
        for tint, run in groupby(words, colour):
            lines: list[QRectF] = []
            for rect in (self._rect(word.box) for word in run if tint):
                if lines and lines[-1].top() < rect.center().y() < lines[-1].bottom():
                    lines[-1] |= rect
                else:
                    lines.append(rect)
            for line in lines:
                painter.fillRect(line, tint or QColor())
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)

    def _fetch(self, number: int, width: int) -> None:
        def done(result: tuple["Pixels", list["WordBox"]]) -> None:
            self._pages[number] = QImage(*result[0], QImage.Format.Format_RGB888).copy(), result[1], width
            for far in sorted(self._pages, key=lambda other: abs(other - number))[KEPT_PAGES + len(self._in_view()) :]:
                del self._pages[far]
            if self._sought:
                self._seek()
            self.viewport().update()

        page = partial(self._printed.page, number, width, self._passages[number])
        self._jobs.run(PAGES, "", lambda progress: page(), done, lambda error: None)  # A page that fails stays white.

    def _word_near(self, point: QPointF, reach: float) -> "WordBox | None":
        def distance(word: "WordBox") -> float:
            rect = self._rect(word.box)
            across = max(rect.left() - point.x(), 0, point.x() - rect.right())
            return across + 4 * max(rect.top() - point.y(), 0, point.y() - rect.bottom())

        words = [word for number in self._in_view() if number in self._pages for word in self._pages[number][1]]
        nearest = min(words, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= reach else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position(), self._word_near(event.position(), 20)
            if not self._is_chosen(self._pressed[1]):
                self._choose(None, None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        start, word = self._pressed
        if start.isNull() or (event.position() - start).manhattanLength() >= QApplication.startDragDistance():
            if self._chosen and not start.isNull():
                self._pressed, drag = None, QDrag(self)
                drag.setMimeData(clipboard.packed(fragments.of_excerpt(self._document, *self._chosen)))
                drag.exec(Qt.DropAction.CopyAction)
            else:
                self._pressed = QPointF(), word  # From here on the press is a selection.
                self._choose(word, self._word_near(event.position(), 500))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed and not pressed[0].isNull():
            self._choose(None, None)
            if pressed[1]:
                self.clicked.emit(pressed[1].start)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._choose(word := self._word_near(event.position(), 20), word)

    def _is_chosen(self, word: "WordBox | None") -> bool:
        return bool(word and self._chosen and self._chosen[0] <= word.start < self._chosen[1])

    def _choose(self, one: "WordBox | None", other: "WordBox | None") -> None:
        self._chosen = (min(one.start, other.start), max(one.end, other.end)) if one and other else None
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom = max(1, min(4, self._zoom * 1.15 ** (event.angleDelta().y() / 120)))
            self._column = None
            self._arrange()
        else:
            super().wheelEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
