"""What cron runs: refresh calendars, make the morning plan, send reminders.

A reminder goes through the configured command, or as a desktop notification. Its text is only ever data.
"""

import html
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from filelock import FileLock, Timeout

from aldus_cli.features.calendars.calendars import Calendar, Calendars
from aldus_cli.features.commitments import entries, repeats
from aldus_cli.features.jobs.schedulers import EVERY_MINUTES
from aldus_cli.features.jobs.suggestions import suggest
from aldus_cli.features.llm import policy
from aldus_cli.features.planner.planner import Planner, announce_plan
from aldus_cli.features.planner.results import Day
from aldus_cli.features.search.embedding_model import ModelUnusable
from aldus_cli.features.search.semantic import Semantic
from aldus_cli.model.errors import AldusError, Refused
from aldus_cli.model.records import Commitment
from aldus_cli.model.results import Result
from aldus_cli.model.settings import Settings
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import When, day_of, last_instant
from aldus_cli.model.visibility import ONLOOKER
from aldus_cli.store import codec, mirror, records, state, visibility
from aldus_cli.store.backups import local_copies
from aldus_cli.store.criteria import Span
from aldus_cli.store.erasure import notes, scrub
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.voice import Voice

_TIMEOUT_SECONDS = 15
_APPLESCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")

_REFRESH_EVERY = timedelta(minutes=30)
_BEFORE_A_DEADLINE = timedelta(hours=1)
# After a long sleep, a reminder this late is still sent. Older ones are left to the day's risks.
_TOO_LATE = timedelta(hours=12)
_REMEMBERED_FOR = timedelta(days=7)
# The next tick must not find this one still at work.
_ENRICHING_SECONDS = 60
_SENT, _MORNING = "reminders sent", "morning plan"


def send(settings: Settings, title: str, text: str) -> None:
    """A failure's message holds nothing of the text, since it is kept outside the vault."""
    text = "".join(character if character.isprintable() else " " for character in text)
    if settings.notify_command:
        _run(settings.notify_command, title, text)
    elif sys.platform == "darwin":
        _run(["osascript", *(word for line in _APPLESCRIPT for word in ("-e", line))], title, text)
    else:
        _over_the_bus(settings.bus_address, title, text)


