"""Choosing among the open commitments in SQL, so that only the chosen are loaded.

A day and a UTC instant are compared as text here, so each choice reaches a little further than its name says.
"""

import json
from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from aldus_cli.model.times import When
from aldus_cli.store import anchors, codec, steps
from aldus_cli.store.database import Vault
from aldus_cli.store.workspace import Workspace

_AWAKE = "coalesce(snoozed_until, '') <= ?1"
_LASTING = "kind NOT IN ('appointment', 'away')"  # those pass by themselves, and stay in the table
_TO_DO = f"{_LASTING} AND {_AWAKE}"
# A repeat, or work whose window has begun, may read as later than it is stored.
_STAYS = "NOT repeats AND parent IS NULL AND coalesce(window_start, '~') > ?1 || '~'"
_NTH_DATE = f"""
SELECT soonest FROM agenda WHERE soonest IS NOT NULL AND {_TO_DO} AND {_STAYS} ORDER BY soonest LIMIT 1 OFFSET ?2
"""
_UNDATED = f"SELECT number FROM agenda WHERE soonest IS NULL AND {_AWAKE} ORDER BY importance DESC, number LIMIT ?2"

_TO_REMIND_OF = f"""
SELECT number FROM agenda
WHERE repeats OR deadline BETWEEN ?2 AND ?3 OR window_start BETWEEN ?2 AND ?3 OR kind IN ('reminder', 'wait') AND (
    coalesce(follow_up, window_start, deadline) BETWEEN ?1 AND ?3 OR snoozed_until BETWEEN ?1 AND ?3
)
UNION SELECT number FROM commitment CROSS JOIN agenda USING (id) WHERE alarms <> '[]' AND state = 'open'
UNION {anchors.ON_EVENTS}
"""

_BESIDES = "number NOT IN (SELECT value FROM json_each(?))"
LONG_LIST = 500
_MOST_IMPORTANT = "ORDER BY importance DESC, number"
_OF_LINKS = "SELECT number FROM link CROSS JOIN agenda ON agenda.id = link.record WHERE link.deleted_at IS NULL"
# ?1 is today, ?2 yesterday, ?3 is after tomorrow in any zone, ?4 names the current project, and ?5 lists more ids.
_IN_HAND = (
    f"SELECT number FROM agenda WHERE soonest IS NULL AND follow_up IS NULL AND {_AWAKE} {_MOST_IMPORTANT} LIMIT 30",
    f"""SELECT number FROM agenda WHERE soonest IS NULL AND {_AWAKE}
        AND project = (SELECT id FROM project WHERE name = ?4 AND deleted_at IS NULL) {_MOST_IMPORTANT} LIMIT 10""",
    f"{_OF_LINKS} AND link.kind IN ('serves', 'blocked_by') AND {_AWAKE} {_MOST_IMPORTANT} LIMIT 20",
    "SELECT number FROM agenda ORDER BY number DESC LIMIT 10",
    "SELECT number FROM slot CROSS JOIN agenda ON agenda.id = slot.record",
    "SELECT number FROM placement CROSS JOIN agenda ON agenda.id = record WHERE stop >= ?2 AND deleted_at IS NULL",
    """SELECT agenda.number FROM work CROSS JOIN agenda ON agenda.id = work.record
        WHERE stopped_at IS NULL AND deleted_at IS NULL""",
    anchors.ON_EVENTS,
    "SELECT value FROM json_each(?5)",
)
_NEAREST = (
    "SELECT number FROM agenda WHERE soonest >= ?2 ORDER BY soonest, importance DESC LIMIT 120",
    f"SELECT number FROM agenda WHERE window_start < ?3 AND {_AWAKE} ORDER BY window_start DESC LIMIT 120",
)
# What depends on other records or on the hour, and so cannot be kept from one plan to the next.
_ENTANGLED = (
    "SELECT number FROM agenda WHERE repeats",
    "SELECT number FROM agenda WHERE kind <> 'task' AND kind IN ('reminder', 'wait')",
    "SELECT number FROM agenda WHERE follow_up IS NOT NULL",
    "SELECT number FROM agenda WHERE window_start < ?3 AND length(window_end) > 10",
    "SELECT number FROM commitment CROSS JOIN agenda USING (id) WHERE commitment.parent IS NOT NULL",
    f"{_OF_LINKS} AND link.kind IN ('serves', 'blocked_by')",
)
# Work that blocks the chosen, or waits on them, passes dates and importance along the chain. So do steps.
_CHAINS = f"""
WITH RECURSIVE part (number) AS ({{}}),
chain (id, number) AS (
    SELECT id, number FROM part CROSS JOIN agenda USING (number)
    UNION SELECT agenda.id, agenda.number FROM chain CROSS JOIN link ON link.record = chain.id
        CROSS JOIN agenda ON agenda.id = link.target WHERE +link.kind = 'blocked_by' AND deleted_at IS NULL
    UNION SELECT agenda.id, agenda.number FROM chain CROSS JOIN link ON link.target = chain.id
        CROSS JOIN agenda ON agenda.id = link.record WHERE +link.kind = 'blocked_by' AND deleted_at IS NULL
    UNION SELECT agenda.id, agenda.number FROM chain CROSS JOIN commitment AS step ON step.parent = chain.id
        CROSS JOIN agenda ON agenda.id = step.id
    UNION SELECT agenda.id, agenda.number FROM chain CROSS JOIN agenda AS step ON step.number = chain.number
        CROSS JOIN agenda ON agenda.id = step.parent
) SELECT number FROM chain UNION SELECT * FROM ({steps.CLOSED_IN_REPEATS})
"""


