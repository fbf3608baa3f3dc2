import re

from tests.support.days import meeting, risks, slots, with_meetings


def test_now_takes_urgent_work_and_then_follows_dates(cli):
    cli.commit("Sort the photos")
    cli.commit("Back up the laptop", "--importance", "high")
    cli.commit("Post the form", "--deadline", "tomorrow")
    cli.commit("Pack for the trip", "--window", "next month", "--importance", "5")
    order = []
    while commitment := cli.json("now")["commitment"]:
        order.append(commitment["id"])
        cli("done", commitment["id"])
    assert order == [2, 3, 1, 4]


def test_a_missed_deadline_is_a_risk_only_once_its_day_is_over(cli):
    cli.commit("Post the form", "--deadline", "today")
    assert cli.at("2026-03-11T23:00").json("today")["risks"] == []
    [risk] = cli.at("2026-03-12T00:00").json("today")["risks"]
    assert risk["commitment"]["status"] == "risk"
    assert "Wed 11 Mar" in risk["reason"]
    assert "overdue" not in cli("today").out.lower()


def test_a_clock_time_is_on_the_timeline(cli):
    cli.commit("See the dentist", "--window", "today 14:10", "--minutes", "45")
    [entry] = cli.json("today")["timeline"]
    assert (entry["start"], entry["end"]) == ("2026-03-11T14:10:00+01:00", "2026-03-11T14:55:00+01:00")


def test_today_fits_a_screen_and_counts_what_it_left_out(aldus, sh):
    for count in range(60):
        aldus.capture(f"Label box {count}", "commitment")
    aldus.records.edit(*range(1, 21), deadline="2026-03-01")
    everything = sh("today", "--all").out
    for text, height in ((sh.screen("today", size=(height, 100)), height) for height in (36, 50)):
        assert height - 6 <= len(text.splitlines()) < height
        left_out = sum(map(int, re.findall(r"(\d+)(?: more:| ·) aldus today --all", text)))
        assert text.count("Label box") + left_out == everything.count("Label box")


def test_slots_go_around_meetings_and_leave_a_quarter_free(cli):
    with_meetings(cli, meeting("Standup", "1020", "1100"), meeting("Maybe", "1100", "1200", "TRANSP:TRANSPARENT"))
    cli.commit("Write the tender", "--minutes", "12h", "--deadline", "friday")
    day = cli.json("today")
    assert (day["capacity_minutes"], day["planned_minutes"]) == (330, 330)
    assert slots(day) == {1: ["11:00-12:00", "12:45-14:45", "15:00-16:45", "17:00-17:45"]}
    assert [(e["event"]["title"], e["event"]["busy"]) for e in day["timeline"] if e["event"]] == [
        ("Standup", True),
        ("Maybe", False),
    ]
    assert "rest" in day["notes"][0]
    assert all(entry["reason"] for entry in day["timeline"])


def test_long_work_uses_the_morning_and_plan_shows_every_piece(cli):
    cli.commit("Write the tender", "--minutes", "12h", "--deadline", "friday")
    cli.commit("Call Jo", "--window", "today 11:00")
    assert slots(cli.json("plan")) == {
        1: ["10:00-11:00", "11:15-12:00", "12:45-14:45", "15:00-17:00"],
        2: ["11:00-11:15"],
    }
    assert cli("plan").out.count("Write the tender") == 4


def test_a_short_gap_goes_to_short_work_and_now_agrees(cli):
    cli.commit("Write the plan", "--minutes", "3h", "--deadline", "tomorrow")
    cli.commit("Send the contract", "--minutes", "30", "--deadline", "friday")
    with_meetings(cli, meeting("Review", "1030", "1130"))
    day = cli.json("today")
    assert slots(day) == {2: ["10:00-10:30"], 1: ["12:45-14:45", "15:00-16:00"]}
    assert day["now"]["commitment"]["id"] == 2


def test_now_says_what_is_on(cli):
    cli.commit("Sand the door")
    with_meetings(cli, meeting("Board", "0930", "1100"))
    assert "“Board” is on until 11:00" in cli.json("now")["reason"]