def _run(command: Sequence[str], title: str, text: str) -> None:
    quiet = subprocess.DEVNULL
    try:
        done = subprocess.run(
            [*command, title, text],
            input=f"{text}\n".encode(),
            stdout=quiet,
            stderr=quiet,
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except OSError as error:
        raise Refused(f"Cannot run {command[0]} to send a reminder: {error.strerror}. Give its full path.") from None
    except subprocess.TimeoutExpired:
        raise Refused(f"{command[0]} took over {_TIMEOUT_SECONDS} seconds to send a reminder.") from None
    if done.returncode:
        raise Refused(f"{command[0]} ended with status {done.returncode} while sending a reminder.")


def _over_the_bus(address: str | None, title: str, text: str) -> None:
    try:
        from jeepney import DBusAddress, new_method_call
        from jeepney.io.blocking import open_dbus_connection
        from jeepney.wrappers import unwrap_msg

        name = "org.freedesktop.Notifications"
        desktop = DBusAddress("/org/freedesktop/Notifications", name, name)
        # Notification servers read the body as markup.
        body: tuple[object, ...] = ("Aldus", 0, "", title, html.escape(text, quote=False), [], {}, -1)
        with open_dbus_connection(address or "SESSION") as bus:
            unwrap_msg(bus.send_and_get_reply(new_method_call(desktop, "Notify", "susssasa{sv}i", body), timeout=5))
    except Exception:  # noqa: BLE001 (no bus, no server and no jeepney all mean the same to the user)
        raise Refused("No desktop takes notifications here. Name a sender: aldus config set notify_command") from None


class Reminder(NamedTuple):
    key: str
    text: str


@dataclass(frozen=True)
class Tick(Result):
    ran: bool = True  # false when another tick was at work
    planned: bool = False  # the morning plan was made by this one
    reminders: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()  # in none of the user's words


def tick(ws: Workspace) -> Tick:
    try:
        with FileLock(ws.settings.data_dir / "vault.tick.lock", timeout=0, mode=0o600):
            return _tick(ws)
    except Timeout:
        return Tick(ran=False)


def _tick(ws: Workspace) -> Tick:
    now, failed = ws.now(), any(calendar.error for calendar in _refreshed(ws))
    problems = ["A calendar could not be refreshed; `aldus calendar list` says why."] if failed else []
    is_morning = now.time() >= ws.settings.plan_at
    planned = is_morning and state.get(ws.vault, _MORNING) != str(now.date())
    repeats.replace_missed(ws)
    entries.ask_about_forgotten(ws)
    day = Planner(ws).today() if is_morning else None
    if planned:
        suggest(ws)
        scrub.expire(ws, notes.finish)
        state.put(ws.vault, _MORNING, now.date())
        announce_plan(ws)
    sent: list[str] = []
    try:
        for reminder in _due(ws, day):
            sent += [reminder.text] if _send_once(ws, reminder) else []
    except Refused as error:
        problems.append(str(error))
    problems += _mirror_problems(ws)
    try:
        Semantic(ws).catch_up()
    except ModelUnusable:
        problems.append("The search model cannot be used; `aldus semantic` says why.")
    return Tick(True, planned, tuple(sent), (*problems, *_copy_problems(ws), *_model_problems(ws)))


def _model_problems(ws: Workspace) -> list[str]:
    """Only what has failed for good, since cron mails whatever is said."""
    if not policy.load(ws.vault).is_on:
        return []
    from aldus_cli.features.llm.enrichment import Worker

    done = Worker(ws).run(seconds=_ENRICHING_SECONDS)
    has_failed = any(one.status == "failed" and one.outcome in done.outcomes for one in done.backlog)
    return ["A model could not read an input; `aldus model` says why."] if has_failed else []


def _mirror_problems(ws: Workspace) -> list[str]:
    """A broken note is left to `doctor`, or cron would mail about it at every tick."""
    if not mirror.folder(ws):
        return []
    from aldus_cli.features.notes.mirror import Mirror

    try:
        Mirror(ws).keep_current()
    except AldusError:
        return ["The mirror could not be brought up to date; `aldus mirror` says why."]
    return []


def _copy_problems(ws: Workspace) -> list[str]:
    try:
        local_copies.keep_daily(ws)
    except AldusError:
        return ["The daily copy could not be made. Check the disk's free space, and run `aldus doctor`."]
    return []


def _refreshed(ws: Workspace) -> list[Calendar]:
    return Calendars(ws).refresh(older_than=_REFRESH_EVERY) if visibility.is_granted(ws.vault, "calendar.read") else []


def _send_once(ws: Workspace, reminder: Reminder) -> bool:
    """It is marked as sent first, so a kill cannot send it twice. A failure unmarks it for the next tick."""
    oldest = codec.stored(ws.now() - _REMEMBERED_FOR)
    before = {key: at for key, at in state.get(ws.vault, _SENT, {}).items() if at > oldest}
    if reminder.key in before:
        return False
    state.put(ws.vault, _SENT, before | {reminder.key: codec.stored(ws.now())})
    try:
        send(ws.settings, "Aldus", reminder.text)
    except Refused:
        state.put(ws.vault, _SENT, before)
        raise
    return True


def _due(ws: Workspace, day: Day | None) -> Iterator[Reminder]:
    now, say = ws.now(), ws.voice()
    lead = timedelta(minutes=max(ws.settings.remind_minutes, EVERY_MINUTES - 1))
    soon = Span(before=now.date() + timedelta(days=3))
    near = [*records.open_commitments(ws, deadline=soon), *records.open_commitments(ws, window_start=soon)]
    for _, commitment in sorted({one.id or 0: one for one in near}.items()):
        title, start, deadline = _title(commitment, say), commitment.fixed_at, commitment.deadline
        if commitment.snoozed_until:
            continue
        if start and not commitment.started_at and -_TOO_LATE < last_instant(start, ws.zone) - now <= lead:
            yield Reminder(
                f"at {commitment.id} {codec.stored(start)}",
                say(
                    "Was set for {when}: {title}" if start < now - lead else "Set for {when}: {title}",
                    when=say.near(start),
                    title=title,
                ),
            )
        if deadline and not commitment.nesting.shares_deadline and _is_near(ws, deadline, is_morning=day is not None):
            yield Reminder(
                f"by {commitment.id} {codec.stored(deadline)}",
                say("Due {when}: {title}", when=say.due(deadline, near=True), title=title),
            )
    if day and day.capacity_minutes and (day.risks or day.planned_minutes):
        summary = say("Today: {n} planned, {risks} at risk.", n=len(day.core) + len(day.optional), risks=len(day.risks))
        yield Reminder(f"day {day.date}", f"{summary} {_first(day, say)}")


def _first(day: Day, say: Voice) -> str:
    return say("First: {title}", title=_title(day.now.commitment, say)) if day.now.commitment else ""


def _is_near(ws: Workspace, deadline: When, *, is_morning: bool) -> bool:
    if isinstance(deadline, datetime):
        return -_TOO_LATE < last_instant(deadline, ws.zone) - ws.now() <= _BEFORE_A_DEADLINE
    return is_morning and deadline == day_of(ws.now())


def _title(commitment: Commitment, say: Voice) -> str:
    """A notification can be seen over a shoulder, or pass through another service."""
    return (
        excerpt(commitment.title, 120)
        if ONLOOKER.allows(commitment)
        else say("private commitment {id}", id=commitment.id)
    )
