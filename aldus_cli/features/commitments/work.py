"""Doing commitments: the timer, finishing and giving up.

Work that the user keeps doing is proposed as a habit, which waits and cites each time.
"""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from datetime import date, timedelta
from functools import partial

from aldus_cli.features import values
from aldus_cli.features.commitments import nesting, repeats
from aldus_cli.model.errors import Refused
from aldus_cli.model.memory_value import FROM_BEHAVIOUR, importance_of
from aldus_cli.model.records import Actor, Commitment, Memory, MemoryKind, MemoryState, Status
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import When
from aldus_cli.model.visibility import HOOK
from aldus_cli.store import evidence, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.criteria import Holding, Span
from aldus_cli.store.timers import running, start_timer, stop_timer
from aldus_cli.store.workspace import Feature, Workspace
from aldus_cli.text.sameness import is_rewording, probe

_LEAST_DAYS = 3
WITHIN = timedelta(days=90)
_LEAD = {"en": "I regularly do this: ", "zh": "我经常做："}


def propose(ws: Workspace, changes: Changes, completed: Commitment) -> None:
    times = _times_done(ws, completed)
    if len({one.closed_at.date() for one in times if one.closed_at}) < _LEAST_DAYS or _was_proposed(ws, completed):
        return
    habit = records.add_beside(changes, _habit(ws, times[0].title), max(times, key=lambda one: one.private))
    evidence.cite_again(changes, habit, times, "source")
    done = f"You have done “{excerpt(completed.title)}” {len(times)} times."
    ws.prompts.notice(f"{done} A habit? aldus memory confirm {habit.id}")


def _times_done(ws: Workspace, completed: Commitment) -> list[Commitment]:
    alike = Holding([probe(completed.title)])
    closed = records.find(ws, Commitment, closed_at=Span(ws.now() - WITHIN), rule=None, parent=None, text=alike)
    return [c for c in closed if c.status == Status.COMPLETED and c.input_id and is_rewording(c.title, completed.title)]


def _habit(ws: Workspace, title: str) -> Memory:
    return Memory(
        text=_LEAD[ws.settings.language] + title,
        kind=MemoryKind.HABIT,
        state=MemoryState.CANDIDATE,
        confidence=0.75,
        importance=importance_of(MemoryKind.HABIT),
        basis=FROM_BEHAVIOUR,
    )


def _was_proposed(ws: Workspace, completed: Commitment) -> bool:
    """In any state, deleted included, so that inference never brings one back."""
    texts = records.texts_ever(ws.vault, Memory, kind=MemoryKind.HABIT)
    return any(
        is_rewording(text.removeprefix(lead), completed.title)
        for text in texts
        for lead in _LEAD.values()
        if text.startswith(lead)
    )


class Work(Feature):
    def start(self, *ids: int, at: str | When | None = None) -> list[Commitment]:
        """Start their timers and stop any other. Returns the started commitments, then the stopped ones."""
        with self._ws.change("started") as changes:
            wanted = get_open(self._ws, ids)
            others = [commitment for commitment in self._running() if commitment not in wanted]
            since = None
            if at is not None:
                from aldus_cli.features.commitments.entries import hand_over

                since = hand_over(self._ws, changes, others, wanted, at)
            for commitment in others:
                stop_timer(self._ws, changes, commitment.uuid)
            for commitment in wanted:
                if commitment.started_at:
                    raise Refused(f"{commitment.id} is already started. `aldus stop` ends its timer.")
                records.settle(changes, commitment)
                start_timer(changes, commitment.uuid, since)
                changes.about(commitment.uuid)
            return records.fresh(self._ws, wanted + others)

    def stop(self, *ids: int, at: str | When | None = None) -> list[Commitment]:
        """With no ids, whatever is running."""
        with self._ws.change("stopped") as changes:
            commitments = records.get_all(self._ws, ids, Commitment) or self._running()
            if not commitments:
                raise Refused("Nothing is started. `aldus start ID` starts a timer.")
            for commitment in commitments:
                if not commitment.started_at:
                    raise Refused(f"{commitment.id} is not started.")
                if at is not None:
                    from aldus_cli.features.commitments.entries import stop_at

                    stop_at(self._ws, changes, commitment, at)
                stop_timer(self._ws, changes, commitment.uuid)
                changes.about(commitment.uuid)
            return records.fresh(self._ws, commitments)

    def done(self, *ids: int, catch_up: bool = False, at: str | When | None = None) -> list[Commitment]:
        """Returns them, then the next occurrence of each that repeats: with `catch_up`, the next not yet late."""
        return self._close(ids, "completed", Status.COMPLETED, catch_up, at=at)

    def skip(self, *ids: int, catch_up: bool = False, until: str | date | None = None) -> list[Commitment]:
        """Pass over an occurrence of a repeat, or with `until` all that are before that day. Returns as `done` does."""
        since = None if until is None else values.later_day(self._ws, until)
        return self._close(ids, "skipped", Status.CANCELLED, catch_up, since)

    def cancel(self, *ids: int) -> list[Commitment]:
        """For a repeat, this ends the series."""
        return self._close(ids, "cancelled", Status.CANCELLED)

    def _close(
        self,
        ids: Iterable[int],
        verb: str,
        status: Status,
        catch_up: bool = False,
        since: date | None = None,
        at: str | When | None = None,
    ) -> list[Commitment]:
        with self._ws.change(verb) as changes:
            commitments = get_open(self._ws, ids, once=verb != "cancelled" and not since)
            if verb == "skipped" and (single := next((c for c in commitments if not c.rule), None)):
                raise Refused(f"{single.id} does not repeat. Use `aldus snooze`, `aldus move` or `aldus cancel`.")
            with _as_of(self._ws, changes, commitments, at):
                following = [
                    _end(self._ws, changes, c, status, go_on=verb != "cancelled", catch_up=catch_up, since=since)
                    for c in commitments
                ]
            _announce(self._ws, changes, status, [*commitments, *following])
            return records.fresh(self._ws, commitments) + list(filter(None, following))

    def _running(self) -> list[Commitment]:
        return records.open_commitments(self._ws, uuid=running(self._ws.vault))


