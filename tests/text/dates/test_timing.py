from datetime import time

import pytest

from aldus_cli.model.times import Repeat
from aldus_cli.text.dates import Timing, find_times, timing_of
from tests.text.dates.helpers import DEFAULTS, NOW, short, table

# The text, its deadline, and where its window starts and ends.
CLAUSES = """
ring Ife on Friday | | 03-13 | 03-13
ring Ife at 3 | | 03-11 15:00 |
tomorrow ring Ife at 3 | | 03-12 15:00 |
tomorrow ring Ife at 8 | | 03-12 08:00 |
tomorrow evening ring Ife at 8 | | 03-12 20:00 |
next week ring Ife on Friday | | 03-20 | 03-20
on Friday send the form by 3pm | 03-13 15:00 | |
at 3 work on the deck due Friday | 03-13 | 03-11 15:00 |
start the essay tomorrow, due next week | 03-22 | 03-12 | 03-12
after Friday ring Ife | | 03-14 |
from June work part time | | 06-01 |
don't post it until Monday | | 03-16 |
book leave for June by Friday | 03-13 | |
file Friday's notes | | |
明天给妈妈打电话，下午三点 | | 03-12 15:00 |
"""


def timing(text: str) -> Timing:
    return timing_of(find_times(text, NOW, DEFAULTS), NOW)


@pytest.mark.parametrize(("text", "deadline", "start", "end"), table(CLAUSES))
def test_a_clause_is_joined(text: str, deadline: str, start: str, end: str) -> None:
    joined = timing(text)
    assert [short(joined.deadline), short(joined.window_start), short(joined.window_end)] == [deadline, start, end]


def test_a_range_of_hours_says_how_long_and_a_part_of_the_day_does_not() -> None:
    assert [timing(text).minutes for text in ("class 2-4pm", "class this afternoon", "class 2-4pm (30m)")] == [
        120,
        None,
        30,
    ]


def test_a_repeat_takes_the_hour_that_stands_apart() -> None:
    joined = timing("every Tuesday ring Ife at 3")
    assert (joined.repeat, short(joined.window_start)) == (Repeat("week", weekdays=(1,), at=time(15)), "03-17 15:00")


def test_a_repeat_takes_the_start_that_stands_apart() -> None:
    assert short(timing("starting Monday, stretch every day").window_start) == "03-16"


def test_a_repeat_may_be_a_deadline() -> None:
    joined = timing("pay rent by the 1st of every month")
    assert (short(joined.deadline), joined.window_start, joined.repeat) == (
        "04-01",
        None,
        Repeat("month", month_days=(1,)),
    )


def test_doubts_are_passed_on() -> None:
    night = NOW.replace(hour=2)
    assert timing_of(find_times("tomorrow ring Ife at 3", night, DEFAULTS), night).day_in_doubt
    assert timing("party on Feb 30") == Timing(impossible=True)
