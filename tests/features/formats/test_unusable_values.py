"""Files that are well formed, and hold a value that would fail every later command."""

import json

import pytest

from tests.features.formats.helpers import another, written

TODO = "BEGIN:VCALENDAR\nBEGIN:VTODO\nSUMMARY:Renew it\nDUE:{}\nEND:VTODO\nEND:VCALENDAR\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("todo.txt", "Renew it due:9999-12-31\n"),
        ("list.md", "- [ ] Renew it 📅 9999-12-31\n"),
        ("sheet.csv", "title,due\nRenew it,9999-12-31 09:00\n"),
        ("late.ics", TODO.format("99991231T235959Z")),
        ("last-in-this-zone.ics", TODO.format("99991230T233000Z")),
    ],
)
def test_the_calendars_last_day_is_someday(cli, name, content):
    cli("import", written(cli, name, content))
    assert [row["deadline"] for row in cli.json("list")] == ["9999-12-30"]
    cli("today")
    cli("export", "--format", "ical")


def within(column, **values):
    return lambda row: row.update({column: json.dumps(json.loads(row[column]) | values)})


@pytest.mark.parametrize(
    ("table", "spoil"),
    [
        ("input", {"captured_at": "x"}),
        ("note", {"created_at": "0001-01-01T00:00:00Z"}),
        ("commitment", {"window_start": None, "window_end": "9999-12-31"}),
        ("commitment", {"minutes": 2**62}),
        ("commitment", within("repeat", every=0)),
        ("commitment", within("series", restore={"colour": "red"})),
        ("counter", {"value": 2**63 - 1}),
        ("changeset", {"subjects": "[[]]"}),
        ("change", {"row_id": "nowhere"}),
        ("change", within("new", colour="red")),
        ("change", within("new", created_at="soon")),
        ("action", {"type": "unheard of"}),
    ],
)
def test_an_export_with_a_value_that_cannot_be_used_changes_nothing(cli, table, spoil):
    cli("capture", "Water the ferns every Tuesday")
    cli("note", 1, "The tall one too")
    cli("forget", 1)
    export, other = cli.json("export"), another(cli)
    row = export["tables"][table][0]
    spoil(row) if callable(spoil) else row.update(spoil)
    assert "damaged" in other.error("import", written(other, "x.json", json.dumps(export)), code=2)
    assert other.json("list", "--all") == []
