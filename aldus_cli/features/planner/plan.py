"""Making and storing the day's plan, and showing it to someone who may not see all that it was made from.

A plan starts from the stored slots, so it moves as little as it can.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from functools import cached_property

from aldus_cli.features.calendars.results import Event
from aldus_cli.features.commitments.held_time import Held
from aldus_cli.features.planner import allowance, habits, missed_work
from aldus_cli.features.planner.reasons import Danger, Reasons, dangers
from aldus_cli.features.planner.schedule import Request, Schedule, is_ready, schedule
from aldus_cli.features.planner.tasks import DAY, Leanings, Task
from aldus_cli.features.planner.timetable import NEVER, Rule, Span, minute, without
from aldus_cli.features.planner.world import World, coming_events, gather
from aldus_cli.model.records import Commitment, Record
from aldus_cli.model.visibility import ONLOOKER
from aldus_cli.store import agenda, evidence, plans, state
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.voice import Voice

_PLANNED, _RULES = "planned", "rules"
_EPOCH = date(1970, 1, 1)
_ALL_JUDGED = "all risks judged"  # the latest changeset when a long list was last planned whole
_JUDGED_AT, _FRESH_MINUTES = "all risks judged at", 10


@dataclass(frozen=True)
class Plan:
    world: World
    request: Request
    schedule: Schedule
    reasons: Reasons
    slots: list[tuple[Span, int, str]]  # in order, fixed times included, each with its task and reason
    risks: list[Danger]
    is_paused: bool
    is_abridged: bool  # its world is the shortlist alone

    @cached_property
    def held_back(self) -> dict[int, Rule]:
        """Work that has no slot because a hard rule leaves it none of today's hours. Only the first few are named."""
        room, zone = self.world.timetable.day(0), self.world.now.tzinfo
        found: dict[int, Rule] = {}
        for task in self.request.tasks:
            if task.rules and len(found) < 3 and room.working and is_ready(task, room, self.world.timetable.now):
                barring = (r for r in task.rules if r.hard and not without([room.hours], r.off_limits(room.date, zone)))
                found |= {task.id: rule} if (rule := next(barring, None)) else {}
        return found


def is_planned(ws: Workspace) -> bool:
    """A plan that a fast clock left counts too, so that its slots and risks are replaced before they are shown."""
    return bool(state.get(ws.vault, _PLANNED, "") >= str(ws.now().date()))


def is_weighed(ws: Workspace) -> bool:
    is_unchanged = state.get(ws.vault, _ALL_JUDGED) == ws.vault.last_number("changeset")
    return is_unchanged and 0 <= minute(ws.now()) - int(state.get(ws.vault, _JUDGED_AT, 0)) < _FRESH_MINUTES


def replan(
    ws: Workspace,
    events: list[Event] | None = None,
    *,
    by_user: bool = False,
    brief: bool = False,
    about: int | None = None,
) -> Plan:
    """`brief` gives the same slots, but reads no more of a long list than its shortlist and the one it is `about`.

    If that one was at risk and has changed, and only the whole list can tell whether it still is, all of it is read.
    """
    # Before the write lock is taken, since a changed calendar file has to be parsed.
    events = coming_events(ws) if events is None else events
    with ws.vault.transaction():
        stored = plans.slots(ws)
        missed_work.note_passed(ws, stored, by_user=by_user)
        leanings = habits.leanings(ws)
        chosen = agenda.shortlist(ws, leanings.project, allowance.picked(ws))
        read = chosen if brief else None
        if read is not None and about is not None and about not in read:
            read = read | (agenda.shortlist(ws, leanings.project, [about]) or set())  # with whatever blocks it
        world = gather(ws, events, read)
        tasks = [task for number, task in world.tasks.items() if chosen is None or number in chosen]
        tasks = [task for task in tasks if task.id not in world.unplanned or task.started]
        allowed = allowance.current(ws, world, resume=by_user)
        request = _request(ws, world, tasks, leanings, stored, allowed)
        plan = _plan(ws, world, request, is_paused=allowed.paused, is_abridged=brief and chosen is not None)
        allowed.picks |= {number: world.now for number in plan.schedule.picked if number not in allowed.picks}
        allowance.save(ws, allowed)
        judged = _judged(ws, plan) if plan.is_abridged else None
        _save(ws, plan, stored, judged)
        if chosen is not None and not brief:
            state.put(ws.vault, _ALL_JUDGED, ws.vault.last_number("changeset"))
            state.put(ws.vault, _JUDGED_AT, minute(world.now))
        is_in_doubt = about is not None and judged is not None and about not in judged
        if is_in_doubt and plans.has_changed_since_risk(ws.vault, about or 0, state.get(ws.vault, _ALL_JUDGED, 0)):
            return replan(ws, events)
    return plan


def _judged(ws: Workspace, plan: Plan) -> set[int]:
    """Work that was left out can only add to a risk, and only by taking time before the deadline or the fixed time."""
    world = plan.world
    left_out = agenda.soonest_besides(ws.vault, list(world.tasks))
    # It is stored as a day or a UTC instant, so two days are allowed for the zone.
    reach = (date.fromisoformat(left_out[:10]) - _EPOCH).days * DAY - 2 * DAY if left_out else NEVER

    def is_out_of_reach(task: Task) -> bool:
        ends = task.opens + task.minutes if task.fixed else task.deadline
        return ends == NEVER or ends <= reach

    at_risk = {danger.task for danger in plan.risks}
    return {number for number, task in world.tasks.items() if number in at_risk or is_out_of_reach(task)}


