"""A line on each learned file. It is made from the records as they are now, so it has no words of its own to forget."""

from collections.abc import Iterable, Iterator

from aldus_cli.model import records as r
from aldus_cli.model.text import excerpt
from aldus_cli.store import codec
from aldus_cli.store.workspace import Workspace

_MOST_SOURCES, _MOST_QUOTED, _MOST_IDS = 5, 2, 12
_FOUND = """
SELECT origin.id, name, kind, private, record,
    (SELECT max(made_at) FROM pass WHERE pass.origin = origin.id AND pass.deleted_at IS NULL) AS learned_at
FROM origin JOIN finding ON finding.origin = origin.id
WHERE origin.deleted_at IS NULL AND finding.deleted_at IS NULL AND NOT has_left AND input IS NOT NULL
ORDER BY learned_at DESC, origin.rowid DESC, finding.rowid
"""


def digests(ws: Workspace, shown: Iterable[r.Record], reader: r.Actor) -> Iterator[str]:
    """The latest files that any of `shown` came from. Those are all that the reader may see, and all that is used."""
    records = {record.uuid: record for record in shown}
    sources: dict[tuple[str, str], dict[str, r.Record]] = {}
    for row in ws.vault.rows(_FOUND):
        if row["record"] in records and row["learned_at"] and (reader == r.Actor.USER or not row["private"]):
            day = codec.instant(row["learned_at"], ws.zone).date()
            head = f"{excerpt(row['name'], 80)} ({row['kind']}, learned {day})"
            sources.setdefault((row["id"], head), {})[row["record"]] = records[row["record"]]
    for (_, head), found in list(sources.items())[:_MOST_SOURCES]:
        its = list(found.values())
        said = "; ".join(f"[{one.id}] {excerpt(one.text, 80)}" for one in its[:_MOST_QUOTED])
        more = " ".join(f"[{one.id}]" for one in its[_MOST_QUOTED:_MOST_IDS])
        yield f"- {head}: {said}{more and f'; also {more}'}{' and more' * (len(its) > _MOST_IDS)}\n"
