"""Clock times, parts of the day, zones, and how they join a day."""

from functools import partial

from aldus_cli.text.dates.chart import Grammar
from aldus_cli.text.dates.english.dates import EITHER, OR, TO
from aldus_cli.text.dates.meaning import days, hours, lengths, periods
from aldus_cli.text.dates.meaning.hours import MIDNIGHT, NOON, part
from aldus_cli.text.dates.values import HOUR, MINUTES, SURE, TAIL, Context, Hours, Length, Moment

_PARTS = {
    "morning|morn|forenoon": hours.MORNING,
    "early morning|early in the morning|dawn|sunrise|daybreak": hours.DAWN,
    "first thing|first thing in the morning|start of day|start of the day": part(8, 10),
    "mid morning|midmorning": part(9.5, 11),
    "late morning|late in the morning": part(10, 12),
    "lunchtime|lunch time": hours.MIDDAY,
    "afternoon|arvo|aft": hours.AFTERNOON,
    "early afternoon|early in the afternoon": part(12, 15),
    "mid afternoon|midafternoon": part(14, 16),
    "late afternoon|late in the afternoon|teatime": part(16, 18),
    "evening|evng": hours.EVENING,
    "early evening|early in the evening|dinnertime|dinner time|dusk|sunset": part(17, 20),
    "late evening|late in the evening|late night|late at night|bedtime": part(21, 24),
    "night|nite|nighttime|night time": hours.NIGHT,
    "daytime|day time": hours.DAYTIME,
}
# These date nothing alone, but narrow a day that is named beside them.
_ROUTINES = {
    "before work|before school|at breakfast|before breakfast": hours.DAWN,
    "before lunch|by lunch|after breakfast": hours.MORNING,
    "at lunch|over lunch|during lunch": hours.MIDDAY,
    "after lunch": part(13, 18),
    "after school": part(15, 18),
    "after work|at dinner": hours.EVENING,
    "after dinner|before bed": part(20, 24),
}
_ZONES = {
    "utc|gmt|^z|zulu": "UTC",
    "et|est|edt|eastern|eastern standard|new york|ny|nyc|east coast|boston|toronto": "America/New_York",
    "ct|cst|cdt|central|central standard|chicago": "America/Chicago",
    "mt|mst|mdt|mountain|mountain standard|denver": "America/Denver",
    "pt|pst|pdt|pacific|pacific standard|la|sf|los angeles|san francisco|seattle|west coast": "America/Los_Angeles",
    "akst|akdt|alaska": "America/Anchorage",
    "hst|hawaii": "Pacific/Honolulu",
    "brt|brazil|sao paulo": "America/Sao_Paulo",
    "bst|uk|london|british|dublin|irish|lisbon": "Europe/London",
    "cet|cest|central european|paris|berlin|amsterdam|madrid|rome|zurich|stockholm|german": "Europe/Berlin",
    "eet|eest|athens|helsinki|kyiv": "Europe/Athens",
    "msk|moscow": "Europe/Moscow",
    "sast|johannesburg": "Africa/Johannesburg",
    "gst|dubai": "Asia/Dubai",
    "ist|india|indian|delhi|mumbai|bangalore": "Asia/Kolkata",
    "sgt|singapore": "Asia/Singapore",
    "hkt|hong kong|hk|china|beijing|shanghai|taipei": "Asia/Shanghai",
    "jst|japan|tokyo": "Asia/Tokyo",
    "kst|korea|seoul": "Asia/Seoul",
    "awst|perth": "Australia/Perth",
    "aest|aedt|aet|sydney|melbourne": "Australia/Sydney",
    "nzst|nzdt|nzt|nz|auckland": "Pacific/Auckland",
}
_ZONE_WORDS = frozenset(["zulu", "eastern", "central", "pacific"])
_AT = "at|@|around|at_around|at_about|about|~|at_approx|at_approximately|at_exactly"


def teach(grammar: Grammar) -> None:
    teach_clocks(grammar)
    _teach_zones(grammar)
    _teach_times(grammar)
    _teach_points(grammar)


def _spoken(context: Context, hour: int, minute: int) -> Hours | None:
    return hours.bare_hour(context, hour, minute) if 10 <= minute < 60 and hour <= 12 else None


def _to_the_hour(context: Context, minutes: int, clock: Hours) -> Hours | None:
    """ "Ten to five" in words; "10 to 5" is a range."""
    moved = hours.moved(context, minutes, -1, clock) if minutes in (5, 10, 20, 25) else None
    return moved and moved._replace(guess=HOUR if clock.guess else SURE)


def _half(context: Context, hour: int) -> Hours | None:
    return hours.bare_hour(context, hour, 30) if hour <= 12 else None


def _military(_: Context, clock: Hours) -> Hours:
    return clock._replace(settled=True, guess=TAIL if clock.start % 60 else HOUR)


