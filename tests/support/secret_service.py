"""A private session bus with a real gnome-keyring on it."""

import subprocess
import time
from contextlib import closing

import secretstorage
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

# No service folders, so the bus starts nothing by itself.
BUS_CONFIG = """<busconfig><type>session</type><listen>{address}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


class SecretService:
    def __init__(self, root, runtime):
        self.address = f"unix:path={runtime}/bus"
        self.env = {"HOME": str(root), "XDG_RUNTIME_DIR": str(runtime), "DBUS_SESSION_BUS_ADDRESS": self.address}
        self.daemon = None
        config = root / "bus.conf"
        config.write_text(BUS_CONFIG.format(address=self.address))
        self.bus = subprocess.Popen(
            ["dbus-daemon", "--nofork", "--print-address", f"--config-file={config}"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.bus.stdout.readline()

    def start(self):
        command = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.daemon = subprocess.Popen(command, env=self.env, stdin=subprocess.PIPE, **quiet)
        self.daemon.stdin.write(b"login password")
        self.daemon.stdin.close()
        for _ in range(400):
            if self._is_up():
                return self
            time.sleep(0.05)
        raise TimeoutError("gnome-keyring-daemon did not come up")

    def collection(self):
        return secretstorage.Collection(open_dbus_connection(self.address))

    def close(self):
        self.bus.stdout.close()
        for process in filter(None, (self.daemon, self.bus)):
            process.kill()
            process.wait()

    def _is_up(self):
        with closing(open_dbus_connection(self.address)) as connection:
            if not connection.send_and_get_reply(message_bus.NameHasOwner("org.freedesktop.secrets")).body[0]:
                return False
            try:
                return not secretstorage.Collection(connection).is_locked()
            except secretstorage.ItemNotFoundException:
                return False
