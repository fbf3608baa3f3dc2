"""What a statement does to earlier work: the calls that the commands would make, with arguments from its words.

The verdict says what is meant and of which work. Where the words lack an argument, the act has no calls, and is asked
about.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

from aldus_cli.model import repeat_words
from aldus_cli.model.operations import Call
from aldus_cli.model.recurrence import next_day
from aldus_cli.model.times import Role, TimeMention, day_of
from aldus_cli.text.dates import past
from aldus_cli.text.dates.alarms import read_alarm
from aldus_cli.text.lexicon import PEOPLE
from aldus_cli.text.reader import amounts, moves
from aldus_cli.text.reader.amounts import after, before
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reader.statements import Statement
from aldus_cli.text.reading import Act, Context, Intent, Open
from aldus_cli.text.sameness import gist, term
from aldus_cli.text.words import Word, is_han, words

Calls = tuple[Call, ...]

_DAY = timedelta(days=1)
_FOR_GOOD = (
    r"\b(?:quit\w*|stop(?:ped|ping)?|for good|any ?more|no longer|no more|permanently|altogether|entirely|never again"
    r"|giv(?:e|en|ing) up|gave up|from now on|ended|disbanded|discontinued|membership|subscription|series|ever again"
    r"|done with|packed in|packing in|dropp(?:ed|ing) out)\b"
    r"|不再|再也|以后|今后|彻底|永久|退了|退[课卡]|停掉|戒|解散|结课"
)
_TOOK = r"\b(?:took|spent|after|in)\b|[花用]了|耗时|用时"
_ON_TOP = r"\b(?:another|extra|more (?!like|of|than)|longer|add)\b|多[花要加]|再加|追加"
_AHEAD_OF_IT = (
    r"(?i)(?:the |an? |\w+ )?(?:minute|min|hour|hr|day|week|month|night|morning|evening)s? "
    r"(?:before|ahead|earlier|of)\b(?: at \d[\w:]*)?|\d+ ?[mhdw] before|on the day"
    r"|(?:提前|前).{1,4}?(?:分钟|小时|天|周|晚)(?:[早晚上下中午]{2}.{1,3}点半?)?|当天"
)
# What comes before the person, the surest sign first.
_AWAITING = (
    r"\b(?:wait\w*|blocked|stuck|pending|depend\w*|hold|parked|paused)(?: \w+){0,2}? (?:on|for|by|of|upon) |等待?着?",
    r"\b(?:await\w*|pending|need\w*|hear\w*)(?: \w+){0,3} from |\b(?:is|are|['’]s|now|sitting|back|it) (?:with|w/?) ",
    r"\b(?:until|till?|unless|once|await\w*|waiting|needs?) |卡在|[差待]",
    r"\b(?:from|with|to|for|on) |[给交找]",
)
_NOBODY = frozenset("i me we us it he she they him her them his their 他 她 他们 她们 它 我 你".split())
_ZH_NAME_ENDS = frozenset(
    "的 那 这 先 把 给 来 回 出 发 批 审 签 开 定 盖 确 反 提 答 交 做 改 看 点 过 说 送 寄 通 了 上 手 拍 报".split()
)
_LEAST_NEWS = 4  # words that the title lacks


def acts_of(statement: Statement, context: Context) -> list[Act]:
    """None, if the statement is about no earlier work."""
    passage, verdict = statement.passage, statement.verdict
    if verdict.intent == Intent.MOVE_ALL:
        return _of_a_day(passage, context)
    work = verdict.target or next(iter(verdict.rivals), None)
    if work is None or verdict.intent is None or verdict.intent not in (*_CALLS, Intent.MOVE):
        return []
    act = act_on(work, verdict.intent, passage, context)
    if not act.calls and verdict.intent in (Intent.PROGRESS, Intent.WORKED):
        return []  # with no figure to it, it is a remark
    if verdict.rivals:
        return [act._replace(doubt=tuple(dict.fromkeys(one.id for one in (work, *verdict.rivals))))]
    return [act]


def act_on(work: Open, intent: Intent, passage: Passage, context: Context) -> Act:
    act = Act(intent, (passage.start, passage.end), work.id)
    if intent == Intent.MOVE:
        calls, is_in_doubt = moves.of_one(passage, work, context)
        return act._replace(calls=calls, day_in_doubt=is_in_doubt)
    if intent == Intent.CANCEL and not work.rule and _is_of_another_day(passage, work):
        act = act._replace(doubt=(work.id,))
    calls = _CALLS[intent](passage, work, context) if intent in _CALLS else ()
    if calls and intent in (Intent.DONE, Intent.PROGRESS) and _adds_something(passage, work):
        calls = (*calls, Call("records.note", {"id": work.id, "text": passage.text}))
    return act._replace(calls=calls)


def _of_a_day(passage: Passage, context: Context) -> list[Act]:
    found, to = moves.of_a_day(passage, context)
    act = Act(Intent.MOVE_ALL, (passage.start, passage.end))
    if not (found and to):
        return [act]

    def calls(one: Open) -> Calls:
        """A deadline is not put off in passing, and a daily routine would only meet its next occurrence."""
        is_held = not one.start or (one.deadline and day_of(one.deadline) < day_of(to.start))
        following = one.rule and one.start and next_day(one.rule, day_of(one.start) + _DAY)
        if is_held or (following and following <= day_of(to.start)):
            return ()
        return (Call("deferring.move", {"ids": [one.id], "when": to.written}),)

    return [act._replace(target=one.id, calls=calls(one)) for one in found]


def _done(passage: Passage, work: Open, context: Context) -> Calls:
    if _only_frees(passage, work):
        return (Call("deferring.unblock", {"ids": [work.id]}),)
    when = _time_past(passage, work, context)
    day = when and past.read(when.text, context.now, context.conventions)
    at = {"at": str(day.first)} if day and day.first < context.now.date() and day.first == day.last else {}
    took = _logged(passage, work, context) if re.search(_TOOK, passage.text.lower()) else ()
    return (*took, Call("work.done", {"ids": [work.id], **at}))


def _only_frees(passage: Passage, work: Open) -> bool:
    """What the user's own parked work waited for has come, and the work is still to do."""
    if not (work.waiting_on and moves.is_the_users_own(work)):
        return False
    said = gist(passage.text).all
    return term(words(work.title[:80])[0]) not in said and not gist(work.waiting_on).all.isdisjoint(said)


