"""What an assistant gets from the operations whose results need more care than leaving out hidden records.

Each function takes the assistant's workspace, and then those arguments of the owner's method that an assistant
may give.
"""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar

from aldus_cli.app import Aldus
from aldus_cli.features import values
from aldus_cli.features.capture.receipt import Receipt
from aldus_cli.features.commitments.work import get_open
from aldus_cli.features.gate.actions import Action
from aldus_cli.features.gate.approvals import Gate
from aldus_cli.features.memory.brief import MAX_CHARACTERS, Brief, brief
from aldus_cli.features.people.people import People
from aldus_cli.features.people.profile import PersonSummary, Profile
from aldus_cli.features.planner import plan
from aldus_cli.features.planner.day import Presenter
from aldus_cli.features.planner.pins import block_for
from aldus_cli.features.planner.plan import veiled
from aldus_cli.features.planner.planner import Planner, days_of
from aldus_cli.features.planner.results import Day, Now, Week
from aldus_cli.features.planner.review import Stream
from aldus_cli.features.records.bulk import Where
from aldus_cli.features.records.history import Changeset, History
from aldus_cli.features.records.memory_gate import as_if_alone, check_version
from aldus_cli.features.records.projects import ProjectSummary
from aldus_cli.features.records.records import Details, Records
from aldus_cli.features.records.sight import Sight, outside_hidden_folders
from aldus_cli.features.records.timesheet import Grouping, TimeReport, Timesheet
from aldus_cli.features.search.hits import Hit
from aldus_cli.features.search.query import Bound
from aldus_cli.features.search.search import Searching
from aldus_cli.model.errors import Forbidden, InvalidInput, NotFound
from aldus_cli.model.operations import FILTERED, PROPOSABLE, Risk
from aldus_cli.model.records import Actor, Commitment, Memory, Record
from aldus_cli.model.text import checked, excerpt
from aldus_cli.store import codec, projects, records
from aldus_cli.store.workspace import Workspace

F = TypeVar("F", bound=Callable[..., Any])

VIEWS: dict[str, Callable[..., Any]] = {}
_MADE_PRIVATE = "It seems to hold a credential, so it is private and you cannot read it again."
_MOST_ACTIONS, _MOST_FILTERED = 500, 100


def _view(*operations: str) -> Callable[[F], F]:
    def register(function: F) -> F:
        VIEWS.update(dict.fromkeys(operations, function))
        return function

    return register


def features(ws: Workspace) -> Aldus:
    """They act as the assistant, but hide nothing from it."""
    aldus = Aldus(ws)
    aldus.records = Records(ws, Planner(_planners(ws)).catch_up)
    return aldus


def _planners(ws: Workspace) -> Workspace:
    """What the planner does on the way is its own work, and not the assistant's."""
    return replace(outside_hidden_folders(ws, ws.actor), actor=Actor.USER, client=None, is_answered=False)


@_view("capture")
def capture(
    ws: Workspace,
    text: str,
    kind: str | None = None,
    *,
    literal: bool = False,
    dry_run: bool = False,
    private: bool = False,
    key: str | None = None,
) -> Receipt:
    if private:
        raise Forbidden("Only the user can capture something as private.")
    aldus = features(outside_hidden_folders(ws, ws.actor))
    receipt = aldus.capture(text, kind, literal=literal, dry_run=dry_run, key=key)
    sight = Sight(ws)
    own = (one for one in receipt.memories if sight.allows(one) or _is_as_filed(ws, one))
    filed = (*receipt.commitments, *receipt.thoughts, *receipt.decisions, *receipt.memories)
    is_private = any(one.private and _is_as_filed(ws, one) for one in filed)
    return replace(
        receipt,
        commitments=tuple(sight.of(receipt.commitments)),
        thoughts=tuple(sight.of(receipt.thoughts)),
        decisions=tuple(sight.of(receipt.decisions)),
        memories=tuple(sight.shown(one) if sight.reads_memories else as_if_alone(ws, one) for one in own),
        questions=tuple(one for one in receipt.questions if _is_as_filed(ws, one)),
        duplicates=tuple(sight.of(receipt.duplicates)),
        notes=(_MADE_PRIVATE,) if is_private else (),  # the user's may quote a memory
    )


def _is_as_filed(ws: Workspace, record: Record) -> bool:
    """What it has just filed holds only its own words. By the time of a retry, the user may have added theirs."""
    return record.id is None or len(History(ws).log(record.id, limit=2)) == 1


