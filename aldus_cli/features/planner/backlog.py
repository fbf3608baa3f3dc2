"""The dated tasks of a long list, kept in a form that is quick to read, so that all of them count in every plan.

They are made again each day, and in between only those that a change has touched.
"""

from dataclasses import fields

from aldus_cli.features.planner.task_maker import TaskMaker
from aldus_cli.features.planner.tasks import Task
from aldus_cli.store import agenda, plans, records, state
from aldus_cli.store.workspace import Workspace

_NAME = "backlog"
_ALL = [field.name for field in fields(Task)]
_KEPT = _ALL[: _ALL.index("is_put_off") + 1]
_PROJECT, _RULES = _KEPT.index("project"), _KEPT.index("rules")


def tasks(ws: Workspace, maker: TaskMaker) -> list[Task]:
    """Those of `agenda.plain`. No word of a record is kept: a project is known here by its place among them."""
    rules = {one.rule.memory: one.rule for one in maker.bound}
    projects = plans.project_names(ws.vault)
    versions = [one.memory.version for one in maker.bound]
    basis = plans.checksum(ws.now().date(), settings_of(ws), versions, projects, sorted(maker.goal_projects), _KEPT)
    latest, wanted = ws.vault.last_number("changeset"), agenda.plain(ws.vault)
    kept_basis, seen, kept = state.get(ws.vault, _NAME, [None, 0, []])
    is_current = kept_basis == basis and seen <= latest
    fresh = wanted - plans.changed_after(ws.vault, seen) if is_current else set()
    rows = {row[0]: row for row in kept if row[0] in fresh}
    is_changed = len(rows) != len(kept) or len(rows) != len(wanted)
    for one in records.open_commitments(ws, id=wanted - rows.keys()) if len(rows) < len(wanted) else ():
        task = maker.task(one)
        row = rows[task.id] = [getattr(task, name) for name in _KEPT]
        row[_PROJECT] = task.project and projects.index(task.project)
        row[_RULES] = [rule.memory for rule in task.rules]
    if is_changed or not is_current:
        state.put(ws.vault, _NAME, [basis, latest, list(rows.values())])
    found = [Task(*row) for row in rows.values()]
    for task, row in zip(found, rows.values(), strict=True):
        task.project = None if row[_PROJECT] is None else projects[row[_PROJECT]]
        task.rules = tuple(rules[number] for number in row[_RULES]) if row[_RULES] else ()
    return found


def settings_of(ws: Workspace) -> str:
    """Those that bear on a plan."""
    return f"{ws.zone} {ws.settings.hours} {ws.settings.conventions}"
