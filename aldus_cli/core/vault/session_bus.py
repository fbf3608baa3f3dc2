"""Reading one secret from the Secret Service with jeepney alone. Loading keyring would add a third to a command."""

from contextlib import closing
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

_NAME, _SERVICE, _DEFAULT = (
    "org.freedesktop.secrets",
    "/org/freedesktop/secrets",
    "/org/freedesktop/secrets/aliases/default",
)


def peek(bus_address: str | None, service: str, account: str) -> str | None:
    """None if it is absent, locked or refused: keyring then finds out which."""
    with closing(open_dbus_connection(bus_address or "SESSION")) as connection:

        def call(path: str, interface: str, method: str, signature: str, *arguments: object) -> Any:
            address = DBusAddress(path, _NAME, f"org.freedesktop.Secret.{interface}")
            return unwrap_msg(connection.send_and_get_reply(new_method_call(address, method, signature, arguments)))

        try:
            [items] = call(_DEFAULT, "Collection", "SearchItems", "a{ss}", {"service": service, "username": account})
            if not items:
                return None
            # Unencrypted over the user's own bus, where whoever can listen can also ask for the secret.
            _, session = call(_SERVICE, "Service", "OpenSession", "sv", "plain", ("s", ""))
            [(_, _, secret, _)] = call(items[0], "Item", "GetSecret", "o", session)
        except DBusErrorResponse:
            return None
    return str(secret.decode())
