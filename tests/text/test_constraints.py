from itertools import pairwise

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from aldus_cli.model.times import Conventions
from aldus_cli.text import activities
from aldus_cli.text.constraints import Constraint, applies, read_constraint

# The text, then hard or soft, avoid or inside, the weekdays, the hours and the activities.
READINGS = """
I never work before 11am | hard avoid | | 0-11 |
no calls on Mondays | hard avoid | 0 | 0-24 | calls
I write best in the morning | soft inside | | 6-12 | writing
I only do admin on Fridays | hard inside | 4 | 0-24 | admin
I stop work at 4 | hard avoid | | 16-24 |
no meetings between 12 and 1 | hard avoid | | 12-13 | meetings
I'd rather not do email before lunch | soft avoid | | 0-12 | email
I don't work Fridays | hard avoid | 4 | 0-24 |
I pick up the kids at 3 every day | soft avoid | | 15-16 |
No calls before 10, I need the time to think | hard avoid | | 0-10 | calls
No meetings on Fridays because my son is home | hard avoid | 4 | 0-24 | meetings
On Mondays, no calls | hard avoid | 0 | 0-24 | calls
I never work before 9 or after 6 | hard avoid | | 0-9 18-24 |
no work between 10pm and 7am | hard avoid | | 0-7 22-24 |
I never work after 10:30pm | hard avoid | | 22.5-24 |
I never work after 1am | hard avoid | | 1-6 |
I never work after 5am | hard avoid | | 5-6 |
I work until 2am | hard inside | | 0-2 6-24 |
I can't work on Fridays | hard avoid | 4 | 0-24 |
I can't work on Friday afternoons | hard avoid | 4 | 12-18 |
I never work on a Friday | hard avoid | 4 | 0-24 |
I don't do email after 8 | hard avoid | | 20-24 | email
I only take calls after 10 | hard inside | | 10-24 | calls
No meetings except on Tuesdays | hard inside | 1 | 0-24 | meetings
No calls before 10 except on Fridays | hard avoid | 012356 | 0-10 | calls
No calls or meetings on Monday mornings | hard avoid | 0 | 0-12 | calls,meetings
No emails outside 9-5 | hard avoid | | 0-9 17-24 | email
I work 9 to 5 | hard inside | | 9-17 |
I work Monday to Thursday | hard inside | 0123 | 0-24 |
I start at 10 and finish at 6 | hard avoid | | 0-10 18-24 |
Keep Fridays meeting-free | hard avoid | 4 | 0-24 | meetings
I try not to work on weekends | soft avoid | 56 | 0-24 |
I'm not a morning person | soft avoid | | 0-12 |
I'm a night owl | soft inside | | 20-24 |
I have therapy on Tuesdays from 4 to 5 | soft avoid | 1 | 16-17 |
Don't call Sam before 10 | hard avoid | | 0-10 | calls sam
never run migrations on a friday | hard avoid | 4 | 0-24 | migration
我上午11点前从不工作 | hard avoid | | 0-11 |
周一不打电话 | hard avoid | 0 | 0-24 | calls
週一不開會 | hard avoid | 0 | 0-24 | meetings
我早上写作效率最高 | soft inside | | 6-12 | writing
我只在周五处理杂事 | hard inside | 4 | 0-24 | admin
我四点下班 | hard avoid | | 16-24 |
中午12点到1点不安排会议 | hard avoid | | 12-13 | meetings
午饭前尽量不回邮件 | soft avoid | | 0-12 | email
我每天三点接孩子 | soft avoid | | 15-16 |
周一到周五晚上不加班 | hard avoid | 01234 | 18-24 |
周日不工作，谁找都不行 | hard avoid | 6 | 0-24 |
""".strip().splitlines()
NO_CONSTRAINT = """I was born on a Monday|the shop closes at 5|Sam never works Fridays|My wife never works Fridays|\
no coffee after 2pm|I work from home on Fridays|No meetings tomorrow morning|I hate Mondays|\
I don't mind calls on Mondays|I never work more than 8 hours|I limit myself to two beers|Rent is due on Fridays|\
I used to work nights|I don't work Fridays in August|I like tea|timesheets must be in by noon every Friday||\
I can't work on Friday|I'm not working Friday|no calls tomorrow|no calls this Monday|我周五不能工作|\
我是周一出生的|商店五点关门|小王周五从不上班|下午两点以后不喝咖啡|明天上午不开会""".split("|")
PIECES = """I|never|no|only|work|calls|stop|start|at|before|after|until|between|and|or|to|-|except|outside|,|.|0|7|12|\
24:00|29:99|11pm|12am|half past|noon|midnight|lunch|Monday|weekends|morning|night|pick up|@|^|我|不|开会|周一|到|点|半|\
二十四|十|前|后|晚上|半夜|过了|，|🎉|\x00|İ|٣""".split("|")
TEXTS = st.builds(str.join, st.sampled_from([" ", ""]), st.lists(st.sampled_from(PIECES), max_size=9)) | st.text()


