"""A list with a cursor. It draws only the lines that are on the screen, however many rows it holds."""

from bisect import bisect_right
from collections.abc import Collection, Hashable, Sequence
from itertools import accumulate

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from aldus_tui.drawing.rows import MARKABLE, Row, fit, line, paragraph

_WHEEL_LINES = 3


class Rows(Widget, can_focus=True):
    ALLOW_SELECT = False

    class Moved(Message):
        """The cursor is on another row, or the rows are new."""

        def __init__(self, pane: "Rows") -> None:
            super().__init__()
            self.pane = pane

    class Chosen(Message):
        """A row was clicked twice."""

    class Resized(Message):
        pass

    def __init__(self, title: str = "", *, id: str | None = None, gutter: bool = True) -> None:
        super().__init__(id=id, classes="pane" if title else None)
        self.rows: Sequence[Row] = ()
        self.cursor: int | None = None
        self.marks: set[Hashable] = set()
        self._marked_unseen: list[Row] = []
        self.leads = False  # another pane shows more of its row, so the cursor stays visible without the focus
        self._margin = 2 if gutter else 0
        self._pinned: Sequence[Row] = ()
        self._empty = ""
        self._top = 0
        self._starts: list[int] | None = None
        self._drawn: dict[int, list[Text]] = {}
        self._strips: dict[tuple[int, int], Strip] = {}
        self._base = Style()
        self._pinned_lines: list[Text] = []
        self._measured_at = -1
        self.retitle(title)

    @property
    def selected(self) -> Row | None:
        return None if self.cursor is None else self.rows[self.cursor]

    @property
    def targets(self) -> list[Row]:
        """What an action applies to: the marked rows, or else the one under the cursor."""
        if self.marks:
            return [row for row in (*self._marked_unseen, *self.rows) if row.key in self.marks]
        return [self.selected] if self.selected else []

    @property
    def room(self) -> int:
        """The lines that the rows have, under the pinned ones."""
        self._layout()
        return max(self.size.height - len(self._pinned_lines), 1)

    def retitle(self, title: str, note: str = "") -> None:
        self.border_title, self._note = line(title), note
        self._label()

    def show(self, rows: Sequence[Row], *, empty: str = "", pinned: Sequence[Row] = (), afresh: bool = False) -> None:
        """The cursor stays on its row and on its line of the screen. If that row is gone, it takes the next one."""
        old, index = self.rows, None if afresh else self.cursor
        line_on_screen = self._layout()[index] - self._top if index is not None else 0
        self.rows, self._pinned, self._empty = rows or ([paragraph(empty, "muted")] if empty else ()), pinned, empty
        places = {row.key: place for place, row in enumerate(self.rows) if row.key is not None}
        self.cursor = _nearest(old, index, self.rows, places)
        # A new filter keeps the marks that it hides. Otherwise a row that has gone takes its mark with it.
        hidden = (*self._marked_unseen, *(old if afresh and self.marks else ()))
        self._marked_unseen = [row for row in hidden if row.key in self.marks and row.key not in places]
        self.marks &= {*places, *(row.key for row in self._marked_unseen)} if self.marks else set()
        self._label()
        self.repaint()
        is_in_first_screen = self.cursor is not None and self._layout()[self.cursor + 1] <= self.room
        if afresh or (self._top == 0 and is_in_first_screen):
            self._top = 0
        elif index is not None and self.cursor is not None:
            self._top = self._layout()[self.cursor] - line_on_screen
        self._show_from(self._top)
        if self.styles.height and self.styles.height.is_auto:
            self.refresh(layout=True)
        self.post_message(self.Moved(self))

    def hide(self, ids: Collection[int]) -> None:
        """Take out records at once, so that the next key acts on the next row while the vault is still writing."""
        kept = [
            row for row in self.rows if row.kind in ("change", "action") or getattr(row.subject, "id", 0) not in ids
        ]
        if len(kept) != len(self.rows):
            self.show(kept, empty=self._empty, pinned=self._pinned)

    def repaint(self) -> None:
        self._starts = None
        self.refresh()

    def navigate(self, action: str) -> bool:
        """Whether anything moved."""
        before, way = (self.cursor, self._top), 1 if action in ("down", "page_down", "bottom") else -1
        if action.startswith("page"):
            self.page(way)
        else:
            self.move(way * (self._layout()[-1] if action in ("top", "bottom") else 1))
        return before != (self.cursor, self._top)

    def move(self, steps: int) -> None:
        """By rows that can be selected. A list that has none, or none further, scrolls by lines."""
        way, index, left = (1 if steps > 0 else -1), self.cursor, abs(steps)
        found = index
        while index is not None and left and 0 <= index + way < len(self.rows):
            index += way
            if self.rows[index].key is not None:
                found, left = index, left - 1
        if found is not None and found != self.cursor:
            self.select(found)
        if left:
            self._show_from(self._top + way * left)

    def page(self, way: int) -> None:
        starts = self._layout()
        target = bisect_right(starts, starts[self.cursor or 0] + way * self.room) - 1
        self.move(way * (self.room if self.cursor is None else max(abs(target - self.cursor), 1)))

    def select(self, index: int) -> None:
        self.cursor, starts = index, self._layout()
        self._show_from(min(max(self._top, starts[index + 1] - self.room), starts[index]))
        self.post_message(self.Moved(self))

    def lead_with(self, index: int) -> None:
        """Scroll so that this row is the first."""
        self._show_from(self._layout()[index])

    def set_marks(self, keys: set[Hashable]) -> None:
        self.marks = keys
        self._label()
        self.refresh()
        self.post_message(self.Moved(self))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self._layout(width)[-1] + len(self._pinned_lines)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._base = self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        starts, width = self._layout(), self.size.width
        at = y - len(self._pinned_lines)
        if at < 0:
            return self._strip(line(" " * self._margin, self._pinned_lines[y]), width)
        if self._top + at >= starts[-1]:
            return Strip.blank(width, self._base)
        index = bisect_right(starts, self._top + at) - 1
        place, is_plain = self._top + at - starts[index], index != self.cursor and not self.marks
        strip = self._strips.get((index, place)) if is_plain else None
        strip = strip or self._strip(self._line_of(index, place, width), width - 1)
        if is_plain:
            self._strips[index, place] = strip
        thumb = self.app.console.get_style("muted")
        return Strip([*strip, Segment(self._scrollbar(at, starts[-1]), self._base + thumb)], width)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def on_resize(self) -> None:
        self._show_from(self._top)
        if self.cursor is not None and self.has_focus:
            self.select(self.cursor)
        self.post_message(self.Resized())

    def on_click(self, event: events.Click) -> None:
        offset, starts = event.get_content_offset(self), self._layout()
        at = self._top + offset.y - len(self._pinned_lines) if offset else -1
        index = bisect_right(starts, at) - 1
        if not self._top <= at < starts[-1] or self.rows[index].key is None:
            return
        self.select(index)
        if event.ctrl and self.rows[index].kind in MARKABLE:
            self.set_marks(self.marks ^ {self.rows[index].key})
        elif event.chain == 2:
            self.post_message(self.Chosen())

    def on_mouse_scroll_down(self) -> None:
        self._show_from(self._top + _WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self._show_from(self._top - _WHEEL_LINES)

    def _label(self) -> None:
        self.border_subtitle = line(f"{len(self.marks):,} marked" if self.marks else self._note)

    def _strip(self, text: Text, width: int) -> Strip:
        return Strip(fit(text, width).render(self.app.console)).apply_style(self._base).adjust_cell_length(width)

    def _line_of(self, index: int, place: int, width: int) -> Text:
        lines = self._lines(index, self._measured_at)
        body = lines[place] if place < len(lines) else Text()
        if not self._margin:
            return body
        is_live = self.has_focus or not self.can_focus
        is_cursor = index == self.cursor and (is_live or self.leads)
        mark = "●" if self.rows[index].key in self.marks and not place else " "
        text = fit(line(("▌" if is_cursor and is_live else " ", "id"), (mark, "key"), body), width - 1)
        if is_cursor:
            text.stylize_before("cursor" if is_live else "resting")
        return text

    def _lines(self, index: int, width: int) -> list[Text]:
        if index not in self._drawn:
            self._drawn[index] = self.rows[index].draw(width)
        return self._drawn[index]

    def _layout(self, outer_width: int | None = None) -> list[int]:
        """The first line of each row, and then the number of lines."""
        width = max((outer_width or self.size.width or 80) - self._margin - 1, 1)
        if self._starts is None or width != self._measured_at:
            self._drawn.clear()
            self._strips.clear()
            self._measured_at = width
            self._pinned_lines = [one for row in self._pinned for one in row.draw(width)]
            heights = (row.height or len(self._lines(index, width)) for index, row in enumerate(self.rows))
            self._starts = list(accumulate(heights, initial=0))
        return self._starts

    def _show_from(self, top: int) -> None:
        self._top = max(min(top, self._layout()[-1] - self.room), 0)
        self.refresh()

    def _scrollbar(self, at: int, lines: int) -> str:
        room = self.room
        if at < 0 or lines <= room:
            return " "
        length = max(room * room // lines, 1)
        first = round(self._top * (room - length) / (lines - room))
        return "▐" if first <= at < first + length else " "


def _nearest(old: Sequence[Row], index: int | None, new: Sequence[Row], places: dict[Hashable, int]) -> int | None:
    if index is not None and old[index].key not in places and (number := getattr(old[index].subject, "uuid", None)):
        # A slot's key holds its time, which a new plan may change.
        same = (place for place in places.values() if getattr(new[place].subject, "uuid", None) == number)
        if (place := next(same, None)) is not None:
            return place
    around = () if index is None else (*old[index:], *reversed(old[:index]))
    return next((places[row.key] for row in around if row.key in places), min(places.values(), default=None))
