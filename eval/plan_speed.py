"""The time to plan a day over 10,000 open commitments, through the vault."""

import random
import statistics
import time
from datetime import timedelta

from aldus_cli.model.records import Commitment
from aldus_cli.store import projects, records
from eval.harness import Bench, bench

COUNT = 10_000


def fill(opened: Bench, dated_share: float) -> None:
    """Below the public API, in one changeset: 10,000 captures would take minutes."""
    rng, today = random.Random(1), opened.now.date()
    with opened.aldus._ws.change("captured") as changes:
        uuids = [projects.ensure(changes, f"project {n}").uuid for n in range(30)]
        for number in range(COUNT):
            day = today + timedelta(days=rng.randrange(-5, 365)) if rng.random() < dated_share else None
            dates = (
                {"deadline": day}
                if number % 3
                else dict.fromkeys(("window_start", "window_end"), day and max(day, today))
            )
            work = Commitment(
                text=f"Label box {number}",
                minutes=rng.choice([None, 15, 60, 240]),
                importance=rng.randint(1, 5),
                **dates,
            )
            records.add(changes, work, source=None, project=rng.choice([None, *uuids]))


def main() -> None:
    for share in (0.0, 0.5, 1.0):
        with bench() as opened:
            fill(opened, share)
            seconds = []
            for _ in range(5):
                started = time.perf_counter()
                opened.aldus.planner.plan()
                seconds.append(time.perf_counter() - started)
        print(f"{share:4.0%} dated: first {seconds[0]:.2f} s, again {statistics.median(seconds[1:]):.2f} s (target 1)")


if __name__ == "__main__":
    main()
