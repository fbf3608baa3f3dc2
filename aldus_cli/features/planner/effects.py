"""What a stated rule changes in the plan, in a sentence for its receipt."""

from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from aldus_cli.features.planner.hours import MIDNIGHT, Frame, Span
from aldus_cli.features.planner.rules import Binding, bindings, bindings_of, week_of
from aldus_cli.model.records import Memory, MemoryState
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.voice import Voice

if TYPE_CHECKING:
    from aldus_cli.text.constraints import Constraint


def effects(ws: Workspace, memory: Memory) -> list[str]:
    """Nothing for a memory that is not about time, or is not active."""
    from aldus_cli.text.constraints import why_unusable

    say = ws.voice()
    if memory.state != MemoryState.ACTIVE:
        return []
    if not (own := bindings_of(ws, [memory])):
        if (why := why_unusable(memory.text, ws.settings.conventions)) == "dated":
            return [say("That is no weekly rule, so plans do not change. To keep the time free: aldus away WHEN")]
        return [say("It is remembered, but the planner cannot follow it, so plans do not change.")] if why else []
    # An assistant must not learn what private rules say.
    rest = [] if ws.is_veiled else [one for one in bindings(ws, keep=False) if one.memory.id != memory.id]
    lines: list[str] = []
    for at, binding in enumerate(own):
        before, after = (week_of(ws, [*rest, *own[:end]]).usual for end in (at, at + 1))
        lines += _effect(binding, before, after, say)
    return lines


def _effect(binding: Binding, before: Sequence[Frame], after: Sequence[Frame], say: Voice) -> list[str]:
    said = binding.said
    if said.purpose in ("lunch", "gap"):
        if binding.memory.project:
            return [say("It holds only if it has no project: aldus memory edit ID --project none")]
        return [_on(said.weekdays, _rest(said, after[min(said.weekdays, default=0)], say), say)]
    changed = list(_hours(before, after, say))
    if not (binding.binds_all and said.purpose in ("hours", "week")):
        return changed or [_limit(binding, say)]
    if pauses := binding.rule.spans:
        changed.append(_limit(binding._replace(said=said._replace(avoid=True, spans=pauses)), say))
    return changed or [say("Your working hours stay as they were.")]


def _hours(before: Sequence[Frame], after: Sequence[Frame], say: Voice) -> Iterator[str]:
    changes: dict[tuple[int | None, int | None], list[int]] = {}
    for weekday, (old, new) in enumerate(zip((d.working for d in before), (d.working for d in after), strict=True)):
        if old != new:
            opens, closes = (edge if not old or edge != old[at] else None for at, edge in enumerate(new or (0, 0)))
            changes.setdefault((opens, closes) if new else (None, None), []).append(weekday)
    workdays = [weekday for weekday, day in enumerate(after) if day.working]
    for (opens, closes), weekdays in changes.items():
        days = say("Workdays") if weekdays == workdays and len(weekdays) > 3 else _days(weekdays, say)
        if opens is not None and closes is not None:
            yield say("{days} now run from {start} to {end}.", days=days, start=_clock(opens), end=_clock(closes))
        elif opens is not None:
            yield say("{days} now start at {start}.", days=days, start=_clock(opens))
        elif closes is not None:
            yield say("{days} now end at {end}.", days=days, end=_clock(closes))
        else:
            yield say("{days} are now days off.", days=days)


def _rest(said: "Constraint", day: Frame, say: Voice) -> str:
    if said.purpose == "gap":
        return say("{length} now stays free after each meeting.", length=say.minutes(day.gap))
    if day.lunch is None:
        return say("No time is kept for lunch now.")
    length, start = say.minutes(day.lunch.minutes), _clock(day.lunch.earliest)
    return say("Lunch is now {length} from {start}, or later if a meeting is in the way.", length=length, start=start)


def _limit(binding: Binding, say: Voice) -> str:
    said, project = binding.said, binding.memory.project
    times = [_times(span, say) for span in said.spans if span != (0, MIDNIGHT)]
    hours, days = _listed(times, say), _days(said.weekdays, say)
    when = say("{hours} on {days}", hours=hours, days=days) if hours and days else hours or say("on {days}", days=days)
    names = ", ".join(say.phrase(name) for name in sorted(said.activity))
    what = say("Work such as “{names}”", names=names) if names else say("Work")
    what = say("{what} in {project}", what=what, project=project) if project else what
    if said.purpose == "routine" and not project:
        return say("Nothing is now planned {when}.", when=when)
    if binding.rule.hard and said.avoid:
        return say("{what} is now never planned {when}.", what=what, when=when)
    if binding.rule.hard:
        return say("{what} is now planned only {when}.", what=what, when=when)
    if said.avoid:
        return say("{what} is now planned {when} only if there is no other room.", what=what, when=when)
    return say("{what} is now planned {when} where there is room.", what=what, when=when)


def _times(span: Span, say: Voice) -> str:
    if span[0] == 0:
        return say("before {end}", end=_clock(span[1]))
    if span[1] == MIDNIGHT:
        return say("after {start}", start=_clock(span[0]))
    return say("from {start} to {end}", start=_clock(span[0]), end=_clock(span[1]))


def _on(weekdays: Collection[int], sentence: str, say: Voice) -> str:
    return say("{days}: {sentence}", days=_days(weekdays, say), sentence=sentence) if weekdays else sentence


def _days(weekdays: Collection[int], say: Voice) -> str:
    names = say("Mondays Tuesdays Wednesdays Thursdays Fridays Saturdays Sundays").split()
    return _listed([names[weekday] for weekday in sorted(weekdays)], say)


def _listed(items: Sequence[str], say: Voice) -> str:
    if len(items) < 2:
        return "".join(items)
    return say("{some} and {last}", some=("、" if say.language == "zh" else ", ").join(items[:-1]), last=items[-1])


def _clock(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"
