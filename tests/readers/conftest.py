import io
import zipfile

import pytest

import gistmap
from gistmap.cli.listing import as_text

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "italic": "Helvetica-Oblique", "code": "Courier"}


@pytest.fixture
def listed():
    """What `gistmap read` prints, without its blank lines."""
    return lambda path, **options: [line for line in as_text(gistmap.read(path, **options)).split("\n") if line]


@pytest.fixture
def packed(write):
    def packed(name, members):
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                archive.writestr(member, content)
        return write(name, file.getvalue())

    return packed


@pytest.fixture
def pdf(tmp_path):
    """Prints pages of (left, baseline from the top, text[, size[, font]]). The font "bookmark" adds one."""
    from reportlab.pdfgen.canvas import Canvas

    def pdf(*pages, size=(600, 800), **options):
        canvas = Canvas(str(tmp_path / "printed.pdf"), pagesize=size, **options)
        for page in pages:
            for x, y, text, *style in page:
                points, font = (*style, *(10, "plain")[len(style) :])
                if font == "bookmark":
                    canvas.bookmarkPage(text)
                    canvas.addOutlineEntry(text, text)
                canvas.setFont(FONTS.get(font, FONTS["plain"]), points)
                canvas.drawString(x, size[1] - y, text)
            canvas.showPage()
        canvas.save()
        return tmp_path / "printed.pdf"

    return pdf
