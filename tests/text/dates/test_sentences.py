"""Whole sentences: what is left for the title, and the times that the work gets."""

from datetime import datetime

import pytest

from aldus_cli.model.repeat_words import describe
from aldus_cli.model.times import Role
from aldus_cli.text.dates import Timing, find_times, read_repeat, timing_of
from tests.text.dates.helpers import DEFAULTS, NOW, only, period, short, table

# The text, and its window.
TWO_CLAUSES = """
finish the deck Thursday and rehearse over the weekend | 03-12..03-12
Thursday finish the deck and rehearse over the weekend | 03-12..03-12
write the brief Thursday and send it next week | 03-12..03-12
draft it Friday then polish next week | 03-13..03-13
call mum tomorrow and book the dentist at 3 | 03-12..03-12
pay rent Friday and water plants every day | 03-13..03-13
周四做完幻灯片然后下周排练 | 03-12..03-12
next week call Sam and email Jo on Friday | 03-20..03-20
remind me tomorrow to call mum and book the dentist at 3 | 03-12 15:00..
lunch Friday with Sam and Mark at 1 | 03-13 13:00..
"""
NOT_TIMES = """
upgrade postgres from 14 to 16
upgrade node from 18 to 20
change font from 10 to 12
set thermostat at 20
keep the fridge at 4
pick a number between 1 and 10
look at 2 or 3 options
pause the video at 25:00
指数涨了25点
deliver to 12 August Lane
meet at 12 august lane
visit 14 March Close
email Wednesday Addams
给周一鸣打电话
去3号楼开会
visit gran every Easter
ask for 2 days a week at home
negotiate 20 hours a week with Acme
cut meetings down to 3 times a week
"""
# The text, what is left of it, its window, and the minutes of work.
WINDOWS = """
do problems 10-12 tonight | do problems 10-12 | 03-11 18:00..03-11 23:59 |
mark essays 1-10 tomorrow | mark essays 1-10 | 03-12..03-12 |
migrate ubuntu from 20 to 22 tomorrow | migrate ubuntu from 20 to 22 | 03-12..03-12 |
set thermostat tomorrow at 20 | set thermostat at 20 | 03-12..03-12 |
put the heating on at 6 | put the heating on | 03-11 18:00.. |
pick up kids at 16 | pick up kids | 03-11 16:00.. |
meeting from 14 to 16 | meeting | 03-11 14:00..03-11 16:00 | 120
submit between 2 and 4 tomorrow | submit | 03-12 14:00..03-12 16:00 |
ring sometime 2-4pm | ring | 03-11 14:00..03-11 16:00 |
明天2点到4点之间提交 | 提交 | 03-12 14:00..03-12 16:00 |
call Alex either Thursday or Friday | call Alex | 03-12..03-13 |
call Alex Mon, Tue or Wed | call Alex | 03-16..03-18 |
call Alex Tue or Wed next week | call Alex | 03-17..03-18 |
call Alex at 11 or 12 | call Alex | 03-11 11:00..03-11 12:00 |
11点或12点打电话 | 打电话 | 03-11 11:00..03-11 12:00 |
call Alex Thursday or Friday at 3 | call Alex at 3 | 03-12..03-13 |
paint Saturday and Sunday | paint | 03-14..03-15 |
feed cat tomorrow at 7am and 6pm | feed cat at 7am and 6pm | 03-12..03-12 |
yoga Tue 6pm and Thu 7pm | yoga and Thu 7pm | 03-17 18:00.. |
Parents evening Thursday | Parents evening | 03-12..03-12 |
date night Friday | date night | 03-13..03-13 |
movie night on Saturday | movie night | 03-14..03-14 |
coffee morning tue | coffee morning | 03-17..03-17 |
quiz night Thursday at 8 | quiz night | 03-12 20:00.. |
run morning tue | run | 03-17 08:00..03-17 12:00 |
meet Jo for lunch on Friday | meet Jo for lunch | 03-13..03-13 |
leave for the conference on Monday | leave for the conference | 03-16..03-16 |
before I forget call Sam tomorrow | before I forget call Sam | 03-12..03-12 |
set a reminder for my trip tomorrow at 5pm | set a reminder for my trip | 03-12 17:00.. |
parents evening thurs 4.30-7 | parents evening | 03-12 16:30..03-12 19:00 | 150
safety update 4 May 9-12 | safety update | 05-04 09:00..05-04 12:00 | 180
meet Friday 2nd floor | meet 2nd floor | 03-13..03-13 |
meeting Tuesday the 14th | meeting | 04-14..04-14 |
view 3 June Road on Friday | view 3 June Road | 03-13..03-13 |
12 August drive to Leeds | drive to Leeds | 08-12..08-12 |
Friday Road trip | Road trip | 03-13..03-13 |
周五3号楼开会 | 3号楼开会 | 03-13..03-13 |
周一和周一鸣开会 | 和周一鸣开会 | 03-16..03-16 |
"""
REPEATS = """
yoga Tue and Thu 6pm | yoga | every Tuesday and Thursday at 18:00 from 12 Mar 2026, 2 times
take out trash mon and thu | take out trash | every Monday and Thursday from 12 Mar 2026, 2 times
swim Tue and Thu next week | swim | every Tuesday and Thursday from 17 Mar 2026, 2 times
swim next Tue and Thu | swim | every Tuesday and Thursday from 17 Mar 2026, 2 times
gym mon wed fri | gym | every Monday, Wednesday and Friday from 13 Mar 2026, 3 times
market Sat and Sun 10am | market | every Saturday and Sunday at 10:00 from 14 Mar 2026, 2 times
physio on the 16th and 18th | physio | every Monday and Wednesday from 16 Mar 2026, 2 times
周二和周四下午6点瑜伽 | 瑜伽 | every Tuesday and Thursday at 18:00 from 12 Mar 2026, 2 times
take pills at 8am and 8pm daily | take pills | every day at 08:00 and 20:00
pills every day at 8am, 2pm and 8pm | pills | every day at 08:00, 14:00 and 20:00
每天早上8点和晚上8点吃药 | 吃药 | every day at 08:00 and 20:00
take antibiotics 3 times a day for 7 days | take antibiotics | 3 times a day from 11 Mar 2026 at 14:00, 21 times
ibuprofen every 6 hours for 3 days | ibuprofen | every 6 hours from 10:00 from 11 Mar 2026, 12 times
brush teeth twice a day | brush teeth | twice a day
run 4 times a week | run | 4 times a week
walk dog every morning and evening | walk dog | every day at 08:00 and 20:00
walk every day at 11 or 12 | walk | every day 11:00–12:00
class every Tuesday 2-4pm | class | every Tuesday 14:00–16:00
send timesheet every Friday by 4pm starting next week | send timesheet | every Friday at 16:00 from 20 Mar 2026
every day water the plants except in August | water the plants | every day, except August
every day call everyone except Tom | call everyone except Tom | every day
every morning take pills at 7 | take pills | every day at 07:00
每周跑步三次 | 跑步 | 3 times a week
每天吃三次药 | 吃药 | 3 times a day
每周五下班前交周报 | 交周报 | every Friday
games night every Friday | games night | every Friday
"""
DEADLINES = """
cancel Netflix before it renews on the 18th | 03-18
read the brief before the meeting on Monday | 03-16
prepare slides for the board meeting on Monday | 03-16
buy a cake for Mia's party on Saturday | 03-14
get cash before we leave tomorrow at 9 | 03-12 09:00
renew passport before the trip in June | 05-31
周一开会前准备材料 | 03-16
start Monday and finish by Friday | 03-20
"""
IMPOSSIBLE = """
meeting Friday March 14
meeting March 14, Friday
meeting Mon 17 March at 3pm
meeting Friday the 14th
meeting Fri 3/14
3月14日周五开会
call Sam at 25:00
call Sam tomorrow at 9:75
call Sam at 15am
明天25点开会
"""
# The hour on Friday 13 March, the text, and its deadline.
ON_A_FRIDAY = """
9 | report by Friday | 03-13
9 | report due Friday | 03-13
9 | report eod Friday | 03-13
9 | report by Friday 3pm | 03-13 15:00
9 | 周五之前交报告 | 03-13
9 | report by Friday 8am | 03-20 08:00
9 | report by next Friday | 03-20
9 | report before Friday | 03-20
9 | away until Friday | 03-20
19 | report by Friday | 03-20
19 | report by Friday night | 03-13 23:59
"""


