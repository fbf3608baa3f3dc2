import pytest

from aldus_cli.model.times import Role
from aldus_cli.text.dates import find_times
from tests.text.dates.helpers import DEFAULTS, NOW, only, period, short, table, title

WINDOWS = """
大后天取车 | 03-14
礼拜天爬山 | 03-15
下下周三复诊 | 03-25
下周一整理需求 | 03-16
下周一起吃饭 | 03-16..03-22
这周天气不错 | 03-09..03-15
十八号还款 | 03-18
下月5号交房租 | 04-05
二零二七年五月四日领证 | 2027-05-04
三天后复查 | 03-14
一个半月后复查 | 04-26
下周末搬家 | 03-21..03-22
5月中旬体检 | 05-11..05-20
下半年换工作 | 07-01..12-31
5月1日到5日旅行 | 05-01..05-05
下周一至周三出差 | 03-16..03-18
国庆期间回家 | 10-01..10-07
周五十点开会 | 03-13 10:00
下午一点开会 | 03-11 13:00
后天下午两点一刻面试 | 03-13 14:15
差五分十二点出发 | 03-11 11:55
明晚八点看球 | 03-12 20:00
今晚12点抢票 | 03-12 00:00
半小时后关火 | 03-11 10:30
下週五下午３點開會 | 03-20 15:00
北京时间明天下午4点连线 | 03-12 09:00
明天 3pm 开会 | 03-12 15:00
下午三点到五点培训 | 03-11 15:00..03-11 17:00
明天上午取件 | 03-12 08:00..03-12 12:00
明天早一点来 | 03-12
农历八月十五回家 | 09-25
腊月二十三扫房 | 2027-01-30
除夕包饺子 | 2027-02-05
"""
DEADLINES = """
下周五之前交稿 | 交稿 | 03-20
最晚周五给答复 | 给答复 | 03-13
请在3月20日前付款 | 请付款 | 03-20
年底前换驾照 | 换驾照 | 12-31
周五下班前发邮件 | 发邮件 | 03-13
三个工作日内回复 | 回复 | 03-16
本周内写完 | 写完 | 03-15
"""
NOT_TIMES = """
多喝一点水
晚一点再说
这件事十分重要
提三点建议
第三点没写
坐3号线
买5号电池
买十一个苹果
升级到3.12
花了300元
读《明天会更好》
说明天气情况
写下周报
超时改成30分钟
早上好
"""


@pytest.mark.parametrize(("text", "expected"), table(WINDOWS))
def test_windows(text: str, expected: str) -> None:
    mention = only(text)
    assert (mention.role, period(mention)) == (Role.WINDOW, expected)


@pytest.mark.parametrize(("text", "left", "due"), table(DEADLINES))
def test_deadlines_take_their_tying_words(text: str, left: str, due: str) -> None:
    mention = only(text)
    assert (mention.role, title(text), short(mention.due)) == (Role.DEADLINE, left, due)


@pytest.mark.parametrize(("text",), table(NOT_TIMES))
def test_look_alikes(text: str) -> None:
    assert find_times(text, NOW, DEFAULTS) == []


@pytest.mark.parametrize("text", ["整理去年的发票", "看一下周五的会议记录", "买圣诞礼物", "核对3月账单"])
def test_a_time_in_the_subject_dates_nothing(text: str) -> None:
    assert only(text).role is Role.SUBJECT


@pytest.mark.parametrize(
    ("text", "minutes"), [("写文档大概需要两个小时", 120), ("跑步半小时", 30), ("练一个半小时", 90)]
)
def test_durations(text: str, minutes: int) -> None:
    assert only(text).minutes == minutes


def test_an_impossible_date() -> None:
    assert only("2月30日交表").role is Role.IMPOSSIBLE


def test_tomorrow_is_in_doubt_in_the_small_hours() -> None:
    assert only("明早交表", NOW.replace(hour=1)).day_in_doubt


def test_both_languages_in_one_text() -> None:
    mentions = find_times("明天 review PR, merge by Friday", NOW, DEFAULTS)
    assert [(mention.text, period(mention)) for mention in mentions] == [("明天", "03-12"), ("Friday", "03-13")]
