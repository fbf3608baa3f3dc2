"""Scores `relation` on model-labelled pairs of memories: `python -m eval.conflicts [tune|report] [--misses]`."""

import argparse
import json
from pathlib import Path
from typing import NamedTuple

from aldus_cli.text.claims.comparison import relation
from aldus_cli.text.words import has_han

CORPUS = Path(__file__).parent / "corpus"
TARGETS = {"conflict": "target: precision 95%, recall 80%", "same": "target: precision 95%"}


class Outcome(NamedTuple):
    older: str
    newer: str
    label: str
    answer: str

    @property
    def language(self) -> str:
        return "Chinese" if has_han(self.older + self.newer) else "English"


def outcomes(path: Path) -> list[Outcome]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    return [Outcome(row["a"], row["b"], row["label"], answer(row["a"], row["b"])) for row in rows]


def answer(older: str, newer: str) -> str:
    found = relation(newer, older)
    return found.kind if found else "compatible"


def share(part: int, whole: int) -> str:
    return f"{part / whole:6.1%} ({part}/{whole})" if whole else "     - (0/0)"


def score(kind: str, scored: list[Outcome]) -> str:
    right = sum(outcome.label == outcome.answer == kind for outcome in scored)
    answered = sum(outcome.answer == kind for outcome in scored)
    labelled = sum(outcome.label == kind for outcome in scored)
    return f"precision {share(right, answered):17} recall {share(right, labelled)}"


def print_scores(scored: list[Outcome]) -> None:
    for kind, target in TARGETS.items():
        print(f"{kind} ({target})")
        for language in ("English", "Chinese"):
            print(f"  {language:8} {score(kind, [outcome for outcome in scored if outcome.language == language])}")
        print(f"  {'Both':8} {score(kind, scored)}")


def print_misses(scored: list[Outcome]) -> None:
    for outcome in sorted(scored, key=lambda outcome: (outcome.label, outcome.answer)):
        if outcome.label != outcome.answer:
            print(f"{outcome.label}, read as {outcome.answer}: {outcome.older} | {outcome.newer}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", nargs="?", choices=("tune", "report"), default="tune")
    parser.add_argument("--misses", action="store_true", help="list the pairs that were read wrongly (tune only)")
    arguments = parser.parse_args()
    if arguments.misses and arguments.split == "report":
        parser.error("the report pairs are held out, so their misses are not shown; use tune")
    paths = sorted((CORPUS / arguments.split).glob("conflicts*.jsonl"), key=lambda path: path.stem)
    if not paths:
        parser.error(f"there are no pairs in {CORPUS / arguments.split}")
    for path in paths:
        scored = outcomes(path)
        print(f"{path.name}: {len(scored)} model-labelled pairs")
        if arguments.misses:
            print_misses(scored)
        print_scores(scored)


if __name__ == "__main__":
    main()
