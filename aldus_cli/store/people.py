"""People, and whose a record is. That is worked out on reading: from its ties, whom it waits on and whom it names."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from aldus_cli.model.errors import InvalidInput, NotFound, Refused
from aldus_cli.model.people import OCCASIONS, Person, Role
from aldus_cli.model.records import AGENTS, Actor, Record
from aldus_cli.model.text import checked, excerpt
from aldus_cli.store import tables as m
from aldus_cli.store.changes import Changes
from aldus_cli.store.database import Row, Vault
from aldus_cli.text.people import Directory, handles, is_somebody, key

R = TypeVar("R", bound=Record)
Ties = Sequence[tuple[str, str]]  # each a person's UUID and a role

LONGEST_NAME = 100

_EVERYONE = """
SELECT json_group_array(json_array(name, json(aliases), private, birthday, anniversary, id)) FROM (
    SELECT *, (SELECT json_group_array(name) FROM nickname WHERE person = person.id AND deleted_at IS NULL) AS aliases
    FROM person WHERE deleted_at IS NULL ORDER BY rowid
)
"""
_HIDDEN = """
SELECT id FROM person WHERE id IN (SELECT value FROM json_each(?)) AND (private OR NOT added AND NOT EXISTS (
    SELECT 1 FROM tie JOIN record ON record.id = tie.record
    WHERE tie.person = person.id AND role <> 'without' AND tie.deleted_at IS NULL
        AND NOT record.private AND record.deleted_at IS NULL
))
"""
_TIES = "SELECT record, person, role FROM tie WHERE role <> 'source' AND deleted_at IS NULL"


def known(vault: Vault, reader: Actor = Actor.USER) -> Directory:
    """Everyone whom the reader may know of. It costs one small query, however many records there are."""
    everyone = _directory(vault.value(_EVERYONE))
    if reader not in AGENTS or not (unseen := hidden(vault, everyone.people)):
        return everyone
    return Directory(one for one in everyone.people if one.uuid not in unseen)


@lru_cache(maxsize=2)
def _directory(rows: str) -> Directory:
    return Directory(
        Person(name, tuple(sorted(set(aliases))), bool(private), *rest)
        for name, aliases, private, *rest in json.loads(rows)
    )


def hidden(vault: Vault, people: Iterable[Person]) -> set[str]:
    """The UUIDs of those who are private, or known only from private records."""
    uuids = list({one.uuid for one in people})
    return {row["id"] for row in vault.rows(_HIDDEN, [json.dumps(uuids)])} if uuids else set()


def get(vault: Vault, name: str, reader: Actor = Actor.USER) -> Person:
    if person := _one(known(vault, reader), name):
        return person
    raise NotFound(f"There is no person “{excerpt(name)}”. `aldus people` lists them.")


def _one(directory: Directory, name: str) -> Person | None:
    found = directory.called(name)
    if len(found) > 1:
        raise Refused(f"“{excerpt(name)}” could be {' or '.join(one.name for one in found)}. Give the whole name.")
    return found[0] if found else None


def ensure(changes: Changes, name: str) -> Person:
    """A new name makes a person. An agent makes none, or it could tell which names are hidden from it."""
    if person := _one(known(changes.vault, changes.actor), name):
        return person
    if changes.actor in AGENTS:
        raise Refused(f"There is no person “{excerpt(name)}”, and only the user can add one.")
    return begin(changes, name.title() if name.islower() and name.isalpha() else name)


def begin(changes: Changes, name: str, *, added: bool = False) -> Person:
    return Person(clean(name), uuid=changes.insert(m.Person, name=clean(name), added=added))


def clean(name: str) -> str:
    from aldus_cli.text.credentials import credentials_in

    cleaned = " ".join(checked(name.strip().removeprefix("@"), "The name").split())
    if len(cleaned) > LONGEST_NAME:
        raise InvalidInput(f"A person's name has at most {LONGEST_NAME} characters.")
    if not is_somebody(cleaned) or credentials_in(cleaned):
        raise InvalidInput(f"“{excerpt(cleaned)}” is not a name.")
    return cleaned


def update(changes: Changes, person: Person, **fields: object) -> None:
    changes.update(m.Person, person.uuid, **fields)


def is_free(vault: Vault, name: str, unless: Person | None = None) -> bool:
    """Refuses a name that is another's. False if `unless` has it already."""
    holder = known(vault).exactly(name)
    if holder and (unless is None or holder.uuid != unless.uuid):
        hint = f' If they are one person: aldus people merge "{holder.name}" "{unless.name}"' if unless else ""
        raise Refused(f"“{excerpt(name)}” already names {holder.name}.{hint}")
    return holder is None


def add_alias(changes: Changes, person: Person, name: str) -> None:
    if is_free(changes.vault, clean(name), person):
        changes.insert(m.Nickname, person=person.uuid, name=clean(name))


def drop_alias(changes: Changes, person: Person, name: str) -> bool:
    rows = [row for row in _rows(changes.vault, "nickname", "person", person.uuid) if key(row["name"]) == key(name)]
    for row in rows:
        changes.remove(m.Nickname, row["id"])
    return bool(rows)


def merge(changes: Changes, source: Person, target: Person) -> None:
    for row in _rows(changes.vault, "tie", "person", source.uuid):
        changes.update(m.Tie, row["id"], person=target.uuid)
    for row in _rows(changes.vault, "nickname", "person", source.uuid):
        changes.update(m.Nickname, row["id"], person=target.uuid)
    if changes.vault.value("SELECT added FROM person WHERE id = ?", [source.uuid]):
        update(changes, target, added=True)
    changes.remove(m.Person, source.uuid)
    add_alias(changes, target, source.name)


