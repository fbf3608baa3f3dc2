"""Time worked: each spell of a commitment's timer."""

from datetime import datetime, time, timedelta

from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Vault
from aldus_cli.store.workspace import Workspace

RUNNING = m.Work.stopped_at.is_null() & m.Work.deleted_at.is_null()
FORGOTTEN_AFTER = timedelta(hours=12)
_AT_LEAST = timedelta(hours=1)


def running(vault: Vault) -> list[str]:
    """The UUIDs of the records whose timers run."""
    return [row["record"] for row in vault.rows(m.Work.select(m.Work.record).where(RUNNING))]


def start_timer(changes: Changes, uuid: str) -> None:
    changes.insert(m.Work, record=uuid, started_at=changes.now)


def counted_until(ws: Workspace, start: datetime, now: datetime) -> datetime:
    """A timer that ran through the night was forgotten. It counts until the end of that day's working hours."""
    elapsed = timedelta(seconds=now.timestamp() - start.timestamp())
    if elapsed <= FORGOTTEN_AFTER or now.date() == start.date():
        # The clock may have been set back since the start.
        return now if elapsed >= timedelta(0) else start
    closes = ws.settings.hours.working[1]
    return max(datetime.combine(start.date() + timedelta(days=closes == time.min), closes, ws.zone), start + _AT_LEAST)


def stop_timer(ws: Workspace, changes: Changes, uuid: str) -> None:
    for row in changes.vault.rows(m.Work.select().where(m.Work.record == uuid, RUNNING)):
        stop = counted_until(ws, codec.instant(row["started_at"], ws.zone), changes.now)
        if stop < changes.now:
            ws.prompts.notice(f"The timer ran overnight, so it is counted until {ws.voice().when(stop)}.")
        changes.update(m.Work, row["id"], stopped_at=stop)
