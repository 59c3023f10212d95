"""What can join a notes map, before it is a node."""

from dataclasses import dataclass, field

from gistmap.core.document import Heading, Sentence
from gistmap.core.mindmap import Role


@dataclass(eq=False)
class PlannedNote:
    text: str
    role: Role
    passage: Heading | Sentence
    start: int  # Of its first word in the document, and the end of its last.
    end: int
    key: str = ""  # The same for every spelling of a topic.
    priority: float = 0.0  # About the chance that a student's map would have it.
    parent: "PlannedNote | None" = field(default=None, repr=False)
    group: "Group | None" = field(default=None, repr=False)
    definition: str = ""  # For a heading that is a term, the sentence that defines it.
    is_definition: bool = False
    stands_alone: bool = False  # It is a whole clause, which is true under any parent.

    @property
    def fellows(self) -> list["PlannedNote"]:
        """The notes that join a map with it, and itself."""
        return self.group.members if self.group else [self]

    @property
    def lineage(self) -> list["PlannedNote"]:
        """It, its parent, and so on to the title."""
        notes = [self]
        while parent := notes[-1].parent:
            notes.append(parent)
        return notes


@dataclass(eq=False)
class Group:
    """A set or a sequence. Its members join a map together, side by side and in this order."""

    members: list[PlannedNote]
    is_sequence: bool = False

    def __post_init__(self) -> None:
        for member in self.members:
            member.group = self
