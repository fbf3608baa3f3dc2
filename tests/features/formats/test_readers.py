import json

import pytest

from tests.features.formats.helpers import FILES, another, by_title, notes, picked, written


def test_taskwarrior(cli):
    done = cli.json("import", FILES / "tasks.json")
    assert picked(done, "format added open repeating snoozed completed cancelled") == ["taskwarrior", 5, 3, 1, 1, 1, 1]
    rows = by_title(cli)
    shed, tools, fee = rows["Paint the shed on friday +red"], rows["Hang the tools"], rows["Pay the allotment fee"]
    assert picked(shed, "deadline importance project tags minutes") == ["2026-03-20", 4, "garden", ["outside"], 90]
    assert notes(cli, shed) == ["two coats", "colour: oxblood"]
    assert picked(tools, "deadline snoozed_until blocked_by") == [
        "2026-03-25T15:00:00+01:00",
        "2026-03-21",
        [shed["id"]],
    ]
    assert (fee["deadline"], rows["买种子"]["status"]) == ("2026-02-28", "cancelled")
    assert cli.json("done", fee["id"])[1]["deadline"] == "2026-03-31"


def test_taskwarrior_one_object_a_line_with_a_broken_one(cli):
    rows = [json.dumps(row) for row in json.loads((FILES / "tasks.json").read_text())]
    file = written(cli, "lines", "\n".join([rows[0], '{"description": "cut off', '{"status": "pending"}', rows[5]]))
    outcome = cli("import", file, code=1)
    assert "Line 2 is left out: it is not valid JSON" in outcome.err
    assert "Line 3 is left out: it has no title." in outcome.err
    assert len(by_title(cli)) == 2


def test_a_later_taskwarrior_export_adds_no_second_series(cli):
    cli("import", FILES / "tasks.json")
    rows = json.loads((FILES / "tasks.json").read_text())
    later = rows[4] | {"uuid": "7" * 8, "due": "20260330T220000Z"}
    rows[4] |= {"status": "completed"}
    assert cli.json("import", written(cli, "later.json", json.dumps([*rows, later])))["added"] == 0


def test_a_template_with_no_pending_child_is_due_after_its_last(cli):
    rows = json.loads((FILES / "tasks.json").read_text())[2:4]
    cli("import", written(cli, "t.json", json.dumps(rows)))
    assert [row["deadline"] for row in cli.json("list")] == ["2026-02-28"]


def test_todo_txt(cli):
    cli("import", FILES / "todo.txt")
    rows = by_title(cli)
    piano, scales = rows["Tune the piano at 10:30"], rows["Practise scales"]
    assert picked(piano, "deadline window_start importance project tags minutes") == [
        *("2026-03-20", None, 5, "music", ["home"], 45)
    ]
    assert (piano["created_at"][:10], scales["blocked_by"]) == ("2026-03-01", [piano["id"]])
    assert rows["Renew the season ticket"]["snoozed_until"] == "2026-04-01"
    assert notes(cli, rows["Renew the season ticket"]) == ["seat: 14C"]
    assert picked(rows["Return the metronome"], "status importance repeat") == ["completed", 4, None]
    assert rows["xerox the sheet music from https://example.com/a:b"]["status"] == "captured"
    assert len(cli.json("list", "--all")) == 6
    assert cli.at("2026-03-20T10:00").json("done", scales["id"])[1]["deadline"] == "2026-03-22"


def test_csv(cli):
    cli("import", FILES / "sheet.csv")
    rows = by_title(cli)
    tiles = rows["Order tiles, grey"]
    assert picked(tiles, "deadline importance project tags") == ["2026-03-25", 4, "Bathroom", ["long-lead", "shopping"]]
    assert notes(cli, tiles) == ["Ask for samples", "Owner: Sam"]
    assert picked(rows["Seal the bath"], "deadline status") == ["2026-03-04T14:30:00+01:00", "completed"]
    assert (rows["修水龙头"]["deadline"], notes(cli, rows["修水龙头"])) == ("2026-04-05", ["Status: In progress"])
    assert (rows["Café visit"]["status"], notes(cli, rows["Café visit"])) == ("cancelled", ["first line\nsecond line"])


def test_todoist(cli):
    assert cli.json("import", FILES / "Allotment [123].csv")["format"] == "todoist"
    rows = by_title(cli)
    bed = rows["Build the raised bed"]
    assert picked(bed, "window_start deadline importance minutes project") == [
        "2026-03-21",
        "2026-03-28",
        5,
        90,
        "Allotment",
    ]
    assert (bed["tags"], bed["blocked_by"]) == (["spring-jobs", "weekend"], [rows["Buy screws"]["id"]])
    assert notes(cli, bed) == ["Use larch", "Timber yard closes at noon"]
    assert rows["Buy screws"]["deadline"] == "2026-03-18"
    assert rows["Meet the warden"]["window_start"] == "2026-03-17T10:00:00+01:00"
    assert cli.at("2026-03-13T10:00").json("done", rows["Turn the compost"]["id"])[1]["window_start"] == "2026-03-27"


