"""The fields that `--json` prints, from a run of each command that has the flag."""

import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from eval.promises import specimen
from eval.promises.commands import every_command
from eval.promises.pin import Item
from tests.support.driver import Driver
from tests.support.schedulers import only, script

# The ids are those of the specimen.
TOUR = """
add Write the annual report by today 11am; today; now; plan; week; streams; review; habits; list; inbox; show 1
show 10; show 14; show 20; answer 18 none; learned; learned drop 13; unblock 1; reopen 8; skip 4; thought
thought archive 10; decision; decision retract 16; memory; memory list; memory history 22; memory map; memory pin 20
memory reject 26; memory archive 20; context; search contract; semantic; semantic off; project; project list
project show legal; project edit legal --brief Leases; project add home; project rename home house
project archive house; project unarchive house; project folder legal {root}; project merge house legal; calendar
calendar list; calendar events; calendar remove Work; cron install; cron; cron status; tick; cron remove; approve
reject 28; permissions; permissions revoke memory.read; model; model usage --calls 9; model withheld
redact 'Write to dana@example.com'; learn; log; undo; redo; export; export -o {root}/export.json
import {root}/export.json; mirror {root}/notes; backup {root}/backup.aldus; add Buy stamps
restore {root}/backup.aldus --yes; doctor; config; config list; config get theme; config unset theme; config path
completion bash; token add scripts; token; token revoke scripts; demo; key; key recovery; key move passphrase
key passphrase; key move file; key protect
"""
# These need a download and a keychain.
NOT_RUN = {"aldus semantic on", "aldus model key"}
_KINDS = {bool: "boolean", int: "number", float: "number", str: "text", list: "list", dict: "object"}


class Recorder(Driver):
    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.items, self._commands = set[Item](), {path for path, _ in every_command()}

    def json(self, *args: object, **options: Any) -> Any:
        value = super().json(*args, **options)
        paths = (" ".join(["aldus", *map(str, args[:length])]) for length in (2, 1))
        self.items |= set(_fields(f"json {next(path for path in paths if path in self._commands)}", "", value))
        return value


def items() -> set[Item]:
    with tempfile.TemporaryDirectory() as scratch:
        cli = Recorder(Path(scratch))
        script(cli, "true", "#!/bin/sh\n")  # the specimen sends its reminders with it
        only(cli, "crontab")
        cli.env |= {"ALDUS_PASSPHRASE": "the first test passphrase"}
        cli.env["ALDUS_NEW_PASSPHRASE"] = cli.env["ALDUS_PASSPHRASE"]
        specimen.live(cli)
        for command in TOUR.strip().replace("\n", ";").split(";"):
            cli.json(*(word.format(root=scratch) for word in shlex.split(command)))
        cli.json("key", "recover", cli.json("key", "recovery")["code"])
        cli.json("revoke", cli.json("purge")["id"])
        return cli.items


def _fields(owner: str, path: str, value: Any) -> Iterator[Item]:
    """Paths are written as in jq. A null says nothing of its field's kind."""
    yield (owner, path or ".") if value is None else (owner, path or ".", _KINDS[type(value)])
    if isinstance(value, list):
        for item in value:
            yield from _fields(owner, f"{path or '.'}[]", item)
    # An export's tables follow the schema that it names, and migrations may change that.
    elif isinstance(value, dict) and path != ".tables":
        for name, item in value.items():
            yield from _fields(owner, f"{path}.{name}", item)
