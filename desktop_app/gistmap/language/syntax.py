"""An English sentence as a tree of words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

Span = tuple[int, int]  # By token.


@dataclass(eq=False)
class Parse:
    tokens: list[str]
    tags: list[str]
    heads: list[int]  # A root heads itself.
    roles: list[str]
    sureness: list[float]

    def __post_init__(self) -> None:
        """Each token chose its head alone, so a few may form a cycle. One of them becomes a root, of no confidence."""
        self.heads = list(self.heads)
        for token in range(len(self.heads)):
            seen = set()
            while self.heads[token] != token and token not in seen:
                seen.add(token)
                token = self.heads[token]
            if self.heads[token] != token:
                self.heads[token], self.sureness[token] = token, 0
            self.roles[token] = "ROOT"

    @cached_property
    def words(self) -> list[str]:
        return [token.lower().replace("’", "'") for token in self.tokens]

    @cached_property
    def _children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.tokens]
        for token, head in enumerate(self.heads):
            if head != token:
                children[head].append(token)
        return children

    def under(self, token: int, *roles: str) -> list[int]:
        """The token's children in these roles, or all of them."""
        return [child for child in self._children[token] if not roles or self.roles[child] in roles]

    def above(self, token: int) -> Iterator[int]:
        """The token, its head, and so on to the root."""
        yield token
        while self.heads[token] != token:
            token = self.heads[token]
            yield token

    def subtree(self, token: int) -> list[int]:
        found = [token]
        for member in found:
            found += self._children[member]
        return found

    def head_of(self, span: Span) -> int | None:
        """None if the span is not one phrase."""
        tops = [t for t in range(*span) if self.heads[t] == t or not span[0] <= self.heads[t] < span[1]]
        return tops[0] if len(tops) == 1 else None

    def is_verb(self, token: int) -> bool:
        return self.tags[token].startswith("VB")

    def is_noun(self, token: int) -> bool:
        return self.tags[token].startswith("NN") or self.tags[token] == "X"