def _as_of(
    ws: Workspace, changes: Changes, commitments: list[Commitment], at: str | When | None
) -> AbstractContextManager[None]:
    if at is None:
        return nullcontext()
    from aldus_cli.features.commitments.entries import as_of

    return as_of(ws, changes, commitments, at)


def get_open(ws: Workspace, ids: Iterable[int], *, exactly: bool = False, once: bool = False) -> list[Commitment]:
    """Unless `exactly`, the user's number for an earlier occurrence of a repeat leads to the open one.

    With `once`, it does not lead to one that has yet to come, since `done 6` may be typed twice.
    """
    found: dict[str, Commitment] = {}
    for named in records.get_all(ws, ids, Commitment):
        is_its_own = named.is_open or named.status == Status.PAST
        commitment = named if is_its_own else _in_its_place(ws, named, exactly or ws.actor != Actor.USER, once)
        found[commitment.uuid] = commitment
    return list(found.values())


def _in_its_place(ws: Workspace, closed: Commitment, exactly: bool, once: bool) -> Commitment:
    current = None if exactly else repeats.open_one(ws, closed)
    if current is None:
        raise Refused(f"{closed.id} is already {closed.status}. `aldus reopen {closed.id}` opens it.")
    if once and not repeats.has_come(ws, current):
        raise Refused(f"{closed.id} is already {closed.status}. The next one is {current.id}.")
    say = ws.voice()
    word = say("{old} is an earlier occurrence. The open one is {id}.", old=closed.id, id=current.id)
    ws.vault.after_commit(lambda: ws.prompts.notice(word))
    return current


def close(
    ws: Workspace, changes: Changes, commitment: Commitment, status: Status, *, go_on: bool, since: date | None = None
) -> Commitment | None:
    """With `go_on`, a repeat's next occurrence is opened and returned: with `since`, the first from that day on."""
    following = _end(ws, changes, commitment, status, go_on=go_on, since=since)
    _announce(ws, changes, status, [commitment, following])
    for whole in nesting.ready_to_finish(ws, records.fresh(ws, [commitment])) if commitment.parent else ():
        ws.vault.after_commit(partial(ws.prompts.notice, nesting.offer(whole, ws.voice())))
    return following


def _announce(ws: Workspace, changes: Changes, status: Status, touched: list[Commitment | None]) -> None:
    if status == Status.COMPLETED and ws.has_hook("done") and changes.actor != Actor.IMPORT:
        from aldus_cli.features import hooks

        if seen := HOOK.among(records.fresh(ws, filter(None, touched))):
            hooks.announce(ws, "done", lambda: seen)


def _end(
    ws: Workspace,
    changes: Changes,
    commitment: Commitment,
    status: Status,
    *,
    go_on: bool,
    catch_up: bool = False,
    since: date | None = None,
) -> Commitment | None:
    records.settle(changes, commitment)
    for one in (commitment, *(with_it := nesting.steps_below(ws, [commitment], closed_at=None))):
        stop_timer(ws, changes, one.uuid)
        records.update(changes, one, status=status, closed_at=changes.now)
    if with_it and not ws.is_veiled:
        say = ws.voice()
        note = say.count(len(with_it), "Its open step is closed with it.", "Its {n} open steps are closed with it.")
        ws.vault.after_commit(lambda: ws.prompts.notice(note))
    changes.about(commitment.uuid)
    if status == Status.COMPLETED and not (commitment.rule or commitment.parent):
        propose(ws, changes, commitment)
    return (
        repeats.open_next(ws, changes, commitment, catch_up=catch_up, since=since)
        if go_on and commitment.rule
        else None
    )
