"""The names that the vault already holds, so that they are masked however they are later written."""

from collections.abc import Iterator

from aldus_cli.features.records import projects
from aldus_cli.store import llm, state
from aldus_cli.store.database import Vault
from aldus_cli.text.masking import Name, names_in

_SEEN = "names seen"
_BATCH = 2000


def known(vault: Vault) -> list[Name]:
    _catch_up(vault)
    named = [Name(*name) for name in llm.names(vault)]
    for project in projects.load(vault):
        named += [*(Name("project", name) for name in (project.name, *project.aliases)), *names_in(project.brief or "")]
    return named


def _catch_up(vault: Vault) -> None:
    uuids, latest = llm.changed_since(vault, state.get(vault, _SEEN))
    # In batches, so that other writers get their turn over a large vault.
    for start in range(0, len(uuids), _BATCH):
        with vault.transaction():
            llm.add_names(vault, _found(vault, uuids[start : start + _BATCH]))
    state.put(vault, _SEEN, latest)


def _found(vault: Vault, uuids: list[str]) -> Iterator[tuple[str, str, str]]:
    for uuid, text, is_a_name in llm.texts_of(vault, uuids):
        yield from ((uuid, *name) for name in ([Name("person", text)] if is_a_name else names_in(text)))
