"""How an action is declared, and what actions share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from aldus_cli.model.text import excerpt
from aldus_tui.ui import UI, Action, Run, Test

if TYPE_CHECKING:
    from aldus_tui.dialogs.base import Answer


class Group:
    def __init__(self, title: str) -> None:
        self.title = title
        self.members: list[Action] = []

    def __call__(
        self,
        keys: str,
        help: str,
        when: Test = lambda _: True,
        *,
        rank: int = 0,
        label: str | Callable[[UI], str] = "",
        name: str = "",
    ) -> Callable[[Run], Run]:
        """Registers a function as an action, under the function's name unless given another."""

        def register(run: Run) -> Run:
            own = name or run.__name__
            word = label if callable(label) else lambda _: str(label or own)
            self.members.append(Action(own, tuple(keys.split()), self.title, help, run, when, word, rank))
            return run

        return register


def subjects(ui: UI) -> list[Any]:
    return [row.subject for row in ui.pane.targets] if ui.pane else []


def take_ids(ui: UI) -> list[int]:
    """Of the targets, which are then no longer marked."""
    ids = list(dict.fromkeys(subject.id for subject in subjects(ui)))
    if ui.pane and ui.pane.marks:
        ui.pane.set_marks(set())
    return ids


def named(ui: UI) -> str:
    first, *rest = subjects(ui)
    return f"{len(rest) + 1} records" if rest else f"{first.id} “{excerpt(first.text, 40)}”"


def in_view(*names: str) -> Test:
    return lambda ui: ui.view.key in names


async def ask(ui: UI, title: str, placeholder: str, answer: Answer, **more: Any) -> None:
    from aldus_tui.dialogs.base import Prompt

    await Prompt(ui, title, placeholder, answer, **more).open()
