"""The earlier record that a part repeats, and the earlier decision that it seems to take back.

Whether a decision does replace another is the user's to say.
"""

import re
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from aldus_cli.model import records as r
from aldus_cli.model.records import Decision, DecisionState
from aldus_cli.model.times import When, day_of
from aldus_cli.store import records
from aldus_cli.store.criteria import Holding, Not, Span
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.reading import Part
from aldus_cli.text.sameness import fingerprint, gist, is_rewording, probes, topics

_MOST_PROBES = 20

_TURNS = re.compile(
    r"\b(?:instead|rather than|after all|no longer|any ?more|changed? (?:my|our) minds?|change of plan|second thoughts?"
    r"|switch\w*|revers\w+|revert\w*|back to|scrap\w*|drop\w*|not going to|won['’]t)\b|改[为用成回]|不再|换成|放弃",
    re.IGNORECASE,
)
_OF_ANY_DECISION = {"decision", "going", "use", "using", "决定"}
_LEAST_SHARED = 2


class EarlierRecords:
    """Each type's candidates are fetched once for a whole reading, so a long list files in linear time."""

    def __init__(self, ws: Workspace, parts: Sequence[Part], apart_from: Collection[int | None] = ()) -> None:
        self._apart_from = apart_from
        self._ws = ws
        self._parts = parts
        self._known: dict[r.RecordType, dict[object, list[r.Record]]] = {}

    def repeated_by(self, record: r.Record) -> r.Record | None:
        alike = self._of_type(record).get(_key(record), [])
        return next((earlier for earlier in alike[-50:] if _repeats(record, earlier)), None)

    def add(self, record: r.Record) -> None:
        if record.type in self._known:
            self._known[record.type].setdefault(_key(record), []).append(record)

    def _of_type(self, new: r.Record) -> dict[object, list[r.Record]]:
        kind = new.type
        if kind not in self._known:
            self._known[kind] = {}
            sets = [probes(part.text) for part in self._parts] if len(self._parts) <= _MOST_PROBES else []
            audience = self._ws.audience()
            for record in _candidates(self._ws, new, Holding(*sets)):
                if record.is_open and record.id not in self._apart_from and audience.allows(record):
                    self.add(record)
        return self._known[kind]


def _candidates(ws: Workspace, new: r.Record, text: Holding) -> Sequence[r.Record]:
    if isinstance(new, r.Commitment):
        return records.open_commitments(ws, text=text)
    text = Holding(*(pieces[:1] for pieces in text.sets))
    if isinstance(new, r.Thought) and new.created_at:
        # Only a thought of the same day can be repeated, so the years before it are not read.
        around = Span(new.created_at - timedelta(days=2), new.created_at + timedelta(days=2))
        return records.find(ws, r.Thought, text=text, created_at=around)
    return records.find(ws, type(new), text=text)


def _key(record: r.Record) -> object:
    # Only work is matched when reworded. In a thought or a decision, a small word can be the point.
    return fingerprint(record.text) if isinstance(record, r.Commitment) else " ".join(record.text.casefold().split())


def _repeats(new: r.Record, earlier: r.Record) -> bool:
    if new.project and earlier.project not in (None, new.project):
        return False
    if isinstance(new, r.Commitment) and isinstance(earlier, r.Commitment):
        if new.parent not in (None, earlier.parent) or not set(new.alarms) <= set(earlier.alarms):
            return False
        return is_rewording(new.title, earlier.title) and _adds_no_time(new, earlier)
    if isinstance(new, r.Decision) and isinstance(earlier, r.Decision):
        return new.reason in (None, earlier.reason)
    # "Slept badly" on another day is another observation.
    same_day = bool(new.created_at and earlier.created_at and new.created_at.date() == earlier.created_at.date())
    return same_day or not isinstance(new, r.Thought)


def _adds_no_time(new: r.Commitment, earlier: r.Commitment) -> bool:
    if new.minutes not in (None, earlier.minutes) or new.kind not in (r.CommitmentKind.TASK, earlier.kind):
        return False
    if any(getattr(new, name) and not getattr(earlier, name) for name in ("waiting_on", "snoozed_until", "blocked_by")):
        return False
    if new.rule:
        return new.repeat == earlier.repeat
    known = (earlier.deadline, earlier.window_start, earlier.window_end)
    return all(
        any(_within(when, other) for other in known)
        for when in (new.deadline, new.window_start, new.window_end)
        if when
    )


def _within(new: When, earlier: When | None) -> bool:
    if earlier is None:
        return False
    return new == earlier if isinstance(new, datetime) else new == day_of(earlier)


def taken_back_by(ws: Workspace, new: Decision) -> Decision | None:
    if not _TURNS.search(new.text):
        return None
    own = topics(new.text).keys() - _OF_ANY_DECISION
    active = records.find(ws, Decision, state=DecisionState.ACTIVE, id=Not(new.id))
    earlier = (old for old in reversed(active) if old.input_id != new.input_id)
    shared = [(len(own & {*topics(old.text), *gist(old.text).verbs}), old) for old in earlier]
    count, likeliest = max(shared, key=lambda pair: pair[0], default=(0, None))
    return likeliest if count >= _LEAST_SHARED else None
