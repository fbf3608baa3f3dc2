"""What cron runs: send reminders, refresh calendars, make the morning plan."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta

from filelock import FileLock, Timeout

from aldus_cli.features.calendars.calendars import Calendar, Calendars
from aldus_cli.features.jobs.notifications import send
from aldus_cli.features.jobs.reminders import Message, Reminders, title_of
from aldus_cli.features.jobs.suggestions import suggest
from aldus_cli.features.llm import policy
from aldus_cli.features.planner.planner import Planner, announce_plan
from aldus_cli.features.planner.results import Day
from aldus_cli.features.search.embedding_model import ModelUnusable
from aldus_cli.features.search.semantic import Semantic
from aldus_cli.model.errors import AldusError, Refused
from aldus_cli.model.records import CommitmentKind
from aldus_cli.model.results import NOT_IN_JSON, Result
from aldus_cli.store import actions, mirror, state, visibility
from aldus_cli.store.backups import local_copies
from aldus_cli.store.erasure import notes, scrub
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.voice import Voice

_REFRESH_EVERY = timedelta(minutes=30)
# The next tick must not find this one still at work.
_ENRICHING_SECONDS = 60
_MORNING, _LONG_GAP = "morning plan", timedelta(days=31)


@dataclass(frozen=True)
class Tick(Result):
    ran: bool = True  # false when another tick was at work
    planned: bool = False  # the morning plan was made by this one
    reminders: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()  # in none of the user's words
    # When the next reminder is due, if that is within a day.
    next_at: datetime | None = field(default=None, metadata=NOT_IN_JSON)


def tick(ws: Workspace) -> Tick:
    """Reminders come first, and outside the lock, so that no slow feed or model can make one late."""
    due = Reminders(ws).due()
    sent, problems = _deliver(ws, due.messages)
    try:
        with FileLock(ws.settings.data_dir / "vault.tick.lock", timeout=0, mode=0o600):
            rest = _upkeep(ws)
    except Timeout:
        rest = Tick(ran=False)
    return replace(
        rest,
        reminders=(*sent, *rest.reminders),
        problems=tuple(dict.fromkeys((*problems, *rest.problems))),
        next_at=ws.now() if len(sent) < len(due.messages) else due.next_at,
    )


def _deliver(ws: Workspace, messages: Iterable[Message]) -> tuple[list[str], list[str]]:
    """The texts that were sent, and why the others were not."""
    reminders, sent = Reminders(ws), list[str]()
    for message in filter(reminders.claim, messages):
        try:
            send(ws.settings, "Aldus", message.text)
        except Refused as error:
            reminders.release(message)
            return sent, [str(error)]
        sent.append(message.text)
    return sent, []


def _upkeep(ws: Workspace) -> Tick:
    now, failed = ws.now(), any(calendar.error for calendar in _refreshed(ws))
    is_morning = now.time() >= ws.settings.plan_at
    last = date.fromisoformat(state.get(ws.vault, _MORNING, str(date.min)))
    planned = is_morning and last != now.date()
    actions.drop_proposed_ahead(ws)
    is_untold = planned or (is_morning and not Reminders(ws).is_sent(f"day {now.date()}"))
    day = Planner(ws).today() if is_untold else None
    if planned:
        # After a long gap the clock may be wrong, and what goes by age can wait for one more morning.
        if last == date.min or now.date() - last <= _LONG_GAP:
            suggest(ws)
            scrub.expire(ws, notes.finish)
        state.put(ws.vault, _MORNING, now.date())
        announce_plan(ws)
    sent, problems = _deliver(ws, _summary(day, ws.voice()) if day else ())
    problems += ["A calendar could not be refreshed; `aldus calendar list` says why."] if failed else []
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


def _summary(day: Day, say: Voice) -> list[Message]:
    """Three lines: how full the day is, what comes first, and what needs a decision. No event is named."""
    if not (day.capacity_minutes and (day.risks or day.overflow or day.planned_minutes)):
        return []
    return [Message((f"day {day.date}",), "\n".join((_load(day, say), _first(day, say), _trouble(day, say))))]


def _load(day: Day, say: Voice) -> str:
    ahead = [entry for entry in day.timeline if entry.end > day.at]
    work = [entry for entry in ahead if entry.commitment and entry.commitment.kind == CommitmentKind.TASK]
    tasks = len({entry.commitment.id for entry in work if entry.commitment})
    meetings = sum(not entry.commitment or entry.commitment.kind == CommitmentKind.APPOINTMENT for entry in ahead)
    length = say.minutes(round(sum(entry.end.timestamp() - entry.start.timestamp() for entry in work) / 60))
    parts = [say.count(tasks, "{n} task ({length})", "{n} tasks ({length})", length=length)] if tasks else []
    parts += [say.count(meetings, "{n} meeting", "{n} meetings")] if meetings else []
    if not parts:
        return say("Today: nothing is planned.")
    start, end = min(entry.start for entry in ahead), max(entry.end for entry in ahead)
    return say(
        "Today: {load}, from {start} to {end}.", load=say(", ").join(parts), start=f"{start:%H:%M}", end=f"{end:%H:%M}"
    )


def _first(day: Day, say: Voice) -> str:
    first = day.now.commitment
    return say("First: {title}", title=title_of(first, say)) if first else say("See the day: aldus today")


def _trouble(day: Day, say: Voice) -> str:
    troubled = list({one.id: one for one in (*(risk.commitment for risk in day.risks), *day.overflow)}.values())
    if not troubled:
        return say("Nothing is at risk.")
    title = title_of(troubled[0], say)
    line = say("At risk: {title}", title=title) if day.risks else say("No room today: {title}", title=title)
    return say("{line}, and {n} more: aldus today", line=line, n=len(troubled) - 1) if troubled[1:] else line
