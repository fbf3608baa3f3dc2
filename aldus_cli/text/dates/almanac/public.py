"""A country's public holidays, from the holidays library."""

import warnings
from datetime import date
from functools import lru_cache

_STAND_INS = ("observed", "substituted", "in lieu")


@lru_cache(maxsize=256)
def public_holidays(country: str, year: int) -> dict[date, str]:
    """Names are in English and lower case. An unknown country has none."""
    import holidays

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it warns of years that its tables do not reach
        try:
            found = holidays.country_holidays(country.upper(), years=year, language="en_US")
        except NotImplementedError:
            return {}
    return {day: name.lower() for day, name in sorted(found.items())}


def holiday_names(country: str, year: int) -> list[tuple[date, str]]:
    """Without the days that only stand in for one, and spelled without apostrophes."""
    names = ((day, name) for day, joined in public_holidays(country, year).items() for name in joined.split("; "))
    own = ((day, name) for day, name in names if not any(word in name for word in _STAND_INS))
    return [(day, name.replace("'s", "").replace("'", "")) for day, name in own]


def holiday_named(country: str, name: str, year: int) -> date | None:
    return next((day for day, known in holiday_names(country, year) if f" {name} " in f" {known} "), None)
