"""Capturing while the vault is locked, and taking those captures in once it is open."""

import json
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from aldus_cli.features.capture.receipt import SEALED, Receipt
from aldus_cli.model.errors import AldusError, StorageError, VaultDamaged
from aldus_cli.model.records import Actor, stated, stated_type
from aldus_cli.model.results import plain
from aldus_cli.model.settings import Settings
from aldus_cli.model.text import checked
from aldus_cli.store import inputs, vault_folder
from aldus_cli.store.changes import new_id
from aldus_cli.store.inputs import Input
from aldus_cli.store.keys import ciphers, header
from aldus_cli.store.workspace import Workspace

# A file's size should not give away the length of a short text.
_BLOCK = 512


class Sealer:
    """Takes captures without the vault's key, and cannot read them back."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def is_possible(self) -> bool:
        """Not before there is a vault, nor for one whose header has yet to gain its public key."""
        try:
            self._boxed(b"")
        except AldusError:
            return False
        return True

    def capture(self, text: str, kind: str | None = None, *, literal: bool = False, private: bool = False) -> Receipt:
        now = self._settings.clock().astimezone(self._settings.zone).replace(microsecond=0)
        type, its_kind = stated(kind)
        source = Input(checked(text), now, Actor.USER, type, literal, private, uuid=new_id(), stated_kind=its_kind)
        fields = {**plain(asdict(source)), "zone": inputs.zone_name(now)}
        content = json.dumps(fields, ensure_ascii=False).encode()
        vault_folder.add_sealed(self._settings.data_dir, self._boxed(content + b" " * (-len(content) % _BLOCK)))
        return SEALED

    def _boxed(self, content: bytes) -> bytes:
        path = self._settings.data_dir / header.HEADER
        try:
            return ciphers.seal(content, bytes.fromhex(header.read(path).public_key))
        except ValueError:
            raise VaultDamaged(f"{path} has a damaged public key. Unlock the vault once to put it right.") from None


def take_in(ws: Workspace, key: bytes) -> None:
    """Each becomes an input that is kept but not yet filed."""
    folder = ws.settings.data_dir
    private_keys = [
        ciphers.private_key(key),
        *ciphers.unseal_keys(header.read(folder / header.HEADER).former_seals, key),
    ]
    count = 0
    try:
        for path in vault_folder.sealed_captures(folder):
            count += _take(ws, path, private_keys)
    except StorageError as error:
        ws.prompts.notice(f"What was sealed is safe, but not filed yet. {error}")
    if count:
        ws.prompts.notice(f"Filing {count} capture{'s' * (count > 1)} sealed while the vault was locked.")


def _take(ws: Workspace, path: Path, private_keys: list[bytes]) -> bool:
    """The file goes only after the input is committed, and its UUID keeps it from being kept twice."""
    with ws.vault.transaction():
        source = _read(ws, path, private_keys)
        is_new = source is not None and not inputs.is_kept(ws, source)
        if source and is_new:
            inputs.insert(ws, source, inputs.zone_name(source.at))
    if source:
        with suppress(OSError):
            path.unlink()
    return is_new


def _read(ws: Workspace, path: Path, private_keys: list[bytes]) -> Input | None:
    try:
        return _input(ciphers.unseal(path.read_bytes(), private_keys) or b"")
    except FileNotFoundError:
        return None  # another process took it in
    except (OSError, ValueError, KeyError, TypeError, AttributeError, AldusError):
        ws.prompts.notice(f"The sealed capture {path} is damaged or not for this vault. It is kept until you move it.")
        return None


def _input(content: bytes) -> Input:
    fields = json.loads(content)
    at = datetime.fromisoformat(fields["at"])
    return Input(
        text=checked(fields["text"]),
        at=at.astimezone(inputs.zone_named(fields["zone"]) or at.tzinfo),
        actor=Actor.USER,
        stated_type=stated_type(fields["stated_type"]) if fields["stated_type"] else None,
        literal=bool(fields["literal"]),
        private=bool(fields["private"]),
        uuid=str(fields["uuid"]),
        stated_kind=stated(fields.get("stated_kind"))[1],
    )
