"""Names and ids for a shell to offer. The vault is only read: never made, upgraded, repaired or planned."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from aldus_cli.model.errors import VaultLocked
from aldus_cli.model.records import Question
from aldus_cli.model.settings import Prompts, Settings
from aldus_cli.store import migrations, presence
from aldus_cli.store.database import Vault
from aldus_cli.store.keys import header, key_stores
from aldus_cli.store.workspace import Feature, Workspace

Named = tuple[str, str]  # what is typed, and what it stands for

_MOST_ACTIONS = 100
_RECORDS = """
SELECT number, substr(text, 1, 200) FROM record JOIN {table} AS own ON own.id = record.id
WHERE deleted_at IS NULL AND {condition} ORDER BY {order} number DESC
"""
_SOONEST = "coalesce(deadline, window_end, window_start, '9'), "
_RUNNING = "record.id IN (SELECT record FROM work WHERE stopped_at IS NULL AND deleted_at IS NULL)"
_BLOCKED = "record.id IN (SELECT record FROM link WHERE kind = 'blocked_by' AND deleted_at IS NULL)"
# Each set of records: its table, its condition, and what comes first.
SETS = {
    "open": ("commitment", "state = 'open'", _SOONEST),
    "unstarted": ("commitment", f"state = 'open' AND NOT {_RUNNING}", _SOONEST),
    "started": ("commitment", f"state = 'open' AND {_RUNNING}", ""),
    "repeating": ("commitment", "state = 'open' AND repeat IS NOT NULL", _SOONEST),
    "held": ("commitment", f"state = 'open' AND (waiting_on IS NOT NULL OR {_BLOCKED})", _SOONEST),
    "closed": ("commitment", "state <> 'open'", "closed_at DESC, "),
    "thoughts": ("thought", "state IN ('open', 'explored')", ""),
    "closed thoughts": ("thought", "state NOT IN ('open', 'explored')", ""),
    "decisions": ("decision", "state = 'active'", ""),
    "closed decisions": ("decision", "state <> 'active'", ""),
    "active memories": ("memory", "state = 'active'", ""),
    "waiting memories": ("memory", "state = 'candidate'", ""),
    "retired memories": ("memory", "state NOT IN ('active', 'candidate')", ""),
    "goals": ("memory", "state = 'active' AND kind = 'goal'", ""),
}


@contextmanager
def glimpse(settings: Settings) -> Iterator["Glimpse"]:
    folder, nobody = settings.data_dir, Prompts()
    found = header.read(folder / header.HEADER)
    if found.former_key or not (folder / header.VAULT).stat().st_size:
        raise VaultLocked("The vault has to be opened by a command first.")
    key = key_stores.fetch(found, settings, nobody)
    with presence.shared(folder), closing(Vault(folder / header.VAULT, key)) as vault:
        vault.run("PRAGMA query_only = ON")
        if migrations.version(vault) != migrations.LATEST:
            raise VaultLocked("The vault is of another release.")
        yield Glimpse(Workspace(vault, settings, nobody))


class Glimpse(Feature):
    def records(self, *sets: str) -> list[Named]:
        chosen = (SETS[name] for name in sets)
        queries = (_RECORDS.format(table=table, condition=test, order=order) for table, test, order in chosen)
        return [named for query in queries for named in self._named(query)]

    def questions(self) -> list[Named]:
        return [(str(question.id), question.text) for question in self._questions()]

    def options(self, id: str) -> list[Named]:
        asked = next((one for one in self._questions() if id in (str(one.id), str(one.about))), None)
        return [(str(position), label) for position, label in enumerate(asked.options if asked else (), 1)]

    def actions(self, *statuses: str) -> list[Named]:
        from aldus_cli.features.gate.actions import action_of

        query = f"SELECT * FROM action WHERE status IN ({', '.join('?' * len(statuses))}) ORDER BY serial DESC LIMIT ?"
        found = (action_of(self._ws, row) for row in self._ws.vault.rows(query, [*statuses, _MOST_ACTIONS]))
        return [(action.ref, action.summary) for action in found]

    def changesets(self) -> list[Named]:
        from aldus_cli.features.records.history import History

        log = History(self._ws).log(None, limit=30)
        return [(str(one.id), one.summary) for one in log if one.kind == "command" and not one.undone]

    def corrections(self) -> list[Named]:
        return self._named(
            "SELECT number, correction.text FROM correction JOIN record ON record.id = correction.record "
            "WHERE correction.deleted_at IS NULL ORDER BY number DESC"
        )

    def projects(self, *archived: bool) -> list[Named]:
        among = ", ".join(str(int(one)) for one in archived)
        return self._named(
            f"SELECT name, '' FROM project WHERE deleted_at IS NULL AND archived IN ({among}) ORDER BY lower(name)"
        )

    def tags(self) -> list[Named]:
        return self._named(
            "SELECT DISTINCT name, '' FROM tag JOIN record ON record.id = tag.record "
            "WHERE tag.deleted_at IS NULL AND record.deleted_at IS NULL ORDER BY name"
        )

    def calendars(self) -> list[Named]:
        return self._named("SELECT name, '' FROM calendar WHERE deleted_at IS NULL ORDER BY name")

    def tokens(self) -> list[Named]:
        from aldus_cli.features.gate.tokens import Tokens

        return [(token.name, "") for token in Tokens(self._ws).find()]

    def _questions(self) -> list[Question]:
        from aldus_cli.features.records import asking

        return asking.waiting(self._ws)

    def _named(self, query: str) -> list[Named]:
        return [(str(name), about) for name, about in (row.values() for row in self._ws.vault.rows(query))]
