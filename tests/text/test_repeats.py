from dataclasses import replace
from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aldus_cli.model.recurrence import after_completion, describe, next_day
from aldus_cli.model.times import Repeat
from aldus_cli.text.dates import read_repeat
from tests.text.dates.helpers import DEFAULTS, NOW, only, short, table

# A sentence, the description of its repeat, and the first occurrence.
SENTENCES = """
bins every Tuesday | every Tuesday | 03-17
bins every Wednesday | every Wednesday | 03-11
pills every morning | every day | 03-11
pills every night at 10 | every day at 22:00 | 03-11 22:00
run every weekday at 7:30am | every weekday at 07:30 | 03-12 07:30
gym Mon/Wed/Fri | every Monday, Wednesday and Friday | 03-11
pay every other Friday | every 2 weeks on Friday from 2026-03-13 | 03-13
back up weekly | every week from 2026-03-11 | 03-11
club on the second Tuesday of every month | every month on the second Tuesday | 04-14
payroll on the last working day of each month | every month on the last weekday | 03-31
sweep monthly on the 1st and 15th | every month on the 1st and 15th | 03-15
audit every 3 months starting June | every 3 months from 2026-06-01 | 06-01
renew annually on 1 April | every year on 1 April | 04-01
drops daily for 2 weeks | every day until 2026-03-24 | 03-11
class every Monday 10 times | every Monday from 2026-03-16, 10 times | 03-16
descale 3 months after I last did | every 3 months after completion | 03-11
每周一三五跑步 | every Monday, Wednesday and Friday | 03-11
每个工作日早上9点站会 | every weekday at 09:00 | 03-12 09:00
每月最后一天对账 | every month on the last day | 03-31
每月第二个周二开会 | every month on the second Tuesday | 04-14
从下周一起每天背单词 | every day from 2026-03-16 | 03-16
完成后7天再浇花 | every 7 days after completion | 03-11
"""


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
@given(repeats)
def test_the_english_description_reads_back(repeat: Repeat) -> None:
    mention = read_repeat(describe(repeat, "en"), NOW, DEFAULTS)
    assert mention and mention.repeat == repeat


@seeded
@given(repeats, st.dates(date(2019, 1, 1), date(2035, 1, 1)))
def test_the_next_day_is_the_same_from_wherever_it_is_sought(repeat: Repeat, day: date) -> None:
    if found := next_day(repeat, day):
        assert repeat.start and found >= max(day, repeat.start)
        assert next_day(repeat, found) == next_day(repeat, day + (found - day) // 2) == found
