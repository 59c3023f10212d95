"""Markdown, read through the HTML that it stands for."""

import re
import textwrap
from statistics import median

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from gistmap.core.files.decoding import decode
from gistmap.language.words import FORMULA
from gistmap.readers import limits, omissions
from gistmap.readers.markup import html_text
from gistmap.readers.notation import formulas
from gistmap.readers.omissions import Omissions
from gistmap.readers.passages import Extract, Request
from gistmap.readers.structure import implicit_headings

_ITEM = r"(?:[-*+]|\d{1,9}[.)])[ \t]"
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\s*[\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.S)
_TITLE = re.compile(r"^title:[ \t]*[\"']?(.*?)[\"']?$", re.M | re.I)
_DIV_END = r"^[ \t]*:::+[ \t]*$"
_FENCED_DIV = rf"[ \t]*:::+ *[^:\s].*\n(?:(?![ \t]*:::).*\n)*+{_DIV_END}"
_SLIDE_BREAK = re.compile(r"^-{2,4}[ \t]*$", re.M)
_RULE = re.compile(r"\n\n---[ \t]*\n|\n---[ \t]*\n+#")  # Not the underline of a heading.
_REVEAL_NOTES = re.compile(r"^[ \t]*notes?:", re.M | re.I)
_MARP = re.compile(r"^marp: *true", re.M)
_MARP_DIRECTIVE = re.compile(r"\s*(?:_?[a-z]\w*:(?s:.*)|fit\s*)")
LONGEST_SLIDE = 80  # In words, of the median part. A longer one is a section of a text, where "Note:" is for readers.
# What common dialects add. Code and formulas are matched so that nothing is looked for inside them.
_EXTENSIONS = re.compile(
    r"(?P<code>^[ \t]*(?P<fence>```+(?!.*`)|~~~+)(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]{1,500}`)"
    r"|(?P<displayed>\$\$[^$]{1,5000}\$\$)"
    rf"|(?P<formula>{FORMULA.pattern})"
    r"|\\\((?=[^()\n]{0,200}[\\^_=][^)])(?P<bracketed>.{1,500}?)\\\)"
    r"|(?P<comment>%%(?s:.*?)%%|\{>>(?s:.{0,2000}?)<<\}|\{--(?s:.{0,2000}?)--\})"  # Obsidian's and CriticMarkup's.
    r"|<!--(?P<aside>(?s:(?!<!--).)*?)-->"
    # Pandoc's speaker notes, which may have fenced divs inside, and remark's.
    r"|^(?:[ \t]*:::+ *(?i:notes|\{[^{}\n]*\.notes\b[^{}\n]*\})[ \t:]*\n"
    rf"(?P<notes>(?>{_FENCED_DIV}|.*\n?)*?)(?:{_DIV_END}|\Z)"
    r"|\?\?\?[ \t]*\n(?P<remarks>(?s:.*?))(?=^---?[ \t]*$|\Z))"
    r"|(?<=\w)\^(?P<sup>[-−+]?\d+[-−+]?|[-−+])\^|(?<=[A-Za-z)])~(?P<sub>\d+)~"
    r"|(?P<times>(?<=\d)\*+(?=\d))"  # As emphasis, 2*3*4 would read 234.
    r"|^:::.*$|\[\^[^\]\s]{1,40}\]:?|\{[#.:][^{}\n]{1,100}\}",  # Fenced divs, footnote marks and attribute lists.
    re.M,
)
_DECK_EXTENSIONS = re.compile(
    rf"(?i:{_REVEAL_NOTES.pattern})(?P<revealed>(?s:.*?))(?={_SLIDE_BREAK.pattern}|\Z)|{_EXTENSIONS.pattern}", re.M
)
_NO_BREAK_AFTER_MARKER = re.compile(r"^([ \t]*(?:#{1,6}|[-*+]))\xa0", re.M)  # A Mac types one after Option+3.
# A list that is indented from the start, which CommonMark takes for code. YAML, its lookalike, allows no tabs.
_TABBED_LIST = re.compile(rf"(\A\n*|^(?!{_ITEM})\S.*\n+)(\t+{_ITEM}.*(?:\n+\t.*)*)", re.M)


def read(data: bytes, request: Request) -> Extract:
    return from_text(decode(data))


def from_text(text: str) -> Extract:
    titles, is_marp = [], False
    if front := _FRONT_MATTER.match(text):
        titles, is_marp = _TITLE.findall(front[1]), bool(_MARP.search(front[1]))
        text = text[front.end() :]
    text = _NO_BREAK_AFTER_MARKER.sub(r"\1 ", text.replace("\0", ""))
    text = _TABBED_LIST.sub(lambda match: match[1] + textwrap.dedent(match[2]), text)
    omitted = Omissions()
    html = html_of(text, omitted, is_marp=is_marp, is_reveal=not is_marp and _has_reveal_notes(text))
    passages = html_text.passages(html_text.parse(html, omitted), omitted)
    implicit_headings.promote(passages)
    return Extract(passages, "".join(titles[:1]), omitted=omitted)


def html_of(text: str, omitted: Omissions, *, is_marp: bool = False, is_reveal: bool = False) -> str:
    # Past its own limit the parser drops text without a word, so ours has to be met first.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 10}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("escape", "formula", _formula)
    return str(parser.render(_commonmark(text, omitted, is_marp, is_reveal)))


def _has_reveal_notes(text: str) -> bool:
    lengths = (len(_REVEAL_NOTES.split(part)[0].split()) for part in _SLIDE_BREAK.split(text))
    return bool(_REVEAL_NOTES.search(text) and _RULE.search(text)) and median(lengths) <= LONGEST_SLIDE


def _commonmark(text: str, omitted: Omissions, is_marp: bool, is_reveal: bool) -> str:
    has_slides = "\n---\n" in text

    def plain(match: re.Match[str]) -> str:
        match kind := match.lastgroup:
            case "code" | "formula":
                return match[0]
            case "remarks" if not has_slides:
                return "???\n" + _EXTENSIONS.sub(plain, match[kind].replace("???\n", "??? \n"))
            case "aside" if not is_marp or _MARP_DIRECTIVE.fullmatch(match[kind]):
                return "<!-- -->"  # A blank line inside a comment would end it.
            case "bracketed":
                return formulas.inline(match[kind])
            case "notes" | "remarks" | "revealed" | "aside":
                notes = _EXTENSIONS.sub(
                    lambda inner: "" if inner["notes"] or inner["remarks"] else plain(inner), match[kind]
                )
                return f'\n<aside class="notes">\n\n{notes}\n\n</aside>\n\n'
            case "sup" | "sub":
                return f"<{kind}>{match[kind]}</{kind}>"
            case "times":
                return match[0].replace("*", r"\*")
            case "displayed" | "comment":
                omitted.add(omissions.FORMULAS if kind == "displayed" else "comments", [match[0]])
        return ""

    return (_DECK_EXTENSIONS if is_reveal else _EXTENSIONS).sub(plain, text)


def _formula(state: StateInline, silent: bool) -> bool:
    """Within `$…$`, a backslash, a star or an underscore is LaTeX and not Markdown."""
    found = FORMULA.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.pending += found[0]
        state.pos = found.end()
    return bool(found)
