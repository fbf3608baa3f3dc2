"""parsedatetime, for an English span that is plainly a time but that the grammar cannot resolve."""

import re
from datetime import datetime

from aldus_cli.text.dates.meaning import hours
from aldus_cli.text.dates.values import Context, Moment

# It finds a date in almost anything, so it is shown only what it reads well: a sum of lengths in any order.
_STEP = r"\d{1,3} (?:minute|hour|day|week|month|year)s?"
_SUM = rf"{_STEP}(?: (?:, )?(?:and )?{_STEP}){{1,3}}"
_VETTED = rf"(?:in {_SUM}(?: from now)?|{_SUM} from now)(?= |$)"
LONGEST = 18


def vetted_size(words: list[str]) -> int:
    """How many of the leading words may be handed over: "in 2 days and 1 week"."""
    vetted = re.match(_VETTED, " ".join(words), re.ASCII)
    return len(vetted[0].split()) if vetted else 0


def resolve(words: list[str], context: Context) -> Moment | None:
    try:
        return _parsed(" ".join(re.findall(_STEP, " ".join(words))), context)
    except (ValueError, OverflowError):  # beyond the calendar's years
        return None


def _parsed(lengths: str, context: Context) -> Moment:
    import parsedatetime

    calendar = parsedatetime.Calendar(version=parsedatetime.VERSION_CONTEXT_STYLE)
    fields, found = calendar.parse(lengths, context.now.replace(tzinfo=None))
    wall = datetime(*fields[:5])
    if not found.hasTime:
        return Moment(wall.date())
    return Moment(hours.instant(wall.date(), wall.hour * 60 + wall.minute, None, context.now.tzinfo), unit="minute")
