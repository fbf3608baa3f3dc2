"""Filing a second reading of an input over the first. Ids stay, and so does whatever anyone has touched since."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from aldus_cli.features.capture import unclear_times
from aldus_cli.features.capture.capture import context_of
from aldus_cli.features.capture.earlier_records import EarlierRecords
from aldus_cli.features.capture.filing import Filing, R
from aldus_cli.model import records as r
from aldus_cli.model.recurrence import DATES
from aldus_cli.store import inputs, links, projects, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.inputs import Input
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import reader
from aldus_cli.text.reader.marks import find_prefix
from aldus_cli.text.reading import Context, Part, Reading
from aldus_cli.text.sameness import likeness, says_no_more

Span = tuple[int, int]

_TIMING = (*DATES, "rule", "series", "offset", "anchor")
_FRAME = ("alarms", "travel", "travel_back", "zone")


class Untouched(NamedTuple):
    """A record that is still exactly as the offline reader filed it."""

    record: r.Record
    span: Span
    evidence: str


class FiledRecords:
    """What has become of an input's records."""

    def __init__(self, ws: Workspace, source: Input) -> None:
        cited = inputs.citations(ws.vault, source)
        own = [one for one in cited if not one.is_derived]
        self.filed_in: int | None = min((one.filed_in for one in cited if one.filed_in), default=None)
        self.was_revised = any(one.filed_in not in (None, self.filed_in) for one in cited)
        self.memory_spans: list[Span] = sorted({one.span for one in own if one.was_a_memory or one.type == "memory"})
        prefix = find_prefix(source.text)
        self.stated_type = source.stated_type or (prefix.type if prefix and len(own) == 1 else None)
        # A type that the user stated or taught is their word too.
        ruled = [part.span for part in reader.read(source.text, context_of(ws, source)).parts if part.taught]
        ruled += [one.span for one in own if not self.stated_type and _has_a_prefix(source.text, one.span)]
        self.untouched: list[Untouched] = []
        self.fixed: list[Span] = []
        for one in own:
            is_untouched = one.role == "source" and one.filed_in and one.changed_in == one.filed_in
            is_free = is_untouched and not one.is_built_on and one.type != "memory" and one.span not in ruled
            if record := records.by_uuid(ws, one.record) if is_free and one.span[1] > one.span[0] else None:
                self.untouched.append(Untouched(record, one.span, one.evidence))
            else:
                self.fixed.append(one.span)
        self.is_worth_reading = not self.was_revised and bool(
            self.untouched or (own and len(self.memory_spans) == len(own))
        )

    def is_free(self, span: Span) -> bool:
        """Whether those words have neither been acted on nor become a record that someone has touched."""
        return not any(_overlap(span, fixed) for fixed in self.fixed)


