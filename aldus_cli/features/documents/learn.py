"""Learning a file: choose what is new, read it with no lock held, then file it in one changeset."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from aldus_cli.features.capture.capture import context_of
from aldus_cli.features.documents import known_file, passages
from aldus_cli.features.documents.document import Document
from aldus_cli.features.documents.known_file import KnownFile
from aldus_cli.features.documents.passages import Read
from aldus_cli.features.documents.transaction import FileReading, LearnTransaction, Lesson
from aldus_cli.features.llm import policy
from aldus_cli.model import records as r
from aldus_cli.model.text import checked
from aldus_cli.store import projects
from aldus_cli.store.changes import DryRun
from aldus_cli.store.inputs import Input
from aldus_cli.store.learned_files import Source
from aldus_cli.store.workspace import Feature
from aldus_cli.text.reading import Context

# Steps done, and steps in all.
Progress = Callable[[int, int], object]


class Learning(Feature):
    def sources(self) -> list[Source]:
        """The most recently learned first."""
        return known_file.sources(self._ws)

    def learn(
        self,
        file: str | Path | IO[bytes],
        *,
        name: str | None = None,
        commitments: bool = False,
        private: bool = False,
        project: str | None = None,
        encoding: str | None = None,
        offline: bool = False,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Lesson:
        ws, document = self._ws, Document.of(file, name, encoding)
        with ws.vault.snapshot():
            known, context = KnownFile(ws, document), context_of(ws, Input("", ws.now(), r.Actor.IMPORT))
            has_model = policy.load(ws.vault).is_on
        reading = FileReading(
            document,
            context,
            commitments=commitments or document.kind != "chat",
            private=private or known.is_private,
            project=known.project if project is None else _project(project, context),
        )
        self._read(reading, known, progress or (lambda *_: None), model=has_model and not (offline or dry_run))
        if not dry_run:
            with ws.change("learned") as changes:
                return replace(LearnTransaction(ws, changes, reading).run(), encoding=document.encoding)
        lesson = self._rehearse(reading)
        unsent = [ws.voice()("A dry run sends nothing, so this is the offline reading.")] * (has_model and not offline)
        # No id that a note names will exist.
        notes = [note for note in lesson.notes if "aldus memory confirm" not in note]
        return replace(lesson, notes=(*notes, *unsent), encoding=document.encoding)

    def _read(self, reading: FileReading, known: KnownFile, progress: Progress, *, model: bool) -> None:
        is_due = partial(known.is_due, commitments=reading.commitments, model=model)
        due = list(passages.to_read(reading.document.blocks, is_due))
        if model and due:
            from aldus_cli.features.documents.model_reader import ModelReader

            reading.model_reader = ModelReader(self._ws, reading.context, private=reading.private)
            due = [piece for passage in due for piece in reading.model_reader.fitting(passage)]
        done, total = 0, len(due) * (2 if reading.model_reader else 1)

        def advance(steps: int) -> None:
            nonlocal done
            progress(done := done + steps, total)

        remembered = {name for one in known.findings if one.type == r.RecordType.MEMORY for name in one.sentences}
        for passage in due:
            hidden = [one.span for one in passage.sentences if one.digest in remembered]
            reading.reads.append(Read(passage, passages.read_offline(passage, reading.context), hidden))
            advance(1)
        if reading.model_reader:
            reading.model_reader.read(reading.reads, advance)

    def _rehearse(self, reading: FileReading) -> Lesson:
        try:
            with self._ws.change("learned") as changes:
                lesson = LearnTransaction(self._ws, changes, reading).run()
                raise DryRun
        except DryRun:
            return replace(
                lesson,
                dry_run=True,
                decisions=tuple(replace(one, id=None, input_id=None) for one in lesson.decisions),
                memories=tuple(replace(one, id=None, input_id=None) for one in lesson.memories),
                questions=tuple(replace(one, id=None) for one in lesson.questions),
            )


def _project(name: str, context: Context) -> str:
    name = checked(name, "The project's name").strip().removeprefix("+")
    known = projects.find(context.projects, name)
    return known.name if known else name
