"""Vaults of a given size, as years of use would leave them. They are built below the public API, for speed."""

import random
from collections.abc import Iterator
from datetime import timedelta

from aldus_cli.model import records as r
from aldus_cli.model.times import Repeat
from aldus_cli.store import projects
from aldus_cli.store.records import add
from eval.harness import Bench

VERBS = "Call Email Order Fix Review Draft Book Renew Return Plan Sort Check".split()
THINGS = """boiler contract invoice passport roadmap gutters budget survey bicycle insurance deck lease printer garden
schedule tickets report backup pension kitchen""".split()
_PER_CHANGESET = 200


def live(opened: Bench, open_commitments: int, records: int) -> None:
    """Half of the open ones are dated. Of the rest, two in three are completed work and one in fifty is a memory."""
    rng, ws = random.Random(1), opened.aldus._ws
    with ws.change("added") as changes:
        homes = [None] * 10 + [projects.ensure(changes, f"project {n}").uuid for n in range(30)]
    made = list(_records(rng, opened, open_commitments, records))
    for start in range(0, records, _PER_CHANGESET):
        with ws.change("captured") as changes:
            for record in made[start : start + _PER_CHANGESET]:
                changes.about(add(changes, record, source=None, project=rng.choice(homes)).uuid)
    # It was all done long ago, not today.
    ws.vault.run("UPDATE changeset SET made_at = '2020-01-01T00:00:00Z'")


def _records(rng: random.Random, opened: Bench, open_commitments: int, records: int) -> Iterator[r.Record]:
    still_open = set(rng.sample(range(records), open_commitments))
    for place in range(records):
        at = opened.now - timedelta(days=3650 * (1 - place / records) + 1)
        text = f"{rng.choice(VERBS)} the {rng.choice(THINGS)} for {rng.choice(THINGS)} {place}"
        roll = rng.random()
        if place in still_open:
            yield r.Commitment(text=text, created_at=at, importance=rng.randint(1, 5), **_timing(rng, opened))
        elif roll < 0.67:
            yield r.Commitment(
                text=text, created_at=at, closed_at=at, status=r.Status.COMPLETED, minutes=rng.choice([None, 30])
            )
        elif roll < 0.96:
            yield r.Thought(text=text, created_at=at)
        elif roll < 0.98:
            yield r.Decision(text=text, created_at=at, decided_at=at)
        else:
            facts = {"kind": r.MemoryKind.KNOWLEDGE, "state": r.MemoryState.ACTIVE, "confidence": 1, "importance": 0.8}
            yield r.Memory(
                text=f"The {rng.choice(THINGS)} is in box {place}", created_at=at, basis="stated by you", **facts
            )


def _timing(rng: random.Random, opened: Bench) -> dict[str, object]:
    day, roll = opened.now.date() + timedelta(days=rng.randrange(-5, 365)), rng.random()
    ahead, minutes = max(day, opened.now.date() + timedelta(days=1)), {"minutes": rng.choice([None, 15, 60, 240])}
    if roll < 0.01:
        return {"window_start": ahead, "window_end": ahead, "rule": Repeat("week"), **minutes}
    if roll < 0.17:
        return {"window_start": ahead, "window_end": ahead, **minutes}
    return {"deadline": day, **minutes} if roll < 0.5 else {**minutes}
