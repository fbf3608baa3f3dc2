"""Time worked, as entries and as totals that can be invoiced.

Every minute is counted once: one in which several timers ran is shared among them. Minutes are whole and hours are
rounded together, so that the rows add up to the total however they are grouped.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import pairwise
from typing import Literal, TypeVar

from aldus_cli.features.commitments import entries, stretches
from aldus_cli.features.commitments.stretches import instant, minute
from aldus_cli.features.records import filters
from aldus_cli.features.records.sight import Sight
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Commitment
from aldus_cli.model.results import Result
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import When, first_instant, last_instant
from aldus_cli.store import records, time_entries
from aldus_cli.store.time_entries import Spell
from aldus_cli.store.workspace import Feature, Workspace

Grouping = Literal["project", "commitment", "day"]


@dataclass(frozen=True, kw_only=True)
class TimeEntry(Result):
    id: int
    commitment: int
    title: str
    project: str | None
    start: datetime
    end: datetime  # of a timer that runs, as far as it counts
    minutes: int
    hours: float = 0.0
    running: bool
    guessed: bool  # its timer was forgotten, and nobody has said when the work ended
    shared: bool  # another timer ran with it, so it counts for less than its length


@dataclass(frozen=True, kw_only=True)
class TimeTotal(Result):
    project: str | None = None
    commitment: int | None = None
    title: str | None = None
    day: date | None = None
    minutes: int = 0
    hours: float = 0.0


@dataclass(frozen=True, kw_only=True)
class TimeReport(Result):
    start: datetime | None
    end: datetime | None
    by: str | None
    entries: tuple[TimeEntry, ...]
    totals: tuple[TimeTotal, ...]
    total_minutes: int
    total_hours: float


Counted = TypeVar("Counted", TimeEntry, TimeTotal)


class Timesheet(Feature):
    def report(
        self, *terms: str, first: str | When | None = None, last: str | When | None = None, by: Grouping | None = None
    ) -> TimeReport:
        """Time worked on open and closed commitments that match the filter, from `first` to `last` inclusive."""
        days = [(key.lower(), when) for key, colon, when in (term.partition(":") for term in terms) if colon]
        for key, when in days:
            first, last = when if key in ("from", "on") else first, when if key in ("to", "on") else last
        rest = [term for term in terms if not term.lower().startswith(("from:", "to:", "on:"))]
        return report(self._ws, rest, *_period(self._ws, first, last), by)

    def add(self, id: int, length: str | int, *, at: str | When | None = None) -> TimeEntry:
        """Log time on a commitment. `at` is its start, or a day or part of one in which to find a free stretch."""
        with self._ws.change("logged time on") as changes:
            [commitment] = records.get_all(self._ws, [id], Commitment)
            return self._entry(entries.add(self._ws, changes, commitment, length, at))

    def edit(
        self,
        entry: int,
        *,
        start: str | When | None = None,
        end: str | When | None = None,
        minutes: str | int | None = None,
        at: str | When | None = None,
        commitment: int | None = None,
    ) -> TimeEntry:
        """Correct an entry. A time with no day is on the entry's own day, and `at` moves it whole."""
        ws = self._ws
        with ws.change("corrected time on") as changes:
            changes.reason = f"entry {entry}"
            owner = None if commitment is None else records.get_all(ws, [commitment], Commitment)[0]
            old = time_entries.get(ws, entry)
            entries.edit(ws, changes, old, start=start, end=end, length=minutes, at=at, commitment=owner)
            return self._entry(entry)

    def delete(self, *ids: int) -> list[TimeEntry]:
        """Delete entries by their own ids. Returns them as they were."""
        with self._ws.change("deleted time on") as changes:
            gone = [self._entry(number) for number in dict.fromkeys(ids)]
            for one in gone:
                entries.delete(changes, time_entries.get(self._ws, one.id))
            return gone

    def _entry(self, number: int) -> TimeEntry:
        spell = time_entries.get(self._ws, number)
        around = report(self._ws, (), spell.start, instant(self._ws, minute(spell.end) + 1))
        return _with_hours([one for one in around.entries if one.id == number])[0]


def report(
    ws: Workspace, terms: Sequence[str], start: datetime | None, end: datetime | None, by: Grouping | None = None
) -> TimeReport:
    """An entry that crosses `start` or `end` is cut there. What the actor may not see has no bearing on the rest."""
    if by not in (None, "project", "commitment", "day"):
        raise InvalidInput(f"Time is totalled by project, commitment or day, not by “{excerpt(str(by))}”.")
    with ws.vault.snapshot():
        # Whole days are read, so that a shared minute goes to the same entry whatever the period.
        days = (
            start and first_instant(start.astimezone(ws.zone).date(), ws.zone),
            end and last_instant(end.astimezone(ws.zone).date(), ws.zone),
        )
        spells = time_entries.touching(ws, *days)
        lines = _lines(ws, {spell.commitment for spell in spells})
        wanted = _wanted(ws, terms, lines)
    spells = [spell for spell in spells if spell.commitment in lines]
    opens, closes = minute(start) if start else 0, minute(end) if end else 2**40
    shares = _shares(ws, spells, opens, closes)
    listed, totals, latest = [], Counter[tuple[object, ...]](), dict[tuple[object, ...], TimeTotal]()
    for spell in spells:
        first, last = max(minute(spell.start), opens), min(minute(spell.end), closes)
        if spell.commitment not in wanted or not (first < last or opens <= minute(spell.start) < closes):
            continue
        line, minutes = lines[spell.commitment], shares[spell.uuid].total()
        project = _project(line)
        listed.append(
            TimeEntry(
                id=spell.number,
                commitment=spell.commitment,
                title=line[0].title,
                project=project,
                start=instant(ws, first),
                end=instant(ws, last),
                minutes=minutes,
                running=spell.is_running,
                guessed=spell.is_guess,
                shared=minutes < last - first,
            )
        )
        for day, share in shares[spell.uuid].items() if by else ():
            key, row = _group(by, line, day)
            totals[key], latest[key] = totals[key] + share, row
    rows = [replace(latest[key], minutes=minutes) for key, minutes in totals.items() if minutes]
    rows.sort(key=lambda row: (row.day or date.min, row.project is None, (row.project or "").casefold()))
    total = sum(entry.minutes for entry in listed)
    return TimeReport(
        start=start and start.astimezone(ws.zone),
        end=end and end.astimezone(ws.zone),
        by=by,
        entries=tuple(_with_hours(listed)),
        totals=tuple(_with_hours(rows)),
        total_minutes=total,
        total_hours=round(total / 60, 2),
    )


