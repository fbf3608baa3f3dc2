import json
import os
import signal
import subprocess

import pexpect
import pytest

from aldus_cli import settings
from tests.store.key_helpers import entries, stocked, titles
from tests.support.secret_service import UnlockDialog


def vault_files(sh):
    return {path.name: path.read_bytes() for path in sh.home.glob("vault.*") if path.name != "vault.lock"}


def test_the_key_goes_to_the_keychain_and_nowhere_else(sh, keychain):
    assert "keychain" in sh("capture", "Buy stamps").err
    header = json.loads((sh.home / "vault.header").read_text())
    [item] = keychain.collection().search_items({"service": "aldus", "username": header["id"]})
    key = item.get_secret()
    assert (header["key_store"], len(bytes.fromhex(key.decode()))) == ("keychain", 32)
    assert not any(key in content or bytes.fromhex(key.decode()) in content for content in vault_files(sh).values())
    assert sh.json("list")[0]["title"] == "Buy stamps"


def test_racing_first_runs_leave_one_key(sh, keychain):
    outcomes = sh.race(*(["capture", f"Buy {count} stamps"] for count in range(2, 6)))
    assert [outcome.code for outcome in outcomes] == [0] * 4
    assert len(list(keychain.collection().search_items({"service": "aldus"}))) == 1
    assert sorted(sh.ids("list")) == [1, 2, 3, 4]


def test_the_bus_is_found_without_its_address(sh, keychain):
    sh("capture", "Buy stamps")
    del sh.env["DBUS_SESSION_BUS_ADDRESS"]
    assert sh.ids("list") == [1]


def test_under_cron_the_bus_is_looked_for_in_the_usual_place():
    assert settings.bus_address({}) == f"unix:path=/run/user/{os.getuid()}/bus"


def test_a_locked_keychain_is_named_and_nothing_changes(sh, keychain):
    sh("capture", "Buy stamps")
    before = vault_files(sh)
    keychain.collection().lock()
    assert "keychain is locked" in sh.error("list", code=3)
    assert vault_files(sh) == before


def test_a_locked_keychain_makes_no_vault(sh, keychain):
    keychain.collection().lock()
    assert "ALDUS_KEY_STORE=file" in sh.error("list", code=3)
    assert vault_files(sh) == {}


def test_a_frozen_keychain_does_not_hang_the_command(sh, keychain):
    sh("capture", "Buy stamps")
    keychain.daemon.send_signal(signal.SIGSTOP)
    assert "did not answer" in sh.error("list", code=3)


def test_a_lost_key_is_not_replaced(sh, keychain):
    sh("capture", "Buy stamps")
    before = vault_files(sh)
    for item in keychain.collection().search_items({"service": "aldus"}):
        item.delete()
    assert "no key for this vault" in sh.error("list", code=3)
    assert vault_files(sh) == before
    assert not list(keychain.collection().search_items({"service": "aldus"}))


def test_a_bus_with_no_keychain_names_the_choices(sh, bus):
    message = sh.error("capture", "Buy stamps", code=3)
    assert "ALDUS_KEY_STORE=passphrase" in message
    assert "ALDUS_KEY_STORE=file" in message
    assert vault_files(sh) == {}


def test_no_bus_at_all_names_the_choices(sh):
    del sh.env["ALDUS_KEY_STORE"]
    assert "ALDUS_KEY_STORE=passphrase" in sh.error("list", code=3)


