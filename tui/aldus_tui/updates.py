"""Changes made here and the way back from each, and keeping the screen true after any change and as time passes."""

from __future__ import annotations

import asyncio
import re
import time
from collections.abc import Callable, Collection, Coroutine
from datetime import datetime
from functools import cached_property
from typing import Any, Protocol, TypeVar

from aldus_cli.app import Aldus
from aldus_cli.model.errors import AldusError, Refused
from aldus_tui.backend import Backend, Job
from aldus_tui.keys import Keyboard, Keymap
from aldus_tui.reminders import Bell
from aldus_tui.widgets.bars import Notice
from aldus_tui.widgets.rows import Rows

T = TypeVar("T")

_POLL_SECONDS = 0.4
# When planning takes longer than this, a view is first shown in brief.
_SLOW_SECONDS = 0.2
# With nothing changed, the day is planned again every minute, or less often if that would cost more than this share.
_IDLE_SHARE = 0.0015

# It returns what to tell the user. With None, that is the log's own sentence for what it did.
Write = Job[str | None]

_FINAL = ("forgot", "purged")


class Shown(Protocol):
    """A screen, as far as reading for it and writing from it go."""

    plans: bool
    panes: list[Rows]

    def reader(self, *, quick: bool) -> Job[Any]: ...
    def show(self, data: Any) -> None: ...
    def tick(self, *, new_minute: bool) -> None: ...
    def unmark(self) -> bool: ...


class Host(Protocol):
    """The app, as far as reading and writing go."""

    backend: Backend
    keyboard: Keyboard
    keymap: Keymap
    notice: Notice

    @property
    def view(self) -> Shown: ...
    @property
    def pane(self) -> Rows | None: ...
    def now(self) -> datetime: ...
    def spawn(self, work: Coroutine[Any, Any, None]) -> None: ...
    def fail(self, error: Exception) -> None: ...
    def update_bars(self) -> None: ...
    def bell(self) -> None: ...


class Refresher:
    def __init__(self, ui: Host) -> None:
        self._ui = ui
        self.view_shown = asyncio.Event()  # since it was switched to
        self._is_wanted = False
        self._loading: asyncio.Future[None] | None = None
        self._writes = 0
        self._cost: float | None = None
        self._loaded_at = ui.now()
        self._revision: object = None
        self._latest: dict[str, asyncio.Future[Any]] = {}
        self._is_started = False
        self._shown: tuple[Shown, int] | None = None

    @cached_property
    def first_shown(self) -> asyncio.Future[None]:
        return asyncio.get_running_loop().create_future()

    def start(self) -> None:
        self._is_started = True
        self.reload()
        self._ui.spawn(self._watch())
        self._ui.spawn(Bell(self._ui).watch())

    def reload(self) -> None:
        self._is_wanted = True
        if self._is_started and self._loading is None:
            self._loading = asyncio.get_running_loop().create_future()
            self._ui.spawn(self._load_while_wanted(self._loading))

    def await_view(self) -> None:
        self.view_shown.clear()
        self.reload()

    def outdate(self) -> None:
        """A write is on its way, so whatever is being read now must not be shown."""
        self._writes += 1

    def fetch(self, channel: str, job: Job[T], then: Callable[[T], None]) -> None:
        """Read something beside the view. A newer request on the same channel replaces this one."""
        self.cancel(channel)
        reading, writes = self._ui.backend.run(job), self._writes
        self._latest[channel] = reading

        def deliver(_: object) -> None:
            is_latest = self._latest.get(channel) is reading
            if is_latest:
                del self._latest[channel]
            try:
                if not reading.cancelled() and is_latest and writes == self._writes:
                    then(reading.result())
            except Exception as error:  # noqa: BLE001 (an error is a notice, never a crash)
                self._ui.fail(error)

        reading.add_done_callback(deliver)

    def cancel(self, channel: str) -> None:
        if earlier := self._latest.pop(channel, None):
            earlier.cancel()

    async def fetched(self) -> None:
        while self._latest:
            await asyncio.wait(self._latest.values())
            await asyncio.sleep(0)

    async def idle(self) -> None:
        while self._loading or self._latest:
            await asyncio.wait([*self._latest.values(), *filter(None, [self._loading])])
            await asyncio.sleep(0)

    async def _load_while_wanted(self, done: asyncio.Future[None]) -> None:
        try:
            while self._is_wanted:
                self._is_wanted, self._loaded_at, view = False, self._ui.now(), self._ui.view
                if view.plans and (self._cost is None or self._cost > _SLOW_SECONDS):
                    await self._load(view, quick=True)
                if not self._is_wanted or not self.first_shown.done():
                    await self._load(view, quick=False)
        finally:
            self._loading = None
            self.view_shown.set()
            done.set_result(None)

    async def _load(self, view: Shown, *, quick: bool) -> None:
        read, writes = view.reader(quick=quick), self._writes

        def job(aldus: Aldus) -> Any:
            # Before reading, so that a change made meanwhile is seen as one.
            self._has_changed(aldus)
            began = time.thread_time()
            data = read(aldus)
            if view.plans and not quick:
                self._cost = time.thread_time() - began
            self._ui.backend.notices.extend(aldus.notices(fleeting=True))
            return data

        data = await self._ui.backend.run(job)
        if data is not None and writes == self._writes:
            before = self._under_the_cursor()
            view.show(data)
            if before and before != self._under_the_cursor() and self._shown == (view, writes):
                self._ui.keyboard.row_was_swapped()
            if not quick:
                self._shown = (view, writes)
            self._tell()
            if view is self._ui.view:
                self.view_shown.set()
            if not self.first_shown.done():
                self.first_shown.set_result(None)

    def _under_the_cursor(self) -> object:
        row = self._ui.pane and self._ui.pane.selected
        return row and (getattr(row.subject, "uuid", None) or row.key)

    def _tell(self) -> None:
        waiting = self._ui.backend.notices
        if told := [waiting.popleft() for _ in range(len(waiting))]:
            said = " ".join(dict.fromkeys(told))
            way_back = f"Activity, on {self._ui.keymap.shown('activity')}, takes it back."
            self._ui.notice.add(re.sub(r"To take it back: aldus revoke \w+", way_back, said))

    async def _watch(self) -> None:
        shown, failure = self._ui.now(), ""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            now = self._ui.now()
            if now.replace(microsecond=0) != shown:
                self._ui.view.tick(new_minute=(is_new := f"{now:%F %R}" != f"{shown:%F %R}"))
                shown = now.replace(microsecond=0)
                if is_new:
                    self._ui.update_bars()
            try:
                await self._check()
                failure = ""
            except (AldusError, OSError) as error:
                if str(error) != failure:
                    self._ui.fail(error)
                failure = str(error)

    async def _check(self) -> None:
        if self._loading:
            return
        now, is_changed = self._ui.now(), await self._ui.backend.run(self._has_changed)
        minutes = abs(now.timestamp() // 60 - self._loaded_at.timestamp() // 60)
        is_due = minutes >= max((self._cost or 0) / _IDLE_SHARE // 60, 1) or now.date() != self._loaded_at.date()
        if is_changed or is_due:
            self.reload()

    def _has_changed(self, aldus: Aldus) -> bool:
        if (revision := aldus.revision()) == self._revision:
            return False
        self._revision = revision
        aldus.resume()
        return True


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
