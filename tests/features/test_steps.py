import json
import random
from datetime import date

import pytest

from aldus_cli.model.errors import InvalidInput, NotFound, Refused
from aldus_cli.model.records import Commitment, Status
from aldus_cli.model.results import plain
from aldus_cli.model.steps import DEEPEST, as_stated, left_to_do


def make(aldus, text, *steps, **fields):
    number = aldus.capture(text, "commitment").commitments[0].id
    if fields:
        aldus.records.edit(number, **fields)
    return [one.id for one in aldus.steps.add(number, steps=steps)] if steps else number


def field(aldus, name, *ids):
    return [getattr(aldus.records.get(number), name) for number in ids]


def titles(aldus, number):
    return [one.title for one in aldus.steps.find(number)[1:]]


def piece(number, minutes=None, parent=1, **fields):
    return Commitment(id=number, text="x", minutes=minutes, parent=None if number == 1 else parent, **fields)


DONE = {"status": Status.COMPLETED}


@pytest.mark.parametrize(
    ("family", "left"),
    [
        ([piece(1, 240, progress=50, worked_minutes=60)], {1: 120}),
        ([piece(1, 240, progress=10, worked_minutes=60)], {1: 180}),
        ([piece(1, 60), piece(2, 120), piece(3, 60)], {2: 120, 3: 60}),
        ([piece(1, 300), piece(2, 120), piece(3, 60)], {2: 120, 3: 60, 1: 120}),
        ([piece(1, 300), piece(2, 120, **DONE), piece(3, 60, worked_minutes=20)], {3: 40, 1: 120}),
        ([piece(1, 300), piece(2, 120, worked_minutes=180, **DONE), piece(3, 60)], {3: 60, 1: 60}),
        ([piece(1), piece(2, 120, status=Status.CANCELLED), piece(3, 60)], {3: 60}),
        ([piece(1, progress=75), piece(2, 120), piece(3, 120)], {2: 0, 3: 60}),
        ([piece(1, worked_minutes=30), piece(2, 120), piece(3)], {2: 90, 3: 30}),
        ([piece(1, 60), piece(2, worked_minutes=10, **DONE), piece(3)], {1: 50}),
        ([piece(1), piece(2), piece(3, window_start=date(2026, 3, 12))], {3: 30, 1: 30}),
        ([piece(1), piece(2), piece(3, 45, parent=2), piece(4, 15, parent=2)], {3: 45, 4: 15}),
        ([piece(1), piece(2, 60, **DONE)], {1: 0}),
    ],
)
def test_what_is_left(family, left):
    assert list(left_to_do(family, lambda one: one.minutes or 30).items()) == list(left.items())


def test_no_minute_is_counted_twice_or_lost():
    chance = random.Random(17)
    for _ in range(300):
        family = [piece(n, chance.choice([None, 20, 90, 400]), chance.randint(1, max(n - 1, 1))) for n in range(1, 9)]

        def size(one, family=family):
            return max(one.minutes or 0, sum(size(step) for step in family if step.parent == one.id))

        assert as_stated(family) == (size(family[0]), size(family[0]))


def test_steps_follow_their_parent_unless_given_their_own(aldus):
    whole, plain_step, own = make(
        aldus, "Thesis", "outline 2h", "figures by tomorrow +lab", deadline="friday", project="uni"
    )
    deep = aldus.steps.add(plain_step, steps=["headings"])[1].id
    assert field(aldus, "minutes", plain_step) == [120]
    aldus.records.edit(whole, deadline="2026-03-20", project="phd")
    assert field(aldus, "deadline", plain_step, deep, own) == [date(2026, 3, 20)] * 2 + [date(2026, 3, 12)]
    assert field(aldus, "project", plain_step, deep, own) == ["phd", "phd", "lab"]
    aldus.history.undo()
    assert field(aldus, "deadline", deep) == [date(2026, 3, 13)]
    other = make(aldus, "Paper", deadline="2026-04-01", project="journal", private=True)
    aldus.records.edit(plain_step, parent="paper")
    assert field(aldus, "parent", plain_step) == [other]
    assert [(c.project, c.deadline, c.private) for c in aldus.steps.find(other)] == [
        ("journal", date(2026, 4, 1), True)
    ] * 3


def test_a_step_made_private_by_itself_stays_so(aldus):
    whole, first, second = make(aldus, "Party", "cake", "ring")
    aldus.records.edit(second, private=True)
    aldus.records.edit(whole, private=True)
    later = aldus.steps.add(whole, steps=["music"])[-1].id
    assert field(aldus, "private", first, later) == [True, True]
    aldus.records.edit(whole, private=False)
    assert field(aldus, "private", first, second, later) == [False, True, False]
    made_public = aldus.history.last_made
    last = aldus.steps.add(whole, steps=["games"])[-1].id
    aldus.history.undo(made_public)
    assert field(aldus, "private", whole, last) == [True, True]


