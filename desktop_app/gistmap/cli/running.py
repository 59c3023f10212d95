"""What each command does. Qt and the readers are slow to import, so only a command that needs them does."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gistmap import engines, formats
from gistmap.cli.listing import as_json, as_text
from gistmap.core import concepts, edits
from gistmap.core.document import UNREAD_SPEAKER_NOTES, Document
from gistmap.core.errors import GistmapError, PasswordNeeded, needing_qt
from gistmap.core.files.outputs import write_outputs
from gistmap.core.mindmap import MindMap
from gistmap.core.progress import Progress, silent


def open_window(args: argparse.Namespace) -> None:
    from gistmap.ui.shell.application import run

    run(args.file, sample=args.sample, device=args.device, model=args.model)


def map_documents(args: argparse.Namespace) -> None:
    for path in args.out:
        formats.format_of(path)
    _refuse_overwriting(args.documents, args.out)
    _save(_drafted(args.documents, args), args.out)


def read_document(args: argparse.Namespace) -> None:
    with _terminal_progress() as progress:
        document = _document(args.document, args, progress)
    _tell(document.notices)
    text = json.dumps(as_json(document), ensure_ascii=False) if args.json else as_text(document)
    sys.stdout.buffer.write(f"{text}\n".encode())


def convert(args: argparse.Namespace) -> None:
    formats.format_of(args.out)
    mindmap = formats.load(args.source)
    if args.root is not None:
        found = mindmap.saying(args.root)
        if len(found) != 1:
            raise GistmapError(f"{args.source}: {len(found)} nodes say {args.root!r}. Give text that only one has.")
        mindmap = (concepts.as_tree if mindmap.is_graph else edits.reroot)(mindmap, found[0])
    _save(mindmap, [args.out])


def print_map(args: argparse.Namespace) -> None:
    with needing_qt():
        from gistmap.exports import booklet

    _refuse_overwriting([args.source], [args.out])
    setup = booklet.Setup(args.paper, not args.black_and_white, args.poster)
    mindmap = _map_in(args)
    _tell(write_outputs({args.out: booklet.printed(mindmap, setup).pdf()}))
    _tell_losses(mindmap, [args.out])


def worksheet(args: argparse.Namespace) -> None:
    with needing_qt():
        from gistmap.classroom.worksheet import WorksheetOptions
        from gistmap.exports import booklet
        from gistmap.exports.worksheet import key_path, worksheet

    key = args.key or key_path(args.out)
    _refuse_overwriting([args.source], [args.out, key])
    options = WorksheetOptions(args.level, args.word_bank, args.versions, args.seed)
    setup = booklet.Setup(args.paper, not args.black_and_white)
    is_apart = key.resolve() != args.out.resolve()
    sheets, keys = worksheet(_map_in(args), options, setup, apart=is_apart)
    _tell(write_outputs({args.out: sheets.pdf()} | ({key: keys.pdf()} if is_apart else {})))
    if args.key is None:
        _tell([f"The answers are in {key}"])


def course(args: argparse.Namespace) -> None:
    from gistmap.course import map_folder

    suffixes = [f".{name.lstrip('.').lower()}" for name in args.format or [formats.NATIVE]]
    for suffix in suffixes:
        formats.format_of(Path(f"map{suffix}"))
    with _terminal_progress() as progress:
        out = args.out or args.folder / "maps"
        outcome = map_folder(args.folder, out, suffixes, _options(args), progress, speaker_notes=args.speaker_notes)
    print(outcome)
    _tell(outcome.notices)
    _tell(outcome.failures[:-1])
    if outcome.failures:
        raise GistmapError(outcome.failures[-1])


def _map_in(args: argparse.Namespace) -> MindMap:
    from gistmap import readers

    is_map = args.source.suffix.lower() in set(formats.readable()) - set(readers.suffixes())
    return formats.load(args.source) if is_map else _drafted([args.source], args)


def _drafted(paths: Sequence[Path], args: argparse.Namespace) -> MindMap:
    with _terminal_progress() as progress:
        documents = [_document(path, args, progress) for path in paths]
        proposal = engines.propose(documents, _options(args), progress, title=paths[0].resolve().parent.name)
    _tell(proposal.notices)
    return proposal


def _options(args: argparse.Namespace) -> engines.Options:
    kind = args.kind or engines.default_kind(args.engine, args.labels)
    return engines.Options(kind, args.nodes, args.engine, args.labels, args.device, args.model)


def _refuse_overwriting(sources: Sequence[Path], targets: Sequence[Path]) -> None:
    for target in targets:
        if target.exists() and any(source.exists() and target.samefile(source) for source in sources):
            raise GistmapError(f"{target}: this is the file that is being read. Choose another name for the result.")


def _save(mindmap: MindMap, paths: Sequence[Path]) -> None:
    _tell(write_outputs(formats.contents_of(mindmap, paths), inside={path.parent for path in paths}))
    formats.remove_leftovers(paths)
    _tell_losses(mindmap, paths)


def _tell_losses(mindmap: MindMap, paths: Sequence[Path]) -> None:
    _tell([lack for path in paths if (lack := formats.left_out(mindmap, path))])


def _document(path: Path, args: argparse.Namespace, progress: Progress) -> Document:
    from gistmap.readers import read_file

    try:
        return read_file(path, progress, pages=args.pages, password=args.password, speaker_notes=args.speaker_notes)
    except PasswordNeeded as error:
        raise GistmapError(f"{error} Give the password with --password, or in GISTMAP_PASSWORD.") from error


def _tell(notices: Sequence[str]) -> None:
    for notice in notices:
        remedy = " --speaker-notes includes them." if notice.endswith(UNREAD_SPEAKER_NOTES) else ""
        print("gistmap:", notice + remedy, file=sys.stderr)


def addon(args: argparse.Namespace) -> None:
    from gistmap.formats.freemind import addon

    _tell(write_outputs({args.out: addon.contents()}))
    print(addon.HOW_TO_INSTALL.format(args.out))


def doctor(args: argparse.Namespace) -> None:
    from gistmap.doctor import comparison, report

    for line in comparison(args.compare) if args.compare else report(args.device):
        print(line, flush=True)


@contextmanager
def _terminal_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    try:
        yield lambda stage, share: print(f"\r{f'{stage} {share:.0%}':<50}", end="", file=sys.stderr, flush=True)
    finally:
        print(f"\r{'':<50}\r", end="", file=sys.stderr, flush=True)