def tie(changes: Changes, record: str, person: Person, role: Role) -> None:
    """`record` is a UUID. Saying that it is not theirs ends its other ties to them, and the reverse."""
    rows = [row for row in _rows(changes.vault, "tie", "record", record) if row["person"] == person.uuid]
    for row in rows:
        if Role.SOURCE not in (role, row["role"]) and (role == Role.WITHOUT) != (row["role"] == Role.WITHOUT):
            changes.remove(m.Tie, row["id"])
    if all(row["role"] != role for row in rows):
        changes.insert(m.Tie, record=record, person=person.uuid, role=role)


def copy_ties(changes: Changes, source: Record, target: Record) -> None:
    for person, role in ties_of(changes.vault, [source.uuid]).get(source.uuid, ()):
        changes.insert(m.Tie, record=target.uuid, person=person, role=role)


def tied(vault: Vault, person: Person, role: Role) -> list[str]:
    return [row["record"] for row in _rows(vault, "tie", "person", person.uuid) if row["role"] == role]


def ties_of(vault: Vault, records: Iterable[str] | None = None) -> dict[str, list[tuple[str, str]]]:
    """Those of these records, or of all."""
    found: dict[str, list[tuple[str, str]]] = {}
    listed = [] if records is None else [json.dumps(list(records))]
    for row in vault.rows(_TIES + " AND record IN (SELECT value FROM json_each(?))" * len(listed), listed):
        found.setdefault(row["record"], []).append((row["person"], row["role"]))
    return found


def _rows(vault: Vault, table: str, column: str, uuid: str) -> list[Row]:
    return vault.rows(f"SELECT * FROM {table} WHERE {column} = ? AND deleted_at IS NULL", [uuid])


def _whose(directory: Directory, text: str, waiting_on: str | None, ties: Ties) -> list[Person]:
    found = (directory.named_in(waiting_on, is_name=True) if waiting_on else []) + directory.named_in(text)
    if ties:
        roles = dict(ties)
        found += [one for one in directory.people if one.uuid in roles]
        found = [one for one in found if roles.get(one.uuid) != Role.WITHOUT]
    return list({one.uuid: one for one in found}.values()) if len(found) > 1 else found


def owners(vault: Vault, directory: Directory) -> Callable[[Record], list[Person]]:
    """A function from a record of any type to those of the directory whom it belongs to."""
    ties = ties_of(vault)
    return lambda one: _whose(directory, one.text, getattr(one, "waiting_on", None), ties.get(one.uuid, ()))


def theirs(vault: Vault, person: Person, records: Sequence[R], reader: Actor = Actor.USER) -> list[R]:
    whose = owners(vault, known(vault, reader))
    return [record for record in records if any(one.uuid == person.uuid for one in whose(record))]


def fill_in(vault: Vault, rows: Sequence[Row]) -> list[Row]:
    """Give commitments that are being loaded their `people`, and return those that mark a birthday or an anniversary.

    Anyone may see a public one, so it names nobody who is hidden.
    """
    if not rows or not (directory := known(vault)).people:
        return []
    ties = ties_of(vault, (row["uuid"] for row in rows))
    found = [_whose(directory, row["text"], row["waiting_on"], ties.get(row["uuid"], ())) for row in rows]
    unseen = hidden(vault, (one for whose in found for one in whose))
    for row, whose in zip(rows, found, strict=True):
        if whose:
            row["people"] = tuple(one.name for one in whose if row["private"] or one.uuid not in unseen)
    yearly = {record for record, its in ties.items() if any(role in OCCASIONS for _, role in its)}
    return [row for row in rows if row["uuid"] in yearly]


class Introductions:
    """For one changeset: it begins the people whom a record waits on or gives an @name, whoever writes the record."""

    def __init__(self) -> None:
        self._directory: Directory | None = None

    def written(self, changes: Changes, table: str, row: Row, new: Row) -> bool:
        """Whether the row makes its record that of a private person."""
        if table in ("person", "nickname"):
            self._directory = None
        words = new.get("waiting_on") or (new.get("text") if table in ("record", "note") else None)
        if changes.verb in ("undid", "redid") or changes.actor in AGENTS or not (words or table == "tie"):
            return False
        self._directory = directory = self._directory or known(changes.vault)
        private = {one.uuid for one in directory.people if one.private}
        if not words:
            return new.get("person") in private and row["role"] != Role.WITHOUT
        is_wait = table == "commitment"
        if not changes.is_replay and table != "note" and row.get("type") != "question":
            for name in _awaited(directory, words) if is_wait else handles(words):
                _introduce(changes, row["id"], name)
        return bool(private) and any(one.uuid in private for one in directory.named_in(words, is_name=is_wait))


def _awaited(directory: Directory, words: str) -> list[str]:
    """ "Tom and Ann" are two people, and "legal and compliance" one party."""
    names = words.replace(", ", " and ").replace("、", " and ").split(" and ")
    return names if not directory.exactly(words) and not any(name[:1].islower() for name in names) else [words]


def _introduce(changes: Changes, record: str, name: str) -> None:
    try:
        person = ensure(changes, name)
    except (InvalidInput, Refused):  # it is no name, or that of several: the record keeps its words all the same
        return
    tie(changes, record, person, Role.SOURCE)
