"""Runs the parts that were asked for, prints their counts, and exits 1 on any violation."""

import argparse
import sys
import tempfile
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from eval.stress.processes import preload, warm_start
from eval.stress.report import Report

PARTS = ("writers", "kills", "faults", "model", "fuzz")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m eval.stress")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}, or one case such as fuzz:csv")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--short", action="store_true", help="the sizes that CI runs")
    parser.add_argument("--cold", action="store_true", help="without the warm start")
    asked = parser.parse_args()
    chosen = [part.partition(":")[::2] for part in asked.parts or PARTS]
    if unknown := [part for part, _ in chosen if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]}")
    violations = 0
    with tempfile.TemporaryDirectory(prefix="aldus-stress-") as scratch, ExitStack() as stack:
        preload(Path(scratch) / "preload")
        ran_warm = (lambda: 0) if asked.cold else stack.enter_context(warm_start(Path(scratch) / "warm"))
        for number, (part, only) in enumerate(chosen):
            report = Report(part, asked.seed, asked.short, only)
            before = ran_warm()
            import_module(f"eval.stress.{part}").stress(Path(scratch) / str(number), report)
            report.require(report.counts, "nothing was run")
            report.counts += {"commands that ran warm": ran_warm() - before}
            print(report, flush=True)
            violations += len(report.violations)
    return int(violations > 0)


if __name__ == "__main__":
    sys.exit(main())
