"""Whether characters that could be a time are one here, with no spaces to go by, and whether it dates the work."""

from aldus_cli.model.times import Repeat
from aldus_cli.text.dates.chart import Tokens
from aldus_cli.text.dates.chinese.numbers import NUMERALS
from aldus_cli.text.dates.meaning.lengths import is_short
from aldus_cli.text.dates.mentions import Candidate, Setting
from aldus_cli.text.dates.values import (
    AFTER,
    BEFORE,
    DIGITS,
    DUE,
    FEAST,
    HOUR,
    HOURS,
    LONG_UNITS,
    LOOSE,
    NOUN,
    OPEN,
    ORDINAL,
    SUBJECT,
    WITHIN,
    YEAR,
    Length,
    Moment,
)
from aldus_cli.text.words import is_han

# Words that begin before a time's first character, or go on after its last, and so own that character.
_WORDS_INTO = frozenset(
    """一下 一上 一晚 朝一 当过 做过 住过 学过 去过 用过 以下 线下 楼下 剩下 留下 记下 写下 放下 拿下 如下
    私下 手下 马上 晚上 早上 线上 网上 楼上 以上 加上 路上 会上 带上 赶上 跟上 然后 以后 之后 最后 落后
    背后 先后 随后 目前 之前 以前 提前 当前 说明 证明 声明 聪明 表明 发明 注明 透明 如今 至今 基本 成本
    版本 日本 根本 课本 脚本 样本 文本 资本 原本 记本 周周 岁月 青年 少年 老年 童年 成年 中年 去年 今年
    明年 每年 每月 每周 通过 经过 不过 超过 错过 难过 度过 附近 靠近 接近 出差 误差 很差 太差 尽早 提早
    趁早 很晚 太晚 熬夜 不早 不晚 最晚 最早""".split()
)
_WORDS_OUT = frozenset(
    """一起 一定 一直 一共 一些 一样 一般 一切 一次 一遍 一趟 一下 一个 一块 一律 一并 一边 一点 二手
    一整天 一整个 一整晚 一整夜 一整周 一整年
    三次 四次 五次 天气 天天 天才 日程 日常 日记 日志 日历 日语 日报 日期 日本 日用 日游 周报 周边 周围
    周年 周期 周刊 周岁 周转 周到 月饼 月亮 月薪 月报 月租 月供 月嫂 月球 月卡 年级 年龄 年薪 年纪 年轻
    年报 年代 底下 初步 初稿 初中 初审 中心 中国 中文 中介 中午 头发 头痛 头疼 终于 终奖 尾款 末班 内容
    内部 内存 早点 早餐 早饭 早起 早会 早班 早睡 早些 晚点 晚餐 晚饭 晚会 晚宴 晚班 晚些 夜宵 夜班 夜跑
    晨会 晨跑 午茶 点点 点儿 多个 整理 整个 正式 正好 半天 半小 时间 时候 时期 时区 前往 前端 前台 后台
    后端 后续 过来 过去""".split()
)
# These overrule the pairs above: 下周报告 is 下周 and 报告.
_WORDS_BEYOND = frozenset(
    "报告 报名 报销 报到 报价 报税 转账 到货 到期 期末 期中 刊登 天才 才能 常规 记得 本人 点钟 点半 点外".split()
)
_NUMBERED = tuple(
    """线 楼 门 房 床 桌 位 车 馆 厅 院 店 窗 机 柜 口 站 台 球 键 字 码 仓 会议室 教室 电池 选手 文件
    文 同学 同志 出口 航站 场 通道 纸箱 箱 仓 库 灯 地铁 公路 方案 病 风球
    公寓 宿舍 大楼 大厅 大街 别墅 车间 车厢 厂房 单元 栋 诊室 展位 登机口 码头""".split()
)
_POINTS = tuple(
    """建议 意见 要求 原因 看法 想法 问题 内容 理由 注意 体会 共识 不同 好处 区别 感想
    之间 水 一线""".split()
)
_COUNTING_DAYS = ("内", "之内", "以内", "留存", "均", "年化", "无理由", "线")
_HANDING_IN = ("交", "要", "要交", "得交", "提交", "上交")
_BOOKED = ("约了", "挂了", "到了", "订了", "定了", "约的", "挂的", "约好", "好了", "约上")
_BEFORE_POINTS = frozenset("第 这 那 有 几 下 哪 某 共 百 分".split())
_MEASURES = tuple("% 元 块 万 亿 倍 个 件 人 岁 度 米 斤 克 公 杯 勺 页 折 版 分 次 条 张 本 只 台 寸 的人".split())
_TIES = ("前", "之前", "以前", "截止", "到期", "号", "日", "之后", "以后", "开始")
_PLAIN_WORDS = frozenset("元宵 十一 六一 五一 新年 小年 过年 清明 白露 小满 跨年 年初一 次日".split())
# Characters that end given names, and seldom begin what is done on a day.
_GIVEN_NAMES = frozenset("鸣凡帆峰伟强军杰涛斌辉鹏宇轩涵婷娜芳丽敏琳瑶怡萍玲霞燕勇刚磊俊豪博浩然诺翔翼围楠菲妍彤晖昊睿")
_BEGUN_BY_NAMES = (
    "强调",
    "强制",
    "军训",
    "博物",
    "博士",
    "然后",
    "围观",
    "丽江",
    "敏捷",
    "刚好",
    "峰会",
    "帆船",
    "鸣笛",
)
_TITLES = ("头条", "简史", "说法", "怀胎", "优鲜", "向上", "热度")


