import os
from contextlib import closing
from datetime import UTC, datetime

import pytest

from aldus_cli.store import migrations
from aldus_cli.store.backups import archive
from tests.store.backups.helpers import BACKED_UP, PHRASE, PRESENT, approved, copies, flip, opened, spoil_table, titles


def test_without_yes_it_only_shows(cli, file):
    cli("edit", 1, "--minutes", 5)
    shown = cli.json("restore", file, code=1)
    assert [[record["id"] for record in shown[name]] for name in ("added", "removed", "changed")] == [[], [3], [1]]
    assert "Sand the tabletop" in cli("restore", file, code=1).out
    assert (shown["restored"], titles(cli), copies(cli)) == (False, PRESENT, [])


def test_it_can_be_taken_back_and_reuses_no_id(cli, file):
    kept = cli.json("restore", file, "--yes")["kept"]
    assert (titles(cli), cli.ids("search", "tabletop")) == (BACKED_UP, [])
    assert cli.commit("Wax the drawer") == 4
    cli("restore", kept, "--yes")
    assert (titles(cli), cli.commit("Fit the hinge")) == (PRESENT, 5)
    cli("doctor")


def test_a_process_that_has_the_vault_open_carries_on(sh, file, aldus):
    assert aldus.search("tabletop")
    sh("restore", file, "--yes")
    assert not aldus.search("tabletop")
    assert aldus.capture("Wax the drawer", kind="commitment").commitments[0].id == 4
    assert titles(sh) == [*BACKED_UP, "Wax the drawer"]


def test_what_others_write_meanwhile_is_kept_or_live(sh, file):
    words = "Ant Bee Cod Doe Eel Fox".split()
    writers = [("capture", "--as", "commitment", "--literal", word) for word in words]
    assert {outcome.code for outcome in sh.race(("restore", file, "--yes"), *writers)} == {0}
    inputs = set()
    for path in (None, sh.home / "vault.copies" / copies(sh)[0]):
        with opened(sh, path) as vault:
            inputs |= {(row["number"], row["text"]) for row in vault.rows("SELECT * FROM input")}
    assert sorted(number for number, _ in inputs) == list(range(1, 10))


def test_a_bad_file_changes_nothing(cli, file):
    whole, head = file.read_bytes(), len(archive.read(file).head)
    for content in (b"", b"hello", whole[:15], whole[:200], whole[:-4096], whole[:-1], whole + b"\n"):
        file.write_bytes(content)
        cli.error("restore", file, "--yes", code=4)
    for position in (0, 13, 40, head - 100, head - 2, head, head + 9000, -1):
        file.write_bytes(whole)
        flip(file, position)
        cli.error("restore", file, "--yes", code=4)
    file.write_bytes(whole.replace(b"backup 1", b"backup 2", 1))
    assert "newer" in cli.error("restore", file, "--yes", code=4)
    file.write_bytes(whole)
    cli.env["ALDUS_PASSPHRASE"] = "wrong"
    cli.error("restore", file, "--yes", code=3)
    assert "itself" in cli.error("restore", cli.home / "vault.db", "--yes")
    assert (titles(cli), copies(cli)) == (PRESENT, [])


def test_a_bad_local_copy_changes_nothing(cli, file):
    copy = cli.root / "copy.db"
    with opened(cli) as vault:
        vault.copy_to(copy)
    whole = copy.read_bytes()
    with opened(cli, copy) as vault:
        vault.run("PRAGMA user_version = 999")
    assert "newer" in cli.error("restore", copy, "--yes", code=4)
    for content in (whole[:-4096], whole[:-10], whole[:9000] + os.urandom(8) + whole[9008:]):
        copy.write_bytes(content)
        cli.error("restore", copy, "--yes", code=4)
    assert titles(cli) == PRESENT


