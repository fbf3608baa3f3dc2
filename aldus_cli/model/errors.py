"""Every error a user can meet. Each carries its exit code, and a message that names the cause and the fix."""

from collections.abc import Sequence


class AldusError(Exception):
    exit_code = 1


class Refused(AldusError):
    """The request makes sense, but not for the records as they stand."""


class NotFound(Refused):
    pass


class Ambiguous(Refused):
    """Words that were to name one record name several. `matches` has their ids and titles."""

    SHOWN = 10

    def __init__(self, words: str, matches: Sequence[tuple[int, str]]) -> None:
        self.matches = matches
        self.heading = f"“{words}” matches {len(matches)} records. Give an id or more words."
        super().__init__(" ".join([self.heading, *(f"{n}: “{title[:80]}”" for n, title in matches[: self.SHOWN])]))


class Forbidden(Refused):
    """Whoever asks may not do or see that."""


class Unreachable(AldusError):
    """The server did not answer. What was asked may or may not have been done."""


class ConfigError(AldusError):
    pass


class StorageError(AldusError):
    """The disk is full, read-only or failing, or the vault stayed busy."""


class InvalidInput(AldusError):
    exit_code = 2


class VaultLocked(AldusError):
    """The key is missing, wrong or out of reach."""

    exit_code = 3


class KeyMissing(VaultLocked):
    """The store is open and does not hold the key, so no unlocking will help."""


class WaitInterrupted(KeyboardInterrupt):
    """Ctrl-C while a keychain's dialog was waited for."""


class VaultDamaged(AldusError):
    """The vault or its header is broken, or comes from a newer release."""

    exit_code = 4


class NewerFormat(VaultDamaged):
    """A later release wrote the file, so it is whole and must not be repaired or replaced."""
