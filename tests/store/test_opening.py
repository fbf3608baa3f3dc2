import json
import resource
import signal
import stat

import pytest

from aldus_cli import Aldus, StorageError, settings
from aldus_cli.store import migrations


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_first_use_makes_a_private_folder_and_files(aldus, cli):
    aldus.capture("Buy stamps")
    assert mode(cli.home) == 0o700
    assert {path.name: mode(path) for path in cli.home.iterdir() if path.name != "vault.lock"} == dict.fromkeys(
        ["vault.db", "vault.db-wal", "vault.db-shm", "vault.db-base", "vault.header", "vault.key"], 0o600
    )


def test_an_empty_folder_is_made_private_and_a_shared_one_is_not(cli, tmp_path):
    cli.home.mkdir(mode=0o755)
    cli("list")
    assert mode(cli.home) == 0o700
    tmp_path.chmod(0o755)
    cli.env["ALDUS_HOME"] = str(tmp_path)
    assert "holds other files" in cli("list").err
    assert mode(tmp_path) == 0o755


def test_racing_first_runs_share_one_vault(sh):
    outcomes = sh.race(*(["capture", f"Buy {count} stamps", "--json"] for count in range(2, 10)))
    assert [outcome.code for outcome in outcomes] == [0] * 8
    assert sum("Made an encrypted vault" in outcome.err for outcome in outcomes) == 1
    assert sorted(json.loads(outcome.out)["commitments"][0]["id"] for outcome in outcomes) == list(range(1, 9))
    assert len(sh.json("list")) == 8


@pytest.mark.parametrize("store", ["file", "passphrase"])
def test_no_captured_word_is_readable_in_any_file(sh, store):
    sh.env |= {"ALDUS_KEY_STORE": store, "ALDUS_PASSPHRASE": "marzipan"}
    sh("list")
    # An open connection keeps the write-ahead log on disk.
    with Aldus.open(settings=settings.load(env=sh.env)):
        sh("capture", "Buy a zeppelin for 阿姨")
        sh("note", 1, "quagga")
        sh("edit", 1, "--project", "xylophone", "--tag", "walrus")
        files = [path for path in sh.root.rglob("*") if path.is_file()]
        assert (sh.home / "vault.db-wal").stat().st_size > 0
        for word in ("zeppelin", "阿姨", "quagga", "xylophone", "walrus", "marzipan", "SQLite format"):
            for encoding in ("utf-8", "utf-16-le"):
                assert not [path for path in files if word.encode(encoding) in path.read_bytes()]


def flip(path, offset):
    content = bytearray(path.read_bytes())
    content[offset] ^= 0x01
    path.write_bytes(content)


def set_format(home, number):
    path = home / "vault.header"
    path.write_text(json.dumps({**json.loads(path.read_text()), "format": number}))


HARM = {
    "key missing": (lambda home: (home / "vault.key").unlink(), 3, "Cannot read the key file"),
    "key wrong": (lambda home: (home / "vault.key").write_text("ab" * 32), 3, "not this vault's key"),
    "key garbled": (lambda home: (home / "vault.key").write_bytes(b"\xff\x00"), 3, "does not hold a key"),
    "key empty": (lambda home: (home / "vault.key").write_text(""), 3, "does not hold a key"),
    "header missing": (lambda home: (home / "vault.header").unlink(), 4, "is missing"),
    "header garbled": (lambda home: (home / "vault.header").write_text("[1"), 4, "is damaged"),
    "header flipped": (lambda home: flip(home / "vault.header", 120), 4, "is damaged"),
    "header newer": (lambda home: set_format(home, 99), 4, "newer release"),
    "vault missing": (lambda home: (home / "vault.db").unlink(), 4, "is missing"),
    "vault empty": (lambda home: (home / "vault.db").write_bytes(b""), 4, "is empty"),
    "vault one byte": (lambda home: (home / "vault.db").write_bytes(b"x"), 4, "vault.db"),
    "vault flipped": (lambda home: flip(home / "vault.db", 200), 4, "is damaged"),
    "vault cut": (lambda home: (home / "vault.db").write_bytes((home / "vault.db").read_bytes()[:9000]), 4, "damaged"),
}


@pytest.mark.parametrize("name", HARM)
def test_a_harmed_vault_is_refused_and_left_as_it_is(cli, name):
    harm, code, message = HARM[name]
    cli("capture", "Buy stamps")
    harm(cli.home)
    before = contents(cli.home)
    assert message in cli.error(*(["list"] if code == 3 else ["capture", "Buy ink"]), code=code)
    assert contents(cli.home) == before


def test_damage_in_any_page_is_never_a_traceback_or_a_wrong_answer(cli):
    cli("capture", "Buy stamps")
    path, right = cli.home / "vault.db", cli("export").out
    whole = path.read_bytes()
    codes = set()
    for offset in range(4096 + 100, len(whole), 4096):
        path.write_bytes(whole)
        flip(path, offset)
        outcome = cli.attempt("export")
        assert outcome.code == 4 or outcome.out == right
        codes.add(outcome.code)
    assert 4 in codes


def test_a_newer_schema_is_refused_untouched(aldus, cli):
    aldus._ws.vault.run(f"PRAGMA user_version = {migrations.LATEST + 1}")
    aldus.close()
    before = contents(cli.home)
    assert "newer release" in cli.error("list", code=4)
    assert contents(cli.home) == before


def test_a_crash_before_the_last_rename_is_finished(cli):
    cli("list")
    (cli.home / "vault.db").rename(cli.home / "vault.db.new")
    assert cli.json("capture", "Buy stamps")["input_id"] == 1


def test_a_crash_before_the_header_keeps_the_key(cli):
    cli("list")
    key = (cli.home / "vault.key").read_text()
    (cli.home / "vault.db").rename(cli.home / "vault.db.new")
    (cli.home / "vault.header").unlink()
    assert cli.json("capture", "Buy stamps")["input_id"] == 1
    assert (cli.home / "vault.key").read_text() == key


def test_a_passphrase_vault_opens_only_with_its_passphrase(cli):
    cli.env["ALDUS_KEY_STORE"] = "passphrase"
    assert "ALDUS_PASSPHRASE" in cli.error("list", code=3)
    cli.env["ALDUS_PASSPHRASE"] = "caf\u00e9"
    cli("capture", "Buy stamps")
    cli.env |= {"ALDUS_PASSPHRASE": "cafe\u0301", "ALDUS_KEY_STORE": "file"}
    assert cli.ids("list") == [1]
    cli.env["ALDUS_PASSPHRASE"] = "cafe"
    assert "not this vault's passphrase" in cli.error("list", code=3)
    assert not (cli.home / "vault.key").exists()


def test_a_disk_that_takes_no_more_gives_one_line_and_changes_nothing(sh):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    sh("capture", "Buy stamps")
    before = sh("export").out
    assert "vault.db" in sh.error("capture", "-", stdin=b"word " * 40_000, preexec_fn=small_disk)
    assert sh("export").out == before


def test_a_full_vault_is_called_a_full_disk(aldus):
    vault = aldus._ws.vault
    vault.run(f"PRAGMA max_page_count = {vault.value('PRAGMA page_count')}")
    with pytest.raises(StorageError, match="is full"):
        aldus.capture("word " * 40_000)
    assert aldus.export().inputs == ()
