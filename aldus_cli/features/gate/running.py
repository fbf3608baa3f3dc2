"""Running an action once. Its effect and its status are one transaction, so a kill leaves it either undone or done."""

import json
import os
import sys
from dataclasses import replace
from datetime import timedelta

from aldus_cli.features.erasure import erasing, scrubbing
from aldus_cli.features.gate.actions import target_rows
from aldus_cli.features.gate.executors import EXECUTORS
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.records import Actor
from aldus_cli.store import codec, copies, state
from aldus_cli.store import tables as m
from aldus_cli.store.database import Row
from aldus_cli.store.workspace import Workspace

LEASE = timedelta(minutes=5)
_CHANGED_SINCE = """
SELECT 1 FROM change JOIN changeset ON changeset.number = change.changeset
WHERE change.changeset > ? AND actor <> 'planner' AND owner IN (SELECT value FROM json_each(?))
"""


def last_changeset(ws: Workspace) -> int:
    return int(ws.vault.value("SELECT value FROM counter WHERE name = 'changeset'"))


def is_stale(ws: Workspace, row: Row) -> bool:
    return bool(ws.vault.value(_CHANGED_SINCE, [row["seen"], row["targets"]]))


def lease(ws: Workspace) -> str:
    return codec.as_json([ws.settings.device, os.getpid(), codec.stored(ws.now() + LEASE)])


def update(ws: Workspace, row: Row, **fields: object) -> Row:
    ws.vault.run(m.Action.update(**fields).where(m.Action.id == row["id"]))
    return row | fields


def run(ws: Workspace, row: Row) -> None:
    """`row` is running under this process's lease. If another has taken the lease since, nothing happens."""
    with ws.vault.transaction():
        if ws.vault.row(
            m.Action.select().where(
                m.Action.id == row["id"], m.Action.status == "running", m.Action.lease == row["lease"]
            )
        ):
            update(ws, row, lease=None, **_outcome(ws, row))


def finish_erasing(ws: Workspace) -> None:
    if state.get(ws.vault, erasing.UNSCRUBBED):
        scrubbing.finish(ws)
        if beside := copies.conflicts(ws.settings.data_dir):
            names = ", ".join(str(path) for path in beside)
            ws.prompts.notice(f"What was erased may still be in copies that Aldus did not make. Delete them: {names}")


def resume(ws: Workspace) -> None:
    """Take over what a dead process was running."""
    with ws.vault.transaction():
        running = ws.vault.rows(m.Action.select().where(m.Action.status == "running"))
        taken = [update(ws, row, lease=lease(ws)) for row in running if _has_lapsed(ws, row["lease"])]
    for row in taken:
        run(ws, row)
    finish_erasing(ws)


def _outcome(ws: Workspace, row: Row) -> Row:
    if row["risk"] != "critical" and is_stale(ws, row):
        return {"status": "stale"}
    before, ids = last_changeset(ws), [target["number"] for target in target_rows(ws, row)]
    try:
        with ws.vault.transaction():
            EXECUTORS[row["type"]].run(
                replace(ws, actor=Actor(row["actor"]), client=row["client"]), ids, json.loads(row["details"])
            )
    except (Refused, InvalidInput) as error:
        return {"status": "failed", "error": str(error)}
    return {"status": "done", "changeset": after if (after := last_changeset(ws)) != before else None}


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
