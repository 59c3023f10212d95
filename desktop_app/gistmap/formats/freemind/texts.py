"""A node's text and its note, which are plain or HTML, in an attribute or in an element."""

from collections.abc import Sequence

from lxml import etree

from gistmap.core.mindmap import Node, Run
from gistmap.formats import markup, rich_edits, rich_text
from gistmap.formats.markup import Element, drop, put

# On a node whose `sup` and `sub` were read as such. A `.gistmap` may keep one that was read with them left flat.
SCRIPTS = "gistmap-scripts"
FORMULA = ("=", "'=", "\\latex")  # Freeplane would compute these.


def is_html(text: str) -> bool:
    return text.lstrip()[:6].lower() == "<html>"


def rich_parts(part: Element, kind: str) -> list[Element]:
    return [rich for rich in part.iterfind("richcontent") if rich.get("TYPE", "NODE") == kind]


def note_parts(part: Element) -> list[Element]:
    return rich_parts(part, "NOTE") + [hook for hook in part.iterfind("hook") if "NodeNote" in hook.get("NAME", "")]


def text_holder(part: Element) -> Element:
    return next(iter(rich_parts(part, "NODE")), part)


def html_in(holder: Element) -> Element:
    """None if its text is plain."""
    plain = _plain(holder)
    return holder if plain is None else etree.HTML(plain) if is_html(plain) else None


def text_of(part: Element, holder: Element) -> tuple[str, tuple[Run, ...]]:
    if (html := html_in(holder)) is None:
        return _plain(holder) or "", ()
    return rich_text.from_html(html, scripts=SCRIPTS in part.attrib)


def note_of(part: Element) -> str:
    return "\n".join(note for holder in note_parts(part) if (note := text_of(part, holder)[0]).strip())


def update(part: Element, was: Node, node: Node) -> list[str]:
    """Put the node's text and note in its element. The result names any markup that had to go."""
    lost = []
    if (node.text, node.runs) != (was.text, was.runs):
        holder = text_holder(part)
        if not _edit(part, holder, node.text, node.runs):
            lost += ["layouts of edited texts"] * (html_in(holder) is not None)
            _write_text(part, node)
        elif holder is not part:
            put(part, "TEXT", "")  # Some editors repeat the text there.
        put(part, "OBJECT", "")
        if node.text.startswith(FORMULA) and not was.text.startswith(FORMULA):
            part.set("FORMAT", "NO_FORMAT")
    if (note := node.exported_note) != was.note:
        holders = note_parts(part)
        holders = [holder for holder in holders if text_of(part, holder)[0].strip()] or holders[:1]
        has_pictures = any(next(holder.iter("{*}img"), None) is not None for holder in holders)
        if not (len(holders) == 1 and (note.strip() or has_pictures) and _edit(part, holders[0], note, None)):
            is_lost = (note.strip() or has_pictures) and any(html_in(holder) is not None for holder in holders)
            lost += ["layouts of edited notes"] * bool(is_lost)
            drop(holders)
            if note.strip():
                etree.SubElement(part, "richcontent", TYPE="NOTE").append(rich_text.to_html(note))
    return lost


def _write_text(part: Element, node: Node) -> None:
    text = markup.storable(node.text)
    drop(rich_parts(part, "NODE"))
    put(part, "LOCALIZED_TEXT", "")
    if node.runs or _looks_like_html(text):
        put(part, "TEXT", "")
        etree.SubElement(part, "richcontent", TYPE="NODE").append(rich_text.to_html(node.text, node.runs))
    else:
        part.set("TEXT", text)


def image_addresses(part: Element) -> list[str]:
    """Of the pictures in its text, its note and its details."""
    return [image.get("src", "") for _, html in _html_parts(part) for image in html.iter("{*}img")]


def readdress_images(part: Element, old: str, new: str) -> None:
    for holder, html in _html_parts(part):
        for image in [image for image in html.iter("{*}img") if image.get("src") == old]:
            image.set("src", new)
            _store(holder, html)


def _html_parts(part: Element) -> list[tuple[Element, Element]]:
    holders = dict.fromkeys([part, *part.iterfind("richcontent"), *note_parts(part)])
    return [(holder, html) for holder in holders if (html := html_in(holder)) is not None]


def drop_picture(part: Element) -> None:
    """The first that is in the node's text."""
    if (html := html_in(holder := text_holder(part))) is not None:
        for image in list(html.iter("{*}img"))[:1]:
            parent, image.tag = image.getparent(), "gistmap-gone"
            etree.strip_elements(parent, image.tag, with_tail=False)
            if rich_text.name_of(parent) == "p" and not len(parent) and not (parent.text or "").strip():
                drop([parent])  # It would be an empty line.
            _store(holder, html)


def _edit(part: Element, holder: Element, text: str, runs: Sequence[Run] | None) -> bool:
    if (html := html_in(holder)) is None:
        if (plain := holder.find("text")) is None or runs or _looks_like_html(text):
            return False
        plain.text = markup.storable(text)  # It may be Markdown or LaTeX, and stays so.
        return True
    if (html := rich_edits.edited(html, text, runs, scripts=SCRIPTS in part.attrib)) is not None:
        _store(holder, html)
    return html is not None


def _store(holder: Element, html: Element) -> None:
    if _plain(holder) is None:
        holder.text, holder[:] = html.text, list(html)
        return
    source = etree.tostring(html, method="html", encoding="unicode")
    if holder.tag == "node":
        put(holder, "TEXT", source)
    else:
        holder.find("text").text = source


def _plain(holder: Element) -> str | None:
    found: str | None = (
        holder.get("TEXT", holder.get("LOCALIZED_TEXT", "")) if holder.tag == "node" else holder.findtext("text")
    )
    return found


def _looks_like_html(text: str) -> bool:
    return markup.storable(text).lstrip().lower().startswith("<html")
