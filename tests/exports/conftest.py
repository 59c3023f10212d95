import pytest

import gistmap
from gistmap.core import edits

AWKWARD = ["</script><b>x", "=1+1", "{{c1::x}}", "[sound:a.mp3]", "été 细胞"]


@pytest.fixture(scope="session")
def drafted(sample):
    return gistmap.generate(sample, kind="ksm", nodes=20)


@pytest.fixture(scope="session")
def concept_map(sample):
    return gistmap.generate(sample, kind="concept", nodes=14)


@pytest.fixture(scope="session")
def awkward_texts():
    return AWKWARD


@pytest.fixture(scope="session")
def awkward(drafted):
    leaves = [node.id for node, _ in drafted.walk() if not node.children]
    for key, text in zip(leaves, AWKWARD, strict=False):
        drafted = edits.rename(drafted, key, text)
    return drafted


@pytest.fixture
def saved(tmp_path):
    def saved(mindmap, name):
        gistmap.save(mindmap, tmp_path / name)
        return tmp_path / name

    return saved
