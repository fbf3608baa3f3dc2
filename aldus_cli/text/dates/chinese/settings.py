"""How a time sits in a Chinese sentence: what it takes with it, and whether it dates the work."""

from aldus_cli.model.times import Repeat
from aldus_cli.text.dates.chinese import vetting
from aldus_cli.text.dates.meaning.lengths import is_short
from aldus_cli.text.dates.mentions import Candidate, Setting
from aldus_cli.text.dates.tokens import Tokens
from aldus_cli.text.dates.values import (
    AFTER,
    BEFORE,
    DUE,
    FEAST,
    LONG_UNITS,
    OPEN,
    SUBJECT,
    WITHIN,
    YEAR,
    Length,
    Moment,
)
from aldus_cli.text.words import is_han


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {phrase: bond for phrases, bond in groups.items() for phrase in phrases.split()}


# A longer word that holds a tie, such as 现在 or 前台, is listed with this bond, and ties nothing.
_NO_TIE = "none"
_BEFORE = _table(
    {
        "最晚 最迟 最晚在 最迟在 最晚于 截止 截止到 截止于 截至 不晚于 不迟于 赶在 截止日期": DUE,
        "截止日期: 截止日期是 截止:": DUE,
        "截止时间 截止时间: 截止时间是 期限 期限是 ddl ddl: ddl是 deadline deadline: deadline是 直到": DUE,
        "从 自 最早 不早于 等到": OPEN,
        "在 于 大约 大概 大约在 大概在 等 到了": "",
        "现在 正在 实在 存在 关于 由于 对于 至于 终于 属于 等于 用于 服从 各自 亲自 来自 独自 定在": _NO_TIE,
        "安排在 放在 改在": _NO_TIE,
    }
)
_AFTER = _table(
    {
        "前 之前 以前": BEFORE,
        "截止 为止 止 前截止 之前截止": DUE,
        "后 之后 以后 过后": AFTER,
        "起 开始": OPEN,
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
    贺卡 红包 装饰 树 晚会 活动 方案 排班 okr kpi""".split()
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
    if not (_stands_alone(tokens, start, stop) and vetting.is_whole(tokens, start, stop, free)):
        return None
    if isinstance(value, Length):
        return _length(tokens, start, stop, value, free)
    if isinstance(value, Repeat):
        return _repeat(tokens, start, stop, free)
    return _moment(tokens, start, stop, value, free) if vetting.is_time(tokens, start, stop, value) else None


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
    return Setting(first, last, after or before)


def _moment(tokens: Tokens, start: int, stop: int, moment: Moment, free: int) -> Setting:
    following = vetting.ahead(tokens, stop)
    setting = tied(tokens, start, stop, free)
    if tokens[stop] == "的" and setting.stop == stop:
        # 明天三点的会 is an appointment, where 订明天的票 only says which ticket.
        sets_alarm = following.startswith(("的闹钟", "的提醒"))
        is_appointment = sets_alarm or (moment.unit == "minute" and not is_han(tokens[start - 1]))
        return Setting(start, stop + 1) if is_appointment else Setting(start, stop, SUBJECT)
    if (
        moment.bond == SUBJECT
        or _names_a_thing(tokens, start, stop, moment)
        or (moment.guess == YEAR and not setting.bond)
    ):
        return Setting(start, stop, SUBJECT)
    if following.startswith(("到期", "过期")):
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
    return wide and not leads and vetting.ahead(tokens, stop).startswith(_RECORDS)


def _repeat(tokens: Tokens, start: int, stop: int, free: int) -> Setting | None:
    if tokens[stop] == "的" and tokens[stop + 1] != "时":
        return None
    setting = tied(tokens, start, stop, free)
    return setting if setting.bond in (DUE, BEFORE, "") else Setting(start, stop)


def _length(tokens: Tokens, start: int, stop: int, length: Length, free: int) -> Setting | None:
    (first, before), (last, after) = _back(_BEFORE_LENGTH, tokens, start, free), _forward(_AFTER_LENGTH, tokens, stop)
    earlier, following = "".join(tokens.words[max(0, first - 4) : first]), vetting.ahead(tokens, stop)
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
