"""export."""

import json
from pathlib import Path
from typing import Annotated

import typer

from aldus_cli.commands import output
from aldus_cli.commands.family import Json, family, opened
from aldus_cli.core.domain.errors import InvalidInput, Refused
from aldus_cli.core.vault.files import write_atomically

app = family()


@app.command()
def export(
    file_format: Annotated[str, typer.Option("--format", metavar="FORMAT", help="json.")] = "json",
    file: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Instead of stdout.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    as_json: Json = False,
) -> None:
    """Write everything in the vault as versioned JSON. It is not encrypted.

    \b
    aldus export -o aldus.json
    aldus export | jq '.inputs[].text'
    """
    if file_format.lower() != "json":
        raise InvalidInput(f"“{file_format}” is not an export format. Choose from: json.")
    to_file = file is not None and str(file) != "-"
    with opened() as aldus:
        if file and to_file:
            _check_target(file, aldus.folder, force=force)
        everything = aldus.export()
    if not (file and to_file):
        output.write(output.json_text(everything))
        return
    write_atomically(file, json.dumps(everything.to_dict(), ensure_ascii=False, indent=2).encode() + b"\n")
    output.notice(f"Wrote {file}. It is not encrypted.")
    output.report(as_json, {"file": str(file), "inputs": len(everything.inputs)}, list)


def _check_target(file: Path, vault_folder: Path, *, force: bool) -> None:
    if file.resolve().parent == vault_folder.resolve() and file.resolve().name.startswith(("vault.", "config.toml")):
        raise Refused(f"{file} is a name that the vault uses. Choose another.")
    if file.exists() and not file.is_file():
        raise Refused(f"{file} is not a regular file. Name a file, or leave out -o to write to stdout.")
    if file.exists() and not force:
        raise Refused(f"{file} exists. Add --force to replace it.")
