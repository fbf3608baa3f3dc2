"""Choosing among the open commitments in SQL, so that only the chosen are loaded.

A day and a UTC instant are compared as text here, so each choice reaches a little further than its name says.
"""

from datetime import date, datetime, timedelta

from aldus_cli.store import codec
from aldus_cli.store.database import Row, Vault

AWAKE = "coalesce(snoozed_until, '') <= ?1"
_NTH_DATE = f"SELECT soonest FROM agenda WHERE soonest IS NOT NULL AND {AWAKE} ORDER BY soonest LIMIT 1 OFFSET ?2"
_UNDATED = f"SELECT number FROM agenda WHERE soonest IS NULL AND {AWAKE} ORDER BY importance DESC, number LIMIT ?2"
_AHEAD = """
SELECT * FROM changeset INDEXED BY changeset_time
WHERE number > (SELECT max(number) FROM changeset) - 200 AND made_at > ? AND verb = ? AND NOT undone
    AND NOT EXISTS (SELECT 1 FROM change WHERE changeset = number AND owner NOT IN (SELECT id FROM agenda))
ORDER BY number DESC
"""


def rebuild(vault: Vault) -> None:
    with vault.transaction():
        vault.run("DELETE FROM agenda")
        vault.run("INSERT INTO agenda SELECT * FROM agenda_source ORDER BY number")


def surely_after(day: date) -> str:
    """Whatever falls on the day, in any zone, sorts before this."""
    return str(min(day, date.max - timedelta(days=2)) + timedelta(days=2))


def size(vault: Vault) -> int:
    return int(vault.value("SELECT count(*) FROM agenda"))


def awake(vault: Vault, today: date) -> int:
    return size(vault) - int(vault.value("SELECT count(*) FROM agenda WHERE snoozed_until > ?", [str(today)]))


def head(vault: Vault, today: date, count: int) -> list[int]:
    """Ids that take in the first `count` of a list that is sorted by date, then importance."""
    if last := vault.value(_NTH_DATE, [str(today), count - 1]):
        return _numbers(vault, "soonest < ?", surely_after(date.fromisoformat(last[:10]) + timedelta(days=1)))
    return _numbers(vault, "soonest IS NOT NULL") + [row["number"] for row in vault.rows(_UNDATED, [str(today), count])]


def by_project(vault: Vault) -> dict[str | None, int]:
    """How many are open under each project's UUID."""
    rows = vault.rows("SELECT project, count(*) AS open FROM agenda GROUP BY project")
    return {row["project"]: row["open"] for row in rows}


def repeating(vault: Vault, begun_by: date | None = None) -> list[int]:
    if begun_by is None:
        return _numbers(vault, "repeats")
    return _numbers(vault, "repeats AND coalesce(window_start, '') < ?", str(begun_by + timedelta(days=1)))


def made_ahead(vault: Vault, verb: str, after: datetime) -> list[Row]:
    """The recent changesets in force that are dated after that instant and touch only open work, the latest first."""
    return vault.rows(_AHEAD, [codec.stored(after), verb])


def _numbers(vault: Vault, condition: str, *parameters: object) -> list[int]:
    return [row["number"] for row in vault.rows(f"SELECT number FROM agenda WHERE {condition}", parameters)]
