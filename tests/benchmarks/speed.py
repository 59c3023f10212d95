"""The table of docs/speed.md, each figure measured beside its yardstick in one run.

python tests/benchmarks/speed.py SHARED PYTHON

It needs the [train] extra, keybert, Freeplane, xdotool and a display. PYTHON is that of an ordinary install, which has
no torch for spaCy to load, and runs whatever is timed from a cold process.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from statistics import median

import numpy as np
import torch
from drafting import blocks
from editing import bushy

import gistmap
from gistmap.core.kinds import KINDS
from gistmap.inference.cards import read_card, shipped_folder
from gistmap.inference.devices import choose
from gistmap.inference.governing import GoverningModel
from gistmap.language.wordpieces import WordPieces, padded
from gistmap.training.corpus import read_records
from gistmap.training.exporting import write_model
from gistmap.training.mrd.graphs import export
from gistmap.training.mrd.network import MrdNetwork, Sizes

RUNS = 5
# It leaves as soon as a widget of the named class has been painted.
WATCH = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
def leave_when_painted(name):
    timer = QTimer(interval=2)
    def look():
        for widget in QApplication.allWidgets():
            if type(widget).__name__ == name and widget.isVisible() and widget.window().windowHandle().isExposed():
                widget.repaint()
                os._exit(0)
    timer.timeout.connect(look)
    timer.start()
    run()
run, QApplication.exec = QApplication.exec, lambda *_: leave_when_painted(sys.argv[1])
"""
BARE = WATCH + "from PySide6.QtWidgets import QMainWindow; a = QApplication([]); w = QMainWindow(); w.show(); a.exec()"
# The watcher needs Qt, which is first imported as and when the program would import it.
OURS = f"import gistmap.cli\nwith gistmap.core.errors.needing_qt(): import PySide6{WATCH}gistmap.cli.main(sys.argv[2:])"


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def row(name, beside, ours, theirs, runs=RUNS):
    """The two take turns, after one run each that is not counted."""
    pairs = [(ours(), theirs()) for _ in range(runs + 1)][1:]
    own, other = (median(times) for times in zip(*pairs, strict=True))
    ratio = f"{other / own:.1f} times faster" if own < other else f"{own / other:.1f} times as long"
    print(f"| {name} | {own:.2f} s | {beside} | {other:.2f} s | {ratio} |", flush=True)


def process(*command):
    return lambda: timed(lambda: subprocess.run(command, check=True, capture_output=True))


def drafts(chapters):
    """Each run has another chapter, so that nothing is remembered from the one before."""
    model = import_module("keybert").KeyBERT("sentence-transformers/all-MiniLM-L6-v2")

    def compare(kind, nodes):
        ours, theirs, options = iter(chapters), iter(chapters), {"keyphrase_ngram_range": (1, 2), "top_n": 25}
        row(
            f"{KINDS[kind].title} of 5,000 words",
            "KeyBERT, 25 phrases of one or two words",
            lambda: timed(lambda: gistmap.generate(next(ours), kind=kind, nodes=nodes)),
            lambda: timed(lambda: model.extract_keywords(next(theirs).read_text(), **options)),
        )

    compare("notes", None)
    compare("ksm", 25)


