"""Commands that are to be cut short. Each is first run to its end, to learn the only two states that it may leave."""

import os
import shutil
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from aldus_cli import Aldus
from aldus_cli.store import migrations
from aldus_cli.store.database import Vault
from aldus_cli.store.files import create_private
from eval.stress import inspecting
from eval.stress.processes import Child, Failed, Outcome, Place, cheapen_passphrases, must

Command = tuple[object, ...]

SECRET = "marzipan"
_MAY_STAY = (
    "home/vault.copies/*.part*",  # until the next tick, backup or restore
    "home/.vault.header.*",  # until the header is next written
    "home/vault.copies/before-restore-*.db",  # a restore keeps it before it replaces anything
)


@dataclass(frozen=True)
class Scenario:
    kind: str
    place: Place
    start: str  # the saved disk that it starts from
    command: Command
    before: inspecting.Contents
    after: inspecting.Contents
    names: set[str]  # of the files before and after
    seconds: float

    def begin(self, before: Callable[[], None] = lambda: None) -> Child:
        return self.place.start(*self.command, before=before)

    def judge(self, *, acknowledged: bool) -> tuple[bool, list[str]]:
        """Whether the command took effect, and what is wrong."""
        try:
            return self.place.call(lambda: self._judge(acknowledged))
        except Failed as error:
            return False, [f"the vault cannot be looked into: {error}"]

    def _judge(self, acknowledged: bool) -> tuple[bool, list[str]]:
        place, start = self.place, self.place.root / self.start / "home"
        is_migrated = self.kind == "migration" and _version(place.home) == migrations.LATEST
        if wrong := list(inspecting.unsound(place.home)):
            return False, wrong
        found = inspecting.contents(place.home)
        is_rotated = inspecting.key_of(place.home) != inspecting.key_of(start)
        is_done = {"rotation": is_rotated, "migration": is_migrated}.get(self.kind, found == self.after)
        if found not in (self.before, self.after):
            wrong.append(f"half done: against the finished state, {inspecting.difference(found, self.after)}")
        elif acknowledged and not is_done:
            wrong.append("it was acknowledged, and is not there")
        if self.kind == "forget" and is_done:
            wrong += [f"the words are still in {name}" for name in inspecting.traces(SECRET, place.home, place.notes)]
        strays = inspecting.files(place.disk).keys() - self.names
        return is_done, wrong + [f"{name} is left" for name in strays if not any(fnmatch(name, p) for p in _MAY_STAY)]


def furnished(root: Path) -> Place:
    """With a mirror, a daily copy, a backup, and changes made since those."""
    place = Place(root).furnish()

    def live() -> None:
        cheapen_passphrases()
        must("capture", "--as", "thought", f"A shop that sells {SECRET}")
        for command in (("mirror", place.notes), ("tick",), ("backup", "old.aldus")):
            must(*command)
        must("capture", "Return the ladder on Saturday")
        must("edit", 1, "--minutes", 20)

    place.call(live)
    place.save("furnished")
    return place


def rehearse(place: Place, kind: str, rng: Random, number: int = 0) -> Scenario:
    """Odd numbers start with an acknowledged write that is only in the log, as an earlier kill leaves it."""
    start = f"{kind}-{number}"
    place.load("furnished")
    command = place.call(lambda: KINDS[kind](place, rng, number))
    if number % 2 and kind != "migration":
        Child(place.env, _write_and_die).wait()
    place.save(start)
    names = set(inspecting.files(place.disk))
    before = place.call(lambda: _settled(place))
    place.load(start)
    began = time.monotonic()
    outcome = place.run(*command)
    seconds = time.monotonic() - began
    after = place.call(lambda: _settled(place))
    if outcome.code or (before == after) != (kind in _KEEPING_THE_ROWS):
        raise Failed(f"{kind} does not do its work even when it is left alone: {outcome}")
    return Scenario(kind, place, start, command, before, after, names | set(inspecting.files(place.disk)), seconds)


