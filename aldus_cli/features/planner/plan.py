"""Making and storing the day's plan, and showing it to someone who may not see all that it was made from.

A plan starts from the blocks of the last one, so it moves as little as it can. It is the same plan however much of it
is shown: `brief` decides only how many commitments are loaded.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import datetime, time
from typing import Literal

from aldus_cli.features.calendars.results import Event
from aldus_cli.features.commitments.held_time import Held
from aldus_cli.features.planner import allowance, backlog, habits, missed_work, outline
from aldus_cli.features.planner.outline import Outline
from aldus_cli.features.planner.reasons import Danger, Reasons, danger
from aldus_cli.features.planner.risks import OF_DEADLINES, shortfalls, troubles
from aldus_cli.features.planner.schedule import Request
from aldus_cli.features.planner.task_maker import TaskMaker
from aldus_cli.features.planner.tasks import OCCURRENCE, Leanings
from aldus_cli.features.planner.timetable import Span, down, minute, up
from aldus_cli.features.planner.world import Days, World, coming_events, gather
from aldus_cli.model.records import Commitment, Record
from aldus_cli.model.visibility import ONLOOKER
from aldus_cli.store import agenda, evidence, plans, state, timers
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.voice import Voice

Aim = Literal["weigh", "look", "plan"]  # only the risks; the day; the day, as the user asked

_PLANNED, _OUTLINE, _LAYOUTS = "planned", "outline", "layouts"
_HEAD = 60  # more of each list than a screen shows
_LAYOUTS_KEPT = 20


@dataclass(frozen=True)
class Plan:
    world: World
    today: Outline
    leanings: Leanings
    is_abridged: bool = False  # its world has only what the heads of its lists name
    may_see: Callable[[Record], bool] = lambda _: True
    hidden: frozenset[int] = frozenset()


def is_planned(ws: Workspace) -> bool:
    """A plan that a fast clock left counts too, so that its slots and risks are replaced before they are shown."""
    return bool(state.get(ws.vault, _PLANNED, "") >= str(ws.now().date()))


def replan(
    ws: Workspace,
    events: list[Event] | None = None,
    *,
    by_user: bool = False,
    brief: bool = False,
    days: Days | None = None,
) -> Plan:
    """With `days`, it can also show those."""
    # Before the write lock is taken, since a changed calendar file has to be parsed.
    events = coming_events(ws) if events is None else events
    with ws.vault.transaction():
        stored = plans.slots(ws)
        missed_work.note_passed(ws, stored, by_user=by_user)
        maker, leanings = TaskMaker(ws), habits.leanings(ws)
        aim: Aim = "plan" if by_user else "look"
        if agenda.is_long(ws.vault):
            today = _of_long_list(ws, maker, events, leanings, aim, brief=brief)
            # With `days` all are loaded below, so this world serves only to store the plan.
            shown = agenda.with_chains(ws.vault, today.head(_HEAD).named()) if brief or days else None
            world = gather(ws, maker, events, shown, days=(ws.now().date(), ws.now().date()))
            plan = Plan(world, today, leanings, is_abridged=brief)
        else:
            world = gather(ws, maker, events)
            plan = Plan(world, _made(ws, world, leanings, aim), leanings)
        _save(ws, plan, stored)
    return replace(plan, world=gather(ws, maker, events, days=days)) if days else plan


def weigh(ws: Workspace) -> None:
    """Store the risks that a plan would find, on a day that has no plan yet."""
    events = coming_events(ws)
    with ws.vault.transaction():
        maker, leanings = TaskMaker(ws), habits.leanings(ws)
        if agenda.is_long(ws.vault):
            _of_long_list(ws, maker, events, leanings, "weigh", brief=True)
        else:
            _made(ws, gather(ws, maker, events), leanings, "weigh")


def _of_long_list(
    ws: Workspace, maker: TaskMaker, events: list[Event], leanings: Leanings, aim: Aim, *, brief: bool
) -> Outline:
    """The head of the outline is kept until anything changes that it was made from."""
    vault, now = ws.vault, minute(ws.now())
    clock = now if timers.running(vault) else (down(now), up(now))
    calendar = [(event.start, event.end, event.busy, event.title) for event in events]
    basis = plans.checksum(vault.last_number("changeset"), clock, backlog.settings_of(ws), calendar, leanings, aim)
    kept_basis, kept = state.get(vault, _OUTLINE, [None, []])
    if brief and aim != "plan" and kept_basis == basis:
        head = outline.from_json(kept)
        if head.counts[0] == plans.count_risks(vault):
            return head
    live = agenda.live(ws, leanings.project, allowance.picked(ws))
    world = gather(ws, maker, events, live, others=backlog.tasks(ws, maker))
    unread = agenda.undated_besides(ws, live)
    today = _made(ws, world, leanings, aim, unread)
    state.put(vault, _OUTLINE, [basis, head := today.head(_HEAD)])
    return head if brief else today


def _made(ws: Workspace, world: World, leanings: Leanings, aim: Aim, unread: int = 0) -> Outline:
    allowed, layouts = allowance.current(ws, world, resume=aim == "plan"), _Layouts(ws, world)
    midnight = datetime.combine(world.now.date(), time.min, ws.zone)
    request = Request(
        tasks=(),
        timetable=world.timetable,
        leanings=leanings,
        earlier=layouts.earlier(),
        picked=set(allowed.picks),
        may_pick=allowed.may_pick,
        is_fresh=not habits.samples(ws, midnight),
    )
    today, made = outline.of_today(ws, world, request, unread)
    if aim != "weigh":
        allowed.picks |= {number: world.now for number in made.picked if number not in allowed.picks}
        allowance.save(ws, allowed)
        layouts.add([(number, *span) for number, spans in sorted(made.slots.items()) for span in spans])
    plans.set_risks(ws.vault, [one.number for one in today.troubles])
    return today._replace(is_paused=allowed.paused)


class _Layouts:
    """The day's last few layouts, each under the latest change that it saw, so that an undo finds the one before."""

    def __init__(self, ws: Workspace, world: World) -> None:
        self._ws, self._world, self._change = ws, world, plans.last_in_force(ws.vault)
        self._rules = sorted(world.memories)
        day, kept = state.get(ws.vault, _LAYOUTS, [None, []])
        self._kept = kept if day == str(world.now.date()) else []

    def earlier(self) -> dict[int, list[Span]]:
        usable = [one for one in self._kept if one[0] == self._change]
        if not usable:
            undone = plans.undone_among(self._ws.vault, [change for change, _, _ in self._kept])
            usable = [one for one in self._kept if one[0] not in undone]
        found: dict[int, list[Span]] = defaultdict(list)
        for _, rules, blocks in usable[-1:]:
            # A rule that is stated or lifted may have a better place for any block.
            is_freed = rules != self._rules
            for number, start, end in blocks:
                found[number] += [(start, end)] if start <= self._world.timetable.now or not is_freed else []
        return {number: spans for number, spans in found.items() if spans}

    def add(self, blocks: list[tuple[int, int, int]]) -> None:
        kept = [one for one in self._kept if one[0] != self._change]
        layouts = [*kept, [self._change, self._rules, blocks]][-_LAYOUTS_KEPT:]
        state.put(self._ws.vault, _LAYOUTS, [self._world.now.date(), layouts])


