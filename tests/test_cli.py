import json
import random
import subprocess
import sys

import pytest
from lxml import etree

from gistmap.cli import main


def run(capsys, *words):
    code = main([str(word) for word in words])
    return code, *capsys.readouterr()


def test_map_writes_every_output(capsys, sample, tmp_path):
    outputs = [tmp_path / "a.mm", tmp_path / "b.XMIND"]
    assert run(capsys, "map", sample, "--kind", "ksm", "--nodes", 9, "-o", outputs[0], "-o", outputs[1]) == (0, "", "")
    assert len(etree.parse(outputs[0]).findall(".//node")) == 9
    assert outputs[1].read_bytes().startswith(b"PK")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b" \n\n", "no text"), (random.Random(0).randbytes(4000), "binary"), (None, "No such file")],
    ids=["empty", "blank", "binary", "missing"],
)
def test_bad_input_gets_one_line_and_no_output(capsys, tmp_path, write, content, cause):
    path = tmp_path / "notes.txt" if content is None else write("notes.txt", content)
    code, _, error = run(capsys, "map", path, "-o", tmp_path / "out.mm")
    assert (code, error.count("\n")) == (1, 1)
    assert str(path) in error
    assert cause in error.replace(str(path), "")
    assert not (tmp_path / "out.mm").exists()


def test_one_unwritable_output_leaves_the_other_as_it_was(capsys, sample, tmp_path, write):
    old = write("old.mm", "before")
    code, _, error = run(capsys, "map", sample, "-o", old, "-o", tmp_path / "nowhere" / "new.mm")
    assert (code, old.read_text(), list(tmp_path.iterdir())) == (1, "before", [old])
    assert "new.mm: cannot write" in error


def test_an_unknown_format_is_refused_before_any_work(capsys, tmp_path):
    assert ".tsv or .xmind" in run(capsys, "map", tmp_path / "absent.txt", "-o", tmp_path / "map.bmp")[2]


def test_misuse_exits_with_2(sample):
    with pytest.raises(SystemExit, match="2"):
        main(["map", str(sample), "-o", "x.mm", "--nodes", "0"])


def test_read_prints_json(capsys, write):
    printed = json.loads(run(capsys, "read", write("a.md", "# Cells\n\n## Walls\n\nOne. Two."), "--json")[1])
    assert printed["title"] == "Cells"
    assert printed["blocks"][0] == {"kind": "heading", "level": 1, "text": "Walls", "page": None}
    assert [(s["text"], s["page"]) for s in printed["blocks"][1]["sentences"]] == [("One.", None), ("Two.", None)]


def test_doctor_names_the_device_and_the_models(capsys):
    printed = run(capsys, "doctor", "--device", "cpu")[1]
    assert "Device: CPU" in printed
    assert "Model mrd" in printed


def test_mapping_needs_no_torch_and_gives_the_same_bytes_in_every_process(sample, tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        subprocess.run([sys.executable, "-m", "gistmap", "map", sample, "-o", tmp_path / f"{seed}.xmind"], check=True)
    assert (tmp_path / "1.xmind").read_bytes() == (tmp_path / "2.xmind").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(("platform", "advice"), [("", "no display"), ("xcb", "apt install")])
def test_a_window_that_cannot_start_says_why(monkeypatch, platform, advice):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    done = subprocess.run([sys.executable, "-m", "gistmap"], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert advice in done.stderr
