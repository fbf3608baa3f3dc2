"""Handing a command to the warm process, and starting one.

Every command pays for this module, so it imports only what Python has loaded already, and `_socket`.

The fork speaks first, with its process id. The client sends its request and descriptors. The fork answers BEGUN
before the command does anything, and the exit code after it. Until BEGUN, any trouble means that the command runs
cold; from then on it never does.
"""

# ruff: noqa: PTH102, PTH115, PTH116, PTH120, PTH123, PTH208, SIM105 (pathlib and contextlib are slow to load)
import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen

BEGUN = b"!"
IDLE_SECONDS = 15 * 60
# Each of these is over in a moment and reads no file by name. Any other command runs cold.
COMMANDS = frozenset(
    """--complete capture add inbox answer refile learned today now plan week streams review habits list show edit note
    delete reopen start stop done skip cancel move snooze wait block unblock thought decision memory context search
    project approve reject revoke forget purge log undo redo steps time day place unplace""".split()
)
PACKAGE = __file__.rsplit("/", 3)[0]

_PATIENCE_SECONDS = 1.0
_RIGHTS = (b"Uid", b"Gid", b"Groups", b"Cap", b"NoNewPrivs", b"Seccomp", b"Cpus_allowed")
_SERVE = "import sys; sys.path[:] = sys.argv[5:]; from aldus_cli.cli.warm.server import main; main(*sys.argv[1:5])"


def hand_over(arguments: list[str]) -> None:
    """Ends this process with the command's exit code, or returns if the command is to run cold."""
    if obstacle():
        return
    if not arguments or arguments[0] not in COMMANDS:
        _start_if_wanted(arguments)
        return
    try:
        code = _run(arguments)
    except (FileNotFoundError, ConnectionError):
        code = None
        _start_if_wanted(arguments)
    except (OSError, ValueError):
        return
    except KeyboardInterrupt:
        code = 130
    if code is not None:
        os._exit(code)


def obstacle() -> str | None:
    """Why this process can have no warm start, apart from the setting."""
    if sys.platform != "linux":
        return "it needs Linux"
    if os.environ.get("ALDUS_WARM", "").lower() in ("0", "off", "no", "false"):
        return "ALDUS_WARM turns it off"
    if sys.getfilesystemencoding() != "utf-8":
        return "it needs a UTF-8 locale"
    flags = sys.flags
    if flags.optimize or flags.verbose or flags.dev_mode or sys.warnoptions or sys.gettrace():
        return "Python runs with debugging options"
    return None


def open_folder(*, make: bool = False) -> int:
    """The private folder of the sockets. They are reached through it, so that no path is too long or can be swapped."""
    runtime = os.environ.get("XDG_RUNTIME_DIR") or os.environ.get("TMPDIR") or "/tmp"
    path = f"{runtime}/aldus-warm-{os.geteuid()}"
    if make:
        try:
            os.mkdir(path, 0o700)
        except FileExistsError:
            pass
    folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    found = os.fstat(folder)
    if found.st_uid != os.geteuid() or found.st_mode & 0o077:
        os.close(folder)
        raise PermissionError(f"{path} is not private to you")
    return folder


def standing(pid: int | str) -> bytes:
    """What a fork cannot take on from a client: its namespaces, rights, limits and priority."""
    process = f"/proc/{pid}"
    rights = [line for line in _read(f"{process}/status").splitlines() if line.startswith(_RIGHTS)]
    spaces = [os.readlink(f"{process}/ns/{kind}") for kind in sorted(os.listdir("/proc/self/ns"))]
    root, schedule = os.stat(f"{process}/root"), _read(f"{process}/stat").rpartition(b")")[2].split()
    try:
        label = _read(f"{process}/attr/current")
    except OSError:
        label = b""  # there is no AppArmor or SELinux
    nice, policy = schedule[16], schedule[38]
    return repr((rights, spaces, root.st_dev, root.st_ino, nice, policy, label, _read(f"{process}/limits"))).encode()


def socket_name() -> str:
    """Each Python, install and standing has a warm process of its own."""
    identity = repr((sys.executable, sys.version, PACKAGE, _search_path())).encode() + standing("self")
    return f"{int.from_bytes(identity) % (2**127 - 25):032x}.socket"  # a prime; hashlib is slow to load


def connect(folder: int, name: str) -> _socket.socket:
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.settimeout(_PATIENCE_SECONDS)
        connection.connect(f"/proc/self/fd/{folder}/{name}")
    except OSError:
        connection.close()
        raise
    return connection


def peer(connection: _socket.socket) -> int:
    """The id of the process at the other end, which must be this user's."""
    pid, user, _ = memoryview(connection.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)).cast("I")
    if user != os.geteuid():
        raise PermissionError("the socket is another user's")
    # A Landlock sandbox shows nowhere in /proc, but refuses this look at any process outside it.
    os.readlink(f"/proc/{pid}/root")
    return pid


