"""Eight writers on one vault at once. Afterwards the vault must hold exactly what each was told."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

from eval.stress import hands, inspecting
from eval.stress.hands import Ledger
from eval.stress.processes import Child, Place, must
from eval.stress.report import Report

OPERATIONS = 2000
WRITERS = (*[hands.commands] * 4, hands.ticks, hands.dashboard, *[hands.assistant] * 2)


def stress(root: Path, report: Report) -> None:
    place = Place(root).furnish()
    writers = WRITERS[:-1] if report.short else WRITERS
    each = 5 if report.short else OPERATIONS // len(writers)
    children = [
        Child(place.env, partial(writer, place, report.random(number), each)) for number, writer in enumerate(writers)
    ]
    ledgers: list[Ledger] = []
    for writer, child in zip(writers, children, strict=True):
        if (outcome := child.wait()).code:
            report.add(writer.__name__, [f"the process died: {outcome}"])
            continue
        ledgers.append(ledger := outcome.value)
        report.counts.update({f"acknowledged: {writer.__name__}": ledger.acknowledged, "refused": len(ledger.refused)})
        report.counts.update({"acknowledged": ledger.acknowledged, "ids given": len(ledger.made + ledger.actions)})
        report.add(f"{writer.__name__} was refused", ledger.refused)
    report.add("afterwards", place.call(lambda: [*inspecting.unsound(place.home), *_untrue(place, ledgers)]))
    report.counts["times that the next id went to another writer"] = _turns(ledgers)


def _untrue(place: Place, ledgers: list[Ledger]) -> Iterator[str]:
    export = must("export", "--json")
    tables, found = export["tables"], {one["id"]: one for one in export["commitments"]}
    given = Counter(number for ledger in ledgers for number in (*(n for n, _ in ledger.made), *ledger.actions))
    yield from (f"id {number} was given {times} times" for number, times in given.items() if times > 1)
    titles = Counter(one["title"] for one in found.values())
    for number, told in (made for ledger in ledgers for made in ledger.made):
        one = found.get(number)
        kept = one and {"title": one["title"], "minutes": one["minutes"], "closed": one["status"] == "completed"}
        if kept != told or titles[told["title"]] != 1:
            yield f"{number} should be there once as {told}, and is there {titles[told['title']]} times as {kept}"
    sent = place.reminders.read_text().splitlines() if place.reminders.exists() else []
    for what, there in (
        ("notes", [row["text"] for row in tables["note"]]),
        ("tags", found[hands.SHARED]["tags"]),
        ("actions", [row["number"] for row in tables["action"]]),
        ("reminders", sent),
    ):
        told, kept = Counter(one for ledger in ledgers for one in getattr(ledger, what)), Counter(there)
        yield from (f"of the {what}, {one!r} is there {kept[one]} times" for one in told if kept[one] != told[one])


def _turns(ledgers: list[Ledger]) -> int:
    """It shows whether they really ran together."""
    owners = [owner for _, owner in sorted((n, at) for at, ledger in enumerate(ledgers) for n, _ in ledger.made)]
    return sum(one != other for one, other in pairwise(owners))
