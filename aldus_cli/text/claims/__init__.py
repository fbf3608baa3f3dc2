"""Whether a new memory repeats or contradicts an old one, in English or Chinese.

No verdict holds a word of the user's, so they are safe to log.
"""

from typing import Literal, NamedTuple

__all__ = ["WHYS", "Relation", "concepts", "relation"]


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


def relation(new: str, old: str) -> Relation | None:
    """None when both can stand, or when it is not plain that they cannot."""
    from aldus_cli.text.claims.comparison import compare

    return compare(new, old)


def concepts(text: str) -> tuple[str, ...]:
    """Up to four things that a text is about, in lower case and singular."""
    from aldus_cli.text.claims.topics import topics

    return topics(text)
