"""Every answer that comparing two memories can give. None holds a word of the user's, so they are safe to log."""

from typing import Literal, NamedTuple


class Relation(NamedTuple):
    kind: Literal["same", "conflict"]
    why: str


REWORDED = Relation("same", "the same claim in other words")
OPPOSED = Relation("conflict", "opposite stances on one thing")
REVERSED = Relation("conflict", "a reversed comparison")
REPLACED = Relation("conflict", "a new value for something that has only one")
ENDED = Relation("conflict", "one says that the other no longer holds")
EXCLUDED = Relation("conflict", "one rules out what the other includes")

WHYS = tuple(verdict.why for verdict in (REWORDED, OPPOSED, REVERSED, REPLACED, ENDED, EXCLUDED))