def _period(
    ws: Workspace, first: str | When | None, last: str | When | None
) -> tuple[datetime | None, datetime | None]:
    start = None if first is None else first_instant(stretches.read(ws, first).start, ws.zone)
    if last is None:
        return start, None
    readings = (stretches.read(ws, last, forwards=forwards) for forwards in (False, True))
    behind, ahead = (last_instant(one.end or one.start, ws.zone) for one in readings)
    # On a Wednesday, "from monday to friday" ends two days ahead.
    end = ahead if (behind <= start if start else abs(ahead - ws.now()) < abs(behind - ws.now())) else behind
    if start and end <= start:
        raise InvalidInput(f"The period ends ({excerpt(str(last))}) before it starts ({excerpt(str(first))}).")
    return start, end


def _lines(ws: Workspace, numbers: set[int]) -> dict[int, list[Commitment]]:
    """Each commitment that the actor may see, and then those that it is a step of, outwards."""
    known, asked, missing, audience = dict[int | None, Commitment](), set[int](), numbers, ws.audience()
    while missing:
        found = [one for one in records.find(ws, Commitment, id=list(missing)) if audience.allows(one)]
        known |= {one.id: one for one in found}
        asked |= missing
        missing = {one.parent for one in found if one.parent} - asked
    lines = {number: [known[number]] for number in numbers if number in known}
    for line in lines.values():
        while (parent := known.get(line[-1].parent)) and parent not in line:
            line.append(parent)
    return lines


def _wanted(ws: Workspace, terms: Sequence[str], lines: dict[int, list[Commitment]]) -> set[int]:
    """A step is matched with the project, tags and words of what it is part of. An id takes in a whole repeat."""
    ids = [term for term in terms if term.removeprefix("#").isdecimal() and len(term) < 19]
    numbers = [int(term.removeprefix("#")) for term in ids]
    for number in numbers if ws.is_veiled else ():
        Sight(ws).get(number)
    named = {_series(one) for one in records.get_all(ws, numbers, Commitment)}
    matches = filters.parse(ws, [term for term in terms if term not in ids]).matches

    def whole(line: list[Commitment]) -> Commitment:
        tags = tuple(tag for one in line for tag in one.tags)
        return replace(line[0], text=" ".join(one.text for one in line), tags=tags, project=_project(line))

    return {
        number
        for number, line in lines.items()
        if (not named or named.intersection(map(_series, line))) and (not terms or matches(whole(line)))
    }


def _series(commitment: Commitment) -> str:
    return (commitment.series and commitment.series.first) or commitment.uuid


def _project(line: list[Commitment]) -> str | None:
    return next((one.project for one in line if one.project), None)


def _group(by: Grouping | None, line: list[Commitment], day: date) -> tuple[tuple[object, ...], TimeTotal]:
    whole, project = line[-1], _project(line)
    if by == "commitment":
        return (project, _series(whole)), TimeTotal(project=project, commitment=whole.id, title=whole.title)
    return ((day,), TimeTotal(day=day)) if by == "day" else ((project,), TimeTotal(project=project))


def _shares(ws: Workspace, spells: list[Spell], opens: int, closes: int) -> dict[str, Counter[date]]:
    """Each entry's minutes between `opens` and `closes`, by day. Entries that overlap take the minutes in turn."""
    shares: dict[str, Counter[date]] = defaultdict(Counter)
    edges: dict[int, list[str]] = defaultdict(list)
    for spell in spells:
        if minute(spell.start) < minute(spell.end):
            edges[minute(spell.start)].append(spell.uuid)
            edges[minute(spell.end)].append(spell.uuid)
    active: list[str] = []
    for edge, following in pairwise(sorted(edges)):
        for uuid in edges[edge]:
            active.remove(uuid) if uuid in active else active.append(uuid)
        for day, first, last in _by_day(ws, max(edge, opens), min(following, closes)) if active else ():
            for turn, uuid in enumerate(active):
                shares[uuid][day] += len(range(first + (turn - first) % len(active), last, len(active)))
    return shares


def _by_day(ws: Workspace, first: int, last: int) -> Iterator[tuple[date, int, int]]:
    while first < last:
        day = instant(ws, first).date()
        midnight = max(minute(last_instant(day, ws.zone)), first + 1)
        yield day, first, min(midnight, last)
        first = midnight


def _with_hours(rows: list[Counted]) -> list[Counted]:
    """To two places. Those nearest to the next hundredth are rounded up, until they add up to the rounded total."""
    parts = [divmod(row.minutes * 100, 60) for row in rows]
    spare = round(sum(rest for _, rest in parts) / 60)
    raised = set(sorted(range(len(rows)), key=lambda at: -parts[at][1])[:spare])
    return [replace(row, hours=(parts[at][0] + (at in raised)) / 100) for at, row in enumerate(rows)]
