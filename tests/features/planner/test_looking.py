"""Looking changes nothing: what follows from the clock is worked out on reading, and written with the next change."""

import random
from datetime import date, datetime, timedelta

import pytest

from aldus_cli.store import tables
from aldus_cli.store.catalog import Treatment

LIFE = (
    "post the parcel on Friday",
    "clean the gutters in May",
    "ring the bank tomorrow at 15:10",
    "tidy the shed",
    "pay the rent every month on the 1st",
    "take my meds every day at 8am",
    "water the ferns every Sunday",
    "send the status report every Friday",
    "gym 3 times a week",
    "cello 2 hours a week",
    "write the hiring plan by Monday",
)


def task(aldus, text, **fields):
    [made] = aldus.capture(text, "commitment", literal=True).commitments
    return (aldus.records.edit(made.id, kind="task", **fields)[0]).id


def shared(aldus):
    names = [name for name, table in tables.TABLES.items() if table.treatment in (Treatment.SHARED, Treatment.UNION)]
    assert {"commitment", "changeset", "question", "use"} <= set(names)
    return {name: aldus._ws.vault.rows(f'SELECT * FROM "{name}"') for name in names}


def seen(aldus):
    fields = ("id", "deadline", "window_start", "window_end", "misses", "carried_from", "steps_done")
    listed = [[getattr(one, name) for name in fields] for one in aldus.records.find()]
    return listed, [one.text for one in aldus.inbox.waiting().questions], aldus.gate.waiting()


@pytest.mark.parametrize("seed", range(2))
def test_no_looking_at_any_clock_changes_what_is_shared(aldus, cli, clock, seed):
    rng, real = random.Random(seed), clock.now
    cli("config", "set", "notify_command", "true")
    ids = [aldus.capture(text, "commitment").commitments[0].id for text in LIFE]
    aldus.capture("I never work before 11am", "memory")
    aldus.work.done(aldus.steps.add(ids[6], steps=["fill the can", "do the hall"])[-1].id)
    aldus.work.start(ids[rng.randrange(4)])
    aldus.planner.today()
    before, shown = shared(aldus), seen(aldus)
    looks = [["today"], ["now", "--line"], ["list"], ["week"], ["inbox"], ["review"], ["tick"], ["show", ids[5]]]
    for days in (365, *rng.sample(range(-20, 60), 2)):
        clock.now = real + timedelta(days=days, hours=rng.randrange(-9, 13))
        cli.at(f"{clock.now:%Y-%m-%dT%H:%M}")
        for look in rng.sample(looks, len(looks)):
            cli(*look)
        assert aldus.records.first(3)[0] == aldus.records.find()[:3]
        assert shared(aldus) == before
    clock.now = real
    assert seen(aldus) == shown


def test_carried_work_says_so_and_is_stored_with_the_next_change(aldus, cli, clock):
    parcel = task(aldus, "post the parcel", window="thursday")
    clock.set("2026-03-16T10:00")
    [carried] = aldus.records.find("on:today")
    assert (carried.window_start, carried.carried_from, carried.slips) == (date(2026, 3, 16), date(2026, 3, 12), 2)
    assert "carried from Thu 12 Mar" in cli.at("2026-03-16T10:00")("list").out
    [edited] = aldus.records.edit(parcel, importance="high")
    assert (edited.window_start, edited.carried_from, edited.slips) == (date(2026, 3, 16), None, 2)
    aldus.history.undo()
    clock.set("2026-03-11T10:00")
    again = aldus.records.get(parcel)
    assert (again.window_start, again.slips) == (date(2026, 3, 12), 0)


@pytest.mark.parametrize(("window", "kind"), [("today", "slip"), ("today 15:10", "missed")])
def test_a_question_that_time_raised_keeps_its_id_until_it_is_answered_or_deleted(aldus, clock, window, kind):
    first, second = (task(aldus, text, window=window) for text in ("ring the bank", "post the parcel"))
    clock.set("2026-03-16T10:00")
    one, other = aldus.inbox.waiting().questions
    assert (one.kind, one.about, other.about) == (kind, first, second)
    assert aldus.inbox.waiting().questions == (one, other)
    assert aldus.records.show(one.id).record == one
    assert aldus.inbox.answer(one.id, "drop").record.status == "cancelled"
    aldus.records.delete(other.id)
    assert (aldus.inbox.waiting().questions, aldus.records.get(second).is_open) == ((), True)
    aldus.history.undo()
    assert [asked.id for asked in aldus.inbox.waiting().questions] == [other.id]


def test_a_long_absence_raises_a_few_questions_at_a_time(aldus, clock):
    ids = [task(aldus, f"chore {letter}", window="today") for letter in "abcdefg"]
    aldus.records.edit(ids[-1], importance="high")
    clock.set("2026-04-01T10:00")
    assert [one.about for one in aldus.inbox.waiting().questions] == [ids[-1], *ids[:4]]
    aldus.inbox.answer(ids[0], "do it today")
    assert [one.about for one in aldus.inbox.waiting().questions] == [ids[-1], *ids[1:5]]


def test_the_steps_of_a_missed_occurrence_start_over(aldus, clock):
    ferns = task(aldus, "water the ferns", repeat="every day")
    *_, can, hall = aldus.steps.add(ferns, steps=["fill the can", "do the hall"])
    aldus.work.done(can.id)
    clock.set("2026-03-13T10:00")
    assert {one.id for one in aldus.records.find()} == {ferns, can.id, hall.id}
    assert aldus.records.first(1)[1] == 3
    aldus.work.done(hall.id)
    whole = aldus.records.get(ferns)
    assert (whole.misses, whole.steps_done, aldus.records.get(can.id).is_open) == (2, 1, True)


def test_starting_a_missed_occurrence_keeps_its_day(aldus, clock):
    ferns = task(aldus, "water the ferns", repeat="every day")
    clock.set("2026-03-13T10:00")
    [started] = aldus.work.start(ferns)
    assert (started.window_start, started.misses) == (date(2026, 3, 13), 2)


def test_time_away_is_no_time_to_miss_work(aldus, cli, clock):
    inbox = task(aldus, "triage the tickets", repeat="every workday")
    meds = task(aldus, "take my meds", repeat="every day")
    report = task(aldus, "send the timesheet", deadline="friday", repeat="every friday")
    parcel = task(aldus, "post the parcel", window="today")
    cli("away", "12 March to 24 March")
    clock.set("2026-03-25T10:00")
    assert [aldus.records.get(one).misses for one in (inbox, meds, report)] == [1, 14, 0]
    due = aldus.records.get(report)
    assert (due.deadline, due.status == "risk") == (date(2026, 3, 27), False)
    assert [one.id for one in aldus.records.find("due:2026-03-27", "due.after:2026-03-20")] == [report]
    assert aldus.records.get(parcel).slips == 1


def test_a_wrong_clock_neither_repeats_nor_silences_a_reminder(aldus, cli):
    cli("config", "set", "notify_command", "true")
    task(aldus, "ring the bank", window="today 11:00")
    task(aldus, "ring the school", window="2027-03-11 11:00")

    def rung(at: datetime):
        return [text for text in cli.at(f"{at:%Y-%m-%dT%H:%M}").json("tick")["reminders"] if text.startswith("Set")]

    now, next_year = datetime(2026, 3, 11, 11), datetime(2027, 3, 11, 11)
    assert [len(rung(at)) for at in (now, next_year, now, datetime(2025, 3, 11), now, next_year)] == [1, 1, 0, 0, 0, 1]
