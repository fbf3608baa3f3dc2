"""A question that takes a line of text, or one of a few offered answers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from textual.widget import Widget

from aldus_cli.app import Aldus
from aldus_cli.model.errors import InvalidInput
from aldus_tui.dialogs.base import CANCEL, Dialog
from aldus_tui.drawing.row import Row
from aldus_tui.drawing.text import line
from aldus_tui.hint import Hint
from aldus_tui.ui import UI
from aldus_tui.widgets.field import Field
from aldus_tui.widgets.rows import Rows

Answer = Callable[[Aldus, str], object]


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
