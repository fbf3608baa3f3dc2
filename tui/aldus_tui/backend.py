"""The one thread that touches the vault, and its failures as sentences. Jobs run in the order asked for."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Self, TypeVar

from aldus_cli.app import Aldus
from aldus_cli.model.errors import AldusError, VaultLocked
from aldus_cli.model.settings import KeyStore, Prompts, Settings

T = TypeVar("T")
Job = Callable[[Aldus], T]


class Backend(Prompts):
    """It is also the core's `Prompts`: notices are kept for the screen, and nothing is asked."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.notices: deque[str] = deque()
        self._aldus: Aldus | None = None
        self._thread = ThreadPoolExecutor(1, "vault")
        self._first_try = self._thread.submit(self._open, settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Whatever was asked for is written first."""
        self._thread.submit(self._close)
        self._thread.shutdown()

    def notice(self, message: str) -> None:
        self.notices.append(message)

    async def opened(self) -> None:
        await asyncio.wrap_future(self._first_try)

    async def unlock(self, passphrase: str | None) -> None:
        await self._submit(lambda: self._open(replace(self.settings, passphrase=passphrase)))

    async def key_store(self) -> KeyStore | None:
        return await self._submit(lambda: Aldus.key_store_in(self.settings))

    async def seal(self, text: str, kind: str | None, *, private: bool) -> None:
        await self._submit(lambda: Aldus.sealer(settings=self.settings).capture(text, kind, private=private))

    def run(self, job: Job[T]) -> "asyncio.Future[T]":
        """The job takes its place in the queue at once. Cancelling the future drops it if it has not begun."""
        return self._submit(lambda: job(self._vault()))

    def _submit(self, work: Callable[[], T]) -> "asyncio.Future[T]":
        return asyncio.wrap_future(self._thread.submit(work))

    def _vault(self) -> Aldus:
        if self._aldus is None:
            raise VaultLocked("The vault is locked.")
        return self._aldus

    def _open(self, settings: Settings) -> None:
        self._aldus = Aldus.open(settings=settings, prompts=self)

    def _close(self) -> None:
        if self._aldus:
            self._aldus.close()


def explain(error: Exception) -> str:
    if isinstance(error, AldusError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.strerror or type(error).__name__}{f': {error.filename}' if error.filename else ''}."
    # Its own message could quote the user's text.
    return f"That failed unexpectedly ({type(error).__name__}). Nothing is half written."
