"""Sending a text through the configured command, or as a desktop notification. It is only ever data."""

import html
import subprocess
import sys
from collections.abc import Sequence

from aldus_cli.model.errors import Refused
from aldus_cli.model.settings import Settings

_TIMEOUT_SECONDS = 15
_APPLESCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")


def send(settings: Settings, title: str, text: str) -> None:
    """A failure's message holds nothing of the text, since it is kept outside the vault."""
    text = "".join(character if character.isprintable() or character == "\n" else " " for character in text)
    if settings.notify_command:
        _run(settings.notify_command, title, text)
    elif sys.platform == "darwin":
        _run(["osascript", *(word for line in _APPLESCRIPT for word in ("-e", line))], title, text)
    else:
        _over_the_bus(settings.bus_address, title, text)


def _run(command: Sequence[str], title: str, text: str) -> None:
    quiet = subprocess.DEVNULL
    try:
        done = subprocess.run(
            [*command, title, text],
            input=f"{text}\n".encode(),
            stdout=quiet,
            stderr=quiet,
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except OSError as error:
        raise Refused(f"Cannot run {command[0]} to send a reminder: {error.strerror}. Give its full path.") from None
    except subprocess.TimeoutExpired:
        raise Refused(f"{command[0]} took over {_TIMEOUT_SECONDS} seconds to send a reminder.") from None
    if done.returncode:
        raise Refused(f"{command[0]} ended with status {done.returncode} while sending a reminder.")


def _over_the_bus(address: str | None, title: str, text: str) -> None:
    try:
        from jeepney import DBusAddress, new_method_call
        from jeepney.io.blocking import open_dbus_connection
        from jeepney.wrappers import unwrap_msg

        name = "org.freedesktop.Notifications"
        desktop = DBusAddress("/org/freedesktop/Notifications", name, name)
        # Notification servers read the body as markup.
        body: tuple[object, ...] = ("Aldus", 0, "", title, html.escape(text, quote=False), [], {}, -1)
        with open_dbus_connection(address or "SESSION") as bus:
            unwrap_msg(bus.send_and_get_reply(new_method_call(desktop, "Notify", "susssasa{sv}i", body), timeout=5))
    except Exception:  # noqa: BLE001 (no bus, no server and no jeepney all mean the same to the user)
        raise Refused("No desktop takes notifications here. Name a sender: aldus config set notify_command") from None
