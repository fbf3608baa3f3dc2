"""Finds and resolves time expressions in English and Chinese. Pure: the caller hands in the clock."""

from aldus_cli.text.dates.finder import find_times
from aldus_cli.text.dates.flags import read_minutes, read_repeat, read_when
from aldus_cli.text.dates.timing import Timing, timing_of

__all__ = ["Timing", "find_times", "read_minutes", "read_repeat", "read_when", "timing_of"]
