"""No keychain vault is left with only one way in."""

import re
import shlex
import shutil
from dataclasses import replace

import pexpect
import pytest

from aldus_cli.store.keys import header, recovery
from eval.promises.stored import STORED
from tests.store.key_helpers import entries, files, stocked, titles
from tests.support.driver import COMMAND

QUESTION, PHRASE = "Choose 1 or 2", "naïve plum orchard"


@pytest.fixture
def cli(sh, keychain):
    """A keychain vault with one commitment and no second way in."""
    quick = stocked(sh, "keychain")
    del sh.env["ALDUS_PASSPHRASE"], quick.env["ALDUS_PASSPHRASE"]
    return quick


def reply(child, *pairs):
    for prompt, answer in pairs:
        child.expect_exact(prompt)
        child.sendline(answer)


def set_passphrase(child):
    reply(child, (QUESTION, "1"), ("recovery passphrase:", PHRASE), ("Once more:", PHRASE))
    child.expect_exact("is set")


def protect(cli):
    cli.env["ALDUS_NEW_PASSPHRASE"] = PHRASE
    assert cli.json("key", "protect")["recovery"] == ["passphrase"]
    del cli.env["ALDUS_NEW_PASSPHRASE"]


def lose(keychain):
    for item in entries(keychain):
        item.delete()


def is_asked(sh, *command):
    with sh.terminal(*command) as child:
        return child.expect_exact([QUESTION, pexpect.EOF]) == 0


def recovery_check(cli):
    return next(check["status"] for check in cli.json("doctor") if check["name"] == "recovery")


def test_the_first_command_does_its_job_and_the_passphrase_then_replaces_a_lost_keychain(sh, keychain):
    with sh.terminal("capture", "Buy stamps") as child:
        child.expect_exact("Buy stamps")
        reply(child, (QUESTION, "1"), ("recovery passphrase:", "short"), ("Once more:", "short"))
        child.expect_exact("at least 8")
        reply(child, ("recovery passphrase:", PHRASE), ("Once more:", PHRASE))
        assert PHRASE not in child.read()
    assert not is_asked(sh.at("2026-03-12T10:00"), "list")
    lose(keychain)
    sh("capture", "Buy ink")
    with sh.terminal("key", "recover") as child:
        reply(child, ("Recovery passphrase or code:", PHRASE))
        assert "Recovered" in child.read()
    assert titles(sh) == ["Buy ink", "Buy stamps"]


def test_a_vault_of_the_first_release_is_asked_and_recovered(sh, keychain):
    shutil.copytree(STORED / "0.1.0" / "home", sh.home)
    shutil.copyfile(STORED / "0.1.0" / "keychain.header", sh.home / "vault.header")
    found, key = header.read(sh.home / "vault.header"), sh.home / "vault.key"
    attributes = {"service": "aldus", "username": found.account or found.id}
    keychain.collection().create_item("Aldus", attributes, key.read_bytes().strip())
    key.unlink()
    with sh.terminal("list") as child:
        set_passphrase(child)
    before = titles(sh)
    lose(keychain)
    sh("key", "recover", "-", stdin=PHRASE.encode() + b"\r\n")
    assert titles(sh) == before != []


@pytest.mark.parametrize("refusal", ["\n", "\x03", "\x04"])
def test_putting_it_off_keeps_the_result_and_asks_again_on_another_day(sh, cli, refusal):
    with sh.terminal("capture", "Buy ink") as child:
        child.expect_exact(QUESTION)
        child.send(refusal)
        assert "aldus key protect" in child.read()
    assert (child.exitstatus, titles(cli)) == (0, ["Buy ink", "Buy stamps"])
    assert not is_asked(sh.at("2026-03-11T23:50"), "list")
    assert is_asked(sh.at("2026-03-12T00:10"), "list")


