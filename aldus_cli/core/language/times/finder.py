"""Runs the grammars that a text needs, and loads no other."""

from datetime import datetime

from aldus_cli.core.domain.times import Conventions, TimeMention
from aldus_cli.core.language.times.tokens import is_han
from aldus_cli.core.language.times.values import Context


def has_chinese(text: str) -> bool:
    return not text.isascii() and any(map(is_han, text))


def find_times(text: str, now: datetime, conventions: Conventions) -> list[TimeMention]:
    """Every time expression in `text`, in order. `now` is aware, in the user's zone."""
    from aldus_cli.core.language.times import english

    context = Context(now, now.date(), conventions)
    return english.find(text, context)
