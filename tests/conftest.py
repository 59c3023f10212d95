import os
import shutil
import subprocess
import time
from importlib.resources import files
from pathlib import Path

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """Each test begins with an empty registry of files, away from the person's."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def sample():
    return Path(str(files("gistmap.resources"))) / "samples" / "photosynthesis.md"


@pytest.fixture
def shared():
    """The folder of real files that is kept beside the repository."""
    if not SHARED.is_dir():
        pytest.skip("the real files in ../shared are not here")
    return SHARED


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def outline():
    """A map as indented lines, to compare at a glance."""
    return lambda mindmap: ["  " * depth + node.text for node, depth in mindmap.walk()]


class XServer:
    def __init__(self, display):
        self.display = display

    def xdotool(self, *words):
        environment = os.environ | {"DISPLAY": self.display}
        return subprocess.run(["xdotool", *words], env=environment, capture_output=True, text=True).stdout.split()

    def until(self, found, step=lambda: None):
        deadline = time.monotonic() + 90
        while not (result := found()):
            assert time.monotonic() < deadline
            step()
            time.sleep(0.2)
        return result


@pytest.fixture
def x_server():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield XServer(f":{server.stdout.readline().strip()}")
        server.terminate()
