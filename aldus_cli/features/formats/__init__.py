"""One module for each format. `read` gives tasks and problems, and `write` takes tasks."""

import json
import re
from typing import Any

from aldus_cli.model.errors import InvalidInput

_OUR_MARK = re.compile(r'"format"\s*:\s*"aldus"|"tables"\s*:\s*\{')
_OUR_OPENING = re.compile(
    r'\s*\{\s*"(?:(?:inputs|projects|commitments|thoughts|decisions|memories|questions)"\s*:\s*\['
    r'|(?:version|schema)"\s*:\s*\d|exported_at")'
)


def detect(text: str, name: str) -> str:
    """By what it holds. The name counts only where that leaves a doubt."""
    from aldus_cli.features.formats import csv

    head = text[:65536].lstrip().replace("\xa0", " ")
    if re.match(r'\[\s*(?:[\[{]|\]\s*$)|\{\s*["}]', head):
        return "json" if is_our_own(head) or _OUR_MARK.search(head + text[-1000:]) else "taskwarrior"
    # With a line above it, as from `2>&1`, it is a damaged export, and its lines are no tasks.
    if re.search(r'(?m)^\{\s*"format": ?"aldus",', head[:2000]):
        return "json"
    if re.match(r"(?i)BEGIN:V(?:CALENDAR|TODO)", head):
        return "ical"
    if table := csv.find_header(head, is_expected=name.lower().endswith((".csv", ".tsv"))):
        return "todoist" if {"type", "content"} <= set(table.names) else "csv"
    if name.lower().endswith((".md", ".markdown")) or re.search(r"(?m)^[ \t>]*(?:[-*+]|\d+[.)]) +\[.\] ", head):
        return "markdown"
    if name.lower().endswith((".csv", ".tsv")):
        return "csv"
    if name.lower().endswith(".json") or head.startswith("<"):
        raise InvalidInput(f"{name} is in no format that Aldus imports. `aldus import --help` lists them.")
    return "todotxt"


def is_our_own(head: str) -> bool:
    """Whichever of its keys comes first."""
    return bool(_OUR_OPENING.match(head) or (head.lstrip().startswith("{") and _OUR_MARK.search(head[:65536])))


def written(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def one_line(text: str) -> str:
    return " ".join(text.split())