def _time_past(passage: Passage, work: Open, context: Context) -> TimeMention | None:
    """When it happened. In "booked a table for Friday" and "Monday's report", the day is that of something else."""
    for time in passage.times:
        typed = passage.source[slice(*time.span)].lower()
        is_apart = (
            not typed.startswith(("for ", "by ", "due ", "until ")) and time.text.lower() not in work.title.lower()
        )
        is_apart &= not after(passage, time.span[1]).startswith(("'s", "’s", "的"))
        if not (time.start and is_apart) or time.repeat or time.role not in (Role.WINDOW, Role.SUBJECT):
            continue
        if re.match(r"in \w+ ?(?:m|h)", typed):
            continue  # "put in 90 minutes"
        is_of_days = (day_of(time.end or time.start) - day_of(time.start)).days < 2
        is_recurring = time.weekday_only and not re.search("next|this|coming|[下这本]", typed)
        if is_of_days and (day_of(time.start) <= context.now.date() or is_recurring or time.clock):
            return time
    return None


def _cancel(passage: Passage, work: Open, context: Context) -> Calls:
    ids, text = {"ids": [work.id]}, passage.text.lower()
    if re.match("(?i)cancel |取消|退订", work.title) and re.search(r"\bcancell?ed\b|(?:取消|退订?)掉?了", text):
        return (Call("work.done", ids),)
    if not work.rule:
        return (Call("work.cancel", ids),)
    pause = _pause(passage, context)
    if pause is None:
        return (Call("work.cancel" if re.search(_FOR_GOOD, text) else "work.skip", ids),)
    (first, last), own = pause, work.start or work.deadline
    opens, closes = (day_of(when or context.now) for when in (own, work.end or own))
    if last < opens:
        return ()
    if first > closes and first > context.now.date() and (work.deadline is None or first > day_of(work.deadline)):
        # The open occurrence comes before the break, and stays.
        rule = replace(work.rule, breaks=tuple(sorted({*work.rule.breaks, pause})))
        return (Call("records.edit", ids | {"repeat": repeat_words.describe(rule, "en")}),)
    return (
        Call(
            "work.skip", ids if last == opens and not work.rule.is_several_a_day else ids | {"until": str(last + _DAY)}
        ),
    )


