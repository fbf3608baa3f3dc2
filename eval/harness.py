"""A throwaway vault with a clock that can be set, for the runners."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from aldus_cli import Aldus, settings

ZONE = "Europe/Berlin"
DEFAULT_NOW = "2026-03-11T10:00"


class Bench:
    def __init__(self, home: str) -> None:
        self.set_clock(DEFAULT_NOW)
        env = {"ALDUS_KEY_STORE": "file", "TZ": ZONE}
        self.aldus = Aldus.open(settings=settings.load(home, env), clock=lambda: self.now)

    def set_clock(self, local: str) -> None:
        self.now = datetime.fromisoformat(local).replace(tzinfo=ZoneInfo(ZONE))

    def dry_run(self, text: str, now: str = DEFAULT_NOW) -> dict[str, Any]:
        self.set_clock(now)
        return self.aldus.capture(text, dry_run=True).to_dict()


@contextmanager
def bench() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as home:
        opened = Bench(home)
        with opened.aldus:
            yield opened