def ahead(tokens: Tokens, at: int) -> str:
    return "".join(tokens.words[at : at + 5])


def is_whole(tokens: Tokens, start: int, stop: int, free: int) -> bool:
    """Whether the span cuts no word and no number in two."""
    first, last, previous, following = tokens[start], tokens[stop - 1], tokens[start - 1], tokens[stop]
    if start > free and (
        previous + first in _WORDS_INTO or (tokens.glued(start) and _is_numeral(first) and _counts_on(previous))
    ):
        return False
    if (last in NUMERALS and following in NUMERALS and stop - start > 3) or ahead(tokens, stop).startswith(_TITLES):
        return False
    if first == "月" and start > free and previous in NUMERALS:
        return False
    if last in ("早", "晚") and ahead(tokens, stop).startswith(("到", "退", "走")) and stop - start > 2:
        return False
    if last in ("早", "晚") and ahead(tokens, stop).startswith(("一点", "一些")):
        return False
    if first == "每" and last + following == "周到":
        return True
    if first == "上" and not is_han(tokens[start + 1]) and not tokens.glued(start + 1):
        return False  # 传到 gitlab 上 20min
    if last + following == "一起" and previous in ("从", "自"):
        return True
    return last + following not in _WORDS_OUT or following + tokens[stop + 1] in _WORDS_BEYOND


def _is_numeral(word: str) -> bool:
    return word in NUMERALS or word[:1].isdigit()


def _counts_on(word: str) -> bool:
    return word in NUMERALS or word in ("第", "千", "万", "闰")


def is_time(tokens: Tokens, start: int, stop: int, moment: Moment) -> bool:
    text, following = "".join(tokens.words[start:stop]), ahead(tokens, stop)
    if _is_numeral(tokens[stop - 1]) and tokens[stop - 2] not in ("周", "期", "拜") and following.startswith(_MEASURES):
        return False
    if _is_person(tokens, start, stop) or (
        text.endswith("号") and "月" not in text and following.startswith(_NUMBERED)
    ):
        return False
    if text.endswith(("日前", "日之前", "日以前")) and text.partition("日")[0].isdecimal():
        return False  # 20日前 is by the 20th, and not twenty days ago
    if text.endswith("日") and moment.guess == ORDINAL and following.startswith(_COUNTING_DAYS):
        return False
    if moment.impossible and moment.unit == "minute" and "点" in text[:4]:
        dated = not is_han(tokens[start - 1]) or tokens[start - 1] in "在天午上晚早日号一二三四五六"
        return dated and not following.startswith(_POINTS)
    if text.endswith(("点", "时")):
        return _is_hour(tokens, start, stop, moment)
    if text.endswith("号") and moment.guess == ORDINAL:
        return tokens[start - 1] not in (
            "路",
            "街",
            "道",
            "巷",
            "弄",
            "编",
            "大",
            "小",
            "批",
        )
    if moment.guess == NOUN and following.startswith("好") and len(following) < 3:
        return False
    if moment.guess == YEAR:
        return 2010 <= moment.first.year < 2050 and not is_han(tokens[start - 1]) and is_han(tokens[stop])
    if text in _PLAIN_WORDS:
        return _is_festival(text, tokens[start - 1], following)
    if text in ("十分", "一点十分", "一时半", "春天", "夏天", "秋天", "冬天") and following.startswith(
        ("会", "刻", "重要", "的")
    ):
        return False
    return (
        _is_dated_by_digits(tokens, start, following, moment) if moment.guess in (DIGITS, LOOSE, HOUR, HOURS) else True
    )


