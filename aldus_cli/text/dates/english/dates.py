"""Days and periods."""

from datetime import date
from functools import partial

from aldus_cli.text.dates import almanac, digits
from aldus_cli.text.dates.chart import Grammar
from aldus_cli.text.dates.meaning import days, lengths, periods
from aldus_cli.text.dates.meaning.days import COMING, PAST
from aldus_cli.text.dates.meaning.periods import EARLY, FIRST_HALF, LATE, MIDDLE, SECOND_HALF
from aldus_cli.text.dates.values import NUMBER, SURE, Context, Length, Moment

WEEKDAYS = [
    "monday|mon|mon .|munday|mondy",
    "tuesday|tue|tues|tue .|tues .|teusday|tuseday|tusday",
    "wednesday|wed|weds|wed .|weds .|wensday|wednsday|wendsday|wedensday",
    "thursday|thu|thur|thurs|thu .|thur .|thurs .|thrusday|thursady|thurday",
    "friday|fri|fri .|firday|fridy",
    "saturday|sat|sat .|saterday|satruday",
    "sunday|sun|sun .",
]
MONTHS = [
    "january|jan|jan .|janurary",
    "february|feb|feb .|febuary",
    "march|mar|mar .",
    "april|apr|apr .",
    "may",
    "june|jun|jun .",
    "july|jul|jul .",
    "august|aug|aug .",
    "september|sep|sept|sep .|sept .",
    "october|oct|oct .",
    "november|nov|nov .",
    "december|dec|dec .",
]
_TOMORROW = "tomorrow|tmrw|tmr|tmw|tmrow|tmro|tomoz|tomorow|tommorow|tommorrow|tomorro|tomrrow|tomorrw|tomo"
_TOMORROW += "|2 moro|2 morrow|2 mrw|2 moz|tmoro|tomoro|tomor|tomm|tomw|tmrrw|tomorrrow|tomarrow|tmorrow"
_OFFSETS = {
    "today|tdy|todya|later today|later on today|this very day|the current day": 0,
    _TOMORROW: 1,
    "the next day|next day|the following day": 1,
    "overmorrow": 2,
    "yesterday|yday|yest|yesturday|the previous day": -1,
}
_SHIFTS = {
    "this|current|the current|this current": 0,
    "next|nxt|the following|following|the next": 1,
    "coming|this coming|the coming|upcoming|this upcoming|the upcoming|this next": COMING,
    "last|previous|the previous|prev": -1,
    "past|this past|the past|the last": PAST,
}
_PORTIONS = {
    "early|early in|beginning of|start of|early part of|first part of": EARLY,
    "mid|middle of|mid of|halfway through|midway through": MIDDLE,
    "late|late in|towards the end of|toward the end of|near the end of|latter part of|back end of": LATE,
    "first half of|1 st half of": FIRST_HALF,
    "second half of|2 nd half of|latter half of|last half of": SECOND_HALF,
}
_ENDS = {
    "eow": "week",
    "eom|month end|monthend": "month",
    "eoq|quarter end": "quarter",
    "eoy|year end|yearend": "year",
}
_END_OF_DAY = (
    "eod|cob|eob|eop|end_of_day|end_of_the_day|close_of_business|close_of_play|end_of_play"
    "|end_of_business|end_of_business_day|end_of_the_business_day|end_of_the_work_day|end_of_the_working_day"
)
TO = "to|-|until|till|til|through|thru|~|up_to|up_until|through_to"
EITHER = "either|either_on|either_at"
OR = "or|or_on|or_at|or_maybe|or_else"


def teach(grammar: Grammar) -> None:
    _teach_words(grammar)
    _teach_dates(grammar)
    _teach_days(grammar)
    _teach_holidays(grammar)
    _teach_periods(grammar)
    _teach_parts_of_periods(grammar)
    _teach_offsets(grammar)
    _teach_ranges(grammar)


