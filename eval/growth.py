"""Export, import, backup and purge as whole processes, at 10,000 records and at ten times as many."""

import argparse
import json
import shlex
import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from eval.harness import ZONE, Bench
from eval.lives import live
from eval.speed import ALDUS, Env, cost

SIZES = (10_000, 100_000)
Cost = tuple[float, float]


def built(folder: Path, records: int) -> Path:
    """One record in ten is an open commitment."""
    home = folder / str(records)
    if not home.exists():
        opened = Bench(str(home))
        opened.now = datetime.now(ZoneInfo(ZONE))
        with opened.aldus:
            live(opened, records // 10, records)
    return home


def measured(vault: Path, scratch: Path, records: int) -> Iterator[tuple[str, Cost]]:
    """An import goes into a new vault, and a merge into one that has another record. The purge takes a copy."""
    own = _environment(shutil.copytree(vault, scratch / "own"))
    whole, tasks = str(scratch / "whole.json"), str(scratch / "tasks.json")
    yield "export", cost([ALDUS, "export", "-o", whole], own)
    print(f"The export of {records:,} records is {Path(whole).stat().st_size / 1e6:.0f} MB.")
    yield "export to a pipe", cost(["/bin/sh", "-c", f"{shlex.quote(ALDUS)} export | /bin/cat"], own)
    yield "export zip", cost([ALDUS, "export", "-o", str(scratch / "whole.zip")], own)
    yield "import", _imported(whole, scratch / "whole", records)
    yield "import again", _imported(whole, scratch / "whole", records)
    used = _environment(scratch / "used")
    cost([ALDUS, "capture", "Buy milk"], used)
    piped = f"/bin/cat {shlex.quote(whole)} | {shlex.quote(ALDUS)} import -"
    yield "merge from a pipe", cost(["/bin/sh", "-c", piped], used)
    _expect(scratch / "used", records + 1)
    yield "export taskwarrior", cost([ALDUS, "export", "--format", "taskwarrior", "-o", tasks], own)
    yield "import taskwarrior", _imported(tasks, scratch / "tasks", len(json.loads(Path(tasks).read_bytes())))
    yield "backup", cost([ALDUS, "backup", str(scratch / "backup.aldus")], own)
    asked = subprocess.run([ALDUS, "purge", "--json"], env=own, capture_output=True, check=True)
    approve = [ALDUS, "approve", str(json.loads(asked.stdout)["id"])]
    cost(approve, own)
    yield "purge", cost(approve, own)
    _expect(scratch / "own", 0)


def _imported(file: str, home: Path, records: int) -> Cost:
    spent = cost([ALDUS, "import", file], _environment(home))
    _expect(home, records)
    return spent


def _environment(home: Path) -> Env:
    return {"ALDUS_HOME": str(home), "ALDUS_KEY_STORE": "file", "ALDUS_PASSPHRASE": "only a measurement", "TZ": ZONE}


def _expect(home: Path, records: int) -> None:
    with closing(Bench(str(home)).aldus) as aldus:
        if (found := aldus._ws.vault.value("SELECT count(*) FROM record")) != records:
            raise SystemExit(f"{home.name} holds {found} records, not {records}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build the vaults here, or use those that are here")
    options, costs = parser.parse_args(), defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as vaults:
        for records in SIZES * options.rounds:
            vault = built(options.keep or Path(vaults), records)
            with tempfile.TemporaryDirectory() as scratch:
                for name, one in measured(vault, Path(scratch), records):
                    costs[name][records].append(one)
    report(costs)


def report(costs: dict[str, dict[int, list[Cost]]]) -> None:
    print(f"CPU time, then peak memory: at {SIZES[0]:,} records, at {SIZES[1]:,}, and the ratio. Linear is 10.")
    for name, runs in costs.items():
        short, long = (statistics.median(ms for ms, _ in runs[size]) / 1000 for size in SIZES)
        low, high = (max(megabytes for _, megabytes in runs[size]) for size in SIZES)
        time = f"{short:7.2f} s {long:7.2f} s {long / short:5.1f}×"
        print(f"  {name:19}{time}   {low:6.0f} MB {high:6.0f} MB {high / low:5.1f}×")


if __name__ == "__main__":
    main()
