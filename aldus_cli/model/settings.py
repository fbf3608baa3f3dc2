"""Everything that the core knows of its surroundings, handed in as one frozen value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, time, tzinfo
from enum import StrEnum
from pathlib import Path
from typing import Literal

from aldus_cli.model.times import Conventions

Clock = Callable[[], datetime]
Language = Literal["en", "zh"]
Event = Literal["capture", "done", "plan"]
EVENTS: tuple[Event, ...] = ("capture", "done", "plan")
HOOK_MARK = "ALDUS_HOOK"  # in a hook's environment, where it names the event and turns hooks off


class KeyStore(StrEnum):
    KEYCHAIN = "keychain"
    PASSPHRASE = "passphrase"
    FILE = "file"


@dataclass(frozen=True)
class Hours:
    """When work may be planned. An end of 00:00 is midnight."""

    working: tuple[time, time] = (time(9), time(18))
    day_off: tuple[time, time] = (time(10), time(18))
    unplanned_percent: int = 25
    by_weekday: tuple[tuple[int, tuple[time, time]], ...] = ()  # in place of `working`; Monday is 0
    personal: tuple[time, time] = (time(18), time(21))  # on a workday
    lunch: tuple[time, time] = (time(12), time(14))  # it lies somewhere inside these
    lunch_minutes: int = 45
    meeting_gap: int = 0
    holidays_off: bool = True

    def on(self, weekday: int) -> tuple[time, time]:
        return dict(self.by_weekday).get(weekday, self.working)


@dataclass(frozen=True)
class Hooks:
    commands: Mapping[Event, tuple[str, ...]] = field(default_factory=dict)
    timeout: int = 10  # seconds
    environment: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    zone: tzinfo
    clock: Clock
    device: str
    language: Language = "en"
    folder: Path | None = None  # where the command runs
    conventions: Conventions = field(default_factory=Conventions)
    hours: Hours = field(default_factory=Hours)
    plan_at: time = time(7)
    keep_inputs_days: int = 0  # 0 is for ever
    keep_history_days: int = 0
    remind_minutes: int = 10
    notify_command: tuple[str, ...] = ()
    hooks: Hooks = field(default_factory=Hooks)
    is_hook: bool = False  # this process was started by one
    daily_copy: bool = True  # after the day's first change
    warm_start: bool = True
    filters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by name, in lower case
    key_store: KeyStore | None = None  # for a vault that is being created
    passphrase: str | None = field(default=None, repr=False)
    api_keys: Mapping[str, str] = field(default_factory=dict, repr=False)  # by the name of the variable
    known_key: bytes | None = field(default=None, repr=False)  # fetched already, so that no store is asked twice
    bus_address: str | None = None
    keyring_backend: str | None = None


class Prompts:
    """How the core reaches a person. This one stands for nobody being there."""

    def is_attended(self) -> bool:
        """Whether someone can answer a keychain's dialog, or stop the wait for it."""
        return False

    def passphrase(self, *, new: bool) -> str | None:
        return None

    def choose_key_store(self, problem: str) -> KeyStore | None:
        return None

    def notice(self, message: str) -> None:
        return None
