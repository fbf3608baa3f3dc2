from aldus_cli.store.catalog import Treatment
from aldus_cli.store.tables import TABLES

_TABLES = """SELECT name FROM pragma_table_list
WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'"""


def references(vault, table):
    return {row["from"]: row["table"] for row in vault.rows("SELECT * FROM pragma_foreign_key_list(?)", [table])}


def test_every_table_is_declared(aldus):
    assert {row["name"] for row in aldus._ws.vault.rows(_TABLES)} == set(TABLES)


def test_a_table_is_declared_after_those_that_it_refers_to(aldus):
    for place, name in enumerate(TABLES, 1):
        assert set(references(aldus._ws.vault, name).values()) <= set(list(TABLES)[:place]), name


def test_declared_columns_exist(aldus):
    for name, table in TABLES.items():
        columns = {row["name"] for row in aldus._ws.vault.rows("SELECT name FROM pragma_table_info(?)", [name])}
        assert {*table.record, table.project, table.words} - {None} <= columns, name


def test_forget_knows_every_reference_to_a_record(aldus):
    unknown = {
        f"{name}.{column}"
        for name, table in TABLES.items()
        for column, parent in references(aldus._ws.vault, name).items()
        if parent == "record" and column not in table.record
    }
    # Forget takes the whole question for the last, and clears the others.
    assert unknown == {"commitment.anchor", "commitment.parent", "memory.conflicts_with", "question.about"}


def test_a_shared_table_goes_through_the_change_log():
    unlogged = TABLES.where(lambda table: table.treatment is Treatment.SHARED and not table.logged)
    assert unlogged == ["input", "changeset", "change"]
