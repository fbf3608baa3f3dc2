"""The rules of a day, held over whole weeks of seeded lives."""

import random
from collections import Counter
from datetime import datetime, timedelta
from itertools import pairwise

import pytest

from aldus_cli.model.records import Commitment, CommitmentKind, HoursKind
from aldus_cli.model.times import Repeat, day_of
from aldus_cli.store import records

# The second has a change of the clocks in it.
MONDAYS = ["2026-03-09", "2026-03-24"]
MINUTE = timedelta(minutes=1)


def a_life(aldus, rng, monday):
    def day(most=6):
        return (monday + timedelta(days=rng.randrange(most + 1))).date()

    def at(first, last):
        return datetime.combine(day(), monday.timetz()) + MINUTE * rng.randrange(first * 60, last * 60, 10)

    def held(kind, start, lengths):
        return {"kind": kind, "window_start": start, "window_end": start + MINUTE * rng.choice(lengths)}

    def on(one):
        return {"window_start": one, "window_end": one}

    made = [held(CommitmentKind.APPOINTMENT, at(9, 18), [20, 30, 60, 90]) for _ in range(rng.randrange(16))]
    made += [held(CommitmentKind.AWAY, at(9, 16), [120, 300]), {"kind": CommitmentKind.AWAY, **on(day())}]
    work = [on(monday.date()) | {"rule": Repeat("day"), "minutes": rng.choice([5, 45])} for _ in range(2)]
    work += [{"deadline": day(), "rule": Repeat("week"), "minutes": 30}]
    work += [{"deadline": day(20), "minutes": 60 * rng.choice([3, 8, 20, 40])} for _ in range(rng.randrange(1, 4))]
    sizes = [None, 5, 15, 25, 50, 90, 130]
    for dates in (lambda: on(day()), lambda: {"deadline": day(9)}, lambda: {"deadline": at(10, 20)}, dict):
        work += [dates() | {"minutes": rng.choice(sizes)} for _ in range(rng.randrange(1, 6))]
    spheres = [None, HoursKind.WORK, HoursKind.WORK, HoursKind.PERSONAL]
    made += [one | {"hours": rng.choice(spheres), "importance": rng.randint(2, 5)} for one in work]
    with aldus._ws.change("captured") as changes:
        for number, fields in enumerate(made):
            records.add(changes, Commitment(text=f"Item {number}", **fields), source=None, project=None)


def minutes(one):
    return round((one.end.timestamp() - one.start.timestamp()) / 60)


def overlap(one, other):
    return one.start < other.end and other.start < one.end


def blocks_of(day):
    return [entry for entry in day.timeline if entry.commitment.kind == CommitmentKind.TASK]


def layout(day):
    return [(entry.commitment.id, entry.start, entry.end) for entry in blocks_of(day)]


