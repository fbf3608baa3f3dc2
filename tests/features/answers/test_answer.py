from datetime import datetime

import pytest


@pytest.fixture
def life(aldus, tmp_path):
    def add(title, **fields):
        number = aldus.capture(title, "commitment", literal=True).commitments[0].id
        return aldus.records.edit(number, **fields)[0].id if fields else number

    add("Send the quote to Ines", deadline="friday")
    add("Renew the passport", deadline="2026-09-01")
    add("Water the ferns", repeat="every day")
    add("交物业费", deadline="tomorrow")
    aldus.deferring.wait(add("Signed lease"), on="Marek")
    aldus.deferring.wait(add("Boiler estimate"), on="Odile")
    aldus.timesheet.add(add("Data model", project="Acme"), "2h", at="yesterday 10:00")
    aldus.work.done(add("Post the parcel"))
    event = f"BEGIN:VEVENT\nUID:1\nSUMMARY:Budget review\nDTSTART:{datetime(2026, 3, 12, 14):%Y%m%dT%H%M%S}\nEND:VEVENT"
    (tmp_path / "work.ics").write_text(f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n")
    aldus.calendars.add(str(tmp_path / "work.ics"))
    return aldus


ANSWERS = {
    "what's due this week?": ({"Send the quote to Ines", "交物业费"}, "Due, Mon 9 Mar – Sun 15 Mar: 2."),
    "明天有什么到期的": ({"交物业费"}, "Due, Thu 12 Mar: 1."),
    "what have i got tomorrow": ({"Budget review", "Water the ferns", "交物业费"}, "Thu 12 Mar has 3 things."),
    "any meetings on friday": (set(), "Nothing is set for Fri 13 Mar."),
    "who am I waiting on": ({"Signed lease", "Boiler estimate"}, "You are waiting on Marek, Odile."),
    "what does marek owe me": ({"Signed lease"}, "You are waiting on Marek."),
    "when's the budget review": ({"Budget review"}, "Budget review: Thu 12 Mar 14:00"),
    "when is the passport due": ({"Renew the passport"}, "Renew the passport: by Tue 1 Sep"),
    "how long did I spend on Acme this week?": ({"Data model"}, "2h worked, Mon 9 Mar – Wed 11 Mar."),
    "how long did I spend on Acme today?": (set(), "No time is logged on that. `aldus time add` logs it afterwards."),
    "what did I finish today": ({"Post the parcel"}, "Finished, Wed 11 Mar: 1."),
    "anything overdue?": (set(), "Nothing is late or at risk."),
}


def test_questions_about_ones_own_work_are_answered_without_a_model(life):
    replies = {question: life.ask(question) for question in ANSWERS}
    named = {q: {one.text for one in r.evidence} | {one.title for one in r.events} for q, r in replies.items()}
    assert {question: (named[question], reply.answer) for question, reply in replies.items()} == ANSWERS


def test_a_question_about_something_that_is_not_there_gets_no_answer(life):
    assert life.ask("when is the regatta").answer is None
