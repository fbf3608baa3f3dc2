import shlex
import subprocess

from tests.store.backups.helpers import PRESENT, opened, spoil_table, titles

CALENDAR = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:1
DTSTART:20260312T100000Z
DTEND:20260312T110000Z
SUMMARY:Timber yard
END:VEVENT
END:VCALENDAR
"""


def checks(cli, *flags, code=0):
    return {check["name"]: check for check in cli.json("doctor", *flags, code=code)}


def amiss(found):
    assert all(check["fix"] for check in found.values() if check["status"] in ("warning", "failed"))
    return {name: check["status"] for name, check in found.items() if check["status"] != "ok"}


def test_it_makes_no_vault(cli):
    assert "no vault" in checks(cli, "--rebuild")["key store"]["detail"]
    assert not cli.home.exists()


def test_warnings_exit_0_and_their_fixes_work(cli, file):
    (cli.home / "vault.key").chmod(0o644)
    found = checks(cli.at("2026-05-11T10:00"))
    assert amiss(found) == dict.fromkeys(("file modes", "cron", "backup"), "warning")
    assert "Fix: aldus cron install" in cli("doctor").out
    subprocess.run(shlex.split(found["file modes"]["fix"]), check=True)
    for command in (("config", "set", "notify_command", "true"), ("cron", "install"), ("tick",)):
        cli(*command)
    cli("backup", file, "--force")
    assert amiss(checks(cli)) == {}


def test_a_bad_config_stops_no_other_check(cli, file):
    (cli.home / "config.toml").write_text("colour = 1")
    assert amiss(checks(cli, code=1)) == {"config": "failed", "cron": "warning"}


def test_a_locked_vault_exits_3(cli, file):
    (cli.home / "vault.key").unlink()
    found = checks(cli, code=3)
    assert [found[name]["status"] for name in ("key store", "integrity", "backup")] == ["failed", "skipped", "ok"]


def test_a_damaged_page_exits_4_and_names_a_copy(cli, file):
    cli("config", "set", "notify_command", "true")
    cli("tick")
    spoil_table(cli, "note")
    found = checks(cli, code=4)
    assert (found["key store"]["status"], "page" in found["integrity"]["detail"]) == ("ok", True)
    cli(*shlex.split(found["integrity"]["fix"])[1:], "--yes")
    assert (checks(cli)["integrity"]["status"], titles(cli)) == ("ok", PRESENT)


def test_a_missing_row_exits_4(cli, file):
    with opened(cli) as vault:
        vault.run("PRAGMA foreign_keys = OFF")
        vault.run("DELETE FROM input WHERE number = 1")
    assert "record" in checks(cli, code=4)["integrity"]["detail"]


def test_rebuild_mends_the_projections(cli, file):
    (source := cli.root / "work.ics").write_text(CALENDAR)
    cli("calendar", "add", source)
    with opened(cli) as vault:
        vault.run("DELETE FROM event")
        vault.run("DELETE FROM entry WHERE rowid = 1")
        assert checks(cli)["index"]["status"] == "warning"
        vault.run("UPDATE entry_content SET c0 = 'other'")
    assert checks(cli, code=4)["index"]["fix"] == "aldus doctor --rebuild"
    assert amiss(checks(cli, "--rebuild")) == {"cron": "warning"}
    assert cli.ids("search", "zebrawood") == [1]
    assert len(cli.json("calendar", "events", "--from", "2026-03-12", "--to", "2026-03-12")) == 1


def test_a_failing_feed_is_a_warning(cli, file):
    (source := cli.root / "work.ics").write_text(CALENDAR)
    cli("calendar", "add", source)
    source.unlink()
    cli.attempt("calendar", "refresh")
    assert amiss(checks(cli))["feeds"] == "warning"


def test_a_calendar_file_is_fresh_for_as_long_as_it_is_there(cli, file):
    (source := cli.root / "work.ics").write_text(CALENDAR)
    cli("calendar", "add", source)
    assert "feeds" not in amiss(checks(cli.at("2026-03-20T10:00")))
    source.unlink()
    assert amiss(checks(cli))["feeds"] == "warning"


def test_a_tick_by_hand_is_not_held_against_cron_for_ever(cli, file):
    cli("config", "set", "notify_command", "false")
    cli.attempt("tick")
    assert "The last tick failed" in checks(cli)["cron"]["detail"]
    assert checks(cli.at("2026-03-13T10:00"))["cron"]["fix"] == "aldus cron install"
    cli("config", "set", "notify_command", "true")
    cli("tick")
    assert "cron" not in amiss(found := checks(cli))
    assert "ran just now" in found["cron"]["detail"]


def test_it_does_not_offer_a_copy_that_a_wrong_clock_dated(cli):
    cli("capture", "Buy stamps")
    for day in ("2036-01-01", "2026-03-11"):
        cli.at(f"{day}T03:00")("tick")
    vault = cli.home / "vault.db"
    vault.write_bytes(vault.read_bytes()[:5000])
    assert "daily-2026-03-11.db" in cli("doctor", code=4).out