def _request(
    ws: Workspace,
    world: World,
    tasks: list[Task],
    leanings: Leanings,
    stored: list[plans.Slot],
    allowed: allowance.Allowance,
) -> Request:
    midnight = datetime.combine(world.now.date(), time.min, ws.zone)
    return Request(
        tasks=tasks,
        timetable=world.timetable,
        leanings=leanings,
        earlier=_earlier(ws, world, stored),
        picked=set(allowed.picks),
        may_pick=allowed.may_pick,
        is_fresh=not habits.samples(ws, midnight),
    )


def _plan(ws: Workspace, world: World, request: Request, *, is_paused: bool, is_abridged: bool) -> Plan:
    made = schedule(request)
    reasons, (opens, closes) = Reasons(world, made, request.leanings, ws.voice()), world.timetable.day(0).span
    spans = [(span, number) for number, found in made.slots.items() for span in found]
    fixed = (task for task in request.tasks if task.fixed and not task.blockers and not world.is_put_off(task.id))
    spans += [((t.opens, t.opens + t.minutes), t.id) for t in fixed if t.opens < closes and t.opens + t.minutes > opens]
    slots = [(span, number, reasons.slot(world.tasks[number])) for span, number in sorted(spans)]
    return Plan(world, request, made, reasons, slots, list(dangers(world, ws.voice())), is_paused, is_abridged)


def _earlier(ws: Workspace, world: World, stored: list[plans.Slot]) -> dict[int, list[Span]]:
    numbers = {commitment.uuid: number for number, commitment in world.commitments.items()}
    earlier = defaultdict(list)
    # Slots that a rule had pushed aside should not stay there once it is lifted.
    is_freed = not set(state.get(ws.vault, _RULES, [])) <= set(world.memories)
    state.put(ws.vault, _RULES, sorted(world.memories))
    for slot in stored:
        start, end = minute(slot.start), minute(slot.stop)
        is_kept = start <= world.timetable.now or not is_freed
        if slot.record in numbers and end > world.timetable.now and is_kept:
            earlier[numbers[slot.record]].append((start, end))
    return {number: sorted(spans) for number, spans in earlier.items()}


def _save(ws: Workspace, plan: Plan, stored: list[plans.Slot], judged: set[int] | None) -> None:
    """Only what differs is written, so a status bar that asks every few seconds costs the disk nothing."""
    vault, world = ws.vault, plan.world
    slots = [
        plans.Slot(world.commitments[number].uuid, world.local(start), world.local(stop), reason)
        for (start, stop), number, reason in plan.slots
    ]
    if slots != stored:
        plans.replace_slots(vault, slots)
    uuids = None if judged is None else [world.commitments[number].uuid for number in judged]
    plans.set_risks(vault, {world.commitments[number].uuid for number, _, _ in plan.risks}, uuids)
    for number in {number for _, number, _ in plan.slots} | set(plan.held_back):
        for rule in plan.reasons.steering(world.tasks[number]):
            evidence.log(ws, world.memories[rule.memory], "plan", world.commitments[number])
    state.put(vault, _PLANNED, world.now.date())


def _in_public(commitments: dict[int, Commitment]) -> dict[int, Commitment]:
    return {number: one.in_public() for number, one in commitments.items()}


def for_onlooker(plan: Plan, say: Voice) -> Plan:
    """The same work in the same order, for a screen that others can see. What is private keeps its id and times."""
    bare = {"text": say("private"), "project": None, "tags": (), "waiting_on": None, "people": ()}
    blank = {number: replace(one, **bare) for number, one in plan.world.commitments.items() if not ONLOOKER.allows(one)}  # type: ignore[arg-type]
    world = replace(
        plan.world, commitments=_in_public(plan.world.commitments | blank), held=_unnamed(plan, ONLOOKER.allows, say)
    )
    return replace(plan, world=world, reasons=Reasons(world, plan.schedule, plan.request.leanings, say))


def veiled(plan: Plan, may_see: Callable[[Record], bool], say: Voice) -> Plan:
    """Every reason is worded anew, from a world in which what is hidden has no words to quote."""
    hidden = {number for number, commitment in plan.world.commitments.items() if not may_see(commitment)}
    blank = {number: replace(plan.world.commitments[number], text=say("private")) for number in hidden}
    memories = {number: replace(one, private=not may_see(one)) for number, one in plan.world.memories.items()}
    whole = replace(
        plan.world,
        commitments=_in_public(plan.world.commitments | blank),
        memories=memories,
        held=_unnamed(plan, may_see, say),
    )
    world = replace(whole, tasks={number: task for number, task in whole.tasks.items() if number not in hidden})
    slots = {number: spans for number, spans in plan.schedule.slots.items() if number not in hidden}
    schedule = replace(plan.schedule, slots=slots)
    reasons = Reasons(world, schedule, plan.request.leanings, say)
    return replace(
        plan,
        world=world,
        request=replace(plan.request, tasks=[task for task in plan.request.tasks if task.id not in hidden]),
        schedule=schedule,
        reasons=reasons,
        slots=[(span, n, reasons.slot(world.tasks[n])) for span, n, _ in plan.slots if n not in hidden],
        risks=[danger for danger in dangers(whole, say) if danger.task not in hidden],
    )


def _unnamed(plan: Plan, may_see: Callable[[Record], bool], say: Voice) -> list[Held]:
    """What is hidden still holds its time. It keeps its kind and dates alone, and has no id."""

    def bare(one: Commitment) -> Commitment:
        return Commitment(
            text=say("private"),
            kind=one.kind,
            window_start=one.window_start,
            window_end=one.window_end,
            travel=one.travel,
            travel_back=one.travel_back,
        )

    return [
        one if may_see(one.commitment) else one._replace(commitment=bare(one.commitment)) for one in plan.world.held
    ]
