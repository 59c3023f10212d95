"""The kinds of map. The menus, the command line, the saved file and the `study` engine all read this table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    title: str  # In the window.
    drafter: str  # The module whose `ENGINE` drafts this kind for `study`. It is imported when it is needed.
    is_graph: bool = False  # Its nodes are placed freely and joined by links, and form no tree.
    shows_sentences: bool = False  # A node shows its whole passage, and not a phrase of it.
    has_facts: bool = False  # Its topics are bold, to stand out from its facts.
    most_nodes: int = 300  # On the Detail slider.


KINDS = {
    "notes": Kind("Notes", "gistmap.engines.notes.engine", has_facts=True),
    "ksm": Kind("Key phrases", "gistmap.engines.study.engine"),
    "ssm": Kind("Sentences", "gistmap.engines.study.engine", shows_sentences=True),
    "concept": Kind("Concepts", "gistmap.engines.concepts.engine", is_graph=True, most_nodes=60),
}
DEFAULT_KIND = next(iter(KINDS))
PLAIN_TREE, PLAIN_GRAPH = "ksm", "concept"  # The kinds of a map that no engine drafted.
