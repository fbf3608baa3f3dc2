"""The OS keychain, through keyring, with a deadline on every call."""

import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from aldus_cli.core.domain.errors import VaultLocked
from aldus_cli.core.domain.settings import Settings

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "aldus"
# Leaves room for start-up within the five seconds after which a user is promised a message.
DEADLINE_SECONDS = 3.0
# Naming the backend skips discovery, which is slow and may pick one that keeps secrets in plaintext.
_BACKENDS = {"darwin": "keyring.backends.macOS.Keyring", "win32": "keyring.backends.Windows.WinVaultKeyring"}

T = TypeVar("T")


def fetch(settings: Settings, account: str) -> str | None:
    def read() -> str | None:
        if sys.platform == "linux" and not settings.keyring_backend:
            from aldus_cli.core.vault.session_bus import peek

            if secret := peek(settings.bus_address, SERVICE, account):
                return secret
        return _backend(settings).get_password(SERVICE, account)

    return _within_deadline(read)


def store(settings: Settings, account: str, secret: str) -> None:
    def store_and_read_back() -> str | None:
        backend = _backend(settings)
        backend.set_password(SERVICE, account, secret)
        return backend.get_password(SERVICE, account)

    # Some backends accept a secret and drop it.
    if _within_deadline(store_and_read_back) != secret:
        raise VaultLocked("The keychain did not keep the key it was given.")


def remove(settings: Settings, account: str) -> None:
    _within_deadline(lambda: _backend(settings).delete_password(SERVICE, account))


def _backend(settings: Settings) -> "KeyringBackend":
    from keyring.core import load_keyring

    if name := settings.keyring_backend or _BACKENDS.get(sys.platform):
        return load_keyring(name)
    from aldus_cli.core.vault.secret_service import QuietSecretService

    backend = QuietSecretService()  # type: ignore[no-untyped-call]
    backend.bus_address = settings.bus_address or backend.bus_address
    return backend


def _within_deadline(call: Callable[[], T]) -> T:
    """A frozen daemon blocks for ever, so the call runs in a thread that the process need not wait for."""
    results: list[T] = []
    errors: list[Exception] = []

    def run() -> None:
        try:
            results.append(call())
        except Exception as error:  # noqa: BLE001 (backends raise whatever their transport does)
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(DEADLINE_SECONDS)
    if results:
        return results[0]
    if not errors:
        raise VaultLocked(f"The keychain did not answer within {DEADLINE_SECONDS:.0f} seconds.")
    from keyring.errors import KeyringLocked

    if isinstance(errors[0], KeyringLocked):
        raise VaultLocked("The keychain is locked.")
    raise VaultLocked(f"No keychain answers ({_cause(errors[0])}).")


def _cause(error: Exception) -> str:
    if isinstance(error, FileNotFoundError | ConnectionError):
        return "there is no session bus"
    return str(error).partition("\n")[0].rstrip(".")[:100] or type(error).__name__
