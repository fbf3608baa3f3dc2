"""Where a calendar comes from: a file, a folder or a feed.

A feed's address is a secret. Only its host is ever put in a message, and no error is chained to one that holds more.
A download has one deadline, which a server cannot outlast by answering a byte at a time.
"""

import gzip
import io
import os
import re
import socket
import ssl
import stat
import time
import zlib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection, IncompleteRead
from ipaddress import ip_address
from pathlib import Path
from string import punctuation
from typing import Any
from urllib.parse import SplitResult, quote, unquote_to_bytes, urljoin, urlsplit
from urllib.request import AbstractHTTPHandler, Request

from aldus_cli.model.errors import Refused
from aldus_cli.model.text import printable

MAX_BYTES = 20 * 1024 * 1024
_MAX_REDIRECTS = 5

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:")
_BARE_ADDRESS = re.compile(r"(//)?([^/]*@)?([\w-]+\.)+[A-Za-z]{2,}(:\d+)?[/?]")
_HOST = re.compile(r"[\w.-]+|[0-9a-f:.]+")
_SCHEMES = {"https": "https", "webcal": "https", "webcals": "https", "http": "http"}
# Microsoft 365 answers 500 unless this names a browser that Outlook supports. "Mozilla/5.0" alone is not enough.
_AGENT = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/139.0.0.0 Safari/537.36 Aldus"
_NO_EVENTS = b"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n"
_HEADERS = {"User-Agent": _AGENT, "Accept": "text/calendar, */*;q=0.5", "Accept-Encoding": "gzip"}
_REDIRECTS = (301, 302, 303, 307, 308)
_TOO_BIG = f"it is over the limit of {MAX_BYTES // 1024 // 1024} MB"
_SIGN_IN = "The address or its password may have changed"
_GONE = "The feed may have been moved or reset; copy its address again"
_ADVICE = {401: _SIGN_IN, 403: _SIGN_IN, 404: _GONE, 410: _GONE}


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


@dataclass(frozen=True)
class Document:
    name: str  # safe to show: a feed's host, a file's name, or its path within the folder
    content: bytes = field(repr=False)


class _Failed(Exception):
    """A cause that is safe to show."""


def is_feed(source: str) -> bool:
    return bool(_SCHEME.match(_trimmed(source)))


def normalise(source: str) -> str:
    """An absolute path or the URL to fetch."""
    return _url(_trimmed(source)) if is_feed(source) else _path(source)


def describe(source: str) -> str:
    """What may be shown: a path, or only the host of a feed."""
    if not is_feed(source) and not _lacks_scheme(source):
        return printable(source)
    url = _split(_trimmed(source))
    return url.hostname if url and url.hostname else "a feed"


def fetch(source: str, *, timeout: float = 20) -> list[Document]:
    """One document for a file or a feed, and one for each .ics file under a folder, or an empty one if it has none."""
    source, deadline = normalise(source), Deadline(timeout)
    try:
        if is_feed(source):
            return [Document(describe(source), _download(source, deadline))]
        return _read(Path(source), deadline)
    except (_Failed, OSError, HTTPException, ValueError) as error:
        cause = _cause(error, timeout)
    # Out here, the error above is not kept as this one's context.
    raise Refused(f"Could not read {describe(source)}: {cause}.")


def _cause(error: object, timeout: float) -> str:
    match error:
        case _Failed():
            return str(error)
        case TimeoutError():
            return f"it took longer than {timeout:g} seconds"
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted ({error.verify_message.rstrip('.')})"
        case ssl.SSLError():
            return "the secure connection failed"
        case socket.gaierror():
            return "the host was not found. Check the address and the network"
        case IncompleteRead() | ConnectionResetError():
            return "the connection closed before the calendar was complete"
        case OSError(reason=OSError() as reason):  # type: ignore[misc]
            return _cause(reason, timeout)
        case OSError(errno=int(number)):
            return os.strerror(number).lower()
    return "the answer was not valid HTTP"


def _trimmed(source: str) -> str:
    return source.strip().strip("<>\"'")


def _lacks_scheme(source: str) -> bool:
    return bool(_BARE_ADDRESS.match(_trimmed(source))) and not os.path.lexists(source)


def _path(source: str) -> str:
    if not source.strip() or "\0" in source:
        raise Refused("Give the path of an .ics file or a folder, or the address of a feed.")
    if _lacks_scheme(source):
        raise Refused("There is no such file. If this is a feed, start its address with https://.")
    return os.path.abspath(os.path.expanduser(source))  # noqa: PTH100, PTH111 (a link stays a link)


def _split(text: str) -> SplitResult | None:
    with suppress(ValueError):
        url = urlsplit(text)
        if text.isprintable() and _HOST.fullmatch(url.hostname or "") and url.port != 0:
            (url.hostname or "").encode("idna")
            return url
    return None


