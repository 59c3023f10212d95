"""A topic's note. XMind keeps it as plain text, and again in up to three rich forms, which an edit keeps in step."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from lxml import etree

from gistmap.core.text import diffs
from gistmap.formats import markup, rich_edits, rich_text
from gistmap.formats.markup import Element, storable

Fields = dict[str, Any]

XML = "~xml"  # An element of XMind 8 as it was, less its topics.
SHOWN = "~note"  # The text of a rich note with raised or lowered characters, which its plain text has flat.
_VERBATIM = ("pre", "p")  # White space counts in the paragraphs of every form but `realHTML`.


def plain_of(topic: Fields) -> str:
    return str(((topic.get("notes") or {}).get("plain") or {}).get("content") or "")


def text_of(topic: Fields) -> str:
    return str(topic.get(SHOWN) or plain_of(topic))


def shown(topic: Fields) -> str:
    """The text of its HTML, where the plain text is missing or would misstate that."""
    for _, html, verbatim, _ in _forms(topic):
        if not plain_of(topic) or next(html.iter("{*}sup", "{*}sub"), None) is not None:
            return _text(html, verbatim)
    return ""


def update(topic: Fields, note: str) -> bool:
    """Whether all of its formatting could stay."""
    old, note, is_whole = text_of(topic), storable(note), True
    if not note and not has_pictures(topic):
        topic.pop("notes", None)
        _store_xml(topic, None, "")
        return True
    plain = _carried(old, note, plain_of(topic)) if plain_of(topic) else note
    forms = {**dict.fromkeys(topic.get("notes") or ()), "plain": {"content": plain}}
    for name, html, verbatim, spelled in _forms(topic):
        result = rich_edits.edited(html, _carried(old, note, _text(html, verbatim)), verbatim=verbatim)
        is_whole &= result is not None
        if name == XML:
            _store_xml(topic, result, plain)
        elif result is not None:
            forms[name] = topic["notes"][name] | spelled(result)
    topic["notes"] = {name: form for name, form in forms.items() if form}
    return is_whole


def has_pictures(topic: Fields) -> bool:
    return any(html.xpath("//*[local-name() = 'img']") for _, html, _, _ in _forms(topic))


def spans_edited(spans: list[Fields], text: str) -> list[Fields]:
    """The pieces of a title, each with its own font."""
    result = rich_edits.edited(_from_spans("pre", spans, "text"), text)
    return [{"text": text}] if result is None else _to_spans(result, "text")


def _forms(topic: Fields) -> Iterator[tuple[str, Element, tuple[str, ...], Callable[[Element], Fields]]]:
    """Each rich form's name, itself as HTML, the tags in which its spaces count, and the way back from HTML."""
    forms = topic.get("notes") or {}
    if "html" in topic.get(XML, "") and (html := markup.element(topic[XML]).find("{*}notes/{*}html")) is not None:
        yield XML, html, _VERBATIM, dict
    if source := (forms.get("realHTML") or {}).get("content"):
        body = etree.HTML(f"<body>{source}").find("body")
        yield "realHTML", body, ("pre",), lambda body: {"content": _source(body)}
    if content := (forms.get("html") or {}).get("content"):
        html = etree.Element("body")
        html.extend(_from_spans("p", one.get("spans") or [], "text", one) for one in content.get("paragraphs") or ())
        yield "html", html, _VERBATIM, lambda html: {"content": content | {"paragraphs": _to_spans(html, "text")}}
    if ops := (forms.get("ops") or {}).get("ops"):
        yield "ops", _from_spans("pre", ops, "insert"), _VERBATIM, lambda html: {"ops": _to_spans(html, "insert")}


def _text(html: Element, verbatim: tuple[str, ...]) -> str:
    return "".join(part.shown for part in rich_text.fragments(html, verbatim=verbatim))


def _carried(old: str, new: str, other: str) -> str:
    """The changes from `old` to `new`, made in `other`, which is much like `old`: it may end in a new line, say."""
    made = diffs.changes(old, new)
    edges = diffs.moved([edge for start, end, _ in made for edge in (start, end)], diffs.changes(old, other))
    kept = (other[start:end] for start, end in zip([0, *edges[1::2]], [*edges[::2], len(other)], strict=True))
    return "".join(words + text for words, text in zip(kept, [*(change.text for change in made), ""], strict=True))


def _source(body: Element) -> str:
    return etree.tostring(body, method="html", encoding="unicode").partition(">")[2].removesuffix("</body>")


def _store_xml(topic: Fields, html: Element, note: str) -> None:
    if XML in topic and (holder := (part := markup.element(topic[XML])).find("{*}notes")) is not None:
        markup.child(holder, holder.tag.replace("notes", "plain")).text = note
        for old in holder.findall("{*}html"):
            if html is None:
                holder.remove(old)
            else:
                old.text, old[:] = html.text, list(html)
        markup.drop([holder] * (html is None and not note))
        topic[XML] = markup.text_of(part)


def _from_spans(tag: str, spans: list[Fields], key: str, own: Fields | None = None) -> Element:
    """As an element, with the rest of each span's fields in an attribute. A link is a span that has spans."""
    part = etree.Element(tag, fields=json.dumps({**(own or {}), "spans": None}))
    for span in spans:
        if "spans" in span:
            part.append(_from_spans("a", span["spans"], key, span))
        elif isinstance(span.get(key), str):
            etree.SubElement(part, "span", fields=json.dumps(span | {key: ""})).text = storable(span[key])
        else:
            etree.SubElement(part, "img", fields=json.dumps(span))
    if tag == "p" and not any(span.tag != "span" or span.text for span in part):
        part.set("fields", json.dumps(own))  # Only a paragraph with nothing in it is an empty line.
        del part[:]
    return part


def _to_spans(part: Element, key: str) -> list[Fields]:
    spans: list[Fields] = [{key: part.text}] * bool(part.text)
    for inner in part:
        fields = json.loads(inner.get("fields", "{}"))
        if inner.tag in ("p", "a"):
            spans.append(fields | {"spans": _to_spans(inner, key) or fields.get("spans") or []})
        elif fields:
            spans.append(fields if inner.tag == "img" else fields | {key: inner.text or ""})
        spans += [{key: inner.tail}] * bool(inner.tail)
    return spans
