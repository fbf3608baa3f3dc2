"""The screens that list records, filtered as you type: Work, Memory, Thoughts and Search."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from aldus_cli.app import Aldus
from aldus_cli.features.memory.memories import Concept
from aldus_cli.features.search.hits import Hit
from aldus_cli.model.records import Commitment, MemoryState, Record
from aldus_cli.text.voice import Voice
from aldus_cli.wording.records import state
from aldus_tui.drawing.records import record_row, record_rows
from aldus_tui.drawing.rows import BLANK, Row, fit, heading, line, marked, spread
from aldus_tui.views.base import Listed, ListView, terms

_GROUPINGS = ("date", "project", "stream")

_ORDER = (MemoryState.CANDIDATE, MemoryState.ACTIVE, MemoryState.SUPERSEDED, MemoryState.ARCHIVED, MemoryState.REJECTED)

_EMPTY = {
    "thought": "No thoughts yet. Press {capture} and type one: what if we charged per seat",
    "decision": "No decisions yet. Press {capture} and type one: we decided to ship on Fridays",
}

_MOST_HITS = 100


class WorkView(ListView):
    plans = True
    titles = ("Work",)
    placeholder = "{filter} filters: words, +project, #tag, due:friday, status:risk"

    grouping = _GROUPINGS[0]
    everything = False
    _records: Sequence[Record] = ()
    _with_closed: Sequence[Record] | None = None

    def regroup(self) -> None:
        self.grouping = _GROUPINGS[(_GROUPINGS.index(self.grouping) + 1) % len(_GROUPINGS)]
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
            rows += record_rows(members, say, digits)
        return rows

    def _groups(self, aldus: Aldus, found: list[Commitment]) -> list[tuple[str, Sequence[Commitment]]]:
        if self.grouping == "stream":
            streams = aldus.planner.streams(found)
            return [(" › ".join(filter(None, [s.project, s.topic])) or "Other", s.commitments) for s in streams]
        if self.grouping == "project":
            ordered = sorted(found, key=lambda one: (one.project is None, (one.project or "").casefold()))
            return [(name or "No project", list(members)) for name, members in groupby(ordered, lambda c: c.project)]
        return [("", found)]


class MemoryView(ListView):
    titles = ("Memory",)
    placeholder = "{filter} filters: words, +project, #tag"
    details_when_narrow = True

    everything = False
    as_map = False

    def lists_for(self, aldus: Aldus, text: str) -> list[Listed]:
        say, words = aldus.voice(), terms(aldus, text)
        empty = "Nothing matches. Press {back} to clear the filter."
        if not words:
            empty = "Nothing is remembered yet. Press {capture} and say something that lasts: I prefer window seats"
        if self.as_map:
            concepts = aldus.memories.map()
            wanted = {one.id for one in aldus.records.matching(_members(concepts), *words)}
            return [Listed("Concept map", list(_tree(concepts, wanted, say)), empty, "{map} list")]
        found = aldus.memories.find("all" if self.everything else None, *words)
        rows: list[Row] = []
        for standing in _ORDER:
            if members := [memory for memory in found if memory.state == standing]:
                title = "Waiting for your word" if standing == MemoryState.CANDIDATE else standing.capitalize()
                rows += [heading(title, str(len(members))), *(record_row(memory, say) for memory in members)]
        note = f"{{map}} concept map · {{everything}} {'current only' if self.everything else 'retired too'}"
        return [Listed(f"Memory · {len(found):,}", rows, empty, note)]


def _members(concepts: Sequence[Concept]) -> list[Record]:
    return [record for concept in concepts for record in (*concept.records, *_members(concept.narrower))]


def _tree(concepts: Sequence[Concept], wanted: set[int | None], say: Voice, indent: str = "") -> Iterator[Row]:
    for concept in concepts:
        if not (count := sum(record.id in wanted for record in _members([concept]))):
            continue
        yield from [BLANK] if not indent and concept is not concepts[0] else []
        yield _indented(heading(concept.name, str(count)), indent)
        for record in (record for record in concept.records if record.id in wanted):
            yield _indented(record_row(record, say), f"{indent}│ ")
        yield from _tree(concept.narrower, wanted, say, f"{indent}│ ")


def _indented(row: Row, indent: str) -> Row:
    return row._replace(draw=lambda width: [line((indent, "faint"), one) for one in row.draw(width - len(indent))])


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


class SearchView(ListView):
    titles = ("Search",)
    placeholder = "{filter} searches commitments, thoughts, decisions, memories and notes"

    def lists_for(self, aldus: Aldus, text: str) -> list[Listed]:
        if not text.strip():
            return [Listed("Search", [], "Type a few words. Press {filter} to come back to the line above.")]
        hits = aldus.search(text, _MOST_HITS)
        records = {record.id: record for record in aldus.records.get_many([hit.id for hit in hits])}
        rows = [_row(hit, records[hit.id], aldus.voice()) for hit in hits if hit.id in records]
        count = f"the best {_MOST_HITS}" if len(hits) == _MOST_HITS else f"{len(rows)} found"
        return [Listed(f"Search · {count}", rows, "Nothing has those words. Press {back} to clear them.")]


def _row(hit: Hit, record: Record, say: Voice) -> Row:
    def draw(width: int) -> list[Text]:
        start = line((f"{hit.id:>4} ", "id"), fit((say(hit.type.value), "muted"), 11))
        text = marked(hit.text, hit.text_matches, "" if hit.current else "muted")
        about = say.day(hit.created_at.date()) if hit.current else state(hit.state, say)
        passage = [line(" " * start.cell_len, marked(hit.snippet, hit.snippet_matches, "muted"))] if hit.snippet else []
        return [line(start, spread(text, (about, "muted"), width - start.cell_len)), *passage]

    return Row(draw, hit.id, hit.type, record, 2 if hit.snippet else 1)
