import json
from datetime import date

import pytest

from aldus_cli.features.documents import transaction
from aldus_cli.model.errors import InvalidInput

POSTGRES = "We decided to use Postgres for the event store because the team knows it."
CALLS = "I never take calls before 10."
NOTES = f"""# Weekly
- Tom walked through the graphs.
- {POSTGRES}
- {CALLS}
- Finished the quarterly report.

## Action items
- [ ] Send Dana the zebra contract by Friday
- [x] Book the room
- Renew the walrus lease by 20 March
- Water the plants every Monday
"""


def exported(aldus):
    return json.dumps(aldus.export().to_dict(), ensure_ascii=False).lower()


def forget(cli, id):
    action = cli.json("forget", id)
    while cli.json("approve"):
        cli("approve", action["id"])


def test_a_document_files_decisions_and_waiting_memories_only(aldus, learn):
    [work] = aldus.capture("Finish the quarterly report").commitments
    aldus.trust.grant("memory.write")
    lesson = learn(NOTES, project="Atlas")
    [decision], [memory] = lesson.decisions, lesson.memories
    assert (decision.reason, decision.project) == ("the team knows it", "Atlas")
    assert [source.quote for source in aldus.records.show(decision.id).sources] == [POSTGRES]
    assert (memory.evidence, memory.state, memory.basis) == (CALLS, "candidate", "inferred")
    everything = aldus.export()
    assert (everything.thoughts, [(c.id, c.is_open) for c in everything.commitments]) == ((), [(work.id, True)])
    assert "graphs" not in exported(aldus)


def test_the_same_content_adds_nothing(aldus, learn):
    learn(NOTES)
    before = exported(aldus)
    assert learn(NOTES).unchanged
    assert learn(NOTES.replace("\n", "\r\n").encode("utf-16"), "copy.md").unchanged
    assert exported(aldus) == before


def test_one_undo_takes_it_back(aldus, learn):
    learn(NOTES)
    aldus.history.undo()
    assert (aldus.learning.sources(), aldus.export().decisions, aldus.inbox.waiting().questions) == ([], (), ())
    aldus.history.redo()
    assert learn(NOTES).unchanged
    learn(NOTES.replace("Postgres", "MySQL").replace("walrus", "flat"))
    aldus.history.undo()
    assert learn(NOTES).unchanged


def test_a_dry_run_keeps_nothing(aldus, learn):
    before = exported(aldus)
    assert [one.id for one in learn(NOTES, dry_run=True, project="New").decisions] == [None]
    assert exported(aldus) == before


@pytest.mark.parametrize(
    ("choice", "count"),
    [("all", 3), ("All of them", 3), ("none", 0), ("5", 0), ("1, 3", 2), ("1-2", 2), ("all but 2", 2)],
)
def test_commitments_wait_as_one_batch(aldus, learn, clock, choice, count):
    [question] = learn(NOTES).questions
    assert aldus.inbox.waiting().questions == (question,)
    clock.set("2026-03-16T09:00")
    filed = aldus.inbox.answer(question.id, choice).commitments
    assert len(filed) == len(aldus.export().commitments) == count
    assert [(c.title, c.deadline) for c in filed[:1]] == [("Send Dana the zebra contract", date(2026, 3, 13))][:count]
    assert count < 3 or filed[2].repeat
    assert learn(NOTES + "\nThanks, all.").questions == aldus.inbox.waiting().questions == ()


@pytest.mark.parametrize("choice", ["9", "0", "3-1", "maybe"])
def test_an_unclear_pick_files_nothing(aldus, learn, choice):
    with pytest.raises(InvalidInput, match="numbers from 1 to 3"):
        aldus.inbox.answer(learn(NOTES).questions[0].id, choice)


@pytest.mark.parametrize(("choice", "count"), [("yes", 1), ("all", 1), ("1", 1), ("no", 0), ("2", 0), ("不是", 0)])
def test_one_commitment_is_a_question_of_yes_or_no(aldus, learn, choice, count):
    [question] = learn("- [ ] Call the bank\n").questions
    assert question.options == ("Call the bank", "Not mine")
    assert len(aldus.inbox.answer(question.id, choice).commitments) == count


def test_a_changed_list_is_still_one_batch(aldus, learn):
    learn(NOTES)
    [question] = learn(NOTES.replace("[ ]", "[x]") + "- Call the bank\n").questions
    assert aldus.inbox.waiting().questions == (question,)
    titles = [one.title for one in aldus.inbox.answer(question.id, "all").commitments]
    assert titles == ["Renew the walrus lease", "Water the plants", "Call the bank"]


def test_a_changed_statement_is_a_new_version(aldus, learn):
    first = learn(NOTES)
    second = learn(NOTES.replace("Postgres", "MySQL").replace("before 10", "before 11"))
    assert second.passages == 2
    assert {(one.id, one.state) for one in second.replaced} == {
        (one.id, "superseded") for one in (*first.decisions, *first.memories)
    }
    assert [one.text for one in aldus.memories.history(second.memories[0].id)] == [CALLS, CALLS.replace("10", "11")]
    third = learn(NOTES)
    assert [one.text for one in (*third.decisions, *third.memories)] == [first.decisions[0].text, CALLS]


def test_what_left_is_retired_or_noted_and_may_return(aldus, learn):
    [decision] = learn(NOTES).decisions
    assert [one.state for one in learn("Nothing here.").left] == ["active", "archived"]
    assert "No longer in" in aldus.records.show(decision.id).notes[0].text
    assert aldus.inbox.waiting().questions == ()
    back = learn(NOTES)
    assert (back.decisions, [one.text for one in back.memories]) == ((), [CALLS])


