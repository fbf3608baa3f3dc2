"""Clock times, zones and parts of the day, and the instants they make on a day."""

from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from aldus_cli.text.dates.meaning import days
from aldus_cli.text.dates.meaning.days import add_days
from aldus_cli.text.dates.values import (
    DUE,
    HOUR,
    HOURS,
    LOOSE,
    NOUN,
    NUMBER,
    ORDINAL,
    SURE,
    TAIL,
    Context,
    Hours,
    Moment,
)

NOON, MIDNIGHT = 12 * 60, 24 * 60
_WAKING = 7 * 60  # an hour before this, with no "am", is the afternoon's
_BEDTIME = 22 * 60


def zone_named(name: str) -> tzinfo | None:
    """`name` is from a grammar's own table, or a signed number of minutes east of UTC."""
    if name[0] in "+-":
        return timezone(timedelta(minutes=int(name)))
    try:
        return ZoneInfo(name)
    except ZoneInfoNotFoundError:
        return None


def part(first: float, last: float) -> Hours:
    """A part of the day stops short of midnight, so that it lies within one date."""
    return Hours(int(first * 60), min(int(last * 60), MIDNIGHT - 1), guess=NOUN)


SMALL_HOURS, DAWN, MORNING, MIDDAY = part(0, 6), part(6, 9), part(8, 12), part(12, 14)
AFTERNOON, EVENING, NIGHT, DAYTIME = part(12, 18), part(18, 22), part(18, 24), part(8, 18)


def clock(_: Context | None, hour: int, minute: int = 0, guess: str = SURE) -> Hours | None:
    if not (0 <= hour <= 24 and 0 <= minute < 60) or (hour == 24 and minute):
        return None
    return Hours(hour * 60 + minute, settled=not 1 <= hour <= 12, guess=guess)


def bare_hour(context: Context, hour: int, minute: int = 0) -> Hours | None:
    return clock(context, hour, minute, HOUR) if 0 < hour < 24 else None


def certain(_: Context, clock: Hours) -> Hours:
    return clock._replace(guess=SURE)


def with_meridiem(_: Context, clock: Hours, meridiem: int) -> Hours | None:
    if clock.start >= 13 * 60:
        return clock._replace(guess=SURE) if meridiem else None
    return Hours(clock.start % NOON + meridiem, zone=clock.zone)


def in_zone(_: Context, time: Hours, zone: str) -> Hours | None:
    found = zone_named(zone)
    return time._replace(zone=found, guess=SURE) if found and not time.zone and time.guess != NOUN else None


def moved(_: Context, minutes: int, sign: int, clock: Hours) -> Hours | None:
    """ "Ten to five"."""
    if not 0 < minutes < 60 or clock.start % 60 or clock.end:
        return None
    return clock._replace(start=(clock.start + sign * minutes) % MIDNIGHT, guess=clock.guess and TAIL)


def in_part(_: Context, clock: Hours, part: Hours) -> Hours | None:
    """ "Eight in the evening". At night, the hours after midnight belong to the evening before."""
    if clock.guess == NOUN or part.end is None:
        return None
    start = clock.start
    if part.end > 21 * 60 and start % NOON < 5 * 60 and (start < NOON or not clock.settled):
        start = start % NOON + MIDNIGHT
    elif not clock.settled and part.end <= NOON and start % NOON:
        start %= NOON
    elif not clock.settled or (start < NOON <= part.start):
        middle = (part.start + part.end) // 2
        start = min(start % NOON, start % NOON + NOON, key=lambda minute: abs(minute - middle))
    return Hours(start, clock.end and clock.end + start - clock.start, zone=clock.zone)


def between(_: Context, first: Hours, last: Hours) -> Hours | None:
    """ "11-1pm". The end that names its half of the day settles the other."""
    if first.end or last.end:
        return None
    start, end = first.start, last.start
    if last.settled and not first.settled:
        start = end - ((end - start) % NOON or NOON)
        start, end = (start + MIDNIGHT, end + MIDNIGHT) if start < 0 else (start, end)
    end = start + (end - start) % (MIDNIGHT if last.settled else NOON)
    guess = HOURS if first.guess == last.guess == HOUR else SURE
    return Hours(start, end, first.settled or last.settled, guess, last.zone or first.zone) if end > start else None


def either(context: Context, first: Hours, last: Hours) -> Hours | None:
    """ "At 11 or 12" leaves the choice to the plan."""
    both = between(context, first, last)
    return both if both and both.end and both.end - both.start <= NOON // 2 else None


def several(_: Context, first: Hours, last: Hours) -> str:
    """How sure it is that "8am and 8pm" lists clock times."""
    return first.guess or last.guess


def impossible(context: Context, hour: int, minute: int = 0) -> Moment | None:
    """A slip of the finger such as "25:00" or "9:75". With a higher hour it is minutes and seconds, or a score."""
    slipped = hour < 30 and minute < 100 and clock(context, hour, minute) is None
    return days.impossible(context)._replace(unit="minute") if slipped else None


def waking(context: Context, hours: Hours) -> Hours:
    if hours.settled:
        return hours
    early = hours.start % NOON
    later = early < {"am": 4 * 60, "pm": 11 * 60}.get(context.lean, _WAKING)
    start = early + NOON * later
    return hours._replace(start=start, end=hours.end and hours.end + start - hours.start, settled=True)


def wall_time(hours: Hours) -> time:
    return time(*divmod(hours.start % MIDNIGHT, 60), tzinfo=hours.zone)


