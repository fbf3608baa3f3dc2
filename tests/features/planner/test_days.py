"""Days that a person would follow: claims, pace, hours and the days ahead."""

from datetime import date

import pytest

from aldus_cli import InvalidInput
from aldus_cli.features.planner import plan
from aldus_cli.features.planner.day import Presenter
from tests.support.days import meeting, risks, slots, with_meetings


@pytest.fixture
def add(aldus, clock):
    clock.set("2026-03-09T08:00")

    def task(title, kind=None, **fields):
        [one] = aldus.capture(title, "task", literal=True).commitments
        for edit in filter(None, (fields, kind and {"kind": kind})):
            aldus.records.edit(one.id, **edit)
        return one.id

    return task


def blocks(day):
    return slots(day.to_dict())


def test_long_work_is_paced_round_routines_and_lunch_and_ends_with_a_margin(aldus, add):
    words = add("Write 500 words", repeat="every day", minutes=45)
    site = add("Build the client site", minutes="60h", deadline="in 18 days")
    passport = add("Renew the passport", deadline="2027-11-01")
    day = aldus.today()
    assert blocks(day) == {words: ["09:00-09:45"], site: ["10:00-12:00", "12:45-14:45", "15:00-16:00"]}
    assert (day.timeline[1].reason, day.risks) == ("due Fri 27 Mar; 5h of 60h keeps pace", ())
    days = aldus.planner.week(21).days
    its = {one.date: sum((e.end - e.start).seconds for e in one.timeline if e.commitment.id == site) for one in days}
    assert sum(its.values()) == 60 * 3600
    assert not [day for day, seconds in its.items() if seconds and (day.weekday() > 4 or day >= date(2026, 3, 27))]
    assert all(words in one.commitments and passport not in one.commitments for one in days)


def test_a_share_that_is_worked_is_not_asked_for_again(aldus, add, clock):
    site = add("Build the client site", minutes="40h", deadline="in 18 days")
    for entry in aldus.today().timeline:
        clock.now = entry.start
        aldus.work.start(site)
        assert aldus.today().timeline[0].start == entry.start
        clock.now = entry.end
        aldus.work.stop(site)
    assert aldus.today().timeline == ()


def test_what_has_no_room_is_overflow_and_the_day_is_not_called_restful(aldus, add):
    add("Offsite", "appointment", window="today 09:00", minutes=450)
    add("Tidy the wiki", window="today", minutes=60)
    urgent = add("Fix the payroll", window="today", minutes=60, importance=5)
    day = aldus.today()
    assert (urgent in blocks(day), [one.title for one in day.overflow]) == (True, ["Tidy the wiki"])
    assert day.ways_out[0].way_out == "aldus move 2 tomorrow, or place 2 TIME"
    assert day.notes == ("There is no gap for lunch.",)


@pytest.mark.parametrize("dates", [{}, {"deadline": "friday"}])
def test_an_occurrence_waits_for_its_day(aldus, add, clock, dates):
    update = add("Write the status update", **dates, repeat="every friday")
    assert (aldus.today().timeline, aldus.now().commitment) == ((), None)
    assert list(blocks(aldus.planner.day("2026-03-20"))) == [update]
    clock.set("2026-03-13T09:00")
    assert aldus.now().commitment.id == update
    aldus.work.done(update)
    day = aldus.today()
    assert (day.now.commitment, [one.id for one in day.done]) == (None, [update])


def test_personal_work_has_the_evening_but_an_office_is_called_by_day(aldus, add):
    bins, bank = add("Put the bins out", window="today"), add("Call the surgery", window="today")
    day = aldus.today()
    assert (blocks(day)[bins][0][:5], blocks(day)[bank][0][:5]) == ("18:00", "09:00")
    assert day.to_dict()["timeline"][1]["commitment"]["hours"] == "personal"


def test_small_things_of_one_sort_sit_together(aldus, add):
    for title in ("Call Ana", "Email Bo", "Call Cy", "Email Di", "Call Ed"):
        add(title, window="today", minutes=10)
    assert [entry.commitment.title[0] for entry in aldus.today().timeline] == list("CCCEE")


