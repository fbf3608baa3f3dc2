"""Whole processes, interleaved: median wall time as a multiple of `python -c pass`, beside Taskwarrior.

Every everyday command is run warm and cold, with a key file and a keychain, on a small vault and a large one. Each
round begins with a capture, so `now` always has a change to plan for. It exits 1 if a bound is passed.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from datetime import datetime
from itertools import product
from pathlib import Path
from zoneinfo import ZoneInfo

from eval.harness import ZONE, Bench
from eval.lives import THINGS, live
from tests.support.secret_service import SecretService

ALDUS = str(Path(sys.executable).with_name("aldus"))
SIZES = {"small": (100, 300), "large": (10_000, 100_000)}
STARTS, STORES = ("warm", "cold"), ("file", "keychain")
# By start and size. There is none for a cold start with a keychain, most of which is keyring's loading.
BOUNDS = {("warm", "small"): 5, ("warm", "large"): 6, ("cold", "small"): 15, ("cold", "large"): 18}
BOUNDED = {"capture", "thought", "now", "now --line", "today", "done", "show", "list", "search", "completion"}

Env = dict[str, str]
Column = tuple[str, str, str]  # start, store and size


def one_round(run: Callable[..., str], number: int) -> None:
    """`run` takes the name of the measurement and the command's words, and returns what it printed."""
    thing = THINGS[number % len(THINGS)]
    receipt = run("capture", "capture", *f"Pick up parcel {number} for the {thing} by Friday".split())
    id = re.search(r"\n +(\d+) +commitment", receipt)[1]
    run("now", "now")
    run("thought", "capture", f"The demo of the {thing} went well, people liked slide {number}")
    run("now --line", "now", "--line")
    run("today", "today")
    run("list", "list", "--limit", "22")
    run("search", "search", "boiler", "invoice")
    run("edit", "edit", id, "--minutes", "20")
    run("show", "show", id)
    run("note", "note", id, "Ask at the side door")
    run("move", "move", id, "tomorrow")
    run("undo", "undo")
    run("inbox", "inbox")
    run("week", "week")
    assert run("completion", "--complete", "bash", "aldus done ", "", "9").count("\n") > 1
    run("done", "done", id)


def timed(command: list[str], env: Env) -> tuple[float, str]:
    """Wall milliseconds until it has ended and its output has been read."""
    began = time.perf_counter()
    done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    spent = (time.perf_counter() - began) * 1000
    if done.returncode:
        raise SystemExit(f"{command} failed: {done.stderr}")
    return spent, done.stdout


def cost(command: list[str], env: Env) -> tuple[float, float]:
    """CPU milliseconds and peak megabytes, cold. A new shell starts it, since a child inherits its parent's peak."""
    read_peak = ["/usr/bin/time", "-f", "%M"] if Path("/usr/bin/time").exists() else []
    env = env | {"ALDUS_WARM": "0"}  # a warm command's time and memory are another process's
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
    shared = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "TZ": ZONE, "ALDUS_NO_DAILY_COPY": "1", **keychain.env}
    stack.callback(timed, [ALDUS, "warm", "stop"], shared)
    for store, size in product(STORES, SIZES):
        home = shutil.copytree(built(folder, size), scratch / f"{size}-{store}")
        env = shared | {"ALDUS_HOME": str(home)}
        if store == "keychain":
            timed([ALDUS, "key", "move", "keychain"], env)
        yield store, size, env | _taskwarrior(home, env) if store == "file" else env


def _taskwarrior(home: Path, env: Env) -> Env:
    if not shutil.which("task"):
        return {}
    (home / "taskrc").write_text(f"data.location={home / 'task'}\nconfirmation=off\nnews.version=2.6.0\n")
    timed([ALDUS, "export", "status:open", "--format", "taskwarrior", "-o", str(home / "tasks.json")], env)
    timed(["task", "import", str(home / "tasks.json")], env | {"TASKRC": str(home / "taskrc")})
    return {"TASKRC": str(home / "taskrc")}


def measure(places: list[tuple[str, str, Env]], rounds: int) -> dict[tuple[str, Column | None], float]:
    """The median of each. The first round is not counted."""
    times = defaultdict(list)
    warm = json.loads(timed([ALDUS, "warm", "start", "--json"], places[0][2])[1])
    for number, (round, start, (store, size, env)) in enumerate(product(range(rounds + 1), STARTS, places)):
        env = env | {"ALDUS_WARM": "1" if start == "warm" else "0"}

        def run(name: str, *words: str, program: str = ALDUS, env=env, column=(start, store, size), round=round) -> str:
            spent, out = timed([program, *words], env)
            times[name, column] += [spent] if round else []
            return out

        for _ in range(3):
            run("python", "-c", "pass", program=sys.executable, column=None)
        one_round(run, number)
        if "TASKRC" in env and start == "warm":
            run("task add", "add", f"Parcel {number}", program="task")
            run("task next", "next", program="task")
    if json.loads(timed([ALDUS, "warm", "--json"], places[0][2])[1]) != warm:
        raise SystemExit("The warm process ended meanwhile, so some commands ran cold. Was the code changed?")
    return {key: statistics.median(spent) for key, spent in times.items()}


def report(medians: dict[tuple[str, Column | None], float]) -> list[str]:
    """Prints the table, and returns what is out of bounds."""
    python, columns, missed = medians["python", None], list(product(STARTS, STORES, SIZES)), []
    print(f"python -c pass: {python:.1f} ms\n")
    for heading in zip(*columns, strict=True):
        print(" " * 11 + "".join(f"{word:>10}" for word in heading))
    for name in dict.fromkeys(name for name, column in medians if column):
        cells = []
        for start, store, size in columns:
            ratio = medians.get((name, (start, store, size)), 0) / python
            cells.append(f"{ratio:9.1f}×" if ratio else " " * 10)
            if name in BOUNDED and (start, store) != ("cold", "keychain") and ratio > BOUNDS[start, size]:
                missed.append(f"{name} ({start}, {store}, {size}): {ratio:.1f}×, over {BOUNDS[start, size]}×")
        print(f"{name:11}{''.join(cells)}".rstrip())
    if theirs := medians.get(("task next", ("warm", "file", "large"))):
        slow = [store for store in STORES if medians["now", ("warm", store, "large")] >= theirs]
        missed += [f"now (warm, {store}, large) is not ahead of task next" for store in slow]
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build the vaults here, or use those that are here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        medians = measure(list(setups(options.keep or Path(scratch), Path(scratch), stack)), options.rounds)
    if missed := report(medians):
        raise SystemExit("\n".join(["", *missed]))


if __name__ == "__main__":
    main()
