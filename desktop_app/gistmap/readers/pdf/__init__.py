"""PDF. A file holds only letters and their places, so the modules here rebuild lines, order and paragraphs."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

import pypdfium2 as pdfium
from pypdfium2 import raw

from gistmap.core.errors import GistmapError, PasswordNeeded
from gistmap.readers import limits, omissions
from gistmap.readers.omissions import Omissions
from gistmap.readers.passages import Extract, Passage, Request
from gistmap.readers.pdf import headings, notes_pages, ocr, paragraphs, running_heads, slides, text_layer
from gistmap.readers.pdf.lines import TextPage, body_size
from gistmap.readers.structure import slide_titles
from gistmap.readers.structure.prose_filter import REFERENCES, is_scrap

NEIGHBOURS = 4  # Pages read on each side of a chosen range, to find running heads and finish its sentences.
FEWEST_LETTERS = 100  # A page with fewer, under a picture that fills it, is a scan with a stamp on it.
PDFIUM = threading.Lock()  # It is not thread-safe, even across documents.
_SCRAPS = "tables, formulas and labels"
_CITATION = re.compile(r" ?\[[1-9]\d{0,2}(?:[,–-] ?\d{1,3})*\]")


def read(data: bytes, request: Request) -> Extract:
    with PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data, password=request.password)) as source:
                limits.check(len(source), limits.PAGES, " pages")
                count, bookmarks = len(source), list(_bookmarks(source))
                stated = _decoded(lambda: source.get_metadata_value("Title"))
                maker = " ".join(_decoded(partial(source.get_metadata_value, key)) for key in ("Creator", "Producer"))
                pages = list(_pages(source, request))
        except pdfium.PdfiumError as error:
            raise _refusal(error, request) from error
    unread = sum(page.scanned and not page.lines and request.wants(page.number) for page in pages)
    notices = []
    if unread and not ocr.is_installed():
        if not any(page.lines for page in pages if request.wants(page.number) and not page.scanned):
            raise GistmapError(f"this is a scan: its pages are pictures, with no text. {ocr.HOW_TO_ADD}")
        if unread > 2 or 5 * unread > len(pages):  # Any book has a picture on its covers.
            notices.append(f"Scanned pages were left out ({unread} of them). {ocr.HOW_TO_ADD}")
    return replace(_extract(pages, stated, maker, bookmarks), pages=count, notices=notices)


def _extract(pages: list[TextPage], stated_title: str, maker: str, bookmarks: list[headings.Bookmark]) -> Extract:
    notes = notes_pages.take_notes(pages, maker + " PowerPoint" * stated_title.startswith("Microsoft PowerPoint - "))
    lines = [line for page in pages for line in page.lines]
    if 4 * sum(len(line.text) for line in lines if line.code) > 3 * sum(len(line.text) for line in lines):
        for line in lines:  # A typescript.
            line.code = False
    if any(REFERENCES.fullmatch(line.text) for line in lines):
        for line in lines:
            line.text = line.text if line.code else _CITATION.sub("", line.text).strip() or line.text
    body = body_size(lines)
    title = headings.take_title(stated_title, pages, body)
    omitted = Omissions({omissions.HIDDEN: sum(page.struck for page in pages)})
    if notes or slides.are_slides(pages, body):
        has_title_slide = title and any(page.lines for page in pages[1:])
        passages = _from_slides(pages[1:] if has_title_slide else pages, body, omitted)
    else:
        passages = _from_print(pages, bookmarks, body, omitted)
    if notes:
        spoken = paragraphs.passages_of(list(paragraphs.paragraphs_of(notes)), Omissions())
        passages += [replace(passage, is_speaker_note=True) for passage in spoken]
        passages.sort(key=lambda passage: passage.page or 0)
    return Extract(passages, title, omitted=omitted)


def _from_slides(pages: list[TextPage], body: float, omitted: Omissions) -> list[Passage]:
    running_heads.remove(pages, body)
    slides.mark_titles(pages)
    found = list(paragraphs.paragraphs_of(pages))
    omitted.add(_SCRAPS, (line.text for lines in found if slides.is_listing(lines) for line in lines))
    found = [lines for lines in found if not slides.is_listing(lines)]
    found.sort(key=lambda lines: (lines[0].page.number, not lines[0].level))  # A title beside a picture comes first.
    return slide_titles.merged(_without_scraps(paragraphs.passages_of(found, omitted), omitted, on_slide=True))


def _from_print(pages: list[TextPage], toc: list[headings.Bookmark], body: float, omitted: Omissions) -> list[Passage]:
    headings.mark(pages, toc)
    running_heads.remove_front_matter(pages)
    running_heads.remove(pages, body)
    passages = paragraphs.passages_of(paragraphs.rejoined(paragraphs.paragraphs_of(pages), body, omitted), omitted)
    headings.complete(passages)
    return _without_scraps(passages, omitted, on_slide=False)


def _without_scraps(passages: list[Passage], omitted: Omissions, *, on_slide: bool) -> list[Passage]:
    """Drop table cells, labels and formulas, unless the document has nothing else."""
    kept = [p for p in passages if p.level or p.depth or not is_scrap(p.text, on_slide=on_slide)] or passages
    omitted[_SCRAPS] += omissions.length(p.text for p in passages) - omissions.length(p.text for p in kept)
    return kept


def _pages(source: pdfium.PdfDocument, request: Request) -> Iterator[TextPage]:
    nearby = range(-NEIGHBOURS, NEIGHBOURS + 1)
    numbers = [n for n in range(1, len(source) + 1) if n == 1 or any(request.wants(n + step) for step in nearby)]
    length, is_framed = 0, True
    for done, number in enumerate(numbers):
        request.progress("Reading", done / len(numbers))
        with closing(source[number - 1]) as printed:
            page = text_layer.read_page(printed, number)
            if is_framed and page.width < page.height:
                page.frame = notes_pages.slide_frame(printed)
                is_framed = page.frame is not None
            if sum(len(line.text) for line in page.lines) < FEWEST_LETTERS and _is_picture(printed):
                page.scanned = True
                if ocr.is_installed() and request.wants(number):
                    request.progress("Reading a scan", done / len(numbers))
                    page = ocr.read_page(printed, number)
                elif page.width < page.height:  # A slide may well be a picture with a title.
                    page.lines = []
        length += sum(len(line.text) for line in page.lines)
        limits.check(length, limits.TEXT_BYTES, " of text")
        yield page


def _is_picture(page: pdfium.PdfPage) -> bool:
    bounds = [_bounds(picture) for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > 0.5 * page.get_width() * page.get_height())


def _bounds(picture: pdfium.PdfObject) -> tuple[float, float, float, float]:
    """On the page. pdfium gives them within the form that holds the picture, which may be scaled."""
    bounds: tuple[float, float, float, float] = picture.get_bounds()
    while picture := picture.container:
        bounds = picture.get_matrix().on_rect(*bounds)
    return bounds


def _bookmarks(source: pdfium.PdfDocument) -> Iterator[headings.Bookmark]:
    for bookmark in source.get_toc():
        if (place := bookmark.get_dest()) and (index := place.get_index()) is not None:
            yield headings.Bookmark(_decoded(bookmark.get_title), bookmark.level + 1, index + 1)


def _decoded(title: Callable[[], str]) -> str:
    """pypdfium2 decodes strictly, and a title may have been cut in the middle of a surrogate pair."""
    try:
        return title()
    except UnicodeDecodeError as error:
        return error.object.decode(error.encoding, "ignore")


def _refusal(error: pdfium.PdfiumError, request: Request) -> GistmapError:
    if error.err_code == raw.FPDF_ERR_PASSWORD:
        return PasswordNeeded(
            "that password does not open it." if request.password else "it is protected by a password."
        )
    if error.err_code == raw.FPDF_ERR_SECURITY:
        return GistmapError("it is locked by its publisher's rights management. Ask them for an unlocked copy.")
    return GistmapError("this PDF is damaged or cut short. Download or save it again.")
