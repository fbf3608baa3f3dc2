"""The `aldus` command: finds the one subcommand that was asked for."""

from functools import cache
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from aldus_cli import __version__, settings
from aldus_cli.cli import output
from aldus_cli.cli.arguments import family

# The commands by purpose, as the help and docs/commands.md list them.
GROUPS = {
    "Every day": "capture add today now done list show search undo",
    "Work on something": "start stop steps time edit note skip cancel reopen delete",
    "Put something off": "move snooze wait block unblock away",
    "Plan and look back": "plan day week place unplace review streams habits project people calendar",
    "Notes and memory": "thought decision memory context learn mirror",
    "Answer and correct Aldus": "inbox answer refile learned approve reject revoke log redo",
    "Models and assistants": "ask model enrich redact semantic mcp serve token permissions autonomy",
    "Your data": "import export backup restore key forget purge",
    "Set up": "tui demo config cron tick completion warm doctor",
}
# Each module's commands. A module is imported only when one of them is used.
FAMILIES = {
    "capture": "capture add",
    "inbox": "inbox answer refile learned",
    "today": "today now plan day",
    "place": "place unplace",
    "week": "week streams habits",
    "review": "review",
    "list": "list",
    "show_edit": "show edit note delete reopen",
    "start_done": "start stop done skip cancel",
    "steps": "steps",
    "timesheet": "time",
    "move_snooze": "move snooze wait block unblock",
    "away": "away",
    "thought_decision": "thought decision",
    "memory": "memory context",
    "search": "search",
    "semantic": "semantic",
    "project": "project",
    "people": "people",
    "calendar": "calendar",
    "cron": "cron tick",
    "approve": "approve reject revoke autonomy permissions forget purge",
    "model": "model",
    "ask": "enrich ask redact",
    "learn": "learn",
    "log_undo": "log undo redo",
    "import_export": "import export",
    "mirror": "mirror",
    "backup": "backup restore",
    "doctor": "doctor",
    "key": "key",
    "config": "config",
    "completion": "completion",
    "warm.command": "warm",
    "tui": "tui",
    "serve": "mcp serve token",
    "demo": "demo",
}
_MODULES = {command: module for module, commands in FAMILIES.items() for command in commands.split()}
# What Taskwarrior calls them.
_HABITS = {"next": "now", "ls": "list", "modify": "edit", "mod": "edit", "annotate": "note", "info": "show"}


class LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return " ".join(GROUPS.values()).split()

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _MODULES))
        for heading, names in GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), self.get_command(ctx, name).get_short_help_str(200)) for name in names.split()]
                )

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in _MODULES and cmd_name not in self.commands:
            module = import_module(f"aldus_cli.cli.{_MODULES[cmd_name]}")
            self.commands.update(typer.main.get_group(module.app).commands)
        return self.commands.get(cmd_name)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in _MODULES and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            near = [_HABITS[args[0]]] if args[0] in _HABITS else get_close_matches(args[0], _MODULES, 1)
            if args[0][:1].isdigit() and args[1:] and (verb := _HABITS.get(args[1], args[1])) in _MODULES:
                near = [f"`aldus {verb} {args[0]}`"]
            hint = f"Did you mean {near[0]}?" if near else "To file a sentence, put `capture` before it."
            ctx.fail(f"There is no command “{args[0]}”. {hint}")
        return super().resolve_command(ctx, args)


app = family(cls=LazyGroup)


@app.callback(invoke_without_command=True)
def aldus(
    ctx: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Type a sentence; Aldus files it and says what to do now.

    \b
    aldus capture Send Dana the contract by Friday 3pm
    aldus today
    aldus done 1
    """
    if version:
        output.write(f"aldus {__version__}\n")
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        output.write(ctx.get_help() + "\n")


@cache
def group() -> Any:
    return typer.main.get_group(app)


def parse_and_run(arguments: list[str]) -> int:
    if settings.wants_completion():
        import_module("typer.completion").completion_init()
    # A command that takes free text has no short options, but nobody means this as its text.
    arguments = [arguments[0], "--help"] if arguments[1:] == ["-h"] else arguments
    try:
        return int(group().main(arguments, prog_name="aldus", standalone_mode=False) or 0)
    except typer.Abort:
        return output.fail("Stopped.", 1)
    except typer.TyperException as error:
        return _usage(error)
    except SystemExit as leaving:
        # Typer turns a pipe that closes on its own help into exit 1.
        return 0 if isinstance(leaving.__context__, BrokenPipeError) else int(leaving.code or 0)


def _usage(error: Any) -> int:
    context = getattr(error, "ctx", None)
    command = context.command_path if context else "aldus"
    message = error.format_message()
    return output.fail(f"{message}{'' if message.endswith(('.', '?', ')')) else '.'} See `{command} --help`.", 2)