def test_lunch_slides_meetings_leave_a_gap_and_focus_time_takes_long_work(cli):
    cli("config", "set", "meeting_gap", "15")
    with_meetings(
        cli, meeting("Sync", "1000", "1030"), meeting("Board", "1130", "1230"), meeting("Focus time", "1500", "1700")
    )
    cli.commit("Draft the roadmap", "--minutes", "2h")
    cli.commit("Check the figures", "--minutes", "20")
    day = cli.json("today")
    assert (slots(day), day["breaks"][0]["start"][11:16]) == ({2: ["10:45-11:05"], 1: ["15:00-17:00"]}, "12:30")


def test_a_meeting_over_lunch_is_the_lunch(aldus, add):
    add("Lunch with Sam", "appointment", window="today 13:00", minutes=60)
    day = aldus.today()
    assert (day.breaks, day.notes) == ((), ())


def test_carried_work_gives_way_to_a_near_deadline(aldus, add, clock):
    slides = add("Tidy the slides", window="today", minutes="4h")
    report = add("Write the client report", deadline="thursday", minutes="12h")
    clock.set("2026-03-11T08:00")
    day = aldus.today()
    assert (list(blocks(day)), [one.id for one in day.overflow], day.risks) == ([report], [slides], ())


def test_no_day_ahead_has_two_of_a_quota(aldus, add, clock):
    add("Go to the gym", repeat="3 times a week", minutes=60)
    clock.set("2026-03-09T22:30")
    assert [len(day.timeline) for day in aldus.planner.week(7).days] == [0, 1, 1, 0, 1, 0, 0]


def test_work_that_falls_a_little_short_still_comes_before_later_work(aldus, add):
    add("Offsite", "appointment", window="today 09:00", minutes=300)
    aldus.away.add("tomorrow")
    add("Sort the agenda", window="today", minutes=45)
    slides = add("Prepare the client slides", deadline="tomorrow", minutes="3h")
    reviews = add("Write the staff reviews", deadline="thursday", minutes="9h")
    day = aldus.today()
    assert (slides in blocks(day), reviews in blocks(day)) == (True, False)


def test_work_due_at_noon_is_cut_to_fit_the_gaps_before_it(aldus, add):
    add("Standup", "appointment", window="today 09:30", minutes=90)
    add("Review", "appointment", window="today 11:30", minutes=30)
    draft = add("Draft the budget", deadline="today 12:00", minutes=45)
    day = aldus.today()
    assert (blocks(day)[draft], day.overflow) == (["09:00-09:25", "11:00-11:25"], ())


def test_a_way_out_names_a_day_that_has_room_and_never_puts_off_a_deadline(aldus, add):
    aldus.away.add("today until wednesday")
    add("Tidy the wiki", window="today")
    add("Send the client report", deadline="today")
    assert [one.way_out[:24] for one in aldus.today().ways_out] == [
        "aldus move 2 2026-03-12,",
        "aldus place 3 TIME, or e",
    ]


def test_a_deadline_with_no_margin_is_called_tight(aldus, add):
    add("Write the client report", deadline="wednesday", minutes="19h")
    day = aldus.today()
    assert (day.risks, day.notes) == ((), ("1 is tight: 19h of work is due by then, in 20h 15m of working time.",))


def test_time_worked_on_undated_work_is_no_idle_day(aldus, add, clock):
    thesis = add("Write the thesis", minutes="80h")
    aldus.today()
    aldus.work.start(thesis)
    clock.set("2026-03-09T11:00")
    aldus.work.stop(thesis)
    clock.set("2026-03-10T08:00")
    assert aldus.today().notes == ()


def test_later_occurrences_count_against_a_deadline(aldus, add):
    report = add("Write the client report", minutes="24h", deadline="friday")
    assert aldus.today().risks == ()
    add("Answer support tickets", repeat="every weekday", minutes="3h")
    assert risks(aldus.today().to_dict()) == {report: "needs 24h by Fri 13 Mar, and only 18h 45m is free"}
    assert list(plan.at_risk(aldus._ws)) == [report]
    assert plan.at_risk(aldus._ws, without=[report + 1]) == {}