def is_clear(outcome: Outcome, codes: tuple[int, ...], *signs: str) -> bool:
    """Whether it failed with one of these codes, and with a last line that has one of these signs of the cause."""
    last = outcome.err.strip().rpartition("\n")[2]
    return outcome.code in codes and last.startswith("aldus: ") and any(sign in last for sign in signs)


def _settled(place: Place) -> inspecting.Contents:
    must("log")
    return inspecting.contents(place.home)


def _write_and_die() -> None:
    aldus = Aldus.open()
    aldus.capture("Oil the gate")
    os._exit(0)


def _version(home: Path) -> int:
    with inspecting.opened(home) as vault:
        return migrations.version(vault)


def _capture(place: Place, rng: Random, number: int) -> Command:
    more = ("Call Ana tomorrow at 4pm +garden", "I never fly on Mondays", "We decided to use Redis", "Buy ink #shop")
    return "capture", ". ".join(rng.sample(more, rng.randint(2, 4)))


def _done(place: Place, rng: Random, number: int) -> Command:
    must("start", 1)
    return "done", *rng.sample((1, 2, 3), 3)


def _import(place: Place, rng: Random, number: int) -> Command:
    file = place.root / f"tasks-{number}"
    if number % 4 < 2:
        lines = (f"Plant row {row} +bed{row % 3} @out due:2026-04-{rng.randint(10, 30)}\n" for row in range(25))
        file.write_text("".join(lines))
        return "import", file, "--format", "todotxt"
    with TemporaryDirectory() as home, Aldus.open(home) as other:
        for row in range(10):
            other.capture(f"Paint fence {row} +yard #out by Friday", kind="commitment")
        other.exchange.export_file(file, "json", force=True)
    return "import", file


def _migration(place: Place, rng: Random, number: int) -> Command:
    """The same rows, as far as an earlier schema has room for them."""
    version = rng.randrange(migrations.BASELINE, migrations.LATEST)
    must("mirror", "--stop")
    shutil.rmtree(place.home / "vault.copies")
    create_private(older := place.home / "older")
    with inspecting.opened(place.home) as present, closing(Vault(older, inspecting.key_of(place.home))) as vault:
        migrations.apply(vault, version)
        vault.run("PRAGMA foreign_keys = OFF")
        with vault.transaction():
            for table in inspecting.TABLES:
                _copy_rows(present, vault, table)
        # The search index is not copied, so it must not be marked as built.
        vault.run("DELETE FROM state")
        vault.run("PRAGMA journal_mode = WAL")
    older.replace(place.home / "vault.db")
    return ("log",)


def _copy_rows(source: Vault, target: Vault, table: str) -> None:
    columns = [f'"{row["name"]}"' for row in target.rows("SELECT name FROM pragma_table_info(?)", [table])]
    rows = source.rows(f'SELECT {", ".join(columns)} FROM "{table}"') if columns else []
    for row in rows:
        target.run(f'INSERT OR REPLACE INTO "{table}" VALUES ({", ".join("?" * len(row))})', list(row.values()))


def _forget(place: Place, rng: Random, number: int) -> Command:
    [found] = must("search", SECRET, "--json")
    action = must("forget", found["id"], "--json")["id"]
    must("approve", action)
    return "approve", action


def _restore(place: Place, rng: Random, number: int) -> Command:
    copy = next(place.home.glob("vault.copies/daily-*.db"))
    return "restore", place.root / "old.aldus" if number % 4 < 2 else copy, "--yes"


KINDS: dict[str, Callable[[Place, Random, int], Command]] = {
    "capture": _capture,
    "done": _done,
    "import": _import,
    "migration": _migration,
    "forget": _forget,
    "restore": _restore,
    "rotation": lambda *_: ("key", "rotate"),
}
_KEEPING_THE_ROWS = ("migration", "rotation")
