"""What news does to earlier work. The verdict is handed in, so that these do not rest on the trained model."""

import pytest

from aldus_cli import Aldus
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.records import RecordType
from aldus_cli.text.reader.acts import acts_of
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.statements import Statement
from aldus_cli.text.reader.verdicts import Verdict
from aldus_cli.text.reading import Intent, Reading
from tests.text.dates.helpers import table

# It is Wednesday 11 March. Each row is a title, its fields, an intent, what is typed and what the receipt says.
ROWS = table("""
    Pay rent | deadline=friday | done | paid the rent | Done
    Pay rent | deadline=friday | done | paid the rent on Monday | Done on Mon 9 Mar
    Book a table | minutes=5 | done | booked the table for Friday | Done
    Gym | repeat=every thursday | done | went a day early | Done, next Thu 19 Mar
    Deck | minutes=60 | done | deck finished, took 90 minutes | Logged 1h 30m; Done
    Get a quote | minutes=5 | done | the quote came to 3200 | Done; Noted
    Cancel the gym | minutes=5 | cancel | cancelled the gym | Done
    Paint the shed | minutes=5 | cancel | forget the shed | Cancelled
    Gym | repeat=every day | cancel | no gym today | Skipped until Thu 12 Mar
    Gym | repeat=every day | cancel | no gym this week | Skipped until Mon 16 Mar
    Gym | repeat=every day | cancel | no gym until April | Skipped until Wed 1 Apr
    Gym | repeat=every day | cancel | no gym for two weeks | Skipped until Wed 25 Mar
    健身 | repeat=every day | cancel | 健身停两周 | Skipped until Wed 25 Mar
    Gym | repeat=every day | cancel | quit the gym | Cancelled, and no longer repeats
    健身 | repeat=every day | cancel | 以后不去健身了 | Cancelled, and no longer repeats
    Roadmap | deadline=2026-03-27 | move | roadmap is due the 25th, not the 27th | Now due Wed 25 Mar
    Roadmap | deadline=2026-03-27 | move | I'll do the roadmap on Friday | Moved to Fri 13 Mar
    Roadmap | deadline=2026-03-27 | move | Ann wants the roadmap on Friday now | Now due Fri 13 Mar
    Roadmap | deadline=2026-03-13 | move | got an extension! 16th now | Now due Mon 16 Mar
    Roadmap | deadline=2026-03-13 | move | push the roadmap back a week | Now due Fri 20 Mar
    方案 | deadline=2026-03-20 | move | 方案提前两天 | Now due Wed 18 Mar
    Dentist | window=2026-03-17 15:00 | move | dentist moved from Tue to Thu | Moved to Thu 19 Mar 15:00
    Dentist | window=2026-03-17 15:00 | move | push the dentist to Thursday | Moved to Thu 19 Mar 15:00
    看牙 | window=2026-03-17 15:00 | move | 看牙从周二改到周五 | Moved to Fri 13 Mar 15:00
    Dentist | window=2026-03-17 15:00 | move | dentist is an hour later | Moved to Tue 17 Mar 16:00
    看牙 | window=2026-03-17 15:00 | move | 看牙提前半小时 | Moved to Tue 17 Mar 14:30
    Dentist | window=2026-03-17 15:00 | move | dentist is at 4 now | Moved to Tue 17 Mar 16:00
    Dentist | window=2026-03-17 15:00 | move | move the dentist from 3 to 4:30 | Moved to Tue 17 Mar 16:30
    Audit | minutes=300 | progress | half done | 50% done
    Audit | minutes=300 | progress | three quarters of the way | 75% done
    Audit | minutes=300 | progress | 20% left | 80% done
    Audit | minutes=300 | progress | 3 of 5 done | 60% done
    Audit | minutes=300 | progress | an hour to go | 80% done
    Mark 10 essays | minutes=300 | progress | 2 to go | 80% done
    Ring Ann, Bo, Cy and Di | minutes=30 | progress | one left | 75% done
    方案 | minutes=300 | progress | 方案过半，约六成 | 60% done
    方案 | minutes=300 | progress | 方案还剩三分之一 | 67% done
    Audit | minutes=300 | worked | 2h on the audit, about half way | Logged 2h; 50% done
    Audit | minutes=300 | worked | put in two solid hours yesterday | Logged 2h
    Audit | minutes=300 | worked | an hour and ten on the audit | Logged 1h 10m
    Audit | minutes=300 | worked | an hour and a quarter on it | Logged 1h 15m
    方案 | minutes=300 | worked | 昨晚方案改了一个半小时 | Logged 1h 30m
    Audit | minutes=180 | resize | it is 5 hours, not 3 | Now takes 5h
    Audit | minutes=180 | resize | needs another hour | Now takes 4h
    方案 | minutes=90 | resize | 方案一个半小时哪够 得仨小时 | Now takes 3h
    Audit | minutes=90 | await | stuck until Mr Patel sends the ledger on Monday | Waiting on Mr Patel until Mon 16 Mar
    方案 | minutes=90 | await | 方案在等法务出意见 | Waiting on 法务 until Wed 18 Mar
    Audit | deadline=2026-03-20 | remind | nudge me about the audit Monday at 9am | Reminder Mon 16 Mar 09:00
    Audit | deadline=2026-03-20 15:00 | remind | remind me 2 hours before | Reminder Fri 20 Mar 13:00
""")


