"""What an action is, and how one says where it applies. No action loads Textual until it runs."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from aldus_cli.model.text import excerpt

if TYPE_CHECKING:
    from aldus_tui.app import Dashboard
    from aldus_tui.dialogs.prompt import Answer

Run = Callable[["Dashboard"], Awaitable[None]]
Test = Callable[["Dashboard"], bool]


@dataclass(frozen=True)
class On:
    """It applies when every marked row, or else the row under the cursor, is of these kinds and passes the test."""

    kinds: tuple[str, ...]
    test: Callable[[Any], object] = bool
    several: bool = True

    def __call__(self, ui: Dashboard) -> bool:
        rows = ui.pane.targets if ui.pane else []
        is_fitting = all(row.kind in self.kinds and self.test(row.subject) for row in rows)
        return bool(rows) and is_fitting and (self.several or len(rows) == 1)


class Action(NamedTuple):
    name: str
    keys: tuple[str, ...]
    group: str
    help: str
    run: Run
    applies: Test
    label: Callable[[Dashboard], str]
    rank: int  # its place in the footer; 0 for none

    @property
    def is_about_a_row(self) -> bool:
        return isinstance(self.applies, On) and self.name != "open"


ACTIONS: dict[str, Action] = {}


class Group(NamedTuple):
    title: str

    def __call__(
        self,
        keys: str,
        help: str,
        when: Test = lambda _: True,
        *,
        rank: int = 0,
        label: str | Callable[[Dashboard], str] = "",
        name: str = "",
    ) -> Callable[[Run], Run]:
        """Registers a function as an action, under the function's name unless given another."""

        def register(run: Run) -> Run:
            own = name or run.__name__
            word = label if callable(label) else lambda _: str(label or own)
            ACTIONS[own] = Action(own, tuple(keys.split()), self.title, help, run, when, word, rank)
            return run

        return register


def subjects(ui: Dashboard) -> list[Any]:
    return [row.subject for row in ui.pane.targets] if ui.pane else []


def take_ids(ui: Dashboard) -> list[int]:
    """Of the targets, which are then no longer marked."""
    ids = list(dict.fromkeys(subject.id for subject in subjects(ui)))
    if ui.pane and ui.pane.marks:
        ui.pane.set_marks(set())
    return ids


def named(ui: Dashboard) -> str:
    first, *rest = subjects(ui)
    return f"{len(rest) + 1} records" if rest else f"{first.id} “{excerpt(first.text, 40)}”"


def in_view(*names: str) -> Test:
    return lambda ui: ui.view.key in names


async def ask(ui: Dashboard, title: str, placeholder: str, answer: Answer, **more: Any) -> None:
    from aldus_tui.dialogs.prompt import Prompt

    await Prompt(ui, title, placeholder, answer, **more).open()
