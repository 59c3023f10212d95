"""After a random small edit, all else in a `.mm` or an `.xmind` is unchanged. gistmap's readers do not judge that."""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import gistmap
from gistmap.core import content, edits
from gistmap.core.workbook import Workbook

from .editor_files import FILES, members

SHARED = Path(__file__).resolve().parents[3] / "shared"
REAL = sorted(
    path
    for folder in ("maps", "edits", "cases", "structures")
    for path in (SHARED / folder).glob("*")
    if path.suffix in (".mm", ".xmind")
)
TYPED = "Ж"  # No file has it.
AS_TEXT = ("TEXT", "LOCALIZED_TEXT", "OBJECT")  # The last is the text again, as a number or a date.
TEXTS = "TEXT|richcontent|hook|[tT]itle|notes"


def xml_facts(top, facts):
    """For each node by its id, each element, attribute and letter that it has, with the markup around that."""
    stack = [(top, None, "")]
    while stack:
        part, owner, around = stack.pop()
        name, attributes = part.tag.rpartition("}")[2], dict(part.attrib)
        if name in ("node", "topic"):
            facts[owner].append(("child", key := attributes.get("ID") or attributes.get("id")))
            owner, around = key, ""
            facts[owner] += [(f"@{name}", value) for name, value in attributes.items() if name not in AS_TEXT]
            if (text := attributes.get("TEXT", attributes.get("LOCALIZED_TEXT", ""))).lower().startswith("<html>"):
                stack.append((etree.HTML(text).find("body"), owner, "TEXT"))
            else:
                facts[owner] += letters("TEXT", text)
        else:
            around += f"/{name}"
            facts[owner] += [(around, "")] + [(f"{around}@{name}", value) for name, value in attributes.items()]
        facts[owner] += letters(around, "".join(part.xpath("text()")))
        stack += [(inner, owner, around) for inner in part.iterchildren(etree.Element, reversed=True)]


def json_facts(value, facts, owner=None, around=""):
    if isinstance(value, dict):
        if re.search(r"rootTopic$|/children/\w+$", around):
            facts[owner].append(("child", value["id"]))
            owner, around = value["id"], ""
        font = sorted(map(str, {key: value[key] for key in value.keys() - {"text", "insert"}}.items()))
        for key, inner in value.items():
            if key != "titleUnedited":
                json_facts(inner, facts, owner, f"{around}/{key}{font if key in ('text', 'insert') else ''}")
    elif isinstance(value, list):
        for inner in value:
            json_facts(inner, facts, owner, around)
    else:
        facts[owner] += letters(around, value) if re.search(TEXTS, around) else [(around, value)]


def letters(around, text):
    return [(around, letter) for letter in str(text) if not letter.isspace()]


def facts_of(path):
    """Those of the nodes, and the archive's other members."""
    facts, others = defaultdict(list), members(path) if path.suffix == ".xmind" else {"content.xml": path.read_bytes()}
    if "content.json" in others:
        json_facts(json.loads(others.pop("content.json")), facts)
        del others["content.xml"]
    else:
        xml_facts(etree.fromstring(others.pop("content.xml")), facts)
    return {owner: sorted(own, key=lambda fact: fact[0]) for owner, own in facts.items()}, others


def can_change(sheet, node, clones):
    """A clone's edit shows in the others' markup, and has tests of its own."""
    return not clones.intersection(key[1:] for key in sheet.lineage(node.id))


@pytest.mark.parametrize("source", [*FILES, *REAL], ids=lambda source: Path(source).name)
def test_all_else_is_unchanged(source, tmp_path):
    first, second = (tmp_path / f"{name}{Path(source).suffix}" for name in ("first", "second"))
    if source in FILES:
        first.write_bytes(FILES[source])
    # The first save gives every node an id. test_real_maps.py checks that it loses nothing.
    gistmap.save(gistmap.load(first if source in FILES else source), first)
    opened, (before, others) = gistmap.load(first), facts_of(first)
    named = [(owner, value) for owner in before for name, value in before[owner] if name.endswith("_ID")]
    clones = {key for pair in named for key in pair}

    @settings(derandomize=True, deadline=None, database=None, max_examples=100 if source in FILES else 6)
    @given(st.randoms(use_true_random=True))
    def check(random):
        sheet = Workbook(sheets := Workbook.of(opened).sheets, random.randrange(len(sheets))).as_map()
        nodes = [node for node, _ in sheet.walk() if can_change(sheet, node, clones)]
        (node,) = random.choices(nodes, [10 if node.note or node.runs else 1 for node in nodes])
        field = random.choice(["text", "note"] if node.note else ["text"])
        old, key = getattr(node, field), node.id[1:]
        kind = random.choice(["type", "type", "erase", "bold", "colour", "delete"])
        erasable = [match.start() + 1 for match in re.finditer(r"[^\W\d]{3}", old) if match[0].isalpha()]

        def retyped(text):
            return edits.rename(sheet, node.id, text) if field == "text" else content.amend(sheet, [node.id], note=text)

        if kind == "erase" and erasable:
            place = random.choice(erasable)
            changed = retyped(old[:place] + old[place + 1 :])
        elif kind in ("bold", "colour"):
            style = {"bold": not node.style.bold} if kind == "bold" else {"ink": "#123456"}
            changed = content.restyle(sheet, [node.id], **style)
        elif kind == "delete" and not node.children and not node.sums and node.id != sheet.root:
            changed = edits.delete(sheet, [node.id])
        else:
            kind, new = "type", old
            for place in sorted(random.choices(erasable or [len(old)], k=random.randint(1, 3)), reverse=True):
                new = new[:place] + TYPED + new[place:]
            changed = retyped(new)
        lost = gistmap.save(changed, second)
        after, others_after = facts_of(second)
        differing = {owner for owner in before.keys() | after.keys() if before.get(owner) != after.get(owner)}
        gone, added = (Counter(a.get(key, ())) - Counter(b.get(key, ())) for a, b in ((before, after), (after, before)))
        if kind == "delete":  # What named it may change: its parent, and the ends of its links.
            linked = {
                end[1:] for link in sheet.links for end in (link.start, link.end) if node.id in (link.start, link.end)
            }
            assert key not in after
            assert differing <= {key, None, sheet.parents[node.id][1:], *linked}
            assert others_after.keys() <= others.keys()
            return
        assert (differing, lost) == ({key}, "")
        if kind in ("bold", "colour"):
            assert all(re.search("font|COLOR|style", around) for around, _ in gone + added)
            others_after |= {name: others[name] for name in others if name.endswith(("styles.xml", "manifest.xml"))}
            assert others_after.items() >= others.items()
            return
        assert others_after == others
        if kind == "type":
            assert [fact for fact in after[key] if fact[1] != TYPED] == before[key] or not old
        else:
            assert ({letter for _, letter in gone}, added) == ({old[place]}, Counter())

    check()
