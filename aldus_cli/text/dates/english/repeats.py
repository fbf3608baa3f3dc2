"""Repeats."""

from functools import partial

from aldus_cli.model.times import Repeat
from aldus_cli.text.dates.chart import Grammar
from aldus_cli.text.dates.english.dates import TO, WEEKDAYS
from aldus_cli.text.dates.meaning import frequencies, omissions, schedules
from aldus_cli.text.dates.meaning.hours import AFTERNOON, EVENING, MORNING, NIGHT
from aldus_cli.text.dates.meaning.schedules import Numbers, Places
from aldus_cli.text.dates.values import ORDINAL, SURE, Context, Hours, Moment

_ADVERBS = {
    "daily|everyday|nightly": Repeat("day"),
    "weekly": Repeat("week"),
    "fortnightly|biweekly|bi weekly": Repeat("week", 2),
    "monthly": Repeat("month"),
    "bimonthly|bi monthly": Repeat("month", 2),
    "quarterly": Repeat("month", 3),
    "semiannually|semi annually|biannually|half yearly": Repeat("month", 6),
    "yearly|annually": Repeat("year"),
    "semimonthly|semi monthly": Repeat("month", month_days=(1, 15)),
}
_EVERY = "every|each|ev|evry"
_AND = ",|and|n|&|/|+|,_and"
_DONE = (
    "completion|completing|completing_it|finishing|finishing_it|done|it_is_done|its_done|it_done|last_done|i_finish"
    "|i_finish_it|i_do_it|i_did_it|i_last_did|i_last_did_it|i_last_did_them|i_last_did_so|we_last_did|we_last_did_it"
    "|last_time|the_last_time|the_last_one|the_last|the_previous_one|each_time|each_completion|last_completion"
    "|the_last_completion|i_complete_it|doing_it|it_was_last_done|the_last_time_i_did_it|i_last_went|the_last_visit"
    "|when_i_last_did_it|when_i_last_did|when_done|when_it_was_last_done|the_last_change|the_last_cut"
)
_EXCEPT = "except|except_for|but|but_not|excluding|apart_from|other_than|skipping|skip|not"
_WEEKDAYS = (0, 1, 2, 3, 4)
_DAILY = Repeat("day")
_MONTHLY = Repeat("month")


def teach(grammar: Grammar) -> None:
    _teach_lists(grammar)
    _teach_rules(grammar)
    _teach_days(grammar)
    _teach_details(grammar)
    _teach_listed_days(grammar)
    _teach_frequencies(grammar)
    _teach_omissions(grammar)


def _teach_lists(grammar: Grammar) -> None:
    grammar.define("PLURAL", {f"{names.partition('|')[0]}s": number for number, names in enumerate(WEEKDAYS)})
    grammar.define("PLURALS", {"weekends": (5, 6), "weekdays|weeknights": _WEEKDAYS})
    grammar.define("WEEKDAYS", {"mwf": (0, 2, 4), "tth": (1, 3), "m f|weekday|week day|weeknight": _WEEKDAYS})
    grammar.add("PLURALS", schedules.workdays, "workdays|working_days|business_days")
    grammar.define("MDAY", {"last day|last|end|final day": -1, "first day|start|beginning|1 st day": 1})
    grammar.alias("MDAY", "ORD", "ORD day", "day NUM")
    grammar.add("MDAY", schedules.from_end, "NTH day")
    for items, item in (("WEEKDAYS", "WEEKDAY"), ("PLURALS", "PLURAL"), ("MONTHS", "MONTH")):
        grammar.add(items, schedules.one, f"{item}:item")
        grammar.add(items, schedules.joined, f"{items}:items {_AND}? {item}:item")
    grammar.add("WEEKDAYS", schedules.weekday_range, f"WEEKDAY:first {TO} WEEKDAY:last")
    grammar.add("PLURALS", schedules.weekday_range, f"PLURAL:first {TO} PLURAL:last")
    grammar.add("MONTHS", schedules.month_range, f"MONTH:first {TO} MONTH:last")
    grammar.add("NTHS", schedules.one, "the? NTH:item")
    grammar.add("NTHS", schedules.joined, f"NTHS:items {_AND} the? NTH:item")
    grammar.add("PLACES", schedules.places, "NTHS KIND:weekdays", f"PLACES:before {_AND} NTHS KIND:weekdays")
    grammar.add("PLURALPLACES", schedules.places, "NTHS PLURALS:weekdays")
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
    grammar.add("RULE", schedules.every_length, f"once? {_EVERY} LENGTH", "once in LENGTH")
    grammar.add("RULE", schedules.weekly, f"{_EVERY} ONDAYS:weekdays", "on? PLURALS:weekdays")
    grammar.add("RULE", schedules.weekly, "all_the|on_all PLURALS:weekdays")
    grammar.add("RULE", _so_many, "on|for? each_of? the? next|following NUM PLURALS:weekdays")
    grammar.add("RULE", partial(schedules.weekly, num=2), f"{_EVERY} other|second|2_nd WEEKDAYS")
    grammar.add("RULE", partial(schedules.weekly, num=2), "on? alternate|alternating ONDAYS:weekdays")
    grammar.add("RULE", schedules.in_months, f"{_EVERY} MONTHS", "RULE ,? in|only_in MONTHS")
    grammar.add("RULE", schedules.on_date, f"{_EVERY} MONTH DOM", f"{_EVERY} DOM of? MONTH")
    grammar.add("RULE", schedules.after_completion, f"LENGTH after|from|since {_DONE}")
    grammar.add("RULE", schedules.from_completion, f"RULE ,|counted|counting? after|from|since {_DONE}")
    grammar.add("RULE", schedules.after_completion, "every ! LENGTH")
    grammar.add("RULE", schedules.from_completion, "RULE ,? when_done|once_done")
    grammar.add("RULE", _three_days, "on? WEEKDAY:first / WEEKDAY:second / WEEKDAYS:more")
    grammar.add("RULE", partial(schedules.weekly, weekdays=(0, 2, 4)), "mwf")
    grammar.add("RULE", schedules.on_feast, f"{_EVERY} FEAST")


