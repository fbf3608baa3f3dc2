"""Each action that changes a record of the demo vault, and the check that no action is left without a test."""

from datetime import date
from typing import NamedTuple

import pytest
from aldus_tui.actions import ACTIONS

from tests.tui import test_approvals, test_navigation
from tests.tui.person import must_run

WORK, MEMORY = ("work", "Work"), ("memory", "Memory")
THOUGHTS, DECISIONS = ("thoughts", "Thoughts"), ("thoughts", "Decisions")
PERMIT, PLANTS, WINDOW, AISLE, DESK, PLAN = 10, 15, 22, 2, 14, 6


class Change(NamedTuple):
    place: tuple  # the screen and the pane
    record: int
    keys: list
    read: object  # of the vault and the record's id
    becomes: object
    notice: str
    after: tuple = ()  # the keys of a change without which it does not apply


def field(name):
    return lambda aldus, number: getattr(aldus.records.get(number), name)


def desk_is_a(kind):
    return lambda aldus, _: bool(aldus.records.find("desk", type=kind))


def both_states(aldus, _):
    return [memory.state for memory in aldus.records.get_many([AISLE, WINDOW])]


def notes(aldus, number):
    return [note.text for note in aldus.records.show(number).notes]


def watering_days(aldus, _):
    return [one.window_start for one in aldus.records.find("plants")]


def decisions(aldus, _):
    return [one.text for one in aldus.records.find(type="decision")]


def answering(key, text):
    return [key, *text, "enter"]


FRIDAY, MONDAY = date(2026, 3, 13), date(2026, 3, 16)
IS_OPEN, STATE = field("is_open"), field("state")
CHANGES = {
    "done": Change(WORK, PERMIT, ["d"], lambda a, n: a.records.get(n).status == "completed", True, "completed 10"),
    "start": Change(WORK, PERMIT, ["s"], lambda a, n: bool(a.records.get(n).started_at), True, "started 10"),
    "move": Change(WORK, PERMIT, answering("m", "friday"), field("window_start"), FRIDAY, "Fri 13 Mar"),
    "snooze": Change(WORK, PERMIT, ["z", "down", "enter"], field("snoozed_until"), MONDAY, "Mon 16 Mar"),
    "drop": Change(WORK, PERMIT, ["x"], lambda a, n: a.records.get(n).status == "cancelled", True, "cancelled 10"),
    "skip": Change(WORK, PLANTS, ["S"], watering_days, [date(2026, 3, 22)], "Sun 22 Mar"),
    "wait": Change(WORK, PERMIT, answering("w", "Sam"), field("waiting_on"), "Sam", "10"),
    "block": Change(WORK, PERMIT, answering("B", "11, #12"), field("blocked_by"), (11, 12), "10"),
    "unblock": Change(WORK, PERMIT, ["W"], field("waiting_on"), None, "10", answering("w", "Sam")),
    "edit": Change(WORK, PERMIT, answering("e", " now"), field("text"), "Renew the parking permit now", "edited 10"),
    "note": Change(WORK, PERMIT, answering("N", "zone B"), notes, ["zone B"], "note"),
    "refile": Change(THOUGHTS, DESK, answering("t", "dec"), desk_is_a("decision"), True, "desk"),
    "reopen": Change(WORK, PERMIT, ["o"], IS_OPEN, True, "reopened 10", ("d", ".")),
    "delete": Change(WORK, PERMIT, ["D"], lambda a, n: len(a.records.get_many([n])), 0, "deleted 10"),
    "confirm": Change(MEMORY, WINDOW, ["y"], both_states, ["superseded", "active"], "in place of 2"),
    "keep_both": Change(MEMORY, WINDOW, ["Y"], both_states, ["active", "active"], "22"),
    "disown": Change(MEMORY, WINDOW, ["n"], both_states, ["active", "rejected"], "rejected 22"),
    "pin": Change(MEMORY, AISLE, ["p"], field("pinned"), True, "pinned 2"),
    "archive_memory": Change(MEMORY, AISLE, ["x"], STATE, "archived", "archived 2"),
    "convert": Change(THOUGHTS, DESK, ["C"], desk_is_a("commitment"), True, "now commitment"),
    "explore": Change(THOUGHTS, DESK, ["E"], STATE, "explored", "14"),
    "archive_thought": Change(THOUGHTS, DESK, ["x"], STATE, "archived", "archived 14"),
    "supersede": Change(DECISIONS, PLAN, answering("S", "Two plans"), decisions, ["Two plans"], "6"),
    "retract": Change(DECISIONS, PLAN, ["x"], STATE, "retracted", "retracted 6"),
}


def test_every_action_has_a_test():
    tests = [test for module in (test_approvals, test_navigation) for test in vars(module).values()]
    driven = {name for test in tests for name in getattr(test, "driven", ())}
    assert driven | set(CHANGES) == set(ACTIONS)


