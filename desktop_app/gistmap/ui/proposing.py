"""Asking the engine to change the open map. Each answer is one undo step, and none overrules the person."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from gistmap.core import sheets
from gistmap.core.document import Document
from gistmap.core.mindmap import MindMap, blank
from gistmap.core.progress import Progress
from gistmap.engines import Options

if TYPE_CHECKING:
    from gistmap.engines.study.analysis import Analysis
    from gistmap.ui.window import Window

EXPANSION = 5  # Nodes that Expand adds.


class Proposing:
    def __init__(self, window: "Window", options: Options) -> None:
        self._window, self._options = window, options
        self.device = ""
        self.keeps_size = False  # The size is the person's choice, and not just what fitted the document.

    def analysis(self, document: Document, progress: Progress) -> "Analysis":
        from gistmap.engines.study.analysis import analyse
        from gistmap.engines.study.models import Models

        models = Models.of(self._options)
        self.device = models.device.name
        return analyse(document, models, progress)

    def switch(self, kind: str) -> None:
        """A mind map and a concept map of one document are two sheets, so that each keeps its edits."""
        session = self._window.session
        self._window.background.cancel()
        if session.map.is_concept != (kind == "concept"):
            fitting = (n for n, s in enumerate(sheets.sheets_of(session.map)) if s.is_concept == (kind == "concept"))
            if (place := next(fitting, None)) is None:
                self._ask("Switch", partial(_with_sheet, kind=kind), is_a_look=True)
                return
            self._window.sheets.turn_to(place)
        if kind != session.map.kind:
            size = len(session.map.nodes) if self.keeps_size else None
            self._ask("Switch", partial(_again, size=size, kind=kind), is_a_look=True)

    def resize(self, size: int) -> None:
        self.keeps_size = True
        self._ask("Detail", partial(_again, size=size, kind=None), is_a_look=True, run="detail")

    def expand(self) -> None:
        key = self._window.session.selected
        self._ask("Expand", partial(_grown, key=key), key=key)

    def regrow(self) -> None:
        key = self._window.session.selected
        self._ask("Regrow", partial(_regrown, key=key), key=key)

    def attach(self, document: Document) -> None:
        def attached(analysis: "Analysis", mindmap: MindMap) -> MindMap:
            from gistmap.engines.study.attaching import attached

            return replace(attached(analysis, mindmap), document=document)

        self.keeps_size = True
        self._ask("Attach a document", attached, document=document)

    def tidy(self) -> None:
        session, asked = self._window.session, self._window.session.map

        def work(progress: Progress) -> MindMap:
            from gistmap.engines.concepts.placing import placed

            return placed(asked)

        def done(answer: MindMap) -> None:
            self._window.canvas.typing.finish()
            if session.map is asked:
                session.apply("Tidy", answer)
                self._window.canvas.frame()

        self._window.background.run("Arranging", work, done)

    def _ask(
        self,
        name: str,
        change: Callable[["Analysis", MindMap], MindMap],
        *,
        key: str | None = None,
        is_a_look: bool = False,
        run: str | None = None,
        document: Document | None = None,
    ) -> None:
        """A look at another kind or size is no work to lose, so it leaves an untouched draft unmodified."""
        window, session, asked = self._window, self._window.session, self._window.session.map
        if (source := document or asked.document) is None or (key and key not in asked.nodes):
            return

        def work(progress: Progress) -> MindMap:
            return change(self.analysis(source, progress), asked)

        def done(answer: MindMap) -> None:
            window.canvas.typing.finish()
            if not document and (session.map.place, len(session.map.others)) != (asked.place, len(asked.others)):
                return  # It was for another sheet.
            if session.map is not asked:  # The person went on editing.
                self._ask(name, change, key=key, is_a_look=is_a_look, run=run, document=document)
            elif answer == asked and not document:
                window.status.showMessage("The document has nothing more for this." if key else "", 5000)
            else:
                was_all_in_view = window.canvas.seen().contains(window.canvas.shapes.bounds)
                session.apply(name, answer, run=run, is_work=not is_a_look or window.filing.path is not None)
                if document:
                    window.notice.say([*answer.notices, _tied(answer)])
                if name != "Expand" or was_all_in_view:
                    window.canvas.frame()
                else:
                    window.canvas.reveal_nodes(answer.nodes.keys() - asked.nodes.keys())

        window.background.run("Drafting", work, done)


def _tied(mindmap: MindMap) -> str:
    found = [node.source is not None for node in mindmap.nodes.values() if node.id != mindmap.root]
    return f"{sum(found)} of {len(found)} nodes found their passages. Select a node to see what the map misses there."


# The engines take a second to import, so each of these waits until it is on the worker's thread.
def _again(analysis: "Analysis", mindmap: MindMap, size: int | None, kind: str | None) -> MindMap:
    from gistmap.engines import concepts
    from gistmap.engines.study import suggestions

    if mindmap.is_concept:
        return concepts.proposed(analysis, mindmap, size)
    return suggestions.proposed_again(analysis, mindmap, size, kind)


def _with_sheet(analysis: "Analysis", mindmap: MindMap, kind: str) -> MindMap:
    from gistmap.engines import concepts
    from gistmap.engines.study import suggestions

    if kind == "concept":
        return sheets.added(mindmap, concepts.proposed(analysis, None, None))
    return sheets.added(mindmap, suggestions.proposed_again(analysis, blank(), None, kind))


def _grown(analysis: "Analysis", mindmap: MindMap, key: str) -> MindMap:
    from gistmap.engines.concepts import suggestions as of_concepts
    from gistmap.engines.study import suggestions

    return (of_concepts.grown if mindmap.is_concept else suggestions.grown)(analysis, mindmap, key, EXPANSION)


def _regrown(analysis: "Analysis", mindmap: MindMap, key: str) -> MindMap:
    from gistmap.engines.study import suggestions

    return sheets.added(mindmap, suggestions.regrown(analysis, mindmap, key))
