import json
import sys
import time
from datetime import UTC, datetime, timedelta

import pexpect
import pytest
from icalendar import Calendar

from aldus_cli.features.jobs import lull
from tests.support.schedulers import only, script

NOTHING_SET_UP = "Nothing is set up to deliver reminders"


@pytest.fixture
def rung(cli, monkeypatch):
    """What a tick at that time in March sends, without the morning plan."""
    monkeypatch.setattr("aldus_cli.features.jobs.tick.send", lambda *_: None)
    monkeypatch.setattr("aldus_cli.features.jobs.tick._summary", lambda *_: [])
    return lambda when: cli.at(f"2026-03-{when}").json("tick")["reminders"]


def reminders(cli, number=1):
    return [when.removesuffix(":00+01:00").removeprefix("2026-03-") for when in cli.json("show", number)["reminders"]]


def test_those_ahead_move_with_the_commitment_and_those_at_a_time_stay(cli):
    cli.commit("Dentist", "--kind", "appointment", "--window", "friday 3pm", "--remind", "the day before")
    assert "remind Thu 12 Mar, Fri 13 Mar 09:00" in cli("edit", 1, "--remind", "friday 9am; 2h before").out
    assert reminders(cli) == ["12", "13T09:00", "13T13:00", "13T14:50"]
    cli("move", 1, "monday 11am")
    assert reminders(cli) == ["13T09:00", "15", "16T09:00", "16T10:50"]
    cli("edit", 1, "--unremind", "2h before", "--unremind", "friday")
    assert reminders(cli) == ["15", "16T10:50"]
    cli("edit", 1, "--remind", "none")
    assert reminders(cli) == ["16T10:50"]
    cli("undo")
    assert "1 day before (Sun 15 Mar)" in cli("show", 1).out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--remind", "banana"], "Cannot read"),
        (["--remind", "yesterday"], "past"),
        (["--remind", "a week before"], "past"),
        (["--remind", "90 years before"], "too far"),
        (["--deadline", "none", "--remind", "2h before"], "no date"),
        (["--unremind", "2h before"], "no such reminder"),
        (["--remind", ";".join(f"in {n} days" for n in range(1, 23))], "at most 20"),
    ],
)
def test_a_bad_reminder_changes_nothing(cli, flags, cause):
    cli.commit("Renew the permit", "--deadline", "friday")
    before = cli.json("show", 1)
    assert cause in cli.error("edit", 1, *flags, code=1 if "--unremind" in flags else 2)
    assert cli.json("show", 1) == before


def test_a_draft_replaces_them_and_keeps_one_that_is_past(cli, aldus):
    cli.commit("Renew the permit", "--deadline", "friday", "--remind", "2026-03-11 11:00", "--remind", "on the day")
    record, draft = aldus.records.draft(1)
    edited = aldus.records.apply_draft(record, draft.replace("on the day", "the night before"))
    assert [one.written(edited.zone_shown) for one in edited.alarms] == ["2026-03-11 11:00", "1 day before at 18:00"]


def test_a_reminder_comes_at_its_moment_and_again_when_moved_or_snoozed(cli, rung):
    cli.commit("Drain the pasta", "--kind", "reminder", "--window", "in 30 minutes")
    assert reminders(cli) == ["11T10:30"]
    assert [rung("11T10:29"), rung("11T10:30"), rung("11T10:31")] == [[], ["Reminder: Drain the pasta"], []]
    cli("move", 1, "today 11am")
    assert [len(rung(when)) for when in ("11T10:59", "11T11:00")] == [0, 1]
    cli("snooze", 1, "friday")
    assert reminders(cli) == ["13T11:00"]
    assert [len(rung(when)) for when in ("12T11:00", "13T10:59", "13T11:00", "14T11:00")] == [0, 0, 1, 0]


def test_in_ten_minutes_does_not_come_at_once(cli, rung):
    cli("capture", "remind me in 10 minutes to drain the pasta")
    assert [len(rung(when)) for when in ("11T10:00", "11T10:09", "11T10:10")] == [0, 0, 1]


def test_an_appointments_lead_counts_from_leaving_and_nothing_comes_once_it_is_over(cli, rung):
    cli.commit("Dentist", "--kind", "appointment", "--window", "today 3pm", "--travel", "30m")
    cli.commit("Barber", "--kind", "appointment", "--window", "today 5pm", "--remind", "1h before")
    assert [rung("11T14:19"), rung("11T14:20")] == [[], ["Leave by 14:30 for today 15:00: Dentist"]]
    assert rung("11T19:00") == []


def test_a_wait_is_chased_as_its_day_begins_and_a_private_one_names_nobody(cli, rung):
    cli.commit("The numbers")
    cli.commit("The diagnosis", "--private")
    cli("wait", 1, 2, "--on", "Tom", "--follow-up", "friday")
    assert rung("13T08:59") == []
    assert rung("13T09:00") == ["Time to chase Tom: The numbers", "Time to follow up: private commitment 2"]


def test_what_was_missed_in_a_sleep_comes_as_one(cli, rung):
    for hour in range(11, 18):
        cli.commit(f"Job {hour}", "--remind", f"today {hour}:00", "--remind", f"tomorrow {hour}:00")
    [text] = rung("16T08:00")
    assert text.startswith("7 reminders were missed: Reminder: Job 17 · ")
    assert text.endswith("and 2 more; see aldus today")
    assert rung("16T08:01") == []


