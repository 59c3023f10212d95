"""Markdown, read through the HTML that it stands for."""

import re
import textwrap

from markdown_it import MarkdownIt

from gistmap.core.decoding import decode
from gistmap.readers import faked_headings, limits, markup
from gistmap.readers.passages import Extract, Request

_ITEM = r"(?:[-*+]|\d{1,9}[.)])[ \t]"
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\s*[\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.S)
_TITLE = re.compile(r"^title:[ \t]*[\"']?(.*?)[\"']?$", re.M | re.I)
# What common dialects add: fenced divs, display maths, footnote marks and attribute lists.
_EXTENSIONS = re.compile(r"^:::.*$|^\$\$[^$]{1,5000}\$\$|\[\^[^\]\s]{1,40}\]:?|\{[#.:][^{}\n]{1,100}\}", re.M)
# A list that is indented from the start, which CommonMark takes for code. YAML, its lookalike, allows no tabs.
_TABBED_LIST = re.compile(rf"(\A\n*|^(?!{_ITEM})\S.*\n+)(\t+{_ITEM}.*(?:\n+\t.*)*)", re.M)


def read(data: bytes, request: Request) -> Extract:
    return from_text(decode(data))


def from_text(text: str) -> Extract:
    titles = []
    if front := _FRONT_MATTER.match(text):
        titles = _TITLE.findall(front[1])
        text = text[front.end() :]
    text = _TABBED_LIST.sub(lambda match: match[1] + textwrap.dedent(match[2]), text)
    # Past its own limit the parser drops text without a word, so ours has to be met first.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 10}).enable(["table", "strikethrough"])
    passages = markup.passages(markup.parse(parser.render(_EXTENSIONS.sub("", text))))
    faked_headings.promote(passages)
    return Extract(passages, "".join(titles[:1]))