def test_risks_are_ranked_and_one_impossible_thing_does_not_endanger_the_rest(aldus, add, clock):
    old, huge = (
        add("File the expenses", deadline="today"),
        add("Rewrite the client app", minutes="400h", deadline="may 1"),
    )
    add("Send the invoice", deadline="may 4")
    near = add("Finish the client deck", minutes="30h", deadline="2026-03-24")
    late = add("Sign the contract", window="april 10")
    aldus.records.edit(late, deadline="april 8")
    clock.set("2026-03-23T09:00")
    assert [risk.commitment.id for risk in aldus.today().risks] == [near, late, huge, old]


def test_a_whole_is_one_risk_whatever_its_steps(aldus, add):
    whole = add("Ship the release", deadline="tomorrow")
    for step in aldus.steps.add(whole, steps=["build it", "test it", "document it"])[-3:]:
        aldus.records.edit(step.id, minutes="8h")
    assert risks(aldus.today().to_dict()) == {whole: "needs 24h by tomorrow, and only 13h 30m is free"}


def test_a_veiled_plan_names_nothing_hidden_and_has_no_link_to_a_meeting(aldus, add, cli, clock):
    with_meetings(cli, meeting("Board", "1600", "1700", "DESCRIPTION:Passcode 991 https://meet.example/x"))
    clock.set("2026-03-11T09:00")
    secret = add("See the lawyer", window="friday", private=True)
    aldus.deferring.block(add("Sign the lease", deadline="today"), on=[secret])
    add("Draft the client notice", minutes="5h", deadline="today 17:00", private=True)
    add("Write the client tender", minutes="9h", deadline="tomorrow")
    ws = aldus._ws
    assert {"1", "3"} <= set(" ".join(risk.way_out for risk in aldus.today().risks).split())
    day = Presenter(ws, plan.veiled(plan.replan(ws), lambda one: not one.private, ws.voice())).day()
    said = " ".join(f"{one.reason} {one.way_out}" for one in (*day.risks, *day.ways_out))
    assert len(day.risks) == 2 and not {"1", "3", "private"} & set(said.replace(",", " ").split())
    assert [(one.event.link, one.event.description) for one in day.timeline if one.event] == [(None, None)]


def test_a_past_day_has_what_was_done_and_a_far_one_its_routines(aldus, add, clock):
    words, once = add("Write 500 words", repeat="every day"), add("Sand the door")
    aldus.work.done(once)
    clock.set("2026-03-11T09:00")
    past = aldus.planner.day("2026-03-09")
    assert ([one.id for one in past.done], past.timeline, past.capacity_minutes) == ([once], (), 0)
    assert list(blocks(aldus.planner.day("2029-06-05"))) == [words]
    with pytest.raises(InvalidInput, match="10 years"):
        aldus.planner.day("2040-12-31")


@pytest.mark.parametrize(("at", "breaks"), [("11:00", 0), ("14:00", 0), ("09:00", 1)])
def test_an_early_or_late_lunch_is_the_lunch_too(aldus, add, at, breaks):
    add("Team lunch", "appointment", window=f"today {at}", minutes=60)
    assert len(aldus.today().breaks) == breaks


def test_now_names_no_work_on_an_empty_day_off(aldus, add, clock):
    add("Write the thesis", minutes="80h", hours="work")
    clock.set("2026-03-14T10:00")
    day = aldus.today()
    assert (day.timeline, day.now.commitment, day.now.reason) == ((), None, "Nothing is planned.")
    pills = add("Take the pills", "reminder", window="today")
    assert aldus.now().commitment.id == pills


def test_one_long_task_is_finished_before_the_next_begins(aldus, add):
    review = add("Write the review", minutes="3h", window="today", hours="work", importance=5)
    thesis = add("Write the thesis", minutes=150, window="today", hours="work")
    day = aldus.today()
    order = [entry.commitment.id for entry in day.timeline]
    assert (order, day.overflow) == ([review, review, thesis, thesis], ())
    assert blocks(aldus.today()) == blocks(day)
