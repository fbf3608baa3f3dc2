"""The action gate: whatever an agent wants done is graded, and runs or waits for the user."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from aldus_cli.features.gate import grading, running
from aldus_cli.features.gate.actions import Action, action_of
from aldus_cli.features.gate.executors import EXECUTORS, graded_type, pinned_down
from aldus_cli.features.gate.grading import Risk
from aldus_cli.features.gate.trust import autonomy, only_the_user
from aldus_cli.features.records.history import History
from aldus_cli.model.errors import Forbidden, InvalidInput, NotFound, Refused, StorageError
from aldus_cli.model.text import excerpt
from aldus_cli.store import codec, visibility
from aldus_cli.store import tables as m
from aldus_cli.store.changes import new_id
from aldus_cli.store.database import Row
from aldus_cli.store.workspace import Feature

EXPIRES_AFTER = timedelta(days=14)
_WAITING = m.Action.status == "waiting"


class Gate(Feature):
    def propose(
        self,
        type: str,
        *ids: int,
        reason: str | None = None,
        key: str | None = None,
        client: str | None = None,
        **details: Any,
    ) -> Action:
        """It runs or waits, by its risk and the level in force. The same `key` again returns the first."""
        ws = self._ws
        with ws.vault.transaction():
            self._expire()
            row = ws.vault.row(m.Action.select().where(m.Action.key == key)) if key else None
            row = row or self._new(
                type, ids, pinned_down(ws, details), {"reason": reason, "key": key, "client": client}
            )
            if row["status"] == "running":
                running.run(ws, row)
            return self._action(row)

    def forget(self, *ids: int) -> Action:
        return self.propose("forget", *ids)

    def purge(self) -> Action:
        return self.propose("purge")

    def waiting(self) -> list[Action]:
        with self._ws.vault.transaction():
            self._expire()
            return [
                action_of(self._ws, row)
                for row in self._ws.vault.rows(m.Action.select().where(_WAITING).order_by(m.Action.serial))
            ]

    def recent(self, limit: int = 50) -> list[Action]:
        """In any status, newest first."""
        self._expire()
        return [
            action_of(self._ws, row)
            for row in self._ws.vault.rows(m.Action.select().order_by(m.Action.serial.desc()).limit(limit))
        ]

    def get(self, ref: int | str) -> Action:
        return action_of(self._ws, self._row(ref))

    def by_key(self, key: str) -> Action | None:
        row = self._ws.vault.row(m.Action.select().where(m.Action.key == key))
        return action_of(self._ws, row) if row else None

    def withdraw(self, ref: int | str) -> Action:
        """By whoever proposed it. It is no decision of the user's, so it does not count towards trust."""
        with self._ws.vault.transaction():
            row = self._waiting_row(ref)
            if (row["actor"], row["client"]) != (self._ws.actor, self._ws.client):
                raise Forbidden(f"Action {ref} is another's to withdraw.")
            return self._action(running.update(self._ws, row, status="revoked"))

    def approve(self, ref: int | str, *, deliberate: bool = True) -> Action:
        """One approval. With the last that it needs, the action runs.

        One that is not `deliberate`, such as a key that may be held down, never counts as a critical action's last.
        """
        ws = self._ws
        only_the_user(ws, "approve an action")
        self._expire()
        with ws.vault.transaction():
            row = self._waiting_row(ref)
            if deliberate or row["risk"] != Risk.CRITICAL or not row["approvals"]:
                row = self._approved(row)
        if row["status"] == "running":
            try:
                running.run(ws, row)
                running.finish_erasing(ws)
            except StorageError as error:
                raise StorageError(f"{error} It is approved, and the next command will finish it.") from None
        action = self._action(row)
        if action.status == "stale":
            raise Refused(
                f"Action {action.ref} is stale: what it is about has changed since it was proposed. Nothing was done."
            )
        if action.status == "failed":
            raise Refused(f"Action {action.ref} failed: {action.error}")
        return action

    def reject(self, ref: int | str) -> Action:
        only_the_user(self._ws, "reject an action")
        with self._ws.vault.transaction():
            return self._action(self._decide(self._waiting_row(ref), "rejected", status="rejected"))

    def revoke(self, ref: int | str) -> Action:
        """Withdraw one that waits, or undo one that is done."""
        only_the_user(self._ws, "revoke an action")
        with self._ws.vault.transaction():
            row = self._row(ref)
            if row["status"] not in ("waiting", "running", "done"):
                raise Refused(f"Action {ref} is already {row['status']}.")
            if row["status"] == "done":
                self._take_back(row)
            return self._action(self._decide(row, "revoked", status="revoked", untold=0))

    def tell(self) -> list[str]:
        """What ran unasked and the user has not heard of yet. Each is told once."""
        rows = self._ws.vault.rows("UPDATE action SET untold = 0 WHERE untold = 1 RETURNING *")
        # What slipped on several days was brought back on each, and the last stands for them all.
        latest = {
            row["targets"] if row["type"] == "move_slipped" else row["id"]: row
            for row in sorted(rows, key=lambda row: row["serial"] or 0)
            if row["status"] == "done"
        }
        done = (action_of(self._ws, row) for row in latest.values())
        return [
            f"Done for {one.client or f'the {one.actor}'}: {one.summary}. To take it back: aldus revoke {one.ref}"
            for one in done
        ]

    def _new(self, action_type: str, ids: Sequence[int], details: Row, origin: Row) -> Row:
        ws = self._ws
        if action_type not in EXECUTORS:
            raise InvalidInput(
                f"“{excerpt(action_type)}” is not a type of action. Choose from: {', '.join(EXECUTORS)}."
            )
        if bool(ids) == (action_type == "purge"):
            raise InvalidInput("A purge takes no ids, and every other action takes at least one.")
        what = {
            "targets": codec.as_json(map(self._uuid, dict.fromkeys(ids))),
            "details": codec.as_json(details),
            "actor": ws.actor.value,
        }
        what["type"] = graded_type(ws, action_type, ids, details)
        same = (getattr(m.Action, name) == value for name, value in what.items())
        own = m.Action.client == origin["client"]
        if (twin := ws.vault.row(m.Action.select().where(_WAITING, own, *same))) and not running.is_stale(ws, twin):
            return twin
        risk = grading.risk_of(what["type"])
        standing: Row = {"status": "running", "lease": running.lease(ws), "untold": int(risk != Risk.LOW)}
        # However far it is trusted, an agent's words become an active memory unasked only with memory.write.
        lacks_scope = what["type"] == "supersede_memory" and not visibility.is_granted(ws.vault, "memory.write")
        if lacks_scope or not grading.runs_unasked(risk, autonomy(ws).level):
            standing = {"status": "waiting", "number": ws.vault.next_number("record")}
        ids_and_times = {"id": new_id(), "serial": ws.vault.next_number("action"), "created_at": codec.stored(ws.now())}
        row = what | origin | standing | ids_and_times | {"risk": risk.value, "seen": running.last_changeset(ws)}
        ws.vault.run(m.Action.insert(**row))
        return row

    def _approved(self, row: Row) -> Row:
        if running.is_stale(self._ws, row):
            return running.update(self._ws, row, status="stale")
        row = running.update(self._ws, row, approvals=row["approvals"] + 1)
        if row["approvals"] < grading.approvals_needed(Risk(row["risk"])):
            return row
        return self._decide(row, "approved", status="running", lease=running.lease(self._ws))

    def _take_back(self, row: Row) -> None:
        if not EXECUTORS[row["type"]].is_reversible:
            raise Refused(f"A {row['type']} cannot be taken back.")
        if (
            self._ws.vault.value(m.Changeset.select(m.Changeset.undone).where(m.Changeset.number == row["changeset"]))
            != 1
            and row["changeset"]
        ):
            History(self._ws).undo(row["changeset"])

    def _decide(self, row: Row, decision: str, **fields: object) -> Row:
        return running.update(self._ws, row, decision=decision, decided_at=codec.stored(self._ws.now()), **fields)

    def _expire(self) -> None:
        oldest = codec.stored(self._ws.now() - EXPIRES_AFTER)
        self._ws.vault.run(m.Action.update(status="expired").where(_WAITING, m.Action.created_at < oldest))

    def _action(self, row: Row) -> Action:
        return action_of(self._ws, self._ws.vault.rows(m.Action.select().where(m.Action.id == row["id"]))[0])

    def _uuid(self, number: int) -> str:
        """Of a record, even a deleted one."""
        if uuid := self._ws.vault.value(m.Record.select(m.Record.id).where(m.Record.number == min(number, 2**62))):
            return str(uuid)
        raise NotFound(f"There is no record {number}. `aldus list` shows the ids.")

    def _row(self, ref: int | str) -> Row:
        found = re.fullmatch(r"#?(a?)([0-9]{1,18})", str(ref).strip().lower())
        column = m.Action.serial if found and found[1] else m.Action.number
        if found and (row := self._ws.vault.row(m.Action.select().where(column == int(found[2])))):
            return row
        raise NotFound(f"There is no action {excerpt(str(ref))}. `aldus approve` lists those that wait.")

    def _waiting_row(self, ref: int | str) -> Row:
        row = self._row(ref)
        if row["status"] != "waiting":
            raise Refused(
                f"Action {ref} is {'already ' * (row['status'] != 'expired')}{row['status']}, and no longer waits."
            )
        return row
