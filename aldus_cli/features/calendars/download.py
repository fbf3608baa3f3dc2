"""One HTTP GET under a deadline, which a server cannot outlast by answering a byte at a time."""

import io
import socket
import ssl
import time
from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from typing import Any
from urllib.request import AbstractHTTPHandler, Request


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._ends = time.monotonic() + seconds

    def left(self) -> float:
        left = self._ends - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return left


def get(url: str, headers: dict[str, str], deadline: Deadline) -> HTTPResponse:
    """The response whatever its status. No redirect is followed, and no proxy is used."""
    request = Request(url, headers=headers)
    request.timeout = deadline.left()

    def connection(host: str, **_: Any) -> HTTPConnection:
        secure = request.type == "https"
        made: Any = HTTPSConnection(host, context=ssl.create_default_context()) if secure else HTTPConnection(host)
        made._create_connection = lambda address, *_: _connect(address, deadline)
        made.response_class = lambda sock, **options: _response(sock, deadline, options)
        return made  # type: ignore[no-any-return]

    return AbstractHTTPHandler().do_open(connection, request)


def _connect(address: tuple[str, int], deadline: Deadline) -> socket.socket:
    """A host's addresses share the time, so that a dead IPv6 route leaves some for IPv4."""
    *others, last = (str(found[4][0]) for found in socket.getaddrinfo(*address, type=socket.SOCK_STREAM))
    for host in others:
        try:
            return _open((host, address[1]), deadline, share=0.25)
        except OSError:
            continue
    return _open((last, address[1]), deadline, share=1)


def _open(address: tuple[str, int], deadline: Deadline, share: float) -> socket.socket:
    sock = socket.create_connection(address, deadline.left() * share)
    sock.settimeout(deadline.left())  # for the TLS handshake as a whole
    return sock


def _response(sock: socket.socket, deadline: Deadline, options: dict[str, Any]) -> HTTPResponse:
    response = HTTPResponse(sock, **options)
    response.fp = io.BufferedReader(_TimedReader(response.fp.detach(), sock, deadline))
    return response


class _TimedReader(io.RawIOBase):
    def __init__(self, stream: io.RawIOBase, sock: socket.socket, deadline: Deadline) -> None:
        self._stream, self._sock, self._deadline = stream, sock, deadline

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._sock.settimeout(self._deadline.left())
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()
