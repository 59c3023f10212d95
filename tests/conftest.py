import os
from importlib.resources import files
from pathlib import Path

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"

SHARED = Path(__file__).resolve().parents[2] / "shared"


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
