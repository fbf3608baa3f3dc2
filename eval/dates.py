"""Scores the time grammar on labelled sentences: `python -m eval.dates [PATH] [--misses]`."""

import argparse
import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from aldus_cli.model.times import Conventions, TimeMention, When, day_of
from aldus_cli.text.dates import find_times

Row = dict[str, Any]

LANGUAGES = {
    "en": ("English", "target 85%; chrono-node 49–54%, timefhuman 40–43%, parsedatetime 31–37%, dateparser 31–32%"),
    "zh": ("Chinese", "target 80%; jionlp 59–62%, chrono-node 28–36%, dateparser 15%"),
}


def first_time(row: Row) -> TimeMention | None:
    now = datetime.fromisoformat(row["now"]).replace(tzinfo=UTC)
    return next((mention for mention in find_times(row["text"], now, Conventions()) if mention.start), None)


def answer(mention: TimeMention, kind: str) -> dict[str, str]:
    """In the shape of a row's `accept`: a day, a minute, or a first and last day."""
    assert mention.start
    if kind == "datetime":
        return {"start": _minute(mention.start)}
    first, last = day_of(mention.start).isoformat(), day_of(mention.end or mention.start).isoformat()
    return {"start": first} if kind == "date" and first == last else {"start": first, "end": last}


def _minute(when: When) -> str:
    return f"{when:%Y-%m-%dT%H:%M}" if isinstance(when, datetime) else when.isoformat()


def is_right(row: Row) -> bool:
    mention = first_time(row)
    return row["kind"] == "none" if mention is None else answer(mention, row["kind"]) in row["accept"]


def _print_miss(row: Row) -> None:
    mention = first_time(row)
    read = f"{mention.text!r} as {answer(mention, row['kind'])}" if mention else "nothing"
    print(f"  {row['text']}  (at {row['now']})\n    read {read}, wanted {row['accept'] or 'nothing'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", type=Path, default=Path("../shared/data/dates.jsonl"))
    parser.add_argument("--misses", action="store_true", help="list the rows that are read wrong")
    arguments = parser.parse_args()
    if not arguments.path.is_file():
        parser.error(f"no such file: {arguments.path}")
    rows = [json.loads(line) for line in arguments.path.read_text(encoding="utf-8").splitlines() if line.strip()]
    for code, (name, baselines) in LANGUAGES.items():
        if own := [row for row in rows if row["lang"] == code]:
            misses = [row for row in own if not is_right(row)]
            right = len(own) - len(misses)
            print(f"{name}: {right} of {len(own)}, {right / len(own):.0%}  ({baselines})")
            for row in misses if arguments.misses else ():
                _print_miss(row)


if __name__ == "__main__":
    main()
