"""An action as the user sees it. Its summary is made when it is read, so that it holds no words of its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from aldus_cli.features.gate.trust import approvals_needed
from aldus_cli.model.operations import ACTION_TYPES, Risk
from aldus_cli.model.records import Actor
from aldus_cli.model.results import Result
from aldus_cli.model.text import excerpt
from aldus_cli.store import actions, calendars, codec, projects
from aldus_cli.store.actions import StoredAction, Target
from aldus_cli.store.erasure import deletion, people
from aldus_cli.store.people import known
from aldus_cli.store.related_records import reach
from aldus_cli.store.workspace import Workspace

_NAMED = 3


@dataclass(frozen=True, kw_only=True)
class Action(Result):
    id: int | None  # only one that had to wait has a number among the records
    ref: str  # what `revoke` takes: its id, or "a12" for one that ran by itself
    type: str
    risk: Risk
    status: str
    summary: str
    changes: tuple[str, ...]  # exactly what would change, while it waits
    targets: tuple[int, ...]
    details: dict[str, Any]
    actor: Actor
    client: str | None
    reason: str | None
    approvals: int
    approvals_needed: int
    created_at: datetime
    changeset: int | None
    error: str | None


def action_of(ws: Workspace, stored: StoredAction) -> Action:
    targets, risk = actions.targets(ws.vault, stored.targets), Risk(stored.risk)
    names = [_name(target) for target in targets[:_NAMED]] + [f"{len(targets) - _NAMED} more"] * (len(targets) > _NAMED)
    if stored.type == "forget_person":
        names = [f"“{one.name}”" for one in known(ws.vault).people if one.uuid == stored.details.get("person")]
    as_stored = "type status actor client reason approvals created_at changeset error".split()
    return Action(
        id=stored.number,
        ref=str(stored.number or f"a{stored.serial}"),
        risk=risk,
        details={} if stored.type == "forget_person" else stored.details,  # a UUID is of no use to a caller
        summary=f"{ACTION_TYPES[stored.type].verb} {', '.join(names)}".strip(),
        changes=tuple(_changes(ws, stored, targets)) if stored.status == "waiting" else (),
        targets=tuple(target.number for target in targets),
        approvals_needed=approvals_needed(risk),
        **{name: getattr(stored, name) for name in as_stored},
    )


def _name(record: Target) -> str:
    return f"{record.number} “{excerpt(record.text)}”"


def _changes(ws: Workspace, stored: StoredAction, targets: list[Target]) -> list[str]:
    if stored.type == "purge":
        counts = ", ".join(f"{name}: {count}" for name, count in actions.purge_counts(ws.vault).items())
        return [f"{counts}; all history; Aldus's own copies"]
    if stored.type == "forget":
        reached = actions.targets(ws.vault, reach(ws.vault, (target.uuid for target in targets)))
        whose = "its" if len(reached) == 1 else "their"
        return [
            *(f"{record.type} {_name(record)}" for record in sorted(reached, key=lambda record: record.number)),
            f"with {whose} notes, {whose} history and {whose} part of what you typed",
            *deletion.leftovers(ws.vault, [record.uuid for record in reached]),
        ]
    if stored.type == "forget_person":
        found = people.traces(ws.vault, stored.details.get("person", ""))
        return list(_traces(ws, found)) if found else []
    if stored.type == "place":
        edges = (codec.when(edge, ws.zone) for edge in stored.details["when"].split(".."))
        return [f"block: {ws.voice().window(*edges)}"]
    present = _present(ws, targets[0]) if len(targets) == 1 else {}
    return [_change(ws, name, present.get(name), value) for name, value in stored.details.items()]


def _traces(ws: Workspace, found: people.Traces) -> Iterator[str]:
    vault, person = ws.vault, found.person
    yield f"the person “{person.name}”" + (f", also called {', '.join(person.aliases)}" if person.aliases else "")
    for record in sorted(actions.targets(vault, found.records), key=lambda record: record.number):
        yield f"{record.type} {_name(record)}"
    for record in sorted(actions.targets(vault, set(found.notes.values())), key=lambda record: record.number):
        yield f"the notes that name them on {_name(record)}, which itself stays"
    yield "the history of all this, and each text that you typed with their name in it"
    yield from (line for line in deletion.leftovers(vault, found.records) if f"person “{person.name}”" not in line)
    staying = found.projects - deletion.emptied_projects(vault, found.records)
    yield from (
        f"not the project “{one.name}”, which names them" for one in projects.load(vault) if one.uuid in staying
    )
    if calendars.every(ws):
        yield "not the events that name them, which are copied from your calendars"


def _present(ws: Workspace, target: Target) -> dict[str, object]:
    timing = actions.timing(ws, target.uuid)
    return {**timing._asdict(), "title": target.text, "when": timing.window or timing.deadline}


def _change(ws: Workspace, name: str, old: object, new: object) -> str:
    if name in ("deadline", "window", "when") and re.fullmatch(r"[0-9]{4}-[0-9T:+-]+", str(new)):
        new = ws.voice().when(codec.when(str(new), ws.zone))
    new = "; ".join(map(str, new)) if name == "steps" and isinstance(new, list) else new
    old = ws.voice().when(old) if isinstance(old, date) else old
    return f"{name}: {'' if old is None else f'{old} → '}{new}"