def test_an_older_schema_is_migrated(cli, file):
    (old := cli.root / "old.db").touch()
    with opened(cli) as vault, closing(vault.open_copy(old)) as copy:
        migrations.apply(copy, migrations.BASELINE)
        copy.run(
            "INSERT INTO record VALUES ('a', 1, 'commitment', 'Old oak', NULL, NULL, 0, '2026-01-01T00:00Z', NULL)"
        )
        copy.run("INSERT INTO commitment (id) VALUES ('a')")
    cli("restore", old, "--yes")
    assert (titles(cli), cli.ids("search", "oak")) == (["Old oak"], [1])


def test_a_backup_from_before_the_first_release_is_refused(cli, file):
    with opened(cli) as vault:
        vault.run(f"PRAGMA user_version = {migrations.BASELINE - 1}")
        vault.clone_to(database := cli.root / "old.db", (keys := archive.Keys.new()).database).close()
        vault.run(f"PRAGMA user_version = {migrations.LATEST}")
    archive.write(file, database, keys, PHRASE, datetime.now(UTC))
    assert "before the first release" in cli.error("restore", file, "--yes", code=4)
    assert titles(cli) == PRESENT


def test_no_scope_is_granted_and_no_action_waits_again(cli, file):
    cli("permissions", "grant", "memory.read")
    cli("forget", 1)
    cli("backup", file, "--force")
    cli("permissions", "revoke", "memory.read")
    before = cli.json("permissions")
    cli("restore", file, "--yes")
    assert cli.json("permissions") == before
    assert [action["status"] for action in cli.json("approve", "--all") if action["type"] == "forget"] == ["expired"]


def test_a_forgotten_record_is_held_back(cli, file):
    approved(cli, "forget", 1)
    shown = cli("restore", file, code=1).out
    assert "1 record held back" in shown
    assert "zebrawood" not in shown
    assert cli.json("restore", file, "--yes")["held_back"] == 1
    assert titles(cli) == ["Oil the quillon"]
    assert "zebrawood" not in cli("export").out


def test_after_a_purge_it_takes_a_flag(cli, file):
    approved(cli, "forget", 1)
    approved(cli, "purge")
    assert "--despite-purge" in cli.error("restore", file, "--yes")
    assert cli.json("restore", file, "--yes", "--despite-purge")["held_back"] == 1
    cli("restore", file, "--yes")
    assert titles(cli) == ["Oil the quillon"]


DAMAGE = {
    "a page": lambda cli: spoil_table(cli, "note"),
    "the first page": lambda cli: flip(cli.home / "vault.db", 100),
    "cut off": lambda cli: os.truncate(cli.home / "vault.db", 10_000),
    "emptied": lambda cli: os.truncate(cli.home / "vault.db", 0),
    "the header": lambda cli: flip(cli.home / "vault.header", 30),
    "no header": lambda cli: (cli.home / "vault.header").unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("source", ["backup", "copy"])
def test_a_damaged_vault_is_kept_aside(cli, file, damage, source):
    cli("config", "set", "notify_command", "true")
    cli("tick")
    DAMAGE[damage](cli)
    broken = (cli.home / "vault.db").read_bytes()
    done = cli.json("restore", file if source == "backup" else cli.home / "vault.copies" / copies(cli)[0], "--yes")
    assert done["damage"]
    assert (cli.home / done["kept"]).read_bytes() == broken
    assert titles(cli) == (BACKED_UP if source == "backup" else PRESENT)
    assert cli.commit("Wax the drawer") == 4
    cli("doctor")


def test_a_missing_file_is_put_back(cli, file):
    (cli.home / "vault.db").unlink()
    cli("restore", file, "--yes")
    assert titles(cli) == BACKED_UP


def test_a_damaged_vault_that_is_open_elsewhere_is_left(sh, file, aldus):
    flip(sh.home / "vault.header", 30)
    assert "has the vault open" in sh.error("restore", file, "--yes")


def test_a_newer_or_locked_vault_is_left(cli, file):
    with opened(cli) as vault:
        vault.run("PRAGMA user_version = 999")
    before = (cli.home / "vault.db").read_bytes()
    assert "newer" in cli.error("restore", file, "--yes", code=4)
    (cli.home / "vault.key").unlink()
    assert "lost for good" in cli.error("restore", file, "--yes", code=3)
    assert (cli.home / "vault.db").read_bytes() == before
