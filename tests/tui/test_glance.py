"""The head of the last plan, which Home shows while a long list is planned again."""

from aldus_cli.features.planner.glancing import LONG_LIST
from aldus_cli.store import state
from tests.support.days import meeting, with_meetings


def ids(day):
    slotted = [entry.commitment for entry in day.timeline if entry.commitment]
    return {one.id for one in [*slotted, *day.unscheduled, *(risk.commitment for risk in day.risks)]}


def test_it_is_the_head_of_the_day_and_only_for_that_day(crowded, cli, aldus, clock):
    with_meetings(cli, meeting("Design review", "1100", "1200"))
    aldus.capture("File the report by yesterday")
    day, glance = aldus.today(), aldus.glance()
    assert (glance.risks, glance.unscheduled) == (len(day.risks), len(day.unscheduled))
    for name in ("date", "now", "timeline", "risks", "notes", "hours", "planned_minutes", "capacity_minutes"):
        assert getattr(glance.day, name) == getattr(day, name)
    assert glance.day.unscheduled == day.unscheduled[:50]
    clock.set("2026-03-12T00:00")
    assert aldus.glance() is None


def test_it_is_kept_only_for_a_long_list(crowded, aldus):
    spare = [one.id for one in aldus.today().unscheduled[LONG_LIST - 1 :]]
    aldus.records.delete(*spare[1:])
    assert len(aldus.today().unscheduled) == aldus.glance().unscheduled == LONG_LIST
    aldus.records.delete(spare[0])
    assert len(aldus.today().unscheduled) == LONG_LIST - 1
    assert aldus.glance() is None


def test_it_leaves_out_work_that_was_closed_snoozed_or_deleted_since(crowded, aldus):
    day = aldus.today()
    before, done = ids(aldus.glance().day), day.timeline[-1].commitment.id
    snoozed, deleted, renamed = (one.id for one in day.unscheduled[:3])
    aldus.work.done(done)
    aldus.deferring.snooze(snoozed, until="friday")
    aldus.records.delete(deleted)
    aldus.records.edit(renamed, title="Buy ink")
    assert before - ids(aldus.glance().day) == {done, snoozed, deleted}
    assert aldus.glance().day.unscheduled[0].text == "Buy ink"
    aldus.work.done(day.now.commitment.id)
    assert aldus.glance() is None


def test_forgetting_anything_drops_it(crowded, aldus):
    forget = aldus.gate.forget(aldus.today().unscheduled[-1].id)
    aldus.gate.approve(forget.ref)
    assert aldus.glance()
    aldus.gate.approve(forget.ref)
    assert state.get(aldus._ws.vault, state.GLANCE) is None
    assert aldus.glance() is None