def matrix(chapter, folder):
    """Both have the shipped model's size, and the same random weights."""
    card, sentences = read_card(shipped_folder("mrd")), [s.text for s in gistmap.read(chapter).sentences[:60]]
    words, size = (shipped_folder("mrd") / "vocabulary.txt").read_bytes(), card.settings
    pieces, vectors = (
        WordPieces(words.decode().split("\n")),
        np.random.default_rng(0).normal(size=(30522, size["embedding"])),
    )
    network = MrdNetwork(vectors.astype(np.float16), Sizes(size["width"], size["hops"], size["gate"], 0)).eval()
    write_model(folder, card, export(network) | {"vocabulary.txt": words})
    model, pairs = GoverningModel(folder, choose("cpu")), np.argwhere(~np.eye(60, dtype=bool))

    @torch.no_grad()
    def plain():
        ids, parts, found = [pieces.encode(sentence, size["max_pieces"]) for sentence in sentences], network.encoder, []
        for batch in np.array_split(pairs, len(pairs) // 256):
            above, below = (torch.from_numpy(padded([ids[i] for i in side])) for side in batch.T)
            words, masks = (
                [parts.vectors[side].float() for side in (above, below)],
                [(side > 0).float() for side in (above, below)],
            )
            views = parts.governor_views(parts.governor(words[0], masks[0]), masks[0])
            found.append(network.scorer(views, parts.governed(words[1], masks[1]), masks[1], torch.arange(len(batch))))
        return torch.cat(found).softmax(1)[:, 1].numpy()

    assert np.abs(model.matrix(sentences)[tuple(pairs.T)] - plain()).max() < 1e-4
    row(
        "MRD's matrix of 60 sentences",
        "torch, 256 pairs a batch",
        lambda: timed(lambda: model.matrix(sentences)),
        lambda: timed(plain),
        3,
    )


def freeplane(path):
    """Until its title names the map, which is before it has drawn it."""
    home = path.parent
    own = {"HOME": str(home), "XDG_CONFIG_HOME": str(home), "JAVA_OPTS": f"-Duser.home={home}"}
    profile = home / "freeplane" / "1.7.x"
    profile.mkdir(parents=True, exist_ok=True)
    (profile / "auto.properties").write_text(
        "check_updates_automatically=false\nneverShowSurvey=true\nsingle_instance=false\n"
    )
    start, quiet = time.perf_counter(), {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["freeplane", path], env=os.environ | own, start_new_session=True, **quiet) as running:
        while subprocess.run(
            ["xdotool", "search", "--onlyvisible", "--name", f"{path.stem}.*Freeplane"], **quiet
        ).returncode:
            time.sleep(0.1)
        seconds = time.perf_counter() - start
        os.killpg(running.pid, signal.SIGKILL)
    for lock in home.glob("$~*"):
        lock.unlink()
    return seconds


def book(python, path, out):
    start = time.perf_counter()
    # Through a small process, as a child's peak counts the memory of the parent that it was forked from.
    script = (
        "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True); print(r.getrusage(-1).ru_maxrss)"
    )
    peak = subprocess.run(
        [python, "-c", script, python, "-m", "gistmap", "map", path, "-o", out], capture_output=True, check=True
    )
    seconds, megabytes = time.perf_counter() - start, int(peak.stdout) // 1024
    answering = [python, Path(__file__).with_name("answering.py"), path]
    pause, cancel = subprocess.run(answering, capture_output=True, check=True, text=True).stdout.split()
    print(f"\nThe book: {seconds:.1f} s and {megabytes} MB. The window pauses {pause} s, and work stops in {cancel} s.")


def main(shared, python):
    records = read_records(Path(shared, "data", "textbooks_train.jsonl.xz"), ["body"])
    print("| Work | gistmap | Beside | Takes | |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder, os.environ["XDG_DATA_HOME"] = Path(name), name
        chapters = [folder / f"{number}.md" for number in range(RUNS + 1)]
        for number, path in enumerate(chapters):
            text = "\n\n".join(block for record in records[100 * number :][:12] for block in blocks(record["body"]))
            path.write_text(" ".join(text.split(" ")[:5000]), encoding="utf-8")
        drafts(chapters)
        matrix(chapters[0], folder)
        mapping = process(python, "-m", "gistmap", "map", chapters[0], "-o", folder / "out.mm")
        row("`gistmap map` of 5,000 words, cold", "`import spacy`", mapping, process(python, "-c", "import spacy"))
        row(
            "Start to an empty window",
            "A bare PySide6 window",
            process(python, "-c", OURS, "Welcome"),
            process(python, "-c", BARE, "QMainWindow"),
            25,
        )
        gistmap.save(bushy(5000), large := folder / "large.mm")
        row(
            "Start to a drawn 5,000-node `.mm`",
            "Freeplane 1.7",
            process(python, "-c", OURS, "Canvas", large),
            lambda: freeplane(large),
            2,
        )
        book(python, Path(shared, "documents", "think-python-book.pdf"), folder / "book.mm")


if __name__ == "__main__":
    main(*sys.argv[1:])
