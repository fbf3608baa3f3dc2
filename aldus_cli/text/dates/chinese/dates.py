"""Days and periods, on the solar and the lunar calendar."""

from functools import partial

from aldus_cli.text.dates import almanac, digits
from aldus_cli.text.dates.chart import Grammar
from aldus_cli.text.dates.meaning import days, lengths, periods
from aldus_cli.text.dates.meaning.periods import EARLY, FIRST_HALF, LATE, MIDDLE, SECOND_HALF
from aldus_cli.text.dates.values import ORDINAL, SURE, Context, Length, Moment

TO = "到|至|-|~|--|直到|一直到"
WEEK = "周|星期|礼拜"
WEEKDAYS = [*"一二三四五六", "日|天"]
_OFFSETS = {
    "今天|今日|今儿|今儿个|本日": 0,
    "明天|明日|明儿|明儿个|次日|翌日": 1,
    "后天|后日": 2,
    "大后天": 3,
    "大大后天": 4,
    "昨天|昨日|昨儿": -1,
    "前天|前日": -2,
    "大前天": -3,
}
_SHIFTS = {
    "这|本|这个|这一|这一个|今个": 0,
    "下|下个|下一|下一个": 1,
    "下下|下下个": 2,
    "上|上个|上一|上一个": -1,
    "上上|上上个": -2,
}
_YEARS = {
    "今年|本年|本年度|这一年": 0,
    "明年|来年|下一年|下年|次年": 1,
    "后年": 2,
    "大后年": 3,
    "去年|上一年": -1,
    "前年": -2,
}
_PORTIONS = {
    "初|上旬|头|早些时候": EARLY,
    "中|中旬|中期": MIDDLE,
    "下旬|后期": LATE,
    "上半月|上半": FIRST_HALF,
    "下半月|下半": SECOND_HALF,
}
_BREAKS = {"国庆|国庆节|十一": ("on 10 1", 7), "春节|过年": ("lunar 1 1", 7), "五一|劳动节": ("on 5 1", 5)}
_SEASONS = {"春天|春季": 3, "夏天|夏季": 6, "秋天|秋季": 9, "冬天|冬季": 12}


def teach(grammar: Grammar) -> None:
    _teach_words(grammar)
    _teach_days(grammar)
    _teach_holidays(grammar)
    _teach_periods(grammar)
    _teach_parts_of_periods(grammar)
    _teach_offsets(grammar)
    _teach_ranges(grammar)


def _month(_: Context, num: int) -> int | None:
    return num if 1 <= num <= 12 else None


def _near_year(context: Context, yy: int) -> int | None:
    """ "26年" is a year, and "10年" more likely a length."""
    return yy if -3 <= yy - context.today.year <= 3 else None


def _teach_words(grammar: Grammar) -> None:
    grammar.define("DAYNAME", {f"{names}|{number + 1}": number for number, names in enumerate(WEEKDAYS)} | {"七": 6})
    grammar.alias("WEEKDAY", f"{WEEK} DAYNAME")
    grammar.define("OFFSET", _OFFSETS)
    grammar.define("SHIFT", _SHIFTS)
    grammar.define("YEARS", _YEARS)
    grammar.define("SEASON", _SEASONS)
    grammar.define("PORTION", _PORTIONS)
    grammar.define("KIND", {WEEK: "week", "月|月份": "month", "季度|季": "quarter", "周末": "weekend"})
    grammar.define("MONTH", {"元月": 1})
    grammar.add("MONTH", _month, "NUM 月|月份")
    grammar.alias("DOM", "NUM 日|号")
    grammar.add("WHOLEYEAR", periods.shifted_year, "YEARS:shift")
    grammar.add("WHOLEYEAR", _near_year, "YY 年")
    grammar.alias("WHOLEYEAR", "YEAR 年|年度")
    grammar.alias("INYEAR", "WHOLEYEAR 的?", "YY 年")


def _pair_in_year(context: Context, pair: tuple[int, int], year: int | None = None) -> Moment | None:
    """Chinese puts the month first, whatever the user's order for English."""
    return days.calendar_day(context, *pair, year)


def _within_the_day(context: Context, day: Moment) -> Moment | None:
    """七日内 counts days."""
    return None if day.guess == ORDINAL else days.end_of_day(context, day)


