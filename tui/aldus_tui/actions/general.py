"""What applies anywhere."""

from __future__ import annotations

from typing import Any

from aldus_cli import config
from aldus_cli.app import Aldus
from aldus_tui.actions.registry import Group, in_view
from aldus_tui.drawing.details import describe
from aldus_tui.ui import UI

action = Group("Anywhere")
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


@action("a ctrl+n", "Capture a sentence", label="add")
async def capture(ui: UI) -> None:
    from aldus_tui.dialogs.capture import Capture

    await Capture(ui).open()


def _is_on_a_row(ui: UI) -> bool:
    return bool(ui.pane and ui.pane.selected and ui.pane.selected.kind in _OPENS)


@action("enter", "Open the row under the cursor", _is_on_a_row, rank=60, name="open")
async def open_row(ui: UI) -> None:
    from aldus_tui.dialogs.reading import Reading

    view: Any = ui.view
    if not (row := ui.pane and ui.pane.selected):
        return
    if row.kind == "day":
        view.open_day()
    elif row.kind in _OPENED_BY:
        await ui.actions[_OPENED_BY[row.kind]].run(ui)
    else:
        await Reading(ui, *await ui.backend.run(lambda aldus: describe(aldus, row)), about=row).open()


@action("u", "Undo the last change", rank=80)
async def undo(ui: UI) -> None:
    ui.changer.send(ui.changer.undo)


@action("U ctrl+r", "Redo what was undone")
async def redo(ui: UI) -> None:
    ui.changer.send(ui.changer.redo)


@action("/", "Filter this list, or search everything", rank=70, name="filter", label=lambda ui: _finding(ui))
async def find(ui: UI) -> None:
    if ui.view.key not in _FILTERED:
        await ui.switch_to("search")
    view: Any = ui.view
    view.go_to(view.field)


def _finding(ui: UI) -> str:
    return "filter" if ui.view.key in _FILTERED[:-1] else "search"


@action("b", "Show unscheduled work, or the timeline again", in_view("home"), rank=65, label="unscheduled")
async def backlog(ui: UI) -> None:
    view: Any = ui.view
    view.toggle_backlog()


@action("v", "Group work by date, project or stream", in_view("work"), rank=66)
async def group(ui: UI) -> None:
    view: Any = ui.view
    view.regroup()


@action(".", "Show closed and retired records too, or hide them", in_view(*_FILTERED[:-1]))
async def everything(ui: UI) -> None:
    view: Any = ui.view
    view.everything = not view.everything
    view.rearrange()


@action("c", "Show the concept map, or the list again", in_view("memory"), rank=66, name="map")
async def concept_map(ui: UI) -> None:
    view: Any = ui.view
    view.as_map = not view.as_map
    view.rearrange()


@action("R", "Plan the day again")
async def plan(ui: UI) -> None:
    def write(aldus: Aldus) -> str:
        day, say = aldus.planner.plan(), aldus.voice()
        return f"Planned {say.minutes(day.planned_minutes)} of {say.minutes(day.capacity_minutes)}."

    ui.changer.send(write)


@action("T", "Switch between the dark and the light theme", lambda ui: ui.theme != "plain")
async def theme(ui: UI) -> None:
    name = "light" if ui.theme == "dark" else "dark"
    ui.use_theme(name)
    await ui.backend.run(lambda _: config.change(ui.config_path, "theme", name))


@action(": ctrl+p", "Find an action by its name", rank=90, label="actions")
async def palette(ui: UI) -> None:
    from aldus_tui.dialogs.palette import Palette

    await Palette(ui).open()


@action("? f1", "Show every key", name="help")
async def show_help(ui: UI) -> None:
    from aldus_tui.dialogs.palette import help_rows
    from aldus_tui.dialogs.reading import Reading

    await Reading(ui, "Keys", list(help_rows(ui))).open()


@action("q", "Quit", rank=99, name="quit")
async def leave(ui: UI) -> None:
    ui.exit()
