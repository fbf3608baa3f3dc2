from datetime import date, datetime

import pytest

from aldus_cli.model.errors import InvalidInput
from aldus_cli.wording.records import facts
from tests.support.driver import Driver

EVENTS = {
    "go": ("Go/no-go", "20260312T1400"),
    "design": ("Design review", "20260313T1000"),
    "budget": ("Budget review", "20260316T1000"),
    "marcus": ("1:1 Marcus", "20260317T1000", "RRULE:FREQ=WEEKLY"),
    "flight": ("Flight to Porto", "20260324T0730"),
    "arch": ("架构评审", "20260319T1400"),
}


@pytest.fixture
def calendar(aldus, tmp_path):
    """Call it with the events that have changed, or with None for one that is gone."""

    def write(**changed):
        lines = ["BEGIN:VCALENDAR"]
        for uid, event in (EVENTS | changed).items():
            if event:
                title, start, *more = event
                times = [f"DTSTART;TZID=Europe/Berlin:{start}00", "DURATION:PT1H"]
                lines += ["BEGIN:VEVENT", f"UID:{uid}", f"SUMMARY:{title}", *times, *more, "END:VEVENT"]
        (tmp_path / "work.ics").write_text("\n".join([*lines, "END:VCALENDAR"]), encoding="utf-8")
        aldus.calendars.refresh() if changed else aldus.calendars.add(str(tmp_path / "work.ics"))

    write()
    return write


def file(aldus, text):
    return aldus.capture(text, kind="commitment").commitments[0]


def again(aldus, record):
    return aldus.records.get(record.id)


def times(record):
    spelled = (when.isoformat()[5:16] if when else "" for when in (record.deadline, record.window_start))
    return "|".join(spelled)


def said(aldus, record):
    return list(facts(record, aldus._ws.voice()))


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        ("test the rollback before the go/no-go", "test the rollback", "03-12T14:00|"),
        ("check in 24h before the flight", "check in", "|03-23T07:30"),
        ("three days before the flight buy euros", "buy euros", "|03-21"),
        ("pack the night before the flight to Porto", "pack", "|03-23T18:00"),
        ("right after the go/no-go call Sam", "call Sam", "|03-12T15:00"),
        ("print slides before Friday's review", "print slides", "03-13T10:00|"),
        ("print the agenda before next meeting", "print the agenda", "03-12T14:00|"),
        ("list wins for my next 1:1 with Marcus", "list wins for my next 1:1 with Marcus", "03-17T10:00|"),
        ("list wins a week before the 1:1 with Marcus", "list wins", "|03-17"),
        ("check in for the flight 24h before", "check in for the flight", "|03-23T07:30"),
        ("ask Marcus about pay in our 1:1", None, "03-17T10:00|"),
        ("check the budget before the review", "check the budget", "03-16T10:00|"),
        ("the wedding is on 14 June, buy a gift a week before", None, "|06-07"),
        ("fix the sign before Monday's lecture", None, "03-15|"),
        ("评审前画时序图", "画时序图", "03-19T14:00|"),
        ("架构评审前一天晚上八点发材料", "发材料", "|03-18T20:00"),
        ("架构评审后一周内写总结", "写总结", "03-26|"),
        ("buy a gift two days before the wedding on 14 June", None, "|06-12"),
        ("print slides before the security review", None, "|"),
        ("wash up before dinner", None, "|"),
        ("修复前端的问题", None, "|"),
    ],
)
def test_a_time_is_counted_from_what_it_names(aldus, calendar, text, title, expected):
    record = file(aldus, text)
    assert (record.title, times(record)) == (title or text, expected)


def test_work_follows_an_event_without_history_and_stays_when_it_is_gone(aldus, calendar):
    record = file(aldus, "test the rollback before the go/no-go")
    assert "before Go/no-go" in said(aldus, record)
    logged = len(aldus.history.log())
    calendar(go=("Go/no-go", "20260320T0900"))
    assert times(again(aldus, record)) == "03-20T09:00|"
    calendar(go=None)
    assert times(again(aldus, record)) == "03-20T09:00|"
    assert len(aldus.history.log()) == logged


def test_a_cancelled_occurrence_does_not_hand_the_work_to_the_next(aldus, calendar):
    record = file(aldus, "list wins before the 1:1 with Marcus")
    calendar(marcus=(*EVENTS["marcus"], "EXDATE;TZID=Europe/Berlin:20260317T100000"))
    assert times(again(aldus, record)) == "03-17T10:00|"


