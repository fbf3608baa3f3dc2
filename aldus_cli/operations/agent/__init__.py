"""The facade for an assistant or a model. It reads what its scopes allow, and acts only through the gate.

Where it has a method of `Aldus`, that has the same name, arguments and result.
"""

from dataclasses import replace
from datetime import datetime
from typing import Any

from aldus_cli.features.capture.receipt import Receipt
from aldus_cli.features.capture.service import Capture
from aldus_cli.features.gate.actions import Action
from aldus_cli.features.gate.trust import Trust
from aldus_cli.features.memory.brief import MAX_CHARACTERS, Brief, brief
from aldus_cli.features.planner.views import Day, Now
from aldus_cli.features.records.beliefs import as_if_alone
from aldus_cli.features.records.history import History
from aldus_cli.features.records.sight import Sight, outside_hidden_folders
from aldus_cli.features.search.hits import Hit
from aldus_cli.features.search.scope import Bound
from aldus_cli.features.search.service import Searching
from aldus_cli.model.errors import Forbidden
from aldus_cli.model.records import Record
from aldus_cli.operations.agent.proposing import Proposals
from aldus_cli.operations.agent.reading import (
    VisibleHistory,
    VisibleMemories,
    VisiblePlan,
    VisibleProjects,
    VisibleRecords,
)
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.voice import Voice

_MADE_PRIVATE = "It seems to hold a credential, so it is private and you cannot read it again."


class Agent:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws = replace(ws, is_answered=True)
        self.planner, self.projects = VisiblePlan(ws), VisibleProjects(ws)
        self.records, self.memories, self.history = VisibleRecords(ws), VisibleMemories(ws), VisibleHistory(ws)
        self.gate = Proposals(ws)
        self.trust = Trust(ws)  # which refuses any change but the user's

    def capture(
        self,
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
        capturing = Capture(outside_hidden_folders(self._ws, self._ws.actor))
        receipt = capturing.capture(text, kind, literal=literal, dry_run=dry_run, private=False, key=key)
        sight = Sight(self._ws)
        own = (one for one in receipt.memories if sight.allows(one) or self._is_as_filed(one))
        filed = (*receipt.commitments, *receipt.thoughts, *receipt.decisions, *receipt.memories)
        is_private = any(one.private and self._is_as_filed(one) for one in filed)
        return replace(
            receipt,
            commitments=tuple(sight.of(receipt.commitments)),
            thoughts=tuple(sight.of(receipt.thoughts)),
            decisions=tuple(sight.of(receipt.decisions)),
            memories=tuple(sight.shown(one) if sight.reads_memories else as_if_alone(self._ws, one) for one in own),
            questions=tuple(filter(self._is_as_filed, receipt.questions)),
            duplicates=tuple(sight.of(receipt.duplicates)),
            notes=(_MADE_PRIVATE,) if is_private else (),  # the user's may quote a memory
        )

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        type: str | None = None,
        project: str | None = None,
        first: Bound = None,
        last: Bound = None,
    ) -> list[Hit]:
        self.projects.check(project)
        searching = Searching(self._ws, self._ws.actor)
        return searching.search(query, limit, type=type, project=project, first=first, last=last)

    def today(self) -> Day:
        return self.planner.today()

    def now(self) -> Now:
        return self.planner.now()

    def context(
        self,
        query: str | None = None,
        *,
        assistant: bool = True,
        project: str | None = None,
        limit: int = MAX_CHARACTERS,
    ) -> Brief:
        """It is an assistant's brief, whatever `assistant` says."""
        self.projects.check(project)
        return brief(self._ws, query, project=project, reader=self._ws.actor, limit=limit)

    def propose(
        self, type: str, *ids: int, reason: str, key: str | None = None, version: int | None = None, **details: Any
    ) -> Action:
        """`details` are the fields of an edit, or `when` for a move. A memory takes the `version` that was read."""
        return self.gate.propose(type, *ids, reason=reason, key=key, version=version, **details)

    def time(self) -> datetime:
        return self._ws.now()

    def voice(self) -> Voice:
        return self._ws.voice()

    def _is_as_filed(self, record: Record) -> bool:
        """What it has just filed holds only its own words. By the time of a retry, the user may have added theirs."""
        return record.id is None or len(History(self._ws).log(record.id, limit=2)) == 1
