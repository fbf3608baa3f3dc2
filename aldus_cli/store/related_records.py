"""Which records hold the same words as a given one, and so must go with it."""

import json
from collections.abc import Iterable

from aldus_cli.store.database import Vault

LISTED = "(SELECT value FROM json_each(?1))"

_SAME_WORDS = f"""
SELECT other.record AS id FROM evidence AS own JOIN evidence AS other USING (input, position)
    WHERE own.record IN {LISTED}
UNION SELECT evidence.record FROM finding AS own JOIN finding AS other USING (quote)
    JOIN evidence ON evidence.input = other.input
    WHERE own.input IN (SELECT input FROM evidence WHERE record IN {LISTED})
UNION SELECT iif(record IN {LISTED}, target, record) FROM link
    WHERE kind = 'supersedes' AND (record IN {LISTED} OR target IN {LISTED}) AND EXISTS (
        SELECT 1 FROM finding AS new JOIN finding AS old USING (origin)
        WHERE new.record = link.record AND old.record = link.target AND (old.has_left OR old.deleted_at IS NOT NULL)
    )
UNION SELECT id FROM question WHERE about IN {LISTED}
UNION SELECT id FROM memory WHERE repeats IN {LISTED}
UNION SELECT asked.id FROM record AS own JOIN enrichment USING (input) JOIN record AS asked USING (input)
    WHERE own.id IN {LISTED} AND changeset IS NOT NULL AND asked.type = 'question'
UNION SELECT record FROM link WHERE kind = 'came_from' AND target IN {LISTED}
UNION SELECT origin.id FROM link JOIN record AS own ON own.id = link.record JOIN record AS origin ON origin.id = target
    WHERE kind = 'came_from' AND own.id IN {LISTED} AND own.text = origin.text
UNION SELECT iif(record IN {LISTED}, target, record) FROM link JOIN memory ON memory.id = target
    WHERE link.kind = 'supersedes' AND retired LIKE '%edited%' AND (record IN {LISTED} OR target IN {LISTED})
UNION SELECT id FROM commitment WHERE series IS NOT NULL AND series ->> 'first' IN {LISTED}
UNION SELECT series ->> 'first' FROM commitment WHERE id IN {LISTED} AND series ->> 'first' IS NOT NULL
UNION SELECT id FROM commitment CROSS JOIN record USING (id) WHERE parent IN {LISTED} AND type = 'commitment'
UNION SELECT question.id FROM question, json_each(options) AS option JOIN record AS named
    ON named.id IN {LISTED} AND option.value ->> 0 = '#' || named.number WHERE kind = 'which'
"""
# A proposed habit and a question rest on several records, which do not go with them.
_LEADS_NOWHERE = f"""
SELECT id FROM record WHERE id IN {LISTED} AND (type = 'question' OR id IN (
    SELECT id FROM memory WHERE kind = 'habit' AND id NOT IN (SELECT record FROM evidence WHERE role = 'source')
))
"""


def reach(vault: Vault, uuids: Iterable[str]) -> set[str]:
    """Those that exist, deleted or not, with what derives from them, their steps, other wordings and occurrences."""
    found = new = ids(vault, f"SELECT id FROM record WHERE id IN {LISTED}", uuids)
    while new:
        new = ids(vault, _SAME_WORDS, new - ids(vault, _LEADS_NOWHERE, new)) - found
        found = found | new
    return ids(vault, f"SELECT id FROM record WHERE id IN {LISTED}", found)


def ids(vault: Vault, query: str, uuids: Iterable[str]) -> set[str]:
    return {row["id"] for row in vault.rows(query, [json.dumps(list(uuids))])}
