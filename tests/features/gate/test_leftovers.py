"""What only a forgotten record used goes with it."""

import pytest

from tests.features.gate.test_erasure import copy_of, decrypted, erase


def names(cli):
    return [one["name"] for one in cli.json("project", "list", "--all")]


def test_its_project_goes_from_the_vault_the_copies_the_mirror_and_older_files(aldus, cli, sh, tmp_path):
    notes, papers = tmp_path / "notes", tmp_path / "solicitorpapers"
    papers.mkdir()
    cli("capture", "Buy stamps +errands")
    cli("capture", "We decided to sell the flat +DivorceFromAnna #heartbreak")
    aldus.projects.edit("DivorceFromAnna", aliases=["splitsville"])
    aldus.projects.tie("splitsville", papers)
    for command in (["mirror", notes], ["today"], ["search", "flat"], ["redact", "Anna"]):
        cli(*command)
    copy_of(aldus, "daily.db")
    aldus._ws.vault.copy_to(tmp_path / "older.db")
    (tmp_path / "older.json").write_text(cli("export").out)

    def left():
        mirrored = [str(path).encode() + (path.read_bytes() if path.is_file() else b"") for path in notes.rglob("*")]
        found = decrypted(cli.home) + b"".join(mirrored).lower()
        return [word for word in (b"divorce", b"splitsville", b"solicitorpapers", b"heartbreak") if word in found]

    assert len(left()) == 4
    assert "the project “DivorceFromAnna”" in sh("forget", 2).out
    for _ in range(2):
        sh("approve", 4)
    assert (left(), names(cli)) == ([], ["errands"])
    sh("import", tmp_path / "older.json")
    assert (left(), names(cli)) == ([], ["errands"])
    sh("restore", tmp_path / "older.db", "--yes")
    assert (left(), names(cli)) == ([], ["errands"])
    for command in (["log", "--all"], ["doctor"], ["mirror"], ["capture", "Ring the bank +errands"]):
        cli(*command)


@pytest.mark.parametrize(
    ("commands", "staying"),
    [
        (["edit|1|--project|legal", "capture|Buy stamps +legal"], ["legal"]),
        (["capture|Buy stamps +legal", "project|merge|zeppelin|legal"], ["legal"]),
        (["project|rename|zeppelin|airship"], []),
        (["capture|Buy stamps", "edit|2|--project|zeppelin", "edit|2|--project|none"], []),
        (["capture|Buy stamps +zeppelin"], ["zeppelin"]),
        (["capture|Buy stamps +zeppelin", "delete|2"], ["zeppelin"]),
        (["project|edit|zeppelin|--brief|Hangar 4"], ["zeppelin"]),
    ],
)
def test_a_project_stays_only_for_what_else_is_in_it(cli, commands, staying):
    for command in ("capture|Sell the hull +zeppelin", *commands):
        cli(*command.split("|"))
    erase(cli, "forget", 1)
    assert (names(cli), b"zeppelin" in decrypted(cli.home)) == (staying, "zeppelin" in staying)
    for command in (["log", "--all"], ["export"], ["today"]):
        cli(*command)


def test_a_project_that_was_added_stays_if_it_was_given_more(aldus, cli):
    aldus.projects.add("boat", aliases=["dinghy"])
    aldus.projects.add("zeppelin")
    copy_of(aldus, "daily.db")
    erase(cli, "forget", cli.commit("Sell the hull +zeppelin"), cli.commit("Sand the mast +boat"), cli.commit("Nap"))
    assert (names(cli), b"zeppelin" in decrypted(cli.home)) == (["boat"], False)


def test_a_files_name_goes_with_the_last_that_came_from_it_and_it_stays_private(cli, sh, tmp_path):
    (path := tmp_path / "bankruptcy.md").write_text("We decided to sell the flat.\n\nWe decided to keep the piano.\n")
    first, second = sh.json("learn", path, "--private", "--project", "insolvency")["decisions"]
    erase(cli, "forget", first["id"])
    assert [one["name"] for one in cli.json("learn")] == ["bankruptcy.md"]
    erase(sh, "forget", second["id"])
    assert cli.json("learn", path)["source"] == "bankruptcy.md"
    assert ([word for word in (b"bankrupt", b"insolven") if word in decrypted(cli.home)], cli.json("learn")) == ([], [])
    path.write_text("We decided to rent a studio.\n")
    assert [one["private"] for one in cli.json("learn", path)["decisions"]] == [True]
    assert [one["name"] for one in cli.json("learn")] == ["bankruptcy.md"]
