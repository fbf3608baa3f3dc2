"""Repeats."""

from functools import partial

from aldus_cli.model.times import Repeat
from aldus_cli.text.dates.chart import Grammar
from aldus_cli.text.dates.english.dates import TO, WEEKDAYS
from aldus_cli.text.dates.meaning import lengths, schedules
from aldus_cli.text.dates.values import ORDINAL, SURE, Context, Hours, Length, Moment

_ADVERBS = {
    "daily|everyday|nightly": Repeat("day"),
    "weekly": Repeat("week"),
    "fortnightly|biweekly|bi weekly": Repeat("week", 2),
    "monthly": Repeat("month"),
    "bimonthly|bi monthly": Repeat("month", 2),
    "quarterly": Repeat("month", 3),
    "semiannually|semi annually|biannually|half yearly|twice a year|twice yearly": Repeat("month", 6),
    "yearly|annually": Repeat("year"),
    "twice a month|twice monthly|semimonthly|semi monthly": Repeat("month", month_days=(1, 15)),
    "twice a week|twice weekly|twice per week|2 x a week|2 x week|2 times a week": Repeat("week", weekdays=(0, 3)),
    "three times a week|3 times a week|3 x a week|3 x week|3 x per week": Repeat("week", weekdays=(0, 2, 4)),
}
_EVERY = "every|each|ev|evry"
_AND = ",|and|&|/|+|,_and"
_DONE = (
    "completion|completing|completing_it|finishing|finishing_it|done|it_is_done|its_done|it_done|last_done|i_finish"
    "|i_finish_it|i_do_it|i_did_it|i_last_did|i_last_did_it|i_last_did_them|i_last_did_so|we_last_did|we_last_did_it"
    "|last_time|the_last_time|the_last_one|the_last|the_previous_one|each_time|each_completion|last_completion"
    "|the_last_completion|i_complete_it|doing_it|it_was_last_done|the_last_time_i_did_it|i_last_went|the_last_visit"
    "|when_i_last_did_it|when_i_last_did|when_done|when_it_was_last_done|the_last_change|the_last_cut"
)
_WEEKDAYS = (0, 1, 2, 3, 4)
_DAILY = Repeat("day")
_MONTHLY = Repeat("month")


def teach(grammar: Grammar) -> None:
    _teach_lists(grammar)
    _teach_rules(grammar)
    _teach_days(grammar)
    _teach_details(grammar)
    _teach_listed_days(grammar)
    _teach_what_is_not_held(grammar)


def _teach_lists(grammar: Grammar) -> None:
    grammar.define("PLURAL", {f"{names.partition('|')[0]}s": number for number, names in enumerate(WEEKDAYS)})
    grammar.define("PLURALS", {"weekends": (5, 6), "weekdays|weeknights": _WEEKDAYS})
    grammar.define("WEEKDAYS", {"mwf": (0, 2, 4), "tth": (1, 3), "m f|weekday|week day|weeknight": _WEEKDAYS})
    grammar.add("PLURALS", schedules.workdays, "workdays|working_days|business_days")
    grammar.define("MDAY", {"last day|last|end|final day": -1, "first day|start|beginning|1 st day": 1})
    grammar.alias("MDAY", "ORD", "ORD day", "day NUM")
    for items, item in (("WEEKDAYS", "WEEKDAY"), ("PLURALS", "PLURAL"), ("MONTHS", "MONTH")):
        grammar.add(items, schedules.one, f"{item}:item")
        grammar.add(items, schedules.joined, f"{items}:items {_AND}? {item}:item")
    grammar.add("WEEKDAYS", schedules.weekday_range, f"WEEKDAY:first {TO} WEEKDAY:last")
    grammar.add("PLURALS", schedules.weekday_range, f"PLURAL:first {TO} PLURAL:last")
    grammar.add("DOMS", schedules.one, "the? MDAY:item")
    grammar.add("DOMS", schedules.joined, f"DOMS:items {_AND} the? MDAY:item")
    grammar.alias("ONDAYS", "WEEKDAYS", "PLURALS")
    grammar.alias("KIND", "WEEKDAYS")
    grammar.add("KIND", schedules.workdays, "workday|working_day|business_day|work_day")


