"""Work: every commitment, filtered as you type."""

from collections.abc import Sequence
from itertools import groupby

from aldus_cli.app import Aldus
from aldus_cli.model.records import Commitment, Record
from aldus_tui.drawing.records import record_row
from aldus_tui.drawing.rows import BLANK, Row, heading
from aldus_tui.views.base import Listed, ListView, terms

GROUPINGS = ("date", "project", "stream")


class WorkView(ListView):
    plans = True
    titles = ("Work",)
    placeholder = "{filter} filters: words, +project, #tag, due:friday, status:risk"

    grouping = GROUPINGS[0]
    everything = False
    _records: Sequence[Record] = ()
    _with_closed: Sequence[Record] | None = None

    def regroup(self) -> None:
        self.grouping = GROUPINGS[(GROUPINGS.index(self.grouping) + 1) % len(GROUPINGS)]
        self.rearrange()

    def gather(self, aldus: Aldus, *, quick: bool) -> None:
        self._records, self._with_closed = aldus.records.find(replan=not quick), None

    def lists_for(self, aldus: Aldus, text: str) -> list[Listed]:
        words, records = terms(aldus, text), self._records
        if self.everything or any(word.lower().startswith("status:") for word in words):
            records = self._with_closed = self._with_closed or aldus.records.find(all=True, replan=False)
        if any(word.startswith("@") for word in words) and not self.everything:
            # A saved filter may ask for closed work.
            records = aldus.records.find(*words, replan=False)
        found = [one for one in aldus.records.matching(records, *words) if isinstance(one, Commitment)]
        count = (
            f"{len(found):,} of {len(records):,}"
            if words
            else f"{len(found):,} {'in all' if self.everything else 'open'}"
        )
        empty = (
            "Nothing matches. Press {back} to clear the filter."
            if words
            else "Nothing is open. Press {capture} to add a commitment."
        )
        other = "open only" if self.everything else "closed too"
        note = f"{{mark}} marks · {{group}} by {self.grouping} · {{everything}} {other}"
        return [Listed(f"Work · {count}", self._rows(aldus, found), empty, note)]

    def _rows(self, aldus: Aldus, found: list[Commitment]) -> list[Row]:
        say, digits = aldus.voice(), len(str(max((one.id or 0 for one in found), default=0)))
        rows: list[Row] = []
        for title, members in self._groups(aldus, found):
            rows += [*([BLANK] if rows else []), heading(title, str(len(members)))] if title else []
            rows += [record_row(one, say, digits) for one in members]
        return rows

    def _groups(self, aldus: Aldus, found: list[Commitment]) -> list[tuple[str, Sequence[Commitment]]]:
        if self.grouping == "stream":
            streams = aldus.planner.streams(found)
            return [(" › ".join(filter(None, [s.project, s.topic])) or "Other", s.commitments) for s in streams]
        if self.grouping == "project":
            ordered = sorted(found, key=lambda one: (one.project is None, (one.project or "").casefold()))
            return [(name or "No project", list(members)) for name, members in groupby(ordered, lambda c: c.project)]
        return [("", found)]
