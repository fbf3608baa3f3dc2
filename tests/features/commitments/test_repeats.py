from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aldus_cli.model.recurrence import Series


def only(cli, *names):
    [commitment] = cli.json("list")
    return [commitment[name] for name in names] if len(names) > 1 else commitment[names[0]]


def dates(cli, text, count, name="window_start"):
    cli("capture", text)
    found = []
    while len(found) < count and (listed := cli.json("list")):
        found.append(listed[0][name])
        cli("done", listed[0]["id"])
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("water the ferns every Wednesday", ["2026-03-11", "2026-03-18", "2026-03-25", "2026-04-01"]),
        ("check the queue every weekday", ["2026-03-11", "2026-03-12", "2026-03-13", "2026-03-16"]),
        (
            "run the meeting on the second Tuesday of every month",
            ["2026-04-14", "2026-05-12", "2026-06-09", "2026-07-14"],
        ),
        ("read the meter on the 31st of every month", ["2026-03-31", "2026-04-30", "2026-05-31", "2026-06-30"]),
        ("mow the lawn every 2 weeks starting April 4", ["2026-04-04", "2026-04-18", "2026-05-02", "2026-05-16"]),
        ("take the tablet every day for 3 days", ["2026-03-11", "2026-03-12", "2026-03-13"]),
        ("feed the cat every day until March 12", ["2026-03-11", "2026-03-12"]),
    ],
)
def test_done_opens_the_next(cli, text, expected):
    assert dates(cli, text, 4) == expected


def test_the_wall_time_survives_a_clock_change_even_one_that_swallows_it(cli):
    found = dates(cli.at("2026-03-27T20:00"), "check the kiln every day at 2:30am", 3)
    assert found == ["2026-03-28T02:30:00+01:00", "2026-03-29T03:30:00+02:00", "2026-03-30T02:30:00+02:00"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.sampled_from(["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Africa/Cairo", "Asia/Kathmandu"]),
    st.sampled_from(["UTC", "Pacific/Honolulu", "Asia/Tokyo"]),
    st.dates(date(2026, 1, 1), date(2028, 1, 1)),
    st.times().map(lambda at: time(at.hour, at.minute)),
    st.lists(st.integers(1, 120), min_size=1, max_size=6),
)
def test_a_series_keeps_its_wall_time_in_its_own_zone(home, elsewhere, day, at, steps):
    zone = ZoneInfo(home)
    series = Series.of({"window_start": datetime.combine(day, at, zone)}, zone, day)
    for step in steps:
        day += timedelta(days=step)
        series = series.on(day)
        resolved = series.resolved(ZoneInfo(elsewhere))["window_start"]
        assert resolved.astimezone(UTC) == datetime.combine(day, at, zone).astimezone(UTC)
        assert replace(series, zone=None).dates["window_start"].time() == at


def test_counted_from_completion(cli):
    cli("capture", "descale the kettle 10 days after I last did")
    cli.at("2026-04-02T09:00")("done", only(cli, "id"))
    assert only(cli, "window_start") == "2026-04-12"


def test_skip_and_undo_and_cancel(cli):
    cli("capture", "water the ferns every Wednesday +garden #green")
    before = cli.json("list")
    cli("skip", 1)
    assert only(cli, "id", "window_start", "project", "tags") == [2, "2026-03-18", "garden", ["green"]]
    cli("undo")
    assert cli.json("list") == before
    cli("cancel", 1)
    assert cli.json("list") == []
    assert "does not repeat" in cli.error("skip", cli.commit("Buy stamps"))


def test_two_writers_open_one_next(sh):
    sh("capture", "water the ferns every day")
    assert sorted(outcome.code for outcome in sh.race(["done", 1], ["done", 1], ["skip", 1], ["done", 1])) == [
        0,
        1,
        1,
        1,
    ]
    assert only(sh, "window_start") == "2026-03-12"


def test_reopening_an_old_occurrence_does_not_fork_the_series(cli):
    cli("capture", "water the ferns every day")
    cli("done", 1)
    cli("reopen", 1)
    assert cli.ids("list") == [1]
    cli("done", 1)
    assert only(cli, "window_start") == "2026-03-12"


