"""Plain SQL for many rows. peewee takes ten times as long to build these statements as they take to run."""

from collections.abc import Iterator, Sequence

from aldus_cli.store.database import Row, Vault

# SQLite limits the parameters of one statement.
_BATCH = 500


def insert_rows(vault: Vault, table: str, rows: Sequence[Row], *, replacing: bool = False) -> None:
    """All have the columns of the first. The table's and the columns' names must be the program's own."""
    names = list(rows[0]) if rows else []
    columns = ", ".join(f'"{name}"' for name in names)
    head = f'{"REPLACE" if replacing else "INSERT"} INTO "{table}" ({columns})'
    blanks = f"({', '.join('?' * len(names))})"
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        vault.run(f"{head} VALUES {', '.join([blanks] * len(batch))}", [row[name] for row in batch for name in names])


def pages(vault: Vault, table: str) -> Iterator[list[Row]]:
    """The whole table in its order, a few hundred rows at a time."""
    query, last = f'SELECT rowid AS _place, * FROM "{table}" WHERE rowid > ? ORDER BY rowid LIMIT {_BATCH}', -(2**63)
    while page := vault.rows(query, [last]):
        last = max(row.pop("_place") for row in page)
        yield page


def update_row(vault: Vault, table: str, row_id: str, values: Row) -> None:
    """The names must be those of the table's columns."""
    columns = ", ".join(f'"{name}" = ?' for name in values)
    vault.run(f'UPDATE "{table}" SET {columns} WHERE id = ?', [*values.values(), row_id])
