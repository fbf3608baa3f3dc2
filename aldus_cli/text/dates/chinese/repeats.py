"""Repeats."""

from functools import partial

from aldus_cli.model.times import Repeat
from aldus_cli.text.dates.chart import Grammar
from aldus_cli.text.dates.chinese.dates import TO, WEEK
from aldus_cli.text.dates.meaning import frequencies, omissions, schedules
from aldus_cli.text.dates.meaning.hours import EVENING, MIDDAY, MORNING
from aldus_cli.text.dates.values import Context, Hours, Length

_RULES = {
    "天天|一天一次|一日一次": Repeat("day"),
    "隔天|隔日|每隔一天|隔一天": Repeat("day", 2),
    "一周一次|每周一次|每星期一次": Repeat("week"),
    "隔周|每隔一周|双周|每双周": Repeat("week", 2),
    "每半个月|每半月": Repeat("month", month_days=(1, 15)),
    "每小时|每个小时|每个钟头": Repeat("day", step=60),
    "每月|每个月|月月|一月一次": Repeat("month"),
    "每季|每季度": Repeat("month", 3),
    "年年|一年一次": Repeat("year"),
    "每周末|每个周末|每逢周末": Repeat("week", weekdays=(5, 6)),
}
_AND = "、|和|,|及|与|跟|/"
_DONE = "完成|做完|上次|上次完成|上一次|每次完成|上次做完|每次做完"
_DAILY = Repeat("day")


def teach(grammar: Grammar) -> None:
    _teach_lists(grammar)
    _teach_rules(grammar)
    _teach_details(grammar)
    _teach_listed_days(grammar)
    _teach_frequencies(grammar)
    _teach_omissions(grammar)


def _teach_lists(grammar: Grammar) -> None:
    grammar.add("WEEKDAYS", schedules.one, "WEEKDAY:item")
    grammar.add("WEEKDAYS", schedules.joined, f"WEEKDAYS:items {_AND}? {WEEK}? DAYNAME:item")
    grammar.add("WEEKDAYS", schedules.weekday_range, f"WEEKDAY:first {TO} {WEEK}? DAYNAME:last")
    grammar.alias("ONDAYS", "WEEKDAYS")
    grammar.add("ONDAYS", schedules.workdays, "工作日")
    grammar.define("MDAY", {"最后一天|底|末|月底|月末": -1, "初|月初|第一天": 1})
    grammar.alias("MDAY", "DOM")
    grammar.add("MDAY", schedules.from_end, "NTH 天")
    grammar.add("MONTHS", schedules.one, "MONTH:item")
    grammar.add("MONTHS", schedules.joined, f"MONTHS:items {_AND}? MONTH:item")
    grammar.add("MONTHS", schedules.month_range, f"MONTH:first {TO} MONTH:last")
    grammar.add("MONTHS", _bare_month, "NUM 、|和|/ MONTHS")
    grammar.add("NTHS", schedules.one, "NTH:item 个?")
    grammar.add("NTHS", schedules.joined, f"NTHS:items {_AND}? NTH:item 个?")
    grammar.add("PLACES", schedules.places, "NTHS ONDAYS:weekdays", f"PLACES:before {_AND} NTHS ONDAYS:weekdays")
    grammar.add("DOMS", schedules.one, "MDAY:item")
    grammar.add("DOMS", schedules.joined, f"DOMS:items {_AND}? MDAY:item")


def _bare_month(context: Context, num: int, months: tuple[int, ...]) -> tuple[int, ...] | None:
    """1、4、7月."""
    return schedules.joined(context, months, num) if 1 <= num <= 12 else None


def _spaced(context: Context, length: Length) -> Repeat | None:
    """每隔一天 skips a day, while 每隔三天 is said for every third."""
    return None if length.days in (1, 7) else schedules.every_length(context, length)


def _teach_rules(grammar: Grammar) -> None:
    grammar.define("RULE", _RULES)
    grammar.add("RULE", schedules.every, "每 个? UNIT")
    grammar.add("RULE", schedules.every_length, "每 LENGTH", "LENGTH 一次")
    grammar.add("RULE", _spaced, "每隔|每过 LENGTH")
    grammar.add("RULE", schedules.weekly, "每|每个|每逢|逢 WEEKDAYS")
    grammar.add("RULE", partial(schedules.weekly, num=2), "隔|每隔一个|每两个|每两|双 WEEKDAYS")
    grammar.add("RULE", partial(schedules.every, unit="workday"), "工作日 每天", "每逢 工作日")
    grammar.add("RULE", schedules.on_weekdays, "RULE 的? ONDAYS:weekdays", "ONDAYS:weekdays 的? RULE")
    grammar.add("RULE", schedules.on_month_days, "RULE 的? DOMS")
    grammar.add("RULE", schedules.on_places, "RULE 的? PLACES")
    grammar.add("RULE", schedules.if_weekday, "RULE 逢 WEEKDAYS")
    grammar.add("RULE", schedules.before_end, "RULE 的? 底|末|月底|月末 前|之前 LENGTH")
    grammar.add("RULE", schedules.on_feast, "每年|每个|每逢 的? FEAST")
    grammar.add("RULE", _in_months, "RULE 的? MONTHS")
    grammar.add("REPEAT", schedules.in_months, "REPEAT:rule ,? 仅限|只在|限 MONTHS")
    grammar.add(
        "RULE", schedules.after_completion, f"{_DONE} 后|之后|以后 每|每隔|隔|过? LENGTH", "距上次|距离上次 LENGTH"
    )
    grammar.add("RULE", schedules.from_completion, f"{_DONE} 后|之后|以后 RULE")


def _in_months(context: Context, rule: Repeat, months: tuple[int, ...]) -> Repeat | None:
    return schedules.in_months(context, months, rule) if rule.unit == "year" else None