def _teach_words(grammar: Grammar) -> None:
    grammar.define("WEEKDAY", {words: number for number, words in enumerate(WEEKDAYS)})
    grammar.define("MONTH", {words: number for number, words in enumerate(MONTHS, 1)})
    grammar.define("SEASON", {"spring|springtime": 3, "summer|summertime": 6, "autumn|fall": 9, "winter": 12})
    grammar.define("UNITS", {f"{unit}s": unit for unit in ("day", "week", "month", "year")})
    grammar.define("OFFSET", _OFFSETS)
    grammar.define("SHIFT", _SHIFTS)
    grammar.define("PORTION", _PORTIONS)
    grammar.define("SIDE", {"after|following": 1, "before|prior to|ahead of": -1})
    grammar.define("SIGN", {"after|following|from": 1, "before|prior to|ahead of": -1})
    grammar.add("RELYEAR", periods.shifted_year, "SHIFT year|yr")
    grammar.alias("INYEAR", ",|of|in? YEAR", ",|of|in? RELYEAR", "' YY", "of|in the? year YEAR")


def _pair_in_year(context: Context, pair: tuple[int, int], year: int) -> Moment | None:
    return digits.pair(context, *pair, SURE, year)


def _teach_dates(grammar: Grammar) -> None:
    grammar.add(
        "DATE",
        days.calendar_day,
        "MONTH the|-|/|.? DOM INYEAR:year?",
        "MONTH , the? ORD:dom INYEAR:year?",
        "YEAR -|/|. NUM:month -|/|. NUM:dom",
        "YEAR NUM:month NUM:dom",
        "the? DOM of|-|/|.|day_of? MONTH INYEAR:year?",
        "DOM -|/|. MONTH -|/|. YY:year",
        "DOM -|/|. MONTH -|/|. YEAR",
        "MONTH -|/|. DOM -|/|. YY:year",
        "MONTH -|/|. DOM -|/|. YEAR",
        "YEAR ,|-|/|.? MONTH -|/|.|the? DOM",
        "RELYEAR:year ,|on? MONTH DOM",
    )
    grammar.add("DATE", _pair_in_year, "PAIR INYEAR:year", "PAIR /|- YEAR")
    grammar.add("DATE", digits.pair, "NUM:first ^- NUM:second")
    grammar.add("DATE", days.day_of_month, "the? ORD:dom", "the? ORD:dom of_the_month")
    grammar.add("DATE", days.bare_number, "the? NUM:dom")
    grammar.add("DATE", days.day_in_month, "the? DOM of|in? PERIOD", "PERIOD ,? on? the ORD:dom", "PERIOD ORD:dom")


def _then_weekday(context: Context, day: Moment, weekday: int) -> Moment | None:
    return days.with_weekday(context, weekday, day) if day.guess == SURE else None


def _then_again(context: Context, day: Moment, again: Moment) -> Moment | None:
    """ "At 3 today" is an hour, also on the 3rd."""
    return None if day.guess == NUMBER else days.restated(context, day, again)


def _teach_days(grammar: Grammar) -> None:
    grammar.alias("DAY", "DATE", "NEAR")
    grammar.add("NEAR", days.relative, "OFFSET")
    grammar.add("NEAR", partial(days.relative, offset=0), "2 ^day")
    grammar.add("NEAR", days.weekday, "WEEKDAY")
    grammar.add("NEAR", days.shifted_weekday, "SHIFT WEEKDAY")
    grammar.add("DAY", partial(days.weekday_of_week, shift=2), "the? WEEKDAY after_next")
    grammar.add("DAY", days.with_weekday, "this|next|coming? WEEKDAY ,|-? DATE:day")
    grammar.add("DAY", days.with_weekday, "DATE:day ( WEEKDAY )", "WEEKDAY ( DATE:day )")
    grammar.add("DAY", _then_weekday, "DATE:day ,? WEEKDAY")
    grammar.add("DAY", days.restated, "NEAR:day ,|-? DATE:again", "NEAR:day ( DAY:again )", "NEAR:day ,? NEAR:again")
    grammar.add("DAY", _then_again, "DATE:day ,? NEAR:again")
    grammar.add("DAY", days.weekday_in_week, "WEEKDAY ,|of|in? PERIOD", "PERIOD ,|on|'s? WEEKDAY")
    grammar.add("DAY", days.nth_weekday, "the? NTH WEEKDAY of|in? ANY:period")
    grammar.add("DAY", days.nth_day, "the? NTH day of|in ANY:period")
    grammar.add("DAY", days.nth_workday, "the? NTH working_day|business_day|workday|work_day|weekday of|in ANY:period")
    grammar.add("DAY", days.weekday_beside, "the WEEKDAY SIDE:sign DAY", "the? first WEEKDAY SIDE:sign DAY")
    grammar.add("DAY", days.end_of_day, f"the? {_END_OF_DAY}", f"the? {_END_OF_DAY} on|,? DAY", "the? end_of DAY")
    grammar.add("DAY", days.end_of_day, f"DAY ,|by|at|before? the? {_END_OF_DAY}")
    grammar.alias("WHEN", "DAY", "PERIOD", "SPAN", "DAY -? ish")