@pytest.mark.parametrize("place", [WORK, MEMORY, THOUGHTS, DECISIONS], ids=lambda place: place[1])
def test_each_key_makes_its_change_and_says_so_and_u_takes_it_back(ui, aldus, place):
    ui.visit(place[0]).focus(place[1])
    for name, change in CHANGES.items():
        if change.place == place:
            make_and_undo(ui, aldus, name, change)


def make_and_undo(ui, aldus, name, change):
    text = aldus.records.get(change.record).text
    if change.after:
        ui.go_to(text).press(*change.after)
    before = change.read(aldus, change.record)
    assert before != change.becomes, name
    with must_run(name):
        ui.go_to(text).press(*change.keys)
    assert (ui.dialog, change.read(aldus, change.record)) == (None, change.becomes), name
    assert change.notice in ui.notice, name
    assert "u undoes" in ui.notice, name
    assert ui.notice[:30] in ui.screen(), name
    ui.press("u")
    assert change.read(aldus, change.record) == before, name
    assert "undid" in ui.notice, name
    assert text in ui.listed, name
    if change.after:
        ui.press("u")


def test_a_second_press_stops_a_timer_and_unpins_even_before_the_first_is_drawn(ui, aldus, clock):
    ui.press("s")
    assert "0:00:00" in ui.screen()
    assert "s stop" in ui.footer
    clock.set("2026-03-11T10:01:05")
    ui.until_shown("0:01:05").press("s")
    assert (aldus.records.get(18).started_at, aldus.records.get(18).worked_minutes) == (None, 1)
    ui.press("s", "s")
    assert aldus.records.get(18).started_at is None
    ui.visit("memory").go_to("aisle").press("p", "p")
    assert [change.verb for change in aldus.history.log(limit=2)] == ["unpinned", "pinned"]


def test_a_prompt_stays_open_with_what_was_wrong_and_writes_nothing(ui, aldus):
    last = aldus.history.log(limit=1)
    ui.visit("work").go_to("parking")
    for key, text in [("m", "the twelfth of never"), ("z", "yesterday"), ("B", "soon"), ("B", "10"), ("N", " ")]:
        ui.press(key).type(text, "enter")
        assert ui.dialog == "Prompt"
        assert ui.problem
        assert "unexpectedly" not in ui.problem
        assert ui.problem[:30] in ui.screen()
        ui.press("escape")
    assert aldus.history.log(limit=1) == last


def test_what_was_typed_ahead_of_a_refusal_is_dropped(ui, aldus):
    ui.visit("work").go_to("parking").press("m", *"never ever", "enter", "escape", "D")
    assert ui.dialog == "Prompt"
    assert aldus.records.get(PERMIT).is_open


def test_the_form_writes_only_the_fields_that_were_changed(ui, aldus):
    ui.visit("work").go_to("parking").press("e", "tab").fill("no such day", "enter")
    assert (ui.dialog, bool(ui.problem)) == ("Form", True)
    aldus.records.edit(PERMIT, title="Renew the permit")
    ui.fill("friday", "down", "down").fill("2h", "enter")
    permit = aldus.records.get(PERMIT)
    assert (permit.text, permit.deadline, permit.minutes, permit.project) == ("Renew the permit", FRIDAY, 120, "home")
    last = aldus.history.log(limit=1)
    ui.press("e", "enter").press("e", *"oops", "escape")
    assert (ui.dialog, aldus.history.log(limit=1)) == (None, last)


def test_a_form_or_a_note_that_is_left_comes_back_as_it_was_typed(ui, aldus):
    ui.visit("work").go_to("parking").press("e", *" now", "escape", "N", *"zone B").press("ctrl+c")
    assert (ui.dialog, ui.has_quit, notes(aldus, PERMIT)) == (None, False, [])
    ui.press("e", "enter", "N", "enter")
    assert (aldus.records.get(PERMIT).text, notes(aldus, PERMIT)) == ("Renew the parking permit now", ["zone B"])


def test_a_held_key_acts_on_one_row_but_moves_over_many(ui, aldus):
    ui.visit("work").hold("j", 3)
    assert ui.app.pane.cursor == 4
    assert "held" in ui.hold("D", 3).notice
    assert len(aldus.records.find()) == 11


def test_marked_rows_are_edited_and_completed_together_and_undone_together(ui, aldus):
    def found(name):
        return [getattr(one, name) for one in aldus.records.get_many([10, 11, 12])]

    ui.visit("work").go_to("parking").press("space", "space", "e")
    assert "2 records" in ui.screen()
    ui.press("tab", "tab", *"20", "shift+tab", "shift+tab", "shift+tab", *"errand", "enter")
    assert found("minutes") == [20, 20, None]
    assert found("tags") == [("errand",), ("errand",), ()]
    assert found("project") == ["home", "home", None]
    assert "●" not in ui.screen()
    ui.press("u")
    assert (found("minutes"), found("tags")) == ([None] * 3, [()] * 3)
    ui.go_to("parking").press("space", "space", "d")
    assert found("is_open") == [False, False, True]
    ui.press("u")
    assert found("is_open") == [True] * 3
