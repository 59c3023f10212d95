"""Exports on a worker thread: progress, cancelling, and drawing while the window paints."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import gistmap
from gistmap import exports
from gistmap.core import content, progress
from gistmap.core.errors import Cancelled
from gistmap.drawing import pictures
from gistmap.drawing.labels import label
from gistmap.drawing.style import CAPTION
from gistmap.exports.booklet import Setup, printed
from gistmap.formats.format import Format
from gistmap.plugins import tree

pytestmark = pytest.mark.usefixtures("qapp")
SUFFIXES = [name.lower() for name, row in vars(exports).items() if isinstance(row, Format)]


@pytest.fixture
def mindmap():
    plain = tree("Centre", ((bool(n % 6), f"idea {n}") for n in range(60)))
    return content.amend(plain, plain.parents, note="A note.", icons=("star",))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_export_cancelled_late_leaves_the_old_file(mindmap, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(progress, "INTERVAL", 0)
    path, shares = tmp_path / f"a.{suffix}", []
    gistmap.save(mindmap, path)  # So that both of the runs below find their texts measured.
    with progress.reporting_to(lambda stage, share: shares.append(share)):
        gistmap.save(mindmap, path)
    assert len(shares) >= 50 and all(0 <= share <= 1 for share in shares)
    path.write_bytes(b"old")

    def cancel_late(stage, share):
        del shares[-1]
        if len(shares) == 5:
            raise Cancelled

    with progress.reporting_to(cancel_late), pytest.raises(Cancelled):
        gistmap.save(mindmap, path)
    assert path.read_bytes() == b"old"


def test_reports_go_only_to_their_own_thread_and_block():
    stages = []
    with progress.reporting_to(lambda stage, share: stages.append(stage)), ThreadPoolExecutor(1) as worker:
        worker.submit(progress.report, "elsewhere", 0).result()
        progress.report("here", 0)
    progress.report("afterwards", 0)
    assert stages == ["here"]


def test_threads_share_no_text_layout_or_icon():
    def made():
        return label("shared", CAPTION), pictures.icon("star")

    with ThreadPoolExecutor(1) as worker:
        assert (
            worker.submit(lambda ours: [a is b for a, b in zip(made(), ours, strict=True)], made()).result()
            == [False] * 2
        )
    assert made()[0] is made()[0]


def test_a_picture_is_the_same_while_another_thread_draws(mindmap):
    def draw():
        return exports.PNG.write(mindmap, Path("a.png"))

    alone = draw()
    with ThreadPoolExecutor(1) as worker:
        theirs = [worker.submit(draw) for _ in range(3)]
        assert {*(draw() for _ in theirs), *(job.result() for job in theirs)} == {alone}


def test_a_booklet_prints_after_the_thread_that_made_it_has_ended(mindmap):
    with ThreadPoolExecutor(1) as worker:
        booklet = worker.submit(printed, mindmap, Setup()).result()
    assert len(booklet.pdf()) == len(printed(mindmap, Setup()).pdf())
