"""Works out the day of an observance from its rule. `observances` has the rules and their notation."""

from datetime import date

from aldus_cli.model.times import WEEKDAYS
from aldus_cli.text.dates.almanac.public import holiday_named
from aldus_cli.text.dates.meaning.calendar import add_days, month_end, on_or_after, on_or_before

_WEEKDAYS = [name[:3] for name in WEEKDAYS]
_HIJRI_EPOCH = 227015
_HEBREW_EPOCH = -1373427


def day_in(rules: str, year: int, country: str | None) -> date | None:
    """The first of the rules that applies in `country`."""
    for rule in rules.split(","):
        countries, _, rule = rule.strip().rpartition(":")
        if (not countries or (country or "-").upper() in countries) and (day := _day(rule.split(), year, country)):
            return day
    return None


def _day(words: list[str], year: int, country: str | None) -> date | None:
    if words[-1][0] in "+-":
        day = _day(words[:-1], year, country)
        return day and add_days(day, int(words[-1]))
    if words[0] in ("local", "public"):
        return _public(country if words[0] == "local" else words.pop(1), " ".join(words[1:]), year)
    return _computed(words[0], [int(word) for word in words[1:]], year)


def _public(country: str | None, name: str, year: int) -> date | None:
    return holiday_named(country, name, year) if country else None


def _computed(kind: str, numbers: list[int], year: int) -> date:
    if kind in _WEEKDAYS:
        return _nth_weekday(year, _WEEKDAYS.index(kind), *numbers)
    if kind in ("lunar", "term"):
        from aldus_cli.text.dates.almanac import sky

        return sky.lunar_day(year, *numbers) if kind == "lunar" else sky.solar_term(year, *numbers)
    if kind in ("easter", "orthodox"):
        from dateutil import easter

        return easter.easter(year, 3 if kind == "easter" else 2)
    if kind == "hebrew":
        return _rosh_hashanah(year)
    if kind == "hanukkah":
        return _hanukkah(year)
    return _hijri(year, *numbers) if kind == "hijri" else date(year, *numbers)


def _nth_weekday(year: int, weekday: int, month: int, earliest: int = 0) -> date:
    if not earliest:
        return on_or_before(month_end(year, month), weekday)
    return on_or_after(date(year, month, earliest), weekday)


def _hijri(year: int, month: int, day: int) -> date:
    """By the tabular calendar; a sighting of the moon may move it by a day."""
    about = (date(year, 1, 1).toordinal() - _HIJRI_EPOCH) * 30 // 10631
    into_year = (59 * (month - 1) + 1) // 2 + day - 1
    days = (_HIJRI_EPOCH + 354 * (n - 1) + (3 + 11 * n) // 30 + into_year for n in range(about, about + 4))
    return min(found for found in map(date.fromordinal, days) if found.year >= year)


def _elapsed(hebrew_year: int) -> int:
    months = (235 * hebrew_year - 234) // 19
    days = 29 * months + (12084 + 13753 * months) // 25920
    return days + ((3 * (days + 1)) % 7 < 3)


def _rosh_hashanah(year: int) -> date:
    before, this, after = (_elapsed(year + 3761 + step) for step in (-1, 0, 1))
    return date.fromordinal(_HEBREW_EPOCH + this + (2 if after - this == 356 else this - before == 382))


def _hanukkah(year: int) -> date:
    new_year = _rosh_hashanah(year)
    long_heshvan = (_rosh_hashanah(year + 1) - new_year).days % 10 == 5
    return add_days(new_year, 83 + long_heshvan)