def _pause(passage: Passage, context: Context) -> tuple[date, date] | None:
    """The first and last day on which a repeat is off."""
    today = context.now.date()
    for time in passage.times:
        typed, lead = passage.source[slice(*time.span)].lower(), before(passage, time.span[0])
        if not time.start or time.repeat or day_of(time.end or time.start) < today:
            continue
        if re.match("until|till?|到|至", typed) or re.search(
            r"(?:\bback|resum\w+|again|[停歇]到)(?: \w+){0,2} ?$", lead
        ):
            return today, max(day_of(time.start) - _DAY, today)
        if typed.startswith(("for the next", "next ", "接下来", "未来")) and re.search(
            r"\d|two|three|few|[两三几]", typed
        ):
            return today, day_of(time.end or time.start)
        if not time.open_ended:
            return day_of(time.start), day_of(time.end or time.start)
    for one in amounts.lengths(passage):
        is_its_length = re.search(r"(?:\bfor|\btak\w+|[停歇休])\w? ?$", before(passage, one.start))
        if one.length and is_its_length and (days := one.length.days + one.length.months * 30):
            return today, today + timedelta(days=days - 1)
    return None


def _is_of_another_day(passage: Passage, work: Open) -> bool:
    """ "Lunch is off on Friday" may leave Thursday's, and "no painting today" need not give up painting."""
    clause = re.split("[,，;；。]| so | because ", passage.text)
    own = work.start or work.deadline
    for time in passage.times if len(clause) == 1 else ():
        if time.start and time.role == Role.WINDOW and time.text.lower() not in work.title.lower():
            first, last = day_of(time.start), day_of(time.end or time.start)
            return not first <= day_of(own) <= last if own else (last - first).days < 7
    return False


def _advanced(passage: Passage, work: Open, context: Context) -> Calls:
    """Time worked and progress are often told together."""
    share = amounts.progress(passage, work)
    if share == 100:
        return _done(passage, work, context)
    progress = () if share is None else (Call("records.edit", {"ids": [work.id], "progress": share}),)
    return (*_logged(passage, work, context), *progress)


def _logged(passage: Passage, work: Open, context: Context) -> Calls:
    spent = (one for one in amounts.of_work(passage, work.title) if not amounts.remains(passage, one.start, one.end))
    if (first := next((one for one in spent if not one.length or one.length.minutes), None)) is None:
        return ()
    when = _time_past(passage, work, context)
    at = {"at": when.text} if when else {}
    return (Call("timesheet.add", {"id": work.id, "length": first.minutes, **at}),)


def _resize(passage: Passage, work: Open, context: Context) -> Calls:
    found = amounts.of_work(passage, work.title)
    new = next((one for one in reversed(found) if one.minutes != work.minutes), found[0] if found else None)
    if new is None or not new.minutes:
        return ()
    is_on_top = re.search(_ON_TOP, passage.source[max(new.start - 6, passage.start) : new.end + 7].lower())
    return (Call("records.edit", {"ids": [work.id], "minutes": new.minutes + (work.minutes or 0) * bool(is_on_top)}),)


def _await(passage: Passage, work: Open, context: Context) -> Calls:
    if not (person := _awaited(passage, context) or work.waiting_on):
        return ()
    days = (day_of(time.due or time.start) for time in passage.times if time.start and time.role != Role.SUBJECT)
    day = next((day for day in days if day > context.now.date()), None)
    return (Call("deferring.wait", {"ids": [work.id], "on": person, **({"follow_up": str(day)} if day else {})}),)


