"""The files that other programs saved, in ../shared/maps."""

import json
import re
import shutil
import subprocess
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from lxml import etree

import gistmap
from gistmap.core.workbook import Workbook
from gistmap.formats import markup

MAPS = Path(__file__).resolve().parents[3] / "shared" / "maps"
EXPECTED = json.loads((MAPS / "expected.json").read_text("utf-8")) if MAPS.is_dir() else {}
SUFFIXES = (".gistmap", ".mm", ".xmind", ".opml", ".cxl", ".md")
each_file = pytest.mark.parametrize("name", EXPECTED)


def plain(text):
    return " ".join(text.split())


def nodes_of(sheets):
    return [node for sheet in sheets for node, depth in sheet.walk() if depth or not sheet.is_graph]


def is_rewritten(tag, name, value):
    """Old FreeMind takes only its own version, and ids that start with a letter."""
    return (tag, name) == ("map", "version") or ((tag, name) == ("node", "ID") and not value[0].isalpha())


def facts(data, name):
    """Every element, attribute and text of a file, whatever their order."""
    if name.endswith(".json"):
        found, stack = Counter(), [("", json.loads(data))]
        while stack:
            key, value = stack.pop()
            if isinstance(value, dict | list):
                stack += value.items() if isinstance(value, dict) else [(key, item) for item in value]
            else:
                found[key, value] += 1
        return found
    root = {".mm": "map", ".opml": "opml", ".cxl": "cmap", ".xml": "xmap-content"}[Path(name).suffix]
    parts = list(markup.parse(data, root, "").iter(etree.Element))
    texts = [(part.tag, plain(text)) for part in parts for text in (part.text, part.tail) if text and text.strip()]
    pairs = [(part.tag, *pair) for part in parts for pair in part.attrib.items() if not is_rewritten(part.tag, *pair)]
    return Counter([*texts, *pairs, *(part.tag for part in parts if len(part) or part.attrib)])


@each_file
def test_it_reads_as_expected(name):
    sheets, expected = Workbook.of(gistmap.load(MAPS / name)).sheets, EXPECTED[name]
    nodes = nodes_of(sheets)
    if name.endswith(".mm"):  # The count includes the blank nodes of a summary, which Freeplane hides.
        hidden = "//node[@TEXT = '' and hook[@NAME = 'FirstGroupNode' or @NAME = 'SummaryNode']]"
        expected = expected | {
            "nodes": expected["nodes"] - len(markup.parse((MAPS / name).read_bytes(), "map", "").xpath(hidden))
        }
    assert {
        "sheets": len(sheets),
        "root": plain(sheets[0].nodes[sheets[0].root].text),
        "nodes": len(nodes),
        "notes": sum(bool(node.note.strip()) for node in nodes),
        "links": sum(len(sheet.links) for sheet in sheets),
        "sample": [text for text in expected["sample"] if text in {plain(node.text) for node in nodes}],
    } == expected


@each_file
def test_it_comes_back_from_its_own_format_with_nothing_lost(name, tmp_path):
    gistmap.save(gistmap.load(MAPS / name), tmp_path / "between.gistmap")
    assert gistmap.save(gistmap.load(tmp_path / "between.gistmap"), tmp_path / name) == ""
    if not name.endswith(".xmind"):
        assert not facts((MAPS / name).read_bytes(), name) - facts((tmp_path / name).read_bytes(), name)
        return
    with zipfile.ZipFile(MAPS / name) as before, zipfile.ZipFile(tmp_path / name) as after:
        content = "content.json" if "content.json" in before.namelist() else "content.xml"
        assert not facts(before.read(content), content) - facts(after.read(content), content)
        kept = [n for n in before.namelist() if not re.search("content|manifest|Thumb|Revisions|/$", n)]
        assert [after.read(member) for member in kept] == [before.read(member) for member in kept]


@each_file
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_it_converts_with_its_texts_and_says_what_is_left_out(name, suffix, tmp_path):
    before = gistmap.load(MAPS / name)
    lack = gistmap.save(before, tmp_path / f"out{suffix}")
    after = Workbook.of(gistmap.load(tmp_path / f"out{suffix}")).sheets
    sheets = [before] if "other sheet" in lack else Workbook.of(before).sheets
    said = [Counter((plain(n.text), plain(n.note)) for n in nodes_of(side)) for side in (sheets, after)]
    assert said[0] == said[1]
    links = [sum(len(sheet.links) for sheet in side) for side in (sheets, after)]
    assert links[1] >= links[0] or f"{links[0]} cross link" in lack


@pytest.mark.parametrize(
    ("program", "client", "suffix"), [("freeplane", "freeplane-dump", ".mm"), ("npm", "xmind-dump", ".xmind")]
)
def test_the_other_programs_accept_every_result(shared, tmp_path, program, client, suffix):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    paths = []
    for name in EXPECTED:
        gistmap.save(gistmap.load(MAPS / name), path := tmp_path / f"{name}{suffix}")
        paths += [path] * (suffix == ".mm" or b"content.json" in path.read_bytes())
    dumps = subprocess.run([shared / "clients" / client, *paths], capture_output=True, text=True).stdout.splitlines()
    found = {
        path.name: dump.get("error", dump.get("warnings"))
        for path, dump in zip(paths, map(json.loads, dumps), strict=True)
    }
    assert found == {name: [] for name in found}
