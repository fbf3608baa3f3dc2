"""Repeats beyond one a day: several a day, quotas, pauses, other zones and earlier numbers."""

from datetime import date
from zoneinfo import ZoneInfo

import pytest

from aldus_cli.features.commitments.repeats import later_dates
from aldus_cli.model.errors import Refused
from tests.features.commitments.test_repeats import only
from tests.support.driver import Driver

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.fixture
def other(tmp_path_factory):
    return Driver(tmp_path_factory.mktemp("other"))


def done(cli, now):
    cli.at(now)("done", only(cli, "id"))
    return only(cli, "window_start", "window_end")


def test_several_a_day_follow_one_another_and_a_missed_one_is_replaced(cli):
    cli("capture", "take the antibiotic 3 times a day for 2 days")
    assert only(cli, "title", "window_start") == ["take the antibiotic", "2026-03-11T14:00:00+01:00"]
    assert done(cli, "2026-03-11T13:50")[0] == "2026-03-11T20:00:00+01:00"
    assert only(cli.at("2026-03-12T14:30"), "window_start", "misses") == ["2026-03-12T14:00:00+01:00", 2]
    assert done(cli, "2026-03-12T14:35")[0] == "2026-03-12T20:00:00+01:00"
    assert done(cli, "2026-03-12T20:00")[0] == "2026-03-13T08:00:00+01:00"
    cli.at("2026-03-13T08:00")("done", only(cli, "id"))
    assert cli.json("list") == []


def test_hours_may_count_from_completion(cli):
    cli.commit("feed the starter", "--repeat", "6 hours after completion")
    assert done(cli, "2026-03-11T21:10")[0] == "2026-03-12T03:10:00+01:00"


def test_a_quota_opens_the_next_day_until_it_is_met(cli):
    cli("capture", "go to the gym twice a week")
    assert only(cli, "window_start", "window_end") == ["2026-03-11", "2026-03-15"]
    assert done(cli, "2026-03-12T18:00") == ["2026-03-13", "2026-03-15"]
    assert "twice a week · 1 to go" in cli("list").out
    assert done(cli, "2026-03-14T18:00") == ["2026-03-16", "2026-03-22"]
    assert only(cli.at("2026-03-20T09:00"), "window_start", "misses") == ["2026-03-16", 0]
    assert only(cli.at("2026-03-24T09:00"), "window_start", "window_end", "misses") == ["2026-03-24", "2026-03-29", 2]


def test_a_quota_of_time_counts_what_was_worked(cli):
    number = cli.commit("practise the cello", "--repeat", "2 hours a week")
    cli("start", number)
    assert done(cli, "2026-03-11T10:45") == ["2026-03-12", "2026-03-15"]
    assert only(cli, "minutes") == 75
    cli.at("2026-03-13T10:00")("start", only(cli, "id"))
    cli.at("2026-03-13T10:30")("stop")
    assert only(cli.at("2026-03-16T08:00"), "window_end", "minutes", "worked_minutes") == ["2026-03-22", 120, 0]
    assert done(cli, "2026-03-16T10:45") == ["2026-03-23", "2026-03-29"]


def test_a_payment_twice_a_month_is_no_quota_and_a_daily_length_is_none(cli):
    pay, sit = (cli.json("show", cli.commit(text)) for text in ("pay the cleaner twice a month", "sit 10 min daily"))
    assert (pay["repeat"], pay["deadline"]) == ("every month on the 1st and 15th", "2026-03-15")
    assert (sit["title"], sit["repeat"], sit["minutes"]) == ("sit", "every day", 10)


def test_a_pause(cli):
    number = cli.commit("water the ferns every Sunday")
    assert "nothing to skip" in cli.error("skip", number, "--until", "friday")
    assert "not after today" in cli.error("skip", number, "--until", "yesterday", code=2)
    cli("skip", number, "--until", "2026-04-05")
    assert only(cli, "window_start") == "2026-04-05"
    cli("undo")
    assert only(cli, "id", "window_start") == [number, "2026-03-15"]


@pytest.mark.parametrize("rule", ["every 30 February", "daily from 1 January 2026 until 1 February 2026"])
def test_a_rule_that_never_occurs_changes_nothing(cli, rule):
    number = cli.commit("water the ferns every Sunday")
    assert "no day left" in cli.error("edit", number, "--repeat", rule, code=2)
    assert only(cli, "repeat") == "every Sunday"


def test_the_gap_for_which_it_is_hidden_is_carried_until_it_is_woken(cli):
    number = cli.commit("pay the rent by the 1st of every month")
    cli("snooze", number, "2026-03-29")
    cli.at("2026-03-30T09:00")("move", number, "2026-04-02")
    [_, following] = cli.json("done", number)
    assert (following["deadline"], following["snoozed_until"]) == ("2026-05-01", "2026-04-28")
    cli("snooze", following["id"], "none")
    assert cli.json("done", following["id"])[1]["snoozed_until"] is None


def test_putting_one_off_is_not_carried(cli):
    number = cli.commit("water the ferns every Sunday")
    cli("snooze", number, "2026-03-17")
    assert cli.json("done", number)[1]["snoozed_until"] is None


