"""A warm command is as a cold one, and what cannot be runs cold."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

from aldus_cli.cli.main import group
from aldus_cli.cli.warm import client, server
from tests.store.key_helpers import stocked
from tests.support.driver import COMMAND, Shell
from tests.support.secret_service import UnlockDialog

TOUR = [
    ("capture", "Send Dana the contract by Friday 3pm #work +atlas. I never take calls before 10"),
    ("add", "明天下午三点给王老师打电话"),
    ("capture", "Water the ferns every Tuesday", "--json"),
    ("capture", "Caf\udce9 at 5"),
    ("capture", "--privat", "Buy ink"),
    ("edit", "1", "--minutes", "45"),
    ("edit", "1"),
    ("note", "1", "She wants the annex"),
    ("move", "1", "tomorrow"),
    ("now", "--line"),
    ("today",),
    ("week",),
    ("list", "--json"),
    ("list", "--limit", "1"),
    ("list", "--help"),
    ("search", "contract"),
    ("--complete", "fish", "done", ""),
    ("done", "1"),
    ("undo",),
    ("show", "1"),
    ("show", "99"),
    ("done", "--nonsense"),
]
# Runs the client alone. Exit 99 means that the command would have run cold.
WARM_ONLY = [sys.executable, "-c", f"import sys, {client.__name__} as c; c.hand_over(sys.argv[1:]); sys.exit(99)"]


def test_a_tour_gives_the_same_output_and_codes(warm, tmp_path):
    (tmp_path / "other").mkdir()
    cold = Shell(tmp_path / "other")
    shutil.copytree(warm.home, cold.home)
    declined = []
    for command in TOUR:
        done = subprocess.run([*WARM_ONLY, *command], env=warm.env, stdin=subprocess.DEVNULL, capture_output=True)
        outcome = done.returncode, done.stdout.decode(), done.stderr.decode()
        if done.returncode == 99:
            declined.append(command)
            outcome = warm.attempt(*command)
        assert outcome == cold.attempt(*command), command
    assert set(declined) <= {("edit", "1"), ("capture", "--privat", "Buy ink")}


def test_the_rehearsal_and_the_list_name_real_commands(cli):
    for command in server.REHEARSAL:
        cli(*command)
    assert client.COMMANDS - set(group().list_commands(None)) == {"--complete"}


def test_the_client_loads_nothing_else(warm):
    def loaded(*arguments):
        done = subprocess.run([sys.executable, "-X", "importtime", *arguments], env=warm.env, capture_output=True)
        return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}

    more = loaded("-c", "from aldus_cli.__main__ import main; main()", "now") - loaded("-c", "pass")
    assert more - {"gc", "_socket"} == {
        "aldus_cli",
        "aldus_cli.__main__",
        "aldus_cli.cli",
        "aldus_cli.cli.warm",
        client.__name__,
    }


def test_the_environment_zone_folder_and_umask_are_the_clients(warm):
    warm.spy(f'{{ pwd; umask; echo "$MINE $SECRET_API_KEY $LANG"; }} >"{warm.root}/found"')
    warm.env |= {"TZ": "America/Lima", "MINE": "mine"}
    [made] = warm.json("capture", "Call Sam at 5pm", cwd=warm.home, umask=0o027)["commitments"]
    assert (warm.ran_warm(), made["window_start"]) == (True, "2026-03-11T17:00:00-05:00")
    assert (warm.root / "found").read_text().split() == [str(warm.home), "0027", "mine"]


def test_the_clock_is_the_real_one_unless_it_is_fixed(warm):
    del warm.env["ALDUS_NOW"]
    warm.env["TZ"] = "UTC"
    assert warm.json("today")["date"] == subprocess.check_output(["date", "-u", "+%F"], text=True).strip()


def test_each_fork_has_randomness_of_its_own(warm, tmp_path):
    copies = [shutil.copytree(warm.home, tmp_path / name) for name in ("one", "two")]
    warm.spy('head -c 32 "$ALDUS_HOME/vault.db-wal" | tail -c 16 | head -c 8 >"$ALDUS_HOME/salt"')
    for home in copies:
        shutil.copy(warm.home / "config.toml", home)
        warm.env["ALDUS_HOME"] = str(home)
        warm("capture", "Buy ink")
        assert warm.ran_warm()
    ids = set()
    for home in copies:
        warm.env["ALDUS_HOME"] = str(home)
        ids.add(warm.json("export")["tables"]["record"][0]["id"])
    # The first page is rewritten by every change, and its IV comes before the MAC at its end.
    ivs = {(home / "vault.db").read_bytes()[4016:4032] for home in copies}
    assert (len(ids), len(ivs), len({(home / "salt").read_bytes() for home in copies})) == (2, 2, 2)


def test_streams_keep_their_content_and_encoding(warm):
    warm.spy()
    assert "买牛奶" in warm("capture", "-", stdin="买牛奶".encode()).out
    assert warm.ran_warm()
    warm.env["PYTHONIOENCODING"] = "ascii"
    assert "???" in warm("list", "--type", "commitment").out


@pytest.mark.parametrize(
    "line",
    [
        "{} list >&-",
        "{} list <&- 2>&-",
        "{} list >/dev/full",
        "{} list | true",
        "{} import --format todotxt <(echo Buy glue)",
        "echo Buy tape | {} import --format todotxt /dev/stdin",
    ],
)
def test_odd_descriptors_are_as_cold(warm, cli, line):
    cli.commit("Buy ink")
    shutil.copytree(warm.home, warm.root / "copy")

    def run(**more):
        script = ["bash", "-o", "pipefail", "-c", line.format(" ".join(COMMAND))]
        done = subprocess.run(script, env=warm.env | more, capture_output=True, timeout=60)
        return done.returncode, done.stdout, done.stderr

    assert run() == run(ALDUS_WARM="0", ALDUS_HOME=str(warm.root / "copy"))


def test_a_terminal_gets_its_colours_and_width(warm, cli):
    cli.commit("Buy " + "very " * 20 + "black ink")
    warm.spy()
    warm.screen("capture", "Buy glue")
    assert warm.ran_warm()
    shown = warm.screen("list", size=(24, 50))
    warm.env["ALDUS_WARM"] = "0"
    assert "\x1b[" in shown
    assert shown == warm.screen("list", size=(24, 50))


@pytest.mark.parametrize(
    "change",
    [lambda: os.nice(1), lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200))],
    ids=["nice", "limit"],
)
def test_another_priority_or_limit_runs_cold(warm, change):
    warm.spy()
    warm("capture", "Buy ink", preexec_fn=change)
    assert not warm.ran_warm()


def test_another_namespace_or_search_path_runs_cold(warm):
    warm.spy()
    subprocess.run([*COMMAND, "capture", "Buy ink"], env=warm.env | {"PYTHONPATH": str(warm.root)}, check=True)
    assert not warm.ran_warm()
    if not shutil.which("unshare") or subprocess.run(["unshare", "--mount", "true"]).returncode:
        pytest.skip("no mount namespace can be made here")
    subprocess.run(["unshare", "--mount", *COMMAND, "capture", "Buy glue"], env=warm.env, check=True)
    assert not warm.ran_warm()


def held(warm, **options):
    """A client whose capture is committed and waits in its hook, and the id of its fork."""
    note = warm.root / "fork"
    waiting = f'while [ -e "{note}" ] && [ -e /proc/$PPID/fd/0 ]; do sleep .05; done'
    warm.spy(f'echo $PPID >"{note}.new"; mv "{note}.new" "{note}"; {waiting}')
    options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    process = warm.spawn("capture", "Buy ink", **options)
    warm.until(note.exists)
    assert warm.ran_warm()
    return process, int(note.read_text())


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, -15), (signal.SIGKILL, -9)])
def test_a_signal_to_the_client_ends_the_command(warm, number, code):
    process, fork = held(warm)
    process.send_signal(number)
    assert (*process.communicate(timeout=60), process.returncode) == ("", "", code)
    warm.until(lambda: not warm.state(fork))


def test_an_ignored_ctrl_c_is_ignored(warm):
    process, fork = held(warm, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN))
    process.send_signal(signal.SIGINT)
    os.kill(fork, signal.SIGINT)
    (warm.root / "fork").unlink()
    assert ("Buy ink" in process.communicate(timeout=60)[0], process.returncode) == (True, 0)


def test_ctrl_z_holds_the_command_until_it_is_resumed(warm):
    process, fork = held(warm, process_group=0)
    process.send_signal(signal.SIGTSTP)
    warm.until(lambda: warm.state(fork) == warm.state(process.pid) == "T")
    (warm.root / "fork").unlink()
    process.send_signal(signal.SIGCONT)
    assert "Buy ink" in process.communicate(timeout=60)[0]


def test_a_command_whose_fork_is_killed_does_not_run_again(warm):
    process, fork = held(warm)
    os.kill(fork, signal.SIGKILL)
    process.communicate(timeout=60)
    assert (process.returncode, len(warm.json("export")["inputs"])) == (-9, 1)


def test_a_hook_can_run_aldus(warm):
    warm.spy(f"{' '.join(COMMAND)} note 1 From the hook >/dev/null")
    assert warm("capture", "Buy ink").err == ""
    assert (warm.ran_warm(), "From the hook" in warm("show", 1).out) == (True, True)


@pytest.mark.parametrize("command", [["capture"], ["note", 1], ["edit", 1, "--json"], ["memory", "add"]])
def test_an_editor_gets_the_terminal(warm, cli, command):
    cli.commit("Buy ink")
    warm.editor("print('On', open('/dev/tty').name); path.write_text(text or 'I like tea')")
    assert "On /dev/tty" in warm.screen(*command)


def test_a_passphrase_is_asked_for(warm, cli):
    cli.env["ALDUS_NEW_PASSPHRASE"] = "open sesame"
    cli.commit("Buy ink")
    cli("key", "move", "passphrase")
    with warm.terminal("list") as child:
        child.expect_exact("Passphrase:")
        child.sendline("open sesame")
        child.expect_exact("Buy ink")


def test_a_keychain_serves_warm_and_its_questions_come_cold(warm, sh, keychain):
    shutil.rmtree(warm.home)
    stocked(sh, "keychain")
    warm.env["DBUS_SESSION_BUS_ADDRESS"] = keychain.address
    warm.spy()
    with warm.terminal("list") as child:
        child.expect_exact("Choose 1 or 2")
        child.sendline("")
        child.expect(pexpect.EOF)
    warm("capture", "Buy glue")
    assert warm.ran_warm()
    keychain.collection().lock()
    with UnlockDialog(keychain.address) as dialog, warm.terminal("list") as child:
        child.expect_exact("Waiting for the keychain")
        dialog.answer("login password")
        child.expect_exact("Buy glue")
    assert "Buy glue" in warm.screen("list")


def test_the_warm_process_holds_nothing_of_anyones(warm):
    warm("capture", "Oil the zeppelin-xq")
    process = Path(f"/proc/{warm.server}")
    assert (process / "cwd").readlink() == Path("/")
    assert not [file for file in (process / "fd").iterdir() if "vault" in os.path.realpath(file)]
    key = (warm.home / "vault.key").read_text().strip()
    secrets = [b"starter-secret-zq", b"zeppelin-xq", key.encode(), bytes.fromhex(key), bytes(warm.home)]
    try:
        memory = (process / "mem").open("rb", buffering=0)
    except PermissionError:
        pytest.skip("another process's memory cannot be read here")
    with memory:
        written = [line.split()[0].split("-") for line in (process / "maps").read_text().splitlines() if " rw" in line]
        content = b"".join(os.pread(memory.fileno(), int(end, 16) - int(at, 16), int(at, 16)) for at, end in written)
    assert b"Send Dana the contract" in content
    assert [secret for secret in secrets if secret in content] == []
