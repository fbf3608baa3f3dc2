import json

import pytest
import typer

from aldus_cli.cli.main import FAMILIES, GROUPS, app
from eval import generate

NEVER_ON_A_HOT_PATH = {"textual", "anthropic", "mcp", "fastapi", "icalendar", "numpy", "pydantic", "rich.console"}
NOT_FOR_A_KEY_FILE = {"keyring", "cryptography", "filelock", "holidays", "parsedatetime", "tomlkit", "dateutil"}


def commands(group=None, path=()):
    group = group or typer.main.get_group(app)
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield (*path, name), command
        if hasattr(command, "list_commands"):
            yield from commands(command, (*path, name))


def test_every_command_has_an_example_and_takes_json():
    for path, command in commands():
        assert "\naldus " in command.help, path
        assert path in (("config", "edit"), ("tui",), ("mcp",), ("serve",)) or any(
            "--json" in option.opts for option in command.params
        ), path


@pytest.mark.parametrize("command", ["list", "today", "now", "log", "project", "thought", "decision"])
def test_an_empty_view_names_the_next_command(cli, command):
    assert "aldus " in cli(command).out


@pytest.mark.parametrize("command", [["capture", "Buy ink by Friday"], ["now"], ["today"], ["list"], ["search", "ink"]])
def test_hot_commands_import_only_what_they_use(sh, command):
    sh("capture", "Buy stamps")
    sh.env["PYTHONVERBOSE"] = "1"
    loaded = {line.split("'")[1] for line in sh(*command).err.splitlines() if line.startswith("import '")}
    assert "peewee" in loaded
    assert not loaded & (
        NEVER_ON_A_HOT_PATH | NOT_FOR_A_KEY_FILE | {"aldus_cli.cli.project", "aldus_cli.features.hooks"}
    )


def test_the_help_lists_each_command_once_under_its_purpose_and_on_one_line(sh):
    sh.env["COLUMNS"] = "80"
    listed = sh("--help").out.partition("\nEvery day:\n")[2]
    lines = [line for line in listed.splitlines() if line.startswith(" ")]
    assert [line.split()[0] for line in lines] == " ".join(GROUPS.values()).split()
    assert sorted(line.split()[0] for line in lines) == sorted(" ".join(FAMILIES.values()).split())
    assert "..." not in listed


def test_generated_files_are_current():
    for path, content in generate.files().items():
        assert path.read_text(encoding="utf-8") == content, "run `make generated`"


def test_export_holds_everything_as_written(cli):
    texts = ["  Buy stamps\tnow  ", "line one\r\nline two", "I prefer 茶"]
    for text in texts:
        cli("capture", text)
    cli("note", 1, "second class")
    cli("delete", 2)
    exported = cli.json("export")
    assert (exported["format"], exported["version"]) == ("aldus", 1)
    assert [entry["text"] for entry in exported["inputs"]] == texts
    assert [note["text"] for note in exported["tables"]["note"]] == ["second class"]
    assert [row["number"] for row in exported["tables"]["record"] if row["deleted_at"]] == [2]
    assert len(exported["tables"]["changeset"]) == 5


def test_export_to_a_file_is_private_and_replaces_nothing(cli):
    cli("capture", "Buy stamps")
    file = cli.root / "out.json"
    assert "not encrypted" in cli("export", "-o", file).err
    assert (file.stat().st_mode & 0o777, json.loads(file.read_text())) == (0o600, cli.json("export"))
    assert "--force" in cli.error("export", "-o", file)
    assert "the vault uses" in cli.error("export", "-o", cli.home / "vault.key", "--force")
    assert "No such file" in cli.error("export", "-o", cli.root / "nowhere" / "out.json")
