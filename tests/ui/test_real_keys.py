"""The installed program, in a real X server, under keys that the server sends."""

import os
import subprocess
import sys

import gistmap
from gistmap.core.mindmap import blank


def test_open_add_save_and_reopen(tmp_path, outline, x_server):
    gistmap.save(blank("Ice"), path := tmp_path / "ice.gistmap")
    environment = os.environ | {"DISPLAY": x_server.display, "QT_QPA_PLATFORM": "xcb", "XDG_DATA_HOME": str(tmp_path)}
    for text in ("Glaciers", "Floes"):
        with subprocess.Popen([sys.executable, "-m", "gistmap", path], env=environment) as program:
            try:
                window = x_server.until(lambda: x_server.xdotool("search", "--onlyvisible", "--name", "ice.gistmap"))[0]
                x_server.xdotool("windowfocus", "--sync", window, "sleep", "1", "key", "Tab", "type", text)
                x_server.xdotool("key", "Return", "ctrl+s")
                x_server.until(lambda text=text: gistmap.load(path).saying(text))
                x_server.xdotool("key", "ctrl+q")
                assert program.wait(60) == 0
            finally:
                program.kill()
    assert outline(gistmap.load(path)) == ["Ice", "  Glaciers", "  Floes"]
