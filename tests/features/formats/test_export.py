import csv
import io
import json
import subprocess

import icalendar
import pytest

from tests.features.formats.helpers import another, by_title, notes, picked, written
from tests.support.driver import require

ODD = '=SUM(A1) +plus @at due:never (A) [b](c) #hash 📅 2026-01-01, "quoted"; 中文 \\back'
CARRIED = "title status deadline window_start snoozed_until minutes importance project tags"


@pytest.fixture
def full(cli):
    first = cli.commit("Paint the shed", "--deadline", "20 march", "--minutes", "90", "--importance", "5")
    cli("edit", first, "--project", "garden", "--tag", "outside")
    cli("note", first, "two coats")
    cli("note", first, "oxblood")
    second = cli.commit("Hang the tools", "--window", "25 march", "--importance", "2")
    cli("block", second, "--on", first)
    cli("snooze", second, "21 march")
    cli.commit("Pay the fee", "--deadline", "31 march", "--repeat", "every month")
    cli.commit("Swim", "--repeat", "every tuesday and thursday")
    cli.commit("Descale", "--repeat", "every 10 days after completion")
    cli("done", cli.commit("Buy seeds", "--importance", "4"))
    cli("cancel", cli.commit("Buy a goat"))
    cli("capture", "--as", "commitment", "--literal", ODD)
    return cli


def following(cli):
    """When each repeat is next, twice over."""
    days = {}
    for _ in range(2):
        for row in (row for row in cli.json("list") if row["repeat"]):
            days.setdefault(row["title"], []).append(picked(cli.json("done", row["id"])[1], "deadline window_start"))
    return days


@pytest.mark.parametrize("format", ["csv", "todotxt", "markdown", "taskwarrior", "ical"])
def test_a_round_trip(full, format):
    other = another(full)
    file = written(other, "out", full("export", "--format", format).out)
    assert picked(other.json("import", file), "format problems") == [format, []]
    ours, theirs = by_title(full), by_title(other)
    assert {title: picked(row, CARRIED)[2:] for title, row in theirs.items()} == {
        title: picked(row, CARRIED)[2:] for title, row in ours.items()
    }
    assert [theirs[title]["status"] for title in ("Buy seeds", "Buy a goat")] == ["completed", "cancelled"]
    assert theirs["Hang the tools"]["blocked_by"] == [theirs["Paint the shed"]["id"]]
    assert notes(other, theirs["Paint the shed"]) == ([] if format == "todotxt" else ["two coats", "oxblood"])
    assert following(other) == following(full)


@pytest.fixture
def task(cli):
    require("task")
    rc = written(cli, "taskrc", f"data.location={cli.root / 'tw'}\nconfirmation=off\nnews.version=2.6.0\n")

    def run(*arguments, **options):
        env = cli.env | {"TASKRC": str(rc)}
        return subprocess.run(["task", *arguments], env=env, capture_output=True, check=True, **options).stdout

    return run


def test_going_back_to_taskwarrior_doubles_nothing_and_loses_no_field(cli, task):
    task("config", "uda.colour.type", "string")
    task("add", "Paint", "priority:M", "colour:red", "until:2037-01-05")
    task("add", "Hang", "depends:1")
    task("add", "Rent", "due:2036-01-31", "recur:monthly")
    task("1", "start")
    task("list")
    before = {row["uuid"]: row for row in json.loads(task("export"))}
    cli("import", written(cli, "t.json", task("export")))

    def there_again():
        task("import", input=cli("export", "--format", "taskwarrior").out.encode())
        task("list")
        assert cli.json("import", written(cli, "t.json", task("export")))["added"] == 0
        return {row["uuid"]: row for row in json.loads(task("export"))}

    def essence(row):
        names = "description status priority colour until due depends parent recur annotations".split()
        return [*map(row.get, names), "start" in row]

    assert {uuid: essence(row) for uuid, row in there_again().items()} == {u: essence(r) for u, r in before.items()}
    cli("done", by_title(cli)["Rent"]["id"])
    rents = sorted((row["status"], row["due"][:8]) for row in there_again().values() if row["description"] == "Rent")
    assert rents == [("completed", "20360130"), ("pending", "20360228"), ("recurring", "20360228")]


def test_taskwarrior_itself_takes_our_export_and_gives_it_back(full, task):
    task("import", input=full("export", "--format", "taskwarrior").out.encode())
    theirs = {row["description"]: row for row in json.loads(task("export"))}
    assert picked(theirs["Paint the shed"], "due priority project") == ["20260319T230000Z", "H", "garden"]
    assert len(theirs["Paint the shed"]["annotations"]) == 2
    assert (theirs["Pay the fee"]["recur"], theirs["Buy a goat"]["status"]) == ("monthly", "deleted")
    other = another(full)
    other("import", written(other, "back.json", task("export")))
    assert by_title(other).keys() == by_title(full).keys()


def test_no_cell_becomes_a_formula(full):
    full("capture", "--as", "thought", "--literal", "@cmd|' /C calc'!A0")
    full("note", 1, "x")
    for arguments in ([], ["--type", "thought"]):
        cells = [
            cell for row in csv.reader(io.StringIO(full("export", "--format", "csv", *arguments).out)) for cell in row
        ]
        assert any(cell.startswith("'") for cell in cells)
        assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in cells)


def test_the_plan_is_in_the_calendar_as_events(full):
    slots = [entry for entry in full.json("today")["timeline"] if entry["commitment"]]
    events = icalendar.Calendar.from_ical(full("export", "--format", "ics").out).walk("VEVENT")
    assert slots
    assert [str(event["SUMMARY"]) for event in events] == [slot["commitment"]["title"] for slot in slots]


@pytest.mark.parametrize("format", ["json", "csv", "todotxt", "markdown", "taskwarrior", "ical"])
def test_a_filter_leaves_out_every_word_of_the_rest(full, format):
    full("capture", "Rake the lawn +garden. I prefer tea")
    out = full("export", "+garden", "--format", format).out
    assert "Rake the lawn" in out
    assert not any(word in out for word in ("goat", "Hang the tools", "prefer tea"))
    other = another(full)
    other("import", written(other, "out", out))
    assert sorted(by_title(other)) == ["Paint the shed", "Rake the lawn"]


def test_the_ending_picks_the_format(full):
    assert "not encrypted" in full("export", "-o", full.root / "out.csv").err
    assert (full.root / "out.csv").read_text(encoding="utf-8-sig").startswith("id,title,")
    assert "Choose from" in full.error("export", "--format", "pdf", code=2)
