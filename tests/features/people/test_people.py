import json

import pytest

from aldus_cli.model.errors import NotFound
from tests.support.driver import Driver

CALENDAR = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:a
DTSTART:20260311T130000Z
DTEND:20260311T133000Z
SUMMARY:Weekly sync
ATTENDEE;CN=Priya Shah:mailto:ps@example.com
END:VEVENT
BEGIN:VEVENT
UID:b
DTSTART:20260311T150000Z
DTEND:20260311T153000Z
SUMMARY:1:1 Priya / Tom
END:VEVENT
END:VCALENDAR
"""


def add(cli, title):
    return cli.json("capture", "--as", "commitment", title)["commitments"][0]["id"]


def titles(records):
    return [one.get("title") or one["text"] for one in records]


def names(cli):
    return [one["name"] for one in cli.json("people")]


def approve(cli, action):
    cli("approve", action["ref"])
    cli("approve", action["ref"])


def everything(aldus):
    vault = aldus._ws.vault
    tables = [row["name"] for row in vault.rows("SELECT name FROM sqlite_schema WHERE type = 'table'")]
    return repr([vault.rows(f'SELECT * FROM "{table}"') for table in tables]).lower()


def test_a_wait_begins_a_person_and_older_records_become_theirs(cli):
    add(cli, "Send Priya the deck")
    add(cli, "Ask Priya about the rota")
    cli("memory", "add", "Priya is vegetarian")
    assert names(cli) == []
    cli("wait", add(cli, "The budget"), "--on", "Priya")
    cli("people", "raise", "priya", "her", "promotion")
    shown = cli.json("people", "Priya")
    assert {part: titles(shown[part]) for part in ("owes", "owed", "to_raise", "memories")} == {
        "owes": ["The budget"],
        "owed": ["Send Priya the deck"],
        "to_raise": ["Ask Priya about the rota", "her promotion"],
        "memories": ["Priya is vegetarian"],
    }
    assert "owes 1 · is owed 1 · 2 to raise" in cli("people").out
    assert len(cli.json("list", "person:priya")) == 4
    cli("undo")
    cli("undo")
    assert names(cli) == []


def test_a_person_is_given_and_taken_by_an_edit_and_a_repeat_keeps_them(cli):
    number = add(cli, "Fix the Jordan report")
    cli("edit", number, "--person", "jordan, Ana", "--repeat", "every friday")
    cli("edit", number, "--no-person", "Jordan")
    assert cli.json("show", number)["people"] == ["Ana"]
    assert "is not among the people" in cli("edit", number, "--no-person", "Jordan", code=1).err
    cli("done", number)
    assert [one["people"] for one in cli.json("list")] == [["Ana"]]


def test_points_come_with_the_first_meeting_that_is_not_over(cli, tmp_path):
    (tmp_path / "work.ics").write_text(CALENDAR)
    cli("calendar", "add", tmp_path / "work.ics")
    cli("people", "raise", "Priya", "the rota")

    def raised():
        return {row["event"]["title"]: titles(row["to_raise"]) for row in cli.json("today")["timeline"] if row["event"]}

    assert raised() == {"Weekly sync": ["the rota"], "1:1 Priya / Tom": []}
    assert "↳ the rota" in cli("today").out
    assert cli.json("people", "Priya")["next_meeting"]["title"] == "Weekly sync"
    cli.at("2026-03-11T15:00")
    assert raised() == {"Weekly sync": [], "1:1 Priya / Tom": ["the rota"]}


def test_renaming_and_merging_keep_every_record_and_can_be_undone(cli):
    cli("wait", add(cli, "The numbers"), "--on", "Tommy")
    add(cli, "Lunch for @tom")
    assert "people merge" in cli("people", "rename", "Tommy", "Tom", code=1).err
    cli("people", "merge", "Tommy", "Tom")
    assert cli.json("people", "rename", "Tom", "Thomas Reed")["aliases"] == ["Tom", "Tommy"]
    shown = cli.json("people", "Reed")
    assert ([one["waiting_on"] for one in shown["owes"]], len(shown["owed"])) == (["Thomas Reed"], 1)
    assert [hit["text"] for hit in cli.json("search", "tommy")] == ["Lunch for @tom"]
    cli("undo")
    cli("undo")
    assert names(cli) == ["Tom", "Tommy"]


def test_a_leap_day_birthday_comes_every_year(cli):
    assert cli.json("people", "add", "Mia", "--birthday", "29 February")["birthday"] == "02-29"
    days = []
    for _ in range(3):
        [reminder] = cli.json("people", "Mia")["occasions"]
        days.append(reminder["window_start"])
        cli.at(f"{days[-1]}T09:00")("done", reminder["id"])
    assert days == ["2027-02-28", "2028-02-29", "2029-02-28"]
    cli("people", "edit", "Mia", "--birthday", "none")
    assert cli.json("list") == []


@pytest.mark.parametrize(
    "words",
    [("add", "mia"), ("add", "123"), ("add", "x" * 101), ("merge", "Mia", "mia"), ("edit", "Mia", "--unalias", "M")]
    + [("edit", "Mia", "--alias", "Mimi", "--birthday", day) for day in ("30 February", "June", "soon")],
)
def test_bad_input_gets_one_line_and_changes_nothing(cli, words):
    cli("people", "add", "Mia")
    outcome = cli.attempt("people", *words)
    assert outcome.code and len(outcome.err.splitlines()) == 1
    assert len(cli.json("log")) == 1


def test_a_known_name_is_masked_in_lower_case(aldus):
    assert "sunny" in aldus.redact("give sunny the keys", 2).text
    aldus.people.add("Sunil", aliases=["Sunny"])
    assert aldus.redact("give sunny the keys", 2).text == "give [PERSON_1] the keys"


def test_an_assistant_learns_nothing_of_someone_known_only_in_private(aldus):
    [secret] = aldus.capture("Get the results", "commitment", private=True).commitments
    aldus.deferring.wait(secret.id, on="Ilse Varga")
    aldus.people.edit("Ilse", aliases=["Doc"], birthday="6 June")
    assert aldus.people.raise_with("Ilse", "the dose").private
    agent = aldus.acting_as("assistant")
    receipt = agent.capture("Call Ilse. Waiting on Ilse for the forms")
    seen = [receipt, agent.today(), *agent.records.find(), *agent.people.find(), *agent.history.log()]
    assert "Varga" not in json.dumps([one.to_dict() for one in seen])
    assert agent.search("Doc") == agent.records.find("person:Doc") == []
    with pytest.raises(NotFound):
        agent.people.get("Ilse")
    assert len(aldus.people.get("Doc").owes) == 2


def test_all_that_names_a_private_person_is_private(aldus):
    aldus.capture("Send Ilse the forms")
    aldus.capture("Buy milk")
    aldus.people.add("Ilse", private=True)
    receipt = aldus.capture("Book a table for Ilse")
    assert receipt.commitments[0].private and aldus.inputs.get(receipt.input_id).private
    agent = aldus.acting_as("assistant")
    assert ([one.title for one in agent.records.find()], agent.people.find()) == (["Buy milk"], [])


def test_forgetting_a_person_leaves_no_trace_even_after_an_import(cli, aldus, tmp_path):
    cli("capture", "Send Priya the deck. Mark the essays")
    venue, retitled = add(cli, "Book the venue"), add(cli, "Thank Pri")
    cli("edit", retitled, "--title", "Write a card")
    cli("note", venue, "priya knows the owner")
    cli("note", venue, "Seats forty")
    cli("edit", venue, "--person", "Priya")
    cli("people", "add", "Pri", "--birthday", "6 June")
    cli("people", "merge", "Pri", "Priya")
    cli("people", "raise", "Priya", "the rota")
    cli("export", "-o", tmp_path / "before.json")
    action = cli.json("people", "forget", "Priya")
    said = "\n".join(action["changes"])
    assert "Write a card" in said and "“Book the venue”, which itself stays" in said and "essays" not in said
    for _ in range(2):
        approve(cli, action) if action else cli("import", tmp_path / "before.json")
        action = None
        assert sorted(titles(cli.json("list"))) == ["Book the venue", "Mark the essays"]
        assert [note["text"] for note in cli.json("show", venue)["notes"]] == ["Seats forty"]
        assert [word for word in ("priya", "'pri'", '"pri"', "thank") if word in everything(aldus)] == []
    cli("export", "-o", tmp_path / "after.json")
    (tmp_path / "other").mkdir()
    Driver(tmp_path / "other")("import", tmp_path / "after.json")


def test_forgetting_the_only_wait_takes_its_person(cli, aldus):
    number = add(cli, "The results")
    cli("wait", number, "--on", "Ilse")
    action = cli.json("forget", number)
    assert "the person “Ilse”, whom nothing else made known" in action["changes"]
    approve(cli, action)
    assert "ilse" not in everything(aldus)


def test_an_import_joins_namesakes_and_a_filtered_export_brings_its_people(cli, tmp_path):
    (tmp_path / "other").mkdir()
    other = Driver(tmp_path / "other")
    other("people", "add", "Tom", "--alias", "Tommy")
    other("edit", add(other, "Fix the gate"), "--person", "Tom", "--person", "Ana")
    other("people", "add", "Zed")
    other("export", "gate", "-o", tmp_path / "part.json")
    cli("people", "add", "tom")
    cli("import", tmp_path / "part.json")
    assert names(cli) == ["Ana", "tom"]
    assert titles(cli.json("people", "Tommy")["owed"]) == ["Fix the gate"]
    cli("undo")
    assert names(cli) == ["tom"]


def test_a_restore_does_not_bring_back_someone_forgotten(cli, tmp_path):
    cli.env["ALDUS_PASSPHRASE"] = "correct horse battery staple"
    cli("note", add(cli, "Book the venue"), "Priya knows the owner")
    cli("people", "add", "Priya")
    cli("backup", tmp_path / "old.aldus")
    approve(cli, cli.json("people", "forget", "Priya"))
    cli("restore", tmp_path / "old.aldus", "--yes")
    exported = cli("export").out
    assert "Book the venue" in exported and "Priya" not in exported


def test_a_birthday_that_has_gone_by_moves_on_by_itself(cli):
    cli("people", "add", "Mia", "--birthday", "12 March")
    for today, due in (("2026-03-12", "2026-03-12"), ("2026-03-13", "2027-03-12"), ("2028-03-12", "2028-03-12")):
        assert [one["window_start"] for one in cli.at(f"{today}T09:00").json("list")] == [due]
    cli("done", 1)
    assert [one["window_start"] for one in cli.json("list")] == ["2029-03-12"]
