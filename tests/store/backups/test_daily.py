"""The daily copy, with no cron."""

import time
from contextlib import closing
from datetime import date, timedelta

import pytest

from aldus_cli import Aldus, settings
from aldus_cli.store import vault_folder
from aldus_cli.store.backups.local_copies import worth_keeping

DAY = date(2026, 3, 11)


def make_large(sh):
    with Aldus.open(settings=settings.load(env=sh.env)) as aldus:
        aldus.capture("Buy zebrawood")
        aldus._ws.vault.run("INSERT INTO state VALUES ('ballast', json_quote(hex(randomblob(10000000))))")
    del sh.env["ALDUS_NO_DAILY_COPY"]


def wait_for(find):
    deadline = time.monotonic() + 60
    while not find():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_the_first_change_of_each_day_is_followed_by_a_copy(sh):
    del sh.env["ALDUS_NO_DAILY_COPY"]
    sh("capture", "Buy zebrawood")
    sh.at("2026-03-12T10:00")("list")
    assert vault_folder.kept_copies(sh.home) == [vault_folder.daily_copy(sh.home, DAY)]
    sh("done", 1)
    assert len(vault_folder.kept_copies(sh.home)) == 2
    assert len(sh.json("restore", vault_folder.daily_copy(sh.home, DAY), "--yes")["changed"]) == 1


def test_a_large_passphrase_vault_is_copied_after_the_command_has_ended(sh):
    sh.env |= {"ALDUS_KEY_STORE": "passphrase", "ALDUS_PASSPHRASE": "correct horse"}
    make_large(sh)
    del sh.env["ALDUS_PASSPHRASE"]
    with vault_folder.undisturbed(sh.home), sh.terminal("done", 1) as child:
        child.expect("Passphrase:")
        child.sendline("correct horse")
        child.read()
        assert not vault_folder.kept_copies(sh.home)
    wait_for(lambda: vault_folder.kept_copies(sh.home))


@pytest.mark.parametrize("command", ["rotate", "forget"])
def test_a_rotation_or_an_erasure_waits_for_the_copy_and_reaches_it(cli, sh, command):
    make_large(sh)
    sh("capture", "Oil the quillon")
    wait_for(lambda: vault_folder.drafts(sh.home) or vault_folder.kept_copies(sh.home))
    if command == "rotate":
        cli("key", "rotate")
    else:
        cli("approve", action := cli.json("forget", 1)["id"])
        assert "next command" not in cli("approve", action).err
    path = vault_folder.daily_copy(sh.home, DAY)
    with Aldus.open(settings=settings.load(env=cli.env)) as aldus, closing(aldus._ws.vault.open_copy(path)) as copy:
        assert bool(copy.value("SELECT 1 FROM input WHERE text LIKE '%zebrawood%'")) == (command == "rotate")


def used(made, first, days):
    for day in (first + timedelta(n) for n in range(days)):
        made = worth_keeping(made | {day}, day)
    return made


@pytest.mark.parametrize("days", range(40, 70, 3))
def test_four_copies_are_spread_over_a_month(days):
    ages = sorted((DAY + timedelta(days - 1) - day).days for day in used(set(), DAY, days))
    assert (len(ages), ages[:2]) == (4, [0, 1])
    assert 16 <= ages[-1] <= 30


@pytest.mark.parametrize("wrong", [date(1999, 1, 1), date(2036, 1, 1)])
def test_a_wrong_clock_removes_no_good_copy_and_its_own_go_in_time(wrong):
    good = used(set(), DAY, 40)
    assert good <= (mixed := used(good, wrong, 10))
    assert all(day.year == 2026 for day in used(mixed, DAY + timedelta(50), 15))