def test_a_code_counts_once_part_of_it_is_typed_and_until_a_rotation(sh, cli):
    groups = cli.json("key", "recovery")["code"].split("-")
    assert (cli.json("key")["recovery"], recovery_check(cli)) == ([], "warning")
    assert "only way" in cli("key").out
    with sh.terminal("list") as child:
        reply(child, (QUESTION, "2"), ("-".join(groups), ""), ("type groups", "0000 0000"))
        child.expect_exact("differs")
        assert cli.json("key")["recovery"] == []
        child.sendline("")
        reply(child, ("when you have it", ""))
        child.expect(r"type groups (\d+) and (\d+) ")
        child.sendline(" ".join(groups[int(place) - 1] for place in child.match.groups()).lower())
        child.expect_exact("That is right")
    assert (cli.json("key")["recovery"], recovery_check(cli)) == (["code"], "ok")
    assert is_asked(sh, "key", "rotate")
    assert cli.json("key")["recovery"] == []


def test_only_a_key_in_the_keychain_is_asked_about(sh, keychain):
    stocked(sh, "file")
    assert not is_asked(sh, "list")
    assert is_asked(sh, "key", "move", "keychain")


def test_the_passphrase_outlasts_moves_and_rotations(cli, keychain):
    protect(cli)
    for command in (["rotate"], ["move", "file"], ["rotate"], ["move", "keychain"]):
        cli("key", *command)
    lose(keychain)
    before = files(cli)
    assert "ALDUS_PASSPHRASE" in cli.error("key", "recover", code=2)
    cli.env["ALDUS_PASSPHRASE"] = "quince orchard"
    assert "neither" in cli.error("key", "recover", code=3)
    assert files(cli) == before
    cli.env["ALDUS_PASSPHRASE"] = PHRASE
    assert cli.json("key", "recover")["recovery"] == ["passphrase"]
    assert titles(cli) == ["Buy stamps"]


def test_the_code_still_works_beside_a_passphrase_and_a_slip_is_named(sh, cli, keychain):
    protect(cli)
    code = cli.json("key", "recovery")["code"]
    lose(keychain)
    assert "this has 55" in cli.error("key", "recover", code[1:], code=2)
    sh.env["ALDUS_PASSPHRASE"] = "for the new store"
    found = sh.json("key", "recover", "--store", "passphrase", stdin=code.encode())
    assert (found["recovery"], titles(sh)) == (["passphrase", "code"], ["Buy stamps"])


@pytest.mark.parametrize("command", [["list"], ["key", "rotate"]])
def test_a_slot_that_the_key_does_not_vouch_for_is_dropped(cli, command):
    protect(cli)
    found = header.read(cli.home / "vault.header")
    header.write(cli.home / "vault.header", replace(found, recovery=recovery.slot_for(bytes(32), PHRASE, found.id)))
    assert "was altered" in cli(*command).err
    assert cli.json("key")["recovery"] == []


@pytest.mark.parametrize(
    "line",
    [
        "exec {} list --json",
        "exec {} now --line",
        "exec {} tick",
        "exec {} list --help",
        "exec {} show 99",
        "exec {} list >/dev/null",
        "exec {} list </dev/null",
        "{} list | cat",
        "{} list; echo a script goes on",
        "set -m; {} list & wait",
    ],
)
def test_nothing_but_a_typed_command_is_asked(sh, cli, line):
    with pexpect.spawn("sh", ["-c", line.format(shlex.join(COMMAND))], env=sh.env, encoding="utf-8") as child:
        assert child.expect_exact([QUESTION, pexpect.EOF]) == 1
    assert not (sh.home / "vault.asked").exists()


def test_a_shell_user_is_asked_but_not_over_lines_that_were_pasted(sh, cli):
    command = shlex.join([*COMMAND, "list"])
    with pexpect.spawn("sh", ["-i"], env=sh.env | {"PS1": "> "}, encoding="utf-8") as child:
        child.send(f"{command}\necho next $((6 * 7))\n")
        assert child.expect_exact([QUESTION, "next 42"]) == 1
        child.sendline(command)
        child.expect_exact(QUESTION)


def test_someone_who_only_uses_the_dashboard_is_asked(sh, keychain):
    with sh.terminal(size=(24, 120)) as child:
        child.expect_exact("When you quit")
        child.send("q")
        reply(child, (QUESTION, ""))
        child.read()
    with sh.at("2026-03-12T10:00").terminal() as child:
        set_passphrase(child)
        child.expect(re.escape("\x1b[?1049h"))
    assert sh.json("key")["recovery"] == ["passphrase"]