def _url(text: str) -> str:
    scheme, url = _SCHEMES.get(text.partition(":")[0].lower()), _split(text)
    if scheme is None:
        raise Refused("A feed's address starts with https:// or webcal://. For a file, give its path.")
    if url is None:
        raise Refused("The feed's address is not valid. Copy it again; in a password, write / ? # as %2F %3F %23.")
    if scheme == "http" and not _is_loopback(url):
        raise Refused(f"Plain http would show the feed's address to the network. Use https for {url.hostname}.")
    login, at, host = url.netloc.rpartition("@")
    path, query = (quote(part, safe=punctuation) for part in (url.path, url.query))
    return SplitResult(scheme, login + at + host.lower(), path, query, "").geturl()


def _is_loopback(url: SplitResult) -> bool:
    with suppress(ValueError):
        return ip_address(url.hostname or "").is_loopback
    return url.hostname == "localhost"


def _download(source: str, deadline: Deadline) -> bytes:
    url, logins = urlsplit(source), {}
    for _ in range(_MAX_REDIRECTS + 1):
        origin = url.scheme, url.hostname, url.port or {"http": 80, "https": 443}[url.scheme]
        if url.username is not None:
            logins[origin] = _basic_auth(url)
        with get(_without_login(url), _HEADERS | logins.get(origin, {}), deadline) as response:
            if response.status not in _REDIRECTS:
                return _body(response)
            url = _redirected(url, response.headers.get("Location", ""))
    raise _Failed(f"it redirects more than {_MAX_REDIRECTS} times")


def _basic_auth(url: SplitResult) -> dict[str, str]:
    login = unquote_to_bytes(f"{url.username}:{url.password or ''}")
    return {"Authorization": f"Basic {b64encode(login).decode()}"}


def _without_login(url: SplitResult) -> str:
    return url._replace(netloc=url.netloc.rpartition("@")[2], fragment="").geturl()


def _redirected(url: SplitResult, location: str) -> SplitResult:
    # http.client reads a header's bytes as Latin-1.
    target = _split(urljoin(_without_login(url), quote(location.strip(), safe=punctuation, encoding="latin-1")))
    if not location or target is None:
        raise _Failed("it redirects to an address that is not a feed's")
    if target.scheme != "https" and not (target.scheme == url.scheme and _is_loopback(target)):
        raise _Failed("it redirects to an address that is not https")
    return target


def _body(response: HTTPResponse) -> bytes:
    if response.status not in (200, 203):
        raise _Failed(f"the server answered {response.status}. {_ADVICE.get(response.status, 'Try again later')}")
    if (response.length or 0) > MAX_BYTES:
        raise _Failed(_TOO_BIG)
    content = _limited(response)
    if response.length:
        raise IncompleteRead(b"")
    return _unzipped(content) if content.startswith(b"\x1f\x8b") else content


def _unzipped(content: bytes) -> bytes:
    try:
        return _limited(gzip.GzipFile(fileobj=io.BytesIO(content)))
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise _Failed("its compressed answer is damaged or cut off") from None


def _limited(stream: io.BufferedIOBase, limit: int = MAX_BYTES) -> bytes:
    content = bytearray()
    while piece := stream.read1(1 << 16):
        content += piece
        if len(content) > limit:
            raise _Failed(_TOO_BIG)
    return bytes(content)


def _read(path: Path, deadline: Deadline) -> list[Document]:
    if not path.is_dir():
        return [Document(printable(path.name), _file(path, MAX_BYTES))]
    documents, room = [], MAX_BYTES
    for file in _calendar_files(path, deadline):
        with suppress(FileNotFoundError):  # a sync may be running
            documents.append(_member(file, printable(str(file.relative_to(path))), room))
            room -= len(documents[-1].content)
    return documents or [Document(printable(path.name), _NO_EVENTS)]


def _member(file: Path, name: str, room: int) -> Document:
    try:
        return Document(name, _file(file, room))
    except PermissionError:
        raise _Failed(f"permission denied for {name}") from None


def _calendar_files(folder: Path, deadline: Deadline) -> Iterator[Path]:
    """Hidden names are left out: sync tools keep old versions and half-written files there."""
    for parent, folders, names in os.walk(folder, onerror=_raise):
        deadline.left()
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            deadline.left()
            if name.lower().endswith(".ics") and not name.startswith(".") and Path(parent, name).is_file():
                yield Path(parent, name)


def _raise(error: OSError) -> None:
    raise error


def _file(path: Path, limit: int) -> bytes:
    if not stat.S_ISREG(path.stat().st_mode):
        raise _Failed("it is not a regular file or a folder")
    # Without O_NONBLOCK, a FIFO that has just taken the file's place would hang the open.
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0))) as file:
        return _limited(file, limit)
