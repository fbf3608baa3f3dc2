"""Finds the times in a text, or reads a flag's value as one, in English and Chinese.

It is pure: the caller hands in the clock. A grammar is loaded only for a text that needs it.
"""

import re
from dataclasses import replace
from datetime import date, datetime

from aldus_cli.model.times import Conventions, Repeat, TimeMention, day_of
from aldus_cli.text.dates import details
from aldus_cli.text.dates.timing import Timing, joined, related, timing_of
from aldus_cli.text.dates.values import ANY_TIME, Context, Length, Moment
from aldus_cli.text.words import has_han

_LONGEST = 400
_RRULE = r"(?is)\s*(?:RRULE:)?(?=\S*FREQ=)((?:[A-Z]+=[A-Z0-9+-]+(?:,[A-Z0-9+-]+)*;?)+)(.*)"
_FLAG_WORDS = {"now": "right now", "现在": "right now", "tom": "tomorrow", "tod": "today"}

__all__ = ["Timing", "find_times", "read_length", "read_minutes", "read_repeat", "read_when", "timing_of"]


def find_times(text: str, now: datetime, conventions: Conventions) -> list[TimeMention]:
    """Every time expression in `text`, in order. `now` is aware, in the user's zone."""
    context = Context(now, now.date(), conventions)
    mentions = details.joined(text, _in_any_language(text, context), context, _whole)
    return mentions if len(mentions) < 2 else related(text, mentions)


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


_FLAG_WORDS |= {unit: f"this {unit}" for unit in ("week", "month", "quarter", "year")}


def _whole(text: str, context: Context) -> list[tuple[Moment | Repeat | Length, str]]:
    """The readings that take all of `text`, likeliest first, each with how its tying words bind."""
    if len(text) > _LONGEST:
        return []
    if has_han(text):
        from aldus_cli.text.dates import chinese

        return chinese.whole(text, context)
    from aldus_cli.text.dates import english

    return english.whole(text, context)


def read_when(text: str, now: datetime, conventions: Conventions) -> TimeMention | None:
    """A day, an instant or a period, also a past one. None unless all of `text` is read."""
    from aldus_cli.text.dates.mentions import mention

    context = Context(now, now.date(), conventions)
    found = _range(text, context) if ".." in text else _moment(text, context)
    return mention(context, found[0], text.strip(), (0, len(text)), found[1]) if found else None


def _moment(text: str, context: Context) -> tuple[Moment, str] | None:
    readings = _whole(_spelled_out(text), context)
    if readings and isinstance(readings[0][0], Length):
        readings = _whole(f"{text}后" if has_han(text) else f"in {text}", context)
    return next(((value, bond) for value, bond in readings if isinstance(value, Moment)), None)


def _range(text: str, context: Context) -> tuple[Moment, str] | None:
    """`a..b`: as "a to b" where that reads, and otherwise from the start of one to the end of the other."""
    first, _, last = text.partition("..")
    if joined := _moment(f"{first}到{last}" if has_han(text) else f"{first} to {last}", context):
        return joined if joined[0].end or joined[0].impossible else None
    opening, closing = _moment(first, context), _moment(last, context)
    if not (opening and closing):
        return None
    span = Moment(opening[0].start, closing[0].end or closing[0].start, "span")
    both_instants = isinstance(span.start, datetime) and isinstance(span.end, datetime)
    ordered = span.start < (span.end or span.start) if both_instants else span.first <= span.last
    return (span, "") if ordered else None


def _spelled_out(text: str) -> str:
    """Short forms that only a flag can have."""
    text = text.strip()
    if text.isdecimal() and len(text) <= 2:
        return f"{text}th"
    if text.startswith("+"):
        return f"in {text[1:]}"
    if text.startswith("-"):
        return f"{text[1:]} ago"
    return _FLAG_WORDS.get(text.lower(), text)


def read_repeat(text: str, now: datetime, conventions: Conventions) -> TimeMention | None:
    from aldus_cli.text.dates.mentions import mention

    context = Context(now, now.date(), conventions)
    if literal := re.fullmatch(_RRULE, text[: _LONGEST * 3]):
        rule = _rrule(literal[1], literal[2], context)
        return mention(context, rule, text.strip(), (0, len(text)), "") if rule else None
    for value, bond in _whole(text, context) or _whole(f"every {text}", context):
        if isinstance(value, Repeat):
            return mention(context, value, text.strip(), (0, len(text)), bond)
    return _in_pieces(text, context) if len(text) <= _LONGEST else None


def _in_pieces(text: str, context: Context) -> TimeMention | None:
    """ "Every Friday by 4pm starting next week", where no word is left over."""
    pieces, rest = _in_any_language(text, context), text
    for piece in reversed(pieces):
        rest = rest[: piece.span[0]] + rest[piece.span[1] :]
    if rest.strip(" ,，") or not all(piece.start for piece in pieces) or sum(bool(one.repeat) for one in pieces) != 1:
        return None
    [whole] = joined(pieces, context.now)
    is_used = all(joined([one for one in pieces if one is not piece], context.now) != [whole] for piece in pieces)
    return whole if is_used else None


def _rrule(literal: str, details: str, context: Context) -> Repeat | None:
    """Words may follow it, as they follow "daily": an hour, a start, an end or exceptions."""
    from aldus_cli.model import rrules
    from aldus_cli.text.dates.meaning.frequencies import all_day

    def until(stamp: str) -> date:
        when = datetime.fromisoformat(stamp)
        return day_of(when.astimezone(context.now.tzinfo) if when.tzinfo else when)

    readings = _whole(f"{'每天' if has_han(details) else 'daily'} {details}", context)
    worded = next((value for value, _ in readings if isinstance(value, Repeat)), None)
    rule = rrules.read(literal, until)
    if not (rule and worded) or (worded.unit, worded.every) != ("day", 1):
        return None
    rule = replace(
        rule, **{name: value for name, value in vars(worded).items() if value and name not in ("unit", "every")}
    )
    return replace(all_day(context, replace(rule, at=None)) or rule, at=rule.at)


def read_length(text: str) -> Length | None:
    return next((value for value, _ in _whole(text, ANY_TIME) if isinstance(value, Length)), None)


def read_minutes(text: str) -> int | None:
    from aldus_cli.text.dates.meaning.lengths import work_minutes

    readings = _whole(text.replace(":", "h"), ANY_TIME) + _whole(f"{text} minutes", ANY_TIME)
    return next((work_minutes(value) for value, _ in readings if isinstance(value, Length)), None)
