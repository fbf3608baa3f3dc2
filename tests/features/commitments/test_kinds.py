"""Appointments, reminders, waits and time away. The clock starts on Wednesday 11 March 2026, in Berlin."""

import json
from datetime import date

import pytest

from aldus_cli import Aldus, settings
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.records import Commitment, HoursKind
from aldus_cli.text.spheres import hours_of
from tests.support.driver import environment


def make(aldus, kind, text, **fields):
    [made] = aldus.capture(text, kind).commitments
    return aldus.records.edit(made.id, **fields)[0] if fields else made


def hours(entry):
    return f"{entry.start:%H:%M}-{entry.end:%H:%M}"


def ids(records):
    return [one.id for one in records]


def test_an_appointment_holds_its_time_and_travel_then_passes_with_nothing_written(aldus, clock):
    dentist = make(aldus, "appointment", "dentist today 2pm", travel="30m", travel_back="15m")
    work, after = make(aldus, "task", "write the report by today, 6h"), make(aldus, "task", "file the claim")
    aldus.deferring.block(after.id, on=[dentist.id])
    day = aldus.today()
    assert [hours(e) for e in day.timeline if e.commitment.id == dentist.id] == [
        "13:30-14:00",
        "14:00-15:00",
        "15:00-15:15",
    ]
    slots = [hours(e) for e in day.timeline if e.commitment.id == work.id]
    assert slots and all(slot[6:] <= "13:30" or slot[:5] >= "15:15" for slot in slots)
    assert dentist.id not in ids(day.unscheduled)
    clock.set("2026-03-11T13:40")
    assert aldus.now().commitment.id == dentist.id
    clock.set("2026-03-11T15:30")
    day = aldus.planner.plan()
    assert dentist.id not in [
        *ids(day.unscheduled),
        *ids(risk.commitment for risk in day.risks),
        *ids(aldus.records.find()),
    ]
    assert aldus.records.first(5)[1] == 2 and not aldus.inbox.waiting().questions
    assert ids(aldus.records.find("status:past")) == [dentist.id] and aldus.records.get(after.id).blocked_by == ()
    assert len(aldus.history.log(dentist.id)) == 2
    again = make(aldus, "appointment", "dentist next friday 9am")
    assert aldus.records.named("dentist").id == again.id
    [moved] = aldus.deferring.move(dentist.id, when="monday 4pm")
    assert moved.is_open and f"{moved.window_start:%a %H}-{moved.window_end:%H}" == "Mon 16-17"


def test_a_repeating_appointment_reads_as_its_next_occurrence(aldus, clock):
    lesson = make(aldus, "appointment", "piano every thursday at 10am for 45 min")
    assert aldus.planner.week(14).days[8].meeting_minutes == 45
    clock.set("2026-04-02T11:00")
    [shown] = aldus.records.find()
    assert (shown.id, f"{shown.window_start:%d %H:%M}-{shown.window_end:%H:%M}") == (lesson.id, "09 10:00-10:45")
    assert [hours(entry) for entry in aldus.today().timeline] == ["10:00-10:45"]
    assert len(aldus.history.log()) == 1
    assert aldus.records.edit(lesson.id, title="organ")[0].window_start == shown.window_start
    assert aldus.work.skip(lesson.id)[1].window_start.day == 16


def test_reminders_and_waits_take_no_slot_and_stay_from_their_day(aldus, clock):
    pills, numbers = (
        make(aldus, "reminder", "buy stamps today 3pm"),
        make(aldus, "wait", "Tom sends the numbers friday"),
    )
    day = aldus.today()
    assert (ids(day.anytime), day.timeline, day.unscheduled, numbers.waiting_on) == ([pills.id], (), (), "Tom")
    clock.set("2026-03-16T09:00")
    day = aldus.today()
    assert (sorted(ids(day.anytime)), day.timeline, day.risks) == ([pills.id, numbers.id], (), ())
    assert not aldus.inbox.waiting().questions


def test_parked_work_is_the_users_again_and_a_wait_stays_someone_elses(aldus):
    own, theirs = make(aldus, "task", "send the update every friday"), make(aldus, "wait", "Tom pays every friday")
    aldus.deferring.wait(own.id, on="Dana")
    assert aldus.deferring.unblock(own.id)[0].kind == "task"
    with pytest.raises(Refused, match="someone else's"):
        aldus.deferring.unblock(theirs.id)
    aldus.deferring.wait(own.id, on="Dana")
    following = aldus.work.done(own.id, theirs.id)[2:]
    assert [(one.kind, one.waiting_on, one.follow_up) for one in following] == [
        ("task", None, None),
        ("wait", "Tom", date(2026, 3, 20)),
    ]


def test_time_away_says_what_is_inside_and_pauses_only_work(aldus, clock):
    report, meds = make(aldus, "task", "send the status report every day"), make(aldus, "task", "take meds every day")
    tax, vet = make(aldus, "task", "file the tax form by friday"), make(aldus, "appointment", "vet thursday 11am")
    make(aldus, "task", "renew the lease by monday")
    taken = aldus.away.add("thursday to friday", "Berlin")
    assert (ids(taken.deadlines), ids(taken.appointments), ids(taken.paused)) == ([tax.id], [vet.id], [report.id])
    assert [day.capacity_minutes for day in aldus.planner.week(3).days][1:] == [0, 0]
    clock.set("2026-03-12T09:00")
    day = aldus.today()
    assert (day.capacity_minutes, day.planned_minutes, day.now.commitment) == (0, 0, None)
    assert ids(e.commitment for e in day.timeline) == [vet.id] and ids(day.anytime) == [taken.away.id, meds.id]
    assert report.id not in ids(day.unscheduled)
    assert aldus.away.back("friday").window_end == date(2026, 3, 12)
    aldus.history.undo()
    assert aldus.away.find()[0].window_end == date(2026, 3, 13)
    assert aldus.away.back().status == "past" and aldus.today().capacity_minutes


