import csv
import io
import random
from dataclasses import replace
from datetime import datetime, timedelta

import pexpect
import pytest

from aldus_cli.model.errors import AldusError, InvalidInput, NotFound, Refused
from tests.support.driver import COMMAND, Driver


def commit(aldus, text, **fields):
    number = aldus.capture(text, "commitment").commitments[0].id
    if fields:
        aldus.records.edit(number, **fields)
    return number


def span(entry):
    return f"{entry.start:%d %H:%M}-{entry.end:%H:%M}"


def spans(aldus, *terms, **options):
    return [span(entry) for entry in aldus.timesheet.report(*terms, **options).entries]


@pytest.fixture
def audit(aldus, clock):
    """Commitments 1 and 2, at 14:00 on Wednesday 11 March."""
    clock.set("2026-03-11T14:00")
    commit(aldus, "Do the audit", project="Acme")
    commit(aldus, "Draw the logo", project="Birch")
    return aldus


def test_a_time_is_read_as_one_that_has_passed(audit):
    expected = {
        None: "11 13:00-14:00",
        "today": "11 13:00-14:00",
        "9": "11 09:00-10:00",
        "9:30": "11 09:30-10:30",
        "5pm": "10 17:00-18:00",
        "5:30": "10 17:30-18:30",
        "9am-10am": "11 09:00-10:00",
        "monday": "09 09:00-10:00",
        "monday 3pm": "09 15:00-16:00",
        "wednesday 8am": "11 08:00-09:00",
        "1 march": "01 09:00-10:00",
        "the 20th": "20 09:00-10:00",
        "this morning": "11 09:00-10:00",
        "this afternoon": "11 13:00-14:00",
        "last night": "10 18:00-19:00",
        "昨天下午": "10 12:00-13:00",
        "3 hours ago": "11 11:00-12:00",
    }
    found = {}
    for at in expected:
        found[at] = span(entry := audit.timesheet.add(1, "1h", at=at))
        audit.timesheet.delete(entry.id)
    assert found == expected


def test_a_free_stretch_is_found_around_entries_and_a_running_timer(audit):
    audit.work.start(2, at="13:00")
    audit.timesheet.add(2, "30m", at="11:30")
    assert span(audit.timesheet.add(1, "2h")) == "11 09:30-11:30"
    assert span(audit.timesheet.add(1, "2h", at="this morning")) == "11 07:30-09:30"
    assert span(audit.timesheet.add(1, "1h")) == "11 12:00-13:00"
    assert span(audit.timesheet.add(1, "20h", at="yesterday")) == "10 04:00-00:00"


def test_time_that_cannot_be_is_refused_and_changes_nothing(audit):
    sheet = audit.timesheet
    sheet.add(1, "1h", at="9:00"), sheet.add(1, "1h", at="11:00"), audit.work.start(2, at="13:00")
    before = sheet.report(), audit.history.log()
    for cause, attempt in [
        ("overlaps entry 1", lambda: sheet.add(2, "1h", at="9:30")),
        ("overlaps entry 3", lambda: sheet.add(1, "10m", at="13:30")),
        ("overlaps entry 2", lambda: sheet.edit(1, end="11:30")),
        ("overlaps", lambda: audit.work.start(1, at="11:30")),
        ("before the start", lambda: sheet.edit(1, end="8:00")),
        ("before the start", lambda: sheet.edit(1, start="10:30")),
        ("before the start", lambda: audit.work.stop(at="12:30")),
        ("before the start", lambda: audit.work.done(2, at="12:30")),
        ("future", lambda: sheet.add(1, "1h", at="tomorrow")),
        ("future", lambda: sheet.add(1, "1h", at="tonight")),
        ("future", lambda: sheet.add(1, "2h", at="13:00")),
        ("future", lambda: audit.work.stop(at="today 15:00")),
        ("24 hours", lambda: sheet.add(1, "30h")),
        ("No free stretch", lambda: sheet.add(1, "10h", at="today")),
        ("Cannot read", lambda: sheet.add(1, "1h", at="whenever")),
        ("not one moment", lambda: audit.work.stop(at="today")),
        ("no time entry 9", lambda: sheet.delete(1, 9)),
        ("before it starts", lambda: sheet.report(first="2026-03-10", last="2026-03-01")),
    ]:
        with pytest.raises(AldusError, match=cause):
            attempt()
    assert (sheet.report(), audit.history.log()) == before