def test_only_a_date_set_by_hand_ends_the_tie(aldus, calendar):
    kept, freed = (file(aldus, f"{work} before the go/no-go") for work in ("test the rollback", "warn support"))
    calendar(go=("Go/no-go", "20260320T0900"))
    aldus.records.edit(kept.id, importance=5, window="friday")
    aldus.records.edit(freed.id, deadline="18 march 9am")
    calendar(go=("Go/no-go", "20260325T0900"))
    assert [times(again(aldus, one)) for one in (kept, freed)] == ["03-25T09:00|03-13", "03-18T09:00|"]


def party_and_gift(aldus):
    party = aldus.capture("Mia's party on 2 April at 3pm", kind="appointment").commitments[0]
    return party, file(aldus, "buy a gift a week before Mia's party")


def test_work_follows_a_record_in_the_change_that_moves_it(aldus):
    party, gift = party_and_gift(aldus)
    aldus.records.edit(party.id, window="9 april 3pm")
    assert again(aldus, gift).window_start == date(2026, 4, 2)
    aldus.history.undo()
    assert again(aldus, gift).window_start == date(2026, 3, 26)
    assert "before Mia's party" in said(aldus, again(aldus, gift))


def test_a_private_anchor_is_not_named_and_a_forgotten_one_leaves_the_date(aldus):
    party, gift = party_and_gift(aldus)
    aldus.records.edit(party.id, private=True)
    assert f"before {party.id}" in said(aldus, again(aldus, gift))
    action = aldus.gate.forget(party.id)
    while action.status == "waiting":
        action = aldus.gate.approve(action.ref)
    left = again(aldus, gift)
    assert (left.window_start, left.anchor, left.offset) == (date(2026, 3, 26), None, None)


def test_the_tie_comes_through_an_export(aldus, tmp_path):
    party_and_gift(aldus)
    aldus.exchange.export_file(tmp_path / "all.json")
    (tmp_path / "other").mkdir()
    there = Driver(tmp_path / "other")
    there.json("capture", "an earlier record")
    there.json("import", str(tmp_path / "all.json"))
    there.json("edit", "party", "--window", "9 april 3pm")
    assert there.json("show", "gift")["window_start"] == "2026-04-02"


def test_coming_back_is_the_day_after_time_away(aldus):
    aldus.away.add("16-18 march")
    assert times(file(aldus, "call the bank when I'm back")) == "|03-19"


def test_two_anchors_are_asked_about(aldus, calendar):
    receipt = aldus.capture("print slides before the review", kind="commitment")
    [record], [question] = receipt.commitments, receipt.questions
    assert (times(record), len(question.options)) == ("|", 3)
    answered = aldus.inbox.answer(question.id, "budget").record
    assert (answered.title, times(answered), answered.anchor_title) == ("print slides", "03-16T10:00|", "Budget review")


@pytest.mark.parametrize("text", ["water the beds daily except when it rains", "call Sam Thursday or Friday at 3"])
def test_a_time_that_is_half_read_is_asked_about_and_not_filed(aldus, text):
    receipt = aldus.capture(text, kind="commitment")
    [record], [question] = receipt.commitments, receipt.questions
    assert (record.title, times(record), record.rule) == (text, "|", None)
    with pytest.raises(InvalidInput, match="not a time"):
        aldus.inbox.answer(question.id, "purple")
    answered = aldus.inbox.answer(question.id, "friday 3pm").record
    assert answered.window_start.replace(tzinfo=None) == datetime(2026, 3, 13, 15)


@pytest.mark.parametrize(
    "text", ["Q3 roadmap", "write the weekly report", "Christmas in July cards", "read Tuesdays with Morrie"]
)
def test_a_title_may_hold_a_word_of_time(aldus, text):
    receipt = aldus.capture(text, kind="commitment")
    assert ([(one.title, times(one)) for one in receipt.commitments], list(receipt.questions)) == ([(text, "|")], [])


@pytest.mark.parametrize("text", ["Thursday or Friday at 3", "on 31 February at 3pm"])
@pytest.mark.parametrize(("answer", "kind"), [("friday 3pm", "appointment"), ("next week", "task"), ("none", "task")])
def test_an_appointment_is_one_again_once_it_has_its_time(aldus, text, answer, kind):
    [question] = aldus.capture(f"dentist appointment {text}", kind="commitment").questions
    assert aldus.inbox.answer(question.id, answer).record.kind == kind


def test_time_away_is_that_again_once_it_has_its_days(aldus):
    [question] = aldus.capture("I'm on holiday 30 February").questions
    away = aldus.inbox.answer(question.id, "16-18 march").record
    assert (away.kind, away.window_start.day, away.window_end.day) == ("away", 16, 18)
