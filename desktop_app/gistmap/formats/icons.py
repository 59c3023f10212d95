"""gistmap's name for an icon, FreeMind's and XMind's. One with no counterpart is known as "format:its name"."""

_NAMES = [
    ("star", "bookmark", "star-orange"),
    ("flag", "flag", "flag-red"),
    ("tick", "button_ok", "symbol-right"),
    ("cross", "button_cancel", "symbol-wrong"),
    ("question", "help", "symbol-question"),
    ("warning", "messagebox_warning", "symbol-exclam"),
    ("idea", "idea", "other-lightbulb"),
    *((str(n), f"full-{n}", f"priority-{n}") for n in range(1, 10)),
    *((f"{colour} flag", f"flag-{colour}", f"flag-{colour}") for colour in ("green", "blue", "orange")),
    ("smile", "ksmiletris", "smiley-smile"),
    ("surprise", "smiley-oh", "smiley-surprise"),
    ("people", "group", "other-people"),
    ("information", "info", "symbol-info"),
    ("up", "up", "arrow-up"),
    ("down", "down", "arrow-down"),
]
_THEIRS = {"mm": {ours: mm for ours, mm, _ in _NAMES}, "xmind": {ours: xmind for ours, _, xmind in _NAMES}}
_OURS = {format: {theirs: ours for ours, theirs in names.items()} for format, names in _THEIRS.items()}


def ours(format: str, name: str) -> str:
    return _OURS[format].get(name, f"{format}:{name}")


def theirs(format: str, icons: tuple[str, ...]) -> list[str]:
    own = (
        icon.removeprefix(f"{format}:") if icon.startswith(f"{format}:") else _THEIRS[format].get(icon)
        for icon in icons
    )
    return list(filter(None, own))
