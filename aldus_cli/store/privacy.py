"""Making records private or public, and keeping them so.

A record is marked with every other that holds the same words. The guard sees each row that a changeset writes, whoever
writes it. The journal lists the records that were made private afterwards, and lies beside the vault so as to outlast
damage to it.

A record that comes to hold a credential or to name a private person is made private, an input follows its records, and
only the user makes anything public.
"""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from aldus_cli.model.records import Actor
from aldus_cli.store import people, state, steps
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.codec import as_json
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.files import storage_errors, write_atomically
from aldus_cli.store.related_records import LISTED, ids, reach
from aldus_cli.store.vault_folder import PRIVACY_JOURNAL
from aldus_cli.text.credentials import Credential, credentials_in, given_away

# The column of each table that holds words which are shown with the record.
WORDED = {name: table.words for name, table in m.TABLES.items() if table.words}
WORDS = " UNION ALL ".join(
    f"SELECT '{table}' AS place, id, record, {column} AS words FROM {table} WHERE deleted_at IS NULL"
    if m.TABLES[table].is_part
    else f"SELECT '{table}' AS place, id, id AS record, {column} AS words FROM {table} WHERE {column} IS NOT NULL"
    for table, column in WORDED.items()
)
_INPUTS_OF = f"SELECT input FROM record WHERE id IN {LISTED} UNION SELECT input FROM evidence WHERE record IN {LISTED}"

_OVERLAPPING = f"""
SELECT other.record AS id FROM evidence AS own JOIN evidence AS other USING (input)
WHERE own.record IN {LISTED} AND other.role = 'source' AND other.record NOT IN (SELECT id FROM question)
    AND other.position < own.position + length(own.quote) AND own.position < other.position + length(other.quote)
"""
# A proposed habit and a choice between records quote several, which need not all be public.
_QUOTES_OTHERS = f"""
SELECT id FROM question WHERE id IN {LISTED} AND (about IS NULL OR kind = 'which')
UNION SELECT id FROM memory WHERE id IN {LISTED} AND kind = 'habit'
    AND id NOT IN (SELECT record FROM evidence WHERE role = 'source')
"""

_IN_PUBLIC = f"""
SELECT place, written.id, words FROM ({WORDS}) AS written JOIN record ON record.id = written.record
WHERE instr(words, ?) AND NOT private AND deleted_at IS NULL
"""
_PUBLIC_STEPS = f"""
SELECT step.id FROM commitment AS step CROSS JOIN record AS own USING (id) JOIN record AS whole ON whole.id = parent
WHERE parent IN {LISTED} AND whole.private AND NOT own.private AND own.type = 'commitment'
"""
_FREED_INPUTS = f"""
SELECT id, text FROM input WHERE private AND id IN ({_INPUTS_OF})
    AND id NOT IN (SELECT input FROM evidence WHERE record IN {LISTED} AND (role = 'update' OR deleted_at IS NOT NULL))
    AND NOT EXISTS (SELECT 1 FROM record WHERE input = input.id AND private)
    AND NOT EXISTS (SELECT 1 FROM evidence JOIN record r ON r.id = record WHERE evidence.input = input.id AND r.private)
"""


def kin(vault: Vault, uuids: Iterable[str]) -> set[str]:
    """Those that `forget` would take, and those that were filed from some of the same words of an input."""
    found = reach(vault, uuids)
    while more := ids(vault, _OVERLAPPING, found) - found:
        found |= reach(vault, more)
    return found


def make_private(changes: Changes, uuids: Iterable[str]) -> list[int]:
    """Returns the ids of the records that this changed."""
    return _mark(changes, kin(changes.vault, uuids), private=True)


