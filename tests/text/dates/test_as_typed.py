"""Times as people type them in a hurry, and numbers that only look like them."""

import pytest

from aldus_cli.model.repeat_words import beside_date
from aldus_cli.text.dates import find_times, timing_of
from tests.text.dates.helpers import DEFAULTS, NOW, short, table

# The text, its deadline, the start of its window, and its length or repeat.
ROWS = """
thesis by 31 March, 20h | 03-31 | | 1200
call 020 7946 0930 | | |
feed the baby at 2 in the morning | | 03-12 02:00 |
call Ana 16h45 | | 03-11 16:45 |
keys Monday 06h00 | | 03-16 06:00 |
feed it nightly at 8 | | 03-11 20:00 | every day at 20:00
claim for November, tomorrow | | 03-12 |
dentist 2moro 3.15 | | 03-12 15:15 |
remind me 10.50 to ring the vet | | 03-11 10:50 |
12.30 tell reception | | 03-11 12:30 |
2.50 stamps | | |
ping me in 40 to text the driver | | 03-11 10:40 |
sync at 11 today | | 03-11 11:00 |
friday 11-12 demo of the app | | 03-13 11:00 | 60
send the list by the twenty-seventh | 03-27 | |
physio 12/03 at 8am | | 03-12 08:00 |
physio 12/3 at 8am | | 12-03 08:00 |
appeal, deadline's 9 April | 04-09 | |
claim it on Monday no sorry Tuesday | | 03-17 |
fitting Saturday at 10am, make that 11am | | 03-14 11:00 |
post, shouldn't take more than twenty minutes | | | 20
search tomorrow — two hours should do it | | 03-12 | 120
quiz first Thursday of the month | | 04-02 | every month on the first Thursday
pay by the last Friday of the month | 03-27 | |
register mon to fri 8.20 | | 03-12 08:20 | every weekday at 08:20
audit every year by 30 sept | 09-30 | | every year on 30 September
visit every six weeks, next due 27 March | | 03-27 | every 6 weeks on Friday
七日内回复 | 03-18 | |
20日前回复 | 03-20 | |
分析7日留存 | | |
稿子周五交 | 03-13 | |
周四不对周五去退货 | | 03-13 |
约了明天14点的号 | | 03-12 14:00 |
16到20号出差 | | 03-16 |
两周回访一次 | | 03-11 | every 2 weeks on Wednesday
"""


@pytest.mark.parametrize(("text", "deadline", "start", "more"), table(ROWS))
def test_a_time_as_it_is_typed(text, deadline, start, more):
    timing = timing_of(find_times(text, NOW, DEFAULTS), NOW)
    read = beside_date(timing.repeat, "en") if timing.repeat else str(timing.minutes or "")
    assert (short(timing.deadline), short(timing.window_start), read) == (deadline, start, more)
