import json
import zipfile

import pytest

from tests.features.formats.helpers import FILES, another, by_title, written


@pytest.mark.parametrize("file", sorted(FILES.iterdir()), ids=lambda path: path.name)
def test_an_import_is_one_change_and_adds_nothing_again(cli, file):
    rehearsed = cli.json("import", file, "--dry-run")
    assert (cli.json("log"), cli.json("project")) == ([], [])
    done = cli.json("import", file)
    assert rehearsed == done | {"dry_run": True, "changeset": None}
    again = cli.at("2026-03-12T10:00").json("import", file)
    assert (again["added"], again["already_there"]) == (0, done["added"])
    assert [entry["actor"] for entry in cli.json("log")] == ["import"]
    cli("undo")
    assert cli.json("list", "--all") == []
    assert cli.json("import", file)["added"] == done["added"]


def test_rows_that_are_alike_stay_apart_and_a_relative_date_is_known_again(cli):
    file = written(cli, "todo.txt", "Buy milk\nBuy milk\nbuy some milk\nCall Jo due:tomorrow\n")
    assert cli.json("import", file)["added"] == 4
    assert cli.at("2026-03-20T10:00").json("import", file)["added"] == 0


def erase(cli, *command):
    number = cli.json(*command)["id"]
    cli("approve", number)
    cli("approve", number)


def test_what_was_deleted_or_forgotten_does_not_come_back(cli):
    file = written(cli, "todo.txt", "Buy milk\nSee the solicitor\n")
    cli("import", file)
    cli("delete", 1)
    erase(cli, "forget", 2)
    assert cli.json("import", file)["added"] == 0
    assert "solicitor" not in cli("export").out


