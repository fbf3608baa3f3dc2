"""today, day, now and plan."""

from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Everything, Json, family
from aldus_cli.cli.day_lines import day_lines, now_line, now_lines, plan_lines
from aldus_cli.cli.prompts import opened

app = family()


@app.command()
def today(everything: Everything = False, as_json: Json = False) -> None:
    """Show today's plan, and what is at risk.

    \b
    aldus today
    aldus today --json | jq '.risks[].reason'
    """
    with opened() as aldus:
        day = aldus.planner.today(brief=not everything and not as_json)
        output.report(as_json, day, lambda: day_lines(day, aldus.voice(), everything=everything))
        for notice in aldus.left_running().values():
            output.notice(notice)
        # The day has named what its own planning did unasked, so the next command need not.
        aldus.notices()


@app.command()
def day(
    when: Annotated[list[str], typer.Argument(metavar="WHEN...", show_default=False)],
    everything: Everything = False,
    as_json: Json = False,
) -> None:
    """Show any day, as `today` shows this one.

    A later day is planned as if the days before it go to plan.

    \b
    aldus day tomorrow
    aldus day next monday
    """
    with opened() as aldus:
        found = aldus.planner.day(" ".join(when), brief=not everything and not as_json)
        output.report(as_json, found, lambda: day_lines(found, aldus.voice(), everything=everything))


@app.command()
def now(
    line: Annotated[
        bool, typer.Option("--line", help="One short line for a status bar, with no private title.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Name the one thing to do now, and why.

    \b
    aldus now
    tmux set -g status-right '#(aldus now --line | tr -d "##")'
    """
    with opened(asking=not line) as aldus:
        result = aldus.planner.now(discreet=line)
        say = aldus.voice()
        output.report(as_json, result, lambda: [now_line(result, say)] if line else now_lines(result, say))
        for notice in () if line else aldus.left_running().values():
            output.notice(notice)


@app.command()
def plan(everything: Everything = False, as_json: Json = False) -> None:
    """Plan the day again: what must happen, fits or can wait.

    Core must happen today, and optional work fits. Slots that still work stay where they are.

    \b
    aldus plan
    """
    with opened() as aldus:
        day = aldus.planner.plan()
        output.report(as_json, day, lambda: plan_lines(day, aldus.voice(), everything=everything))
