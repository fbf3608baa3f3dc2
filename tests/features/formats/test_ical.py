import json

import pytest

from tests.features.calendars.test_expansion import zone
from tests.features.formats.helpers import written
from tests.support.feeds import calendar


def todo(title, *lines):
    return "\r\n".join(["BEGIN:VTODO", f"SUMMARY:{title}", *lines, "END:VTODO"])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (todo("Bad").removesuffix("\r\nEND:VTODO"), "no END:VTODO"),
        (todo("Bad").removeprefix("BEGIN:VTODO\r\n"), "no BEGIN:VTODO"),
        (todo("Bad", *["BEGIN:X"] * 50), "nested too deeply"),
        (todo("Bad", "DUE;TZID=Mars/Base:20260320T090000"), "“Mars/Base” is unknown"),
        (todo("Bad", 'DUE;TZID="Open:20260320T090000'), "cannot be read"),
    ],
    ids=range(5),
)
def test_a_bad_task_costs_only_itself(cli, bad, cause):
    file = written(cli, "a.ics", calendar(todo("First"), bad, todo("Last")))
    [problem] = json.loads(cli("import", file, "--json", code=1).out)["problems"]
    assert cause in problem["cause"]
    assert {row["title"] for row in cli.json("list")} == {"First", "Last"}


def test_tasks_get_the_repairs_that_events_do(cli):
    own = todo("Café", "DUE;TZID=Europe/lisbon:20260320T140000")
    unquoted = todo("Lima", "DUE;TZID=(GMT-05:00) Bogota, Lima, Quito:20260320T040000")
    content = calendar(zone("Europe/lisbon", "+0500"), own, unquoted, todo("Same", "DUE:20260320T090000Z"))
    spoilt = content.replace("é".encode(), b"\xc3\r\n \xa9").replace(b"END:VCALENDAR", b"END:VCALENDARD")
    cli("import", written(cli, "a.ics", spoilt))
    due = {row["title"]: row["deadline"] for row in cli.json("list")}
    assert due["Café"] == due["Lima"] == due["Same"] is not None
