"""Spoilt inputs for each parser. Each must end in a result or an error of ours, and leave a vault that can be read."""

import resource
import signal
import tempfile
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from eval.stress import targets
from eval.stress.processes import Child, Failed, Place, here, must
from eval.stress.report import Report

CPU_SECONDS, MEMORY_BYTES = 5.0, 512 * 2**20  # for one input; the memory is on top of what is already mapped
READERS = ("list --all", "today", "export")
OTHER_READERS = (
    *("log", "week", "review", "inbox", "memory list", "context", "search dana", "learn", "project list", "now"),
    *("approve --all", "autonomy", "streams", "habits", "doctor"),
    *(f"export --format {name}" for name in ("ical", "taskwarrior", "todotxt", "zip")),
)
# These may be refused, as the vault may have no such record.
USES = ("show 1", "done 1", "done 2", "skip 2", "start 3", "snooze 1 friday", "undo", "redo", "capture Buy ink")


class TooSlow(BaseException):
    pass


def stress(root: Path, report: Report) -> None:
    place = Place(root).furnish()
    place.call(lambda: targets.prepare(place))
    for name in report.among(targets.TARGETS):
        target = targets.TARGETS[name]
        fuzz(place, report, name, target, min(4, 2 * target.per_vault) if report.short else target.inputs)


def fuzz(place: Place, report: Report, name: str, target: targets.Target, inputs: int) -> None:
    def work() -> tuple[Counter[str], dict[str, str]]:
        _cap(inputs)
        counts, found = Counter[str](), dict[str, str]()
        for first in range(0, inputs, target.per_vault):
            numbers = range(first, min(inputs, first + target.per_vault))
            for finding, given in _batch(place, target, [report.random(name, n) for n in numbers], counts):
                if finding not in found:
                    found[finding] = _keep(name, given)
        return counts, found

    outcome = Child(place.env, work).wait()
    counts, found = outcome.value or ({}, {f"the process died: {outcome}": "not kept"})
    report.counts.update({f"{name}: {what}": count for what, count in counts.items()})
    report.add(name, (f"{finding} (input: {kept})" for finding, kept in found.items()))


def _batch(
    place: Place, target: targets.Target, rngs: list[Random], counts: Counter[str]
) -> Iterator[tuple[str, list[bytes]]]:
    place.load("furnished")
    given, codes = [target.make(rng, place.root) for rng in rngs], []
    for rng, data in zip(rngs, given, strict=True):
        counts["inputs"] += 1
        if finding := _attempt(lambda rng=rng, data=data: codes.append(target.feed(rng, place, data))):
            yield finding, [data]
    counts["taken whole"] += codes.count(0)
    if (place.home / "vault.db").exists():
        for reader in (*rngs[0].sample(USES, 2), *READERS, *rngs[0].sample(OTHER_READERS, 2)):
            if finding := _attempt(lambda reader=reader: _read(reader)):
                yield f"afterwards, `{reader}`: {finding}", given
                return
        if finding := _attempt(_take_own_export):
            yield f"afterwards, its own export: {finding}", given


def _take_own_export() -> None:
    """The checks on an export must not be so strict that they refuse a vault that Aldus itself has made."""
    must("export", "-o", "own.json", "--force")
    must("import", "own.json", "--dry-run")


def _read(command: str) -> None:
    outcome = here(*command.split())
    if outcome.code and not (command in USES and outcome.code == 1):
        raise Failed(str(outcome))


def _attempt(work: Callable[[], object]) -> str | None:
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        work()
    except Failed as error:
        return str(error)
    except (Exception, TooSlow) as error:  # noqa: BLE001 (any of them is a finding)
        ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "aldus_cli" in frame.filename]
        where = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in ours[:-4:-1])
        return f"{type(error).__name__} at {where}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def _cap(inputs: int) -> None:
    def too_slow(*_: object) -> None:
        raise TooSlow

    signal.signal(signal.SIGPROF, too_slow)
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + MEMORY_BYTES,) * 2)
    # For a loop in C, which no handler interrupts.
    resource.setrlimit(resource.RLIMIT_CPU, (60 + inputs,) * 2)


def _keep(name: str, given: list[bytes]) -> str:
    """Outside the scratch folder, which is about to go."""
    folder = Path(tempfile.mkdtemp(prefix=f"aldus-finding-{name}-"))
    for number, data in enumerate(given):
        (folder / str(number)).write_bytes(data)
    return str(folder)
