"""Type texts into lives that have things in them, and count right, asked and wrong. corpus/README.md has the format."""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

from aldus_cli.store.changes import DryRun
from aldus_cli.text.words import has_han
from eval.harness import Bench, bench
from eval.labels import CORPUS

Json = dict[str, Any]

SETS = CORPUS / "situations"
VERDICTS = ("right", "asked", "wrong")
_DATED = {
    "deadline": ("deadline",),
    "start": ("window_start",),
    "end": ("window_end",),
    "when": ("deadline", "window_start", "follow_up"),
    "follow_up": ("follow_up",),
    "snoozed_until": ("snoozed_until",),
}
_STANDING = ("state", "deadline", "window_start", "window_end")
_MOST_PAIRED = 7  # every pairing of records and patterns is tried


class Scene(NamedTuple):
    """A life as it stands, with the rows that are each typed into it alone."""

    now: str
    given: list[Json]
    events: list[list[Any]]
    rows: list[Json]


class Outcome(NamedTuple):
    row: Json
    verdict: str
    faults: list[str]
    harmed: bool  # it closed or moved earlier work wrongly
    receipt: Json


def scenes(path: Path) -> Iterator[Scene]:
    scene = None
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if "now" in row:
            yield from [scene] if scene and scene.rows else []
            stays = scene if scene and not row.keys() & {"given", "say"} else Scene("", [], [], [])
            scene = Scene(row["now"], row.get("given", stays.given), row.get("events", stays.events), [])
        if scene and "say" in row:
            scene.rows.append(row)
    yield from [scene] if scene and scene.rows else []


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def says(text: str | None, words: str) -> bool:
    return words.casefold() in (text or "").casefold()


class Stage:
    """A vault that holds a scene. Whatever a row does to it is rolled back."""

    def __init__(self, opened: Bench, scene: Scene, folder: str) -> None:
        self.bench, self.aldus, self.scene = opened, opened.aldus, scene
        opened.set_clock(scene.now)
        if scene.events:
            self.aldus.calendars.add(str(_calendar(scene.events, Path(folder) / "life.ics")))
        self.given = {number: self.view(number) for number in [self._give(dict(one)) for one in scene.given]}
        self._usual: dict[str, int] = {}

    def _give(self, fields: Json) -> int:
        title, person = fields.pop("title"), fields.pop("waiting_on", None)
        number = self.aldus.capture(title, kind="commitment", literal=True).commitments[0].id or 0
        if fields:
            self.aldus.records.edit(number, **fields)
        if person:
            self.aldus.deferring.wait(number, on=person)
        return number

    @contextmanager
    def trial(self) -> Iterator[None]:
        with suppress(DryRun), self.aldus._ws.vault.transaction():
            yield
            raise DryRun
        self.bench.set_clock(self.scene.now)

    def view(self, number: int) -> Json:
        found = self.aldus.records.get(number).to_dict()
        return found | {"state": found["status"] if found["status"] in ("completed", "cancelled") else "open"}

    def play(self, row: Json) -> Outcome:
        days = sorted((day, key) for key in ("off", "less", "usual") for day in row.get(key, ()))
        for day in {day for day, _ in days} - self._usual.keys():
            with self.trial():
                self._usual[day] = self._capacity(day)
        with self.trial():
            receipt = self.aldus.capture(row["say"]).to_dict()
            changed, harmed = self._of_given(row.get("changed", ()))
            faults = [*self._of_new(receipt, row.get("new", ())), *changed, *_of_the_rest(row, receipt)]
            for day, key in days:
                left, usual = self._capacity(day), self._usual[day]
                if not (left == 0 if key == "off" else left < usual if key == "less" else left == usual):
                    faults.append(f"{day} is not {key}")
        asks = bool(receipt["questions"])
        verdict = "asked" if asks and not harmed else "wrong" if faults or asks else "right"
        return Outcome(row, verdict, faults, harmed, receipt)

    def _capacity(self, day: str) -> int:
        self.bench.set_clock(max(self.scene.now, f"{day}T05:00"))
        return self.aldus.today().capacity_minutes

    def _of_new(self, receipt: Json, patterns: list[Json]) -> list[str]:
        made = [self.view(one["id"]) for one in receipt["commitments"]]
        required = {place for place, pattern in enumerate(patterns) if not pattern.get("optional")}
        if not len(required) <= len(made) <= len(patterns):
            return [f"{len(made)} new"]
        off = [[self._off(one, pattern) for pattern in patterns] for one in made]
        places = range(len(patterns))
        pairings = permutations(places, len(made)) if len(patterns) <= _MOST_PAIRED else [tuple(places)[: len(made)]]
        tried = (
            [key for own, place in zip(off, pairing, strict=True) for key in own[place]]
            for pairing in pairings
            if required <= set(pairing)
        )
        return min(tried, key=len, default=["order"])

    def _of_given(self, patterns: Iterable[Json]) -> tuple[list[str], bool]:
        faults, harmed = [], False
        for number, old in self.given.items():
            new = self.view(number)
            # The day that slipped work is carried to is worked out on reading, and gives way to time away.
            is_carried = old["carried_from"] and new["carried_from"] == old["carried_from"]
            has_moved = any(new[name] != old[name] for name in _STANDING[: 2 if is_carried else None])
            pattern = next((one for one in patterns if self._holds(old, "has", one["has"])), None)
            off = self._off(new, pattern) if pattern else ["changed"] if has_moved else []
            faults += [f"{old['title']}: {key}" for key in off]
            harmed = harmed or (has_moved and bool(off))
        return faults, harmed

    def _off(self, record: Json, pattern: Json) -> list[str]:
        return [key for key, want in pattern.items() if key != "optional" and not self._holds(record, key, want)]

    def _holds(self, record: Json, key: str, want: Any) -> bool:
        if key in _DATED:
            return _falls_on(record, key, want)
        if key in ("has", "lacks"):
            return all(says(record["title"], words) == (key == "has") for words in listed(want))
        if key in ("parent", "blocked_by"):
            titles = [self.view(other)["title"] for other in listed(record[key] or [])]
            return any(says(title, words) for title in titles for words in listed(want))
        match key:
            case "waiting_on":
                return any(says(record[key], name) if name else not record[key] for name in listed(want))
            case "repeats":
                return bool(record["repeat"]) == want
            case "reminds":
                return any(at.startswith(tuple(listed(want))) for at in record.get("reminders", ()))
            case "note":
                return any(says(text, words) for text in self._attached(record["id"]) for words in listed(want))
            case "then":
                return self._goes_on(record, want)
        return record["state" if key == "status" else key] in listed(want)

    def _attached(self, number: int) -> list[str]:
        steps = (one.to_dict() for one in self.aldus.records.find(all=True))
        notes = [note.text for note in self.aldus.records.show(number).notes]
        return notes + [one["title"] for one in steps if one.get("parent") == number]

    def _goes_on(self, record: Json, days: list[Any]) -> bool:
        found: list[bool] = []
        with self.trial():
            current: Json | None = record
            for day in days:
                later = self.aldus.work.skip(current["id"])[1:] if current and current["repeat"] else []
                current = later[0].to_dict() if later else None
                found.append(_falls_on(current, "when", day) if current else day is None)
        return all(found)


