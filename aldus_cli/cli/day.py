"""today, now and plan."""

from typing import TYPE_CHECKING, Annotated

from aldus_cli import settings
from aldus_cli.cli import output
from aldus_cli.cli.opening import opened
from aldus_cli.cli.prompts import Notices
from aldus_cli.cli.quick import Commands, Flag, Json

if TYPE_CHECKING:
    from aldus_cli.app import Aldus

commands = Commands()

Everything = Annotated[bool, Flag("--all", None, "Leave nothing out, however long it gets.")]


@commands.add("today")
def today(everything: Everything = False, as_json: Json = False) -> None:
    """Show Now, the timeline, risks and unscheduled work.

    \b
    aldus today
    aldus today --json | jq '.risks[].reason'
    """
    from aldus_cli.cli.day_view import day_lines

    with opened() as aldus:
        day = aldus.planner.today(brief=not everything and not as_json)
        output.report(as_json, day, lambda: day_lines(day, aldus.voice(), everything=everything))
        # The day has named what its own planning did unasked, so the next command need not.
        aldus.notices()


@commands.add("now")
def now(
    line: Annotated[bool, Flag("--line", None, "One short line for a status bar, with no private title.")] = False,
    as_json: Json = False,
) -> None:
    """Name the one commitment to do now, and why.

    \b
    aldus now
    tmux set -g status-right '#(aldus now --line | tr -d "##")'
    """
    if line and not as_json:
        from aldus_cli.cli.status import status_line

        output.show([status_line(settings.load(), Notices(), _now_line)])
        return
    from aldus_cli.cli.day_view import now_lines

    with opened(asking=not line) as aldus:
        result = aldus.planner.now(discreet=line)
        output.report(as_json, result, lambda: now_lines(result, aldus.voice()))


def _now_line(aldus: "Aldus") -> str:
    from aldus_cli.cli.day_view import now_line

    return now_line(aldus.planner.now(discreet=True), aldus.voice())


@commands.add("plan")
def plan(everything: Everything = False, as_json: Json = False) -> None:
    """Sort the day into core, optional and deferred work.

    Core must happen today, and optional work fits. Slots that still work stay where they are.

    \b
    aldus plan
    """
    from aldus_cli.cli.day_view import plan_lines

    with opened() as aldus:
        day = aldus.planner.plan()
        output.report(as_json, day, lambda: plan_lines(day, aldus.voice(), everything=everything))
