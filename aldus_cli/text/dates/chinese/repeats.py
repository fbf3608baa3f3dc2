"""Repeats."""

from functools import partial

from aldus_cli.model.times import Repeat
from aldus_cli.text.dates.chart import Grammar
from aldus_cli.text.dates.chinese.dates import TO, WEEK
from aldus_cli.text.dates.meaning import schedules
from aldus_cli.text.dates.values import SURE, Context, Hours, Length

_RULES = {
    "天天|一天一次|一日一次": Repeat("day"),
    "隔天|隔日|每隔一天|隔一天": Repeat("day", 2),
    "一周一次|每周一次|每星期一次": Repeat("week"),
    "隔周|每隔一周|双周|每双周": Repeat("week", 2),
    "每周两次|一周两次|每周2次": Repeat("week", weekdays=(0, 3)),
    "每周三次|一周三次|每周3次": Repeat("week", weekdays=(0, 2, 4)),
    "每月两次|每半个月|每半月": Repeat("month", month_days=(1, 15)),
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
    _teach_what_is_not_held(grammar)


def _teach_lists(grammar: Grammar) -> None:
    grammar.add("WEEKDAYS", schedules.one, "WEEKDAY:item")
    grammar.add("WEEKDAYS", schedules.joined, f"WEEKDAYS:items {_AND}? {WEEK}? DAYNAME:item")
    grammar.add("WEEKDAYS", schedules.weekday_range, f"WEEKDAY:first {TO} {WEEK}? DAYNAME:last")
    grammar.alias("ONDAYS", "WEEKDAYS")
    grammar.add("ONDAYS", schedules.workdays, "工作日")
    grammar.define("MDAY", {"最后一天|底|末|月底|月末": -1, "初|月初|第一天": 1})
    grammar.alias("MDAY", "DOM")
    grammar.add("DOMS", schedules.one, "MDAY:item")
    grammar.add("DOMS", schedules.joined, f"DOMS:items {_AND}? MDAY:item")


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
    grammar.add("RULE", schedules.on_nth, "RULE 的? NTH 个? ONDAYS:weekdays")
    grammar.add("RULE", schedules.on_feast, "每年|每个|每逢 的? FEAST")
    grammar.add("RULE", _in_month, "RULE 的? MONTH")
    grammar.add(
        "RULE", schedules.after_completion, f"{_DONE} 后|之后|以后 每|每隔|隔|过? LENGTH", "距上次|距离上次 LENGTH"
    )
    grammar.add("RULE", schedules.from_completion, f"{_DONE} 后|之后|以后 RULE")


def _in_month(context: Context, rule: Repeat, month: int) -> Repeat | None:
    return schedules.in_months(context, (month,), rule) if rule.unit == "year" else None


def _in_part(context: Context, part: Hours, time: Hours | None = None) -> Repeat | None:
    return schedules.at_time_in_part(context, _DAILY, part, time) if time else _DAILY


def _any_hour(_: Context, rule: Repeat, part: Hours) -> Repeat:
    return rule


def _on_workdays(context: Context, time: Hours) -> Repeat | None:
    rule = schedules.weekly(context, schedules.workdays(context))
    return schedules.at_time(context, rule, time) if rule else None


def _teach_details(grammar: Grammar) -> None:
    grammar.alias("REPEAT", "RULE", "RULE 一次")
    grammar.add("REPEAT", _any_hour, "RULE 的? PART")
    grammar.add("REPEAT", _in_part, "每 SHORT:part TIME?")
    grammar.add("REPEAT", schedules.at_time, "RULE 的? TIME")
    grammar.add("REPEAT", _on_workdays, "工作日 的? TIME")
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


def _unheld(_: Context, **__: object) -> str:
    return SURE


def _teach_what_is_not_held(grammar: Grammar) -> None:
    grammar.add("SEVERAL", _unheld, f"RULE? 的? NTH:first 个? WEEKDAY:day? {_AND} NTH:last 个? WEEKDAY")
    grammar.add("UNHELD", _unheld, "SEVERAL TIME?")
