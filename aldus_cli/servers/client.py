"""A client for `aldus serve`, with the method names, results and errors of `Aldus`."""

import inspect
import json
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any, Self, get_args
from urllib.parse import quote

import httpx2

from aldus_cli.model.errors import AldusError, Forbidden, Unreachable
from aldus_cli.model.operations import OPERATIONS, Operation, Route
from aldus_cli.model.results import plain
from aldus_cli.operations.calls import Proxy, function_of, signature
from aldus_cli.servers.wire import ERRORS, is_paged, name_in, place_in, rebuilt

_PAGE = 1000


class Transport:
    def __init__(self, url: str, token: str, timeout: float) -> None:
        self._url = url
        # No proxy from the environment is to see the token.
        self._http = httpx2.Client(
            base_url=f"{url.rstrip('/').removesuffix('/v1')}/v1",
            headers={"Authorization": f"Bearer {token}"},
            timeout=timeout,
            trust_env=False,
        )

    def close(self) -> None:
        self._http.close()

    def listed(self, path: str, most: int | None, query: Mapping[str, Any]) -> list[Any]:
        """From as many pages as it takes."""
        return list(islice(self._items(path, min(most or _PAGE, _PAGE), query), most))

    def request(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, Any] = {},
        body: Any = None,
        headers: Mapping[str, str] = {},
    ) -> Any:
        params = {name: plain(value) for name, value in query.items() if value is not None}
        content = None if body is None else json.dumps(plain(body))
        try:
            response = self._http.request(
                method, path, params=params, content=content, headers={"Content-Type": "application/json", **headers}
            )
            answer = response.json()
            problem = None if response.is_success else (answer["error"]["type"], answer["error"]["message"])
        except (httpx2.HTTPError, ValueError, LookupError, TypeError) as error:
            raise Unreachable(f"No Aldus server answered at {self._url} ({type(error).__name__}).") from None
        if problem:
            kind = Forbidden if response.status_code == 401 else ERRORS.get(problem[0], (AldusError, 0))[0]
            raise kind(problem[1])
        return answer

    def _items(self, path: str, limit: int, query: Mapping[str, Any]) -> Iterator[Any]:
        offset: int | None = 0
        while offset is not None:
            page = self.request("GET", path, query={**query, "limit": limit, "offset": offset})
            yield from page["items"]
            offset = page["next_offset"]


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