def test_a_circle_of_dependencies_is_broken_and_named(cli):
    found = cli.json("import", written(cli, "todo.txt", "One id:1 dep:2\nTwo id:2 dep:1\n"))["problems"]
    assert ["circle" in problem["cause"] for problem in found] == [True]
    assert sorted(len(row["blocked_by"]) for row in cli.json("list")) == [0, 1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", "[" * 100_000, "nested"),
        ("a.ics", "BEGIN:VCALENDAR\n" + "BEGIN:X\n" * 50, "holds no tasks"),
        ("a.md", "".join(f"{' ' * n}- [ ] a\n" for n in range(100)), "nested"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        ("a.txt", " \n", "empty"),
        ("a.csv", "colour,size\nred,4\n", "column for the title"),
        ("a.md", "Just prose.\n", "no tasks"),
        ("a.zip", b"PK\x03\x04cut", "damaged"),
        ("a.json", '{"format": "aldus", "version": 1', "not valid JSON"),
        ("a.txt", 'Welcome!\n{\n"format": "aldus",\n"version": 1\n}', "Line 1"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_is_no_list_of_tasks_is_refused(cli, name, content, cause):
    assert cause in cli.error("import", written(cli, name, content), code=2)


def test_a_file_over_the_limit_is_refused_unread(cli):
    with (cli.root / "huge.txt").open("wb") as file:
        file.truncate(200_000_001)
    assert "200 MB" in cli.error("import", cli.root / "huge.txt")


def lived_in(cli):
    cli("import", FILES / "tasks.json")
    cli("capture", "I prefer trains. We decided to move because of the rent +flat")
    cli("capture", "what if we sold the car")
    cli("note", 1, "ask about ladders")
    cli("start", 1)
    cli("delete", 2)
    cli("memory", "edit", 6, "I prefer night trains")
    cli("export", "-o", cli.root / "all.json")
    return cli.root / "all.json"


def test_our_export_gives_a_new_vault_everything(cli):
    file, other = lived_in(cli), another(cli)
    other("import", file)
    assert other.json("export")["tables"] | {"enrichment": []} == cli.json("export")["tables"]
    assert other.json("search", "ladders") == cli.json("search", "ladders")
    assert other.json("undo") == cli.json("undo")
    assert other.json("import", file)["added"] == 0
    assert other.commit("A new one") == cli.commit("A new one")
    other("doctor")


def test_our_export_joins_a_vault_that_is_in_use(cli):
    file, other = lived_in(cli), another(cli)
    other("capture", "Sweep the path +garden")
    added = other.json("import", file)["added"]
    assert by_title(other)["Sweep the path"]["id"] == 1
    assert len(other.json("list", "+garden")) == 2
    assert [m["evidence"] for m in other.json("memory", "--state", "all")] == [
        m["evidence"] for m in cli.json("memory", "--state", "all")
    ]
    assert other.json("import", file)["added"] == 0
    other("undo")
    assert list(by_title(other)) == ["Sweep the path"]
    assert other.json("import", file)["added"] == added
    other("doctor")


def test_our_export_brings_back_nothing_erased_since(cli):
    file = lived_in(cli)
    erase(cli, "forget", 1)
    assert cli.json("import", file)["held_back"] == 1
    assert "shed" not in cli("export").out
    erase(cli, "purge")
    assert "--despite-purge" in cli.error("import", file)
    assert cli.json("import", file, "--despite-purge")["added"] > 5


def test_an_export_grants_nothing_and_runs_nothing(cli):
    cli("permissions", "grant", "memory.read")
    cli("capture", "Buy milk")
    cli("approve", cli.json("purge")["id"])
    export, other = cli.json("export"), another(cli)
    export["tables"]["action"][0]["status"] = "running"
    assert "What you allowed" in other("import", written(other, "x.json", json.dumps(export))).out
    assert [p["scope"] for p in other.json("permissions") if p["granted"]] == ["calendar.read"]
    assert list(by_title(other)) == ["Buy milk"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda tables: tables["commitment"][0].update(importance=9),
        lambda tables: tables["commitment"][0].update(repeat='{"unit": 3, "at": 1}'),
        lambda tables: tables["record"][0].update(created_at="soon"),
        lambda tables: tables["record"][0].update({'x") VALUES (1); --': 1}),
        lambda tables: tables.update(commitment=[]),
        lambda tables: tables.update(input=[]),
        lambda tables: tables.update(record=[7]),
    ],
)
def test_a_damaged_export_changes_nothing(cli, damage):
    cli("capture", "Buy milk")
    export, other = cli.json("export"), another(cli)
    damage(export["tables"])
    assert "damaged" in other.error("import", written(other, "x.json", json.dumps(export)), code=2)
    assert other.json("list", "--all") == []


def test_an_export_from_a_newer_release_is_refused(cli):
    file = written(cli, "x.json", json.dumps(cli.json("export") | {"schema": 9999}))
    assert "newer release" in cli.error("import", file, code=4)


def test_an_export_from_before_the_first_release_is_refused(cli):
    file = written(cli, "x.json", json.dumps(cli.json("export") | {"schema": 11}))
    assert "before the first release" in cli.error("import", file, code=4)


def test_a_zip_holds_the_json_and_the_notes_and_imports(cli):
    lived_in(cli)
    cli("export", "-o", cli.root / "all.zip")
    with zipfile.ZipFile(cli.root / "all.zip") as archive:
        assert any(name.startswith("notes/") and "night trains" in name for name in archive.namelist())
    other = another(cli)
    other("import", cli.root / "all.zip")
    assert other.json("list", "--all") == cli.json("list", "--all")


@pytest.mark.parametrize("name", ["big.json", "big.zip"])
def test_the_limit_on_size_is_only_for_other_tools_files(cli, monkeypatch, name):
    cli.commit("Oil the zeppelin")
    for letter in "abc":
        cli("note", 1, letter * 250_000)
    cli("export", "-o", cli.root / name)
    monkeypatch.setattr("aldus_cli.features.formats.files.MOST_BYTES", 2000)
    cli.env["ALDUS_HOME"] = str(cli.root / "new")
    assert cli.json("import", cli.root / name)["added"] == 1
    other = written(cli, "todo.txt", "Oil the other zeppelin\n" * 100)
    assert "--any-size" in cli.error("import", other)
    assert cli.json("import", other, "--any-size")["added"] == 100
