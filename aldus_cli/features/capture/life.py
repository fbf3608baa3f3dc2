"""The vault as the reader sees it: open work, meetings and people, each read only when it is asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import cached_property

from aldus_cli.model.records import CommitmentKind
from aldus_cli.model.times import day_of
from aldus_cli.store import codec, open_work, people, records
from aldus_cli.store.database import Row
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.reading import Life, Meeting, Open
from aldus_cli.text.sameness import telling_words

_LONGEST_TEXT = 400
_LATE = timedelta(minutes=1)


def as_when_typed(ws: Workspace, at: datetime) -> Workspace:
    """With the clock at that time, for what was sealed or left by a crash."""
    return replace(ws, settings=replace(ws.settings, clock=lambda: at)) if ws.now() - at > _LATE else ws


class VaultLife(Life):
    """As it was `at` that time: work that has come since, such as a repeat's next occurrence, cannot be meant."""

    def __init__(self, ws: Workspace, at: datetime) -> None:
        self._ws = as_when_typed(ws, at)
        self._made_by = None if self._ws is ws else codec.stored(at)
        self._like: dict[str, list[Open]] = {}

    def work_like(self, text: str) -> Sequence[Open]:
        if self._all is not None:
            return self._all
        if (text := text[:_LONGEST_TEXT]) not in self._like:
            self._like[text] = self._loaded(open_work.sharing(self._ws, telling_words(text), text))
        return self._like[text]

    def set_for(self, first: date, last: date) -> Sequence[Open]:
        def is_then(one: Open) -> bool:
            is_set = one.start and day_of(one.start) <= last and first <= day_of(one.end or one.start)
            return bool(is_set or (one.deadline and first <= day_of(one.deadline) <= last))

        near = (
            self._loaded(open_work.about(self._ws.vault, first, last, self._ws.now().date()))
            if self._all is None
            else self._all
        )
        return list(filter(is_then, near))

    def numbered(self, number: int) -> Open | None:
        return next(iter(self._loaded([number])), None)

    def meetings(self) -> Sequence[Meeting]:
        return self._meetings

    def people(self) -> Sequence[str]:
        return [name for one in people.known(self._ws.vault).people for name in (one.name, *one.aliases)]

    @cached_property
    def _all(self) -> list[Open] | None:
        numbers = open_work.all_if_few(self._ws.vault)
        return None if numbers is None else self._loaded(numbers)

    @cached_property
    def _meetings(self) -> list[Meeting]:
        from aldus_cli.features.calendars import events

        today = self._ws.now().date()
        return [
            Meeting(one.title, one.start, one.end, one.calendar or "", one.uid or "", tuple(one.attendees))
            for one in events.events(self._ws, today, today + events.LEAST_AHEAD)
        ]

    def _loaded(self, numbers: Iterable[int]) -> list[Open]:
        rows = open_work.rows(self._ws.vault, numbers)
        found = [self._open(row) for row in rows if not self._made_by or row["created_at"] <= self._made_by]
        lapsed = [one.id for one in found if self._has_lapsed(one)]
        current = {its.id: its for its in records.open_commitments(self._ws, id=lapsed)} if lapsed else {}
        return [
            one._replace(deadline=its.deadline, start=its.window_start, end=its.window_end) if its else one
            for one in found
            if (its := current.get(one.id)) or one.id not in lapsed
        ]

    def _open(self, row: Row) -> Open:
        fields = {name: row[name] for name in Open._fields}
        fields |= {name: codec.optional_when(row[name], self._ws.zone) for name in ("deadline", "start", "end")}
        fields |= {name: bool(row[name]) for name in ("repeats", "theirs")}
        fields |= {"kind": CommitmentKind(row["kind"]), "follow_up": codec.optional_day(row["follow_up"])}
        fields["rule"] = row["rule"] and codec.repeat(row["rule"])
        return Open(**fields)

    def _has_lapsed(self, one: Open) -> bool:
        """Then the stored dates are not those that the user sees: it has passed, come round or been carried over."""
        last = one.end or one.start or (one.deadline if one.repeats else None)
        return last is not None and day_of(last) < self._ws.now().date()
