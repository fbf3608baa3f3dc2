"""time, and time add, edit and delete."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, cast

import typer
from typer.core import TyperGroup

from aldus_cli.cli import output
from aldus_cli.cli.arguments import TERMS, Json, family, ids, one_id, option
from aldus_cli.cli.output import Cell, Line, Styled, table
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.references import named_and_rest, one_named
from aldus_cli.features import values
from aldus_cli.features.records.timesheet import Grouping, TimeEntry, TimeReport, TimeTotal
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.text import excerpt
from aldus_cli.text.voice import Voice

_COLUMNS = {
    None: "id day start end project commitment title minutes hours",
    "project": "project minutes hours",
    "commitment": "project commitment title minutes hours",
    "day": "day minutes hours",
}


class ListsByDefault(TyperGroup):
    default_command = "list"

    def __init__(self, **given: Any) -> None:
        """It shows the default command's options as its own."""
        super().__init__(**given)
        self.callback = None
        self.params = [one for one in self.commands[self.default_command].params if one.param_type_name == "option"]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_named = args and args[0] in (*self.commands, "--help", "-h")
        return super().parse_args(
            ctx, args if is_named or (ctx.resilient_parsing and not args) else [self.default_command, *args]
        )


app, time = family(), family(cls=ListsByDefault)
app.add_typer(time, name="time")


@time.callback()
def time_worked() -> None:
    """Total the time worked, or log and correct it.

    With no command it is `time list`, and takes a filter too.

    \b
    aldus time
    aldus time --from "last month" --to "last month" --by project --format csv
    aldus time add 41 90m --at yesterday
    """


@time.command("list", context_settings=TERMS)
def list_entries(
    terms: Annotated[list[str] | None, typer.Argument(metavar="[FILTER]...", show_default=False)] = None,
    first: Annotated[str | None, option("--from", "WHEN", "The first day, or a moment.")] = None,
    last: Annotated[str | None, option("--to", "WHEN", "The last day, or a moment.")] = None,
    by: Annotated[str | None, option("--by", "GROUP", "project, commitment or day.")] = None,
    form: Annotated[str, option("--format", "FORMAT", "table, csv or json.")] = "table",
    as_json: Json = False,
) -> None:
    """List the entries, or their totals.

    The filters are those of `aldus list`, and closed work counts too. A commitment's id takes in its steps and all
    its occurrences. on:WHEN is --from and --to at once.

    \b
    aldus time list --from monday --by day
    aldus time list 'on:last month' --by commitment --format csv
    """
    if form not in ("table", "csv", "json") or (as_json and form == "csv"):
        raise InvalidInput(
            f"Choose one format of table, csv and json, not “{excerpt(form)}”{' with --json' * as_json}."
        )
    with opened() as aldus:
        report = aldus.timesheet.report(*terms or (), first=first, last=last, by=cast(Grouping | None, by))
        say, notices = aldus.voice(), [*aldus.left_running().values()]
    if form == "csv":
        output.write_file(_csv(report))
    else:
        output.report(as_json or form == "json", report, lambda: _report_lines(report, say))
    for entry in report.entries:
        if entry.guessed and not entry.running:
            notices.append(
                say("The end of entry {id} is a guess. To set it: aldus time edit {id} --end TIME", id=entry.id)
            )
    for notice in notices:
        output.notice(notice)


@time.command()
def add(
    words: Annotated[list[str], typer.Argument(metavar="ID LENGTH", show_default=False)],
    at: Annotated[str | None, option("--at", "WHEN", "When it began, or a day or part of one.")] = None,
    as_json: Json = False,
) -> None:
    """Log time on a commitment, open or closed.

    Unless --at gives a clock time, Aldus finds a free stretch for it.

    \b
    aldus time add 41 45m
    aldus time add 41 2h --at "yesterday afternoon"
    """
    if len(words) < 2:
        raise InvalidInput("Give a commitment and then a length, such as: aldus time add 41 90m")
    with opened() as aldus:
        if words[0].removeprefix("#").isdecimal() and words[1][:1].isdecimal():
            numbers, length = [one_id(words[0])], " ".join(words[1:])
        else:
            numbers, length = named_and_rest(aldus, words, values.minutes, "commitments")
        if len(numbers) != 1:
            raise InvalidInput("This takes one id at a time.")
        entry, say = aldus.timesheet.add(numbers[0], length, at=at), aldus.voice()
    output.report(as_json, entry, lambda: [say("Logged"), *_entry_table([entry], say)])


