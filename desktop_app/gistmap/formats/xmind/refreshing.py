"""The kept markup and files of a map, less what has been erased or deleted since they were read."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial

from gistmap.core.mindmap import Link, MindMap, Node
from gistmap.core.workbook import Workbook
from gistmap.formats.building import each_sheet, own_markup, with_markup
from gistmap.formats.xmind import attachments, legacy, notes, topics, writing
from gistmap.formats.xmind.notes import SHOWN
from gistmap.formats.xmind.topics import ATTACHED, PICTURE, XMIND

_ID = re.compile(r'"id": "([^"]*)"')


def refreshed(mindmap: MindMap) -> MindMap:
    ids = _ids(mindmap)
    mindmap = each_sheet(mindmap, lambda sheet: sheet.changed(*(_bounded(node, ids) for node in sheet.nodes.values())))
    return each_sheet(mindmap, partial(_sheet, ids=_ids(mindmap)))


def _ids(mindmap: MindMap) -> set[str]:
    maps = Workbook.of(mindmap).sheets
    owners = [owner for sheet in maps for owner in (sheet, *sheet.nodes.values(), *sheet.links)]
    ids = {key for owner in owners for key in _ID.findall(own_markup(owner, XMIND) or "")}  # type: ignore[arg-type]
    return ids | {key[1:] for sheet in maps for key in sheet.nodes}


def _bounded(node: Node, ids: set[str]) -> Node:
    """Without the boundaries whose topics have all been deleted."""
    if ATTACHED not in (kept := own_markup(node, XMIND) or ""):
        return node
    topic = json.loads(kept)
    before, spans = topic.get(ATTACHED, []), [(one, topics.span_of(one)) for one in topic.get("boundaries", ())]
    topics.put(topic, boundaries=[one for one, s in spans if not s or ids.intersection(before[s.start : s.stop])])
    return with_markup(node, json.dumps(legacy.with_current_xml(topic, "boundaries")))


def _sheet(sheet: MindMap, ids: Collection[str]) -> MindMap:
    own = sheet.foreign if own_markup(sheet, XMIND) else None
    files = dict(own.files if own else ())
    sheet = sheet.changed(*(_node(node, files) for node in sheet.nodes.values()))
    sheet = replace(sheet, links=tuple(map(_link, sheet.links)))
    if own is None:
        return sheet
    fields = json.loads(own.markup)
    topics.put(fields, relationships=writing.loose_links(fields, ids))
    if sheet.name and "title" in fields:
        fields["title"] = sheet.name
    text = json.dumps(legacy.with_current_xml(fields, "title", "relationships"))
    named = '"'.join([text, *(own_markup(node, XMIND) or "" for node in sheet.nodes.values())])
    files = attachments.with_comments_on(attachments.in_use(files, named), ids)
    return replace(sheet, foreign=replace(own, markup=text, files=tuple(files.items())))


def _node(node: Node, files: Mapping[str, bytes]) -> Node:
    if not node.foreign or not own_markup(node, XMIND):
        return node
    was = topics.node_of(topic := json.loads(node.foreign.markup), files)
    has_picture = bool(was.picture or PICTURE in topic)
    url = was.url and node.url  # A link to a file or a topic stays, so that its loss can be reported.
    if (was.text, was.note, was.url, has_picture and not node.picture) == (node.text, node.exported_note, url, False):
        return node
    lost = ["layouts of edited notes"] * (not notes.update(dict(topic), node.exported_note))
    now = replace(was, text=node.text, runs=node.runs, note=node.exported_note, picture=node.picture, url=url)
    topics.update(topic, now, dict(files))
    topics.put(
        topic, **{SHOWN: SHOWN in topic and node.exported_note, PICTURE: node.picture and topics.digest(node.picture)}
    )
    text = json.dumps(legacy.with_current_xml(topic, "title", "image", "href"), ensure_ascii=False)
    own = attachments.named_in(text, dict(node.foreign.files))
    return with_markup(node, json.dumps(topic), lost, files=tuple(own.items()))


def _link(link: Link) -> Link:
    if not link.foreign or not own_markup(link, XMIND):
        return link
    fields = writing.relabelled(json.loads(link.foreign.markup), link.label)
    return replace(link, foreign=replace(link.foreign, markup=json.dumps(legacy.with_current_xml(fields, "title"))))
