"""A throwaway vault with a clock that can be set, for the runners."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from aldus_cli import Aldus, settings
from aldus_cli.features.llm import policy
from aldus_cli.features.llm.calls import NoAnswer
from aldus_cli.model.settings import Prompts

ZONE = "Europe/Berlin"
DEFAULT_NOW = "2026-03-11T10:00"


class Bench:
    def __init__(self, home: str) -> None:
        self.set_clock(DEFAULT_NOW)
        env = {"ALDUS_KEY_STORE": "file", "TZ": ZONE}
        self.rows = slice(None)  # which of a set to score
        self.unanswered: Counter[str] | None = None  # once a model reads: the texts that it did not, by outcome
        self.aldus = Aldus.open(settings=settings.load(home, env), clock=lambda: self.now)

    def set_clock(self, local: str) -> None:
        self.now = datetime.fromisoformat(local).replace(tzinfo=ZoneInfo(ZONE))

    def read_with_the_users_model(self) -> str:
        """The model and limits of the user's own vault. The sets are nobody's memories, so it is shown all of them."""
        with Aldus.open() as own:
            chosen = own.models.status()
            if chosen.main is None:
                raise SystemExit("No model is on. Choose one with `aldus model use`.")
            key = policy.find(settings.load(), chosen.main, Prompts())
        self.aldus.close()
        with_key = replace(self.aldus._ws.settings, api_keys={"BENCH_API_KEY": key or ""})
        self.aldus, self.unanswered = Aldus.open(settings=with_key), Counter()
        self.aldus.models.use(**chosen.main.to_dict() | {"key_env": "BENCH_API_KEY" if key else None})
        for name, value in (chosen.limits.to_dict() | {"daily_tokens": 10**9}).items():
            self.aldus.models.set_limit(name, value)
        self.aldus.trust.grant("memory.ai_assist")
        self.aldus.trust.grant("memory.write")
        return chosen.main.model

    def dry_run(self, text: str, now: str = DEFAULT_NOW) -> dict[str, Any]:
        self.set_clock(now)
        if self.unanswered is not None:
            try:
                return self.aldus.models.preview(text).to_dict()
            except NoAnswer as failure:
                self.unanswered[failure.outcome.value] += 1
        return self.aldus.capture(text, dry_run=True).to_dict()


@contextmanager
def bench() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as home:
        opened = Bench(home)
        try:
            yield opened
        finally:
            opened.aldus.close()