def test_an_entry_is_corrected_on_its_own_day_and_keeps_its_id(audit):
    sheet = audit.timesheet
    sheet.add(1, "1h", at="monday 8pm")
    assert span(sheet.edit(1, end="1:30")) == "09 20:00-01:30"
    assert span(sheet.edit(1, start="9:15")) == "09 21:15-01:30"
    assert span(sheet.edit(1, minutes="45m")) == "09 21:15-22:00"
    assert span(sheet.edit(1, at="yesterday 10:00")) == "10 10:00-10:45"
    moved = sheet.edit(1, commitment=2)
    assert (moved.id, moved.project) == (1, "Birch")
    sheet.delete(1), audit.history.undo(), audit.history.undo()
    assert [(one.id, one.commitment) for one in sheet.report().entries] == [(1, 1)]
    assert sheet.add(1, "5m").id == 2


def test_start_stop_and_done_are_back_dated(audit):
    audit.work.start(1, at="9")
    audit.work.start(2, at="11:15")
    [done] = audit.work.done(2, at="20 minutes ago")
    assert spans(audit) == ["11 09:00-11:15", "11 11:15-13:40"]
    assert f"{done.closed_at:%H:%M}" == "13:40"
    assert audit.history.log()[0].at == audit.time()
    assert audit.work.done(1, at="yesterday")[0].closed_at.day == 10


def test_an_entry_is_cut_at_midnight_and_at_a_periods_edge_across_clock_changes(audit, clock):
    clock.set("2026-11-02T12:00")
    sheet = audit.timesheet
    assert span(sheet.add(1, "5h", at="2026-03-28 23:00")) == "28 23:00-05:00"
    assert span(sheet.add(1, "5h", at="2026-10-24 23:00")) == "24 23:00-03:00"
    sheet.add(1, "3h", at="2026-10-31 22:00")
    assert [row.minutes for row in sheet.report(by="day").totals] == [60, 240, 60, 240, 120, 60]
    assert (spans(audit, "on:this month"), sheet.report("on:october").total_minutes) == (["01 00:00-01:00"], 420)
    assert sheet.report(first="2026-10-25 01:00", last="2026-10-25 03:00").total_minutes == 180
    assert sheet.report(first="saturday", last="friday").total_minutes == 180


def test_two_timers_share_their_time_and_review_agrees(audit):
    audit.work.start(1, 2, at="12:00")
    audit.work.stop(2, at="13:00")
    report = audit.timesheet.report(by="project")
    assert [(row.project, row.minutes) for row in report.totals] == [("Acme", 90), ("Birch", 30)]
    assert [(row.project, row.minutes) for row in audit.planner.review().projects] == [("Acme", 90), ("Birch", 30)]
    assert audit.timesheet.report("+Birch").total_minutes == 30
    assert audit.timesheet.edit(2, end="12:30").minutes == 15


def test_rows_add_up_however_they_are_grouped_or_cut(audit, clock):
    dice, elapsed = random.Random(17), 0
    clock.set("2026-03-26T09:00")
    for _ in range(25):
        audit.work.start(*dice.choice([(1,), (2,), (1, 2)]))
        began = clock.now.timestamp()
        clock.now = datetime.fromtimestamp(began + dice.randrange(20, 20_000), clock.now.tzinfo)
        elapsed += clock.now.timestamp() // 60 - began // 60
        audit.work.stop()
        clock.now += timedelta(minutes=dice.randrange(61, 200))
    for by in (None, "project", "commitment", "day"):
        report = audit.timesheet.report(by=by)
        rows = report.totals if by else report.entries
        assert sum(row.minutes for row in rows) == report.total_minutes == elapsed
        assert sum(round(row.hours * 100) for row in rows) == round(report.total_hours * 100)
        assert all(abs(row.hours - row.minutes / 60) < 0.01 for row in rows)
    halves = [audit.timesheet.report("1", **edge) for edge in ({"last": "2026-03-28"}, {"first": "2026-03-29"})]
    assert sum(half.total_minutes for half in halves) == audit.timesheet.report("1").total_minutes


def test_steps_and_occurrences_add_up(audit):
    step, chore = commit(audit, "Check the ledger", parent=1), commit(audit, "Send the report every day")
    audit.timesheet.add(1, "10m"), audit.timesheet.add(step, "20m"), audit.timesheet.add(chore, "15m")
    following = audit.work.done(chore)[-1].id
    audit.timesheet.add(following, "25m")
    rows = audit.timesheet.report(by="commitment").totals
    assert [(row.title, row.minutes) for row in rows] == [("Do the audit", 30), ("Send the report", 40)]
    terms = ("audit", "+Acme", "1", str(step), str(following))
    assert [audit.timesheet.report(term).total_minutes for term in terms] == [30, 30, 30, 20, 40]
    audit.timesheet.delete(1), audit.work.start(step, at="13:50"), audit.work.done(1, at="13:55")
    assert spans(audit, str(step))[-1] == "11 13:50-13:55"


