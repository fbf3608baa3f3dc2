"""Damaged files. A command must give the right answer or name the damage, and the remedy in the docs must work."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from eval.stress import inspecting, scenarios
from eval.stress.processes import Place, here, must
from eval.stress.report import Report

ROUNDS = {"flipped-byte": 100, "cut-off": 30, "lost-header": 6}
_PAGE = 4096
_READS = (("list", "--all"), ("show", 1), ("search", "dana"), ("log",), ("memory",), ("export", "--format", "csv"))
_WRITES = (("note", 1, "And the key"), ("tick",), ("backup", "new.aldus", "--force"), ("key", "rotate"))
_SIGNS = ("damaged", "is empty", "is missing", "key")


def run(name: str, place: Place, report: Report) -> None:
    place.load("furnished")
    answers, code = place.call(lambda: ([must(*read) for read in _READS], must("key", "recovery", "--json")["code"]))
    for number in range(1 if report.short else ROUNDS[name]):
        place.load("furnished")
        rng = report.random(name, number)
        path = DAMAGES[name](place.home, rng)
        wrong = place.call(lambda path=path, rng=rng: list(_live_with(place, path, rng, answers, code)))
        report.counts[f"{name}: {path.name}"] += 1
        report.add(f"{name} {number}, {path.name}", wrong)


def _live_with(place: Place, path: Path, rng: Random, answers: list[str], code: str) -> Iterator[str]:
    spoilt = inspecting.files(place.home)
    if (outcome := here("doctor")).code not in (3, 4):
        yield f"doctor does not see it: {outcome}"
    failures, now = 0, spoilt
    for command, answer in (*zip(_READS, answers, strict=True), (rng.choice(_WRITES), None)):
        if (outcome := here(*command)).code:
            failures += 1
            if not scenarios.is_clear(outcome, (3, 4), *_SIGNS):
                yield f"`{command[0]}` does not name the cause: {outcome}"
        elif answer not in (None, outcome.out):
            yield f"`{command[0]}` gives a wrong answer"
        # A tick is several jobs, and may have finished one before it meets the damage.
        now = now if command == ("tick",) else inspecting.files(place.home)
    if failures > len(_READS) and (changed := [name for name, data in spoilt.items() if now.get(name) != data]):
        yield from (f"{name} was changed by commands that all failed" for name in changed)
    yield from _remedy(place, path, rng, code, answers)


def _remedy(place: Place, path: Path, rng: Random, code: str, answers: list[str]) -> Iterator[str]:
    if path.name == "vault.db":
        source = rng.choice((place.root / "old.aldus", next(place.home.glob("vault.copies/daily-*.db"))))
        outcome, wanted = here("restore", source, "--yes"), "Send Dana the contract"
    else:
        outcome, wanted = here("key", "recover", code), answers[0]
    if outcome.code or wanted not in here(*_READS[0]).out:
        yield f"the remedy does not bring the records back: {outcome}"
    yield from inspecting.unsound(place.home)


def _flip(home: Path, rng: Random) -> Path:
    path = home / rng.choice(["vault.db"] * 8 + ["vault.header", "vault.key"])
    data = bytearray(path.read_bytes())
    # Not a newline or a space, and not bit 5: white space and a hex digit's case mean nothing.
    at = rng.choice([at for at, byte in enumerate(data) if path.name == "vault.db" or byte not in b" \n"])
    data[at] ^= 1 << rng.choice((0, 1, 2, 3, 4, 6, 7))
    path.write_bytes(data)
    return path


def _cut(home: Path, rng: Random) -> Path:
    data = (path := home / "vault.db").read_bytes()
    ends = (0, rng.randrange(_PAGE), rng.randrange(len(data)), rng.randrange(0, len(data), _PAGE))
    path.write_bytes(data[: rng.choice((*ends, len(data) - _PAGE, len(data) - 1))])
    return path


def _lose(home: Path, rng: Random) -> Path:
    path = home / "vault.header"
    path.unlink() if rng.random() < 0.5 else path.write_bytes(b"")
    return path


DAMAGES: dict[str, Callable[[Path, Random], Path]] = {"flipped-byte": _flip, "cut-off": _cut, "lost-header": _lose}
