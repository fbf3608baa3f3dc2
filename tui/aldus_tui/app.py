"""The app: it holds the parts together, and they do the work."""

import asyncio
from collections.abc import Callable, Coroutine
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.screen import Screen

from aldus_cli import config
from aldus_cli.model.errors import AldusError
from aldus_cli.text.voice import Voice
from aldus_tui import themes, views
from aldus_tui.backend import Backend
from aldus_tui.changing import Changer
from aldus_tui.draft import Draft
from aldus_tui.failures import explain
from aldus_tui.keyboard import Keyboard
from aldus_tui.keymap import Keymap
from aldus_tui.refreshing import Refresher
from aldus_tui.views.base import View
from aldus_tui.widgets.bars import Clicked, KeyBar, Notice, Tabs
from aldus_tui.widgets.rows import Rows

# A frame with the day in it is worth waiting this long for. After that, the empty panes are drawn.
_FIRST_FRAME_SECONDS = 0.4


class Dashboard(App[None], inherit_bindings=False):
    CSS_PATH = "dashboard.tcss"
    TITLE = "Aldus"
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = []
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (views.WIDE_FROM, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (views.TALL_FROM, "-tall")]  # noqa: RUF012

    def __init__(
        self,
        backend: Backend,
        config_path: Path,
        *,
        colour: bool = True,
        greeting: str | None = None,
        on_ready: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(ansi_color=None if colour else True)
        self.backend, self.config_path = backend, config_path
        preferences = config.load(config_path)
        self.keymap = Keymap(preferences)
        self.draft = Draft()
        self.unsent: dict[str, dict[str, str]] = {}  # by dialog, what was typed in it and not saved
        self.keyboard, self.refresher, self.changer = Keyboard(self), Refresher(self), Changer(self)
        self.tabs, self.notice, self.key_bar = Tabs(self.keymap.screens()), Notice(), KeyBar()
        self._views = {"home": views.make("home", self)}
        self.view: View = self._views["home"]
        self._greeting, self._when_ready = greeting, on_ready
        self._tasks: set[asyncio.Task[None]] = set()
        self._begin_in(preferences.get("theme", "dark") if colour else "plain")

    def get_default_screen(self) -> Screen[Any]:
        """With its size's classes from the start, or every widget would be styled again before the first frame."""
        sides = zip(self.size, (self.HORIZONTAL_BREAKPOINTS, self.VERTICAL_BREAKPOINTS), strict=True)
        classes = (max(point for point in points if point[0] <= cells)[1] for cells, points in sides)
        return Screen(id="_default", classes=" ".join(classes))

    def compose(self) -> ComposeResult:
        yield from (self.tabs, Container(self.view, id="views"), self.notice, self.key_bar)

    async def on_mount(self) -> None:
        self.view.enter()
        self.update_bars()
        self.notice.say(" ".join(self.keymap.problems) or self._greeting or "", error=bool(self.keymap.problems))
        self.spawn(self._start())
        await asyncio.wait([self.refresher.first_shown], timeout=_FIRST_FRAME_SECONDS)

    def on_ready(self) -> None:
        self._when_ready()
        self.refresher.on_screen.set()

    def on_unmount(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keyboard.take(event)
        else:
            await super().on_event(event)

    def on_clicked(self, message: Clicked) -> None:
        self.keyboard.take(message.action)

    def on_rows_chosen(self) -> None:
        self.keyboard.take("open")

    def on_rows_moved(self) -> None:
        self.update_bars()

    def on_descendant_focus(self) -> None:
        self.update_bars()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run it beside the keys. If it fails, that is a notice."""

        def finish(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and isinstance(error := task.exception(), Exception):
                self.fail(error)

        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(finish)

    def fail(self, error: Exception) -> None:
        self.notice.say(explain(error), error=True)

    def now(self) -> datetime:
        return self.backend.settings.clock().astimezone(self.backend.settings.zone)

    def voice(self) -> Voice:
        return Voice(self.backend.settings.language, self.now().date())

    @property
    def pane(self) -> Rows | None:
        """The list that keys act on."""
        focused = self.view.screen.focused
        return focused if isinstance(focused, Rows) else None

    async def switch_to(self, name: str) -> None:
        self.view.leave()
        self.notice.say("")
        if name not in self._views:
            self._views[name] = views.make(name, self)
            await self.view.screen.query_one("#views").mount(self._views[name])
        self.view = self._views[name]
        self.view.enter()
        self.update_bars()
        self.refresher.await_view()

    def update_bars(self) -> None:
        if self.view.is_attached:
            now = self.now()
            self.tabs.show(self.view.key, f"{self.voice().day(now.date())}  {now:%H:%M}")
            self.key_bar.show(*self.keymap.hints(self))

    def use_theme(self, name: str) -> None:
        self._learn_theme(name)
        self.theme = name
        for pane in self.view.screen.query(Rows):
            pane.repaint()

    def _begin_in(self, name: str) -> None:
        """Assigning `theme` would have every stylesheet parsed twice before the first frame."""
        self._learn_theme(name)
        self.set_reactive(App.theme, name)
        self.stylesheet.set_variables(self.get_css_variables())

    def _learn_theme(self, name: str) -> None:
        self.register_theme(themes.textual_theme(name))
        self.console.push_theme(themes.tones(name))

    async def _start(self) -> None:
        try:
            await self.backend.opened()
        except (AldusError, OSError) as error:
            from aldus_tui.dialogs.unlock import Unlock

            self.refresher.first_shown.set_result(None)
            await self.push_screen(Unlock(self, error, await self.backend.key_store()))
        else:
            self.refresher.start()
        await self.keyboard.run()

    def _fatal_error(self) -> None:
        """Textual's own report prints every local variable, which here may be a key or the user's text."""
        self.panic(f"aldus: the dashboard stopped on a {type(self._exception).__name__}. The vault is unharmed.")
