"""Measuring a text before it is parsed. Parsed, a file of tiny or nested items takes many times its size."""

import re
from typing import NamedTuple

_TO_NEXT_MARK = re.compile(r'(?:[^"\[\]{},]++|"(?:[^"\\]++|\\.?)*+"?)*+([\[\]{},]|\Z)', re.S)


class Shape(NamedTuple):
    items: int = 0
    depth: int = 0


def json_shape(text: str, most: Shape) -> Shape:
    """How many values it has and how deep they lie, counted only until one passes `most`."""
    items = depth = deepest = 0
    for found in _TO_NEXT_MARK.finditer(text):
        items += 1
        if found[1] in ("[", "{"):
            depth += 1
            deepest = max(deepest, depth)
        elif found[1] != ",":
            depth -= 1
        if items > most.items or deepest > most.depth:
            break
    return Shape(items, deepest)


def long_line(text: str, most: int) -> int | None:
    """The number of the first line of over `most` characters."""
    start = 0
    while len(text) - start > most:
        if (end := text.rfind("\n", start, start + most + 1)) < 0:
            return text.count("\n", 0, start) + 1
        start = end + 1
    return None
