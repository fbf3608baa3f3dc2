from datetime import timedelta

import pytest

from aldus_cli.features.planner import world
from aldus_cli.features.planner.plan import replan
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


def test_a_brief_plan_leaves_the_risks_that_it_did_not_judge(long):
    at_risk = {risk.commitment.id for risk in long.today().risks}
    long.now()
    assert {one.id for one in long.records.find("status:risk", replan=False)} == at_risk


def test_show_judges_its_commitment_though_it_is_not_on_the_shortlist(long):
    long.today()
    listed = agenda.shortlist(long._ws, None, [])
    far = [one for one in long.records.find() if one.deadline and one.id not in listed and one.status != "risk"][-1]
    long.records.edit(far.id, minutes=15, window=str(far.deadline + timedelta(days=3))[:10])
    assert far.id not in agenda.shortlist(long._ws, None, [])
    assert long.records.show(far.id).record.status == "risk"
    assert far.id in {risk.commitment.id for risk in long.today().risks}


def crowded_out(aldus):
    """A commitment that is at risk only because of work that is not on the shortlist."""
    far = [one for one in aldus.records.find() if one.deadline and not one.window_start and not one.blocked_by][-1]
    listed = agenda.shortlist(aldus._ws, None, [far.id])
    earlier = [one for one in aldus.records.find() if one.deadline and one.id not in listed and not one.window_start]
    aldus.records.edit(*(one.id for one in earlier), minutes=2400)
    assert far.id in {risk.commitment.id for risk in aldus.today().risks}
    return far


def test_show_keeps_a_risk_that_the_shortlist_cannot_explain(long):
    far = crowded_out(long)
    plan = replan(long._ws, brief=True, about=far.id)
    assert plan.is_abridged and far.id not in {danger.task for danger in plan.risks}
    assert long.records.show(far.id).record.status == "risk"
    long.records.edit(far.id, minutes=45)
    assert long.records.show(far.id).record.status == "risk"


def test_show_drops_such_a_risk_once_the_deadline_is_moved_far_enough(long):
    far = crowded_out(long)
    long.records.edit(far.id, deadline=str(far.deadline + timedelta(days=1000))[:10])
    assert long.records.show(far.id).record.status != "risk"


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


def test_a_long_history_still_sizes_work(aldus, monkeypatch):
    monkeypatch.setattr(world, "LONG_HISTORY", 0)
    for text in ("Sand the door +house", "Paint the hall +house"):
        [record] = aldus.capture(text, "commitment").commitments
        aldus.records.edit(record.id, minutes=90)
        aldus.work.done(record.id)
    assert world.medians(aldus._ws) == world.medians(aldus._ws) == {"house": 90}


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
    assert calm.id not in [risk.commitment.id for risk in long.planner.today(brief=True).risks]
    assert calm.id in [one.id for one in long.records.find("status:risk", f"+{calm.project}")]
