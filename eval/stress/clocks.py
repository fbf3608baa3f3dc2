"""A clock that jumps and a zone that changes. Once they are right again, nothing that the user said may differ."""

import os
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any

from aldus_cli.store.backups import local_copies
from eval.stress import inspecting, scenarios
from eval.stress.processes import Place, here, must
from eval.stress.report import Report
from tests.support.driver import WEDNESDAY

JUMPS = (
    *("2036-03-11T10:00", "1970-01-01T00:00", "2026-03-11T09:00", "2026-03-10T10:00", "2026-03-29T02:30"),
    *("2026-10-25T02:30", "2001-01-01T00:00", "2038-01-19T04:15", "2106-02-07T07:30", "2262-04-11T23:50"),
)
ZONES = (
    *("Pacific/Kiritimati", "Pacific/Pago_Pago", "Asia/Kathmandu", "Australia/Lord_Howe", "America/St_Johns"),
    *("UTC", "EST5EDT", "Nowhere/Land"),
)
CASES = {"clock-jump": ("ALDUS_NOW", JUMPS), "zone-change": ("TZ", ZONES)}
_COMMANDS = ("tick", "today", "now", "week", "list --all", "review", "log", "memory", "search dana", "doctor", "stop")
_DAYS_WRONG = 8
_SAID = ("title", "deadline", "minutes", "repeat", "tags", "project", "closed_at")


def run(name: str, place: Place, report: Report) -> None:
    variable, values = CASES[name]
    for value in values[:1] if report.short else values:
        place.load("furnished")
        report.counts[name] += 1
        report.add(f"{name} to {value}", place.call(partial(_there_and_back, place, variable, value)))


def _there_and_back(place: Place, variable: str, value: str) -> list[str]:
    must("start", 1)
    said, right = _said(), os.environ[variable]
    os.environ[variable] = value
    wrong = list(_while_it_is_off(said))
    if variable == "ALDUS_NOW":
        _tick_daily(datetime.fromisoformat(value), _DAYS_WRONG)
    os.environ[variable] = right
    wrong += _altered(said)
    _tick_daily(datetime.fromisoformat(WEDNESDAY), 3)
    ages = {(date.fromisoformat(WEDNESDAY[:10]) - day).days + 2 for day in local_copies.days(place.home)}
    if not ({0, 1} <= ages and ages & set(range(2, 32))):
        wrong.append(f"the last two daily copies, or an older one of this month, are gone: {sorted(ages)} days old")
    return [*wrong, *inspecting.unsound(place.home)]


def _while_it_is_off(said: dict[int, dict[str, Any]]) -> Iterator[str]:
    outcomes = {command: here(*command.split()) for command in (*_COMMANDS, "capture Post the parcel tomorrow")}
    for command, outcome in outcomes.items():
        if outcome.code and command != "doctor" and not scenarios.is_clear(outcome, (1,), "zone"):
            yield f"`{command}`: {outcome}"
    if not outcomes["log"].code:
        yield from _altered(said)


def _tick_daily(first: datetime, days: int) -> None:
    for day in range(days):
        os.environ["ALDUS_NOW"] = (first + timedelta(days=day)).isoformat()
        must("tick")


def _said() -> dict[int, dict[str, Any]]:
    return {one["id"]: {name: _moment(one[name]) for name in _SAID} for one in must("list", "--all", "--json")}


def _moment(value: Any) -> Any:
    """An instant is the same in any zone. A day is compared as it is written."""
    return datetime.fromisoformat(value) if isinstance(value, str) and value[10:11] == "T" else value


def _altered(said: dict[int, dict[str, Any]]) -> Iterator[str]:
    now = _said()
    return (
        f"{number} was {fields}, and is {now.get(number)}"
        for number, fields in said.items()
        if now.get(number) != fields
    )
