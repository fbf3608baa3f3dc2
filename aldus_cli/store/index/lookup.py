"""Looking terms up in the index, within the scope of one search."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo
from itertools import islice
from typing import NamedTuple

from peewee import JOIN, fn

from aldus_cli.model.records import MemoryKind
from aldus_cli.store import tables as m
from aldus_cli.store.codec import stored
from aldus_cli.store.database import Row, Vault, listed
from aldus_cli.store.index import facets

_SEEN = "+rowid NOT IN (SELECT value FROM json_each(?))"


class Support(NamedTuple):
    """How firmly a memory is held."""

    kind: MemoryKind
    confidence: float
    importance: float
    times_said: int
    last_said: datetime | None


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

    def last_number(self, vault: Vault) -> int:
        """Of the records that the searcher may see. It stands for how many there are."""
        number = m.Record.number
        query = m.Record.select(number).where(number.not_in(listed(self.unseen))).order_by(number.desc()).limit(1)
        return vault.scalar(query) or 0

    def counts(self, vault: Vault, term: str, most: int, *, as_prefix: bool = False) -> dict[str, int]:
        """The term, or the first terms that it begins, each with how many records have it."""
        condition, ends = ("term > ? AND term < ?", [term, f"{term}\U0010ffff"]) if as_prefix else ("term = ?", [term])
        query = f"SELECT term, doc FROM vocabulary WHERE {condition} LIMIT ?"
        rows = vault.rows(query, [*ends, -1 if self.unseen else most])
        counts = ((row["term"], self.having(vault, row["term"]) if self.unseen else row["doc"]) for row in rows)
        return dict(islice((pair for pair in counts if pair[1]), most))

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


def words(vault: Vault) -> list[str]:
    """Every term that is no number and no facet."""
    return [row["term"] for row in vault.rows("SELECT term FROM vocabulary WHERE term >= 'a'")]


def support(vault: Vault, zone: tzinfo, memories: Sequence[int]) -> dict[int, Support]:
    scores = m.Memory.kind, m.Memory.confidence, m.Memory.importance
    query = (
        m.Record.select(m.Record.number, *scores, fn.count(m.Evidence.id).coerce(False), fn.max(m.Input.captured_at))
        .join(m.Memory, on=m.Memory.id == m.Record.id)
        .join(m.Evidence, JOIN.LEFT_OUTER, on=(m.Evidence.record == m.Record.id) & m.Evidence.deleted_at.is_null())
        .join(m.Input, JOIN.LEFT_OUTER, on=m.Input.id == m.Evidence.input)
        .where(m.Record.number.in_(listed(memories)))
        .group_by(m.Record.number)
    )
    return {number: Support(*rest) for number, *rest in vault.tuples(query, zone)} if memories else {}
