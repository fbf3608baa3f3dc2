import pytest

from tests.support.days import meeting, risks, slots, with_meetings


@pytest.mark.parametrize("now", ["2026-03-09T09:00", "2026-03-11T10:00", "2026-03-13T09:00"])
def test_thirty_two_hours_in_three_days_is_a_risk_today(cli, now):
    cli.at(now).commit("Write the tender", "--minutes", "32h", "--deadline", "in 3 days")
    [risk] = cli.json("today")["risks"]
    assert "needs 32h" in risk["reason"]
    assert "aldus move 1" in risk["way_out"]
    assert cli.json("show", 1)["status"] == "risk"


def test_other_work_meetings_and_blockers_all_count(cli):
    cli.commit("Write the tender", "--minutes", "9h", "--deadline", "tomorrow")
    assert risks(cli.json("today")) == {}
    cli.commit("Check the figures", "--minutes", "5h", "--deadline", "tomorrow")
    assert risks(cli.json("today")) == {1: "needs 9h by tomorrow, and other work leaves only 7h 45m"}
    assert cli.json("today")["risks"][0]["way_out"].startswith("Move “Check the figures”, or the deadline")
    cli("edit", 2, "--deadline", "none")
    cli("block", 1, "--on", 2)
    assert list(risks(cli.json("today"))) == [1]
    cli("unblock", 1)
    with_meetings(cli, meeting("Offsite", "0900", "1700", day="20260312"))
    assert list(risks(cli.json("today"))) == [1]


def test_a_deadline_never_moves_by_itself_and_the_user_can_move_it(cli):
    cli.commit("Post the form", "--deadline", "friday 3pm")
    for day in range(12, 19):
        cli.at(f"2026-03-{day}T09:00")("plan")
    assert (cli.json("show", 1)["deadline"], cli.json("inbox")) == ("2026-03-13T15:00:00+01:00", [])
    assert cli.json("move", 1, "march", "20")[0]["deadline"] == "2026-03-20T15:00:00+01:00"
    [moved] = cli.json("move", 1, "tomorrow")
    assert (moved["window_start"], moved["deadline"][:10], cli.json("today")["risks"]) == (
        "2026-03-19",
        "2026-03-20",
        [],
    )


def test_week_shows_load_against_capacity(cli):
    cli.commit("Write the tender", "--minutes", "15h", "--deadline", "tomorrow")
    cli.commit("See the dentist", "--window", "monday 11am")
    with_meetings(cli, meeting("Offsite", "0900", "1300", day="20260313"))
    days = cli.json("week")["days"]
    assert [day["planned_minutes"] for day in days] == [360, 540, 0, 0, 0, 30, 0]
    assert [day["capacity_minutes"] for day in days] == [360, 405, 225, 0, 0, 405, 405]
    text = cli("week").out
    assert "█" in text
    assert "2h 15m too much" in text


@pytest.mark.parametrize("flags", [[], ["--window", "today"]])
def test_slipped_work_comes_back_and_the_third_slip_asks(cli, flags):
    cli.at("2026-03-09T09:00").commit("Sort the photos", *flags)
    for slips, day in enumerate(("09", "10", "11", "12")):
        assert 1 in slots(cli.at(f"2026-03-{day}T09:00").json("today"))
        cli.at(f"2026-03-{day}T14:00")("today")
        assert (cli.json("show", 1)["slips"], len(cli.json("inbox"))) == (slips, slips == 3)
    assert cli.json("inbox")[0]["options"] == ["Do it today", "Move it to next week", "Drop it"]
    assert cli.json("answer", 2, "move it to friday")["record"]["window_start"] == "2026-03-13"


def test_fridays_work_comes_back_on_monday(cli):
    cli.commit("Call the bank", "--window", "friday")
    assert slots(cli.at("2026-03-14T11:00").json("today")) == {}
    assert slots(cli.at("2026-03-16T09:00").json("today")) == {1: ["09:00-09:15"]}


