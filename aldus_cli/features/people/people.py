"""Adding, changing and merging people, and noting what to raise with them."""

from collections.abc import Sequence
from datetime import date

from aldus_cli.features.people import occasions
from aldus_cli.features.people.profile import PersonSummary, Profile, profile, summaries
from aldus_cli.model.errors import Forbidden, NotFound, Refused
from aldus_cli.model.people import OCCASIONS, Person, Role
from aldus_cli.model.records import Actor, Commitment, CommitmentKind
from aldus_cli.model.text import checked, excerpt
from aldus_cli.store import people, privacy, records
from aldus_cli.store.changes import Changes
from aldus_cli.store.erasure.people import traces
from aldus_cli.store.workspace import Feature, Workspace


class People(Feature):
    def find(self) -> list[PersonSummary]:
        """Everyone, by name, with how much is open between you."""
        with self._ws.vault.snapshot():
            return summaries(self._ws)

    def names(self) -> list[str]:
        """Every name and alias."""
        return sorted(name for one in people.known(self._ws.vault, self._ws.actor).people for name in one.names)

    def get(self, name: str) -> Profile:
        """What they owe and are owed, what to raise with them, what is known of them, and the next meeting."""
        return profile(self._ws, people.get(self._ws.vault, name, self._ws.actor))

    def add(
        self,
        name: str,
        *,
        aliases: Sequence[str] = (),
        birthday: str | date | None = None,
        anniversary: str | date | None = None,
        private: bool = False,
    ) -> Person:
        """The records that name them are theirs at once, older ones too."""
        with self._ws.change("added") as changes:
            people.is_free(changes.vault, people.clean(name))
            person = people.begin(changes, name, added=True)
            return edit(self._ws, changes, person, aliases, (), birthday, anniversary, private=private or None)

    def edit(
        self,
        name: str,
        *,
        aliases: Sequence[str] = (),
        drop_aliases: Sequence[str] = (),
        birthday: str | date | None = None,
        anniversary: str | date | None = None,
        private: bool | None = None,
    ) -> Person:
        """A day is cleared by "none". Making a person private makes private every record that names them."""
        with self._ws.change("edited") as changes:
            person = people.get(changes.vault, name)
            return edit(self._ws, changes, person, aliases, drop_aliases, birthday, anniversary, private=private)

    def rename(self, name: str, new_name: str) -> Person:
        """The old name becomes an alias, so that the records which use it stay theirs."""
        with self._ws.change("renamed") as changes:
            return rename(self._ws, changes, people.get(changes.vault, name), new_name)

    def merge(self, name: str, into: str) -> Person:
        """The second takes the first's records, and its names as aliases."""
        with self._ws.change("merged") as changes:
            return merge(self._ws, changes, people.get(changes.vault, name), people.get(changes.vault, into))

    def raise_with(self, name: str, text: str) -> Commitment:
        """Note something to bring up at the next meeting with them. A new name makes a person."""
        with self._ws.change("noted to raise") as changes:
            return raise_with(self._ws, changes, name, text)


def edit(
    ws: Workspace,
    changes: Changes,
    person: Person,
    aliases: Sequence[str] = (),
    drop_aliases: Sequence[str] = (),
    birthday: str | date | None = None,
    anniversary: str | date | None = None,
    *,
    private: bool | None = None,
) -> Person:
    changes.about(person.uuid)
    if private is False and changes.actor != Actor.USER:
        raise Forbidden("Only the user can make something public.")
    if private is not None:
        people.update(changes, person, private=private)
    for alias in drop_aliases:
        if not people.drop_alias(changes, person, alias):
            raise NotFound(f"{person.name} has no alias “{excerpt(alias)}”.")
    for alias in aliases:
        people.add_alias(changes, person, alias)
    for occasion, day in zip(OCCASIONS, (birthday, anniversary), strict=True):
        if day is not None:
            occasions.set_occasion(ws, changes, person, occasion, day)
    return _settled(ws, changes, person)


def rename(ws: Workspace, changes: Changes, person: Person, new_name: str) -> Person:
    name = people.clean(new_name)
    people.is_free(changes.vault, name, person)
    people.drop_alias(changes, person, name)
    people.update(changes, person, name=name)
    people.add_alias(changes, person, person.name)
    _retitle(ws, changes, person, name)
    changes.about(person.uuid)
    return _settled(ws, changes, person)


def merge(ws: Workspace, changes: Changes, source: Person, target: Person) -> Person:
    if source.uuid == target.uuid:
        raise Refused(f"Both names are {target.name}'s already.")
    for occasion in OCCASIONS:
        if getattr(target, occasion):
            occasions.set_occasion(ws, changes, source, occasion, "none")
        else:
            people.update(changes, target, **{occasion.value: getattr(source, occasion)})
    _retitle(ws, changes, source, target.name)
    people.merge(changes, source, target)
    if source.private:
        people.update(changes, target, private=True)
    changes.about(source.uuid, target.uuid)
    return _settled(ws, changes, target)


def raise_with(ws: Workspace, changes: Changes, name: str, text: str) -> Commitment:
    """It is a reminder with no day, so it takes no slot. Of someone who is hidden from assistants, it is private."""
    is_hidden = bool(people.hidden(changes.vault, people.known(changes.vault, changes.actor).called(name)))
    point = Commitment(text=checked(text, "What to raise").strip(), kind=CommitmentKind.REMINDER, private=is_hidden)
    person, point = people.ensure(changes, name), records.add(changes, point, source=None, project=None)
    people.tie(changes, point.uuid, person, Role.RAISE)
    changes.about(point.uuid)
    return records.fresh(ws, [point])[0]


def _retitle(ws: Workspace, changes: Changes, person: Person, name: str) -> None:
    """What Aldus wrote takes the new name. The user's own words stay as they are."""
    directory = people.known(changes.vault)
    for wait in records.open_commitments(ws, kind=CommitmentKind.WAIT):
        if (awaited := directory.exactly(wait.waiting_on or "")) and awaited.uuid == person.uuid:
            records.update(changes, wait, waiting_on=name)
    for occasion in OCCASIONS:
        for reminder in occasions.reminders_of(ws, person, occasion):
            if reminder.title == occasions.title_of(ws, person.name, occasion):
                records.update(changes, reminder, text=occasions.title_of(ws, name, occasion))


def _settled(ws: Workspace, changes: Changes, person: Person) -> Person:
    """As they now are. If they are private, so is all that names them, by any name that they have gained too."""
    [person] = (one for one in people.known(changes.vault).people if one.uuid == person.uuid)
    if person.private and (found := traces(changes.vault, person.uuid)):
        tied = people.tied(changes.vault, person, Role.WITH)
        if changed := privacy.make_private(changes, [*found.records, *found.notes.values(), *tied]):
            ids = ", ".join(map(str, changed))
            note = ws.voice()("Private too, since they name {name}: {ids}", name=person.name, ids=ids)
            ws.vault.after_commit(lambda: ws.prompts.notice(note))
    return person
