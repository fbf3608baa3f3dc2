import re

import pytest

from tests.support.days import meeting, slots, with_meetings
from tests.support.feeds import Certificate, FeedServer, calendar, event

SECRET = "/private-3f9a1c/basic.ics"


def titles(cli, *flags):
    return [found["title"] for found in cli.json("calendar", "events", *flags)]


@pytest.fixture
def feed(sh):
    certificate = Certificate(sh.root)
    sh.env["SSL_CERT_FILE"] = str(certificate.path)
    with FeedServer(certificate) as server:
        url = server.serve(SECRET, calendar(meeting("Standup", "1000", "1100")))
        sh("calendar", "add", url.replace("https", "webcal"), "--name", "Work")
        yield server


def test_a_feeds_address_is_never_shown_and_the_day_never_fetches(sh, feed):
    sh.commit("Sand the door")
    sh.at("2026-03-11T10:00")
    assert slots(sh.json("today")) == {1: ["11:00-11:30"]}
    for command in ("calendar list", "calendar list --json", "export", "log", "today", "now", "week"):
        assert "3f9a1c" not in "".join(sh(*command.split())[1:])
    assert not [path for path in sh.home.iterdir() if b"3f9a1c" in path.read_bytes()]
    sh.at("2027-03-11T10:00")("today")
    assert len(feed.requests) == 1


@pytest.mark.parametrize("answer", [{"status": 500}, {"body": b"<html>Sign in</html>"}])
def test_a_failed_refresh_keeps_the_last_good_copy_and_shows_its_age(sh, feed, answer):
    feed.serve(SECRET, **answer)
    outcome = sh.at("2026-03-14T10:00")("calendar", "refresh", code=1)
    assert "3 days ago" in outcome.out
    assert "3f9a1c" not in outcome.out + outcome.err
    assert titles(sh, "--from", "2026-03-11") == ["Standup"]
    assert "copy from 3 days ago" in sh("today").out
    feed.serve(SECRET, calendar(meeting("Retro", "1000", "1100")))
    sh.at("2026-03-14T10:40")("tick")
    assert (titles(sh, "--from", "2026-03-11"), sh.json("calendar", "list")[0]["error"]) == (["Retro"], None)


def test_a_folder_is_read_past_a_bad_file_and_a_bad_event(cli):
    folder = cli.root / "cal"
    folder.mkdir()
    (folder / "a.ics").write_bytes(calendar(meeting("Standup", "1000", "1100"), event("Garbled", "DTSTART:soon")))
    (folder / "b.ics").write_text("not a calendar")
    notices = cli("calendar", "add", folder).err
    assert "Garbled" in notices
    assert "b.ics" in notices
    (folder / "c.ics").write_bytes(calendar(meeting("Retro", "1500", "1600")))
    assert titles(cli) == ["Standup", "Retro"]


def test_events_are_found_inside_and_outside_the_cached_months_and_in_a_new_zone(cli):
    with_meetings(cli, meeting("Standup", "2330", "2345", "RRULE:FREQ=YEARLY", day="20200311"))
    for year in (2021, 2026, 2031):
        [found] = cli.json("calendar", "events", "--from", f"{year}-03-10", "--to", f"{year}-03-11")
        assert found["start"] == f"{year}-03-11T23:30:00+01:00"
    cli.env["TZ"] = "Asia/Tokyo"
    assert (titles(cli), titles(cli, "--from", "tomorrow")) == ([], ["Standup"])


def test_all_day_events_block_time_only_on_request(cli):
    path = cli.root / "leave.ics"
    path.write_bytes(calendar(event("Leave", "DTSTART;VALUE=DATE:20260311", "DTEND;VALUE=DATE:20260312")))
    cli.commit("Sand the door")
    cli("calendar", "add", path)
    assert "All day: Leave" in cli("today").out
    assert 1 in slots(cli.json("today"))
    cli("calendar", "remove", "leave")
    cli("calendar", "add", path, "--all-day-busy")
    assert slots(cli.json("today")) == {}


def test_adding_and_removing_can_be_undone_and_bad_sources_add_nothing(cli):
    path = with_meetings(cli, meeting("Standup", "1000", "1100"))
    assert "already added" in cli.error("calendar", "add", path)
    assert "no such file" in cli.error("calendar", "add", cli.root / "none.ics").lower()
    cli("calendar", "remove", path)
    assert titles(cli) == []
    assert "removed the calendar “work”" in cli("undo").out
    path.unlink()
    assert titles(cli) == ["Standup"]


def test_adding_again_changes_the_options_that_are_given(cli):
    path = cli.root / "leave.ics"
    path.write_bytes(calendar(event("Leave", "DTSTART;VALUE=DATE:20260311")))
    cli.commit("Sand the door")
    cli("calendar", "add", path, "--me", "ada@example.com")
    assert cli("calendar", "add", path, "--all-day-busy").out.startswith("Changed")
    assert slots(cli.json("today")) == {}
    cli("undo")
    assert 1 in slots(cli.json("today"))
    changed = cli.json("calendar", "add", "leave", "--name", "Away", "--all-day-busy")
    assert (changed["name"], changed["me"], changed["all_day_busy"]) == ("Away", ["ada@example.com"], True)
    changed = cli.json("calendar", "add", "away", "--me", "none", "--all-day-free")
    assert (changed["me"], changed["all_day_busy"]) == ([], False)
    assert "copy from just now" in cli("calendar", "list").out


def test_changing_a_feeds_options_fetches_nothing(sh, feed):
    sh("calendar", "add", "Work", "--all-day-busy")
    assert (titles(sh), len(feed.requests)) == (["Standup"], 1)
    assert "Not refreshed" in sh.at("2026-03-20T10:00")("doctor").out


def test_an_emptied_folder_is_an_empty_calendar_and_a_missing_one_a_failure(sh):
    (folder := sh.root / "cal").mkdir()
    (folder / "a.ics").write_bytes(calendar(meeting("Standup", "1000", "1100")))
    sh("calendar", "add", folder)
    away = folder.rename(sh.root / "away")
    assert (titles(sh), bool(sh.json("calendar", "list")[0]["error"])) == (["Standup"], True)
    (away / "a.ics").unlink()
    away.rename(folder)
    assert (titles(sh), sh.json("calendar", "refresh")[0]["error"]) == ([], None)
    assert titles(sh.at("2027-03-11T10:00")) == []


def test_a_feed_is_asked_for_as_a_browser_would(feed):
    assert re.fullmatch(r"Mozilla/5\.0 \(.+\) .*Chrome/\d+.* Aldus", feed.requests[0][1]["User-Agent"])
