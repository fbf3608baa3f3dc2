from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given, settings
from hypothesis import strategies as st

from aldus_cli.model import rrules
from aldus_cli.model.recurrence import after_completion, moments, next_day
from aldus_cli.model.repeat_words import beside_date, describe
from aldus_cli.model.times import Conventions, Repeat, Role, with_places
from aldus_cli.store import codec
from aldus_cli.text.dates import read_repeat
from tests.text.dates.helpers import DEFAULTS, NOW, only, short, table

# A sentence, the description of its repeat, and the first occurrence.
SENTENCES = """
bins every Tuesday | every Tuesday | 03-17
bins every Wednesday | every Wednesday | 03-11
pills every morning | every morning | 03-11 08:00
pills every night at 10 | every day at 22:00 | 03-11 22:00
run every weekday at 7:30am | every weekday at 07:30 | 03-12 07:30
gym Mon/Wed/Fri | every Monday, Wednesday and Friday | 03-11
pay every other Friday | every 2 weeks on Friday from 13 Mar 2026 | 03-13
back up weekly | every week from 11 Mar 2026 | 03-11
club on the second Tuesday of every month | every month on the second Tuesday | 04-14
payroll on the last working day of each month | every month on the last weekday | 03-31
sweep monthly on the 1st and 15th | every month on the 1st and 15th | 03-15
audit every 3 months starting June | every 3 months from 1 Jun 2026 | 06-01
renew annually on 1 April | every year on 1 April | 04-01
drops daily for 2 weeks | every day until 24 Mar 2026 | 03-11
class every Monday 10 times | every Monday from 16 Mar 2026, 10 times | 03-16
descale 3 months after I last did | every 3 months after completion | 03-11
每周一三五跑步 | every Monday, Wednesday and Friday | 03-11
每个工作日早上9点站会 | every weekday at 09:00 | 03-12 09:00
每月最后一天对账 | every month on the last day | 03-31
每月第二个周二开会 | every month on the second Tuesday | 04-14
从下周一起每天背单词 | every day from 16 Mar 2026 | 03-16
完成后7天再浇花 | every 7 days after completion | 03-11
"""
# The words, what is shown beside a date, and the first occurrences.
RULES = """
the 1st and 3rd Monday of each month | every month on the first and third Monday | 03-16, 04-06, 04-20
1st and 3rd Mondays at 7pm | every month on the first and third Monday at 19:00 | 03-16 19:00, 04-06 19:00
每月第一个和第三个周一 | every month on the first and third Monday | 03-16, 04-06
first and last working day of every month | every month on the first and last weekday | 03-31, 04-01, 04-30
every 2nd to last Friday of the month | every month on the second to last Friday | 03-20, 04-17, 05-22
the second-to-last day of every month | every month on the second to last day | 03-30, 04-29
2 days before the end of every month | every month on the third to last day | 03-29, 04-28
every Jan, Apr and Oct 15 | every year on the 15th in January, April and October | 04-15, 10-15, 2027-01-15
每年1、4、10月15日 | every year on the 15th in January, April and October | 04-15, 10-15
every Friday the 13th | every month on the 13th if it is a Friday | 03-13, 11-13
every 2 business days | every 2 working days | 03-11, 03-13, 03-17
every 3 working days from 31 March | every 3 working days | 03-31, 04-06, 04-09
every Friday except bank holidays from 27 March | every Friday, except public holidays | 03-27, 04-10
daily except 12 and 14 March | every day, except 12 Mar 2026 and 14 Mar 2026 | 03-11, 03-13, 03-15
daily except 12-20 March | every day, except 12 Mar 2026 to 20 Mar 2026 | 03-11, 03-21
every 2 days except Sunday | every 2 days, except Sunday | 03-11, 03-13, 03-17
every Saturday except March to May | every Saturday, except March, April and May | 06-06
除了周末每天 | every weekday | 03-11, 03-12, 03-13, 03-16
every 2 hours | every 2 hours 08:00–20:00 | 03-11 10:00, 03-11 12:00
hourly 9-11am on weekdays | every weekday, every hour 09:00–11:00 | 03-11 10:00, 03-11 11:00, 03-12 09:00
every 8 hours | every 8 hours | 03-11 10:00, 03-11 18:00, 03-12 02:00
every 36 hours | every 36 hours | 03-11 10:00, 03-12 22:00, 03-14 10:00
3 times a day | 3 times a day | 03-11 14:00, 03-11 20:00, 03-12 08:00
twice daily at 8 and 8 | every day at 08:00 and 20:00 | 03-11 20:00, 03-12 08:00
Monday mornings | every Monday morning | 03-16 08:00
every other Tuesday for the next year | every 2 weeks on Tuesday until 16 Mar 2027 | 03-17, 03-31
Mondays 4x | every Monday, 4 times | 03-16
weekly | every Wednesday | 03-11, 03-18
3x/week | 3 times a week | 03-11
3 times a week on Mon, Wed and Fri | every Monday, Wednesday and Friday | 03-11, 03-13
每周2小时 | 2 hours a week | 03-11
FREQ=MONTHLY;BYDAY=1MO,-1FR | every month on the first Monday and the last Friday | 03-27, 04-06
RRULE:FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO at 9am | RRULE:FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO at 09:00 | 05-11 09:00
"""
BRITISH = Conventions(country="GB")


