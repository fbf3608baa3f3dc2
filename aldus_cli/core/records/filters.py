"""The words after `list`. Every condition must hold, except that several projects or statuses mean any of them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from aldus_cli.core.domain.errors import InvalidInput
from aldus_cli.core.domain.records import Commitment, Decision, DecisionState, MemoryState, Record, Status, ThoughtState
from aldus_cli.core.domain.text import excerpt
from aldus_cli.core.domain.times import When, day_of
from aldus_cli.core.records import projects, values
from aldus_cli.core.workspace import Workspace

STATUSES = sorted(
    {"open", "started", "snoozed", "blocked", "waiting", *Status, *ThoughtState, *DecisionState, *MemoryState}
)
_STATUS_ALIASES = {"done": "completed", "canceled": "cancelled", "pending": "open"}
KEYS = ("project", "tag", "status", "from", "to", "on", "due", "word")


@dataclass
class Filter:
    projects: set[str | None] = field(default_factory=set)
    tags: set[str] = field(default_factory=set)
    statuses: set[str] = field(default_factory=set)
    words: list[str] = field(default_factory=list)
    first: date = date.min
    last: date = date.max
    deadlines_only: bool = False

    def matches(self, record: Record) -> bool:
        return (
            (not self.projects or record.project in self.projects)
            and self.tags.issubset(record.tags)
            and (not self.statuses or not self.statuses.isdisjoint(_statuses(record)))
            and all(word in record.text.casefold() for word in self.words)
            and self._in_range(record)
        )

    def _in_range(self, record: Record) -> bool:
        if (self.first, self.last) == (date.min, date.max):
            return True
        spans = _spans(record, deadlines_only=self.deadlines_only)
        return any(day_of(start) <= self.last and self.first <= day_of(end) for start, end in spans if start and end)


def parse(ws: Workspace, terms: Iterable[str]) -> Filter:
    result = Filter()
    for term in expanded(terms, ws.settings.filters):
        key, value = _split(term)
        if key == "project":
            result.projects.add(None if values.is_none(value) else projects.get(ws.vault, value).name)
        elif key == "tag":
            result.tags.update(values.tags([value]))
        elif key == "status":
            result.statuses.update(_status(name) for name in value.split(","))
        elif key == "word":
            result.words += value.casefold().split()
        else:
            _narrow(result, key, *values.period(ws, value))
    return result


def expanded(terms: Iterable[str], saved: Mapping[str, Sequence[str]]) -> list[str]:
    """With each @name replaced by the words that are saved under it, once."""
    found: list[str] = []
    seen: set[str] = set()
    left: list[tuple[str, tuple[str, ...]]] = [(term, ()) for term in reversed(list(terms))]
    while left:
        term, within = left.pop()
        if not re.fullmatch(r"@\w[\w-]*", term):
            found.append(term)
        elif (name := _saved_name(term, saved, within)) not in seen:
            seen.add(name)
            left += [(word, (*within, name)) for word in reversed(saved[name])]
    return found


def _saved_name(term: str, saved: Mapping[str, object], within: tuple[str, ...]) -> str:
    name, shown = term[1:].lower(), excerpt(term)
    if name in within:
        loop = " → ".join(f"@{one}" for one in (*within[within.index(name) :], name))
        raise InvalidInput(f"Saved filters make a loop: {loop}. Change one: aldus config set filters.{within[-1]}")
    if name not in saved:
        user = f", which @{within[-1]} uses" if within else ""
        raise InvalidInput(
            f"There is no saved filter {shown}{user}. `aldus config` lists them, and word:{shown} looks for the text."
        )
    return name


def _split(term: str) -> tuple[str, str]:
    key, colon, value = term.partition(":")
    if colon and key.lower() in KEYS:
        return key.lower(), value
    if colon and "." in key and key.partition(".")[0].lower() in ("due", "project", "status", "tag"):
        raise InvalidInput(f"“{excerpt(term)}” is not a filter. Use due:WHEN, from:WHEN, to:WHEN or on:WHEN.")
    if term[:1] in ("+", "#") and term[1:2].isalpha():
        return "project" if term[0] == "+" else "tag", term[1:]
    return "word", term


def _status(name: str) -> str:
    status = _STATUS_ALIASES.get(name.strip().lower(), name.strip().lower())
    if status not in STATUSES:
        raise InvalidInput(f"“{excerpt(name)}” is not a status. Choose from: {', '.join(STATUSES)}.")
    return status


def _narrow(result: Filter, key: str, start: When, end: When | None) -> None:
    if key in ("from", "on"):
        result.first = max(result.first, day_of(start))
    if key in ("to", "on", "due"):
        result.last = min(result.last, day_of(end or start))
    result.deadlines_only |= key == "due"


def _statuses(record: Record) -> set[str]:
    names = {"open"} if record.is_open else set()
    if isinstance(record, Commitment):
        held = {"snoozed": record.snoozed_until, "blocked": record.blocked_by, "waiting": record.waiting_on}
        return (
            names
            | {record.status}
            | {name for name, holds in (held | {"started": record.started_at}).items() if names and holds}
        )
    return names | {getattr(record, "state", "")}


def _spans(record: Record, *, deadlines_only: bool) -> list[tuple[When | None, When | None]]:
    if not isinstance(record, Commitment):
        made = record.decided_at if isinstance(record, Decision) else record.created_at
        return [(made, made)]
    spans = [(record.deadline, record.deadline)]
    if deadlines_only:
        return spans
    window = (record.window_start, record.window_end or record.window_start)
    return [*spans, window, (record.slot_start, record.slot_start), (record.closed_at, record.closed_at)]
