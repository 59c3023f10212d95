"""The installed program, in a real X server, under keys that the server sends."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

import gistmap
from gistmap.core.mindmap import blank

pytestmark = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def until(found):
    deadline = time.monotonic() + 60
    while not (result := found()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def test_open_add_save_and_reopen(tmp_path, outline):
    gistmap.save(blank("Ice"), path := tmp_path / "ice.gistmap")
    with running(
        "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", stdout=subprocess.PIPE, text=True
    ) as server:
        display = f":{server.stdout.readline().strip()}"
        environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "XDG_DATA_HOME": str(tmp_path)}

        def xdotool(*words):
            return subprocess.run(["xdotool", *words], env=environment, capture_output=True, text=True).stdout.split()

        for text in ("Glaciers", "Floes"):
            with running(sys.executable, "-m", "gistmap", path, env=environment):
                window = until(lambda: xdotool("search", "--onlyvisible", "--name", "ice.gistmap"))[0]
                xdotool("windowfocus", "--sync", window, "sleep", "1", "key", "Tab", "type", text)
                xdotool("key", "Return", "ctrl+s")
                until(lambda text=text: gistmap.load(path).saying(text))
    assert outline(gistmap.load(path)) == ["Ice", "  Glaciers", "  Floes"]