@_view("memories.add")
def add_memory(
    ws: Workspace,
    text: str,
    *,
    kind: str | None = None,
    project: str | None = None,
    pin: bool = False,
    private: bool = False,
) -> Memory:
    """It waits for the user, unless memory.write is granted and it passes the memory gate."""
    if pin or private:
        raise Forbidden("Only the user can pin a memory or make it private.")
    aldus, sight = features(outside_hidden_folders(ws, ws.actor)), Sight(ws)
    stored = aldus.memories.add(text, kind=kind, project=project)
    return sight.shown(stored) if sight.reads_memories else as_if_alone(ws, stored)


@_view("timesheet.report")
def time_worked(
    ws: Workspace, *terms: str, first: str | None = None, last: str | None = None, by: Grouping | None = None
) -> TimeReport:
    return Timesheet(ws).report(*terms, first=first, last=last, by=by)


@_view("search")
def search(
    ws: Workspace,
    query: str,
    limit: int = 10,
    *,
    type: str | None = None,
    project: str | None = None,
    first: Bound = None,
    last: Bound = None,
) -> list[Hit]:
    _check_project(ws, project)
    return Searching(ws, ws.actor).search(query, limit, type=type, project=project, first=first, last=last)


@_view("context")
def context(
    ws: Workspace,
    query: str | None = None,
    *,
    assistant: bool = True,
    project: str | None = None,
    limit: int = MAX_CHARACTERS,
) -> Brief:
    """It is an assistant's brief, whatever `assistant` says."""
    _check_project(ws, project)
    return brief(ws, query, project=project, reader=ws.actor, limit=limit)


@_view("today", "planner.today")
def today(ws: Workspace) -> Day:
    return _presenter(ws).day()


@_view("now", "planner.now")
def now(ws: Workspace) -> Now:
    return _presenter(ws).now()


@_view("planner.week")
def week(ws: Workspace, days: int = 7, when: str | date | None = None) -> Week:
    span = days_of(ws, when, days)
    return _presenter(ws, span).week(days, span[0])


@_view("planner.day")
def day(ws: Workspace, when: str | date = "today") -> Day:
    span = days_of(ws, when)
    return today(ws) if span[0] == ws.now().date() else _presenter(ws, span).day(span[0])


def _presenter(ws: Workspace, days: tuple[date, date] | None = None) -> Presenter:
    return Presenter(ws, veiled(plan.replan(_planners(ws), days=days), Sight(ws).allows, ws.voice()))


@_view("planner.streams")
def streams(ws: Workspace) -> list[Stream]:
    found = features(ws).records.find()
    return Planner(ws).streams([one for one in Sight(ws).of(found) if isinstance(one, Commitment)])


@_view("records.show")
def show(ws: Workspace, id: int) -> Details:
    """Of an input it has only the record's own words, since the rest may have been filed as something hidden."""
    aldus = features(ws)
    Planner(_planners(ws)).catch_up()
    with ws.vault.snapshot():
        sight = Sight(ws)
        record, whole = sight.get(id), aldus.records.show(id, replan=False)
        sources = tuple(one for one in whole.sources if not aldus.inputs.get(one.input_id).private)
        linked = sight.among(link.id for link in whole.links)
        return Details(
            record=record,
            input=next((one.quote for one in sources if one.input_id == record.input_id), None),
            notes=whole.notes,
            links=tuple(link for link in whole.links if link.id in linked),
            sources=sources,
            uses=(),
            history=tuple(reversed(log(ws, id, limit=None))),
            provider=whole.provider,
            model=whole.model,
            steps=whole.steps,
            placed=whole.placed,
        )


@_view("history.log")
def log(ws: Workspace, record: int | None = None, *, limit: int | None = 20) -> list[Changeset]:
    """Changes to records that it may see, without their old and new values: those may hold anything."""
    sight = Sight(ws)
    if record is not None:
        sight.get(record)
    return History(ws).seen_through(sight.among, record, limit)


@_view("projects.find")
def find_projects(ws: Workspace, *, archived: bool = False) -> list[ProjectSummary]:
    seen = projects.seen_by(ws.vault, ws.actor)
    visible = (one for one in seen if (archived or not one.archived) and one is projects.find(seen, one.name))
    counted = [one.project for one in Sight(ws).of(records.open_commitments(ws))]
    return [ProjectSummary(**vars(one), open_commitments=counted.count(one.name)) for one in visible]


@_view("projects.get")
def get_project(ws: Workspace, name: str) -> ProjectSummary:
    found = projects.find(find_projects(ws, archived=True), name)
    if not isinstance(found, ProjectSummary):
        raise NotFound(f"There is no project “{excerpt(name)}”.")
    return found


@_view("people.find")
def find_people(ws: Workspace) -> list[PersonSummary]:
    return People(ws).find()


@_view("people.get")
def get_person(ws: Workspace, name: str) -> Profile:
    """One who is private, or known only from private records, is as one who never was."""
    return People(ws).get(name)


