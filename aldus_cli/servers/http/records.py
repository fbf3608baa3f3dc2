"""Records and projects."""

from typing import Literal

from aldus_cli.features.records.projects import ProjectSummary
from aldus_cli.features.records.service import Details
from aldus_cli.model.records import Commitment, Record
from aldus_cli.servers.http.routing import Anyone, Body, Id, Ids, Number, Owner, Page, Paging, Routes, Terms, Text

routes = Routes()


class Fields(Body):
    """Null leaves a field alone, and "none" clears it. Times and lengths may be written as in a capture."""

    title: Text | None = None
    deadline: Text | None = None
    window: Text | None = None
    minutes: Text | Number | None = None
    importance: Text | Number | None = None
    repeat: Text | None = None
    project: Text | None = None
    tags: list[Text] | None = None
    drop_tags: list[Text] | None = None
    kind: Text | None = None
    scope: Literal["once", "series"] | None = None


class Edit(Ids, Fields):
    reason: Text | None = None
    goal: Text | Number | None = None
    private: bool | None = None
    version: int | None = None


class Move(Ids):
    when: Text
    target: Literal["deadline", "window"] | None = None
    series: bool = False


class Snooze(Ids):
    until: Text


class Closing(Ids):
    catch_up: bool = False


class Blockers(Ids):
    on: list[Number]


class Note(Body):
    text: Text


class Refile(Body):
    type: Text


class NewProject(Body):
    name: Text
    aliases: list[Text] = []  # noqa: RUF012 (pydantic copies it)
    brief: Text | None = None


class ProjectEdit(NewProject):
    drop_aliases: list[Text] = []  # noqa: RUF012


class Named(Body):
    name: Text


class Renamed(Named):
    new_name: Text


@routes("GET", "/records")
def list_records(
    caller: Anyone, paged: Paging, terms: Terms, type: str = "commitment", all: bool = False
) -> Page[Record]:
    """`filter` may be given several times, with the words that `aldus list` takes."""
    return paged(caller.records.find(*terms, type=type, all=all))


@routes("GET", "/records/{id}")
def show(caller: Anyone, id: Id) -> Details:
    return caller.records.show(id)


@routes("PATCH", "/records")
def edit(aldus: Owner, body: Edit) -> list[Record]:
    """With `version`, a memory that has changed since is refused."""
    return aldus.records.edit(*body.ids, **body.model_dump(exclude={"ids"}, exclude_none=True))


@routes("POST", "/records/{id}/notes")
def note(aldus: Owner, id: Id, body: Note) -> Details:
    return aldus.records.note(id, body.text)


@routes("POST", "/records/{id}/type")
def refile(aldus: Owner, id: Id, body: Refile) -> Record:
    return aldus.inbox.refile(id, body.type)


@routes("POST", "/records/delete")
def delete(aldus: Owner, body: Ids) -> list[Record]:
    return aldus.records.delete(*body.ids)


@routes("POST", "/records/reopen")
def reopen(aldus: Owner, body: Ids) -> list[Record]:
    return aldus.records.reopen(*body.ids)


@routes("POST", "/work/move")
def move(aldus: Owner, body: Move) -> list[Commitment]:
    return aldus.deferring.move(*body.ids, when=body.when, target=body.target, series=body.series)


@routes("POST", "/work/snooze")
def snooze(aldus: Owner, body: Snooze) -> list[Commitment]:
    return aldus.deferring.snooze(*body.ids, until=body.until)


@routes("POST", "/work/block")
def block(aldus: Owner, body: Blockers) -> list[Commitment]:
    return aldus.deferring.block(*body.ids, on=body.on)


@routes("POST", "/work/unblock")
def unblock(aldus: Owner, body: Blockers) -> list[Commitment]:
    return aldus.deferring.unblock(*body.ids, on=body.on)


@routes("POST", "/work/stop")
def stop(aldus: Owner, body: Ids | None = None) -> list[Commitment]:
    """With no body, whatever is running."""
    return aldus.work.stop(*body.ids if body else ())


@routes("POST", "/work/done")
def done(aldus: Owner, body: Closing) -> list[Commitment]:
    return aldus.work.done(*body.ids, catch_up=body.catch_up)


@routes("POST", "/work/skip")
def skip(aldus: Owner, body: Closing) -> list[Commitment]:
    return aldus.work.skip(*body.ids, catch_up=body.catch_up)


@routes("POST", "/work/start")
def start(aldus: Owner, body: Ids) -> list[Commitment]:
    return aldus.work.start(*body.ids)


@routes("POST", "/work/cancel")
def cancel(aldus: Owner, body: Ids) -> list[Commitment]:
    return aldus.work.cancel(*body.ids)


@routes("GET", "/projects")
def list_projects(caller: Anyone, paged: Paging, archived: bool = False) -> Page[ProjectSummary]:
    return paged(caller.projects.find(archived=archived))


@routes("GET", "/project")
def get_project(caller: Anyone, name: str) -> ProjectSummary:
    """The name is no part of the path, since it may hold a slash."""
    return caller.projects.get(name)


@routes("POST", "/projects")
def add_project(aldus: Owner, body: NewProject) -> ProjectSummary:
    return aldus.projects.add(**body.model_dump())


@routes("PATCH", "/projects")
def edit_project(aldus: Owner, body: ProjectEdit) -> ProjectSummary:
    return aldus.projects.edit(**body.model_dump())


@routes("POST", "/projects/rename")
def rename_project(aldus: Owner, body: Renamed) -> ProjectSummary:
    return aldus.projects.rename(body.name, body.new_name)


@routes("POST", "/projects/{verb}")
def shelve_project(aldus: Owner, verb: Literal["archive", "unarchive"], body: Named) -> ProjectSummary:
    return (aldus.projects.archive if verb == "archive" else aldus.projects.unarchive)(body.name)
