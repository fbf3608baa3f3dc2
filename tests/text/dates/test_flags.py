import pytest

from aldus_cli.model.times import Repeat
from aldus_cli.text.dates import read_minutes, read_repeat, read_when
from tests.text.dates.helpers import DEFAULTS, NOW, period, table

VALUES = """
fri 3pm | 03-13 15:00
by friday | 03-13
next week | 03-16..03-22
last week | 03-02..03-08
yesterday | 03-10
may | 05-01..05-31
sat | 03-14
15 | 03-15
now | 03-11 10:00
+3d | 03-14
-2w | 02-25
3d | 03-14
2027 | 2027-01-01..2027-12-31
2026-04 | 04-01..04-30
2026-03-20 | 03-20
2026-03-20 14:30 | 03-20 14:30
2026-03-20T14:30:00+00:00 | 03-20 15:30
2026-03-20..2026-03-25 | 03-20..03-25
2026-03-20..2026-03-20 | 03-20..03-20
2026-03-20T09:00..2026-03-20T11:00 | 03-20 09:00..03-20 11:00
yesterday..fri | 03-10..03-13
9am..11am | 03-12 09:00..03-12 11:00
tomorrow..fri 3pm | 03-12..03-13 15:00
下周三 | 03-18
明天..周五 | 03-12..03-13
"""


@pytest.mark.parametrize(("text", "expected"), table(VALUES))
def test_a_whole_value_is_read(text: str, expected: str) -> None:
    mention = read_when(text, NOW, DEFAULTS)
    assert mention and period(mention) == expected


@pytest.mark.parametrize(
    "text", ["", "soonish", "friday or else", "99", "2026-03-25..2026-03-20", "every day", "明天吧"]
)
def test_anything_else_is_refused(text: str) -> None:
    assert read_when(text, NOW, DEFAULTS) is None


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("90", 90), ("1h30", 90), ("1:30", 90), ("2 hours", 120), ("1.5h", 90), ("half an hour", 30), ("半小时", 30)],
)
def test_minutes(text: str, minutes: int) -> None:
    assert read_minutes(text) == minutes


@pytest.mark.parametrize("text", ["", "0", "-5", "soon", "friday", "9" * 50])
def test_what_is_no_length(text: str) -> None:
    assert read_minutes(text) is None


@pytest.mark.parametrize("text", ["every mon and thu", "mon, thu", "Mondays and Thursdays", "每周一和周四"])
def test_a_repeat_may_leave_out_every(text: str) -> None:
    mention = read_repeat(text, NOW, DEFAULTS)
    assert mention and mention.repeat == Repeat("week", weekdays=(0, 3))


def test_a_day_is_no_repeat() -> None:
    assert read_repeat("tomorrow", NOW, DEFAULTS) is None
