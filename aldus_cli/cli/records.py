"""show, edit, note, delete and reopen."""

from typing import Annotated, Any

import typer

from aldus_cli.app import Aldus
from aldus_cli.cli import output
from aldus_cli.cli.details import detail_lines
from aldus_cli.cli.family import Id, Ids, Json, family, ids, one_id, option
from aldus_cli.cli.free_text import SentenceCommand
from aldus_cli.cli.opening import opened
from aldus_cli.cli.rows import changed
from aldus_cli.cli.text_input import text_from
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import Record

app = family()


@app.command()
def show(id: Id, as_json: Json = False) -> None:
    """Show one record in full, with your own words and its history.

    \b
    aldus show 41
    """
    with opened() as aldus:
        details = aldus.records.show(one_id(id))
        output.report(as_json, details, lambda: detail_lines(details, aldus.voice()))


@app.command()
def edit(
    words: Ids,
    title: Annotated[str | None, option("--title", "TEXT", "Its title or text, taken as written.")] = None,
    deadline: Annotated[str | None, option("--deadline", "WHEN", "When it must be done by.")] = None,
    window: Annotated[str | None, option("--window", "WHEN", "When it may be done: a day, period or time.")] = None,
    minutes: Annotated[str | None, option("--minutes", "LENGTH", "How long it takes: 45, 90m, 2h.")] = None,
    importance: Annotated[str | None, option("--importance", "LEVEL", "1 to 5, or low, normal, high.")] = None,
    repeat: Annotated[str | None, option("--repeat", "RULE", "Such as 'every tuesday'.")] = None,
    project: Annotated[str | None, option("--project", "NAME", "Its project; a new name makes one.")] = None,
    tag: Annotated[list[str] | None, option("--tag", "TAG", "Add a tag.")] = None,
    untag: Annotated[list[str] | None, option("--untag", "TAG", "Remove a tag.")] = None,
    kind: Annotated[str | None, option("--kind", "KIND", "A thought's or memory's kind.")] = None,
    reason: Annotated[str | None, option("--reason", "TEXT", "A decision's reason.")] = None,
    goal: Annotated[str | None, option("--goal", "ID", "The memory of a goal that it serves.")] = None,
    private: Annotated[
        bool | None,
        typer.Option(
            "--private/--no-private", help="Keep it from assistants, remote models and the mirror.", show_default=False
        ),
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Change only this occurrence of a repeat.")] = False,
    series: Annotated[bool, typer.Option("--series", help="Change the dates of later occurrences too.")] = False,
    as_json: Json = False,
) -> None:
    """Change records. With no flags, open one in your editor.

    Times are read as in a capture, and `none` clears a field.

    \b
    aldus edit 41 --deadline "next friday 3pm" --minutes 1h
    aldus edit 41 42 --project house --tag phone
    aldus edit 41 --window none
    aldus edit 41 --private
    aldus edit 41
    """
    fields = {"title": title, "deadline": deadline, "window": window, "minutes": minutes, "importance": importance}
    fields |= {"repeat": repeat, "project": project, "kind": kind, "reason": reason, "goal": goal}
    given: dict[str, Any] = {
        name: value
        for name, value in {**fields, "tags": tag, "drop_tags": untag, "private": private}.items()
        if value is not None
    }
    numbers, scope = ids(words), "once" if once else "series" if series else None
    if once and series:
        raise InvalidInput("Give --once or --series, not both.")
    if not given and len(numbers) > 1:
        raise InvalidInput("The editor takes one record at a time. For several, use flags such as --project.")
    with opened() as aldus:
        before = [aldus.records.get(number) for number in numbers]
        records = (
            aldus.records.edit(*numbers, **given, scope=scope) if given else [_edit_in_editor(aldus, numbers[0], scope)]
        )
        heading = "Nothing changed" if records == before and goal is None else "Edited"
        output.report(as_json, records, lambda: changed(heading, records, aldus.voice()))


@app.command(cls=SentenceCommand)
def note(
    id: Id,
    words: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]...", show_default=False)] = None,
    as_json: Json = False,
) -> None:
    """Add a dated note to a record.

    \b
    aldus note 41 Dana wants the annex too
    """
    with opened() as aldus:
        # An unknown id should be known before a note is written in the editor.
        aldus.records.get(one_id(id))
        details = aldus.records.note(one_id(id), text_from(words))
        output.report(as_json, details, lambda: changed("Added a note to", [details.record], aldus.voice()))


@app.command()
def delete(words: Ids, as_json: Json = False) -> None:
    """Delete records. `undo` brings them back.

    \b
    aldus delete 41 42
    """
    with opened() as aldus:
        records = aldus.records.delete(*ids(words))
        output.report(as_json, records, lambda: changed("Deleted; `aldus undo` takes it back", records, aldus.voice()))


@app.command()
def reopen(words: Ids, as_json: Json = False) -> None:
    """Open a closed commitment, thought or decision again.

    \b
    aldus reopen 41
    """
    with opened() as aldus:
        records = aldus.records.reopen(*ids(words))
        output.report(as_json, records, lambda: changed("Reopened", records, aldus.voice()))


def _edit_in_editor(aldus: Aldus, number: int, scope: str | None) -> Record:
    from aldus_cli.cli.editor import edit_until_accepted

    original, draft = aldus.records.draft(number)
    return edit_until_accepted(draft, lambda edited: aldus.records.apply_draft(original, edited, scope))