def _teach_holidays(grammar: Grammar) -> None:
    grammar.define("FEAST", almanac.named(almanac.ENGLISH))
    grammar.add("HOLIDAY", periods.observance, "the? FEAST INYEAR:year?", "SHIFT FEAST", "YEAR FEAST")
    grammar.add("HOLIDAY", periods.observance, "RELYEAR:year 's? FEAST")
    grammar.add("HOLIDAY", periods.next_public, "the? next? bank_holiday|public_holiday|federal_holiday")
    grammar.add("HOLIDAY", periods.next_public, "LOCAL_HOLIDAY:name")
    grammar.alias("DATE", "HOLIDAY")
    grammar.add("PERIOD", periods.long_weekend, "HOLIDAY weekend", "the? weekend of HOLIDAY")
    grammar.add("PERIOD", partial(periods.around, unit="week"), "HOLIDAY:day week")


def _plain(_: Context, period: Moment) -> Moment:
    return period._replace(guess=SURE)


def _decade(context: Context, year: int) -> Moment | None:
    return None if year % 10 else periods.containing(context, "decade", date(year, 1, 1))


def _teach_periods(grammar: Grammar) -> None:
    grammar.add("PERIOD", periods.shifted, "SHIFT UNIT")
    grammar.add("PERIOD", partial(periods.shifted, shift=2), "the? UNIT after_next")
    grammar.add("PERIOD", partial(periods.shifted, shift=-2), "the? UNIT before_last")
    grammar.add("PERIOD", partial(periods.current, unit="weekend"), "the? weekend|wknd|wkend")
    grammar.add(
        "NAMED", periods.named_month, "MONTH INYEAR:year?", "the? month_of MONTH INYEAR:year?", "MONTH -|/ YEAR"
    )
    grammar.add("NAMED", periods.named_month, "YEAR ,|-? MONTH", "RELYEAR:year in? MONTH")
    grammar.add("NAMED", periods.season, "the? SEASON INYEAR:year?", "YEAR SEASON")
    grammar.alias("QUARTER", "q NUM", "the? NTH quarter|qtr", "quarter NUM", "the? NTH quarter of_the_year")
    grammar.add("NAMED", periods.quarter, "QUARTER:nth INYEAR:year?", "YEAR -|,? QUARTER:nth", "QUARTER:nth -|/ YEAR")
    grammar.add("NAMED", periods.quarter, "QUARTER:nth fy YY:year", "NUM:nth ^q YY:year", "NUM:nth ^q YEAR?")
    grammar.add("NAMED", periods.half, "h NUM:nth INYEAR:year?", "YEAR -? h NUM:nth")
    grammar.alias("PERIOD", "NAMED")
    grammar.add("PERIOD", periods.shifted_yearly, "SHIFT NAMED")
    grammar.add("DAY", periods.shifted_yearly, "SHIFT DATE:named")
    grammar.add("PERIOD", periods.bare_year, "YEAR:number")
    grammar.add("PERIOD", _decade, "the? YEAR ^s|'s")
    grammar.add("PERIOD", periods.year, "the? year|calendar_year|cy|fy|fiscal_year YEAR", "cy|fy YY:year")
    grammar.add("PERIOD", digits.year_and_month, "YEAR:first ^- NUM:second", "NUM:first ^- YEAR:second")
    grammar.add("PERIOD", periods.numbered_week, "week|wk|cw|kw|week_number|week_#|calendar_week NUM INYEAR:year?")
    grammar.add("PERIOD", periods.numbered_week, "YEAR -? w|week NUM")
    grammar.add("PERIOD", periods.around, "the? UNIT of DAY")
    grammar.add("PERIOD", periods.beside, "the UNIT SIDE:sign DAY")
    grammar.add("PERIOD", periods.week_from, "the? w_/_c|wc|w_/_b|week_commencing|week_beginning|week_starting on? DAY")
    grammar.add("PERIOD", periods.week_until, "the? w_/_e|week_ending on? DAY")


