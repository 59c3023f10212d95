"""The files that were last opened or saved."""

import json
from pathlib import Path

from PySide6.QtCore import QSettings

MOST = 10


class Recent:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def paths(self) -> list[Path]:
        """Newest first. As JSON, because QSettings gives a list of one back as a string."""
        return [Path(name) for name in json.loads(str(self._settings.value("recent", "[]")))]

    def add(self, path: Path) -> None:
        names = dict.fromkeys(map(str, [path.absolute(), *self.paths()]))
        self._settings.setValue("recent", json.dumps(list(names)[:MOST]))
