"""Answers that need no model: what is due, what is on, who is waited for, and where the time went."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import chain
from typing import TypeVar

from aldus_cli.features.answers import aspects, evidence
from aldus_cli.features.answers.aspects import Asked, Aspect
from aldus_cli.features.calendars import events as calendars
from aldus_cli.features.calendars.results import Event
from aldus_cli.features.commitments import repeats
from aldus_cli.features.planner.planner import Planner
from aldus_cli.features.records import timesheet
from aldus_cli.features.search import query
from aldus_cli.features.search.reply import Reply
from aldus_cli.features.search.search import Searching
from aldus_cli.model.records import Commitment, CommitmentKind, Status
from aldus_cli.model.times import LAST_DAY, day_of, first_instant, last_instant
from aldus_cli.store import agenda, records
from aldus_cli.store.criteria import Not, Span
from aldus_cli.store.workspace import Workspace

T = TypeVar("T")

MOST_LISTED = 20
_MOST_SEARCHED = 60
_AHEAD, _EVENTS_AHEAD = timedelta(days=6), timedelta(days=60)
_OF_THE_BEST = 0.6  # a match that has less of the subject than this, beside the best one, is left out


def offline(ws: Workspace, question: str) -> Reply:
    return of_own_work(ws, question) or evidence.closest(ws, question)


def of_own_work(ws: Workspace, question: str) -> Reply | None:
    """None if it asks for something else, or about something that is not there."""
    asked = aspects.read(question, ws.now(), ws.settings.conventions)
    answering = _Answering(ws, question, asked)
    ways: dict[Aspect | None, Callable[[], Reply | None]] = {
        Aspect.SPENT: answering.spent,
        Aspect.FINISHED: answering.finished,
        Aspect.WAITS: answering.waits,
        Aspect.LATE: answering.late,
        Aspect.NOW: answering.now,
    }
    if asked.aspect is None and not asked.days:
        return None
    return ways.get(asked.aspect, answering.agenda)()


class _Answering:
    def __init__(self, ws: Workspace, question: str, asked: Asked) -> None:
        self._ws, self._question, self._asked, self._say = ws, question, asked, ws.voice()
        self._today = ws.now().date()

    def spent(self) -> Reply | None:
        ws, say, days = self._ws, self._say, self._asked.days
        start, end = (first_instant(days[0], ws.zone), last_instant(days[1], ws.zone)) if days else (None, None)
        entries = timesheet.report(ws, (), start, end).entries
        if self._asked.subject:
            entries = tuple(self._about(entries, lambda entry: f"{entry.title} {entry.project or ''}"))
        if not entries:
            return self._reply(say("No time is logged on that. `aldus time add` logs it afterwards."))
        total = say.minutes(sum(entry.minutes for entry in entries))
        worked = records.find(ws, Commitment, id=[entry.commitment for entry in entries])
        period = say.window(*(days or (entries[0].start.date(), entries[-1].start.date())))
        return self._reply(say("{time} worked, {when}.", time=total, when=period), worked)

    def finished(self) -> Reply | None:
        ws, say = self._ws, self._say
        first, last = self._asked.days or (self._today - _AHEAD, self._today)
        closed = records.find(
            ws, Commitment, closed_at=Span(first_instant(first, ws.zone), last_instant(last, ws.zone))
        )
        done = [one for one in closed if one.status == Status.COMPLETED]
        if self._asked.subject and not (done := self._about(done, _words)):
            return None
        return self._reply(say("Finished, {when}: {n}.", when=say.window(first, last), n=len(done)), done)

    def waits(self) -> Reply:
        say = self._say
        found = records.open_commitments(self._ws, kind=CommitmentKind.WAIT)
        named = self._about(found, _words) if self._asked.subject else []
        found = sorted(named or found, key=_soonest)
        if not found:
            return self._reply(say("You are waiting on nobody."))
        names = say(", ").join(list(dict.fromkeys(one.waiting_on or "?" for one in found))[:MOST_LISTED])
        return self._reply(say("You are waiting on {names}.", names=names), found)

    def late(self) -> Reply | None:
        at_risk = [risk.commitment for risk in Planner(self._ws).today().risks]
        if self._asked.subject and not (at_risk := self._about(at_risk, _words)):
            return self.agenda()
        say = self._say
        text = say("At risk: {n}. `aldus today` says why.", n=len(at_risk))
        return self._reply(text if at_risk else say("Nothing is late or at risk."), at_risk)

    def now(self) -> Reply:
        now = Planner(self._ws).now()
        if now.commitment is None:
            return self._reply(now.reason)
        return self._reply(
            self._say("{title}: {reason}", title=now.commitment.title, reason=now.reason), [now.commitment]
        )

    def agenda(self) -> Reply | None:
        asked, say = self._asked, self._say
        if asked.subject:
            work, events = self._on(*asked.days) if asked.days else (self._searched(), self._coming())
            if found := self._either(work, events) or self._either(self._searched(), self._coming()):
                return self._named(found)
            if not (asked.days and asked.aspect):
                return None
        first, last = asked.days or (self._today, self._today + _AHEAD)
        work, events = self._on(first, last)
        when = say.window(first, last)
        if asked.aspect == Aspect.DUE:
            due = [one for one in work if one.deadline and day_of(one.deadline) <= last and not one.waiting_on]
            return self._reply(
                say("Due, {when}: {n}." if due else "Nothing is due, {when}.", when=when, n=len(due)), due
            )
        if asked.aspect in (Aspect.MEETINGS, Aspect.FREE):
            work = [
                one for one in work if one.fixed_at or one.kind in (CommitmentKind.APPOINTMENT, CommitmentKind.AWAY)
            ]
        count = len(work) + len(events)
        text = say.count(count, "{when} has {n} thing.", "{when} has {n} things.", when=when)
        return self._reply(text if count else say("Nothing is set for {when}.", when=when), work, events)

    def _named(self, found: Sequence[Commitment | Event]) -> Reply:
        say = self._say
        work = sorted((one for one in found if isinstance(one, Commitment)), key=_soonest)
        # Of an event that repeats, the next is meant.
        events = list({one.title: one for one in reversed(found) if isinstance(one, Event)}.values())[::-1]
        if len(work) + len(events) > 1:
            return self._reply(say("{n} things fit that.", n=len(work) + len(events)), work, events)
        if events:
            return self._reply(
                say("{title}: {reason}", title=events[0].title, reason=say.when(events[0].start)), (), events
            )
        one = work[0]
        due = say("by {when}", when=say.due(one.deadline)) if one.deadline else ""
        when = say(", ").join(filter(None, [say.window(one.window_start, one.window_end), due])) or say("no date")
        return self._reply(say("{title}: {reason}", title=one.title, reason=when), work)

    def _on(self, first: date, last: date) -> tuple[list[Commitment], list[Event]]:
        """Later occurrences of a repeat count, and so does whatever was left over, if today is among the days."""
        ws, near = self._ws, Span(before=agenda.surely_after(last))
        found = {
            one.id: one
            for field in ("deadline", "window_start", "follow_up")
            for one in records.open_commitments(ws, **{field: near})
        }
        since = date.min if first <= self._today <= last else first
        work = [one for one in found.values() if _falls_in(one, since, last)]
        for one in records.open_commitments(ws, id=list(found.keys() - {one.id for one in work}), rule=Not(None)):
            work += [replace(one, **dates) for dates in repeats.later_dates(one, first, last, ws.zone)[:1]]  # type: ignore[arg-type]
        return sorted(work, key=_soonest), calendars.events(ws, first, min(last, first + _EVENTS_AHEAD))

    def _coming(self) -> list[Event]:
        now, zone = self._ws.now().astimezone(UTC), self._ws.zone
        events = calendars.events(self._ws, self._today, self._today + _EVENTS_AHEAD)
        return [event for event in events if last_instant(event.end, zone) > now]

    def _searched(self) -> list[Commitment]:
        if not agenda.is_long(self._ws.vault):
            return records.open_commitments(self._ws)
        hits = Searching(self._ws).search(self._asked.words, _MOST_SEARCHED)
        return records.open_commitments(self._ws, id=[hit.id for hit in hits])

    def _either(self, work: Sequence[Commitment], events: Sequence[Event]) -> list[Commitment | Event]:
        return self._about(chain[Commitment | Event](work, events), _words)

    def _about(self, among: Iterable[T], words: Callable[[T], str]) -> list[T]:
        subject = self._asked.subject
        terms = ((one, {term for term, _ in query.weighted(words(one))}) for one in among)
        scored = [(sum(weight for term, weight in subject.items() if term in own), one) for one, own in terms]
        best = max((score for score, _ in scored), default=0)
        least = min(1, max(subject.values()))
        return [one for score, one in scored if score >= max(best * _OF_THE_BEST, least)]

    def _reply(self, text: str, work: Sequence[Commitment] = (), events: Sequence[Event] = ()) -> Reply:
        if max(len(work), len(events)) > MOST_LISTED:
            say = self._say
            text += " " + say("Here are the first {n}.", n=MOST_LISTED)
        shown = tuple(work[:MOST_LISTED])
        cited = tuple(one.id or 0 for one in shown)
        return Reply(self._question, text, cited, shown, events=tuple(events[:MOST_LISTED]))


def _words(one: Commitment | Event) -> str:
    if isinstance(one, Event):
        return " ".join([one.title, *one.attendees])
    return " ".join([one.title, one.project or "", one.waiting_on or "", *one.people, *one.tags])


def _falls_in(one: Commitment, first: date, last: date) -> bool:
    if one.kind == CommitmentKind.WAIT and not (one.deadline or one.window_start):
        return one.follow_up is not None and first <= one.follow_up <= last
    start, end = one.window_start, one.window_end or one.window_start
    is_set = start is not None and end is not None and day_of(start) <= last and day_of(end) >= first
    return is_set or (one.deadline is not None and first <= day_of(one.deadline) <= last)


def _soonest(one: Commitment) -> tuple[date, str]:
    when = one.deadline or one.window_start or one.follow_up or LAST_DAY
    return day_of(when), f"{when:%H:%M}" if isinstance(when, datetime) else "~"
