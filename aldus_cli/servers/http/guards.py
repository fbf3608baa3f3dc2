"""What a request must get past before a route sees it: its host, its origin, its token and its size."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from aldus_cli.app import Aldus
from aldus_cli.model.errors import AldusError
from aldus_cli.operations.agent import Agent
from aldus_cli.servers.http import responses
from aldus_cli.servers.http.responses import failure
from aldus_cli.servers.http.routes import PREFIX

LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Room for the longest text that can be captured, with every character escaped.
MOST_BYTES = 2 * 1024 * 1024


class Guarded:
    """A web page can make a browser call a loopback port, and can point a name of its own at one."""

    def __init__(self, app: ASGIApp, hosts: Sequence[str], origins: Sequence[str]) -> None:
        self._app, self._hosts, self._origins = app, {*LOOPBACK, *(host.lower().strip("[]") for host in hosts)}, origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> Response | None:
        if _hostname(headers.get("host", "")) not in self._hosts:
            return failure(421, "wrong_host", "This server does not answer to that name. `--allow-host` adds one.")
        if "origin" in headers and headers["origin"] not in self._origins:
            return failure(403, "forbidden", "Web pages may not call this server. `--allow-origin` lets one.")
        return None


class Authenticated:
    """It looks the token up each time, so a revocation holds from the next request. No body is read before that."""

    def __init__(self, app: ASGIApp, aldus: Aldus) -> None:
        self._app, self._aldus = app, aldus

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] == f"{PREFIX}/health":
            await self._app(scope, receive, send)
            return
        try:
            await self._serve(scope, receive, send)
        except ClientDisconnect:
            return
        except Exception as error:  # noqa: BLE001 (a traceback in the server's output could quote the user's text)
            if not isinstance(error, AldusError):
                print(f"aldus: a request failed unexpectedly ({type(error).__name__}).", file=sys.stderr)
            await responses.of(error)(scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, secret = Headers(scope=scope).get("authorization", "").partition(" ")
        caller = await run_in_threadpool(self._caller, secret.strip()) if scheme.lower() == "bearer" else None
        if caller is None:
            message = "Send a bearer token. `aldus token add NAME` makes one."
            await failure(401, "unauthorized", message, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
        elif (body := await _body(receive)) is None:
            await failure(413, "too_large", f"A request may hold {MOST_BYTES >> 20} MiB at most.")(scope, receive, send)
        else:
            await self._app({**scope, "state": {"caller": caller}}, _replaying(body, receive), send)

    def _caller(self, secret: str) -> Aldus | Agent | None:
        self._aldus.revision()  # takes up a vault that was replaced, whose tokens are the ones that count
        if (token := self._aldus.tokens.holder(secret)) is None:
            return None
        self._aldus.resume()
        return self._aldus if token.role == "owner" else self._aldus.acting_as("assistant", token.name)


def _hostname(host: str) -> str | None:
    with suppress(ValueError):
        parts = urlsplit(f"//{host}")
        return parts.hostname if parts.netloc == host and "@" not in host else None
    return None


async def _body(receive: Receive) -> bytes | None:
    """None if it is too large. It is counted as it comes, since a length need not be declared or be true."""
    body, has_more = bytearray(), True
    while has_more and len(body) <= MOST_BYTES:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect  # a part of a request may ask for something else than the whole
        body += message.get("body", b"")
        has_more = message.get("more_body", False)
    return bytes(body) if len(body) <= MOST_BYTES else None


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return waiting.pop() if waiting else await receive()

    return again