def test_hours_and_the_unplanned_share_are_settings(cli):
    cli("config", "set", "work_hours", "13:00-15:00")
    cli("config", "set", "unplanned_percent", "50")
    cli.commit("Write the tender", "--minutes", "5h")
    assert slots(cli.json("today")) == {1: ["13:00-14:00"]}


def test_a_clock_time_is_fixed_even_off_the_grid_and_its_clash_is_a_risk(cli):
    with_meetings(cli, meeting("Dinner", "2000", "2100"))
    cli.commit("Call Perth", "--window", "today 20:40")
    day = cli.json("today")
    assert slots(day) == {1: ["20:40-20:55"]}
    assert "clashes with “Dinner”" in risks(day)[1]


def test_an_evening_window_and_an_open_start_are_honoured(cli):
    cli("capture", "sort the photos tonight")
    cli("capture", "call the bank today after 3pm")
    found = slots(cli.json("today"))
    assert (found[1][0] >= "18:00", found[2]) == (True, ["15:00-15:15"])
    assert cli.at("2026-03-11T16:00").json("today")["risks"] == []


def test_a_day_off_takes_only_work_that_includes_or_needs_it(cli):
    cli.commit("Clear the garage", "--window", "this weekend")
    cli.commit("Finish the bid", "--deadline", "monday 10am", "--minutes", "3h")
    cli.commit("File the accounts", "--deadline", "2026-03-20")
    cli.commit("Sort the photos")
    day = cli.at("2026-03-14T08:00").json("today")
    assert (set(slots(day)), day["timeline"][0]["start"][11:16], day["risks"]) == ({1, 2}, "10:00", [])


def test_plan_sorts_the_day_and_twice_changes_nothing(cli):
    cli.commit("Post the form", "--deadline", "today")
    cli.commit("Sort the photos")
    cli.commit("Pack for the trip", "--window", "next month")
    day = cli.json("plan")
    assert [[c["id"] for c in day[tier]] for tier in ("core", "optional", "deferred")] == [[1], [2], [3]]
    assert [c["status"] for c in cli.json("list")] == ["scheduled", "planned", "scheduled"]
    before = cli.json("export")
    assert (cli.json("plan"), cli.json("export")) == (day, before)


def test_replanning_moves_as_little_as_it_can(cli):
    for title in ("Sand the door", "Oil the hinge", "Sweep the yard"):
        cli.commit(title)
    with_meetings(cli, meeting("Sync", "1400", "1430"))
    assert slots(cli.json("today")) == {1: ["10:00-10:30"], 2: ["10:30-11:00"], 3: ["11:00-11:30"]}
    cli("capture", "post the form today")
    assert cli.json("show", 4)["slot_start"] == "2026-03-11T11:30:00+01:00"
    with_meetings(cli, meeting("Sync moved", "1030", "1100"))
    assert slots(cli.json("today")) == {1: ["10:00-10:30"], 3: ["11:00-11:30"], 4: ["11:30-12:00"], 2: ["12:45-13:15"]}
    cli.at("2026-03-11T10:20")("done", 1)
    assert slots(cli.json("today")) == {3: ["11:00-11:30"], 4: ["11:30-12:00"], 2: ["12:45-13:15"]}


def test_pressing_work_takes_the_place_it_needs(cli):
    cli.commit("Sand the door")
    cli("today")
    cli("capture", "post the form by 10:30 today")
    assert slots(cli.json("today")) == {2: ["10:00-10:30"], 1: ["10:30-11:00"]}


def test_a_broken_planner_fails_no_other_command(cli, monkeypatch):
    cli.commit("Sand the door")
    cli("today")
    monkeypatch.setattr("aldus_cli.features.planner.outline.schedule", lambda request: 1 / 0)
    cli("capture", "Oil the hinge today")
    cli("done", 1)
    outcome = cli("list")
    assert "Oil the hinge" in outcome.out
    assert "could not be brought up to date" in outcome.err


def test_losing_the_projections_changes_no_record(aldus, cli):
    cli.commit("Post the form", "--deadline", "today", "--minutes", "20h")
    day = cli.json("today")
    for table in ("slot", "risk", "state"):
        aldus._ws.vault.run(f"DELETE FROM {table}")
    assert cli.json("today") == day