def _teach_rules(grammar: Grammar) -> None:
    grammar.define("RULE", _ADVERBS)
    grammar.add(
        "RULE", schedules.every, f"{_EVERY} single? UNIT", f"{_EVERY} ORD:num UNIT", "once a|per|every|each UNIT"
    )
    grammar.add("RULE", partial(schedules.every, num=2), f"{_EVERY} other UNIT", "on? alternate|alternating UNIT")
    grammar.add("RULE", schedules.every_length, f"once? {_EVERY} LENGTH")
    grammar.add("RULE", schedules.weekly, f"{_EVERY} ONDAYS:weekdays", "on? PLURALS:weekdays")
    grammar.add("RULE", partial(schedules.weekly, num=2), f"{_EVERY} other|second|2_nd WEEKDAYS")
    grammar.add("RULE", partial(schedules.weekly, num=2), "on? alternate|alternating ONDAYS:weekdays")
    grammar.add("RULE", schedules.in_months, f"{_EVERY} MONTHS", "RULE in MONTHS")
    grammar.add("RULE", schedules.on_date, f"{_EVERY} MONTH DOM", f"{_EVERY} DOM of? MONTH")
    grammar.add("RULE", schedules.after_completion, f"LENGTH after|from|since {_DONE}")
    grammar.add("RULE", schedules.from_completion, f"RULE ,|counted|counting? after|from|since {_DONE}")
    grammar.add("RULE", schedules.after_completion, "every ! LENGTH")
    grammar.add("RULE", _three_days, "on? WEEKDAY:first / WEEKDAY:second / WEEKDAYS:more")
    grammar.add("RULE", partial(schedules.weekly, weekdays=(0, 2, 4)), "mwf")
    grammar.add("RULE", schedules.on_feast, f"{_EVERY} FEAST")


def _three_days(context: Context, first: int, second: int, more: tuple[int, ...]) -> Repeat | None:
    """ "Mon/Wed/Fri" is a routine, where "Tue/Thu" may be a choice."""
    return schedules.weekly(context, tuple({first, second, *more}))


def _nth_alone(context: Context, nth: int, weekdays: tuple[int, ...]) -> Repeat | None:
    """ "Every second Tuesday" is fortnightly unless it says "of the month"."""
    return None if nth == 2 else schedules.monthly_nth(context, nth, weekdays)


def _teach_days(grammar: Grammar) -> None:
    grammar.add("RULE", schedules.on_weekdays, "RULE ,? on? ONDAYS:weekdays", "ONDAYS:weekdays ,|of? RULE")
    grammar.add("RULE", schedules.except_on, "RULE ,? except|but|but_not|excluding|apart_from on? ONDAYS:weekdays")
    grammar.add("RULE", schedules.on_month_days, "RULE ,? on|at? DOMS", "DOMS of|in|,? RULE")
    grammar.add("RULE", partial(schedules.on_month_days, rule=_MONTHLY), f"{_EVERY} DOMS of_the_month|of_month?")
    grammar.add("RULE", partial(schedules.on_month_days, rule=_MONTHLY, doms=(-1,)), f"{_EVERY} month_end|eom")
    grammar.add("RULE", schedules.on_nth, "RULE ,? on? the? NTH KIND:weekdays", "the? NTH KIND:weekdays of|in|,? RULE")
    grammar.add("RULE", schedules.monthly_nth, f"{_EVERY} NTH KIND:weekdays of|in the|a? month")
    grammar.add("RULE", schedules.monthly_nth, "the? NTH PLURALS:weekdays of|in the? month")
    grammar.add("RULE", _nth_alone, f"{_EVERY} NTH KIND:weekdays")
    grammar.add("RULE", _nth_in_months, "RULE on the? NTH KIND:weekdays of|in MONTHS")
    grammar.add("RULE", _doms_in_months, "RULE on DOMS of|in MONTHS")
    grammar.add("RULE", schedules.on_date, "RULE ,|on? MONTH DOM", "RULE ,|on? the? DOM of? MONTH")
    grammar.add("RULE", schedules.on_date, "MONTH DOM ,|of? RULE", "the? DOM of? MONTH ,|of? RULE")


def _nth_in_months(
    context: Context, rule: Repeat, nth: int, weekdays: tuple[int, ...], months: tuple[int, ...]
) -> Repeat | None:
    narrowed = schedules.in_months(context, months, rule)
    return narrowed and schedules.on_nth(context, narrowed, nth, weekdays)


def _doms_in_months(context: Context, rule: Repeat, doms: tuple[int, ...], months: tuple[int, ...]) -> Repeat | None:
    narrowed = schedules.in_months(context, months, rule)
    return narrowed and schedules.on_month_days(context, narrowed, doms)


def _in_part(_: Context, part: Hours, rule: Repeat = _DAILY) -> tuple[Repeat, Hours]:
    return rule, part


def _any_hour(_: Context, parted: tuple[Repeat, Hours]) -> Repeat:
    return parted[0]


def _at_hour(context: Context, parted: tuple[Repeat, Hours], time: Hours) -> Repeat | None:
    return schedules.at_time_in_part(context, *parted, time)


def _at_stated_time(context: Context, rule: Repeat, time: Hours) -> Repeat | None:
    return None if time.guess and time.start % 60 == 0 and not time.end else schedules.at_time(context, rule, time)


