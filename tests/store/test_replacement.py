"""A file-sync tool replaces, overwrites or removes vault.db while a process has it open."""

import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from aldus_cli import Aldus, AldusError, VaultDamaged, settings
from aldus_cli.store import vault_folder
from aldus_cli.store.database import Vault

OURS, THEIRS, BOTH = "Oil the quillon", "Wax the pommel", "Buy zebrawood"


@pytest.fixture
def theirs(cli):
    """The vault as another machine has changed it."""
    cli("capture", BOTH)
    shutil.copytree(cli.home, other := cli.root / "other")
    with Aldus.open(settings=settings.load(other, cli.env)) as aldus:
        aldus.capture(THEIRS)
    return other / "vault.db"


def renamed(source, home):
    shutil.copyfile(source, home / ".arriving")
    (home / ".arriving").replace(home / "vault.db")


def overwritten(source, home):
    # From another process, since closing the file here would drop this one's locks on it.
    subprocess.run(["cp", source, home / "vault.db"], check=True)


def opened(driver):
    return Aldus.open(settings=settings.load(env=driver.env))


def titles(driver):
    return {record["title"] for record in driver.json("list")}


def is_whole(driver):
    return {check["name"]: check["status"] for check in driver.json("doctor")}["integrity"] == "ok"


@pytest.mark.parametrize("replace", [renamed, overwritten])
@pytest.mark.parametrize("has_written", [True, False])
def test_captures_go_into_the_new_file(cli, sh, theirs, replace, has_written):
    with opened(cli) as aldus:
        if has_written:
            aldus.capture(OURS)
        before = aldus.revision()
        replace(theirs, cli.home)
        aldus.capture("Hone the chisel")
        aldus.capture("Sweep the shavings")
        assert aldus.revision() != before
        assert bool(aldus.notices()) == has_written
    assert titles(sh) == {BOTH, THEIRS, "Hone the chisel", "Sweep the shavings"}
    assert is_whole(cli)


@pytest.mark.parametrize("replace", [renamed, overwritten])
@pytest.mark.parametrize("meanwhile", [True, False])
def test_the_old_log_is_not_played_into_the_new_file(cli, sh, theirs, replace, meanwhile):
    with opened(cli):
        sh("capture", OURS)
        replace(theirs, cli.home)
        if meanwhile:
            assert "replaced the vault" in sh("capture", "Hone the chisel").err
    assert titles(sh) - {"Hone the chisel"} == {BOTH, THEIRS}
    assert ("Hone the chisel" in titles(cli)) == meanwhile
    assert is_whole(cli)
    assert vault_folder.diverged(cli.home)


def test_an_older_file_brings_back_nothing_forgotten_and_makes_nothing_public(cli, sh):
    cli("capture", "Ring Quillfeather about the loan")
    cli("capture", "Collect the scan results")
    older = shutil.copy(cli.home / "vault.db", cli.root / "older.db")
    cli("edit", 2, "--private")
    action = cli.json("forget", 1)["id"]
    cli("approve", action)
    cli("approve", action)
    renamed(older, cli.home)
    assert "erased again" in sh("list").err
    assert [(one["id"], one["private"]) for one in sh.json("list")] == [(2, True)]
    assert "Quillfeather" not in sh("export").out
    cli("edit", 2, "--no-private")
    assert not sh.json("show", 2)["private"]


@pytest.mark.parametrize("at_closing", [True, False])
def test_what_only_the_old_file_held_is_kept_and_can_be_brought_back(cli, sh, theirs, at_closing):
    with opened(cli) as aldus:
        sh("capture", OURS)
        renamed(theirs, cli.home)
        if not at_closing:
            aldus.resume()
    [kept] = vault_folder.diverged(cli.home)
    assert kept.name in sh("list").err
    (mine := cli.root / "mine.json").write_text(cli("export").out)
    cli("restore", kept, "--yes")
    cli("import", mine)
    assert titles(cli) == {BOTH, OURS, THEIRS}


