"""The `completion` command: the scripts that make a shell ask `aldus --complete`, which `offers` serves."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family

app = family()


class Shell(StrEnum):
    BASH = "bash"
    ZSH = "zsh"
    FISH = "fish"


def script(shell: Shell) -> str:
    return (Path(__file__).parent / "scripts" / f"aldus.{shell}").read_text(encoding="utf-8")


@app.command()
def completion(shell: Annotated[Shell, typer.Argument(show_default=False)], as_json: Json = False) -> None:
    """Print the tab-completion script for your shell.

    \b
    aldus completion bash > ~/.local/share/bash-completion/completions/aldus
    aldus completion zsh > ~/.zfunc/_aldus
    aldus completion fish > ~/.config/fish/completions/aldus.fish
    """
    output.write(output.json_text(script(shell)) if as_json else script(shell))
