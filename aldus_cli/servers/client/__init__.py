"""A client for `aldus serve`, with the method names, results and errors of `Aldus`."""

import inspect
from collections.abc import Callable
from typing import Any, Self, get_args
from urllib.parse import quote

from aldus_cli.model.operations import OPERATIONS, Operation, Route
from aldus_cli.operations.calls import Proxy, function_of, signature
from aldus_cli.servers.client.transport import Transport
from aldus_cli.servers.wire import is_paged, name_in, place_in, rebuilt


class Client(Proxy):
    """It has each operation that has a route.

    With an assistant's token it is as `Aldus.acting_as`: what only the owner may do raises `Forbidden`.
    """

    def __init__(self, url: str, token: str, *, timeout: float = 60) -> None:
        self._to = Transport(url, token, timeout)
        for operation in OPERATIONS.values():
            if operation.route:
                self._offer(operation.name, self._method(operation, operation.route))

    def close(self) -> None:
        self._to.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _method(self, operation: Operation, route: Route) -> Callable[..., Any]:
        taken = signature(operation.name)

        def method(*arguments: Any, **options: Any) -> Any:
            return self._request(route, taken.return_annotation, _by_name(taken.bind(*arguments, **options)))

        method.__signature__, method.__doc__ = taken, function_of(operation).__doc__  # type: ignore[attr-defined]
        return method

    def _request(self, route: Route, result: Any, given: dict[str, Any]) -> Any:
        sent: dict[str, dict[str, Any]] = {"path": {}, "query": {}, "header": {}, "body": {}}
        for argument, value in (*given.items(), *([route.when] if route.when else [])):
            name = name_in(route, argument)
            sent[place_in(route, name)][name] = value
        method, path = route.address.split()
        path = path.format(**{name: quote(str(value), safe="") for name, value in sent["path"].items()})
        if is_paged(route, result):
            items = self._to.listed(path, sent["query"].pop("limit", None), sent["query"])
            return [rebuilt(get_args(result)[0], item) for item in items]
        headers = {name: quote(value) for name, value in sent["header"].items() if value}
        body = None if method == "GET" else sent["body"]
        return rebuilt(result, self._to.request(method, path, query=sent["query"], body=body, headers=headers))


def _by_name(bound: inspect.BoundArguments) -> dict[str, Any]:
    bound.apply_defaults()
    named = dict(bound.arguments)
    for one in bound.signature.parameters.values():
        if one.kind is one.VAR_KEYWORD:
            named.update(named.pop(one.name))
    return named
