from datetime import date

import holidays
import pytest

from aldus_cli.model.times import Conventions
from aldus_cli.text.dates import almanac
from tests.text.dates.helpers import only, period, table

OBSERVANCES = """
on Easter Monday | | 04-06
on St. Patrick's Day | | 03-17
on Thanksgiving | | 11-26
on Thanksgiving | CA | 10-12
on Black Friday | | 11-27
on Mother's Day | | 05-10
on Mother's Day | GB | 03-15
on Independence Day | IN | 08-15
on Heritage Day | ZA | 09-24
on the next bank holiday | GB | 04-03
on Labor Day weekend | | 09-05..09-07
on new year's eve | | 12-31
Christmas Eve at 6pm | | 12-24 18:00
大年三十 | | 2027-02-05
at Passover 2027 | | 2027-04-22
on Hanukkah | | 12-05
on Diwali | | 11-08
on Eid | | 03-20
last Christmas | | 2025-12-25
on the Friday before Christmas | | 12-18
in 17 working days | DE | 04-07
on Labour Day | ZZ | 09-07
清明 | | 04-05
七夕 | | 08-19
冬至 | | 12-22
明年春节 | | 2027-02-06
双11 | | 11-11
"""


@pytest.mark.parametrize(("text", "country", "expected"), table(OBSERVANCES))
def test_observances(text: str, country: str, expected: str) -> None:
    assert period(only(text, conventions=Conventions(country=country or None))) == expected


@pytest.mark.parametrize("language", [almanac.ENGLISH, almanac.CHINESE])
def test_every_rule_gives_a_day(language: int) -> None:
    assert all(almanac.day_in(rule, 2027, None) for rule in almanac.named(language).values())


@pytest.mark.parametrize("year", range(2010, 2051))
def test_the_lunar_calendar_agrees_with_the_holidays_library(year: int) -> None:
    china = holidays.country_holidays("CN", years=year, language="en_US")
    assert "New Year" in china[almanac.lunar_day(year, 1, 1)]
    assert "Dragon Boat" in china[almanac.lunar_day(year, 5, 5)]
    assert "Mid-Autumn" in china[almanac.lunar_day(year, 8, 15)]
    assert "Tomb-Sweeping" in china[almanac.solar_term(year, 15)]


def test_a_missing_thirtieth_is_the_last_day_of_its_month() -> None:
    assert almanac.lunar_day(2025, 12, 30) == date(2026, 2, 16)
