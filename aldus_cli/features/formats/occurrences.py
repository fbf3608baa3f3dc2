"""Repeats in two copies of a vault. Each copy opens the next occurrence under a UUID of its own."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from aldus_cli.features.formats.lineage import Lineage, was_taken_back
from aldus_cli.store.database import Vault

_MEMBERS = """
SELECT id, coalesce(series ->> 'first', id) AS family, coalesce(series ->> 'day', '') AS day,
    state = 'open' AS is_open, deleted_at IS NOT NULL AS is_deleted
FROM commitment JOIN record USING (id) WHERE repeat IS NOT NULL AND type = 'commitment' ORDER BY number
"""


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
