import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[1] / "docs" / "plugins.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.S))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """gistmap with the manual's example installed, and beside it a format that cannot be imported."""
    folder = tmp_path_factory.mktemp("plugin")
    (folder / "pyproject.toml").write_text(BLOCKS["toml"] + 'lost = "no_such_module:FORMAT"\nmm = "gistmap_org:ORG"\n')
    (folder / "gistmap_org.py").write_text(BLOCKS["python"])
    site = tmp_path_factory.mktemp("site")
    install = ["pip", "install", "-q", "--no-index", "--no-build-isolation", "--target", site, folder]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)

    def run(line, cwd):
        command, environment = [sys.executable, "-m", *shlex.split(line)], os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)

    return run


def test_the_manuals_example_reads_drafts_and_writes(run, write, tmp_path):
    write("notes.rst", "Ice\n===\n\nGlaciers flow downhill. Floes drift at sea.\n")
    assert run(BLOCKS["sh"], tmp_path).returncode == 0
    assert (tmp_path / "notes.org").read_text() == "* Ice\n** Glaciers flow downhill.\n** Floes drift at sea.\n"


def test_a_broken_plugin_is_named_and_stops_nothing_else(run, write, tmp_path):
    report = run("gistmap doctor", tmp_path)
    assert (report.returncode, "org (gistmap-org)" in report.stdout) == (0, True)
    assert re.search(
        r"Broken: the plugin lost of gistmap-org .*no_such_module.*\nNot used: the plugin mm", report.stdout
    )
    write("a.md", "# A")
    assert [run(f"gistmap convert a.md a.{name}", tmp_path).returncode for name in ("mm", "lost")] == [0, 1]
    write("bad.rst", b"\xff")
    assert "bad.rst: the plugin rst of gistmap-org failed" in run("gistmap read bad.rst", tmp_path).stderr