def timing(text: str, now: datetime = NOW) -> Timing:
    return timing_of(find_times(text, now, DEFAULTS), now)


def window(text: str) -> str:
    return f"{short(timing(text).window_start)}..{short(timing(text).window_end)}"


def left(text: str) -> str:
    for mention in reversed(find_times(text, NOW, DEFAULTS)):
        if mention.role is not Role.SUBJECT:
            text = text[: mention.span[0]] + text[mention.span[1] :]
    return " ".join(text.split())


@pytest.mark.parametrize(("text", "expected"), table(TWO_CLAUSES))
def test_only_a_leading_time_reaches_past_another_verb(text: str, expected: str) -> None:
    assert (window(text), timing(text).repeat) == (expected, None)


def test_each_clause_keeps_its_own_time() -> None:
    mentions = find_times("finish the deck Thursday and rehearse over the weekend", NOW, DEFAULTS)
    assert [period(mention) for mention in mentions] == ["03-12", "03-14..03-15"]


@pytest.mark.parametrize(("text",), table(NOT_TIMES))
def test_what_is_no_time_or_cannot_be_held_is_not_read(text: str) -> None:
    assert find_times(text, NOW, DEFAULTS) == []


@pytest.mark.parametrize(("text", "title", "expected", "minutes"), table(WINDOWS))
def test_windows(text: str, title: str, expected: str, minutes: str) -> None:
    assert (left(text), window(text), str(timing(text).minutes or "")) == (title, expected, minutes)


@pytest.mark.parametrize(("text", "title", "description"), table(REPEATS))
def test_a_repeat_takes_its_words_from_the_title(text: str, title: str, description: str) -> None:
    repeat = timing(text).repeat
    assert repeat and (left(text), describe(repeat, "en")) == (title, description)


@pytest.mark.parametrize(
    "text", ["every minute", "9 times a week", "every Easter", "FREQ=SECONDLY", "FREQ=DAILY;BYDAY=XX"]
)
def test_a_flag_refuses_what_a_repeat_cannot_hold(text: str) -> None:
    assert read_repeat(text, NOW, DEFAULTS) is None


@pytest.mark.parametrize(("text", "due"), table(DEADLINES))
def test_work_for_an_event_is_due_by_it(text: str, due: str) -> None:
    assert short(timing(text).deadline) == due


@pytest.mark.parametrize(("text",), table(IMPOSSIBLE))
def test_slips_are_impossible(text: str) -> None:
    assert timing(text).impossible


def test_a_weekday_may_show_that_a_date_has_just_gone() -> None:
    mention = only("met on Monday March 9")
    assert (mention.role, period(mention)) == (Role.SUBJECT, "03-09")


@pytest.mark.parametrize(("hour", "text", "due"), table(ON_A_FRIDAY))
def test_a_deadline_on_this_weekday_is_today_while_there_is_time(hour: str, text: str, due: str) -> None:
    assert short(timing(text, NOW.replace(day=13, hour=int(hour))).deadline) == due
