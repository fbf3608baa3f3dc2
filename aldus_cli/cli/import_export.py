"""import and export."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family, option
from aldus_cli.cli.output import Line, wrapped
from aldus_cli.cli.prompts import has_terminal, opened, progress_bar
from aldus_cli.features.formats.exchange import EXPORTS, IMPORTS, format_named
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.imports import Difference, Imported
from aldus_cli.model.records import TIME_FIELDS

app = family()

_MOST_PROBLEMS, _MOST_PROJECTS, _MOST_DIFFERENCES = 30, 8, 20


@app.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="With -, from stdin.", show_default=False)],
    file_format: Annotated[str | None, option("--format", "FORMAT", f"{', '.join(IMPORTS)}. It is detected.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be imported, and keep nothing.")] = False,
    date_order: Annotated[
        str | None, option("--date-order", "ORDER", "dmy or mdy, if the file leaves it open.")
    ] = None,
    project: Annotated[str | None, option("--project", "NAME", "For rows that name none.")] = None,
    encoding: Annotated[str | None, option("--encoding", "NAME", "Such as cp1251. It is detected.")] = None,
    despite_purge: Annotated[bool, typer.Option("--despite-purge", help="Bring back what was purged.")] = False,
    any_size: Annotated[bool, typer.Option("--any-size", help="Read another tool's file past the limits.")] = False,
    as_json: Json = False,
) -> None:
    """Bring in tasks from another tool, or an export of Aldus's. Doing it again adds nothing.

    It exits 1 if a row had to be left out. The others are imported all the same.

    \b
    task export | aldus import -
    aldus import todo.txt --dry-run
    aldus import tasks.csv --date-order dmy
    """
    with opened() as aldus, progress_bar("Importing") as progress:
        done = aldus.exchange.import_file(
            sys.stdin.buffer if str(file) == "-" else file,
            file_format,
            dry_run=dry_run,
            date_order=date_order,
            encoding=encoding,
            project=project,
            despite_purge=despite_purge,
            any_size=any_size,
            progress=progress,
        )
    for problem in done.problems[:_MOST_PROBLEMS]:
        output.notice(f"Line {problem.line}{' is left out' * problem.skipped}: {problem.cause}.")
    if len(done.problems) > _MOST_PROBLEMS:
        output.notice(f"And {len(done.problems) - _MOST_PROBLEMS} more, which --json lists.")
    output.report(as_json, done, lambda: _summary(done))
    raise typer.Exit(int(any(problem.skipped for problem in done.problems)))


@app.command()
def export(
    terms: Annotated[list[str] | None, typer.Argument(metavar="[FILTER]...", help="As for `list`.")] = None,
    file_format: Annotated[
        str | None, option("--format", "FORMAT", f"{', '.join(EXPORTS)}. By FILE's ending, or else json.")
    ] = None,
    file: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Instead of stdout.")] = None,
    kind: Annotated[str | None, option("--type", "TYPE", "Only commitments, thoughts, decisions or memories.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    as_json: Json = False,
) -> None:
    """Write out everything, or what a filter leaves of it. It is not encrypted.

    \b
    aldus export -o aldus.json
    aldus export +house status:open --format markdown
    aldus export --format taskwarrior | task import
    """
    chosen, to_file = file_format and format_named(file_format, EXPORTS), file is not None and str(file) != "-"
    if chosen == "zip" and not to_file and sys.stdout.isatty():
        raise InvalidInput("A zip is not for a terminal. Name a file with -o.")
    # Under cron, an empty vault's export would take the place of a good one.
    with opened(create=has_terminal() or not to_file) as aldus:
        if file and to_file:
            aldus.exchange.export_file(file, chosen, *terms or (), type=kind, force=force)
            output.notice(f"Wrote {file}. It is not encrypted.")
            output.report(as_json, {"file": str(file)}, list)
        elif chosen in (None, "json"):
            aldus.exchange.send(_write_json, "json", *terms or (), type=kind)
        else:
            aldus.exchange.send(output.write_file, chosen or "", *terms or (), type=kind)


def _write_json(piece: bytes) -> None:
    output.write(output.escaped_json(piece.decode()))


def _summary(done: Imported) -> Iterator[Line]:
    within = ", ".join(f"{n} {what}" for n, what in ((done.repeating, "repeating"), (done.snoozed, "snoozed")) if n)
    others = done.added - done.open - done.completed - done.cancelled
    counts = [(done.open, f"open{f' ({within})' if within else ''}"), (done.completed, "completed")]
    counts += [(done.cancelled, "cancelled"), (others, "of other types")]
    parts = ", ".join(f"{count:,} {what}" for count, what in counts if count)
    verb = "Would import" if done.dry_run else "Imported"
    is_changed = done.added or done.updated or done.taken or done.projects
    if done.added or not is_changed:
        yield from wrapped(
            f"{verb} {done.added:,} from {done.format}: {parts}." if done.added else "Nothing new to import."
        )
    if done.projects:
        more = f" and {len(done.projects) - _MOST_PROJECTS} more" if len(done.projects) > _MOST_PROJECTS else ""
        yield from wrapped(f"New projects: {', '.join(done.projects[:_MOST_PROJECTS])}{more}.")
    if done.renumbered:
        pairs = ", ".join(f"{one.there} is {one.here}" for one in done.renumbered[:_MOST_PROJECTS])
        yield from wrapped(f"Ids that were taken here: {pairs}{' and more' * (len(done.renumbered) > _MOST_PROJECTS)}.")
    if done.updated or done.taken:
        yield f"{'Would update' if done.dry_run else 'Updated'} from the file{':' if done.taken else '.'}"
        yield from _differences(done.taken)
    if done.kept:
        yield "Different in the file, and kept as it is here:"
        yield from _differences(done.kept)
    yield from [f"Already there: {done.already_there:,}."] if done.already_there else []
    yield from [f"Held back, as erased since: {done.held_back:,}."] if done.held_back else []
    if done.encoding:
        yield from wrapped(f"It was read as {done.encoding}. If that is wrong, name the right one with --encoding.")
    yield from (piece for note in done.notes for piece in wrapped(note))
    if is_changed and not done.dry_run:
        yield f"See the day: aldus today{'. Take it all back: aldus undo' * bool(done.changeset)}"


def _differences(found: Sequence[Difference]) -> Iterator[Line]:
    for one in found[:_MOST_DIFFERENCES]:
        about = f"{one.record or 'The project'} “{one.text}”"
        yield from (f"  {line}" for line in wrapped(f"{about}: {_difference(one)}"))
    if len(found) > _MOST_DIFFERENCES:
        yield f"  And {len(found) - _MOST_DIFFERENCES:,} more, which --json lists."


def _difference(one: Difference) -> str:
    def shown(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if value is None:
            return "none"
        if one.field in TIME_FIELDS:
            return str(value)[:16].replace("T", " ")
        return f"“{value}”" if one.field in ("text", "note") else str(value)

    field = one.field.replace("_", " ")
    if one.field == "deleted":
        return one.why or ("deleted" if one.there else "no longer deleted")
    if one.field == "link" and one.there and one.here is None:
        return f"{one.there} there ({one.why})" if one.why else str(one.there)
    if one.why:
        return f"{field} {shown(one.here)} here, {shown(one.there)} there ({one.why})"
    return f"{field} {shown(one.there)}{'' if one.here is None else f', was {shown(one.here)}'}"
