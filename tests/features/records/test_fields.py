"""What holds for every declared field, so that a new one is checked without a test of its own."""

import pytest

from aldus_cli.model.edits import ARGUMENTS
from aldus_cli.model.records import CLASSES, Commitment, own_fields
from aldus_cli.store import records
from aldus_cli.store.criteria import Holding, Not, Span


@pytest.mark.parametrize("kind", CLASSES.values())
def test_the_schema_has_just_the_declared_columns(aldus, kind):
    columns = aldus._ws.vault.rows(f"PRAGMA table_info({kind.type})")
    assert {column["name"]: not column["notnull"] for column in columns if column["name"] != "id"} == {
        field.column: field.optional for field in own_fields(kind).values()
    }


def test_every_argument_of_an_edit_is_a_flag(cli):
    shown = " ".join(cli("edit", "--help").out.split())
    assert [name for name, argument in ARGUMENTS.items() if argument.edit.help not in shown] == []


def test_a_form_that_is_sent_back_whole_changes_nothing(aldus):
    aldus.capture("Pay the plumber")
    aldus.records.edit(1, deadline="in 9 days at 3pm", window="next week", minutes="2h", project="house", tags=["a"])
    record, fields = aldus.records.form(1)
    assert aldus.records.apply_form(record, fields) == record


@pytest.mark.parametrize(
    ("criteria", "expected"),
    [
        ({}, [1, 2, 3]),
        ({"minutes": None}, [3]),
        ({"minutes": Not(None)}, [1, 2]),
        ({"minutes": Not(30)}, [2, 3]),
        ({"minutes": Span(30, 60)}, [1]),
        ({"id": {1, 3}, "minutes": [30, 60]}, [1]),
        ({"id": []}, []),
        ({"text": Holding(["%"])}, [2]),
        ({"text": Holding(["pay", "rent"], ["call"])}, [1, 3]),
        ({"text": Holding(["pay"], ["call"], and_any=["rent", "soup"])}, [1]),
        ({"text": Holding([""], and_any=["call"])}, [3]),
        ({"text": Holding(["pay"], [""])}, [1, 2, 3]),
    ],
)
def test_records_are_chosen_by_criteria(aldus, criteria, expected):
    ws = aldus._ws
    with ws.change("added") as changes:
        for text, minutes in (("Pay the rent", 30), ("Pay 10% down", 60), ("Call Ana", None)):
            records.add(changes, Commitment(text=text, minutes=minutes), source=None, project=None)
    assert [one.id for one in records.find(ws, Commitment, **criteria)] == expected
    assert [one.id for one in records.open_commitments(ws, **criteria)] == expected
