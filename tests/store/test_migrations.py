import pytest

from aldus_cli import AldusError
from aldus_cli.store import migrations
from aldus_cli.store import tables as models
from aldus_cli.store.database import BrokenConstraint, Vault


def later(tmp_path, sql):
    script = tmp_path / "9999_later.sql"
    script.write_text(sql)
    return [*migrations.SCRIPTS, script]


def test_scripts_are_numbered_without_gaps():
    assert [int(script.name[:4]) for script in migrations.SCRIPTS] == list(range(1, len(migrations.SCRIPTS) + 1))


def test_models_match_the_schema(aldus):
    tables = [kind for kind in vars(models).values() if getattr(kind, "__module__", "") == models.__name__]
    for model in set(tables) - {models.Table, models.Removable, models.Keyless}:
        columns = aldus._ws.vault.rows(f'PRAGMA table_info("{model._meta.table_name}")')
        assert {c["name"]: not c["notnull"] for c in columns} == {n: f.null for n, f in model._meta.fields.items()}


def test_an_upgrade_takes_an_encrypted_copy_first(aldus, cli, tmp_path):
    aldus.capture("Buy a zeppelin")
    vault, count = aldus._ws.vault, len(migrations.SCRIPTS)
    migrations.upgrade(
        vault, later(tmp_path, "ALTER TABLE record ADD colour TEXT;\nUPDATE record SET colour = 'a;b';\n")
    )
    assert (migrations.version(vault), vault.value("SELECT colour FROM record")) == (count + 1, "a;b")
    path = cli.home / f"vault.db.schema-{count}"
    assert b"zeppelin" not in path.read_bytes()
    assert path.stat().st_mode & 0o777 == 0o600
    copy = Vault(path, bytes.fromhex((cli.home / "vault.key").read_text()))
    assert (migrations.version(copy), copy.value("SELECT text FROM record")) == (count, "Buy a zeppelin")


def test_a_failed_upgrade_changes_nothing(aldus, tmp_path):
    vault = aldus._ws.vault
    with pytest.raises(AldusError):
        migrations.upgrade(vault, later(tmp_path, "CREATE TABLE half (x);\nUPDATE counter SET value = -1;\n"))
    assert migrations.version(vault) == len(migrations.SCRIPTS)
    assert vault.rows("SELECT name FROM sqlite_schema WHERE name = 'half'") == []


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE record SET text = ''",
        "UPDATE record SET project = 'nowhere'",
        "UPDATE commitment SET minutes = 0",
        "UPDATE commitment SET importance = 6",
        "UPDATE commitment SET state = 'completed'",
        "UPDATE commitment SET deadline = 'friday'",
        "UPDATE commitment SET window_start = '2026-03-12', window_end = '2026-03-11'",
    ],
)
def test_the_schema_refuses_nonsense(aldus, statement):
    aldus.capture("Buy stamps")
    with pytest.raises(BrokenConstraint):
        aldus._ws.vault.run(statement)
