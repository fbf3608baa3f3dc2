"""What screens, dialogs and actions are built on: the app's shared parts, and what a screen and an action are.

It knows no particular screen or action. `app.py` hands those in.
"""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from textual import events
from textual.app import App
from textual.widget import Widget

from aldus_cli import config
from aldus_cli.text.voice import Voice
from aldus_tui import themes
from aldus_tui.backend import Backend, Job, explain
from aldus_tui.keys import Keyboard, Keymap
from aldus_tui.updates import Changer, Refresher
from aldus_tui.widgets.bars import Hint, KeyBar, Notice, Tabs
from aldus_tui.widgets.rows import Rows

WIDE_FROM, TALL_FROM = 120, 36
SCREENS = {name: name.capitalize() for name in "home work week memory thoughts search activity trust".split()}
_TYPING = (Hint("enter", "to the list", "next_pane"), Hint("esc", "clear and leave", "back"))

Run = Callable[["UI"], Awaitable[None]]
Test = Callable[["UI"], bool]


@dataclass
class Draft:
    text: str = ""
    kind: str | None = None  # None leaves the type to the reader
    private: bool = False


class UI(App[None], inherit_bindings=False):
    def __init__(
        self,
        backend: Backend,
        config_path: Path,
        actions: Mapping[str, Action],
        make_view: Callable[[str, UI], View],
        *,
        colour: bool,
    ) -> None:
        super().__init__(ansi_color=None if colour else True)
        self.backend, self.config_path, self.actions = backend, config_path, actions
        preferences = config.load(config_path)
        self.keymap = Keymap({name: action.keys for name, action in actions.items()}, preferences)
        self.draft = Draft()
        self.unsent: dict[str, dict[str, str]] = {}  # by dialog, what was typed in it and not saved
        self.keyboard, self.refresher = Keyboard(), Refresher(self)
        self.changer = Changer(self, self.refresher)
        self.tabs = Tabs([Hint(self.keymap.shown(name), title, name) for name, title in SCREENS.items()])
        self.notice, self.key_bar = Notice(), KeyBar()
        self._make_view, self._views = make_view, {"home": make_view("home", self)}
        self.view: View = self._views["home"]
        self._tasks: set[asyncio.Task[None]] = set()
        self.use_theme(preferences.get("theme", "dark") if colour else "plain")

    def on_unmount(self) -> None:
        for task in self._tasks:
            task.cancel()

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
            self._views[name] = self._make_view(name, self)
            await self.view.screen.query_one("#views").mount(self._views[name])
        self.view = self._views[name]
        self.view.enter()
        self.update_bars()
        self.refresher.await_view()

    def update_bars(self) -> None:
        if self.view.is_attached:
            now = self.now()
            self.tabs.show(self.view.key, f"{self.voice().day(now.date())}  {now:%H:%M}")
            self.key_bar.show(*self.hints())

    def use_theme(self, name: str) -> None:
        self.register_theme(themes.textual_theme(name))
        self.console.push_theme(themes.tones(name))
        self.theme = name
        for pane in self.view.screen.query(Rows) if self.view.is_attached else ():
            pane.repaint()

    def action_for(self, event: events.Key) -> Action | None:
        is_sign = event.is_printable and event.key != "space" and not event.key.startswith(("alt+", "ctrl+"))
        return self._bound(event.character if is_sign and event.character else event.key)

    def hints(self) -> tuple[list[Hint], list[Hint]]:
        """For the footer: the keys that apply, the most useful first, and then those that it always shows."""
        if self.view.is_typing:
            return list(_TYPING), []
        ranked = sorted((action for action in self.actions.values() if action.rank), key=lambda action: action.rank)
        live = [action for action in ranked if action.applies(self) and self._has_its_key(action)]
        return [self._hint(one) for one in live], [self._hint(self.actions[name]) for name in ("capture", "help")]

    def _hint(self, action: Action) -> Hint:
        return Hint(self.keymap.shown(action.name), action.label(self), action.name)

    def _has_its_key(self, action: Action) -> bool:
        keys = self.keymap.keys[action.name]
        return bool(keys) and (not self.keymap.chosen or self._bound(keys[0]) is action)

    def _bound(self, key: str) -> Action | None:
        bound = (self.actions[name] for name, keys in self.keymap.keys.items() if key in keys)
        return next((action for action in bound if action.applies(self)), None)


class View(Widget):
    """What every screen is: panes, a job that reads for them, and a way to show what was read."""

    plans = False  # reading it brings the plan up to date, which takes a moment over a long list

    def __init__(self, ui: UI, key: str) -> None:
        super().__init__()
        self.ui, self.key = ui, key
        self.panes: list[Rows] = []
        self._left_at: Rows | None = None

    def reader(self, *, quick: bool) -> Job[Any]:
        """A job for the vault's thread. A `quick` one does without a new plan, or returns None."""
        raise NotImplementedError

    def show(self, data: Any) -> None:
        raise NotImplementedError

    def tick(self, *, new_minute: bool) -> None:
        """Called every second."""

    async def handle(self, event: events.Key | events.Paste) -> bool:
        """Whether the screen took it as typing."""
        return False

    def back(self) -> bool:
        """Let go of something, if there is anything."""
        return self.unmark()

    def unmark(self) -> bool:
        marked = [pane for pane in self.panes if pane.marks]
        for pane in marked:
            pane.set_marks(set())
        return bool(marked)

    @property
    def is_typing(self) -> bool:
        return False

    @property
    def is_wide(self) -> bool:
        return self.ui.size.width >= WIDE_FROM

    @property
    def has_panes(self) -> bool:
        return self.is_typing or sum(pane.display for pane in self.panes) > 1

    def enter(self) -> None:
        self.display = True
        self.go_to(self._left_at if self._left_at and self._left_at.display else self.panes[0])

    def leave(self) -> None:
        self._left_at, self.display = self.ui.pane, False

    def go_to(self, pane: Widget) -> None:
        self.screen.set_focus(pane, scroll_visible=False)

    def cross(self, way: int) -> None:
        """To the pane that lies directly below or above the focused one, if there is one."""
        here = self.ui.pane.region if self.ui.pane else None
        for pane in (pane for pane in self.panes if here and pane.display):
            there = pane.region
            touches = here and (there.y == here.bottom if way > 0 else there.bottom == here.y)
            if here and touches and there.x < here.right and here.x < there.right:
                self.go_to(pane)
                return

    def step(self, way: int) -> None:
        shown = [pane for pane in self.panes if pane.display]
        self.go_to(shown[(shown.index(self.ui.pane) + way) % len(shown)] if self.ui.pane in shown else shown[0])


@dataclass(frozen=True)
class On:
    """It applies when every marked row, or else the row under the cursor, is of these kinds and passes the test."""

    kinds: tuple[str, ...]
    test: Callable[[Any], object] = bool
    several: bool = True

    def __call__(self, ui: UI) -> bool:
        rows = ui.pane.targets if ui.pane else []
        is_fitting = all(row.kind in self.kinds and self.test(row.subject) for row in rows)
        return bool(rows) and is_fitting and (self.several or len(rows) == 1)


class Action(NamedTuple):
    name: str
    keys: tuple[str, ...]
    group: str
    help: str
    run: Run
    applies: Test
    label: Callable[[UI], str]
    rank: int  # its place in the footer; 0 for none

    @property
    def is_about_a_row(self) -> bool:
        return isinstance(self.applies, On) and self.name != "open"
