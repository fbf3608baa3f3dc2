"""Taskwarrior's habits in a captured sentence, on Wednesday 11 March."""

import pytest

from tests.text.dates.helpers import short, table


@pytest.mark.parametrize(
    ("value", "due"),
    table("""
        3d | 03-14
        +3d | 03-14
        now+3d | 03-14
        P3D | 03-14
        2w | 03-25
        2wks | 03-25
        1mo | 04-11
        4h | 03-11 14:00
        90min | 03-11 11:30
        today | 03-11
        tom | 03-12
        fri | 03-13
        wed | 03-11
        fri 3pm | 03-13 15:00
        next friday | 03-20
        15th | 03-15
        2026-04-01 | 04-01
        2026-04-01T09:30 | 04-01 09:30
        eod | 03-11
        sow | 03-16
        sonw | 03-16
        eow | 03-13
        eoww | 03-13
        eonw | 03-20
        som | 04-01
        eom | 03-31
        eom-2d | 03-29
        eoq | 03-31
        soy | 2027-01-01
        eoy | 12-31
    """),
)
def test_due(aldus, value, due):
    receipt = aldus.capture(f"boiler service due:{value}")
    [one] = receipt.commitments
    assert (one.title, short(one.deadline), one.minutes, receipt.notes) == ("boiler service", due, None, ())
    assert len(receipt.times) == 1


@pytest.mark.parametrize(("typed", "day"), [("wait:mon", "03-16"), ("wait:1w", "03-18"), ("wait:due-2d", "03-29")])
def test_wait_snoozes(cli, typed, day):
    cli("capture", f"pay rent due:eom {typed}")
    shown = cli.json("show", 1)
    assert (shown["title"], shown["snoozed_until"], shown["deadline"]) == ("pay rent", f"2026-{day}", "2026-03-31")
    assert cli.json("list") == []


def test_scheduled_opens_the_window(aldus):
    [one] = aldus.capture("draft the talk scheduled:mon due:eom").commitments
    assert (one.title, short(one.window_start), one.window_end) == ("draft the talk", "03-16", None)


@pytest.mark.parametrize(
    ("typed", "first", "second"),
    table("""
        recur:weekly due:fri | 03-13 | 03-20
        due:fri recur:2w | 03-13 | 03-27
        recur:biweekly due:fri | 03-13 | 03-27
        recur:monthly due:eom | 03-31 | 04-30
        recur:monthly due:15th | 03-15 | 04-15
        recur:weekdays due:fri | 03-13 | 03-16
        recur:quarterly due:2026-04-01 | 04-01 | 07-01
        recur:3d | 03-11 | 03-14
        recur:daily until:eom | 03-11 | 03-12
    """),
)
def test_recur_counts_from_the_first_date(aldus, typed, first, second):
    [one] = aldus.capture(f"water the ferns {typed}").commitments
    assert (one.title, short(one.deadline or one.window_start)) == ("water the ferns", first)
    aldus.work.done(1)
    [following] = aldus.records.find()
    assert short(following.deadline or following.window_start) == second


def test_depends_blocks_on_what_is_open_and_names_the_rest(cli):
    cli("capture", "buy paint")
    receipt = cli.json("capture", "paint the shed depends:1,9")
    assert receipt["notes"] == ["depends:9 was not read: it names no open commitment of yours."]
    assert (cli.json("show", 2)["title"], cli.json("show", 2)["blocked_by"]) == ("paint the shed", [1])


@pytest.mark.parametrize(
    "typed", "due:whenever wait:someday scheduled:9999y recur:4h recur:often until:eom depends:paint due:due".split()
)
def test_what_is_not_read_stays_and_is_named(aldus, typed):
    receipt = aldus.capture(f"paint the shed {typed}")
    [one] = receipt.commitments
    assert (one.title, one.deadline, one.window_start, one.minutes) == (f"paint the shed {typed}", None, None, None)
    assert receipt.notes == (f"“{typed}” was not read, and stays in the title.",)


@pytest.mark.parametrize(
    ("typed", "project", "tags"),
    [
        ("project:web +bug", "web", ("bug",)),
        ("+bug +ui pro:web.login", "web.login", ("bug", "ui")),
        ("+web", "web", ()),
    ],
)
def test_a_plus_is_a_tag_once_the_project_is_named(aldus, typed, project, tags):
    [one] = aldus.capture(f"fix the login {typed}").commitments
    assert (one.title, one.project, one.tags) == ("fix the login", project, tags)


def test_a_note_keeps_its_attributes(aldus):
    assert aldus.capture("note: the syntax is due:3d").thoughts[0].text == "the syntax is due:3d"


def test_a_plus_takes_a_dotted_project(aldus):
    [filed] = aldus.capture("Fix the tiles +house.roof.", "commitment").commitments
    assert (filed.title.rstrip(" ."), filed.project) == ("Fix the tiles", "house.roof")
