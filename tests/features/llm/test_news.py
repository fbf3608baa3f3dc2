"""What a model reads of earlier work. The offline reader is made to see no news, so that the model has it to find."""

from datetime import date

import pytest

from aldus_cli.model.records import RecordType
from aldus_cli.text.reading import Act, Intent, Reading, whole
from tests.support.models import item, items


def give(aldus, title, *, private=False, **fields):
    number = aldus.capture(title, kind="commitment", literal=True, private=private).commitments[0].id
    aldus.records.edit(number, importance=4, **fields)
    return number


def say(aldus, text, reading=None):
    usual = aldus._capture._reader
    aldus._capture._reader = lambda *_: reading or Reading((whole(text, RecordType.THOUGHT),))
    try:
        return aldus.capture(text)
    finally:
        aldus._capture._reader = usual


def news(kind, quote, about, times=(), title=None):
    return item("news", quote, title, times, kind=kind, about=about)


def test_news_goes_through_the_gate_and_can_be_revoked(aldus, either):
    number = give(aldus, "Send Dana Whitfield the contract", deadline="friday")
    say(aldus, "that paperwork is finally out of my hair")
    either.replies(items(news("done", "that paperwork is finally out of my hair", number)))
    assert [one.id for one in aldus.models.enrich().records] == [number]
    [shown] = either.sent[-1].document["work"]
    assert (shown["text"], shown["deadline"]) == ("Send [PERSON_1] the contract", "2026-03-13")
    [action] = aldus.gate.recent()
    assert (action.type, action.actor, action.status) == ("complete", "model", "done")
    assert aldus.records.find(type="thought") == []
    aldus.gate.revoke(action.ref)
    assert aldus.records.get(number).is_open


def test_a_deadline_waits_for_approval_with_the_date_worked_out_here(aldus, remote, clock):
    number = give(aldus, "Roadmap", deadline="2026-03-20")
    text = "saw the boss on Monday, and the deadline for the big plan is tomorrow"
    say(aldus, text)
    remote.replies(items(news("move", text, number, ["tomorrow", "2027-01-01"])))
    aldus.models.enrich()
    [action] = aldus.gate.waiting()
    assert (action.type, aldus.records.get(number).deadline) == ("move_deadline", date(2026, 3, 20))
    assert len(aldus.records.find(type="thought")) == 1
    clock.set("2026-03-12T09:00")
    aldus.gate.approve(action.ref)
    assert aldus.records.get(number).deadline == date(2026, 3, 12)


@pytest.mark.parametrize(
    ("kind", "text", "field", "value"),
    [
        ("worked", "昨天在那件事上耗了两个小时", "worked_minutes", 120),
        ("progress", "I am half way up the mountain", "progress", 50),
        ("await", "nothing to do until Priya answers", "waiting_on", "Priya"),
        ("cancel", "giving it a miss this week", "status", "cancelled"),
        ("steps", "it needs the ledger too", "steps_total", 1),
    ],
)
def test_it_returns_the_same_operations(aldus, remote, kind, text, field, value):
    aldus.models.set_limit("level", 0)
    number = give(aldus, "Audit", repeat="every friday")
    say(aldus, text)
    remote.replies(items(news(kind, text, number, title="the ledger")))
    aldus.models.enrich()
    assert getattr(aldus.records.get(number), field) == value
    assert [one.title for one in aldus.records.find(type="commitment") if one.repeat] == ["Audit"]


def test_work_that_it_was_not_shown_cannot_be_named(aldus, remote):
    hidden = give(aldus, "Book the scan", private=True)
    say(aldus, "scan booked")
    remote.replies(items(news("done", "scan booked", hidden), news("done", "scan booked", 99)))
    aldus.models.enrich()
    assert "work" not in remote.sent[-1].document
    assert (aldus.gate.recent(), aldus.records.get(hidden).is_open) == ([], True)


def test_it_answers_the_question_that_was_asked(aldus, remote):
    gas, water = give(aldus, "Pay the gas bill"), give(aldus, "Pay the water bill")
    text = "paid the wet one"
    say(aldus, text, Reading((), acts=(Act(Intent.DONE, (0, len(text)), gas, doubt=(gas, water)),)))
    assert aldus.inbox.waiting().questions
    remote.replies(items(news("done", text, water)))
    aldus.models.enrich()
    assert ([one.id for one in aldus.records.find()], aldus.inbox.waiting().questions) == ([gas], ())


def test_what_was_done_offline_is_not_done_again(aldus, remote):
    number = give(aldus, "Audit the accounts")
    text = "worked 2h on the audit. The canteen soup was grim"
    receipt = aldus.capture(text)
    assert (len(receipt.updated), len(receipt.thoughts)) == (1, 1)
    remote.replies(items(news("worked", "worked 2h on the audit", number), item("commitment", "the audit", "Audit")))
    aldus.models.enrich()
    assert [one.worked_minutes for one in aldus.records.find(type="commitment")] == [120]
    assert aldus.gate.recent() == []


def test_work_that_was_touched_since_is_left_alone(aldus, remote):
    number = give(aldus, "Audit")
    say(aldus, "that one is behind me")
    aldus.records.edit(number, deadline="friday")
    remote.replies(items(news("done", "that one is behind me", number)))
    aldus.models.enrich()
    assert aldus.gate.recent() == []


def test_it_names_a_kind(aldus, remote):
    text = "the man comes about the meter tomorrow at 3pm"
    say(aldus, text)
    remote.replies(items(item("commitment", text, "Meter", ["tomorrow at 3pm"], kind="appointment")))
    [made] = aldus.models.enrich().records
    assert (made.kind, f"{made.window_start:%d %H}") == ("appointment", "12 15")


def test_a_time_is_taken_from_an_event_that_bears_on_the_text(aldus, remote, tmp_path):
    event = "BEGIN:VEVENT\nUID:{0}\nDTSTART:20260317T130000Z\nSUMMARY:{0}\nDESCRIPTION:pin\nEND:VEVENT\n"
    path = tmp_path / "work.ics"
    path.write_text(f"BEGIN:VCALENDAR\n{event.format('quarterly budget review')}{event.format('yoga')}END:VCALENDAR\n")
    aldus.calendars.add(str(path))
    text = "print the handouts before that budget ordeal"
    say(aldus, text)
    remote.replies(items(item("commitment", text, "Print the handouts", ["before that budget ordeal"], event=1)))
    [made] = aldus.models.enrich().records
    assert remote.sent[-1].document["events"] == [{"id": 1, "text": "quarterly budget review", "day": "2026-03-17"}]
    assert f"{made.deadline:%d %H}" == "17 14"
