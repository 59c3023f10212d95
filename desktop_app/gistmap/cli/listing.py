"""What `gistmap read` prints."""

from typing import Any

from gistmap.core.document import Document, Heading


def as_json(document: Document) -> dict[str, Any]:
    blocks = [
        {"kind": "heading", "level": block.level, "text": block.text, "page": block.page}
        if isinstance(block, Heading)
        else {
            "kind": "paragraph",
            "depth": block.depth,
            "speaker_note": block.is_speaker_note,
            "sentences": [
                {"text": s.text, "page": s.page, "span": [s.start, s.end], "marked": s.marked} for s in block.sentences
            ],
        }
        for block in document.blocks
    ]
    return {"title": document.title, "language": document.language, "blocks": blocks}


def as_text(document: Document) -> str:
    """A sentence a line, with headings and list items marked as in Markdown."""
    parts = [document.title] if document.title else []
    for block in document.blocks:
        if isinstance(block, Heading):
            parts.append(f"{'#' * block.level} {block.text}")
        else:
            bullet = "  " * (block.depth - 1) + "- " if block.depth else ""
            bullet += "[Speaker note] " * block.is_speaker_note
            parts.append(bullet + f"\n{' ' * len(bullet)}".join(sentence.text for sentence in block.sentences))
    return "\n\n".join(parts)
