"""The slot rules, on the pure scheduler."""

import random
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from aldus_cli.features.planner.risks import shortfalls
from aldus_cli.features.planner.schedule import Request, schedule
from aldus_cli.features.planner.tasks import Task, inherit
from aldus_cli.features.planner.timetable import NEVER, Rule, Timetable, length, minute, off_limits, up, without
from aldus_cli.model.settings import Hours

ZONES = ["Europe/Berlin", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe"]
# Weeks in which those zones change their clocks.
STARTS = [datetime(2026, 3, 5), datetime(2026, 3, 26), datetime(2026, 4, 2), datetime(2026, 10, 22)]
HOURS = [Hours(), Hours((time(1), time(9, 20)), (time(0), time(0)), 0), Hours(unplanned_percent=60)]
seeded = settings(derandomize=True, max_examples=500, deadline=None, database=None)


def a_day(seed):
    rng = random.Random(seed)
    local = rng.choice(STARTS) + timedelta(days=rng.randrange(5), minutes=rng.randrange(20 * 60))
    now = local.replace(tzinfo=ZoneInfo(rng.choice(ZONES)))
    start = minute(now)
    meetings = [
        (at := start + rng.randrange(-60, 2500), at + rng.choice([10, 25, 60, 200])) for _ in range(rng.randrange(8))
    ]
    tasks = [a_task(rng, number, start) for number in range(1, rng.randrange(2, 16))]
    return now, rng.choice(HOURS), meetings, tasks, rng


def a_task(rng, number, start):
    task = Task(number, rng.choice([5, 15, 30, 30, 50, 60, 100, 240, 900]), importance=rng.randint(1, 5))
    if rng.random() < 0.4:
        task.deadline = start + rng.randrange(-500, 6000)
    if rng.random() < 0.35:
        task.opens = start + rng.randrange(-300, 900)
        task.fixed = rng.random() < 0.3
        task.closes = NEVER if task.fixed else max(task.opens, start) + rng.choice([40, 240, 1500, NEVER])
        task.closes = min(task.closes, NEVER)
    if number > 1 and rng.random() < 0.15:
        task.blockers = (rng.randrange(1, number),)
    if rng.random() < 0.3:
        opens = rng.randrange(0, 1200, 10)
        task.rules = (Rule(1, rng.random() < 0.5, rng.random() < 0.5, frozenset(), ((opens, opens + 240),)),)
    task.started = rng.random() < 0.04
    return task


def request_for(now, hours, meetings, tasks, after=None):
    inherit(tasks)
    fixed = [(task.opens, task.opens + task.minutes) for task in tasks if task.fixed]
    request = Request(tasks, Timetable(now, hours, range(5), meetings, fixed))
    if after is None:
        return request
    earlier = {task: [span for span in spans if span[1] > minute(now)] for task, spans in after.slots.items()}
    return replace(request, earlier=earlier, picked=after.picked, may_pick=5 - len(after.picked))


def check_rules(request, plan, meetings):
    now, room = up(request.timetable.now), request.timetable.day(0)
    tasks = {task.id: task for task in request.tasks}
    busy = meetings + [(task.opens, task.opens + task.minutes) for task in request.tasks if task.fixed]
    for number, spans in plan.slots.items():
        task = tasks[number]
        assert not task.fixed
        assert not task.blockers
        assert length(spans) <= up(task.minutes)
        for start, end in spans:
            assert start % 15 == end % 15 == 0
            assert max(task.opens, room.span[0]) <= start < end <= min(task.closes, room.span[1])
            assert end <= task.deadline or task.deadline <= request.timetable.now
            barred = off_limits(task.rules, room.date, request.timetable.zone, hard=True)
            assert length(without([(max(start, now), end)], barred)) == max(end - max(start, now), 0)
            assert end > request.timetable.now
            assert length(without([(max(start, now), end)], busy)) == max(end - max(start, now), 0)
            assert (room.hours[0] <= start and end <= room.hours[1]) or task.closes <= room.span[1]
        assert room.working or task.is_dated or task.started
    spans = sorted(span for found in plan.slots.values() for span in found)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    inside = [(max(start, now, room.hours[0]), min(end, room.hours[1])) for start, end in spans]
    assert length(without(inside, ())) <= room.capacity
    assert len([n for n in plan.slots if not tasks[n].is_dated and not tasks[n].started]) <= 5


@seeded
@given(st.integers(0, 2**32))
def test_slots_keep_the_rules_and_planning_again_changes_nothing(seed):
    now, hours, meetings, tasks, _ = a_day(seed)
    request = request_for(now, hours, meetings, tasks)
    plan = schedule(request)
    check_rules(request, plan, meetings)
    assert schedule(request_for(now, hours, meetings, tasks, plan)) == plan


@seeded
@given(st.integers(0, 2**32))
def test_the_rules_hold_as_the_day_changes(seed):
    now, hours, meetings, tasks, rng = a_day(seed)
    plan = schedule(request_for(now, hours, meetings, tasks))
    for step in range(3):
        now += timedelta(minutes=rng.randrange(60))
        meetings = [*meetings[1:], (at := minute(now) + rng.randrange(300), at + 45)]
        tasks = [*tasks, a_task(rng, len(tasks) + 1, minute(now))]
        request = request_for(now, hours, meetings, tasks, plan)
        plan = schedule(request)
        check_rules(request, plan, meetings)
        assert schedule(request_for(now, hours, meetings, tasks, plan)) == plan, step


@seeded
@given(st.integers(0, 2**32))
def test_more_work_never_removes_a_risk(seed):
    now, hours, meetings, tasks, rng = a_day(seed)
    before = shortfalls(tasks, request_for(now, hours, meetings, tasks).timetable)
    more = [*tasks, Task(99, 120, deadline=minute(now) + rng.randrange(1, 4000))]
    assert set(before) <= set(shortfalls(more, request_for(now, hours, meetings, more).timetable))
