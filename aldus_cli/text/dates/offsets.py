"""Words that count a time from something that is named: "two days before the launch", "right after it", 评审前一天.

They are found without knowing what the name stands for, or whether it stands for anything.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import time
from typing import NamedTuple

from aldus_cli.model.anchors import Offset, Side
from aldus_cli.model.times import WEEKDAYS
from aldus_cli.text.dates.alarms import read_length
from aldus_cli.text.dates.meaning import hours
from aldus_cli.text.dates.values import Hours
from aldus_cli.text.words import has_han

_LONGEST_NAME = 60
_LONGEST_AMOUNT = 48
_MOST = 8

_PARTS = {"morning": hours.MORNING, "afternoon": hours.AFTERNOON, "evening": hours.EVENING, "night": hours.EVENING}
_PARTS |= {"早": hours.MORNING, "上": hours.MORNING, "中": hours.MIDDAY, "下": hours.AFTERNOON}
_PARTS |= {"晚": hours.EVENING, "夜": hours.EVENING, "eve": hours.EVENING}

_LINK = re.compile(
    r"(?i)\b(?:(?P<before>before?(?:hand| of)?|b4|bfr|ahead of|prior to|in advance of|in time for|by)"
    r"|(?P<after>after(?:wards?)?|following|as soon as|once|when)|(?P<on>of)|(?P<next>for|at|in))\b(?!-)"
)
_NUMBER = (
    r"(?:[\d.]+|an?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|forty|half"
    r"|couple|few|of|and)"
)
_UNIT = r"(?:m|mins?|minutes?|h|hrs?|hours?|d|days?|wks?|weeks?|fortnight|months?)"
_AMOUNT = re.compile(
    r"(?i)(?<![\w:'’-])(?:(?P<due>by|due|due by|at least|no later than|within) )?"
    r"(?:(?:on|in(?= the)|about|around|like) |~)?"
    rf"(?:(?P<at_once>right|straight|immediately|directly|just)|(?:the )?(?:(?P<part>{'|'.join(_PARTS)})"
    rf"|(?P<weekday>{'|'.join(WEEKDAYS)})|(?P<length>(?:{_NUMBER}[ -]?){{0,4}}{_UNIT}(?: and a half|\d\d)?)))? ?$"
)
_STOP = re.compile(r"[,;!?()\n，。；！？：、]|[.:](?!\w)| [-–—] ")

_COUNT = r"(?:\d{1,3}|[一两二三四五六七八九十半几]{1,3})个?半?多?(?:分钟|小时|钟头|天|日|周|星期|礼拜|月)"
_CHINESE = re.compile(
    r"(?:(?P<at_once>一(?:结束|开完|完|散)就?|(?:结束|完)了?就)"
    r"|(?:开始|结束|开完|过|完)?[之以的]?(?:(?P<next_day>后?的?(?:第二天|次日|隔天|转天))|(?P<on>当[天日]|那天|(?=当晚)当)"
    r"|(?P<eve>[前头]一?(?=[晚夜])|前夕)"
    rf"|(?:(?P<before>(?<![提目当往向])前|头(?=[一两]天)|(?=提前)提前)|(?P<after>(?<![然最])后))的?(?P<length>{_COUNT})?"
    r"(?![天年端台面门来续果勤排])))"
    r"(?P<part>早[上晨]|[上中下]午|晚上?|夜里?)?(?P<due>[之以]?[内前])?(?P<soon>马上|立刻|立即)?"
)


class Phrase(NamedTuple):
    offset: Offset
    span: tuple[int, int]  # of the words that say how far, and on which side
    name: tuple[int, int]  # in which the name lies: at its start in English, and at its end in Chinese
    link: str  # the English word


def find(text: str) -> list[Phrase]:
    found = [*_chinese(text)] if has_han(text) else []
    return [*found, *_english(text)][:_MOST]


def _english(text: str) -> Iterator[Phrase]:
    for link in _LINK.finditer(text):
        side: Side = "after" if link["after"] else "on" if link["on"] else "before"
        word = link[0].lower()
        amount = _AMOUNT.search(text, max(0, link.start() - _LONGEST_AMOUNT), link.start())
        counts = word not in ("by", "for", "at", "in", "when", "once", "as soon as", "in time for")
        offset = _counted(side, amount) if amount and counts else None
        if offset is None and side == "on":
            continue
        start = amount.start() if amount and (offset or amount["due"]) else link.start()
        stop = _STOP.search(text, link.end(), link.end() + _LONGEST_NAME)
        name = link.end(), stop.start() if stop else min(len(text), link.end() + _LONGEST_NAME)
        plain = Offset(side, is_due=side == "before", minutes=0 if word == "as soon as" else None)
        yield Phrase(offset or plain, (start, link.end()), name, word)


def _counted(side: Side, said: re.Match[str]) -> Offset | None:
    offset, length = Offset(side, is_due=bool(said["due"])), (said["length"] or "").lower()
    if part := (said["part"] or "").lower():
        is_eve = part == "eve" and side == "on"
        offset = replace(offset, side="before") if is_eve else offset
        return _in_part(replace(offset, days=int(offset.side != "on")), _PARTS[part])
    if side == "on":
        return offset if length == "day" else None
    if said["at_once"]:
        return replace(offset, minutes=0) if side == "after" else replace(offset, is_due=True)
    if said["weekday"]:
        is_counted = said[0].lower().endswith(f"the {said['weekday'].lower()} ")
        return replace(offset, weekday=WEEKDAYS.index(said["weekday"].lower())) if is_counted else None
    return _by(offset, "hour" if length == "hr" else re.sub(r"^(?:(?:of|and) )+", "", length))


def _by(offset: Offset, length: str) -> Offset | None:
    read = read_length(length) if length else None
    if read is None or not read.is_in_range:
        return None
    return replace(offset, minutes=read.minutes, months=read.months, days=read.days)


def _in_part(offset: Offset, part: Hours) -> Offset:
    return replace(offset, clock=hours.wall_time(part), until=time(*divmod(part.end or 0, 60)))


def _chinese(text: str) -> Iterator[Phrase]:
    for said in _CHINESE.finditer(text):
        side: Side = "on" if said["on"] else "before" if said["before"] or said["eve"] else "after"
        offset = Offset(side, is_due=bool(said["due"]), days=int(bool(said["eve"] or said["next_day"])))
        if said["length"]:
            offset = _by(offset, said["length"]) or offset
        elif side == "after" and (said["at_once"] or said["soon"]):
            offset = replace(offset, minutes=0)
        elif said["before"]:
            offset = replace(offset, is_due=True)
        if said["part"] and (offset.days or side == "on"):
            offset = _in_part(offset, _PARTS[said["part"][0]])
        first = max(0, said.start() - _LONGEST_NAME // 3)
        first = max((stop.end() for stop in _STOP.finditer(text, first, said.start())), default=first)
        yield Phrase(offset, said.span(), (first, said.start()), "")
