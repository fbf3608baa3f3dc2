"""What an assistant can do, alike through the library, HTTP and MCP."""

import pytest

from aldus_cli.model.errors import AldusError, Forbidden
from aldus_cli.model.results import plain
from tests.support.serving import NAME


def through_methods(agent):
    """The library and the client have the same methods. Here they go by the names of the tools."""

    def propose(type, id, reason="asked to", text=None, **details):
        return agent.propose(type, id, reason=reason, **details, **({"title": text} if text else {}))

    methods = {
        "capture": agent.capture,
        "search": agent.search,
        "today": agent.today,
        "now": agent.now,
        "context": agent.context,
        "streams": agent.planner.streams,
        "list": lambda filter=(), **options: agent.records.find(*filter, **options),
        "show": agent.records.show,
        "complete": lambda **given: propose("complete", **given),
        "edit": lambda **given: propose("edit", **given),
        "list_memories": lambda state="active": agent.memories.find(state),
        "get_memory": agent.records.show,
        "add_memory": agent.memories.add,
        "update_memory": lambda **given: propose("edit", **given),
        "archive_memory": lambda **given: propose("archive_memory", **given),
        "supersede_memory": lambda **given: propose("supersede_memory", **given),
        "list_proposals": lambda all=False: agent.gate.recent() if all else agent.gate.waiting(),
        "withdraw_proposal": lambda id: agent.gate.withdraw(id),
    }
    return lambda tool, **arguments: plain(methods[tool](**arguments))


def through_tools(tools):
    def call(tool, **arguments):
        result = tools(tool, **({"reason": "asked to"} if "version" in arguments else {}), **arguments)
        if result.is_error:
            raise AldusError(result.content[0].text)
        content = result.structured_content
        return next(iter(content.values())) if tool.startswith(("list", "search", "streams")) else content

    return call


@pytest.fixture(scope="module")
def client(shared):
    return shared.client("assistant")


@pytest.fixture(params=["library", "http", "mcp"])
def call(request, place, client):
    if request.param == "mcp":
        return through_tools(place.tools)
    return through_methods(client if request.param == "http" else place.owner.acting_as("assistant", NAME))


@pytest.fixture
def owner(place):
    return place.owner


@pytest.fixture
def task(owner):
    return owner.capture("Send Dana the contract by Friday +legal").commitments[0].id


@pytest.fixture
def memory(owner):
    owner.trust.grant("memory.read")
    return owner.memories.add("I live in Lisbon")


def ids(records):
    return [one["id"] for one in records]


def test_a_capture_is_filed_once_and_the_log_names_the_client(call, owner):
    [filed] = call("capture", text="Renew the passport by Friday")["commitments"]
    assert (filed["title"], filed["deadline"]) == ("Renew the passport", "2026-03-13")
    [entry] = owner.history.log(filed["id"], limit=None)[-1:]
    assert (entry.actor, entry.client) == ("assistant", NAME)
    assert entry.summary.startswith(f"An assistant ({NAME}) captured")
    again = call("capture", text="Renew the passport by Friday")
    assert (again["commitments"], ids(again["duplicates"])) == ([], [filed["id"]])


def test_a_capture_never_completes_the_users_work(call, owner, task):
    assert call("capture", text="I sent Dana the contract")["updated"] == []
    assert owner.records.get(task).is_open


def test_it_reads_the_work_as_the_user_does(call, owner, task):
    assert call("now") == owner.now().to_dict()
    assert call("now")["commitment"]["id"] == task
    assert call("today")["timeline"] == owner.today().to_dict()["timeline"] != []
    assert call("list") == call("list", filter=["+legal", "due:friday"]) == plain(owner.records.find())
    assert call("list", filter=["zebra"]) == call("list", type="thought") == []
    assert ids(call("search", query="contracts")) == call("context")["commitments"] == [task]
    assert call("show", id=task).items() >= owner.records.find()[0].to_dict().items()
    assert [(one["project"], ids(one["commitments"])) for one in call("streams")] == [("legal", [task])]


def test_errors_say_what_is_wrong(call, task):
    with pytest.raises(AldusError, match="no record 999999"):
        call("show", id=999_999)
    with pytest.raises(AldusError, match="is empty"):
        call("capture", text=" ")
    with pytest.raises(AldusError, match="Cannot read “someday maybe blue”"):
        call("edit", id=task, deadline="someday maybe blue")
    with pytest.raises(AldusError, match="Say what would change"):
        call("edit", id=task)


def test_completing_and_small_edits_run_at_once_and_can_be_taken_back(call, owner, task):
    assert call("edit", id=task, minutes=45, tags=["paper"])["status"] == "done"
    done = call("complete", id=task)
    after = owner.records.get(task)
    assert (done["status"], after.status, after.minutes, after.tags) == ("done", "completed", 45, ("paper",))
    assert {one.client for one in owner.history.log(task) if one.actor == "assistant"} == {NAME}
    owner.gate.revoke(done["ref"])
    assert owner.records.get(task).is_open


def test_under_a_low_ceiling_completing_waits(call, owner, task, request):
    request.addfinalizer(lambda: owner.trust.set_ceiling(2))
    owner.trust.set_ceiling(1)
    assert call("complete", id=task)["status"] == "waiting"
    assert owner.records.get(task).is_open


