"""Results as a few lines for an assistant to read. The user's text never starts a line of its own."""

from collections.abc import Iterator

from aldus_cli.features.capture.receipt import Receipt
from aldus_cli.features.gate.actions import Action
from aldus_cli.features.planner.results import Day, Now
from aldus_cli.features.records.records import Details
from aldus_cli.model.records import Memory, Record
from aldus_cli.model.text import excerpt
from aldus_cli.text.voice import Voice
from aldus_cli.wording.records import in_full, in_short

_LONGEST, _LONGEST_IN_FULL, _MOST_LISTED = 300, 4000, 10
_STANDINGS = {"waiting": "Waits for the user's approval", "done": "Done", "revoked": "Withdrawn"}


def record(one: Record, say: Voice) -> str:
    facts = [in_short(one, say), *([one.kind, f"version {one.version}"] if isinstance(one, Memory) and one.id else [])]
    about = "; ".join(filter(None, facts))
    head = f"[{one.id or '-'}] {one.type}: {excerpt(one.text, _LONGEST)}"
    return f"{head} ({excerpt(about, _LONGEST)})" if about else head


def details(found: Details, say: Voice) -> Iterator[str]:
    one = found.record
    yield f"[{one.id}] {one.type}: {excerpt(one.text, _LONGEST_IN_FULL)}"
    yield from (f"{label}: {excerpt(value, _LONGEST)}" for label, value in in_full(found, say))
    yield from [f"Version: {one.version}"] if isinstance(one, Memory) else []
    yield from (f"Note, {say.when(note.at)}: {excerpt(note.text, _LONGEST)}" for note in found.notes[-_MOST_LISTED:])


def receipt(filed: Receipt, say: Voice) -> list[str]:
    new = (*filed.commitments, *filed.thoughts, *filed.decisions, *filed.memories)
    lines = [f"Filed {record(one, say)}" for one in new] + [
        f"Already there: {record(one, say)}" for one in filed.duplicates
    ]
    lines += ["A memory waits for the user to confirm it."] * any(one.state == "candidate" for one in filed.memories)
    lines += [f"The user will be asked: {excerpt(question.text, _LONGEST)}" for question in filed.questions]
    return [*lines, *filed.notes] or ["Noted. There is no need to capture it again."]


def now(chosen: Now, say: Voice) -> str:
    return f"Now: {record(chosen.commitment, say)}. Why: {chosen.reason}" if chosen.commitment else chosen.reason


def day(plan: Day, say: Voice) -> Iterator[str]:
    yield f"{say.when(plan.at)}: {say.minutes(plan.planned_minutes)} planned of {say.minutes(plan.capacity_minutes)}"
    yield now(plan.now, say)
    for entry in plan.timeline:
        what = (
            record(entry.commitment, say)
            if entry.commitment
            else f"meeting: {excerpt(entry.event.title) if entry.event else ''}"
        )
        yield f"{entry.start:%H:%M}-{entry.end:%H:%M} {what}"
    yield from (f"At risk: {record(risk.commitment, say)}: {risk.reason}" for risk in plan.risks[:_MOST_LISTED])
    yield f"{len(plan.risks)} at risk; {len(plan.unscheduled)} with no slot today."


def action(one: Action) -> str:
    standing = _STANDINGS.get(one.status, one.status.capitalize())
    return f"{standing}: {one.summary} (proposal {one.ref}, {one.risk} risk){f'. {one.error}' if one.error else ''}"
