"""How stated rules change a default week, and how titles are told apart as work or personal."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from aldus_cli.features.planner.rules import bindings_of, week_of
from aldus_cli.model.records import Commitment, Memory, MemoryKind, MemoryState
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.constraints import why_unusable
from aldus_cli.text.spheres import hours_of
from eval.harness import bench

CORPUS = Path(__file__).parent / "corpus" / "planning"


def rows(name: str) -> list[str]:
    return [line for line in (CORPUS / name).read_text(encoding="utf-8").splitlines() if line[0] != "#"]


def effect_of(ws: Workspace, text: str) -> str:
    """In the notation of the corpus."""
    memory = Memory(
        text=text, kind=MemoryKind.CONSTRAINT, state=MemoryState.ACTIVE, confidence=1, importance=1, basis=""
    )
    bound = bindings_of(ws, [memory])
    if not bound:
        return "unusable" if why_unusable(text, ws.settings.conventions) == "unread" else "none"
    changed: dict[str, str] = {}
    for weekday, (old, new) in enumerate(zip(week_of(ws, []).usual, week_of(ws, bound).usual, strict=True)):
        if old.working != new.working:
            hours = _span(new.working) if new.working else "off"
            changed[hours] = changed.get(hours, "") + str(weekday)
    found = [f"{days} {hours}" for hours, days in changed.items()]
    for said in (binding.said for binding in bound):
        if said.purpose == "lunch":
            start = f"{said.spans[0][0] / 60:g}" if said.spans else "-"
            found.append(f"lunch {start} {ws.settings.hours.lunch_minutes if said.minutes is None else said.minutes}")
        elif said.purpose == "gap":
            found.append(f"gap {said.minutes}")
        elif said.activity:
            found.append(f"{'not' if said.avoid else 'only'} {','.join(sorted(said.activity))}")
        elif said.avoid and not changed:
            found.append(f"{''.join(map(str, sorted(said.weekdays or range(7))))} keep {_span(said.spans[0])}")
    return "; ".join(found)


def _span(span: tuple[int, int]) -> str:
    return f"{span[0] / 60:g}-{span[1] / 60:g}"


def judged(name: str) -> Iterator[tuple[str, str, str]]:
    """Each title with its label and the verdict."""
    label = ""
    for line in rows(name):
        if line[0] == "[":
            label = line.strip("[]")
        else:
            yield from ((title, label, str(hours_of(Commitment(text=title)))) for title in line.split("|"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true")
    show = parser.parse_args().misses
    with bench() as opened:
        for path in sorted(CORPUS.glob("rules*.txt")):
            cases = [line.split(" | ") for line in rows(path.name)]
            missed = [(text, want, got) for text, want in cases if (got := effect_of(opened.aldus._ws, text)) != want]
            print(f"{path.name}: {len(cases) - len(missed)} of {len(cases)}", *(missed if show else ()), sep="\n  ")
    for path in sorted(CORPUS.glob("hours*.txt")):
        found = list(judged(path.name))
        tally = Counter("right" if want == got else "in doubt" if got == "any" else "wrong" for _, want, got in found)
        print(f"{path.name}: {dict(tally)}", *(row for row in found if show and row[1] != row[2]), sep="\n  ")


if __name__ == "__main__":
    main()
