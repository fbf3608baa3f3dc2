"""Requests to the server, and its errors as exceptions."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import httpx2

from aldus_cli.model.errors import AldusError, Forbidden, Unreachable
from aldus_cli.model.results import plain
from aldus_cli.servers.wire import ERRORS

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
