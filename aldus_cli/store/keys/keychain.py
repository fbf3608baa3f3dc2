"""The OS keychain, through keyring. A person's dialog is waited for, and any other call has a deadline."""

import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from aldus_cli.model.errors import VaultLocked, WaitInterrupted
from aldus_cli.model.settings import Prompts, Settings

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "aldus"
# Leaves room for start-up within the five seconds after which a user is promised a message.
DEADLINE_SECONDS = 3.0
_SILENT_SECONDS = 0.7
_WAITING = "Waiting for the keychain. Answer its dialog, which may be behind this window, or press Ctrl-C."
# Naming the backend skips discovery, which is slow and may pick one that keeps secrets in plaintext.
_BACKENDS = {"darwin": "keyring.backends.macOS.Keyring", "win32": "keyring.backends.Windows.WinVaultKeyring"}
_SECRET_SERVICE = "keyring.backends.SecretService.Keyring"
_NOBODY = Prompts()

T = TypeVar("T")


def fetch(settings: Settings, account: str, prompts: Prompts = _NOBODY) -> str | None:
    return _call(settings, prompts, lambda backend: backend.get_password(SERVICE, account))


def store(settings: Settings, account: str, secret: str, prompts: Prompts = _NOBODY) -> None:
    def store_and_read_back(backend: "KeyringBackend") -> str | None:
        backend.set_password(SERVICE, account, secret)
        return backend.get_password(SERVICE, account)

    # Some backends accept a secret and drop it.
    if _call(settings, prompts, store_and_read_back) != secret:
        raise VaultLocked("The keychain did not keep the key it was given.")


def remove(settings: Settings, account: str, prompts: Prompts = _NOBODY) -> None:
    _call(settings, prompts, lambda backend: backend.delete_password(SERVICE, account))


def _backend(settings: Settings, *, attended: bool) -> "KeyringBackend":
    from keyring.core import load_keyring

    if (name := settings.keyring_backend or _BACKENDS.get(sys.platform, _SECRET_SERVICE)) != _SECRET_SERVICE:
        return load_keyring(name)
    from aldus_cli.store.keys.secret_service import Backend

    backend = Backend()  # type: ignore[no-untyped-call]
    backend.bus_address, backend.attended = settings.bus_address or backend.bus_address, attended
    return backend


def _call(settings: Settings, prompts: Prompts, call: Callable[["KeyringBackend"], T]) -> T:
    """A frozen daemon blocks for ever, so the call runs in a thread that the process need not wait for."""
    # Loaded before the clock starts, so that a busy machine does not pass for a silent keychain.
    from keyring.errors import KeyringLocked, PasswordSetError

    attended = prompts.is_attended()
    results: list[T] = []
    errors: list[Exception] = []

    def run() -> None:
        try:
            results.append(call(_backend(settings, attended=attended)))
        except Exception as error:  # noqa: BLE001 (backends raise whatever their transport does)
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(_SILENT_SECONDS if attended else DEADLINE_SECONDS)
    if attended and thread.is_alive():
        try:
            prompts.notice(_WAITING)
            thread.join()
        except KeyboardInterrupt:
            raise WaitInterrupted("The keychain was not unlocked.") from None
    if results:
        return results[0]
    if not errors:
        raise VaultLocked(f"The keychain did not answer within {DEADLINE_SECONDS:.0f} seconds.")
    if isinstance(errors[0], KeyringLocked):
        raise VaultLocked("The keychain is locked.")
    if isinstance(errors[0], PasswordSetError):
        raise VaultLocked(f"The keychain did not take the key ({_cause(errors[0])}).")
    raise VaultLocked(f"No keychain answers ({_cause(errors[0])}).")


def _cause(error: Exception) -> str:
    if isinstance(error, FileNotFoundError | ConnectionError):
        return "there is no session bus"
    return str(error).partition("\n")[0].rstrip(".")[:100] or type(error).__name__
