"""Asking the engines to change the open map. Each answer is one undo step, and none overrules the person."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from gistmap import engines
from gistmap.core.document import Document
from gistmap.core.kinds import KINDS
from gistmap.core.mindmap import MindMap
from gistmap.core.progress import Progress
from gistmap.core.workbook import Workbook
from gistmap.ui.commands import sheets
from gistmap.ui.commands.opening import Offer, OpenCommands
from gistmap.ui.dialogs.prompts import Dialogs
from gistmap.ui.jobs import PROPOSAL, Jobs
from gistmap.ui.session import Session

Change = Callable[[Workbook, Progress], Workbook]


class ProposalCommands:
    def __init__(self, session: Session, jobs: Jobs, dialogs: Dialogs) -> None:
        self._session, self._jobs, self._dialogs = session, jobs, dialogs
        self._keeps_size = False  # The size is the person's choice, and not just what fitted the document.
        session.opened.connect(self._forget)

    def switch(self, kind: str) -> None:
        """A tree and a graph of the same documents are two sheets, so that each keeps its edits."""
        session, options = self._session, replace(self._session.options, kind=kind)

        def with_new_sheet(book: Workbook, progress: Progress) -> Workbook:
            title = book.sheet.nodes[book.sheet.root].text
            return book.added(engines.propose(book.sheet.documents, options, progress, title))

        self._jobs.cancel(PROPOSAL)
        session.kind = kind
        if session.map.is_graph != (is_graph := KINDS[kind].is_graph):
            twins = (n for n, sheet in enumerate(session.workbook.sheets) if _sources(sheet) == _sources(session.map))
            fitting = (n for n in twins if session.workbook.sheets[n].is_graph == is_graph)
            if (place := next(fitting, None)) is None:
                self._ask("Switch", with_new_sheet, is_work=False)
                return
            sheets.turn_to(session, place)
        if kind != session.map.kind:
            options = replace(options, nodes=len(session.map.nodes) if self._keeps_size else None)
            self._ask("Switch", _of_sheet(engines.resize, options), is_work=False)

    def resize(self, size: int) -> None:
        self._keeps_size, options = True, replace(self._session.options, nodes=size)
        self._ask("Detail", _of_sheet(engines.resize, options), is_work=False, run="detail")

    def expand(self) -> None:
        key = self._session.selected
        self._ask("Expand", _of_sheet(engines.expand, key, self._session.options), key=key)

    def regrow(self) -> None:
        key, options = self._session.selected, self._session.options
        self._ask("Regrow", lambda book, report: book.added(engines.regrow(book.sheet, key, options, report)), key=key)

    def tidy(self) -> None:
        self._ask("Tidy", lambda book, progress: book.with_sheet(engines.arrange(book.sheet)))

    def choose_attachment(self, opening: OpenCommands) -> None:
        names = ", ".join(document.name for document in self._session.map.documents)
        question = f"This sheet is tied to {names}. Tie it to another document instead? The old passages become notes."
        if not names or self._dialogs.ask(question, {"cancel": "Cancel", "yes": "Choose another document…"}) == "yes":
            opening.choose_documents("Attach a document", self.attach)

    def attach(self, documents: Sequence[Document], offer: Offer = None) -> None:
        def tell() -> None:
            mindmap = self._session.map
            found = [bool(node.citations) for node in mindmap.nodes.values() if node.id != mindmap.root]
            count = f"{sum(found)} of {len(found)} nodes found their passages."
            self._session.noticed.emit([*mindmap.notices, f"{count} Select one to see what the map misses."], offer)

        self._keeps_size = True
        self._ask("Attach a document", _of_sheet(engines.attach, documents, self._session.options), then=tell)

    def _forget(self) -> None:
        self._jobs.cancel(PROPOSAL)
        self._keeps_size = self._session.path is not None

    def _ask(
        self,
        name: str,
        change: Change,
        *,
        key: str | None = None,
        is_work: bool = True,
        run: str | None = None,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """`key` is the node that it is about. Another kind or size of an untouched draft is no work to lose."""
        session, asked, options = self._session, self._session.workbook, self._session.options
        again = partial(self._ask, name, change, key=key, is_work=is_work, run=run, then=then)

        def done(result: tuple[Workbook, str]) -> None:
            answer, session.device = result
            session.finish_typing()
            if (session.workbook.current, len(session.workbook.sheets)) != (asked.current, len(asked.sheets)):
                return  # It was for another sheet.
            if session.workbook is not asked:  # The person went on editing.
                again()
            elif answer == asked and key:
                session.hinted.emit("The document has nothing more for this.")
            else:
                is_same_sheet = answer.current == asked.current
                selection = () if is_same_sheet else [answer.sheet.root]
                session.apply(name, answer, selection, run=run, is_work=is_work or session.path is not None)
                added = answer.sheet.nodes.keys() - asked.sheet.nodes.keys()
                session.proposed.emit(list(added) if key and is_same_sheet else [])
                then()

        if key is None or key in asked.sheet.nodes:
            self._jobs.run(PROPOSAL, "Drafting", lambda tell: (change(asked, tell), engines.device_name(options)), done)


def _sources(sheet: MindMap) -> list[object]:
    """Equal for two sheets of the same parts of the same documents."""
    return [document.blocks for document in sheet.documents]


def _of_sheet(function: Callable[..., MindMap], *arguments: object) -> Change:
    return lambda book, progress: book.with_sheet(function(book.sheet, *arguments, progress))
