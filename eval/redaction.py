"""Scores masking, and the check for secrets. Only the even rows of the given set may be tuned on."""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from aldus_cli.text.masking import Masker, holds_secret

Row = dict[str, Any]
REPORT = Path(__file__).parent / "corpus" / "report"
WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
PLACEHOLDER = re.compile(r"\[[A-Z]+_\d+\]")


def rows_of(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def words(text: str) -> Counter[str]:
    return Counter(WORD.findall(text.lower()))


def judged(row: Row, level: int = 3) -> tuple[list[Row], Counter[str], Counter[str]]:
    """The spans of which a word is left, the ordinary words, and those of them that are gone."""
    left = words(PLACEHOLDER.sub(" ", Masker(level).mask(row["text"])))
    outside, unmarked = row["text"], row["text"]
    for value in sorted((span["value"] for span in row["spans"]), key=len, reverse=True):
        outside = outside.replace(value, " ")
    for value in sorted([*(span["value"] for span in row["spans"]), *row["other"]], key=len, reverse=True):
        unmarked = unmarked.replace(value, " ")
    # A word that also stands outside every span may be left that many times.
    exposed = left - words(outside)
    leaked = [span for span in row["spans"] if words(span["value"]) & exposed]
    return leaked, words(unmarked), words(unmarked) - left


def score(title: str, rows: list[Row], *, misses: bool = False, level: int = 3) -> None:
    total, missed, ordinary, lost = Counter[str](), Counter[str](), 0, 0
    print(f"{title}, {len(rows)} texts")
    for row in rows:
        leaked, plain, gone = judged(row, level)
        total.update(span["type"] for span in row["spans"])
        missed.update(span["type"] for span in leaked)
        ordinary, lost = ordinary + plain.total(), lost + gone.total()
        if misses and (leaked or gone):
            print(f"    left {[span['value'] for span in leaked]}, lost {list(gone)}: {row['text'][:120]!r}")
    for type, count in total.most_common():
        print(f"  {type:<14}{count - missed[type]:>4} of {count:<4}{1 - missed[type] / count:>7.1%}")
    print(f"  {'words lost':<14}{lost:>4} of {ordinary:<4}{lost / max(ordinary, 1):>7.1%}")


def score_secrets(rows: list[Row]) -> None:
    for label, secret in (("Secrets caught", True), ("Harmless texts held back", False)):
        texts = [row["text"] for row in rows if row["secret"] == secret]
        print(f"{label}: {sum(map(holds_secret, texts))} of {len(texts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", type=Path, default=Path("../shared/data/redaction.jsonl"))
    parser.add_argument("--misses", action="store_true", help="list the misses of the even rows, and score no others")
    arguments = parser.parse_args()
    if arguments.path.is_file():
        rows = rows_of(arguments.path)
        score("Tuned half", rows[::2], misses=arguments.misses)
        if not arguments.misses:
            score("Held-out half", rows[1::2])
    else:
        print(f"Skipped {arguments.path}: no such file")
    if not arguments.misses and (REPORT / "redaction.jsonl").is_file():
        score("Blind set", rows_of(REPORT / "redaction.jsonl"))
    if not arguments.misses:
        score("Passwords and codes, at level 1", rows_of(REPORT / "codes.jsonl"), level=1)
        notes = (REPORT / "work-notes.txt").read_text(encoding="utf-8").splitlines()
        everyday = [row["text"] for row in rows_of(REPORT / "everyday.jsonl")]
        for title, texts in (("Everyday", everyday), ("Work notes", [n for n in notes if n and n[0] != "["])):
            score(f"{title}, at level 1", [{"text": text, "spans": [], "other": []} for text in texts], level=1)
    if not arguments.misses and (REPORT / "secrets.jsonl").is_file():
        score_secrets(rows_of(REPORT / "secrets.jsonl"))


if __name__ == "__main__":
    main()
