"""icalendar's parsers for single values, with types. Each raises ValueError for what it cannot read."""

# mypy: allow-untyped-calls

from datetime import date, timedelta

from icalendar import vDDDTypes, vDuration, vUTCOffset
from icalendar.parser import Contentline, Parameters

from aldus_cli.model.times import When


def when(text: str) -> When:
    value = vDDDTypes.from_ical(text)
    if not isinstance(value, date):
        raise ValueError(text)
    return value


def duration(text: str) -> timedelta:
    length: timedelta = vDuration.from_ical(text)
    return length


def offset(text: str) -> timedelta:
    size: timedelta = vUTCOffset.from_ical(text)
    return size


def parameters(line: str) -> Parameters:
    return Contentline(line).parts()[1]