def test_a_new_deadline_waits_for_the_user(call, owner, task):
    action = call("edit", id=task, deadline="2026-03-20")
    assert (action["status"], action["client"], str(owner.records.get(task).deadline)) == (
        "waiting",
        NAME,
        "2026-03-13",
    )
    assert call("edit", id=task, deadline="2026-03-20") == action
    owner.gate.approve(action["id"])
    assert str(owner.records.get(task).deadline) == "2026-03-20"
    assert (call("list_proposals"), call("list_proposals", all=True)[0]["status"]) == ([], "done")


def test_it_lists_and_withdraws_only_its_own_proposals(call, owner, task):
    others = owner.acting_as("assistant", "another").propose("delete", task, reason="old")
    own, trust = call("edit", id=task, deadline="2026-03-20"), owner.trust.autonomy()
    assert call("list_proposals") == [own]
    with pytest.raises(AldusError, match="of yours"):
        call("withdraw_proposal", id=others.id)
    assert call("withdraw_proposal", id=own["id"])["status"] == "revoked"
    with pytest.raises(AldusError, match="no longer waits"):
        call("withdraw_proposal", id=own["id"])
    assert (owner.gate.waiting(), owner.trust.autonomy()) == ([others], trust)


def test_a_grant_and_a_revocation_hold_from_the_next_call(call, owner):
    number = owner.memories.add("I live in Lisbon").id
    for granted in (False, True, False):
        owner.trust.grant("memory.read", granted=granted)
        assert ids(call("search", query="Lisbon")) == call("context")["memories"] == [number] * granted
        for tool, arguments in (("list_memories", {}), ("get_memory", {"id": number})):
            if granted:
                assert "Lisbon" in str(call(tool, **arguments))
            else:
                with pytest.raises(AldusError, match=r"grant memory\.read|that you may see"):
                    call(tool, **arguments)


def test_its_memories_wait_however_often_it_says_them(call, owner):
    assert call("add_memory", text="I prefer window seats")["state"] == "candidate"
    assert [one["state"] for one in call("capture", text="I am allergic to peanuts")["memories"]] == ["candidate"]
    for _ in range(2):
        call("add_memory", text="I prefer window seats")
        call("capture", text="I am allergic to peanuts", kind="memory")
    assert [one.state for one in owner.memories.find()] == ["candidate"] * 2


def test_with_memory_write_they_meet_the_memory_gate(call, owner, memory):
    owner.trust.grant("memory.write")
    assert call("add_memory", text="I prefer window seats")["state"] == "active"
    assert call("add_memory", text="Never deploy on Fridays", kind="principle")["state"] == "candidate"
    rival = call("add_memory", text="I live in Porto")
    assert (rival["state"], rival["conflicts_with"]) == ("candidate", memory.id)


@pytest.mark.parametrize(
    ("tool", "change", "left"),
    [
        ("update_memory", {"text": "I live in central Lisbon"}, ["I live in central Lisbon"]),
        ("supersede_memory", {"text": "I live in Porto"}, ["I live in Porto"]),
        ("archive_memory", {}, []),
    ],
)
def test_changing_a_memory_takes_the_version_that_was_read_and_waits(call, owner, memory, tool, change, left):
    stale = call("get_memory", id=memory.id)["version"]
    owner.memories.pin(memory.id)
    with pytest.raises(AldusError, match="Read it again"):
        call(tool, id=memory.id, version=stale, **change)
    action = call(tool, id=memory.id, version=call("get_memory", id=memory.id)["version"], **change)
    assert (action["status"], ids(call("list_memories"))) == ("waiting", [memory.id])
    owner.gate.approve(action["id"])
    assert [one["text"] for one in call("list_memories")] == left


def test_a_memory_cannot_be_edited_without_a_version(call, memory):
    with pytest.raises(AldusError, match="give the version"):
        call("edit", id=memory.id, title="I live in Porto")


def test_the_client_and_the_library_refuse_what_is_the_users_to_decide(place, client, task):
    owner, agent = place.owner, place.owner.acting_as("assistant", NAME)
    action, waiting = client.propose("delete", task, reason="old"), client.memories.add("I prefer window seats")
    deeds = [lambda: client.gate.approve(action.id), lambda: client.memories.confirm(waiting.id)]
    for door in (agent, client):
        deeds += [
            lambda door=door: door.trust.grant("memory.read"),
            lambda door=door: door.trust.set_ceiling(4),
            lambda door=door: door.propose("approve", action.id, reason="mine"),
            lambda door=door: door.memories.add("I like tea", pin=True),
            lambda door=door: door.capture("Buy tea", private=True),
        ]
    before = owner.history.log(limit=1)
    for deed in deeds:
        with pytest.raises(Forbidden):
            deed()
    assert not any(map(hasattr, [agent.gate, agent.memories, agent], ["approve", "confirm", "tokens"]))
    assert (owner.history.log(limit=1), owner.gate.waiting()) == (before, [action])


def test_an_edit_that_moves_is_refused_rather_than_losing_its_other_fields(client, task):
    with pytest.raises(AldusError, match="when"):
        client.propose("edit", task, reason="asked to", when="tomorrow", minutes=45)


def test_a_proposal_sent_again_with_its_key_runs_once(place, task):
    first, other = (place.owner.acting_as("assistant", name) for name in ("my", "my editor"))
    done = first.propose("complete", task, reason="asked to", key="editor 1")
    assert first.propose("complete", task, reason="asked to", key="editor 1") == done
    assert other.propose("delete", task, reason="asked to", key="1").status == "waiting"
