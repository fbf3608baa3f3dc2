import os
import time

import pytest

from aldus_cli.features.planner.service import Planner


@pytest.fixture
def worked_out(monkeypatch):
    """The times that the line was not found ready, within one real minute."""
    times, now, start = [], Planner.now, time.time()
    monkeypatch.setattr(Planner, "now", lambda planner, **how: times.append(1) or now(planner, **how))
    monkeypatch.setattr("aldus_cli.cli.status.time", type("Clock", (), {"time": lambda: start}))
    return times


def settled(cli):
    """The first runs may store a plan, which is a change."""
    [line] = {cli("now", "--line").out for _ in range(3)}
    [kept] = cli.home.glob("vault.line*")
    return line, kept


def test_it_is_worked_out_once_a_minute(cli, worked_out):
    cli.commit("Oil the zeppelin")
    cli("start", 1)
    line, kept = settled(cli.at("2026-03-11T10:05"))
    worked_out.clear()
    assert (cli("now", "--line").out, worked_out) == (line, [])
    assert b"zeppelin" not in kept.read_bytes()
    assert kept.stat().st_mode & 0o777 == 0o600
    assert (line, settled(cli.at("2026-03-11T10:06"))[0]) == ("1 Oil the zeppelin (5m)\n", "1 Oil the zeppelin (6m)\n")


def test_a_change_shows_at_once_even_while_another_process_holds_the_vault(cli, aldus, worked_out):
    cli.commit("Oil the zeppelin")
    for title in ("Oil the airship", "Oil the balloon"):
        settled(cli)
        aldus.records.edit(1, title=title)
        assert cli("now", "--line").out == f"1 {title}\n"


def test_a_new_language_shows_at_once(cli, worked_out):
    cli("list")
    line, _ = settled(cli)
    cli("config", "set", "language", "zh")
    assert cli("now", "--line").out != line


def test_a_locked_vault_shows_no_line(cli, worked_out):
    cli.commit("Oil the zeppelin")
    settled(cli)
    (cli.home / "vault.key").unlink()
    assert "key" in cli.error("now", "--line", code=3)


@pytest.mark.parametrize("content", [b"", b"junk", os.urandom(8192)], ids=len)
def test_a_spoilt_file_is_passed_over(cli, worked_out, capfd, content):
    cli.commit("Oil the zeppelin")
    line, kept = settled(cli)
    kept.write_bytes(content)
    assert cli("now", "--line")[1:] == (line, "")
    assert capfd.readouterr().err == ""


def test_forgetting_and_rotating_discard_it(cli, worked_out):
    cli.commit("Oil the zeppelin")
    settled(cli)
    cli("key", "rotate")
    assert list(cli.home.glob("vault.line*")) == []
    action = cli.json("forget", 1)["id"]
    cli("approve", action)
    settled(cli)
    cli("approve", action)
    assert list(cli.home.glob("vault.line*")) == []


def test_it_has_no_private_words(sh):
    sh("capture", "--private", "--as", "commitment", "See the oncologist +Chemo #scan")
    sh("edit", 1, "--window", "2026-03-11 09:45", "--minutes", 60)
    line = sh("now", "--line").out
    assert line.startswith("1 private")
    assert "oncologist" in sh("now").out
    whole = sh("now", "--line", "--json").out
    sh("start", sh.commit("Oil the zeppelin"))
    assert "oncologist" in sh.json("now")["reason"]
    beside = sh.json("now", "--line")
    assert beside["commitment"]["title"] == "Oil the zeppelin"
    assert not [word for word in ("oncologist", "Chemo", "scan") if word in f"{line}{whole}{beside}"]
