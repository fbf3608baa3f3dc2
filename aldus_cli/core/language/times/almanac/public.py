"""A country's public holidays, from the holidays library."""

from datetime import date
from functools import lru_cache

_STAND_INS = ("observed", "substituted", "in lieu")


@lru_cache(maxsize=256)
def public_holidays(country: str, year: int) -> dict[date, str]:
    """Names are in English and lower case. An unknown country has none."""
    import warnings

    import holidays

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it warns of years that its tables do not reach
        try:
            found = holidays.country_holidays(country.upper(), years=year, language="en_US")
        except NotImplementedError:
            return {}
    return {day: name.lower() for day, name in sorted(found.items())}


def holiday_named(country: str, name: str, year: int) -> date | None:
    named = (day for day, known in public_holidays(country, year).items() if _matches(known, name))
    return next(named, None)


def _matches(known: str, name: str) -> bool:
    return name in known.replace("'s", "").replace("'", "") and not any(word in known for word in _STAND_INS)
