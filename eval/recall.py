"""How often a question finds the note that answers it, through `capture` and `search`."""

import argparse
import json
from pathlib import Path
from statistics import mean
from typing import Any

from eval.harness import bench

DATA = Path(__file__).parents[2] / "shared" / "data" / "recall.json"
# The ranking's constants were chosen on this many conversations. The rest show how it does on others.
TUNED_ON = 3
BASELINES = "FTS5 56-59%, stemmed 67%, with dates and neighbours 78-80%, with MiniLM 81-84%"


def ranks(conversation: dict[str, Any], arguments: argparse.Namespace) -> list[int | None]:
    """For each query, the place of the first relevant note among ten hits."""
    with bench() as opened:
        if arguments.semantic:
            opened.aldus.searching.semantic.turn_on(arguments.model, folder=arguments.folder)
        names: dict[int | None, set[str]] = {}
        for note in conversation["notes"]:
            opened.set_clock(note["at"])
            receipt = opened.aldus.capture(note["text"], kind="thought")
            for record in (*receipt.thoughts, *receipt.duplicates):
                names.setdefault(record.id, set()).add(note["id"])
        return [
            _place([names.get(hit.id, set()) for hit in opened.aldus.search(query["text"], 10)], query["relevant"])
            for query in conversation["queries"]
        ]


def _place(found: list[set[str]], relevant: list[str]) -> int | None:
    return next((place for place, names in enumerate(found, 1) if not names.isdisjoint(relevant)), None)


def line(name: str, conversations: list[list[int | None]]) -> str:
    places = [place for conversation in conversations for place in conversation]
    hits = "".join(f"{mean(place is not None and place <= n for place in places):8.1%}" for n in (10, 1, 5))
    return f"{name:<10}{len(places):8}{hits}{mean(1 / place if place else 0 for place in places):8.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=DATA)
    parser.add_argument("--semantic", action="store_true", help="turn the embedding model on")
    parser.add_argument("--model", help="with --semantic: a model other than the default")
    parser.add_argument("--from", dest="folder", type=Path, help="with --semantic: a folder that holds the model")
    arguments = parser.parse_args()
    found = [ranks(conversation, arguments) for conversation in json.loads(arguments.data.read_text(encoding="utf-8"))]
    print(f"{'':10} queries  hit@10   hit@1   hit@5  MRR@10")
    for name, part in (("tuned on", found[:TUNED_ON]), ("held out", found[TUNED_ON:]), ("all", found)):
        if part:
            print(line(name, part))
    print(f"hit@10 target: {83 if arguments.semantic else 78}%. Baselines: {BASELINES}")


if __name__ == "__main__":
    main()