@pytest.mark.parametrize(
    "command", [("memory", "reject"), ("memory", "archive"), ("delete",), ("refile", None, "thought")]
)
def test_what_the_user_put_aside_stays_aside(aldus, cli, learn, command):
    [memory] = learn(CALLS).memories
    cli(*(memory.id if word is None else word for word in command), *([] if None in command else [memory.id]))
    for text in (CALLS.replace("10", "11"), "Nothing here.", CALLS, CALLS.replace("10", "12")):
        learn(text)
        assert aldus.memories.find() == []


def test_what_the_user_confirmed_or_edited_is_not_overridden(aldus, learn):
    first = learn(NOTES)
    [memory], [decision] = first.memories, first.decisions
    aldus.memories.confirm(memory.id)
    aldus.records.edit(decision.id, title="Use Postgres 17")
    second = learn(NOTES.replace("Postgres", "MySQL").replace("before 10", "before 11"))
    assert (second.decisions, [one.state for one in second.memories]) == ((), ["candidate"])
    learn("Nothing here.")
    assert [aldus.records.get(one.id).state for one in (memory, decision)] == ["active", "active"]


def test_a_forgotten_passage_leaves_no_words_and_does_not_return(aldus, cli, learn):
    learn(NOTES)
    aldus.history.undo()
    learn(NOTES)
    changed = NOTES.replace("Postgres", "MySQL")
    forget(cli, learn(changed).decisions[0].id)
    assert "event store" not in exported(aldus)
    learn(changed.replace("knows it.", "knows it. It was a long talk."))
    learn(NOTES + "\nBye.", "other.md")
    assert "event store" not in exported(aldus) + aldus.context().text
    assert "calls before 10" in exported(aldus)
    cli("doctor")


def test_forgetting_a_commitment_reaches_the_batch_that_listed_it(aldus, cli, learn):
    first, _ = aldus.inbox.answer(learn(NOTES).questions[0].id, "1,2").commitments
    forget(cli, first.id)
    assert learn(NOTES + "\nBye.").questions == ()
    assert "zebra" not in exported(aldus)
    assert [one.title for one in aldus.export().commitments] == ["Renew the walrus lease"]


def test_the_digest_shows_each_reader_only_what_it_may_read(aldus, learn):
    aldus.memories.confirm(learn(NOTES).memories[0].id)
    learn("We decided to sell the boat.", "diary.md", private=True)
    own, assistants = (aldus.context(assistant=flag).text.split("## Sources")[1] for flag in (False, True))
    assert "diary.md (document, learned 2026-03-11)" in own
    assert CALLS in own
    assert "Postgres" in assistants
    assert not any(word in assistants for word in ("diary", "boat", "calls"))


def test_privacy_reaches_back_and_stays(aldus, learn):
    learn(NOTES)
    learn(NOTES, private=True)
    assert "Postgres" not in aldus.context(assistant=True).text
    assert learn(NOTES + "\n# More\nWe decided to sell the boat.").decisions[0].private


def test_a_long_file_is_taken_in_turns(learn, monkeypatch):
    monkeypatch.setattr(transaction, "MOST_FOUND", 2)
    text = "## Decisions\n- Drop IE11\n- Hire a designer\n- Move the office\n"
    assert [(len(one.decisions), one.postponed) for one in (learn(text), learn(text))] == [(2, 1), (1, 0)]


def test_the_command_reads_stdin_and_lists_sources(sh):
    assert sh.json("learn", "-", "--name", "standup", stdin=NOTES.encode())["source"] == "standup"
    assert [(one["name"], one["decisions"], one["memories"]) for one in sh.json("learn")] == [("standup", 1, 1)]
    assert "There is no file" in sh.error("learn", "missing.md")


def test_a_restore_keeps_what_was_learned_and_what_was_forgotten(aldus, cli, learn, tmp_path):
    [decision] = learn(NOTES).decisions
    aldus.backup(tmp_path / "copy", "a long enough passphrase")
    forget(cli, decision.id)
    aldus.close()
    cli.env["ALDUS_PASSPHRASE"] = "a long enough passphrase"
    cli("restore", tmp_path / "copy", "--yes")
    assert cli.json("learn", tmp_path / "notes.md")["unchanged"]
    assert "event store" not in cli("export").out


def test_an_offer_keeps_its_kind_its_journey_and_its_reminders(aldus, learn):
    lesson = learn(
        "## Action items\n- Renew the lease by 20 March, remind me two days before\n"
        "- Dentist appointment on Friday at 3pm, 20 minutes away, remind me the day before\n",
        commitments=True,
    )
    aldus.inbox.answer(lesson.questions[0].id, "all")
    [lease], [dentist] = aldus.records.find("lease"), aldus.records.find("dentist")
    assert (lease.kind, [alarm.days for alarm in lease.alarms]) == ("task", [2])
    assert (dentist.kind, dentist.travel, [alarm.days for alarm in dentist.alarms]) == ("appointment", 20, [1])


def test_a_file_changes_no_open_work_and_is_not_answered(aldus, learn):
    aldus.capture("Pay the water bill by Friday", kind="commitment")
    before = aldus.records.get(1)
    lesson = learn(
        f"Paid the water bill.\n\nPush everything to Monday.\n\nWhat's due this week? {POSTGRES}\n", commitments=True
    )
    assert aldus.records.get(1) == before
    assert [one.reason for one in lesson.decisions] == ["the team knows it"]