@pytest.mark.parametrize(("answer", "status"), [("1", "completed"), ("drop it", "cancelled"), ("friday", "planned")])
def test_a_missed_appointment_asks_before_it_moves(cli, answer, status):
    cli.commit("Sand the door", "--window", "today 3pm")
    day = cli.at("2026-03-12T09:00").json("today")
    assert (slots(day), list(risks(day))) == ({}, [1])
    assert cli.json("show", 1)["window_start"] == "2026-03-11T15:00:00+01:00"
    [question] = cli.json("inbox")
    cli("answer", question["id"], answer)
    assert (cli.json("show", 1)["status"], cli.json("inbox")) == (status, [])


def test_blocked_work_waits_and_its_blocker_inherits_the_urgency(cli):
    for title in ("Sort the photos", "Get the valuation", "Fill in the form"):
        cli.commit(title)
    cli.commit("Sign the mortgage", "--deadline", "tomorrow")
    cli("block", 4, "--on", 3)
    cli("block", 3, "--on", 2)
    assert "2 → 4 → 3 → 2" in cli.error("block", 2, "--on", 4)
    assert "2 → 2" in cli.error("block", 2, "--on", 2)
    day = cli.json("today")
    assert (list(slots(day)), day["now"]["reason"]) == ([2, 1], "it unblocks 4, which is needed by tomorrow")
    cli("done", 2)
    assert cli.json("now")["commitment"]["id"] == 3


def test_snoozed_work_is_hidden_until_its_day(cli):
    cli.commit("Sort the photos")
    cli("snooze", 1, "monday")
    day = cli.json("today")
    assert (cli.json("list"), cli.ids("list", "--all"), day["unscheduled"], day["now"]["commitment"]) == (
        [],
        [1],
        [],
        None,
    )
    assert "not after today" in cli.error("snooze", 1, "today", code=2)
    assert cli.at("2026-03-16T00:00").ids("list") == [1]


def test_snoozing_past_a_deadline_is_a_risk(cli):
    cli.commit("Post the form", "--deadline", "friday")
    assert "stays" in cli("snooze", 1, "monday").err
    assert "cannot start before Mon 16 Mar" in risks(cli.json("today"))[1]
    assert "was due" in risks(cli.at("2026-03-14T09:00").json("today"))[1]


def test_a_blocker_that_starts_too_late_is_named(cli):
    cli.commit("Get the quote")
    cli("block", cli.commit("Sign the lease", "--deadline", "today"), "--on", 1)
    assert [c["id"] for c in cli.json("plan")["core"]] == [1, 2]
    cli("snooze", 1, "friday")
    [risk] = cli.json("today")["risks"]
    assert ("waits on 1" in risk["reason"], "unblock 2" in risk["way_out"]) == (True, True)


def test_a_forgotten_timer_does_not_erase_the_work(cli):
    cli.at("2026-03-11T17:00").commit("Write the tender", "--minutes", "12h", "--deadline", "tomorrow")
    cli("start", 1)
    assert "needs 11h" in risks(cli.at("2026-03-12T09:00").json("today"))[1]
    assert "ran overnight" in cli("stop").err
    assert cli.json("show", 1)["worked_minutes"] == 60


def test_a_receipt_does_not_repeat_a_risk_that_it_has_just_removed(cli):
    cli.commit("Write the tender", "--minutes", "32h", "--deadline", "tomorrow")
    cli("today")
    assert cli.json("edit", 1, "--minutes", "1h")[0]["status"] != "risk"


def test_work_waits_on_someone_until_the_day_to_follow_up(cli):
    cli.commit("Get the lease signed")
    cli("wait", 1, "--on", "Dana", "--follow-up", "friday")
    assert (slots(cli.json("today")), cli.ids("list", "status:waiting")) == ({}, [1])
    assert cli.at("2026-03-13T09:00").json("now")["reason"] == "follow up with Dana"
    assert cli.json("unblock", 1)[0]["waiting_on"] is None


