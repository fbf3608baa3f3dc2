"""Which format a file is in."""

import re

from aldus_cli.features.formats import csv
from aldus_cli.features.formats.files import OUR_MARK, is_our_own
from aldus_cli.model.errors import InvalidInput


def detect(text: str, name: str) -> str:
    """By what it holds. The name counts only where that leaves a doubt."""
    head = text[:65536].lstrip().replace("\xa0", " ")
    if re.match(r'\[\s*(?:[\[{]|\]\s*$)|\{\s*["}]', head):
        return "json" if is_our_own(head) or OUR_MARK.search(head + text[-1000:]) else "taskwarrior"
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
