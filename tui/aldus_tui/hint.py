"""A key and what it does, as a bar shows it."""

from typing import NamedTuple


class Hint(NamedTuple):
    key: str
    label: str
    action: str  # what a click on it runs
