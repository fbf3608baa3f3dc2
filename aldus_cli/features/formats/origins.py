"""What Taskwarrior knew a task by, so that going back replaces it there and does not double it.

It is a row of `imported` beside the task's digests, and like them holds none of the task's words.
"""

import json
from contextlib import suppress
from typing import NamedTuple

from aldus_cli.store import imported
from aldus_cli.store.database import Vault

_MARK = "taskwarrior "


class Origin(NamedTuple):
    uuid: str | None  # None for an occurrence that Taskwarrior has not made
    parent: str = ""  # the template of its repeat
    recur: str = ""
    is_medium: bool = False  # priority M and no priority are both importance 3
    texts: tuple[str, ...] = ()  # the names of the fields that are kept as notes
    dates: tuple[str, ...] = ()

    def key(self, record: str) -> str:
        return _MARK + json.dumps([record, *self])


def load(vault: Vault) -> dict[str, Origin]:
    """By the record's UUID. The rows may have come in a file, so one that is malformed is passed over."""
    found = {}
    for fields, record in imported.starting_with(vault, _MARK):
        with suppress(ValueError, TypeError):
            _, uuid, parent, recur, is_medium, texts, dates = json.loads(fields)
            names = (tuple(map(str, listed)) for listed in (texts, dates))
            found[record] = Origin(uuid and str(uuid), str(parent), str(recur), bool(is_medium), *names)
    return found