class Revision(Filing):
    def __init__(
        self, ws: Workspace, source: Input, context: Context, changes: Changes, filed_records: FiledRecords
    ) -> None:
        super().__init__(ws, replace(source, actor=r.Actor.MODEL), context, changes)
        self._writes, self._filed_records = changes, filed_records
        self._over: Untouched | None = None  # the record that the part being filed takes the place of
        self._touched: list[int] = []
        self._spans: list[Span] = []

    def revise(self, reading: Reading) -> list[r.Record]:
        """Returns the records that it made or changed. One that the reading leaves out stays."""
        untouched = self._filed_records.untouched
        parts = [part for part in reading.parts if self._filed_records.is_free(part.span)]
        pairs, self._spans = _paired(parts, untouched), [part.span for part in parts]
        earlier = EarlierRecords(self._ws, parts, apart_from={one.record.id for one in untouched})
        for place, part in enumerate(parts):
            self._over = pairs.get(place)
            around = self._over or next((one for one in untouched if _overlap(one.span, part.span)), None)
            if self._over and self._over.record.type == part.type == r.RecordType.DECISION:
                # Its memory has been proposed already.
                self._add(self._draft(_inheriting(part, around)), part)
            else:
                self._file(_inheriting(part, around), earlier)
        for one in untouched:
            if one not in pairs.values() and any(_absorbs(parts[place], one) for place in pairs):
                records.remove(self._writes, one.record)
                links.withdraw_proposals(self._ws, self._writes, one.record)
        return [records.get(self._ws, number) for number in dict.fromkeys(self._touched)]

    def took_as_news(self, span: Span, commitment: r.Commitment, *, has_run: bool) -> None:
        """The gate has those words now, so what was asked about them is answered. Once it has run, they are spent."""
        own = self._filed_records.untouched
        for one in (one for one in own if _overlap(one.span, span) * 2 > one.span[1] - one.span[0]):
            self._answer(one.record, commitment)
            if has_run and one.record.id not in self._touched and records.by_uuid(self._ws, one.record.uuid):
                records.remove(self._writes, one.record)
                links.withdraw_proposals(self._ws, self._writes, one.record)
        if has_run:
            self._cite(commitment, Part(r.RecordType.THOUGHT, "", span), "update")

    def _answer(self, *about: r.Record, kinds: Collection[str] | None = None) -> None:
        for asked in records.find(self._ws, r.Question, input=self._source.uuid, answer=None):
            if asked.about in (one.id for one in about) and (kinds is None or asked.kind in kinds):
                records.update(self._writes, asked, answer=self._ws.voice()("Answered by the language model"))

    def _add(self, record: R, part: Part, *, mention: bool = True) -> R:
        if isinstance(record, r.Question) and self._is_asked(record):
            return record
        if self._over is None or not mention:
            record = super()._add(record, part, mention=mention)
            self._touched.append(record.id or 0)
            return record
        return cast(R, self._overwrite(self._over, record, part))

    def _overwrite(self, over: Untouched, new: r.Record, part: Part) -> r.Record:
        changes, old = self._writes, over.record
        if isinstance(old, r.Commitment) and isinstance(new, r.Commitment):
            # A model that names no date has not said that there is none, unless it has split the text up.
            is_whole = _overlap(over.span, part.span) * 2 > over.span[1] - over.span[0] and not self._is_split(over)
            kept = _TIMING if is_whole and not any(getattr(new, name) for name in _TIMING) else ()
            new = replace(
                new, minutes=new.minutes or (old.minutes if is_whole else None), **{n: getattr(old, n) for n in kept}
            )
            # A task is what is left when no other kind was seen, so only that gives way.
            held = () if old.kind == r.CommitmentKind.TASK else ("kind", "waiting_on", "follow_up")
            new = replace(new, **{name: getattr(old, name) for name in (*held, "snoozed_until")})
            new = replace(new, **{name: getattr(new, name) or getattr(old, name) for name in _FRAME if is_whole})
            if any(getattr(new, name) and not getattr(old, name) for name in _TIMING):
                self._answer(old, kinds=("date", unclear_times.KIND))
            new = replace(new, importance=old.importance) if is_whole and new.importance == r.NORMAL_IMPORTANCE else new
        if old.type == new.type == r.RecordType.THOUGHT and not self._is_split(over):
            new = replace(old, project=new.project)
        before = changes.count
        project = projects.ensure(changes, new.project).uuid if new.project else None
        records.rewrite(changes, old, new, project=project)
        if old.type != new.type:
            links.withdraw_proposals(self._ws, changes, old)
        if changes.count != before:
            inputs.cite_anew(changes, over.evidence, self._source, part.span)
            changes.about(old.uuid)
            self._touched.append(old.id or 0)
        return replace(new, id=old.id, uuid=old.uuid)

    def _is_split(self, over: Untouched) -> bool:
        return sum(bool(_overlap(over.span, span)) for span in self._spans) > 1

    def _is_asked(self, question: r.Question) -> bool:
        asked = records.find(self._ws, r.Question, kind=question.kind, input=self._source.uuid)
        return any(one.about == question.about for one in asked)


def _has_a_prefix(text: str, span: Span) -> bool:
    return find_prefix(text, text.rfind("\n", 0, span[0]) + 1) is not None


def _overlap(one: Span, other: Span) -> int:
    return max(min(one[1], other[1]) - max(one[0], other[0]), 0)


def _paired(parts: Sequence[Part], untouched: Sequence[Untouched]) -> dict[int, Untouched]:
    """By a part's place, the record that it is another reading of. The closest pairs are made first."""
    scored = []
    for number, one in enumerate(untouched):
        shares = [_overlap(part.span, one.span) / max(one.span[1] - one.span[0], 1) for part in parts]
        # A long note of which a model has picked out one line is still a note.
        if one.record.type != r.RecordType.THOUGHT or sum(shares) >= 0.5:
            scored += [
                (share + likeness(part.text, one.record.text) + (part.type == one.record.type), place, number)
                for place, (part, share) in enumerate(zip(parts, shares, strict=True))
                if share
            ]
    pairs: dict[int, Untouched] = {}
    for _, place, number in sorted(scored, key=lambda entry: -entry[0]):
        if place not in pairs and untouched[number] not in pairs.values():
            pairs[place] = untouched[number]
    return pairs


def _inheriting(part: Part, around: Untouched | None) -> Part:
    """A mark or a folder may have given the whole sentence its project and tags."""
    if around is None:
        return part
    return part._replace(project=around.record.project or part.project, tags=around.record.tags or part.tags)


def _absorbs(part: Part, one: Untouched) -> bool:
    """Whether the reader had split off something that this part now says in full."""
    is_inside = part.span[0] <= one.span[0] and one.span[1] <= part.span[1] + 1
    is_dated = isinstance(one.record, r.Commitment) and any(getattr(one.record, name) for name in _TIMING)
    return is_inside and not is_dated and says_no_more(one.record.text, f"{part.text} {part.reason or ''}")
