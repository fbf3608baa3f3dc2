"""show, edit, note, delete and reopen."""

import shlex
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from aldus_cli.app import Aldus
from aldus_cli.cli import output
from aldus_cli.cli.arguments import Id, IdOrWords, Ids, Json, OptionalIds, SentenceCommand, Where, family, option
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import changed, detail_lines
from aldus_cli.cli.references import are_ids, named, one_named, tell_count, terms_of
from aldus_cli.cli.text_input import text_from
from aldus_cli.model.edits import ARGUMENTS, Argument, Scope, bears_on_time
from aldus_cli.model.errors import Ambiguous, InvalidInput, NotFound
from aldus_cli.model.fields import TIMES, Type
from aldus_cli.model.records import Commitment, Record

app = family()

_FLAGS = {"people": "person", "drop_people": "no-person", "tags": "tag", "drop_tags": "untag"}
_METAVARS = dict.fromkeys(TIMES, "WHEN") | {
    Type.TEXT: "TEXT",
    Type.COUNT: "N",
    Type.PERCENT: "PERCENT",
    Type.MINUTES: "LENGTH",
    Type.IMPORTANCE: "LEVEL",
    Type.REPEAT: "RULE",
    Type.ALARMS: "WHEN",
    Type.RECORD: "ID",
    Type.PROJECT: "NAME",
    Type.TAGS: "TAG",
    Type.PEOPLE: "PERSON",
}


@app.command()
def show(words: IdOrWords, as_json: Json = False) -> None:
    """Show one record in full, with your own words and its history. Words may name a calendar event too.

    \b
    aldus show 41
    aldus show tax return
    """
    with opened() as aldus:
        text = " ".join(words)
        events = [] if are_ids(words) else aldus.calendars.named(text)
        if events and not _names_a_record(aldus, text, events[0].title):
            from aldus_cli.cli.calendar import show_event

            show_event(text, events, aldus.voice(), as_json)
            return
        if events:
            output.notice(f"An event matches too: aldus calendar show {shlex.quote(text)}")
        details = aldus.records.show(one_named(aldus, words, "any"))
        output.report(as_json, details, lambda: detail_lines(details, aldus.voice()))


def _names_a_record(aldus: Aldus, words: str, event: str) -> bool:
    """Whether the words name an open record at least as well as they name the event."""
    from aldus_cli.features.records.references import reference_of

    try:
        title = aldus.records.named(words, among="current").text
    except Ambiguous as several:
        title = several.matches[0][1]
    except NotFound:
        return False
    return 0 in reference_of(words).best({0: title, 1: event})


def _flag(argument: Argument) -> Parameter:
    name, help = _FLAGS.get(argument.name, argument.name.replace("_", "-")), argument.edit.help
    lists = dict.fromkeys((Type.TAGS, Type.PEOPLE, Type.ALARMS), list[str])
    kind: Any = {Type.FLAG: bool, **lists}.get(argument.type, str)
    flag = (
        typer.Option(f"--{name}/--no-{name}", help=help, show_default=False)
        if kind is bool
        else option(f"--{name}", _METAVARS.get(argument.type, name.upper()), help)
    )
    return Parameter(argument.name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, flag])


def _with_edit_flags(command: Any) -> Any:
    """Typer reads a command's flags from its signature. These take the place of its `**flags`."""
    first, *own, _ = signature(command).parameters.values()
    command.__signature__ = Signature([first, *map(_flag, ARGUMENTS.values()), *own])
    return command


@app.command()
@_with_edit_flags
def edit(
    words: OptionalIds = None,
    *,
    where: Where = None,
    once: Annotated[bool, typer.Option("--once", help="Change only this occurrence of a repeat.")] = False,
    series: Annotated[bool, typer.Option("--series", help="Change the dates of later occurrences too.")] = False,
    as_json: Json = False,
    **flags: Any,
) -> None:
    """Change records. With no flags, open one in your editor.

    Times are read as in a capture, and `none` clears a field. A new day for a deadline keeps its hour.

    \b
    aldus edit 41 --deadline "next friday 3pm" --minutes 1h
    aldus edit 41 42 --project house --tag phone
    aldus edit 41 --window none
    aldus edit tax return --private
    aldus edit --where +house --importance high
    aldus edit 41 --remind "the day before" --remind "2h before"
    aldus edit 41
    """
    given = {name: value for name, value in flags.items() if value is not None}
    scope: Scope | None = "once" if once else "series" if series else None
    if once and series:
        raise InvalidInput("Give --once or --series, not both.")
    is_of_commitments = any(ARGUMENTS[name].applies_to == (Commitment.type,) for name in given)
    with opened() as aldus:
        if (terms := terms_of(aldus, where, words or (), "edit")) is not None:
            if not given:
                raise InvalidInput("Say what to change in all that match, with flags such as --project.")
            with aldus.watching_deadlines(when=bears_on_time(given)) as risks:
                edited = aldus.where.edit(*terms, **given, scope=scope)
            doubts = aldus.undelivered(edited) if "remind" in given else []
            output.report(as_json, edited, lambda: [*changed("Edited", edited, aldus.voice()), *doubts])
            output.warn(as_json, risks)
            tell_count(where, edited, aldus.voice())
            return
        numbers = named(aldus, words or (), "commitments" if is_of_commitments else "any")
        if not given and len(numbers) > 1:
            raise InvalidInput("The editor takes one record at a time. For several, use flags such as --project.")
        before = [aldus.records.get(number) for number in numbers]
        with aldus.watching_deadlines(*numbers if given else (), when=not given or bears_on_time(given)) as risks:
            records = (
                aldus.records.edit(*numbers, **given, scope=scope)
                if given
                else [_edit_in_editor(aldus, numbers[0], scope)]
            )
        heading = "Nothing changed" if records == before and "goal" not in given else "Edited"
        doubts = aldus.undelivered(records) if not given or given.keys() & {"remind", "kind", "window"} else []
        output.report(as_json, records, lambda: [*changed(heading, records, aldus.voice()), *doubts])
        output.warn(as_json, risks)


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
        aldus.records.get(number := one_named(aldus, id, "any"))
        details = aldus.records.note(number, text_from(words))
        output.report(as_json, details, lambda: changed("Added a note to", [details.record], aldus.voice()))


@app.command()
def delete(words: Ids, as_json: Json = False) -> None:
    """Delete records. `undo` brings them back.

    \b
    aldus delete 41 42
    """
    with opened() as aldus:
        records = aldus.records.delete(*named(aldus, words, "current"))
        output.report(as_json, records, lambda: changed("Deleted; `aldus undo` takes it back", records, aldus.voice()))


@app.command()
def reopen(words: Ids, as_json: Json = False) -> None:
    """Open a closed commitment, thought or decision again.

    \b
    aldus reopen 41
    """
    with opened() as aldus:
        records = aldus.records.reopen(*named(aldus, words, "closed"))
        output.report(as_json, records, lambda: changed("Reopened", records, aldus.voice()))


def _edit_in_editor(aldus: Aldus, number: int, scope: Scope | None) -> Record:
    from aldus_cli.cli.editor import edit_until_accepted

    original, draft = aldus.records.draft(number)
    return edit_until_accepted(draft, lambda edited: aldus.records.apply_draft(original, edited, scope))
