"""Letting old inputs and old history expire. Both are off unless set."""

from collections.abc import Callable
from datetime import timedelta

from aldus_cli.features.erasure import erasing, scrubbing
from aldus_cli.features.erasure.leftovers import GONE
from aldus_cli.store import codec, state
from aldus_cli.store.workspace import Workspace

EXPIRED = "[expired]"
_OLD = f"SELECT id FROM input WHERE captured_at < ?1 AND filed AND text NOT IN ('{EXPIRED}', '{GONE}')"
_QUOTES = (
    f"SELECT id FROM evidence WHERE input IN ({_OLD}) AND record NOT IN (SELECT id FROM record WHERE type = 'memory')"
)


def expire(ws: Workspace, sweep_notes: Callable[[Workspace], None]) -> None:
    """Records stay, and so do the quotes that memories rest on."""
    vault, inputs, history = ws.vault, ws.settings.keep_inputs_days, ws.settings.keep_history_days
    if not (inputs or history):
        return
    with vault.transaction():
        before = vault.value("SELECT total_changes()")
        if inputs:
            oldest = [codec.stored(ws.now() - timedelta(days=inputs))]
            vault.run(
                f"UPDATE change SET new = json_set(new, '$.quote', '') WHERE row_id IN ({_QUOTES}) AND old IS NULL",
                oldest,
            )
            requoted = "new = json_replace(new, '$.quote', ''), old = json_replace(old, '$.quote', '')"
            vault.run(f"UPDATE change SET {requoted} WHERE row_id IN ({_QUOTES}) AND old IS NOT NULL", oldest)
            vault.run(f"UPDATE evidence SET quote = '' WHERE id IN ({_QUOTES})", oldest)
            vault.run(f"DELETE FROM withheld WHERE input IN ({_OLD})", oldest)
            vault.run(f"UPDATE input SET text = '{EXPIRED}' WHERE id IN ({_OLD})", oldest)
        if history:
            erasing.drop_changesets(vault, "made_at < ?", [codec.stored(ws.now() - timedelta(days=history))])
        if changed := vault.value("SELECT total_changes()") != before:
            state.put(vault, state.UNSCRUBBED, True)
    if changed:
        scrubbing.finish(ws, sweep_notes)
