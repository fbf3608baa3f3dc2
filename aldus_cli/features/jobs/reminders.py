"""Which reminders are due, in words, and the marks that let `tick` and any number of dashboards send each once."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from aldus_cli.features.commitments import held_time
from aldus_cli.model import alarms, recurrence, reminders
from aldus_cli.model.records import Commitment
from aldus_cli.model.records import CommitmentKind as Kind
from aldus_cli.model.reminders import Cause, Reminder
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import day_of, first_instant
from aldus_cli.model.visibility import ONLOOKER
from aldus_cli.store import agenda, codec, records, state
from aldus_cli.store.workspace import Feature, Workspace
from aldus_cli.text.voice import Voice

_SENT = "reminders sent"
# How late one is still sent, after a sleep. A warning goes stale sooner than what the user asked for.
_KEPT, _WARNING_KEPT = timedelta(days=30), timedelta(hours=12)
_LATE = timedelta(minutes=10)
_SET_BACK = timedelta(hours=1)  # a clock that is corrected by no more than this sends nothing twice
_MOST_LATE, _MOST_NAMED = 2, 5
_MOST_OCCURRENCES = 1000
_DAY = timedelta(days=1)


class Message(NamedTuple):
    keys: tuple[str, ...]
    text: str


class Due(NamedTuple):
    messages: list[Message]
    next_at: datetime | None  # of the first that is still to come, if that is within a day


class _Ring(NamedTuple):
    at: datetime  # in UTC
    key: str
    reminder: Reminder
    occurrence: Commitment


class Reminders(Feature):
    """A message is claimed before it is sent, so that neither a rival nor a kill can send it twice."""

    def due(self) -> Due:
        """One message for each commitment, and one for them all if several were missed."""
        ws = self._ws
        now, say, sent = ws.now().astimezone(UTC), ws.voice(), self._sent()
        found, coming = [], []
        for commitment in records.open_commitments(ws, id=agenda.to_remind_of(ws.vault, ws.now().date(), _KEPT)):
            rings = [ring for ring in _rings(ws, commitment, now) if ring.key not in sent]
            coming += [ring.at for ring in rings if ring.at > now]
            if rung := [ring for ring in rings if ring.at <= now and not _is_paused(ws, ring)]:
                last = max(rung, key=lambda ring: ring.at)
                found.append((last.at, Message(tuple(ring.key for ring in rung), _text(last, now, say))))
        missed = [message for at, message in sorted(found, reverse=True) if now - at > _LATE]
        if len(missed) > _MOST_LATE:
            messages = [_together(missed, say), *(message for at, message in found if now - at <= _LATE)]
        else:
            messages = [message for _, message in found]
        return Due(messages, min(coming, default=None))

    def is_sent(self, key: str) -> bool:
        return key in self._sent()

    def claim(self, message: Message) -> bool:
        """False if another process has any part of it. What is left of it is due the next time."""
        vault, now = self._ws.vault, self._ws.now()
        with vault.transaction():
            # Counted in days that have marks, so that a fast clock does not age the real ones.
            marks = self._sent()
            days = sorted({at[:10] for at in marks.values()})[-_KEPT.days - 2 :]
            sent = {key: at for key, at in marks.items() if at[:10] in days}
            if is_free := sent.keys().isdisjoint(message.keys):
                state.put(vault, _SENT, sent | dict.fromkeys(message.keys, codec.stored(now)))
        return is_free

    def release(self, message: Message) -> None:
        """It could not be sent, and is due again."""
        vault = self._ws.vault
        with vault.transaction():
            sent = state.get(vault, _SENT, {})
            state.put(vault, _SENT, {key: at for key, at in sent.items() if key not in message.keys})

    def _sent(self) -> dict[str, str]:
        """A mark that a fast clock made is dropped, so that its reminder still comes at the real time."""
        vault, latest = self._ws.vault, codec.stored(self._ws.now() + _SET_BACK)
        marks: dict[str, str] = state.get(vault, _SENT, {})
        if any(at > latest for at in marks.values()) and not self._ws.is_clock_behind():
            with vault.transaction():
                marks = {key: at for key, at in state.get(vault, _SENT, {}).items() if at <= latest}
                state.put(vault, _SENT, marks)
        return marks


def _rings(ws: Workspace, commitment: Commitment, now: datetime) -> Iterator[_Ring]:
    # A repeat's reminder may come before its occurrence is opened, under another id.
    name = (commitment.series.first or commitment.uuid) if commitment.series else commitment.id
    for occurrence in _occurrences(ws, commitment):
        for reminder in reminders.all_of(occurrence, ws.settings):
            at = reminders.instant_of(reminder, occurrence, ws.settings)
            about = {Cause.START: reminders.start_of(occurrence), Cause.DEADLINE: occurrence.deadline}
            subject = about.get(reminder.cause)
            if subject is None:
                is_stale = now - at >= _KEPT
            elif isinstance(subject, datetime):
                is_stale = now - subject >= _WARNING_KEPT or (
                    reminder.cause == Cause.START and bool(occurrence.started_at)
                )
            else:
                is_stale = subject < ws.now().date()
            if not is_stale and at - now <= _DAY:
                key = f"{reminder.cause} {name} {codec.stored(subject or reminder.when)}"
                yield _Ring(at, key, reminder, occurrence)


def _occurrences(ws: Workspace, commitment: Commitment) -> Iterator[Commitment]:
    """The open one, and those after it whose reminders may have come: one that is left undone must not silence them."""
    yield commitment
    rule, series, own = commitment.rule, commitment.series, reminders.anchor(commitment)
    if rule is None or series is None or own is None or commitment.kind == Kind.WAIT:
        return
    if rule.from_completion or rule.is_quota:  # the calendar does not say when the next is
        return
    carried = alarms.carried(
        codec.alarms(series.restore["alarms"]) if "alarms" in series.restore else commitment.alarms
    )
    today, lasts = ws.now().date(), max(map(day_of, series.dates.values())) - series.day
    ahead = {0, *((day_of(own) - day_of(when)).days for one in carried if (when := one.when(own, ws.zone)))}
    # Only the days about each distance from today, since a reminder may be a year ahead of a daily repeat.
    for days in sorted(ahead):
        slack = (4 if any(one.months for one in carried) else 1) * _DAY
        wanted = today + days * _DAY
        for later in islice(recurrence.after(rule, series, wanted - slack - lasts), _MOST_OCCURRENCES):
            if later.day > wanted + slack:
                break
            dates = later.resolved(ws.zone)
            occurrence = replace(commitment, **dates, alarms=carried, started_at=None)  # type: ignore[arg-type]
            if first_instant(reminders.anchor(occurrence) or own, ws.zone) > first_instant(own, ws.zone):
                yield occurrence


def _is_paused(ws: Workspace, ring: _Ring) -> bool:
    return held_time.is_paused(ws, ring.occurrence, reminders.anchor(ring.occurrence) or ring.reminder.when)


def _text(ring: _Ring, now: datetime, say: Voice) -> str:
    commitment, cause = ring.occurrence, ring.reminder.cause
    title, start, deadline = title_of(commitment, say), reminders.start_of(commitment), commitment.deadline
    if commitment.kind == Kind.WAIT and cause != Cause.DEADLINE:
        if commitment.waiting_on and ONLOOKER.allows(commitment):
            return say("Time to chase {name}: {title}", name=excerpt(commitment.waiting_on), title=title)
        return say("Time to follow up: {title}", title=title)
    if start and cause != Cause.DEADLINE:
        if now - start > _LATE:
            return say("Was set for {when}: {title}", when=say.near(start), title=title)
        if commitment.travel:
            leaving = f"{alarms.earlier(start, commitment.travel):%H:%M}"
            return say("Leave by {leaving} for {when}: {title}", leaving=leaving, when=say.near(start), title=title)
        return say("Set for {when}: {title}", when=say.near(start), title=title)
    own = reminders.anchor(commitment)
    if deadline and (cause == Cause.DEADLINE or (commitment.kind == Kind.TASK and own == deadline)):
        return say("Due {when}: {title}", when=say.due(deadline, near=True), title=title)
    if own and own != ring.reminder.when and day_of(own) >= say.today:
        return say("Set for {when}: {title}", when=say.near(own), title=title)
    return say("Reminder: {title}", title=title)


def _together(missed: list[Message], say: Voice) -> Message:
    texts = [message.text for message in missed[:_MOST_NAMED]]
    texts += [say("and {n} more; see aldus today", n=more)] if (more := len(missed) - len(texts)) else []
    text = say("{n} reminders were missed: {texts}", n=len(missed), texts=" · ".join(texts))
    return Message(tuple(key for message in missed for key in message.keys), text)


def title_of(commitment: Commitment, say: Voice) -> str:
    """A notification can be seen over a shoulder, or pass through another service."""
    if ONLOOKER.allows(commitment):
        return excerpt(commitment.title, 120)
    return say("private commitment {id}", id=commitment.id)
