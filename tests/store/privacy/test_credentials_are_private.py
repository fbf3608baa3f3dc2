import json
import re
import shutil
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from aldus_cli import Aldus, settings
from aldus_cli.store.database import Vault

KEY = "sk-Example0Only1Made2Up3"
SAID = "seems to hold a credential"
OLD = Path(__file__).parent / "files" / "0.1.0"


def private(cli, *ids):
    return [cli.json("show", number)["private"] for number in ids]


@pytest.mark.parametrize(
    "commands",
    [
        [("capture", f"My API key is {KEY}")],
        [("capture", "--as", "thought", f"try {KEY} on staging")],
        [("capture", "--as", "decision", f"We will use {KEY}")],
        [("memory", "add", f"My API key is {KEY}")],
        [("capture", "Mend the exporter"), ("note", 1, f"use {KEY}")],
        [("capture", "Mend the exporter"), ("edit", 1, "--title", f"Revoke {KEY}")],
        [("memory", "add", "I use one key"), ("edit", 1, "--title", f"I use {KEY}")],
        [("capture", "--as", "decision", "We will use staging"), ("edit", 1, "--reason", f"{KEY} works there")],
    ],
    ids=lambda commands: " ".join(map(str, commands[-1][:3])),
)
def test_each_command_keeps_it_private_and_says_so(sh, cli, exposed, commands):
    for command in commands[:-1]:
        cli(*command)
    cli("mirror", cli.root / "notes")
    done = sh(*commands[-1])
    assert (done.out + done.err).count(SAID) == 1
    named = re.findall(r"edit (\d+) --no-private", " ".join((done.out + done.err).split()))
    assert any(KEY in str(one) and one["private"] for one in map(partial(cli.json, "show"), named))
    cli("mirror")
    assert KEY.lower() not in exposed()
    cli("undo")
    assert KEY.lower() not in exposed()


def test_the_mere_word_is_ordinary(cli):
    for text in ("reset my password", "rotate the API key by Friday"):
        assert SAID not in cli("capture", text).out
    assert private(cli, 1, 2) == [False, False]


def test_a_dry_run_says_so(cli):
    receipt = cli.json("capture", "--dry-run", "--as", "memory", "门禁密码是4821")
    assert receipt["memories"][0]["private"]
    assert SAID in receipt["notes"][-1]


def test_the_rest_of_a_text_stays_ordinary(cli, exposed):
    cli("capture", "- Buy stamps tomorrow\n- wifi password:\n- Kettle88pot")
    assert "buy stamps" in exposed()
    assert "kettle88pot" not in exposed()


def test_a_sealed_capture(cli, sh):
    cli("list")
    Aldus.sealer(settings=settings.load(env=cli.env)).capture("the door code is 4821")
    assert SAID in sh("list").err
    assert private(cli, 1) == [True]


def test_an_assistant_over_mcp_and_the_owner_over_http(place, exposed):
    answer = place.tools("capture", text=f"My API key is {KEY}")
    assert not answer.is_error
    assert "private" in answer.content[0].text
    place.client("assistant").capture("The door code is 4821", "thought")
    assert place.client("owner").capture("sudo pw is Kettle88pot", "thought").thoughts[0].private
    assert SAID in place.tools("capture", text="Feed the cat tomorrow, gate code 7731").content[0].text
    assert [place.owner.records.get(number).private for number in (1, 2, 3, 4)] == [True] * 4
    assert not [word for word in (KEY.lower(), "is 4821", "kettle88pot") if word in exposed()]


def test_an_assistant_is_not_given_a_projects_brief_that_holds_one(place, exposed):
    place.owner.projects.add("Cabin", brief="The wifi password is sunflower")
    place.owner.capture("Chop wood +Cabin")
    assert "cabin" in exposed()
    assert "sunflower" not in exposed() + place.owner.acting_as("assistant").context(project="Cabin").text


def test_an_import(sh, cli):
    file = cli.root / "todo.txt"
    file.write_text("Buy stamps\nFeed the cat, door code 4821\n")
    assert SAID not in cli("import", file, "--dry-run").err
    assert SAID in sh("import", file).err
    assert private(cli, 1, 2) == [False, True]


