"""One command in a fork of the warm process, which first becomes as like its client as a process can."""

import fcntl
import io
import locale
import marshal
import os
import select
import signal
import socket
import stat
import sys
import threading
import time
import zoneinfo
from contextlib import closing, suppress
from dataclasses import replace

from aldus_cli import settings
from aldus_cli.cli import entry, key_reminder, main, prompts
from aldus_cli.cli.warm import client
from aldus_cli.model.errors import AldusError
from aldus_cli.model.settings import KeyStore, Prompts, Settings
from aldus_cli.store import timers
from aldus_cli.store.keys import header, key_stores
from aldus_cli.store.opening import open_vault
from aldus_cli.store.workspace import Workspace

# Shorter than a cold command waits before it says that it is waiting for the keychain.
_KEYCHAIN_SECONDS = 0.5
_REQUEST_SECONDS = 60

Stream = tuple[str, str, bool, bool]  # its encoding, errors, line buffering and writing through


def attend(connection: socket.socket, standing: bytes, server: int) -> None:
    """To return or raise before BEGUN is to decline, and the client then runs the command itself."""
    if client.standing(client.peer(connection)) != standing:
        return
    connection.settimeout(_REQUEST_SECONDS)
    connection.sendall(b"%d" % os.getpid())
    size, descriptors, _, _ = socket.recv_fds(connection, 4, 5)
    connection.settimeout(None)
    request = connection.recv(int.from_bytes(size), socket.MSG_WAITALL)
    sys.argv, environment, umask, streams, ignored, blocked = marshal.loads(request)
    *standard, folder, lifeline = descriptors
    _die_with_client(lifeline)
    os.fchdir(folder)
    os.close(folder)
    os.umask(umask)
    _take_environment(environment)
    _take_streams(standard, streams)
    _take_signals(ignored, blocked)
    loaded = settings.load()
    if not loaded.warm_start and os.getppid() == server:
        os.kill(server, signal.SIGTERM)
    if not loaded.warm_start or not _can_run(sys.argv[1:], loaded):
        return
    prompts.client = client.peer(connection)
    connection.sendall(client.BEGUN)
    code = _run()
    # Whoever reads the output sees its end now, and need not wait for this process to be taken down.
    os.closerange(0, 3)
    connection.sendall(bytes([code % 256]))


def _die_with_client(lifeline: int) -> None:
    """Only the client holds this pipe's other end. When that closes, the kernel itself kills this process."""
    os.set_inheritable(lifeline, False)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    if select.select([lifeline], [], [], 0)[0]:
        raise BrokenPipeError


def _take_environment(environment: dict[bytes, bytes]) -> None:
    os.environb.update(environment)
    time.tzset()
    if "PYTHONTZPATH" in os.environ:
        zoneinfo.reset_tzpath()
    with suppress(locale.Error):
        locale.setlocale(locale.LC_CTYPE, "")


def _take_streams(descriptors: list[int], streams: list[Stream]) -> None:
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        os.dup2(descriptors[number], number)
        os.close(descriptors[number])
        encoding, errors, by_line, through = streams[number]
        raw = io.FileIO(number, "w" if number else "r", closefd=False)
        buffer = io.BufferedReader(raw) if not number else raw if through else io.BufferedWriter(raw)
        stream = io.TextIOWrapper(buffer, encoding, errors, "\n", by_line, through)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)


def _take_signals(ignored: list[int], blocked: set[int]) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in ignored:
        signal.signal(number, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _run() -> int:
    try:
        entry.main()
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except KeyboardInterrupt:
        return 130
    except Exception:  # noqa: BLE001 (reported as Python would)
        sys.excepthook(*sys.exc_info())
    return 1


def _can_run(arguments: list[str], loaded: Settings) -> bool:
    """A fork has no controlling terminal, so a command that may ask anything is left to the client."""
    if settings.wants_completion() or _may_need_typing(arguments):
        return False
    found = header.read(loaded.data_dir / header.HEADER)  # without one, a vault is to be made
    if found.key_store == KeyStore.KEYCHAIN and loaded.keyring_backend:
        return False
    if not os.isatty(2):
        return True
    if found.former_key or found.unused or key_reminder.is_due(arguments):
        return False
    if found.key_store == KeyStore.KEYCHAIN:
        is_unlocked = _unlocks_unasked(found, loaded)
    else:
        is_unlocked = found.key_store == KeyStore.FILE or bool(loaded.passphrase)
    return is_unlocked and not (arguments[0] in ("start", "stop", "done") and _may_ask_about_a_timer(loaded))


def _may_ask_about_a_timer(loaded: Settings) -> bool:
    if not os.isatty(0):
        return False
    with closing(open_vault(replace(loaded, known_key=prompts.known_key), Prompts(), create=False)) as vault:
        return bool(timers.left_running(Workspace(vault, loaded, Prompts())))


def _may_need_typing(arguments: list[str]) -> bool:
    """In an editor, or on stdin at a terminal."""
    name, *rest = arguments
    if name not in ("capture", "add", "edit", "note"):
        return name == "memory" and ("add" in rest or "edit" in rest)
    given = main.group().get_command(None, name).make_context(name, rest, resilient_parsing=True).params
    if name == "edit":
        return all(given[key] in (None, ()) for key in given.keys() - {"words", "once", "series", "as_json"})
    mode = os.fstat(0).st_mode
    return list(given["words"] or ["-"]) == ["-"] and not (stat.S_ISFIFO(mode) or stat.S_ISREG(mode))


def _unlocks_unasked(found: header.Header, loaded: Settings) -> bool:
    """The key is left for the command, so that the keychain is asked only once."""

    def fetch() -> None:
        with suppress(AldusError):
            prompts.known_key = key_stores.fetch(found, loaded, Prompts())

    thread = threading.Thread(target=fetch, daemon=True)
    thread.start()
    thread.join(_KEYCHAIN_SECONDS)
    return prompts.known_key is not None