def make_public(changes: Changes, uuid: str) -> list[int]:
    """An earlier version, say, stays private if it holds a credential that this record does not."""
    vault = changes.vault
    others = kin(vault, [uuid]) - {uuid}
    allowed = _credentials_of(vault, uuid)
    others -= ids(vault, _QUOTES_OTHERS, others)
    # A step that was made private by itself stays so, with its own steps and its other occurrences.
    wholes = [uuid, *others]
    below = {step["id"] for whole in wholes for step in steps.of(vault, whole) if _is_private(vault, step["id"])}
    own = [one for one in below if not steps.is_private_by_descent(vault, one)]
    others -= kin(vault, own)
    return _mark(changes, [uuid, *(one for one in others if _credentials_of(vault, one) <= allowed)], private=False)


def _credentials_of(vault: Vault, uuid: str) -> set[str]:
    rows = vault.rows(f"SELECT words FROM ({WORDS}) WHERE record = ?", [uuid])
    return {one.value for row in rows for one in credentials_in(row["words"])}


def _mark(changes: Changes, uuids: Iterable[str], *, private: bool) -> list[int]:
    query = f"SELECT id, number, deleted_at FROM record WHERE id IN {LISTED} ORDER BY number"
    rows = changes.vault.rows(query, [as_json(list(uuids))])
    return [
        row["number"] for row in rows if changes.update(m.Record, row["id"], private=private) and not row["deleted_at"]
    ]


def must_be_private(vault: Vault, actor: Actor, words: str, source: str = "") -> bool:
    """Whether the guard would make a record of these words private. `source` is the text that they are part of."""
    return not all(_is_disclosed(vault, actor, one) for one in given_away(words, source))


def _is_disclosed(
    vault: Vault, actor: Actor, credential: Credential, apart_from: tuple[str, str] | None = None
) -> bool:
    """One that stands in a public record is there by the user's choice, which holds for its later versions too."""
    if actor in (Actor.ASSISTANT, Actor.MODEL):
        return False  # or it could test guesses at memories that it may not read
    rows = vault.rows(_IN_PUBLIC, [credential.said])
    return any(credential in credentials_in(row["words"]) for row in rows if (row["place"], row["id"]) != apart_from)


class Guard:
    """For one changeset. After the commit, `tell` hears the ids that a credential made private, and `follow` runs."""

    def __init__(self, tell: Callable[[list[int]], None], follow: Callable[[], None]) -> None:
        self._tell, self._follow = tell, follow
        self._found: set[str] = set()
        self._changed: set[str] = set()
        self._first_new: int | None = None
        self._introductions = people.Introductions()

    def written(self, changes: Changes, table: str, row: Row, old: Row | None, new: Row) -> None:
        owner = str(row.get("record", row["id"]))
        if table == "record" and old is None:
            self._first_new = self._first_new or row["number"]
        elif table == "record" and "private" in new:
            self._changed.add(owner)
            if "deleted_at" in new:  # a redo brings it back as it was first filed
                changes.update(m.Record, owner, private=True)
        elif table == "link" and old is None and row["kind"] in ("supersedes", "came_from"):
            _inherit(changes, owner, row["target"])
        if self._introductions.written(changes, table, row, new):
            make_private(changes, [owner])
        is_cited = old is None and table in ("record", "evidence")
        source = _source(changes.vault, row.get("input")) if is_cited else ""
        column = "quote" if table == "evidence" and row["role"] != "update" else WORDED.get(table, "")
        is_back = table == "note" and not new.get("deleted_at", True)
        words = row[column] if is_back else new.get(column)
        if words and (found := given_away(words, source)) and not _is_private(changes.vault, owner):
            before = credentials_in((old or {}).get(column) or "")
            fresh = (one for one in found if one not in before)
            if not all(_is_disclosed(changes.vault, changes.actor, one, (table, row["id"])) for one in fresh):
                make_private(changes, [owner])
                self._found.add(owner)

    def finish(self, changes: Changes) -> None:
        if not self._changed:
            return
        vault = changes.vault
        # An undo or a merge knows nothing of the steps that were added since.
        if exposed := ids(vault, _PUBLIC_STEPS, self._changed):
            make_private(changes, exposed)
        listed = [as_json(list(self._changed))]
        # The log names a deleted record too, so undoing its capture must not make it public.
        for row in vault.rows(f"SELECT id, deleted_at FROM record WHERE id IN {LISTED} AND NOT private", listed):
            if row["deleted_at"] or changes.actor != Actor.USER:
                changes.update(m.Record, row["id"], private=True)
        private = ids(vault, f"SELECT id FROM record WHERE id IN {LISTED} AND private", self._changed)
        _hide_inputs(vault, private)
        for row in vault.rows(_FREED_INPUTS, [as_json(list(self._changed - private))]):
            vault.run("UPDATE input SET private = ? WHERE id = ?", [bool(credentials_in(row["text"])), row["id"]])
        query = f"SELECT number FROM record WHERE id IN {LISTED} ORDER BY number"
        if found := [row["number"] for row in vault.rows(query, [as_json(list(self._found & private))])]:
            vault.after_commit(partial(self._tell, found))
        query = f"SELECT id FROM record WHERE id IN {LISTED} AND number < {self._first_new or 2**62}"
        if earlier := ids(vault, query, self._changed):
            state.put(vault, state.PRIVACY_CHANGED, sorted(earlier.union(state.get(vault, state.PRIVACY_CHANGED, []))))
            vault.after_commit(self._follow)


