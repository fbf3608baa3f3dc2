"""Running an action once. Its effect and its status are one transaction, so a kill leaves it either undone or done."""

import json
import os
import sys
from dataclasses import replace
from datetime import timedelta

from aldus_cli.features.erasure import mirrored, scrubbing
from aldus_cli.features.gate.executors import execute
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.operations import Risk
from aldus_cli.store import actions, codec, copies, state
from aldus_cli.store.actions import StoredAction, last_changeset
from aldus_cli.store.workspace import Workspace

LEASE = timedelta(minutes=5)


def lease(ws: Workspace) -> str:
    return codec.as_json([ws.settings.device, os.getpid(), codec.stored(ws.now() + LEASE)])


def run(ws: Workspace, action: StoredAction) -> None:
    """It is running under this process's lease. If another has taken the lease since, nothing happens."""
    with ws.vault.transaction():
        if actions.is_held(ws.vault, action):
            actions.update(ws, action, lease=None, **_outcome(ws, action))


def finish_erasing(ws: Workspace) -> None:
    if state.get(ws.vault, state.UNSCRUBBED):
        scrubbing.finish(ws, mirrored.finish)
        if beside := copies.conflicts(ws.settings.data_dir):
            names = ", ".join(str(path) for path in beside)
            ws.prompts.notice(f"What was erased may still be in copies that Aldus did not make. Delete them: {names}")


def resume(ws: Workspace) -> None:
    """Take over what a dead process was running."""
    with ws.vault.transaction():
        taken = [actions.update(ws, one, lease=lease(ws)) for one in actions.running(ws) if _has_lapsed(ws, one.lease)]
    for action in taken:
        run(ws, action)
    finish_erasing(ws)


def _outcome(ws: Workspace, action: StoredAction) -> dict[str, object]:
    if action.risk != Risk.CRITICAL and actions.is_stale(ws.vault, action):
        return {"status": "stale"}
    before, ids = last_changeset(ws.vault), [target.number for target in actions.targets(ws.vault, action.targets)]
    try:
        with ws.vault.transaction():
            execute(replace(ws, actor=action.actor, client=action.client), action.type, ids, action.details)
    except (Refused, InvalidInput) as error:
        return {"status": "failed", "error": str(error)}
    return {"status": "done", "changeset": after if (after := last_changeset(ws.vault)) != before else None}


def _has_lapsed(ws: Workspace, held: str | None) -> bool:
    device, process, until = json.loads(held or '["", 0, ""]')
    return until < codec.stored(ws.now()) or (device == ws.settings.device and not _is_alive(process))


def _is_alive(process: int) -> bool:
    # On Windows signal 0 would end the process, so there the lease is left to run out.
    if sys.platform == "win32":
        return True
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        return True
    return True
