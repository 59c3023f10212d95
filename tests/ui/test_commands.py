"""Commands need a session, jobs and something that answers their questions, and no window."""

import random
import threading
from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QDialog

import gistmap
from gistmap import formats
from gistmap.core import edits
from gistmap.core.workbook import Workbook
from gistmap.engines import Options
from gistmap.plugins import tree
from gistmap.ui.commands import structure
from gistmap.ui.commands.opening import OpenCommands
from gistmap.ui.commands.proposals import ProposalCommands
from gistmap.ui.commands.saving import SaveCommands
from gistmap.ui.jobs import EXPORT, OPEN, PROPOSAL, SAVE, Jobs, Lane
from gistmap.ui.session import Session


@pytest.fixture
def session(qapp):
    session = Session(Options(device="cpu"))
    session.open(tree("Top", [(1, "A"), (2, "a1"), (1, "B")]))
    return session


@pytest.fixture
def jobs(qapp):
    yield (jobs := Jobs())
    jobs.shut_down()


@pytest.fixture
def idle(jobs, qtbot):
    return lambda lane: qtbot.waitUntil(lambda: not jobs.is_busy(lane), timeout=120_000)


def saving_to(path, session, jobs):
    return SaveCommands(session, jobs, SimpleNamespace(ask_map_path=lambda *_: path, folder=path.parent))


def test_an_edit_and_its_undo(session, outline):
    session.select(*session.map.saying("A"))
    structure.delete(session)
    assert outline(session.map) == ["Top", "  B"]
    session.history.undo()
    assert (len(session.map.nodes), session.is_modified) == (4, False)


def test_a_proposal(session, jobs, idle, sample):
    session.open(gistmap.generate(sample, kind="ksm", nodes=10))
    ProposalCommands(session, jobs, None).resize(15)
    idle(PROPOSAL)
    assert len(session.map.nodes) == 15


def test_an_edit_during_a_save_stays_unsaved_and_a_second_save_asks_nothing(session, jobs, idle, tmp_path):
    saving = saving_to(path := tmp_path / "a.gistmap", session, jobs)
    saving.save()
    session.apply("Rename", edits.rename(session.map, session.map.root, "Later"))
    idle(SAVE)
    assert (gistmap.load(path).saying("Later"), session.is_modified) == ([], True)
    saving.save()
    saving.save()
    idle(SAVE)
    assert (bool(gistmap.load(path).saying("Later")), session.is_modified) == (True, False)


@pytest.mark.parametrize("name", ["a.png", "a.pdf", "a.docx", "a.html", "a.xmind"])
def test_a_cancelled_export_leaves_the_old_file(session, jobs, write, name, monkeypatch, qtbot):
    path, begun, go_on, save = write(name, "old"), threading.Event(), threading.Event(), formats.save
    monkeypatch.setattr(formats, "save", lambda *arguments: (begun.set(), go_on.wait(), save(*arguments)))
    saving_to(path, session, jobs).export()
    qtbot.waitUntil(begun.is_set, timeout=60_000)
    jobs.cancel(EXPORT)
    go_on.set()
    jobs.shut_down()
    assert path.read_text() == "old"


@pytest.mark.parametrize(("is_queue", "delivered"), [(True, [1, 2, 3]), (False, [3])])
def test_a_queue_delivers_every_job_and_another_lane_only_the_latest(jobs, idle, is_queue, delivered):
    lane, results = Lane(is_queue), []
    for number in (1, 2, 3):
        jobs.run(lane, "Counting", lambda progress, number=number: number, results.append)
    idle(lane)
    assert results == delivered


@pytest.fixture
def slow_disk(monkeypatch):
    """A save waits until this event is set."""
    go_on, save = threading.Event(), formats.save
    monkeypatch.setattr(formats, "save", lambda *arguments: (go_on.wait(30), save(*arguments)))
    return go_on


def test_a_map_that_opens_during_a_save_does_not_take_that_file(session, jobs, idle, slow_disk, write, tmp_path):
    saving = saving_to(tmp_path / "first.gistmap", session, jobs)
    OpenCommands(session, jobs, None, saving, None).open_map(second := write("second.md", "# Second"))
    saving.save()
    idle(OPEN)
    slow_disk.set()
    idle(SAVE)
    assert (session.node.text, session.path, session.is_modified) == ("Second", second, False)


def test_what_waited_for_a_save_does_not_change_the_map_under_a_dialog(session, jobs, idle, slow_disk, tmp_path, qtbot):
    saving = saving_to(tmp_path / "a.gistmap", session, jobs)
    saving.save()
    OpenCommands(session, jobs, None, saving, None).new("ksm", lambda: None)
    qtbot.addWidget(dialog := QDialog(modal=True))
    dialog.show()
    slow_disk.set()
    idle(SAVE)
    assert session.node.text == "Top"
    dialog.reject()
    qtbot.waitUntil(lambda: session.node.text == "New map")


def test_concepts_are_of_the_document_that_the_sheet_has_now(session, jobs, idle, sample, write):
    session.open(gistmap.generate(sample, kind="ksm", nodes=5))
    proposals, ice = (
        ProposalCommands(session, jobs, None),
        gistmap.read(write("ice.txt", "A glacier is a river of ice.")),
    )
    for ask in ("concept", "ksm", [ice], "concept"):
        proposals.switch(ask) if isinstance(ask, str) else proposals.attach(ask)
        idle(PROPOSAL)
    assert (session.map.is_graph, session.map.documents) == (True, (ice,))


def test_undo_and_redo_pass_through_every_state_of_a_workbook(session):
    chance, states = random.Random(0), {0: session.workbook}
    for number in range(400):
        book, key = session.workbook, chance.choice(sorted(session.map.nodes))
        changed = chance.choice(
            [
                edits.rename(book.sheet, key, str(number)),
                edits.add(book.sheet, f"new{number}", "New", key),
                edits.delete(book.sheet, [key]),
                edits.reroot(book.sheet, key),
                book.added(book.sheet),
                book.without_sheet() if len(book.sheets) > 1 else book,
                replace(book, current=chance.randrange(len(book.sheets))),
            ]
        )
        session.apply("Change", changed, run=None if isinstance(changed, Workbook) else chance.choice([None, "run"]))
        states[session.history.index()] = session.workbook
    for index in chance.choices(list(states), k=30):
        session.history.setIndex(index)
        assert session.workbook == states[index]
