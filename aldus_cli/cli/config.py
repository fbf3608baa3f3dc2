"""config. It never opens the vault, and works on a config that other commands refuse."""

from contextlib import suppress
from typing import Annotated

import typer

from aldus_cli import config as config_file
from aldus_cli import settings
from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family
from aldus_cli.cli.output import Cell, Line, Styled, table

app, config = family(), family()
app.add_typer(config, name="config")

Key = Annotated[str, typer.Argument(metavar="KEY", show_default=False)]


@config.callback(invoke_without_command=True)
def show_all(ctx: typer.Context, as_json: Json = False) -> None:
    """Show and change settings.

    \b
    aldus config
    aldus config set date_order dmy
    aldus config unset timezone
    """
    if ctx.invoked_subcommand is None:
        list_settings(as_json)


@config.command("list")
def list_settings(as_json: Json = False) -> None:
    """Show every setting, with its default where you have set none.

    \b
    aldus config list --json
    """
    config_file.load(settings.config_path())
    values = config_file.written(settings.config_path())
    output.report(as_json, dict.fromkeys(config_file.KEYS) | values, lambda: _lines(values))


@config.command()
def get(key: Key, as_json: Json = False) -> None:
    """Print one setting, or nothing if it is not set.

    \b
    aldus config get timezone
    """
    config_file.check_key(key)
    value = config_file.written(settings.config_path()).get(key)
    output.report(as_json, value, lambda: [value] if value else [])


@config.command("set")
def set_key(key: Key, value: Annotated[str, typer.Argument(metavar="VALUE")], as_json: Json = False) -> None:
    """Change one setting.

    \b
    aldus config set workdays mon-thu
    aldus config set keys.done x
    aldus config set filters.work "+launch status:risk"
    aldus config set on_done ~/bin/log-done
    """
    if key.startswith(config_file.BINDING):
        from aldus_tui.actions import ACTIONS, displaced
        from aldus_tui.keys import keys_of

        for other in displaced(key.removeprefix(config_file.BINDING), keys=keys_of(key, value, ACTIONS)):
            output.notice(f"By default that is the key of {other}, which gives way. Give it another with keys.{other}.")
    if key.startswith(config_file.FILTER):
        _check_filter(key, value)
    config_file.change(settings.config_path(), key, value)
    output.report(as_json, {key: value}, lambda: [f"{key} is now {value}"])


@config.command()
def unset(key: Key, as_json: Json = False) -> None:
    """Go back to a setting's default.

    \b
    aldus config unset timezone
    """
    config_file.change(settings.config_path(), key, None)
    output.report(as_json, {key: None}, lambda: [f"{key} is no longer set"])


@config.command()
def edit() -> None:
    """Open config.toml in your editor. It is saved only once it is valid.

    \b
    aldus config edit
    """
    from aldus_cli.cli.editor import edit_until_accepted

    path = settings.config_path()
    edit_until_accepted(config_file.text(path), lambda draft: config_file.replace(path, draft), ".toml")


@config.command()
def path(as_json: Json = False) -> None:
    """Print where config.toml is.

    \b
    aldus config path
    """
    where = str(settings.config_path())
    output.report(as_json, where, lambda: [where])


def _check_filter(key: str, value: str) -> None:
    from aldus_cli.features.records.filters import expanded

    saved = {key.removeprefix(config_file.FILTER): config_file.read(key, value)}
    # A mistake elsewhere in the file must not keep this filter from being mended.
    for name, words in config_file.saved_filters(config_file.written(settings.config_path())).items():
        with suppress(ValueError):
            saved.setdefault(name, config_file.terms(words))
    expanded([f"@{key.removeprefix(config_file.FILTER)}"], saved)


def _about(key: str) -> str:
    if key.startswith(config_file.FILTER):
        return f"A saved filter: aldus list @{key.removeprefix(config_file.FILTER)}"
    return "A key of the dashboard"


def _lines(values: dict[str, str]) -> list[Line]:
    rows: list[list[Cell]] = [
        ["", key, values.get(key) or Styled(about.default, "dim"), Styled(about.help, "dim")]
        for key, about in config_file.KEYS.items()
    ]
    rows += [["", key, keys, Styled(_about(key), "dim")] for key, keys in values.items() if key not in config_file.KEYS]
    return [*table(rows, main=2, indent="", whole=True), "", "Change one: aldus config set KEY VALUE"]
