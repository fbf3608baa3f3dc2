"""A box over the dashboard, and the plainest one, which asks for a line.

It stays open, with the error in it, until its work has succeeded.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from aldus_cli.app import Aldus
from aldus_cli.model.errors import InvalidInput
from aldus_tui.backend import explain
from aldus_tui.drawing.rows import Row, line
from aldus_tui.keys import Typed
from aldus_tui.ui import UI
from aldus_tui.widgets.bars import Hint, KeyBar, Notice
from aldus_tui.widgets.field import Field
from aldus_tui.widgets.rows import Rows

CANCEL = Hint("esc", "cancel", "escape")
_STEPS = {"down": 1, "ctrl+n": 1, "up": -1, "ctrl+p": -1}
_PAGES = {"pagedown": 1, "pageup": -1}

Answer = Callable[[Aldus, str], object]


class Dialog(ModalScreen[None], inherit_bindings=False):
    AUTO_FOCUS = "Field"
    closes_on_a_click_outside = True

    def __init__(self, ui: UI, title: str, hints: Sequence[Hint], *, centred: bool = False) -> None:
        super().__init__(classes="-centred" if centred else None)
        self.ui, self.problem, self.hints = ui, Notice(0, fades=False), KeyBar(hints)
        self.list: Rows | None = None  # what the arrows move in
        self._title = title

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    async def submit(self) -> None:
        """What enter does. If it raises, the dialog stays."""
        await self.close()

    async def press(self, key: str) -> bool:
        """Whether it is one of the dialog's own keys."""
        return False

    def changed(self) -> None:
        """A field's text has changed."""

    def keep_unsent(self) -> None:
        """It is being left without saving."""

    def compose(self) -> ComposeResult:
        self.box = Vertical(*self.body(), self.problem, self.hints, id="box")
        self.box.border_title = line(self._title)
        yield self.box

    async def open(self) -> None:
        await self.ui.push_screen(self)
        self.set_focus(next(iter(self.query(Field)), None), scroll_visible=False)

    async def close(self) -> None:
        await self.ui.pop_screen()

    async def handle(self, typed: Typed) -> None:
        """A click on a hint comes as the name of its key, and a double click on a row as "open"."""
        field = self.focused if isinstance(self.focused, Field) else None
        before = field and field.value
        if isinstance(typed, events.Paste):
            if field:
                field.write(typed.text)
        elif await self._command(typed if isinstance(typed, str) else typed.key):
            return
        elif field and isinstance(typed, events.Key):
            await field.edit(typed)
        if field and field.value != before and self.is_attached:
            self.problem.say("")
            self.changed()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self and self.closes_on_a_click_outside:
            self.ui.keyboard.take("escape")

    def choices(self) -> Rows:
        """A list that the arrows move in while the field keeps the keys."""
        self.list = Rows()
        self.list.can_focus = False
        return self.list

    async def _command(self, key: str) -> bool:
        try:
            if await self.press(key):
                return True
            if key in ("enter", "open"):
                await self.submit()
            elif key == "escape":
                self.keep_unsent()
                await self.close()
            elif self.list and key in _STEPS:
                self.list.move(_STEPS[key])
            elif self.list and key in _PAGES:
                self.list.page(_PAGES[key])
            else:
                return False
        except Exception as error:  # noqa: BLE001 (an error is a notice, never a crash)
            self.ui.keyboard.drop_waiting()
            (self.problem if self.ui.screen is self else self.ui.notice).say(explain(error), error=True)
        return True


class Prompt(Dialog):
    """`answer` runs on the vault's thread. A string from it is the notice. `meaning` spells an answer out."""

    def __init__(
        self,
        ui: UI,
        title: str,
        placeholder: str,
        answer: Answer,
        *,
        offered: Sequence[str] = (),
        about: Sequence[Row] = (),
        meaning: Callable[[Aldus, str], str] | None = None,
        keeps_text: bool = False,
    ) -> None:
        choosing = [Hint("↑↓", "choose", "down")] if offered else []
        super().__init__(ui, title, [Hint("enter", "ok", "enter"), *choosing, CANCEL])
        self.field = Field(ui.unsent.pop(title, {}).get("text", ""), placeholder)
        self._answer, self._offered, self._about = answer, offered, about
        self._meaning, self._keeps_text = meaning, keeps_text

    def keep_unsent(self) -> None:
        if self._keeps_text:
            self.ui.unsent[self._title] = {"text": self.field.text}

    def body(self) -> Iterator[Widget]:
        if self._about:
            self.list = Rows(gutter=False)
            self.list.can_focus = False
            self.list.show(self._about)
            yield self.list
        yield self.field
        if self._offered:
            yield self.choices()
            self.changed()

    def changed(self) -> None:
        if self.list and self._offered:
            typed = self.field.text.strip()
            begun = [one for one in self._offered if one.casefold().startswith(typed.casefold())]
            answers = [typed] if typed and not begun else begun
            options, meaning = self.list, self._meaning
            options.show([_option(one) for one in answers], afresh=True)
            if meaning:
                self.ui.refresher.fetch(
                    "meaning",
                    lambda aldus: [_option(one, _meant(aldus, meaning, one)) for one in answers],
                    options.show,
                )

    async def submit(self) -> None:
        chosen = self.list.selected if self.list and self._offered else None
        text = chosen.subject if chosen else self.field.text
        if not text.strip():
            raise InvalidInput("Type something, or leave with esc.")
        await self.ui.changer.make(lambda aldus: said if isinstance(said := self._answer(aldus, text), str) else None)
        await self.close()


def _meant(aldus: Aldus, meaning: Callable[[Aldus, str], str], text: str) -> str:
    try:
        return meaning(aldus, text)
    except InvalidInput as error:
        return str(error)


def _option(text: str, meant: str = "") -> Row:
    return Row(lambda _: [line(text.ljust(14), "  ", (meant, "muted"))], text, "option", text)