def _teach_days(grammar: Grammar) -> None:
    grammar.add("DATE", days.calendar_day, "公历|阳历? INYEAR:year? MONTH 的? DOM", "INYEAR:year? MONTH NUM:dom")
    grammar.add("DATE", _pair_in_year, "INYEAR:year? PAIR 日|号", "INYEAR:year PAIR")
    grammar.add("DATE", digits.pair, "NUM:first - NUM:second")
    grammar.add("DATE", days.day_of_month, "下次的|下一个|下个? DOM")
    grammar.add("DATE", days.day_in_month, "PERIOD 的? DOM")
    grammar.add("NEAR", days.relative, "OFFSET")
    grammar.add("NEAR", days.weekday, "WEEKDAY")
    grammar.add("NEAR", _weekday_of_week, "SHIFT WEEKDAY")
    grammar.alias("DAY", "DATE", "NEAR")
    grammar.add("DAY", days.with_weekday, "DATE:day ,? WEEKDAY", "DATE:day ( WEEKDAY )", "WEEKDAY ,? DATE:day")
    grammar.add("DAY", days.restated, "NEAR:day ,? DAY:again", "NEAR:day ( DAY:again )")
    grammar.add("DAY", days.weekday_in_week, "PERIOD 的? WEEKDAY")
    grammar.add("DAY", days.nth_weekday, "PERIOD 的? NTH 个? WEEKDAY")
    grammar.add("DAY", days.nth_day, "PERIOD 的? NTH 天|日")
    grammar.add("DAY", days.nth_workday, "PERIOD 的? NTH 个? 工作日")
    grammar.add("DAY", days.end_of_day, "DAY? 下班前|下班之前|下班以前", "DAY 结束前")
    grammar.add("DAY", _within_the_day, "DAY 之内|以内|内")
    grammar.alias("WHEN", "DAY", "PERIOD", "SPAN")


def _weekday_of_week(context: Context, shift: int, weekday: int) -> Moment:
    return days.weekday_of_week(context, weekday, shift)


def _holiday_break(context: Context, holiday: tuple[str, int], year: int | None = None) -> Moment | None:
    first = periods.observance(context, holiday[0], year)
    return first and lengths.lasting(context, first, Length("day", days=holiday[1]))


def _teach_holidays(grammar: Grammar) -> None:
    grammar.define("FEAST", almanac.named(almanac.CHINESE))
    grammar.add("DATE", periods.observance, "INYEAR:year? FEAST", "SHIFT FEAST")
    grammar.add("DATE", partial(periods.observance, feast="on 10 1"), "INYEAR:year? 十一")
    grammar.define("BREAK", _BREAKS)
    grammar.add("SPAN", _holiday_break, "INYEAR:year? BREAK:holiday 期间|假期|长假")
    grammar.define("MOON", {"正月": 1, "冬月": 11, "腊月": 12})
    grammar.alias("MOON", "农历|阴历|旧历 MONTH", "农历|阴历|旧历 MOON")
    grammar.alias("FIRSTDAYS", "初 NUM")
    grammar.alias("MOONDAY", "FIRSTDAYS 日?", "NUM 日|号?")
    grammar.add("DATE", periods.lunar_date, "INYEAR:year? MOON:month MOONDAY:dom")
    grammar.add("DATE", periods.lunar_date, "农历|阴历|旧历 INYEAR:year MONTH MOONDAY:dom")
    grammar.add("DATE", periods.lunar_date, "农历|阴历|旧历 INYEAR:year MOON:month MOONDAY:dom")
    grammar.add("DATE", periods.lunar_date, "INYEAR:year? MONTH FIRSTDAYS:dom")
    grammar.add("DATE", partial(periods.lunar_date, month=1), "INYEAR:year? 大年 FIRSTDAYS:dom")


def _weekend(context: Context, shift: int = 0) -> Moment | None:
    return periods.shifted(context, "weekend", shift)


def _teach_periods(grammar: Grammar) -> None:
    grammar.add("PERIOD", periods.shifted, "SHIFT KIND:unit")
    grammar.add("PERIOD", _weekend, "周末|双休日")
    grammar.add("PERIOD", periods.weekend_of, "PERIOD 的? 周末")
    grammar.add("PERIOD", periods.year, "WHOLEYEAR:year")
    grammar.add("PERIOD", periods.bare_year, "YEAR:number")
    grammar.add("PERIOD", periods.named_month, "INYEAR:year? MONTH")
    grammar.add("PERIOD", digits.year_and_month, "YEAR:first - NUM:second")
    grammar.add("PERIOD", periods.season, "INYEAR:year? SEASON")
    grammar.add(
        "PERIOD", periods.quarter, "INYEAR:year? NTH 个? 季度", "INYEAR:year? NUM:nth 季度", "INYEAR:year? q NUM:nth"
    )
    grammar.define("HALF", {"上半年": 1, "下半年": 2})
    grammar.add("PERIOD", periods.half, "INYEAR:year? HALF:nth")
    grammar.add("PERIOD", periods.around, "DAY 那|那个|那一|这|这一|所在的|的那 KIND:unit")


def _teach_parts_of_periods(grammar: Grammar) -> None:
    grammar.define("BARE", {"月": "month", "年": "year", "周": "week", "季度|季": "quarter"})
    grammar.add("THIS", periods.current, "BARE:unit")
    grammar.alias("ANY", "PERIOD", "THIS", "PERIOD 的? 月|年")
    grammar.add("SPAN", periods.portion, "ANY:period 的? PORTION")
    grammar.define(
        "MONTHPART", {"上旬": EARLY, "中旬": MIDDLE, "下旬": LATE, "上半月": FIRST_HALF, "下半月": SECOND_HALF}
    )
    grammar.add("SPAN", _of_this_month, "MONTHPART:portion")
    grammar.add("DAY", _last_day, "ANY:period 底|末|尾|终")
    grammar.add("PERIOD", periods.nth_part, "PERIOD 的? NTH 个? KIND:unit")
    grammar.add("SPAN", periods.rest, "PERIOD 剩下的时间|剩余时间|余下的时间|剩下几天")
    grammar.add("SPAN", periods.later_in, "PERIOD 晚些时候|稍后|晚点")
    grammar.add("SPAN", periods.due_within, "ANY:period 内|之内|以内")
    grammar.add("SPAN", partial(lengths.edge_of, nth=1), "PERIOD 的? 前|头 LENGTH")
    grammar.add("SPAN", partial(lengths.edge_of, nth=-1), "PERIOD 的? 后|最后 LENGTH")