def test_streams_group_by_project_and_topic(cli):
    for title in ("Draft the lease", "Sign the lease", "Fix the gate"):
        cli.commit(title, "--project", "house")
    for title in ("Call Bo #phone", "Ring the bank #phone", "Buy stamps"):
        cli.commit(title)
    assert [(s["project"], s["topic"], [c["id"] for c in s["commitments"]]) for s in cli.json("streams")] == [
        ("house", "lease", [1, 2]),
        ("house", None, [3]),
        (None, "#phone", [4, 5]),
        (None, None, [6]),
    ]


def test_review_shows_the_week(cli):
    stale = cli.at("2026-02-01T09:00").commit("Sort the photos")
    done = cli.at("2026-03-09T09:00").commit("Sand the door", "--project", "house")
    cli("start", done)
    cli.at("2026-03-09T09:45")("done", done)
    slipped, waiting = cli.commit("Call the bank", "--window", "today"), cli.commit("Get the lease signed")
    cli("wait", waiting, "--on", "Dana")
    cli.at("2026-03-11T10:00")("today")
    review = cli.json("review")
    found = [[c["id"] for c in review[name]] for name in ("done", "slipped", "stale", "waiting")]
    assert (review["first"], found) == ("2026-03-09", [[done], [slipped], [stale], [waiting]])
    assert review["projects"] == [{"project": "house", "minutes": 45, "completed": 1}]
    assert cli.json("review", "last", "week")["done"] == []


@pytest.mark.parametrize("text", ["Urgent bug: checkout is failing, 4 hours", "Fix the checkout right away, 4 hours"])
def test_urgent_work_opens_the_day_ahead_of_deadlines_that_can_wait(cli, text):
    cli.at("2026-03-11T09:00").commit("Write the migration", "--minutes", "3h", "--deadline", "friday")
    cli.commit("Finish the API", "--minutes", "3h", "--deadline", "tomorrow")
    cli("today")
    cli("capture", text)
    day = cli.json("today")
    assert (slots(day)[3][0][:5], risks(day)) == ("09:00", {})
    assert not any("of 4h" in entry["reason"] for entry in day["timeline"])
    assert slots(cli.json("today")) == slots(day)


def test_urgent_work_leaves_a_deadline_the_time_that_it_needs(cli):
    cli.at("2026-03-11T09:00").commit("Finish the API", "--minutes", "13h", "--deadline", "tomorrow")
    cli("capture", "Urgent bug: checkout is failing, 4 hours")
    day = cli.json("today")
    assert risks(day) == {}
    assert [one["reason"] for one in day["ways_out"]] == ["3h 30m more of it has no room"]


@pytest.mark.parametrize("text", ["dentist tomorrow at 10am", "write the report tomorrow at 10:15, takes 30 minutes"])
def test_a_set_time_during_a_meeting_is_named_in_the_receipt_and_the_day(cli, text):
    with_meetings(cli, meeting("Board", "1000", "1100", day="20260312"))
    assert cli.json("capture", "haircut tomorrow at 11am")["notes"] == []
    assert cli.json("capture", text)["notes"] == ["2 clashes with “Board”, Thu 12 Mar 10:00–11:00."]
    lines = cli("day", "tomorrow").out.splitlines()
    assert [text.split()[0] in line for line in lines if "clashes;" in line] == [True]


def test_a_repeating_reminder_says_that_the_last_one_was_missed(cli):
    cli("capture", "remind me to take my pills every day at 8pm")
    assert "missed" not in cli("today").out
    assert "last one missed" in cli.at("2026-03-12T08:00")("today").out
    cli.at("2026-03-12T20:05")("done", 1)
    assert "missed" not in cli.at("2026-03-13T08:00")("today").out