def _continental(context: Context, hour: int, minute: int | None = None) -> Hours | None:
    """ "16h45" is surely a time, where "8h30" and "16h" may be lengths."""
    clock = hours.bare_hour(context, hour, minute or 0) if hour >= 7 else None
    return clock._replace(guess=SURE) if clock and minute is not None and hour >= 12 else clock


def _padded(context: Context, hour: int, minute: int) -> Hours | None:
    """ "06h00"."""
    clock = hours.clock(context, hour, minute)
    return clock and clock._replace(settled=True)


def teach_clocks(grammar: Grammar) -> None:
    grammar.define("MERIDIEM", {"am|a m|a m .|^a": 0, "pm|p m|p m .|^p": NOON})
    grammar.define(
        "CLOCK",
        {"noon|midday|mid day|noonish|high noon|12 noon|twelve noon|12 midday|12:00 noon|12 lunchtime": Hours(NOON)},
    )
    grammar.define("CLOCK", {"midnight|mid night|12 midnight|twelve midnight|12:00 midnight": Hours(MIDNIGHT)})
    grammar.define("MINUTES", {"half": 30, "quarter|a quarter": 15})
    grammar.alias("MINUTES", "NUM minute|minutes|min|mins")
    grammar.add("FACE", hours.bare_hour, "NUM:hour", "NUM:hour oh|o ONES:minute")
    grammar.add("FACE", _spoken, "SPELLED:hour -? SPELLED:minute minutes?")
    grammar.add("FACE", hours.clock, "NUM:hour o_clock|oclock", "NUM:hour : MM:minute")
    grammar.add("FACE", _half, "half NUM:hour")
    grammar.add("FACE", _continental, "NUM:hour ^h MM:minute?")
    grammar.add("FACE", _padded, "PADDED:hour ^h MM:minute")
    grammar.alias("FACE", "PACKED")
    grammar.alias("CLOCK", "FACE")
    grammar.add("CLOCK", hours.with_meridiem, "FACE:clock MERIDIEM", "FACE:clock -? ish MERIDIEM")
    grammar.add("CLOCK", _spoken_with_meridiem, "NUM:hour MM:minute MERIDIEM")
    grammar.add("CLOCK", _military, "PACKED:clock hrs|hours|h")
    grammar.add("CLOCK", hours.certain, "FACE:clock -? ish|sharp|on_the_dot")
    grammar.add("CLOCK", partial(hours.moved, sign=1), "MINUTES past|after CLOCK", "NUM:minutes past CLOCK")
    grammar.add("CLOCK", partial(hours.moved, sign=-1), "MINUTES to|till|til|before|of CLOCK")
    grammar.add("CLOCK", _to_the_hour, "SPELLED:minutes to CLOCK")


def _spoken_with_meridiem(context: Context, hour: int, minute: int, meridiem: int) -> Hours | None:
    clock = hours.clock(context, hour, minute) if 0 < hour <= 12 and minute > 12 and minute % 5 == 0 else None
    return clock and hours.with_meridiem(context, clock, meridiem)


def _offset(_: Context, east: int, clock: Hours) -> str | None:
    return f"{east * clock.start:+}" if clock.start <= 14 * 60 else None


def _teach_zones(grammar: Grammar) -> None:
    grammar.define("PLACE", _ZONES)
    for names, zone in _ZONES.items():
        short = [
            name for name in names.split("|") if (len(name) <= 4 and name.endswith(("t", "z"))) or name in _ZONE_WORDS
        ]
        grammar.define("ZONE", dict.fromkeys(short, zone))
    grammar.define("ZONE", {"utc": "UTC", "msk": "Europe/Moscow", "uk": "Europe/London"})
    grammar.define("EAST", {"+": 1, "-": -1})
    grammar.alias("ZONE", "in? PLACE time|timezone|time_zone")
    grammar.add("ZONE", _offset, "utc|gmt EAST FACE:clock")


def _three_times(_: Context, first: Hours, middle: Hours, last: Hours) -> str:
    return first.guess or middle.guess or last.guess


def _past_the_clock(context: Context, hour: int, meridiem: int) -> Moment | None:
    """ "25pm", "15am"."""
    return hours.impossible(context, hour, 60) if hour > 24 or (hour > 12 and not meridiem) else None


