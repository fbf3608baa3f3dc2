"""The files that a release stores, made by that release under keys that protect nothing."""

import json
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from unittest import mock

from aldus_cli import settings
from eval.promises import contents, specimen
from tests.support.driver import Driver
from tests.support.secret_service import SecretService

STORED = Path(__file__).parents[2] / "tests" / "promises" / "stored"
PASSPHRASE = "a tést passphrase, known to all"
SEALED = "Return the ladder by Friday"


def make(folder: Path) -> None:
    """The folder is replaced only once the new set is complete."""
    # Every changeset names its machine.
    with tempfile.TemporaryDirectory() as scratch, mock.patch.object(settings, "_device", lambda: "example"):
        cli, made = Driver(Path(scratch)), Path(scratch) / "made"
        made.mkdir()
        cli.env["ALDUS_PASSPHRASE"] = PASSPHRASE
        record = _fill(cli, made) | {"keychain": _other_headers(cli, made)}
        _seal(cli)
        shutil.copytree(cli.home, made / "home", ignore=shutil.ignore_patterns("*.lock"))
        text = json.dumps(record, ensure_ascii=False, indent=1) + "\n"
        (made / "contents.json").write_text(text, encoding="utf-8")
        if folder.exists():
            shutil.rmtree(folder)
        shutil.copytree(made, folder)


def _fill(cli: Driver, made: Path) -> dict[str, object]:
    specimen.live(cli)
    token = cli("token", "add", "scripts", "--owner").out.strip()
    cli("edit", 1, "--title", "Send Dana the signed contract")
    record = {
        "now": specimen.NOW,
        "passphrase": PASSPHRASE,
        "recovery_code": cli.json("key", "recovery")["code"],
        "token": token,
        "config": specimen.CONFIG,
        "sealed": {"title": "Return the ladder", "deadline": "2026-03-13", "private": True},
        "undone": {"show 1": {"title": "Send Dana the contract"}},
        "found": {"search deposit": [{"id": 1}], "search 王老师": [{"id": 7}], "list @hot": [{"id": 1}]},
        "holds": contents.written_down(cli),
    }
    cli("backup", made / "backup.aldus")
    cli("export", "-o", made / "export.json")
    return record


def _other_headers(cli: Driver, made: Path) -> list[dict[str, object]]:
    """Writes the vault's header with its key in each other store, and returns what the keychain then holds."""
    with closing(SecretService(cli.root, cli.root / "run")) as bus:
        bus.start()
        for store in ("passphrase", "keychain"):
            home = shutil.copytree(cli.home, cli.root / store)
            other = Driver(cli.root)
            other.env = cli.env | bus.env | {"ALDUS_HOME": str(home)}
            other("key", "move", store)
            shutil.copy(home / "vault.header", made / f"{store}.header")
        items = bus.collection().get_all_items()
        return [{"attributes": item.get_attributes(), "secret": item.get_secret().decode()} for item in items]


def _seal(cli: Driver) -> None:
    key = (cli.home / "vault.key").rename(cli.root / "vault.key")
    cli("capture", "--private", SEALED)
    key.rename(cli.home / "vault.key")
