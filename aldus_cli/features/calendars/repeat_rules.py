"""Repeat rules, walked by dateutil on the wall clock with a bound on the work."""

# mypy: allow-untyped-calls

import re
from calendar import isleap, weekday
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import MAXYEAR, date, datetime, timedelta
from functools import lru_cache
from itertools import islice
from math import prod

from dateutil.rrule import rrulestr
from icalendar import vDDDTypes

from aldus_cli.features.calendars.components import Unreadable, shown
from aldus_cli.model.times import When

_MAX_A_DAY = 48
_MAX_COUNT = 100_000
_MAX_RULE_LENGTH = 1000
# A step is about a microsecond of work: one day that dateutil looks at.
_EVENT_STEPS = 1_000_000
_CALENDAR_STEPS = 10_000_000
# A rule with no match in this many years has none. Weekdays and leap years come round in 28.
_LOOKAHEAD_YEARS = 30

_DAY_FILTERS = {"BYMONTH", "BYWEEKNO", "BYYEARDAY", "BYMONTHDAY", "BYDAY"}
_TIME_FILTERS = {"BYHOUR", "BYMINUTE", "BYSECOND"}
_PATTERN = {"FREQ", "INTERVAL", "WKST", "BYSETPOS", *_DAY_FILTERS, *_TIME_FILTERS}
_TOO_OFTEN = f"it repeats more than {_MAX_A_DAY} times a day"


class Budget:
    """Work is counted, not timed, so a calendar reads the same on every machine."""

    def __init__(self) -> None:
        self._calendar = _CALENDAR_STEPS
        self._event = _EVENT_STEPS

    def next_event(self) -> None:
        self._event = _EVENT_STEPS

    def spend(self, steps: int) -> None:
        if self._calendar < 0:
            raise Unreadable("the calendar has too many repeats to work out")
        self._calendar -= min(steps, self._event)
        self._event = max(self._event - steps, 0)
        if not self._event:
            raise Unreadable("it has too many repeats to work out")


@dataclass(frozen=True)
class Rule:
    pattern: dict[str, str]
    interval: int
    count: int | None
    until: When | None

    def listed(self, part: str) -> int:
        return self.pattern.get(part, "").count(",") + 1


def parse(text: str) -> Rule:
    try:
        rule = _parse(text)
    except ValueError:
        raise Unreadable(f"its repeat rule “{shown(text)}” cannot be read") from None
    _vet(rule)
    return rule


def _parse(text: str) -> Rule:
    if len(text) > _MAX_RULE_LENGTH:
        raise ValueError(text)
    pairs = [part.split("=") for part in re.sub(r"[\s\\]", "", text).upper().split(";") if part]
    given = {name: value for name, value in pairs if value and not name.startswith("X-")}
    if (given.pop("RSCALE", "GREGORIAN"), given.pop("SKIP", "OMIT")) != ("GREGORIAN", "OMIT"):
        raise Unreadable("its repeat rule uses RSCALE, which is not supported")
    count, until, interval = int(given.pop("COUNT", -1)), given.pop("UNTIL", None), int(given.get("INTERVAL", 1))
    if "FREQ" not in given or given.keys() - _PATTERN or interval < 1:
        raise ValueError(text)
    # Some writers mean "for ever" by a negative count.
    return Rule(given, interval, count if count >= 0 else None, _until(until) if until else None)


def _until(text: str) -> When | None:
    until = vDDDTypes.from_ical(text)
    if not isinstance(until, date):
        raise ValueError(text)
    return until if until.year < MAXYEAR else None


def _vet(rule: Rule) -> None:
    """Refuse what could keep dateutil busy for long between two results, where it cannot be stopped."""
    frequency = rule.pattern["FREQ"]
    if rule.count and rule.count > _MAX_COUNT:
        raise Unreadable(f"it repeats more than {_MAX_COUNT:,} times")
    if frequency == "SECONDLY":
        raise Unreadable("it repeats by the second")
    if prod(map(rule.listed, _TIME_FILTERS)) > _MAX_A_DAY:
        raise Unreadable(_TOO_OFTEN)
    barred = {"MINUTELY": {"BYSETPOS", *_DAY_FILTERS}, "HOURLY": {"BYSETPOS"}}.get(frequency, set())
    if barred & rule.pattern.keys() or rule.listed("BYSETPOS") > 12:
        raise Unreadable("its repeat rule is too intricate to work out")


def starts(
    rule: Rule, start: datetime, span: tuple[datetime, datetime], wall: Callable[[When], datetime], budget: Budget
) -> list[datetime]:
    """The rule's times within `span`. All are naive; `wall` puts the rule's UNTIL on the same clock."""
    low, high = span[0], min(span[1], wall(rule.until)) if rule.until else span[1]
    if high < max(low, start):
        return []
    start = start if rule.count is not None else _caught_up(rule, start, low)
    try:
        return [found for found in islice(_walk(rule, start, high, budget), rule.count) if found >= low]
    except (ValueError, IndexError, TypeError):
        raise Unreadable(f"its repeat rule “{shown(_text(rule))}” cannot be read") from None


def _text(rule: Rule) -> str:
    return ";".join(f"{name}={value}" for name, value in rule.pattern.items())


def _caught_up(rule: Rule, start: datetime, low: datetime) -> datetime:
    """A later start that gives the same times from `low` on, so that an old rule costs no more than a new one."""
    if rule.pattern["FREQ"] not in ("YEARLY", "MONTHLY"):
        stride = 7 * rule.interval
        return start + timedelta(days=max((low - start).days // stride - 1, 0) * stride)
    for strides in range((low.year - start.year - 2) // rule.interval, 0, -1):
        with suppress(ValueError):  # 29 February
            return start.replace(year=start.year + strides * rule.interval)
    return start


def _walk(rule: Rule, start: datetime, high: datetime, budget: Budget) -> Iterator[datetime]:
    """dateutil looks for the next match until the year 9999, whatever UNTIL says.

    So the rule runs in years just short of that one, whose days fall exactly as the real ones do.
    """
    budget.spend(200)
    shift = _shift(start.year, high.year)
    weight = rule.listed("BYSETPOS") * {"HOURLY": 24, "MINUTELY": 1440 // _MAX_A_DAY}.get(rule.pattern["FREQ"], 1)
    reached, per_day = start, Counter[date]()
    for shifted in rrulestr(_text(rule), dtstart=start + shift):
        found = shifted - shift
        budget.spend(5 + (found.date() - reached.date()).days * weight)
        if found > high:
            return
        reached = found
        per_day[found.date()] += 1
        if per_day[found.date()] > _MAX_A_DAY:
            raise Unreadable(_TOO_OFTEN)
        yield found
    budget.spend((datetime.max - shift - reached).days * weight)
    if not per_day:
        raise Unreadable("its repeat rule matches no date")


@lru_cache(maxsize=256)
def _shift(first: int, last: int) -> timedelta:
    years = range(first - 1, last + 2)
    for ahead in range(MAXYEAR - _LOOKAHEAD_YEARS - last, 0, -1):
        if weekday(first, 1, 1) == weekday(first + ahead, 1, 1) and all(isleap(y) == isleap(y + ahead) for y in years):
            return date(first + ahead, 1, 1) - date(first, 1, 1)
    return timedelta()
