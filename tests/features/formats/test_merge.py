"""Our own export, imported into a copy of the vault that has gone its own way."""

import json
import shutil

import pytest

from aldus_cli import Aldus, settings
from tests.features.formats.helpers import by_title, notes, picked
from tests.support.driver import Shell

NOON, ONE, TWO, THREE = (f"2026-03-11T{hour}:00" for hour in (12, 13, 14, 15))


def copy_of(one, name="laptop"):
    (one.root / name).mkdir()
    other = type(one)(one.root / name)
    shutil.copytree(one.home, other.home)
    return other


def exported(one, name="export.json", *terms):
    one("export", *terms, "-o", one.root / name, "--force")
    return one.root / name


def standing(one):
    """What the user sees, whatever the short ids."""
    rows = one.json("list", "--all")
    names = "title status deadline importance tags project private worked_minutes"
    return sorted(json.dumps([*picked(row, names), sorted(notes(one, row))]) for row in rows)


def test_a_diverged_copy_brings_what_is_newer_once_and_undo_takes_it_back(sh):
    sh("capture", "Pay the plumber")
    sh("capture", "Book the ferry")
    laptop = copy_of(sh).at(NOON)
    laptop("note", 1, "Invoice 88")
    laptop("start", 1)
    laptop.at(ONE)("done", 1)
    laptop("edit", 2, "--deadline", "2026-04-01", "--importance", 2, "--tag", "trip")
    laptop("capture", "Pack the tent")
    laptop("block", 2, "--on", 3)
    sh.at(TWO)("edit", 2, "--importance", 5)
    sh("capture", "Sweep the yard")
    file, before = exported(laptop), sh.json("export")

    rehearsed = sh("import", file, "--dry-run").out
    assert "1 “Pay the plumber”: state completed, was open" in rehearsed
    assert "importance 5 here, 2 there (changed in both, and here last)" in " ".join(rehearsed.split())
    assert sh.json("export") == before

    done = sh.json("import", file)
    assert picked(done, "added updated renumbered") == [1, 2, [{"there": 3, "here": 4}]]
    found = by_title(sh)
    assert picked(found["Pay the plumber"], "status worked_minutes") == ["completed", 60]
    assert notes(sh, found["Pay the plumber"]) == ["Invoice 88"]
    assert picked(found["Book the ferry"], "deadline importance tags blocked_by") == ["2026-04-01", 5, ["trip"], [4]]
    assert found["Sweep the yard"]["id"] == 3

    after = sh.json("export")
    assert sh.json("import", file)["changeset"] is None
    assert sh.json("export") == after
    sh("undo")
    assert sh.json("export")["commitments"] == before["commitments"]
    sh("import", file)
    assert sh.json("export")["commitments"] == after["commitments"]
    assert not list(sh.home.glob(".import*"))
    sh("doctor")


def test_an_older_export_rolls_nothing_back(sh):
    for text in ("Pay the plumber", "Book the ferry #trip", "Sweep the yard"):
        sh("capture", text)
    file = exported(sh)
    sh("done", 1)
    sh("edit", 2, "--title", "Book the train", "--untag", "trip")
    sh("delete", 3)
    before = sh.json("export")
    done = sh.json("import", file)
    assert sh.json("export") == before
    assert {(one["record"], one["field"]) for one in done["kept"]} == {
        (1, "state"),
        (2, "text"),
        (2, "tag"),
        (3, "deleted"),
    }


def test_an_older_export_after_a_newer_one_brings_nothing(cli):
    cli.commit("Book the ferry")
    laptop = copy_of(cli).at(NOON)
    laptop("edit", 1, "--importance", 5, "--tag", "trip")
    laptop.commit("A whim")
    older = exported(laptop, "older.json")
    laptop("edit", 1, "--importance", 3, "--untag", "trip")
    laptop("delete", 2)
    before = standing(cli)
    cli("import", exported(laptop))
    cli("import", older)
    assert standing(cli) == before


def test_an_edit_made_before_the_last_import_is_still_newer(cli):
    cli.commit("Book the ferry")
    laptop = copy_of(cli).at(NOON)
    laptop("edit", 1, "--title", "Book the train")
    first = exported(laptop, "first.json")
    laptop.at(ONE)("edit", 1, "--title", "Book the bus")
    cli.at(TWO)("import", first)
    laptop.at(TWO)("import", exported(cli))
    cli.at(THREE)("import", exported(laptop))
    assert list(by_title(cli)) == list(by_title(laptop)) == ["Book the bus"]


@pytest.mark.parametrize("repeat", ["every Wednesday", "every 3 days after completion"])
@pytest.mark.parametrize("times", [1, 2])
def test_a_repeat_completed_on_both_sides_opens_once(cli, repeat, times):
    cli.commit("Water the ferns", "--repeat", repeat)
    laptop = copy_of(cli).at("2026-03-12T09:00")
    cli.at(NOON)("done", 1)
    for _ in range(times):
        laptop("done", *laptop.ids("list"))
    laptop("note", *laptop.ids("list"), "Less water")
    [theirs] = laptop.json("list")
    cli.at("2026-03-12T10:00")("import", exported(laptop))
    [ours] = cli.json("list")
    assert (ours["window_start"], notes(cli, ours)) == (theirs["window_start"], ["Less water"])
    assert cli.json("import", exported(laptop))["changeset"] is None
    laptop("import", exported(cli))
    assert [notes(laptop, row) for row in laptop.json("list")] == [["Less water"]]


