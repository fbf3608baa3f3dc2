"""How well capture files sentences. Each figure is printed beside its target and baseline."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

from eval import cases
from eval.cases import Json
from eval.harness import DEFAULT_NOW, Bench, bench
from eval.labels import CORPUS, SHARED, labelled, record_type

Miss = Callable[[str], object]


def filed_as(receipt: Json) -> str:
    """A decision also proposes a memory, so it is looked for first."""
    return next((kind for kind in ("commitment", "decision", "memory") if receipt[cases.LISTS[kind]]), "thought")


def everyday(opened: Bench, path: Path, miss: Miss) -> str:
    rows, right, asked = cases.load(path)[opened.rows], 0, 0
    for row in rows:
        receipt = opened.dry_run(row["text"], row.get("now", DEFAULT_NOW))
        asked += bool(receipt["questions"])
        if wrong := cases.broken(row["expect"], receipt):
            miss(f"{row['text']!r} { ({key: row['expect'][key] for key in wrong}) } → {_summary(receipt)}")
        right += not wrong
    return f"{right} of {len(rows)} with every detail right ({right / len(rows):.1%}; target 90%), {asked} asked about"


def sentences(opened: Bench, path: Path, miss: Miss) -> str:
    results = []
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()[opened.rows]):
        receipt = opened.dry_run(row["text"])
        got = {"decision": "neither", "thought": "neither"}.get(kind := filed_as(receipt), kind)
        results.append(
            (row["label"], got, any(m["state"] == "active" for m in receipt["memories"]), receipt["questions"])
        )
        if got != row["label"]:
            miss(f"{row['label']} → {kind}: {row['text']!r}")
    right = _share([label == got for label, got, _, _ in results])
    precise = _share([label == got for label, got, _, _ in results if got == "commitment"])
    active = _share([is_active for label, _, is_active, _ in results if label != "memory"])
    return (
        f"{right} right (target 90%; baselines: patterns 47%, lexicon 83%, linear model 91%)\n"
        f"  {precise} of filed commitments are commitments (target 95%)\n"
        f"  {active} of other sentences become an active memory (at most 2%)\n"
        f"  {_share([bool(asked) for *_, asked in results])} are asked about (under 10%)"
    )


def work_notes(opened: Bench, path: Path, miss: Miss) -> str:
    results = [
        (text, record_type(label), filed_as(opened.dry_run(text))) for text, label in list(labelled(path))[opened.rows]
    ]
    for text, wanted, got in results:
        if wanted != got:
            miss(f"{wanted} → {got}: {text!r}")
    return f"{_share([wanted == got for _, wanted, got in results])} of {len(results)} right (target 85%; baseline 63%)"


SETS = {
    "shared/everyday": (everyday, SHARED / "everyday.jsonl"),
    "shared/sentences": (sentences, SHARED / "sentences.jsonl"),
    "tune/everyday": (everyday, CORPUS / "tune" / "everyday.jsonl"),
    "tune/work-notes": (work_notes, CORPUS / "tune" / "work-notes.txt"),
    "report/everyday": (everyday, CORPUS / "report" / "everyday.jsonl"),
    "report/work-notes": (work_notes, CORPUS / "report" / "work-notes.txt"),
}


def _share(results: list[bool]) -> str:
    return f"{sum(results) / max(len(results), 1):.1%}"


def _summary(receipt: Json) -> str:
    shown = ("title", "text", "deadline", "window_start", "window_end", "minutes", "repeat", "state")
    records = [record for name in (*cases.LISTS.values(), "questions") for record in receipt[name]]
    return "; ".join(f"{r['type']} {[r[name] for name in shown if r.get(name)]}" for r in records)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help=f"the start of any of: {', '.join(SETS)}")
    parser.add_argument("--misses", action="store_true", help="list them, except in report/, which is never tuned on")
    parser.add_argument("--model", action="store_true", help="read with your configured model, outside its allowance")
    parser.add_argument("--first", type=int, metavar="N", help="score only the first N rows of each set")
    options = parser.parse_args()
    with bench() as opened:
        opened.rows = slice(options.first)
        if options.model:
            print(f"Read by {opened.read_with_the_users_model()}")
        for name, (run, path) in SETS.items():
            if name.startswith(tuple(options.sets or [""])):
                miss = print if options.misses and not name.startswith("report") else len
                print(f"{name}: {run(opened, path, miss) if path.exists() else 'not here'}")
        if opened.unanswered:
            print(f"Not answered, and scored as read offline: {dict(opened.unanswered)}")


if __name__ == "__main__":
    main()
