"""How much: of some work that is done, of time that it took or will take, and by which it moves."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from aldus_cli.model.times import Role
from aldus_cli.text.dates import read_length, read_minutes
from aldus_cli.text.dates.values import Length
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Open

_MOST = 20
_SMALL = "one two three four five six seven eight nine ten eleven twelve".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_COUNTS = {word: at for at, word in enumerate(_SMALL, 1)} | {word: at * 10 for at, word in enumerate(_TENS, 2)}
_COUNTS |= {"a": 1, "an": 1, "fifteen": 15, "hundred": 100, "两": 2, "俩": 2, "仨": 3, "百": 100}
_DIGITS = "零一二三四五六七八九"
_EN = rf"\d{{1,4}}|(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_SMALL[:9])}))?|fifteen|{'|'.join(_SMALL)}"
_ZH = r"\d{1,4}|[一二三四五六七八九十两俩仨]{1,3}"
_PARTS = {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}

_PERCENT = rf"(?<![\d.])({_EN})(?:\.\d)? ?(?:[%％]|per ?cent\b|pct\b|pc\b)|百分之({_ZH}|百)"
_FRACTION = (
    rf"(?<!and )\b(an?|{_EN})[ -]({'|'.join(_PARTS)})s?\b(?! of an hour| (?:past|to) \d)"
    r"|\bquarter(?= (?:of the )?way| done)"
)
_OUT_OF = rf"(?<![\w./])({_EN})(?: \w+)?(?: out)?(?: of | ?/ ?)(?:the |my )?({_EN})(?![\w/])"
_HALF = r"(?<!and a )\b(?:half|mid)(?:[ -]?way|(?![ -](?:an? )?(?:hour|hr|day|past|term|\d)))\b|[一过大小]半|半数|半程"
_DOWN_AND_LEFT = (
    rf"(?<![\w.])({_EN}) (?:\w+ )?(?:down|done)\W+(?:and )?({_EN}) (?:\w+ ){{0,2}}(?:to go|left)"
    rf"|[了完]({_ZH})[^\d，, ]{{0,4}}[，, ]*还?[剩差有]下?({_ZH})"
)
_LEFT = rf"(?<![\w.])({_EN}) (?:\w+ ){{0,2}}(?:to go|left|remaining|outstanding)\b|[剩差]下?({_ZH})(?![分成%半])"
_SO_FAR = rf"(?<![\w.])({_EN}) (?:\w+ )?(?:down|done|in|so far|\w+ed)\b|\b(?:did|done|\w+ed) ({_EN})\b|[了完]({_ZH})"
_REMAINS_AFTER = r"(?: of (?:it|them))?(?: still)? (?:left|to go|remaining|to do)\b"
_REMAINS_BEFORE = r"[剩差]下?[个有]?\s*$"

# A word between a count and its unit: "two more days", "three solid hours".
_STRESS = r"(?:(?:more|extra|further|solid|whole|full|good|straight|long|bloody|damn|[a-z]+ing(?= h)) )"
_LENGTH = (
    rf"\b(?:(?:an?|another|half an?|a couple(?: of)?|{_EN})(?:\.\d+)?(?: and a half)?[ -]?{_STRESS}?"
    r"|an extra )(?:minute|min|m|hour|hr|h|(?:working |business )?day|d|week|wk|w|fortnight|month)s?\b"
    r"(?: and (?:a half|a quarter|(?:five|ten|twenty|forty|fifty)(?= on| so|\W*$)))?"
    rf"|(?<![月周期第])(?:(?:{_ZH})(?:\.\d)?个?半?个?|半个?|个)(?:多?小时|钟头|分钟|天|周|星期|礼拜|(?<=个)月|工作日)"
)
_DENIED = r"(?:\b(?:not|than|instead of|was|from)(?: the| an?| just)?|不是|不止|而非|原来的?|原定|本来|从) ?$"


class Amount(NamedTuple):
    start: int
    end: int
    length: Length | None
    minutes: int | None  # as a length of work


def number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    if text.isascii() or text in _COUNTS:
        return sum(_COUNTS[word] for word in re.split("[ -]", text))
    tens, ten, ones = text.rpartition("十")
    return (max(_DIGITS.find(tens[-1:]), 1) * 10 if ten else 0) + max(_DIGITS.find(ones[:1]), 0)


def before(passage: Passage, at: int) -> str:
    return passage.source[max(passage.start, at - 40) : at].lower()


def after(passage: Passage, at: int) -> str:
    return passage.source[at : min(passage.end, at + 40)].lower()


def is_denied(passage: Passage, at: int) -> bool:
    """It is what was thought before: "the 25th, not the 27th"."""
    return bool(re.search(_DENIED, before(passage, at)))


def lengths(passage: Passage) -> Iterator[Amount]:
    """Also those that the grammar leaves alone, since in a title "a week" is seldom a length."""
    for found in re.finditer(_LENGTH, passage.text, re.IGNORECASE):
        words = re.sub(r"^another|^an extra", "one", found[0].lower())
        words = re.sub(_STRESS, "", words).replace("俩", "两个").replace("仨", "三个")
        words = re.sub("(?<=hour) and a quarter|(?<=hours) and a quarter", " 15 minutes", words)
        words = re.sub(r"(hours?) and ([a-z]+)$", r"\1 \2 minutes", words)
        words = "一" + words if words.startswith("个") else words.replace("个个", "个")
        if length := read_length(words):
            yield Amount(passage.start + found.start(), passage.start + found.end(), length, read_minutes(words))


def of_work(passage: Passage, title: str) -> list[Amount]:
    """The lengths of work that a statement gives, without those that it takes back or that are part of the title."""
    found = [
        Amount(*time.span, None, time.minutes)
        for time in passage.times
        if time.minutes and time.role in (Role.DURATION, Role.WINDOW)
    ]
    found += [one for one in lengths(passage) if one.minutes][:_MOST]
    found.sort(key=lambda one: one.start - one.end)
    longest = [a for at, a in enumerate(found) if not any(a.start < b.end and b.start < a.end for b in found[:at])]
    return [
        one
        for one in sorted(longest, key=lambda one: one.start)
        if not is_denied(passage, one.start) and passage.source[one.start : one.end].lower() not in title.lower()
    ]


def remains(passage: Passage, start: int, end: int) -> bool:
    """Whether the amount is what is left to do."""
    return bool(re.match(_REMAINS_AFTER, after(passage, end)) or re.search(_REMAINS_BEFORE, before(passage, start)))


def span_of(length: Length) -> timedelta:
    return timedelta(days=length.days, minutes=length.minutes)


def progress(passage: Passage, work: Open) -> int | None:
    """In percent. The most exact way of saying it counts: 过半，约六成 is 60."""
    for start, end, share in _shares(passage.text.lower(), work.title.lower()):
        if 0 <= share <= 1:
            return round(100 * (1 - share if remains(passage, passage.start + start, passage.start + end) else share))
    return _counted(passage, work)


def _shares(text: str, title: str) -> Iterator[tuple[int, int, float]]:
    def each(pattern: str) -> Iterator[re.Match[str]]:
        return (found for found in re.finditer(pattern, text) if found[0] not in title)

    yield from ((*found.span(), number(found[1] or found[2]) / 100) for found in each(_PERCENT))
    if not text.isascii():
        for found in each(r"([一二三四五六七八九两1-9])[一二三四五六七八九]?成(半)?"):
            yield *found.span(), number(found[1]) / 10 + 0.05 * bool(found[2])
        yield from ((*f.span(), number(f[2]) / (number(f[1]) or 1)) for f in each(f"({_ZH})分之({_ZH})"))
        for found in each(
            rf"({_ZH})[^\d，, 。]{{1,6}}[，, ]?已?经?[^\d，, 。]{{0,2}}[了完]({_ZH})(?![半成分]|个?半?[小钟天])"
        ):
            yield *found.span(), number(found[2]) / (number(found[1]) or 1)
    for found in each(_FRACTION):
        yield *found.span(), number(found[1] or "a") / _PARTS[found[2] or "quarter"]
    yield from ((*found.span(), number(found[1]) / (number(found[2]) or 1)) for found in each(_OUT_OF))
    for found in each(_DOWN_AND_LEFT):
        done, left = (number(count) for count in found.groups() if count)
        yield len(text), len(text), done / (done + left or 1)
    yield from ((*found.span(), {"大": 0.7, "小": 0.4}.get(found[0][0], 0.5)) for found in each(_HALF))


def _counted(passage: Passage, work: Open) -> int | None:
    """ "Two to go" of a title that has a number or a list, or "an hour left" of work that has a length."""
    amounts = of_work(passage, work.title)
    if amounts:
        left = next((one.minutes for one in amounts if remains(passage, one.start, one.end)), None)
        return round(100 - 100 * left / work.minutes) if left and work.minutes and left < work.minutes else None
    total, text = _items_in(work.title.lower()), passage.text.lower()
    for pattern in (_LEFT, _SO_FAR) if total else ():
        if (found := re.search(pattern, text)) and 0 < (count := number(found[found.lastindex or 0])) < total:
            return round(100 * (total - count if pattern is _LEFT else count) / total)
    return None


def _items_in(title: str) -> int:
    counted = re.search(rf"(?<![\w.#-])({_EN}) (?:[a-z]+ )?[a-z]+s\b|({_ZH})[个份篇张章套道本家位条页]", title)
    if counted and 1 < (total := number(counted[1] or counted[2])) < 1000:
        return total
    items = re.split(r",? and |[,，、和]", title)
    return len(items) if len(items) > 2 else 0
