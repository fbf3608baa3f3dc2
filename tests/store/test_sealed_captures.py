import json
import signal
import stat
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

import pytest

from aldus_cli.store import vault_folder
from aldus_cli.store.keys import ciphers, header
from tests.store.kills import killed_at


@contextmanager
def locked(driver):
    driver("list")
    key = (driver.home / "vault.key").rename(driver.root / "key")
    yield
    key.rename(driver.home / "vault.key")


def texts(driver):
    return [source["text"] for source in driver.json("export")["inputs"]]


def change_header(driver, **fields):
    path = driver.home / "vault.header"
    header.write(path, replace(header.read(path), **fields))


def test_a_sealed_receipt_has_the_fields_of_any_other(cli):
    ordinary = cli.json("capture", "Buy stamps")
    with locked(cli):
        receipt = cli.json("capture", "Buy a zeppelin")
        assert "text is kept" in cli("capture", "Buy ink").out
    assert (ordinary["sealed"], receipt["sealed"], receipt["input_id"]) == (False, True, None)
    lists = [name for name in ordinary if isinstance(ordinary[name], list)]
    assert [name for name in lists if receipt[name] != []] == ["notes"]
    for path in vault_folder.sealed_captures(cli.home):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert b"zeppelin" not in path.read_bytes()
    assert "Filing 2 captures" in cli("list").err
    assert texts(cli) == ["Buy stamps", "Buy a zeppelin", "Buy ink"]
    assert not vault_folder.sealed_captures(cli.home)


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "JST-9"])
def test_it_is_filed_with_its_own_time_zone_and_flags(cli, zone):
    with locked(cli):
        cli.env["TZ"] = zone
        cli("capture", "--private", "Send Dana the contract by tomorrow 3pm")
        cli("capture", "--as", "thought", "--literal", "Buy ink tomorrow #office")
    cli.at("2026-03-20T10:00").env["TZ"] = "UTC"
    commitment, thought = cli.json("show", 1), cli.json("show", 2)
    assert (commitment["deadline"], commitment["private"]) == ("2026-03-12T06:00:00+00:00", True)
    assert commitment["created_at"] == "2026-03-11T01:00:00+00:00"
    assert (thought["type"], thought["text"], thought["private"]) == ("thought", "Buy ink tomorrow #office", False)


def test_a_dry_run_and_an_empty_text_seal_nothing(cli):
    with locked(cli):
        cli.error("capture", "--dry-run", "Buy ink", code=3)
        cli.error("capture", " ", code=2)
    assert not vault_folder.sealed_captures(cli.home)


@pytest.mark.parametrize("trouble", ["locked", "frozen", "absent"])
def test_a_keychain_out_of_reach_loses_nothing(sh, keychain, trouble):
    sh("list")
    if trouble == "locked":
        keychain.collection().lock()
    else:
        keychain.daemon.send_signal(signal.SIGSTOP if trouble == "frozen" else signal.SIGKILL)
    assert sh.json("capture", "-", stdin=b"Buy ink")["sealed"]
    keychain.daemon.kill()
    keychain.daemon.wait()
    keychain.start()
    assert texts(sh) == ["Buy ink"]


def test_a_mistyped_passphrase_loses_no_draft(sh):
    sh.env |= {"ALDUS_KEY_STORE": "passphrase", "ALDUS_PASSPHRASE": "plum"}
    sh("list")
    del sh.env["ALDUS_PASSPHRASE"]
    assert sh.json("capture", "Buy stamps")["sealed"]
    sh.editor("path.write_text('Buy ink')")
    with sh.terminal("capture") as child:
        for _ in range(3):
            child.expect_exact("Passphrase:")
            child.sendline("prune")
        child.expect_exact("Sealed")
    sh.env["ALDUS_PASSPHRASE"] = "plum"
    assert texts(sh) == ["Buy stamps", "Buy ink"]


def test_racing_captures_and_unlocks_file_each_once(sh):
    wanted = [f"Buy {number} stamps" for number in range(2, 7)]
    with locked(sh):
        assert {outcome.code for outcome in sh.race(*(["capture", text] for text in wanted))} == {0}
    outcomes = sh.race(*[["list"]] * 5)
    assert [(outcome.code, "damaged" in outcome.err) for outcome in outcomes] == [(0, False)] * 5
    assert sorted(texts(sh)) == wanted
    assert len(sh.json("list")) == 5


def test_a_kill_at_any_step_of_unlocking_files_it_once(sh, cli):
    for step in count(1):
        with locked(cli):
            cli("capture", "--as", "thought", f"Idea {step}")
        was_killed = killed_at(sh, step, "log")
        assert texts(cli) == [f"Idea {number}" for number in range(1, step + 1)]
        if not was_killed:
            break
    assert len(cli.json("list", "--type", "thought")) == step > 3


def test_a_file_that_does_not_open_is_kept_and_named(cli):
    with locked(cli):
        cli("capture", "Buy stamps")
        cli("capture", "Buy ink")
    first = vault_folder.sealed_captures(cli.home)[0]
    first.write_bytes(first.read_bytes()[:-1])
    assert str(first) in cli("list").err
    assert (texts(cli), vault_folder.sealed_captures(cli.home)) == (["Buy ink"], [first])


def test_an_altered_public_key_is_noticed_and_put_right(cli):
    cli("list")
    before = json.loads((cli.home / "vault.header").read_text())
    change_header(cli, public_key=ciphers.public_key(bytes(32)).hex())
    assert "was altered" in cli("list").err
    assert json.loads((cli.home / "vault.header").read_text()) == before
