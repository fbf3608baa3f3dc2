"""Vaults that differ only in what is hidden give an assistant the same answers, and it changes none of that."""

import random
from contextlib import ExitStack

import pytest

from aldus_cli.model.errors import AldusError
from aldus_cli.model.results import plain
from tests.support.serving import NAME, Place

# Each has the same shape, so that the ids are the same.
SECRETS = [
    {
        "memories": ["I am allergic to cashews", "I live in Lisbon", "I drink coffee", "Quentin works on Atlas"],
        "rejected": "I prefer aisle seats",
        "of_a_project": "The invoices are always in euros +Taxes",
        "work": ["Ring the solicitor +Annulment", "Book the flights to Oslo +Atlas.secret"],
        "project": ("Annulment", "splitsville"),
        "corrected": "Marzipan is my weakness",
        "decision": "We decided to sell the flat",
    },
    {
        "memories": ["I am allergic to pollen", "I live in Porto", "I prefer tea", "Ingrid works on Atlas"],
        "rejected": "I prefer window seats",
        "of_a_project": "The scores are always in pencil +Choir",
        "work": ["Ring the luthier +Cello", "Flightcheck the report draft +Garden"],
        "project": ("Cello", "strings"),
        "corrected": "Liquorice tastes of tar",
        "decision": "We decided to keep the report short",
    },
]
PROJECTS = "Annulment annulment splitsville Cello strings Taxes taxes Choir Atlas Atlas.secret Garden".split()
TEXTS = [
    *(text for one in SECRETS for text in (*one["memories"], *one["work"])),
    *(one[name] for one in SECRETS for name in ("rejected", "of_a_project", "corrected", "decision")),
    *("I live in Madrid", "I stopped drinking coffee", "I rang the solicitor", "Email Quentin", "Email Ingrid"),
    *(f"Buy stamps +{name}" for name in PROJECTS),
]
QUERIES = ["report", "flight report", "flights", "ring solicitor draft", "cashews report", "annulment stamps", "live"]


def plant(place, secrets, *, private):
    owner = place.owner
    for text in ("Draft the report +Atlas", "Book the flight", "Ring Dana about the report"):
        owner.capture(text, "commitment")
    for text in (*secrets["memories"], secrets["of_a_project"]):
        owner.memories.add(text, private=private)
    owner.memories.reject(owner.memories.add(secrets["rejected"], private=private).id)
    for text in secrets["work"]:
        # Hidden work that took up time today would show in the plan, as it must.
        owner.capture(f"{text} on 1 December 2030", "commitment", private=True)
    name, alias = secrets["project"]
    owner.projects.edit(name, aliases=[alias], brief=f"All about {alias}")
    owner.projects.tie(name, place.sh.root)
    owner.inbox.refile(owner.capture(secrets["corrected"], "thought", private=True).thoughts[0].id, "commitment")
    owner.deferring.snooze(owner.records.find(secrets["corrected"].split()[0])[0].id, until="1 December 2030")
    return owner.capture(secrets["decision"], private=True).memories[0].id


def calls(seed, count):
    """As MCP names them. Each text is said at least once."""
    choose = (chance := random.Random(seed)).choice
    made = [(choose(["capture", "add_memory"]), {"text": text}) for text in TEXTS]
    kinds = [
        lambda: ("capture", {"text": choose(TEXTS)}),
        lambda: ("add_memory", {"text": choose(TEXTS), "project": choose(PROJECTS)}),
        lambda: ("search", {"query": choose(QUERIES), "project": choose([None, None, *PROJECTS[:3], "Atlas"])}),
        lambda: ("search", {"query": choose(QUERIES)}),
        lambda: ("context", {"query": choose(QUERIES), "project": choose([None, choose(PROJECTS)])}),
        lambda: ("list", {"filter": [choose(["+", "project.not:"]) + choose(PROJECTS), *choose([[], ["status:x"]])]}),
        lambda: ("show", {"id": chance.randrange(1, 40)}),
        lambda: ("edit", {"id": chance.randrange(1, 20), "project": choose(PROJECTS)}),
        lambda: ("withdraw_proposal", {"id": chance.randrange(1, 20)}),
        lambda: (choose(["streams", "today", "list_memories", "projects", "log"]), {}),
    ]
    made += [choose(kinds)() for _ in range(count)]
    chance.shuffle(made)
    return made


