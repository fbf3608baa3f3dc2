"""How much undated work the planner may put on a day, so that a long list does not become a daily defeat."""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any

from aldus_cli.features.planner.world import World
from aldus_cli.model.times import day_of
from aldus_cli.store import codec, plans, state
from aldus_cli.store.workspace import Workspace

USUAL, AFTER_ADDING = 5, 10
SITTING_TO_PAUSE = range(1, 4)
# A plan made at ten has still sat a whole day by the next morning.
_WHOLE_DAY_SHARE = 0.75
# A few days are kept, so that the day of a fast clock does not take the place of the real one.
_NAME, _DAYS_KEPT = "allowances", 5


@dataclass
class Allowance:
    day: date
    picks: dict[int, datetime] = field(default_factory=dict)  # the day's undated work, and since when each has sat
    raised: bool = False
    paused: bool = False

    @property
    def may_pick(self) -> int:
        return 0 if self.paused else max((AFTER_ADDING if self.raised else USUAL) - len(self.picks), 0)


def current(ws: Workspace, world: World, *, resume: bool) -> Allowance:
    """`resume` is a `plan` that the user ran."""
    now, kept = world.now, _latest(ws)
    picks = {int(number): codec.instant(since, ws.zone) for number, since in kept.get("picks", {}).items()}
    is_same_day = kept.get("day") == str(now.date())
    sitting = [n for n in picks if n in world.tasks and not world.tasks[n].is_dated and not world.is_put_off(n)]
    picks = picks if is_same_day else {number: picks[number] for number in sitting[:USUAL]}
    completed = max(filter(None, (plans.last_completion(ws), plans.last_worked(ws))), default=None)
    # A day on which something was completed or worked on does not count towards sitting.
    idle_from = completed and datetime.combine(completed.date() + timedelta(days=1), time.min, ws.zone)
    stale = [n for n in sitting if n in picks and _sat_a_day(ws, max(picks[n], idle_from or picks[n]), now)]
    if resume:
        picks, stale = picks | dict.fromkeys(stale, now), []
    started_other = any(t.started and not t.is_dated and t.id not in picks for t in world.tasks.values())
    raised = (is_same_day and (kept["raised"] or started_other)) or _user_added(ws, now)
    return Allowance(now.date(), picks, raised, len(stale) in SITTING_TO_PAUSE)


def picked(ws: Workspace) -> list[int]:
    return [int(number) for number in _latest(ws).get("picks", {})]


def save(ws: Workspace, allowance: Allowance) -> None:
    picks = {str(number): codec.stored(since) for number, since in allowance.picks.items()}
    earlier = [one for one in state.get(ws.vault, _NAME, []) if one["day"] < str(allowance.day)]
    today = {"day": allowance.day, "picks": picks, "raised": allowance.raised}
    state.put(ws.vault, _NAME, [*earlier, today][-_DAYS_KEPT:])


def _latest(ws: Workspace) -> dict[str, Any]:
    return next((one for one in reversed(state.get(ws.vault, _NAME, [])) if one["day"] <= str(ws.now().date())), {})


def _user_added(ws: Workspace, now: datetime) -> bool:
    """Whether they moved undated work to today."""
    return now.date() in map(day_of, plans.dated_by_user(ws, datetime.combine(now.date(), time.min, now.tzinfo)))


def _sat_a_day(ws: Workspace, since: datetime, now: datetime) -> bool:
    opens, closes = ws.settings.hours.working
    sat = timedelta(0)
    for offset in range(min((now.date() - since.date()).days, 14) + 1):
        day = since.date() + timedelta(days=offset)
        start = datetime.combine(day, opens, now.tzinfo)
        end = datetime.combine(day + timedelta(days=closes == time.min), closes, now.tzinfo)
        if day.weekday() in ws.settings.conventions.workdays:
            sat += max(min(end, now) - max(start, since), timedelta(0))
            if sat >= (end - start) * _WHOLE_DAY_SHARE and (end <= now or offset):
                return True
    return False
