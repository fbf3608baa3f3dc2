"""The parsers that we wrote: for each, how to make an input and how a user would hand it over."""

import hashlib
import json
import shutil
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from eval.stress import mutation
from eval.stress.processes import Failed, Place, cheapen_passphrases, here, must

ROOT = Path(__file__).parents[2]
FILES = ROOT / "tests/features/formats/files"
FORMATS = {"taskwarrior": "tasks.json", "todotxt": "todo.txt", "todoist": "Allotment*.csv", "csv": "sheet.csv"}
FORMATS |= {"markdown": "list.md", "ical": "todos.ics"}
TIMES = (
    "next friday 3pm|in 2 weeks|2026-04-01 14:30|the 3rd of May 2027|from 9 to 11 tomorrow|end of Q3"
    "|every 2 weeks on monday until 2026-12-31|every 3rd friday|every 5 days after completion|every day for 10 days"
    "|2 days before Easter|1h30|90 minutes|week 12|5pm UTC+2|3/4/27|下周三下午3点|每2周一次|3天后|2027年5月1日|每月15号"
).split("|")
FILTERS = "+atlas|tag:work|#work|status:completed|from:monday|to:2026-04-01|on:tomorrow|due:in 3 days|Dana".split("|")
PROSE = (
    "---\ntitle: Kickoff\ndate: 2026-03-02\n---\n# Kickoff 2026-03-02\n\n## Decisions\n- We decided to ship on 3 May "
    "because of the fair.\n  1. Dana is our lawyer.\n\n> I prefer tea.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
    "```\ncode\n```\n- [ ] Send [the deck](deck.md) in 2 days\n<!-- aside -->\n",
    "User: I never fly on Mondays. Remind me to call Ana in 3 days.\nAssistant: We decided to use Redis.\nUser: Yes.\n",
)
CHAT = [
    {"role": "user", "content": "I live in Lyon. We decided to use Rust.", "timestamp": "2026-03-01T10:00:00Z"},
    {"type": "assistant", "message": {"role": "assistant", "content": [{"type": "text", "text": "Noted."}]}},
]


class Target(NamedTuple):
    make: Callable[[Random, Path], bytes]  # from the folder of samples
    feed: Callable[[Random, Place, bytes], int]  # returns the exit code
    inputs: int
    per_vault: int = 1


def prepare(place: Place) -> None:
    """Writes the samples that only Aldus can make. Run it in a fork of a furnished place."""
    cheapen_passphrases()
    place.save("furnished")
    must("mirror", place.notes)
    place.save("mirrored")
    (place.root / "minutes.md").write_text(PROSE[0])
    for command in (
        ("backup", "sample.aldus"),
        ("learn", "minutes.md"),
        ("forget", "7"),
        ("edit", "1", "--minutes", "30", "--window", "tomorrow"),
        ("undo",),
        ("export", "-o", "sample.json"),
        ("export", "-o", "sample.zip"),
        ("key", "move", "passphrase"),
    ):
        must(*command)
    shutil.copy(place.home / "vault.header", place.root / "wrapped.header")


@cache
def _sentences() -> list[str]:
    files = sorted((ROOT / "eval/corpus/train").glob("*.txt"))
    return [line.split("\t")[-1] for file in files for line in file.read_text().splitlines()[::20] if line]


def _text(rng: Random, samples: list[str]) -> bytes:
    return mutation.of_text(rng, rng.choice(samples), samples).encode(errors="replace")


def _file(rng: Random, samples: list[str]) -> bytes:
    data = _text(rng, samples)
    return mutation.of_bytes(rng, data) if data and rng.random() < 0.1 else data


def _code(*args: object) -> int:
    """It is a fault too when the reader raises and capture covers for it, or when only the schema stops a value."""
    outcome = here(*args)
    is_caught = "The vault refused this change" in outcome.err and "The export is damaged" not in outcome.err
    if is_caught or "The text could not be read" in outcome.err:
        raise Failed(str(outcome))
    return outcome.code


def _argument(data: bytes) -> str:
    return data.decode(errors="surrogateescape").replace("\x00", "")


def _sentence(rng: Random, _: Path) -> bytes:
    return _text(rng, [f"{rng.choice(_sentences())} {rng.choice(('', *TIMES))}" for _ in range(3)])


