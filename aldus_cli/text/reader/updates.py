"""Sentences that may be news of earlier work: "finished the tax return", "move the dentist to Friday"."""

import re
from dataclasses import replace
from typing import Literal

from aldus_cli.model.times import Role, TimeMention
from aldus_cli.text.dates import read_when, timing_of
from aldus_cli.text.lexicon import TASK_VERBS
from aldus_cli.text.reader import wording
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.reports import find_report
from aldus_cli.text.reading import Context, Update
from aldus_cli.text.words import has_han

_I = r"(?:(?:ok|okay),? )?(?:(?:i|we)(?:['’]ve| have|['’]m| am)? )?(?:(?:just|finally|already|all) )?"
_IS = r"(?: is| are| was| has been|['’]s| got|:| -)?(?: all| now| finally)?"
_DONE = (
    rf"{_I}(?:finished|completed|done with|done:|did(?! (?:i|we|you|this|that|it)\b)"
    r"|got a?round to|wrapped up|took care of|ticked off|sorted) (?P<a>.+)"
    rf"|mark (?P<b>.+) (?:as )?(?:done|complete|completed)|(?P<c>.+?){_IS} (?:done|finished|completed?|sorted)"
    r"|我?(?:已经?|刚刚?|终于)?(?:做完|完成|搞定|弄完)了(?P<d>.+)|(?P<e>.+?)(?:已经?|终于)?(?:做完|完成|搞定|弄完|弄好|办完|办好)了?"
)
_CANCEL = (
    rf"{_I}(?:no longer (?:need|have) to|(?:don['’]?t|do not|won['’]?t) (?:need|have) to|no need to|never ?mind"
    r"|forget about|nvm|scratch(?= the | my )),? (?P<a>.+?)(?: any ?more| after all)?"
    rf"|{_I}(?:not|no longer) (?:going to|gonna|doing) (?P<e>.+?)(?: any ?more| after all)"
    rf"|{_I}(?:no longer need|(?:don['’]?t|do not|won['’]?t) need(?=.* (?:any ?more|after all|now)$)|no need for)"
    r" (?P<thing>.+?)(?: any ?more| after all| now)?"
    r"|(?P<thing_first>.+?)(?: is| are)? (?:no longer needed|not needed(?: any ?more| after all| now)?)"
    rf"|(?P<b>.+?){_IS} (?:cancell?ed|called off)|不用(?P<c>.+)了|(?P<d>.+?)(?:取消了|不用了|不做了)"
    r"|(?P<event>.+?)(?:(?: is| are|['’]s)(?: now)? off|(?: is|['’]s)? (?:not|no longer) (?:happening|going ahead)"
    r"| isn['’]?t (?:happening|going ahead)| fell through)(?: any ?more| after all| now)?"
)
_CANCEL_SIGNS = frozenset(
    "need needed longer mind nevermind nvm scratch forget cancelled canceled off not fell".split()
)
_REPLANNING = frozenset("but instead unless if just only or".split())
_BEFORE_OFF = frozenset(["is", "are", "'s", "called"])
_CANCELLED: dict[str, Literal["thing", "event"]] = {"thing": "thing", "thing_first": "thing", "event": "event"}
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
_SIGNS = frozenset([*_MOVES.split("|"), *"now did complete".split(), *_CANCEL_SIGNS])
_LONGEST = 200
_UNFINISHED = (
    r"(?i)\b(?:not|never|almost|nearly|half|partly|mostly|if|when|once|get|be|need|needs|until)\b|n['’]t"
    r"|[没未快要]|一半|差不多"
)


_DONE_SIGNS = frozenset("finished completed complete done did wrapped took around round ticked sorted".split())
_PERFECT = frozenset("have just already finally".split())


def find_update(passage: Passage, context: Context) -> Update | None:
    if len(passage.text) > _LONGEST or passage.text.endswith(("?", "？", "吗")):
        return None
    # Most texts show none of these, and so never pay for compiling the patterns.
    if not _may_be_news(passage):
        return None
    moves = (
        any(word.text in _MOVES.split("|") or word.text == "now" for word in passage.words)
        or not passage.text.isascii()
    )
    moved = (_put_back(passage) or _from_to(passage, context) or _move(passage, context)) if moves else None
    closed = None if moved else closing(passage)
    if closed and closed.action == "cancel" and passage.times:
        return _on_its_day(closed, passage.times[0], context)
    return moved or closed


def _on_its_day(update: Update, time: TimeMention, context: Context) -> Update:
    """ "Thursday's lunch is off" says which lunch, and the day is no part of its title."""
    owner = next((f"{time.text}{sign}s " for sign in "'’" if f"{time.text}{sign}s " in update.subject), "")
    if time.start is None or (time.role == Role.SUBJECT and not owner):
        return update
    timing = timing_of([replace(time, role=Role.WINDOW)], context.now)
    return update._replace(subject=update.subject.replace(owner, "", 1), timing=timing)


def _may_be_news(passage: Passage) -> bool:
    return _may_report(passage) or any(word.text in _SIGNS or not word.text.isascii() for word in passage.words)


def _may_report(passage: Passage) -> bool:
    said = passage.content
    if any(word.entry.ending == "ed" or word.text == "had" for word in said):
        return True
    return any(word.text in _PERFECT for word in said[:2]) or any(word.text in ("in", "here") for word in said[-1:])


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


def closing(passage: Passage) -> Update | None:
    """News that work is done, or no longer wanted."""
    if len(passage.text) > _LONGEST or passage.text.endswith(("?", "？", "吗")) or not _may_be_news(passage):
        return None
    text = wording.past_fillers(wording.bare(passage)).strip(" .!。！✓✅")
    said, is_english = {word.text for word in passage.words}, not has_han(text)
    if (not is_english or _may_cancel(said)) and (found := _cancelling(passage, text)):
        name = found.lastgroup or ""
        return Update("cancel", found[name], of=_CANCELLED.get(name, "work"))
    is_over = said.isdisjoint(("<day>", "<deadline>", "<repeat>"))
    if is_over and (not is_english or said & _DONE_SIGNS) and not re.search(_UNFINISHED, text):
        if found := re.fullmatch(_DONE, text, re.IGNORECASE):
            return Update("done", found[found.lastgroup or 0])
        has_verb = any(word.tag == "verb" for word in passage.words)
        if text.endswith("了") and has_verb and not re.search("[给跟找帮]我", text):
            return Update("done", text, retold=True)
    if not is_english or not _may_report(passage):
        return None
    return find_report(passage)


def _cancelling(passage: Passage, text: str) -> re.Match[str] | None:
    """A reason may follow, but no other plan: "lunch is off, he's sick"."""
    news, *reason = re.split(", | [-–—] | because | since ", text, maxsplit=1)
    after = [word for word in passage.words if reason and word.start >= passage.end - len(reason[0]) - 1]
    plans = any(word.tag in ("modal", "time", "verb-need", "hedge") or word.text in _REPLANNING for word in after)
    orders = any(word.tag in TASK_VERBS and not word.entry.ending for word in after[:2])
    found = re.fullmatch(_CANCEL, news, re.IGNORECASE) if reason and not plans and not orders else None
    return found or re.fullmatch(_CANCEL, text, re.IGNORECASE)


def _may_cancel(said: set[str]) -> bool:
    """ "Need", "not" and "off" are too common to be signs alone."""
    if "not" in said or "no" in said:
        return not said.isdisjoint(("need", "needed", "have", "longer", "going", "doing", "happening"))
    return not said.isdisjoint(_CANCEL_SIGNS - {"need", "off"}) or ("off" in said and bool(said & _BEFORE_OFF))
