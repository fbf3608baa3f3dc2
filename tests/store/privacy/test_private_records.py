import pytest

from aldus_cli.model.errors import AldusError
from tests.store.privacy.test_credentials_are_private import private


def test_it_reaches_what_was_derived_and_the_mirror_and_can_be_undone(sh, cli, exposed):
    cli("capture", "Buy stamps tomorrow. We decided to leave Zelda because of Quimby")
    cli("memory", "add", "I prefer tea")
    cli("mirror", cli.root / "notes")
    before = sorted(cli.root.glob("notes/**/*"))
    assert "zelda" in exposed()
    assert "same words: 3" in sh("edit", 2, "--private").err
    assert private(cli, 1, 2, 3, 4) == [False, True, True, False]
    assert "buy stamps" in exposed()
    assert not [word for word in ("zelda", "quimby") if word in exposed()]
    assert cli.json("export")["inputs"][0]["private"]
    sh("undo")
    assert private(cli, 2, 3) == [False, False]
    assert sorted(cli.root.glob("notes/**/*")) == before
    assert not cli.json("export")["inputs"][0]["private"]
    cli("redo")
    assert "zelda" not in exposed()
    cli("edit", 3, "--no-private")
    assert private(cli, 2, 3) == [False, False]


def test_it_reaches_versions_occurrences_and_proposals(cli, place, exposed):
    cli("memory", "add", "I see Zelda on Mondays")
    cli("edit", 1, "--title", "I see Zelda on Tuesdays")
    first = cli.commit("Pay Quimby every Monday +Divorce")
    following = cli.json("done", first)[1]["id"]
    place.owner.acting_as("assistant").propose("delete", following, reason="Quimby is paid")
    cli("edit", 1, following, "--private")
    assert private(cli, 2, first) == [True, True]
    assert not [word for word in ("zelda", "quimby", "divorce") if word in exposed()]


def test_an_edit_in_the_note_is_kept_and_the_trash_is_cleared(cli, exposed):
    cli("capture", "--as", "thought", "Zelda might leave")
    cli("mirror", notes := cli.root / "notes")
    [note] = notes.rglob("Zelda might*.md")
    (notes / ".trash").mkdir()
    (notes / ".trash" / note.name).write_text(note.read_text())
    note.write_text(note.read_text().rstrip() + " in May\n")
    cli("edit", 1, "--private")
    assert cli.json("show", 1)["text"] == "Zelda might leave in May"
    assert "zelda" not in exposed()


def test_a_mirror_that_is_away_is_named_and_cleared_later(cli, exposed):
    cli("capture", "--as", "thought", "Zelda might leave")
    cli("mirror", notes := cli.root / "notes")
    away = notes.rename(cli.root / "away")
    assert "out of reach" in cli("edit", 1, "--private").err
    away.rename(notes)
    cli("tick")
    assert "zelda" not in exposed()


def test_the_models_queue_does_not_send_it(sh, aldus, server):
    aldus.models.use("openai", model="small", base_url=server.url)
    for text in ("Buy stamps. Renew the biopsy referral", "Oil the zeppelin"):
        aldus.capture(text)
    sh("edit", 2, "--private")
    sh("enrich")
    sh.attempt("ask", "what about the stamps and the referral")
    assert "zeppelin" in server.text
    assert "biopsy" not in server.text


def test_only_the_owner_sets_it(place):
    place.owner.capture("Buy stamps")
    assert place.client("owner").records.edit(1, private=True)[0].private
    for attempt in (
        lambda: place.client("assistant").records.edit(1, private=False),
        lambda: place.owner.acting_as("assistant").propose("edit", 1, reason="why not", private=False),
    ):
        with pytest.raises(AldusError):
            attempt()
    assert place.owner.records.get(1).private
    assert not place.client("owner").records.edit(1, private=False)[0].private


def test_the_form_has_the_field(aldus):
    aldus.capture("Buy stamps")
    record, fields = aldus.records.form(1)
    assert fields["private"] == "no"
    with pytest.raises(AldusError, match="yes or no"):
        aldus.records.apply_form(record, {"private": "perhaps"})
    assert aldus.records.apply_form(record, {"private": "Yes"}).private


def test_a_question_can_be_made_private(cli):
    cli.commit("Call Zelda about the lease")
    cli.commit("Call Zelda about the car")
    [question] = cli.json("capture", "Called Zelda")["questions"]
    assert cli.json("edit", question["id"], "--private")[0]["private"]


@pytest.mark.parametrize(
    "command",
    [
        ("capture", "Call Zelda"),
        ("capture", "We decided to leave Zelda"),
        ("capture", "I never talk to Zelda"),
        ("memory", "add", "I never talk to Zelda"),
    ],
)
def test_saying_it_again_in_private(sh, cli, exposed, command):
    cli(*command)
    cli("mirror", cli.root / "notes")
    done = sh(*command, "--private")
    assert "1 says the same, and is now private too" in done.out + done.err
    assert "zelda" not in exposed()
    cli("undo")
    assert private(cli, 1) == [False]


def test_saying_a_memory_again_in_private_finds_it_in_its_project(cli):
    cli("capture", "I prefer the early clinic +health")
    cli("capture", "--private", "I prefer the early clinic")
    assert [(one["project"], one["private"]) for one in cli.json("memory")] == [("health", True)]


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_restore_keeps_it_private(sh, cli, request, is_damaged):
    cli("capture", "We decided to leave Zelda")
    cli.commit("Buy stamps", "--private")
    cli("edit", 3, "--no-private")
    cli.env["ALDUS_PASSPHRASE"] = sh.env["ALDUS_PASSPHRASE"] = "a long enough passphrase"
    cli("backup", backup := cli.root / "before.aldus")
    cli("edit", 1, "--private")
    if is_damaged:
        (cli.home / "vault.db").write_bytes(b"x" * 8192)
    sh("restore", backup, "--yes")
    assert private(cli, 1, 2, 3) == [True, True, False]
    assert cli.json("export")["inputs"][0]["private"]
    assert "zelda" not in request.getfixturevalue("exposed")()
