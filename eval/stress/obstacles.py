"""A disk that takes no more. The command must succeed or say why not, and leave the vault as before or as after."""

import ctypes
import resource
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from random import Random
from typing import NamedTuple

from eval.stress import scenarios
from eval.stress.processes import Failed, Outcome, Place
from eval.stress.report import Report
from eval.stress.scenarios import Scenario

Prepare = Callable[[], None]  # run in the command's process

ROUNDS = 8
# What a failure must say when its change was made all the same.
_MADE_ANYWAY = ("is saved", "next command")
_CAPABILITIES_V3 = 0x20080522


class Obstacle(NamedTuple):
    put: Callable[[Place, Random], AbstractContextManager[Prepare]]
    signs: tuple[str, ...]


def run(name: str, place: Place, report: Report) -> None:
    kinds = [report.random(name).choice(list(scenarios.KINDS))] if report.short else scenarios.KINDS
    with _small_disk(place) if name == "full-disk" else _own_disk() as is_ready:
        if not is_ready:
            report.counts[f"{name}: skipped, as a tmpfs cannot be mounted"] += 1
            return
        for kind in kinds:
            for variant in range(1 if report.short else 2):
                scenario = scenarios.rehearse(place, kind, report.random(name, kind, variant), variant)
                for number in range(2 if report.short else ROUNDS):
                    _meet(name, scenario, report, report.random(name, kind, variant, number))


def _meet(name: str, scenario: Scenario, report: Report, rng: Random) -> None:
    scenario.place.load(scenario.start)
    with OBSTACLES[name].put(scenario.place, rng) as prepare:
        outcome = scenario.begin(prepare).wait()
    is_done, wrong = scenario.judge(acknowledged=not outcome.code)
    report.counts[f"{name}: {'refused' if outcome.code else 'went through'}"] += 1
    report.add(f"{name}, {scenario.start}", [*wrong, *_unclear(outcome, OBSTACLES[name].signs, is_done=is_done)])


def _unclear(outcome: Outcome, signs: tuple[str, ...], *, is_done: bool) -> Iterator[str]:
    if outcome.code and not scenarios.is_clear(outcome, (1,), *signs):
        yield f"the cause is not named: {outcome}"
    elif outcome.code and is_done and not any(sign in outcome.err for sign in _MADE_ANYWAY):
        yield f"it took effect, and said only that it failed: {outcome}"


@contextmanager
def _own_disk() -> Iterator[bool]:
    yield True


@contextmanager
def _small_disk(place: Place) -> Iterator[bool]:
    command = ["mount", "-t", "tmpfs", "-o", "size=8m,mode=700", "tmpfs", str(place.disk)]
    if not shutil.which("mount") or subprocess.run(command, capture_output=True, check=False).returncode:
        yield False
        return
    try:
        yield True
    finally:
        subprocess.run(["umount", str(place.disk)], check=True)


def _room(rng: Random) -> int:
    return int(2 ** rng.uniform(12, 20.5))


@contextmanager
def _filled(place: Place, rng: Random) -> Iterator[Prepare]:
    filler = place.disk / "filler"
    filler.write_bytes(bytes(shutil.disk_usage(place.disk).free - (_room(rng) if rng.random() < 0.9 else 0)))
    yield lambda: None
    filler.unlink()


@contextmanager
def _limited(place: Place, rng: Random) -> Iterator[Prepare]:
    most = _room(rng)
    yield lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))


@contextmanager
def _read_only(place: Place, rng: Random) -> Iterator[Prepare]:
    inside = sorted(place.home.rglob("*"))
    some = [path for path in (place.home, *inside) if rng.random() < 0.5]
    for path in rng.choice(([place.home], [place.home, *inside], inside, some)):
        path.chmod(path.stat().st_mode & 0o500)
    yield _give_up_capabilities
    for path in (place.home, *place.home.rglob("*")):
        path.chmod(path.stat().st_mode | 0o200)


def _give_up_capabilities() -> None:
    """Modes then bind root too. Another uid would do as well, but might not be able to read Python's own files."""
    if ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(_CAPABILITIES_V3, 0), (ctypes.c_uint32 * 6)()):
        raise Failed("capabilities cannot be given up")


OBSTACLES = {
    "full-disk": Obstacle(_filled, ("is full",)),
    "size-limit": Obstacle(_limited, ("File too large", "disk")),
    "read-only": Obstacle(_read_only, ("Permission denied", "permissions")),
}
