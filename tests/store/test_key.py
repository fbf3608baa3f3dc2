"""`aldus key`: moving, the passphrase and recovery."""

import shutil
from itertools import count, permutations

import pytest

from aldus_cli import InvalidInput
from aldus_cli.store.keys import recovery
from tests.store.key_helpers import STORES, entries, files, stocked, stores_holding_a_key, titles
from tests.store.kills import killed_at


def code_of(driver):
    return driver.json("key", "recovery")["code"]


def test_the_first_run_says_how_not_to_lose_the_vault(sh, keychain):
    notice = sh("list").err
    for words in ("the only way in", "aldus key protect", "aldus backup"):
        assert words in notice


def test_the_store_is_shown_without_the_key(cli):
    cli("list")
    assert cli("key").out.startswith("The key is in the file")
    (cli.home / "vault.key").unlink()
    cli("capture", "Buy ink")
    place = str(cli.home / "vault.key")
    assert cli.json("key") == {"store": "file", "place": place, "sealed": 1, "recovery": [], "missing": True}
    assert "vault.key is missing" in cli("key").out


@pytest.mark.parametrize(("source", "target"), list(permutations(STORES, 2)))
def test_a_kill_at_any_step_of_a_move_leaves_the_key_in_one_store(sh, keychain, source, target):
    cli = stocked(sh, source)
    for step in count(1):
        was_killed = killed_at(sh, step, "key", "move", target)
        assert titles(cli) == ["Buy stamps"]
        assert stores_holding_a_key(cli, keychain) == [cli.json("key")["store"]]
        if not was_killed:
            break
        cli("key", "move", source)
    assert (cli.json("key")["store"], step > 3) == (target, True)


def test_a_move_to_a_locked_keychain_changes_nothing(sh, keychain):
    cli = stocked(sh, "file")
    before = files(cli)
    keychain.collection().lock()
    assert "stays in the file store" in sh.error("key", "move", "keychain", code=3)
    assert files(cli) == before


def test_commands_go_on_while_the_key_moves(sh, keychain):
    stocked(sh, "file")
    outcomes = sh.race(["key", "move", "keychain"], ["key", "move", "passphrase"], *[["list"]] * 3)
    assert [outcome.code for outcome in outcomes] == [0] * 5, outcomes
    assert stores_holding_a_key(sh, keychain) == [sh.json("key")["store"]]


@pytest.mark.parametrize("command", [["move", "file"], ["rotate"]])
def test_a_copy_of_the_folder_leaves_the_original_its_keychain_entry(sh, keychain, command):
    cli = stocked(sh, "keychain")
    sh.env["ALDUS_HOME"] = str(shutil.copytree(sh.home, sh.root / "copy"))
    assert "Another vault may need" in sh("key", *command).err
    assert titles(cli) == titles(sh) == ["Buy stamps"]


@pytest.mark.parametrize("command", [["move", "passphrase"], ["rotate"]])
def test_a_key_file_that_was_there_before_the_vault_is_kept(sh, command):
    sh.home.mkdir()
    (sh.home / "vault.key").write_text("ab" * 32)
    cli = stocked(sh, "file")
    cli("key", *command)
    assert "ab" * 32 in [path.read_text() for path in cli.home.glob("vault.key*")]
    assert titles(cli) == ["Buy stamps"]


def test_changing_the_passphrase(sh):
    cli = stocked(sh, "passphrase")
    code = code_of(cli)
    assert "ALDUS_NEW_PASSPHRASE" in cli.error("key", "passphrase", code=2)
    cli.env["ALDUS_NEW_PASSPHRASE"] = "quince"
    cli("key", "passphrase")
    cli.error("list", code=3)
    cli.env["ALDUS_PASSPHRASE"] = "quince"
    assert code_of(cli) == code
    cli("key", "move", "file")
    assert "key move passphrase" in cli.error("key", "passphrase")


def test_a_terminal_user_is_asked_for_the_code_and_a_new_passphrase(sh):
    cli = stocked(sh, "passphrase")
    replies = {"Recovery code:": code_of(cli), "Choose a passphrase:": "quince", "Once more:": "quince"}
    del sh.env["ALDUS_PASSPHRASE"]
    with sh.terminal("key", "recover") as child:
        for prompt, reply in replies.items():
            child.expect_exact(prompt)
            child.sendline(reply)
        child.expect_exact("Recovered")
    cli.env["ALDUS_PASSPHRASE"] = "quince"
    assert titles(cli) == ["Buy stamps"]


def test_a_code_survives_handwriting_and_a_slip_is_caught():
    key = bytes(range(32))
    code = recovery.code_of(key)
    assert recovery.key_in(code.lower().replace("-", " ").replace("0", "o").replace("1", "l") + "\n") == key
    slips = [code[:at] + ("3" if code[at] == "2" else "2") + code[at + 1 :] for at in range(len(code))]
    for wrong in (*slips, code[:-1], code[:-1] + "é", ""):
        with pytest.raises(InvalidInput):
            recovery.key_in(wrong)


def test_a_lost_keychain_entry_is_recovered_with_what_was_sealed(sh, keychain):
    stocked(sh, "keychain")
    code = sh("key", "recovery").out
    for item in entries(keychain):
        item.delete()
    sh("capture", "Buy ink")
    assert sh.json("key", "recover", "-", stdin=code.encode())["sealed"] == 0
    assert titles(sh) == ["Buy ink", "Buy stamps"]


def test_without_a_keychain_recovery_names_the_other_stores(sh, keychain):
    code = code_of(stocked(sh, "keychain"))
    keychain.collection().lock()
    assert "--store file" in sh.error("key", "recover", code, code=3)
    sh("key", "recover", code, "--store", "file")
    assert titles(sh) == ["Buy stamps"]


@pytest.mark.parametrize("store", STORES)
@pytest.mark.parametrize("header", [None, "[1"])
def test_the_vault_file_and_the_code_are_enough(sh, keychain, store, header):
    cli = stocked(sh, "file")
    code = code_of(cli)
    (cli.home / "vault.key").unlink()
    cli("capture", "Buy ink")
    (cli.home / "vault.header").unlink()
    if header:
        (cli.home / "vault.header").write_text(header)
    assert "aldus key recover" in cli.error("list", code=4)
    cli("key", "recover", *code.split("-"), "--store", store)
    assert titles(cli) == ["Buy ink", "Buy stamps"]
    assert stores_holding_a_key(cli, keychain) == [store]


def test_recovery_keeps_a_key_file_that_is_not_this_vaults(cli):
    code = code_of(cli)
    (cli.home / "vault.key").write_text("ab" * 32)
    cli("key", "recover", code)
    cli("key", "recover", code)
    cli("list")
    assert [path.read_text() for path in cli.home.glob("vault.key.*")] == ["ab" * 32]


@pytest.mark.parametrize("has_header", [True, False])
def test_another_vaults_code_changes_nothing(cli, has_header):
    assert "no vault" in cli.error("key", "recover", recovery.code_of(bytes(32)))
    cli("capture", "Buy stamps")
    if not has_header:
        (cli.home / "vault.header").unlink()
    before = files(cli)
    assert "not this vault's" in cli.error("key", "recover", recovery.code_of(bytes(32)), code=3)
    assert files(cli) == before
