"""Which of two copies of a vault has the newer value of a field, by what each has seen of the other's history.

Each copy also opens a repeat's next occurrence under a UUID of its own, so those are paired here.

Copies share the UUIDs of the changesets made before they parted. An import brings no history, so it notes in
`imported` which changesets it has taken into account and which rows it passed over. Undoing it voids those notes.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import timedelta
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from aldus_cli.model.records import Actor
from aldus_cli.store import codec
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.workspace import Workspace

REASON = "from an export of Aldus's"
_SEEN, _PASSED = "seen ", "passed "
_IN_FORCE = "SELECT digest FROM imported LEFT JOIN changeset ON number = changeset WHERE NOT coalesce(undone, 0)"
_NOTE = f"""
REPLACE INTO imported SELECT value, '', ?2 FROM json_each(?1)
WHERE NOT EXISTS ({_IN_FORCE} AND digest = json_each.value)
    AND NOT EXISTS (SELECT 1 FROM changeset WHERE id = substr(json_each.value, {len(_SEEN) + 1}))
"""
# An undo or a redo goes by the command that it is about.
_EDITS = """
SELECT own.id, own.made_at, own.actor, old IS NULL AS is_first, new,
    command.id AS command, command.number, command.actor AS commander, command.reason, command.undone
FROM change INDEXED BY change_owner JOIN changeset AS own ON own.number = changeset
JOIN changeset AS command ON command.id = coalesce(own.target, own.id)
WHERE owner = ? AND row_id = coalesce(?, row_id) AND table_name = coalesce(?, table_name)
ORDER BY changeset, position
"""

_MEMBERS = """
SELECT id, coalesce(series ->> 'first', id) AS family, coalesce(series ->> 'day', '') AS day,
    state = 'open' AS is_open, deleted_at IS NOT NULL AS is_deleted
FROM commitment JOIN record USING (id) WHERE repeat IS NOT NULL AND type = 'commitment' ORDER BY number
"""


class Newer(Enum):
    HERE = auto()  # the file's value is one that this vault has since left
    THERE = auto()
    HERE_OF_BOTH = auto()  # both changed it, and this vault did so last
    THERE_OF_BOTH = auto()
    UNKNOWN = auto()  # history is lacking


class Edit(NamedTuple):
    fields: Collection[str]
    is_first: bool  # it made the row
    is_unseen: bool  # by the other copy
    is_planned: bool
    is_imported: bool
    at: str


class _Copy:
    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self.other = self
        self.has_seen = lru_cache(4096)(self._has_seen)
        self._is_echo = lru_cache(None)(self._brought_nothing_new)

    def edits(self, owner: str, row_id: str | None = None, table: str | None = None) -> list[Edit | None]:
        """Oldest first. None stands for a step of an import that was undone, which says nothing of the record."""
        return [self._edit(row) for row in self.vault.rows(_EDITS, [owner, row_id, table])]

    def has_noted(self, digest: str) -> bool:
        return bool(self.vault.value(f"{_IN_FORCE} AND digest = ?", [digest]))

    def _edit(self, row: Row) -> Edit | None:
        is_imported = row["commander"] == Actor.IMPORT
        is_merge = is_imported and row["reason"] == REASON
        if row["undone"] and (is_merge or (is_imported and not self.other.has_seen(row["command"]))):
            return None
        is_unseen = not (self.other.has_seen(row["id"]) or (is_merge and self._is_echo(row["number"])))
        is_planned = row["actor"] == Actor.PLANNER
        return Edit(json.loads(row["new"]).keys(), row["is_first"], is_unseen, is_planned, is_merge, row["made_at"])

    def _has_seen(self, changeset: str) -> bool:
        is_own = self.vault.value("SELECT 1 FROM changeset WHERE id = ?", [changeset])
        return bool(is_own) or self.has_noted(_SEEN + changeset)

    def _brought_nothing_new(self, number: int) -> bool:
        """Whether that import only repeated here what the other copy already knows."""
        query = f"SELECT digest FROM imported WHERE changeset = ? AND digest GLOB '{_SEEN}*'"
        brought = self.vault.rows(query, [number])
        return bool(brought) and all(self.other.has_seen(row["digest"].removeprefix(_SEEN)) for row in brought)


class Lineage:
    def __init__(self, ws: Workspace, staged: Vault) -> None:
        self.here, self.there = _Copy(ws.vault), _Copy(staged)
        self.here.other, self.there.other = self.there, self.here
        self._passed: list[str] = []
        self._has_passed_any = bool(ws.vault.value(f"{_IN_FORCE} AND digest GLOB '{_PASSED}*' LIMIT 1"))
        # Whatever has expired from this vault's history was before this.
        kept_from = codec.stored(ws.now() - timedelta(days=ws.settings.keep_history_days or 0))
        self._horizon = min(kept_from, ws.vault.value("SELECT min(made_at) FROM changeset") or kept_from)

    def newer(
        self, ours: list[Edit | None], theirs: list[Edit | None], fields: Collection[str], dated: str | None = None
    ) -> Newer:
        """`dated` is when the file's value was set, where its row says so."""
        own, other = ([one for one in edits if one and _sets(one, fields)] for edits in (ours, theirs))
        own_news, news = ([one for one in edits if one.is_unseen] for edits in (own, other))
        is_whole_here = any(one is None or one.is_first for one in ours)
        if not news:
            if other:
                return Newer.HERE
            is_untouched = is_whole_here and all(one.is_first and not one.is_imported for one in own)
            is_later = dated and dated > max((one.at for one in own), default=self._horizon)
            return Newer.THERE if is_untouched or is_later else Newer.UNKNOWN
        if not is_whole_here and news[-1].at <= self._horizon:
            return Newer.UNKNOWN
        if not own_news:
            return Newer.THERE
        return Newer.THERE_OF_BOTH if _weight(news) > _weight(own_news) else Newer.HERE_OF_BOTH

    def is_worked_on_here(self, record: str) -> bool:
        """Since the other copy last saw it."""
        return any(one and one.is_unseen and not one.is_planned for one in self.here.edits(record))

    def pass_over(self, row_id: str) -> None:
        self._passed.append(_PASSED + row_id)

    def was_passed_over(self, owner: str, row_id: str) -> bool:
        """By an earlier import, with nothing done to it since. So an older export cannot bring it after all."""
        is_noted = self._has_passed_any and self.here.has_noted(_PASSED + row_id)
        return is_noted and not any(one and one.is_unseen for one in self.there.edits(owner, row_id))

    def remember(self, changeset: int | None) -> None:
        staged = self.there.vault
        self._note(self._passed, changeset)
        for page in staged.pages("changeset"):
            self._note((_SEEN + row["id"] for row in page), changeset)
        for page in staged.pages("imported"):
            seen = (row["digest"] for row in page if row["digest"].startswith(_SEEN))
            self._note(filter(self.there.has_noted, seen), changeset)

    def _note(self, digests: Iterable[str], changeset: int | None) -> None:
        self.here.vault.run(_NOTE, [json.dumps(list(digests)), changeset or 0])


