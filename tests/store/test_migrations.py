import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from aldus_cli import AldusError
from aldus_cli.store import migrations, opening
from aldus_cli.store import tables as models
from aldus_cli.store.database import BrokenConstraint, Vault

RELEASED = Path(__file__).parents[1] / "promises/stored/0.1.0/home"


@pytest.fixture
def add_script(tmp_path, monkeypatch):
    def add(sql):
        (script := tmp_path / "later.sql").write_text(sql)
        monkeypatch.setattr(migrations, "LATEST", migrations.LATEST + 1)
        monkeypatch.setitem(migrations.SCRIPTS, migrations.LATEST, script)

    return add


def schema_of(vault):
    """ALTER TABLE puts a column's text after the table's constraints, so the words are compared in any order."""
    return {
        row["name"]: (
            sorted(re.findall(r"\w+|[^\w\s,]", re.sub("--.*", "", row["sql"] or ""))),
            vault.rows("SELECT * FROM pragma_table_xinfo(?)", [row["name"]]),
        )
        for row in vault.rows("SELECT name, sql FROM sqlite_schema")
    }


def test_scripts_are_numbered_without_gaps():
    numbers = sorted(int(script.name[:4]) for script in Path(migrations.__file__).parent.glob("*.sql"))
    assert numbers == list(range(12, migrations.LATEST + 1))


def test_the_baseline_is_the_schema_of_the_first_release(tmp_path):
    key, copy = bytes.fromhex((RELEASED / "vault.key").read_text()), shutil.copy(RELEASED / "vault.db", tmp_path / "a")
    with closing(Vault(copy, key)) as released, closing(Vault(tmp_path / "b", key)) as new:
        migrations.apply(new, migrations.BASELINE)
        assert (migrations.version(new), schema_of(new)) == (migrations.version(released), schema_of(released))


def test_a_vault_from_before_the_first_release_is_refused(aldus, cli):
    aldus._ws.vault.run("PRAGMA user_version = 11")
    aldus.close()
    before = (cli.home / "vault.db").read_bytes()
    assert "before the first release" in cli.error("list", code=4)
    assert (cli.home / "vault.db").read_bytes() == before


def test_models_match_the_schema(aldus):
    for name, model in models.TABLES.models.items():
        columns = aldus._ws.vault.rows(f'PRAGMA table_info("{name}")')
        nullable = {column["name"]: not (column["notnull"] or column["pk"]) for column in columns}
        assert nullable == {column: field.null for column, field in model._meta.fields.items()}, name


def test_a_slow_upgrade_is_announced_once(cli, add_script, monkeypatch):
    cli("capture", "Buy a zeppelin")
    add_script("ALTER TABLE record ADD colour TEXT;\n")
    assert "upgrading" not in cli("list").err
    add_script("ALTER TABLE record ADD shape TEXT;\n")
    monkeypatch.setattr(opening, "_SLOW_TO_UPGRADE", 0)
    assert "upgrading" in cli("list").err
    assert "upgrading" not in cli("list").err


def test_an_upgrade_takes_an_encrypted_copy_first(aldus, cli, add_script):
    aldus.capture("Buy a zeppelin")
    vault, count = aldus._ws.vault, migrations.LATEST
    add_script("ALTER TABLE record ADD colour TEXT;\nUPDATE record SET colour = 'a;b';\n")
    migrations.upgrade(vault)
    assert (migrations.version(vault), vault.value("SELECT colour FROM record")) == (count + 1, "a;b")
    path = cli.home / f"vault.db.schema-{count}"
    assert b"zeppelin" not in path.read_bytes()
    assert path.stat().st_mode & 0o777 == 0o600
    copy = Vault(path, bytes.fromhex((cli.home / "vault.key").read_text()))
    assert (migrations.version(copy), copy.value("SELECT text FROM record")) == (count, "Buy a zeppelin")


def test_a_failed_upgrade_changes_nothing(aldus, add_script):
    vault = aldus._ws.vault
    add_script("CREATE TABLE half (x);\nUPDATE counter SET value = -1;\n")
    with pytest.raises(AldusError):
        migrations.upgrade(vault)
    assert migrations.version(vault) == migrations.LATEST - 1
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