def _date(rng: Random, place: Place, data: bytes) -> int:
    flag = rng.choice(("--deadline", "--window", "--repeat", "--minutes"))
    return _code("edit", rng.choice("13"), f"{flag}={_argument(data)}")


def _foreign(name: str, rng: Random, _: Path) -> bytes:
    text = next(FILES.glob(FORMATS[name])).read_text()
    if name == "taskwarrior" and rng.random() < 0.7:
        return json.dumps(mutation.of_json(rng, json.loads(text))).encode()
    return _file(rng, [text])


def _own(rng: Random, samples: Path) -> bytes:
    if rng.random() < 0.05:
        return mutation.of_bytes(rng, (samples / rng.choice(("sample.json", "sample.zip"))).read_bytes())
    export = json.loads((samples / "sample.json").read_text())
    return json.dumps(mutation.of_json(rng, {key: export[key] for key in ("version", "schema", "tables")})).encode()


def _import(name: str, rng: Random, place: Place, data: bytes) -> int:
    if name == "json" and rng.random() < 0.6:
        shutil.rmtree(place.home)
    (place.root / "input").write_bytes(data)
    return _code("import", "input", *(("--format", name) if rng.random() < 0.8 else ()))


def _notes(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.md"))


def _note(rng: Random, samples: Path) -> bytes:
    texts = [path.read_text() for path in _notes(samples / "mirrored/notes")]
    return _file(rng, [text for text in texts if "\nid: " in text])


def _mirror(rng: Random, place: Place, data: bytes) -> int:
    place.load("mirrored")
    nearest = max(_notes(place.notes), key=lambda path: len(set(path.read_bytes().split()) & set(data.split())))
    (nearest if rng.random() < 0.8 else nearest.with_name("new.md")).write_bytes(data)
    return max(_code("mirror"), _code("mirror"))


def _document(rng: Random, _: Path) -> bytes:
    if rng.random() < 0.3:
        return "\n".join(map(json.dumps, mutation.of_json(rng, CHAT))).encode()
    return _file(rng, [*PROSE, json.dumps(CHAT)])


def _learn(rng: Random, place: Place, data: bytes) -> int:
    (place.root / "input").write_bytes(data)
    return _code("learn", "input", "--commitments")


def _header(rng: Random, samples: Path) -> bytes:
    data = (samples / rng.choice(("furnished/home/vault.header", "wrapped.header"))).read_bytes()
    if rng.random() < 0.2:
        return mutation.of_bytes(rng, data)
    # With a checksum that fits, or nothing behind the checksum would be reached.
    fields = mutation.of_json(rng, {key: value for key, value in json.loads(data).items() if key != "checksum"})
    checksum = hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()
    return json.dumps(fields | {"checksum": checksum}).encode()


def _open(rng: Random, place: Place, data: bytes) -> int:
    path = place.home / "vault.header"
    whole = path.read_bytes()
    path.write_bytes(data)
    code = _code("list")
    _code(*rng.choice((("doctor",), ("key",), ("capture", "Buy ink"))))
    path.write_bytes(whole)
    return code


def _backup(rng: Random, samples: Path) -> bytes:
    data = (samples / "sample.aldus").read_bytes()
    if rng.random() < 0.3:
        return mutation.of_bytes(rng, data)
    first, fields, _, rest = data.split(b"\n", 3)
    lines = b"%s\n%s\n" % (first, json.dumps(mutation.of_json(rng, json.loads(fields))).encode())
    return b"%s%s\n%s" % (lines, hashlib.sha256(lines).hexdigest().encode(), rest)


def _restore(rng: Random, place: Place, data: bytes) -> int:
    (place.root / "input").write_bytes(data)
    return _code("restore", "input", "--yes")


TARGETS = {
    "reader": Target(_sentence, lambda rng, place, data: _code("capture", "--", _argument(data)), 1000, 10),
    "dates": Target(lambda rng, _: _text(rng, TIMES), _date, 1000, 10),
    "filters": Target(
        lambda rng, _: _text(rng, FILTERS), lambda rng, place, data: _code("list", "--", _argument(data)), 500, 50
    ),
    **{name: Target(partial(_foreign, name), partial(_import, name), 300, 5) for name in FORMATS},
    "json": Target(_own, partial(_import, "json"), 500),
    "mirror": Target(_note, _mirror, 200),
    "learn": Target(_document, _learn, 300, 5),
    "header": Target(_header, _open, 300, 5),
    "backup": Target(_backup, _restore, 300, 20),
}
