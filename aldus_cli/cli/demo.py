"""The `demo` command, and the few days of someone's life that fill its vault."""

import tempfile
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from typing import Annotated

import typer

from aldus_cli import settings
from aldus_cli.app import Aldus
from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family
from aldus_cli.cli.day_lines import day_lines, now_lines
from aldus_cli.cli.output import Line, Styled
from aldus_cli.cli.record_lines import receipt_lines
from aldus_cli.model.settings import Settings

# Days before today, the type, and what was typed then. The last has no type, so that it is asked about.
_TYPED = (
    (6, "memory", "I never take calls before 10"),
    (6, "memory", "I prefer aisle seats"),
    (6, "memory", "Dana is our lawyer"),
    (6, "memory", "My goal this year is to run a half marathon"),
    (6, "task", "File the expense report by tomorrow"),
    (5, "decision", "We decided to launch with one plan because three confused the testers +launch"),
    (5, "thought", "what if we charged per seat +launch"),
    (5, "thought", "The onboarding emails get the most replies on Tuesdays +launch"),
    (2, "task", "Renew the parking permit +home"),
    (2, "task", "Order a new filter for the coffee machine +home"),
    (2, "task", "Read the paper on local-first software"),
    (2, "task", "Book flights for the offsite next week, takes 45 minutes"),
    (1, "thought", "Idea: a standing desk for the small room"),
    (1, "task", "water the plants every Sunday +home"),
    (1, "task", "Write the launch post within 5 days, takes 4 hours +launch"),
    (1, "task", "Review the pricing page by the day after tomorrow, takes 1 hour +launch"),
    (0, "task", "Send Dana the contract by today 3pm +launch"),
    (0, "task", "Draft the hiring plan by tomorrow, takes 1 hour +hiring"),
    (0, "task", "Interview Mei tomorrow at 11 +hiring"),
    (0, "task", "call the dentist today at 4:30pm"),
    (0, "memory", "I prefer window seats"),
    (0, None, "The export button is slow +launch"),
)
# Days after today, the hour, the minutes, the title.
_MEETINGS = (
    (0, 9.5, 15, "Stand-up"),
    (0, 11, 60, "Design review"),
    (0, 13, 45, "Lunch with Sam"),
    (1, 9.5, 15, "Stand-up"),
    (1, 13, 180, "Quarterly planning"),
    (2, 9.5, 15, "Stand-up"),
    (2, 15, 60, "Demo day"),
)

app = family()

SENTENCES = (
    "Send Dana the contract by tomorrow 3pm",
    "call the dentist today at 2pm",
    "Draft the hiring plan next week, should take 2 hours",
    "I prefer window seats",
    "what if we charged per seat",
    "Renew the parking permit",
)


def furnish(settings: Settings, now: datetime) -> None:
    moment = now
    with Aldus.open(settings=replace(settings, clock=lambda: moment)) as aldus:
        for days, kind, sentence in _TYPED:
            moment = now - timedelta(days=days, minutes=30)
            aldus.capture(sentence, kind=kind)
        calendar = settings.data_dir / "Work.ics"
        calendar.write_text(_calendar(now), encoding="utf-8")
        aldus.calendars.add(str(calendar))
        [post] = aldus.records.find("launch post")
        helper = aldus.acting_as("assistant", "Claude")
        helper.propose("edit", post.id or 0, reason="the launch moved", deadline="in 8 days")


def _calendar(now: datetime) -> str:
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0"]
    for number, (days, hour, minutes, title) in enumerate(_MEETINGS):
        start = (now.replace(hour=0, minute=0, second=0) + timedelta(days=days, hours=hour)).astimezone(UTC)
        times = [f"DTSTART:{start:%Y%m%dT%H%M%SZ}", f"DURATION:PT{minutes}M"]
        lines += ["BEGIN:VEVENT", f"UID:demo-{number}", f"SUMMARY:{title}", *times, "END:VEVENT"]
    return "\n".join([*lines, "END:VCALENDAR", ""])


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
    from aldus_tui.app import run

    from aldus_cli.cli.tui import need_a_screen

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
