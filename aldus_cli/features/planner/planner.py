"""The planner. The plan is brought up to date when it is read, so no other command waits for it or can fail by it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import TYPE_CHECKING

from aldus_cli.features.planner import habits
from aldus_cli.features.planner.day import Presenter
from aldus_cli.features.planner.plan import Plan, for_onlooker, is_planned, replan, veiled, weigh
from aldus_cli.features.planner.results import Day, Glance, Now, Week
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Actor
from aldus_cli.model.times import day_of
from aldus_cli.model.visibility import HOOK, ONLOOKER
from aldus_cli.store import agenda, records
from aldus_cli.store.workspace import Feature, Workspace

if TYPE_CHECKING:
    from aldus_cli.features.planner.habits import Habits
    from aldus_cli.features.planner.review import Review, Stream
    from aldus_cli.model.records import Commitment

_MOST_YEARS = 10


class Planner(Feature):
    def plan(self) -> Day:
        """As `today`, and it also counts passed slots as slips and lifts a pause on undated work."""
        return self._day(by_user=True)

    def today(self, *, brief: bool = False) -> Day:
        """With `brief`, a long list has only its nearest risks and its foremost unscheduled work, and comes at once."""
        return self._day(by_user=False, brief=brief)

    def glance(self) -> Glance | None:
        """A brief day with the whole day's counts, to show at once. A short list has none, and needs none."""
        if not agenda.is_long(self._ws.vault):
            return None
        day = self.today(brief=True)
        return Glance(day, len(day.risks) + day.more_risks, len(day.unscheduled) + day.more_unscheduled)

    def now(self, *, discreet: bool = False) -> Now:
        """With `discreet`, as for a status bar, it holds no word of anything private."""
        plan, say = replan(self._ws, brief=True), self._ws.voice()
        if not discreet:
            return Presenter(self._ws, plan).now()
        now = Presenter(self._ws, for_onlooker(plan, say)).now()
        return replace(now, reason=say("private")) if now.commitment and not ONLOOKER.allows(now.commitment) else now

    def day(self, when: str | date = "today", *, brief: bool = False) -> Day:
        """Any day. A later one is planned as if those before it went to plan, and a past one has what happened."""
        first, _ = days_of(self._ws, when)
        if first == self._ws.now().date():
            return self.today(brief=brief)
        return Presenter(self._ws, replan(self._ws, days=(first, first))).day(first)

    def week(self, days: int = 7, when: str | date | None = None) -> Week:
        """From today, or from the first day of `when`."""
        span = days_of(self._ws, when, days)
        return Presenter(self._ws, replan(self._ws, days=span)).week(days, span[0])

    def streams(self, of: Sequence[Commitment] | None = None) -> list[Stream]:
        """Of the open work that is not snoozed, unless commitments are given."""
        from aldus_cli.features.planner.review import streams

        if of is not None:
            return streams(of)
        self.catch_up()
        return streams([c for c in records.open_commitments(self._ws) if not c.snoozed_until])

    def review(self, period: str = "this week") -> Review:
        """Of a day or a week: what was done, the time worked against the plan, and what is left over."""
        from aldus_cli.features.planner.review import days_of, review

        start, end = days_of(self._ws, period)
        self.catch_up()
        return review(self._ws, start, end)

    def habits(self) -> Habits:
        return habits.habits(self._ws)

    def reset_habits(self) -> None:
        habits.reset(self._ws)

    def catch_up(self) -> None:
        """Before records are shown: bring the risks up to date, and the slots too if the day has a plan."""
        try:
            if is_planned(self._ws):
                replan(self._ws, brief=True)
            else:
                weigh(self._ws)
        except Exception as error:  # noqa: BLE001 (the records must be readable whatever ails the planner)
            self._ws.prompts.notice(f"The plan could not be brought up to date ({type(error).__name__}): aldus plan")

    def _day(self, *, by_user: bool, brief: bool = False) -> Day:
        plan = replan(self._ws, by_user=by_user, brief=brief)
        day = Presenter(self._ws, plan).day()
        if by_user:
            announce_plan(self._ws, plan)
        return day


def days_of(ws: Workspace, when: str | date | None, count: int = 1) -> tuple[date, date]:
    """The first and last of so many days from `when`."""
    from aldus_cli.features import values

    today = ws.now().date()
    first = day_of(values.period(ws, when)[0]) if when else today
    if max(abs((first - today).days), (first - today).days + count) > _MOST_YEARS * 366:
        raise InvalidInput(f"Aldus shows days up to {_MOST_YEARS} years from today.")
    return first, first + timedelta(days=max(count - 1, 0))


def announce_plan(ws: Workspace, plan: Plan | None = None) -> None:
    """Hand the day to the `on_plan` hook, if there is one."""
    if ws.has_hook("plan"):
        from aldus_cli.features import hooks

        def day() -> Day:
            seen = veiled(plan or replan(ws), HOOK.allows, ws.voice())
            # The notes that are for the user alone may quote private records.
            return Presenter(replace(ws, actor=Actor.ASSISTANT), seen).day()

        hooks.announce(ws, "plan", day)