def _of_this_month(context: Context, portion: tuple[int, int, int]) -> Moment | None:
    month = periods.current(context, "month")
    return month and periods.portion(context, portion, month)


def _last_day(context: Context, period: Moment) -> Moment | None:
    """周末 is the weekend, not the last day of a week."""
    return None if period.unit in ("week", "weekend") else periods.last_day(context, period)


def _teach_offsets(grammar: Grammar) -> None:
    grammar.define("SIGN", {"后|之后|以后|过后": 1, "前|之前|以前": -1})
    grammar.add(
        "AWAY", lengths.away, "LENGTH SIGN", "过|再过|还有 LENGTH 后|之后|以后?", "DAY:origin 的? SIGN 的? LENGTH"
    )
    grammar.add("AWAY", lengths.away, "POINT:origin SIGN LENGTH")
    grammar.add(
        "AWAY", partial(lengths.away, length=Length("workday", workdays=1)), "下个工作日|下一个工作日|下一工作日"
    )
    grammar.add("DAY", partial(lengths.of_unit, unit="day"), "AWAY")
    grammar.add("POINT", partial(lengths.of_unit, unit="minute"), "AWAY")
    grammar.add("DAY", days.weekday_beside, "DAY SIGN 的? 第一个|那个? WEEKDAY")
    grammar.add("DAY", lengths.weekday_in, "LENGTH 后|之后|以后 的? WEEKDAY")
    grammar.add("SPAN", lengths.within, "未来|接下来? 的? LENGTH 内|之内|以内")
    grammar.add("SPAN", lengths.ahead, "未来|接下来|今后|往后|之后|后|后面|下 的? LENGTH")
    grammar.add("SPAN", partial(lengths.ahead, sign=-1), "过去|前|最近|近|上 的? LENGTH")
    grammar.add("SPAN", _these_days, "这|从现在起|即日起 LENGTH")
    grammar.add("SPAN", partial(_these_days, length=Length("day", days=2)), "今明两天|今明天")
    grammar.add("SPAN", partial(lengths.ahead, length=Length("day", days=2)), "明后天|明后两天")


def _these_days(context: Context, length: Length) -> Moment | None:
    return lengths.lasting(context, Moment(context.today), length)


def _months_until(context: Context, first: int, last: int, year: int | None = None) -> Moment | None:
    if not 1 <= first < last:
        return None
    return periods.between(context, periods.named_month(context, first, year), periods.named_month(context, last, year))


def _days_until(context: Context, first: int, last: int) -> Moment | None:
    """16到20号."""
    start, end = (days.day_of_month(context, dom) if first < last else None for dom in (first, last))
    span = start and end and periods.between(context, start, end)
    return span and span._replace(guess=ORDINAL)


def _two_days(context: Context, first: int, last: int) -> Moment | None:
    return _days_until(context, first, last) if last == first + 1 else None


def _weekday_until(context: Context, first: Moment, last: int) -> Moment | None:
    return periods.between(context, first, days.weekday(context, last))


def _stated(context: Context, first: Moment, last: Moment) -> Moment | None:
    span = periods.between(context, first, last)
    return span and span._replace(guess=SURE)


def _teach_ranges(grammar: Grammar) -> None:
    grammar.alias("EDGE", "DAY", "PERIOD")
    grammar.add("SPAN", _stated, f"从|自? EDGE:first 起|开始? {TO} EDGE:last 之间|期间|为止|止?")
    grammar.add("SPAN", _stated, "EDGE:first 和|与 EDGE:last 之间")
    grammar.add("SPAN", periods.adjoining, "DAY:first 和|、? DAY:last")
    grammar.add("SPAN", periods.either, "DAY:first 或|或者|/ DAY:last")
    grammar.add("SPAN", periods.days_of_month, f"从? INYEAR:year? MONTH NUM:first {TO} DOM:last")
    grammar.add("SPAN", _days_until, f"从? NUM:first {TO} DOM:last")
    grammar.add("SPAN", _two_days, "NUM:first 、|和 DOM:last")
    grammar.add("SPAN", _months_until, f"从? INYEAR:year? NUM:first {TO} MONTH:last")
    grammar.add("SPAN", _weekday_until, f"从? NEAR:first {TO} DAYNAME:last")
    grammar.add("SPAN", periods.from_today, f"从? 现在|即日 起? {TO} EDGE:last")
    grammar.add("SPAN", lengths.lasting, "从? DAY:origin 起|开始 的|连续? LENGTH")
