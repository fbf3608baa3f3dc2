"""A private session bus with a real gnome-keyring on it."""

import ctypes
import queue
import shutil
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import secretstorage
from jeepney import DBusAddress, HeaderFields, new_method_call, new_method_return
from jeepney.bus_messages import Monitoring, message_bus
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

    def start(self, *, with_collection=True):
        command = ["gnome-keyring-daemon", "--foreground", "--components=secrets", *["--unlock"] * with_collection]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.daemon = subprocess.Popen(command, env=self.env, stdin=subprocess.PIPE, **quiet)
        self.daemon.stdin.write(b"login password" * with_collection)
        self.daemon.stdin.close()
        for _ in range(400):
            if self._is_up(with_collection):
                return self
            time.sleep(0.05)
        raise TimeoutError("gnome-keyring-daemon did not come up")

    def collection(self):
        return secretstorage.Collection(open_dbus_connection(self.address))

    def reset(self):
        """As when its files are deleted: it runs, and has no default collection."""
        self.daemon.kill()
        self.daemon.wait()
        shutil.rmtree(Path(self.env["HOME"], ".local/share/keyrings"))
        self.start(with_collection=False)

    @contextmanager
    def monitored(self):
        """Once the block ends, this holds every message that crossed this bus during it."""
        traffic = bytearray()
        with closing(open_dbus_connection(self.address)) as monitor:
            monitor.send_and_get_reply(Monitoring().BecomeMonitor([]))
            yield traffic
            with suppress(TimeoutError):
                while True:
                    traffic += monitor.receive(timeout=0.3).serialise()

    def send_in_the_clear(self, text):
        with closing(open_dbus_connection(self.address)) as connection:
            connection.send_and_get_reply(message_bus.NameHasOwner(text))

    def close(self):
        self.bus.stdout.close()
        for process in filter(None, (self.daemon, self.bus)):
            process.kill()
            process.wait()

    def _is_up(self, with_collection):
        with closing(open_dbus_connection(self.address)) as connection:
            if not connection.send_and_get_reply(message_bus.NameHasOwner("org.freedesktop.secrets")).body[0]:
                return False
            try:
                return not secretstorage.Collection(connection).is_locked()
            except secretstorage.ItemNotFoundException:
                return not with_collection


class UnlockDialog:
    """Stands in for the window that gnome-keyring raises, and hands it the password with gcr's own exchange."""

    def __init__(self, address):
        self.raised = 0
        self._answers = queue.Queue()
        self._bus = open_dbus_connection(address)
        self._bus.send_and_get_reply(message_bus.RequestName("org.gnome.keyring.SystemPrompter"))
        self._gcr = gcr = ctypes.CDLL("libgcr-base-3.so.1")
        gcr.gcr_secret_exchange_new.restype = ctypes.c_void_p
        gcr.gcr_secret_exchange_begin.restype = gcr.gcr_secret_exchange_send.restype = ctypes.c_char_p
        self._is_open, self._asking, self._exchange = True, None, None
        self._thread = threading.Thread(target=self._serve)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._is_open = False
        self._thread.join()
        self._bus.close()

    def answer(self, password):
        """None cancels."""
        self._answers.put(password)

    def _serve(self):
        while self._is_open:
            with suppress(TimeoutError):
                self._take(self._bus.receive(timeout=0.05))
            if self._asking and not self._answers.empty():
                password = self._answers.get()
                secret = (password or "").encode()
                sent = self._gcr.gcr_secret_exchange_send(self._exchange, secret, ctypes.c_ssize_t(len(secret)))
                self._ready(self._asking, "yes" if password else "no", sent)
                self._asking = None

    def _take(self, message):
        method = message.header.fields.get(HeaderFields.member)
        if method not in ("BeginPrompting", "PerformPrompt", "StopPrompting"):
            return
        self._bus.send(new_method_return(message))
        sender = message.header.fields[HeaderFields.sender]
        caller = DBusAddress(message.body[0], sender, "org.gnome.keyring.internal.Prompter.Callback")
        if method == "BeginPrompting":
            self.raised += 1
            self._exchange = ctypes.c_void_p(self._gcr.gcr_secret_exchange_new(None))
            self._ready(caller, "", self._gcr.gcr_secret_exchange_begin(self._exchange))
        elif method == "PerformPrompt":
            self._gcr.gcr_secret_exchange_receive(self._exchange, message.body[3].encode())
            if message.body[1] == "confirm":  # some builds doubt a new password's strength, and ask once more
                self._ready(
                    caller, "yes", self._gcr.gcr_secret_exchange_send(self._exchange, None, ctypes.c_ssize_t(0))
                )
            else:
                self._asking = caller
        else:
            self._bus.send(new_method_call(caller, "PromptDone"))

    def _ready(self, caller, reply, exchange):
        properties = {"password-strength": ("i", 1)}  # or a new password counts as blank
        self._bus.send(new_method_call(caller, "PromptReady", "sa{sv}s", (reply, properties, exchange.decode())))