def _teach_times(grammar: Grammar) -> None:
    grammar.define("PART", _PARTS)
    grammar.define("ROUTINE", _ROUTINES)
    grammar.alias("INPART", "in_the|at|during_the|in? PART")
    grammar.alias("HOURS", "CLOCK", "CLOCK sharp")
    grammar.add(
        "HOURS", hours.between, f"from? CLOCK:first {TO} CLOCK:last", f"between CLOCK:first and|{TO} CLOCK:last"
    )
    grammar.add("HOURS", hours.either, f"{EITHER}? CLOCK:first {OR} CLOCK:last")
    grammar.add("UNHELD", hours.several, "at|@? LOCAL:first and|&|and_at|and_again_at|,_and LOCAL:last")
    grammar.add("UNHELD", _three_times, "at|@? CLOCK:first , CLOCK:middle ,|and|&|,_and CLOCK:last")
    grammar.add("WHEN", _past_the_clock, "NUM:hour MERIDIEM")
    grammar.alias("WHEN", "SLIP MERIDIEM")
    grammar.alias("LOCAL", "HOURS")
    grammar.add(
        "LOCAL", hours.in_part, "HOURS:clock in_the|at PART", "CLOCK ,? PART", f"in_the|at? PART ,? {_AT} HOURS:clock"
    )
    grammar.add("LOCAL", hours.in_part, "in_the PART ,? HOURS:clock")
    grammar.alias("TIME", "LOCAL", "INPART", "LOCAL local_time|my_time|our_time")
    grammar.add("TIME", hours.in_zone, "LOCAL:time ZONE", "LOCAL:time ( ZONE )")


def _coming_morning(context: Context) -> Moment | None:
    """Once a morning is under way, "in the morning" is the next one."""
    under_way = hours.MORNING.start <= context.now.hour * 60 < NOON
    moment = hours.on_day(context, hours.MORNING, days.relative(context, 1), TAIL) if under_way else None
    return moment and moment._replace(clock=hours.wall_time(hours.MORNING))


def _in_minutes(context: Context, num: int) -> Moment | None:
    """ "Ping me in 40"."""
    moment = lengths.away(context, Length("minute", minutes=num)) if num % 5 == 0 and 0 < num <= 90 else None
    return moment and moment._replace(guess=MINUTES)


def _teach_points(grammar: Grammar) -> None:
    grammar.add("DAYPART", hours.part_of, "later|early|earlier|late? this PART", "later_on_this PART")
    grammar.add("DAYPART", partial(hours.part_of, part=hours.NIGHT), "later|late? tonight|tonite|2_nite|overnight")
    grammar.add("DAYPART", partial(hours.part_of, part=hours.NIGHT, offset=-1), "last_night")
    grammar.add(
        "DAYPART",
        hours.day_part,
        "DAY ,? INPART:part",
        "DAY ROUTINE:part",
        "the? PART of|on DAY",
        "ROUTINE:part on? DAY",
    )
    grammar.add("DAYPART", hours.day_part, "first_thing|early|late DAY PART")
    grammar.add("DAYPART", partial(hours.day_part, part=hours.DAWN), "early on? NEAR:day")
    grammar.add("DAYPART", partial(hours.day_part, part=part(16, 22)), "late on? NEAR:day")
    grammar.define("HALF", {"am|a m|a m .": hours.MORNING, "pm|p m|p m .": hours.AFTERNOON})
    grammar.define("HALF", {"eve": hours.EVENING})
    grammar.add("DAYPART", hours.day_part, "NEAR:day in_the? HALF:part")
    grammar.add("DAYPART", hours.part_of, "this HALF:part")
    grammar.add("POINT", hours.whole_part, "DAYPART")
    grammar.add("POINT", hours.in_daypart, f"DAYPART ,? {_AT}? TIME")
    grammar.add("POINT", hours.due_in_daypart, "DAYPART by|before TIME")
    grammar.add("POINT", hours.before_daypart, "TIME ,|on? DAYPART")
    grammar.add("POINT", hours.today_or_next, "TIME", "ROUTINE:time")
    grammar.add("POINT", _coming_morning, "in_the_morning|first_thing_in_the_morning")
    grammar.add("POINT", hours.day_then_time, "DAY ,|-|:? TIME")
    grammar.add("POINT", hours.day_at_time, f"DAY ,|-? {_AT}|for TIME")
    grammar.add("POINT", hours.due_on_day, "DAY ,? by|before|no_later_than TIME")
    grammar.add("POINT", hours.from_time, "DAY ,? after|from|any_time_after TIME")
    grammar.add("POINT", hours.time_then_day, "TIME ,|on|of|-? DAY", "TIME , on DAY")
    grammar.add("POINT", hours.zoned_on_day, "LOCAL:time on? DAY ZONE")
    grammar.add("POINT", hours.this_time, "this_time|same_time|the_same_time EDGE:when")
    grammar.add("POINT", _in_minutes, "in NUM")
    grammar.add("POINT", hours.now, "right_now|right_away|straight_away")
    grammar.add("SPAN", periods.between_instants, f"from? POINT:first {TO} POINT:last")
    grammar.add("SPAN", periods.between_instants, "between POINT:first and POINT:last")
    grammar.alias("WHEN", "POINT")
    grammar.alias("DAY", "all_day on? NEAR", "NEAR all_day")
