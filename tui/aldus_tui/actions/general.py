"""What applies anywhere, moving about, and marking rows."""

from __future__ import annotations

from typing import Any

from aldus_cli import config
from aldus_cli.app import Aldus
from aldus_tui.actions.base import Group, in_view
from aldus_tui.drawing.details import describe
from aldus_tui.drawing.rows import MARKABLE
from aldus_tui.ui import SCREENS, UI, Run

anywhere = Group("Anywhere")
_OPENS = (
    "commitment",
    "thought",
    "decision",
    "memory",
    "question",
    "action",
    "change",
    "event",
    "day",
    "level",
    "permission",
)
_FILTERED = ("work", "memory", "thoughts", "search")
# For these kinds of row, opening is another action.
_OPENED_BY = {"question": "answer", "level": "ceiling", "permission": "permit"}

navigation = Group("Moving")
_IN_A_LIST = {
    "down": ("j down", "Go down"),
    "up": ("k up", "Go up"),
    "page_down": ("pagedown ctrl+d ctrl+f", "Go a page down"),
    "page_up": ("pageup ctrl+u ctrl+b", "Go a page up"),
    "top": ("g home", "Go to the top"),
    "bottom": ("G end", "Go to the bottom"),
}


@anywhere("a ctrl+n", "Capture a sentence", label="add")
async def capture(ui: UI) -> None:
    from aldus_tui.dialogs.capture import Capture

    await Capture(ui).open()


def _is_on_a_row(ui: UI) -> bool:
    return bool(ui.pane and ui.pane.selected and ui.pane.selected.kind in _OPENS)


@anywhere("enter", "Open the row under the cursor", _is_on_a_row, rank=60, name="open")
async def open_row(ui: UI) -> None:
    from aldus_tui.dialogs.help import Reading

    view: Any = ui.view
    if not (row := ui.pane and ui.pane.selected):
        return
    if row.kind == "day":
        view.open_day()
    elif row.kind in _OPENED_BY:
        await ui.actions[_OPENED_BY[row.kind]].run(ui)
    else:
        await Reading(ui, *await ui.backend.run(lambda aldus: describe(aldus, row)), about=row).open()


@anywhere("u", "Undo the last change", rank=80)
async def undo(ui: UI) -> None:
    ui.changer.send(ui.changer.undo)


@anywhere("U ctrl+r", "Redo what was undone")
async def redo(ui: UI) -> None:
    ui.changer.send(ui.changer.redo)


@anywhere("/", "Filter this list, or search everything", rank=70, name="filter", label=lambda ui: _finding(ui))
async def find(ui: UI) -> None:
    if ui.view.key not in _FILTERED:
        await ui.switch_to("search")
    view: Any = ui.view
    view.go_to(view.field)


def _finding(ui: UI) -> str:
    return "filter" if ui.view.key in _FILTERED[:-1] else "search"


@anywhere("b", "Show unscheduled work, or the timeline again", in_view("home"), rank=65, label="unscheduled")
async def backlog(ui: UI) -> None:
    view: Any = ui.view
    view.toggle_backlog()


@anywhere("v", "Group work by date, project or stream", in_view("work"), rank=66)
async def group(ui: UI) -> None:
    view: Any = ui.view
    view.regroup()


@anywhere(".", "Show closed and retired records too, or hide them", in_view(*_FILTERED[:-1]))
async def everything(ui: UI) -> None:
    view: Any = ui.view
    view.everything = not view.everything
    view.rearrange()


@anywhere("c", "Show the concept map, or the list again", in_view("memory"), rank=66, name="map")
async def concept_map(ui: UI) -> None:
    view: Any = ui.view
    view.as_map = not view.as_map
    view.rearrange()


@anywhere("R", "Plan the day again")
async def plan(ui: UI) -> None:
    def write(aldus: Aldus) -> str:
        day, say = aldus.planner.plan(), aldus.voice()
        return f"Planned {say.minutes(day.planned_minutes)} of {say.minutes(day.capacity_minutes)}."

    ui.changer.send(write)


@anywhere("T", "Switch between the dark and the light theme", lambda ui: ui.theme != "plain")
async def theme(ui: UI) -> None:
    name = "light" if ui.theme == "dark" else "dark"
    ui.use_theme(name)
    await ui.backend.run(lambda _: config.change(ui.config_path, "theme", name))


@anywhere(": ctrl+p", "Find an action by its name", rank=90, label="actions")
async def palette(ui: UI) -> None:
    from aldus_tui.dialogs.help import Palette

    await Palette(ui).open()


@anywhere("? f1", "Show every key", name="help")
async def show_help(ui: UI) -> None:
    from aldus_tui.dialogs.help import Reading, help_rows

    await Reading(ui, "Keys", list(help_rows(ui))).open()


@anywhere("q", "Quit", rank=99, name="quit")
async def leave(ui: UI) -> None:
    ui.exit()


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
    navigation(_keys, _help, name=_name)(_navigating(_name))


@navigation("tab l right", "Go to the next pane", lambda ui: ui.view.has_panes, rank=15, label="pane")
async def next_pane(ui: UI) -> None:
    ui.view.step(1)


@navigation("shift+tab h left", "Go to the previous pane", lambda ui: ui.view.has_panes)
async def previous_pane(ui: UI) -> None:
    ui.view.step(-1)


for _number, (_name, _title) in enumerate(SCREENS.items(), 1):
    navigation(str(_number), f"Go to {_title}", name=_name)(_switching(_name))
navigation("]", "Go to the next screen", name="next_screen")(_turning(1))
navigation("[", "Go to the previous screen", name="previous_screen")(_turning(-1))


def _can_mark(ui: UI) -> bool:
    return bool(ui.pane and ui.pane.selected and ui.pane.selected.kind in MARKABLE and len(ui.pane.rows) > 1)


@navigation("space", "Mark a row, to act on several at once", _can_mark, rank=62)
async def mark(ui: UI) -> None:
    if ui.pane and ui.pane.selected:
        ui.pane.set_marks(ui.pane.marks ^ {ui.pane.selected.key})
        ui.pane.move(1)


@navigation("*", "Mark every row of the list, or none", _can_mark)
async def mark_all(ui: UI) -> None:
    if ui.pane:
        ui.pane.set_marks(set() if ui.pane.marks else {row.key for row in ui.pane.rows if row.kind in MARKABLE})


@navigation("escape", "Clear the marks, the filter or the notice")
async def back(ui: UI) -> None:
    if not ui.view.back():
        ui.notice.say("")
