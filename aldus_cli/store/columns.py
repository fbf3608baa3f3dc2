"""peewee fields that take and give the program's own values.

Each also takes a string as already stored, which is how the change log holds old values.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, tzinfo
from enum import Enum
from functools import partial
from typing import Any

from peewee import BooleanField, Field, FloatField, IntegerField, TextField

from aldus_cli.model import fields
from aldus_cli.model.fields import Type
from aldus_cli.store import codec

_zone: ContextVar[tzinfo | None] = ContextVar("zone", default=None)


@contextmanager
def reading_in(zone: tzinfo | None) -> Iterator[None]:
    token = _zone.set(zone)
    try:
        yield
    finally:
        _zone.reset(token)


class _Coded(Field):
    field_type = "TEXT"

    def db_value(self, value: Any) -> Any:
        return codec.stored(value)

    def python_value(self, value: Any) -> Any:
        return self.read(value) if value else None

    def read(self, text: str) -> Any:
        raise NotImplementedError


class DayField(_Coded):
    def read(self, text: str) -> date:
        return date.fromisoformat(text)


class InstantField(_Coded):
    """Stored in UTC, and read in the zone that the query was run with."""

    def read(self, text: str) -> Any:
        # No default of UTC, since the day of such an instant would be wrong for a few hours only.
        if (zone := _zone.get()) is None:
            raise TypeError(f"Reading {self.model.__name__}.{self.name} needs a zone.")
        return codec.instant(text, zone)


class WhenField(InstantField):
    """A day or an instant."""

    def read(self, text: str) -> Any:
        return super().read(text) if "T" in text else date.fromisoformat(text)


class EnumField(_Coded):
    def __init__(self, kind: type[Enum], **options: Any) -> None:
        super().__init__(**options)
        self.kind = kind

    def read(self, text: str) -> Enum:
        return self.kind(text)


class JsonField(_Coded):
    """A list or a dict, or whatever `parse` makes of the text."""

    def __init__(self, parse: Callable[[str], Any] = json.loads, **options: Any) -> None:
        super().__init__(**options)
        self.parse = parse

    def read(self, text: str) -> Any:
        return self.parse(text)


_COLUMNS: dict[Type, Callable[..., Any]] = {
    **dict.fromkeys((Type.TEXT, Type.STATUS, Type.RECORD, Type.ZONE), TextField),
    **dict.fromkeys((Type.COUNT, Type.PERCENT, Type.MINUTES, Type.IMPORTANCE), IntegerField),
    **dict.fromkeys((Type.WHEN, Type.DEADLINE, Type.PERIOD), WhenField),
    Type.SCORE: FloatField,
    Type.FLAG: BooleanField,
    Type.DAY: DayField,
    Type.INSTANT: InstantField,
    Type.REPEAT: partial(JsonField, codec.repeat),
    Type.SERIES: partial(JsonField, codec.series),
    Type.ALARMS: partial(JsonField, codec.alarms),
    Type.OFFSET: partial(JsonField, codec.offset),
    Type.OPTIONS: JsonField,
}


def column_for(field: fields.Field) -> Any:
    make = partial(EnumField, field.choices) if field.type == Type.CHOICE else _COLUMNS[field.type]
    return make(null=field.optional)
