"""What a time is counted from: an event, a commitment, or a date that the same text gives."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.model.anchors import Offset, bounds_of
from aldus_cli.model.records import OCCASIONS, CommitmentKind
from aldus_cli.model.times import Role, TimeMention, When, day_of, first_instant, last_instant
from aldus_cli.text.dates import find_times, offsets, timing_of
from aldus_cli.text.dates.offsets import Phrase
from aldus_cli.text.dates.timing import Anchor
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Context
from aldus_cli.text.sameness import term, terms
from aldus_cli.text.words import Word, has_han, is_han, words

_LONGEST_NAME = 8
_MOST_WORDS, _MOST_TIMES = 300, 12
_LOOKS_BACK = 160
_AWAY_WITHIN = timedelta(days=120)

# What any event may be called, so that its title need not have the word.
_GENERAL = terms(
    """meeting meetin mtg call appointment appt session event slot visit chat sync talk class lesson trip
    会 议 通 话 见 面"""
)
# What happens to it, or what one does there.
_HAPPENING = terms(
    """see meet go leave come arrive start begin end finish over done happen due deadline get have kick off
    去 来 到 见 看 开 始 截 止 期 交 参 加 陪 办"""
)
_SMALL = frozenset(
    """the a an my our his her their your next upcoming this that with w for to at of on in and 's i we am is are it
    的 和 跟 与 我 们 下 次 个 这 那 场 在 等 赶 了""".split()
)
_NEXT = re.compile(r"(?i)\s*(?:(?:my|our|the) )?(?:next|upcoming)\b|.*下一?[次个场]")
_DEFINITE = re.compile(r"(?i)\s*(?:the|my|our) ")
_RAISING = frozenset("ask raise mention bring discuss tell talk flag present announce".split())
_LOOSE = ("for", "at", "in")
_WEAK = ("by", "when", "once")
_OWED = r"(?i)\b(?:pay|paid|paying|thanks?|thank \w+|wait\w*|appl\w+|invoice|bill|refund|expenses)\b"
_IS_DUE = re.compile(r"(?i)\b(?:due|deadline)\b|截止|到期|ddl")
_BACK = re.compile(
    r"(?i)\b(?:when|once|after|as soon as) (?:i|we)(?:['’]?m| am|['’]re| are| get| come) back"
    r"(?: from (?:my |the |our )?\w+)?(?! to\b)|(?:等我?)?(?:[休度]完?假|出差|旅[游行])?回来(?:[之以]?后再?|再)"
)
_ABSENCE = re.compile(r"(?i)\b(?:holidays?|vacation|leave|trip|ooo|pto)\b|[休度年]假|出差|旅[游行]")
_IT = re.compile(r"(?i)\s*(?:it|that|then)?\s*(?:$|(?=to ))")


class Found(NamedTuple):
    offset: Offset
    span: tuple[int, int]  # all its words, in the source
    anchors: Sequence[Anchor]  # several, if it may mean any of them
    stays: bool = False  # its words also say what the work is for


class _Naming(NamedTuple):
    strength: float
    span: tuple[int, int]


def find(passage: Passage, text: str, context: Context) -> Found | None:
    """`text` is what is left of the passage to be read."""
    if (back := _BACK.search(text)) and (away := _next_absence(context)):
        return Found(Offset("after", days=1), (passage.start + back.start(), passage.start + back.end()), [away])
    # What the work is for dates it only if nothing else does.
    for phrase in sorted(offsets.find(text), key=lambda one: (one.link in _LOOSE, one.link in _WEAK)):
        span, name = ((start + passage.start, end + passage.start) for start, end in (phrase.span, phrase.name))
        if found := _Search(passage, phrase._replace(span=span, name=name), context).found():
            return found
    return None


def _next_absence(context: Context) -> Anchor | None:
    today, life = context.now.date(), context.life
    found = [
        Anchor(one.title, one.start, one.end or one.start, id=one.id)
        for one in life.set_for(today, today + _AWAY_WITHIN)
        if one.kind == CommitmentKind.AWAY and one.start and not one.repeats
    ] or [
        Anchor(one.title, one.start, one.end, event=one.uid or None)
        for one in life.meetings()
        if day_of(one.end) > day_of(one.start) and _ABSENCE.search(one.title)
    ]
    return min(found, key=lambda one: day_of(one.start), default=None)


def _pieces(found: Sequence[Word]) -> list[Word]:
    """Each word as its term. Where a Chinese word ends is a guess, so each character is one."""
    pieces = []
    for word in found:
        if is_han(word.text):
            pieces += [word._replace(text=one, start=at, end=at + 1) for at, one in enumerate(word.text, word.start)]
        elif word.text in _SMALL or word.tag == "time":
            pieces.append(word)
        elif re.fullmatch("1[:-]1|1-?on-?1|1-?2-?1|one-(?:on|to)-one", word.text):
            pieces.append(word._replace(text="1:1"))
        elif not word.is_punctuation:
            parts = re.split("[-/]", word.text)
            pieces += [word._replace(text=part if parts[1:] else term(word)) for part in parts]
    return pieces


@lru_cache(maxsize=2048)
def _titled(title: str) -> tuple[str, ...]:
    return tuple(one.text for one in _pieces(words(title[:120])) if one.text not in _SMALL)


def _runs_on(time: TimeMention, phrase: Phrase, inside: Sequence[Word]) -> bool:
    following = next((word for word in inside if word.start == time.span[1] + 1), None)
    holds_the_link = time.span[0] <= phrase.span[0] and phrase.span[1] < time.span[1] and phrase.offset.has_amount
    return bool(holds_the_link and following and following.text not in _SMALL and following.tag != "verb")


def _is_same(said: str, titled: str) -> bool:
    """Or a short form of it, or a slip of the finger away."""
    short, long = sorted((said, titled), key=len)
    if len(short) < 4 or said[0] != titled[0] or said[0].isdigit():
        return said == titled
    is_slip = len(short) > 5 and len(long) - len(short) < 2 and set(short) == set(long)
    is_clipped = len(short) == 4 and long.startswith(short[:3]) and long.endswith(short[-1])
    return long.startswith(short) or is_clipped or is_slip or (len(short) > 6 and short[:6] == long[:6])


class _Search:
    """For one phrase."""

    def __init__(self, passage: Passage, phrase: Phrase, context: Context) -> None:
        self._passage, self._phrase, self._context = passage, phrase, context
        self._zone = context.now.tzinfo
        self._name = passage.source[slice(*phrase.name)]
        self._is_next = bool(_NEXT.match(self._name))
        inside = [word for word in passage.words[:_MOST_WORDS] if phrase.name[0] <= word.start < phrase.name[1]]
        # The grammar stops short in "two days before the Christmas dinner".
        self._runs_on = any(_runs_on(time, phrase, inside) for time in passage.times[:_MOST_TIMES])
        inside = words(passage.source, *phrase.name) if self._runs_on else inside
        # From the linking word outwards. In Chinese, that word may be part of one that the lexicon knows.
        self._said = [one for one in _pieces(inside) if one.start < phrase.name[1]][:: 1 if phrase.link else -1]

    def found(self) -> Found | None:
        phrase, times = self._phrase, self._passage.times[:_MOST_TIMES]
        if self._runs_on:
            return self._from_the_life()
        if any(time.start and time.span[0] < phrase.span[1] <= time.span[1] and self._is_read(time) for time in times):
            return None
        if phrase.link in _LOOSE and not self._is_next:
            is_meant = _DEFINITE.match(self._name) and not any(time.start for time in times)
            return self._from_the_life() if is_meant and self._is_meant() else None
        if _IT.match(self._name) if phrase.link else self._name.strip() in ("", "在", "那", "记得", "要"):
            return self._named_before() or self._from_the_text()
        return self._from_the_life() or self._from_the_text()

    def _is_meant(self) -> bool:
        """ "Slides for the review" and "ask Priya in our 1:1", unlike "pay for the trip" and "a typo in the review"."""
        if self._phrase.link == "for":
            return not re.search(_OWED, self._passage.source[self._passage.start : self._phrase.span[0]])
        return any(word.entry.base in _RAISING for word in self._passage.content[:4])

    def _named_before(self) -> Found | None:
        """ "Check in for the flight 24h before", and "the wedding is on 14 June, buy a gift a week before"."""
        phrase, passage = self._phrase, self._passage
        if not phrase.offset.has_amount:
            return None
        lead, span = passage.source[passage.start : phrase.span[0]], phrase.span
        span = (span[0], span[1] + len(it[0].rstrip())) if phrase.link and (it := _IT.match(self._name)) else span
        stated = [time for time in passage.times[:_MOST_TIMES] if time.start and time.span[1] <= phrase.span[0]]
        if stated:
            is_told = re.search(r"(?i)(?:\bis|\bare|['’]s|是)\s*$", lead[: stated[0].span[0] - passage.start])
            anchor = _as_anchor(stated, self._context.now) if is_told else None
            return anchor and Found(phrase.offset, (stated[0].span[0], span[1]), [anchor], stays=True)
        if not (purpose := re.search(r"(?i)\b(?:for|to|about) ([^,;]+)[,; ]*$", lead[-_LOOKS_BACK:])):
            return None
        first, last = (at + phrase.span[0] - len(purpose.string) for at in purpose.span(1))
        found = _Search(passage, phrase._replace(name=(first, last)), self._context)._from_the_life()
        return found and found._replace(span=span)

    def _is_read(self, time: TimeMention) -> bool:
        """The grammar has read "before Friday" and 三天后, but has only a part of "before Friday's review"."""
        if not self._phrase.link:
            return time.role != Role.SUBJECT and time.span[0] < self._phrase.span[0]
        following = next((one for one in self._said if one.start >= time.span[1]), None)
        return time.span[1] > self._phrase.span[1] and not (following and following.text == "'s")

    def _from_the_life(self) -> Found | None:
        if not self._said:
            return None
        named: dict[tuple[str, int | None], list[Anchor]] = {}
        for one, people in self._candidates():
            named.setdefault((" ".join((one.title, *people)), one.id), []).append(one)
        source, said = self._passage.source, [one for one in self._said if one.text not in _SMALL]
        # Of a full calendar, only the titles in which one of the words may begin are weighed.
        openings = {opening[:3] for one in said for opening in (one.text, source[one.start : one.end].lower())}
        openings |= {"1", "one"} if "1:1" in openings else set()
        may_name = re.compile("|".join(map(re.escape, openings)), re.IGNORECASE).search
        scored = [
            (naming, anchor)
            for (title, _), each in named.items()
            if may_name(title)
            and (naming := self._naming(title, each[0]))
            and (anchor := self._occurrence(each, naming))
        ]
        if scored[1:]:  # the rest of the sentence may tell them apart: "read up on Acme before their review"
            rest = {one.text for one in _pieces(self._passage.words[:_MOST_WORDS]) if not is_han(one.text)} - _SMALL
            rest -= {one.text for one in self._said} | _GENERAL | _HAPPENING
            scored = [
                (naming._replace(strength=naming.strength + 0.75 * (not rest.isdisjoint(_titled(one.title)))), one)
                for naming, one in scored
            ]
        best = max((naming.strength for naming, _ in scored), default=0)
        chosen = sorted((one for one in scored if one[0].strength == best), key=lambda one: self._begins(one[1]))
        is_loose = self._phrase.link in _LOOSE and not self._is_next
        if is_loose and len({one.title for _, one in chosen}) != 1:
            return None
        if not chosen and (naming := self._naming("", None)):
            chosen = [(naming, one) for one in self._any_meeting([one for each in named.values() for one in each])]
        # The same meeting under one title, with other people in it, is no rival.
        if self._is_next or len({(one.title, one.id) for _, one in chosen}) == 1:
            chosen = chosen[:1]
        return self._with(chosen[0][0].span, [one for _, one in chosen]) if chosen else None

    def _with(self, name: tuple[int, int], anchors: Sequence[Anchor]) -> Found:
        span = min(name[0], self._phrase.span[0]), max(name[1], self._phrase.span[1])
        return Found(self._phrase.offset, span, anchors, stays=self._phrase.link in _LOOSE)

    def _candidates(self) -> Iterator[tuple[Anchor, tuple[str, ...]]]:
        life, offset = self._context.life, self._phrase.offset
        for event in life.meetings():
            yield Anchor(event.title, event.start, event.end, event=event.uid or None), event.attendees[:3]
        for work in life.work_like(self._name):
            if not (bounds := bounds_of(work.deadline, work.start, work.end, work.minutes)):
                continue
            # "After the proposal" waits on that work, whenever it is done.
            is_timed = offset.has_amount and offset.minutes != 0
            opening = words(work.title[:40])[:1]
            is_errand = work.kind not in OCCASIONS and opening and opening[0].tag.startswith("verb")
            is_by_then = offset.is_due and not is_errand and self._phrase.link not in _LOOSE
            if work.kind in OCCASIONS or is_timed or is_by_then or _IS_DUE.search(self._name):
                is_work = work.kind not in OCCASIONS and not _IS_DUE.search(self._name)
                yield Anchor(work.title, *bounds, id=work.id, is_work=is_work), ()

    def _naming(self, title: str, anchor: Anchor | None) -> _Naming | None:
        """How well the words next to the link name that title, and how far they go. With no title, any meeting."""
        titled = _titled(title)
        shared: set[str] = set()
        taken, strange, pending = 0, 0, 0
        for at, word in enumerate(self._said[: _LONGEST_NAME * (1 if self._phrase.link else 2)], 1):
            is_joined = taken == at - 1 and bool(shared)
            if word.text in _SMALL or word.tag == "time":
                if word.text in ("to", "and", "i", "we") and shared and not self._goes_on(at, titled):
                    break
            elif same := next((one for one in titled if _is_same(word.text, one)), None):
                shared.add(same)
                taken, strange, pending = at, strange + pending, 0
            elif word.text in _GENERAL and (is_joined or not shared) and not self._is_verb(at):
                taken, strange, pending = at, strange + pending, 0
            elif word.text in _HAPPENING and not (shared and self._is_verb(at)):
                taken = at if shared and not pending else taken
            elif (pending := pending + 1) > (2 if is_han(word.text) else 0 if shared else 1):
                break
        if not taken:
            return None
        reach = self._said[:taken]
        span = min(one.start for one in reach), max(one.end for one in reach)
        strange += self._is_narrowed(taken)
        if anchor is None:
            return None if strange else _Naming(0, self._widened(span))
        telling = shared - _GENERAL - _HAPPENING
        if has_han("".join(telling)):
            name = self._passage.source[slice(*span)]
            fits = any(a + b in title for a, b in pairwise(name)) and strange <= len(shared)
        else:
            fits = strange < len(telling) + len(shared) if telling else bool(shared) and not strange
        cover = len(shared) / len(set(titled)) if titled else 0
        if not fits or (anchor.is_work and (strange or cover < 0.5)):
            return None
        return _Naming(len(telling) + len(shared) + (cover == 1) / 2 - strange - anchor.is_work, self._widened(span))

    def _goes_on(self, at: int, titled: Sequence[str]) -> bool:
        """ "The flight to Porto", unlike "the call to open the ledger"."""
        return any(one.text in titled for one in self._said[at : at + 1])

    def _is_verb(self, at: int) -> bool:
        """In "after the review call Sam", where the phrase opens the sentence."""
        opens = self._phrase.link and not self._passage.source[self._passage.start : self._phrase.span[0]].strip()
        is_set_off = self._phrase.name[1] < self._passage.end - 1
        following = self._said[at : at + 1]
        goes_on = bool(following) and following[0].text not in ("with", "w", "remind") and following[0].tag != "verb"
        return bool(opens and not is_set_off and goes_on)

    def _is_narrowed(self, taken: int) -> bool:
        """ "The call with Dana" is not any call."""
        following = [one.text for one in self._said[taken : taken + 1]]
        if self._phrase.link:
            return following in (["with"], ["w"])
        return bool(following) and following[0] not in _SMALL and self._said[taken - 1].text in _GENERAL

    def _widened(self, span: tuple[int, int]) -> tuple[int, int]:
        """With the small words and the day that belong to the name."""
        if self._phrase.link:
            is_beside = (
                time for time in self._passage.times if not self._passage.source[span[1] : time.span[0]].strip()
            )
            dated = next((time for time in is_beside if time.span[0] >= span[1] and time.start), None)
            return (span[0], dated.span[1]) if dated and not dated.repeat else span
        before = [one for one in self._said if one.end <= span[0]]
        if len(before) < 3 and not any(one.text in "得要先再把给醒" for one in before):
            return self._phrase.name[0], span[1]
        for one in before:
            if one.text not in _SMALL and one.text not in _HAPPENING and one.tag != "time":
                break
            span = span if one.text in "我们" else (one.start, span[1])
        return span

    def _stated(self, name: tuple[int, int]) -> TimeMention | None:
        """The day in "before Friday's review" and "before the review on the 12th"."""
        first, last = self._with(name, ()).span
        found = (time for time in self._passage.times if first < time.span[1] and time.span[0] < last)
        return next((time for time in found if time.start and self._is_apart(time)), None)

    def _is_apart(self, time: TimeMention) -> bool:
        """The grammar takes 前两天 alone for the last two days."""
        return time.span[1] <= self._phrase.span[0] or self._phrase.span[1] <= time.span[0]

    def _occurrence(self, each: Sequence[Anchor], naming: _Naming) -> Anchor | None:
        """The first for which there is still time, on the day that is said if one is."""
        dated = (time for time in self._passage.times if time.start and not time.clock and not time.repeat)
        stated = self._stated(naming.span)
        apart = next(filter(self._is_apart, dated), None)
        days = [day_of(one.start) for one in each if one.event == each[0].event]
        gap = min((max((b - a).days, 1) for a, b in pairwise(days)), default=None)
        coming = [one for one in each if self._is_ahead(one)]
        on_the_day = [one for one in coming if _falls_in(one, stated or apart)]
        coming = on_the_day if stated and not stated.clock else on_the_day or coming
        found = next((one for one in coming if self._leaves_time(one)), next(iter(coming), None))
        return found and found._replace(apart=gap if found.event == each[0].event else None)

    def _any_meeting(self, events: Sequence[Anchor]) -> list[Anchor]:
        """ "The next meeting", or "the meeting" among those of today."""
        timed = [one for one in events if isinstance(one.start, datetime) and not one.is_work and self._is_ahead(one)]
        timed.sort(key=self._begins)
        begun = [one for one in timed if self._begins(one) <= self._context.now]
        if self._is_next:
            return [one for one in timed if one not in begun][:1]
        stated = next((time for time in self._passage.times if time.start and self._is_apart(time)), None)
        today = self._context.now.date()
        return [one for one in timed if _falls_in(one, stated)] if stated else begun or _on(timed, today)

    def _begins(self, anchor: Anchor) -> datetime:
        assert self._zone
        return first_instant(anchor.start, self._zone)

    def _is_ahead(self, anchor: Anchor) -> bool:
        assert self._zone
        edge = anchor.end if self._phrase.offset.side == "after" else anchor.start
        return last_instant(edge, self._zone) > self._context.now

    def _leaves_time(self, anchor: Anchor) -> bool:
        assert self._zone
        dates = self._phrase.offset.dates(anchor.start, anchor.end, self._zone).values()
        return max(last_instant(one, self._zone) for one in dates if one) >= self._context.now

    def _from_the_text(self) -> Found | None:
        """ "Two days before the wedding on 14 June", and "the flight is on Friday; check in the day before"."""
        phrase, passage = self._phrase, self._passage
        if phrase.link in _LOOSE + _WEAK:
            return None
        own = [one for one in self._said if one.tag != "time" and one.text not in _SMALL]
        if own and len(own) <= _LONGEST_NAME and (stated := self._stated(phrase.name)):
            # The grammar has seen to "before the review on Friday", but not to "before Friday's review".
            is_unread = phrase.offset.has_amount or (stated.role == Role.SUBJECT and phrase.offset.is_due)
            anchor = _as_anchor([stated], self._context.now) if is_unread else None
            return self._with(stated.span, [anchor])._replace(stays=True) if anchor else None
        first = max(0, passage.start - _LOOKS_BACK)
        earlier = passage.source[first : passage.start].rstrip().rpartition("\n")[2]
        named = {one.text for one in _pieces(words(earlier))}
        is_bare = bool(_IT.match(self._name)) if phrase.link else not own
        if not (earlier and (is_bare or (own and own[0].text in named))) or (is_bare and _is_then(phrase)):
            return None
        anchor = _as_anchor(find_times(earlier, self._context.now, self._context.conventions), self._context.now)
        if anchor is None:
            return None
        said_at = first + len(passage.source[first : passage.start].rstrip(" \n,.;，。；")) - 1
        reach = [one for one in own[:4] if one.text in named] or [one for one in self._said[:1] if one.text != "to"]
        name = (min(one.start for one in reach), max(one.end for one in reach)) if reach else phrase.span
        return self._with(name, [anchor._replace(said_at=said_at)])


def _is_then(phrase: Phrase) -> bool:
    """ "After that" only says what comes next."""
    return phrase.offset.side == "after" and not phrase.offset.has_amount


def _on(events: Sequence[Anchor], day: date) -> list[Anchor]:
    return [one for one in events if day_of(one.start) == day]


def _falls_in(anchor: Anchor, time: TimeMention | None) -> bool:
    if time is None or time.start is None:
        return False
    if isinstance(time.start, datetime) and isinstance(anchor.start, datetime):
        return time.start <= anchor.start <= (time.end if isinstance(time.end, datetime) else time.start)
    return day_of(time.start) <= day_of(anchor.start) <= day_of(time.end or time.start)


def _as_anchor(times: Sequence[TimeMention], now: datetime) -> Anchor | None:
    timing = timing_of(times, now)
    start: When | None = next((time.start for time in times if time.start and not time.repeat), None)
    bounds = bounds_of(timing.deadline, timing.window_start or start, timing.window_end, timing.minutes)
    is_coming = bounds and not timing.repeat and day_of(bounds[1]) >= now.date()
    return Anchor("", *bounds) if bounds and is_coming else None
