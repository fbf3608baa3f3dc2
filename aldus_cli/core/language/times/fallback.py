"""parsedatetime, for an English span that is all time words but has no shape in the grammar."""

from datetime import datetime

from aldus_cli.core.language.times.meaning import hours
from aldus_cli.core.language.times.values import Context, Moment

# It finds a date in almost anything, so it sees only words that it is known to read well.
_UNITS = frozenset("seconds second minutes minute hours hour days day weeks week months month years year".split())
_ANCHORS = frozenset("now today tomorrow yesterday noon midnight".split())
_LINKS = frozenset("from after before ago prior in and , a an".split())
_LONGEST = 12


def resolve(words: list[str], context: Context) -> Moment | None:
    """Lengths in any order, counted from a plain anchor: "2 days and 1 week from now"."""
    known = all(word in _UNITS | _ANCHORS | _LINKS or (word.isascii() and word.isdigit()) for word in words)
    if not known or len(words) > _LONGEST or not _counts_units(words):
        return None
    try:
        return _parsed(" ".join(word for word in words if word not in ("and", ",")), context)
    except (ValueError, OverflowError):
        return None


def _counts_units(words: list[str]) -> bool:
    amounts = [at for at, word in enumerate(words) if word.isdigit() or word in ("a", "an")]
    units = [at - 1 for at, word in enumerate(words) if word in _UNITS]
    return len(units) > 1 and amounts == units and (words[0] == "in" or words[-2:] == ["from", "now"])


def _parsed(text: str, context: Context) -> Moment | None:
    import parsedatetime

    calendar = parsedatetime.Calendar(version=parsedatetime.VERSION_CONTEXT_STYLE)
    fields, found = calendar.parse(text, context.now.replace(tzinfo=None))
    wall = datetime(*fields[:5])
    if found.hasTime:
        return Moment(hours.instant(wall.date(), wall.hour * 60 + wall.minute, None, context.now.tzinfo), unit="minute")
    return Moment(wall.date()) if found.hasDate else None
