"""The four ways in which a writer reaches the vault. Each runs in a process of its own, and keeps what it was told."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random
from typing import Any

from eval.stress.processes import Failed, Place
from tests.support.driver import COMMAND, WEDNESDAY

SHARED = 1  # the commitment that every command writer changes
_BETWEEN_TICKS = timedelta(minutes=45)


@dataclass
class Ledger:
    """What one writer was told had happened. Only it changes the commitments that it made."""

    acknowledged: int = 0
    refused: list[str] = field(default_factory=list)
    made: list[tuple[int, dict[str, Any]]] = field(default_factory=list)
    actions: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    reminders: list[str] = field(default_factory=list)

    @contextmanager
    def operation(self) -> Iterator[None]:
        try:
            yield
        except Failed as error:
            self.refused.append(str(error))
        else:
            self.acknowledged += 1

    def made_one(self, number: int, title: str) -> None:
        self.made.append((number, {"title": title, "minutes": None, "closed": False}))

    def choose(self, rng: Random, *verbs: str) -> tuple[str, int, dict[str, Any]]:
        """A verb, with one of its open commitments. Without any, it captures."""
        still_open = [(number, fields) for number, fields in self.made if not fields["closed"]]
        return (rng.choice(verbs), *rng.choice(still_open)) if still_open else ("capture", 0, {})


def commands(place: Place, rng: Random, operations: int) -> Ledger:
    ledger = Ledger()
    for _ in range(operations):
        verb, number, fields = ledger.choose(rng, "capture", "capture", "done", "edit", "note", "tag")
        with ledger.operation():
            if verb == "capture":
                title = _title(rng)
                ledger.made_one(_filed(_run(place, "capture", title)), title)
            elif verb == "done":
                _run(place, "done", number)
                fields["closed"] = True
            elif verb == "edit":
                _run(place, "edit", number, "--minutes", minutes := rng.randint(5, 90))
                fields["minutes"] = minutes
            elif verb == "note":
                _run(place, "note", SHARED, note := _word(rng))
                ledger.notes.append(note)
            else:
                _run(place, "edit", SHARED, "--tag", tag := _word(rng))
                ledger.tags.append(tag)
    return ledger


def ticks(place: Place, rng: Random, operations: int) -> Ledger:
    """Its clock runs ahead, so that there are plans, reminders and daily copies to make."""
    ledger = Ledger()
    for number in range(operations):
        place.env["ALDUS_NOW"] = (datetime.fromisoformat(WEDNESDAY) + number * _BETWEEN_TICKS).isoformat()
        with ledger.operation():
            tick = _run(place, "tick")
            ledger.reminders += "\n".join(tick["reminders"]).splitlines()
            if tick["problems"] or not tick["ran"]:
                raise Failed(str(tick))
    return ledger


def dashboard(place: Place, rng: Random, operations: int) -> Ledger:
    """The real application, driven by its keys, on a screen in memory."""
    from aldus_cli import settings
    from tests.tui.person import running

    ledger = Ledger()
    with running(place.env, settings.load().clock) as ui:
        ui.visit("work")
        for _ in range(operations):
            with ledger.operation():
                chosen = ui.app.pane.selected and ui.selected
                if chosen and rng.random() < 0.3:
                    ui.press("N").paste(note := _word(rng)).press("enter")
                    _told(ui, r"You (noted|added)")
                    ledger.notes.append(note)
                else:
                    ui.press("a").paste(title := _title(rng)).press("enter")
                    ledger.made_one(int(_told(ui, rf"Filed (\d+) “{title}”")), title)
    return ledger


def assistant(place: Place, rng: Random, operations: int) -> Ledger:
    """`aldus mcp`, over its pipes. A new deadline waits for approval, and so takes an id as a record does."""
    ledger = Ledger()
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*COMMAND, "mcp"], env=os.environ, **pipes) as server:
        client = {"name": "stress", "version": "1"}
        _request(server, "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        _send(server, method="notifications/initialized")
        for _ in range(operations):
            verb, number, fields = ledger.choose(rng, "capture", "capture", "complete", "edit", "propose")
            with ledger.operation():
                if verb == "capture":
                    title = _title(rng)
                    ledger.made_one(_filed(_tool(server, "capture", text=title)), title)
                elif verb == "complete":
                    _tool(server, "complete", "done", id=number)
                    fields["closed"] = True
                elif verb == "edit":
                    _tool(server, "edit", "done", id=number, minutes=(minutes := (fields["minutes"] or 5) + 1))
                    fields["minutes"] = minutes
                else:
                    day = f"in {len(ledger.actions) + 30} days"
                    ledger.actions.append(_tool(server, "edit", "waiting", id=number, deadline=day)["id"])
    return ledger


def _word(rng: Random) -> str:
    return "".join(rng.choice("bdgklprvz") + rng.choice("aeiou") for _ in range(5))


def _title(rng: Random) -> str:
    return f"Buy {_word(rng)} {_word(rng)}"


def _filed(receipt: dict[str, Any]) -> int:
    if len(receipt["commitments"]) != 1:
        raise Failed(f"a capture did not make one commitment: {receipt}")
    return int(receipt["commitments"][0]["id"])


def _run(place: Place, *args: object) -> Any:
    if (outcome := place.run(*args, "--json")).code:
        raise Failed(f"{args[0]}: {outcome}")
    return json.loads(outcome.out)


def _told(ui: Any, pattern: str) -> str:
    if ui.dialog:
        problem = ui.problem
        ui.fill("", "escape")
        raise Failed(f"the dialog stayed open: {problem}")
    if not (found := re.match(pattern, ui.notice)):
        raise Failed(f"the dashboard said: {ui.notice}")
    return found[1]


def _send(server: Any, **message: Any) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)


def _request(server: Any, method: str, **params: Any) -> Any:
    _send(server, id=1, method=method, params=params)
    if "result" not in (answer := json.loads(server.stdout.readline())):
        raise Failed(f"{method}: {answer}")
    return answer["result"]


def _tool(server: Any, name: str, status: str | None = None, **arguments: Any) -> Any:
    result = _request(server, "tools/call", name=name, arguments=arguments)
    if result.get("isError") or result["structuredContent"].get("status") != status:
        raise Failed(f"{name}: {result['content']}")
    return result["structuredContent"]
