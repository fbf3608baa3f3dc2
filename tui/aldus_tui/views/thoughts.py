"""Thoughts and decisions, newest first."""

from aldus_cli.app import Aldus
from aldus_tui.drawing.records import record_rows
from aldus_tui.views.base import Listed, ListView, terms

_EMPTY = {
    "thought": "No thoughts yet. Press {capture} and type one: what if we charged per seat",
    "decision": "No decisions yet. Press {capture} and type one: we decided to ship on Fridays",
}


class ThoughtsView(ListView):
    titles = ("Thoughts", "Decisions")
    placeholder = "{filter} filters: words, +project, #tag, from:monday"

    everything = False

    def lists_for(self, aldus: Aldus, text: str) -> list[Listed]:
        words, lists = terms(aldus, text), []
        for title, (kind, empty) in zip(self.titles, _EMPTY.items(), strict=True):
            found = aldus.records.find(*words, type=kind, all=self.everything, replan=False)
            rows = record_rows(sorted(found, key=lambda one: (not one.is_open, -(one.id or 0))), aldus.voice())
            note = f"{{everything}} {'current only' if self.everything else 'closed too'}"
            lists.append(Listed(f"{title} · {len(found):,}", rows, "Nothing matches." if words else empty, note))
        return lists
