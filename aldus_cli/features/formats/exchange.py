"""Moving in and moving out."""

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING

from aldus_cli.features.formats.task import Task
from aldus_cli.features.planner.results import Day
from aldus_cli.features.records.records import Records
from aldus_cli.model import records as r
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.imports import Imported, Problem
from aldus_cli.model.text import excerpt
from aldus_cli.store import imported
from aldus_cli.store.changes import DryRun
from aldus_cli.store.files import atomic_file
from aldus_cli.store.workspace import Feature, Workspace

if TYPE_CHECKING:
    from aldus_cli.features.formats.json_reader import Reader

IMPORTS = ("taskwarrior", "todotxt", "todoist", "csv", "markdown", "ical", "json")
EXPORTS = ("json", "csv", "markdown", "todotxt", "taskwarrior", "ical", "zip")
_SPELLINGS = {"todo.txt": "todotxt", "todo-txt": "todotxt", "todo": "todotxt", "txt": "todotxt", "md": "markdown"}
_SPELLINGS |= {"ics": "ical", "icalendar": "ical", "vtodo": "ical", "aldus": "json", "tw": "taskwarrior", "tsv": "csv"}
_ONLY_COMMITMENTS = ("todotxt", "taskwarrior", "ical")

Progress = Callable[[int, int], object]


def format_named(name: str, formats: tuple[str, ...]) -> str:
    if (found := _SPELLINGS.get(name.strip().lower(), name.strip().lower())) not in formats:
        what = "an import" if formats is IMPORTS else "an export"
        raise InvalidInput(f"“{excerpt(name)}” is not {what} format. Choose from: {', '.join(formats)}.")
    return found


def _format_for(file: Path | None) -> str:
    """By the file's ending, and JSON where that says nothing."""
    with suppress(InvalidInput):
        return format_named(file.suffix[1:] if file else "", EXPORTS)
    return "json"


