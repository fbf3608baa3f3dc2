"""What is derived from the records: whether the index matches them, and making it all anew."""

from aldus_cli.features.calendars import cache
from aldus_cli.features.planner.service import Planner
from aldus_cli.store import agenda
from aldus_cli.store.database import Vault
from aldus_cli.store.index import documents, keeping, terms
from aldus_cli.store.workspace import Workspace


def out_of_step(vault: Vault) -> int:
    """How many records the index lacks, holds in other words, or should not hold."""
    with vault.snapshot():
        numbers = [row["number"] for row in vault.rows("SELECT number FROM record")]
        wanted = {
            d.number: (terms.joined(d.text), terms.joined("\n".join(d.notes))) for d in documents.load(vault, numbers)
        }
        held = {row["rowid"]: (row["body"], row["notes"]) for row in vault.rows("SELECT rowid, body, notes FROM entry")}
    return sum(wanted.get(number) != held.get(number) for number in wanted.keys() | held.keys())


def rebuild(ws: Workspace) -> int:
    """The index, the cached events and the plan. Returns how many records are indexed."""
    indexed = keeping.rebuild(ws.vault, ws.zone)
    agenda.rebuild(ws.vault)
    with ws.vault.transaction():
        for table in ("event", "slot", "risk"):
            ws.vault.run(f"DELETE FROM {table}")
        # A cache that reaches no day is made again from the calendar's stored copy when it is next read.
        ws.vault.run("UPDATE source SET first = '', last = ''")
    cache.events(ws, ws.now().date(), ws.now().date())
    Planner(ws).today()
    return indexed
