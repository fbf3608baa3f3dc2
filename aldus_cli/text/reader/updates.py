"""Sentences that may be news of earlier work: "finished the tax return", "paid the water bill", "move it to Friday"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from aldus_cli.model.times import Role, TimeMention
from aldus_cli.text.dates import read_when, timing_of
from aldus_cli.text.lexicon import PEOPLE, TASK_VERBS
from aldus_cli.text.reader import titles
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Context, Update
from aldus_cli.text.words import ALSO_NAMES, Word, has_han

_THINGS = frozenset("paper goods food chore place widget gathering".split())
_SMALL = frozenset("just finally already all now also both officially successfully".split())
_OPENERS = _SMALL | frozenset("i we have and so then".split())
_AUXILIARIES = _SMALL | frozenset("is are was were has have been got 's".split())
_SAME_IN_THE_PAST = frozenset("read put set cut shut quit proofread reread reset".split())
_COMING = frozenset("arrive come land turn show".split())
# Before one of these, a bare name is who did it: "Sam paid", "the plumber called".
_BETWEEN_PEOPLE = frozenset(
    """call phone ring email text message ping reply respond answer ask tell visit meet pay repay remind chase invite
    write thank see help contact nudge confirm cancel interview""".split()
)
_DENYING = frozenset(
    """not never no nobody nothing almost nearly half partly mostly if unless when once until but though although
    except maybe probably wish hope think thought need want get be""".split()
)
_CHEERS = frozenset("finally done phew yay woohoo hooray at last thank god goodness good great all sorted".split())
_BREAKS = frozenset(", ; . ! - ( ) ...".split())
_JUST_NOW = ("yesterday", "last night", "this ", "earlier", "today", "tonight", "just now")
_LONGEST_ACTOR = 6
_LONGEST_REPORT = 16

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


def _find_report(passage: Passage) -> Update | None:
    """The first clause is the news. Any other must be more of it, or else the user is asked."""
    said = [word for word in passage.words if word.tag != "time"]
    if any(word.text in _DENYING - {"get", "be"} or word.tag == "modal" for word in said):
        return None
    clauses = [clause for clause in _clauses(said) if not all(map(_is_cheer, clause))]
    first = _report(passage, clauses[0]) if clauses else None
    if first is None or not all(_is_past(passage, time) for time in passage.times):
        return None
    others = [_report(passage, clause) for clause in clauses[1:]]
    if all(others):
        return first._replace(others=tuple(filter(None, others)))
    asks_for_more = any(clause[0].tag in TASK_VERBS and not clause[0].entry.ending for clause in clauses[1:])
    return None if asks_for_more else first._replace(doubtful=True)


def _is_cheer(word: Word) -> bool:
    return word.tag == "interjection" or word.text in _CHEERS


def _clauses(said: Sequence[Word]) -> list[list[Word]]:
    clauses: list[list[Word]] = [[]]
    for word, following in zip(said, [*said[1:], None], strict=False):
        if word.text in _BREAKS or (word.text == "and" and following and _is_past_verb(following) and clauses[-1][1:]):
            clauses.append([])
        elif not word.is_punctuation:
            clauses[-1].append(word)
    return clauses


def _is_past(passage: Passage, time: TimeMention) -> bool:
    """In "sent the invoice on Monday" the day has gone. In "signed lease to Ann on Monday" it has not."""
    typed = passage.source[slice(*time.span)].lower()
    if time.role == Role.SUBJECT or (time.role == Role.WINDOW and not time.end and time.clock):
        return time.role == Role.SUBJECT or _has_an_article(passage)
    if time.role != Role.WINDOW or time.repeat or typed.startswith("for "):
        return False
    return typed.startswith(_JUST_NOW) or (time.weekday_only and _has_an_article(passage))


def _has_an_article(passage: Passage) -> bool:
    said = passage.content[:8]
    return any(
        _is_past_verb(verb) and verb.text != "got" and (after.text == "the" or after.tag in ("possessive", "kin"))
        for verb, after in pairwise(said)
    )


def _is_past_verb(word: Word) -> bool:
    return word.entry.ending == "ed" and (word.entry.is_verb or not word.entry.classes)


def _report(passage: Passage, said: Sequence[Word]) -> Update | None:
    if len(said) > _LONGEST_REPORT or any(word.text in _DENYING for word in said):
        return None
    at = next((at for at, word in enumerate(said) if word.text not in _OPENERS and word.tag != "interjection"), 0)
    verb, rest = said[at], said[at + 1 :]
    rest = rest[:-2] if [word.text for word in rest[-2:]] == ["at", "last"] else rest
    if [word.text for word in said[:2]] in (["have", "i"], ["have", "we"]) or verb.tag == "verb-need":
        return None
    is_perfect = any(word.text in ("have", "just", "already", "finally") for word in said[:at])
    if _is_past_verb(verb) or verb.text == "had" or (is_perfect and verb.text in _SAME_IN_THE_PAST):
        if not rest or (verb.text in ("got", "had") and (rest[0].text == "to" or all(map(_is_past_verb, rest)))):
            return None
        if not any(_is_past_verb(word) and word.entry.is_verb for word in rest[-1:]) or verb.text not in ("got", "had"):
            return Update("done", _text(passage, rest), verb="have" if verb.text == "had" else verb.entry.base)
        return Update("done", _text(passage, rest[:-1]), verb=rest[-1].entry.base)  # "got the boiler serviced"
    is_ordered = at > 0 and said[at - 1].text == "have"  # "have the coat relined"
    return None if is_ordered else _of_another(passage, said[at:])


def _of_another(passage: Passage, said: Sequence[Word]) -> Update | None:
    """A thing or a person comes before the verb."""
    if [word.text for word in said[-2:]] in (["is", "in"], ["are", "in"], ["is", "here"], ["are", "here"]):
        return Update("done", _text(passage, said[:-2]), verb="arrive", passive=True) if said[:-2] else None
    at = next((at for at, word in enumerate(said[: _LONGEST_ACTOR + 2]) if _is_main_verb(word, said[at + 1 :])), 0)
    actor, verb, rest = list(said[:at]), said[at], said[at + 1 :]
    helpers = []
    while actor and actor[-1].text in _AUXILIARIES:
        helpers.append(actor.pop().text)
    if not actor or any(word.tag in ("subject", "question", "be", "was", "do", "object") for word in actor):
        return None
    if _is_an_order(actor) or verb.tag == "verb-need" or any(word.tag in ("be", "was") for word in rest):
        return None
    is_passive = not {"is", "are", "was", "were", "been", "got"}.isdisjoint(helpers)
    has_object = any(word.tag != "particle" and not word.is_preposition for word in rest[:1]) or any(
        word.tag in ("determiner", "possessive") for word in rest[1:2] if rest[0].tag == "particle"
    )
    has_object = has_object and not all(word.text in _SMALL for word in rest)
    is_thing = any(_THINGS.intersection(word.entry.classes) for word in actor) and not _is_a_person(passage, actor[-1])
    comes = verb.entry.base in _COMING and not any(word.text in ("me", "us") for word in rest)
    if is_passive or (not has_object and (is_thing or verb.entry.base not in _BETWEEN_PEOPLE)) or comes:
        subject = f"{_text(passage, actor)} {_text(passage, rest)}".strip()
        return Update("done", subject, verb="arrive" if comes else verb.entry.base, passive=True)
    return Update("done", _text(passage, rest), verb=verb.entry.base, by=_text(passage, actor))


def _is_a_person(passage: Passage, word: Word) -> bool:
    return not PEOPLE.isdisjoint(word.entry.classes) or passage.source[word.start : word.end] in ALSO_NAMES


def _is_an_order(actor: Sequence[Word]) -> bool:
    """ "Close the tickets left over", "check that the wire went out"."""
    opens = actor[0].tag in ("verb", "polite") and not actor[0].entry.ending
    has_object = any(b.tag in ("determiner", "possessive") and not a.is_preposition for a, b in pairwise(actor))
    return opens or has_object or any(word.text in ("getting", "having", "needs", "let", "know") for word in actor)


def _is_main_verb(word: Word, rest: Sequence[Word]) -> bool:
    """Not the "got" of "the bill got paid", nor the "signed" of "the signed lease arrived"."""
    is_helper = word.text == "got" and bool(rest) and _is_past_verb(rest[0])
    is_attribute = bool(rest[1:]) and rest[0].tag in _THINGS and _is_past_verb(rest[1])
    return _is_past_verb(word) and not is_helper and not is_attribute


def _text(passage: Passage, said: Sequence[Word]) -> str:
    """A time that names the thing, as in "the March invoice", stays."""
    if not said:
        return ""
    start, end = said[0].start, said[-1].end
    kept = [time for time in passage.times if time.role == Role.SUBJECT and not _is_just_now(time)]
    for time in kept:
        start = time.span[0] if not passage.source[time.span[1] : start].strip() and time.span[1] <= start else start
        end = time.span[1] if not passage.source[end : time.span[0]].strip() and end <= time.span[0] else end
    stretch = passage.between(start, end)
    return titles.bare(stretch, [time for time in stretch.times if time not in kept])


def _is_just_now(time: TimeMention) -> bool:
    return time.text.lower().startswith(_JUST_NOW) or time.text.endswith("ago")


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
    return Update("move", titles.bare(subject), timing_of([target], context.now), keeps_day=time.clock is not None)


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
    text = titles.past_fillers(titles.bare(passage)).strip(" .!。！✓✅")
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
    return _find_report(passage)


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
