"""The filters of a search, read into a scope."""

import re
from dataclasses import replace
from datetime import date, timedelta

from aldus_cli.features.records import projects, values
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Actor, stated_type
from aldus_cli.model.times import When, day_of, first_instant, last_instant
from aldus_cli.model.visibility import OWNER
from aldus_cli.store import visibility
from aldus_cli.store.database import Vault
from aldus_cli.store.index import facets
from aldus_cli.store.index.lookup import Scope
from aldus_cli.store.workspace import Workspace

Bound = str | When | None

_EARLIEST, _LATEST = date(1000, 1, 2), date(9999, 12, 1)
_AHEAD = re.compile(r"(?i)\b(?:next|this|coming|tom\w*|tmrw?|in|from|end)\b|[下明后本这底]")
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tue|wed|thu|fri|sat|sun|weekend)|周|星期|礼拜")


def read(ws: Workspace, reader: Actor, type: str | None, project: str | None, first: Bound, last: Bound) -> Scope:
    audience = visibility.audience_of(ws.vault, reader)
    unseen = frozenset() if audience == OWNER else visibility.unseen(ws.vault, audience)
    wanted: list[tuple[str, ...]] = [(facets.of_type(stated_type(type)),)] if type else []
    wanted += [_in_project(ws.vault, project, reader)] if project else []
    if first is None and last is None:
        return Scope(tuple(wanted), None, unseen)
    start, end = _days(ws, first or _EARLIEST)[0], _days(ws, last or _LATEST)[1]
    if start > end and isinstance(last, str):  # "monday" to "friday", said on a Wednesday
        end = day_of(values.closed_period(ws, last)[1])
    if start > end:
        raise InvalidInput(f"The period would start on {start} and end on {end}. Give dates such as 2026-03-13.")
    return Scope(tuple(wanted), (first_instant(start, ws.zone), last_instant(end, ws.zone)), unseen)


def _in_project(vault: Vault, name: str, reader: Actor) -> tuple[str, ...]:
    from aldus_cli.features.records.filters import family_of

    family = family_of(projects.seen_by(vault, reader), name) or [projects.get(vault, name, reader)]
    return tuple(facets.of_project(one.uuid) for one in family)


def _days(ws: Workspace, value: str | When) -> tuple[date, date]:
    start, end = _past_period(ws, value) if isinstance(value, str) else values.period(ws, value)
    first, last = (min(max(day_of(when), _EARLIEST), _LATEST) for when in (start, end or start))
    return first, last


def _past_period(ws: Workspace, value: str) -> tuple[When, When]:
    """Nothing was captured in the future, so "monday" and "june" are the last ones and not the next."""
    start, end = values.closed_period(ws, value)
    if day_of(start) <= ws.now().date() or _AHEAD.search(value):
        return start, end
    is_weekday = _WEEKDAY.search(value) is not None
    then = ws.now() - timedelta(days=7 if is_weekday else 365)
    return values.closed_period(replace(ws, settings=replace(ws.settings, clock=lambda: then)), value)