def test_bad_nesting_changes_nothing(aldus):
    whole, step = make(aldus, "Move house", "pack")
    closed, chore = make(aldus, "Old"), make(aldus, "Bins every tuesday")
    aldus.work.done(closed)
    thought = aldus.capture("what if we rented", "thought").thoughts[0].id
    deepest, (tall, _) = step, make(aldus, "Tall", "short")
    for _ in range(DEEPEST - 1):
        above, deepest = deepest, aldus.steps.add(deepest, steps=["more"])[1].id
    before = aldus.history.last_made
    for number, parent, why in [
        (whole, whole, "itself"),
        (whole, deepest, "cycle"),
        (step, closed, "completed"),
        (step, thought, "thought"),
        (step, 999, "no record"),
        (tall, above, "at most 8"),
        (chore, whole, "cannot repeat"),
    ]:
        with pytest.raises((Refused, NotFound), match=why):
            aldus.records.edit(number, parent=parent, importance=5)
    for number, steps in [(deepest, ["x"]), (whole, ["fine", " "]), (whole, ["water every day"]), (whole, "abc")]:
        with pytest.raises((Refused, InvalidInput)):
            aldus.steps.add(number, steps=steps)
    with pytest.raises(Refused, match="not a step"):
        aldus.steps.order(whole, first=[chore])
    assert aldus.history.log()[0].id == before


def test_an_undo_cannot_close_a_cycle(aldus):
    whole, step = make(aldus, "Move house", "pack")
    aldus.records.edit(step, parent="none")
    freed = aldus.history.last_made
    aldus.records.edit(whole, parent=step)
    with pytest.raises(Refused, match="clash"):
        aldus.history.undo(freed)


@pytest.mark.parametrize(("verb", "status"), [("done", Status.COMPLETED), ("cancel", Status.CANCELLED)])
def test_closing_and_reopening_the_whole(aldus, verb, status):
    whole, early, late = make(aldus, "Trip", "book", "pack")
    aldus.work.done(early)
    aldus.work.start(late)
    getattr(aldus.work, verb)(whole)
    assert field(aldus, "status", early, late) == [Status.COMPLETED, status]
    assert field(aldus, "started_at", late) == [None]
    with pytest.raises(Refused, match="To open both"):
        aldus.records.reopen(late)
    aldus.records.reopen(whole)
    assert field(aldus, "is_open", early, late) == [False, True]


def test_snoozing_deleting_refiling_and_forgetting_the_whole(aldus):
    whole, step = make(aldus, "Trip", "pack")
    deep = aldus.steps.add(step, steps=["xylophone"])[1].id
    aldus.deferring.snooze(whole, until="monday")
    assert aldus.records.find() == []
    aldus.deferring.snooze(whole, until="none")
    aldus.records.delete(whole)
    assert aldus.records.find(all=True) == []
    aldus.history.undo()
    aldus.inbox.refile(step, "thought")
    assert titles(aldus, whole) == ["xylophone"]
    action = aldus.gate.forget(whole)
    assert f"commitment {deep} “xylophone”" in action.changes
    aldus.gate.approve(action.ref)
    aldus.gate.approve(action.ref)
    assert "xylophone" not in json.dumps(plain(aldus.export()))
    assert field(aldus, "text", step) == ["pack"]


def test_a_repeats_steps_return_and_are_forgotten_together(aldus):
    whole, milk, eggs, candles, _ = make(aldus, "Shop every saturday", "milk", "eggs", "candles", "list by friday")
    aldus.work.done(milk)
    aldus.work.cancel(eggs)
    aldus.records.delete(candles)
    aldus.work.done(whole)
    aldus.history.undo()
    following = aldus.work.done(whole)[1]
    assert (following.steps_done, following.steps_total) == (0, 3)
    steps = aldus.steps.find(following.id)[1:]
    assert [(one.title, one.deadline) for one in steps] == [("milk", None), ("eggs", None), ("list", date(2026, 3, 20))]
    action = aldus.gate.forget(steps[0].id)
    assert f"commitment {milk} “milk”" in action.changes
    assert not any("Shop" in line or "eggs" in line for line in action.changes)


def test_a_missed_routine_starts_over(aldus, clock):
    _, stretch, _ = make(aldus, "Morning routine every day", "stretch", "journal")
    aldus.work.done(stretch)
    clock.set("2026-03-12T08:00")
    [routine] = [one for one in aldus.records.find() if one.rule]
    assert (routine.steps_done, routine.steps_total) == (0, 2)