def _is_person(tokens: Tokens, start: int, stop: int) -> bool:
    """周 is also a surname: 周一鸣, 给周天成打电话."""
    if tokens[start] != "周" or stop - start != 2 or not is_han(tokens[stop]):
        return False
    if tokens[stop] in _GIVEN_NAMES:
        return not ahead(tokens, stop).startswith(_BEGUN_BY_NAMES)
    addressed = tokens[start - 1] == "给" and ahead(tokens, stop + 1).startswith(("打", "发", "回", "送", "寄", "写"))
    return (addressed and tokens[stop] != "的") or ahead(tokens, stop + 1).startswith(("先生", "女士"))


def _is_hour(tokens: Tokens, start: int, stop: int, moment: Moment) -> bool:
    """一点 is also "a little", and 三点 "three points"."""
    following, previous = ahead(tokens, stop), tokens[start - 1]
    glued_digits = following[:1].isdigit() and tokens.glued(stop)
    if (following.startswith(_POINTS)) or glued_digits:
        return False
    if moment.guess != HOUR and tokens[stop - 2] != "一":
        return following[:1] not in NUMERALS or following.startswith(("一", "三楼", "二楼"))
    if tokens[stop - 2] == "一" and tokens[stop - 3] != "十":
        return _is_one_o_clock(tokens, start, stop)
    spelled_shi = tokens[stop - 1] == "时" and not tokens[start][0].isdigit()
    return (
        previous not in _BEFORE_POINTS and not spelled_shi and (following[:1] not in NUMERALS or following[0] == "一")
    )


def _is_one_o_clock(tokens: Tokens, start: int, stop: int) -> bool:
    if tokens[stop] in ("都", "也") or tokens[stop - 1] == "时":
        return False
    if stop - start == 2:
        opens = not is_han(tokens[start - 1]) or tokens[start - 1] in ("在", "到", "们")
        return opens and ahead(tokens, stop).startswith(
            ("开", "到", "见", "出发", "去", "在", "前", "之前", "左右", "集合")
        )
    return tokens[stop - 3] not in ("早", "晚") or tokens[stop - 4] in ("今", "明")


def _is_festival(name: str, previous: str, following: str) -> bool:
    if name in ("十一", "六一", "五一"):
        sequels = ("前", "之前", "后", "之后", "期间", "假", "放假", "去", "回", "出", "带", "长假", "当天", "那天")
        return following.startswith(sequels) or (name != "十一" and not following.startswith(("路", "广场", "大道")))
    if name in ("小满", "白露"):
        return following.startswith(("前", "后", "之", "那天", "节气"))
    return previous not in ("吃", "买", "煮", "包", "和", "给", "找") and not following.startswith(
        ("上河", "快乐", "轻")
    )


def _is_dated_by_digits(tokens: Tokens, start: int, following: str, moment: Moment) -> bool:
    """Bare digits: "3/15", "3.15", "7.30"."""
    if not tokens[start].isascii() or moment.guess == NOUN:
        return True
    tied = following.startswith(_TIES) or tokens[start - 1] in ("在", "于", "止", "至", "ddl", "due")
    tied |= tokens[start - 1] in ("是", ":") and tokens[start - 2] in ("ddl", "deadline", "止", "期")
    if moment.guess == DIGITS:
        return tied or not (tokens[start] in ("1/2", "1/3", "2/3", "1/4", "3/4") or moment.impossible)
    return tied and moment.guess == LOOSE and not moment.impossible


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {phrase: bond for phrases, bond in groups.items() for phrase in phrases.split()}


