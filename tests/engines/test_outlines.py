import pytest

import gistmap
from gistmap.readers import read_pasted

NOTES = """# Cells
- organelles
    - nucleus
        - holds DNA
        - examples:
            - nerve cell
    - mitochondria
- transport
    - osmosis = diffusion of water
    - examples:
"""


@pytest.mark.parametrize("engine", ["study", "mrd", "lexrank"])
@pytest.mark.parametrize("kind", ["ksm", "ssm"])
def test_bullet_notes_keep_their_nesting(engine, kind, outline):
    expected = [line.replace("    ", "  ").replace("- ", "  ").removeprefix("# ") for line in NOTES.splitlines()]
    assert outline(gistmap.generate(read_pasted(NOTES), kind=kind, engine=engine)) == expected
