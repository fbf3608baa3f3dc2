"""Making a change: the write, its notice, and the way back."""

from __future__ import annotations

import asyncio
from collections.abc import Collection

from aldus_cli.app import Aldus
from aldus_cli.model.errors import Refused
from aldus_tui.backend import Job
from aldus_tui.refreshing import Host, Refresher

# It returns what to tell the user. With None, that is the log's own sentence for what it did.
Write = Job[str | None]

_FINAL = ("forgot", "purged")


class Changer:
    def __init__(self, ui: Host, refresher: Refresher) -> None:
        self._ui, self._refresher = ui, refresher
        # How to take back each change made here, so that undo means the last notice even when another process has
        # written since. Only the vault's thread touches it.
        self._ways_back: list[Job[str]] = []
        self._pending: set[asyncio.Future[str]] = set()

    def send(self, write: Write, *, hide: Collection[int] = ()) -> None:
        """The keys go on meanwhile. The records in `hide` leave the screen at once."""
        writing = self._begin(write)
        for pane in self._ui.view.panes if hide else ():
            pane.hide(hide)
        self._ui.spawn(self._finish(writing))

    def quietly(self, job: Job[object], *, hide: Collection[int] = ()) -> None:
        """As `send`, for a call that has nothing to add to the log's sentence."""

        def write(aldus: Aldus) -> None:
            job(aldus)

        self.send(write, hide=hide)

    async def make(self, write: Write) -> None:
        """For a dialog, which stays open with the error if it raises."""
        await self._finish(self._begin(write))
        self._ui.view.unmark()

    async def idle(self) -> None:
        if self._pending:
            await asyncio.wait(self._pending)

    def then_undo_with(self, way_back: Job[str] | str) -> None:
        """From within a write that is no command of the user's. A string says why it is final."""

        def refuse(_: Aldus) -> str:
            raise Refused(f"{way_back} Undo again for the change before it.")

        self._ways_back.append(refuse if isinstance(way_back, str) else way_back)

    def undo(self, aldus: Aldus) -> str:
        return self._ways_back.pop()(aldus) if self._ways_back else self._undone(aldus, None)

    def nothing_to_undo(self) -> None:
        """After erasing, the log says for itself what can no longer be taken back."""
        self._ways_back.clear()

    def redo(self, aldus: Aldus) -> str:
        redone = aldus.history.redo()
        self._ways_back.append(lambda aldus: self._undone(aldus, redone.target))
        return f"{redone.summary}."

    def _undone(self, aldus: Aldus, number: int | None) -> str:
        return f"{aldus.history.undo(number).summary}. ({self._ui.keymap.shown('redo')} redoes)"

    def _begin(self, write: Write) -> asyncio.Future[str]:
        self._refresher.outdate()
        self._pending.add(writing := self._ui.backend.run(lambda aldus: self._write(aldus, write)))
        return writing

    async def _finish(self, writing: asyncio.Future[str]) -> None:
        try:
            self._ui.notice.say(await writing)
        finally:
            self._pending.discard(writing)
            self._refresher.reload()

    def _write(self, aldus: Aldus, write: Write) -> str:
        before, depth = aldus.history.last_made, len(self._ways_back)
        said, made = write(aldus), aldus.history.last_made
        notices = [self._ui.backend.notices.popleft() for _ in range(len(self._ui.backend.notices))]
        if made is None or made == before or len(self._ways_back) != depth or aldus.history.get(made).verb in _FINAL:
            return " ".join([said or "Nothing changed.", *notices])
        self._ways_back.append(lambda aldus: self._undone(aldus, made))
        said = said or f"{aldus.history.get(made).summary}."
        return " ".join([said, *notices, f"({self._ui.keymap.shown('undo')} undoes)"])
