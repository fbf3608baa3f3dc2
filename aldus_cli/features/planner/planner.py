"""The planner. The plan is brought up to date when it is read, so no other command waits for it or can fail by it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from aldus_cli.features.planner import habits
from aldus_cli.features.planner.day import Presenter
from aldus_cli.features.planner.plan import Plan, for_onlooker, is_planned, is_weighed, replan, veiled
from aldus_cli.features.planner.results import Day, Glance, Now, Week
from aldus_cli.model.records import Actor, CommitmentKind
from aldus_cli.model.visibility import HOOK, ONLOOKER
from aldus_cli.store import agenda, plans, records
from aldus_cli.store.workspace import Feature, Workspace

if TYPE_CHECKING:
    from aldus_cli.features.planner.habits import Habits
    from aldus_cli.features.planner.review import Review, Stream
    from aldus_cli.model.records import Commitment


class Planner(Feature):
    def plan(self) -> Day:
        """As `today`, and it also counts passed slots as slips and lifts a pause on undated work."""
        return self._day(by_user=True)

    def today(self, *, brief: bool = False) -> Day:
        """With `brief`, a long list has only its nearest risks and its foremost unscheduled work, and comes at once."""
        return self._day(by_user=False, brief=brief)

    def glance(self) -> Glance | None:
        """A brief day with the whole day's counts, to show at once. A short list has none, and needs none."""
        vault = self._ws.vault
        if not agenda.is_long(vault):
            return None
        day = self.today(brief=True)
        shown = (*(entry.commitment for entry in day.timeline), *day.anytime)
        slotted = {one.id for one in shown if one and one.kind == CommitmentKind.TASK}
        return Glance(day, plans.count_risks(vault), agenda.tasks_awake(vault, day.date) - len(slotted))

    def now(self, *, discreet: bool = False) -> Now:
        """With `discreet`, as for a status bar, it holds no word of anything private."""
        plan, say = replan(self._ws, brief=True), self._ws.voice()
        if not discreet:
            return Presenter(self._ws, plan).now()
        now = Presenter(self._ws, for_onlooker(plan, say)).now()
        return replace(now, reason=say("private")) if now.commitment and not ONLOOKER.allows(now.commitment) else now

    def week(self, days: int = 7) -> Week:
        return Presenter(self._ws, replan(self._ws)).week(days)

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

    def catch_up(self, *, brief: bool = False, about: int | None = None, thrifty: bool = False) -> None:
        """Before records are shown: replan if the day has a plan.

        With `thrifty`, a long list that has just been weighed whole, and has not changed since, is not weighed again.
        """
        try:
            if is_planned(self._ws):
                replan(self._ws, brief=brief or (thrifty and is_weighed(self._ws)), about=about)
        except Exception as error:  # noqa: BLE001 (the records must be readable whatever ails the planner)
            self._ws.prompts.notice(f"The plan could not be brought up to date ({type(error).__name__}): aldus plan")

    def _day(self, *, by_user: bool, brief: bool = False) -> Day:
        plan = replan(self._ws, by_user=by_user, brief=brief)
        day = Presenter(self._ws, plan).day()
        if by_user:
            announce_plan(self._ws, plan)
        return day


def announce_plan(ws: Workspace, plan: Plan | None = None) -> None:
    """Hand the day to the `on_plan` hook, if there is one."""
    if ws.has_hook("plan"):
        from aldus_cli.features import hooks

        def day() -> Day:
            seen = veiled(plan or replan(ws), HOOK.allows, ws.voice())
            # The notes that are for the user alone may quote private records.
            return Presenter(replace(ws, actor=Actor.ASSISTANT), seen).day()

        hooks.announce(ws, "plan", day)