class Exchange(Feature):
    def __init__(self, workspace: Workspace, today: Callable[[], Day]) -> None:
        super().__init__(workspace)
        self._today = today

    def import_file(
        self,
        file: str | Path | IO[bytes],
        format: str | None = None,
        *,
        dry_run: bool = False,
        date_order: str | None = None,
        project: str | None = None,
        encoding: str | None = None,
        despite_purge: bool = False,
        any_size: bool = False,
        progress: Progress = lambda done, total: None,
    ) -> Imported:
        """One changeset. `project` is for rows that name none, and `date_order` for dates that leave it open."""
        from aldus_cli.features.formats import detection, files

        stated = format and format_named(format, IMPORTS)
        with files.opened(file, any_size=any_size) as source:
            name, stream = source.name, source.as_large_export(stated, encoding)
            text, read_as = ("", None) if stream else source.text(encoding)
            format = "json" if stream else stated or detection.detect(text, name)
            if format == "json":
                from aldus_cli.features.formats.json_reader import Reader

                export = Reader(stream or io.StringIO(text), name, any_size=any_size)
                return replace(self._import_our_own(export, dry_run, despite_purge, progress), encoding=read_as)
        files.check(text, name, format, any_size=any_size)
        from aldus_cli.features.formats.values import Values

        reader = import_module(f"{__package__}.{format}").read
        values = Values(self._ws.now(), self._ws.settings.conventions, date_order)
        # Todoist's project is the file's name, which the user's word overrules.
        rows = files.mostly_readable(reader(text, values, "" if project else name), name, format)
        if not rows:
            raise InvalidInput(
                f"{name} holds no tasks, read as {format}. If it is something else, name that with --format."
            )
        tasks = [replace(row, project=row.project or project) for row in rows if isinstance(row, Task)]
        done = self._applied(lambda: self._bring(tasks, progress), dry_run=dry_run)
        problems = sorted(
            [*(row for row in rows if isinstance(row, Problem)), *done.problems], key=lambda one: one.line
        )
        return replace(done, format=format, encoding=read_as, problems=tuple(problems))

    def content(self, format: str, *terms: str, type: str | None = None) -> bytes:
        """Everything, closed records included, or what a filter of `list` and a type leave of that."""
        content = io.BytesIO()
        self.send(content.write, format, *terms, type=type)
        return content.getvalue()

    def send(self, write: Callable[[bytes], object], format: str, *terms: str, type: str | None = None) -> None:
        """As `content`, but handed to `write`. JSON comes in pieces of whole characters, and is never held."""
        from aldus_cli.features.formats import exporter

        format = format_named(format, EXPORTS)
        if format in _ONLY_COMMITMENTS and type and r.stated_type(type) != r.RecordType.COMMITMENT:
            raise InvalidInput(f"{format} holds only commitments. For a {type}, use json, csv or markdown.")
        day = self._today() if format == "ical" else None
        with self._ws.vault.snapshot():
            exporter.send(self._ws, format, self.chosen(*terms, type=type), day.timeline if day else (), write)

    def chosen(self, *terms: str, type: str | None = None) -> list[r.Record] | None:
        """None stands for the whole vault."""
        if not terms and not type:
            return None
        kinds = [r.stated_type(type)] if type else [kind for kind in r.RecordType if kind != r.RecordType.QUESTION]
        records = Records(self._ws, lambda **_: None)
        found = (one for kind in kinds for one in records.find(*terms, type=kind, all=True))
        return sorted(found, key=lambda one: one.id or 0)

    def export_file(
        self, file: str | Path, format: str | None = None, *terms: str, type: str | None = None, force: bool = False
    ) -> Path:
        """Atomically, and with mode 0600. It is not encrypted."""
        path = Path(file)
        _check_target(path, self._ws.settings.data_dir, force=force)
        with atomic_file(path) as draft:
            self.send(draft.write, format or _format_for(path), *terms, type=type)
            _check_target(path, self._ws.settings.data_dir, force=force)
        return path

    def _bring(self, tasks: list[Task], progress: Progress) -> Imported:
        from aldus_cli.features.formats.importer import Importer

        with self._ws.change("imported", r.Actor.IMPORT) as changes:
            importer = Importer(self._ws, changes)
            done = importer.bring(tasks, progress)
        imported.add(self._ws.vault, importer.digests, changes.number)
        return replace(done, changeset=changes.number)

    def _import_our_own(self, export: "Reader", dry_run: bool, despite_purge: bool, progress: Progress) -> Imported:
        from aldus_cli.store import credential_screening
        from aldus_cli.store.exports import merge, scratch_vault

        ws = self._ws
        with scratch_vault.staged(ws, export.parts(), _try_out, despite_purge=despite_purge) as (staged, held_back):
            notes = scratch_vault.disarm(staged, ws.now())
            # The changeset's own transaction is the only one: a savepoint would keep each changed page in memory.
            with (
                suppress(DryRun),
                ws.vault.roomy(scratch_vault.CACHE_MIB),
                ws.change("imported", r.Actor.IMPORT) as changes,
            ):
                if is_new := scratch_vault.is_new(ws.vault):
                    done = replace(scratch_vault.adopt(ws, staged, progress), notes=tuple(notes))
                else:
                    done = merge.Merge(ws, changes, staged).run(progress)
                if dry_run:
                    raise DryRun
        if is_new and not dry_run:
            credential_screening.screen(ws)
            done = replace(done, notes=(*done.notes, *credential_screening.notice(ws)))
        return replace(done, dry_run=dry_run, held_back=held_back, changeset=None if dry_run else changes.number)

    def _applied(self, work: Callable[[], Imported], *, dry_run: bool) -> Imported:
        """A dry run does all of it and rolls back, so it cannot differ from the real thing."""
        with suppress(DryRun), self._ws.vault.roomy(), self._ws.vault.transaction():
            done = work()
            if dry_run:
                raise DryRun
        return replace(done, dry_run=True, changeset=None) if dry_run else done


def _try_out(ws: Workspace) -> None:
    from aldus_cli.features.gate.actions import action_of
    from aldus_cli.features.records.history import History
    from aldus_cli.store import actions

    for stored in actions.every(ws):
        action_of(ws, stored)
    History(ws).log(limit=50)


def _check_target(file: Path, vault_folder: Path, *, force: bool) -> None:
    if file.resolve().parent == vault_folder.resolve() and file.resolve().name.startswith(("vault.", "config.toml")):
        raise Refused(f"{file} is a name that the vault uses. Choose another.")
    if file.exists() and not file.is_file():
        raise Refused(f"{file} is not a regular file. Name a file, or leave out -o to write to stdout.")
    if (file.exists() or file.is_symlink()) and not force:
        raise Refused(f"{file} exists. Add --force to replace it.")