# A longer word that holds a tie, such as 现在 or 前台, is listed with this bond, and ties nothing.
_NO_TIE = "none"
_BEFORE = _table(
    {
        "最晚 最迟 最晚在 最迟在 最晚于 截止 截止到 截止于 截至 不晚于 不迟于 赶在 截止日期": DUE,
        "截止日期: 截止日期是 截止: due 限 限于 截单 截稿": DUE,
        "截止时间 截止时间: 截止时间是 期限 期限是 ddl ddl: ddl是 deadline deadline: deadline是 直到": DUE,
        "从 自 最早 不早于 等到": OPEN,
        "在 于 大约 大概 大约在 大概在 等 到了": "",
        "现在 正在 实在 存在 关于 由于 对于 至于 终于 属于 等于 用于 服从 各自 亲自 来自 独自 定在": _NO_TIE,
        "安排在 放在 改在 权限 上限 有限 不限 无限 极限": _NO_TIE,
    }
)
_AFTER = _table(
    {
        "前 之前 以前": BEFORE,
        "截止 为止 止 前截止 之前截止": DUE,
        "后 之后 以后 过后": AFTER,
        "起 开始 算起": OPEN,
        "左右 前后 的时候 期间 当天 那天 整 准时 假期 份": "",
        "前往 前台 前端 前去 前来 前面 前进 后台 后端 后面 后续 后勤 起床 起飞 起草 起诉 起来 起早": _NO_TIE,
        "整理 整个 整改 止痛": _NO_TIE,
    }
)
_BEFORE_LENGTH = _table(
    {
        "需要 要 需 花 要花 得花 用 要用 用时 耗时 预计 估计 大概 大约 约 差不多 时长 预留 留 持续": DUE,
        "预计需要 预计要": DUE,
        "大概要 大概需要 大约要 大约需要 估计要 估计需要 可能要 可能需要 预计用时 预计耗时 预计花 大概花 大概得": DUE,
    }
)
_AFTER_LENGTH = _table({"左右 就够 就够了 就行 的时间 时间 搞定": DUE})
_LONGEST = 6
_RECORDS = tuple(
    """发票 账单 报表 报告 财报 总结 计划 规划 预算 数据 工资 房租 业绩 目标 销售 报销单 考勤 礼物 礼品
    贺卡 红包 装饰 树 晚会 活动 方案 排班 款 晚餐 晚宴 派对 聚会 促销 海报 okr kpi""".split()
)
_NOT_EVENTS = tuple("提 目 当 从 往 向 门 面 眼 睡 睡觉 饭 餐 楼 站 的 把 和 跟 给 去 找 看 查".split())
_WEEKDAYS = frozenset(f"周{day}" for day in "一二三四五六日末")
_NOT_EFFORT = (
    "超时",
    "延迟",
    "提前",
    "推迟",
    "迟到",
    "每",
    "间隔",
    "过期",
    "改成",
    "改为",
    "设为",
    "设置为",
    "超过",
    "了",
    "缓存",
)


def judge(tokens: Tokens, candidate: Candidate, free: int) -> Setting | None:
    start, stop, value = candidate
    if not (_stands_alone(tokens, start, stop) and is_whole(tokens, start, stop, free)):
        return None
    if isinstance(value, Length):
        return _length(tokens, start, stop, value, free)
    if isinstance(value, Repeat):
        return _repeat(tokens, start, stop, free)
    return _moment(tokens, start, stop, value, free) if is_time(tokens, start, stop, value) else None


def _stands_alone(tokens: Tokens, start: int, stop: int) -> bool:
    """Only an end in digits or letters can be a piece of a name or an address."""
    opens = is_han(tokens[start]) or tokens.stands_alone(start, len(tokens))
    return opens and (is_han(tokens[stop - 1]) or tokens.stands_alone(0, stop))


def _back(table: dict[str, str], tokens: Tokens, stop: int, free: int) -> tuple[int, str]:
    for start in range(max(free, stop - _LONGEST), stop):
        if (bond := table.get("".join(tokens.words[start:stop]))) is not None:
            return (stop, "") if bond == _NO_TIE else (start, bond)
    return stop, ""


def _forward(table: dict[str, str], tokens: Tokens, start: int) -> tuple[int, str]:
    for stop in range(min(start + _LONGEST, len(tokens)), start, -1):
        if (bond := table.get("".join(tokens.words[start:stop]))) is not None:
            return (start, "") if bond == _NO_TIE else (stop, bond)
    return start, ""