@pytest.mark.parametrize(("text", "shown", "first"), table(RULES))
def test_what_can_be_said(text: str, shown: str, first: str) -> None:
    mention = read_repeat(text, NOW, BRITISH)
    assert mention and mention.repeat and beside_date(mention.repeat, "en") == shown
    found = (short(datetime.combine(day, at) if at else day) for day, at in moments(mention.repeat, NOW.date()))
    ahead = (one for one in found if one >= short(mention.start))
    assert ", ".join(islice(ahead, first.count(",") + 1)) == first
    for language in ("en", "zh"):
        again = read_repeat(describe(mention.repeat, language), NOW, BRITISH)
        assert again and again.repeat == mention.repeat
    assert codec.repeat(codec.stored(mention.repeat)) == mention.repeat


@pytest.mark.parametrize(
    "text",
    [
        "every 30 February",
        "every day except Monday to Sunday",
        "every June except June",
        "daily until yesterday",
        "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30",
        "FREQ=MONTHLY;BYDAY=MO;BYSETPOS=9",
    ],
)
def test_a_rule_with_no_day_is_impossible(text: str) -> None:
    mention = read_repeat(text, NOW, DEFAULTS)
    assert mention and mention.role is Role.IMPOSSIBLE


@pytest.mark.parametrize(
    "text",
    """FREQ=DAILY;INTERVAL=3;BYDAY=MO,TU FREQ=DAILY;BYMONTH=1,4 FREQ=DAILY;INTERVAL=2;BYMONTHDAY=1,2,3
    FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=SU FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU FREQ=WEEKLY;BYDAY=MO,FR;BYSETPOS=-1
    FREQ=MONTHLY;BYDAY=-2FR,1MO FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1,-2 FREQ=MONTHLY;INTERVAL=2;BYDAY=TU
    FREQ=MONTHLY;BYMONTHDAY=-3,5 FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13 FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1
    FREQ=YEARLY;BYDAY=20MO FREQ=YEARLY;BYYEARDAY=1,100,-1 FREQ=YEARLY;BYMONTH=3,9;BYDAY=2TH FREQ=YEARLY;BYMONTHDAY=5
    FREQ=YEARLY;INTERVAL=4;BYMONTH=11;BYDAY=TU;BYMONTHDAY=2,3,4,5,6,7,8 FREQ=YEARLY;BYMONTH=3,9;BYDAY=TH;BYSETPOS=-1
    FREQ=HOURLY;INTERVAL=5 FREQ=HOURLY;INTERVAL=7;BYDAY=MO,FR FREQ=HOURLY;INTERVAL=2;BYHOUR=9,10,11,12
    FREQ=MINUTELY;INTERVAL=20;BYHOUR=9,16 FREQ=DAILY;BYHOUR=9,18;BYMINUTE=0,30;COUNT=7""".split(),
)
def test_an_rrule_falls_as_dateutil_has_it_and_is_written_back(text: str) -> None:
    start = datetime(2026, 3, 11, 9)
    rule = rrules.read(text, date.fromisoformat, start.time())
    assert rule
    rule = replace(rule, start=start.date(), at=rule.at or start.time())
    expected = list(islice(rrulestr(text, dtstart=start), 30))
    assert [datetime.combine(day, at) for day, at in islice(moments(rule, start.date()), 30)] == expected
    parts = rrules.written(rule, start.date())
    again = ";".join(f"{k}={','.join(map(str, v)) if isinstance(v, list) else v}" for k, v in parts.items())
    assert list(islice(rrulestr(again, dtstart=start), len(expected))) == expected


def series(repeat: Repeat, first: date, length: int) -> list[str]:
    day = next_day(repeat, first)
    return [short(day), *series(repeat, day + timedelta(1), length - 1)] if day and length else []


@pytest.mark.parametrize(("text", "description", "first"), table(SENTENCES))
def test_sentences(text: str, description: str, first: str) -> None:
    mention = only(text)
    assert mention.repeat and (describe(mention.repeat, "en"), short(mention.start)) == (description, first)


def test_the_31st_is_the_last_day_of_a_shorter_month() -> None:
    expected = ["01-31", "02-28", "03-31", "04-30"]
    assert series(Repeat("month", month_days=(31,)), date(2026, 1, 1), 4) == expected
    assert series(Repeat("month", start=date(2026, 1, 31)), date(2026, 1, 1), 4) == expected


