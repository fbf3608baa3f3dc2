"""A person in words, for the command line and for assistants."""

from collections.abc import Iterator, Sequence

from aldus_cli.features.people.profile import PersonSummary, Profile
from aldus_cli.model.people import Person
from aldus_cli.model.records import Record
from aldus_cli.model.times import MONTHS
from aldus_cli.text.voice import Voice


def facts(person: Person, say: Voice) -> Iterator[str]:
    if isinstance(person, PersonSummary):
        yield from [say("owes {n}", n=person.owes)] if person.owes else []
        yield from [say("is owed {n}", n=person.owed)] if person.owed else []
        yield from [say("{n} to raise", n=person.to_raise)] if person.to_raise else []
    if person.aliases:
        yield say("also {names}", names=say(", ").join(person.aliases))
    if person.birthday:
        yield say("birthday {day}", day=_yearly(person.birthday, say))
    if person.anniversary:
        yield say("anniversary {day}", day=_yearly(person.anniversary, say))
    if person.private:
        yield say("private")


def _yearly(written: str, say: Voice) -> str:
    month, day = map(int, written.split("-"))
    return f"{month}月{day}日" if say.language == "zh" else f"{day} {MONTHS[month - 1].title()}"


def sections(profile: Profile, say: Voice) -> list[tuple[str, Sequence[Record]]]:
    """Those that hold something."""
    every: list[tuple[str, Sequence[Record]]] = [
        (say("To raise"), profile.to_raise),
        (say("Owes you"), profile.owes),
        (say("You owe"), profile.owed),
        (say("Coming up"), (*profile.appointments, *profile.occasions)),
        (say("Known"), (*profile.memories, *profile.decisions, *profile.thoughts)),
    ]
    return [(title, found) for title, found in every if found]
