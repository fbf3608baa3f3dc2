"""people."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family
from aldus_cli.cli.output import GAP, Cell, Line, Styled, table
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import record_table
from aldus_cli.features.people.profile import PersonSummary, Profile
from aldus_cli.model.people import Person
from aldus_cli.text.voice import Voice
from aldus_cli.wording.people import facts, sections


class _OrName(TyperGroup):
    """`people Priya` is `people show Priya`."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        return super().resolve_command(ctx, args if args[0] in self.commands else ["show", *args])


app, people = family(), family(cls=_OrName, subcommand_metavar="[PERSON | COMMAND]")
app.add_typer(people, name="people")

Name = Annotated[str, typer.Argument(metavar="PERSON", show_default=False)]
Words = Annotated[list[str], typer.Argument(metavar="PERSON", show_default=False)]
Aliases = Annotated[list[str] | None, typer.Option("--alias", metavar="NAME", help="Another name for them.")]
Birthday = Annotated[str | None, typer.Option(metavar="DATE", help="Such as '6 June'. It comes round each year.")]
Anniversary = Annotated[str | None, typer.Option(metavar="DATE", help="Likewise.")]
_PRIVATE = "Keep them, and all that names them, from assistants, remote models and the mirror."


@people.callback(invoke_without_command=True)
def everyone(ctx: typer.Context, as_json: Json = False) -> None:
    """List people, or show what stands between you and one.

    \b
    aldus people
    aldus people Priya
    """
    if ctx.invoked_subcommand is None:
        list_people(as_json)
    elif as_json:
        ctx.default_map = {ctx.invoked_subcommand: {"as_json": True}, "show": {"as_json": True}}


@people.command("list")
def list_people(as_json: Json = False) -> None:
    """List people, with how much is open between you.

    \b
    aldus people list
    """
    with opened() as aldus:
        found, say = aldus.people.find(), aldus.voice()
    empty = say("Nobody yet. Wait on someone, write @name in a capture, or: aldus people add NAME")
    output.report(as_json, found, lambda: _table(found, say) or [empty])


@people.command()
def show(words: Words, as_json: Json = False) -> None:
    """Show what a person owes and is owed, what to raise, and the next meeting.

    \b
    aldus people show Priya
    """
    with opened() as aldus:
        found = aldus.people.get(" ".join(words))
        output.report(as_json, found, lambda: _lines(found, aldus.voice()))


@people.command()
def add(
    words: Annotated[list[str], typer.Argument(metavar="NAME", show_default=False)],
    aliases: Aliases = None,
    birthday: Birthday = None,
    anniversary: Anniversary = None,
    private: Annotated[bool, typer.Option("--private", help=_PRIVATE)] = False,
    as_json: Json = False,
) -> None:
    """Add a person. The records that name them are then theirs.

    \b
    aldus people add Priya Shah --alias Pri
    """
    with opened() as aldus:
        added = aldus.people.add(
            " ".join(words), aliases=aliases or (), birthday=birthday, anniversary=anniversary, private=private
        )
        _report(aldus.voice()("Added"), added, aldus.voice(), as_json)


@people.command()
def edit(
    words: Words,
    aliases: Aliases = None,
    unalias: Annotated[list[str] | None, typer.Option(metavar="NAME", help="An alias to remove.")] = None,
    birthday: Birthday = None,
    anniversary: Anniversary = None,
    private: Annotated[bool | None, typer.Option("--private/--no-private", help=_PRIVATE, show_default=False)] = None,
    as_json: Json = False,
) -> None:
    """Change a person's aliases, yearly days or privacy. `none` clears a day.

    \b
    aldus people edit Mia --birthday "6 June"
    """
    if not (aliases or unalias) and (birthday, anniversary, private) == (None, None, None):
        raise typer.BadParameter("give --alias, --unalias, --birthday, --anniversary or --private")
    with opened() as aldus:
        edited = aldus.people.edit(
            " ".join(words),
            aliases=aliases or (),
            drop_aliases=unalias or (),
            birthday=birthday,
            anniversary=anniversary,
            private=private,
        )
        _report(aldus.voice()("Edited"), edited, aldus.voice(), as_json)


@people.command("raise")
def raise_with(
    name: Name, words: Annotated[list[str], typer.Argument(metavar="TEXT", show_default=False)], as_json: Json = False
) -> None:
    """Note something to bring up. It is shown with your next meeting with them.

    \b
    aldus people raise Priya the weekend rota
    """
    with opened() as aldus:
        point, say = aldus.people.raise_with(name, " ".join(words)), aldus.voice()
        heading = say("To raise with {name}", name=point.people[-1] if len(point.people) == 1 else name)
        output.report(as_json, point, lambda: [heading, *record_table([point], say)])


@people.command()
def rename(name: Name, new_name: Annotated[str, typer.Argument(metavar="NEW")], as_json: Json = False) -> None:
    """Give a person another name. The old one becomes an alias.

    \b
    aldus people rename Priya "Priya Shah"
    """
    with opened() as aldus:
        _report(aldus.voice()("Renamed"), aldus.people.rename(name, new_name), aldus.voice(), as_json)


@people.command()
def merge(name: Name, into: Annotated[str, typer.Argument(metavar="INTO")], as_json: Json = False) -> None:
    """Make two people one. The second keeps its name.

    \b
    aldus people merge Tommy Tom
    """
    with opened() as aldus:
        _report(aldus.voice()("Merged"), aldus.people.merge(name, into), aldus.voice(), as_json)


@people.command()
def forget(words: Words, as_json: Json = False) -> None:
    """Erase a person, and all that names them, for good.

    It shows what would go, and then waits for two approvals. `undo` cannot bring it back.

    \b
    aldus people forget Priya
    """
    from aldus_cli.cli.approve import report_action

    with opened() as aldus:
        report_action(aldus.gate.forget_person(" ".join(words)), as_json)


def _report(heading: str, person: Person, say: Voice, as_json: bool) -> None:
    output.report(as_json, person, lambda: [heading, *_table([person], say)])


def _table(found: Sequence[Person | PersonSummary], say: Voice) -> list[Line]:
    rows: list[list[Cell]] = [[Styled(one.name, "bold"), Styled(" · ".join(facts(one, say)), "dim")] for one in found]
    return table(rows, main=0, whole=True)


def _lines(profile: Profile, say: Voice) -> Iterator[Line]:
    about = " · ".join(facts(profile, say))
    yield [Styled(profile.name, "bold"), Styled(about and GAP + about, "dim")]
    if meeting := profile.next_meeting:
        yield say("Next meeting: {when}, {title}", when=say.when(meeting.start), title=meeting.title)
    for title, found in (parts := sections(profile, say)):
        yield from ("", Styled(title, "bold"), *record_table(found, say))
    if not parts and not meeting:
        yield say("Nothing is open between you.")