def check_timeline(day, seen):
    blocks = blocks_of(day)
    held = [entry for entry in day.timeline if entry not in blocks]
    assert not [(one, other) for one in blocks for other in (*held, *day.breaks) if overlap(one, other)]
    assert not (blocks and any(one.kind == CommitmentKind.AWAY for one in day.anytime))
    run = 0
    for one, following in pairwise([*blocks, None]):
        run += minutes(one)
        assert run <= 120 and one.reason
        assert minutes(one) >= min(one.commitment.minutes or 5, 25) or one.commitment.worked_minutes
        assert following is None or one.end <= following.start
        run *= following is not None and following.start - one.end < 15 * MINUTE
        is_at_work = day.date.weekday() < 5 and 9 <= one.start.hour < 18
        if not (one.commitment.deadline or one.commitment.window_start):
            assert is_at_work == (one.commitment.to_dict()["hours"] != "personal")
        if one.commitment.rule and one.commitment.deadline:
            assert (day_of(one.commitment.deadline) - day.date).days <= 4
        seen["long blocks"] += minutes(one) == 120
    opens, closes = max(day.hours[0], day.at + MINUTE * (-day.at.minute % 5)), day.hours[1]
    left = sum(max((min(one.end, closes) - max(one.start, opens)) // MINUTE, 0) for one in blocks)
    assert day.planned_minutes == left * (day.date.weekday() < 5) <= day.capacity_minutes
    noon = day.hours[0].replace(hour=12, minute=0)
    if (
        day.capacity_minutes
        and day.at < noon
        and not any(noon < one.end and one.start < noon + 45 * MINUTE for one in held)
    ):
        assert [(one.start, minutes(one)) for one in day.breaks] == [(noon, 45)]
    seen["late lunches"] += any(one.start > noon for one in day.breaks)
    assert not (day.overflow and any("rest" in note for note in day.notes))
    assert [one.commitment for one in day.ways_out] == list(day.overflow)
    seen["overflow"] += len(day.overflow)


def check_today(aldus, day, seen):
    check_timeline(day, seen)
    shown = {one.id for one in (*(entry.commitment for entry in day.timeline), *day.overflow, *day.anytime)}
    everything = aldus.records.find()
    for one in (one for one in everything if one.kind == CommitmentKind.TASK):
        is_due = one.deadline is not None and day_of(one.deadline) == day.date and one.status != "risk"
        is_paused = one.rule and one.to_dict()["hours"] == "work" and not day.capacity_minutes
        assert one.id in shown or is_paused or not (is_due or one.window_end == day.date), one
    assert {one.id for one in everything if one.status == "risk"} == {risk.commitment.id for risk in day.risks}
    coming = [one for one in day.timeline if one.end > day.at and one.commitment.kind != CommitmentKind.AWAY]
    if coming and not day.now.is_away:
        assert day.now.commitment.id == coming[0].commitment.id
    seen["risks"] += len(day.risks)


@pytest.mark.parametrize("seed", range(4))
def test_every_day_of_a_week_keeps_the_rules(aldus, clock, seed):
    rng, seen = random.Random(seed), Counter()
    clock.set(f"{MONDAYS[seed % 2]}T07:00")
    monday, vault = clock.now, aldus._ws.vault
    a_life(aldus, rng, monday)
    for offset in range(7):
        clock.now = morning = monday + timedelta(days=offset)
        latest, day = vault.last_number("changeset"), aldus.today()
        check_today(aldus, day, seen)
        check_timeline(aldus.planner.day("tomorrow"), seen)
        assert (aldus.today(), aldus.now(), vault.last_number("changeset")) == (day, day.now, latest)

        clock.now = morning + MINUTE * rng.randrange(120, 780)
        finished = {n for n, _, end in layout(day) if end <= clock.now and rng.random() < 0.7}
        finished &= {one.id for one in aldus.records.find(replan=False) if (one.minutes or 0) <= 130}
        if finished:
            aldus.work.done(*finished)
        later = aldus.today()
        check_today(aldus, later, seen)
        assert {one.id for one in later.done} == finished
        assert layout(aldus.today()) == layout(later)
    assert seen["long blocks"] and seen["overflow"] + seen["risks"] + seen["late lunches"]


@pytest.mark.parametrize("seed", range(10, 16))
def test_the_day_stays_still_and_undo_restores_it(aldus, clock, seed):
    rng = random.Random(seed)
    clock.set(f"{MONDAYS[0]}T08:00")
    a_life(aldus, rng, clock.now)
    before = aldus.today()
    [urgent] = aldus.capture("Fix the outage", "task", literal=True).commitments
    aldus.records.edit(urgent.id, importance=1, minutes=30, deadline="2027-01-15")
    assert layout(aldus.today()) == layout(before)

    aldus.records.edit(urgent.id, importance=5, minutes=120, deadline="today 12:00")
    changed = aldus.today()
    assert urgent.id in [one.id for one in changed.core]
    assert changed.capacity_minutes == before.capacity_minutes
    aldus.history.undo()
    assert layout(aldus.today()) == layout(before)
    aldus.history.redo()
    assert layout(aldus.today()) == layout(changed)
