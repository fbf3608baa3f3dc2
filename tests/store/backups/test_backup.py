import json

from aldus_cli.store.backups import archive
from tests.store.backups.helpers import BACKED_UP, PHRASE, copies, flip, spoil_table, titles
from tests.support.driver import Shell


def new_machine(tmp_path, **env):
    (root := tmp_path / "other").mkdir()
    other = Shell(root)
    other.env |= {"ALDUS_PASSPHRASE": PHRASE, **env}
    return other


def test_it_is_private_and_holds_neither_words_nor_the_key(cli, file):
    key, content = (cli.home / "vault.key").read_text().strip(), file.read_bytes()
    assert file.stat().st_mode & 0o777 == 0o600
    assert not any(secret in content for secret in (b"zebrawood", b"SQLite", key.encode(), bytes.fromhex(key)))
    assert bytes.fromhex(key) not in archive.read(file).unlock(PHRASE)
    assert copies(cli) == []


def test_it_opens_on_a_new_machine(cli, file, tmp_path):
    other = new_machine(tmp_path, ALDUS_KEY_STORE="passphrase")
    assert "adds 2 records" in other("restore", file, code=1).out
    assert not (other.home / "vault.db").exists()
    assert other.json("restore", file, "--yes")["kept"] is None
    assert titles(other) == BACKED_UP
    assert other.ids("search", "quillon") == [2]


def test_it_replaces_nothing_unasked(cli, file):
    assert "--force" in cli.error("backup", file)
    assert "the vault uses" in cli.error("backup", cli.home / "vault.db", "--force")
    assert "the vault uses" in cli.error("backup", cli.home / "vault.copies" / "mine.db")
    assert "no folder" in cli.error("backup", cli.root / "nowhere" / "b")
    assert cli.json("backup", file, "--force")["records"] == 3


def test_it_needs_a_vault_and_a_passphrase(cli):
    assert "no vault" in cli.error("backup", cli.root / "b")
    cli.commit("Buy ink")
    del cli.env["ALDUS_PASSPHRASE"]
    assert "ALDUS_PASSPHRASE" in cli.error("backup", cli.root / "b", code=3)


def test_a_damaged_vault_does_not_replace_a_good_backup(cli, file):
    before = file.read_bytes()
    spoil_table(cli, "note")
    cli.error("backup", file, "--force", code=4)
    assert file.read_bytes() == before


def test_one_that_does_not_read_back_is_not_kept(cli, file, monkeypatch):
    before, write = file.read_bytes(), archive.write
    monkeypatch.setattr(archive, "write", lambda path, *rest: (write(path, *rest), flip(path, 9000)))
    assert "did not read back" in cli.error("backup", file, "--force")
    assert file.read_bytes() == before
    assert not list(cli.root.glob(".*.part"))


def test_a_terminal_is_asked(sh, file):
    del sh.env["ALDUS_PASSPHRASE"]
    with sh.terminal("backup", file, "--force") as child:
        for prompt, answer in [("Choose", "één"), ("Once more", "two"), ("Choose", "één"), ("Once more", "één")]:
            child.expect(prompt)
            child.sendline(answer)
        child.expect("Backed up 3 records")
    with sh.terminal("restore", file) as child:
        for prompt, answer in [("passphrase: ", "two"), ("passphrase: ", "één"), ("y/N", "y")]:
            child.expect(prompt)
            child.sendline(answer)
        child.expect("Restored")


def test_it_is_consistent_while_others_write(sh, file, tmp_path):
    writers = [("capture", "--as", "commitment", "--literal", word) for word in "Ant Bee Cod Doe Eel Fox".split()]
    outcomes = sh.race(*writers[:3], ("backup", file, "--force", "--json"), *writers[3:])
    assert [outcome.code for outcome in outcomes] == [0] * 7
    other = new_machine(tmp_path, PATH=sh.env["PATH"])
    assert len(other.json("restore", file, "--yes")["added"]) == json.loads(outcomes[3].out)["records"] >= 3
    other("doctor")


def test_tick_keeps_the_latest_copies_and_an_older_one(cli):
    cli("config", "set", "notify_command", "true")
    cli("list")
    cli("tick")
    assert copies(cli) == []
    cli("capture", "--as", "thought", "Oak moves across the grain")
    (cli.home / "vault.copies" / "copy.part-journal").touch()
    for day in (*range(11, 20), 19):
        cli.at(f"2026-03-{day}T10:00")("tick")
    assert copies(cli) == [f"daily-2026-03-{day}.db" for day in (11, 18, 19)]
    assert (cli.home / "vault.copies").stat().st_mode & 0o777 == 0o700
    cli("delete", 1)
    assert len(cli.json("restore", cli.home / "vault.copies" / copies(cli)[0], "--yes")["added"]) == 1


def test_a_vault_whose_keychain_entry_is_lost_comes_back_from_a_backup(sh, keychain, tmp_path):
    sh.env["ALDUS_PASSPHRASE"] = PHRASE
    sh("capture", "Buy zebrawood")
    sh("backup", file := tmp_path / "kept.aldus")
    sh("capture", "Oil the quillon")
    sh("restore", file, "--yes")
    assert titles(sh) == ["Buy zebrawood"]
    for item in keychain.collection().search_items({"service": "aldus"}):
        item.delete()
    assert "move vault.db, vault.header and vault.copies" in sh.error("restore", file, "--yes", code=3)
    for name in ("vault.db", "vault.header"):
        (sh.home / name).rename(tmp_path / name)
    sh("restore", file, "--yes")
    assert titles(sh) == ["Buy zebrawood"]
    assert len(list(keychain.collection().search_items({"service": "aldus"}))) == 1
