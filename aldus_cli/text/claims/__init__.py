"""Whether a new memory repeats or contradicts an old one, in English or Chinese."""

from aldus_cli.text.claims.verdicts import WHYS, Relation

__all__ = ["WHYS", "Relation", "concepts", "relation"]


def relation(new: str, old: str) -> Relation | None:
    """None when both can stand, or when it is not plain that they cannot."""
    from aldus_cli.text.claims.comparison import compare

    return compare(new, old)


def concepts(text: str) -> tuple[str, ...]:
    """Up to four things that a text is about, in lower case and singular."""
    from aldus_cli.text.claims.topics import topics

    return topics(text)
