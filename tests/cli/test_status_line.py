import shutil
from pathlib import Path

RELEASED = Path(__file__).parents[1] / "promises" / "stored" / "0.1.0" / "home"


def test_it_follows_the_clock(cli):
    cli.commit("Oil the zeppelin")
    cli("start", 1)
    lines = [cli.at(f"2026-03-11T10:0{minute}")("now", "--line").out for minute in (5, 6)]
    assert lines == ["1 Oil the zeppelin (5m)\n", "1 Oil the zeppelin (6m)\n"]


def test_a_change_shows_at_once_even_while_another_process_holds_the_vault(cli, aldus):
    cli.commit("Oil the zeppelin")
    for title in ("Oil the airship", "Oil the balloon"):
        aldus.records.edit(1, title=title)
        assert cli("now", "--line").out == f"1 {title}\n"


def test_a_new_language_shows_at_once(cli):
    cli("list")
    line = cli("now", "--line").out
    cli("config", "set", "language", "zh")
    assert cli("now", "--line").out != line


def test_a_locked_vault_shows_no_line(cli):
    cli.commit("Oil the zeppelin")
    (cli.home / "vault.key").unlink()
    assert "key" in cli.error("now", "--line", code=3)


def test_upgrading_and_forgetting_remove_the_line_that_the_first_release_kept(cli):
    shutil.copytree(RELEASED, cli.home)
    kept = cli.home / "vault.line.0123456789abcdef"
    kept.touch()
    number = cli.commit("Oil the zeppelin")
    assert not kept.exists()
    action = cli.json("forget", number)["id"]
    cli("approve", action)
    kept.touch()
    cli("approve", action)
    assert not kept.exists()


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