def _awaited(passage: Passage, context: Context) -> str | None:
    """Whoever is surely a person comes before whatever else is waited for."""
    known = {name.lower() for name in context.life.people()}
    found = list(_after_signs(passage))
    named = [run for run in found if _is_somebody(passage, run, known)]
    anywhere = ([word] for word in reversed(passage.content[1:]) if _is_somebody(passage, [word], known))
    run = next(iter(named), None) or (None if found and is_han(found[0][0].text) else next(anywhere, None))
    run = run or next(iter(found), None) or (passage.content if len(passage.content) <= 3 else None)
    return passage.source[run[0].start : run[-1].end].removesuffix("'s").removesuffix("’s") if run else None


def _after_signs(passage: Passage) -> Iterator[list[Word]]:
    for sign in _AWAITING:
        for found in re.finditer(sign, passage.text, re.IGNORECASE):
            rest = [word for word in passage.words if word.start >= passage.start + found.end()]
            rest = rest[1:] if rest and rest[0].text in ("the", "my", "our", "a", "an", "我") else rest
            if run := _name_at(passage, rest[:6]):
                yield run


def _name_at(passage: Passage, rest: list[Word]) -> list[Word]:
    run: list[Word] = []
    for word in rest:
        is_capital = passage.source[word.start].isupper() and word.text != "i"
        if word.is_punctuation or word.tag == "time" or word.text in _NOBODY or word.text == "'s":
            break
        if is_han(word.text):
            is_over = word.text[0] in _ZH_NAME_ENDS or word.tag == "verb"
            if run and (word.start > run[-1].end or (is_over and PEOPLE.isdisjoint(word.entry.classes))):
                break
        elif not is_capital:
            is_plain = not word.entry.classes or not PEOPLE.isdisjoint(word.entry.classes)
            is_plain = is_plain and word.entry.ending not in ("ed", "ing") and not (run and word.entry.ending)
            if (run and (not is_plain or passage.source[run[-1].start].isupper() or len(run) > 1)) or (
                word.is_preposition or word.tag in ("determiner", "subject", "object", "possessive")
            ):
                break
        run.append(word)
    return run


def _is_somebody(passage: Passage, run: list[Word], known: set[str]) -> bool:
    if " ".join(word.text for word in run) in known or any(PEOPLE.intersection(word.entry.classes) for word in run):
        return True
    return passage.source[run[0].start].isupper() and run[0].text not in _NOBODY


def _remind(passage: Passage, work: Open, context: Context) -> Calls:
    phrases = [found[0] for found in re.finditer(_AHEAD_OF_IT, passage.text)]
    times = [time for time in passage.times if time.start and time.text.lower() not in work.title.lower()]
    times = [time for time in times if time.role == Role.WINDOW] or times
    day, hour = (next((one for one in times if bool(one.clock) == is_hour), None) for is_hour in (False, True))
    if day and day.start:
        phrases.append(f"{day_of(day.start)} {hour.clock:%H:%M}" if hour else day.start.isoformat())
    elif hour:
        phrases.append(hour.text)
    phrases += [to.start.isoformat() for to in [moves.destination(passage, None, work.title, context)] if to]
    readable = (one for one in phrases if read_alarm(one, context.now, context.conventions))
    return (Call("records.edit", {"ids": [work.id], "remind": [one]}),) if (one := next(readable, None)) else ()


def _adds_something(passage: Passage, work: Open) -> bool:
    """A result, a figure or a reference, which a search should find."""
    known = gist(f"{work.title} {work.waiting_on or ''}").all
    new = [
        word
        for word in passage.content
        if word.tag not in ("interjection", "mood", "swear", "degree", "hedge", "aspect", "preposition", "particle")
        if not word.entry.is_verb and not gist(word.text).all <= known
    ]
    has_figure = any(word.text[0].isdigit() and len(word.text) > 2 for word in new)
    has_more_news = any(a.text == "and" and b.entry.ending == "ed" for a, b in pairwise(passage.words)) and bool(new)
    return has_figure or has_more_news or sum(0.6 if is_han(word.text) else 1 for word in new) >= _LEAST_NEWS


_CALLS: dict[Intent, Callable[[Passage, Open, Context], Calls]] = {
    Intent.DONE: _done,
    Intent.CANCEL: _cancel,
    Intent.PROGRESS: _advanced,
    Intent.WORKED: _advanced,
    Intent.RESIZE: _resize,
    Intent.AWAIT: _await,
    Intent.REMIND: _remind,
}
