"""Sentences that may be news of earlier work: "finished the tax return", "move the dentist to Friday"."""

import re
from dataclasses import replace

from aldus_cli.core.domain.times import Role
from aldus_cli.core.language.lexicon import TASK_VERBS
from aldus_cli.core.language.reader import wording
from aldus_cli.core.language.reader.passage import Passage
from aldus_cli.core.language.reading import Context, Update
from aldus_cli.core.language.times import read_when, timing_of

_I = r"(?:(?:ok|okay),? )?(?:(?:i|we)(?:['’]ve| have|['’]m| am)? )?(?:(?:just|finally|already|all) )?"
_IS = r"(?: is| are| was| has been|['’]s| got|:| -)?(?: all| now| finally)?"
_DONE = (
    rf"{_I}(?:finished|completed|done with|done:|did|wrapped up|took care of|ticked off|sorted) (?P<a>.+)"
    rf"|mark (?P<b>.+) (?:as )?(?:done|complete|completed)|(?P<c>.+?){_IS} (?:done|finished|completed?|sorted)"
    r"|我?(?:已经?|刚刚?|终于)?(?:做完|完成|搞定|弄完)了(?P<d>.+)|(?P<e>.+?)(?:已经?|终于)?(?:做完|完成|搞定|弄完|弄好|办完|办好)了?"
)
_CANCEL = (
    rf"{_I}(?:no longer need to|don['’]?t need to|no need to|never ?mind|forget about) (?P<a>.+?)"
    r"(?: any ?more| after all)?"
    rf"|(?P<b>.+?){_IS} (?:cancell?ed|called off)|不用(?P<c>.+)了|(?P<d>.+?)(?:取消了|不用了|不做了)"
)
_MOVES = "move|moved|push|pushed|reschedule|rescheduled|postpone|postponed|shift|bump|bumped|defer|delay|bring"
_MOVE = (
    rf"{_I}(?:{_MOVES}) (?:back )?(?P<a>.+?)(?: back| forward| out)? (?:to|until|till|for) "
    rf"|(?P<b>.+?){_IS} (?:moved|pushed(?: back)?|rescheduled|postponed) (?:to|until|till|for) "
    r"|(?P<d>.+?) is now (?:on |at )?(?=\S)"
    r"|把?(?P<c>.+?)(?:改|推迟|推|挪|延期?|提前|改期|移)[到至在成]"
)
_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "一": 1, "两": 2, "三": 3}
_PUT_BACK = (
    rf"{_I}(?:push|pushed|postpone|postponed|delay|move|moved) (.+?)(?: back| out| by)+ "
    r"(a|one|two|three|\d\d?) (day|week)s?\W*"
    r"|把?(.+?)(?:推迟|延后|往后推)([一两三]|\d\d?)个?(天|周|星期)\W*"
)
_SIGNS = frozenset([*_MOVES.split("|"), *"now did complete need mind nevermind forget".split()])
_LONGEST = 200
_UNFINISHED = (
    r"(?i)\b(?:not|never|almost|nearly|half|partly|mostly|if|when|once|get|be|need|needs|until)\b|n['’]t"
    r"|[没未快要]|一半|差不多"
)


def find_update(passage: Passage, context: Context) -> Update | None:
    if len(passage.text) > _LONGEST or passage.text.endswith(("?", "？", "吗")):
        return None
    # Most texts show none of these, and so never pay for compiling the patterns.
    if not any(word.entry.ending == "ed" or word.text in _SIGNS or not word.text.isascii() for word in passage.words):
        return None
    moves = (
        any(word.text in _MOVES.split("|") or word.text == "now" for word in passage.words)
        or not passage.text.isascii()
    )
    moved = (_put_back(passage) or _from_to(passage, context) or _move(passage, context)) if moves else None
    return moved or _closing(passage)


def _move(passage: Passage, context: Context) -> Update | None:
    time = passage.times[-1] if passage.times else None
    if time is None or time.start is None or time.repeat or passage.source[time.span[1] : passage.end].strip(" .!。了"):
        return None
    # The tying word ("until", 到) may or may not be inside the time's own span.
    lead = passage.source[passage.start : time.span[1]]
    found = re.match(_MOVE, lead, re.IGNORECASE)
    if found is None or passage.source[passage.start + found.end() : time.span[0]].strip():
        return None
    subject = passage.between(*(passage.start + position for position in found.span(found.lastgroup or 0)))
    target = replace(time, role=Role.WINDOW, open_ended=False, opens=None)
    return Update("move", wording.bare(subject), timing_of([target], context.now), keeps_day=time.clock is not None)


def _from_to(passage: Passage, context: Context) -> Update | None:
    """In "from Thursday to Monday" the grammar sees one period, of which only the end matters here."""
    found = re.fullmatch(rf"{_I}(?:{_MOVES}) (.+?) from .+ to (.+?)\W*", passage.text, re.IGNORECASE)
    time = read_when(found[2], context.now, context.conventions) if found and passage.is_dated else None
    if found is None or time is None or time.start is None:
        return None
    target = timing_of([replace(time, role=Role.WINDOW)], context.now)
    return Update("move", found[1], target, keeps_day=time.clock is not None)


def _put_back(passage: Passage) -> Update | None:
    found = re.fullmatch(_PUT_BACK, passage.text, re.IGNORECASE)
    if found is None:
        return None
    subject, count, unit = (value for value in found.groups() if value)
    number = int(count) if count.isdecimal() else _COUNTS[count.lower()]
    return Update("move", subject, days=number * (1 if unit.lower() in ("day", "天") else 7))


def _closing(passage: Passage) -> Update | None:
    text = wording.bare(passage).strip(" .!。！✓✅")
    if found := re.fullmatch(_CANCEL, text, re.IGNORECASE):
        return Update("cancel", found[found.lastgroup or 0])
    later = any(word.text in ("<day>", "<deadline>", "<repeat>") for word in passage.words)
    if later or re.search(_UNFINISHED, text):
        return None
    if found := re.fullmatch(_DONE, text, re.IGNORECASE):
        return Update("done", found[found.lastgroup or 0])
    if (
        text.endswith("了")
        and not re.search("[给跟找帮]我", text)
        and any(word.tag == "verb" for word in passage.words)
    ):
        return Update("done", text, retold=True)
    opening = re.match(_I, text, re.IGNORECASE)
    verb = next((word for word in passage.words if word.tag not in ("subject", "have", "aspect", "time")), None)
    if opening and verb and verb.entry.ending == "ed" and TASK_VERBS.intersection(verb.entry.classes):
        return Update("done", text[opening.end() :], retold=True)
    return None
