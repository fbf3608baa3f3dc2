"""The stress harness at its short size. It forks, so it gets a process of its own."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the harness uses /proc and Linux's capabilities")

WARM = "commands that ran warm"
# The least that each part must have done for its silence to mean something.
LEAST = {
    "writers": {"acknowledged": 35, "acknowledged: dashboard": 5, "acknowledged: assistant": 5, WARM: 15},
    "kills": {"landed": 14, "landed in rotation": 2, WARM: 4},
    "faults": {"read-only: refused": 1, "size-limit: refused": 1, "clock-jump": 1, "lost-header: vault.header": 1},
    "model": {"commands": 20, "undos": 1, "redos": 1},
    "fuzz": {"reader: inputs": 4, "backup: inputs": 4},
}


@pytest.mark.parametrize("part", LEAST)
def test_no_promise_is_broken(part):
    command = [sys.executable, "-m", "eval.stress", part, "--short"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    counts = {name: int(count) for count, name in re.findall(r"(?m)^ +(\d+)  (.+)$", done.stdout)}
    assert all(counts.get(name, 0) >= least for name, least in LEAST[part].items()), done.stdout
