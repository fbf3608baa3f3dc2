import cProfile
import subprocess
import sys
from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aldus_cli.model.times import Conventions, Role, first_instant, last_instant
from aldus_cli.text.dates import find_times, read_minutes, read_repeat, read_when, timing_of
from tests.text.dates.helpers import DEFAULTS, NOW

WORDS = """by on at in from to until before after every other each the of next last this end early mid half past quarter
    today tomorrow tonight morning noon midnight am pm friday mon sat may march feb easter eid christmas day days week
    weeks month months year years hours min working ago within for starting times eod eow w/c q st th utc pst and or
    either between twice daily hourly x thu night 25:00 lane 和 或
    first 0 1 2 3 12 15 24 29 31 60 260 1400 2026 2199 9999 99999 0000 1.5 7.30 3:30 24:00 2/30 12/31 2026-03-29
    9999-12-31 0001-01-01 2199-12-31T23:59Z 99999999999999999999 - , . .. : / + ( ) " 's ² ٣ İ
    每 周 月 年 号 日 天 点 半 分 一 二 十 三十 两 零 百 个 小时 后 前 内
    到 从 起 下 上 第 最后 明天 晚上 农历 初 底 春节 工作日""".split()
phrases = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from([" ", " ", ""])), max_size=10)
texts = phrases.map(lambda parts: "".join(word + gap for word, gap in parts)) | st.text(max_size=40)
zones = st.sampled_from(["UTC", "America/New_York", "Australia/Lord_Howe", "Pacific/Apia"]).map(ZoneInfo)
clocks = st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1), timezones=zones) | st.datetimes(timezones=zones)
conventions = st.builds(
    Conventions,
    st.sampled_from(["mdy", "dmy", "ymd"]),
    st.integers(0, 6),
    st.frozensets(st.integers(0, 6)),
    st.sampled_from([None, None, "GB", "??"]),
)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@seeded
@given(texts, clocks, conventions)
def test_mentions_are_in_order_apart_and_inside_the_text(text: str, now: datetime, habits: Conventions) -> None:
    mentions = find_times(text, now, habits)
    assert all(0 <= m.span[0] < m.span[1] <= len(text) and m.text in text[slice(*m.span)] for m in mentions)
    assert all(earlier.span[1] <= later.span[0] for earlier, later in pairwise(mentions))
    assert all((m.start is None) == (m.role in (Role.DURATION, Role.IMPOSSIBLE)) for m in mentions)
    timing_of(mentions, now)


@seeded
@given(texts)
def test_a_period_never_ends_before_it_starts(text: str) -> None:
    assert NOW.tzinfo
    for mention in find_times(text, NOW, DEFAULTS):
        if mention.start and mention.end:
            assert first_instant(mention.start, NOW.tzinfo) < last_instant(mention.end, NOW.tzinfo)


@seeded
@given(texts, clocks, conventions)
def test_flags_never_raise(text: str, now: datetime, habits: Conventions) -> None:
    read_when(text, now, habits)
    read_repeat(text, now, habits)
    assert (read_minutes(text) or 1) > 0


def _calls(text: str) -> int:
    with cProfile.Profile() as profile:
        find_times(text, NOW, DEFAULTS)
    return sum(entry.callcount for entry in profile.getstats())


# Each piece, and the mentions in 4,000 characters of it.
PIECES = {
    "1": 0,
    "1 ": 0,
    "1,111": 0,
    "a day after ": 332,
    "every mon, ": 363,
    "mon and ": 500,
    "1st, ": 0,
    '"': 0,
    "一": 0,
    "1月1日到": 400,
}


@pytest.mark.parametrize(("piece", "mentions"), PIECES.items())
def test_the_number_of_calls_grows_linearly(piece: str, mentions: int) -> None:
    small, large = (piece * (size // len(piece)) for size in (500, 4000))
    assert len(find_times(large, NOW, DEFAULTS)) == mentions  # First, so that loading the grammar is not counted.
    assert _calls(large) < 10 * _calls(small)


def test_a_plain_sentence_loads_nothing_heavy() -> None:
    script = """
import sys
from datetime import UTC, datetime
from aldus_cli.model.times import Conventions
from aldus_cli.text.dates import find_times
find_times("ring Ife by Friday 3pm", datetime(2026, 3, 11, tzinfo=UTC), Conventions(country="GB"))
print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"holidays", "parsedatetime", "dateutil", "aldus_cli.text.dates.chinese"} & set(loaded)