def test_a_repeat_that_was_deleted_or_reopened_here_opens_no_other(cli):
    for title in ("Water the ferns", "Wind the clock"):
        cli.commit(title, "--repeat", "every Wednesday")
    laptop = copy_of(cli).at(NOON)
    laptop("done", 1, 2)
    cli.at(ONE)("delete", 1)
    cli("done", 2)
    cli("reopen", 2)
    cli("import", exported(laptop))
    assert cli.ids("list") == [2]


def test_a_deletion_comes_unless_the_record_was_changed_here(cli):
    cli.commit("A whim")
    cli.commit("Book the ferry")
    laptop = copy_of(cli).at(ONE)
    laptop("delete", 1, 2)
    cli.at(NOON)("note", 2, "The early one")
    assert "deleted there, but changed here" in cli("import", exported(laptop)).out
    assert cli.ids("list") == [2]


def test_two_copies_agree_once_each_has_imported_the_other(cli):
    for text in ("Order tiles +kitchen", "Call the roofer +roof", "Sweep the yard"):
        cli("capture", text)
    laptop = copy_of(cli).at(NOON)
    laptop("project", "rename", "kitchen", "house")
    laptop("project", "merge", "roof", "house")
    laptop("edit", 3, "--tag", "outside", "--title", "Sweep the drive")
    laptop("block", 1, "--on", 2)
    cli.at(ONE)("edit", 3, "--tag", "outside", "--title", "Sweep the path")
    cli("block", 2, "--on", 1)
    cli("capture", "Pick a tap +kitchen")
    assert "each would wait" in " ".join(cli("import", exported(laptop)).out.split())
    laptop("import", exported(cli))
    assert standing(cli) == standing(laptop)
    assert [row["name"] for row in cli.json("project", "list")] == ["house"]
    assert picked(by_title(cli)["Sweep the path"], "tags") == [["outside"]]


def test_an_export_without_history_brings_what_was_not_touched_here(cli):
    cli.commit("Pay the plumber")
    cli.commit("Book the ferry")
    laptop = copy_of(cli).at(NOON)
    laptop("done", 1)
    laptop("edit", 2, "--importance", 1)
    cli("edit", 2, "--importance", 5)
    done = cli.json("import", exported(laptop, "some.json", "--type", "commitment"))
    assert [picked(row, "id importance") for row in cli.json("list")] == [[2, 5]]
    assert [one["why"] for one in done["kept"]] == ["no history tells which is newer"]


def test_history_that_has_expired_here_lets_nothing_roll_back(cli):
    cli.commit("Book the ferry")
    file = exported(cli)
    cli.at(NOON)("edit", 1, "--title", "Book the train")
    cli("config", "set", "keep_history_days", 30)
    cli.at("2026-06-01T10:00")("tick")
    assert cli.json("log") == []
    cli("import", file)
    assert list(by_title(cli)) == ["Book the train"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_large_export_streams_through_a_pipe_in_any_key_order(cli, encoding):
    cli.commit("Read Ægir's 日记")
    for letter in "abcd":
        cli("note", 1, f"{letter}é " * 50_000)
    text = json.dumps(dict(reversed(cli.json("export").items())), indent=3, ensure_ascii=False)
    assert len(text) > 2**20
    (cli.root / "other").mkdir()
    other = Shell(cli.root / "other")
    other("import", "-", stdin=text.encode(encoding))
    assert standing(other) == standing(cli)
    assert "cut off" in other.error("import", "-", stdin=text[:-9].encode(encoding), code=2)


def test_what_is_private_in_either_copy_is_private_with_all_that_came_of_it(sh):
    sh("capture", "See the therapist every Wednesday")
    sh("capture", "Ring the solicitor")
    sh("capture", "Fix the deploy")
    laptop = copy_of(sh).at(ONE)
    sh.at(NOON)("edit", 1, "--private")
    laptop("done", 1)
    laptop("edit", 2, "--private")
    laptop("note", 3, "Ask Sam")
    export = laptop.json("export")
    # As an earlier release would have written it, which took no notice of credentials.
    export["tables"]["note"][0]["text"] = "The root password is hunter2-Xk9!"
    sh("import", "-", stdin=json.dumps(export).encode())
    after = sh.json("export")
    assert [row["private"] for row in (*after["commitments"], *after["inputs"])] == [True] * 7
    assert sh.json("import", "-", stdin=json.dumps(export).encode())["changeset"] is None


def test_a_credential_in_an_export_is_private_in_a_new_vault(sh):
    sh("capture", "Fix the deploy")
    sh("capture", "Buy milk")
    export = sh.json("export")
    export["tables"]["record"][0]["text"] = "Fix the deploy, the root password is hunter2-Xk9!"
    sh.env["ALDUS_HOME"] = str(sh.root / "new")
    assert "credential" in sh("import", "-", stdin=json.dumps(export).encode()).out
    assert [row["private"] for row in sh.json("export")["commitments"]] == [True, False]


def test_an_assistants_twin_of_a_private_project_stays_apart_from_it(cli, aldus):
    cli("capture", "--private", "Ring the mediator +Separation")
    cli("project", "edit", "Separation", "--brief", "Custody first")
    laptop = copy_of(cli)
    with Aldus.open(settings=settings.load(env=laptop.env)) as theirs:
        theirs.acting_as("assistant").capture("Buy folders +Separation")
    cli("import", exported(laptop))
    assert [(one.name, one.open_commitments) for one in aldus.projects.find()] == [("Separation", 1)] * 2
