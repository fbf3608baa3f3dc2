"""Filing: the only step that turns a reading into records."""

from dataclasses import replace

from aldus_cli.core.capture.inputs import Input
from aldus_cli.core.capture.receipt import Filed
from aldus_cli.core.domain import records as r
from aldus_cli.core.language import repeats
from aldus_cli.core.language.reading import Part, Reading
from aldus_cli.core.records import projects, store
from aldus_cli.core.vault import codec
from aldus_cli.core.vault import models as m
from aldus_cli.core.vault.changes import Changes
from aldus_cli.core.workspace import Workspace


class Filing:
    """With no `changes` it is a dry run: it decides the same and writes nothing."""

    def __init__(self, ws: Workspace, source: Input, changes: Changes | None) -> None:
        self._ws = ws
        self._source = source
        self._changes = changes
        self._filed = Filed([], [], [])

    def file(self, reading: Reading) -> Filed:
        for part in reading.parts:
            record = self._record(part)
            if earlier := self._earlier(record):
                self._cite(earlier, part, "repeat")
            else:
                self._cite(self._add(record), part, "source")
        return self._filed

    def _earlier(self, record: r.Record) -> r.Record | None:
        def times(of: r.Record) -> list[object]:
            return [codec.stored(getattr(of, name, None)) for name in ("deadline", "window_start", "window_end")]

        same = store.load(self._ws, type(record), m.Record.text == record.text)
        return next((other for other in same if other.is_open and times(other) == times(record)), None)

    def _record(self, part: Part) -> r.Record:
        record: r.Record = r.Thought(text=part.text, kind=part.thought_kind)
        if part.type == r.RecordType.COMMITMENT:
            record = r.Commitment(text=part.text, importance=part.importance)
            if timing := part.timing:
                record = replace(
                    record,
                    **{name: getattr(timing, name) for name in ("deadline", "window_start", "window_end", "minutes")},
                    rule=timing.repeat,
                    repeat=repeats.describe(timing.repeat, self._ws.settings.language) if timing.repeat else None,
                )
            record = store.with_status(record, self._ws, self._ws.now())
        elif part.type == r.RecordType.DECISION:
            record = r.Decision(text=part.text, reason=part.reason, decided_at=self._source.at)
        elif part.type == r.RecordType.MEMORY:
            record = r.Memory(
                text=part.text,
                kind=part.memory_kind,
                state=r.MemoryState.ACTIVE,
                evidence=self._source.text[slice(*part.span)],
                confidence=part.confidence,
                importance=0.8,
                why="you stated it",
            )
        source = self._source
        return replace(record, input_id=source.number, private=source.private, created_at=source.at)

    def _add(self, record: r.Record) -> r.Record:
        if self._changes is None:
            return record
        project = projects.ensure(self._changes, record.project).uuid if record.project else None
        return store.add(self._changes, record, source=self._source.uuid, project=project)

    def _cite(self, record: r.Record, part: Part, role: str) -> None:
        getattr(self._filed, role).append(record)
        if self._changes:
            quote = self._source.text[slice(*part.span)]
            self._changes.about(record.uuid)
            self._changes.insert(
                m.Evidence, record=record.uuid, input=self._source.uuid, role=role, quote=quote, position=part.span[0]
            )
