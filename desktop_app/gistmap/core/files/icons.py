"""The picture for an icon's name."""

import re
from importlib.resources import files

_FOLDER = files("gistmap.resources") / "icons"
_ALIKE = {"yes": "warning", "exclam": "warning", "done": "tick", "smiley": "smile", "family": "people"}


def icon_path(name: str) -> str:
    """Another program's icon is drawn as the nearest of ours, or else as a dot."""
    words = re.findall("[a-z0-9]+", name.rpartition(":")[2])
    names = (
        "-".join(words),
        *(_ALIKE.get(word, word) for word in words if word.isalpha() and word != "other"),
        "other",
    )
    return str(next(path for name in names if (path := _FOLDER / f"node-{name}.svg").is_file()))
