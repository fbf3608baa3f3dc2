"""The lines above and below the panes: the screens, the last notice, and the keys that apply."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from aldus_tui.drawing.rows import fit, line, wrap

_NOTICE_SECONDS, _ERROR_SECONDS = 8, 20


class Hint(NamedTuple):
    key: str
    label: str
    action: str  # what a click on it runs


class Clicked(Message):
    def __init__(self, action: str) -> None:
        super().__init__()
        self.action = action


class Bar(Widget):
    """One line of parts, each of which can be clicked for its action."""

    ALLOW_SELECT = False

    def parts(self, width: int) -> list[tuple[Text, str]]:
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        text = fit(line(*(part for part, _ in self.parts(self.size.width))), self.size.width)
        return Strip(text.render(self.app.console)).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        end = 0
        for part, action in self.parts(self.size.width):
            end += part.cell_len
            if event.x < end:
                if action:
                    self.post_message(Clicked(action))
                return


class Tabs(Bar):
    def __init__(self, screens: Sequence[Hint]) -> None:
        super().__init__()
        self._screens, self._current, self._status = screens, "", ""

    def show(self, current: str, status: str) -> None:
        if (current, status) != (self._current, self._status):
            self._current, self._status = current, status
            self.refresh()

    def parts(self, width: int) -> list[tuple[Text, str]]:
        is_tight = sum(len(one.key) + len(one.label) + 3 for one in self._screens) > width
        tabs = [(self._tab(screen, is_tight), screen.action) for screen in self._screens]
        left = width - sum(tab.cell_len for tab, _ in tabs)
        status = line((f"{self._status} ", "muted"))
        return [*tabs, (line(" " * (left - status.cell_len), status), "")] if left > status.cell_len else tabs

    def _tab(self, screen: Hint, is_tight: bool) -> Text:
        if screen.action == self._current:
            return line((f" {screen.key} {screen.label} ", "tab"))
        return line((f" {screen.key} ", "key"), ("" if is_tight else f"{screen.label} ", "muted"))


class KeyBar(Bar):
    """As many hints as fit. The `last` ones are always there."""

    def __init__(self, hints: Sequence[Hint] = ()) -> None:
        super().__init__()
        self._hints = hints
        self._last: Sequence[Hint] = ()

    def show(self, hints: Sequence[Hint], last: Sequence[Hint] = ()) -> None:
        if (hints, last) != (self._hints, self._last):
            self._hints, self._last = hints, last
            self.refresh()

    def parts(self, width: int) -> list[tuple[Text, str]]:
        first, last = (
            [(line((f" {h.key}", "key"), f" {h.label} "), h.action) for h in hints]
            for hints in (self._hints, self._last)
        )
        room, shown = width - sum(part.cell_len for part, _ in last), []
        for part, action in first:
            if part.cell_len > room:
                break
            room -= part.cell_len
            shown.append((part, action))
        return [*shown, (line(" " * room), ""), *last]


class Notice(Widget):
    """What just happened. It keeps `least` lines while empty, so that nothing jumps when it speaks."""

    ALLOW_SELECT = False

    def __init__(self, least: int = 1, *, fades: bool = True) -> None:
        super().__init__()
        self.message, self.is_error = "", False
        self._least, self._fades = least, fades
        self._fading: Timer | None = None

    def say(self, message: str, *, error: bool = False) -> None:
        if (message, error) != (self.message, self.is_error):
            self.message, self.is_error = message, error
            self.refresh(layout=max(len(self._lines(self.size.width)), self._least) != self.size.height)
        if self._fading:
            self._fading.stop()
        if message and self._fades:
            self._fading = self.set_timer(_ERROR_SECONDS if error else _NOTICE_SECONDS, lambda: self.say(""))

    def hold(self, message: str) -> None:
        """It stays until something else is said, since nobody may be looking now."""
        self.say(f"{message} · {self.message}" if self.message and not self._fading else message)
        if self._fading:
            self._fading.stop()
            self._fading = None

    def add(self, message: str) -> None:
        if message not in self.message:
            self.say(f"{self.message} {message}".strip(), error=self.is_error)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return max(len(self._lines(width)), self._least)

    def render_line(self, y: int) -> Strip:
        lines = self._lines(self.size.width)
        text = fit(lines[y] if y < len(lines) else "", self.size.width)
        return Strip(text.render(self.app.console)).apply_style(self.rich_style)

    def _lines(self, width: int) -> list[Text]:
        lead = ("✗ ", "error") if self.is_error else ("› ", "good")
        return wrap(self.message, width, "error" if self.is_error else "", lead=lead, most=4) if self.message else []
