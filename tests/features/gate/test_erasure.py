import shutil
import subprocess
import sys

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from filelock import FileLock

from aldus_cli.store import vault_folder
from aldus_cli.store.erasure import deletion, scrub

PAGE, RESERVED, SALT, WAL_HEADER, FRAME_HEADER = 4096, 80, 16, 32, 24


def decrypted(home):
    """Every page of every file, in use or free, as someone with the key could read it."""
    key, found = bytes.fromhex((home / "vault.key").read_text()), b""
    for path in (path for path in home.rglob("*") if path.is_file()):
        # Closing a file here would drop the locks that this process's open vault has on it.
        content = subprocess.check_output(["cat", path]) if path.name.startswith("vault.db") else path.read_bytes()
        starts = (
            range(WAL_HEADER + FRAME_HEADER, len(content), FRAME_HEADER + PAGE)
            if path.name.endswith("-wal")
            else range(0, len(content), PAGE)
        )
        for page in (content[start : start + PAGE] for start in starts if start + PAGE <= len(content)):
            cipher = Cipher(algorithms.AES(key), modes.CBC(page[-RESERVED : -RESERVED + SALT]))
            found += cipher.decryptor().update(page[:-RESERVED]) + cipher.decryptor().update(page[SALT:-RESERVED])
        found += content
    return found.lower()


def erase(cli, *command):
    action = cli.json(*command)
    for _ in range(2):
        cli("approve", action["id"])


def copy_of(aldus, name):
    (folder := aldus.folder / vault_folder.COPIES).mkdir(exist_ok=True)
    aldus._ws.vault.copy_to(folder / name)


def test_a_half_made_copy_is_erased_once_nobody_is_at_work_on_it(aldus, cli):
    cli("capture", "Sell the zeppelin")
    copy_of(aldus, "copy.part")
    with FileLock(cli.home / vault_folder.COPIES_LOCK):
        erase(cli, "forget", 1)
        assert b"zeppelin" in decrypted(cli.home)
    cli("list")
    assert b"zeppelin" not in decrypted(cli.home)


def test_forget_leaves_no_trace_and_spares_its_neighbours(aldus, cli):
    cli("capture", "Buy stamps. Sell the zeppelin by Friday. Call the vet tomorrow.")
    cli("note", 2, "the quagga man offered more")
    cli("edit", 2, "--title", "Auction the dirigible", "--tag", "walrus")
    cli("capture", "auction the dirigible")
    cli("block", 3, "--on", 2)
    aldus.acting_as("assistant").propose("edit", 2, reason="the narwhal says so", deadline="monday", title="Xylophone")
    cli("today")
    cli("search", "dirigible")
    copy_of(aldus, "daily.db")
    aldus._ws.vault.copy_to(cli.home / "vault.db.schema-1")
    words = (b"zeppelin", b"quagga", b"dirigib", b"walrus", b"narwhal", b"xylophone")
    assert all(word in decrypted(cli.home) for word in words)
    erase(cli, "forget", 2)
    assert [word for word in words if word in decrypted(cli.home)] == []
    assert cli.json("show", 3)["input"] == "Buy stamps. [forgotten] Call the vet tomorrow."
    assert ([path.name for path in vault_folder.kept_copies(cli.home)], sorted(cli.ids("list"))) == (
        ["daily.db"],
        [1, 3],
    )
    assert "what was erased is gone" in cli.error("undo")
    assert cli.json("search", "dirigible") == []
    for command in (["undo", 1], ["redo"], ["log", "--all"], ["today"], ["export"], ["approve", "--all"]):
        cli(*command)
    erase(cli, "forget", 3)
    assert cli.json("show", 1)["input"] == "Buy stamps. [forgotten] [forgotten]"


