"""What active memories say about when work may happen: "no calls on Mondays". Pure."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

Span = tuple[int, int]
_WHOLE_DAY = 24 * 60


class Rule(NamedTuple):
    memory: int
    hard: bool  # a soft rule gives way when the work finds no other room
    avoid: bool  # keep the work out of these times; otherwise keep it inside them
    weekdays: frozenset[int]  # empty is every day
    spans: tuple[Span, ...]  # minutes from local midnight

    def off_limits(self, day: date, zone: tzinfo | None) -> list[Span]:
        """In minutes since the epoch."""
        named = sorted(self.spans) if not self.weekdays or day.weekday() in self.weekdays else []
        edges = [0, *(edge for span in named for edge in span), _WHOLE_DAY]
        spans = named if self.avoid else zip(edges[::2], edges[1::2], strict=True)
        midnight = datetime.combine(day, time.min, zone)
        local = ((midnight + timedelta(minutes=start), midnight + timedelta(minutes=end)) for start, end in spans)
        return [(int(start.timestamp() // 60), int(end.timestamp() // 60)) for start, end in local if start < end]


def off_limits(rules: Iterable[Rule], day: date, zone: tzinfo | None, *, hard: bool) -> list[Span]:
    return [span for rule in rules if rule.hard == hard for span in rule.off_limits(day, zone)]