def was_taken_back(edits: list[Edit | None]) -> bool:
    """Whether the row is here only as what an undone import left."""
    return bool(edits) and not any(edits)


def _sets(edit: Edit, fields: Collection[str]) -> bool:
    return edit.is_first or any(name in edit.fields for name in fields)


def _weight(edits: list[Edit]) -> tuple[bool, str]:
    """What someone chose outweighs what the planner did by itself, and what a row was merely made with."""
    chosen = [one for one in edits if not one.is_planned and (one.is_imported or not one.is_first)]
    return bool(chosen), (chosen or edits)[-1].at


class Member(NamedTuple):
    id: str
    family: str
    day: str
    is_open: bool
    is_deleted: bool


def twins(lineage: Lineage) -> dict[str, str]:
    """For each occurrence that only the file has, the one that only this vault has and that is the same."""
    here, found = _families(lineage.here.vault), {}
    for family, theirs in _families(lineage.there.vault).items():
        ours = here.get(family, [])
        known, offered = {one.id for one in ours}, {one.id for one in theirs if not one.is_deleted}
        by_day = {one.day: one.id for one in ours if not one.is_deleted and one.id not in offered}
        for one in (one for one in theirs if one.id not in known and not one.is_deleted):
            if twin := by_day.pop(one.day, None) or (one.is_open and _ended_by_deleting(lineage, ours)):
                found[one.id] = twin
    return found


def surplus(vault: Vault, touched: Collection[str], reopened: Collection[str]) -> Iterator[tuple[str, str]]:
    """Open occurrences that must go, each with the one that stays: one that was reopened, or else the furthest on."""
    for members in _families(vault).values():
        rivals = [one for one in members if one.is_open and not one.is_deleted]
        if any(one.id in touched for one in rivals):
            stays = max(rivals, key=lambda one: (one.id in reopened, one.day))
            yield from ((one.id, stays.id) for one in rivals if one != stays)


def _ended_by_deleting(lineage: Lineage, members: list[Member]) -> str | None:
    if not members or not members[-1].is_deleted or any(one.is_open and not one.is_deleted for one in members):
        return None
    return None if was_taken_back(lineage.here.edits(members[-1].id)) else members[-1].id


def _families(vault: Vault) -> dict[str, list[Member]]:
    found = defaultdict(list)
    for row in vault.rows(_MEMBERS):
        found[row["family"]].append(Member(**row))
    return found
