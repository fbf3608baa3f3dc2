import hashlib
import json
import os
import shutil
import subprocess
import sys
from unittest import mock

import pytest
from sqlcipher3 import dbapi2

from aldus_cli.store.keys import ciphers, handover


@pytest.fixture
def wrapped(cli, monkeypatch):
    monkeypatch.setitem(ciphers._COST, "memory_kib", 2048)
    cli.env |= {"ALDUS_KEY_STORE": "passphrase", "ALDUS_PASSPHRASE": "open sesame"}
    cli.commit("Buy ink")
    return cli


@pytest.mark.parametrize(
    "spoil",
    [
        lambda fields: fields.update(key_check=7),
        lambda fields: fields.update(key_check="é"),
        lambda fields: fields.update(id=[]),
        lambda fields: fields.update(id="\ud800"),
        lambda fields: fields.update(unused=[[1, 2]]),
        lambda fields: fields["wrapped_key"].update(lanes=-1),
    ],
)
def test_a_header_whose_checksum_fits_and_whose_values_do_not_is_damaged(wrapped, spoil):
    path = wrapped.home / "vault.header"
    fields = {name: value for name, value in json.loads(path.read_text()).items() if name != "checksum"}
    spoil(fields)
    checksum = hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()
    path.write_text(json.dumps(fields | {"checksum": checksum}))
    assert "damaged" in wrapped.error("list", code=4)


def test_too_little_memory_for_the_passphrase_is_named(wrapped):
    with mock.patch.object(ciphers, "Argon2id") as argon:
        argon.return_value.derive.side_effect = MemoryError
        assert "2 MiB of memory" in wrapped.error("list")


@pytest.mark.parametrize(("free", "said"), [(100_000, "is full"), (10**10, "Check its disk")])
def test_a_failed_rekey_names_the_disk(cli, free, said):
    cli.commit("Buy ink")
    failing = mock.Mock(Error=dbapi2.Error, **{"connect.side_effect": dbapi2.Error("PRAGMA key requires a key")})
    with (
        mock.patch.object(handover, "dbapi2", failing),
        mock.patch.object(shutil, "disk_usage", return_value=mock.Mock(free=free)),
    ):
        assert said in cli.error("key", "rotate")
    assert cli.ids("list") == [1]


def test_a_read_only_vault_is_not_rotated(cli):
    cli.commit("Buy ink")
    key = (cli.home / "vault.key").read_text()
    # Modes do not bind root, who may be running this.
    with mock.patch.object(os, "access", lambda path, mode: not str(path).endswith("vault.db")):
        assert "permissions" in cli.error("key", "rotate")
    assert (cli.home / "vault.key").read_text() == key


def test_the_draft_of_a_killed_writer_goes_with_the_next_write(cli):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    names = (f".out.json.{ended.pid}", f".out.json.{os.getppid()}", f".other.json.{ended.pid}", ".out.json.old")
    for name in names:
        (cli.root / name).write_text("Buy ink")
    cli("capture", "Buy stamps")
    cli("export", "-o", cli.root / "out.json")
    assert {path.name for path in cli.root.glob(".*")} == set(names[1:])
