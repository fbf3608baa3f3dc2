"""The part of a long list that a day is planned from. A day holds only a few dozen tasks."""

from datetime import timedelta

from aldus_cli.store import agenda, codec
from aldus_cli.store.agenda import AWAKE
from aldus_cli.store.workspace import Workspace

LONG_LIST = 500
_MOST_IMPORTANT = "ORDER BY importance DESC, number"
_OF_LINKS = "SELECT number FROM link CROSS JOIN agenda ON agenda.id = link.record WHERE link.deleted_at IS NULL"
# ?1 is today, ?2 yesterday, ?3 is after tomorrow in any zone, and ?4 names the current project.
_PARTS = (
    f"SELECT number FROM agenda WHERE soonest < ?2 AND {AWAKE} {_MOST_IMPORTANT} LIMIT 80",
    "SELECT number FROM agenda WHERE soonest >= ?2 ORDER BY soonest, importance DESC LIMIT 120",
    f"SELECT number FROM agenda WHERE soonest >= ?2 AND soonest < ?3 AND {AWAKE} {_MOST_IMPORTANT} LIMIT 120",
    f"SELECT number FROM agenda WHERE window_start < ?3 AND {AWAKE} ORDER BY window_start DESC LIMIT 120",
    f"SELECT number FROM agenda WHERE follow_up <= ?1 {_MOST_IMPORTANT} LIMIT 20",
    f"SELECT number FROM agenda WHERE soonest IS NULL AND follow_up IS NULL AND {AWAKE} {_MOST_IMPORTANT} LIMIT 30",
    f"""SELECT number FROM agenda WHERE soonest IS NULL AND {AWAKE}
        AND project = (SELECT id FROM project WHERE name = ?4 AND deleted_at IS NULL) {_MOST_IMPORTANT} LIMIT 10""",
    f"{_OF_LINKS} AND kind IN ('serves', 'blocked_by') AND {AWAKE} {_MOST_IMPORTANT} LIMIT 20",
    "SELECT number FROM agenda ORDER BY number DESC LIMIT 10",
    "SELECT number FROM slot CROSS JOIN agenda ON agenda.id = slot.record",
    """SELECT number FROM work CROSS JOIN agenda ON agenda.id = work.record
        WHERE stopped_at IS NULL AND deleted_at IS NULL""",
    "SELECT value FROM json_each(?5)",
)
# Work that blocks the chosen, or waits on them, passes dates and importance along the chain.
_CHOSEN = f"""
WITH RECURSIVE part (number) AS ({" UNION ".join(f"SELECT * FROM ({part})" for part in _PARTS)}),
chain (id, number) AS (
    SELECT id, number FROM part CROSS JOIN agenda USING (number)
    UNION SELECT agenda.id, agenda.number FROM chain CROSS JOIN link ON link.record = chain.id
        CROSS JOIN agenda ON agenda.id = link.target WHERE +kind = 'blocked_by' AND deleted_at IS NULL
    UNION SELECT agenda.id, agenda.number FROM chain CROSS JOIN link ON link.target = chain.id
        CROSS JOIN agenda ON agenda.id = link.record WHERE +kind = 'blocked_by' AND deleted_at IS NULL
) SELECT number FROM chain
"""


def shortlist(ws: Workspace, project: str | None, picked: list[int]) -> set[int] | None:
    """None when the list is short enough to be planned whole."""
    if agenda.size(ws.vault) <= LONG_LIST:
        return None
    today = ws.now().date()
    days = [str(today), str(today - timedelta(days=1)), agenda.surely_after(today)]
    return {row["number"] for row in ws.vault.rows(_CHOSEN, [*days, project, codec.as_json(picked)])}