def test_a_repeat_carries_those_ahead_and_rings_even_if_the_last_was_left_undone(cli, rung):
    cli.commit("Bins", "--repeat", "every friday", "--remind", "the night before", "--remind", "2026-03-25 12:00")
    assert [len(rung(when)) for when in ("12T18:00", "19T17:59", "19T18:00")] == [1, 0, 1]
    cli("done", 1)
    assert rung("19T18:05") == []
    cli("done", 2)
    assert reminders(cli, 3) == ["26T18:00"]


def test_each_of_several_a_day_rings(cli, rung):
    cli.commit("Eye drops", "--kind", "reminder", "--repeat", "every day at 11am and 3pm")
    assert [len(rung(when)) for when in ("11T11:00", "11T14:59", "11T15:00", "11T15:01", "12T11:00")] == [1, 0, 1, 0, 1]


def test_a_work_routine_is_silent_in_time_away_and_medicine_is_not(cli, rung):
    cli.commit("Timesheet", "--kind", "reminder", "--repeat", "every day at 4pm", "--hours", "work")
    cli.commit("Take the pills", "--kind", "reminder", "--repeat", "every day at 4pm")
    cli.commit("Off", "--kind", "away", "--window", "tomorrow")
    assert [len(rung("11T16:00")), rung("12T16:00"), len(rung("13T16:00"))] == [2, ["Reminder: Take the pills"], 2]


def test_they_survive_our_export_and_go_into_icalendar_as_alarms(cli, tmp_path):
    cli.commit("Dentist", "--window", "friday 3pm", "--remind", "2h before", "--remind", "tomorrow 8am")
    cli.commit("Permit", "--deadline", "friday", "--remind", "the day before")
    calendar = Calendar.from_ical(cli("export", "--format", "ical").out)
    triggers = [(one["TRIGGER"].dt, one["TRIGGER"].params.get("RELATED")) for one in calendar.walk("VALARM")]
    tomorrow = datetime(2026, 3, 12, 7, tzinfo=UTC)
    assert triggers == [(timedelta(hours=-2), None), (tomorrow, None), (timedelta(hours=-15), "END")]
    (file := tmp_path / "all.json").write_text(exported := cli("export").out)
    before, cli.env["ALDUS_HOME"] = reminders(cli), str(tmp_path / "other")
    (bad := tmp_path / "bad.json").write_text(exported.replace(":120,", ":-5,"))
    assert "damaged" in cli("import", bad, code=2).err
    cli("import", file)
    assert reminders(cli) == before


def test_the_receipt_says_when_nothing_delivers_and_an_old_job_is_brought_up_to_date(sh):
    only(sh, "crontab")
    table = sh.root / "table"
    assert "cron install" not in sh("capture", "Renew the permit by Friday").out
    assert NOTHING_SET_UP in sh("edit", 1, "--remind", "the day before").out
    table.write_text(f"# BEGIN aldus {sh.home}\n*/5 * * * * python -m aldus_cli tick\n# END aldus {sh.home}\n")
    (sh.home / "vault.tick").write_text(json.dumps({"run": "2026-03-11T08:58:00Z"}))
    assert "may come late. Run: aldus cron install" in sh("edit", 1, "--remind", "on the day").out
    assert "every 5 minutes" in sh("doctor").out
    sh("cron", "install")
    assert [line[:10] for line in table.read_text().splitlines() if line[0] != "#"] == ["* * * * * "]
    assert "cron install" not in sh("edit", 1, "--remind", "tomorrow 8am").out
    sh("cron", "remove")
    assert NOTHING_SET_UP in sh("edit", 1, "--remind", "tomorrow 9am").out


def test_a_scheduled_tick_rests_until_the_next_reminder_or_a_change(cli, rung, monkeypatch):
    def rests(at):
        monkeypatch.setattr(lull.time, "time", datetime.fromisoformat(f"2026-03-11T{at}+01:00").timestamp)
        with monkeypatch.context() as patch:
            patch.setenv(lull.SCHEDULED, str(cli.home))
            patch.delenv("ALDUS_NOW", raising=False)
            return lull.holds()

    cli.commit("Drain the pasta", "--remind", "in 3 minutes")
    cli.env[lull.SCHEDULED] = str(cli.home)
    # The first makes the plan, and the second keeps it for the review.
    assert rung("11T10:00") == rung("11T10:00") == rung("11T10:01") == []
    assert [rests(at) for at in ("09:00", "10:02", "10:03")] == [False, True, False]
    cli("edit", 1, "--remind", "in 1 minute")
    assert not rests("10:02")


def test_two_dashboards_and_ticks_send_each_once(sh):
    log = sh.root / "sent"
    sh("config", "set", "plan_at", "23:59")
    sh("config", "set", "notify_command", script(sh, "sender", f'#!/bin/sh\necho "$2" >> "{log}"\nsleep 0.2\n'))
    sh("capture", "- Feed the cat\n- Water the fern\n- Wind the clock\n- Air the room")
    screens = [pexpect.spawn(sys.executable, ["-m", "aldus_cli"], env=sh.env | {"TERM": "xterm"}) for _ in range(2)]
    try:
        for screen in screens:
            screen.expect("fern", timeout=60)
        sh("edit", 1, 2, 3, "--remind", "now")
        sh.race(["tick"], ["tick"])
        sh("edit", 4, "--remind", "now")
        deadline = time.monotonic() + 60
        while not (log.exists() and len(log.read_text().splitlines()) >= 4) and time.monotonic() < deadline:
            for screen in screens:
                screen.expect([pexpect.TIMEOUT], timeout=0.1)
        assert sh.json("tick")["reminders"] == []
    finally:
        for screen in screens:
            screen.close(force=True)
    titles = ["Air the room", "Feed the cat", "Water the fern", "Wind the clock"]
    assert sorted(log.read_text().splitlines()) == [f"Reminder: {title}" for title in titles]
