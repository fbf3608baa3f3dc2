from datetime import timedelta

import pytest

from tests.text.dates.helpers import NOW, only, period, short, table

RANGES = table("""
    2-3pm | 14:00 | 15:00
    2 - 3pm | 14:00 | 15:00
    2–3:30pm | 14:00 | 15:30
    3-4 | 15:00 | 16:00
    9-11am | 09:00 | 11:00
    10-noon | 10:00 | 12:00
    11-1pm | 11:00 | 13:00
    12-2 | 12:00 | 14:00
    4 to 5 | 16:00 | 17:00
    5 till 7pm | 17:00 | 19:00
    14-15:30 | 14:00 | 15:30
""")


@pytest.mark.parametrize("weekday", ["Tuesday", "tue", "on Tuesday", "Tuesday,", "next Tuesday"])
@pytest.mark.parametrize(("hours", "first", "last"), RANGES)
def test_hours_after_a_weekday_are_hours_whatever_its_date(weekday, hours, first, last):
    for week in range(53):
        now = NOW + timedelta(weeks=week)
        day = short((now + timedelta(days=6)).date())
        assert period(only(f"review {weekday} {hours}", now)) == f"{day} {first}..{day} {last}"


@pytest.mark.parametrize(
    ("text", "expected"),
    table("""
        review Friday 13 - 3pm | 03-13 15:00
        review Thursday 12th - 3pm | 03-12 15:00
        review March 12 - 3pm | 03-12 15:00
        review Thursday 12 at 3pm | 03-12 15:00
        fair Thursday 12-14 March | 03-12..03-14
        fair Thursday 12 to Saturday 14 | 03-12..03-14
        fair Monday 16-20 | 03-16..03-20
    """),
)
def test_a_day_of_the_month_after_its_weekday_is_still_a_day(text, expected):
    assert period(only(text)) == expected


@pytest.mark.parametrize(("text", "due"), [("before Thursday", "03-12"), ("before 25/4", "04-25")])
def test_before_a_day_is_due_on_that_day(text, due):
    assert short(only(f"renew the permit {text}").due) == due
