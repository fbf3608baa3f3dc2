"""`model check`: one small call to each model in use."""

from dataclasses import dataclass
from time import monotonic

from aldus_cli.features.llm.calls import NoAnswer, Outcome
from aldus_cli.features.llm.gateway import Gateway
from aldus_cli.features.llm.policy import Route, Task
from aldus_cli.features.llm.request import Form, Piece, Request
from aldus_cli.model.results import Result
from aldus_cli.store.workspace import Workspace

_INSTRUCTIONS = 'This is a test of the connection. Answer with the JSON object {"ready": true}.'


class Ready(Form):
    ready: bool


@dataclass(frozen=True)
class Check(Result):
    provider: str
    model: str
    local: bool
    ok: bool
    outcome: str
    seconds: float
    problem: str | None


def check_models(ws: Workspace) -> list[Check]:
    gateway = Gateway(ws)
    routes = [
        (route, private) for route, private in ((gateway.policy.main, False), (gateway.policy.private, True)) if route
    ]
    tasks: tuple[Task, ...] = ("fast", "strong")
    return [
        _call(gateway, route, task, private=private)
        for route, private in routes
        for task in tasks[: 1 + (route.strong_model != route.model)]
    ]


def _call(gateway: Gateway, route: Route, task: Task, *, private: bool) -> Check:
    began, outcome, problem = monotonic(), Outcome.OK, None
    try:
        # No words, since masking would show which of them the vault knows as names.
        gateway.ask(Request("test", task, _INSTRUCTIONS, Ready, {"test": [Piece({"number": 1}, private)]}))
    except NoAnswer as failure:
        outcome, problem = failure.outcome, str(failure)
    seconds = round(monotonic() - began, 2)
    return Check(route.provider, route.model_for(task), route.local, problem is None, outcome.value, seconds, problem)