def test_the_day_has_sized_steps_in_order_and_a_list_as_one_errand(aldus):
    whole, first, second, third = make(aldus, "Essay", "outline 1h", "draft 30m", "polish 45m", deadline="today")
    errand, *_ = make(aldus, "Buy groceries", "milk", "eggs", deadline="tomorrow")
    after = make(aldus, "Send it")
    aldus.deferring.block(after, on=[whole])
    aldus.steps.order(whole, first=[third])
    aldus.records.edit(first, progress=50)
    day = aldus.today()
    slots = [(entry.commitment.id, (entry.end - entry.start).seconds // 60) for entry in day.timeline]
    assert slots == [(third, 45), (first, 30), (second, 30), (errand, 30)]
    assert [one.id for one in day.unscheduled] == [after]


def test_an_assistant_learns_nothing_of_hidden_steps_or_parents(aldus):
    whole, seen, hidden = make(aldus, "Party today", "cake", "zebra")
    secret, shown = make(aldus, "Quokka", "call the bank")
    aldus.records.edit(hidden, secret, private=True)
    aldus.records.edit(shown, private=False)
    agent = aldus.acting_as("assistant")
    assert [one.id for one in agent.steps.find(whole)] == [whole, seen]
    assert agent.records.show(whole).record.steps_total == 1
    assert shown in [one.id for one in agent.records.find("parent:none")]
    day = agent.today()
    planned = [entry.commitment for entry in day.timeline] + list(day.unscheduled)
    for one in [*agent.records.find(), *planned]:
        assert one.parent != secret
        assert one.steps_total <= 1
        assert "Quokka" not in repr(one)
    for parent in (secret, 999, "quokka"):
        with pytest.raises(NotFound, match=r"that you may see|No open commitment matches “quokka”. `aldus list`"):
            agent.propose("edit", seen, parent=parent, reason="tidy")
    action = agent.propose("add_steps", whole, steps=["balloons 20m"], reason="asked")
    if action.status == "waiting":
        aldus.gate.approve(action.ref)
    assert titles(aldus, whole) == ["cake", "zebra", "balloons"]


def test_the_commands(cli):
    whole = cli.commit("Essay +uni")
    assert "1h 30m left of 1h 30m" in cli("steps", "essay", "outline 1h", "draft 30m").out
    assert cli.ids("steps", whole, "--order", "3") == [1, 3, 2]
    assert "aldus done 1" not in cli("done", 3).err
    assert [line.split() for line in cli("list").out.splitlines()] == [
        ["1", "Essay", "1", "of", "2", "·", "+uni"],
        ["2", "└", "outline", "1h"],
    ]
    assert "[x] draft" in cli("show", whole).out
    assert "Essay › outline" in cli("today").out
    assert "\n    - [x] draft" in cli("export", "--format", "markdown").out
    assert cli("export", "--format", "ical").out.count("RELATED-TO:") == 2
    assert "aldus done 1" in cli("done", 2).err


def test_the_last_step_asks_in_a_terminal(sh, aldus):
    whole, step = make(aldus, "Essay", "outline")
    terminal = sh.terminal("done", str(step))
    terminal.expect("Finish “Essay” too")
    terminal.sendline("y")
    terminal.expect("completed · 1 of 1")
    assert field(aldus, "is_open", whole) == [False]


def test_an_export_keeps_steps_and_a_merge_their_order(cli, tmp_path):
    (tmp_path / "other").mkdir()
    other, file = type(cli)(tmp_path / "other"), tmp_path / "all.json"
    cli("steps", cli.commit("Essay"), "outline", "draft #ink")
    other.commit("Something else")
    for _ in range(2):
        file.write_text(cli("export").out)
        other("import", file)
        assert [one["title"] for one in other.json("steps", "essay")] == [one["title"] for one in cli.json("steps", 1)]
        cli.at("2026-03-11T11:00")("steps", 1, "--order", 3)
    (tmp_path / "third").mkdir()
    third = type(cli)(tmp_path / "third")
    file.write_text(cli("export", "tag:ink").out)
    third("import", file)
    assert [(one["title"], one["parent"]) for one in third.json("list")] == [("draft", None)]


def test_a_step_is_not_added_twice_nor_made_of_the_rest_of_the_title(cli):
    cli.json("capture", "--literal", "--as", "commitment", "Acme dashboard")
    cli.json("steps", "acme", "dashboard", "charts 2h")
    assert [one["title"] for one in cli.json("steps", "1", "Charts", "docs")] == ["Acme dashboard", "charts", "docs"]
