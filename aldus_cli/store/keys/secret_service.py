"""keyring's Secret Service backend, on a given bus, and raising a dialog only where someone can answer it."""

import secretstorage
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from keyring.backends import SecretService
from keyring.errors import KeyringLocked, PasswordSetError
from secretstorage.util import add_match_rules


class Backend(SecretService.Keyring):
    bus_address = "SESSION"
    attended = False
    _may_create = False

    def get_password(self, service: str, username: str) -> str | None:
        try:
            return super().get_password(service, username)  # type: ignore[no-untyped-call,no-any-return]
        except secretstorage.ItemNotFoundException:
            return None  # the whole default collection is gone, as after a reset

    def set_password(self, service: str, username: str, password: str) -> None:
        self._may_create = self.attended
        try:
            super().set_password(service, username, password)  # type: ignore[no-untyped-call]
        except (secretstorage.ItemNotFoundException, secretstorage.PromptDismissedException):
            raise PasswordSetError("it has no default collection, or its dialog was dismissed") from None

    def get_preferred_collection(self) -> secretstorage.Collection:
        connection = open_dbus_connection(self.bus_address)
        try:
            collection = self._default(connection)
            self.unlock(collection)
        except BaseException:
            connection.close()
            raise
        return collection

    def unlock(self, item: secretstorage.Collection | secretstorage.Item) -> None:
        if not item.is_locked():
            return
        if self.attended:
            item.unlock()
        if item.is_locked():
            raise KeyringLocked

    def _default(self, connection: DBusConnection) -> secretstorage.Collection:
        if self.attended:
            add_match_rules(connection)  # to hear that a dialog was answered
        if self._may_create:
            return secretstorage.get_default_collection(connection)
        return secretstorage.Collection(connection)
