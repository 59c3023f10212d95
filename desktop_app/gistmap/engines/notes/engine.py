"""The `study` engine for notes maps."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

from gistmap.core import edits
from gistmap.core.document import Document
from gistmap.core.errors import GistmapError
from gistmap.core.kinds import PLAIN_TREE
from gistmap.core.merging import decided
from gistmap.core.mindmap import CENTRE, MindMap
from gistmap.core.progress import Progress
from gistmap.engines.draft import to_map
from gistmap.engines.interface import Engine, Options, Suggestion
from gistmap.engines.notes.analysis import Plan, plan_of
from gistmap.engines.notes.nodes import NoteNodes, Placement
from gistmap.engines.notes.note import PlannedNote
from gistmap.engines.prose import is_notes
from gistmap.engines.sizes import FEWEST_NODES, MOST_NOTES, fitting_notes
from gistmap.engines.study import engine as key_phrases
from gistmap.engines.study.models import Models

# Priorities, set by reading maps.
WORTH_SHOWING = 0.24  # A map whose size is not given ends where its steps fall below this.
WORTH_OFFERING = 0.15  # Below this, a note is not suggested.

Batch = list[Placement]  # What joins a map together.


def propose(document: Document, options: Options, progress: Progress) -> MindMap:
    centre = plan_of(document, Models.of(options), progress).centre
    return resize(document, options, progress, to_map([centre], options.kind))


def resize(document: Document, options: Options, progress: Progress, current: MindMap) -> MindMap:
    """Other notes fill the room of those that were deleted. The size counts the person's own nodes too."""
    plan = plan_of(document, Models.of(options), progress)
    progress("Arranging the map", 1)
    nodes, size = NoteNodes(plan, current, keeps_all=False), options.nodes
    if current.subject in (None, CENTRE):
        top, size = plan.centre.node(options.kind), size or _fitting_size(document, plan)
        batches = _batches(plan, nodes, {plan.title: top.id}, current.deleted)
    else:
        top, size = current.nodes[current.subject], size or key_phrases.REGROWN
        batches = _about(plan, nodes, current, top.id, {top.id}, least=0 if options.nodes else WORTH_OFFERING)
    shown, placements = current.with_ancestors({current.root, top.id, *decided(current)} & current.nodes.keys()), []
    is_told = False
    for batch in batches:
        is_told, added = True, {nodes.ids[note] for note, _ in batch} - shown
        if len(shown) + len(added) > size:
            break
        shown |= added
        placements += batch
    if not is_told and top.id != CENTRE:
        raise GistmapError(f"The document says nothing more about “{top.text[:80]}”. Choose another node.")
    return nodes.merged(top, placements)


def expand(document: Document, options: Options, progress: Progress, mindmap: MindMap, key: str) -> MindMap:
    plan = plan_of(document, Models.of(options), progress)
    nodes, placements = NoteNodes(plan, mindmap, keeps_all=True), list[Placement]()
    for batch in _about(plan, nodes, mindmap, key, mindmap.nodes, least=WORTH_OFFERING):
        if placements and len(placements) + len(batch) > (options.nodes or 0):
            break
        placements += batch
    return nodes.grafted(placements) if placements else mindmap


def suggest(
    document: Document, options: Options, progress: Progress, mindmap: MindMap, key: str
) -> Iterator[Suggestion]:
    plan = plan_of(document, Models.of(options), progress)
    nodes = NoteNodes(plan, mindmap, keeps_all=True)
    own, parent = nodes.note_of(key), mindmap.parents.get(key)
    # The members that a set lacks, whether the node is the set's parent or one of its members.
    members = ((own, parent), *((nodes.note_of(child), key) for child in mindmap.nodes[key].children))
    missing = {fellow: holder for member, holder in members if member and holder for fellow in member.fellows}
    for note, holder in missing.items():
        if nodes.ids[note] not in mindmap.nodes:
            yield Suggestion("Missing members", "+", note.text, note.passage.text, nodes.grafted([(note, holder)]))
    batches = _about(plan, nodes, mindmap, key, mindmap.nodes, least=WORTH_OFFERING)
    children = (batch for batch in batches if batch[0][1] == key and len(batch) == len(batch[0][0].fellows))
    for batch in islice(children, key_phrases.MOST_CHILDREN):
        first, text = batch[0][0], " · ".join(note.text for note, _ in batch)
        group = "Facts" if first.role == "fact" else "Topics"
        yield Suggestion(group, "+", text, first.passage.text, nodes.grafted(batch))
    better = nodes.ids[own.parent] if own and own.parent else parent
    if better and better != parent and better in mindmap.nodes and key not in mindmap.lineage(better):
        yield Suggestion("Better parents", "↳", mindmap.nodes[better].text, "", edits.move(mindmap, [key], better))


def _fitting_size(document: Document, plan: Plan) -> int:
    if is_notes(document):
        return MOST_NOTES
    good = takewhile(lambda step: step.priority >= WORTH_SHOWING, plan.steps)
    return max(FEWEST_NODES, min(fitting_notes(document), 1 + sum(len(step.notes) for step in good)))


def _batches(
    plan: Plan, nodes: NoteNodes, places: dict[PlannedNote, str], refused: Collection[str], least: float = 0
) -> Iterator[Batch]:
    """The steps below the notes in `places`, which has the id of each. What was deleted takes its branch with it."""
    taken = set(places.values())
    for step in plan.steps:
        batch = []
        for note in step.notes:
            if note.parent in places and (name := nodes.ids[note]) not in refused and note not in places:
                places[note] = name
                batch += [(note, places[note.parent])] * (name not in taken)
                taken.add(name)
        if batch and step.priority >= least:
            yield batch
        elif batch:
            for note, _ in batch:
                del places[note]


def _about(
    plan: Plan, nodes: NoteNodes, mindmap: MindMap, key: str, shown: Collection[str], *, least: float
) -> Iterator[Batch]:
    """What hangs below a node and is not `shown`, and then the facts elsewhere that name it and can stand alone."""
    own, said = nodes.note_of(key), set(shown)
    if mindmap.nodes[key].role == "fact":
        return
    if own:
        below = {note: name for note, name in nodes.ids.items() if name in shown and own in note.lineage}
        for batch in _batches(plan, nodes, below, mindmap.deleted, least):
            said.update(nodes.ids[note] for note, _ in batch)
            yield batch
    if (name := plan.key(mindmap.nodes[key].text)) and own is not plan.title:
        for step in (step for step in plan.steps if step.priority >= least):
            note = step.notes[0]
            is_new = nodes.ids[note] not in said and nodes.ids[note] not in mindmap.deleted
            if note.stands_alone and is_new and f" {name} " in f" {plan.key(note.text)} ":
                yield [(note, key)]


def _in_english(ours: Callable[..., Any], other: Callable[..., Any]) -> Callable[..., Any]:
    """The model reads only English, so any other document gets key phrases."""

    def run(document: Document, options: Options, *arguments: object) -> Any:
        if document.language == "en":
            return ours(document, options, *arguments)
        answer = other(document, replace(options, kind=PLAIN_TREE), *arguments)
        return replace(answer, kind=options.kind) if isinstance(answer, MindMap) else answer

    return run


ENGINE = Engine(
    _in_english(propose, key_phrases.propose),
    resize=_in_english(resize, key_phrases.resize),
    expand=_in_english(expand, key_phrases.expand),
    suggest=_in_english(suggest, key_phrases.suggest),
)