def test_an_export_into_a_new_vault_keeps_the_users_word(sh, cli):
    cli.commit("Feed the cat, door code 4821", "--no-private")
    cli.commit("Buy stamps")
    file = cli.root / "export.json"
    file.write_text(cli("export").out.replace("Buy stamps", f"Revoke {KEY}"))
    sh.env["ALDUS_HOME"] = cli.env["ALDUS_HOME"] = str(cli.root / "other")
    assert "credential: 2." in " ".join(sh("import", file).out.split())
    assert private(cli, 1, 2) == [False, True]


def test_a_new_note_and_an_edited_one_leave_the_mirror(sh, cli, exposed):
    cli("memory", "add", "I keep a spare with Zelda")
    cli("mirror", notes := cli.root / "notes")
    [note] = notes.rglob("I keep*.md")
    note.write_text(note.read_text().rstrip() + ", whose door code is 4821\n")
    (note.parent / "key.md").write_text(f"My API key is {KEY}\n")
    assert SAID in sh("mirror").err
    assert not [word for word in (KEY.lower(), "is 4821") if word in exposed()]
    kept = [one["text"] for one in cli.json("list", "--type", "memory") if one["private"]]
    assert sorted(kept) == ["I keep a spare with Zelda, whose door code is 4821", f"My API key is {KEY}"]


def test_learn_skips_it(sh, cli):
    file = cli.root / "notes.md"
    file.write_text(f"My API key is {KEY}.\n\nWe decided to use Postgres.\n\nOur wifi password is sunflower.\n")
    assert "hold a credential: 2." in sh("learn", file).out
    everything = cli("export").out
    assert "Postgres" in everything
    assert KEY not in everything
    assert "sunflower" not in everything


def test_the_users_word_stands_until_another_credential_comes(cli):
    cli.commit("Water the plants every Monday, door code 4821")
    cli("edit", 1, "--no-private")
    cli("edit", 1, "--title", "Water the ferns, door code 4821")
    cli("done", 1)
    cli("note", 2, "They are on the balcony")
    assert private(cli, 1, 2) == [False, False]
    assert cli.json("capture", "--as", "thought", "My bank PIN is 4821")["thoughts"][0]["private"]
    cli("note", 2, "alarm code 9911")
    assert private(cli, 1, 2) == [True, True]


def test_a_version_that_held_one_stays_private(cli, exposed):
    cli("memory", "add", "The wifi password is sunflower")
    cli("edit", 1, "--title", "The wifi password is in the drawer")
    cli.commit("Call Zelda, door code 4821", "--title", "Call Zelda")
    cli("edit", 2, 3, "--no-private")
    cli("mirror", cli.root / "notes")
    assert all(words in exposed() for words in ("in the drawer", "call zelda"))
    assert not [word for word in ("sunflower", "code 4821") if word in exposed()]


@pytest.fixture
def old(cli):
    """A vault and its mirror as release 0.1.0 left them, moved to this machine."""
    shutil.copytree(OLD / "home", cli.home).chmod(0o700)
    (cli.home / "vault.key").chmod(0o600)
    notes, device = shutil.copytree(OLD / "notes", cli.root / "notes"), settings.load(env=cli.env).device
    with closing(Vault(cli.home / "vault.db", bytes.fromhex((cli.home / "vault.key").read_text()))) as vault:
        assert vault.value("PRAGMA user_version") == 12
        vault.run("UPDATE mirror SET device = ?, folder = ?", [device, json.dumps(str(notes))])
        vault.run("UPDATE mirrored SET device = ?", [device])
    return notes


def test_an_upgrade_makes_them_private_and_tells_the_user_once(old, sh, cli, request):
    assert list(old.rglob("*sk-Example*"))
    assert SAID not in sh("now", "--line").err
    assert not list(old.rglob("*sk-Example*"))
    assert f"{SAID}: 1, 3, 4, 5." in sh("list").err
    assert sh("list").err == ""
    assert private(cli, 1, 2, 3, 4, 5, 6) == [True, False, True, True, True, False]
    cli("redo")
    seen = request.getfixturevalue("exposed")()
    assert "reset my password" in seen
    assert not [word for word in ("sk-example", "code 7731", "kettle88pot", "884421") if word in seen]
    cli("edit", 3, "--no-private")
    assert private(cli, 3) == [False]