_OUTLINES = """
SELECT number, text, project.name AS project, importance, kind, deadline,
    (SELECT group_concat(name, ' ') FROM tag WHERE tag.record = agenda.id AND tag.deleted_at IS NULL) AS tags,
    (SELECT number FROM record WHERE record.id = agenda.parent) AS parent
FROM agenda LEFT JOIN project ON project.id = agenda.project
"""


class Outline(NamedTuple):
    """As much of an open commitment as can be read of thousands at once."""

    number: int
    text: str
    project: str | None
    importance: int
    kind: str
    deadline: When | None
    tags: list[str]
    parent: int | None


def outlines(ws: Workspace) -> list[Outline]:
    rows = ws.vault.rows(_OUTLINES)
    for row in rows:
        row["deadline"] = row["deadline"] and codec.when(row["deadline"], ws.zone)
        row["tags"] = (row["tags"] or "").split()
    return [Outline(**row) for row in rows]


def rebuild(vault: Vault) -> None:
    with vault.transaction():
        vault.run("DELETE FROM agenda")
        vault.run("INSERT INTO agenda SELECT * FROM agenda_source ORDER BY number")


def surely_after(day: date) -> str:
    """Whatever falls on the day, in any zone, sorts before this."""
    return str(min(day, date.max - timedelta(days=2)) + timedelta(days=2))


def has_deadline(vault: Vault) -> bool:
    return bool(vault.value("SELECT 1 FROM agenda WHERE deadline IS NOT NULL LIMIT 1"))


def size(vault: Vault) -> int:
    return int(vault.value("SELECT count(*) FROM agenda"))


def is_long(vault: Vault) -> bool:
    return bool(vault.value(f"SELECT 1 FROM agenda WHERE {_LASTING} LIMIT 1 OFFSET ?", [LONG_LIST]))


def awake(vault: Vault, today: date) -> int:
    return size(vault) - int(vault.value("SELECT count(*) FROM agenda WHERE snoozed_until > ?", [str(today)]))


def head(vault: Vault, today: date, count: int) -> list[int]:
    """Ids that take in the first `count` of a list that is sorted by date, then importance."""
    if last := vault.value(_NTH_DATE, [str(today), count - 1]):
        beyond = surely_after(date.fromisoformat(last[:10]) + timedelta(days=1))
        return _numbers(vault, f"soonest < ? OR number IN ({anchors.ON_EVENTS})", beyond)
    return _numbers(vault, "soonest IS NOT NULL") + [row["number"] for row in vault.rows(_UNDATED, [str(today), count])]