def _three_days(context: Context, first: int, second: int, more: tuple[int, ...]) -> Repeat | None:
    """ "Mon/Wed/Fri" is a routine, where "Tue/Thu" may be a choice."""
    return schedules.weekly(context, tuple({first, second, *more}))


def _so_many(context: Context, num: int, weekdays: Numbers) -> Repeat | None:
    """ "The next three Saturdays"."""
    rule = schedules.weekly(context, weekdays)
    return schedules.counted(context, rule, num) if rule and len(weekdays) == 1 else None


def _places_alone(context: Context, places: Places) -> Repeat | None:
    """ "Every second Tuesday" is fortnightly unless it says "of the month"."""
    return None if [nth for nth, _ in places] == [2] else schedules.monthly_places(context, places)


def _several_places(context: Context, places: Places) -> Repeat | None:
    return schedules.monthly_places(context, places) if len({nth for nth, _ in places}) > 1 else None


def _places_in(context: Context, places: Places, when: Moment) -> Repeat | None:
    rule = _several_places(context, places)
    return rule and schedules.during(context, rule, when)


def _weekday_the(context: Context, weekday: int, dom: int) -> Repeat | None:
    rule = schedules.on_month_days(context, _MONTHLY, (dom,))
    return rule and schedules.if_weekday(context, rule, (weekday,))


def _teach_days(grammar: Grammar) -> None:
    grammar.add("RULE", schedules.on_weekdays, "RULE ,? on? ONDAYS:weekdays", "ONDAYS:weekdays ,|of? RULE")
    grammar.add("RULE", schedules.on_month_days, "RULE ,? on|at? DOMS", "DOMS of|in|,? RULE")
    grammar.add("RULE", partial(schedules.on_month_days, rule=_MONTHLY), f"{_EVERY} DOMS of_the_month|of_month?")
    grammar.add("RULE", partial(schedules.on_month_days, rule=_MONTHLY, doms=(-1,)), f"{_EVERY} month_end|eom")
    grammar.add("RULE", schedules.on_places, "RULE ,? on? PLACES", "PLACES of|in|,? RULE")
    grammar.add("RULE", schedules.monthly_places, f"{_EVERY} PLACES of|in the|a? month")
    grammar.add("RULE", schedules.monthly_places, "PLURALPLACES:places of|in the|each|every? month")
    grammar.add("RULE", _places_alone, f"{_EVERY} PLACES")
    grammar.add("RULE", _several_places, f"{_EVERY}? PLURALPLACES:places", "PLACES")
    grammar.add("RULE", schedules.monthly_places, "PLACES of|in the? month")
    grammar.add("REPEAT", _places_in, "PLACES of|in PERIOD:when")
    grammar.add("RULE", _places_in_months, "RULE on PLACES of|in MONTHS", f"{_EVERY} PLACES of MONTHS")
    grammar.add("RULE", _places_in_months, f"PLACES of|in {_EVERY} MONTHS", "PLACES of|in MONTHS ,? RULE")
    grammar.add("RULE", _doms_in_months, "RULE on DOMS of|in MONTHS", f"{_EVERY} DOMS of|in? MONTHS")
    grammar.add("RULE", _doms_in_months, f"DOMS of {_EVERY} MONTHS", "DOMS of|in? MONTHS ,? RULE")
    grammar.add("RULE", _dom_in_months, f"{_EVERY} MONTHS on? the? DOM")
    end = "month_end|the_end|the_end_of_the_month|end_of_month|eom"
    grammar.add("RULE", schedules.before_end, "LENGTH before the? end_of RULE", f"RULE ,? LENGTH before {end}")
    grammar.add("RULE", schedules.before_end, f"LENGTH before {_EVERY} month_end", f"LENGTH before {end} ,? RULE")
    grammar.add("RULE", _weekday_the, f"{_EVERY} WEEKDAY the ORD:dom")
    grammar.add("ANYDAY", schedules.joined, "WEEKDAYS:items or WEEKDAY:item")
    grammar.add(
        "RULE", schedules.if_weekday, *(f"RULE if_it_is_a|if_its_a {days}:weekdays" for days in ("KIND", "ANYDAY"))
    )
    grammar.add("RULE", schedules.on_date, "RULE ,|on? MONTH DOM", "RULE ,|on? the? DOM of? MONTH")
    grammar.add("RULE", schedules.on_date, "MONTH DOM ,|of? RULE", "the? DOM of? MONTH ,|of? RULE")


