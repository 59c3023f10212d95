"""The options of `gistmap train`. Nothing here imports torch until a run starts."""

import argparse
import json
import shlex
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import Any, get_type_hints

from gistmap.core.errors import GistmapError

RIVALS = ("textrank", "base", "concept-only", "link-only", "doc2graph")


def add_models(parser: argparse.ArgumentParser) -> None:
    models = parser.add_subparsers(dest="network", required=True, metavar="MODEL")
    mrd = models.add_parser(
        "mrd",
        help="which sentence governs which",
        description="Train MRD on news stories. Run it again to carry on from the checkpoint in OUT. "
        "The paper's size is --embedding 300 --width 400 --dropout 0.5 --pairs highlights --warm-up 0.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    _add_common(mrd, "id, paragraphs and highlights", epochs=1, batch=12, rate=0.004)
    mrd.add_argument("--variant", choices=("mrd", "mamg", "dlmg"), default="mrd", help="the network")
    mrd.add_argument("--pairs", choices=("sentences", "highlights"), default="sentences", help="what governs")
    mrd.add_argument("--embedding", type=int, choices=range(1, 385), metavar="1-384", default=96, help="vector size")
    mrd.add_argument("--width", type=_even, default=64, help="BiLSTM state, both directions together")
    mrd.add_argument("--hops", type=positive, default=3, help="perspectives of a governor")
    mrd.add_argument("--gate", type=positive, default=24, help="hidden units of the attention and the gate")
    mrd.add_argument("--dropout", type=_fraction, default=0.1, help="on word vectors")
    mrd.add_argument("--max-pieces", type=positive, default=40, help="word pieces read of each sentence")
    mrd.add_argument("--story-pairs", type=positive, default=20, help="pairs drawn from a story in each pass")
    mrd.add_argument("--warm-up", type=int, default=4, help="passes that first fit the encoders under a cheap scorer")

    for name, job, epochs in (("tagger", "parts of speech", 4), ("parser", "which word depends on which", 8)):
        pupil = models.add_parser(name, help=job, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
        _add_common(pupil, "id and body", epochs=epochs, batch=64, rate=0.005)
        pupil.add_argument("--teacher", default="en_core_web_md", help="the spaCy pipeline that labels the text")

    doc2graph = models.add_parser(
        "doc2graph",
        help="concepts and their links",
        description="Train doc2graph on texts of known subjects. Use the result with --kind concept --model OUT.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    record = "label, text and perhaps split; or a folder with a subfolder of documents for each subject"
    _add_common(doc2graph, record, epochs=10, batch=32, rate=0.004)
    doc2graph.add_argument("--variant", choices=RIVALS, default="doc2graph", help="the others only give scores")
    doc2graph.add_argument("--width", type=_even, default=100, help="of every hidden layer")
    doc2graph.add_argument("--concepts", type=int, choices=range(2, 41), metavar="2-40", default=10, help="in a window")
    doc2graph.add_argument("--window", type=positive, default=200, help="tokens read at a time")
    doc2graph.add_argument("--dropout", type=_fraction, default=0.2, help="on word vectors")
    doc2graph.add_argument("--coverage", type=_fraction, default=0.3, help="weight of the penalty on repeats")

    ranker = models.add_parser(
        "ranker",
        help="key terms, key sentences and topic breaks",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    _add_common(ranker, "book, body, key_terms, definitions, marked_terms and summary", epochs=6, batch=4, rate=0.004)
    ranker.add_argument("--width", type=positive, default=96, help="hidden units")
    ranker.add_argument("--dropout", type=_fraction, default=0.25, help="on hidden units and cue words")
    ranker.add_argument("--news", default="", metavar="NAME", help="a file beside DATA with paragraphs and highlights")
    ranker.add_argument("--stories", type=positive, default=800, help="how many of those to use")
    ranker.add_argument("--hold-out", default="Physics", metavar="BOOK", help="the book that is only scored")

    notes = models.add_parser(
        "notes",
        help="the topics, sets, parents and facts of a notes map",
        description="Fine-tune an encoder on reference maps, and fit its heads. Run it again to carry on.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    _add_common(notes, "id and map", epochs=1, batch=8, rate=0.0002)
    texts = "textbooks_train.jsonl.xz,wiki.jsonl.xz"
    notes.add_argument("--texts", default=texts, metavar="NAMES", help="files beside DATA with id, body and any book")
    notes.add_argument("--hold-out", default="American Government 3e", metavar="BOOK", help="it is only scored")
    notes.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2", help="a BERT's name or folder")
    notes.add_argument("--layers", type=positive, default=4, help="how many of its lower layers to keep")
    notes.add_argument("--head-epochs", type=positive, default=4, help="passes over the data for each head")

    story = models.add_parser(
        "story", help="the links of news maps", formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    _add_files(story, "paragraphs and map")
    story.add_argument("--freedom", type=_above_zero, default=0.0005, help="the inverse of the L2 penalty")
    story.add_argument("--mrd", choices=("with", "without"), default="with", help="without turns MRD off in study")


def run(args: argparse.Namespace) -> None:
    try:
        trainer = import_module(f"gistmap.training.{args.network}")
    except ModuleNotFoundError as error:
        raise GistmapError(f"Training needs {error.name}. Install gistmap with its [train] extra.") from error
    kind = get_type_hints(trainer.train)["settings"]  # A dataclass with a field for each of the model's options.
    settings = {field.name: getattr(args, field.name) for field in fields(kind)}
    checked = kind(**settings)
    try:
        args.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GistmapError(f"{args.out}: cannot make this folder ({error.strerror}). Choose another.") from error
    card = trainer.train(args.data, args.out, checked, _command(args, settings))
    print(json.dumps(card.scores))


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _even(text: str) -> int:
    if positive(text) % 2:
        raise argparse.ArgumentTypeError(f"{text!r} is not even")
    return int(text)


def _fraction(text: str) -> float:
    if not 0 <= float(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not at least 0 and below 1")
    return float(text)


def _above_zero(text: str) -> float:
    if not 0 < float(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not above 0 and below 1")
    return float(text)


def _add_files(parser: argparse.ArgumentParser, record: str) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help=f"JSON Lines (or .xz) with {record}")
    parser.add_argument("-o", "--out", type=Path, required=True, default=argparse.SUPPRESS, help="the model's folder")


def _add_common(parser: argparse.ArgumentParser, record: str, *, epochs: int, batch: int, rate: float) -> None:
    _add_files(parser, record)
    parser.add_argument("--epochs", type=positive, default=epochs, help="passes over the data")
    parser.add_argument("--batch", type=positive, default=batch, help="examples a step")
    parser.add_argument("--rate", type=_above_zero, default=rate, help="learning rate at the start")
    parser.add_argument("--seed", type=int, default=0, help="of all that is random")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu", help="where the network runs")


def _command(args: argparse.Namespace, settings: dict[str, Any]) -> str:
    """The run in full, for the card, without the folders of the machine that ran it."""
    options = [word for name, value in settings.items() for word in (f"--{name.replace('_', '-')}", str(value))]
    return shlex.join(["gistmap", "train", args.network, args.data.name, "-o", args.out.name, *options])
