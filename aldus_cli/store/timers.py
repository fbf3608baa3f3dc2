"""Starting and stopping timers, and how much of a forgotten one counts."""

from datetime import UTC, datetime, time, timedelta
from functools import partial

from aldus_cli.store import codec
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Vault
from aldus_cli.store.workspace import Workspace

_RUNNING = """
SELECT work.id, record, record.number, started_at FROM work INDEXED BY work_running JOIN record ON record.id = record
WHERE stopped_at IS NULL AND work.deleted_at IS NULL
"""
# The kind of the question about a forgotten one. Each of its values is START/END, so the start tells its entry.
TIMER = "timer"
LONGEST_SITTING = timedelta(hours=12)
_NIGHT, _NIGHTS_SLEEP = (time(2), time(5)), timedelta(hours=6)
_LEAST_GUESS, _MOST_GUESS = timedelta(hours=1), timedelta(hours=10)


def running(vault: Vault) -> list[str]:
    """The UUIDs of the records whose timers run."""
    return [row["record"] for row in vault.rows(_RUNNING)]


def is_forgotten(start: datetime, now: datetime) -> bool:
    """It has run for longer than anyone sits, or through a night's sleep. Both times are in the user's zone."""
    elapsed = now.astimezone(UTC) - start.astimezone(UTC)
    if not _NIGHTS_SLEEP < elapsed <= LONGEST_SITTING:
        return elapsed > LONGEST_SITTING
    dark, dawn = (datetime.combine(now.date(), clock, now.tzinfo) for clock in _NIGHT)
    return start <= dark and dawn <= now


def counted_until(ws: Workspace, start: datetime, now: datetime) -> datetime:
    """A forgotten timer counts until the end of that day's working hours, or for an hour if it began in the night."""
    if not is_forgotten(start, now):
        # The clock may have been set back since the start.
        return max(now, start, key=datetime.timestamp)
    began, closes = start.astimezone(UTC), ws.settings.hours.on(start.weekday())[1]
    evening = datetime.combine(start.date() + timedelta(days=closes == time.min), closes, ws.zone)
    guess = min(evening, began + _MOST_GUESS, now) if start.time() >= _NIGHT[1] else began
    return max(guess, began + _LEAST_GUESS).astimezone(ws.zone)


def left_running(ws: Workspace) -> dict[int, str]:
    """A line about each timer that seems forgotten, by its commitment's id."""
    starts = ((row["number"], codec.instant(row["started_at"], ws.zone)) for row in ws.vault.rows(_RUNNING))
    say = ws.voice()
    return {
        number: say(
            "The timer on {id} has run since {start}, and counts only until {end}. Say when you stopped: "
            "aldus stop {id} --at TIME",
            id=number,
            start=say.when(start),
            end=say.when(counted_until(ws, start, ws.now())),
        )
        for number, start in starts
        if is_forgotten(start, ws.now())
    }


def start_timer(changes: Changes, uuid: str, at: datetime | None = None) -> None:
    changes.insert(m.Work, number=changes.vault.next_number("work"), record=uuid, started_at=at or changes.now)


def stop_timer(ws: Workspace, changes: Changes, uuid: str, at: datetime | None = None) -> None:
    """A forgotten one ends at a guess, and the user is asked."""
    for row in changes.vault.rows(f"{_RUNNING} AND record = ?", [uuid]):
        start, now = codec.instant(row["started_at"], ws.zone), at or changes.now
        stop, is_guess = counted_until(ws, start, now), is_forgotten(start, now)
        changes.update(m.Work, row["id"], stopped_at=stop, guessed=is_guess)
        if is_guess:
            from aldus_cli.store import time_entries

            say, asked = ws.voice(), time_entries.ask(ws, changes, row["number"], start, now)
            if start.date() == now.date():
                told = say("The timer ran all day, so it is counted until {end}.", end=say.when(stop))
            else:
                told = say("The timer ran overnight, so it is counted until {end}.", end=say.when(stop))
            advice = say("To correct that: aldus answer {id} TIME", id=asked.id) if asked else ""
            ws.vault.after_commit(partial(ws.prompts.notice, f"{told} {advice}".strip()))