def _falls_on(record: Json, key: str, want: Any) -> bool:
    held = [record[name] for name in _DATED[key] if record[name]]
    return any(any(when.startswith(one) for when in held) if one else not held for one in listed(want))


def _of_the_rest(row: Json, receipt: Json) -> Iterator[str]:
    if len(receipt["decisions"]) != row.get("decisions", 0):
        yield "decisions"
    if row.get("memory", False) not in ("any", any(one["state"] == "active" for one in receipt["memories"])):
        yield "memory"
    if "answer" in row:
        answer = receipt.get("answer") and json.dumps(receipt["answer"], ensure_ascii=False)
        is_whole = answer and all(says(answer, words) for words in row["answer"])
        if not is_whole or receipt["thoughts"] or any(says(answer, words) for words in row.get("answer_lacks", ())):
            yield "answer"


def _calendar(events: list[list[Any]], path: Path) -> Path:
    import icalendar

    calendar = icalendar.Calendar.new()
    for title, start, minutes in events:
        begins = datetime.fromisoformat(start)
        calendar.add_component(
            icalendar.Event.new(summary=title, start=begins, end=begins + timedelta(minutes=minutes))
        )
    path.write_bytes(calendar.to_ical())
    return path


@contextmanager
def staged(scene: Scene) -> Iterator[Stage]:
    with bench() as opened, tempfile.TemporaryDirectory() as folder:
        yield Stage(opened, scene, folder)


def play(scene: Scene) -> list[Outcome]:
    with staged(scene) as stage:
        return [stage.play(row) for row in scene.rows]


def files(names: Iterable[str]) -> list[Path]:
    """Each name is a file, or a folder of corpus/situations."""
    return [path for name in names for path in ([Path(name)] if "." in name else sorted((SETS / name).glob("*.jsonl")))]


def _told(outcome: Outcome) -> str:
    shown = "kind deadline window_start window_end minutes repeat waiting_on follow_up".split()
    filed = [
        " ".join([f"{name[:-1]} {one.get('title') or one['text']!r}", *(f"{k}={one[k]}" for k in shown if one.get(k))])
        for name in ("commitments", "updated", "thoughts", "decisions", "memories", "questions")
        for one in outcome.receipt[name]
    ]
    wanted = {key: value for key, value in outcome.row.items() if key not in ("say", "topic", "now", "given", "events")}
    verdict = "HARMED" if outcome.harmed else outcome.verdict
    expected = json.dumps(wanted, ensure_ascii=False).replace('"', "")
    return f"{verdict} {outcome.row['say']!r} {outcome.faults}\n  got {'; '.join(filed)}\n  due {expected}"


def _shares(tally: Counter[str]) -> str:
    total = sum(tally[verdict] for verdict in VERDICTS)
    shares = "".join(f"{tally[verdict] / total:7.1%} {verdict}" for verdict in VERDICTS)
    return f"{total:5}{shares}{tally['harmed']:4} harmed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", help="files, or folders of corpus/situations such as tune")
    parser.add_argument("--topic", help="only these, with commas between")
    parser.add_argument("--misses", action="store_true", help="print each row that is not right")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    found = [scene for path in files(options.sets) for scene in scenes(path)]
    if options.topic:
        topics = options.topic.split(",")
        found = [scene._replace(rows=[row for row in scene.rows if row["topic"] in topics]) for scene in found]
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    with ProcessPoolExecutor(options.jobs) as pool:
        for outcome in (one for played in pool.map(play, [one for one in found if one.rows]) for one in played):
            language = "(Chinese)" if has_han(outcome.row["say"]) else "(English)"
            for name in (outcome.row["topic"], language, "(all)"):
                tallies[name].update([outcome.verdict, *["harmed"] * outcome.harmed])
            if options.misses and outcome.verdict != "right":
                print(_told(outcome))
    for name in sorted(tallies, key=lambda name: (name[0] == "(", name == "(all)", name)):
        print(f"{name:12}{_shares(tallies[name])}")


if __name__ == "__main__":
    main()
