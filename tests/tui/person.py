"""Working the dashboard as a person would, from a test that is not itself asynchronous."""

import asyncio
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from unittest import mock

from aldus_tui.actions import ACTIONS
from aldus_tui.app import Dashboard
from aldus_tui.backend import Backend
from aldus_tui.ui import SCREENS
from rich.cells import cell_len
from textual import events
from textual.keys import _character_to_key

from aldus_cli import settings

SMALL, LARGE = (80, 24), (200, 50)
_PATIENCE_SECONDS = 60
# Waiting sends these itself.
_NO_NEWS = (events.Callback, events.Timer, events.Idle)


def settings_for(env, clock):
    return replace(settings.load(env=env), clock=clock, device="laptop", folder=None)


@contextmanager
def running(env, clock, size=SMALL, **options):
    """The event loop turns only while the test waits in a method of the `Person`."""
    with Backend(settings_for(env, clock)) as backend, asyncio.Runner() as runner:
        person = Person(runner, Dashboard(backend, settings.config_path(env=env), **options))
        test = person.app.run_test(size=size, message_hook=person.count)
        person.pilot = runner.run(test.__aenter__())
        try:
            person.until(person.app.refresher.first_shown.done)
            yield person
        finally:
            runner.run(test.__aexit__(None, None, None))


@contextmanager
def must_run(*names):
    """Fails unless each of these actions runs within it."""
    ran = set()

    def watched(action):
        async def run(ui):
            ran.add(action.name)
            await action.run(ui)

        return action._replace(run=run)

    with mock.patch.dict(ACTIONS, {name: watched(ACTIONS[name]) for name in names}):
        yield
    assert ran == set(names)


def drives(*names):
    """Makes a test the one for these actions. Every action must have one."""

    def decorate(test):
        @wraps(test)
        def checked(**fixtures):
            with must_run(*names):
                test(**fixtures)

        checked.driven = names
        return checked

    return decorate


class Person:
    def __init__(self, runner, app):
        self.app, self.pilot, self._runner, self._messages = app, None, runner, 0
        self._pressed_at = time.monotonic()

    def count(self, message):
        self._messages += not isinstance(message, _NO_NEWS)

    def press(self, *keys):
        """They arrive at once, as over a slow line, but none counts as held. It returns when their work is drawn."""
        return self._post(*(self._key(key, after=1) for key in keys))

    def hold(self, key, repeats):
        """Each repeat comes once the last has been drawn."""
        self.press(key)
        for _ in range(repeats):
            self._post(self._key(key, after=0.03))
        return self

    def type(self, text, *then):
        return self.press(*text, *then)

    def fill(self, text, *then):
        """In place of what the field holds."""
        return self.press("end", "ctrl+u", *text, *then)

    def paste(self, text):
        return self._post(events.Paste(text))

    def click(self, text, *, times=1, control=False):
        """As a terminal reports it. The pilot's own click names the screen as its target, which closes a dialog."""
        x, y = self.find(text)
        halves = (events.MouseDown, events.MouseUp) * times
        return self._post(*(half(None, x, y, 0, 0, 1, False, False, control) for half in halves))

    def wheel(self, over, turns):
        event = events.MouseScrollDown if turns > 0 else events.MouseScrollUp
        x, y = self.find(over)
        return self._post(*(event(None, x, y, 0, 0, 0, False, False, False) for _ in range(abs(turns))))

    def resize(self, size):
        self._runner.run(self.pilot.resize_terminal(*size))
        return self.settle()

    def go_to(self, text):
        """Put the cursor on the first row of this pane that shows the text."""
        drawn = ("".join(line.plain for line in row.draw(200)) if row.key else "" for row in self.app.pane.rows)
        places = [place for place, shown in enumerate(drawn) if text in shown]
        assert places, f"No row has {text!r}:\n{self.screen()}"
        above = sum(row.key is not None for row in self.app.pane.rows[: places[0]])
        return self.press("home", *["down"] * above)

    def visit(self, screen):
        """With the keys on its list, even on Search."""
        self.press(str(list(SCREENS).index(screen) + 1))
        return self.press("enter") if self.app.view.is_typing else self

    def focus(self, title):
        for _ in self.app.view.panes:
            if self.pane.startswith(title):
                return self
            self.press("tab")
        raise AssertionError(f"No pane is called {title}:\n{self.screen()}")

    def until(self, is_so):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not is_so():
            assert time.monotonic() < deadline, self.screen()
            self._runner.run(asyncio.sleep(0.05))
        return self.settle()

    def until_shown(self, text):
        return self.until(lambda: text in self.screen())

    def settle(self):
        self._runner.run(asyncio.wait_for(self._settle(), _PATIENCE_SECONDS))
        return self

    def screen(self):
        return "\n".join(line.rstrip() for line in self.lines())

    def lines(self):
        return ["".join(segment.text for segment in line) for line in self._frame()]

    def underlined(self):
        return "".join(s.text for line in self._frame() for s in line if s.style and s.style.underline)

    def find(self, text):
        for y, line in enumerate(self.lines()):
            if text in line:
                return cell_len(line[: line.index(text)]), y
        raise AssertionError(f"{text!r} is not on the screen:\n{self.screen()}")

    @property
    def footer(self):
        return self.lines()[-1]

    @property
    def notice(self):
        return self.app.notice.message

    @property
    def view(self):
        return self.app.view.key

    @property
    def dialog(self):
        return type(self.app.screen).__name__ if len(self.app.screen_stack) > 1 else None

    @property
    def problem(self):
        """What the open dialog says went wrong."""
        return self.app.screen.problem.message

    @property
    def pane(self):
        return self.app.pane._border_title.plain

    @property
    def selected(self):
        return self.app.pane.selected.subject

    @property
    def listed(self):
        """The text of each record in the focused pane, on the screen or not."""
        return [row.subject.text for row in self.app.pane.rows if row.key is not None]

    @property
    def has_quit(self):
        return self.app.return_code is not None

    def _key(self, name, after):
        name = " " if name == "space" else name
        key = events.Key(_character_to_key(name), name) if len(name) == 1 else events.Key(name, None)
        key.time = self._pressed_at = self._pressed_at + after
        return key

    def _post(self, *messages):
        async def post():
            for message in messages:
                self.app.post_message(message)

        self._runner.run(post())
        return self.settle()

    async def _settle(self):
        app, quiet = self.app, 0
        while quiet < 2 and not self.has_quit:
            before = self._messages
            await self.pilot.pause(0)
            for part in (app.keyboard, app.changer, app.refresher):
                await part.idle()
            if is_resizing := app._resize_timer is not None:
                await asyncio.sleep(0.005)
            quiet = quiet + 1 if self._messages == before and not is_resizing else 0

    def _frame(self):
        async def draw():
            app = self.app
            update = app.screen._compositor.render_update(full=True, screen_stack=app._background_screens)
            return [[segment for strip in line for segment in strip] for line in update.strips]

        return self._runner.run(draw())
