from aldus_cli.store import vault_folder
from tests.store.key_helpers import entries, stocked, titles


def test_a_wrong_passphrase_is_refused_a_capture_is_sealed_and_the_right_one_opens(sh, dashboard):
    cli = stocked(sh, "passphrase")
    del sh.env["ALDUS_PASSPHRASE"]
    ui = dashboard(env=sh.env).until_shown("locked").type("quince")
    assert "quince" not in ui.screen()
    ui.press("enter")
    assert (ui.dialog, ui.app.screen.field.text) == ("Unlock", "")
    ui.press("ctrl+n", *"Buy a zeppelin", "enter")
    assert "Sealed" in ui.screen()
    assert "stamps" not in ui.screen()
    assert len(vault_folder.sealed_captures(sh.home)) == 1
    ui.type("plum", "enter")
    assert ui.dialog is None
    assert sorted(ui.visit("work").listed) == titles(cli) == ["Buy a zeppelin", "Buy stamps"]


def test_a_wrong_passphrase_is_named(sh, dashboard):
    stocked(sh, "passphrase")
    del sh.env["ALDUS_PASSPHRASE"]
    ui = dashboard(env=sh.env).until_shown("locked").type("quince", "enter")
    assert "passphrase" in ui.problem


def test_a_locked_keychain_is_named_and_still_takes_a_capture(sh, keychain, dashboard):
    stocked(sh, "keychain")
    keychain.collection().lock()
    del sh.env["ALDUS_PASSPHRASE"]
    ui = dashboard(env=sh.env).until_shown("keychain is locked")
    assert "keychain is locked" in ui.press("enter").problem
    ui.press("ctrl+n", *"Buy a zeppelin", "enter")
    assert len(vault_folder.sealed_captures(sh.home)) == 1
    assert ui.press("q").app.return_code == 3


def test_a_capture_says_that_the_key_is_missing(sh, keychain, dashboard):
    stocked(sh, "keychain")
    entries(keychain)[0].delete()
    ui = dashboard(env=sh.env).until_shown("key is missing")
    ui.press("ctrl+n", *"Buy a zeppelin", "enter")
    assert "key is missing. Run `aldus key recover`" in ui.problem
    assert len(vault_folder.sealed_captures(sh.home)) == 1


def test_trying_again_opens_the_vault_once_its_key_is_back(demo, cli, dashboard):
    key = (cli.home / "vault.key").rename(cli.root / "key")
    ui = dashboard().until_shown("try again")
    assert ui.press("d", "2", "enter").dialog == "Unlock"
    key.rename(cli.home / "vault.key")
    assert "Send Dana the contract" in ui.press("enter").screen()
