"""Looking for credentials in records that did not pass the guard: an earlier release's, or a whole export's."""

from collections.abc import Iterator

from aldus_cli.model.records import Actor
from aldus_cli.store import privacy, state
from aldus_cli.store.database import Vault
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.credentials import Credential, credentials_in, given_away

_MADE_PUBLIC = f"""
SELECT words FROM ({privacy.WORDS}) WHERE record IN (
    SELECT row_id FROM change JOIN record ON record.id = row_id
    WHERE table_name = 'record' AND old IS NOT NULL AND new ->> 'private' = 0 AND NOT private
)
"""
_FILED_FROM = """
SELECT id AS record, text AS words FROM record WHERE input = ?1
UNION SELECT record, quote FROM evidence WHERE input = ?1 AND role <> 'update'
"""


def screen(ws: Workspace) -> None:
    """It is no command of the user's, so a plain `undo` does not take it back. `notice` tells the user later."""
    vault = ws.vault
    with ws.change("hid a credential in", Actor.PLANNER) as changes:
        found = list(_findings(vault))
        disclosed = (
            {one for row in vault.rows(_MADE_PUBLIC) for one in credentials_in(row["words"])} if found else set()
        )
        holders = dict.fromkeys(uuid for uuid, credentials in found if not disclosed.issuperset(credentials))
        changes.about(*holders)
        if hidden := privacy.make_private(changes, holders):
            state.put(vault, state.NEWLY_PRIVATE, hidden)
        state.drop(vault, state.UNSCREENED)


def notice(ws: Workspace) -> list[str]:
    """What the last screening made private, once. It waits for a person, since `tick` may have come first."""
    with ws.vault.transaction():
        hidden = state.get(ws.vault, state.NEWLY_PRIVATE)
        state.drop(ws.vault, state.NEWLY_PRIVATE)
    return [ws.credential_notice(hidden)] if hidden else []


def _findings(vault: Vault) -> Iterator[tuple[str, tuple[Credential, ...]]]:
    """Each record with the credentials that it gives away. An input that holds one is made private on the way."""
    for table, column in privacy.WORDED.items():
        for row in vault.each_row(table):
            is_gone = table != "record" and row.get("deleted_at")
            if row[column] and not is_gone and (credentials := credentials_in(row[column])):
                yield str(row.get("record", row["id"])), credentials
    for source in (row for row in vault.each_row("input") if credentials_in(row["text"])):
        vault.run("UPDATE input SET private = 1 WHERE id = ?", [source["id"]])
        for row in vault.rows(_FILED_FROM, [source["id"]]):
            if credentials := given_away(row["words"], source["text"]):
                yield row["record"], credentials