def give(aldus, title, **fields):
    number = aldus.capture(title, kind="commitment", literal=True).commitments[0].id
    return aldus.records.edit(number, **fields)[0].id if fields else number


def tell(aldus, intent, text, *, unsure=False, **options):
    """As news of the first open commitment, or if `unsure` of any."""

    def read(text, context):
        found = tuple(context.life.work_like(text))
        verdict = Verdict(RecordType.THOUGHT, intent=Intent(intent), target=found[0], rivals=found * unsure)
        return Reading((), acts=tuple(acts_of(Statement(Passage.of(text, 0, len(text), context), verdict), context)))

    usual, aldus._capture._reader = aldus._capture._reader, read
    try:
        return aldus.capture(text, **options)
    finally:
        aldus._capture._reader = usual


def said(receipt):
    return "; ".join(effect.text for effect in receipt.effects)


def test_each_act_is_previewed_told_and_undone(aldus):
    for title, field, intent, text, effect in ROWS:
        number = give(aldus, title, **dict([field.split("=")]))
        before, log = aldus.records.get(number), aldus.history.log()
        assert (said(tell(aldus, intent, text, dry_run=True)), text) == (effect, text)
        assert (aldus.records.get(number), aldus.history.log()) == (before, log)
        receipt = tell(aldus, intent, text)
        assert (said(receipt), receipt.thoughts, [one.id for one in receipt.updated]) == (effect, (), [number])
        assert text in [source.quote for source in aldus.records.show(number).sources]
        aldus.history.undo()
        assert aldus.records.find(replan=False) == [before]
        aldus.records.delete(number)


def test_a_break_that_lies_ahead_leaves_the_open_occurrence(aldus):
    number = give(aldus, "Gym", repeat="every thursday")
    tell(aldus, "cancel", "no gym next week")
    assert str(aldus.work.done(number)[1].window_start) == "2026-03-26"


def test_everything_moves_but_deadlines_and_appointments(aldus):
    free, far = give(aldus, "Tidy", window="today"), give(aldus, "Draft", window="today", deadline="friday")
    due = give(aldus, "Pay", window="today", deadline="today")
    give(aldus, "Dentist", window="today 15:00", kind="appointment")
    receipt = tell(aldus, "move_all", "push everything to tomorrow")
    assert [(one.id, str(one.window_start), one.deadline is None) for one in receipt.updated] == [
        (free, "2026-03-12", True),
        (far, "2026-03-12", False),
    ]
    assert receipt.notes == (f"{due} stays, since it is due Wed 11 Mar.",)
    assert "Nothing is set" in tell(aldus, "move_all", "把周六的事都推到下周一").notes[0]


def test_a_slipping_wait_leaves_the_users_own_deadline(aldus):
    number = give(aldus, "Write the report", deadline="friday")
    aldus.deferring.wait(number, on="Tom")
    [late] = tell(aldus, "move", "Tom says Monday now").updated
    assert (str(late.follow_up), str(late.deadline)) == ("2026-03-16", "2026-03-13")
    [freed] = tell(aldus, "done", "Tom sent his numbers").updated
    assert (freed.is_open, freed.waiting_on) == (True, None)


