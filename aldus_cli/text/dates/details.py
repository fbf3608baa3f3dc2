"""Details of a repeat that other words part from it: the 三次 of 每周跑步三次, or an exception after the work."""

import re
from collections.abc import Callable, Iterator

from aldus_cli.model.times import Repeat, Role, TimeMention
from aldus_cli.text.dates.mentions import Value, mention
from aldus_cli.text.dates.timing import Detailed
from aldus_cli.text.dates.values import DUE, Context

_REACH = 200
_HOW_OFTEN = r"[^\d，。；,.;第这那上下每]{1,8}?((?:[两二三四五六七八九十]|[2-9]|\d\d)[次回遍])"
_EXCEPTION = (
    r"(?i)\b(?:except|but not|excluding|apart from)\b[^.;!?\n]*"
    r"|(?<=[，,(（])[^，,。；(（]+除外|除了[^，,。；]*"
)
_ONCE_IN = re.compile(
    r"(?<![第这那前后上下近了用花\d])(隔?(?:[一两二三四五六十半]|\d\d?)(?:天|周|个?星期|个月|个?季度|年))"
    r"[^\W\d内后前里没都才就了过]{1,4}一[次回趟期]"
)
_MOST_TRIES = 12

Whole = Callable[[str, Context], list[tuple[Value, str]]]


def joined(text: str, found: list[TimeMention], context: Context, whole: Whole) -> list[TimeMention]:
    """Such a detail becomes a mention that holds the whole repeat, in place of those that were read within it."""
    repeats = [one for one in found if one.repeat]
    if not repeats and (once := _ONCE_IN.search(text)):
        return _with_interval(once, found, context, whole)
    if len(repeats) != 1:
        return found
    [repeating] = repeats
    for start, stop in _spans(text, repeating.span[1]):
        readings = whole(f"{repeating.text} {text[start:stop]}", context)
        rule = next((value for value, _ in readings if isinstance(value, Repeat)), None)
        made = rule and mention(context, rule, text[start:stop], (start, stop), DUE * (repeating.role is Role.DEADLINE))
        if isinstance(made, TimeMention) and made.repeat:
            outside = [one for one in found if one.span[1] <= start or stop <= one.span[0]]
            return sorted([*outside, Detailed(**vars(made))], key=lambda one: one.span)
    return found


def _with_interval(once: re.Match[str], found: list[TimeMention], context: Context, whole: Whole) -> list[TimeMention]:
    """两周回访一次."""
    (start, stop), readings = once.span(1), whole(f"每{once[1]}", context)
    rule = next((value for value, _ in readings if isinstance(value, Repeat)), None)
    made = rule and mention(context, rule, once[1], (start, stop), "")
    if not isinstance(made, TimeMention) or any(one.span[0] < start < one.span[1] for one in found):
        return found
    outside = [one for one in found if one.span[1] <= start or stop <= one.span[0]]
    return sorted([*outside, made], key=lambda one: one.span)


def _spans(text: str, after: int) -> Iterator[tuple[int, int]]:
    """Where a detail may lie, the longest first."""
    if often := re.compile(_HOW_OFTEN).match(text, after):
        yield often.span(1)
    if exception := re.compile(_EXCEPTION).search(text, after, after + _REACH):
        ends = [exception.start() + word.end() for word in re.finditer(r"[A-Za-z\d]+|\w", exception[0])]
        yield from ((exception.start(), end) for end in reversed(ends[1:_MOST_TRIES]))