@time.command()
def edit(
    entry: Annotated[str, typer.Argument(metavar="ENTRY", help="Its id in `aldus time`.", show_default=False)],
    start: Annotated[str | None, option("--start", "WHEN", "A time alone is on the entry's day.")] = None,
    end: Annotated[str | None, option("--end", "WHEN", "Likewise.")] = None,
    minutes: Annotated[
        str | None, typer.Option("--minutes", "--length", metavar="LENGTH", help="Such as 90m.", show_default=False)
    ] = None,
    at: Annotated[str | None, option("--at", "WHEN", "Move it to start then, and keep its length.")] = None,
    commitment: Annotated[str | None, option("--commitment", "ID", "Put it on another commitment.")] = None,
    as_json: Json = False,
) -> None:
    """Correct an entry.

    \b
    aldus time edit 7 --end 17:30
    aldus time edit 7 --minutes 2h
    """
    with opened() as aldus:
        owner = None if commitment is None else one_named(aldus, commitment, "commitments")
        new = aldus.timesheet.edit(one_id(entry), start=start, end=end, minutes=minutes, at=at, commitment=owner)
        say = aldus.voice()
    output.report(as_json, new, lambda: [say("Corrected"), *_entry_table([new], say)])


@time.command()
def delete(
    words: Annotated[list[str], typer.Argument(metavar="ENTRY...", help="Ids in `aldus time`.", show_default=False)],
    as_json: Json = False,
) -> None:
    """Delete entries. `aldus undo` brings them back.

    \b
    aldus time delete 7
    """
    with opened() as aldus:
        gone, say = aldus.timesheet.delete(*ids(words)), aldus.voice()
    output.report(as_json, gone, lambda: [say("Deleted"), *_entry_table(gone, say)])


def _report_lines(report: TimeReport, say: Voice) -> Iterator[Line]:
    if not report.entries:
        yield say("No time is logged for that. Log some: aldus time add ID LENGTH")
        return
    if report.by:
        rows: list[list[Cell]] = [
            [f"{one.hours:.2f}", say.minutes(one.minutes), *_label(one, say)] for one in report.totals
        ]
        yield from table(rows, 2)
    else:
        yield from _entry_table(report.entries, say)
    length, hours = say.minutes(report.total_minutes), f"{report.total_hours:.2f}"
    yield Styled(say("Total {length}, or {hours} hours", length=length, hours=hours), "bold")


def _label(total: TimeTotal, say: Voice) -> list[Cell]:
    if total.commitment:
        return [f"{total.commitment} {total.title}", Styled(f"+{total.project}" if total.project else "", "dim")]
    return [say.day(total.day) if total.day else total.project or say("No project"), ""]


def _entry_table(entries: Sequence[TimeEntry], say: Voice) -> list[Line]:
    def row(one: TimeEntry) -> list[Cell]:
        marks = {say("running"): one.running, say("end guessed"): one.guessed, say("shared"): one.shared}
        notes = [*(mark for mark, holds in marks.items() if holds), *([f"+{one.project}"] if one.project else [])]
        times = f"{say.when(one.start)}–{one.end:%H:%M}"
        what = f"{one.commitment} {one.title}"
        return [Styled(str(one.id), "cyan"), times, say.minutes(one.minutes), what, Styled(", ".join(notes), "dim")]

    return table([row(one) for one in entries], 3)


def _csv(report: TimeReport) -> bytes:
    """With no row for the total, which a sum of the column would count again. Excel knows UTF-8 by its mark."""
    from aldus_cli.features.formats.csv import written

    def cells(row: TimeEntry | TimeTotal) -> list[object]:
        found = row.to_dict() | {"hours": f"{row.hours:.2f}"}
        if isinstance(row, TimeEntry):
            found |= {"day": row.start.date(), "start": f"{row.start:%F %H:%M}", "end": f"{row.end:%F %H:%M}"}
        return [found[name] for name in columns]

    columns = _COLUMNS[report.by].split()
    rows: Sequence[TimeEntry | TimeTotal] = report.totals if report.by else report.entries
    text = written([columns, *map(cells, rows)])
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
