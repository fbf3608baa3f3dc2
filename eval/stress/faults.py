"""What goes wrong around Aldus: the disk, the files and the clock."""

from pathlib import Path

from eval.stress import clocks, damage, obstacles, scenarios
from eval.stress.report import Report

CASES = {
    **dict.fromkeys(obstacles.OBSTACLES, obstacles.run),
    **dict.fromkeys(damage.DAMAGES, damage.run),
    **dict.fromkeys(clocks.CASES, clocks.run),
}


def stress(root: Path, report: Report) -> None:
    place = scenarios.furnished(root)
    for name in report.among(CASES):
        CASES[name](name, place, report)
