"""The models that the engine runs: the shipped ones, with one of them perhaps replaced by the person's own."""

from dataclasses import dataclass
from pathlib import Path

from gistmap.core.errors import GistmapError
from gistmap.engines.interface import Options
from gistmap.inference import devices, graphing, parsing, tagging
from gistmap.inference.cards import read_card, shipped_folder
from gistmap.inference.governing import GoverningModel, governing_model
from gistmap.inference.notes import NotesModel, notes_model
from gistmap.inference.rankers import Rankers, rankers

_SHIPPED = {"governing": "mrd", "ranking": "ranker", "linking": "story", "graphing": "doc2graph", "notes": "notes"}


@dataclass(frozen=True)
class Models:
    device: devices.Device
    own: Path | None = None
    own_task: str = ""

    @classmethod
    def of(cls, options: Options) -> "Models":
        task = read_card(options.model).task if options.model else ""
        if task and task not in _SHIPPED:
            raise GistmapError(f"{options.model}: no engine takes a model for {task}. Choose another folder.")
        return cls(devices.choose(options.device), options.model, task)

    @property
    def tagger(self) -> tagging.Tagger:
        return tagging.tagger(self.device)

    @property
    def rankers(self) -> Rankers:
        return rankers(self._folder("ranking"), "ranking", self.device)

    @property
    def story(self) -> Rankers:
        return rankers(self._folder("linking"), "linking", self.device)

    @property
    def mrd(self) -> GoverningModel | None:
        """None beside a story model that was trained without it, so that its worth can be measured."""
        if self.own_task == "linking" and self.story.settings["mrd"] == "without":
            return None
        return governing_model(self._folder("governing"), self.device)

    @property
    def notes(self) -> NotesModel:
        return notes_model(self._folder("notes"), self.device)

    @property
    def parser(self) -> parsing.Parser:
        return parsing.parser(self.device)

    @property
    def doc2graph(self) -> graphing.Doc2Graph:
        return graphing.doc2graph(self._folder("graphing"), self.device)

    def _folder(self, task: str) -> Path:
        return self.own if self.own and task == self.own_task else shipped_folder(_SHIPPED[task])