def test_a_leap_day_falls_on_the_28th_in_other_years() -> None:
    repeat = Repeat("year", months=(2,), month_days=(29,))
    assert series(repeat, date(2027, 1, 1), 2) == ["2027-02-28", "2028-02-29"]


def test_an_interval_counts_from_the_start() -> None:
    repeat = Repeat("week", 2, (0, 4), start=date(2020, 1, 3))
    assert series(repeat, date(2026, 3, 11), 3) == ["03-16", "03-20", "03-30"]


def test_a_series_ends() -> None:
    assert series(Repeat("day", 2, start=date(2026, 3, 1), count=3), date(2026, 3, 2), 9) == ["03-03", "03-05"]
    assert series(Repeat("day", until=date(2026, 3, 2)), date(2026, 3, 1), 9) == ["03-01", "03-02"]
    assert next_day(Repeat("week", weekdays=(0,)), date.max) is None


def test_after_completion() -> None:
    done = date(2026, 1, 31)
    assert after_completion(Repeat("day", 7, from_completion=True), done) == date(2026, 2, 7)
    assert after_completion(Repeat("month", from_completion=True), done) == date(2026, 2, 28)
    assert after_completion(Repeat("day", 7, from_completion=True, until=date(2026, 2, 6)), done) is None
    assert after_completion(Repeat("week", weekdays=(5,)), done) == date(2026, 2, 7)


def test_the_hour_is_kept_across_a_clock_change() -> None:
    first = only("run every Monday at 7:30", datetime(2026, 3, 27, 12, tzinfo=NOW.tzinfo)).start
    assert str(first) == "2026-03-30 07:30:00+02:00"


def test_descriptions_in_chinese() -> None:
    assert describe(Repeat("week", weekdays=(0, 2), at=time(7, 30)), "zh") == "每周一、周三 07:30"
    assert describe(Repeat("month", 2, month_days=(1, -1), count=3), "zh") == "每2个月1日、最后一天，共3次"
    assert describe(Repeat("day", 7, from_completion=True), "zh") == "完成后每7天"


def _some(items: st.SearchStrategy[int]) -> st.SearchStrategy[tuple[int, ...]]:
    return st.sets(items, min_size=1, max_size=6).map(lambda chosen: tuple(sorted(chosen, key=lambda item: item % 33)))


every, weekdays, months = st.integers(1, 12), _some(st.integers(0, 6)), _some(st.integers(1, 12))
month_days, nth = _some(st.integers(1, 31) | st.just(-1)), st.sampled_from([1, 2, 3, 4, -1, -2])
rules = st.one_of(
    st.builds(Repeat, st.sampled_from(["day", "week", "month", "year"]), every, from_completion=st.booleans()),
    st.builds(Repeat, st.just("week"), every, weekdays),
    st.builds(Repeat, st.just("month"), every, weekdays, nth),
    st.builds(Repeat, st.just("month"), every, month_days=month_days),
    st.builds(Repeat, st.just("year"), every, months=months, month_days=month_days | st.just(())),
    st.builds(Repeat, st.just("year"), every, weekdays, nth, months=months),
    st.builds(
        with_places,
        st.builds(Repeat, st.just("month"), every),
        st.lists(st.tuples(nth, st.tuples(st.integers(0, 6))), min_size=1, max_size=3),
    ),
    st.builds(Repeat, st.just("workday"), st.integers(2, 30), st.just((0, 1, 2, 3, 4))),
    st.builds(Repeat, st.sampled_from(["week", "month"]), every, quota=st.integers(2, 7)),
    st.builds(Repeat, st.sampled_from(["week", "month"]), every, quota_minutes=st.integers(5, 600)),
)
repeats = st.builds(
    replace,
    rules,
    at=st.none() | st.builds(time, st.integers(0, 23), st.integers(0, 59)),
    start=st.dates(date(2020, 1, 1), date(2030, 1, 1)),
    until=st.none() | st.dates(date(2020, 1, 1), date(2090, 1, 1)),
    count=st.none() | st.integers(1, 99),
)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@seeded
@given(repeats, st.sampled_from(["en", "zh"]))
def test_the_description_reads_back(repeat: Repeat, language: str) -> None:
    mention = read_repeat(describe(repeat, language), NOW, DEFAULTS)
    assert mention and mention.repeat == repeat


@seeded
@given(repeats, st.dates(date(2019, 1, 1), date(2035, 1, 1)))
def test_the_next_day_is_the_same_from_wherever_it_is_sought(repeat: Repeat, day: date) -> None:
    if found := next_day(repeat, day):
        assert repeat.start and found >= max(day, repeat.start)
        assert next_day(repeat, found) == next_day(repeat, day + (found - day) // 2) == found
