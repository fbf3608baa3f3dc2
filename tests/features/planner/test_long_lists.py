from datetime import timedelta

import pytest

from aldus_cli.store import agenda
from eval.harness import Bench
from eval.lives import live


@pytest.fixture
def long(tmp_path):
    opened = Bench(str(tmp_path / "long"))
    with opened.aldus as aldus:
        live(opened, agenda.LONG_LIST + 200, 900)
        for late in aldus.records.find()[-60:-48]:
            aldus.records.edit(late.id, deadline=str(opened.now.date() - timedelta(days=late.id % 5 + 1)))
        yield aldus


def placed(day):
    return [(entry.start, entry.end, entry.commitment.id, entry.reason) for entry in day.timeline]


def test_a_brief_day_has_the_slots_and_the_first_risks_of_the_whole_one(long):
    brief, whole = long.planner.today(brief=True), long.today()
    assert brief.is_abridged and not whole.is_abridged
    assert len(brief.unscheduled) < 400 < len(whole.unscheduled)
    assert placed(brief) == placed(whole) != []
    assert brief.now == whole.now == long.now()
    assert brief.risks[:10] == whole.risks[:10] != ()
    for name in ("risks", "overflow", "unscheduled"):
        assert len(getattr(brief, name)) + getattr(brief, f"more_{name}") == len(getattr(whole, name))


def test_a_brief_plan_stores_every_risk(long):
    at_risk = {risk.commitment.id for risk in long.today().risks}
    long.now()
    assert {one.id for one in long.records.find("status:risk", replan=False)} == at_risk


def dangers(day):
    return [(risk.commitment.id, risk.reason, risk.way_out) for risk in day.risks]


def test_a_long_list_has_the_risks_that_it_would_have_if_all_were_loaded(long, monkeypatch):
    far = [one for one in long.records.find() if one.deadline and not one.window_start][-150:]
    long.records.edit(*(one.id for one in far), minutes=1800)
    long.records.edit(far[0].id, minutes="4000h")
    brief, whole = long.planner.today(brief=True), long.today()
    assert len(brief.risks) + brief.more_risks == len(whole.risks) > 20
    assert long.records.show(far[0].id).record.status == "risk"
    monkeypatch.setattr(agenda, "LONG_LIST", 10**6)
    assert dangers(long.today()) == dangers(whole)


def test_a_risk_far_down_a_long_list_comes_and_goes_with_each_edit_and_undo(long):
    far = [one for one in long.records.find() if one.deadline and not one.window_start][-1]
    statuses = [long.records.show(far.id).record.status]
    long.records.edit(far.id, minutes="4000h")
    statuses.append(long.records.show(far.id).record.status)
    long.history.undo()
    assert [*statuses, long.records.show(far.id).record.status] == ["captured", "risk", "captured"]


def test_old_undated_work_is_planned_once_it_is_started_or_urgent_work_waits_on_it(long):
    first, second = [one.id for one in long.records.find() if one.importance == 1 and not one.deadline][-40:-38]
    urgent = long.capture("Hand in the visa form by today", "commitment").commitments[0]
    long.records.edit(urgent.id, importance=5, minutes=15)
    long.records.edit(first, minutes=15)
    long.deferring.block(urgent.id, on=[first])
    assert first in {entry.commitment.id for entry in long.planner.today(brief=True).timeline}
    long.work.start(second)
    assert long.now().commitment.id == second


def test_the_head_of_a_list_is_that_of_the_whole_list(long):
    long.deferring.snooze(long.records.find()[2].id, until="next month")
    whole = [one.id for one in long.records.find()]
    for count in (1, 22, 100):
        head, total = long.records.first(count)
        assert ([one.id for one in head], total) == (whole[:count], len(whole))


def test_the_head_goes_on_into_undated_work(aldus):
    for number in range(6):
        aldus.capture(f"Label box {number + 100}", "commitment")
    aldus.records.edit(2, deadline="2026-06-01")
    aldus.records.edit(5, importance=5)
    assert [one.id for one in aldus.records.first(3)[0]] == [2, 5, 1]


def test_the_agenda_follows_every_kind_of_change(cli, aldus):
    for number in range(6):
        aldus.capture(f"Label box {number + 100}", "commitment")
    vault = aldus._ws.vault
    for change in ("done 1", "delete 2", "refile 3 thought", "undo", "edit 4 --deadline friday", "reopen 1"):
        cli(*change.split())
        assert vault.rows("SELECT * FROM agenda") == vault.rows("SELECT * FROM agenda_source ORDER BY number")
    assert agenda.size(vault) == 5


def test_a_glance_before_the_first_plan_of_the_day_has_its_slots_and_its_count(long):
    glance, whole = long.planner.glance(), long.today()
    assert glance.day.is_abridged
    assert (placed(glance.day), glance.unscheduled) == (placed(whole), len(whole.unscheduled))


def test_a_filtered_list_is_that_part_of_the_whole_one_and_follows_a_change(long):
    long.today()
    whole = long.records.find()
    calm = next(one for one in reversed(whole) if one.project and not one.slot_start and one.id < 500)
    for terms in ([f"+{calm.project}"], ["due:friday", "-phone"], ["status:risk"], [calm.text, "or", "due:none"]):
        assert long.records.find(*terms) == long.records.matching(whole, *terms) != []
    long.records.edit(calm.id, minutes=500_000, deadline="in 700 days", window="none")
    assert calm.id in [one.id for one in long.records.find("status:risk", f"+{calm.project}")]


def test_a_week_of_a_long_list_begins_with_the_whole_day(long):
    week, whole = long.planner.week(2), long.today()
    assert (placed(week.days[0]), dangers(week)) == (placed(whole), dangers(whole))
    assert week.days[1].timeline
