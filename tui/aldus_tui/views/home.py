"""Home: what to do now, the day, what is at risk and what waits."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from aldus_cli.app import Aldus
from aldus_cli.features.planner.results import Day, Glance
from aldus_cli.model.records import Commitment
from aldus_cli.text.voice import Voice
from aldus_cli.wording.days import backlog
from aldus_tui.backend import Job
from aldus_tui.drawing import records
from aldus_tui.drawing.day import capacity_row, now_row, timeline_rows
from aldus_tui.drawing.records import record_rows, risk_row
from aldus_tui.drawing.rows import BLANK, Row, label, line, paragraph
from aldus_tui.ui import TALL_FROM, UI
from aldus_tui.views.base import DetailedView
from aldus_tui.widgets.rows import Rows

_RISKS_MEASURED, _NOTES_PINNED = 30, 2
# The Gate pane and the Activity screen show what these notes point to.
_SHOWN_ELSEWHERE = ("aldus approve", "aldus inbox", "aldus revoke")
_CRAMPED_BELOW = (56, 18)


class Home(NamedTuple):
    glance: Glance
    risks: list[Row]
    backlog_title: str
    backlog_hint: str
    unscheduled: list[Row]
    waiting: list[Row]


class HomeView(DetailedView):
    plans = True

    def __init__(self, ui: UI, key: str) -> None:
        super().__init__(ui, key)
        self.now, self.day, self.backlog = (
            Rows("Now", id="now"),
            Rows("Timeline", id="day"),
            Rows("Unscheduled", id="backlog"),
        )
        self.risks, self.gate = Rows("Risks", id="risks"), Rows("Needs you", id="gate")
        self.panes = [self.now, self.day, self.backlog, self.details, self.risks, self.gate]
        self._middle = Vertical(self.backlog, self.details, id="middle")
        self._waiting = Vertical(self.risks, self.gate, id="waiting")
        self._alone = self.day
        self._home: Home | None = None
        self._backlog_in_front = False
        self._drawn_for = (0, 0)

    def compose(self) -> ComposeResult:
        self._place()
        self.now.show([], empty="Planning the day…")
        yield self.now
        yield Horizontal(self.day, self._middle, self._waiting)

    def reader(self, *, quick: bool) -> Job[Home | None]:
        def read(aldus: Aldus) -> Home | None:
            glance = aldus.planner.glance() if quick else _whole(aldus)
            if glance is None:
                return None
            day, waiting = glance.day, aldus.inbox.waiting(replan=False)
            return Home(
                glance,
                [risk_row(risk, whole=place < _RISKS_MEASURED) for place, risk in enumerate(day.risks)],
                *_backlog(day, aldus.voice()),
                [
                    *map(records.action_row, aldus.waiting_actions()),
                    *map(records.question_row, waiting.questions),
                    *(records.memory_row(memory, aldus.voice()) for memory in waiting.memories),
                ],
            )

        return read

    def show(self, data: Home) -> None:
        spelled, glance, self._home = self.ui.keymap.spelled, data.glance, data
        hint = spelled("Press {capture} and type a sentence, such as: call the dentist tomorrow at 2")
        self.now.show([now_row(glance.day, self.ui.voice(), self.ui.now, hint)])
        self._show_day()
        self.backlog.retitle(data.backlog_title, self._swap_hint("{backlog} timeline"))
        self.backlog.show(data.unscheduled, empty=spelled("Everything open has a slot. Press {capture} to add more."))
        self.risks.retitle(_counted("Risks", glance.risks))
        self.risks.show(data.risks, empty=spelled("Nothing is at risk. Press {week} to see the week ahead."))
        self.gate.retitle(_counted("Needs you", len(data.waiting)))
        spaced = [one for row in data.waiting for one in (BLANK, row)][1:] if self.is_wide else data.waiting
        self.gate.show(spaced, empty=spelled("Nothing waits for you. Press {trust} to see what needs no approval."))
        # The pane with more to say gets more of the column.
        self.risks.styles.height = f"{min(max(len(data.risks) * 3, 2), 9) + 2}fr"
        self.gate.styles.height = f"{min(max(len(data.waiting) * 4, 2), 12) + 2}fr"

    def tick(self, *, new_minute: bool) -> None:
        chosen = self._home and self._home.glance.day.now.commitment
        if new_minute or (chosen and chosen.started_at):
            self.now.repaint()
        if new_minute:
            self._show_day()

    def toggle_backlog(self) -> None:
        is_there = self.ui.pane is self.backlog if self.is_wide else self._backlog_in_front
        self._backlog_in_front, self._alone = not is_there, self.day if is_there else self.backlog
        self._place()
        self.go_to(self.day if is_there else self.backlog)

    def step(self, way: int) -> None:
        """A cramped window has room for one pane under Now, so they take turns."""
        if not self._is_cramped:
            super().step(way)
            return
        order = [self.now, self.backlog if self._backlog_in_front else self.day, self.risks, self.gate]
        chosen = order[(order.index(self.ui.pane) + way) % len(order)] if self.ui.pane in order else self.now
        self._alone = self._alone if chosen is self.now else chosen
        self._place()
        self.go_to(chosen)

    @property
    def _is_cramped(self) -> bool:
        return self.ui.size.width < _CRAMPED_BELOW[0] or self.ui.size.height < _CRAMPED_BELOW[1]

    def back(self) -> bool:
        if super().back():
            return True
        if self.ui.pane is self.backlog:
            self.toggle_backlog()
            return True
        return False

    def on_resize(self) -> None:
        if self.ui.pane in (self.day, self.backlog):
            self._backlog_in_front = self.ui.pane is self.backlog
        self._alone = self.ui.pane or self._alone
        self._place()
        self.follow()
        if self._home and self._drawn_for[0] != self.ui.size.width:
            self.show(self._home)

    def on_rows_resized(self) -> None:
        if self._drawn_for != (self.ui.size.width, self.day.size.height):
            self._show_day()

    def _place(self) -> None:
        self.details.display = self.is_wide and self.ui.size.height >= TALL_FROM
        shown = [self.day, self.backlog] if self.is_wide else [self.backlog if self._backlog_in_front else self.day]
        shown += [self.risks, self.gate]
        if self._is_cramped:
            shown = [self._alone if self._alone in shown else shown[0]]
        for pane in (self.day, self.backlog, self.risks, self.gate):
            pane.display = pane in shown
        self._middle.display, self._waiting.display = self.backlog.display, self.risks.display or self.gate.display

    def _swap_hint(self, text: str) -> str:
        return "" if self.is_wide else self.ui.keymap.spelled(text)

    def _show_day(self) -> None:
        if self._home is None:
            return
        day, say, now, pane = self._home.glance.day, self.ui.voice(), self.ui.now(), self.day
        notes = [say("All day: {titles}", titles=say(", ").join(e.title for e in day.all_day))] if day.all_day else []
        notes += [note for note in day.notes if not any(command in note for command in _SHOWN_ELSEWHERE)]
        notes += (
            []
            if day.timeline or day.anytime or day.overflow or day.done
            else [self.ui.keymap.spelled("No plans yet. Press {capture} to add.")]
        )
        top = [capacity_row(day, say), *(label((note, "muted")) for note in notes[:_NOTES_PINNED])]
        # A note that its line cuts short stands in full under the day.
        rest = [n for at, n in enumerate(notes) if at >= _NOTES_PINNED or line(n).cell_len > pane.size.width - 3]
        top += [label((f"No room today: {_first_of(day.overflow, day.more_overflow)}", "risk"))] if day.overflow else []
        under = [risk_row(one) for one in day.ways_out]
        under = (
            [BLANK, label((_counted("No room today", len(under) + day.more_overflow), "risk")), *under] if under else []
        )
        for title, found in ((say("Any time"), day.anytime), (_counted(say("Done"), len(day.done)), day.done)):
            under += [BLANK, label((title, "muted")), *record_rows(found, say)] if found else []
        rows = timeline_rows(day, say, now, pane.size.height - len(top) - 3 * len(rest) - len(under)) + under
        rows += [one for note in rest for one in (BLANK, paragraph(note, "muted"))]
        is_new = self._drawn_for != (drawn_for := (self.ui.size.width, pane.size.height)) or pane.cursor is None
        self._drawn_for = drawn_for
        pane.retitle(
            f"Timeline · {say.day(day.date)}",
            self._swap_hint(f"{{backlog}} {self._home.backlog_hint}"),
        )
        pane.show(rows, pinned=top)
        ends = {id(one.commitment or one): one.end for one in day.timeline}
        coming = [place for place, row in enumerate(rows) if row.key and ends.get(id(row.subject), now) > now]
        if coming and self.ui.pane is not pane and (is_new or (pane.cursor or 0) < coming[0]):
            pane.select(coming[0])
            pane.lead_with(max(coming[0] - 2, 0))


def _whole(aldus: Aldus) -> Glance:
    day = aldus.today()
    return Glance(day, len(day.risks), len(day.unscheduled))


def _backlog(day: Day, say: Voice) -> tuple[str, str, list[Row]]:
    """The pane's title, the same in short, and its rows. A glance at a long list has no counts yet."""
    later, undated = backlog(day)
    groups = {"Unscheduled": undated, "Later": later}
    titles = [_counted(title, 0 if day.is_abridged else len(found)) for title, found in groups.items() if found]
    between = [BLANK, label((titles[1], "muted"))] if titles[1:] else []
    counts = [f"{len(found):,} {title.lower()}" for title, found in groups.items() if found and not day.is_abridged]
    rows = [*record_rows(undated, say), *between, *record_rows(later, say)]
    return ", ".join(titles) or "Unscheduled", ", ".join(counts) or "unscheduled", rows


def _first_of(found: Sequence[Commitment], more: int) -> str:
    more += len(found) - 1
    return f"{found[0].id} {found[0].title}{f', and {more} more' if more else ''}"


def _counted(title: str, count: int) -> str:
    return f"{title} · {count:,}" if count else title
