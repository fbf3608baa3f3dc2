"""The commands with their arguments and flags, and the settings."""

from collections.abc import Iterator
from typing import Any

import typer

from aldus_cli import config
from aldus_cli.cli.main import app
from eval.promises.pin import Item, need


def every_command(command: Any = None, path: str = "aldus") -> Iterator[tuple[str, Any]]:
    command = command or typer.main.get_group(app)
    yield path, command
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from every_command(command.get_command(None, name), f"{path} {name}")


def items() -> Iterator[Item]:
    for path, command in every_command():
        owner = f"command {path}"
        yield (owner,)
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        for place, argument in enumerate(arguments, 1):
            yield from _parameter(owner, f"argument {place}", argument)
        for option in (one for one in command.params if one not in arguments):
            for flag in (*option.opts, *option.secondary_opts):
                yield owner, flag, "is a switch" if option.is_flag else "takes a value"
                yield from _parameter(owner, flag, option)
    for name, key in config.KEYS.items():
        yield "setting", name
        yield from (("setting", name, f"accepts {choice}") for choice in getattr(key.read, "options", ()))


def _parameter(owner: str, name: str, parameter: Any) -> Iterator[Item]:
    yield owner, name, need(parameter.required)
    if parameter.multiple or parameter.nargs == -1:
        yield owner, name, "repeats"
    yield from ((owner, name, f"accepts {choice}") for choice in getattr(parameter.type, "choices", ()))