def _places_in_months(context: Context, places: Places, months: Numbers, rule: Repeat | None = None) -> Repeat | None:
    narrowed = schedules.in_months(context, months, rule)
    return narrowed and schedules.on_places(context, narrowed, places)


def _doms_in_months(context: Context, doms: Numbers, months: Numbers, rule: Repeat | None = None) -> Repeat | None:
    if len(doms) == len(months) == 1 and doms[0] > 0 and not rule:
        return schedules.on_date(context, months[0], doms[0])
    narrowed = schedules.in_months(context, months, rule)
    return narrowed and schedules.on_month_days(context, narrowed, doms)


def _dom_in_months(context: Context, dom: int, months: Numbers) -> Repeat | None:
    return _doms_in_months(context, (dom,), months)


def _weekdays_in_part(context: Context, weekdays: Numbers, part: Hours, rule: Repeat) -> tuple[Repeat, Hours] | None:
    found = schedules.on_weekdays(context, rule, weekdays)
    return (found, part) if found else None


def _in_part(_: Context, part: Hours, rule: Repeat = _DAILY) -> tuple[Repeat, Hours]:
    return rule, part


def _any_hour(context: Context, parted: tuple[Repeat, Hours]) -> Repeat | None:
    return schedules.in_part(context, *parted)


def _at_hour(context: Context, parted: tuple[Repeat, Hours], time: Hours) -> Repeat | None:
    return schedules.at_time_in_part(context, *parted, time)


def _at_stated_time(context: Context, rule: Repeat, time: Hours) -> Repeat | None:
    return None if time.guess and time.start % 60 == 0 and not time.end else schedules.at_time(context, rule, time)


def _from_the_hour(context: Context, rule: Repeat, time: Hours) -> Repeat | None:
    return schedules.at_time(context, rule, time) if rule.weekdays and not (time.end or rule.step) else None


def _at_the_hour(context: Context, rule: Repeat, hour: int) -> Repeat | None:
    """ "Every day 13h" is no length."""
    return schedules.at_time(context, rule, Hours(hour * 60)) if 12 < hour < 24 and rule.unit == "day" else None


def _through_the_week(context: Context, first: int, last: int, time: Hours) -> Repeat | None:
    """ "Mon to Fri 8.20". "Mon-Tue 3pm" may as well end then."""
    weekdays = schedules.weekday_range(context, first, last)
    rule = schedules.weekly(context, weekdays) if weekdays and len(weekdays) > 2 and not time.end else None
    return rule and _at_stated_time(context, rule, time)


def _each_day_of(context: Context, time: Hours, when: Moment) -> Repeat | None:
    """ "At 8am for the next 3 days"."""
    rule = None if time.end else _at_stated_time(context, _DAILY, time)
    return rule and schedules.during(context, rule, when)


