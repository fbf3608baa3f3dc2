"""What a user can do with the vault's key: move, rotate, protect and recover it.

Questions are asked first, so that no change waits on a person.
"""

import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from aldus_cli.model.errors import InvalidInput, NewerFormat, NotFound, Refused, VaultDamaged, VaultLocked
from aldus_cli.model.results import Result
from aldus_cli.model.settings import KeyStore, Prompts, Settings
from aldus_cli.store import vault_folder
from aldus_cli.store.files import exclusive, set_aside, storage_errors
from aldus_cli.store.keys import handover, header, key_stores, keychain, recovery
from aldus_cli.store.keys.handover import settle
from aldus_cli.store.keys.header import HEADER, VAULT, Header
from aldus_cli.store.keys.key_stores import Remembering
from aldus_cli.store.opening import OpenVault, open_vault


def _header_for(folder: Path, key: bytes) -> Header | None:
    """None if the key opens the vault, but the header is lost, damaged or another's. Call it under `exclusive`."""
    found = _readable_header(folder / HEADER)
    if found and found.accepts(key):
        return found
    if handover.opens(folder / VAULT, key):
        return None
    raise VaultLocked("That code is not this vault's, or the key was rotated since. Nothing was changed.")


def _put_recovered(settings: Settings, prompts: Prompts, key: bytes, store: KeyStore, phrase: str | None) -> None:
    """Call it under `exclusive`."""
    if _header_for(settings.data_dir, key) is None:
        _write_new_header(settings, prompts, key, store, phrase)
        return
    found = settle(settings, prompts, key)
    if store != found.key_store or not _is_in_store(settings, prompts, found):
        handover.move(settings, prompts, found, key, store, phrase)


def _readable_header(path: Path) -> Header | None:
    try:
        return header.read(path) if path.exists() else None
    except NewerFormat:
        raise
    except VaultDamaged:
        return None


def _is_in_store(settings: Settings, prompts: Prompts, found: Header) -> bool:
    with suppress(VaultLocked):
        return found.key_store != KeyStore.PASSPHRASE and bool(key_stores.fetch(found, settings, prompts))
    return False


def _write_new_header(settings: Settings, prompts: Prompts, key: bytes, store: KeyStore, phrase: str | None) -> None:
    path = settings.data_dir / HEADER
    new = handover.housed(settings, Header(str(uuid.uuid4()), store, "").with_key(key), key, store, phrase)
    key_stores.put(settings, prompts, key_stores.place_of(new), key)
    if path.exists():
        prompts.notice(f"The header did not fit this vault, and is kept as {set_aside(path)}.")
    header.write(path, new)
    settle(settings, prompts, key)
    if store != KeyStore.FILE and key_stores.in_file(settings, key_stores.KEY_FILE) == key:
        prompts.notice(
            f"The key is also in {key_stores.key_file(settings)}. Remove that, unless another vault needs it."
        )


@dataclass(frozen=True)
class KeyStatus(Result):
    store: KeyStore
    place: str
    sealed: int  # captures that wait for an unlock
    recovery: tuple[str, ...] = ()  # "passphrase" if a recovery passphrase is set, and "code" if the code was proven


@dataclass(frozen=True)
class RecoveryCode(Result):
    code: str = field(repr=False)


def _proven(found: Header) -> Header:
    return replace(found, proven_code=found.key_check)


