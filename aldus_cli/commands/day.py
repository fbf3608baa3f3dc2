"""today, now and plan."""

from typing import Annotated

from aldus_cli.commands import output
from aldus_cli.commands.day_view import day_lines, now_line, now_lines, plan_lines
from aldus_cli.commands.opening import opened
from aldus_cli.commands.quick import Commands, Flag, Json

commands = Commands()

Everything = Annotated[bool, Flag("--all", None, "Leave nothing out, however long it gets.")]


@commands.add("today")
def today(everything: Everything = False, as_json: Json = False) -> None:
    """Show Now, the timeline, risks and unscheduled work.

    \b
    aldus today
    aldus today --json | jq '.risks[].reason'
    """
    with opened() as aldus:
        day = aldus.planner.today(brief=not everything and not as_json)
        output.report(as_json, day, lambda: day_lines(day, aldus.voice(), everything=everything))


@commands.add("now")
def now(
    line: Annotated[bool, Flag("--line", None, "One short line, for a prompt or status bar.")] = False,
    as_json: Json = False,
) -> None:
    """Name the one commitment to do now, and why.

    \b
    aldus now
    tmux set -g status-right '#(aldus now --line | tr -d "##")'
    """
    with opened(asking=not line) as aldus:
        result = aldus.now()
        output.report(as_json, result, lambda: (now_line if line else now_lines)(result, aldus.voice()))


@commands.add("plan")
def plan(everything: Everything = False, as_json: Json = False) -> None:
    """Sort the day into core, optional and deferred work.

    Core must happen today, and optional work fits. Slots that still work stay where they are.

    \b
    aldus plan
    """
    with opened() as aldus:
        day = aldus.planner.plan()
        output.report(as_json, day, lambda: plan_lines(day, aldus.voice(), everything=everything))