def _teach_details(grammar: Grammar) -> None:
    parts = "mornings|afternoons|evenings|nights"
    grammar.add("PARTED", _in_part, f"{_EVERY} PART", "RULE INPART:part", "RULE ROUTINE:part")
    grammar.add("RULE", schedules.weekly, f"on? WEEKDAYS {parts}")
    grammar.add("RULE", partial(schedules.every, unit="day", num=2), f"{_EVERY} other morning|evening|night")
    grammar.add("REPEAT", _any_hour, "PARTED")
    grammar.add("REPEAT", _at_hour, "PARTED at|@|around? TIME", "TIME PARTED")
    grammar.alias("REPEAT", "RULE")
    grammar.add("REPEAT", schedules.at_time, "REPEAT:rule ,? at|@|around TIME")
    grammar.add("REPEAT", _at_stated_time, "RULE ,? TIME", "TIME ,? RULE")
    begins = "from|starting|starting_from|starting_on|starting_in|beginning|beginning_on|as_of|starts|start|effective"
    grammar.add("REPEAT", schedules.starting, f"REPEAT:rule ,? {begins} EDGE:when")
    grammar.add(
        "REPEAT", schedules.until, "REPEAT:rule ,? until|till|til|through|thru|ending|ending_on|up_to EDGE:when"
    )
    grammar.add(
        "REPEAT", schedules.during, "REPEAT:rule for|during|over|in? SPAN:when", "REPEAT:rule during? PERIOD:when"
    )
    grammar.add("REPEAT", schedules.lasting, "REPEAT:rule ,? for LENGTH")
    grammar.add(
        "REPEAT", schedules.counted, "REPEAT:rule ,|for? NUM time|times|occurrences|sessions", "REPEAT:rule ,? x NUM"
    )


def _sure(_: Context, date: Moment) -> Moment | None:
    return date._replace(guess=SURE) if date.cycle == "month" and date.guess == ORDINAL else None


def _teach_listed_days(grammar: Grammar) -> None:
    """ "Tue and Thu 6pm". A comma or a slash makes a list of two days only with an hour."""
    grammar.alias("ITEM", "NEAR", "DATE")
    grammar.add("MONTHDAY", _sure, "DATE")
    grammar.add("ROW", schedules.two_days, "ITEM:first ,|/? ITEM:day")
    grammar.add("ROW", schedules.more_days, "ROW:days ,|/? ITEM:day")
    grammar.add("LIST", schedules.two_days, "ITEM:first and|&|+|and_on ITEM:day")
    grammar.add("LIST", schedules.two_days, "on MONTHDAY:first and|& MONTHDAY:day")
    grammar.add("LIST", schedules.more_days, f"ROW:days {_AND}? ITEM:day", "LIST:days and|& ITEM:day")
    grammar.add("LISTED", schedules.on_days, "both? LIST:days", "LIST:days ,|of? PERIOD", "PERIOD ,|on? LIST:days")
    grammar.add("UNJOINED", schedules.on_days, "ROW:days")
    grammar.alias("REPEAT", "LISTED")
    grammar.add("REPEAT", _at_stated_time, "LISTED:rule ,? TIME", "TIME on? LISTED:rule", "UNJOINED:rule TIME")
    grammar.add("REPEAT", schedules.at_time, "UNJOINED:rule at|@ TIME", "at|@ TIME on? LISTED:rule")


def _unheld(_: Context, **__: object) -> str:
    return SURE


def _moving_feast(context: Context, feast: str) -> str | None:
    return None if schedules.on_feast(context, feast) else SURE


def _often_in(context: Context, often: str, unit: str) -> Repeat | None:
    return schedules.every(context, unit)


def _daily(_: Context, **__: Hours) -> Repeat:
    return _DAILY


def _hourly(context: Context, length: Length, step: Length | None = None) -> Repeat | None:
    return schedules.lasting(context, _DAILY, length) if not step or lengths.is_short(step) else None


def _teach_what_is_not_held(grammar: Grammar) -> None:
    """A repeat falls once a day, and in one place of a month. `settings` keeps the rest out of the span."""
    grammar.add("OFTEN", _unheld, "twice|thrice", "AMOUNT times|^x|x")
    grammar.add("RULE", partial(_often_in, unit="day"), "OFTEN daily")
    grammar.add("RULE", _often_in, "OFTEN a|per|every|each|/ UNIT")
    grammar.add("REPEAT", _hourly, f"{_EVERY} LENGTH:step ,? for LENGTH", "hourly|every_hour ,? for LENGTH")
    grammar.add("REPEAT", _daily, f"{_EVERY} PART:first and|& PART:last")
    grammar.add("PLACES", _unheld, f"the? NTH:first {_AND} the? NTH:last", f"PLACES {_AND} the? NTH")
    grammar.add("SEVERAL", _unheld, "PLACES ONDAYS", f"the? NTH:first WEEKDAY:day {_AND} the? NTH:last WEEKDAY")
    grammar.add("MONTHLY", _unheld, f"{_EVERY}|on? SEVERAL", "RULE ,? on? SEVERAL", "MONTHLY of|in|,? RULE")
    grammar.add("MONTHLY", _unheld, "MONTHLY of|in ANY")
    grammar.add("UNHELD", _unheld, "MONTHLY", "MONTHLY ,|at|@? TIME", "at|@? TIME MONTHLY")
    grammar.add("UNHELD", _moving_feast, f"{_EVERY} FEAST")
