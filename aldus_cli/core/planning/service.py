"""The day, ordered by dates and importance."""

from datetime import UTC, datetime, time, timedelta

from aldus_cli.core.domain.records import Commitment, Status
from aldus_cli.core.domain.times import day_of, first_instant, last_instant
from aldus_cli.core.planning.views import Day, Entry, Now, Risk
from aldus_cli.core.records import store
from aldus_cli.core.workspace import Feature

DEFAULT_MINUTES = 30
_END_OF_WORK = time(18)
_NEVER = datetime.max.replace(tzinfo=UTC)


class Planner(Feature):
    def today(self) -> Day:
        now, say = self._ws.now(), self._ws.voice()
        commitments = sorted(store.open_commitments(self._ws), key=self._order)
        timeline = sorted(filter(None, map(self._entry, commitments)), key=lambda entry: entry.start)
        placed = {entry.commitment for entry in timeline}
        missed = (c for c in commitments if c.status == Status.RISK)
        left = datetime.combine(now.date(), _END_OF_WORK, now.tzinfo) - now
        return Day(
            date=now.date(),
            now=self._now(commitments),
            timeline=tuple(timeline),
            risks=tuple(Risk(c, say("was due {when}", when=say.when(c.deadline))) for c in missed if c.deadline),
            unscheduled=tuple(c for c in commitments if c not in placed),
            capacity_minutes=max(left // timedelta(minutes=1), 0),
            planned_minutes=sum((entry.end - entry.start) // timedelta(minutes=1) for entry in timeline),
        )

    def now(self) -> Now:
        return self.today().now

    def _entry(self, commitment: Commitment) -> Entry | None:
        start = commitment.window_start
        if not isinstance(start, datetime) or day_of(start) != self._ws.now().date():
            return None
        end = start + timedelta(minutes=commitment.minutes or DEFAULT_MINUTES)
        return Entry(start, end, self._ws.voice()("you set this time"), commitment)

    def _order(self, commitment: Commitment) -> tuple[bool, bool, datetime, int]:
        zone, start = self._ws.zone, commitment.window_start
        ends = [last_instant(when, zone) for when in (commitment.deadline, commitment.window_end or start) if when]
        waits = start is not None and first_instant(start, zone) > self._ws.now()
        return not commitment.started_at, waits, min(ends, default=_NEVER), -commitment.importance

    def _now(self, ordered: list[Commitment]) -> Now:
        say = self._ws.voice()
        if not ordered:
            return Now(None, say("Nothing is open."))
        first = ordered[0]
        if first.started_at:
            return Now(first, say("you started it"))
        if first.deadline:
            return Now(first, say("its deadline, {when}, comes first", when=say.when(first.deadline)))
        if first.window_start:
            return Now(first, say("it is set for {when}", when=say.window(first.window_start, first.window_end)))
        return Now(first, say("nothing more pressing is open"))