def instant(day: date, minutes: int, zone: tzinfo | None, home: tzinfo | None) -> datetime:
    """The trip through UTC moves a time that a clock change skipped to one that exists."""
    wall = datetime.combine(day, time.min, zone or home) + timedelta(minutes=minutes)
    return wall.astimezone(UTC).astimezone(home)


def _placed(context: Context, hours: Hours, day: date) -> Moment:
    home = context.now.tzinfo
    end = None if hours.end is None else instant(day, hours.end, hours.zone, home)
    return Moment(
        instant(day, hours.start, hours.zone, home), end, "part" if hours.guess == NOUN else "minute", hours.guess
    )


def today_or_next(context: Context, time: Hours) -> Moment:
    """A time with no day is the coming one: "at 8", said at noon, is this evening."""
    hours = waking(context, time)
    today = context.now.astimezone(time.zone).date() if time.zone else context.today
    choices = [(hours, today), (hours, add_days(today, 1))]
    if not (time.settled or time.end or context.lean) and hours.start + NOON <= _latest(context):
        choices.insert(1, (hours._replace(start=hours.start + NOON), today))
    if hours.start > MIDNIGHT:
        choices.insert(0, (hours, add_days(today, -1)))
    now = context.now.replace(second=0, microsecond=0)
    for choice, day in choices:
        moment = _placed(context, choice, day)
        if moment.start >= now or (time.guess == NOUN and moment.end and moment.end > context.now):
            break
    return moment._replace(clock=wall_time(hours))


def _latest(context: Context) -> int:
    """ "At 11" is tonight once the evening has begun."""
    return MIDNIGHT - 1 if context.now.hour * 60 >= EVENING.start else _BEDTIME


def on_day(context: Context, time: Hours, day: Moment, guess: str | None = None) -> Moment | None:
    if day.guess == LOOSE and time.guess:
        return None
    hours = waking(context, time)
    placed = _placed(context, hours, day.first)
    if not time.settled and day.first == context.today and placed.start < context.now and hours.start < NOON:
        placed = _placed(
            context, hours._replace(start=hours.start + NOON, end=hours.end and hours.end + NOON), day.first
        )
    if guess is None:
        guess = NUMBER if day.guess == NUMBER else SURE if time.guess == NOUN else time.guess
    return day._replace(start=placed.start, end=placed.end, unit=placed.unit, guess=guess)


def day_then_time(context: Context, day: Moment, time: Hours) -> Moment | None:
    if day.guess == NUMBER:
        return None
    if day.guess == ORDINAL and time.guess == NOUN:
        return on_day(context, time, day, ORDINAL)  # "third night" only counts nights
    return on_day(context, time, day, TAIL if time.guess in (HOUR, HOURS) else SURE)


def day_at_time(context: Context, day: Moment, time: Hours) -> Moment | None:
    guess = NUMBER if day.guess == NUMBER else TAIL if time.guess in (HOUR, HOURS) else SURE
    return on_day(context, time, day, guess)


def time_then_day(context: Context, time: Hours, day: Moment) -> Moment | None:
    return None if day.guess in (NUMBER, LOOSE) else on_day(context, time, day)


def due_on_day(context: Context, day: Moment, time: Hours) -> Moment | None:
    moment = day_at_time(context, day, time)
    return moment and moment._replace(bond=DUE)


def now(context: Context) -> Moment:
    return Moment(context.now.replace(second=0, microsecond=0), unit="minute")


def part_of(context: Context, part: Hours, offset: int = 0) -> tuple[Moment, Hours]:
    return days.relative(context, offset), part


def day_part(_: Context, day: Moment, part: Hours) -> tuple[Moment, Hours]:
    return day, part


def whole_part(context: Context, daypart: tuple[Moment, Hours]) -> Moment | None:
    return day_then_time(context, *daypart)


def in_daypart(context: Context, daypart: tuple[Moment, Hours], time: Hours) -> Moment | None:
    settled = in_part(context, time, daypart[1])
    return settled and on_day(context, settled, daypart[0], TAIL if time.guess else SURE)


def before_daypart(context: Context, time: Hours, daypart: tuple[Moment, Hours]) -> Moment | None:
    moment = in_daypart(context, daypart, time)
    return moment and moment._replace(guess=time.guess)


def due_in_daypart(context: Context, daypart: tuple[Moment, Hours], time: Hours) -> Moment | None:
    settled = in_part(context, time, daypart[1])
    return settled and due_on_day(context, daypart[0], settled)


def from_time(context: Context, day: Moment, time: Hours) -> Moment | None:
    """ "Tomorrow after 3" lasts for the rest of that day."""
    if time.end:
        return None
    moment = day_at_time(context, day, waking(context, time)._replace(end=MIDNIGHT - 1))
    return moment._replace(unit="part") if moment and time.start < MIDNIGHT - 1 else None


def zoned_on_day(context: Context, time: Hours, day: Moment, zone: str) -> Moment | None:
    zoned = in_zone(context, time, zone)
    return zoned and time_then_day(context, zoned, day)


def this_time(context: Context, when: Moment) -> Moment | None:
    """ "This time tomorrow"."""
    now = Hours(context.now.hour * 60 + context.now.minute)
    day = days.weekday_in_week(context, context.today.weekday(), when) if when.end else when
    return on_day(context, now, day) if day and not day.guess and day.unit == "day" else None
