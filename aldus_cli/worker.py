"""The detached process. Its stdin is the key, and its argument the vault's folder.

It enriches new inputs, or with a day as a second argument makes that day's copy.
"""

import sys
from contextlib import closing, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from aldus_cli import settings
from aldus_cli.model.errors import AldusError
from aldus_cli.model.settings import Prompts
from aldus_cli.store import vault_folder
from aldus_cli.store.opening import open_vault
from aldus_cli.store.workspace import Workspace


def main() -> None:
    folder, key = Path(sys.argv[1]), sys.stdin.buffer.read()
    # Nobody is there to be told. `aldus model` shows what is left in the queue, and `doctor` a missing copy.
    with suppress(AldusError, OSError):
        if sys.argv[2:]:
            _copy(folder, key, date.fromisoformat(sys.argv[2]))
        else:
            _enrich(folder, key)


def _copy(folder: Path, key: bytes, day: date) -> None:
    from aldus_cli.store.backups import local_copies

    loaded = settings.load(folder, with_config=False)
    # The vault is open only within the lock, so whoever waits for that finds it closed.
    with vault_folder.undisturbed(folder), closing(open_vault(loaded, Prompts(), key, create=False)) as vault:
        local_copies.keep_as_of(vault, day)


def _enrich(folder: Path, key: bytes) -> None:
    from aldus_cli.features.llm.enrichment import Worker

    loaded = replace(settings.load(), data_dir=folder)
    with closing(open_vault(loaded, Prompts(), key, create=False)) as vault:
        Worker(Workspace(vault, loaded, Prompts())).run()


if __name__ == "__main__":
    main()