class Keys:
    def __init__(self, settings: Settings, prompts: Prompts, on_unlock: Callable[[OpenVault], None]) -> None:
        self._settings, self._folder = settings, settings.data_dir
        self._prompts = Remembering(prompts)
        self._on_unlock = on_unlock

    def status(self) -> KeyStatus:
        """Needs no key."""
        if not (self._folder / HEADER).exists():
            self._unlock()
        found = header.read(self._folder / HEADER)
        place = (
            key_stores.place_of(found)
            if found.key_store == KeyStore.KEYCHAIN
            else str(self._folder / key_stores.place_of(found))
        )
        return KeyStatus(found.key_store, place, len(vault_folder.sealed_captures(self._folder)), found.other_ways_in())

    def move(self, store: KeyStore, new_passphrase: str | None = None) -> KeyStatus:
        key = self._unlock()
        if self.status().store != store:
            self._move(key, store, self._phrase_for(store, new_passphrase or self._settings.passphrase))
        return self.status()

    def change_passphrase(self, new_passphrase: str | None = None) -> KeyStatus:
        if (store := self.status().store) != KeyStore.PASSPHRASE:
            raise Refused(f"The key is in the {store} store and has no passphrase. Run `aldus key move passphrase`.")
        key = self._unlock()
        self._move(key, store, self._phrase_for(store, new_passphrase))
        return self.status()

    def rotate(self) -> KeyStatus:
        """Refused while any other `Aldus` has the vault open, in this process or another."""
        key = self._unlock()
        phrase = self._settings.passphrase or self._prompts.typed
        with self._changing(vault_folder.sole_use):
            found = settle(self._settings, self._prompts, key)
            # The passphrase may have been changed since it was typed.
            if found.key_store == KeyStore.PASSPHRASE:
                key_stores.fetch(found, replace(self._settings, passphrase=phrase, known_key=None), Prompts())
            handover.rotate(self._settings, self._prompts, found, key, phrase)
        return self.status()

    def recovery_code(self) -> RecoveryCode:
        return RecoveryCode(recovery.code_of(self._unlock()))

    def set_recovery_passphrase(self, passphrase: str) -> KeyStatus:
        """It takes the place of any earlier one, and outlasts moves and rotations."""
        key = self._unlock()
        slot = recovery.slot_for(key, passphrase, header.read(self._folder / HEADER).id)
        return self._amend(key, lambda found: replace(found, recovery=slot))

    def prove_code(self, typed: str, groups: Iterable[int]) -> KeyStatus:
        """Notes that the user holds the recovery code, given these groups of it, counted from 1."""
        key = self._unlock()
        if not recovery.are_groups_of(key, typed, groups):
            raise InvalidInput("That differs from the code. Compare it with what you wrote down.")
        return self._amend(key, _proven)

    def is_recovery_passphrase(self, passphrase: str) -> bool:
        found = _readable_header(self._folder / HEADER)
        return bool(found and recovery.key_under(passphrase, found))

    def has_recovery_passphrase(self) -> bool:
        """Needs neither the key nor a whole header."""
        found = _readable_header(self._folder / HEADER)
        return bool(found and found.recovery)

    def recover(self, code: str, store: KeyStore | None = None, new_passphrase: str | None = None) -> KeyStatus:
        """From a recovery code or the recovery passphrase, into the store that the key was in unless one is given."""
        key = recovery.key_from(code, _readable_header(self._folder / HEADER))
        if not (self._folder / VAULT).exists():
            raise NotFound(f"There is no vault in {self._folder}. Put {VAULT} there, or set ALDUS_HOME to its folder.")
        with self._changing():
            found = _header_for(self._folder, key)
        store = store or (found.key_store if found else self._settings.key_store) or KeyStore.KEYCHAIN
        self._recover(key, store, self._phrase_for(store, new_passphrase or self._settings.passphrase))
        self._unlock(key)
        with suppress(InvalidInput):
            if recovery.key_in(code) == key:
                return self._amend(key, _proven)
        return self.status()

    def _amend(self, key: bytes, change: Callable[[Header], Header]) -> KeyStatus:
        with self._changing():
            header.write(self._folder / HEADER, change(settle(self._settings, self._prompts, key)))
        return self.status()

    def _recover(self, key: bytes, store: KeyStore, phrase: str | None) -> None:
        try:
            self._open_store(store)
            with self._changing():
                _put_recovered(self._settings, self._prompts, key, store, phrase)
        except VaultLocked as problem:
            raise VaultLocked(f"{problem} To use another store, add --store passphrase or --store file.") from None

    def _move(self, key: bytes, store: KeyStore, phrase: str | None) -> None:
        try:
            self._open_store(store)
            with self._changing():
                found = settle(self._settings, self._prompts, key)
                handover.move(self._settings, self._prompts, found, key, store, phrase)
        except VaultLocked as problem:
            raise VaultLocked(f"{problem} The key stays in the {self.status().store} store.") from None

    def _open_store(self, store: KeyStore) -> None:
        """Any read has a locked keychain ask to be unlocked, while no other command waits on this one."""
        if store == KeyStore.KEYCHAIN and self._prompts.is_attended():
            keychain.fetch(self._settings, "none", self._prompts)

    def _unlock(self, known: bytes | None = None) -> bytes:
        with closing(open_vault(self._settings, self._prompts, known)) as vault:
            self._on_unlock(vault)
            return vault.key

    def _phrase_for(self, store: KeyStore, given: str | None) -> str | None:
        if store != KeyStore.PASSPHRASE:
            return None
        if phrase := given or self._prompts.passphrase(new=True):
            return phrase
        raise InvalidInput("A new passphrase is needed. Type it in a terminal, or set ALDUS_NEW_PASSPHRASE.")

    @contextmanager
    def _changing(
        self, present: Callable[[Path], AbstractContextManager[None]] = vault_folder.shared_use
    ) -> Iterator[None]:
        with storage_errors(self._folder), present(self._folder), exclusive(self._folder):
            yield
