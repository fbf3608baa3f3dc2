"""What an agent may see. Whatever it is handed has been through here."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

from aldus_cli.model import records as r
from aldus_cli.model.errors import Forbidden, NotFound
from aldus_cli.store import projects, visibility
from aldus_cli.store.records import get
from aldus_cli.store.workspace import Workspace

R = TypeVar("R", bound=r.Record)

_MEMORY_NAMED = re.compile(r"you confirmed (\d+),")


def outside_hidden_folders(ws: Workspace, reader: r.Actor) -> Workspace:
    """A folder that is tied to a hidden project would lend its name to briefs and new records."""
    if not (around := projects.folders_around(ws)):
        return ws
    seen = {one.uuid for one in projects.seen_by(ws.vault, reader)}
    folder = next((Path(row["path"]) for row in around if row["project"] in seen), None)
    return replace(ws, settings=replace(ws.settings, folder=folder))


class Sight:
    """It reads the scopes once, so make one for each call."""

    def __init__(self, ws: Workspace, reader: r.Actor | None = None) -> None:
        self._ws = ws
        self._audience = visibility.audience_of(ws.vault, reader or ws.actor)
        self.reads_memories = self._audience.sees_memories

    def allows(self, record: r.Record) -> bool:
        return self._audience.allows(record)

    def of(self, records: Iterable[R]) -> list[R]:
        return [self.shown(record) for record in records if self.allows(record)]

    def shown(self, record: R) -> R:
        """Without what it says of hidden records."""
        if not isinstance(record, r.Memory):
            return record if self._audience.sees_private else record.in_public()
        memory: r.Memory = replace(record, repeats=None) if record.repeats else record
        if memory.conflicts_with and not self.among([memory.conflicts_with]):
            memory = replace(memory, conflicts_with=None)
        if (named := _MEMORY_NAMED.match(memory.retired or "")) and not self.among([int(named[1])]):
            memory = replace(memory, retired="you replaced it")
        return cast(R, memory)

    def among(self, numbers: Iterable[int]) -> set[int]:
        """Those of the ids that it may see, deleted or not."""
        return visibility.seen(self._ws.vault, self._audience, numbers)

    def get(self, number: int) -> r.Record:
        """A record that is hidden is as one that never was."""
        if not (0 < number < 2**62 and self.among([number])):
            raise NotFound(f"There is no record {number} that you may see.")
        return self.shown(get(self._ws, number))

    def need_memories(self) -> None:
        if not self.reads_memories:
            raise Forbidden("You may not read memories. The user can allow it: aldus permissions grant memory.read")