def test_markdown(cli):
    cli("import", FILES / "list.md")
    rows = by_title(cli)
    trip, ferry, radiators = rows["Plan the trip"], rows["Book the ferry"], rows["Bleed the radiators"]
    assert picked(trip, "deadline snoozed_until importance tags project") == [
        "2026-04-01",
        "2026-03-15",
        4,
        ["travel"],
        None,
    ]
    assert (trip["blocked_by"], ferry["window_start"], notes(cli, ferry)) == (
        [ferry["id"]],
        "2026-03-16",
        ["cabin for two"],
    )
    assert picked(rows["Sell the sofa"], "status project") == ["cancelled", "Flat"]
    assert (radiators["deadline"], notes(cli, radiators)) == ("2026-03-20", ["mark: [/]", "room: hall"])
    assert "after completion" in radiators["repeat"]
    assert (len(rows), rows["Choose dates"]["closed_at"][:10]) == (5, "2026-03-02")


def test_icalendar(cli):
    cli("import", FILES / "todos.ics")
    rows = by_title(cli)
    claim, scan = rows["File the claim, with receipts"], rows["Scan receipts"]
    assert picked(claim, "deadline importance tags") == ["2026-03-20T14:00:00+01:00", 5, ["admin", "money"]]
    assert notes(cli, claim) == ["Policy 12\nAsk for Jo", "location: Office", "reminder: -PT15M"]
    assert (claim["blocked_by"], rows["Ring the insurer"]["status"], len(rows)) == ([scan["id"]], "completed", 3)
    assert cli.json("done", scan["id"])[1]["deadline"] == "2026-04-10"


SAVINGS = {
    "a BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "GB18030": lambda text: text.encode("gb18030"),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
}


@pytest.mark.parametrize("name", ["sheet.csv", "tasks.json", "todo.txt"])
def test_a_file_reads_the_same_however_it_was_saved(cli, name):
    cli("import", FILES / name)
    for number, (saving, save) in enumerate(SAVINGS.items()):
        other = another(cli, str(number))
        other("import", written(other, "unnamed", save((FILES / name).read_text())))
        assert other.json("list", "--all") == cli.json("list", "--all"), saving


@pytest.mark.parametrize(
    "table",
    [
        "TITLE;DUE_DATE;DONE\nFix the gate;2026-03-25;no\n",
        "My jobs,,\n\n,,\ntitle,dueDate,done\n,,\nFix the gate,25 Mar 2026,FALSE\n,,\n",
        "sep=;\nName;Due\nFix the gate;25.03.2026\n",
        "Task\tDeadline\nFix the gate\t3/25/26\n",
        'Description, Due\n"Fix the gate", "March 25, 2026"\n',
        "任务,截止日期\nFix the gate,2026年3月25日\n",
        "Title,Due\nFix the gate,46106\n",
        "```csv\nTitle,Due\nFix the gate,2026-03-25\n```\n",
        "-\xa0[\xa0]\xa0Fix\xa0the gate 📅\xa02026-03-25\n",
        "Title,Due\nFix the gate,25-Mar-26\n",
        "Title,Due\nFix the gate,2026/3/25 0:00\n",
    ],
)
def test_a_table_as_people_save_it(cli, table):
    cli("import", written(cli, "jobs", table))
    assert [picked(row, "title deadline") for row in cli.json("list")] == [["Fix the gate", "2026-03-25"]]


def test_a_day_and_a_month_that_cannot_be_told_apart_are_not_guessed(cli):
    file = written(cli, "a.csv", "Title,Due\nOne,2026-05-01\nTwo,04/05/2026\n")
    assert "Line 3: “04/05/2026”" in (error := cli.error("import", file, code=2))
    assert "--date-order" in error
    assert cli.json("list") == []
    cli("import", file, "--date-order", "dmy")
    assert by_title(cli)["Two"]["deadline"] == "2026-05-04"


def test_bad_rows_are_named_and_cost_only_themselves(cli):
    file = written(cli, "a.csv", 'Title,Due\n"Never closed,2026-05-01\nFine,\n,2026-05-01\nA,b,c\nOdd,2026-02-30\n')
    found = cli.json("import", file, code=1)["problems"]
    assert [(one["line"], one["skipped"]) for one in found] == [(2, True), (4, True), (5, True), (6, False)]
    assert (sorted(by_title(cli)), notes(cli, by_title(cli)["Odd"])) == (["Fine", "Odd"], ["Due: 2026-02-30"])


def test_an_import_says_that_start_and_until_no_longer_act(cli):
    fields = {"status": "pending", "start": "20260310T080000Z", "until": "20261230T230000Z"}
    rows = [{"description": "Use the voucher", **fields}, {"description": "Old", **fields, "status": "completed"}]
    file = written(cli, "t.json", "\n".join(map(json.dumps, rows)))
    assert [line for line in cli("import", file, "--format", "tw").err.splitlines() if line.startswith("Line")] == [
        "Line 1: its “start” runs no timer here, so it is kept as a note.",
        "Line 1: its “until” does not make it expire here, so it is kept as a note.",
    ]
    assert notes(cli, by_title(cli)["Use the voucher"]) == ["start: 2026-03-10 09:00", "until: 2026-12-31"]


@pytest.mark.parametrize(("name", "line"), [("list.md", "- [ ] Fix the gate"), ("todo.txt", "(A) Fix the gate")])
def test_a_terminals_colours_are_not_part_of_a_task(cli, name, line):
    cli("import", written(cli, name, f"\x1b[1;32m{line}\x1b[0m\n"))
    assert [row["title"] for row in cli.json("list")] == ["Fix the gate"]
