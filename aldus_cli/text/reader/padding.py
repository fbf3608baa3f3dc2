"""Words at either end of a title that are no part of the work: urgency, sighs, and what only held a time."""

import re

_LONGEST = 60
_URGENCY = (
    r"(?:(?:very|super|really|v|not|it['’]?s|this is) )*"
    r"(?:urgent(?! care)|asap|(?:high|top|low)[ -]prio(?:rity)?|no (?:rush|hurry))"
)
_SIGHS = (
    r"ugh+|argh+|lol|lmao|omg|ffs|sigh|smh|fml|yikes|oops|haha+|tbh|pls|plz|please|thx|i guess|i suppose"
    r"|at some (?:point|stage)|some ?time|(?:pls|please) remind(?: me)?|(?<!say )(?<!of )(?<!send )(?<!my )thanks"
)
# These are padding only where a stop sets them apart.
_WEIGHT = r"(?:(?:very|super|really|not) )*(?:important|critical)|[很超不]?(?:重要|紧急|着?急)|[加特]急单?|高优|低优"
_REMARKS = (
    r"help|alas|sadly|sorry|thanks|thank you|cheers|ta|yay|again|prob(?:ably|s)?|maybe|finally|apparently|god help me"
    r"|kill me|ok|remind me|don['’]?t (?:let me )?forget|救命|唉|哎|烦死了|累死了?|哈+|别忘了|记得(?:提醒我?)?|切记"
    r"|记一下"
)
_STOP = r"(?:[,.;!?(，。；！（—–]| -|(?<=[^\0-\x7f]) )\s*"
_TAIL = (
    rf"(?i)(?:(?:[\s,.;!?(，。；！（—–-]+(?:{_URGENCY}|{_SIGHS})|{_STOP}(?:{_WEIGHT}|{_REMARKS}))[\s.!)。！）]*"
    r"|[\s!！~～\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]+|[，,]?(?:[句逗]号|谢谢(?:配合)?)"
    r"|(?<=[^\0-\x7f哈])[哈啊呀哦啦])$"
)
_HEAD = (
    rf"(?i){_URGENCY}\b[\s:,!.—–-]*|(?:{_WEIGHT})\s*[:,!：，！—–-]+\s*|!+\s*|prob(?:ably|s)? |(?:um+|erm|uh) right,? "
    r"|at some (?:point|stage),? "
    r"|(?:(?:[嗯呃唉哎哦噢]+|那个什么|那个(?=[，, 我]|那个|帮我)|卧槽|我去(?=[，,！])|对了|逗号)[，,。！!…\s]*)+"
)
# A last clause of nothing but these was about the time that has been taken out of it.
_OF_A_TIME = (
    r"i|it|they|he|she|that|which|should|will|would|must|be|is|are|do|go|need|needs|needed|takes?|about|maybe|due|by|at"
    r"|ready|expect|back|says?|said|done|for|latest|the|deadline|ideally|roughly|prob(?:ably)?|it['’]?s|that['’]?s|all"
    r"|sharp|ish|tops|max|eta|promised|a|good|of|work|job|give|more or less|or so|like|wants?"
)
_DANGLING = (
    rf"(?i)(?:(?:[,;.(—–]| -)\s*(?:(?:{_OF_A_TIME})\b\s*)+\)?"
    r"|\s(?:(?:is|are) due|due|(?:before|by) then|should (?:be|take)|(?:will|it['’]ll) take|takes|give it|deadline|ddl"
    r"|starting|and|but)"
    r"|[，, ]\s*(?:大概|大约|预计|估计|最[晚迟]|需?要|截[止稿]|得|花|左右|之?内|完成|用|交|的?事)+|截止|ddl)$"
)


def without_head(text: str) -> str:
    found = re.match(_HEAD, text[:_LONGEST])
    return text[found.end() :] if found else text


def without_tail(text: str, *, is_cut: bool) -> str:
    """`is_cut` says that a time was taken out of it."""
    start = max(len(text) - _LONGEST, 0)
    ending = text[start:] if text.endswith("..") else text[start:].rstrip(".。")
    found = re.search(_TAIL, ending) or (re.search(_DANGLING, ending) if is_cut else None)
    return text[: start + found.start()] if found and start + found.start() else text
