"""The reader's time per sentence, its time to load, and how its time grows with the size of awkward texts."""

import compileall
import statistics
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import aldus_cli
from aldus_cli.model.text import MAX_TEXT_BYTES
from aldus_cli.model.times import Conventions
from aldus_cli.text.reader import read
from aldus_cli.text.reading import Context
from eval import cases
from eval.labels import CORPUS

CONTEXT = Context(datetime(2026, 3, 11, 10, tzinfo=UTC), Conventions())
# What every command loads anyway comes first, so that only the reader's own modules and data are timed.
LOAD = """
import time, datetime, aldus_cli.app
started = time.process_time()
from aldus_cli.text import reader, reading
from aldus_cli.model.times import Conventions
reader.read("Send Dana the contract by Friday", reading.Context(datetime.datetime.now(datetime.UTC), Conventions()))
print(time.process_time() - started)
"""
AWKWARD = [
    *(
        "a",
        "a ",
        " ,",
        "1",
        "1.",
        "( ",
        '" ',
        "a-",
        "+a ",
        "#a ",
        "by ",
        "tomorrow ",
        "every ",
        "Feb 30 ",
        "and ",
        "\n-",
        "a\n",
    ),
    *(
        "call Sam and ",
        "call Sam on Friday, ",
        "I prefer tea. ",
        "- buy milk\n",
        "we decided, because ",
        "明天",
        "买菜，",
        "一",
        "\t",
    ),
]


def seconds(text: str) -> float:
    started = time.process_time()
    read(text, CONTEXT)
    return time.process_time() - started


def main() -> None:
    compileall.compile_dir(str(Path(aldus_cli.__file__).parent), quiet=1)  # as an install does
    runs = [subprocess.run([sys.executable, "-c", LOAD], capture_output=True, check=True) for _ in range(9)]
    print(f"load and first sentence: {statistics.median(float(run.stdout) for run in runs) * 1000:.1f} ms (target 25)")
    each = sorted(seconds(case["text"]) * 1000 for case in cases.load(CORPUS / "tune" / "everyday.jsonl"))
    print(
        f"a sentence: mean {statistics.mean(each):.2f} ms, 95th percentile {each[len(each) * 95 // 100]:.2f} (target 2)"
    )
    print("at the size limit, and as a multiple of a quarter of it (4 is linear):")
    for unit in AWKWARD:
        quarter, full = (seconds(f"x{unit * (MAX_TEXT_BYTES // part // len(unit.encode()))}x") for part in (4, 1))
        print(f"  {unit!r:28}{full:6.2f} s {full / quarter:5.1f}×")


if __name__ == "__main__":
    main()
