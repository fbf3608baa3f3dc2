from datetime import date

import pytest

from aldus_cli import Aldus, settings
from aldus_cli.features.calendars.results import Event
from aldus_cli.features.planner import hours, rules
from eval.rules import effect_of, rows
from tests.support.days import slots
from tests.support.driver import environment

MONDAY = date(2026, 3, 16)


def frames(aldus):
    return rules.week_of(aldus._ws, rules.bindings(aldus._ws)).usual


def notes(aldus, text):
    return aldus.capture(text, "memory", literal=True).notes


@pytest.mark.parametrize("name", ["rules.txt", "rules-second.txt"])
def test_what_each_rule_does_to_the_week(aldus, name):
    wanted = dict(line.split(" | ") for line in rows(name))
    assert {text: effect_of(aldus._ws, text) for text in wanted} == wanted


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("No work after 4:45pm on Mon, Wed, Thu", "Mondays, Wednesdays and Thursdays now end at 16:45."),
        ("I usually work 10 to 7", "Workdays now run from 10:00 to 19:00."),
        ("I don't work Fridays", "Fridays are now days off."),
        ("I work 9 to 6", "Your working hours stay as they were."),
        ("I work 9-12 and 2-6", "Work is now never planned from 12:00 to 14:00."),
        ("lunch is at 1", "Lunch is now 45m from 13:00, or later if a meeting is in the way."),
        ("15 minutes between meetings", "15m now stays free after each meeting."),
        ("no calls on Mondays", "Work such as “calls” is now never planned on Mondays."),
        ("I pick up the kids at 3 every day", "Nothing is now planned from 15:00 to 16:00."),
        ("I go for a walk every day at 1pm for 45 minutes", "Nothing is now planned from 13:00 to 13:45."),
        ("I take a 20-minute walk at 3 every day", "Nothing is now planned from 15:00 to 15:20."),
        ("I swim on Tuesdays at 4pm for 2 hours", "Nothing is now planned from 16:00 to 18:00 on Tuesdays."),
        (
            "I only work on my side project in the evenings and at weekends",
            "never planned before 18:00 on Mondays, Tuesdays, Wednesdays, Thursdays and Fridays.",
        ),
        ("I only do admin on Fridays or after 4pm", "never planned before 16:00 on Mondays, Tuesdays, Wednesdays, Th"),
        ("I never work more than 6 hours a day", "the planner cannot follow it"),
        ("don't schedule anything Wednesday afternoon", "aldus away"),
    ],
)
def test_the_receipt_says_what_a_rule_changed(aldus, text, said):
    [note] = notes(aldus, text)
    assert said in note


@pytest.mark.parametrize(
    "text",
    ["I have to leave by 4:45 on Mondays for pickup", "lunch is at 1", "15 minutes between meetings", "每周三休息"],
)
def test_a_rule_that_is_worded_like_a_task_or_a_remark_takes_effect(aldus, text):
    before, receipt = frames(aldus), aldus.capture(text)
    assert frames(aldus) != before and receipt.notes and not receipt.commitments


@pytest.mark.parametrize(
    "text",
    [
        "lunch with Sam at 1",
        "work out every morning",
        "finish the report by 5 every Friday",
        "leave by 4 on Monday",
        "I leave at 7:30am on Mondays",
        "todo: leave by 4:45 on Mondays",
    ],
)
def test_other_captures_leave_the_week_alone(aldus, text):
    before = frames(aldus)
    aldus.capture(text)
    assert frames(aldus) == before


def test_a_memory_that_is_no_rule_gets_no_note(aldus):
    assert not notes(aldus, "I prefer window seats") and not notes(aldus, "I work from home on Fridays")


def test_confirming_says_it_too_and_archiving_takes_it_back(cli):
    assert "Workdays now start at 11:00." in cli("memory", "add", "I never work before 11am").out
    cli("memory", "archive", "1")
    assert "Workdays now start at 11:00." in cli("memory", "confirm", "1").out


def test_a_rule_for_one_weekday_outweighs_a_later_one_for_all(aldus):
    aldus.memories.add("I work until 8pm on Tuesdays")
    aldus.memories.add("My working hours are 8 to 4")
    monday, tuesday, *_ = frames(aldus)
    assert (monday.working, tuesday.working) == ((480, 960), (480, 1200))
    assert tuesday.personal == ((1200, 1260),)


def test_a_routine_takes_from_personal_hours_and_a_limit_on_work_does_not(aldus):
    aldus.memories.add("I have choir on Mondays from 7pm to 8pm")
    aldus.memories.add("I don't work Fridays")
    week = frames(aldus)
    assert week[0].personal == ((1080, 1140), (1200, 1260))
    assert (week[4].working, week[4].personal) == (None, ((600, 1080),))


def test_settings_and_public_holidays(cli, tmp_path):
    for key, value in (("country", "GB"), ("weekday_hours", "mon,wed 9-16:45, fri 9-13"), ("lunch_minutes", 0)):
        cli("config", "set", key, value)
    with Aldus.open(settings=settings.load(env=environment(tmp_path))) as aldus:
        week = rules.week_of(aldus._ws, [])
        assert [day.working and day.working[1] for day in week.usual] == [1005, 1080, 1005, 1080, 780, None, None]
        assert hours.frame(MONDAY, week).lunch is None
        christmas = hours.frame(date(2026, 12, 25), week)
        assert (christmas.working, christmas.holiday) == (None, "christmas day")
        rules.public_holidays.cache_clear()
        assert hours.frame(date(2026, 12, 25), rules.week_of(aldus._ws, [])) == christmas
        assert rules.public_holidays.cache_info().misses == 0
    assert "weekdays with their hours" in cli.error("config", "set", "weekday_hours", "fri")


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        *((title, True) for title in ("Focus time", "🎧 Deep work: thesis", "Heads-down", "No meetings", "专注时间")),
        *((title, False) for title in ("Focus group", "Q3 focus review", "Deep work book club", "专注力培训", "")),
    ],
)
def test_focus_time(title, expected):
    assert hours.is_focus(Event(title, MONDAY, MONDAY, True)) == expected


def test_a_ban_on_some_hours_and_some_days_is_two_bans(aldus):
    assert notes(aldus, "No calls in the evenings and at weekends") == (
        "Work such as “calls” is now never planned after 18:00.",
        "Work such as “calls” is now never planned on Saturdays and Sundays.",
    )


def test_work_that_is_kept_out_of_working_hours_takes_the_evening(cli):
    cli("capture", "I only work on my side project in the evenings and at weekends")
    cli.commit("side project: add the login page", "--minutes", "1h")
    assert slots(cli.json("today")) == {2: ["18:00-19:00"]}
