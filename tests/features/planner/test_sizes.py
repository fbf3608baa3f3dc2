from collections import Counter
from datetime import timedelta

import pytest

from aldus_cli.features.commitments.spheres import Spheres
from aldus_cli.features.planner.sizes import Sizes
from aldus_cli.model.records import Commitment
from eval.rules import judged


def add(aldus, title, **fields):
    number = aldus.capture(title, "commitment", literal=True).commitments[0].id
    if fields:
        aldus.records.edit(number, **fields)
    return number


def finish(aldus, clock, title, worked, **fields):
    aldus.work.start(number := add(aldus, title, **fields))
    clock.set((clock() + timedelta(minutes=worked)).isoformat())
    aldus.work.done(number)


def size(aldus, title, **fields):
    return Sizes(aldus._ws).of(Commitment(text=title, **fields))


@pytest.mark.parametrize(
    ("worked", "planned"),
    [
        ([60] * 5, 240),
        ([90] * 4, 240),
        ([90] * 5, 360),
        ([45] * 5, 180),
        ([30, 45, 90, 90, 120], 240),
        ([3] * 5, 240),
    ],
)
def test_a_stated_length_changes_only_when_estimates_lean(aldus, clock, worked, planned):
    for number, minutes in enumerate(worked):
        finish(aldus, clock, f"job {number}", minutes, minutes=60, project="atlas")
    found = size(aldus, "migrate the data", minutes=240, project="atlas")
    assert found.minutes == planned
    why = {240: None, 360: "planned as 6h, since your estimates run 50% over"}
    assert found.why(aldus.voice()) == why.get(planned, "planned as 3h, since your estimates run 25% under")


def test_other_work_is_sized_by_what_is_like_it(aldus, clock):
    finish(aldus, clock, "edit podcast episode 11", 110, project="show")
    finish(aldus, clock, "整理会议纪要", 50, project="show")
    assert size(aldus, "Edit podcast episode 12")[:2] == (110, "similar")
    assert size(aldus, "整理一下会议纪要")[:2] == (50, "similar")
    assert size(aldus, "send podcast episode 11", project="show")[:2] == (10, "sort")
    assert size(aldus, "find a guest", project="show")[:2] == (80, "project")


@pytest.mark.parametrize(
    ("minutes", "titles"),
    [
        (5, "text Sam|Let Ana know|take the bins out|take meds|给小王发微信|倒垃圾"),
        (10, "email the landlord|reply to Jo about the report|pay rent|book dentist|回复客户邮件|交电费"),
        (15, "call the bank|给妈妈打电话"),
        (30, "buy a phone|email campaign for spring|book club|call with Ana|order of service|修水管"),
        (90, "write the annual report|prepare slides|写季度总结"),
    ],
)
def test_a_text_message_is_not_half_an_hour(aldus, minutes, titles):
    assert {title: size(aldus, title).minutes for title in titles.split("|")} == dict.fromkeys(
        titles.split("|"), minutes
    )


def hours(aldus, title, **fields):
    return Spheres(aldus._ws).of(Commitment(text=title, **fields))


def test_a_correction_carries_to_similar_work_until_it_is_undone(aldus):
    assert hours(aldus, "walk the Hendersons' dog") == "personal"
    add(aldus, "walk the Patels' dog", hours="work")
    assert (hours(aldus, "walk the Hendersons' dog"), hours(aldus, "buy dog food")) == ("work", "personal")
    aldus.history.undo()
    assert hours(aldus, "walk the Hendersons' dog") == "personal"


def test_corrections_settle_a_project(aldus):
    add(aldus, "outline act two", project="novel", hours="personal")
    assert hours(aldus, "name the villain", project="novel") == "personal"
    assert (hours(aldus, "name the villain"), hours(aldus, "read the contract", project="novel")) == ("any", "work")
    add(aldus, "find an agent", project="novel", hours="personal")
    assert hours(aldus, "read the contract", project="novel") == "personal"


def test_words_seldom_put_a_title_in_the_wrong_hours():
    tally = Counter("right" if want == got else got for _, want, got in judged("hours.txt"))
    assert tally["right"] >= 180 and tally["work"] + tally["personal"] <= 6
