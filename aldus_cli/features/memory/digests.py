"""A line on each learned file. It is made from the records as they are now, so it has no words of its own to forget."""

from collections.abc import Iterable, Iterator

from aldus_cli.model import records as r
from aldus_cli.model.text import excerpt
from aldus_cli.store import evidence
from aldus_cli.store.workspace import Workspace

_MOST_SOURCES, _MOST_QUOTED, _MOST_IDS = 5, 2, 12


def digests(ws: Workspace, shown: Iterable[r.Record], reader: r.Actor) -> Iterator[str]:
    """The latest files that any of `shown` came from. Those are all that the reader may see, and all that is used."""
    records = {record.uuid: record for record in shown}
    sources: dict[evidence.LearnedFile, dict[str, r.Record]] = {}
    for file, uuid in evidence.learned(ws):
        if uuid in records and (reader == r.Actor.USER or not file.private):
            sources.setdefault(file, {})[uuid] = records[uuid]
    for file, found in list(sources.items())[:_MOST_SOURCES]:
        head = f"{excerpt(file.name, 80)} ({file.kind}, learned {file.learned_at.date()})"
        its = list(found.values())
        said = "; ".join(f"[{one.id}] {excerpt(one.text, 80)}" for one in its[:_MOST_QUOTED])
        more = " ".join(f"[{one.id}]" for one in its[_MOST_QUOTED:_MOST_IDS])
        yield f"- {head}: {said}{more and f'; also {more}'}{' and more' * (len(its) > _MOST_IDS)}\n"
