"""What an agent may see. Whatever it is handed has been through here."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from aldus_cli.core.domain import records as r
from aldus_cli.core.domain.errors import Forbidden, NotFound
from aldus_cli.core.records import folders, projects, scopes, store
from aldus_cli.core.vault import codec
from aldus_cli.core.vault.database import Vault
from aldus_cli.core.workspace import Workspace

R = TypeVar("R", bound=r.Record)

# A name that only private captures have used comes from them. So may that of an empty project, whose records were moved
# or forgotten, unless the user added or described it.
_PRIVATE_PROJECTS = """
SELECT project.id AS project FROM project
LEFT JOIN (SELECT project, min(private) AS private FROM record GROUP BY project) AS used ON used.project = project.id
WHERE coalesce(used.private, brief IS NULL AND NOT EXISTS (
    SELECT 1 FROM change JOIN changeset ON number = changeset WHERE owner = project.id AND verb = 'added'
))
"""
# Anyone can file under a name, which makes its project visible. That must not show what the user wrote about it.
_BEGUN_IN_PRIVATE = """
SELECT project FROM (SELECT project, private, min(number) FROM record GROUP BY project) WHERE private
"""


def private_projects(vault: Vault) -> set[str]:
    return {row["project"] for row in vault.rows(_PRIVATE_PROJECTS)}


def visible_projects(vault: Vault) -> list[r.Project]:
    hidden, bare = private_projects(vault), {row["project"] for row in vault.rows(_BEGUN_IN_PRIVATE)}
    found = (one for one in projects.load(vault) if one.uuid not in hidden)
    return [replace(one, aliases=(), brief=None) if one.uuid in bare else one for one in found]


def outside_private_folders(ws: Workspace) -> Workspace:
    """A folder that is tied to a private project would lend its name to briefs and new records."""
    name = folders.current_project(ws)
    if name is None or projects.find(visible_projects(ws.vault), name):
        return ws
    return replace(ws, settings=replace(ws.settings, folder=None))


class Sight:
    """It reads the scopes once, so make one for each call."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self.reads_memories = scopes.may_read_memories(ws.vault, ws.actor)
        # A question is for the user, and may quote any record.
        self._hidden_types = ["question", *([] if self.reads_memories else ["memory"])]

    def allows(self, record: r.Record) -> bool:
        return not record.private and record.type not in self._hidden_types

    def of(self, records: Iterable[R]) -> list[R]:
        return [self.shown(record) for record in records if self.allows(record)]

    def shown(self, record: R) -> R:
        if isinstance(record, r.Memory) and record.conflicts_with and not self.among([record.conflicts_with]):
            return replace(record, conflicts_with=None)
        return record

    def among(self, numbers: Iterable[int]) -> set[int]:
        """Those of the ids that it may see, deleted or not."""
        query = """SELECT number FROM record WHERE number IN (SELECT value FROM json_each(?))
            AND NOT private AND type NOT IN (SELECT value FROM json_each(?))"""
        rows = self._ws.vault.rows(query, [codec.as_json(list(numbers)), codec.as_json(self._hidden_types)])
        return {row["number"] for row in rows}

    def get(self, number: int) -> r.Record:
        """A record that is hidden is as one that never was."""
        if not (0 < number < 2**62 and self.among([number])):
            raise NotFound(f"There is no record {number} that you may see.")
        return self.shown(store.get(self._ws, number))

    def need_memories(self) -> None:
        if not self.reads_memories:
            raise Forbidden("You may not read memories. The user can allow it: aldus permissions grant memory.read")
