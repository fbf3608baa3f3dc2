"""What a changeset did to each field."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from aldus_cli.model.text import excerpt

if TYPE_CHECKING:
    from aldus_cli.features.records.history import Changeset
    from aldus_cli.store.changesets import FieldChange
    from aldus_cli.text.voice import Voice

_SWITCHES = {"private": ("no longer private", "made private"), "pinned": ("unpinned", "pinned")}
_COUNTS = {"slips": "put off", "misses": "missed"}


def effects(changeset: Changeset, say: Voice) -> str:
    # The verb already says what became of the state.
    changes = [change for change in changeset.changes if change.field not in ("state", "archived", "answer")]
    each = list(dict.fromkeys(_effect(change, say) for change in changes))
    for start in [one for one in each if one.startswith("window start ")]:
        # A window of one day has the same two ends.
        if (end := start.replace("start", "end", 1)) in each:
            each[each.index(start)] = start.replace("window start", "day", 1)
            each.remove(end)
    shown = each if len(each) <= 6 else [*each[:5], f"{len(each) - 5} more"]
    return "; ".join(filter(None, ["undone" if changeset.undone else "", changeset.reason, *shown]))


def _effect(change: FieldChange, say: Voice) -> str:
    def spelled(value: object) -> str:
        return say.when(value) if isinstance(value, date) else excerpt(str(value), 40)

    if change.field in _SWITCHES:
        return _SWITCHES[change.field][bool(change.new)]
    if change.field in _COUNTS:
        return f"{_COUNTS[change.field]} {'once' if change.new == 1 else f'{change.new or 0} times'}"
    name = change.field.replace("_", " ").replace("alarms", "reminders")
    if change.new is None:
        return f"{name} {spelled(change.old)} removed"
    return f"{name} {'' if change.old is None else f'{spelled(change.old)} → '}{spelled(change.new)}"
