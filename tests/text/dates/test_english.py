from datetime import datetime

import pytest

from aldus_cli.model.times import Conventions, Role
from aldus_cli.text.dates import find_times
from tests.text.dates.helpers import DEFAULTS, NOW, only, period, short, table, title

WINDOWS = """
oil the hinges today | 03-11
return the drill tmrw | 03-12
collect it the day after tomorrow | 03-13
swim on Friday | 03-13
swim on Wednesday | 03-18
swim this Wednesday | 03-11
swim next Friday | 03-20
swim Friday next week | 03-20
swim a week on Friday | 03-20
swim the Friday after next | 03-27
bbq sat | 03-14
vote on the 9th | 04-09
vote on the twenty-second of June | 06-22
vote Oct. 2 | 10-02
vote 5 March | 2027-03-05
vote on 29 Feb | 2028-02-29
vote on 2026-07-04 | 07-04
vote on 7/4 | 07-04
vote on 23/9/26 | 09-23
vote on Friday the 13th | 03-13
vote on the 20th of next month | 04-20
vote on the first Friday of July | 07-03
vote on the last working day of May | 05-29
vote in a fortnight | 03-25
vote in 3 business days | 03-16
vote 2 days before the 20th | 03-18
vote in 2 days and 1 week | 03-20
vote two Sundays from now | 03-22
vote at the end of next week | 03-20
paint next week | 03-16..03-22
paint nxt wk | 03-16..03-22
paint the week after next | 03-23..03-29
paint w/c 16 March | 03-16..03-22
paint in week 23 | 06-01..06-07
paint over the weekend | 03-14..03-15
paint next weekend | 03-21..03-22
paint next month | 04-01..04-30
paint in May | 05-01..05-31
paint mid-April | 04-11..04-20
paint early next week | 03-16..03-17
paint in Q4 | 10-01..12-31
paint in the summer | 06-01..08-31
paint in the second week of May | 05-11..05-17
paint later this week | 03-12..03-15
paint in the next 3 days | 03-12..03-14
away 4-9 June | 06-04..06-09
away from Dec 28 to Jan 3 | 12-28..2027-01-03
away Mon-Fri | 03-16..03-20
away from May to October 2027 | 2027-05-01..2027-10-31
away for 3 days from next Monday | 03-16..03-18
ring at 3 | 03-11 15:00
ring at 11 | 03-11 11:00
ring at 8 | 03-11 20:00
ring at 9am | 03-12 09:00
ring tomorrow at 8 | 03-12 08:00
dinner Friday at 8 | 03-13 20:00
wake me at 6 | 03-12 06:00
ring at 1400 | 03-11 14:00
dentist 7.30 tmrw | 03-12 07:30
review thurs 9 | 03-12 09:00
ring at quarter to five | 03-11 16:45
ring half past eight tomorrow evening | 03-12 20:30
ring tonight at 1 | 03-12 01:00
ring Friday midnight | 03-14 00:00
ring in an hour and a half | 03-11 11:30
ring at 9am ET tomorrow | 03-12 14:00
ring at 2026-04-01T12:00Z | 04-01 14:00
ring tomorrow morning | 03-12 08:00..03-12 12:00
ring in the morning | 03-12 08:00..03-12 12:00
ring thurs pm | 03-12 12:00..03-12 18:00
workshop Friday 11-1pm | 03-13 11:00..03-13 13:00
"""
DEADLINES = """
deck to Ife by tue | deck to Ife | 03-17
deck to Ife eod | deck to Ife | 03-11
reply by cob fri | reply | 03-13
invoices eow | invoices | 03-13
close the books by EOM | close the books | 03-31
proofs 4pm latest | proofs | 03-11 16:00
rent is due on the 7th | rent | 04-07
reply within 10 working days | reply | 03-25
essay no later than May 5 | essay | 05-05
essay (due: Friday) | essay | 03-13
essay by next week | essay | 03-22
essay before June | essay | 05-31
essay tomorrow before noon | essay | 03-12 12:00
essay by the end of Q2 | essay | 06-30
visa expires June 1 | visa expires | 06-01
"""
DURATIONS = """
tidy the shed, should take 2 hours | 120
tidy the shed (45m) | 45
walk for an hour | 60
read the spec ~1.5h | 90
read the spec 1h30 | 90
45 min call with Ife | 45
the port takes about 2 days | 960
"""
SUBJECTS = """
sort last year's receipts
type up Friday's notes
pay the March invoice
finish Q3 report
buy Christmas presents
ask Ife about Friday
prepare for the 3pm meeting
the boiler broke yesterday
it stopped 2 hours ago
"""
NOT_TIMES = """
Watch 28 Weeks Later
write to Mrs. May
trim rows[2:15] first
send $300 to the roofer
upgrade to Ruby 3.4
bump to 3.11.10
meet in room 315
buy 10m cable
add 1/2 cup of sugar
1:1 with Ife
a 16:9 monitor
read John 3:16
read pages 10-20
see https://example.org/2026/03/12/today
open report-2026-03-11.pdf
edit friday.txt
we may ship
one may wonder
I sat on it
sit in the sun
march to the park
thank April
look at 3 options
meet at 10 Downing Street
raise the limit by 5
tiles for the 3rd floor
the second draft
phone 555-1234
Fix the 2h timeout bug
cache for 5 minutes
write weekly report
Watch Saturday Night Live
Watch The Day After Tomorrow
read "See You Next Tuesday Then"
use an 8pt grid
good morning team
"""