def _teach_parts_of_periods(grammar: Grammar) -> None:
    grammar.alias("ANY", "PERIOD")
    grammar.add("ANY", periods.current, "the|my? UNIT")
    grammar.add("PERIOD", periods.nth_part, "the? NTH full? UNIT of|in ANY:period", "the? NTH UNIT PERIOD")
    grammar.add("PERIOD", periods.weekend_of, "the? weekend of PERIOD")
    grammar.add("PERIOD", periods.portion, "the? PORTION -? ANY:period")
    grammar.add("PERIOD", _midweek, "midweek")
    grammar.add("DAY", periods.last_day, "the? end_of|end|close_of ANY:period", "PERIOD end")
    grammar.define("ENDING", _ENDS)
    grammar.add("DAY", periods.due_at_end, "the? SHIFT? ENDING:unit")
    grammar.add("DAY", partial(periods.due_at_end, unit="week", shift=1), "eonw")
    grammar.add("SPAN", periods.rest, "the? rest_of|remainder_of|remaining_of|remaining ANY:period")
    grammar.add("SPAN", periods.later_in, "later|later_in|later_on ANY:period")
    grammar.add("SPAN", periods.earlier_in, "earlier|earlier_in ANY:period")
    grammar.add("SPAN", lengths.edge_of, "the? NTH LENGTH of|in ANY:period")
    grammar.add("SPAN", _plain, "all|all_of|the_whole_of|the_whole|throughout ANY:period")


def _midweek(context: Context) -> Moment | None:
    week = periods.current(context, "week")
    return week and periods.portion(context, MIDDLE, week)


def _one(context: Context, unit: str, sign: int, origin: Moment) -> Moment | None:
    length = lengths.length(context, unit) if unit in ("day", "workday") else None
    return length and lengths.away(context, length, sign, origin)


def _week_on(context: Context, origin: Moment, length: Length | None = None) -> Moment | None:
    """ "A week on Friday", "tomorrow week"."""
    length = length or Length("week", days=7)
    return lengths.away(context, length, 1, origin) if length.unit in ("week", "fortnight") else None


def _weekdays_ahead(context: Context, num: int, weekday: int) -> Moment | None:
    """ "Two Sundays from now"."""
    return lengths.away(context, Length("week", days=7 * (num - 1)), 1, days.weekday(context, weekday)) if num else None


def _several(context: Context, num: float, unit: str, sign: int = 1) -> Moment | None:
    length = lengths.length(context, unit, num)
    return length and lengths.ahead(context, length, sign)


def _teach_offsets(grammar: Grammar) -> None:
    about = "about|around|roughly|approx|approximately|~|exactly|another|like"
    grammar.add("AWAY", lengths.away, f"in|after {about}? LENGTH", "in LENGTH '|'s? time", "in LENGTH or_so|from_now")
    grammar.add("AWAY", lengths.away, "in? LENGTH from_now|later|hence|from_now_on", "in? LENGTH SIGN DAY:origin")
    grammar.add("AWAY", lengths.away, "LENGTH SIGN POINT:origin", "LENGTH SIGN PERIOD:origin", "DAY:origin + LENGTH")
    grammar.add("AWAY", lengths.ago, "LENGTH ago|back|earlier")
    grammar.add("AWAY", _one, "the? UNIT SIDE:sign DAY:origin")
    grammar.add("AWAY", _week_on, "LENGTH on|this? NEAR:origin", "NEAR:origin week")
    grammar.add(
        "AWAY", lengths.weekday_in, "WEEKDAY ,? in LENGTH", "in LENGTH on WEEKDAY", "WEEKDAY ,? LENGTH from_now"
    )
    next_workday = partial(lengths.away, length=Length("workday", workdays=1))
    grammar.add("AWAY", next_workday, "the? next|following working_day|business_day|workday|work_day|weekday")
    grammar.add("DAY", partial(lengths.of_unit, unit="day"), "AWAY")
    grammar.add("POINT", partial(lengths.of_unit, unit="minute"), "AWAY")
    grammar.add("SPAN", lengths.within, f"within|inside|in_under|in_less_than {about}|the|the_next|next? LENGTH")
    grammar.add("SPAN", partial(lengths.within, length=Length("hour", minutes=60)), "within|in the|the_next hour")
    grammar.add("SPAN", periods.due_within, "within ANY:period")
    grammar.add("SPAN", lengths.ahead, "the|these|this? next|coming|upcoming|following LENGTH")
    grammar.add("SPAN", partial(lengths.ahead, sign=-1), "the|these|this? last|past|previous LENGTH")
    grammar.add("SPAN", _several, "the? NUM next|coming|upcoming UNITS:unit")
    grammar.add("AWAY", _weekdays_ahead, "in? NUM PLURAL:weekday from_now|from_today", "in NUM PLURAL:weekday")
    grammar.add("SPAN", partial(_several, num=3, unit="day"), "the coming_days|days_ahead")
    grammar.add("SPAN", partial(_several, num=3, unit="week"), "the coming_weeks|weeks_ahead")


