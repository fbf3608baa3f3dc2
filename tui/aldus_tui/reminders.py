"""Delivering reminders while the dashboard is open."""

import asyncio
from datetime import datetime
from typing import Protocol

from aldus_cli.app import Aldus
from aldus_cli.model.errors import AldusError, Refused
from aldus_tui.backend import Backend
from aldus_tui.widgets.bars import Notice

_POLL_SECONDS = 1.0


class Screen(Protocol):
    backend: Backend
    notice: Notice

    def now(self) -> datetime: ...
    def bell(self) -> None: ...


class Bell:
    def __init__(self, ui: Screen) -> None:
        self._ui = ui
        self._seen: object = None
        self._next_at = float("inf")
        self._failed_in: float | None = None  # the minute
        self._shown: set[tuple[str, ...]] = set()

    async def watch(self) -> None:
        """It looks each minute, when the vault has changed, and at the moment of the next reminder."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                now = self._ui.now().timestamp()
                seen = (now // 60, await self._ui.backend.run(_revision))
                if (seen != self._seen or now >= self._next_at) and now // 60 != self._failed_in:
                    self._seen, self._next_at = seen, float("inf")
                    await self._deliver()
            except (AldusError, OSError):
                continue  # the refresher reports a vault that cannot be read

    async def _deliver(self) -> None:
        from aldus_cli.features.jobs.notifications import send

        backend, notice = self._ui.backend, self._ui.notice
        due = await backend.run(lambda aldus: aldus.reminders.due())
        self._next_at = due.next_at.timestamp() if due.next_at else float("inf")
        for message in due.messages:
            if not await backend.run(lambda aldus: aldus.reminders.claim(message)):  # noqa: B023 (awaited at once)
                continue
            text = message.text
            try:
                # A slow sender must hold up neither the keys nor the vault.
                await asyncio.to_thread(send, backend.settings, "Aldus", text)
            except Refused as error:
                # With no desktop, as over SSH, the screen is the delivery. A command of the user's is tried again.
                if backend.settings.notify_command:
                    await backend.run(lambda aldus: aldus.reminders.release(message))  # noqa: B023
                    self._failed_in, text = self._ui.now().timestamp() // 60, f"{text} ({error})"
            if message.keys not in self._shown:
                self._shown.add(message.keys)
                notice.hold(text)
                self._ui.bell()


def _revision(aldus: Aldus) -> object:
    return aldus.revision(), aldus.history.last_made
