"""What follows from declaring an operation."""

import inspect
import re
from operator import attrgetter
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from aldus_cli import Aldus
from aldus_cli.features.commitments.work import Work
from aldus_cli.features.gate import executors
from aldus_cli.model import operations
from aldus_cli.model.errors import Forbidden, InvalidInput, NotFound
from aldus_cli.model.operations import ACTION_TYPES, OPERATIONS, ActionType, Assistant, Call, Operation, Risk, Route
from aldus_cli.model.records import Commitment
from aldus_cli.operations.calls import perform, signature
from aldus_cli.operations.views import VIEWS
from aldus_cli.servers import http

ROOT = Path(__file__).parents[2]


def test_each_operation_is_a_method_with_a_typed_signature():
    for name in OPERATIONS:
        taken = signature(name)
        annotations = [taken.return_annotation, *(one.annotation for one in taken.parameters.values())]
        assert not [one for one in annotations if one is taken.empty or isinstance(one, str)], name


def test_each_group_is_the_class_that_it_is_annotated_with():
    assert {name: getattr(Aldus, name).__name__ for name in Aldus.__annotations__} == Aldus.__annotations__


def test_the_manuals_groups_list_only_declared_operations():
    page = (ROOT / "docs/scripting.md").read_text().split("## Python")[1]
    rows = re.findall(r"^\| `([a-z]+)` \| (.*) \|$", page, re.MULTILINE)
    named = {f"{group}.{name}" for group, names in rows for name in re.findall(r"`(\w+)`", names)}
    assert named - OPERATIONS.keys() == {"searching.semantic"}


def test_each_view_is_declared_and_takes_only_the_owners_arguments():
    declared = {name for name, one in OPERATIONS.items() if one.assistant in (Assistant.VIEW, Assistant.VIEW_ONLY)}
    assert VIEWS.keys() == declared
    for name, view in VIEWS.items():
        assert [*inspect.signature(view).parameters][1:] == [*signature(name).parameters], name


def test_the_gate_can_carry_out_each_type_of_action():
    called = {
        one.action.name for name, one in OPERATIONS.items() if one.action and name.split(".")[0] in executors._FEATURES
    }
    assert called | executors._OWN.keys() == ACTION_TYPES.keys()


def test_an_assistant_has_no_operation_that_is_not_declared_open_to_it(aldus):
    agent = aldus.acting_as("assistant")
    for name, one in OPERATIONS.items():
        if one.assistant is Assistant.NOTHING:
            with pytest.raises(Forbidden):
                attrgetter(name)(agent)


def test_operations_are_called_by_name_with_plain_arguments(aldus):
    one = perform(aldus, Call("capture", {"text": "Buy stamps", "kind": "commitment"})).commitments[0].id
    assert perform(aldus, Call("records.edit", {"ids": [one], "minutes": 45}))[0].minutes == 45
    assert [found.id for found in perform(aldus, Call("records.find", {"terms": ["stamps"]}))] == [one]
    assert perform(aldus, Call("memories.find", {"terms": ["stamps"]})) == []
    with pytest.raises(Forbidden):
        perform(aldus.acting_as("assistant"), Call("work.done", {"ids": [one]}))
    assert not perform(aldus, Call("work.done", {"ids": [one]}))[0].is_open


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (Call("close"), "no operation “close”"),
        (Call("records.note", {"id": 1}), "needs “text”"),
        (Call("deferring.move", {"ids": [1]}), "when"),
        (Call("work.done", {"ids": [1], "twice": True}), "twice"),
    ],
)
def test_a_call_that_does_not_fit_is_refused(aldus, call, message):
    with pytest.raises(InvalidInput, match=message):
        perform(aldus, call)


def test_one_entry_brings_a_method_to_the_server_and_the_gate(aldus, monkeypatch):
    def finish(self, *ids: int, late: bool = False) -> list[Commitment]:
        return self.done(*ids, catch_up=late)

    action = ActionType("finish", "Finish", Risk.HIGH, ("late",))
    monkeypatch.setattr(Work, "finish", finish, raising=False)
    monkeypatch.setitem(
        OPERATIONS, "work.finish", Operation("work.finish", Route("POST /work/finish", "finish"), action=action)
    )
    for table in (operations.PROPOSABLE, ACTION_TYPES):
        monkeypatch.setitem(table, "finish", action)
    first, second = (aldus.capture(text).commitments[0].id for text in ("Buy stamps", "Paint the fence"))
    server = TestClient(http.application(aldus), "http://localhost")
    owner, assistant = (
        {"Authorization": f"Bearer {aldus.tokens.add(role, role).secret}"} for role in ("owner", "assistant")
    )

    assert server.post("/v1/work/finish", json={"ids": [first]}, headers=assistant).status_code == 403
    assert server.post("/v1/work/finish", json={"ids": [first]}, headers=owner).json()[0]["status"] == "completed"
    proposal = {"type": "finish", "ids": [second], "reason": "asked to", "late": True}
    waiting = server.post("/v1/actions", json=proposal, headers=assistant).json()
    assert (waiting["status"], waiting["summary"]) == ("waiting", f"Finish {second} “Paint the fence”")
    aldus.gate.approve(waiting["id"])
    assert not aldus.records.get(second).is_open


def test_an_operation_that_is_declared_visible_hides_what_the_assistant_may_not_see(aldus):
    hidden = aldus.capture("See the dentist", "commitment", private=True).commitments[0].id
    agent = aldus.acting_as("assistant")
    assert agent.records.find() == []
    with pytest.raises(NotFound, match="that you may see"):
        agent.records.get(id=hidden)
