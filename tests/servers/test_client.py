"""The client with an owner's token against the library: two vaults, the same calls, the same results."""

import inspect
import socket
from datetime import UTC, date, datetime
from operator import attrgetter
from zoneinfo import ZoneInfo

import pytest

from aldus_cli import Client
from aldus_cli.model.errors import AldusError, Forbidden, Unreachable
from aldus_cli.model.records import Commitment
from aldus_cli.model.results import plain
from tests.support.serving import Place

FOR_ASSISTANTS = {"propose", "gate.withdraw"}
# They spare a screen a wait, draw a bar, take loaded records, or guard against a key that is held down.
ONLY_IN_PROCESS = {"discreet", "replan", "brief", "deliberate", "progress", "of"}


def methods(client):
    def public(holder):
        return [(name, member) for name, member in inspect.getmembers(holder) if not name.startswith("_")]

    inner = {f"{name}.{verb}" for name, group in public(client) if not callable(group) for verb, _ in public(group)}
    return inner | {name for name, member in public(client) if callable(member)}


def script(do):
    do("projects.add", "Legal/HR", aliases=["law"], brief="Contracts")
    do("projects.edit", "law", aliases=["hr"], drop_aliases=["law"], brief="All contracts")
    do("projects.rename", "hr", "Légal")
    do("projects.archive", "légal")
    do("projects.find", archived=True)
    do("projects.unarchive", "légal")
    do("projects.get", "hr")
    one = do("capture", "Send Dana the contract by Friday 3pm +hr #paper", key="clé 1").commitments[0].id
    do("capture", "Send Dana the contract by Friday 3pm +hr #paper", key="clé 1")
    two = do("capture", "Water the plants every Tuesday").commitments[0].id
    three = do("capture", "周五前交报告", "commitment", private=True).commitments[0].id
    do("capture", "We decided to use Postgres because it is boring")
    do("capture", "Buy milk tomorrow", dry_run=True, literal=True)
    do("capture", "Feed the cat on 30 February")
    do("inbox.answer", do("inbox.waiting").questions[0].id, "none")
    do("inbox.refile", do("capture", "The hallway echoes", "thought").thoughts[0].id, "commitment")
    do("records.edit", one, minutes=45, importance="high", tags=("a", "b"), deadline=date(2026, 3, 16))
    do("records.edit", three, deadline=datetime(2026, 3, 17, 14, 30, tzinfo=UTC), window=datetime(2026, 3, 12, 9))
    do("records.note", one, "Ask about\nthe term")
    do("records.get", one)
    entry = do("timesheet.add", one, "20m", at=date(2026, 3, 9)).id
    do("timesheet.edit", entry, minutes=10, start=datetime(2026, 3, 9, 8))
    do("timesheet.report", "+hr", first="last week", by="day")
    do("timesheet.delete", entry)
    do("records.named", "no such title")
    do("calendars.named", "review")
    do("records.named", do("records.get", one).text, among="any")
    for title in ("Oil the gate", "Paint the gate", "Lock the shed"):
        do("capture", f"{title} +yard", "commitment")
    do("where.edit", "+yard", importance=4)
    do("where.move", "+yard", "gate", when="friday")
    do("where.snooze", "+yard", "shed", until="friday")
    do("where.done", "+yard", "oil")
    do("where.cancel", "+yard", "status:open")
    for kind in ("commitment", "thought", "decision", "memory", "question"):
        do("records.show", do("records.find", type="commitment" if kind == "thought" else kind, all=True)[0].id)
    do("records.find", "+hr", "#paper")
    do("deferring.move", one, when=datetime(2026, 3, 11, 14, tzinfo=UTC), target="window")
    do("deferring.snooze", three, until=date(2026, 3, 12))
    do("deferring.block", one, on={two})
    for name in ("today", "now", "planner.today", "planner.now", "planner.plan", "planner.streams"):
        do(name)
    do("people.add", "Ana", aliases=["Annie"], birthday="6 June")
    do("people.edit", "Annie", anniversary="1 May", drop_aliases=["Annie"])
    do("people.raise_with", "Bo", "the rota")
    do("people.rename", "Bo", "Boris")
    do("people.merge", "Boris", "Ana")
    do("people.find")
    do("people.get", "bo")
    do("gate.reject", do("gate.forget_person", "Ana").id)
    do("planner.week", 3)
    do("planner.week", when="next week")
    do("planner.day", "friday")
    do("deferring.unblock", one)
    whole = do("capture", "Write the essay", "commitment").commitments[0].id
    do("away.add", "next friday", "Lisbon")
    do("away.find")
    do("away.back", "next friday")
    do("pins.place", whole, "friday 2pm", 45)
    do("pins.unplace", whole)
    last = do("steps.add", whole, steps=["first 1h", "second"])[-1].id
    do("steps.order", whole, first=[last])
    do("steps.find", whole)
    for verb, numbers in (("start", [one]), ("stop", []), ("start", [one]), ("stop", [one]), ("done", [one])):
        do(f"work.{verb}", *numbers)
    do("work.cancel", do("work.skip", two)[1].id)
    do("records.reopen", one)
    do("records.delete", three)
    do("history.undo")
    do("history.undo", do("history.redo").target)
    do("history.log", one, limit=None)
    do("history.log", limit=0)
    home = do("memories.add", "I live in Lisbon", kind="identity", pin=True)
    rival = do("memories.add", "I live in Porto").id
    do("memories.confirm", rival, reason="moved")
    do("records.edit", rival, version=home.version, tags=["home"])
    do("memories.pin", rival)
    do("memories.history", rival)
    do("memories.archive", rival)
    do("memories.reject", do("memories.add", "I like tea", project="hr", private=True).id)
    do("memories.find", "all", "live", kind="identity")
    do("search", "contract", 3, type="commitment", project="hr", first=date(2026, 3, 1), last="today")
    do("context", "contract", assistant=True, limit=500)
    do("ask", "What did we decide about Postgres?", offline=True)
    do("redact", "Mail dana@example.com", 2)
    do("inputs.get", do("inputs.find", limit=2)[0].id)
    do("models.status")
    do("models.enrich")
    do("trust.set_ceiling", 3)
    do("trust.grant", "memory.read")
    do("trust.autonomy")
    do("trust.permissions")
    forgetting = do("gate.forget", one).id
    do("gate.waiting")
    do("gate.approve", forgetting)
    do("gate.reject", f"#{forgetting}")
    do("gate.revoke", do("gate.purge").ref)
    do("gate.recent", 1)
    do("records.show", 999)
    do("work.done", home.id)
    do("capture", "")
    do("trust.grant", "everything")
    do("trust.set_ceiling", 0)
    do("gate.approve", "a999")
    do("work.done")


