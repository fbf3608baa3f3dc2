from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import pytest

from aldus_cli.model.alarms import Alarm
from aldus_cli.model.times import Conventions
from aldus_cli.text.dates.alarms import read_alarm

ZONE = ZoneInfo("Europe/Berlin")
NOW = datetime(2026, 3, 11, 10, tzinfo=ZONE)
FRIDAY = date(2026, 3, 13)


def at(day, hour, minute=0):
    return datetime(2026, 3, day, hour, minute, tzinfo=ZONE)


PHRASES = {
    Alarm(at=FRIDAY): ["on Friday", "friday", "周五"],
    Alarm(at=at(13, 9)): ["friday 9am", "周五早上9点"],
    Alarm(at=at(11, 10, 10)): ["in 10 minutes", "10分钟后"],
    Alarm(days=1): ["the day before", "Day before", "1 day ahead", "the previous day", "提前一天", "前一天", "一天前"],
    Alarm(days=14): ["two weeks in advance", "a fortnight before", "提前两周提醒我"],
    Alarm(months=1): ["a month before", "提前一个月"],
    Alarm(minutes=120): ["2h before", "remind me two hours earlier", "提前两小时", "提前2个小时"],
    Alarm(minutes=30): ["half an hour beforehand", "30 before", "30 min prior", "提前半小时", "开始前30分钟"],
    Alarm(minutes=1560): ["1 day 2 hours before"],
    Alarm(minutes=0): ["on time", "at the start", "准时"],
    Alarm(days=7, clock=time(9)): ["a week before at 9", "9am a week before", "提前一周早上9点"],
    Alarm(days=1, clock=time(18)): ["the night before", "the evening before", "前一天晚上", "前一晚"],
    Alarm(days=1, clock=time(20)): ["the night before at 8", "the day before, 8pm", "前一天晚上8点"],
    Alarm(days=2, clock=time(6)): ["2 days before at 6am"],
    Alarm(): ["on the day", "当天"],
    Alarm(clock=time(8)): ["the morning of", "8am on the day", "on the day at 8", "当天早上8点"],
}


@pytest.mark.parametrize(("alarm", "phrases"), PHRASES.items())
def test_each_phrase_reads_as_its_alarm_and_so_does_the_written_form(alarm, phrases):
    phrases = [*phrases, alarm.written(ZONE)]
    assert {text: read_alarm(text, NOW, Conventions()) for text in phrases} == dict.fromkeys(phrases, alarm)


@pytest.mark.parametrize("text", ["", "before", "banana before", "2h before at 9", "30 February", "every day", "提前"])
def test_what_is_no_reminder_is_not_read(text):
    assert read_alarm(text, NOW, Conventions()) is None


def test_a_clock_time_alone_is_on_the_commitments_day_unless_that_is_too_late():
    assert read_alarm("9am", NOW, Conventions(), at(13, 15)) == Alarm(clock=time(9))
    assert read_alarm("5pm", NOW, Conventions(), at(13, 15)) == Alarm(at=at(11, 17))


def test_hours_are_elapsed_and_days_are_on_the_calendar_across_a_clock_change():
    assert Alarm(minutes=24 * 60).when(at(29, 12), ZONE) == at(28, 11)
    assert Alarm(days=1, clock=time(12)).when(at(29, 12), ZONE) == at(28, 12)
    assert Alarm(months=1).when(date(2026, 3, 31), ZONE) == date(2026, 2, 28)
