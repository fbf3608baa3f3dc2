"""keyring's Secret Service backend, on a given bus and never waiting for an unlock dialog."""

import secretstorage
from jeepney.io.blocking import open_dbus_connection
from keyring.backends import SecretService
from keyring.errors import KeyringLocked


class QuietSecretService(SecretService.Keyring):
    bus_address = "SESSION"

    def get_preferred_collection(self) -> secretstorage.Collection:
        connection = open_dbus_connection(self.bus_address)
        try:
            collection = secretstorage.Collection(connection)
            if collection.is_locked():
                raise KeyringLocked
        except BaseException:
            connection.close()
            raise
        return collection
