from contextlib import closing
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from aldus_cli.model.errors import StorageError
from aldus_cli.model.records import Actor
from aldus_cli.store import tables as m
from aldus_cli.store.database import BrokenConstraint

TOKYO = ZoneInfo("Asia/Tokyo")


def test_values_come_back_typed_and_in_the_zone_asked_for(aldus):
    aldus.capture("Buy stamps")
    vault, late = aldus._ws.vault, datetime(2026, 3, 12, 23, 30, tzinfo=UTC)
    vault.run(m.Commitment.update(deadline=late.astimezone(TOKYO), window_start=date(2026, 3, 11)))
    assert vault.value("SELECT deadline FROM commitment") == "2026-03-12T23:30:00Z"
    found = vault.first(m.Commitment.select().where(m.Commitment.deadline == late), TOKYO)
    assert (found.deadline.isoformat(), found.window_start) == ("2026-03-13T08:30:00+09:00", date(2026, 3, 11))
    changeset = vault.first(m.Changeset.select(), TOKYO)
    assert changeset.actor is Actor.USER
    assert changeset.undone is False
    assert changeset.subjects == [found.id]
    with pytest.raises(TypeError, match="needs a zone"):
        vault.all(m.Commitment.select())


def test_one_query_serves_several_vaults_and_is_run_each_time(aldus, tmp_path):
    aldus.capture("Buy stamps")
    vault, query = aldus._ws.vault, m.Record.select(m.Record.text).order_by(m.Record.number)
    vault.copy_to(tmp_path / "copy.db")
    assert [one.text for one in vault.all(query)] == ["Buy stamps"]
    aldus.capture("Call the dentist")
    with closing(vault.open_copy(tmp_path / "copy.db")) as copy:
        assert (len(vault.all(query)), vault.count(query), copy.scalars(query)) == (2, 2, ["Buy stamps"])
        assert [one.exists(query.where(m.Record.number == 2)) for one in (vault, copy)] == [True, False]
    with pytest.raises(StorageError, match="closed"):
        copy.all(query)


def test_a_write_returns_typed_values_or_is_refused_in_the_users_terms(aldus):
    aldus.capture("Buy stamps")
    vault = aldus._ws.vault
    assert vault.scalar(m.Record.update(private=True).returning(m.Record.private)) is True
    with pytest.raises(BrokenConstraint):
        vault.scalar(m.Record.update(text="").returning(m.Record.id))
