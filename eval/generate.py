"""Write the files that follow from the code: docs/commands.md, docs/settings.md, completions/ and the catalogue."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from aldus_cli.cli.completing import Shell, script
from aldus_cli.cli.main import app
from eval import catalogue, settings_page

ROOT = Path(__file__).parent.parent
SCRIPTS = {"bash": "aldus.bash", "zsh": "_aldus", "fish": "aldus.fish"}
HEADING = "# Commands\n\nThis is each command's `--help`. `make generated` writes it.\n"


def files() -> dict[Path, str]:
    scripts = {ROOT / "completions" / name: script(Shell(shell)) for shell, name in SCRIPTS.items()}
    commands = HEADING + "".join(_sections(typer.main.get_group(app), "aldus"))
    return {ROOT / "docs/commands.md": commands, ROOT / "docs/settings.md": settings_page.page(), **scripts}


def _sections(command: Any, name: str, parent: Any = None) -> Iterator[str]:
    context = command.make_context(name, [], parent=parent, resilient_parsing=True, terminal_width=100)
    yield f"\n## {context.command_path}\n\n```\n{command.get_help(context)}\n```\n"
    for child in command.list_commands(context) if hasattr(command, "list_commands") else ():
        yield from _sections(command.get_command(context, child), child, context)


if __name__ == "__main__":
    for path, content in files().items():
        path.write_text(content, encoding="utf-8")
    for path, data in catalogue.files().items():
        path.write_bytes(data)
