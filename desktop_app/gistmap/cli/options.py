"""The commands and their options. Each names its function, which is imported only to be run, so `--help` is quick."""

import argparse
import os
from pathlib import Path
from typing import Any

from gistmap.core import parts
from gistmap.core.errors import GistmapError
from gistmap.core.kinds import DEFAULT_KIND, KINDS
from gistmap.training import command as training

COMMANDS = ("map", "read", "convert", "print", "worksheet", "course", "addon", "doctor", "train")
_DEVICES = ("auto", "cpu", "cuda")


class _Version(argparse.Action):
    """Looking it up takes longer than all the rest of `--help`."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("gistmap", version("gistmap"))
        parser.exit()


def window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="gistmap", description="Open the window.")
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a document, or a saved map")
    parser.add_argument("--sample", action="store_true", help="open a map of the bundled sample")
    _add_model_options(parser)
    parser.set_defaults(run="gistmap.cli.running:open_window")
    return parser


def parser_of_commands() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gistmap",
        usage="gistmap [FILE | --sample] [--device DEVICE] [--model DIR]\n       gistmap COMMAND ...",
        description="Draft a mind map from a document. With no command, open the window.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", prog="gistmap")

    mapping = commands.add_parser("map", help="write a map of a document")
    mapping.add_argument("documents", nargs="+", type=Path, metavar="DOC", help="several make one map")
    mapping.add_argument("-o", "--out", type=Path, action="append", required=True, help="its ending picks the format")
    _add_drafting_options(mapping)
    _add_reading_options(mapping)
    mapping.set_defaults(run="gistmap.cli.running:map_documents")

    reading = commands.add_parser("read", help="print the text as the engines see it")
    reading.add_argument("document", type=Path, metavar="DOC")
    reading.add_argument("--json", action="store_true", help="print it as JSON")
    _add_reading_options(reading)
    reading.set_defaults(speaker_notes=True)  # They are marked, and go into no map.
    reading.set_defaults(run="gistmap.cli.running:read_document")

    converting = commands.add_parser("convert", help="write a saved map in another format")
    converting.add_argument("source", type=Path, metavar="IN", help=".gistmap, .mm, .xmind, .opml, .cxl or .md")
    converting.add_argument("out", type=Path, metavar="OUT")
    converting.add_argument("--root", metavar="TEXT", help="make the node with this text the centre")
    converting.set_defaults(run="gistmap.cli.running:convert")

    _add_classroom(commands)

    addon = commands.add_parser("addon", help="write the add-on that drafts branches inside Freeplane")
    addon.add_argument("-o", "--out", type=Path, default=Path("gistmap.addon.mm"), help="default: %(default)s")
    addon.set_defaults(run="gistmap.cli.running:addon")

    doctor = commands.add_parser("doctor", help="show versions, the device in use and why, and the models")
    doctor.add_argument("--device", choices=_DEVICES, default="auto", help="the choice to check")
    doctor.add_argument(
        "--compare", type=Path, metavar="DOC", help="check that CPU and CUDA map it alike, and time both"
    )
    doctor.set_defaults(run="gistmap.cli.running:doctor")

    train = commands.add_parser("train", help="train a model (needs the [train] extra)")
    training.add_models(train)
    train.set_defaults(run="gistmap.training.command:run")
    return parser


def _add_classroom(commands: Any) -> None:
    printing = commands.add_parser("print", help="write a map as pages to print")
    _add_page_options(printing)
    printing.add_argument("--poster", action="store_true", help="tile a large map (default: a page for each branch)")
    printing.set_defaults(run="gistmap.cli.running:print_map")

    sheet = commands.add_parser("worksheet", help="write a map with blanks, and its answers")
    _add_page_options(sheet)
    sheet.add_argument("--level", choices=("easy", "medium", "hard"), default="medium", help="default: %(default)s")
    sheet.add_argument("--word-bank", action=argparse.BooleanOptionalAction, help="default: at the easy level")
    sheet.add_argument("--versions", type=training.positive, default=1, metavar="N", help="each with other blanks")
    sheet.add_argument("--seed", type=int, default=0, help="the same seed gives the same blanks")
    sheet.add_argument("--key", type=_pdf, metavar="KEY.pdf", help="put the answers here (default: OUT-key.pdf)")
    sheet.set_defaults(run="gistmap.cli.running:worksheet")

    course = commands.add_parser("course", help="write a map of each document in a folder")
    course.add_argument("folder", type=Path, metavar="FOLDER")
    course.add_argument("-o", "--out", type=Path, help="the folder for the maps (default: FOLDER/maps)")
    course.add_argument(
        "--format", action="append", metavar="ENDING", help="gistmap (default), xmind, pdf...; may repeat"
    )
    _add_drafting_options(course)
    _add_speaker_notes(course)
    course.set_defaults(run="gistmap.cli.running:course")


def _add_page_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="IN", help="a map, or a document to draft one from")
    parser.add_argument("-o", "--out", type=_pdf, required=True, metavar="OUT.pdf")
    parser.add_argument("--paper", choices=("a4", "letter"), type=str.lower, default="a4", help="default: %(default)s")
    parser.add_argument("--black-and-white", action="store_true", help="with no colour and no fills")
    _add_drafting_options(parser)
    _add_reading_options(parser)


def _pdf(text: str) -> Path:
    if not text.lower().endswith(".pdf"):
        raise argparse.ArgumentTypeError(f"{text!r} does not end in .pdf")
    return Path(text)


def _add_drafting_options(parser: argparse.ArgumentParser) -> None:
    kinds = ", ".join(f"{name}: {kind.title.lower()}" for name, kind in KINDS.items())
    parser.add_argument("--kind", choices=KINDS, help=f"{kinds} (default: {DEFAULT_KIND}, if the engine drafts it)")
    parser.add_argument("--nodes", type=training.positive, metavar="N", help="at most N (default: fits the length)")
    parser.add_argument("--engine", metavar="NAME", help="study (default), mrd or lexrank; for concepts, doc2graph")
    parser.add_argument(
        "--labels", choices=("study", "rake", "yake"), help="key phrases (default: study's own, else rake)"
    )
    _add_model_options(parser)


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pages", type=_pages, metavar="12-40", help="of a PDF or slides, counted from the first")
    parser.add_argument(
        "--password",
        default=os.environ.get("GISTMAP_PASSWORD"),
        help="of a protected PDF (default: $GISTMAP_PASSWORD, which other users cannot see)",
    )
    _add_speaker_notes(parser)


def _add_speaker_notes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--speaker-notes", action=argparse.BooleanOptionalAction, default=False, help="read the notes of slides as well"
    )


def _pages(text: str) -> parts.Pages:
    try:
        return parts.parse_pages(text)
    except GistmapError as error:
        raise argparse.ArgumentTypeError(error) from error


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", choices=_DEVICES, default="auto", help="auto (default) takes CUDA if it loads")
    parser.add_argument("--model", type=Path, metavar="DIR", help="a folder that `gistmap train` wrote")
