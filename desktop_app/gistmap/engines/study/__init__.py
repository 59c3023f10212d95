"""The `study` engine, for teaching material. docs/study.md explains its steps."""

from gistmap.core.document import Document
from gistmap.core.progress import Progress
from gistmap.engines.draft import Entry
from gistmap.engines.options import Options
from gistmap.engines.snippets import relabelled
from gistmap.engines.study.analysis import analyse
from gistmap.engines.study.choosing import Wishes
from gistmap.engines.study.drafts import draft
from gistmap.engines.study.models import Models


def study(document: Document, size: int, options: Options, progress: Progress) -> list[Entry]:
    analysis = analyse(document, Models.of(options), progress)
    progress("Arranging the map", 1)
    if options.labels in (None, "study"):
        return draft(analysis, options.kind, size, Wishes(), padded=options.nodes is not None)
    return relabelled(draft(analysis, "ssm", size, Wishes()), document, options)
