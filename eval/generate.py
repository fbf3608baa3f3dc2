"""Write the files that follow from the code: the three references in docs/, completions/ and the compiled catalogue."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from aldus_cli.cli.completion import Shell, script
from aldus_cli.cli.main import GROUPS, app
from eval import catalogue, library_page, settings_page

ROOT = Path(__file__).parent.parent
SCRIPTS = {"bash": "aldus.bash", "zsh": "_aldus", "fish": "aldus.fish"}
HEADING = "# Commands\n\nThis is each command's `--help`. `make generated` writes it.\n"


def files() -> dict[Path, str]:
    scripts = {ROOT / "completions" / name: script(Shell(shell)) for shell, name in SCRIPTS.items()}
    commands = HEADING + "".join(_commands())
    pages = {"commands": commands, "settings": settings_page.page(), "library": library_page.page()}
    return {ROOT / f"docs/{name}.md": page for name, page in pages.items()} | scripts


def _commands() -> Iterator[str]:
    root = typer.main.get_group(app)
    context = _context(root, "aldus", None)
    yield f"\n```\n{root.get_help(context)}\n```\n"
    for heading, names in GROUPS.items():
        yield f"\n## {heading}\n"
        for name in names.split():
            yield from _sections(root.get_command(context, name), name, context)


def _sections(command: Any, name: str, parent: Any) -> Iterator[str]:
    context = _context(command, name, parent)
    yield f"\n### {context.command_path}\n\n```\n{command.get_help(context)}\n```\n"
    for child in command.list_commands(context) if hasattr(command, "list_commands") else ():
        yield from _sections(command.get_command(context, child), child, context)


def _context(command: Any, name: str, parent: Any) -> Any:
    return command.make_context(name, [], parent=parent, resilient_parsing=True, terminal_width=100)


if __name__ == "__main__":
    for path, content in files().items():
        path.write_text(content, encoding="utf-8")
    for path, data in catalogue.files().items():
        path.write_bytes(data)
