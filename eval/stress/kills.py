"""SIGKILL at random moments. A kill counts only if the process was still at work, and the others are counted apart."""

import os
import signal
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

from eval.stress import inspecting, scenarios
from eval.stress.processes import Child, Outcome
from eval.stress.report import Report
from eval.stress.scenarios import Scenario

KILLS, VARIANTS = 500, 4
_MOST_MISSES_IN_A_ROW = 50


def stress(root: Path, report: Report) -> None:
    place, kinds = scenarios.furnished(root), list(scenarios.KINDS)
    for kind in report.among(kinds):
        variants = range(1 if report.short else VARIANTS)
        rehearsed = [scenarios.rehearse(place, kind, report.random(kind, number), number) for number in variants]
        for number in range(2 if report.short else len(range(kinds.index(kind), KILLS, len(kinds)))):
            _land_one(rehearsed[number % len(rehearsed)], report, number)


def _land_one(scenario: Scenario, report: Report, number: int) -> None:
    place, kind, seconds = scenario.place, scenario.kind, scenario.seconds
    for attempt in count():
        place.load(scenario.start)
        outcome = _kill(scenario, report.random(kind, number, attempt), seconds)
        has_landed = outcome.code == -signal.SIGKILL
        has_written = inspecting.files(place.disk) != inspecting.files(place.root / scenario.start)
        is_acknowledged = outcome.code == 0 or bool(outcome.out)
        is_done, wrong = scenario.judge(acknowledged=is_acknowledged)
        report.add(f"{kind} {number}", wrong if has_landed or not outcome.code else [f"it failed: {outcome}", *wrong])
        if has_landed:
            break
        report.counts["came too late, and are not counted"] += 1
        seconds *= 0.7
        if attempt == _MOST_MISSES_IN_A_ROW:
            report.add(f"{kind} {number}", ["no kill lands"])
            return
    report.counts.update(["landed", f"landed in {kind}", f"landed {_phase(has_written, is_done, is_acknowledged)}"])


def _phase(has_written: bool, is_done: bool, is_acknowledged: bool) -> str:
    if is_acknowledged:
        return "4: after the receipt"
    if is_done:
        return "3: before the receipt, and the change was made or finished"
    return "2: after a write, and the change was not made" if has_written else "1: before any write"


def _kill(scenario: Scenario, rng: Random, seconds: float) -> Outcome:
    """Most kills wait for the first write, since much of a command's time is spent before it."""
    sizes, began = _sizes(scenario.place.home), time.monotonic()
    child = scenario.begin()
    if rng.random() < 0.8:
        while _is_running(child) and _sizes(scenario.place.home) == sizes:
            time.sleep(0.0003)
    time.sleep(rng.random() * max(seconds - (time.monotonic() - began), seconds / 4))
    child.kill()
    return child.wait()


def _is_running(child: Child) -> bool:
    return os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None


def _sizes(home: Path) -> dict[str, int] | None:
    # A file can go between the listing and the look at it.
    with suppress(FileNotFoundError):
        sizes = {entry.name: entry.stat().st_size for entry in os.scandir(home) if not entry.name.endswith("-shm")}
        return {name: size for name, size in sizes.items() if size}
    return None
