"""A route for each operation that declares one. Its parameters, body and result come from the operation's signature."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from inspect import Parameter
from typing import Annotated, Any, Literal, get_args

from fastapi import APIRouter, Depends, Header, Path, Query, Request
from fastapi.security import HTTPBearer
from pydantic import ConfigDict, Field, create_model
from starlette.responses import Response

from aldus_cli.app import Aldus
from aldus_cli.model.errors import Forbidden
from aldus_cli.model.operations import OPERATIONS, Assistant, Call, Operation, Route
from aldus_cli.operations.agent import Agent
from aldus_cli.operations.calls import function_of, perform, signature
from aldus_cli.servers.arguments import arguments_of
from aldus_cli.servers.http.responses import Failure, as_json, page_of, shape
from aldus_cli.servers.wire import is_paged, name_in, place_in

PREFIX = "/v1"
_STRICT = ConfigDict(extra="forbid", strict=True)
_PAGING = {
    "limit": (Annotated[int, Query(ge=1, le=1000)], 100),
    "offset": (Annotated[int, Query(ge=0, le=10**7)], 0),
}
_FILTER = Query(alias="filter", max_length=50, description="Give it once for each word that `aldus list` takes.")
_KEY = "Sent again with the same key, the request changes nothing and returns the same records."


def router() -> APIRouter:
    # The token has been checked before this. It is named here for the OpenAPI document.
    failures: dict[int | str, dict[str, Any]] = {"4XX": {"model": Failure}, "5XX": {"model": Failure}}
    routes = APIRouter(prefix=PREFIX, dependencies=[Depends(HTTPBearer(auto_error=False))], responses=failures)
    sharing: dict[str, list[tuple[Operation, Route]]] = {}
    for one in OPERATIONS.values():
        if one.route:
            sharing.setdefault(one.route.address, []).append((one, one.route))
    # A fixed path must be tried before one whose placeholder would match it too.
    for address in sorted(sharing, key=lambda address: address.count("{")):
        _add(routes, sharing[address])
    return routes


def _add(routes: APIRouter, sharing: Sequence[tuple[Operation, Route]]) -> None:
    """The first operation gives the route its form. The others are picked by a parameter, or are only the client's."""
    first, route = sharing[0]
    picks = {own.when[1]: one for one, own in sharing if own.when}
    result = signature(first.name).return_annotation
    has_pages = is_paged(route, result)

    def endpoint(caller: Aldus | Agent, body: Any = None, **given: Any) -> Response:
        operation = picks[given.pop(route.when[0])] if route.when else first
        given |= body.model_dump() if body else {}
        if not has_pages:
            return as_json(_perform(caller, operation, given))
        start = given.pop("offset")
        end = start + given.pop("limit")
        if "limit" in signature(operation.name).parameters:
            given["limit"] = end + 1  # to know whether there is another page
        found = _perform(caller, operation, given)
        return as_json({"items": found[start:end], "next_offset": end if len(found) > end else None})

    taken: dict[str, tuple[Any, Any]] = {
        "caller": (Annotated[Any, Depends(_admitting([one for one, _ in sharing]))], Parameter.empty)
    }
    taken |= dict(_parameters(first, route)) | (_PAGING if has_pages else {})
    if route.when:
        name, value = route.when
        taken[name] = (bool, value) if isinstance(value, bool) else (Literal[tuple(picks)], Parameter.empty)
    endpoint.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind, default=own) for name, (kind, own) in taken.items()]
    )
    method, path = route.address.split()
    routes.add_api_route(
        path,
        endpoint,
        methods=[method],
        name=route.name,
        description=_description(route, picks or {"": first}),
        response_model=page_of(get_args(result)[0]) if has_pages else shape(result),
        tags=[path.split("/")[1]],
    )


def _perform(caller: Aldus | Agent, operation: Operation, given: dict[str, Any]) -> Any:
    # Defaults are left out, since an assistant's view need not take every argument that the owner has.
    defaults = {name: one.default for name, one in signature(operation.name).parameters.items()}
    result = perform(caller, Call(operation.name, {k: v for k, v in given.items() if v not in (None, defaults.get(k))}))
    if operation.name == "capture" and isinstance(caller, Aldus) and not given["dry_run"]:
        caller.enrich_in_background()
    return result


def _parameters(operation: Operation, route: Route) -> Iterator[tuple[str, tuple[Any, Any]]]:
    """Each with its type and its default, and last the body."""
    body: dict[str, Any] = {}
    for argument, kind, default in arguments_of(operation):
        name = name_in(route, argument)
        match place_in(route, name):
            case "path":
                own = str if argument == "ref" else kind  # an action's id, or a text such as "a12"
                yield argument, (Annotated[own, Path()], Parameter.empty)
            case "query" if name == "filter":
                yield argument, (Annotated[list[str], _FILTER], [])
            case "query":
                yield argument, (Annotated[kind, Query(alias=name)], default)
            case "header":
                yield (
                    argument,
                    (Annotated[str | None, Header(alias=name.lower(), max_length=200, description=_KEY)], None),
                )
            case "body":
                is_required = default is Parameter.empty or argument in route.required
                body[argument] = (kind, Field(... if is_required else default, alias=name))
    if body:
        model = create_model(route.body or route.name.title().replace("_", ""), __config__=_STRICT, **body)
        yield "body", (model, Parameter.empty) if route.needs_body else (model | None, None)


def _admitting(operations: Sequence[Operation]) -> Callable[[Request], Aldus | Agent]:
    """It runs before the request is validated, so a caller who may not use a route learns only that."""
    access = {one.assistant for one in operations}

    def caller(request: Request) -> Aldus | Agent:
        found: Aldus | Agent = request.state.caller
        if isinstance(found, Aldus) and access == {Assistant.VIEW_ONLY}:
            raise Forbidden("That takes an assistant's token. The owner's changes things directly.")
        if not isinstance(found, Aldus) and access == {Assistant.NOTHING}:
            raise Forbidden(f"That takes the owner's token. An assistant proposes a change at POST {PREFIX}/actions.")
        return found

    return caller


def _description(route: Route, picks: dict[Any, Operation]) -> str:
    return "\n\n".join(
        (f"With `{route.when[0]}` {str(value).lower()}: " if route.when else "") + text
        for value, one in picks.items()
        if (text := inspect.getdoc(function_of(one)))
    )