def test_doubt_is_a_question_whose_answer_makes_the_calls(aldus, clock):
    give(aldus, "Pay the gas bill", deadline="friday")
    water = give(aldus, "Pay the water bill", deadline="friday")
    receipt = tell(aldus, "move", "the bill is due tomorrow now", unsure=True)
    assert not receipt.updated
    clock.set("2026-03-12T09:00")
    moved = aldus.inbox.answer(receipt.questions[0].id, "water").record
    assert (moved.id, str(moved.deadline)) == (water, "2026-03-12")
    assert not aldus.records.get(receipt.thoughts[0].id).is_open


def test_a_missing_argument_is_asked_for(aldus):
    give(aldus, "Dentist", window="tomorrow 15:00")
    receipt = tell(aldus, "move", "the dentist has moved")
    assert ([one.text for one in receipt.thoughts], receipt.updated) == (["the dentist has moved"], ())
    with pytest.raises(InvalidInput):
        aldus.inbox.answer(receipt.questions[0].id, "blue")
    assert f"{aldus.inbox.answer(receipt.questions[0].id, 'friday').record.window_start:%d %H}" == "13 15"


def test_a_refusal_changes_nothing_and_keeps_the_words(aldus):
    number = give(aldus, "Audit")
    receipt = tell(aldus, "worked", "30 hours on the audit, half done")
    assert ([one.text for one in receipt.thoughts], receipt.updated) == (["30 hours on the audit, half done"], ())
    assert "at most 24 hours" in receipt.notes[0]
    assert not aldus.records.get(number).progress


def test_news_said_twice_or_of_an_earlier_day_leaves_the_next_occurrence(aldus, clock):
    give(aldus, "Gym", repeat="every wednesday")
    assert tell(aldus, "done", "went to the gym").updated
    assert tell(aldus, "done", "went to the gym").questions
    clock.set("2026-03-13T09:00")
    assert tell(aldus, "done", "went to the gym on Wednesday").questions
    clock.set("2026-03-17T09:00")
    assert tell(aldus, "done", "went to the gym").updated


def test_private_words_do_not_turn_up_on_a_public_record(aldus):
    number = give(aldus, "Audit")
    receipt = tell(aldus, "progress", "half done, despite the bill of 4200 from the clinic", private=True)
    assert (said(receipt), aldus.records.show(number).notes) == ("50% done", ())
    assert tell(aldus, "await", "audit waits on Dr Okafor", private=True).updated[0].private


def test_sealed_news_is_of_the_occurrence_that_was_open_when_it_was_typed(aldus, clock):
    first = give(aldus, "Water the ferns", repeat="every day")
    for day in (11, 12):
        clock.set(f"2026-03-{day}T19:00")
        Aldus.sealer(settings=aldus._ws.settings).capture("watered the ferns")
    clock.set("2026-03-16T08:00")
    with Aldus.open(settings=aldus._ws.settings, clock=clock) as later:
        closed = [one for one in later.records.find(all=True, replan=False) if not one.is_open]
        assert sorted((one.window_start.day, one.closed_at.day) for one in closed) == [(11, 11), (12, 12)]
        assert first in [one.id for one in closed]


def test_what_was_carried_over_or_has_come_round_counts_as_todays(aldus, clock):
    tidy = give(aldus, "Tidy", window="today")
    clock.set("2026-03-13T09:00")
    assert [one.id for one in tell(aldus, "move_all", "push everything to Monday").updated] == [tidy]
    aldus.records.delete(tidy)
    give(aldus, "Gym", repeat="every day")
    clock.set("2026-03-17T09:00")
    assert said(tell(aldus, "cancel", "no gym today")) == "Skipped until Wed 18 Mar"


def test_the_deadline_of_a_thing_that_is_waited_for_slips_with_it(aldus):
    aldus.deferring.wait(give(aldus, "Signed lease", deadline="friday"), on="Tom")
    [late] = tell(aldus, "move", "Tom says Monday now").updated
    assert (str(late.follow_up), str(late.deadline)) == ("2026-03-16", "2026-03-16")
