"""What sort of thing a title asks for, and how long such a thing usually takes."""

import re
from functools import cache
from typing import NamedTuple

from aldus_cli.text.keywords import LONGEST


class Sort(NamedTuple):
    name: str
    minutes: int


_NOT_A_VERB = r"(?! (?:campaign|templates?|migration|queue|cent(?:er|re)|list|notes|proposal|review|club|chapter|of)\b)"
_LONG = (
    "reports?|proposals?|essays?|chapters?|presentations?|deck|slides|articles?|blog post|papers?|grant|spec"
    "|talk|lecture|speech|thesis|postmortem|tax return|taxes"
)
# The first that fits holds. English goes by the opening verb, since "phone" and "book" are things too.
_SORTS = (
    (
        Sort("making", 90),
        r"(?:write|draft|rewrite|prepare|create|build|design|make|do) (?!.*\b(?:e-?mail|note|reply|message|about)\b)"
        rf".*\b(?:{_LONG})\b",
        "(?:写|做|准备|起草|制作)[^邮信]{0,20}(?:报告|方案|论文|ppt|总结|文章|标书|课件|演讲|计划书)",
    ),
    (
        Sort("message", 5),
        r"(?:text|txt|message|msg|ping|dm|slack|whatsapp|sms|nudge|rsvp|remind|send an? (?:text|sms)|let \w+ know)"
        rf"\b{_NOT_A_VERB}",
        "[发回][^开]{0,8}(?:消息|微信|短信|信息)|说一声",
    ),
    (
        Sort("message", 10),
        r"(?:e-?mail|reply|respond|write (?:back|to)|get back to|follow up|chase|forward|send|invite|thank|ask|tell)"
        rf"\b{_NOT_A_VERB}",
        "[发回写][^开]{0,8}邮件|^(?:问|告诉|通知|催|转发|回复)|发给",
    ),
    (
        Sort("call", 15),
        rf"(?:call|phone|ring)\b{_NOT_A_VERB}(?! with)|give \w+ a (?:call|ring)",
        "[打回].{0,6}电话|致电|回电|打给",
    ),
    (
        Sort("admin", 10),
        r"(?:pay|book|order|cancel|confirm|sign|print|scan|transfer|approve|reschedule|unsubscribe|top up|reserve)"
        rf"\b{_NOT_A_VERB}",
        "^(?:[交缴付还].{0,5}(?:费|租|款|贷|信用卡)|预[约订]|订(?!正)|取消|确认|打印|扫描|转账|充值|签字)",
    ),
    (
        Sort("chore", 5),
        r"(?:take|put) (?:out )?(?:the |my )?(?:bins?|trash|rubbish|garbage|recycling|meds|medic\w+|pills?|vitamins?)\b"
        r"|bins\b|floss\b|(?:feed|water) (?:the|my) ",
        "[倒扔]垃圾|吃药|服药|浇花|浇水|喂[猫狗鱼]",
    ),
    (Sort("errand", 30), r"(?:buy|pick up|drop off|collect|return|shop for|grocer(?:y|ies))\b", "^去?[买取寄退]"),
    (
        Sort("exercise", 60),
        r"(?:go (?:to the |for an? |to )?)?(?:gym|workout|work out|yoga|pilates|swim(?:ming)?)$",
        "^去?(?:健身房?|游泳|瑜伽)$",
    ),
)


def sort_of(title: str) -> Sort | None:
    lower = title[:LONGEST].lower()
    found = _english().match(lower) or (None if lower.isascii() else _chinese().match(lower))
    return _SORTS[found.lastindex - 1][0] if found and found.lastindex else None


@cache
def _english() -> re.Pattern[str]:
    return re.compile("(?:please |quickly |go (?=buy|pick))?(?:" + "|".join(f"({one[1]})" for one in _SORTS) + ")")


@cache
def _chinese() -> re.Pattern[str]:
    return re.compile("|".join(f"(.*?(?:{one[2]}))" for one in _SORTS))