@pytest.mark.parametrize("replace", [renamed, overwritten, None])
def test_after_a_crash_the_log_is_played_only_into_its_own_file(cli, sh, theirs, replace):
    crash = f"import os, aldus_cli; a = aldus_cli.Aldus.open(); a.capture({OURS!r}); os._exit(0)"
    subprocess.run([sys.executable, "-c", crash], env=sh.env, check=True)
    if replace:
        replace(theirs, cli.home)
    else:
        shutil.copytree(cli.home, moved := cli.root / "moved")
        sh.env["ALDUS_HOME"] = str(moved)
    assert ("last changes are not in the new file" in sh("list").err) == bool(replace)
    assert titles(sh) == {BOTH, THEIRS if replace else OURS}
    assert is_whole(sh)


def test_a_write_that_the_replacement_overtakes_is_not_acknowledged(cli, theirs):
    with opened(cli) as aldus:
        vault = aldus._ws.vault
        with pytest.raises(AldusError, match="replaced"), vault.transaction():
            vault.run("INSERT INTO state VALUES ('mark', '1')")
            renamed(theirs, cli.home)
        assert not vault.value("SELECT 1 FROM state WHERE name = 'mark'")


@pytest.mark.parametrize("half", [False, True])
def test_with_the_file_gone_or_half_there_a_capture_is_sealed(cli, sh, theirs, half):
    with opened(cli) as aldus:
        (cli.home / "vault.db").unlink()
        if half:
            (cli.home / "vault.db").write_bytes(theirs.read_bytes()[:20_000])
        with pytest.raises(AldusError, match="Your text is sealed"):
            aldus.capture(OURS)
        renamed(theirs, cli.home)
        aldus.resume()
    assert titles(sh) == {BOTH, THEIRS, OURS}


def test_nothing_is_written_once_a_newer_release_has_upgraded_the_vault(cli, aldus):
    with closing(Vault(cli.home / "vault.db", aldus._ws.vault.key)) as other:
        other.run("PRAGMA user_version = 999")
        with pytest.raises(VaultDamaged, match=r"newer release.*sealed"):
            aldus.capture(OURS)
        assert not other.value("SELECT 1 FROM input")


@pytest.mark.parametrize(
    "name",
    [
        "vault.sync-conflict-20260311-101500-ABCDEFG.db",
        "vault (Ann's conflicted copy 2026-03-11).db",
        "vault 2.db",
        "vault-LAPTOP.db",
        "vault.db.conflict1",
    ],
)
def test_a_conflict_copy_is_named_once_a_week_and_by_doctor_and_erasure(cli, theirs, name):
    shutil.copy(theirs, cli.home / name)
    assert name in cli("list").err
    assert name not in cli("list").err
    assert name in cli.at("2026-03-19T10:00")("list").err
    [check] = [check for check in cli.json("doctor") if check["name"] == "copies"]
    assert (check["status"], name in check["detail"], "aldus restore" in check["fix"]) == ("warning", True, True)
    cli("approve", action := cli.json("forget", 1)["id"])
    assert name in cli("approve", action).err


@pytest.mark.parametrize(
    "command",
    [
        *[("tick",), ("now", "--line"), ("context", "--assistant"), ("learn", "s.jsonl"), ("mirror",)],
        *[("capture", "Hi"), ("backup", "b.aldus"), ("export", "-o", "e.json")],
    ],
)
def test_nothing_unattended_makes_a_vault_or_its_folder(sh, command):
    if command[0] == "capture":
        sh.env["ALDUS_HOOK"] = "done"
    assert "There is no vault in" in sh.error(*command, cwd=sh.root)
    assert not sh.home.exists()


def test_a_notice_in_the_dashboard_does_not_silence_the_next_command(cli, sh, theirs):
    with opened(cli) as aldus:
        aldus.capture(OURS)
        renamed(theirs, cli.home)
        aldus.resume()
        assert [len(aldus.notices(fleeting=True)) for _ in range(2)] == [1, 0]
    assert "replaced the vault" in sh("list").err
