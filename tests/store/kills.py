"""Running `aldus` in a process that kills itself at a chosen step. A step is anything that outlasts the process."""

import os
import signal
import subprocess
import sys
from itertools import count


def killed_at(sh, step, *args):
    """False if the command has fewer steps, and ran to its end."""
    command = [sys.executable, __file__, str(step), *args]
    done = subprocess.run(command, env=sh.env, stdin=subprocess.DEVNULL, capture_output=True, timeout=60, check=False)
    assert done.returncode in (0, -signal.SIGKILL), done.stderr.decode()
    return done.returncode != 0


def _run(last, arguments):
    from aldus_cli.cli.entry import run

    steps = count(1)

    def step():
        if next(steps) == last:
            os.kill(os.getpid(), signal.SIGKILL)

    def watch(owner, name, counts=lambda *_: True):
        real = getattr(owner, name)

        def watched(*args, **options):
            if counts(*args):
                step()
            return real(*args, **options)

        setattr(owner, name, watched)

    from aldus_cli.store.database import Vault

    watch(os, "replace")
    watch(os, "unlink", lambda path: os.path.lexists(path))
    watch(Vault, "run", lambda _, query, *__: isinstance(query, str) and query.startswith(("COMMIT", "VACUUM")))
    watch(Vault, "run", lambda _, query, *__: isinstance(query, str) and query == "PRAGMA journal_mode = WAL")
    if "DBUS_SESSION_BUS_ADDRESS" in os.environ:
        from aldus_cli.store.keys.secret_service import Backend

        watch(Backend, "set_password")
        watch(Backend, "delete_password")
    return run(arguments)


if __name__ == "__main__":
    sys.exit(_run(int(sys.argv[1]), sys.argv[2:]))
