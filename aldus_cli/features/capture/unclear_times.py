"""The questions about a time that was left unread or may be counted from several things, and their answers."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from aldus_cli.features.capture.life import VaultLife
from aldus_cli.features.records import edits
from aldus_cli.model.edits import Edit
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import OCCASIONS, Commitment, CommitmentKind, Question, Record, RecordType
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import Role
from aldus_cli.store import inputs, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.dates import find_times, read_minutes, read_repeat, read_when
from aldus_cli.text.dates.timing import Anchor, Surplus
from aldus_cli.text.reader import titles
from aldus_cli.text.reader.dating import dating
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Context, Life, Meeting, Open, Part
from aldus_cli.text.voice import Voice

KIND = "time"
_MOST_RIVALS = 6


def asking(record: Record, part: Part, say: Voice) -> tuple[str, dict[str, str]] | None:
    """The question, and each answer's value with its label."""
    title, timing, leave = excerpt(record.text), part.timing, {no_time(record, part): say("Leave it as it is")}
    if timing and timing.rivals:
        # A commitment's title stays out of it, since that may be private, or be forgotten later.
        names = {one: f"#{one.id}" if one.id else excerpt(one.title) for one in timing.rivals[:_MOST_RIVALS]}
        labels = {_key(one): f"{name}, {say.when(one.start)}" for one, name in names.items()}
        return say("Which one is “{title}” timed from?", title=title), labels | leave
    if timing and timing.unread:
        words = excerpt(timing.unread)
        return say("“{words}” was not read as a time. When is “{title}”?", words=words, title=title), leave
    return None


def no_time(record: Record, part: Part) -> str:
    """The value of the last answer. It also holds the kind that the record could not have without a time."""
    is_put_off = isinstance(record, Commitment) and part.kind in OCCASIONS and record.kind != part.kind
    return f"none {part.kind}" if is_put_off else "none"


def restore_kind(ws: Workspace, changes: Changes, asked: Question, record: Record) -> None:
    """It stays a task if the answer only says roughly when, or gives no end to time away."""
    kind, [timed] = asked.values[-1].partition(" ")[2], records.fresh(ws, [record])
    if not (kind and isinstance(timed, Commitment) and timed.kind == CommitmentKind.TASK):
        return
    start, end = timed.window_start, timed.window_end
    is_exact = start and (isinstance(start, datetime) or end in (None, start))
    if is_exact or kind == CommitmentKind.AWAY:
        with suppress(InvalidInput):
            edits.apply(ws, changes, timed, Edit(kind=kind))


def _key(anchor: Anchor) -> str:
    return f"#{anchor.id}" if anchor.id else f"@{anchor.start.isoformat()} {anchor.title}"


class _Chosen(Life):
    """A life that holds nothing else."""

    def __init__(self, life: Life, key: str) -> None:
        self._life, self._key = life, key

    def work_like(self, text: str) -> Sequence[Open]:
        return [one for one in self._life.work_like(text) if f"#{one.id}" == self._key]

    def set_for(self, first: date, last: date) -> Sequence[Open]:
        return ()

    def meetings(self) -> Sequence[Meeting]:
        found = self._life.meetings()
        uids = {one.uid for one in found if _key(Anchor(one.title, one.start, one.end)) == self._key}
        return [one for one in found if one.uid in uids]


def settle(ws: Workspace, changes: Changes, record: Record, choice: str) -> Record:
    """`choice` is the value of an option, or a time in any words that a capture takes."""
    source, quote = inputs.behind(ws, record)
    is_anchor = choice.startswith(("#", "@"))
    life = _Chosen(VaultLife(ws, ws.now()), choice) if is_anchor else Life()
    context = Context(source.at, ws.settings.conventions, stated_type=RecordType.COMMITMENT, life=life)
    titled = Passage.of(record.text, 0, len(record.text), context)
    if not is_anchor:
        meant = [one for one in titled.times if isinstance(one, Surplus) or one.role != Role.SUBJECT]
        edits.apply(ws, changes, record, Edit(**_typed(ws, choice, quote), title=titles.bare(titled, meant) or None))
        return record
    timing, cut = dating(titled, (), context)
    if not (timing and timing.offset):
        raise InvalidInput(f"“{excerpt(choice)}” is no longer there to count from. Answer with a time.")
    dates = {name: getattr(timing, name) for name in timing.offset.fields}
    records.update(changes, record, **dates, anchor=timing.anchor and timing.anchor.id, offset=timing.offset)
    edits.apply(ws, changes, records.fresh(ws, [record])[0], Edit(title=titles.bare(titled, cut) or None))
    return record


def _typed(ws: Workspace, choice: str, quote: str) -> dict[str, Any]:
    now, conventions = ws.now(), ws.settings.conventions
    said = find_times(choice, now, conventions)
    if any(one.repeat for one in said) and read_repeat(choice, now, conventions):
        return {"repeat": choice}
    if [one.role for one in said] == [Role.DURATION] and read_minutes(choice):
        return {"minutes": choice}
    if not (when := read_when(choice, now, conventions)):
        raise InvalidInput(f"“{excerpt(choice)}” is not a time. Try “friday 3pm”, “by 12 May” or “every monday”.")
    was_due = not when.open_ended and {one.role for one in find_times(quote, now, conventions)} == {Role.DEADLINE}
    return {"deadline" if when.role == Role.DEADLINE or was_due else "window": choice}