def test_now_fits_the_time_before_the_next_meeting(cli):
    cli.commit("Write the tender", "--minutes", "3h", "--deadline", "friday")
    cli.commit("Sign the card", "--minutes", "10")
    with_meetings(cli, meeting("Board", "1020", "1100"))
    now = cli.json("now")
    assert (now["commitment"]["id"], now["next_event"]["title"]) == (2, "Board")
    assert "20m before 10:20" in now["reason"]
    assert cli.at("2026-03-11T11:00").json("now")["commitment"]["id"] == 1


def test_now_names_work_outside_hours_and_in_one_line(cli):
    cli.commit("Sort " + "all the old " * 9 + "\nphotos")
    assert "outside working hours" in cli.at("2026-03-13T23:00").json("now")["reason"]
    [line] = cli("now", "--line").out.splitlines()
    assert line.startswith("1 Sort all the old")
    assert len(line) <= 60


def test_an_empty_day_starts_small(cli):
    cli.commit("Rethink the roadmap", "--minutes", "2h")
    cli.commit("Sign the card", "--minutes", "10")
    day = cli.json("today")
    assert (day["now"]["commitment"]["id"], slots(day)[2]) == (2, ["10:00-10:10"])


def test_a_goal_age_and_the_current_project_each_raise_priority(cli):
    goal = cli.json("capture", "--as", "memory", "My goal is to run a marathon")["memories"][0]["id"]
    cli("done", cli.commit("Prime the wall", "--project", "atlas"))
    plain, continuing = cli.commit("Sort the photos"), cli.commit("Paint the wall", "--project", "atlas")
    assert (cli.json("now")["commitment"]["id"], cli.json("now")["reason"]) == (continuing, "it continues atlas")
    serving = cli.commit("Buy running shoes", "--goal", goal)
    assert cli.at("2026-03-11T20:00").json("now")["commitment"]["id"] == serving
    cli("done", serving, continuing)
    cli.at("2026-04-10T20:00").commit("Label the jars")
    assert (cli.json("now")["commitment"]["id"], "waited 30 days" in cli.json("now")["reason"]) == (plain, True)


def test_habits_break_ties_never_beat_a_deadline_and_can_be_reset(cli):
    for count in range(4):
        cli("done", cli.at(f"2026-03-0{count + 2}T20:10").commit(f"Index chapter {count}", "--project", "atlas"))
    other, usual = (
        cli.at("2026-03-11T20:00").commit("Sort the photos"),
        cli.commit("Index the maps", "--project", "atlas"),
    )
    assert (cli.json("habits")["projects"], cli.json("habits")["hours"]) == ({"atlas": 4}, {"20:00": 4})
    assert cli.json("now")["commitment"]["id"] == usual
    cli("edit", other, "--deadline", "2026-03-20")
    assert cli.json("now")["commitment"]["id"] == other
    assert cli.at("2026-03-19T09:00").json("habits")["samples"] == 2
    assert (cli.json("habits", "--reset")["samples"], cli.json("memory")) == (0, [])


def test_a_missed_deadline_comes_before_what_is_only_set_for_the_day(cli):
    cli.commit("Order toner", "--window", "today")
    cli.commit("File the expenses", "--deadline", "2026-03-02")
    assert cli.json("now")["commitment"]["id"] == 2


def test_a_move_to_the_very_deadline_sets_the_window(cli):
    cli.commit("Put the bins out", "--deadline", "tomorrow 7pm")
    cli("move", 1, "tomorrow", "7pm")
    shown = cli.json("show", 1)
    assert shown["window_start"] == shown["deadline"]


def test_work_whose_day_passed_is_carried_to_today_and_says_so(cli):
    cli.commit("Sand the door", "--window", "today")
    assert "carried from Wed 11 Mar" in cli.at("2026-03-12T10:00")("today").out
    assert (cli("list").err, cli.json("approve", "--all")) == ("", [])


def test_an_appointment_on_a_later_day_is_not_shown_as_unscheduled(cli):
    cli.commit("Dentist", "--window", "friday 2pm")
    assert "Unscheduled" not in cli("today").out
    assert "Later\n  1  Dentist  Fri 13 Mar 14:00" in cli("today").out
