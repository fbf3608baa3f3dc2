"""`tick` as a whole process, with no mirror and with an unchanged one, after one year and after ten."""

import argparse
import statistics
import tempfile
import time
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from eval.harness import ZONE, Bench
from eval.lives import live
from eval.speed import ALDUS, cost

SIZES, OPEN_COMMITMENTS = (2_900, 29_000), 100
_UNTIL_FILES_ARE_STILL = 3


def measured(scratch: Path, records: int, rounds: int) -> dict[str, float]:
    opened = Bench(str(scratch / "home"))
    opened.now = datetime.now(ZoneInfo(ZONE))
    with opened.aldus:
        live(opened, OPEN_COMMITMENTS, records)
    env = {"HOME": str(scratch), "ALDUS_HOME": str(scratch / "home"), "ALDUS_KEY_STORE": "file", "TZ": ZONE}
    env["XDG_RUNTIME_DIR"] = str(scratch)  # no reminder is to reach the desktop

    def spent(*words: str) -> float:
        return cost([ALDUS, *words], env)[0]

    def usual_tick() -> float:
        spent("tick")
        return statistics.median(spent("tick") for _ in range(rounds))

    found = {"tick, no mirror": usual_tick()}
    spent("mirror", str(scratch / "notes"))
    time.sleep(_UNTIL_FILES_ARE_STILL)
    found["tick, unchanged mirror"] = usual_tick()
    found["mirror, which reads every note"] = spent("mirror")
    note = min(scratch.glob("notes/Global/Knowledge/The *.md"))
    note.write_text(note.read_text().removesuffix("\n") + " in the attic\n")
    found["tick, one note edited"] = spent("tick")
    if not list(scratch.glob("notes/Global/Knowledge/* in the attic.md")):
        raise SystemExit("The tick missed an edit.")
    print(f"{records:,} records make {len(list(scratch.rglob('*.md'))):,} files.")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds, results = parser.parse_args().rounds, []
    for records in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            results.append(measured(Path(scratch), records, rounds))
    print(f"CPU time at {SIZES[0]:,} records and at {SIZES[1]:,}.")
    for name, short in results[0].items():
        print(f"  {name:32}{short:7.0f} ms {results[1][name]:7.0f} ms")


if __name__ == "__main__":
    main()