def start(idle_seconds: float = IDLE_SECONDS) -> "Popen[bytes] | None":
    """Does not wait. The warm process inherits the lock, so of two starters only one starts anything."""
    import fcntl
    import subprocess
    from contextlib import ExitStack, suppress

    name = socket_name()
    with ExitStack() as held, suppress(BlockingIOError):
        held.callback(os.close, folder := open_folder(make=True))
        held.callback(os.close, lock := os.open(f"{name}.lock", os.O_RDWR | os.O_CREAT, 0o600, dir_fd=folder))
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        python = [sys.executable, "-P", "-X", "utf8", *["-B"] * sys.dont_write_bytecode]
        return subprocess.Popen(
            [*python, "-c", _SERVE, name, str(folder), str(lock), str(idle_seconds), *_search_path()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=(folder, lock),
            cwd="/",
            env={key: os.environ[key] for key in ("PYTHONHOME", "LD_LIBRARY_PATH") if key in os.environ},
            start_new_session=True,
            umask=0o077,
        )
    return None


def _start_if_wanted(arguments: list[str]) -> None:
    is_status_bar = arguments[:1] == ["now"] and "--line" in arguments
    if arguments[:1] in (["warm"], ["config"], ["tick"]) or not (os.isatty(1) or os.isatty(2) or is_status_bar):
        return
    from contextlib import suppress

    from aldus_cli import settings
    from aldus_cli.model.errors import AldusError

    with suppress(OSError, AldusError):
        if (loaded := settings.load()).warm_start and not loaded.is_hook:
            start()


def _run(arguments: list[str]) -> int | None:
    """None if the fork declined."""
    for stream in range(3):
        os.fstat(stream)  # a closed one would be mistaken for the next file that is opened
    opened = [open_folder()]
    try:
        connection = connect(opened[0], socket_name())
        try:
            peer(connection)
            # Nothing is sent to a process that may be frozen: it would hold the pipes open.
            if not (greeting := connection.recv(32)):
                raise ConnectionResetError
            opened += [os.open(".", os.O_PATH), *os.pipe()]
            _send(connection, arguments, [0, 1, 2, *opened[1:3]])
            return _outcome(connection, int(greeting))
        finally:
            connection.close()
    finally:
        for descriptor in opened:
            os.close(descriptor)


def _send(connection: _socket.socket, arguments: list[str], descriptors: list[int]) -> None:
    os.umask(umask := os.umask(0))
    streams = [
        (one.encoding, one.errors, one.line_buffering, one.write_through)  # type: ignore[union-attr]
        for one in (sys.stdin, sys.stdout, sys.stderr)
    ]
    ignored = [number for number in range(1, 32) if _signal.getsignal(number) == _signal.SIG_IGN]
    blocked = _signal.pthread_sigmask(_signal.SIG_BLOCK, ())
    request = marshal.dumps(([sys.argv[0], *arguments], dict(os.environb), umask, streams, ignored, blocked))
    packed = b"".join(number.to_bytes(4, sys.byteorder) for number in descriptors)
    connection.settimeout(None)
    connection.sendmsg([len(request).to_bytes(4)], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)])
    connection.sendall(request)


def _outcome(connection: _socket.socket, fork: int) -> int | None:
    """Passes on Ctrl-C and Ctrl-Z. Any signal that ends this process ends the fork too, through the pipe."""
    heard: list[int] = []

    def tell(number: int) -> None:
        try:
            os.kill(fork, number)
        except ProcessLookupError:
            pass

    def interrupt(number: int, _frame: object) -> None:
        heard.append(number)
        tell(number)

    def suspend(number: int, _frame: object) -> None:
        tell(_signal.SIGSTOP)
        _signal.signal(number, _signal.SIG_DFL)
        _signal.raise_signal(number)
        _signal.signal(number, suspend)
        tell(_signal.SIGCONT)

    before = {
        number: _signal.signal(number, handler)
        for number, handler in ((_signal.SIGINT, interrupt), (_signal.SIGTSTP, suspend))
        if _signal.getsignal(number) != _signal.SIG_IGN
    }
    answer = b""
    try:
        while len(answer) < 2 and (more := connection.recv(2)):
            answer += more
    except OSError:
        pass
    if len(answer) == 2:
        return answer[1]
    if answer:
        # The fork was killed or crashed, and the command may have done its work.
        _signal.raise_signal(_signal.SIGKILL)
    for number, handler in before.items():
        _signal.signal(number, handler)
    return 130 if heard else None


def _search_path() -> list[str]:
    """Without the script's folder or the working one, which Python puts first."""
    path, root = sys.path[not sys.flags.safe_path :], os.path.dirname(PACKAGE)
    return path if root in path else [root, *path]


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()
