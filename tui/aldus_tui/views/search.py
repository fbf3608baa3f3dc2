"""Search: everything in the vault, best first, as you type."""

from rich.text import Text

from aldus_cli.app import Aldus
from aldus_cli.features.search.hits import Hit
from aldus_cli.model.records import Record
from aldus_cli.text.voice import Voice
from aldus_cli.wording.records import state
from aldus_tui.drawing.rows import Row, fit, line, marked, spread
from aldus_tui.views.base import Listed, ListView

_MOST_HITS = 100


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
