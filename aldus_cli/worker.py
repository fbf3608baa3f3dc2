"""The detached process that enriches new inputs. Its argument is the vault's folder, and its stdin the key."""

import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from aldus_cli import settings
from aldus_cli.core.domain.errors import AldusError
from aldus_cli.core.domain.settings import Prompts
from aldus_cli.core.llm.enriching import Worker
from aldus_cli.core.vault.opening import VAULT, open_vault
from aldus_cli.core.workspace import Workspace


def main() -> None:
    folder, key = Path(sys.argv[1]), sys.stdin.buffer.read()
    # Nobody is there to be told. Whatever is left undone stays in the queue, where `aldus model` shows it.
    with suppress(AldusError):
        loaded = replace(settings.load(), data_dir=folder)
        if (folder / VAULT).exists():
            with closing(open_vault(loaded, Prompts(), key)) as vault:
                Worker(Workspace(vault, loaded, Prompts())).run()


if __name__ == "__main__":
    main()
