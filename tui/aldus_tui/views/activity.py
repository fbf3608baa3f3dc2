"""Activity: every change, and what agents did or asked for."""

from rich.text import Text

from aldus_cli.app import Aldus
from aldus_cli.features.gate.actions import Action
from aldus_cli.features.records.history import Changeset
from aldus_cli.text.voice import Voice
from aldus_cli.wording.history import effects
from aldus_tui.drawing.rows import Row, fit, line, spread
from aldus_tui.views.base import Listed, ListView

_MOST_CHANGES = 200


class ActivityView(ListView):
    titles = ("Changes", "Actions")

    def on_mount(self) -> None:
        self.lists[0].styles.height = "2fr"

    def enter(self) -> None:
        """At the newest change."""
        for pane in self.lists:
            pane.show([], afresh=True)
        super().enter()

    def lists_for(self, aldus: Aldus, text: str) -> list[Listed]:
        say, changes = aldus.voice(), aldus.history.log(limit=_MOST_CHANGES)
        note = f"the last {_MOST_CHANGES}; `aldus log --all` has the rest" if len(changes) == _MOST_CHANGES else ""
        actions = [_action(action, say) for action in aldus.gate.recent()]
        return [
            Listed(
                "Changes",
                [_change(one, say) for one in changes],
                "Nothing has happened yet. Press {capture} to add something.",
                note,
            ),
            Listed("Actions", actions, "No agent has asked for anything. Press {trust} to see what they may do."),
        ]


def _change(change: Changeset, say: Voice) -> Row:
    def draw(width: int) -> list[Text]:
        start = line((f"{change.id:>4} ", "id"), fit((say.near(change.at), "muted"), 17))
        summary = (change.summary, "muted" if change.undone else "")
        rest = "undone" if change.undone else effects(change, say) if width > 100 else ""
        return [line(start, spread(summary, (rest, "muted"), width - start.cell_len))]

    return Row(draw, ("change", change.id), "change", change)


def _action(action: Action, say: Voice) -> Row:
    def draw(width: int) -> list[Text]:
        start = line((f"{action.ref:>4} ", "id"), fit((say.near(action.created_at), "muted"), 17))
        standing = (
            f"{action.client or action.actor} · {action.status}",
            "risk" if action.status == "waiting" else "muted",
        )
        return [line(start, spread(action.summary, standing, width - start.cell_len))]

    return Row(draw, ("action", action.ref), "action", action)