def test_what_counts_as_a_forgotten_timer(audit, clock):
    for start, stop, minutes, is_guess in [
        ("03-12T09:00", "03-12T23:00", 540, True),
        ("03-13T08:00", "03-13T19:30", 690, False),
        ("03-14T23:00", "03-15T07:30", 60, True),
        ("03-16T21:00", "03-17T02:30", 330, False),
        ("03-18T01:00", "03-18T15:00", 60, True),
        ("03-20T16:00", "03-23T09:00", 120, True),
    ]:
        clock.set(f"2026-{start}"), audit.work.start(1), clock.set(f"2026-{stop}"), audit.work.stop()
        entry = audit.timesheet.report().entries[-1]
        assert (entry.minutes, entry.guessed) == (minutes, is_guess)
    assert len(audit.inbox.waiting().questions) == 4


def test_the_question_takes_a_time_a_length_or_an_option(audit, clock):
    audit.work.start(1), clock.set("2026-03-13T09:00"), audit.work.done(1)
    [question] = audit.inbox.waiting().questions
    for answer, minutes in {"17:30": 210, "until 5pm": 180, "2h": 120, "90 minutes": 90, "1": 240, "none": 0}.items():
        audit.inbox.answer(question.id, answer)
        report = audit.timesheet.report()
        assert report.total_minutes == minutes
        assert not any(entry.guessed for entry in report.entries)
        audit.history.undo()
    with pytest.raises(InvalidInput, match="a time or a length"):
        audit.inbox.answer(question.id, "5")
    audit.timesheet.edit(1, end="16:00")
    assert not audit.inbox.waiting().questions
    with pytest.raises(Refused, match="no longer applies"):
        audit.inbox.answer(question.id, "2h")


def test_looking_mentions_a_running_timer_and_the_inbox_asks_once(cli):
    cli("start", cli.commit("Do the audit"))
    log = cli.at("2026-03-12T09:00").json("log")
    assert all("aldus stop 1 --at" in cli(command).err for command in ("today", "now", "time"))
    assert (cli.json("time")["total_minutes"], cli.json("log")) == (480, log)
    [asked] = cli.json("inbox")
    cli("stop")
    assert cli.ids("inbox") == [asked["id"]]
    cli("answer", asked["id"], "all")
    assert cli.json("time")["total_minutes"] == 23 * 60


def test_a_terminal_is_asked_at_once(cli):
    cli("start", cli.commit("Do the audit"))
    child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "stop"], env=cli.at("2026-03-12T09:00").env, encoding="utf-8")
    for answer in ("soonish", "4pm"):
        child.expect("leave it in the inbox:")
        child.sendline(answer)
    child.expect("is now 6h")
    child.expect(pexpect.EOF)
    child.close()
    assert cli.json("inbox") == []


def test_csv_keeps_text_as_text(cli):
    cli.commit("Do the audit", "--title", '=SUM(A1), "审计"', "--project", "Acme")
    cli("time", "add", "sum", "1h", "20m", "--at", "yesterday", "--json")
    out = cli("time", "--format", "csv").out
    assert out.startswith("\ufeff")
    [row] = csv.DictReader(io.StringIO(out[1:]))
    assert (row["title"], row["start"], row["hours"]) == ('\'=SUM(A1), "审计"', "2026-03-10 09:00", "1.33")
    assert cli("time", "--by", "project", "--format", "csv").out.split() == ["project,minutes,hours", "Acme,80,1.33"]


def test_an_assistant_sees_no_trace_of_private_time(audit):
    audit.records.edit(2, private=True)
    audit.work.start(1, 2, at="12:00")
    report = audit.timesheet.report()
    seen = audit.acting_as("assistant").timesheet.report()
    assert seen.entries == (replace(report.entries[0], minutes=120, hours=2.0, shared=False),)
    with pytest.raises(NotFound):
        audit.acting_as("assistant").timesheet.report("2")


def test_entries_survive_an_export_and_a_merge_with_ids_of_their_own(cli, tmp_path):
    cli.commit("Do the audit"), cli.commit("Draw the logo")
    cli("time", "add", 1, "1h"), cli("time", "add", 1, "30m"), cli("time", "edit", 2, "--commitment", 2)
    (file := tmp_path / "all.json").write_text(cli("export").out)
    (tmp_path / "other").mkdir()
    other = Driver(tmp_path / "other")
    other("time", "add", other.commit("Paint the fence"), "10m", "--at", "yesterday")
    other("import", file)
    assert sorted((one["id"], one["minutes"]) for one in other.json("time")["entries"]) == [(1, 10), (2, 30), (3, 60)]
