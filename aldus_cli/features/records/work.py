"""Doing commitments: the timer, finishing and giving up."""

from collections.abc import Iterable

from aldus_cli.features.records import repeating, routines, store
from aldus_cli.model.errors import Refused
from aldus_cli.model.records import Actor, Commitment, Status
from aldus_cli.model.visibility import HOOK
from aldus_cli.store.changes import Changes
from aldus_cli.store.timers import running, start_timer, stop_timer
from aldus_cli.store.workspace import Feature, Workspace


class Work(Feature):
    def start(self, *ids: int) -> list[Commitment]:
        """Start their timers and stop any other. Returns the started commitments, then the stopped ones."""
        with self._ws.change("started") as changes:
            wanted = get_open(self._ws, ids)
            others = [commitment for commitment in self._running() if commitment.id not in ids]
            for commitment in others:
                stop_timer(self._ws, changes, commitment.uuid)
            for commitment in wanted:
                if commitment.started_at:
                    raise Refused(f"{commitment.id} is already started. `aldus stop` ends its timer.")
                start_timer(changes, commitment.uuid)
                changes.about(commitment.uuid)
            return store.fresh(self._ws, wanted + others)

    def stop(self, *ids: int) -> list[Commitment]:
        """With no ids, whatever is running."""
        with self._ws.change("stopped") as changes:
            commitments = store.get_all(self._ws, ids, Commitment) or self._running()
            if not commitments:
                raise Refused("Nothing is started. `aldus start ID` starts a timer.")
            for commitment in commitments:
                if not commitment.started_at:
                    raise Refused(f"{commitment.id} is not started.")
                stop_timer(self._ws, changes, commitment.uuid)
                changes.about(commitment.uuid)
            return store.fresh(self._ws, commitments)

    def done(self, *ids: int, catch_up: bool = False) -> list[Commitment]:
        """Returns them, then the next occurrence of each that repeats: with `catch_up`, the next not yet late."""
        return self._close(ids, "completed", Status.COMPLETED, catch_up)

    def skip(self, *ids: int, catch_up: bool = False) -> list[Commitment]:
        """Pass over an occurrence of a repeat. Returns as `done` does."""
        return self._close(ids, "skipped", Status.CANCELLED, catch_up)

    def cancel(self, *ids: int) -> list[Commitment]:
        """For a repeat, this ends the series."""
        return self._close(ids, "cancelled", Status.CANCELLED)

    def _close(self, ids: Iterable[int], verb: str, status: Status, catch_up: bool = False) -> list[Commitment]:
        with self._ws.change(verb) as changes:
            commitments = get_open(self._ws, ids)
            if verb == "skipped" and (single := next((c for c in commitments if not c.rule), None)):
                raise Refused(f"{single.id} does not repeat. Use `aldus snooze`, `aldus move` or `aldus cancel`.")
            following = [
                _end(self._ws, changes, c, status, go_on=verb != "cancelled", catch_up=catch_up) for c in commitments
            ]
            _announce(self._ws, changes, status, [*commitments, *following])
            return store.fresh(self._ws, commitments) + list(filter(None, following))

    def _running(self) -> list[Commitment]:
        return store.open_commitments(self._ws, uuid=running(self._ws.vault))


def get_open(ws: Workspace, ids: Iterable[int]) -> list[Commitment]:
    commitments = store.get_all(ws, ids, Commitment)
    for commitment in commitments:
        if not commitment.is_open:
            raise Refused(f"{commitment.id} is already {commitment.status}. `aldus reopen {commitment.id}` opens it.")
    return commitments


def close(ws: Workspace, changes: Changes, commitment: Commitment, status: Status, *, go_on: bool) -> Commitment | None:
    """With `go_on`, a repeat's next occurrence is opened and returned."""
    following = _end(ws, changes, commitment, status, go_on=go_on)
    _announce(ws, changes, status, [commitment, following])
    return following


def _announce(ws: Workspace, changes: Changes, status: Status, touched: list[Commitment | None]) -> None:
    if status == Status.COMPLETED and ws.has_hook("done") and changes.actor != Actor.IMPORT:
        from aldus_cli.features import hooks

        if seen := store.fresh(ws, (one for one in touched if one and HOOK.allows(one))):
            hooks.announce(ws, "done", lambda: seen)


def _end(
    ws: Workspace, changes: Changes, commitment: Commitment, status: Status, *, go_on: bool, catch_up: bool = False
) -> Commitment | None:
    stop_timer(ws, changes, commitment.uuid)
    store.update(changes, commitment, status=status, closed_at=changes.now)
    changes.about(commitment.uuid)
    if status == Status.COMPLETED and not commitment.rule:
        routines.propose(ws, changes, commitment)
    return repeating.open_next(ws, changes, commitment, catch_up=catch_up) if go_on and commitment.rule else None
