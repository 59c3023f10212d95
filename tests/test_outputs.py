"""A command replaces only its own untouched output, and hands out nothing private."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

import gistmap
from gistmap.classroom.cards import cards_of
from gistmap.cli import main
from gistmap.core import parts
from gistmap.inference.cards import read_card, read_model
from gistmap.readers.pdf import rendering

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture
def run(capsys):
    def run(*words):
        assert main([str(word) for word in words]) == 0
        return capsys.readouterr().err

    return run


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("name", ["a.mm", "a.docx", "a.apkg"])
def test_a_command_that_is_run_again_replaces_its_own_output(run, sample, tmp_path, name):
    assert [run("map", sample, "--nodes", nodes, "-o", tmp_path / name) for nodes in (5, 9, 9)] == [""] * 3
    assert names(tmp_path) == [name]


def test_each_edited_map_is_kept_and_later_runs_leave_the_copies(run, sample, tmp_path):
    out, versions = tmp_path / "a.mm", []
    run("map", sample, "-o", out)
    for copy in ("a.old.mm", "a.old-2.mm"):
        versions.append(out.read_bytes().replace(b"Photosynthesis", copy.encode(), 1))
        out.write_bytes(versions[-1])
        assert str(tmp_path / copy) in run("map", sample, "-o", out)
        assert run("map", sample, "-o", out) == ""
    assert [(tmp_path / name).read_bytes() for name in ("a.old.mm", "a.old-2.mm")] == versions


def test_a_map_saved_by_a_person_is_not_taken_for_output(run, sample, tmp_path):
    gistmap.save(gistmap.generate(sample, kind="ksm", nodes=4), tmp_path / "a.gistmap")
    run("map", sample, "-o", tmp_path / "a.gistmap")
    assert len(gistmap.load(tmp_path / "a.old.gistmap").nodes) == 4


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("map DOC -o essay.docx", "essay.docx"),
        ("convert MAP essay.md", "essay.md"),
        ("print MAP -o essay.pdf", "essay.pdf"),
        ("worksheet MAP -o essay.pdf", "essay.pdf"),
        ("worksheet MAP -o essay.pdf", "essay-key.pdf"),
        ("addon -o essay.mm", "essay.mm"),
    ],
)
def test_every_command_keeps_an_unrelated_file_as_private_as_it_was(run, sample, write, monkeypatch, command, name):
    (essay := write(name, "My essay")).chmod(0o600)
    monkeypatch.chdir(essay.parent)
    gistmap.save(gistmap.generate(sample), "map.gistmap")
    told = run(*({"DOC": sample, "MAP": "map.gistmap"}.get(word, word) for word in command.split()))
    kept = essay.with_stem(f"{essay.stem}.old")
    assert (kept.read_text(), kept.stat().st_mode, kept.name in told) == ("My essay", essay.stat().st_mode, True)
    assert essay.read_bytes() != b"My essay"


def test_the_answers_are_not_in_the_pupils_file(run, sample, tmp_path):
    assert "sheet-key.pdf" in run("worksheet", sample, "-o", tmp_path / "sheet.pdf")
    run("worksheet", sample, "-o", tmp_path / "both.pdf", "--key", tmp_path / "both.pdf")
    answered = {}
    for name in names(tmp_path):
        with pypdfium2.PdfDocument(tmp_path / name) as pdf:
            answered[name] = any("Answers" in page.get_textpage().get_text_bounded() for page in pdf)
    assert answered == {"both.pdf": True, "sheet-key.pdf": True, "sheet.pdf": False}


def test_a_saved_map_has_neither_the_folder_of_its_pdf_nor_the_other_pages(tmp_path, monkeypatch):
    (folder := tmp_path / "Private marks").mkdir()
    pdf = Canvas(str(folder / "unit.pdf"))
    for line in ("A glacier is a river of ice. It leaves a moraine.", "The test will ask about drumlins and eskers."):
        pdf.drawString(72, 500, line)
        pdf.showPage()
    pdf.save()
    part = gistmap.generate(parts.on_pages(gistmap.read(folder / "unit.pdf"), parts.parse_pages("1")))
    gistmap.save(part, tmp_path / "a.gistmap")
    with zipfile.ZipFile(tmp_path / "a.gistmap") as archive:
        saved = b"".join(map(archive.read, archive.namelist()))
    assert [word in saved for word in (b"moraine", b"drumlins", b"Private")] == [True, False, False]
    again = gistmap.load(tmp_path / "a.gistmap")
    assert cards_of(again) == cards_of(part)
    assert rendering.find(again.documents[0].original, tmp_path) is not None  # This computer remembers where it is.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "another computer"))
    assert rendering.find(again.documents[0].original, tmp_path) is None


def test_redirected_output_is_utf_8_whatever_the_code_page(tmp_path):
    command = [sys.executable, "-m", "gistmap", "addon", "-o", tmp_path / "细胞.mm"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert "细胞.mm" in done.stdout.decode()


@pytest.mark.skipif(not (shutil.which("git") and (ROOT / ".git").exists()), reason="this is not a Git checkout")
def test_the_models_pass_their_checksums_as_git_for_windows_checks_them_out(tmp_path):
    listed = subprocess.run(["git", "ls-files", "-z", "models"], cwd=ROOT, capture_output=True, check=True).stdout
    command = ["git", "-c", "core.autocrlf=true", "checkout-index", "-z", "--stdin", f"--prefix={tmp_path}/"]
    subprocess.run(command, cwd=ROOT, input=listed, check=True)
    folders = [card.parent for card in tmp_path.glob("models/*/card.json")]
    assert [read_model(folder, read_card(folder).task)[0].name for folder in folders]


def test_a_persons_file_is_kept_though_an_output_has_the_same_bytes(run, sample, write, tmp_path):
    notes = write("notes.md", "# Ice\n\n- My own\n")
    run("convert", notes, tmp_path / "copy.md")
    run("convert", notes, notes)
    assert (tmp_path / "copy.md").read_bytes() == notes.read_bytes()
    run("map", sample, "-o", notes, "-o", tmp_path / "copy.md")
    assert (names(tmp_path), "My own" in (tmp_path / "notes.old.md").read_text()) == (
        ["copy.md", "notes.md", "notes.old.md"],
        True,
    )
