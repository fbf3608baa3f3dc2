"""Moving about, and marking rows."""

from __future__ import annotations

from typing import Any

from aldus_tui.actions.registry import Group
from aldus_tui.drawing.row import MARKABLE
from aldus_tui.ui import SCREENS, UI, Run

action = Group("Moving")
_IN_A_LIST = {
    "down": ("j down", "Go down"),
    "up": ("k up", "Go up"),
    "page_down": ("pagedown ctrl+d ctrl+f", "Go a page down"),
    "page_up": ("pageup ctrl+u ctrl+b", "Go a page up"),
    "top": ("g home", "Go to the top"),
    "bottom": ("G end", "Go to the bottom"),
}


def _navigating(name: str) -> Run:
    async def run(ui: UI) -> None:
        if ui.pane is None:
            return
        # At the edge of a pane that has nothing further, the arrows go on to the one below or above.
        if not ui.pane.navigate(name) and name in ("down", "up"):
            ui.view.cross(1 if name == "down" else -1)

    return run


def _switching(name: str) -> Run:
    async def run(ui: UI) -> None:
        await ui.switch_to(name)
        if name == "search":
            view: Any = ui.view
            view.go_to(view.field)
            view.is_passing_through = True

    return run


def _turning(way: int) -> Run:
    async def run(ui: UI) -> None:
        names = list(SCREENS)
        await ui.switch_to(names[(names.index(ui.view.key) + way) % len(names)])

    return run


for _name, (_keys, _help) in _IN_A_LIST.items():
    action(_keys, _help, name=_name)(_navigating(_name))


@action("tab l right", "Go to the next pane", lambda ui: ui.view.has_panes, rank=15, label="pane")
async def next_pane(ui: UI) -> None:
    ui.view.step(1)


@action("shift+tab h left", "Go to the previous pane", lambda ui: ui.view.has_panes)
async def previous_pane(ui: UI) -> None:
    ui.view.step(-1)


for _number, (_name, _title) in enumerate(SCREENS.items(), 1):
    action(str(_number), f"Go to {_title}", name=_name)(_switching(_name))
action("]", "Go to the next screen", name="next_screen")(_turning(1))
action("[", "Go to the previous screen", name="previous_screen")(_turning(-1))


def _can_mark(ui: UI) -> bool:
    return bool(ui.pane and ui.pane.selected and ui.pane.selected.kind in MARKABLE and len(ui.pane.rows) > 1)


@action("space", "Mark a row, to act on several at once", _can_mark, rank=62)
async def mark(ui: UI) -> None:
    if ui.pane and ui.pane.selected:
        ui.pane.set_marks(ui.pane.marks ^ {ui.pane.selected.key})
        ui.pane.move(1)


@action("*", "Mark every row of the list, or none", _can_mark)
async def mark_all(ui: UI) -> None:
    if ui.pane:
        ui.pane.set_marks(set() if ui.pane.marks else {row.key for row in ui.pane.rows if row.kind in MARKABLE})


@action("escape", "Clear the marks, the filter or the notice")
async def back(ui: UI) -> None:
    if not ui.view.back():
        ui.notice.say("")
