"""The `gistmap` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gistmap.core import parts
from gistmap.core.document import Document
from gistmap.core.errors import GistmapError, PasswordNeeded
from gistmap.core.mindmap import KINDS, MindMap
from gistmap.core.progress import Progress, silent
from gistmap.training import command as training

_COMMANDS = ("map", "read", "convert", "addon", "doctor", "train")
_DEVICES = ("auto", "cpu", "cuda")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    is_command = words[:1] and words[0] in (*_COMMANDS, "-h", "--help", "--version")
    args = (_parser() if is_command else _window_parser()).parse_args(words)
    try:
        args.run(args)
        sys.stdout.flush()
    except GistmapError as error:
        print("gistmap:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # `gistmap read book.txt | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="gistmap", description="Open the window.")
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a document, or a saved map")
    parser.add_argument("--sample", action="store_true", help="open a map of the bundled sample")
    _add_model_options(parser)
    parser.set_defaults(run=_window)
    return parser


def _parser() -> argparse.ArgumentParser:
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        prog="gistmap",
        usage="gistmap [FILE | --sample] [--device DEVICE] [--model DIR]\n       gistmap COMMAND ...",
        description="Draft a mind map from a document. With no command, open the window.",
    )
    parser.add_argument("--version", action="version", version=f"gistmap {version('gistmap')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", prog="gistmap")

    mapping = commands.add_parser("map", help="write a map of a document")
    mapping.add_argument("documents", nargs="+", type=Path, metavar="DOC", help="several make one map")
    mapping.add_argument("-o", "--out", type=Path, action="append", required=True, help="its ending picks the format")
    mapping.add_argument("--kind", choices=KINDS, default="ksm", help="key phrases (default), sentences or concepts")
    mapping.add_argument("--nodes", type=training.positive, metavar="N", help="at most N (default: fits the length)")
    mapping.add_argument("--engine", metavar="NAME", help="study (default), mrd or lexrank; for concepts, doc2graph")
    mapping.add_argument(
        "--labels", choices=("study", "rake", "yake"), help="key phrases (default: study's own, else rake)"
    )
    _add_reading_options(mapping)
    _add_model_options(mapping)
    mapping.set_defaults(run=_map)

    reading = commands.add_parser("read", help="print the text as the engines see it")
    reading.add_argument("document", type=Path, metavar="DOC")
    reading.add_argument("--json", action="store_true", help="print it as JSON")
    _add_reading_options(reading)
    reading.set_defaults(run=_read)

    converting = commands.add_parser("convert", help="write a saved map in another format")
    converting.add_argument("source", type=Path, metavar="IN", help=".gistmap, .mm, .xmind, .opml, .cxl or .md")
    converting.add_argument("out", type=Path, metavar="OUT")
    converting.add_argument("--root", metavar="TEXT", help="make the node with this text the centre")
    converting.set_defaults(run=_convert)

    addon = commands.add_parser("addon", help="write the add-on that drafts branches inside Freeplane")
    addon.add_argument("-o", "--out", type=Path, default=Path("gistmap.addon.mm"), help="default: %(default)s")
    addon.set_defaults(run=_addon)

    doctor = commands.add_parser("doctor", help="show versions, the device in use and why, and the models")
    doctor.add_argument("--device", choices=_DEVICES, default="auto", help="the choice to check")
    doctor.set_defaults(run=_doctor)

    train = commands.add_parser("train", help="train a model (needs the [train] extra)")
    training.add_models(train)
    train.set_defaults(run=training.run)
    return parser


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pages", type=_pages, metavar="12-40", help="of a PDF or slides, counted from the first")
    parser.add_argument(
        "--password",
        default=os.environ.get("GISTMAP_PASSWORD"),
        help="of a protected PDF (default: $GISTMAP_PASSWORD, which other users cannot see)",
    )


def _pages(text: str) -> parts.Pages:
    try:
        return parts.parse_pages(text)
    except GistmapError as error:
        raise argparse.ArgumentTypeError(error) from error


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", choices=_DEVICES, default="auto", help="auto (default) takes CUDA if it loads")
    parser.add_argument("--model", type=Path, metavar="DIR", help="a folder that `gistmap train` wrote")


def _window(args: argparse.Namespace) -> None:
    from gistmap.ui.application import run

    run(args.file, sample=args.sample, device=args.device, model=args.model)


def _map(args: argparse.Namespace) -> None:
    from gistmap import engines, formats

    for path in args.out:
        formats.format_of(path)
    options = engines.Options(args.kind, args.nodes, args.engine, args.labels, args.device, args.model)
    with _terminal_progress() as progress:
        proposal = engines.propose(_document(args.documents, args, progress), options, progress)
    _save(proposal, args.out)
    _tell(proposal.notices)


def _read(args: argparse.Namespace) -> None:
    from gistmap.core.listing import as_json, as_text

    with _terminal_progress() as progress:
        document = _document([args.document], args, progress)
    _tell(document.notices)
    text = json.dumps(as_json(document), ensure_ascii=False) if args.json else as_text(document)
    sys.stdout.buffer.write(f"{text}\n".encode())


def _convert(args: argparse.Namespace) -> None:
    from gistmap import formats
    from gistmap.core import concepts, edits

    formats.format_of(args.out)
    mindmap = formats.load(args.source)
    if args.root is not None:
        found = mindmap.saying(args.root)
        if len(found) != 1:
            raise GistmapError(f"{args.source}: {len(found)} nodes say {args.root!r}. Give text that only one has.")
        mindmap = (concepts.as_tree if mindmap.is_concept else edits.reroot)(mindmap, found[0])
    _save(mindmap, [args.out])


def _save(mindmap: MindMap, paths: Sequence[Path]) -> None:
    from gistmap import formats

    formats.save(mindmap, paths)
    _tell([lack for path in paths if (lack := formats.left_out(mindmap, path))])


def _document(paths: Sequence[Path], args: argparse.Namespace, progress: Progress) -> Document:
    from gistmap import readers

    try:
        return readers.read_files(paths, progress, pages=args.pages, passwords=dict.fromkeys(paths, args.password))
    except PasswordNeeded as error:
        raise GistmapError(f"{error} Give the password with --password, or in GISTMAP_PASSWORD.") from error


def _tell(notices: Sequence[str]) -> None:
    for notice in notices:
        print("gistmap:", notice, file=sys.stderr)


def _addon(args: argparse.Namespace) -> None:
    from gistmap.formats.freemind import addon

    addon.save(args.out)
    print(addon.HOW_TO_INSTALL.format(args.out))


def _doctor(args: argparse.Namespace) -> None:
    from gistmap.doctor import report

    for line in report(args.device):
        print(line)


@contextmanager
def _terminal_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    try:
        yield lambda stage, share: print(f"\r{f'{stage} {share:.0%}':<50}", end="", file=sys.stderr, flush=True)
    finally:
        print(f"\r{'':<50}\r", end="", file=sys.stderr, flush=True)
