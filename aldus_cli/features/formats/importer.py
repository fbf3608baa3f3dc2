"""Storing the tasks that a file holds, as they are: no title is read again, and no two rows are merged."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from graphlib import CycleError, TopologicalSorter
from typing import Any

from aldus_cli.features.commitments import kinds
from aldus_cli.features.formats.task import Note, Task
from aldus_cli.model import recurrence, repeat_words
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.imports import Imported, Problem
from aldus_cli.model.records import Commitment, CommitmentKind, Status
from aldus_cli.model.recurrence import DATES, Series
from aldus_cli.model.text import checked, is_blank
from aldus_cli.model.times import Repeat, When, day_of, first_instant, last_instant
from aldus_cli.store import codec, imported, projects, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.workspace import Workspace


class Importer:
    def __init__(self, ws: Workspace, changes: Changes) -> None:
        self._ws, self._changes = ws, changes
        self._problems: list[Problem] = []
        self._projects: dict[str, str] = {}
        self._seen: Counter[str] = Counter()
        self._uuids: dict[str, str] = {}  # by uid and by ref
        self.digests: dict[str, str] = {}  # the new records' UUIDs, by what tells each row apart

    def bring(self, tasks: Sequence[Task], progress: Callable[[int, int], object]) -> Imported:
        before, added, known = {p.name for p in projects.load(self._ws.vault)}, [], 0
        for done, task in enumerate(tasks, 1):
            try:
                _check(task)
            except (InvalidInput, Refused) as error:
                self._problems.append(Problem(task.line, str(error)[0].lower() + str(error)[1:].rstrip(".")))
                continue
            digest = self._digest(task)
            if uuid := imported.record_for(self._ws.vault, digest, task.uid):
                known += 1
            else:
                uuid = self.digests[digest] = self._store(task)
                added.append((task, uuid))
                if task.origin:
                    self.digests[task.origin.key(uuid)] = uuid
                    # A later file has this occurrence as a row of its own, once another stands for the series.
                    self.digests |= {_digest_of(task.ref): uuid} if task.ref else {}
            self._uuids |= dict.fromkeys(filter(None, (task.ref, task.uid)), uuid)
            progress(done, len(tasks))
        self._link(added)
        new = tuple(p.name for p in projects.load(self._ws.vault) if p.name not in before)
        return self._summary([task for task, _ in added], known, new)

    def _digest(self, task: Task) -> str:
        """A row with no id is told by what ticking it off leaves alone, and by its place among its like."""
        dates = [when and str(day_of(when)) for when in (task.created, None if task.is_relative else task.deadline)]
        key = task.uid or codec.as_json([task.title, task.project, *dates])
        self._seen[key] += 1
        return _digest_of(key, self._seen[key])

    def _store(self, task: Task) -> str:
        changes, zone, now = self._changes, self._ws.zone, self._changes.now
        _mend(task, self._ws)
        created = first_instant(task.created, zone) if task.created else now
        commitment = Commitment(
            text=task.title.strip(),
            status=task.status,
            tags=_tags(task.tags),
            private=task.private,
            created_at=created,
            closed_at=None if task.is_open else first_instant(task.closed or task.created or now, zone),
            **{name: getattr(task, name) for name in (*DATES, "minutes", "importance")},
        )
        commitment = _of_its_kind(_repeating(commitment, task, self._ws), task, self._ws)
        stored = records.add(changes, commitment, source=None, project=self._project(task))
        if task.snoozed_until and task.is_open:
            records.update(changes, stored, snoozed_until=task.snoozed_until)
        for note in (note for note in task.notes if not is_blank(note.text)):
            imported.add_note(changes, stored.uuid, note.text.strip(), note.at or created)
        changes.about(stored.uuid)
        return stored.uuid

    def _project(self, task: Task) -> str | None:
        name = task.project
        if name is None or is_blank(name):
            return None
        try:
            if name not in self._projects:
                self._projects[name] = projects.ensure(self._changes, name).uuid
        except InvalidInput:
            task.doubt("project", name, "a name that a project can have")
        return self._projects.get(name)

    def _link(self, added: list[tuple[Task, str]]) -> None:
        """New records may wait on old ones but not the reverse, so a cycle can only lie among the new."""
        tasks, graph = {uuid: task for task, uuid in added}, {}
        for task, uuid in added:
            found = {name: self._find(name) for name in task.waits_on}
            graph[uuid] = {other: None for other in found.values() if other and other != uuid}
            for name in (name for name, other in found.items() if other is None):
                imported.add_note(self._changes, uuid, f"depends: {name}", self._changes.now)
        while cycle := _cycle(graph):
            del graph[cycle[1]][cycle[0]]
            self._problems.append(
                Problem(tasks[cycle[1]].line, "it closes a circle of dependencies, so one is left out", False)
            )
        for uuid, others in graph.items():
            for other in others:
                imported.add_blocker(self._changes, uuid, other)

    def _find(self, name: str) -> str | None:
        uuid = self._uuids.get(name) or imported.record_for(self._ws.vault, _digest_of(name), name)
        return uuid if uuid and imported.has_record(self._ws.vault, uuid) else None

    def _summary(self, added: list[Task], known: int, new_projects: tuple[str, ...]) -> Imported:
        today, opened = self._changes.now.date(), [task for task in added if task.is_open]
        doubts = [
            Problem(task.line, f"{doubt}, so it is kept as a note", False) for task in added for doubt in task.doubts
        ]
        return Imported(
            format="",
            added=len(added),
            open=len(opened),
            repeating=sum(task.repeat is not None for task in opened),
            snoozed=sum((task.snoozed_until or today) > today for task in opened),
            completed=sum(task.status == Status.COMPLETED for task in added),
            cancelled=sum(task.status == Status.CANCELLED for task in added),
            already_there=known,
            projects=new_projects,
            problems=(*self._problems, *doubts),
        )


def _digest_of(key: str, nth: int = 1) -> str:
    return hashlib.sha256(f"{nth} {key}".encode()).hexdigest()


def _check(task: Task) -> None:
    if is_blank(task.title):
        raise InvalidInput("It has no title.")
    texts = [task.title, task.uid, task.ref, task.project, *task.tags, *task.waits_on, *(n.text for n in task.notes)]
    for text in texts:
        if text and not (text.isascii() and len(text) < 1000) and not is_blank(text):
            checked(text, "A text in it")


def _mend(task: Task, ws: Workspace) -> None:
    """What a commitment cannot hold goes into a note."""
    start, end = task.window_start, task.window_end
    if end and (not start or last_instant(end, ws.zone) < first_instant(start, ws.zone)):
        task.keep("window end", end)
        task.window_end = None
    if task.repeat and not task.is_open:
        task.keep("repeated", repeat_words.describe(task.repeat, "en"))
        task.repeat = None


def _of_its_kind(commitment: Commitment, task: Task, ws: Workspace) -> Commitment:
    if task.kind == CommitmentKind.TASK:
        return commitment
    for note in list(task.notes) if task.kind == CommitmentKind.WAIT else ():
        if found := re.fullmatch(r"waits on (.+) until (\d{4}-\d\d-\d\d)", note.text.strip()):
            with suppress(ValueError):
                commitment = replace(commitment, waiting_on=found[1], follow_up=date.fromisoformat(found[2]))
                task.notes.remove(note)
    try:
        # The file does not say whose a wait is, so `unblock` stays open to it.
        return replace(kinds.made(ws, commitment, task.kind), theirs=False)
    except InvalidInput:
        task.notes.append(Note(f"kind: {task.kind}"))
        return commitment


def _repeating(commitment: Commitment, task: Task, ws: Workspace) -> Commitment:
    """The series starts at the row's own date, or else at the rule's first day from today."""
    if (rule := task.repeat) is None:
        return commitment
    own = commitment.deadline or commitment.window_start
    if rule.step and not rule.ends:
        rule = replace(rule, at=own.time() if isinstance(own, datetime) else rule.at or repeat_words.WAKING[0])
    if own is None or (rule.at and not isinstance(own, datetime)):
        day = own or recurrence.next_day(replace(rule, from_completion=False), ws.now().date()) or ws.now().date()
        start, end = (_here(when, ws) for when in recurrence.span(rule, day, rule.at))
        own = (end or start) if commitment.deadline else start
        window = {"window_start": start, "window_end": end if rule.at else end or start}
        placed: dict[str, Any] = {"deadline": own} if commitment.deadline else window
        commitment = replace(commitment, **placed)
    assert own
    series = Series.of({name: getattr(commitment, name) for name in DATES}, ws.zone, ws.now().date())
    # The rule is of the deadline, where there is one, and other dates keep their distance from that.
    series = series if rule.is_quota else replace(series, day=day_of(own))
    rule = _anchored(rule, rule.start or series.day)
    if not (rule.is_several_a_day or rule.ends):
        rule = replace(rule, at=own.time() if isinstance(own, datetime) else None)
    return replace(commitment, rule=rule, series=series, minutes=commitment.minutes or rule.quota_minutes)


def _anchored(rule: Repeat, first: date) -> Repeat:
    if rule.from_completion:
        return replace(rule, start=None)
    if rule.every > 1 or rule.count or rule.pattern or (rule.step and not rule.ends):
        return replace(rule, start=first)
    return repeat_words.with_named_days(replace(rule, start=None), first)


def _here(when: When | None, ws: Workspace) -> When | None:
    return when.replace(tzinfo=ws.zone) if isinstance(when, datetime) else when


def _tags(names: Sequence[str]) -> tuple[str, ...]:
    words = ("-".join(name.lstrip("#").replace(",", " ").lower().split()) for name in names)
    return tuple(dict.fromkeys(word for word in words if not is_blank(word)))


def _cycle(graph: dict[str, dict[str, None]]) -> list[str]:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []
