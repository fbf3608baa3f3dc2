import json
import os
import signal
import subprocess

from aldus_cli import settings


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


def test_an_unlocked_keychain_is_read_without_loading_keyring(sh, keychain):
    sh("capture", "Buy stamps")
    sh.env["PYTHONVERBOSE"] = "1"
    outcome = sh("now", "--line")
    assert "Buy stamps" in outcome.out
    assert "import 'jeepney'" in outcome.err
    assert "import 'keyring'" not in outcome.err
