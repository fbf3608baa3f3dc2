"""The time of a word search over 100,000 records, with rare and with common words."""

import argparse
import random
import statistics
import time
from collections.abc import Iterator
from datetime import timedelta
from itertools import accumulate, product
from typing import Any

from aldus_cli.store import tables as m
from aldus_cli.store.changes import new_id
from aldus_cli.store.codec import stored
from eval.harness import Bench, bench

TARGET_MS = 30
RUNS = 9
SYLLABLES = [consonant + vowel for consonant in "bdkmprtz" for vowel in "aiou"]
WORDS = ["".join(parts) for parts in product(SYLLABLES, repeat=3)]
HAN = [chr(0x4E00 + 7 * n) for n in range(1500)]
# Words are drawn by Zipf's law, so the first is in most records and the 5,000th in about twenty.
CASES: dict[str, tuple[list[int] | str, dict[str, Any]]] = {
    "a rare word": ([5000], {}),
    "a word in 1%": ([110], {}),
    "a word in 10%": ([10], {}),
    "the commonest word": ([0], {}),
    "rare and common": ([5000, 1], {}),
    "three common words": ([1, 3, 5], {}),
    "a question of six": ([2, 15, 60, 200, 900, 4000], {}),
    "a Chinese question": ("".join(HAN[n] for n in (0, 3, 40, 1, 200, 9)), {}),
    "common, by type": ([1], {"type": "commitment"}),
    "common, last year": ([1], {"first": "2025-01-01", "last": "2025-12-31"}),
    "common, an old week": ([1], {"first": "2019-03-04", "last": "2019-03-10"}),
}


def texts(rng: random.Random) -> Iterator[str]:
    words, han = (list(accumulate(1 / rank for rank in range(1, len(pool) + 1))) for pool in (WORDS, HAN))
    while True:
        pool, weights, gap = (HAN, han, "") if rng.random() < 0.1 else (WORDS, words, " ")
        yield gap.join(rng.choices(pool, cum_weights=weights, k=rng.randint(4, 24)))


def fill(opened: Bench, count: int) -> None:
    """Below the public API: 100,000 captures would take half an hour. The records span ten years."""
    vault, step = opened.aldus._ws.vault, timedelta(days=3650) / count
    rows = [
        {"id": new_id(), "number": n, "type": "thought" if n % 4 else "commitment", "text": text, "private": 0}
        | {"created_at": stored(opened.now - (count - n) * step)}
        for n, text in zip(range(1, count + 1), texts(random.Random(1)), strict=False)
    ]
    with vault.transaction():
        vault.insert_all(m.Record, rows)
        vault.run("INSERT INTO thought SELECT id, 'idea', 'open' FROM record WHERE type = 'thought'")
        vault.run("INSERT INTO commitment (id) SELECT id FROM record WHERE type = 'commitment'")
        vault.run("UPDATE counter SET value = ? WHERE name = 'record'", [count])


def milliseconds(opened: Bench, query: str, filters: dict[str, Any]) -> float:
    """With nothing in SQLite's cache, as in a new process, so every page that it needs is decrypted."""
    opened.aldus._ws.vault.run("PRAGMA shrink_memory")
    started = time.process_time()
    assert opened.aldus.search(query, **filters)
    return (time.process_time() - started) * 1000


def measure(opened: Bench) -> None:
    for name, (ranks, filters) in CASES.items():
        query = ranks if isinstance(ranks, str) else " ".join(WORDS[rank] for rank in ranks)
        median = statistics.median(milliseconds(opened, query, filters) for _ in range(RUNS))
        print(f"{name:<22}{median:6.1f} ms{'' if median < TARGET_MS else '  over the target'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    with bench() as opened:
        fill(opened, parser.parse_args().records)
        started = time.process_time()
        print(f"Indexed {opened.aldus.searching.rebuild():,} records in {time.process_time() - started:.0f} s")
        print(f"CPU time of a search, the median of {RUNS} (target {TARGET_MS} ms)")
        measure(opened)


if __name__ == "__main__":
    main()
