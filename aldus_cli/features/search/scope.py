"""The filters of a search, and looking terms up in the index within them."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from aldus_cli.features.records import projects, values
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Actor, stated_type
from aldus_cli.model.times import When, day_of, first_instant, last_instant
from aldus_cli.model.visibility import OWNER
from aldus_cli.store import visibility
from aldus_cli.store.codec import stored
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.index import facets
from aldus_cli.store.workspace import Workspace

Bound = str | When | None

_EARLIEST, _LATEST = date(1000, 1, 2), date(9999, 12, 1)
_AHEAD = re.compile(r"(?i)\b(?:next|this|coming|tom\w*|tmrw?|in|from|end)\b|[下明后本这底]")
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tue|wed|thu|fri|sat|sun|weekend)|周|星期|礼拜")
_SEEN = "+rowid NOT IN (SELECT value FROM json_each(?))"


class Scope(NamedTuple):
    facets: tuple[tuple[str, ...], ...] = ()  # a record needs one of each group
    period: tuple[datetime, datetime] | None = None  # the end is left out
    unseen: frozenset[int] = frozenset()  # records that play no part, not even in how rare a word is

    def holds(self, entry: Row) -> bool:
        in_period = not self.period or self.period[0].timestamp() <= entry["written"] < self.period[1].timestamp()
        is_there = in_period and entry["number"] not in self.unseen
        return is_there and not any(set(group).isdisjoint(entry["facets"].split()) for group in self.facets)

    def newest(self, vault: Vault, expression: str, limit: int = -1) -> list[int]:
        """The records in scope that match an FTS5 expression, the last captured first."""
        dated = "AND +rowid IN (SELECT number FROM record WHERE created_at >= ? AND created_at < ?)"
        conditions = f"{dated if self.period else ''} AND {_SEEN}"
        query = f"SELECT rowid FROM entry WHERE entry MATCH ? {conditions} ORDER BY rowid DESC LIMIT ?"
        wanted = all_of([expression, *map(any_of, self.facets)])
        parameters = [wanted, *map(stored, self.period or ()), json.dumps(list(self.unseen)), limit]
        return list(json.loads(vault.value(f"SELECT json_group_array(rowid) FROM ({query})", parameters)))

    def having(self, vault: Vault, term: str) -> int:
        """Of all the records that the searcher may see, how many have the term."""
        query = f"SELECT count(*) FROM entry WHERE entry MATCH ? AND {_SEEN}"
        return int(vault.value(query, [quoted(term), json.dumps(list(self.unseen))]))

    def members(self, vault: Vault) -> list[int] | None:
        """None when nothing is filtered out."""
        every_type = any_of(facets.of_type(name) for name in ("commitment", "thought", "decision", "memory"))
        return self.newest(vault, every_type) if self.facets or self.period or self.unseen else None


def quoted(term: str) -> str:
    return f'"{term}"'


def any_of(terms: Iterable[str]) -> str:
    return f"({' OR '.join(map(quoted, terms))})"


def all_of(expressions: Iterable[str]) -> str:
    return " AND ".join(expressions)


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
