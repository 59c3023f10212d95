"""A map for each document in a folder."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gistmap import engines, formats, readers
from gistmap.core.errors import Cancelled, GistmapError
from gistmap.core.progress import Progress


@dataclass
class Outcome:
    made: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)  # They were there already, and may have been edited.
    failures: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # What was left out of each document.

    def __str__(self) -> str:
        counts = {"made": len(self.made), "already there and left alone": len(self.kept), "failed": len(self.failures)}
        listed = ", ".join(f"{found} {what}" for what, found in counts.items() if found or what == "made")
        return f"Maps: {listed}."


def map_folder(
    folder: Path,
    out: Path,
    suffixes: Sequence[str],
    options: engines.Options,
    progress: Progress,
    *,
    speaker_notes: bool = False,
) -> Outcome:
    """Subfolders are mirrored. No file is ever replaced."""
    documents = _documents(folder, out)
    if not documents:
        raise GistmapError(f"{folder}: there are no documents here. Choose a folder that has some.")
    outcome, stems = Outcome(), Counter(str(path.with_suffix("")).casefold() for path in documents)
    for number, path in enumerate(documents):
        stem = path.name if stems[str(path.with_suffix("")).casefold()] > 1 else path.stem
        targets = [out / path.parent.relative_to(folder) / f"{stem}{suffix}" for suffix in suffixes]

        def report(stage: str, share: float, number: int = number, name: str = path.name) -> None:
            progress(f"{name[:28]} ({number + 1} of {len(documents)})", number / len(documents))

        try:
            report("", 0)
            outcome.kept += [target for target in targets if target.exists()]
            if wanted := [target for target in targets if not target.exists()]:
                document = readers.read_file(path, report, speaker_notes=speaker_notes)
                outcome.notices += [f"{path}: {notice}" for notice in document.notices]
                proposal = engines.propose([document], options, report)
                wanted[0].parent.mkdir(parents=True, exist_ok=True)
                formats.save(proposal, wanted)
                outcome.made += wanted
        except Cancelled:
            raise
        except Exception as error:  # Whatever one file does, the rest go on.
            cause = str(error) if isinstance(error, GistmapError) else repr(error)
            outcome.failures.append(cause if cause.startswith(str(path)) else f"{path}: {cause}")
    return outcome


def _documents(folder: Path, out: Path) -> list[Path]:
    """Not hidden files, Word's lock files, or what an earlier run wrote into a folder within."""
    known, within = readers.suffixes(), out.resolve() if folder.resolve() in out.resolve().parents else None
    suffixes = (*known, ".doc", ".ppt", ".rtf")
    found = (path for path in folder.rglob("*") if path.suffix.lower() in suffixes and path.is_file())
    shown = (path for path in found if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts))
    return sorted(path for path in shown if within not in path.resolve().parents)
