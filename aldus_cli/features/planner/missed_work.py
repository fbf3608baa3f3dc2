"""What the plan has to do with work whose time has passed. The rest is worked out when a record is read."""

from aldus_cli.store import passed_slots, past_plans, plans
from aldus_cli.store.workspace import Workspace


def note_passed(ws: Workspace, stored: list[plans.Slot], *, by_user: bool) -> None:
    """A slot that passes is placed again at once. It counts as a slip when the day is over or the user plans anew."""
    if ws.is_clock_behind():
        return
    passed_slots.note(ws, ((slot.record, slot.stop) for slot in stored), at_once=by_user)
    past_plans.note(ws, stored)