def _teach_details(grammar: Grammar) -> None:
    grammar.define("PARTS", {"mornings": MORNING, "afternoons": AFTERNOON, "evenings": EVENING, "nights": NIGHT})
    grammar.add("PARTED", _in_part, f"{_EVERY} single? PART", "RULE INPART:part")
    grammar.add("PARTED", _in_part, "RULE ROUTINE:part", "RULE in_the PARTS:part")
    grammar.add("PARTED", partial(_weekdays_in_part, rule=Repeat("week")), "on? WEEKDAYS PARTS:part")
    grammar.add("PARTED", _weekdays_in_part, "WEEKDAYS PART ,? RULE")
    grammar.add("PARTED", partial(_in_part, rule=Repeat("day", 2)), f"{_EVERY} other PART")
    grammar.add("REPEAT", _any_hour, "PARTED")
    grammar.add("REPEAT", _at_hour, "PARTED at|@|around? TIME", "TIME PARTED")
    grammar.alias("REPEAT", "RULE")
    grammar.add("REPEAT", schedules.at_time, "REPEAT:rule ,? at|@|around TIME")
    grammar.add("REPEAT", _at_stated_time, "RULE ,? TIME", "TIME ,? RULE")
    grammar.add("REPEAT", _from_the_hour, "RULE from TIME")
    grammar.add("REPEAT", _at_the_hour, "RULE NUM:hour ^h")
    grammar.add("REPEAT", _through_the_week, f"WEEKDAY:first {TO} WEEKDAY:last ,? at|@? TIME")
    grammar.add("REPEAT", _through_the_week, f"TIME ,? WEEKDAY:first {TO} WEEKDAY:last")
    grammar.add("REPEAT", _each_day_of, "TIME for SPAN:when")
    begins = "from|starting|starting_from|starting_on|starting_in|beginning|beginning_on|as_of|starts|start|effective"
    grammar.add("REPEAT", schedules.starting, f"REPEAT:rule ,? {begins} EDGE:when")
    grammar.add(
        "REPEAT", schedules.until, "REPEAT:rule ,? until|till|til|through|thru|ending|ending_on|up_to EDGE:when"
    )
    grammar.add(
        "REPEAT", schedules.during, "REPEAT:rule for|during|over|in? SPAN:when", "REPEAT:rule during? PERIOD:when"
    )
    grammar.add("REPEAT", schedules.lasting, "REPEAT:rule ,? for LENGTH")
    grammar.add("REPEAT", schedules.lasting_one, "REPEAT:rule ,? for|over the_next|the_coming UNIT")
    grammar.add("REPEAT", schedules.lasting_from, f"REPEAT:rule ,? for LENGTH ,? {begins} EDGE:when")
    grammar.add("REPEAT", schedules.starting, "REPEAT:rule ,? first_one|the_first_one|first_on is? on? EDGE:when")
    grammar.add("REPEAT", schedules.starting, "REPEAT:rule , the? next|next_one is? due? on|in? EDGE:when")
    times = "time|times|occurrences|sessions|doses|^x|x|×"
    grammar.add("REPEAT", schedules.counted, f"REPEAT:rule ,|for? NUM {times}", "REPEAT:rule ,? x|× NUM")


def _sure(_: Context, date: Moment) -> Moment | None:
    return date._replace(guess=SURE) if date.cycle == "month" and date.guess == ORDINAL else None


def _teach_listed_days(grammar: Grammar) -> None:
    """ "Tue and Thu 6pm". A comma or a slash makes a list of two days only with an hour."""
    grammar.alias("ITEM", "NEAR", "DATE")
    grammar.add("MONTHDAY", _sure, "DATE")
    grammar.add("ROW", schedules.two_days, "ITEM:first ,|/? ITEM:day")
    grammar.add("ROW", schedules.more_days, "ROW:days ,|/? ITEM:day")
    grammar.add("LIST", schedules.two_days, "ITEM:first and|n|&|+|and_on ITEM:day")
    grammar.add("LIST", schedules.two_days, "on MONTHDAY:first and|& MONTHDAY:day")
    grammar.add("LIST", schedules.more_days, f"ROW:days {_AND}? ITEM:day", "LIST:days and|& ITEM:day")
    grammar.add("LISTED", schedules.on_days, "both? LIST:days", "LIST:days ,|of? PERIOD", "PERIOD ,|on? LIST:days")
    grammar.add("UNJOINED", schedules.on_days, "ROW:days")
    grammar.alias("REPEAT", "LISTED")
    grammar.add("REPEAT", _at_stated_time, "LISTED:rule ,? TIME", "TIME on? LISTED:rule", "UNJOINED:rule TIME")
    grammar.add("REPEAT", schedules.at_time, "UNJOINED:rule at|@ TIME", "at|@ TIME on? LISTED:rule")


