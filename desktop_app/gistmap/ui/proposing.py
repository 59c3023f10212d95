"""Asking the engine to change the open map. Each answer is one undo step, and none overrules the person."""

from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING

from gistmap.core.document import Document
from gistmap.core.mindmap import MindMap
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
        mindmap = self._window.editor.map
        if kind == mindmap.kind:
            self._window.background.cancel()
        else:
            size = len(mindmap.nodes) if self.keeps_size else None
            self._ask("Switch", lambda engine, *about: engine.proposed_again(*about, size, kind), is_a_look=True)

    def resize(self, size: int) -> None:
        self.keeps_size = True
        self._ask("Detail", lambda engine, *about: engine.proposed_again(*about, size), is_a_look=True, run="detail")

    def expand(self) -> None:
        key = self._window.editor.selected
        self._ask("Expand", lambda engine, *about: engine.grown(*about, key, EXPANSION), key=key)

    def regrow(self) -> None:
        key = self._window.editor.selected
        self._ask("Regrow", lambda engine, *about: engine.regrown(*about, key), key=key)

    def _ask(
        self,
        name: str,
        change: Callable[[ModuleType, "Analysis", MindMap], MindMap],
        *,
        key: str | None = None,
        is_a_look: bool = False,
        run: str | None = None,
    ) -> None:
        """A look at another kind or size is no work to lose, so it leaves an untouched draft unmodified."""
        window, editor, asked = self._window, self._window.editor, self._window.editor.map
        if (document := asked.document) is None or (key and key not in asked.nodes):
            return

        def work(progress: Progress) -> MindMap:
            from gistmap.engines.study import suggestions

            return change(suggestions, self.analysis(document, progress), asked)

        def done(answer: MindMap) -> None:
            window.canvas.typing.finish()
            if editor.map is not asked:  # The person went on editing.
                self._ask(name, change, key=key, is_a_look=is_a_look, run=run)
            elif answer == asked:
                window.status.showMessage("The document has nothing more for this." if key else "", 5000)
            else:
                editor.apply(name, answer, run=run, is_work=not is_a_look or window.filing.path is not None)
                if name != "Expand":
                    window.canvas.frame()

        window.background.run("Drafting", work, done)
