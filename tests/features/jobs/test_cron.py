import subprocess
import threading

import pytest
from jeepney import new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

from tests.support.days import slots
from tests.support.schedulers import only, script

THEIRS = b"MAILTO=me\r\n\n# caf\xe9\n0 3 * * * backup --all \n"


@pytest.fixture
def table(sh):
    only(sh, "crontab")
    return sh.root / "table"


@pytest.fixture
def sent(sh):
    sender = script(
        sh, "sender", f'#!/bin/sh\n[ -e "{sh.root}/down" ] && exit 7\nprintf "%s\\n" "$2" >> "{sh.root}/sent"\n'
    )
    sh("config", "set", "notify_command", sender)
    (sh.root / "sent").touch()
    return lambda: (sh.root / "sent").read_text().splitlines()


def run_as_cron(sh, table):
    [line] = [line for line in table.read_text().splitlines() if line.startswith("* * ")]
    command = line.split(maxsplit=5)[5].replace("\\%", "%")
    subprocess.run(
        ["/bin/sh", "-c", command], env={"HOME": str(sh.root), "PATH": "/usr/bin:/bin"}, cwd=sh.root, check=False
    )


def test_install_twice_and_remove_leave_other_lines_alone(sh, table):
    table.write_bytes(THEIRS)
    sh.commit("Sand the door")
    sh("cron", "install")
    once = table.read_bytes()
    assert once.startswith(THEIRS)
    assert "Already" in sh("cron", "install").out
    assert (table.read_bytes(), sh.json("cron", "status")["installed"]) == (once, True)
    sh("cron", "remove")
    assert (table.read_bytes(), sh.json("cron", "status")["installed"]) == (THEIRS, False)


def test_a_crontab_that_cannot_be_read_or_is_half_marked_is_not_written(sh, table):
    sh.commit("Sand the door")
    sh("cron", "install")
    table.write_text(table.read_text().replace("# END", "# and") + "0 3 * * * backup\n")
    before = table.read_text()
    assert "END line" in sh.error("cron", "remove")
    (sh.root / "deny").touch()
    assert "not allowed" in sh.error("cron", "install")
    assert table.read_text() == before


def test_the_job_runs_in_crons_environment_with_the_keychain(sh, table, keychain):
    sh.env["ALDUS_HOME"] = str(sh.root / "it's 100% $HOME")
    del sh.env["ALDUS_NOW"]
    sh("capture", "--as", "thought", "The door sticks")
    sh("cron", "install")
    assert "not run yet" in sh("cron", "status").out
    run_as_cron(sh, table)
    status = sh.json("cron", "status")
    assert (status["error"], status["last_success"]) == (None, status["last_run"])
    assert status["last_run"]
    keychain.collection().lock()
    run_as_cron(sh, table)
    assert "keychain is locked" in sh("cron", "status").out


def test_a_passphrase_never_goes_into_the_crontab(sh, table):
    sh.env |= {"ALDUS_KEY_STORE": "passphrase", "ALDUS_PASSPHRASE": "marzipan"}
    sh.commit("Sand the door")
    assert "passphrase" in sh("cron", "install").err
    assert "marzipan" not in table.read_text()


def test_the_morning_plan_is_made_once_and_late_after_a_sleep(sh, sent):
    sh.commit("Sand the door")
    made = [sh.at(now).json("tick")["planned"] for now in ("2026-03-12T05:00", "2026-03-12T11:20", "2026-03-12T11:25")]
    assert made == [False, True, False]
    assert sh.json("show", 1)["slot_start"] == "2026-03-12T11:30:00+01:00"
    assert sent() == ["Today: 1 task (30m), from 11:30 to 12:00.", "First: Sand the door", "Nothing is at risk."]


def test_each_reminder_is_sent_once_even_by_overlapping_ticks(sh, sent):
    title = 'ring $(touch pwned) \'; "x"'
    sh("config", "set", "plan_at", "23:59")
    sh.commit(title, "--window", "today 3pm")
    sh("capture", "--private", "post the letter by 3:45pm today")
    sh.at("2026-03-11T14:30")("tick")
    assert sent() == []
    assert [outcome.code for outcome in sh.at("2026-03-11T14:55").race(*[["tick"]] * 5)] == [0] * 5
    sh.at("2026-03-11T15:05")("tick")
    assert sent() == [f"Set for today 15:00: {title}", "Due today 15:45: private commitment 2"]
    sh("move", 1, "today 15:10")
    sh("tick")
    assert len(sent()) == 3


def test_a_reminder_that_fails_is_reported_and_tried_again(sh, table, sent):
    sh.commit("Post the zeppelin form", "--deadline", "today")
    (sh.root / "down").touch()
    assert "status 7" in sh("tick").err
    assert "status 7" in sh.json("cron", "status")["error"]
    assert not [path for path in sh.home.rglob("*") if path.is_file() if b"zeppelin" in path.read_bytes()]
    (sh.root / "down").unlink()
    sh("tick")
    assert (sent()[0], sh.json("cron", "status")["error"]) == ("Due today: Post the zeppelin form", None)
    assert 1 in slots(sh.json("today"))


def test_a_desktop_notification_goes_over_the_bus_as_text(sh, keychain):
    sh("config", "set", "plan_at", "23:59")
    sh.commit("Fix <b> & co", "--window", "today 10:00")
    assert "No desktop" in sh("tick").err
    bodies = []
    with open_dbus_connection(keychain.address) as desktop:
        desktop.send_and_get_reply(message_bus.RequestName("org.freedesktop.Notifications"))

        def serve():
            while len((message := desktop.receive(timeout=60)).body) != 8:
                pass
            bodies.append(message.body[4])
            desktop.send(new_method_return(message, "u", (1,)))

        (server := threading.Thread(target=serve)).start()
        assert sh("tick").err == ""
        server.join()
    assert bodies == ["Set for today 10:00: Fix &lt;b&gt; &amp; co"]