def through_methods(agent):
    methods = {
        "capture": agent.capture,
        "add_memory": agent.memories.add,
        "search": agent.search,
        "context": agent.context,
        "list": lambda filter: agent.records.find(*filter),
        "show": lambda id: agent.records.show(id),
        "edit": lambda id, project: agent.propose("edit", id, reason="asked to", project=project),
        "withdraw_proposal": lambda id: agent.gate.withdraw(id),
        "streams": agent.planner.streams,
        "today": agent.today,
        "list_memories": agent.memories.find,
        "projects": agent.projects.find,
        "log": agent.history.log,
    }

    def call(name, arguments):
        try:
            return plain(methods[name](**arguments))
        except AldusError as error:
            return repr(error)

    return call


def through_tools(place):
    return lambda name, arguments: place.tools(name, **arguments).model_dump_json()


SURFACES = {
    "library": lambda place: through_methods(place.owner.acting_as("assistant", NAME)),
    "model": lambda place: through_methods(place.owner.acting_as("model")),
    "http": lambda place: through_methods(place.client("assistant")),
    "mcp": through_tools,
}


def hidden(place, last):
    projects = [(one.name, one.aliases, one.brief, one.open_commitments) for one in place.owner.projects.find()]
    return [plain(place.owner.records.show(number)) for number in range(4, last + 1)], [p for p in projects if p[2]]


@pytest.mark.parametrize(
    ("surface", "scopes", "seed"),
    [
        ("library", (), 1),
        ("library", ("memory.write",), 2),
        ("library", ("memory.read",), 3),
        ("library", ("memory.read", "memory.write"), 4),
        ("model", (), 5),
        ("http", (), 6),
        ("mcp", (), 7),
    ],
)
def test_answers_do_not_depend_on_what_is_hidden(tmp_path, surface, scopes, seed):
    with ExitStack() as stack:
        places = [stack.enter_context(Place(tmp_path / name)) for name in "ab" if not (tmp_path / name).mkdir()]
        [last] = {plant(*pair, private="memory.read" in scopes) for pair in zip(places, SECRETS, strict=True)}
        for place in places:
            place.allow(*scopes)
        before, (one, other) = [hidden(place, last) for place in places], map(SURFACES[surface], places)
        for call in calls(seed, 60 if surface == "library" else 25):
            assert one(*call) == other(*call), call
        assert [hidden(place, last) for place in places] == before


def test_a_repeat_is_no_second_question_and_confirming_it_adds_evidence(aldus, sh):
    first = aldus.memories.add("I am allergic to cashews", private=True)
    again = aldus.acting_as("assistant").memories.add("I'm allergic to cashews")
    assert (sh.ids("memory"), sh.json("inbox")) == ([first.id], [])
    [confirmed] = sh.json("memory", "confirm", again.id)
    assert (confirmed["id"], confirmed["times_said"], confirmed["private"]) == (first.id, 2, True)
    assert [one.id for one in aldus.memories.find("all")] == [first.id]


@pytest.mark.parametrize(("reads", "state"), [(False, "candidate"), (True, "active")])
def test_a_conflict_with_a_hidden_memory_is_the_users_to_settle(aldus, reads, state):
    old = aldus.memories.add("I live in Lisbon", private=reads)
    aldus.trust.grant("memory.write")
    aldus.trust.grant("memory.read", granted=reads)
    told = aldus.acting_as("assistant").memories.add("I live in Porto")
    stored = aldus.records.get(told.id)
    assert (told.state, told.conflicts_with, stored.state, stored.conflicts_with) == ("active", None, state, old.id)
    assert [one.state for one in aldus.memories.confirm(told.id)] == ["active", "superseded"]


def test_the_user_finds_and_merges_the_twin_of_a_private_project(aldus, cli):
    aldus.capture("Ring the solicitor +Annulment", private=True)
    agent = aldus.acting_as("assistant")
    assert [agent.capture(f"Buy {one} +annulment").commitments[0].project for one in ("ink", "tape")] == [
        "annulment"
    ] * 2
    aldus.capture("Sign the papers +annulment", private=True)
    assert [(one.name, one.open_commitments) for one in aldus.projects.find()] == [("Annulment", 2), ("annulment", 2)]
    assert sorted(cli.ids("list", "+annulment")) == [1, 2, 3, 4]
    cli("project", "merge", "annulment", "annulment")
    assert [(one.name, one.open_commitments) for one in aldus.projects.find()] == [("Annulment", 4)]