@pytest.mark.parametrize(("text", "expected"), table(WINDOWS))
def test_windows(text: str, expected: str) -> None:
    mention = only(text)
    assert (mention.role, period(mention)) == (Role.WINDOW, expected)


@pytest.mark.parametrize(("text", "left", "due"), table(DEADLINES))
def test_deadlines_take_their_tying_words(text: str, left: str, due: str) -> None:
    mention = only(text)
    assert (mention.role, title(text), short(mention.due)) == (Role.DEADLINE, left, due)


@pytest.mark.parametrize(("text", "minutes"), table(DURATIONS))
def test_durations(text: str, minutes: str) -> None:
    mention = only(text)
    assert (mention.role, mention.minutes, mention.start) == (Role.DURATION, int(minutes), None)


@pytest.mark.parametrize(("text",), table(SUBJECTS))
def test_a_time_in_the_subject_dates_nothing(text: str) -> None:
    assert only(text).role is Role.SUBJECT


@pytest.mark.parametrize(("text",), table(NOT_TIMES))
def test_look_alikes(text: str) -> None:
    assert find_times(text, NOW, DEFAULTS) == []


@pytest.mark.parametrize("text", ["party on Feb 30", "due 31 April", "by 2/30", "on 2026-02-29"])
def test_impossible_dates(text: str) -> None:
    mention = only(text)
    assert (mention.role, mention.start) == (Role.IMPOSSIBLE, None)


def test_text_is_the_expression_without_its_ties() -> None:
    assert only("essay due by Friday 3pm").text == "Friday 3pm"


def test_a_particle_stays_with_its_verb() -> None:
    assert [title("check in tomorrow"), title("stop by Friday")] == ["check in", "stop by"]


@pytest.mark.parametrize(("hour", "in_doubt"), [(0, True), (4, True), (5, False), (23, False)])
def test_tomorrow_is_in_doubt_in_the_small_hours(hour: int, in_doubt: bool) -> None:
    mention = only("post it tomorrow", NOW.replace(hour=hour, minute=59))
    assert (period(mention), mention.day_in_doubt) == ("03-12", in_doubt)


def test_conventions() -> None:
    assert period(only("on 4/5", conventions=Conventions(date_order="dmy"))) == "05-04"
    assert period(only("next week", conventions=Conventions(week_start=6))) == "03-15..03-21"
    assert period(only("eow", conventions=Conventions(workdays=frozenset(range(4))))) == "03-12"
    assert period(only("in the summer", conventions=Conventions(country="AU"))) == "12-01..2027-02-28"


def test_across_a_clock_change() -> None:
    eve = datetime(2026, 3, 28, 12, 0, tzinfo=NOW.tzinfo)
    assert str(only("tomorrow at noon", eve).start) == "2026-03-29 12:00:00+02:00"
    assert str(only("in 24 hours", eve).start) == "2026-03-29 13:00:00+02:00"
    assert str(only("tomorrow at 2:30am", eve).start) == "2026-03-29 03:30:00+02:00"
