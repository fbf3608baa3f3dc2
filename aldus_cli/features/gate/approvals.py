"""The action gate: whatever an agent wants done is graded, and runs or waits for the user."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from aldus_cli.features.gate import executors, trust
from aldus_cli.features.gate.actions import Action, action_of
from aldus_cli.features.gate.executors import graded_type, pinned_down
from aldus_cli.features.gate.trust import autonomy, only_the_user
from aldus_cli.features.records.history import History
from aldus_cli.model.errors import Forbidden, InvalidInput, NotFound, Refused, StorageError
from aldus_cli.model.operations import ACTION_TYPES, Risk
from aldus_cli.model.text import excerpt
from aldus_cli.store import actions, people, visibility
from aldus_cli.store.actions import StoredAction
from aldus_cli.store.workspace import Feature

_EXPIRES_AFTER = timedelta(days=14)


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
            stored = actions.by_key(ws, key) if key else None
            stored = stored or self._new(type, ids, pinned_down(ws, details), client, reason=reason, key=key)
            if stored.status == "running":
                executors.run(ws, stored)
            return self._action(stored)

    def forget(self, *ids: int) -> Action:
        """Propose to erase these records for good. It waits for two approvals."""
        return self.propose("forget", *ids)

    def forget_person(self, name: str) -> Action:
        """Propose to erase a person, and all that names them, for good. It waits for two approvals."""
        only_the_user(self._ws, "forget a person")
        return self.propose("forget_person", person=people.get(self._ws.vault, name).uuid)

    def purge(self) -> Action:
        """Propose to erase everything for good. It waits for two approvals."""
        return self.propose("purge")

    def waiting(self) -> list[Action]:
        """Those that wait for the user, oldest first."""
        with self._ws.vault.transaction():
            self._expire()
            return [action_of(self._ws, stored) for stored in actions.waiting(self._ws)]

    def recent(self, limit: int = 50) -> list[Action]:
        """In any status, newest first."""
        self._expire()
        return [action_of(self._ws, stored) for stored in actions.latest(self._ws, limit)]

    def get(self, ref: int | str) -> Action:
        return action_of(self._ws, self._stored(ref))

    def by_key(self, key: str) -> Action | None:
        stored = actions.by_key(self._ws, key)
        return action_of(self._ws, stored) if stored else None

    def withdraw(self, ref: int | str) -> Action:
        """By whoever proposed it. It is no decision of the user's, so it does not count towards trust."""
        with self._ws.vault.transaction():
            stored = self._still_waiting(ref)
            if (stored.actor, stored.client) != (self._ws.actor, self._ws.client):
                raise Forbidden(f"Action {ref} is another's to withdraw.")
            return self._action(actions.update(self._ws, stored, status="revoked"))

    def approve(self, ref: int | str, *, deliberate: bool = True) -> Action:
        """One approval. With the last that it needs, the action runs.

        One that is not `deliberate`, such as a key that may be held down, never counts as a critical action's last.
        """
        ws = self._ws
        only_the_user(ws, "approve an action")
        self._expire()
        with ws.vault.transaction():
            stored = self._still_waiting(ref)
            if deliberate or stored.risk != Risk.CRITICAL or not stored.approvals:
                stored = self._approved(stored)
        if stored.status == "running":
            try:
                executors.run(ws, stored)
                executors.finish_erasing(ws)
            except StorageError as error:
                raise StorageError(f"{error} It is approved, and the next command will finish it.") from None
        action = self._action(stored)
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
            return self._action(self._decide(self._still_waiting(ref), "rejected", status="rejected"))

    def revoke(self, ref: int | str) -> Action:
        """Withdraw one that waits, or undo one that is done."""
        only_the_user(self._ws, "revoke an action")
        with self._ws.vault.transaction():
            stored = self._stored(ref)
            if stored.status not in ("waiting", "running", "done"):
                raise Refused(f"Action {ref} is already {stored.status}.")
            if stored.status == "done":
                self._take_back(stored)
            return self._action(self._decide(stored, "revoked", status="revoked", untold=False))

    def tell(self) -> list[str]:
        """What ran unasked and the user has not heard of yet. Each is told once."""
        # What slipped on several days was brought back on each, and the last stands for them all.
        latest = {
            tuple(stored.targets) if stored.type == "move_slipped" else stored.id: stored
            for stored in actions.take_untold(self._ws)
            if stored.status == "done"
        }
        done = (action_of(self._ws, stored) for stored in latest.values())
        return [
            f"Done automatically{f', as {one.client} asked' if one.client else ''}: {one.summary}. "
            f"To take it back: aldus revoke {one.ref}"
            for one in done
        ]

    def _new(
        self, action_type: str, ids: Sequence[int], details: dict[str, Any], client: str | None, **origin: str | None
    ) -> StoredAction:
        ws = self._ws
        if action_type not in ACTION_TYPES:
            known = ", ".join(ACTION_TYPES)
            raise InvalidInput(f"“{excerpt(action_type)}” is not a type of action. Choose from: {known}.")
        if bool(ids) == (action_type in ("purge", "forget_person")):
            raise InvalidInput("A purge takes no ids, and every other action takes at least one.")
        targets, graded = self._uuids(ids), ACTION_TYPES[graded_type(ws, action_type, ids, details)]
        twin = actions.waiting_twin(ws, graded.name, targets, details, client)
        if twin and not actions.is_stale(ws.vault, twin):
            return twin
        lacks_scope = graded.scope is not None and not visibility.is_granted(ws.vault, graded.scope)
        waits = lacks_scope or not trust.runs_unasked(graded.risk, autonomy(ws).level)
        standing = {} if waits else {"lease": executors.lease(ws), "untold": graded.risk != Risk.LOW}
        what = {"type": graded.name, "risk": graded.risk.value, "targets": targets, "details": details}
        return actions.add(ws, waits=waits, client=client, **what, **origin, **standing)

    def _approved(self, stored: StoredAction) -> StoredAction:
        if actions.is_stale(self._ws.vault, stored):
            return actions.update(self._ws, stored, status="stale")
        stored = actions.update(self._ws, stored, approvals=stored.approvals + 1)
        if stored.approvals < trust.approvals_needed(Risk(stored.risk)):
            return stored
        return self._decide(stored, "approved", status="running", lease=executors.lease(self._ws))

    def _take_back(self, stored: StoredAction) -> None:
        if stored.risk == Risk.CRITICAL:
            raise Refused(f"A {stored.type} cannot be taken back.")
        if stored.changeset and not actions.is_undone(self._ws.vault, stored.changeset):
            History(self._ws).undo(stored.changeset)

    def _decide(self, stored: StoredAction, decision: str, **fields: object) -> StoredAction:
        return actions.update(self._ws, stored, decision=decision, decided_at=self._ws.now(), **fields)

    def _expire(self) -> None:
        actions.expire(self._ws.vault, self._ws.now() - _EXPIRES_AFTER)

    def _action(self, stored: StoredAction) -> Action:
        return action_of(self._ws, actions.reloaded(self._ws, stored))

    def _uuids(self, ids: Sequence[int]) -> list[str]:
        known = actions.uuids(self._ws.vault, ids)
        if missing := [number for number in ids if number not in known]:
            raise NotFound(f"There is no record {missing[0]}. `aldus list` shows the ids.")
        return [known[number] for number in dict.fromkeys(ids)]

    def _stored(self, ref: int | str) -> StoredAction:
        found = re.fullmatch(r"#?(a?)([0-9]{1,18})", str(ref).strip().lower())
        if found and (stored := (actions.by_serial if found[1] else actions.by_number)(self._ws, int(found[2]))):
            return stored
        raise NotFound(f"There is no action {excerpt(str(ref))}. `aldus approve` lists those that wait.")

    def _still_waiting(self, ref: int | str) -> StoredAction:
        stored = self._stored(ref)
        if stored.status != "waiting":
            raise Refused(
                f"Action {ref} is {'already ' * (stored.status != 'expired')}{stored.status}, and no longer waits."
            )
        return stored
