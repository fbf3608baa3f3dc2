"""Clock times, parts of the day, and how they join a day."""

from functools import partial

from aldus_cli.text.dates.chart import Grammar
from aldus_cli.text.dates.chinese.dates import TO
from aldus_cli.text.dates.meaning import hours, periods
from aldus_cli.text.dates.meaning.hours import MIDNIGHT, NOON, part
from aldus_cli.text.dates.values import HOUR, SURE, TAIL, Context, Hours, Moment

_PARTS = {
    "凌晨": hours.SMALL_HOURS,
    "清晨|一早|一大早|大清早|黎明|清早": hours.DAWN,
    "早上|早晨|早间": part(6, 12),
    "上午|午前": hours.MORNING,
    "中午|午间|午休时": hours.MIDDAY,
    "下午|午后": hours.AFTERNOON,
    "傍晚|黄昏": part(17, 20),
    "晚上|晚间|夜晚|下班后|下班以后|下班之后": hours.NIGHT,
    "夜里|夜间|深夜|半夜|午夜": part(21, 24),
    "白天": hours.DAYTIME,
}
_SHORT_PARTS = {"早|晨": part(6, 12), "晚|夜": hours.NIGHT}
_ZONES = {
    "北京|中国|国内|香港|台北|台湾": "Asia/Shanghai",
    "东京|日本": "Asia/Tokyo",
    "首尔|韩国": "Asia/Seoul",
    "新加坡": "Asia/Singapore",
    "悉尼": "Australia/Sydney",
    "伦敦|英国": "Europe/London",
    "巴黎|柏林|德国|法国|中欧": "Europe/Berlin",
    "纽约|美东|美国东部|东部": "America/New_York",
    "美西|美国西部|太平洋|洛杉矶|旧金山|加州": "America/Los_Angeles",
    "格林威治|格林尼治|utc": "UTC",
}


def teach(grammar: Grammar) -> None:
    teach_clocks(grammar)
    teach_times(grammar)
    _teach_points(grammar)


def _past(_: Context, hour: Hours, minute: int = 0, guess: str = SURE) -> Hours | None:
    return hour._replace(start=hour.start + minute, guess=guess) if 0 <= minute < 60 else None


def teach_clocks(grammar: Grammar) -> None:
    grammar.add("OCLOCK", partial(hours.clock, guess=HOUR), "NUM:hour 点|时")
    grammar.define("QUARTERS", {"半": 30, "一刻|1刻": 15, "三刻|3刻": 45})
    grammar.alias("MINUTES", "QUARTERS 钟?", "NUM 分|分钟", "MM 分", "NUM 分 SECONDS")
    grammar.alias("SECONDS", "NUM 秒")
    grammar.define("CLOCK", {"正午": Hours(NOON), "午夜|子夜": Hours(MIDNIGHT)})
    grammar.define("MERIDIEM", {"am": 0, "pm": NOON})
    grammar.alias("CLOCK", "OCLOCK", "FACE")
    grammar.add("CLOCK", _past, "OCLOCK:hour 钟|整|正|多|钟整|多钟", "OCLOCK:hour 过|零? MINUTES:minute")
    grammar.add("CLOCK", partial(_past, guess=TAIL), "OCLOCK:hour MM:minute")
    grammar.add("CLOCK", partial(hours.moved, sign=-1), "差 MINUTES OCLOCK:clock", "OCLOCK:clock 差 MINUTES")
    grammar.add("CLOCK", hours.with_meridiem, "FACE:clock MERIDIEM", "BAREHOUR:clock MERIDIEM")
    grammar.add("BAREHOUR", hours.bare_hour, "NUM:hour")


def teach_times(grammar: Grammar) -> None:
    grammar.define("PART", _PARTS)
    grammar.define("SHORT", _SHORT_PARTS)
    grammar.define("PLACE", _ZONES)
    grammar.alias("ZONE", "PLACE 时间")
    grammar.alias("ONE", "CLOCK")
    grammar.add("ONE", hours.in_part, "PART 的? CLOCK", "SHORT:part CLOCK", "晚上|凌晨 PART CLOCK")
    grammar.alias("LOCAL", "ONE", "PART")
    grammar.add("LOCAL", hours.between, f"从? ONE:first {TO} ONE:last 之间?", f"从? BAREHOUR:first {TO} CLOCK:last")
    grammar.add(
        "LOCAL", _range_in_part, f"从? PART BAREHOUR:first {TO} CLOCK:last", f"PART 从 CLOCK:first {TO} CLOCK:last"
    )
    grammar.add("LOCAL", hours.either, "ONE:first 或|或者 ONE:last")
    grammar.add("LOCAL", hours.between, "ONE:first 和|与 ONE:last 之间")
    grammar.add("UNHELD", hours.several, "ONE:first 和|、|及|跟 ONE:last")
    grammar.add("WHEN", hours.impossible, "NUM:hour 点", "NUM:hour 点 NUM:minute 分")
    grammar.alias("TIME", "LOCAL")
    grammar.add("TIME", hours.in_zone, "ZONE LOCAL:time", "LOCAL:time ( ZONE )")


def _range_in_part(context: Context, part: Hours, first: Hours, last: Hours) -> Hours | None:
    start = hours.in_part(context, first, part)
    return start and hours.between(context, start, last)


def _range_in_daypart(context: Context, daypart: tuple[Moment, Hours], first: Hours, last: Hours) -> Moment | None:
    both = _range_in_part(context, daypart[1], first, last)
    return both and hours.on_day(context, both, daypart[0], SURE)


def _teach_points(grammar: Grammar) -> None:
    grammar.define("TURN", {"今": 0, "明": 1, "昨": -1})
    grammar.add("DAYPART", hours.part_of, "TURN:offset SHORT:part 上?")
    grammar.add("DAYPART", hours.day_part, "NEAR:day SHORT:part")
    grammar.add("POINT", hours.whole_part, "DAYPART")
    grammar.add("POINT", hours.in_daypart, "DAYPART 的? TIME")
    grammar.add("POINT", _range_in_daypart, f"从? DAYPART CLOCK:first {TO} CLOCK:last")
    grammar.add("POINT", hours.today_or_next, "TIME")
    grammar.add("POINT", hours.day_at_time, "DAY 的|,|当天|那天? TIME")
    grammar.add("POINT", hours.zoned_on_day, "ZONE DAY LOCAL:time")
    grammar.add("POINT", hours.this_time, "EDGE:when 的? 这个时候|这时候|此时|同一时间")
    grammar.add("SPAN", periods.between_instants, f"从? POINT:first {TO} POINT:last 之间?")
    grammar.alias("WHEN", "POINT")