@pytest.mark.parametrize(
    ("when", "zone", "start", "end"),
    [
        ("3 days", None, "2026-03-11", "2026-03-13"),
        ("until friday", None, "2026-03-11", "2026-03-13"),
        ("下周一到下周三", None, "2026-03-16", "2026-03-18"),
        ("friday 6pm to 8pm", "tokyo", "2026-03-13 10:00", "2026-03-13 12:00"),
        ("every friday 1pm to 5pm", None, "2026-03-13 13:00", "2026-03-13 17:00"),
        ("every friday afternoon", None, "2026-03-13 12:00", "2026-03-13 1"),
    ],
)
def test_ways_to_say_when(aldus, when, zone, start, end):
    away = aldus.away.add(when, zone=zone).away
    assert str(away.window_start).startswith(start) and str(away.window_end).startswith(end)


def test_bad_input_changes_nothing(aldus):
    task, vet = make(aldus, "task", "sort the attic"), make(aldus, "appointment", "vet thursday 11am")
    for message, call in [
        ("needs a time", lambda: aldus.capture("physio", "appointment")),
        ("needs a time", lambda: aldus.records.edit(task.id, kind="away")),
        ("needs a time", lambda: aldus.records.edit(vet.id, window="none")),
        ("no deadline", lambda: aldus.records.edit(vet.id, deadline="friday")),
        ("has travel", lambda: aldus.records.edit(task.id, travel="20m")),
        ("end before", lambda: aldus.away.add("2026-04-10..2026-04-01")),
        ("end before", lambda: aldus.away.add("monday 5pm to 3pm")),
        ("last day", lambda: aldus.away.add("from monday")),
        ("is past", lambda: aldus.away.add("yesterday")),
    ]:
        with pytest.raises(InvalidInput, match=message):
            call()
    assert (len(aldus.history.log()), len(aldus.inputs.find())) == (2, 2)


def test_a_private_appointment_holds_its_time_and_shows_no_word(aldus, clock):
    [secret] = aldus.capture("oncologist today 2pm", "appointment", private=True).commitments
    make(aldus, "task", "call Ann today at 2:30pm")
    clock.set("2026-03-11T14:10")
    seen = aldus.acting_as("assistant").today()
    assert "oncologist" not in json.dumps([seen.to_dict(), aldus.planner.now(discreet=True).to_dict()], default=str)
    assert secret.id not in ids(e.commitment for e in seen.timeline)
    assert seen.capacity_minutes == aldus.today().capacity_minutes


def test_a_sealed_capture_keeps_its_kind_or_becomes_a_task(aldus):
    sealer = aldus.sealer(settings=aldus._ws.settings)
    sealer.capture("vet thursday 11am", "appointment")
    sealer.capture("physio", "appointment")
    aldus.resume()
    assert {one.title: one.kind for one in aldus.records.find()} == {"vet": "appointment", "physio": "task"}


def test_the_commands(cli):
    assert "Berlin  away · Fri 13 Mar" in cli("away", "friday", "--title", "Berlin", "--zone", "tokyo").out
    cli("capture", "--kind", "wait", "Tom will send the numbers on friday")
    out = cli.at("2026-03-13T10:00")("today").out
    assert all(part in out for part in ("chase Tom", "You are away, and back tomorrow.", "18:00 in Asia/Tokyo"))
    assert "Unscheduled" not in out and cli.ids("away") == [1]


@pytest.mark.parametrize(
    ("title", "fields", "expected"),
    [
        ("take pills before standup", {"project": "work"}, "personal"),
        ("submit timesheet", {}, "work"),
        ("water the plants", {}, "personal"),
        ("check the numbers", {"project": "work.atlas"}, "work"),
        ("work on the novel", {}, "any"),
        ("写周报", {}, "work"),
        ("交房租", {}, "personal"),
        ("water the plants", {"hours": HoursKind.WORK}, "work"),
    ],
)
def test_whose_hours(title, fields, expected):
    assert hours_of(Commitment(text=title, **fields)) == expected


@pytest.mark.parametrize("suffix", ["ics", "csv", "md", "txt", "json"])
def test_other_formats_keep_the_kind(aldus, clock, tmp_path, suffix):
    made = [make(aldus, "appointment", "vet thursday 11am"), make(aldus, "wait", "Tom sends the numbers friday")]
    made += [make(aldus, "reminder", "buy stamps friday"), aldus.away.add("monday to tuesday").away]
    file = tmp_path / f"out.{suffix}"
    aldus.exchange.export_file(file, format={"json": "taskwarrior", "txt": "todotxt"}.get(suffix))
    assert file.read_text().count("BEGIN:VEVENT") == 2 * (suffix == "ics")
    (tmp_path / "other").mkdir()
    with Aldus.open(settings=settings.load(env=environment(tmp_path / "other")), clock=clock) as other:
        other.exchange.import_file(file)
        found = sorted(other.records.find(), key=lambda one: one.kind)
    assert [(one.kind, one.window_start, one.window_end) for one in found] == sorted(
        (one.kind, one.window_start, one.window_end) for one in made
    )
