"""Week: load against capacity, and what makes it up."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from aldus_cli.app import Aldus
from aldus_cli.features.calendars.results import Event
from aldus_cli.features.planner.results import DayLoad, Week
from aldus_cli.model.errors import Refused
from aldus_cli.model.records import Record
from aldus_cli.model.times import day_of
from aldus_cli.text.voice import Voice
from aldus_cli.wording.records import in_short, load
from aldus_tui.backend import Job
from aldus_tui.drawing.records import record_rows, risk_row, sign
from aldus_tui.drawing.rows import BLANK, Row, bar, fit, label, line, wrap
from aldus_tui.ui import TALL_FROM, UI, View
from aldus_tui.widgets.rows import Rows

_DAYS = 7
_SIDE_BY_SIDE_FROM = 170
_LONGEST_BAR_MINUTES = 16 * 60


class Ahead(NamedTuple):
    week: Week
    work: list[list[Record]]
    events: list[Event]


class WeekView(View):
    plans = True

    def __init__(self, ui: UI, key: str) -> None:
        super().__init__(ui, key)
        self.load, self.risks = Rows("Load against capacity", id="load"), Rows("Risks", id="week-risks")
        self.days = [Rows("Day") for _ in range(_DAYS)]
        self.panes = [self.load, *self.days, self.risks]
        self.load.leads = True
        self._ahead: Ahead | None = None

    def compose(self) -> ComposeResult:
        self._place()
        yield from (self.load, Horizontal(*self.days, id="ahead"), self.risks)

    def reader(self, *, quick: bool) -> Job[Ahead | None]:
        def read(aldus: Aldus) -> Ahead:
            week = aldus.planner.week(_DAYS)
            try:
                events = aldus.calendars.events(week.days[0].date, week.days[-1].date)
            except Refused:
                events = []  # calendar.read is revoked
            return Ahead(week, [*map(_on, week.days)], events)

        return (lambda _: None) if quick else read

    def show(self, data: Ahead) -> None:
        say, spelled, self._ahead = self.ui.voice(), self.ui.keymap.spelled, data
        most = min(max(max(day.planned_minutes, day.capacity_minutes) for day in data.week.days), _LONGEST_BAR_MINUTES)
        rows = [_load_row(day, most, say) for day in data.week.days]
        is_roomy = self.is_wide and self.ui.size.height >= TALL_FROM
        self.load.retitle("Load against capacity", "━ planned  ─ spare  ╳ too much")
        self.load.show([one for row in rows for one in (BLANK, row)][1:] if is_roomy else rows)
        for pane, day, work in zip(self.days, data.week.days, data.work, strict=True):
            pane.retitle(say.day(day.date))
            cards = [_card(one, say) for one in work] if self._is_side_by_side else record_rows(work, say)
            meetings = [_event(e) for e in data.events if day_of(e.start) <= day.date <= _last_day(e)]
            pane.show([*meetings, *cards], empty=spelled("Nothing is set for this day. Press {capture} to add work."))
        self.risks.show(
            [risk_row(risk, whole=False) for risk in data.week.risks],
            empty=spelled("Nothing is at risk. Press {home} to see today."),
        )
        self.risks.styles.height = min(max(len(data.week.risks) * 2, 1), 10) + 2
        self._place()

    def open_day(self) -> None:
        self._place()
        self.go_to(self.days[self._chosen])

    def on_resize(self) -> None:
        if self._ahead:
            self.show(self._ahead)

    def on_rows_moved(self, message: Rows.Moved) -> None:
        if message.pane is self.load:
            self._place()

    @property
    def _is_side_by_side(self) -> bool:
        return self.ui.size.width >= _SIDE_BY_SIDE_FROM

    @property
    def _chosen(self) -> int:
        row = self.load.selected
        return self._ahead.week.days.index(row.subject) if self._ahead and row else 0

    def _place(self) -> None:
        for place, pane in enumerate(self.days):
            pane.display = self._is_side_by_side or place == self._chosen
        self.risks.display = self.ui.size.height >= TALL_FROM
        if self.ui.view is self and not (self.ui.pane and self.ui.pane.display):
            self.go_to(self.load)


def _on(day: DayLoad) -> list[Record]:
    """Each once, with the dates of that day's occurrence."""
    timed = (entry.commitment for entry in day.timeline if entry.commitment)
    return [*{one.id: one for one in (*day.overflow, *timed, *day.anytime, *day.due)}.values()]


def _load_row(day: DayLoad, most: int, say: Voice) -> Row:
    def draw(width: int) -> list[Text]:
        is_over, length = day.planned_minutes > day.capacity_minutes, max(width - 60, width // 5)
        gauge = bar(day.planned_minutes, day.capacity_minutes, most, length)
        name = fit((say.day(day.date), "" if day.working else "muted"), 12)
        return [line(name, " ", gauge, " ", (load(day, say), "risk" if is_over else "muted"))]

    return Row(draw, day.date, "day", day)


def _last_day(event: Event) -> date:
    """One that ends at midnight does not reach into the next day."""
    return day_of(max(event.end - timedelta(seconds=1), event.start) if isinstance(event.end, datetime) else event.end)


def _event(event: Event) -> Row:
    when = f"{event.start:%H:%M}" if isinstance(event.start, datetime) else "all day"
    return label(("▒ " if event.busy else "░ ", "meeting"), (f"{when} ", "muted"), (event.title, "meeting"))


def _card(record: Record, say: Voice) -> Row:
    def draw(width: int) -> list[Text]:
        title = wrap(record.text, width, lead=(f"{record.id} ", "id"), most=2)
        return [*title, *wrap(in_short(record, say), width, "muted", lead=line(sign(record), " "), most=2)]

    return Row(draw, record.id, record.type, record, None)