def test_after_three_weeks_away_there_is_one_and_it_is_todays(cli):
    cli("capture", "take vitamins every day at 8pm")
    assert only(cli.at("2026-04-01T09:00"), "window_start", "misses") == ["2026-04-01T20:00:00+02:00", 21]
    assert (cli.json("today")["risks"], cli.json("inbox")) == ([], [])
    assert len(cli.json("log")) == 1


def test_a_missed_occurrence_stays_until_the_next_ones_day(cli):
    cli("capture", "water the ferns every Wednesday")
    assert only(cli.at("2026-03-17T23:00"), "window_start", "misses") == ["2026-03-11", 0]
    assert only(cli.at("2026-03-18T00:00"), "window_start", "misses") == ["2026-03-18", 1]


@pytest.mark.parametrize("text", ["send the return by the 1st of every month", "pay rent on the 1st of every month"])
def test_an_occurrence_with_a_deadline_is_never_replaced(cli, text):
    cli("capture", text)
    assert only(cli.at("2026-06-10T09:00"), "deadline", "status") == ["2026-04-01", "risk"]
    cli("done", 1)
    assert only(cli, "deadline") == "2026-05-01"


def test_editing_one_occurrence_leaves_the_series(cli):
    cli("capture", "call Gran every Thursday at 6pm +family")
    cli("move", 1, "friday")
    cli(
        "edit",
        1,
        "--title",
        "call Gran about her hip",
        "--project",
        "health",
        "--tag",
        "hip",
        "--minutes",
        "50",
        "--once",
    )
    cli("edit", 1, "--importance", "4")
    assert only(cli, "window_start") == "2026-03-13T18:00:00+01:00"
    cli("done", 1)
    expected = ["call Gran", "2026-03-19T18:00:00+01:00", "family", [], None, 4]
    assert only(cli, "title", "window_start", "project", "tags", "minutes", "importance") == expected


def test_editing_the_series_changes_the_rule(cli):
    cli("capture", "call Gran every Thursday at 6pm")
    cli("move", 1, "friday 7pm", "--series")
    cli("done", 1)
    assert only(cli, "window_start") == "2026-03-20T19:00:00+01:00"
    cli("edit", 2, "--repeat", "every sunday")
    cli("done", 2)
    assert only(cli, "window_start")[:10] == "2026-03-22"
    cli("edit", 3, "--repeat", "none")
    cli("done", 3)
    assert cli.json("list") == []


@pytest.mark.parametrize(
    ("rule", "now", "following", "missed"),
    [
        ("every day", "2026-03-12T09:00", "2026-03-12", 0),
        ("every day", "2026-03-13T09:00", "2026-03-13", 1),
        ("every day", "2026-03-17T09:00", "2026-03-17", 5),
        ("every weekday", "2026-03-21T09:00", "2026-03-23", 7),
        ("every wednesday", "2026-04-02T09:00", "2026-03-18", 0),
    ],
)
def test_a_frequent_deadline_that_is_late_is_cleared_at_once(cli, rule, now, following, missed):
    cli.commit("Send the report", "--deadline", "today", "--repeat", rule)
    assert ("passed over" in cli.at(now)("done", 1).err) == bool(missed)
    assert only(cli, "deadline", "misses") == [following, missed]
    assert ("1 earlier occurrence\n" in cli("show", 2).out) == (missed == 1)
    cli("undo")
    assert only(cli, "deadline") == "2026-03-11"


def test_catching_up_passes_over_every_deadline_that_has_gone_by(cli):
    cli.commit("Send the timesheet", "--deadline", "today", "--repeat", "every wednesday")
    assert "aldus skip 2 --catch-up" in cli.at("2026-04-02T09:00")("done", 1).err
    cli("skip", 2, "--catch-up")
    assert only(cli, "deadline", "misses") == ["2026-04-08", 2]


def test_a_repeat_comes_back_with_a_clock_that_ran_ahead(cli):
    cli("capture", "Water the ferns every Tuesday")
    assert only(cli.at("2026-03-25T10:00"), "window_start", "misses") == ["2026-03-24", 1]
    for wrong in ("2036-01-01", "2037-01-01"):
        assert only(cli.at(f"{wrong}T10:00"), "window_start") > "2035"
    assert only(cli.at("2026-03-25T10:00"), "window_start", "misses") == ["2026-03-24", 1]
    cli.at("2001-01-01T10:00")("list")
    assert only(cli.at("2026-03-25T10:00"), "window_start", "misses") == ["2026-03-24", 1]
    assert len(cli.json("log")) == 1