def _hide_inputs(vault: Vault, records: set[str]) -> None:
    """A private input goes to no remote model, and an answer that is on its way for it is discarded."""
    vault.run(f"UPDATE input SET private = 1 WHERE id IN ({_INPUTS_OF})", [as_json(list(records))])


def _is_private(vault: Vault, uuid: str) -> bool:
    return bool(vault.value("SELECT private FROM record WHERE id = ?", [uuid]))


def _inherit(changes: Changes, uuid: str, origin: str) -> None:
    """A new wording of a private record, as from a file that is learned again, is private too."""
    vault = changes.vault
    if _is_private(vault, origin) and not _is_private(vault, uuid) and uuid in kin(vault, [origin]):
        make_private(changes, [uuid])


def _source(vault: Vault, uuid: str | None) -> str:
    """The text of an input that holds a credential, which is private from here on. Any other is of no concern."""
    text: str = (uuid and vault.value("SELECT text FROM input WHERE id = ?", [uuid])) or ""
    if not (text and credentials_in(text)):
        return ""
    vault.run("UPDATE input SET private = 1 WHERE id = ? AND NOT private", [uuid])
    return text


def note_in_journal(vault: Vault, folder: Path, changed: Iterable[str]) -> None:
    """Call it under the vault's write lock, which keeps two writers apart."""
    listed = _read_journal(folder).union(changed)
    listed -= ids(vault, f"SELECT id FROM record WHERE id IN {LISTED} AND NOT private", listed)
    write_atomically(folder / PRIVACY_JOURNAL, "".join(f"{uuid}\n" for uuid in sorted(listed)).encode(errors="replace"))


def replay_journal(staged: Vault, folder: Path, live: Vault | None) -> None:
    """Make private, in a copy that is about to go live, all that is private now."""

    def private_now(table: str) -> list[str]:
        return [row["id"] for row in live.rows(f"SELECT id FROM {table} WHERE private")] if live else []

    with staged.transaction():
        listed = _read_journal(folder).union(private_now("record"))
        public = ids(staged, f"SELECT id FROM record WHERE id IN {LISTED} AND NOT private", listed)
        # What the user has made public beside a private record, such as its later version, is left so.
        records = kin(staged, public)
        records -= ids(live, f"SELECT id FROM record WHERE id IN {LISTED} AND NOT private", records) if live else set()
        for table, uuids in (("record", records), *((one, private_now(one)) for one in ("input", "origin", "person"))):
            staged.run(f"UPDATE {table} SET private = 1 WHERE id IN {LISTED}", [as_json(list(uuids))])
        _hide_inputs(staged, records)


def _read_journal(folder: Path) -> set[str]:
    path = folder / PRIVACY_JOURNAL
    with storage_errors(path):
        return set(path.read_text(encoding="ascii", errors="replace").split()) if path.exists() else set()
