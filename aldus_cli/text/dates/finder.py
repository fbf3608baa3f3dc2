"""Runs the grammars that a text needs, and loads no other."""

from datetime import datetime

from aldus_cli.model.times import Conventions, TimeMention
from aldus_cli.text.dates.values import Context
from aldus_cli.text.words import has_han


def find_times(text: str, now: datetime, conventions: Conventions) -> list[TimeMention]:
    """Every time expression in `text`, in order. `now` is aware, in the user's zone."""
    mentions = _in_any_language(text, Context(now, now.date(), conventions))
    if len(mentions) < 2:
        return mentions
    from aldus_cli.text.dates.clauses import related

    return related(text, mentions)


def _in_any_language(text: str, context: Context) -> list[TimeMention]:
    if not has_han(text):
        return _in_english(text, context)
    from aldus_cli.text.dates import chinese

    # Digits alone are the Chinese grammar's to judge.
    english = _in_english(text, context) if _has_letters(text) else []
    worded = [mention for mention in english if _has_letters(text[slice(*mention.span)])]
    return _without_overlaps(chinese.find(text, context) + worded)


def _in_english(text: str, context: Context) -> list[TimeMention]:
    from aldus_cli.text.dates import english

    return english.find(text, context)


def _has_letters(text: str) -> bool:
    return any(character.isascii() and character.isalpha() for character in text)


def _without_overlaps(mentions: list[TimeMention]) -> list[TimeMention]:
    """Where both grammars read the same place, the longer reading stays."""
    kept: list[TimeMention] = []
    for mention in sorted(mentions, key=lambda mention: mention.span[0]):
        if not kept or kept[-1].span[1] <= mention.span[0]:
            kept.append(mention)
        elif mention.span[1] - mention.span[0] > kept[-1].span[1] - kept[-1].span[0]:
            kept[-1] = mention
    return kept
