"""A line to type in. Line breaks and control characters stand in it as signs, and come out as they went in."""

from collections.abc import Sequence

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.widgets import Input

_WITHOUT_A_PICTURE = (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
_SIGNS = {
    **{code: 0x2400 + code for code in range(0x20)},
    **{code: 0x10FF00 + place for place, code in enumerate(_WITHOUT_A_PICTURE)},  # private use: drawn as a box
    ord("\n"): ord("⏎"),
}
_MEANT = {sign: code for code, sign in _SIGNS.items()}


class Spans(Highlighter):
    """Picks out parts of a text, for as long as the text up to their end is the one that they were found in."""

    def __init__(self) -> None:
        self.found_in = ""
        self.spans: Sequence[tuple[int, int]] = ()

    def highlight(self, text: Text) -> None:
        for start, end in self.spans:
            if text.plain[:end] == self.found_in[:end]:
                text.stylize("match", start, end)


class Field(Input):
    def __init__(self, text: str = "", placeholder: str = "", *, name: str | None = None, secret: bool = False) -> None:
        self._spans = Spans()
        super().__init__(shown(text), placeholder, self._spans, secret, name=name, select_on_focus=False, compact=True)
        self.cursor_blink = False
        self.cursor_position = len(self.value)

    @property
    def text(self) -> str:
        return self.value.translate(_MEANT)

    def write(self, text: str) -> None:
        self.replace(shown(text), *self.selection)

    def pick_out(self, value: str, spans: Sequence[tuple[int, int]]) -> None:
        self._spans.found_in, self._spans.spans = value, spans
        self.refresh()

    async def edit(self, event: events.Key) -> bool:
        """Apply a key now, so that keys that arrive in one burst keep their order. False if it is no editing key."""
        if event.is_printable and event.character:
            self.write(event.character)
            return True
        bound = self.screen.active_bindings.get(event.key)
        if bound is None or bound.node is not self or event.key == "enter":
            return False
        await self.run_action(bound.binding.action)
        return True


def shown(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").translate(_SIGNS)
