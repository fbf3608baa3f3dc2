import logging
import resource
import signal
from contextlib import closing
from itertools import count

import pytest

from aldus_cli import Aldus, settings
from aldus_cli.store import vault_folder
from aldus_cli.store.database import Vault
from aldus_cli.store.keys import handover, recovery
from tests.store.key_helpers import STORES, files, stocked, stores_holding_a_key, titles
from tests.store.kills import killed_at


def key_of(driver):
    return recovery.key_in(driver.json("key", "recovery")["code"])


def make_copies(driver):
    paths = [driver.home / "vault.db.schema-1", driver.home / vault_folder.COPIES / "monday.db"]
    paths[1].parent.mkdir(mode=0o700, exist_ok=True)
    with closing(Vault(driver.home / "vault.db", key_of(driver))) as vault:
        for path in paths:
            vault.copy_to(path)
    return paths


def test_rotation_changes_the_key_and_nothing_else(sh, caplog):
    cli = stocked(sh, "file")
    paths, old, export = make_copies(cli), key_of(cli), cli("export").out
    with caplog.at_level(logging.DEBUG):
        assert "old recovery code is void" in cli("key", "rotate").err
    new = key_of(cli)
    assert new.hex() not in caplog.text
    for path in (cli.home / "vault.db", *paths):
        assert (handover.opens(path, old), handover.opens(path, new)) == (False, True)
        assert path.stat().st_mode & 0o777 == 0o600
    with closing(Vault(cli.home / "vault.db", new)) as vault:
        assert vault.value("PRAGMA journal_mode") == "wal"
    assert (cli("export").out, cli.ids("search", "stamps")) == (export, [1])
    assert "rotated since" in cli.error("key", "recover", recovery.code_of(old), code=3)


@pytest.mark.parametrize("store", STORES)
def test_a_kill_at_any_step_leaves_the_vault_and_its_copies_under_one_key(sh, keychain, store):
    cli = stocked(sh, store)
    paths, keys = make_copies(cli), [key_of(cli)]
    for step in count(1):
        was_killed = killed_at(sh, step, "key", "rotate")
        keys.append(key_of(cli))
        assert titles(cli) == ["Buy stamps"]
        assert all(handover.opens(path, keys[-1]) for path in paths)
        assert stores_holding_a_key(cli, keychain) == [store]
        assert not list(cli.home.rglob("*.rotated*"))
        if not was_killed:
            break
    assert keys[0] == keys[1] and len(set(keys)) > 4


def test_captures_and_racing_unlocks_after_a_kill_lose_nothing(sh):
    cli = stocked(sh, "file")
    for step in count(1):
        killed_at(sh, step, "key", "rotate")
        if '"former_key": null' not in (cli.home / "vault.header").read_text():
            break
        cli("list")
    outcomes = sh.race(*(["capture", f"Buy {number} pens"] for number in range(2, 6)))
    assert [outcome.code for outcome in outcomes] == [0] * 4
    assert any("old recovery code is void" in outcome.err for outcome in outcomes)
    assert len(titles(cli)) == 5


def test_rotation_is_refused_while_another_process_has_the_vault_open(sh):
    cli = stocked(sh, "file")
    key = key_of(cli)
    with Aldus.open(settings=settings.load(env=sh.env)) as aldus:
        assert "has the vault open" in sh.error("key", "rotate")
        aldus.capture("Buy ink")
    with closing(Vault(cli.home / "vault.db", key)) as bare:
        bare.run("SELECT * FROM record")
        assert "has the vault open" in sh.error("key", "rotate")
    assert (key_of(cli), titles(cli)) == (key, ["Buy ink", "Buy stamps"])
    sh("key", "rotate")


def test_captures_that_race_rotations_are_all_kept(sh):
    stocked(sh, "file")
    captures = [["capture", f"Buy {number} pens"] for number in range(2, 8)]
    outcomes = sh.race(["key", "rotate"], *captures, ["key", "rotate"])
    assert [outcome.code for outcome in outcomes[1:-1]] == [0] * 6
    assert len(titles(sh)) == 7


def test_a_capture_sealed_to_an_earlier_key_is_filed(sh):
    cli = stocked(sh, "file")
    Aldus.sealer(settings=settings.load(env=cli.env)).capture("Buy ink")
    [path] = vault_folder.sealed_captures(cli.home)
    late = path.rename(sh.root / "late")
    cli("key", "rotate")
    cli("key", "rotate")
    late.rename(path)
    assert titles(cli) == ["Buy ink", "Buy stamps"]


def test_a_damaged_copy_is_named_and_left(sh):
    cli = stocked(sh, "file")
    damaged, sound = make_copies(cli)
    damaged.write_bytes(b"x" * 8192)
    assert str(damaged) in cli("key", "rotate").err
    assert (damaged.read_bytes(), handover.opens(sound, key_of(cli))) == (b"x" * 8192, True)


def test_a_full_disk_changes_nothing(sh):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    cli = stocked(sh, "file")
    before = files(cli)
    sh.error("key", "rotate", preexec_fn=small_disk)
    assert files(cli) == before


def test_the_passphrase_is_asked_for_once_and_stays(sh):
    cli = stocked(sh, "passphrase")
    del sh.env["ALDUS_PASSPHRASE"]
    with sh.terminal("key", "rotate") as child:
        for reply in ("prune", "plum"):
            child.expect_exact("Passphrase:")
            child.sendline(reply)
        child.expect_exact("is void")
    assert titles(cli) == ["Buy stamps"]