def read(text: str) -> Constraint:
    found = read_constraint(text, Conventions())
    assert found
    return found


@pytest.mark.parametrize("line", READINGS)
def test_reading(line: str) -> None:
    text, stance, days, hours, activity = (field.strip() for field in line.split("|"))
    spans = tuple((int(float(a) * 60), int(float(b) * 60)) for a, b in (span.split("-") for span in hours.split()))
    kinds = frozenset(filter(None, activity.split(",")))
    assert read(text)[:5] == ("hard" in stance, "avoid" in stance, frozenset(map(int, days)), spans, kinds)


@pytest.mark.parametrize("text", NO_CONSTRAINT)
def test_other_memories_constrain_nothing(text: str) -> None:
    assert read_constraint(text, Conventions()) is None


def test_the_weekend_is_the_users_own() -> None:
    found = read_constraint("I never work weekends", Conventions(workdays=frozenset({6, 0, 1, 2, 3})))
    assert found and found.weekdays == {4, 5}


@pytest.mark.parametrize(
    ("rule", "inside", "outside"),
    [
        (
            "no calls on Mondays",
            "Call Dana|Phone the bank|ring mum|给妈妈打电话|Dentist #calls",
            "Buy a phone|Recall it",
        ),
        ("周一不打电话", "Call Dana|给客户回电", "写周报"),
        ("I write best in the morning", "Write the report|Draft chapter 2|Finish essay|写周报", "Pay the rent"),
        ("no gardening on Sundays", "Weed the garden|Gardening", "Call Dana"),
        ("I call my mum on Sundays", "Phone mom|给妈妈打电话", "Call Dana|Visit mum"),
        ("No calls or meetings on Mondays", "Team standup|Call Dana", "Write the report"),
    ],
)
def test_a_constraint_applies_to_its_activity(rule: str, inside: str, outside: str) -> None:
    titles = f"{inside}|{outside}".split("|")
    assert [title for title in titles if applies(read(rule), title)] == inside.split("|")


def test_a_constraint_on_all_work_applies_to_any_title() -> None:
    assert applies(read("I stop work at 4"), "Pay the rent")


def test_ten_thousand_titles_share_one_matcher() -> None:
    constraint, titles = read("no calls on Mondays"), [f"Send the contract to client {n}" for n in range(10_000)]
    activities.matcher.cache_clear()
    assert [title for title in [*titles, "Call Dana"] if applies(constraint, title)] == ["Call Dana"]
    assert activities.matcher.cache_info().misses == 1


@seed(5)
@settings(max_examples=400, deadline=None, database=None)
@given(st.sampled_from(["", "I never work ", "no calls ", "我不工作"]), TEXTS)
def test_any_text_gives_ordered_spans_within_a_day(opening: str, text: str) -> None:
    if found := read_constraint(opening + text, Conventions()):
        edges = [edge for span in found.spans for edge in span]
        assert all(0 <= edge <= 1440 for edge in edges) and all(a < b for a, b in pairwise(edges))
        assert found.weekdays <= set(range(7))
        assert applies(found, text) in (True, False)


PIECES = ["a", "1", "no calls at 3, ", "never ", "周一", "on ", "每"]


@pytest.mark.parametrize("piece", PIECES)
def test_only_the_opening_of_a_huge_text_is_read(piece: str) -> None:
    expected = read("no calls at 3") if piece == "no calls at 3, " else None
    for ending in (" on Mondays", ". No calls on Mondays"):
        assert read_constraint(piece * 200_000 + ending, Conventions()) == expected
