"""Whole processes, interleaved: CPU time as a ratio to `python -c pass`, beside Taskwarrior on the same tasks.

Each round begins with a capture, so `now` always has a change to plan for. `now --line` is run twice: first when it
must work out its line, then as a status bar finds it for the rest of that minute.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from eval.harness import ZONE, Bench
from eval.lives import THINGS, live
from tests.support.secret_service import SecretService

ALDUS = str(Path(sys.executable).with_name("aldus"))
SIZES = {"small": (100, 300), "large": (10_000, 100_000)}
TARGETS = {
    "capture": 11,
    "thought": 11,
    "now": 11,
    "today": 13,
    "list": 13,
    "search": 13,
    "now --line": 8,
    "and again": 8,
}
Env = dict[str, str]


def commands(round: int) -> dict[str, list[str]]:
    sentence = f"Pick up parcel {round} for the {THINGS[round % len(THINGS)]} by Friday".split()
    named = {
        "capture": ["capture", *sentence],
        "thought": ["capture", f"The demo of the {THINGS[round % len(THINGS)]} went well, people liked slide {round}"],
        "list": ["list", "--limit", "22"],
        "search": ["search", "boiler", "invoice"],
        "and again": ["now", "--line"],
    }
    return {name: [ALDUS, *named.get(name, name.split())] for name in TARGETS}


def cost(command: list[str], env: Env) -> tuple[float, float]:
    """CPU milliseconds, and peak megabytes. A new shell starts it, since a child inherits its parent's peak."""
    read_peak = ["/usr/bin/time", "-f", "%M"] if Path("/usr/bin/time").exists() else []
    process = subprocess.Popen([*read_peak, *command], env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    with process.stderr:
        said = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} failed: {said}")
    return (usage.ru_utime + usage.ru_stime) * 1000, int(said.split()[-1]) / 1024 if read_peak else float("nan")


def built(folder: Path, size: str) -> Path:
    home = folder / size
    if not home.exists():
        opened = Bench(str(home))
        opened.now = datetime.now(ZoneInfo(ZONE))
        with opened.aldus:
            live(opened, *SIZES[size])
    return home


def setups(folder: Path, scratch: Path, stack: ExitStack) -> Iterator[tuple[str, str, Env]]:
    (scratch / "run").mkdir(mode=0o700)
    keychain = stack.enter_context(closing(SecretService(scratch, scratch / "run"))).start()
    for size in SIZES:
        for store in ("file", "keychain"):
            home = shutil.copytree(built(folder, size), scratch / f"{size}-{store}")
            env = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "ALDUS_HOME": str(home), **keychain.env}
            if store == "keychain":
                cost([ALDUS, "key", "move", "keychain"], env)
            yield size, store, env | _taskwarrior(home, env) if store == "file" else env


def _taskwarrior(home: Path, env: Env) -> Env:
    if not shutil.which("task"):
        return {}
    (home / "taskrc").write_text(f"data.location={home / 'task'}\nconfirmation=off\nnews.version=2.6.0\n")
    cost([ALDUS, "export", "status:open", "--format", "taskwarrior", "-o", str(home / "tasks.json")], env)
    cost(["task", "import", str(home / "tasks.json")], env | {"TASKRC": str(home / "taskrc")})
    return {"TASKRC": str(home / "taskrc")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build the vaults here, or use those that are here")
    options, costs = parser.parse_args(), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        places = list(setups(options.keep or Path(scratch), Path(scratch), stack))
        for round in range(options.rounds + 1):
            for size, store, env in places:
                theirs = (
                    {"task add": ["task", "add", f"Parcel {round}"], "task next": ["task", "next"]}
                    if "TASKRC" in env
                    else {}
                )
                for name, command in {"python": [sys.executable, "-c", "pass"], **commands(round), **theirs}.items():
                    measured = cost(command, env)
                    costs["python" if name == "python" else (name, size, store)] += [measured] if round else []
    report(costs)


def report(costs: dict) -> None:
    def cpu(key: object) -> float:
        return statistics.median(ms for ms, _ in costs[key])

    print(f"python -c pass: {cpu('python'):.1f} ms")
    for store in ("file", "keychain"):
        print(f"\nThe key in a {store}: at 100 open, at 10,000, the one to the other, and the peak")
        for name in (*TARGETS, "task add", "task next"):
            if costs[name, "small", store]:
                small, large = (cpu((name, size, store)) for size in SIZES)
                target = TARGETS.get(name, 0) + 2 * (TARGETS.get(name) == 8 and store == "keychain")
                peak = max(megabytes for size in SIZES for _, megabytes in costs[name, size, store])
                aim = f"(target {target})" if target else ""
                ratios = f"{small / cpu('python'):5.1f}× {aim:12} {large / cpu('python'):5.1f}×"
                print(f"  {name:11}{ratios} {large / small:6.2f} {peak:5.0f} MB")


if __name__ == "__main__":
    main()