def _teach_frequencies(grammar: Grammar) -> None:
    grammar.define("OFTEN", {"twice": 2, "thrice": 3, "a couple of times|a couple times": 2, "a few times": 3})
    grammar.alias("OFTEN", "NUM times|^x|x|×", "NUM -|to|or NUM:most times|^x|x")
    grammar.add("RULE", frequencies.times_in, "at_least? OFTEN a|per|/ UNIT")
    grammar.add("RULE", frequencies.times_in, "TIMESX:often UNIT")
    grammar.alias("TIMESX", "NUM ^x|x")
    grammar.add("RULE", frequencies.times_each, "at_least? OFTEN RULE")
    grammar.add("RULE", frequencies.days_in, "at_least? NUM:often days|nights|sessions a|per|/ UNIT")
    grammar.add("RULE", frequencies.length_in, "at_least? LENGTH a|per|/ UNIT")
    grammar.add("RULE", frequencies.longer_than_a_day, "LENGTH EVERYFEW:rule")
    grammar.add("EVERYFEW", schedules.every_length, f"{_EVERY} LENGTH")
    grammar.define("RULE", {"hourly|every hour|each hour|once an hour|once per hour": Repeat("day", step=60)})
    grammar.define("RULE", {"half hourly|every half hour|twice an hour": Repeat("day", step=30)})
    grammar.define("RULE", {"every other hour": Repeat("day", step=120)})
    grammar.add("RULE", frequencies.every_few_hours, f"once? {_EVERY} LENGTH")
    grammar.add("RULE", frequencies.after_last, f"LENGTH after|from|since {_DONE}|the_last_dose")
    grammar.add("RULE", frequencies.all_day, "RULE ,? around_the_clock|round_the_clock|day_and_night")
    grammar.add("RULE", frequencies.during_hours, "RULE ,? from|starting|starting_at|at? TIME")
    grammar.add("REPEAT", frequencies.course, "REPEAT:rule ,? for LENGTH")
    grammar.add("REPEAT", frequencies.starting_at, "REPEAT:rule ,? from|starting DAY at TIME")
    grammar.add("RULE", frequencies.on_days_of, "RULE ,? RULE:within", "RULE:within ,? on? RULE")
    grammar.add("TIMES", frequencies.two_times, f"TIME:first {_AND} at? TIME")
    grammar.add("TIMES", frequencies.more_times, f"TIMES {_AND} at? TIME")
    grammar.add("REPEAT", frequencies.at_times, "RULE ,? at|@ TIMES", "at|@ TIMES ,? RULE")
    grammar.add("REPEAT", frequencies.at_stated_times, "RULE ,? TIMES", "TIMES ,? RULE")
    grammar.add("PARTLIST", frequencies.two_times, f"PART:first {_AND} {_EVERY}? PART:time")
    grammar.add("PARTLIST", frequencies.more_times, f"PARTLIST:times {_AND} PART:time")
    grammar.add("REPEAT", frequencies.at_times, f"{_EVERY} PARTLIST:times")


def _moving_feast(context: Context, feast: str) -> str | None:
    return None if schedules.on_feast(context, feast) else SURE


def _teach_omissions(grammar: Grammar) -> None:
    grammar.add("OMITTED", omissions.named, "on|at? the? ONDAYS:weekdays", "in|during? MONTHS")
    grammar.add("OMITTED", partial(omissions.named, weekdays=(5, 6)), "on|at? the_weekend|weekend")
    grammar.add("OMITTED", omissions.days, "on|in|during|over? EDGE:when", "on|in|during|over? SPAN:when")
    grammar.add("NUMBERED", schedules.one, "the? DOM:item")
    grammar.add("NUMBERED", schedules.joined, f"NUMBERED:items {_AND} the? DOM:item")
    grammar.add("OMITTED", omissions.days_of_month, "on? NUMBERED:doms of? MONTH", "on? MONTH NUMBERED:doms")
    grammar.add("OMITTED", omissions.holidays, "on? public|bank|federal? holidays")
    grammar.alias("OMISSION", "OMITTED")
    grammar.add("OMISSION", omissions.both, f"OMITTED:first {_AND}|or OMISSION:last")
    grammar.add(
        "REPEAT", omissions.without, f"REPEAT:rule ,? {_EXCEPT} OMISSION", f"REPEAT:rule ( {_EXCEPT} OMISSION )"
    )
    grammar.add("UNHELD", _moving_feast, f"{_EVERY} FEAST")
