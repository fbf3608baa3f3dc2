"""When the job was installed and how its last runs went, and from that whether a reminder can be counted on.

It is kept in plaintext, to be written when the vault cannot be opened, and holds none of the user's words.
"""

import json
from contextlib import suppress
from datetime import timedelta

from aldus_cli.model.errors import StorageError
from aldus_cli.model.settings import Settings
from aldus_cli.store import codec
from aldus_cli.store.files import write_atomically
from aldus_cli.text.voice import Voice

_FILE = "vault.tick"
# The machine may have just woken.
_OURS_SILENT = timedelta(days=1)
_OTHERS_SILENT, _PROMPT = timedelta(minutes=15), timedelta(seconds=90)


def read(settings: Settings) -> dict[str, str]:
    try:
        return dict(json.loads((settings.data_dir / _FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def keep(settings: Settings, **values: str | None) -> None:
    with suppress(StorageError):
        write_atomically(settings.data_dir / _FILE, json.dumps({**read(settings), **values}).encode())


def doubt(settings: Settings, say: Voice) -> str | None:
    """Why a reminder may not come on time. No scheduler is asked, since a receipt must not wait for one."""
    kept, now = read(settings), settings.clock()
    installed, removed, run, before = (
        codec.optional_instant(kept.get(name), settings.zone) for name in ("installed", "removed", "run", "before")
    )
    is_ours = installed and now - max(installed, run or installed) <= _OURS_SILENT
    is_running = run and now - run <= _OTHERS_SILENT and not (removed and removed >= run)
    if not (is_ours or is_running):
        return say("Nothing is set up to deliver reminders while the dashboard is closed. Run: aldus cron install")
    if kept.get("error"):
        return say("The last check for reminders failed. See why: aldus cron status")
    if is_ours or (run and before and run - before <= _PROMPT):
        return None
    return say("Reminders are not checked every minute, so this may come late. Run: aldus cron install")
