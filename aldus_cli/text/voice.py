"""Sentences, dates and lengths of time in the user's language.

The English text is the key to a gettext catalogue in locale/, which `make generated` updates and compiles.
"""

import gettext
from dataclasses import dataclass
from datetime import MAXYEAR, date, datetime, time, timedelta
from functools import cache
from pathlib import Path

from aldus_cli.model.settings import Language
from aldus_cli.model.times import When, day_of

CATALOGUES = Path(__file__).with_name("locale")
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@cache
def _catalogue(language: Language) -> gettext.NullTranslations:
    return gettext.NullTranslations() if language == "en" else gettext.translation("aldus", CATALOGUES, [language])


@dataclass(frozen=True)
class Voice:
    language: Language
    today: date

    def __call__(self, template: str, /, **values: object) -> str:
        return self.phrase(template).format(**values)

    def phrase(self, text: str) -> str:
        """For text with no blanks to fill. One that has no translation stays as it is."""
        # gettext answers an empty text with the catalogue's header.
        return text and _catalogue(self.language).gettext(text)

    def count(self, number: int, one: str, many: str, /, **values: object) -> str:
        return _catalogue(self.language).ngettext(one, many, number).format(n=number, **values)

    def day(self, day: date) -> str:
        if day.year == MAXYEAR:  # how Taskwarrior and others write "someday"
            return self("someday")
        parts = {"weekday": self(_WEEKDAYS[day.weekday()]), "day": day.day, "month": self(_MONTHS[day.month - 1])}
        if day.year == self.today.year:
            return self("{weekday} {day} {month}", **parts)
        return self("{weekday} {day} {month} {year}", **parts, year=day.year)

    def when(self, when: When) -> str:
        return f"{self.day(when.date())} {when:%H:%M}" if isinstance(when, datetime) else self.day(when)

    def near(self, when: When) -> str:
        """With "today" and "tomorrow" for those days."""
        ahead = (day_of(when) - self.today).days
        if ahead not in (0, 1):
            return self.when(when)
        day = self("tomorrow" if ahead else "today")
        return f"{day} {when:%H:%M}" if isinstance(when, datetime) else day

    def due(self, when: When, *, near: bool = False) -> str:
        """An end at midnight is 24:00 of the day that it closes. As 00:00 it would seem to leave a day more."""
        spell = self.near if near else self.when
        if isinstance(when, datetime) and when.time() == time.min:
            return f"{spell(when.date() - timedelta(days=1))} 24:00"
        return spell(when)

    def age(self, elapsed: timedelta) -> str:
        if elapsed.days >= 2:
            return self("{n} days", n=elapsed.days)
        return self.minutes(max(elapsed // timedelta(minutes=1), 0))

    def ago(self, elapsed: timedelta) -> str:
        return self("just now") if elapsed < timedelta(minutes=1) else self("{age} ago", age=self.age(elapsed))

    def window(self, start: When | None, end: When | None) -> str:
        if start is None:
            return self("until {when}", when=self.due(end)) if end else ""
        if end is None and not isinstance(start, datetime):
            return self("from {when}", when=self.when(start))
        if end is None or end == start:
            return self.when(start)
        if isinstance(start, datetime) and isinstance(end, datetime) and day_of(start) == day_of(end):
            return f"{self.when(start)}–{end:%H:%M}"
        return f"{self.when(start)} – {self.due(end)}"

    def roughly(self, minutes: int) -> str:
        """A sum that was worked out, to the nearest five minutes."""
        return self.minutes(round(minutes / 5) * 5 or minutes)

    def minutes(self, minutes: int) -> str:
        hours, rest = divmod(minutes, 60)
        if not hours:
            return self("{m}m", m=rest)
        return self("{h}h {m}m", h=hours, m=rest) if rest else self("{h}h", h=hours)