def test_a_routine_follows_the_user_and_an_appointment_stays(cli):
    run = cli.commit("stretch every Friday at 7am", "--kind", "task")
    call = cli.commit("call the board every Friday at 3pm", "--kind", "appointment")
    cli.env |= {"TZ": "America/New_York", "ALDUS_TIMEZONE": "America/New_York"}
    starts = {one["id"]: one["window_start"] for one in cli.json("list")}
    assert starts == {run: "2026-03-13T07:00:00-04:00", call: "2026-03-13T10:00:00-04:00"}
    assert cli("list").out.count("Europe/Berlin") == 1
    assert cli.json("skip", run)[1]["window_start"] == "2026-03-20T07:00:00-04:00"
    assert cli.json("skip", call, "--until", "2026-04-01")[1]["window_start"] == "2026-04-03T09:00:00-04:00"


def test_an_earlier_number_leads_to_the_open_one_but_not_twice_in_a_day(cli):
    first = cli.commit("water the ferns every day")
    second = cli.json("done", first)[1]["id"]
    assert f"The next one is {second}" in cli.error("done", first)
    outcome = cli.at("2026-03-12T09:00")("done", first)
    assert f"{first} is an earlier occurrence. The open one is {second}." in outcome.err
    cli("move", first, "saturday")
    assert only(cli, "window_start") == "2026-03-14"
    cli("cancel", first)
    assert "already completed" in cli.error("start", first)


def test_two_machines_make_the_same_next_occurrence(cli, other, tmp_path):
    file = tmp_path / "all.json"
    number = cli.commit("water the ferns every day #home")
    file.write_text(cli("export").out)
    other("import", file)
    for machine in (cli, other):
        machine("done", number)
    uids = [
        {
            line
            for line in one("export", "--format", "ical").out.split()
            if line.startswith("UID") and "slot" not in line
        }
        for one in (cli, other)
    ]
    assert len(uids[0]) == 2 and uids[0] == uids[1]
    cli("reopen", number)
    assert cli.json("done", number)[1]["window_start"] == "2026-03-12"


def test_moving_the_series_changes_one_of_its_hours_or_places(cli):
    pills = cli.commit("take pills", "--repeat", "daily at 8am and 8pm")
    assert cli.json("move", pills, "9pm", "--series")[0]["repeat"] == "every day at 08:00 and 21:00"
    bins = cli.commit("put out the bins", "--repeat", "every first and third Monday")
    moved = cli.json("move", bins, "2026-03-17", "--series")[0]
    assert moved["repeat"] == "every month on the first Monday and the third Tuesday"


def test_the_shown_words_set_again_keep_the_series_on_its_weeks(cli):
    number = cli.commit("put out the glass every other Friday from 20 March")
    cli("edit", number, "--repeat", only(cli, "repeat") + " at 7am")
    assert only(cli, "window_start") == "2026-03-20T07:00:00+01:00"


@pytest.mark.parametrize(
    ("rule", "days"),
    [
        ("every Monday except 23 March", [16, 30]),
        ("twice a week", [12, 16, 17, 23, 24, 30, 31]),
        ("every 7 days after completion", [18, 25]),
        ("every Thursday, 3 times", [19, 26]),
    ],
)
def test_later_occurrences_are_listed(cli, aldus, rule, days):
    commitment = aldus.records.get(cli.commit("swim", "--repeat", rule))
    found = later_dates(commitment, date(2026, 3, 12), date(2026, 3, 31), BERLIN)
    assert [one["window_start"].day for one in found] == [day for day in days if day > commitment.window_start.day]


WIDE = [
    "every first and third Monday at 4pm",
    "3 times a day",
    "every 5 hours",
    "every 2 working days",
    "twice a week",
    "2 hours a week",
    "every Monday morning",
    "every Friday except 20 March and August",
    "FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO",
]


@pytest.mark.parametrize("format", ["ical", "todotxt", "taskwarrior", "markdown", "csv", "json"])
def test_every_format_brings_a_wide_rule_back(cli, other, tmp_path, format):
    for place, rule in enumerate(WIDE):
        cli.commit(f"chore {'abcdefghi'[place] * 4}", "--repeat", rule)
    exported = cli("export", "--format", format)
    assert ("no rule for the repeat of" in exported.err) == (format not in ("csv", "json"))
    file = tmp_path / "out"
    file.write_text(exported.out)
    other("import", file, "--format", format)
    before, after = ({one["title"]: one["repeat"] for one in machine.json("list")} for machine in (cli, other))
    assert after == before


def test_other_programs_get_an_rrule_with_its_exceptions_and_we_read_theirs(cli, other, tmp_path):
    cli.commit("swim", "--repeat", "every first and third Monday at 4pm except 6 April")
    text = cli("export", "--format", "ical").out
    assert "RRULE:FREQ=MONTHLY;BYDAY=MO;BYSETPOS=1,3" in text and "EXDATE;TZID=Europe/Berlin:20260406T160000" in text
    file = tmp_path / "theirs.ics"
    file.write_text(text.replace("X-ALDUS-REPEAT", "X-MOZ-REPEAT"))
    other("import", file)
    assert only(other, "repeat") == only(cli, "repeat")


def test_done_by_words_twice_does_not_take_the_next_occurrence(aldus):
    number = aldus.capture("stretch", "task", literal=True).commitments[0].id
    aldus.records.edit(number, repeat="every day")
    aldus.work.done(aldus.records.named("stretch", among="due").id)
    with pytest.raises(Refused, match="closed today already"):
        aldus.records.named("stretch", among="due")
