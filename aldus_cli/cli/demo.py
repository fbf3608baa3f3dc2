"""demo."""

import tempfile
from dataclasses import replace
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Annotated

import typer

from aldus_cli import settings
from aldus_cli.app import Aldus
from aldus_cli.cli import output
from aldus_cli.cli.day_view import day_lines, now_lines
from aldus_cli.cli.family import Json, family
from aldus_cli.cli.output import Line, Styled
from aldus_cli.cli.receipts import receipt_lines

app = family()

SENTENCES = (
    "Send Dana the contract by tomorrow 3pm",
    "call the dentist today at 2pm",
    "Draft the hiring plan next week, should take 2 hours",
    "I prefer window seats",
    "what if we charged per seat",
    "Renew the parking permit",
)


@app.command()
def demo(
    tui: Annotated[bool, typer.Option("--tui", help="Open the dashboard on it.")] = False, as_json: Json = False
) -> None:
    """Try Aldus in a throwaway vault. Your own vault, config and keychain are not touched.

    \b
    aldus demo
    aldus demo --tui
    """
    if tui:
        raise typer.Exit(_dashboard())
    with tempfile.TemporaryDirectory(prefix="aldus-demo-") as home:
        plain = settings.load(home, settings.without_aldus_options(ALDUS_KEY_STORE="file"))
        morning = _working_morning(plain.clock().astimezone(plain.zone))
        with Aldus.open(settings=replace(plain, language="en"), clock=lambda: morning) as aldus:
            receipts = [aldus.capture(sentence) for sentence in SENTENCES]
            day, now, say = aldus.today(), aldus.now(), aldus.voice()
    lines: list[Line] = [f"A throwaway vault, on {say.day(morning.date())} at {morning:%H:%M}."]
    for sentence, receipt in zip(SENTENCES, receipts, strict=True):
        lines += [*_typed(f"capture {sentence}"), *receipt_lines(receipt, say)]
    lines += [*_typed("today"), *day_lines(day, say, everything=True), *_typed("now"), *now_lines(now, say)]
    lines += ["", "That vault is gone. Start your own: aldus capture TEXT"]
    output.report(as_json, {"captures": receipts, "today": day, "now": now}, lambda: lines)


def _dashboard() -> int:
    from aldus_tui.launch import run

    from aldus_cli.cli.dashboard import need_a_screen
    from aldus_cli.cli.demo_vault import furnish

    need_a_screen()
    with tempfile.TemporaryDirectory(prefix="aldus-demo-") as home:
        plain = settings.load(home, settings.without_aldus_options(ALDUS_KEY_STORE="file"))
        started = plain.clock().astimezone(plain.zone)
        morning = _working_morning(started) + timedelta(minutes=55)
        running = replace(plain, language="en", clock=lambda: plain.clock() + (morning - started))
        furnish(running, morning)
        greeting = "A throwaway vault: try anything. It is gone when you quit."
        return run(running, Path(home, "config.toml"), colour=settings.terminal().colour, greeting=greeting)


def _working_morning(now: datetime) -> datetime:
    """A demo run on Saturday night should still show a day's plan."""
    day = now.date() + timedelta(days=7 - now.weekday() if now.weekday() > 4 else 0)
    return datetime.combine(day, time(9), now.tzinfo)


def _typed(command: str) -> list[Line]:
    return ["", [Styled("$ ", "dim"), Styled(f"aldus {command}", "green")]]