def _save(ws: Workspace, plan: Plan, stored: list[plans.Slot]) -> None:
    """Only what differs is written, so a status bar that asks every few seconds costs the disk nothing."""
    world, today = plan.world, plan.today
    reasons = Reasons(world, today, world.timetable.day(0), plan.leanings, ws.voice())
    slots = {
        (one.task % OCCURRENCE, one.start): plans.Slot(
            world.commitments[one.task % OCCURRENCE].uuid,
            world.local(one.start),
            world.local(one.end),
            reasons.block(one),
        )
        for one in today.blocks
    }
    if list(slots.values()) != stored:
        plans.replace_slots(ws.vault, list(slots.values()))
    for number in {block.task for block in today.blocks} | {number for number, _ in today.held_back}:
        for rule in reasons.steering(world.tasks[number]):
            evidence.log(ws, world.memories[rule.memory], "plan", world.commitments[number % OCCURRENCE])
    state.put(ws.vault, _PLANNED, world.now.date())


def at_risk(ws: Workspace, without: Collection[int] = (), about: Collection[int] = ()) -> dict[int, Danger]:
    """The deadlines in danger now, the most pressing first, as if the commitments `without` were not there.

    It stores no plan. Of a long list it weighs only the nearest work and what it is `about`, so it may miss a risk
    but invents none.
    """
    world = gather(ws, TaskMaker(ws), coming_events(ws), agenda.shortlist(ws, about), without=without)
    tasks, say = list(world.tasks.values()), ws.voice()
    found = troubles(tasks, shortfalls(tasks, world.timetable), (), world.timetable)
    hidden = {n for n, one in world.commitments.items() if not ws.audience().allows(one)} if ws.is_veiled else set()
    return {
        one.number: danger(world, one, say, hidden)
        for one in found
        if one.kind in OF_DEADLINES and one.number not in hidden
    }


def _in_public(commitments: dict[int, Commitment]) -> dict[int, Commitment]:
    return {number: one.in_public() for number, one in commitments.items()}


def for_onlooker(plan: Plan, say: Voice) -> Plan:
    """The same work in the same order, for a screen that others can see. What is private keeps its id and times."""
    bare = {"text": say("private"), "project": None, "tags": (), "waiting_on": None, "people": ()}
    blank = {number: replace(one, **bare) for number, one in plan.world.commitments.items() if not ONLOOKER.allows(one)}  # type: ignore[arg-type]
    world = replace(
        plan.world, commitments=_in_public(plan.world.commitments | blank), held=_unnamed(plan, ONLOOKER.allows, say)
    )
    return replace(plan, world=world)


def veiled(plan: Plan, may_see: Callable[[Record], bool], say: Voice) -> Plan:
    """What is hidden still takes its time, but has no words to quote and is never named."""
    hidden = frozenset(number for number, commitment in plan.world.commitments.items() if not may_see(commitment))
    blank = {number: replace(plan.world.commitments[number], text=say("private")) for number in hidden}
    world = replace(
        plan.world,
        commitments=_in_public(plan.world.commitments | blank),
        events=[event.in_public() for event in plan.world.events],
        meetings=[(span, event.in_public()) for span, event in plan.world.meetings],
        memories={number: replace(one, private=not may_see(one)) for number, one in plan.world.memories.items()},
        held=_unnamed(plan, may_see, say),
    )
    return replace(plan, world=world, may_see=may_see, hidden=hidden)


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
