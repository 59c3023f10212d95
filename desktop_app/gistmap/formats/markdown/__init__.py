"""Markdown outlines: headings and list items are nodes, and any other text is the note of the node that it is under."""

from gistmap.formats.format import Format
from gistmap.formats.markdown.reading import MARKDOWN, read
from gistmap.formats.markdown.writing import FIRST_RELEASE, HOLDS, edit_losses, refreshed, write

FORMAT = Format(
    "Markdown outline", write, read, HOLDS, (MARKDOWN, FIRST_RELEASE), edit_losses=edit_losses, refreshed=refreshed
)