def types(value):
    if isinstance(value, list | tuple):
        return type(value), [*map(types, value)]
    if hasattr(value, "to_dict"):
        # JSON has a commitment's hours as they are judged, where the library's attribute has only what was stated.
        names = value.to_dict().keys() - ({"hours"} if isinstance(value, Commitment) else set())
        return type(value), {name: types(getattr(value, name)) for name in names if hasattr(value, name)}
    return type(value)


def attempt(door, name, arguments, options):
    try:
        result = attrgetter(name)(door)(*arguments, **options)
    except AldusError as error:
        return None, type(error), str(error)
    return result, types(result), plain(result)


def test_every_method_of_the_client_gives_what_the_library_gives(tmp_path_factory):
    with Place(tmp_path_factory.mktemp("served")) as served, Place(tmp_path_factory.mktemp("twin")) as twin:
        client, called, differing = served.client("owner"), set(), []

        def do(name, *arguments, **options):
            called.add(name)
            ours, theirs = (attempt(door, name, arguments, options) for door in (twin.owner, client))
            if ours[1:] != theirs[1:]:
                differing.append((name, arguments, ours[2], theirs[2]))
            return ours[0]

        script(do)
        assert differing == []
        for given in (((), {}), (("+hr",), {"type": "commitment"})):
            assert attempt(client, "export", *given)[1:] == attempt(served.owner, "export", *given)[1:]
        assert methods(client) - called == {"export", "close", *FOR_ASSISTANTS}


def test_every_method_of_the_client_has_the_librarys_name_and_arguments(aldus):
    def arguments(door, name):
        found = inspect.signature(attrgetter(name)(door)).parameters.values()
        return [(one.name, one.kind, one.default) for one in found if one.name not in ONLY_IN_PROCESS]

    with Client("http://127.0.0.1:8765", "unused") as client:
        doors = dict.fromkeys(methods(client), aldus) | dict.fromkeys(FOR_ASSISTANTS, aldus.acting_as("assistant"))
        assert {name for name, door in doors.items() if arguments(client, name) != arguments(door, name)} == set()


def test_a_wrong_token_is_forbidden(place):
    with Client(f"{place.url}/v1/", "aldus_wrong") as client, pytest.raises(Forbidden, match="aldus token add"):
        client.now()


def test_a_server_that_is_not_there_is_unreachable():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        with Client(f"http://127.0.0.1:{bound.getsockname()[1]}", "token") as client, pytest.raises(Unreachable):
            client.now()


@pytest.mark.parametrize(
    "when",
    [
        datetime(2026, 3, 17, 14, 30, 45, tzinfo=UTC),
        datetime(2026, 3, 17, 23, 59, 59, 999_999),
        datetime(2026, 3, 17, 0, 0, 7, 120_000, tzinfo=ZoneInfo("America/St_Johns")),
        datetime(2026, 10, 25, 2, 30, 15, fold=1, tzinfo=ZoneInfo("Europe/Berlin")),
    ],
    ids=str,
)
def test_the_client_keeps_seconds(place, when):
    def times(door):
        [made] = door.capture(f"Renew licence {when.second} {type(door).__name__}", "commitment").commitments
        [edited] = door.records.edit(made.id, deadline=when, window=when)
        door.records.edit(made.id, deadline="none", window="none")
        [moved] = door.deferring.move(made.id, when=when, target="deadline")
        logged = [one.new for one in door.history.log(made.id)[0].changes if one.field == "deadline"]
        return [edited.deadline, edited.window_start, moved.deadline, door.records.get(made.id).deadline, *logged]

    ours, theirs = times(place.owner), times(place.client("owner"))
    assert [one.isoformat() for one in theirs] == [one.isoformat() for one in ours]
    assert [one.second for one in theirs] == [when.second] * 5