@pytest.mark.parametrize(
    "commands",
    [
        ["capture|We decided to sell the zeppelin because it leaks"],
        ["capture|inflate the zeppelin every day", "done|1", "done|2"],
        ["capture|--as|thought|a zeppelin might be nice", "thought|convert|1"],
        ["capture|the zeppelin page crashes on Safari", "answer|2|job"],
        ["capture|I love zeppelins", "memory|edit|1|I adore zeppelins", "context"],
        ["capture|Sell the zeppelin", "delete|1"],
        ["capture|Sell the zeppelin", "undo"],
        ["capture|Wash the zeppelin hull", "capture|Wash the boat hull", "capture|finished the hull"],
        ["capture|No zeppelin work before 11am", "capture|Sand the door", "today"],
    ],
    ids=lambda commands: commands[0][8:40],
)
def test_what_was_derived_goes_too(cli, commands):
    for command in commands:
        cli(*command.split("|"))
    erase(cli, "forget", 1)
    assert b"zeppelin" not in decrypted(cli.home)
    for command in ("today", "log", "inbox", "export"):
        cli(command)


def test_forget_previews_and_one_approval_is_not_enough(cli):
    cli("capture", "We decided to sell the zeppelin")
    action = cli.json("forget", 1)
    assert [change.split()[:2] for change in action["changes"][:2]] == [["decision", "1"], ["memory", "2"]]
    assert "once more" in cli("approve", action["id"]).out
    assert cli.ids("decision") == [1]
    cli("approve", action["id"])
    assert "cannot be taken back" in cli.error("revoke", action["id"])
    assert cli.commit("Buy stamps") == action["id"] + 1


def test_purge_leaves_nothing_but_what_is_allowed(aldus, cli):
    cli("capture", "Sell the zeppelin +quagga")
    cli("capture", "I love walruses")
    cli("permissions", "revoke", "calendar.read")
    copy_of(aldus, "daily.db")
    erase(cli, "purge")
    assert [word for word in (b"zeppelin", b"quagga", b"walrus") if word in decrypted(cli.home)] == []
    assert (cli.json("list", "--all"), vault_folder.kept_copies(cli.home), cli.json("permissions")[0]["granted"]) == (
        [],
        [],
        False,
    )
    assert (cli.commit("Buy stamps"), cli.ids("search", "stamps")) == (4, [4])


@pytest.mark.parametrize("step", [deletion.forget, scrub._scrub_copy, scrub.compact])
def test_a_kill_halfway_is_finished_on_the_next_open(aldus, sh, step):
    sh("capture", "--as", "task", "Sell the zeppelin\nCall the vet")
    copy_of(aldus, "daily.db")
    sh("approve", number := sh.json("forget", 1)["id"])
    killing = f"import os, {step.__module__} as owner; owner.{step.__name__} = lambda *a: os.kill(os.getpid(), 9); "
    script = killing + "import aldus_cli.cli.entry as m; m.main()"
    assert (
        subprocess.run([sys.executable, "-c", script, "approve", str(number)], env=sh.env, check=False).returncode == -9
    )
    assert b"zeppelin" in decrypted(sh.home)
    assert sh.ids("list") == [2]
    assert b"zeppelin" not in decrypted(sh.home)


def test_the_journal_holds_only_ids(cli):
    cli("capture", "Sell the zeppelin")
    uuid = cli.json("export")["tables"]["record"][0]["id"]
    erase(cli, "forget", 1)
    assert (cli.home / "vault.erased").read_text().splitlines()[1:] == [f"forgot {uuid}"]


def test_retention_is_off_by_default_and_keeps_records_and_memories_quotes(cli):
    cli("config", "set", "notify_command", "true")
    cli("capture", "remind me to buy stamps. I prefer window seats.")
    cli("edit", 1, "--title", "buy zeppelins")
    cli("edit", 1, "--title", "buy stamps")
    cli.at("2027-03-11T10:00")("tick")
    assert b"remind me" in decrypted(cli.home)
    for key in ("keep_inputs_days", "keep_history_days"):
        cli("config", "set", key, "90")
    cli.at("2027-03-12T10:00")("tick")
    shutil.rmtree(cli.home / vault_folder.COPIES, ignore_errors=True)
    assert [word for word in (b"remind me", b"zeppelin") if word in decrypted(cli.home)] == []
    assert (cli.json("show", 1)["input"], cli.json("show", 2)["evidence"]) == ("[expired]", "I prefer window seats.")
    assert cli.json("refile", 1, "thought")["text"] == "buy stamps"