def test_a_backend_that_drops_secrets_makes_no_vault(sh):
    sh.env |= {"ALDUS_KEY_STORE": "keychain", "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
    assert "did not keep the key" in sh.error("list", code=3)
    assert vault_files(sh) == {}


def test_a_terminal_user_chooses_the_store(sh):
    del sh.env["ALDUS_KEY_STORE"]
    with sh.terminal("capture", "Buy stamps") as child:
        for prompt, reply in [
            ("Choose 1 to 3:", "nine"),
            ("Choose 1 to 3:", "1"),
            ("Choose a passphrase:", "plum orchard"),
            ("Once more:", "plum orchid"),
            ("Choose a passphrase:", "plum orchard"),
            ("Once more:", "plum orchard"),
        ]:
            child.expect_exact(prompt)
            child.sendline(reply)
        child.expect_exact("Buy stamps")
    with sh.terminal("list") as child:
        for reply in ("wrong", "plum orchard"):
            child.expect_exact("Passphrase:")
            child.sendline(reply)
        child.expect_exact("Buy stamps")
    assert not (sh.home / "vault.key").exists()


def test_the_demo_needs_no_keychain_and_leaves_nothing(sh):
    del sh.env["ALDUS_KEY_STORE"]
    out = sh("demo").out
    assert "Send Dana the contract" in out
    assert "$ aldus now" in out
    assert subprocess.check_output(["find", sh.root, "-type", "f"]) == b""


def test_the_key_never_crosses_the_bus_in_the_clear(sh, keychain):
    with keychain.monitored() as traffic:
        sh("capture", "Buy stamps")
        assert "Buy stamps" in sh("now", "--line").out
        [key] = [item.get_secret() for item in entries(keychain)]
        keychain.send_in_the_clear("what the monitor must see")
    for seen in (b"CreateItem", b"GetSecret", b"what the monitor must see"):
        assert seen in traffic
    assert key not in traffic
    assert bytes.fromhex(key.decode()) not in traffic


@pytest.mark.parametrize("loss", ["entry", "collection", "another key", "key file"])
def test_a_capture_says_that_the_key_is_missing(sh, keychain, loss):
    code = stocked(sh, "file" if loss == "key file" else "keychain")("key", "recovery").out
    (sh.home / "vault.key").unlink(missing_ok=True)
    for item in entries(keychain):
        item.set_secret(b"ab" * 32) if loss == "another key" else item.delete()
    if loss == "collection":
        keychain.reset()
    said = sh("capture", "Buy ink")
    assert "key is missing. Run `aldus key recover`" in said.out
    assert "unlock" not in said.out + said.err
    receipt = sh.json("capture", "Buy glue")
    assert (receipt["sealed"], receipt["key_missing"], receipt["notes"]) == (True, True, [said.out.strip()])
    sh("key", "recover", code, "--store", "file")
    assert titles(sh) == ["Buy glue", "Buy ink", "Buy stamps"]


@pytest.fixture
def dialog(keychain):
    with UnlockDialog(keychain.address) as opened:
        yield opened


def test_a_terminal_waits_for_the_dialog_past_the_deadline(sh, keychain, dialog):
    code = stocked(sh, "keychain")("key", "recovery").out.strip()
    keychain.collection().lock()
    with sh.terminal("key", "recovery") as child:
        child.expect_exact("Waiting for the keychain")
        assert child.expect([pexpect.TIMEOUT, pexpect.EOF], timeout=3.5) == 0
        dialog.answer("login password")
        child.expect_exact(code)


@pytest.mark.parametrize(
    ("store", "command", "result"),
    [
        ("keychain", ["key", "move", "file"], "The key is in the file"),
        ("file", ["key", "move", "keychain"], "The key is in your keychain"),
        ("keychain", ["list"], "Buy stamps"),
        ("keychain", [], "Buy stamps"),
    ],
)
def test_a_locked_keychain_is_asked_to_unlock(sh, keychain, dialog, store, command, result):
    stocked(sh, store)
    keychain.collection().lock()
    with sh.terminal(*command) as child:
        child.expect_exact("Waiting for the keychain")
        dialog.answer("login password")
        child.expect_exact(result)


def test_recovery_has_a_keychain_that_was_reset_make_a_new_collection(sh, keychain, dialog):
    code = stocked(sh, "keychain")("key", "recovery").out.strip()
    keychain.reset()
    assert "no default collection" in sh.error("key", "recover", code, code=3)
    dialog.answer("a new password")
    assert "Recovered" in sh.screen("key", "recover", code)
    assert (titles(sh), dialog.raised) == (["Buy stamps"], 1)


def test_a_dismissed_dialog_is_a_locked_keychain(sh, keychain, dialog):
    stocked(sh, "keychain")
    keychain.collection().lock()
    dialog.answer(None)
    assert "The keychain is locked" in sh.screen("list")
    assert dialog.raised == 1


@pytest.mark.parametrize(("command", "code", "kept"), [(["list"], 130, 0), (["capture", "Buy ink"], 0, 1)])
def test_ctrl_c_ends_the_wait_and_loses_no_capture(sh, keychain, dialog, command, code, kept):
    stocked(sh, "keychain")
    keychain.collection().lock()
    with sh.terminal(*command) as child:
        child.expect_exact("Waiting for the keychain")
        child.sendintr()
        assert "Traceback" not in child.read()
    assert (child.exitstatus, sh.json("key")["sealed"]) == (code, kept)


def test_nothing_unattended_raises_a_dialog(sh, keychain, dialog):
    stocked(sh, "keychain")
    keychain.collection().lock()
    for command in (["now", "--line"], ["tick"], ["--complete", "bash", "aldus done "]):
        assert "Waiting" not in sh.screen(*command)
    sh.env["PYTHON_KEYRING_BACKEND"] = "keyring.backends.SecretService.Keyring"
    assert "keychain is locked" in sh.error("list", code=3)
    assert not sh.json("capture", "Buy ink")["key_missing"]
    assert dialog.raised == 0
