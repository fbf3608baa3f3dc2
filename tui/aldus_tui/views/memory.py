"""Memory: what Aldus believes and why, as a list or as the concept map."""

from collections.abc import Iterator, Sequence

from aldus_cli.app import Aldus
from aldus_cli.features.memory.memories import Concept
from aldus_cli.model.records import MemoryState, Record
from aldus_cli.text.voice import Voice
from aldus_tui.drawing.records import record_row
from aldus_tui.drawing.rows import BLANK, Row, heading, line
from aldus_tui.views.base import Listed, ListView, terms

_ORDER = (MemoryState.CANDIDATE, MemoryState.ACTIVE, MemoryState.SUPERSEDED, MemoryState.ARCHIVED, MemoryState.REJECTED)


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
        for state in _ORDER:
            if members := [memory for memory in found if memory.state == state]:
                title = "Waiting for your word" if state == MemoryState.CANDIDATE else state.capitalize()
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
