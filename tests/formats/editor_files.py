"""Small files as Freeplane and both generations of XMind write them, with as much markup as will fit."""

import io
import json
import zipfile

HTML = """<html><head/><body>
  <p>Read <a href="https://example.org/a">the cat book</a> and <font size="5" color="#aa0000">big <b>cat</b></font></p>
  <p>Light: 3 × 10<sup>8</sup>, H<sub>2</sub>O, x<sup>2.5</sup></p>
  <table border="1"><tr><td>cat</td><td>9</td></tr><tr><td>dog</td><td>10</td></tr></table>
  <p><img src="https://example.org/cat.png"/></p>
  <ul><li>one cat</li><li><u>two</u></li></ul>
</body></html>"""
MM = f"""<map version="freeplane 1.12.1"><node TEXT="Centre" ID="centre">
<node ID="rich" POSITION="right"><richcontent TYPE="NODE">{HTML}</richcontent>
  <richcontent TYPE="NOTE">{HTML}</richcontent><richcontent TYPE="DETAILS">{HTML}</richcontent><cloud/></node>
<node ID="inline" POSITION="right" TEXT="&lt;html>a &lt;a href=&quot;x&quot;>linked&lt;/a> cat">
  <font NAME="Serif" SIZE="9"/>
  <richcontent TYPE="NOTE" CONTENT-TYPE="plain/markdown"><text>A *cat*</text></richcontent></node>
<node ID="formula" POSITION="right" TEXT="=1+2"><node ID="deep" TEXT="=2+2"/></node>
<node ID="cells" POSITION="left" TEXT="Cells"><node ID="virus" TEXT="Virus"/>
  <node ID="start"><hook NAME="FirstGroupNode"/></node><node ID="plant" TEXT="Plant"/><node ID="animal" TEXT="Animal"/>
  <node ID="holder"><hook NAME="SummaryNode"/><node ID="sum" TEXT="Eukaryotes"/></node></node>
<node ID="cell" POSITION="left" TEXT="Cell"><icon BUILTIN="idea"/><node ID="nucleus" TEXT="Nucleus"/></node>
<node ID="twin" POSITION="left" TREE_ID="cell"><node ID="twin_nucleus" TREE_ID="nucleus"/></node>
<node ID="echo" POSITION="left" CONTENT_ID="cell"><node ID="wall" TEXT="Wall"/></node>
</node></map>"""


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


_SPANS = [{"text": "A "}, {"text": "cat", "style": {"properties": {"fo:font-weight": "bold"}}}, {"text": " and "}]
_PARAGRAPHS = [
    {"spans": [*_SPANS, {"href": "https://example.org", "spans": [{"text": "its cat food"}]}]},
    {"spans": [{"text": ""}]},
    {
        "spans": [{"image": "xap:resources/note.png"}, {"text": "End"}],
        "style": {"properties": {"fo:text-align": "center"}},
    },
]
_OPS = [
    {"insert": "A "},
    {"insert": "cat", "attributes": {"bold": True}},
    {"insert": " and "},
    {"insert": "its cat food", "attributes": {"link": "https://example.org"}},
    {"insert": "\n\nEnd\n"},
]
_TOPICS = [
    {
        "id": "rich",
        "title": "big cat, small cat",
        "attributedTitle": [
            {"text": "big", "fo:font-size": "30pt"},
            {"text": " cat, "},
            {"text": "small cat", "fo:font-weight": "bold"},
        ],
        "notes": {
            "plain": {"content": "A cat and its cat food\n\nEnd"},
            "ops": {"ops": _OPS},
            "html": {"content": {"paragraphs": _PARAGRAPHS}},
        },
    },
    {
        "id": "real",
        "title": "Light",
        "notes": {
            "plain": {"content": "A cat\n108 m\n"},
            "realHTML": {"content": '<div>A <a href="x">cat</a></div><ul><li>10<sup>8</sup> m</li></ul>'},
        },
    },
    {
        "id": "private",
        "title": "Secret",
        "image": {"src": "xap:resources/secret.png", "width": 9},
        "href": "xap:resources/secret.pdf",
    },
    {
        "id": "group",
        "title": "Group",
        "boundaries": [{"id": "fence", "range": "(1,2)", "title": "Fence"}],
        "children": {"attached": [{"id": name, "title": name} for name in ("one", "two", "three")]},
    },
]
_SHEET = {
    "id": "sheet",
    "rootTopic": {"id": "centre", "title": "Centre", "children": {"attached": _TOPICS}},
    "relationships": [
        {
            "id": "loose",
            "end1Id": "private",
            "end2Id": "fence",
            "title": "Secret link",
            "controlPoints": {"0": {}, "1": {}},
        }
    ],
}
MODERN = zipped(
    {
        "content.json": json.dumps([_SHEET]),
        "content.xml": "<warning/>",
        "Thumbnails/thumbnail.png": "Secret thumbnail",
        "resources/note.png": "note",
        "resources/secret.png": "Secret picture",
        "resources/secret.pdf": "Secret file",
    }
)
LEGACY = zipped(
    {
        "content.xml": """<xmap-content xmlns="urn:xmind:xmap:xmlns:content:2.0" xmlns:xhtml="http://www.w3.org/1999/xhtml"
xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:svg="http://www.w3.org/2000/svg"><sheet id="sheet">
<topic id="centre"><title>Centre</title><children><topics type="attached">
<topic id="rich"><title svg:width="300">big cat</title><notes><html>
<xhtml:p>A <xhtml:span style-id="s">cat</xhtml:span> and <xhtml:a xlink:href="x">its cat food</xhtml:a></xhtml:p>
<xhtml:p/><xhtml:p><xhtml:img xhtml:src="xap:attachments/note.png"/>End</xhtml:p></html>
<plain>A cat and its cat food&#10;&#10;End</plain></notes></topic>
<topic id="private" xlink:href="xap:attachments/secret.pdf"><title>Secret</title>
<xhtml:img xhtml:src="xap:attachments/secret.png" svg:width="9"/></topic>
</topics></children></topic></sheet></xmap-content>""",
        "comments.xml": '<comments><comment object-id="private"><content>Secret remark</content></comment></comments>',
        "Revisions/sheet/rev-1.xml": "<title>Secret</title>",
        "Thumbnails/thumbnail.png": "Secret thumbnail",
        "attachments/note.png": "note",
        "attachments/secret.png": "Secret picture",
        "attachments/secret.pdf": "Secret file",
    }
)
FILES = {"own.mm": MM.encode(), "modern.xmind": MODERN, "legacy.xmind": LEGACY}
