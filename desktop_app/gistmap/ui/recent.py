"""The files that were last opened or saved."""

import json
from pathlib import Path

from PySide6.QtCore import QSettings

MOST = 10


class Recent:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def paths(self) -> list[Path]:
        """Newest first."""
        return [Path(name) for name in self._names("recent")]

    def is_map(self, path: Path) -> bool:
        """A Markdown file may be a map or a document."""
        return str(path.absolute()) in self._names("recent_maps")

    def add(self, path: Path, *, is_map: bool = False) -> None:
        for key in ("recent", "recent_maps") if is_map else ("recent",):
            names = dict.fromkeys([str(path.absolute()), *self._names(key)])
            self._settings.setValue(key, json.dumps(list(names)[:MOST]))

    def _names(self, key: str) -> list[str]:
        """They are kept as JSON, because QSettings gives a list of one back as a string."""
        return list(json.loads(str(self._settings.value(key, "[]"))))
