"""The Chinese calendar, worked out from the sun and moon with the series in Meeus's Astronomical Algorithms."""

from datetime import date
from functools import lru_cache
from itertools import pairwise
from math import floor, radians, sin

_J2000 = 2451545.0
_TO_BEIJING_DAY = 8 / 24 - 70 / 86400 - 1721424.5  # the zone, dynamical time, and where ordinals begin
_LUNATION = 29.530588861
_FIRST_NEW_MOON = 2451550.09766
_YEAR = 365.2422
# Amplitude in days, then the multiples of the sun's anomaly, the moon's anomaly and the moon's latitude.
_MOON_TERMS = (
    (-0.40720, 0, 1, 0),
    (0.17241, 1, 0, 0),
    (0.01608, 0, 2, 0),
    (0.01039, 0, 0, 2),
    (0.00739, -1, 1, 0),
    (-0.00514, 1, 1, 0),
    (0.00208, 2, 0, 0),
    (-0.00111, 0, 1, -2),
    (-0.00057, 0, 1, 2),
    (0.00056, 1, 2, 0),
    (-0.00042, 0, 3, 0),
    (0.00042, 1, 0, 2),
    (0.00038, 1, 0, -2),
    (-0.00024, -1, 2, 0),
)


def _new_moon(lunation: int) -> int:
    """The ordinal of the day in Beijing."""
    sun = radians(2.5534 + 29.1053567 * lunation)
    moon = radians(201.5643 + 385.81693528 * lunation)
    latitude = radians(160.7108 + 390.67050284 * lunation)
    correction = sum(size * sin(a * sun + b * moon + c * latitude) for size, a, b, c in _MOON_TERMS)
    return floor(_FIRST_NEW_MOON + _LUNATION * lunation + correction + _TO_BEIJING_DAY)


def _sun_longitude(julian_day: float) -> float:
    centuries = (julian_day - _J2000) / 36525
    anomaly = radians(357.52911 + 35999.05029 * centuries)
    centre = (
        (1.914602 - 0.004817 * centuries) * sin(anomaly) + 0.019993 * sin(2 * anomaly) + 0.000289 * sin(3 * anomaly)
    )
    nutation = 0.00569 + 0.00478 * sin(radians(125.04 - 1934.136 * centuries))
    return 280.46646 + 36000.76983 * centuries + centre - nutation


def solar_term(year: int, longitude: int) -> date:
    """The day in `year` on which the sun reaches `longitude` degrees."""
    julian_day = _J2000 + (year - 2000 + (longitude - 280) % 360 / 360) * _YEAR
    for _ in range(4):
        julian_day += ((longitude - _sun_longitude(julian_day) + 180) % 360 - 180) * _YEAR / 360
    return date.fromordinal(floor(julian_day + _TO_BEIJING_DAY))


def _solstice_lunation(year: int) -> int:
    solstice = solar_term(year, 270).toordinal()
    lunation = floor((solstice - _TO_BEIJING_DAY - _FIRST_NEW_MOON) / _LUNATION) + 1
    return max(earlier for earlier in range(lunation, lunation - 3, -1) if _new_moon(earlier) <= solstice)


@lru_cache(maxsize=64)
def _months(year: int) -> dict[int, tuple[int, int]]:
    """Each month's first day and length, from the eleventh month of the year before. Leap months are left out."""
    starts = [_new_moon(lunation) for lunation in range(_solstice_lunation(year - 1), _solstice_lunation(year) + 1)]
    months = [(start, after - start) for start, after in pairwise(starts)]
    if len(months) == 13:
        # The leap month is the first that holds no principal term.
        terms = [solar_term(year, longitude).toordinal() for longitude in range(0, 360, 30)]
        months.remove(min(month for month in months[1:] if not any(0 <= term - month[0] < month[1] for term in terms)))
    return {(index + 10) % 12 + 1: month for index, month in enumerate(months)}


def lunar_day(year: int, month: int, day: int) -> date:
    """A thirtieth that the month lacks is its last day, as 大年三十 is."""
    start, length = _months(year + (month >= 11))[month]
    return date.fromordinal(start + min(day, length) - 1)
