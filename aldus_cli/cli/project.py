"""project."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family
from aldus_cli.cli.output import Cell, Line, Styled, table
from aldus_cli.cli.prompts import opened
from aldus_cli.cli.record_lines import record_table
from aldus_cli.features.records.projects import ProjectSummary

app, project = family(), family()
app.add_typer(project, name="project")

Name = Annotated[str, typer.Argument(metavar="NAME", show_default=False)]
Aliases = Annotated[list[str] | None, typer.Option("--alias", metavar="NAME", help="Another name for it.")]
Brief = Annotated[str | None, typer.Option(metavar="TEXT", help="What it is about, in a few words.")]
Archived = Annotated[bool, typer.Option("--all", help="Also archived projects.")]


@project.callback(invoke_without_command=True)
def projects(ctx: typer.Context, archived: Archived = False, as_json: Json = False) -> None:
    """List projects; add, rename, merge or archive one.

    \b
    aldus project add Kitchen --alias reno --brief "cabinets, worktop, tiling"
    aldus project merge Kitchen House
    """
    if ctx.invoked_subcommand is None:
        list_projects(archived, as_json)


@project.command("list")
def list_projects(archived: Archived = False, as_json: Json = False) -> None:
    """List projects, with how much is open in each.

    \b
    aldus project list --all
    """
    with opened() as aldus:
        found = aldus.projects.find(archived=archived)
    output.report(as_json, found, lambda: _table(found) or ["No projects yet. Add one: aldus project add NAME"])


@project.command()
def show(name: Name, as_json: Json = False) -> None:
    """Show a project and its open commitments.

    \b
    aldus project show kitchen
    """
    with opened() as aldus:
        found = aldus.projects.get(name)
        records = aldus.records.find(f"project:{found.name}")
        value = {**found.to_dict(), "commitments": records}
        output.report(as_json, value, lambda: [*_table([found]), "", *record_table(records, aldus.voice())])


@project.command()
def add(name: Name, aliases: Aliases = None, brief: Brief = None, as_json: Json = False) -> None:
    """Add a project.

    \b
    aldus project add Kitchen --alias reno --brief "cabinets, worktop, tiling"
    """
    with opened() as aldus:
        _report("Added", aldus.projects.add(name, aliases=aliases or (), brief=brief), as_json)


@project.command()
def edit(
    name: Name,
    aliases: Aliases = None,
    unalias: Annotated[list[str] | None, typer.Option(metavar="NAME", help="An alias to remove.")] = None,
    brief: Brief = None,
    as_json: Json = False,
) -> None:
    """Change a project's aliases or brief.

    \b
    aldus project edit Kitchen --alias refit --unalias reno
    """
    if not (aliases or unalias) and brief is None:
        raise typer.BadParameter("give --alias, --unalias or --brief")
    with opened() as aldus:
        edited = aldus.projects.edit(name, aliases=aliases or (), drop_aliases=unalias or (), brief=brief)
    _report("Edited", edited, as_json)


@project.command()
def rename(name: Name, new_name: Annotated[str, typer.Argument(metavar="NEW")], as_json: Json = False) -> None:
    """Give a project another name.

    \b
    aldus project rename Kitchen "Kitchen refit"
    """
    with opened() as aldus:
        _report("Renamed", aldus.projects.rename(name, new_name), as_json)


@project.command()
def merge(name: Name, into: Annotated[str, typer.Argument(metavar="INTO")], as_json: Json = False) -> None:
    """Move a project's records into another, which also takes its names as aliases.

    \b
    aldus project merge Kitchen House
    """
    with opened() as aldus:
        _report(f"Merged {name} into", aldus.projects.merge(name, into), as_json)


@project.command()
def archive(name: Name, as_json: Json = False) -> None:
    """Put a project away. Its records stay as they are.

    \b
    aldus project archive Kitchen
    """
    with opened() as aldus:
        _report("Archived", aldus.projects.archive(name), as_json)


@project.command()
def unarchive(name: Name, as_json: Json = False) -> None:
    """Bring an archived project back.

    \b
    aldus project unarchive Kitchen
    """
    with opened() as aldus:
        _report("Brought back", aldus.projects.unarchive(name), as_json)


@project.command()
def folder(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", show_default=False)] = None,
    path: Annotated[Path | None, typer.Argument(metavar="[FOLDER]", help="This one, unless given.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Untie the folder.")] = False,
    as_json: Json = False,
) -> None:
    """Tie a folder to a project, so that commands run inside it are about that project.

    \b
    aldus project folder Apollo ~/src/apollo
    aldus project folder --remove
    """
    if name is None and not remove:
        raise typer.BadParameter("give a project's name, or --remove")
    with opened() as aldus:
        if name is not None and not remove:
            _report("Tied", aldus.projects.tie(name, path), as_json)
            return
        aldus.projects.untie(path)
    output.report(as_json, None, lambda: ["Untied"])


def _report(heading: str, result: ProjectSummary, as_json: bool) -> None:
    output.report(as_json, result, lambda: [heading, *_table([result])])


def _table(found: Sequence[ProjectSummary]) -> list[Line]:
    rows: list[list[Cell]] = []
    for p in found:
        facts = [
            "archived" if p.archived else "",
            f"also {', '.join(p.aliases)}" if p.aliases else "",
            p.brief,
            *p.folders,
        ]
        rows.append(
            [f"{p.open_commitments} open", Styled(p.name, "bold"), Styled(" · ".join(filter(None, facts)), "dim")]
        )
    return table(rows, main=1, whole=True)
