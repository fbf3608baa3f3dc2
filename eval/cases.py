"""Cases as plain data: a text, the time, and the properties that its receipt must have. corpus/README.md lists them."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]

LISTS = {"commitment": "commitments", "thought": "thoughts", "decision": "decisions", "memory": "memories"}


def _minute(value: str | None) -> str | None:
    return value[:16] if value else None


def _words(record: Json) -> str:
    return str(record.get("title") or record.get("text") or "")


# Each takes the receipt, the first record of the expected type, and the expected value.
PROPERTIES: dict[str, Callable[[Json, Json, Any], bool]] = {
    "type": lambda receipt, record, kind: (
        bool(receipt[LISTS[kind]])
        and (kind == "commitment" or not receipt["commitments"])
        and (kind != "thought" or not receipt["memories"])
    ),
    "count": lambda receipt, record, count: len(receipt["commitments"]) == count,
    "deadline": lambda receipt, record, when: _minute(record.get("deadline")) == when,
    "window": lambda receipt, record, days: (
        [(record.get(n) or "")[:10] for n in ("window_start", "window_end")] == days
    ),
    "at": lambda receipt, record, when: _minute(record.get("window_start")) == when,
    "undated": lambda receipt, record, wanted: wanted != bool(record.get("deadline") or record.get("window_start")),
    "minutes": lambda receipt, record, minutes: record.get("minutes") == minutes,
    "repeats": lambda receipt, record, wanted: bool(record.get("repeat")) == wanted,
    "state": lambda receipt, record, state: record.get("state") == state,
    "question": lambda receipt, record, wanted: bool(receipt["questions"]) == wanted,
    "keeps": lambda receipt, record, text: text in _words(record),
    "drops": lambda receipt, record, text: text not in _words(record),
    "title": lambda receipt, record, text: _words(record) == text,
    "titles": lambda receipt, record, titles: [_words(c) for c in receipt["commitments"]] == titles,
    "kind": lambda receipt, record, kind: record.get("kind") == kind,
    "reason": lambda receipt, record, reason: record.get("reason") == reason,
    "project": lambda receipt, record, name: record.get("project") == name,
    "tags": lambda receipt, record, tags: record.get("tags") == tags,
    "thoughts": lambda receipt, record, count: len(receipt["thoughts"]) == count,
    "memories": lambda receipt, record, count: len(receipt["memories"]) == count,
}


def load(path: Path) -> list[Json]:
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    for case in cases:
        unknown = set(case) - {"text", "now", "expect"} | set(case["expect"]) - set(PROPERTIES)
        if unknown or not case["expect"]:
            raise ValueError(f"{path.name}: {case['text']!r} has unknown keys {sorted(unknown)} or expects nothing")
    return cases


def broken(expect: Json, receipt: Json) -> list[str]:
    """The properties that do not hold."""
    records = receipt[LISTS[expect.get("type", "commitment")]]
    return [key for key, value in expect.items() if not PROPERTIES[key](receipt, records[0] if records else {}, value)]
