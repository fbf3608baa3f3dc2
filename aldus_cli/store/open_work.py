"""The open commitments that a text may be about, as bare rows. A long list is narrowed in the index."""

import json
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta

from aldus_cli.store import agenda, codec
from aldus_cli.store.database import Row, Vault
from aldus_cli.store.index import facets, lookup, terms, upkeep
from aldus_cli.store.workspace import Workspace

SHORT_LIST = 60
_MOST_FOUND = 10
_MOST_TERMS = 14
_RARE = 24  # a word that more titles have tells little alone

_ROWS = """
SELECT agenda.number AS id, agenda.text AS title, agenda.kind, agenda.deadline, agenda.window_start AS start,
    agenda.window_end AS "end", agenda.follow_up, agenda.repeats, minutes, waiting_on, theirs, progress, repeat AS rule,
    project.name AS project, record.created_at, (SELECT number FROM record WHERE id = agenda.parent) AS parent
FROM agenda CROSS JOIN commitment ON commitment.id = agenda.id CROSS JOIN record ON record.number = agenda.number
LEFT JOIN project ON project.id = agenda.project
WHERE agenda.number IN (SELECT value FROM json_each(?)) ORDER BY agenda.number
"""
_HAVING = """
SELECT (SELECT json_group_array(number) FROM (
    SELECT number FROM entry CROSS JOIN agenda ON number = entry.rowid WHERE entry MATCH value
    ORDER BY entry.rowid DESC LIMIT ?2
)) AS numbers FROM json_each(?1)"""
_AWAITED_FROM = """
SELECT number FROM agenda CROSS JOIN commitment USING (id)
WHERE agenda.kind <> 'task' AND agenda.kind = 'wait' AND instr(?, lower(waiting_on)) ORDER BY number DESC LIMIT 8
"""
_ABOUT_THEN = """
SELECT number FROM agenda WHERE window_start < ?2 AND coalesce(window_end, window_start) >= ?1
UNION SELECT number FROM agenda WHERE soonest >= ?1 AND soonest < ?2
UNION SELECT number FROM agenda WHERE repeats AND window_start < ?1
UNION SELECT number FROM agenda WHERE ?3 AND window_start < ?1 AND kind IN ('task', 'reminder')
"""


def rows(vault: Vault, numbers: Iterable[int]) -> list[Row]:
    return vault.rows(_ROWS, [codec.as_json(numbers)])


def all_if_few(vault: Vault) -> list[int] | None:
    numbers = [row["number"] for row in vault.rows("SELECT number FROM agenda LIMIT ?", [SHORT_LIST + 1])]
    return numbers if len(numbers) <= SHORT_LIST else None


def sharing(ws: Workspace, words: Iterable[str], text: str) -> list[int]:
    """Those that have the rarest of the words or the most of them, and the waits on anyone whom the text names."""
    upkeep.ensure(ws.vault, ws.zone)
    wanted = list(dict.fromkeys(token.term for word in words for token in terms.tokens(word)))
    wanted = sorted(wanted, key=len, reverse=True)[:_MOST_TERMS]
    found = _having(ws.vault, [[term] for term in wanted])
    # Common words are rare together.
    common = [term for term, numbers in zip(wanted, found, strict=True) if len(numbers) == _RARE]
    together = _having(ws.vault, [common[:count] for count in (2, 3) if len(common) >= count])
    weights: Counter[int] = Counter()
    for numbers in (*together, *together, *found):
        weights.update(dict.fromkeys(numbers, _RARE // max(len(numbers), 1)))
    awaited = [row["number"] for row in ws.vault.rows(_AWAITED_FROM, [text.lower()])]
    return [number for number, _ in weights.most_common(_MOST_FOUND)] + awaited


def _having(vault: Vault, sets: list[list[str]]) -> list[list[int]]:
    """For each set, the latest open work that has all of its terms."""
    expressions = [lookup.all_of(map(lookup.quoted, [*wanted, facets.CURRENT])) for wanted in sets]
    return [json.loads(row["numbers"]) for row in vault.rows(_HAVING, [codec.as_json(expressions), _RARE])]


def about(vault: Vault, first: date, last: date, today: date) -> list[int]:
    """Ids that take in whatever is set for those days, is due on them, or is carried over to today."""
    ends = [str(first - timedelta(days=1)), agenda.surely_after(last)]
    return [row["number"] for row in vault.rows(_ABOUT_THEN, [*ends, first <= today])]