def _teach_ranges(grammar: Grammar) -> None:
    grammar.alias("EDGE", "DAY", "PERIOD")
    grammar.add("SPAN", periods.between, f"from|starting|starting_from? EDGE:first {TO} EDGE:last")
    grammar.add("SPAN", periods.between, f"between EDGE:first and|&|{TO} EDGE:last")
    grammar.add("SPAN", periods.adjoining, "NEAR:first and|& NEAR:last", "DATE:first and|& DATE:last")
    grammar.add("CHOICE", periods.either, f"NEAR:first /|{OR} NEAR:last", f"DATE:first {OR} DATE:last")
    grammar.add("CHOICE", _one_of_three, f"NEAR:first ,|or NEAR:middle ,? {OR} NEAR:last")
    grammar.alias("SPAN", f"{EITHER}? CHOICE")
    grammar.add("SPAN", _either_of, f"{EITHER}? WEEKDAY:first or WEEKDAY:last ,|of? PERIOD")
    grammar.add("SPAN", _either_of, "PERIOD ,|on? either? WEEKDAY:first or WEEKDAY:last")
    grammar.add("SPAN", periods.adjoining, "either? PERIOD:first and|or|&|/ PERIOD:last")
    grammar.add("SPAN", periods.from_today, f"from? now {TO} EDGE:last", "between now and EDGE:last")
    grammar.alias("DOMS_FROM", "from|between? the? DOM")
    grammar.add("SPAN", periods.days_of, f"DOMS_FROM:first and|n|&|+|{TO} the? DOM:last of|in? PERIOD")
    grammar.add("SPAN", periods.days_of_month, f"from|between? MONTH DOM:first and|{TO} the? DOM:last INYEAR:year")
    grammar.add("SPAN", periods.days_of, f"PERIOD ,? from|between the? DOM:first and|{TO} the? DOM:last")
    grammar.add("SPAN", _weekdays_of, f"PERIOD ,? from? WEEKDAY:first {TO} WEEKDAY:last")
    grammar.add("SPAN", _weekdays_of, f"from? WEEKDAY:first {TO} WEEKDAY:last ,|of? PERIOD")
    grammar.add("SPAN", lengths.lasting, "from|starting? DAY:origin ,? for LENGTH")
    grammar.add("SPAN", lengths.lasting, "for? LENGTH starting|beginning|commencing from|on? DAY:origin")
    grammar.add("SPAN", lengths.lasting, "for LENGTH from DAY:origin")


def _weekdays_of(context: Context, first: int, last: int, period: Moment) -> Moment | None:
    start = days.weekday_in_week(context, first, period)
    return start and periods.between(context, start, days.weekday(context, last))


def _either_of(context: Context, first: int, last: int, period: Moment) -> Moment | None:
    return _weekdays_of(context, min(first, last), max(first, last), period)


def _one_of_three(context: Context, first: Moment, middle: Moment, last: Moment) -> Moment | None:
    most = periods.either(context, first, middle)
    both = periods.either(context, first, last)
    return most and both and both._replace(start=min(most.first, both.first), end=max(most.last, both.last))