def _in_part(context: Context, part: Hours, time: Hours | None = None) -> Repeat | None:
    return schedules.at_time_in_part(context, _DAILY, part, time) if time else schedules.in_part(context, _DAILY, part)


def _on_workdays(context: Context, time: Hours) -> Repeat | None:
    rule = schedules.weekly(context, schedules.workdays(context))
    return schedules.at_time(context, rule, time) if rule else None


def _teach_details(grammar: Grammar) -> None:
    grammar.alias("REPEAT", "RULE", "RULE 一次")
    grammar.add("REPEAT", schedules.in_part, "RULE 的? PART")
    grammar.add("REPEAT", _in_part, "每 SHORT:part TIME?")
    grammar.add("REPEAT", schedules.at_time, "RULE 的? TIME")
    grammar.add("REPEAT", _on_workdays, "工作日 的? TIME", "周一到周五|周一至周五 的? TIME")
    grammar.add("REPEAT", schedules.starting, "REPEAT:rule ,? 下次|下一次 是|在? EDGE:when")
    grammar.add(
        "REPEAT",
        schedules.starting,
        "从|自? EDGE:when 起|开始 ,? REPEAT:rule",
        "REPEAT:rule ,? 从|自 EDGE:when 起|开始",
    )
    grammar.add("REPEAT", schedules.until, "REPEAT:rule ,? 到|直到|至|一直到 EDGE:when 为止|止|结束?")
    grammar.add("REPEAT", schedules.during, "SPAN:when 的? REPEAT:rule", "PERIOD:when REPEAT:rule")
    grammar.add("REPEAT", schedules.lasting, "REPEAT:rule ,? 持续|连续|坚持 LENGTH", "连续 LENGTH REPEAT:rule")
    grammar.add("REPEAT", schedules.counted, "REPEAT:rule ,? 共|一共|总共 NUM 次")


def _teach_listed_days(grammar: Grammar) -> None:
    grammar.add("LIST", schedules.two_days, "DAY:first 和|、|及|与|跟? DAY:day")
    grammar.add("LIST", schedules.more_days, "LIST:days 和|、|及|与|跟? DAY:day")
    grammar.add("LISTED", schedules.on_days, "LIST:days")
    grammar.alias("REPEAT", "LISTED")
    grammar.add("REPEAT", schedules.at_time, "LISTED:rule 的? TIME")


def _teach_frequencies(grammar: Grammar) -> None:
    grammar.define(
        "WHOLE", {"一天|一日": _DAILY, "一周|一星期|一个星期": Repeat("week"), "一个月|一月": Repeat("month")}
    )
    grammar.define("WHOLE", {"一年": Repeat("year")})
    grammar.add("RULE", frequencies.times_each, "RULE 至少? NUM:often 次|回|遍", "WHOLE:rule 至少? NUM:often 次|回|遍")
    grammar.add("RULE", frequencies.longer_than_a_day, "RULE 至少? LENGTH", "WHOLE:rule 至少? LENGTH")
    grammar.add("RULE", frequencies.length_each, "RULE 共 LENGTH")
    grammar.add("RULE", frequencies.every_few_hours, "每|每隔|每过 LENGTH", "LENGTH 一次")
    grammar.add("RULE", frequencies.after_last, f"{_DONE} 后|之后|以后 隔|过? LENGTH")
    grammar.add("RULE", frequencies.all_day, "全天|昼夜 RULE")
    grammar.add("RULE", frequencies.during_hours, "RULE ,? 从? TIME 起|开始?", "TIME ,? RULE")
    grammar.add("REPEAT", frequencies.course, "REPEAT:rule ,? 持续|连续|坚持 LENGTH", "连续 LENGTH REPEAT:rule")
    grammar.add("REPEAT", frequencies.starting_at, "REPEAT:rule ,? 从 DAY TIME 起|开始")
    grammar.add("RULE", frequencies.on_days_of, "RULE ,? RULE:within")
    grammar.add("RULE", _quota_on, "RULE , ONDAYS:weekdays")
    grammar.add("TIMES", frequencies.two_times, f"TIME:first {_AND} TIME")
    grammar.add("TIMES", frequencies.more_times, f"TIMES {_AND} TIME")
    grammar.define("TIMES", {"早晚": (MORNING, EVENING), "早中晚": (MORNING, MIDDAY, EVENING)})
    grammar.add("REPEAT", frequencies.at_times, "RULE 的? TIMES 各一次?")


def _quota_on(context: Context, rule: Repeat, weekdays: tuple[int, ...]) -> Repeat | None:
    return schedules.on_weekdays(context, rule, weekdays) if rule.is_quota else None


def _teach_omissions(grammar: Grammar) -> None:
    grammar.add("OMITTED", omissions.named, "ONDAYS:weekdays", "MONTHS")
    grammar.add("OMITTED", partial(omissions.named, weekdays=(5, 6)), "周末|双休日")
    grammar.add("OMITTED", omissions.days, "EDGE:when", "SPAN:when")
    grammar.add("OMITTED", omissions.holidays, "节假日|法定节假日|法定假日|公共假期")
    grammar.alias("OMISSION", "OMITTED")
    grammar.add("OMISSION", omissions.both, f"OMITTED:first {_AND} OMISSION:last")
    grammar.add("REPEAT", omissions.without, "REPEAT:rule ,? OMISSION 除外", "REPEAT:rule ( OMISSION 除外 )")
    grammar.add("REPEAT", omissions.without, "REPEAT:rule ,? 除了|除|不含|不包括 OMISSION 外|以外|之外?")
    grammar.add("REPEAT", omissions.without, "除了|除 OMISSION 外|以外|之外? ,? REPEAT:rule")
