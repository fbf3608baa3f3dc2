"""An HTTP client that reads only so much of a response, and only for so long."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from time import monotonic

import httpx2

from aldus_cli.features.llm.calls import NoAnswer, Outcome

# Sixteen bytes for each token of the longest answer that can be asked for.
MOST_BYTES = 2 * 2**20


def client(seconds: int) -> httpx2.Client:
    # Connecting gives up before the gateway does, since a call that never connected may be tried again.
    timeouts = httpx2.Timeout(seconds, connect=seconds / 2)
    # Text goes to the address that the user gave and no other. A client with its own transport takes no proxy from
    # the environment, and still trusts the certificates named there.
    return httpx2.Client(timeout=timeouts, follow_redirects=False, transport=_Bounded(seconds))


class _Bounded(httpx2.HTTPTransport):
    def __init__(self, seconds: int) -> None:
        super().__init__()
        self._seconds = seconds

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        deadline = monotonic() + self._seconds
        with closing(super().handle_request(request)) as response:
            status, headers = response.status_code, response.headers
            # Both before and after decompression: a little can unpack to a lot, and a lot to nothing.
            packed = httpx2.Response(status, headers=headers, content=_bounded(response.iter_raw(), deadline))
            try:
                body = b"".join(_bounded(packed.iter_bytes(), deadline))
            except NoAnswer:
                if response.is_success:
                    raise
                body = b""  # the status says enough
        kind = [(name, value) for name, value in headers.raw if name.lower() == b"content-type"]
        return httpx2.Response(status, headers=kind, content=body)


def _bounded(chunks: Iterable[bytes], deadline: float) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        if (size := size + len(chunk)) > MOST_BYTES:
            raise NoAnswer(Outcome.MALFORMED, f"It was over {MOST_BYTES >> 20} MiB, and the rest was not read.")
        if monotonic() > deadline:
            raise NoAnswer(Outcome.TIMEOUT)
        yield chunk
