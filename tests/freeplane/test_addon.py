"""Installs the add-on in real Freeplane, restarts it, and runs both of its items."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from gistmap.cli import main

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("freeplane", "openbox", "dpkg-query"))), reason="needs Freeplane and Openbox"
)
SETTINGS = """
check_updates_automatically=false
neverShowSurvey=true
org.freeplane.plugin.bugreport=org.freeplane.plugin.bugreport.denied
single_instance=false
load_last_maps=false
execute_scripts_without_asking=true
execute_scripts_without_file_restriction=true
execute_scripts_without_write_restriction=true
execute_scripts_without_exec_restriction=true
"""
# Without this, the installer of Freeplane 1.7 fails on Java 17, whatever the add-on.
OPENED = "--add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED"
NOTE = """<richcontent TYPE="NOTE"><html><body>
<p>A glacier is a river of ice.</p><p>The rocks that a glacier leaves are called a moraine.</p>
</body></html></richcontent>"""


@contextmanager
def freeplane(folder, display, *words):
    own = {"HOME": str(folder), "XDG_CONFIG_HOME": str(folder), "JAVA_OPTS": f"-Duser.home={folder} {OPENED}"}
    environment = os.environ | own | {"DISPLAY": display, "LC_ALL": "C.UTF-8"}
    with (
        (folder / "log.txt").open("ab") as log,
        subprocess.Popen(["openbox"], env=environment, stdout=log, stderr=log) as frames,  # Java takes no keys without.
        subprocess.Popen(["freeplane", *words], env=environment, stdout=log, stderr=log, start_new_session=True) as run,
    ):
        try:
            yield
        finally:
            os.killpg(run.pid, signal.SIGKILL)
            frames.terminate()


def agree(x_server):
    if x_server.xdotool("search", "--onlyvisible", "--name", "Install add-on|Add-on Installer"):
        x_server.xdotool("sleep", "0.5", "key", "Return")


def test_the_addon_drafts_branches_as_single_undo_steps(tmp_path, sample, x_server):
    release = subprocess.run(
        ["dpkg-query", "-W", "-f", "${Version}", "freeplane"], capture_output=True, text=True
    ).stdout
    profile = tmp_path / "freeplane" / f"{'.'.join(release.split('.')[:2])}.x"
    for folder in (profile / "scripts", tmp_path / "documents"):
        folder.mkdir(parents=True)
    (profile / "auto.properties").write_text(SETTINGS)
    shutil.copy(Path(__file__).with_name("person.groovy"), profile / "scripts")
    shutil.copy(sample, tmp_path / "documents" / "Leçon 1; la photosynthèse $HOME.md")
    assert main(["addon", "-o", str(tmp_path / "gistmap.addon.mm")]) == 0
    with freeplane(tmp_path, x_server.display, tmp_path / "gistmap.addon.mm"):  # It offers to install such a file.
        x_server.until((profile / "addons" / "gistmap.script.xml").exists, lambda: agree(x_server))
    (said := tmp_path / "said.txt").touch()
    (tmp_path / "mine.mm").write_text(f'<map version="0.9.0"><node TEXT="Mine">{NOTE}</node></map>')
    with freeplane(tmp_path, x_server.display, "-XPerson_on_single_node", tmp_path / "mine.mm"):
        x_server.until(lambda: said.read_text("utf-8").endswith("end\n"))
    expected = r"fromDocument: true \d\d \[Photosynthesis\]\nundone: 1\n"
    expected += r"fromNote: true \d \[(?:glacier|moraine)\]\nundone: 1\nend\n"
    assert re.fullmatch(expected, said.read_text("utf-8"))
