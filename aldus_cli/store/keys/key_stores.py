"""The three stores of the vault's key: making the key, fetching it, putting it in a place and clearing it away.

A place is a key file's name or a keychain account.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from aldus_cli.model.errors import KeyMissing, VaultLocked
from aldus_cli.model.settings import KeyStore, Prompts, Settings
from aldus_cli.store.files import set_aside, write_atomically
from aldus_cli.store.keys.header import HEADER, Header, key_check

KEY_BYTES = 32
_PASSPHRASE_TRIES = 3
KEY_FILE, NEXT_KEY_FILE = "vault.key", "vault.key.new"
INHERITED = "inherited"  # as a header's owner: the key file was there before the vault
CODE_IS_VOID = "The old recovery code is void. Write down the new one: aldus key recovery"
_RECOVER = "or run `aldus key recover`"

_KEYCHAIN = "keychain account "
_FILES = (KEY_FILE, NEXT_KEY_FILE)


def key_file(settings: Settings) -> Path:
    return settings.data_dir / KEY_FILE


def owner_mark(settings: Settings) -> str:
    """A copy of the folder shares its keychain entry with the original, and can tell by this that it is the copy."""
    return hashlib.sha256(os.fsencode(settings.data_dir.resolve())).hexdigest()[:16]


def create(settings: Settings, prompts: Prompts, vault_id: str) -> tuple[bytes, Header]:
    store = settings.key_store or KeyStore.KEYCHAIN
    try:
        return _create_in(store, settings, prompts, vault_id)
    except VaultLocked as problem:
        if store != KeyStore.KEYCHAIN:
            raise
        chosen = prompts.choose_key_store(str(problem))
        if chosen is None:
            raise VaultLocked(
                f"{problem} No vault was made. Unlock or start a keychain, or choose another key store: "
                "ALDUS_KEY_STORE=passphrase (with ALDUS_PASSPHRASE) or ALDUS_KEY_STORE=file."
            ) from None
    return _create_in(chosen, settings, prompts, vault_id)


def fetch(header: Header, settings: Settings, prompts: Prompts) -> bytes:
    if settings.known_key and header.accepts(settings.known_key):
        return settings.known_key
    if header.key_store == KeyStore.PASSPHRASE:
        key, place = _from_passphrase(header, settings, prompts), "The wrapped key"
    elif header.key_store == KeyStore.FILE:
        key, place = _from_key_files(header, settings), f"The key in {key_file(settings)}"
    else:
        key, place = _from_keychain(header, settings, prompts), "The key in the keychain"
    if not header.accepts(key):
        raise KeyMissing(f"{place} is not this vault's key. Put the right one back, {_RECOVER}.")
    return key


def _create_in(store: KeyStore, settings: Settings, prompts: Prompts, vault_id: str) -> tuple[bytes, Header]:
    key, wrapped, owner = os.urandom(KEY_BYTES), None, owner_mark(settings)
    if store == KeyStore.KEYCHAIN:
        from aldus_cli.store.keys import keychain

        keychain.store(settings, vault_id, key.hex(), prompts)
    elif store == KeyStore.PASSPHRASE:
        from aldus_cli.store.keys import ciphers

        wrapped = ciphers.wrap(key, _passphrase(settings, prompts, new=True), vault_id)
    elif key_file(settings).exists():
        # It may be the only key to a vault that was moved away, so it is never replaced.
        key, owner = from_file(key_file(settings)), INHERITED
    else:
        write_atomically(key_file(settings), key.hex().encode() + b"\n")
    return key, Header(vault_id, store, "", wrapped, owner=owner).with_key(key)


def _passphrase(settings: Settings, prompts: Prompts, *, new: bool) -> str:
    if phrase := settings.passphrase or prompts.passphrase(new=new):
        return phrase
    raise VaultLocked("The vault needs a passphrase. Type it in a terminal, or set ALDUS_PASSPHRASE.")


def _from_passphrase(header: Header, settings: Settings, prompts: Prompts) -> bytes:
    from aldus_cli.store.keys import ciphers

    tries_left = 1 if settings.passphrase else _PASSPHRASE_TRIES
    while True:
        phrase = _passphrase(settings, prompts, new=False)
        try:
            return ciphers.unwrap(header.wrapped_key or {}, phrase, header.id)
        except VaultLocked as wrong:
            tries_left -= 1
            if not tries_left:
                raise
            prompts.notice(str(wrong))


def _from_key_files(header: Header, settings: Settings) -> bytes:
    if header.former_key:
        with suppress(VaultLocked):
            return from_file(settings.data_dir / NEXT_KEY_FILE)
    return from_file(key_file(settings))


def from_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(1024)
    except OSError as error:
        kind = KeyMissing if isinstance(error, FileNotFoundError) else VaultLocked
        raise kind(f"Cannot read the key file {path}: {error.strerror}. Put it back, {_RECOVER}.") from None
    return _decoded(content.decode(errors="replace"), str(path))


def _from_keychain(header: Header, settings: Settings, prompts: Prompts) -> bytes:
    from aldus_cli.store.keys import keychain

    account = header.account or header.id
    try:
        secret = keychain.fetch(settings, account, prompts)
    except VaultLocked as problem:
        remedy = "unlock or start it, then try again. If it is gone for good, run `aldus key recover`"
        raise VaultLocked(f"{problem} It holds this vault's key: {remedy}.") from None
    if secret is None:
        raise KeyMissing(
            f"The keychain has no key for this vault (service {keychain.SERVICE}, account {account}). "
            f"Put it back, {_RECOVER}."
        )
    return _decoded(secret, "The keychain's entry")


def _decoded(text: str, place: str) -> bytes:
    try:
        key = bytes.fromhex(text)
    except ValueError:
        key = b""
    if len(key) != KEY_BYTES:
        raise KeyMissing(f"{place} does not hold a key. Put the right one back, {_RECOVER}.")
    return key


def place_of(header: Header) -> str:
    if header.key_store == KeyStore.KEYCHAIN:
        return _KEYCHAIN + (header.account or header.id)
    return KEY_FILE if header.key_store == KeyStore.FILE else HEADER


def new_account(header: Header) -> str:
    """An entry is never overwritten: some keychains do that by deleting it first."""
    return f"{header.id}.{os.urandom(4).hex()}"


def put(settings: Settings, prompts: Prompts, place: str, key: bytes) -> None:
    if place.startswith(_KEYCHAIN):
        from aldus_cli.store.keys import keychain

        keychain.store(settings, place.removeprefix(_KEYCHAIN), key.hex(), prompts)
    elif place in _FILES and in_file(settings, place) != key:
        if (path := settings.data_dir / place).exists():
            prompts.notice(f"{path} held something else, which is kept as {set_aside(path).name}.")
        write_atomically(path, key.hex().encode() + b"\n")


def clear(settings: Settings, prompts: Prompts, place: str, check: str, vault_id: str) -> None:
    """Only if it holds the key that `check` is of. Any other key may be another vault's."""
    if place.startswith(_KEYCHAIN):
        from aldus_cli.store.keys import keychain

        secret = keychain.fetch(settings, account := place.removeprefix(_KEYCHAIN), prompts)
        with suppress(ValueError):
            if secret and key_check(bytes.fromhex(secret), vault_id) == check:
                keychain.remove(settings, account, prompts)
    elif place in _FILES and (key := in_file(settings, place)) and key_check(key, vault_id) == check:
        (settings.data_dir / place).unlink()


def in_file(settings: Settings, name: str) -> bytes | None:
    with suppress(VaultLocked):
        return from_file(settings.data_dir / name)
    return None


class Remembering(Prompts):
    def __init__(self, prompts: Prompts) -> None:
        self._prompts = prompts
        self.typed: str | None = None

    def is_attended(self) -> bool:
        return self._prompts.is_attended()

    def passphrase(self, *, new: bool) -> str | None:
        self.typed = self._prompts.passphrase(new=new)
        return self.typed

    def choose_key_store(self, problem: str) -> KeyStore | None:
        return self._prompts.choose_key_store(problem)

    def notice(self, message: str) -> None:
        self._prompts.notice(message)
