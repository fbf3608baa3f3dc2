"""Open work by project and topic. A topic is a tag or a word that several commitments share; nothing is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from aldus_cli.model.records import Commitment
from aldus_cli.model.results import Result
from aldus_cli.text.similarity import topics


@dataclass(frozen=True)
class Stream(Result):
    project: str | None
    topic: str | None
    commitments: tuple[Commitment, ...]


def streams(commitments: Sequence[Commitment]) -> list[Stream]:
    by_project: dict[str | None, list[Commitment]] = defaultdict(list)
    for commitment in commitments:
        by_project[commitment.project].append(commitment)
    order = sorted(by_project, key=lambda name: (name is None, (name or "").casefold()))
    return [stream for name in order for stream in _by_topic(name, by_project[name])]


def _by_topic(project: str | None, commitments: list[Commitment]) -> Iterator[Stream]:
    own = topics(project or "")
    named = [
        {f"#{tag}": f"#{tag}" for tag in c.tags} | {k: v for k, v in topics(c.title).items() if k not in own}
        for c in commitments
    ]
    counts = Counter(key for found in named for key in found)
    groups: dict[str | None, list[Commitment]] = defaultdict(list)
    labels: dict[str | None, str] = {}
    for commitment, found in zip(commitments, named, strict=True):
        shared = [key for key in found if counts[key] > 1]
        best = max(shared, key=lambda key: (key.startswith("#"), counts[key], len(key), key), default=None)
        groups[best].append(commitment)
        labels.setdefault(best, found.get(best or "", ""))
    rest = groups.pop(None, []) + [c for members in groups.values() if len(members) == 1 for c in members]
    for key, members in sorted(groups.items(), key=lambda group: -len(group[1])):
        yield from [Stream(project, labels[key], tuple(members))] if len(members) > 1 else ()
    yield from [Stream(project, None, tuple(sorted(rest, key=lambda c: c.id or 0)))] if rest else ()
