"""The dashboard over 10,000 open commitments, as a whole process in a terminal. Linux only, for its CPU figure."""

import argparse
import os
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pexpect

from eval.harness import ZONE, Bench, bench
from eval.plan_speed import fill

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Label box")
Empty().run()
"""
ALDUS = ["-m", "aldus_cli"]
RUNS = 15


@contextmanager
def started(opened: Bench, arguments: list[str]) -> Iterator[tuple[pexpect.spawn, float]]:
    """The process, and the seconds until a frame with a commitment in it was whole."""
    env = {"TERM": "xterm-256color", "TZ": ZONE, "LC_ALL": "C.UTF-8", "ALDUS_HOME": str(opened.aldus.folder)}
    env["ALDUS_WARM"] = "0"
    began = time.perf_counter()
    with pexpect.spawn(sys.executable, arguments, env=env, dimensions=(50, 200), maxread=1 << 16) as child:
        child.delaybeforesend = child.delayafterread = None
        child.expect_exact("Label box")
        yield child, last_output(child, 0.01) - began


def last_output(child: pexpect.spawn, quiet: float) -> float:
    """When it last wrote, before being quiet for so long."""
    last = time.perf_counter()
    try:
        while child.read_nonblocking(1 << 16, quiet):
            last = time.perf_counter()
    except pexpect.TIMEOUT:
        child.buffer = b""
    return last


def first_frames(opened: Bench) -> None:
    seconds: dict[str, list[float]] = {"empty Textual app": [], "the dashboard": []}
    for _ in range(RUNS):
        for name, found in seconds.items():
            opened.aldus.today()
            with started(opened, ["-c", EMPTY_APP] if name.startswith("empty") else ALDUS) as (_, took):
                found.append(took)
    empty = statistics.median(seconds["empty Textual app"])
    for name, found in seconds.items():
        print(f"first frame, {name}: {statistics.median(found):.2f} s, {statistics.median(found) / empty:.2f}×")


def cursor_moves(child: pexpect.spawn, where: str) -> None:
    last_output(child, 3)
    took = []
    for _ in range(100):
        began = time.perf_counter()
        child.send("j")
        child.expect_exact("▌".encode())
        took.append((time.perf_counter() - began) * 1000)
        last_output(child, 0.1)
    median, high = statistics.median(took), statistics.quantiles(took, n=20)[-1]
    print(f"cursor move in {where}: median {median:.0f} ms, 95th {high:.0f} ms, worst {max(took):.0f} ms (target 50)")


def outside_change(opened: Bench, child: pexpect.spawn) -> None:
    took = []
    for number in range(5):
        last_output(child, 2)
        opened.aldus.acting_as("assistant", f"helper{number}").propose("delete", 5000 + number, reason="a test")
        began = time.perf_counter()
        child.expect_exact(f"helper{number}")
        took.append(time.perf_counter() - began)
    print(f"another process's change on Home: median {statistics.median(took):.2f} s, worst {max(took):.2f} s")


def idle(child: pexpect.spawn, seconds: int) -> None:
    def used() -> float:
        fields = Path(f"/proc/{child.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    last_output(child, 3)
    before, began = used(), time.perf_counter()
    while time.perf_counter() - began < seconds:
        last_output(child, 1)
    print(f"idle for {seconds} s: {(used() - before) / (time.perf_counter() - began):.2%} CPU (target 1%)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--idle", type=int, default=600, metavar="SECONDS")
    seconds = parser.parse_args().idle
    with bench() as opened:
        opened.now = datetime.now(ZoneInfo(ZONE))
        fill(opened, 0.5)
        first_frames(opened)
        with started(opened, ALDUS) as (child, _):
            outside_change(opened, child)
            child.send("b")
            cursor_moves(child, "Home")
            child.send("2")
            cursor_moves(child, "Work")
            child.send("1")
            idle(child, seconds)


if __name__ == "__main__":
    main()
