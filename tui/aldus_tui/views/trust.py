"""Trust: how much may run unasked, and what assistants and models may see."""

from __future__ import annotations

from rich.text import Text
from textual.app import ComposeResult

from aldus_cli.features.gate.trust import Autonomy, Permission
from aldus_cli.wording.approvals import MEANINGS, standing
from aldus_tui.backend import Job
from aldus_tui.drawing.rows import BLANK, Row, fit, heading, line, paragraph, wrap
from aldus_tui.ui import UI, View
from aldus_tui.widgets.rows import Rows

Trust = tuple[Autonomy, list[Permission]]


class TrustView(View):
    def __init__(self, ui: UI, key: str) -> None:
        super().__init__(ui, key)
        self.levels, self.scopes = Rows("Trust"), Rows("Permissions")
        self.panes = [self.levels, self.scopes]

    def compose(self) -> ComposeResult:
        self.levels.styles.height = 13
        yield from self.panes

    def reader(self, *, quick: bool) -> Job[Trust]:
        return lambda aldus: (aldus.trust.autonomy(), aldus.trust.permissions())

    def show(self, data: Trust) -> None:
        autonomy, permissions = data
        is_first, (level, *why) = self.levels.cursor is None, standing(autonomy, raising="a ceiling of {}")
        rows = [
            paragraph(level, "bold"),
            *(paragraph(sentence, "muted") for sentence in why),
            BLANK,
            heading("Your ceiling"),
        ]
        self.levels.show([*rows, *(_level(number, autonomy) for number in MEANINGS)])
        if is_first:
            self.levels.select(len(rows) + autonomy.ceiling - 1)
        self.scopes.show([_scope(permission) for permission in permissions])


def _level(level: int, autonomy: Autonomy) -> Row:
    mark = ("(•) ", "present") if level == autonomy.ceiling else ("( ) ", "muted")
    return Row(lambda _: [line(mark, (f"{level}  ", "id"), MEANINGS[level])], level, "level", level)


def _scope(permission: Permission) -> Row:
    def draw(width: int) -> list[Text]:
        mark = ("[✓] ", "present") if permission.granted else ("[ ] ", "muted")
        return wrap(permission.allows, width, "muted", lead=line(mark, fit(permission.scope, 18)))

    return Row(draw, permission.scope, "permission", permission, None)