def _check_project(ws: Workspace, name: str | None) -> None:
    if name and not values.is_none(name):
        get_project(ws, name)


@_view("propose")
def propose(
    ws: Workspace,
    /,
    type: str,
    *ids: int,
    reason: str,
    key: str | None = None,
    version: int | None = None,
    where: Sequence[str] = (),
    **details: Any,
) -> Action:
    """It runs or waits, by its risk and the user's trust. A memory takes the `version` that was read.

    `details` are the fields of an edit, or `when` for a move. In place of ids, `where` is a filter, which stands for
    the open commitments that match it now and that the assistant may see.
    """
    _check_details(type, details)
    if where and (ids or type not in FILTERED):
        raise InvalidInput(f"“where” takes the place of ids, in these: {', '.join(FILTERED)}.")
    gate, own_key = Gate(ws), key and codec.as_json([ws.actor, ws.client, key])
    is_new = not (own_key and gate.by_key(own_key))
    choosing = Where(ws, Planner(_planners(ws)).catch_up).chosen(where) if where and is_new else nullcontext([*ids])
    with choosing as targets, ws.vault.transaction():
        action = gate.by_key(own_key) if own_key else None
        if action is None:
            if where and len(targets) > _MOST_FILTERED:
                raise InvalidInput(f"The filter matches {len(targets)}. A proposal takes at most {_MOST_FILTERED}.")
            _check_version([Sight(ws).get(number) for number in targets], version)
            why = checked(reason, "The reason")
            details = _as_a_block(ws, targets, details) if type == "place" else details
            action = gate.propose(type, *targets, reason=why, key=own_key, client=ws.client, **details)
        return _own_action(ws, action, action.ref)


def _as_a_block(ws: Workspace, ids: list[int], details: dict[str, Any]) -> dict[str, Any]:
    """The user approves two clock times, and not "tomorrow afternoon"."""
    if len(ids) != 1 or "when" not in details:
        raise InvalidInput("Place one commitment at a time, and say when.")
    [commitment] = get_open(ws, ids, exactly=True)
    return {"when": "..".join(edge.isoformat() for edge in block_for(_planners(ws), commitment, **details))}


def _check_details(type: str, details: dict[str, Any]) -> None:
    if type not in PROPOSABLE:
        raise Forbidden(f"An agent can propose these: {', '.join(PROPOSABLE)}.")
    takes = PROPOSABLE[type].details
    if unknown := [name for name in details if name not in takes]:
        raise InvalidInput(f"{type} has no “{excerpt(unknown[0])}”. It takes {', '.join(takes) or 'nothing more'}.")
    if takes and not details:
        raise InvalidInput(f"Say what would change: {', '.join(takes)}.")
    if type == "edit" and "when" in details and len(details) > 1:
        raise InvalidInput("“when” is a move, which changes nothing else. Propose the other fields apart.")


def _check_version(targets: list[Record], version: int | None) -> None:
    memories = [record for record in targets if isinstance(record, Memory)]
    if memories and (version is None or len(targets) > 1):
        raise InvalidInput("Change one memory at a time, and give the version of it that you read.")
    for memory in memories:
        check_version(memory, version)


@_view("gate.waiting")
def waiting(ws: Workspace) -> list[Action]:
    return _own_actions(ws, Gate(ws).waiting())


@_view("gate.recent")
def recent(ws: Workspace, limit: int = 50) -> list[Action]:
    return _own_actions(ws, Gate(ws).recent(_MOST_ACTIONS))[:limit]


@_view("gate.withdraw")
def withdraw(ws: Workspace, ref: int | str) -> Action:
    """Take back a proposal of its own that still waits."""
    gate = Gate(ws)
    with ws.vault.transaction(), suppress(NotFound):
        _own_action(ws, gate.get(ref), ref)
        return _own_action(ws, gate.withdraw(ref), ref)
    raise _not_its_own(ref)


def _own_actions(ws: Workspace, actions: list[Action]) -> list[Action]:
    own = [one for one in actions if (one.actor, one.client) == (ws.actor, ws.client)]
    seen = Sight(ws).among(target for one in own for target in one.targets)
    # The preview of an erasure lists related records, which it may not be allowed to see.
    return [replace(one, changes=()) if one.risk == Risk.CRITICAL else one for one in own if seen >= {*one.targets}]


def _own_action(ws: Workspace, action: Action, ref: int | str) -> Action:
    if found := _own_actions(ws, [action]):
        return found[0]
    raise _not_its_own(ref)


def _not_its_own(ref: int | str) -> NotFound:
    return NotFound(f"There is no action {excerpt(str(ref))} of yours that you may see.")
