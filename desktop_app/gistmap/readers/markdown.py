"""Markdown, read through the HTML that it stands for."""

import re

from markdown_it import MarkdownIt

from gistmap.core.decoding import decode
from gistmap.readers import faked_headings, limits, markup
from gistmap.readers.passages import Extract, Request

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\s*[\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.S)
_TITLE = re.compile(r"^title:[ \t]*[\"']?(.*?)[\"']?$", re.M | re.I)
# What common dialects add: fenced divs, display maths, footnote marks and attribute lists.
_EXTENSIONS = re.compile(r"^:::.*$|^\$\$[^$]{1,5000}\$\$|\[\^[^\]\s]{1,40}\]:?|\{[#.:][^{}\n]{1,100}\}", re.M)


def read(data: bytes, request: Request) -> Extract:
    return from_text(decode(data))


def from_text(text: str) -> Extract:
    titles = []
    if front := _FRONT_MATTER.match(text):
        titles = _TITLE.findall(front[1])
        text = text[front.end() :]
    # Past its own limit the parser drops text without a word, so ours has to be met first.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 10}).enable(["table", "strikethrough"])
    passages = markup.passages(markup.parse(parser.render(_EXTENSIONS.sub("", text))))
    faked_headings.promote(passages)
    return Extract(passages, "".join(titles[:1]))
