from dataclasses import replace

import pytest

from aldus_cli import Aldus
from aldus_cli.model.records import Actor


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("Send Dana the contract by Friday", "send the contract to Dana"),
        ("Call the dentist tomorrow", "need to phone dentist tomorrow!"),
        ("Buy AA batteries", "pick up some AA batteries"),
        ("Pay the gas bill by Friday 3pm", "pay gas bill by friday"),
        ("Water the ferns every Sunday", "water ferns every sunday"),
        ("Renew my passport", "remind me to renew the passport"),
        ("Buy oat milk", "need oat milk"),
        ("把方案做完", "把方案完成"),
        ("Finish the proposal", "get the proposal done"),
        ("给妈妈打电话", "记得给妈妈打个电话"),
        ("给奶奶买生日礼物", "记得买生日礼物给奶奶"),
        ("周五之前提交报告", "周五前把报告交了"),
    ],
)
def test_a_reworded_repeat_points_at_the_first(aldus, first, again):
    aldus.capture(first)
    receipt = aldus.capture(again)
    assert ([record.id for record in receipt.duplicates], receipt.commitments) == ([1], ())


@pytest.mark.parametrize(
    ("first", "other"),
    [
        ("Review PR 41", "Review PR 42"),
        ("Send Dana the contract", "Send Dina the contract"),
        ("Send Dana the contract", "Send Dana the invoice"),
        ("Send Dana the contract", "Sign Dana's contract"),
        ("Call the dentist tomorrow", "Call the dentist on Friday"),
        ("Call the dentist", "Call the dentist on Friday"),
        ("Copy the photos from laptop to server", "Copy the photos from server to laptop"),
        ("Transfer $50 to savings", "Transfer €50 to savings"),
        ("Turn on the heating", "Turn off the heating"),
        ("Order tiles +kitchen", "Order tiles +bathroom"),
        ("pay Sam", "Sam needs to pay me"),
        ("给奶奶买礼物", "给爷爷买礼物"),
        ("买两本书", "买三本书"),
    ],
)
def test_another_number_name_object_or_day_is_other_work(aldus, first, other):
    aldus.capture(first, "commitment")
    assert [c.id for c in aldus.capture(other, "commitment").commitments] == [2]


def test_finished_work_can_be_captured_anew(aldus):
    aldus.capture("Buy stamps")
    aldus.work.done(1)
    assert aldus.capture("Buy stamps").commitments[0].id == 2


def test_undoing_a_repeat_leaves_the_first(aldus):
    for _ in range(2):
        aldus.capture("Buy stamps")
    aldus.history.undo()
    assert [record.id for record in aldus.records.find()] == [1]


def test_a_thought_repeats_only_within_its_day(aldus, clock):
    aldus.capture("slept badly", "thought")
    assert aldus.capture("Slept badly", "thought").duplicates
    clock.set("2026-03-12T08:00")
    assert aldus.capture("slept badly", "thought").thoughts


@pytest.mark.parametrize(
    ("task", "news", "expected"),
    [
        ("Do the tax return by April 15", "finished the tax return", {"status": "completed"}),
        ("File the tax return", "tax return is done", {"status": "completed"}),
        ("Send Dana the contract", "I sent the contract to Dana this morning", {"status": "completed"}),
        ("Book the van", "no longer need to book the van", {"status": "cancelled"}),
        ("dentist tomorrow at 3pm", "move the dentist to Friday", {"window_start": "2026-03-13T15:00:00+01:00"}),
        ("Call the dentist", "dentist moved to next week", {"window_start": "2026-03-16", "window_end": "2026-03-22"}),
        ("Write the report by Friday", "push the report to Monday", {"deadline": "2026-03-16", "window_start": None}),
        ("dentist tomorrow at 3pm", "move dentist to 4pm", {"window_start": "2026-03-12T16:00:00+01:00"}),
        (
            "dentist tomorrow at 3pm",
            "move the dentist from Thursday to Monday",
            {"window_start": "2026-03-16T15:00:00+01:00"},
        ),
        ("dentist tomorrow at 3pm", "push the dentist back a week", {"window_start": "2026-03-19T15:00:00+01:00"}),
        ("dentist tomorrow at 3pm", "dentist is now on Friday", {"window_start": "2026-03-13T15:00:00+01:00"}),
        ("Buy oat milk", "got the oat milk", {"status": "completed"}),
        ("周五之前交报告", "报告做完了", {"status": "completed"}),
        ("交电费", "电费已经交了", {"status": "completed"}),
        ("明天下午三点看牙医", "把牙医改到周五", {"window_start": "2026-03-13T15:00:00+01:00"}),
    ],
)
def test_news_updates_the_one_commitment_and_can_be_undone(cli, task, news, expected):
    cli("capture", task)
    cli.commit("Sand the door")
    before = cli.json("list")
    assert [c["id"] for c in cli.json("capture", news, "--dry-run")["updated"]] == [1]
    assert cli.json("list") == before
    assert "Updated" in cli("capture", news).out
    shown = cli.json("show", 1)
    assert {name: shown[name] for name in expected} == expected
    assert (len(cli.json("list", "--all")), cli.json("thought")) == (2, [])
    cli("undo")
    assert cli.json("list") == before


@pytest.mark.parametrize(
    "text",
    [
        "haven't finished the tax return",
        "almost finished the tax return",
        "get the tax return done",
        "is the tax return done?",
        "finished the 2024 tax return",
        "started the tax return",
        "filed the tax return but it bounced",
        "Dana finished the tax return",
        "move the tax return to the other folder",
        "note: finished the tax return",
        "finished",
    ],
)
def test_anything_less_clear_changes_nothing(aldus, text):
    before = aldus.capture("File the tax return").commitments[0]
    assert aldus.capture(text).updated == ()
    assert aldus.records.show(1).record.status == before.status


@pytest.mark.parametrize(("task", "text"), [("buy milk", "finished the milk"), ("给妈妈打电话", "妈妈给我打电话了")])
def test_the_opposite_of_a_task_does_not_complete_it(aldus, task, text):
    aldus.capture(task)
    assert aldus.capture(text).updated == ()


def test_a_repeat_hands_its_marks_to_the_first(cli):
    cli("capture", "Buy stamps")
    receipt = cli.json("capture", "buy stamps !! #post +office")
    [first] = receipt["duplicates"]
    assert (first["id"], first["tags"], first["project"], first["importance"]) == (1, ["post"], "office", 4)
    assert receipt["notes"] == ["office is a new project."]


def test_several_that_fit_are_asked_about(cli):
    cli.commit("Write the sales report")
    cli.commit("Write the audit report")
    [question] = cli.json("capture", "finished the report")["questions"]
    assert cli.ids("list") == [1, 2]
    assert cli.json("answer", question["id"], "the", "audit", "one")["record"]["status"] == "completed"
    assert (cli.ids("list"), cli.json("thought"), cli.json("inbox")) == ([1], [], [])


@pytest.mark.parametrize("actor", [Actor.IMPORT, Actor.MODEL, Actor.ASSISTANT])
def test_only_the_users_own_words_update_work(aldus, actor):
    aldus.capture("File the tax return")
    receipt = Aldus(replace(aldus._ws, actor=actor)).capture("finished the tax return")
    assert (receipt.updated, len(receipt.thoughts)) == ((), 1)
