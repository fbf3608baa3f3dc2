"""New work of each kind, given what the statement is meant to do, on Wednesday 11 March 2026 at 10:00."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from aldus_cli.model.records import RecordType
from aldus_cli.model.times import Conventions
from aldus_cli.text.reader.parts import add_parts
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.statements import Statement
from aldus_cli.text.reader.verdicts import Verdict
from aldus_cli.text.reading import Context, Intent, Life, Open
from tests.text.dates.helpers import table

OPEN = [Open(1, "Write the grant proposal"), Open(2, "Groceries"), Open(3, "Home insurance"), Open(4, "写年度总结")]


class Busy(Life):
    def work_like(self, text):
        return OPEN


CONTEXT = Context(datetime(2026, 3, 11, 10, tzinfo=ZoneInfo("Europe/Berlin")), Conventions(), life=Busy())


def parts(text, intent="task", target=None):
    found, verdict = [], Verdict(RecordType.COMMITMENT, intent=Intent(intent), target=target)
    add_parts(found, Statement(Passage.of(text, 0, len(text), CONTEXT), verdict), CONTEXT)
    return found


def short(when):
    return "" if when is None else f"{when:%d %H:%M}" if isinstance(when, datetime) else f"{when:%d}"


def stretches(found):
    return ", ".join(f"{short(one.timing.window_start)}..{short(one.timing.window_end)}" for one in found)


@pytest.mark.parametrize(
    ("text", "title"),
    table("""
        urgent: prob need to redo the slides ugh (help) | redo the slides
        give me a nudge at 4 to ring the vet pls | ring the vet
        an hour tomorrow to tidy the shed | tidy the shed
        sign the lease, must be done by Friday | sign the lease
        I promised Bea I'd witness her form | witness her form (for Bea)
        the visa expires in May so book a slot | the visa expires in May so book a slot
        buy a gift (party is Sat) | buy a gift (party is Sat)
        create alert for disk usage | create alert for disk usage
        fix the oauth bug tomorrow | fix the oauth bug
        book urgent care | book urgent care
        嗯那个帮我记一下要交水费谢谢 | 交水费
        清理旧数据，半小时的事 | 清理旧数据
    """),
)
def test_a_title_is_the_work_alone(text, title):
    assert [part.text for part in parts(text)] == [title]


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("read the Hale, Ortiz and Kim files, 90 min each", 270),
        ("3 letters, 40 min each", 120),
        ("改三份作文，每份20分钟", 60),
    ],
)
def test_a_length_for_each_is_multiplied(text, minutes):
    assert parts(text)[0].timing.minutes == minutes


def test_the_day_of_an_occasion_is_the_deadline_of_the_work_for_it():
    timing = parts("buy a present, the party is Saturday")[0].timing
    assert (short(timing.deadline), timing.window_start) == ("14", None)


@pytest.mark.parametrize(
    ("text", "whom"),
    table("""
        the print shop promised the posters for friday | print shop
        bea's going to send the numbers | bea
        Sandeep from DBA to enable binlog | Sandeep
        lent my drill to Dom, want it back | Dom
        asked Sunita for her protocol, she'll send it Friday | Sunita
        opened a ticket with Stripe, waiting to hear back | Stripe
        still nothing from the landlord | landlord
        waiting on IT for cluster access | IT
        new fridge coming from Currys | Currys
        等法务回复合同的问题 | 法务
        数仓的老罗说周四把表给我 | 老罗
        方案发给客户了，等他们回复 | 客户
        我爸说周日把车还我 | 爸
    """),
)
def test_a_wait_has_its_person(text, whom):
    assert [part.waiting_on for part in parts(text, "wait")] == [whom]


@pytest.mark.parametrize(
    ("text", "taken"),
    table("""
        migraine, taking a sick day | 11..11
        leaving at 4 | 11 16:00..11
        not in until 11 on Friday | 13 06:00..13 11:00
        out Tuesday 9-12 | 17 09:00..17 12:00
        off from Friday, back on the 23rd | 13..22
        off until Friday | 11..13
        two weeks off from Monday | 16..29
        off Thursday because I'm working Saturday | 12..12
        off Monday for Easter | 16..16
        off next week, except Tuesday | 16..16, 18..22
        in Porto 25th-27th | 25..27
        周五请假三天 | 13..15
        明天十点半才能到 | 12 06:00..12 10:30
        明天开始休假，23号回来 | 12..22
    """),
)
def test_time_away_takes_its_days_or_hours(text, taken):
    assert stretches(parts(text, "away")) == taken


def test_a_day_of_time_away_that_is_not_read_is_asked_about():
    assert parts("off on 19 October, oh and 20th too", "away")[0].timing.unread == "20th"


@pytest.mark.parametrize(
    ("text", "zone"),
    [("in Tokyo 3-7 August", "Asia/Tokyo"), ("in Paris 3-7 August", None), ("off to Sofia's on Friday", None)],
)
def test_a_trip_has_a_zone_where_the_clocks_differ(text, zone):
    assert parts(text, "away")[0].zone == zone


@pytest.mark.parametrize(
    ("text", "times"),
    table("""
        physio Monday 3pm and Tuesday 4pm | 16 15:00.., 17 16:00..
        pills 8am and 8pm daily | 12 08:00.., 11 20:00..
        周四下午三点和周五上午十点理疗 | 12 15:00.., 13 10:00..
    """),
)
def test_two_times_make_two_records(text, times):
    assert stretches(parts(text, "appointment")) == times


@pytest.mark.parametrize(
    "text",
    ["dentist Friday 3pm, 30 min drive, remind me the day before", "周五下午三点看牙，路上半小时，提前一天提醒我"],
)
def test_travel_and_a_reminder_leave_the_title(text):
    [part] = parts(text, "appointment")
    assert part.text in ("dentist", "看牙")
    assert (part.travel, part.timing.minutes, [alarm.days for alarm in part.alarms]) == (30, None, [1])


def test_a_reminder_that_could_never_come_stays_in_the_title():
    [part] = parts(text := "renew the permit, remind me the day before")
    assert (part.text, part.alarms, len(part.unread)) == (text, (), 1)


@pytest.mark.parametrize(
    ("text", "target", "items"),
    table("""
        add oat milk and lentils to the groceries | 2 | oat milk; lentils
        groceries eggs + hot sauce | 2 | eggs; hot sauce
        for the proposal i still need to email Ana and Bo, and draft the budget | 1 | email Ana and Bo; draft the budget
        年度总结+封面 | 4 | 封面
        for the proposal send the budget, find a referee | 1 | send the budget; find a referee
        年度总结里再加上数据图表和明年计划 | 4 | 数据图表; 明年计划
    """),
)
def test_steps_go_under_their_work(text, target, items):
    found = parts(text, "steps", OPEN[int(target) - 1])
    assert [(part.text, part.parent) for part in found] == [(item, int(target)) for item in items.split("; ")]


@pytest.mark.parametrize(
    ("text", "title", "depends"),
    [
        ("once the proposal is done book the review", "book the review", (1,)),
        ("book the review, but not until the proposal is in", "book the review", (1,)),
        ("after the proposal, send it to Ines", "after the proposal, send it to Ines", (1,)),
        ("when I get home, water the plants", "when I get home, water the plants", ()),
        ("once the van is back, load the boxes", "once the van is back, load the boxes", ()),
        ("年度总结写完再订会议室", "订会议室", (4,)),
    ],
)
def test_a_condition_that_names_open_work_is_a_dependency(text, title, depends):
    assert [(part.text, part.depends) for part in parts(text)] == [(title, depends)]


def test_a_journey_with_a_day_back_is_time_away_too():
    found = parts("flight to Lisbon on 20 March 07:15, back on the 23rd", "appointment")
    assert [(part.text, part.kind) for part in found] == [("flight to Lisbon", "appointment"), ("Away", "away")]
    assert stretches(found) == "20 07:15.., 20 07:15..22"


@pytest.mark.parametrize("text", ["dentist moved to Friday 8am", "看牙改到周五上午8点"])
def test_an_appointment_that_moved_before_it_was_filed_takes_its_new_time(text):
    found = parts(text, "appointment")
    assert (found[0].text in ("dentist", "看牙"), stretches(found)) == (True, "13 08:00..")
