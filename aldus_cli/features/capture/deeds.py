"""Carrying out what a text does to earlier work, through the operations that the commands run, in one changeset."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from aldus_cli.features.capture.life import as_when_typed
from aldus_cli.features.capture.receipt import Effect
from aldus_cli.features.commitments import deferrals, repeats, work
from aldus_cli.model import recurrence
from aldus_cli.model.operations import Call
from aldus_cli.model.records import Commitment, Status
from aldus_cli.model.settings import Prompts
from aldus_cli.model.times import day_of
from aldus_cli.store import privacy, records
from aldus_cli.store.changes import Changes, DryRun
from aldus_cli.store.inputs import Input
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.reading import Intent
from aldus_cli.text.voice import Voice


class Deed(NamedTuple):
    commitment: Commitment  # as the calls left it
    effects: list[Effect]
    verb: str  # for the log


def carry_out(ws: Workspace, changes: Changes, source: Input, number: int, calls: Sequence[Call]) -> Deed:
    """All of the calls or none, as if at the time when the words were typed. A refusal is raised."""
    then = replace(as_when_typed(ws, source.at), within=changes)
    now, changes.now = changes.now, min(then.now(), changes.now)
    try:
        with changes.attempt():
            [old], effects, verbs = work.get_open(then, [number], exactly=True), [], []
            for call in _discreet(changes, source, old, calls):
                result = _run(then, call)
                verbs.append(changes.verb)
                [new] = records.fresh(then, [old])
                following = [one for one in result if one.uuid != new.uuid] if isinstance(result, list) else []
                effects.append(Effect(number, call.operation, _in_words(call, old, new, following, ws.voice())))
                old = new
    finally:
        changes.now = now
    return Deed(records.fresh(ws, [old])[0], effects, next(iter(verbs), "captured"))


@contextmanager
def rehearsal(ws: Workspace) -> Iterator[tuple[Workspace, Changes]]:
    """For a dry run: whatever the block does is rolled back, and nobody hears of it."""
    silent = replace(ws, prompts=Prompts())
    with suppress(DryRun), silent.change("tried") as changes:
        yield silent, changes
        raise DryRun


def is_of_another_occurrence(ws: Workspace, commitment: Commitment, calls: Sequence[Call], at: datetime) -> bool:
    """Whether "went to the gym" is nearer to an occurrence that is over than to the open one, or was said twice."""
    done = next((call for call in calls if call.operation == "work.done"), None)
    rule, series = commitment.rule, commitment.series
    if not (done and rule and series and (series.first or commitment.misses)):
        return False
    if series.first and not repeats.has_come(as_when_typed(ws, at), commitment):
        return True
    day = date.fromisoformat(done.arguments["at"]) if "at" in done.arguments else at.date()
    if day >= series.day or rule.is_quota or rule.from_completion:
        return False
    earlier = recurrence.next_day(rule, day - (series.day - day) + timedelta(days=1))
    return earlier is not None and earlier < series.day


def why_it_stays(commitment: Commitment, intent: Intent, say: Voice) -> str:
    if intent == Intent.CANCEL:
        return say("{id} does not fall on those days, so nothing is skipped.", id=commitment.id)
    if commitment.deadline:
        return say("{id} stays, since it is due {when}.", id=commitment.id, when=say.due(commitment.deadline))
    return say("{id} stays, since it repeats. To pass over it: aldus skip {id}", id=commitment.id)


def _discreet(changes: Changes, source: Input, commitment: Commitment, calls: Sequence[Call]) -> Sequence[Call]:
    """Private words must not turn up on a public record, as a note or as a name."""
    is_secret = source.private or privacy.must_be_private(changes.vault, source.actor, source.text, source.text)
    if commitment.private or not is_secret:
        return calls
    if any(call.arguments.get("on", commitment.waiting_on) != commitment.waiting_on for call in calls):
        privacy.make_private(changes, [commitment.uuid])
    return [call for call in calls if call.operation != "records.note"]


def _run(ws: Workspace, call: Call) -> object:
    group, method = call.operation.split(".")
    arguments = dict(call.arguments)
    return getattr(_FEATURES[group](ws), method)(*arguments.pop("ids", ()), **arguments)


def _records(ws: Workspace) -> object:
    from aldus_cli.features.records.records import Records

    return Records(ws, lambda: None)


def _timesheet(ws: Workspace) -> object:
    from aldus_cli.features.records.timesheet import Timesheet

    return Timesheet(ws)


_FEATURES: dict[str, Callable[[Workspace], object]] = {
    "work": work.Work,
    "deferring": deferrals.Deferring,
    "records": _records,
    "timesheet": _timesheet,
}


def _in_words(call: Call, old: Commitment, new: Commitment, following: Sequence[Commitment], say: Voice) -> str:
    given = call.arguments
    if not new.is_open and old.is_open and new.status != Status.PAST:
        return _closed(call, new, next(iter(following), None), say)
    match call.operation:
        case "deferring.move" if new.deadline and (new.deadline != old.deadline or given.get("target") == "deadline"):
            return say("Now due {when}", when=say.due(new.deadline))
        case "deferring.move":
            return say("Moved to {when}", when=say.window(new.window_start, new.window_end))
        case "deferring.wait" if new.follow_up:
            return say("Waiting on {name} until {day}", name=new.waiting_on, day=say.day(new.follow_up))
        case "deferring.unblock":
            return say("No longer waiting")
        case "timesheet.add":
            return say("Logged {length}", length=say.minutes(given["length"]))
        case "records.note":
            return say("Noted")
    if "progress" in given:
        return say("{n}% done", n=new.progress)
    if "minutes" in given:
        return say("Now takes {length}", length=say.minutes(given["minutes"]))
    if added := [one for one in new.reminders if one not in old.reminders] if "remind" in given else []:
        return say("Reminder {when}", when=say.when(added[0]))
    return say("Now repeats {repeat}", repeat=new.repeat) if "repeat" in given else say("Reminder set")


def _closed(call: Call, closed: Commitment, following: Commitment | None, say: Voice) -> str:
    resumes = following and (following.window_start or following.deadline)
    if call.operation == "work.skip":
        return say("Skipped until {when}", when=say.when(resumes)) if resumes else say("Skipped")
    if call.operation == "work.cancel":
        return say("Cancelled, and no longer repeats") if closed.rule else say("Cancelled")
    on = closed.closed_at and "at" in call.arguments and say.day(day_of(closed.closed_at))
    done = say("Done on {day}", day=on) if on else say("Done")
    return say("{done}, next {when}", done=done, when=say.when(resumes)) if resumes else done