def tied(tokens: Tokens, start: int, stop: int, free: int) -> Setting:
    (first, before), (last, after) = _back(_BEFORE, tokens, start, free), _forward(_AFTER, tokens, stop)
    first -= first > free and tokens[first - 1] == "到" and tokens[last - 1] == "止"
    return Setting(first, last, after or before)


def _moment(tokens: Tokens, start: int, stop: int, moment: Moment, free: int) -> Setting:
    following = ahead(tokens, stop)
    setting = tied(tokens, start, stop, free)
    if tokens[stop] == "的" and setting.stop == stop:
        # 明天三点的会 is an appointment, where 订明天的票 only says which ticket.
        sets_alarm = following.startswith(("的闹钟", "的提醒"))
        is_appointment = sets_alarm or (moment.unit == "minute" and not is_han(tokens[start - 1]))
        is_appointment |= moment.unit == "minute" and tokens[start - 2] + tokens[start - 1] in _BOOKED
        return Setting(start, stop + 1) if is_appointment else Setting(start, stop, SUBJECT)
    if (
        moment.bond == SUBJECT
        or _names_a_thing(tokens, start, stop, moment)
        or (moment.guess == YEAR and not setting.bond)
    ):
        return Setting(start, stop, SUBJECT)
    hands_in = any(following.startswith(verb) and not is_han(following[len(verb) :]) for verb in _HANDING_IN)
    if following.startswith(("到期", "过期", "届满")) or (hands_in and not setting.bond and moment.unit == "day"):
        return setting._replace(bond=DUE)
    if setting.bond == BEFORE and tokens[start] in ("这", "本", "周") and moment.end:
        return setting._replace(bond=DUE) if moment.unit != "weekend" else setting
    if setting.bond or moment.bond:
        return setting
    if moment.unit != "minute" and _is_before_an_event(tokens, setting.stop):
        return setting._replace(bond=BEFORE)
    said = "".join(tokens.words[start:stop])
    return setting._replace(bond=WITHIN) if "之间" in said or "或" in said else setting


def _is_before_an_event(tokens: Tokens, at: int) -> bool:
    """周一开会前: the day is the meeting's, and the work is due by then."""
    event, found, _ = "".join(tokens.words[at : at + 6]).partition("前")
    if not (found and len(event) >= 2 and all(map(is_han, event))) or event.endswith(_NOT_EVENTS):
        return False
    return _forward(_AFTER, tokens, at + len(event))[1] == BEFORE


def _names_a_thing(tokens: Tokens, start: int, stop: int, moment: Moment) -> bool:
    """3月发票, 圣诞礼物. In 明年计划去 the year dates the plan."""
    if tokens[start - 2] + tokens[start - 1] == "关于":
        return True
    leads = not is_han(tokens[start - 1]) and tokens[start] in ("这", "本", "下", "今", "明")
    wide = moment.unit in LONG_UNITS or moment.guess == FEAST
    return wide and not leads and ahead(tokens, stop).startswith(_RECORDS)


def _repeat(tokens: Tokens, start: int, stop: int, free: int) -> Setting | None:
    if tokens[stop] == "的" and tokens[stop + 1] != "时":
        return None
    setting = tied(tokens, start, stop, free)
    if not setting.bond and any(word in tokens.typed(start, stop) for word in ("之间", "或")):
        return setting._replace(bond=WITHIN)
    return setting if setting.bond in (DUE, BEFORE, "") else Setting(start, stop)


def _length(tokens: Tokens, start: int, stop: int, length: Length, free: int) -> Setting | None:
    (first, before), (last, after) = _back(_BEFORE_LENGTH, tokens, start, free), _forward(_AFTER_LENGTH, tokens, stop)
    earlier, following = "".join(tokens.words[max(0, first - 4) : first]), ahead(tokens, stop)
    if (
        length.unit == "second"
        or length.months
        or earlier.endswith(_NOT_EFFORT)
        or following.startswith(_NOT_EFFORT[:2])
    ):
        return None
    if not is_short(length) and (tokens[first] in ("持", "留") or tokens[stop - 1] + tokens[stop] in _WEEKDAYS):
        return None
    if before or after:
        return Setting(first, last) if tokens[stop] not in ("假", "的") or after else None
    all_day = length.minutes >= 12 * 60
    return Setting(start, stop + (tokens[stop] == "的")) if is_short(length) and not all_day else None