def by_project(vault: Vault, but: Iterable[int]) -> dict[str | None, int]:
    """How many are open under each project's UUID."""
    rows = vault.rows(
        f"SELECT project, count(*) AS open FROM agenda WHERE {_BESIDES} GROUP BY project", [codec.as_json(but)]
    )
    return {row["project"]: row["open"] for row in rows}


def repeating(vault: Vault) -> list[int]:
    return _numbers(vault, "repeats")


def steps_of_repeats(vault: Vault) -> list[int]:
    """Open or closed."""
    return [row["number"] for row in vault.rows(steps.OF_REPEATS)]


def in_series(vault: Vault, first: str) -> list[int]:
    """The open occurrences of the series that began with that UUID."""
    return _repeats_where(vault, "? IN (commitment.id, json_extract(commitment.series, '$.first'))", first)


def snooze_of(vault: Vault, uuid: str) -> date | None:
    """Also one that has ended."""
    return codec.optional_day(vault.value("SELECT snoozed_until FROM commitment WHERE id = ?", [uuid]))


def _repeats_where(vault: Vault, condition: str, *parameters: object) -> list[int]:
    joined = (
        "agenda CROSS JOIN record ON record.number = agenda.number CROSS JOIN commitment ON commitment.id = record.id"
    )
    return [
        row["number"]
        for row in vault.rows(f"SELECT agenda.number FROM {joined} WHERE repeats AND {condition}", parameters)
    ]


def to_remind_of(vault: Vault, today: date, kept: timedelta) -> list[int]:
    """Ids that take in all whose reminders fall about today, or were missed by no more than `kept`."""
    days = (today - kept - timedelta(days=2), today - timedelta(days=2), today + timedelta(days=4))
    return [row["number"] for row in vault.rows(_TO_REMIND_OF, [str(day) for day in days])]


def _numbers(vault: Vault, condition: str, *parameters: object) -> list[int]:
    return [row["number"] for row in vault.rows(f"SELECT number FROM agenda WHERE {condition}", parameters)]


def _chained(vault: Vault, parts: Iterable[str], parameters: list[object]) -> set[int]:
    query = _CHAINS.format(" UNION ".join(f"SELECT * FROM ({part})" for part in parts))
    return {row["number"] for row in vault.rows(query, parameters)}


def _chosen(ws: Workspace, parts: Iterable[str], project: str | None, more: Iterable[int]) -> set[int]:
    today = ws.now().date()
    days = [str(today), str(today - timedelta(days=1)), surely_after(today)]
    return _chained(ws.vault, parts, [*days, project, codec.as_json(more)])


def shortlist(ws: Workspace, more: Iterable[int] = ()) -> set[int] | None:
    """The nearest and the newest work. None when the list is short enough to be read whole."""
    return _chosen(ws, (*_IN_HAND, *_NEAREST), None, more) if is_long(ws.vault) else None


def live(ws: Workspace, project: str | None, picked: list[int]) -> set[int]:
    """What each plan of a long list loads: the undated work that it might choose, and all that is not `plain`."""
    return _chosen(ws, (*_IN_HAND, *_ENTANGLED), project, picked)


def with_chains(vault: Vault, numbers: Iterable[int]) -> set[int]:
    return _chained(vault, ["SELECT value FROM json_each(?)"], [codec.as_json(numbers)])


def plain(vault: Vault) -> set[int]:
    """The dated tasks that do not repeat."""
    found = vault.value(
        "SELECT json_group_array(number) FROM agenda WHERE soonest > '' AND kind = 'task' AND NOT repeats"
    )
    return set(json.loads(found))


def undated_besides(ws: Workspace, numbers: Iterable[int]) -> int:
    """How many other tasks have no date and are not snoozed."""
    query = f"SELECT count(*) FROM agenda WHERE {_AWAKE} AND soonest IS NULL AND kind = 'task' AND {_BESIDES}"
    return int(ws.vault.value(query, [str(ws.now().date()), codec.as_json(numbers)]))
