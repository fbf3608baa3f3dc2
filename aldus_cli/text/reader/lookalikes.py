"""A second look before work is closed, since closing the wrong thing is the worst mistake.

The model sees that a text shares a title's words. These checks see how it uses them: who did what to whom, and whether
it happened at all. They can only hold an act back, or turn it into a question.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from aldus_cli.model.records import CommitmentKind
from aldus_cli.model.times import day_of
from aldus_cli.text.lexicon import PEOPLE, THINGS
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Intent, Open
from aldus_cli.text.sameness import gist, is_rewording, is_swapped, term, terms
from aldus_cli.text.words import ALSO_NAMES, Word, has_han, words


class Fit(IntEnum):
    NONE = 0
    UNSURE = 1
    SURE = 2


_BREAKS = frozenset(", ; . ! - ( ) ... : and but so because".split())
_UNREAL = frozenset("not never almost nearly half partly thought if unless wish meant will should might".split())
_UNREAL_IN_CHINESE = r"差点|差一点|还没|尚未|还未|要是|如果|本来想|前把|^(?:记得|要|得)?把[^了啦]*$"
_OVER_IN_CHINESE = r"[了过完好已到啦咯喽啰成齐毕妥掉定上出刚通]|done|ok|get|over|[a-z]ed(?![a-z])|[✓✔✅☑🎉]"
_ANOTHERS_IN_CHINESE = "别人|人家|隔壁|对门|邻居|别的组|其他组|他们组"
_AWAITED_IN_CHINESE = "催了|问了|又催|说会|答应"
_IN_VAIN = r"\bno (?:answer|reply|luck)\b|\bunless\b|\b(?:didn['’]?t|not|nobody) (?:answer|pick)|没人接|没打通|白跑"
_PERHAPS_IN_VAIN = r"\bvoicemail\b|\bthe wrong\b|\bbut\b.*\b(?:bounced|failed|rejected|declined|refused|missing)\b"
_AN_ANSWER = r"repl|answer|respon|hear|call|word|news|back|decision|confirm"
_CONTACTING = terms("call text email ping ask tell contact chase remind nudge invite")
_SPEAKING = _CONTACTING | terms("reply answer respond")
_REQUESTING = terms("ask chase remind nudge promise request")
_GIVING = terms("send give email forward share")
_COMING = frozenset("get receive arrive come".split())
_SETTLING = terms("pay send submit file return sign give email")
_OBTAINING = terms("buy pick order collect find restock stock make sort do")
_USING_UP = terms("finish eat drink use lose break")
_TELLING = frozenset("了 过 已 已经 啦 got done is are 's out up in read put set cut quit".split())
_BEGINNING = terms("start begin try forget")
_WAITS_ON_THE_USER = r"waiting (?:on|for) (?:me|my)\b"
_OPPOSITES = ({"on", "off"}, {"up", "off"}, {"in", "out"}, {"up", "down"})


class Clause(NamedTuple):
    """The part of a statement that names the work, around its verb in the past tense."""

    said: list[Word]
    subject: list[Word]
    verb: Word | None
    rest: list[Word]


def fit(passage: Passage, work: Open, intent: Intent, today: date) -> Fit:
    return min(_of_words(passage, work, intent), _of_times(passage, work, today) if intent == Intent.DONE else Fit.SURE)


def _of_times(passage: Passage, work: Open, today: date) -> Fit:
    """What was done last month was an earlier one, and an appointment cannot be over before its day."""
    last = [time for time in passage.times if time.text.lower() in ("last month", "last year")]
    if any(not passage.source[time.span[1] : passage.end].strip(".! ") for time in last):
        return Fit.NONE
    if any(
        int(year) < today.year - 1 and year not in work.title for year in re.findall(r"\bthe (20\d\d) ", passage.text)
    ):
        return Fit.UNSURE
    is_ahead = work.kind == CommitmentKind.APPOINTMENT and work.start and day_of(work.start) > today
    return Fit.UNSURE if is_ahead else Fit.SURE


def _of_words(passage: Passage, work: Open, intent: Intent) -> Fit:
    text, title = passage.text.lower(), words(work.title[:200])
    if intent not in (Intent.DONE, Intent.CANCEL):
        return (
            _of_things(passage, _clause(passage, title, work), title, work) if title and not has_han(text) else Fit.SURE
        )
    if text.endswith(("?", "？")) and not re.search("[,，.。!！]", text):
        return Fit.NONE
    if re.search(_IN_VAIN, text) and not re.search(_IN_VAIN, work.title.lower()):
        return Fit.NONE
    if has_han(text):
        return _in_chinese(text, work) if intent == Intent.DONE else Fit.SURE
    shared = gist(text).all & gist(f"{work.title} {work.waiting_on or ''}".replace("-", " ")).all
    if shared and all(len(one) == 1 and one.isdecimal() for one in shared):
        return Fit.NONE
    clause = _clause(passage, title, work)
    if not (clause.said and title):
        return Fit.SURE
    doubts = [_of_things(passage, clause, title, work)]
    if intent == Intent.DONE:
        doubts += [Fit.UNSURE] if re.search(_PERHAPS_IN_VAIN, text) else []
        doubts += [Fit.NONE] if _is_unreal(clause, title) else []
        is_awaited = work.waiting_on and not re.search(_WAITS_ON_THE_USER, work.title)
        doubts += _of_a_wait(passage, clause, title, work) if is_awaited else _of_own(passage, clause, title, work)
    elif [word.text for word in clause.said[-2:]] == ["is", "off"] and len(clause.said) > 2:
        thing = clause.said[-3]
        is_absent = len(clause.said) <= 4 and len(title) > 1 and (_is_a_person(passage, thing) or thing.tag == "food")
        is_its_state = term(title[0]) == "fix"
        doubts += (
            [Fit.NONE] if (is_absent or is_its_state) and not any(word.text == "with" for word in clause.said) else []
        )
    elif (
        term(title[0]) in ("sell", "return")
        and re.search(r"\bneed(?! to)", text)
        and term(title[0]) not in gist(text).all
    ):
        doubts.append(Fit.UNSURE)  # what is no longer needed may still have to be sold
    return min(doubts)


def _in_chinese(text: str, work: Open) -> Fit:
    title = work.title.lower()
    own = max(re.split("[，,。；; ]", text), key=lambda one: len(gist(one).all & gist(title).all))
    if re.search(_UNREAL_IN_CHINESE, own) or not re.search(_OVER_IN_CHINESE, text):
        return Fit.NONE
    if work.waiting_on:
        return Fit.NONE if re.search(_AWAITED_IN_CHINESE, own) else Fit.SURE
    to_whom = re.match("给(.{1,4}?)[打发回写]", title)
    whose = re.search(_ANOTHERS_IN_CHINESE, own)
    if (to_whom and f"{to_whom[1]}给我" in own) or (whose and whose[0] not in title):
        return Fit.NONE
    for a, b in pairwise(words(own)):
        if a.tag == "kin" and b.text in ("的", "也", "已经") and a.text[-1] not in title and "给" not in own:
            return Fit.UNSURE
    return Fit.UNSURE if re.match(".{1,4}的.{1,6}也", own) else Fit.SURE


def says_it_again(passage: Passage, work: Open) -> bool:
    """The title in other words, with no new time and nothing in the past tense, is the same work and no news of it."""
    if passage.text.rstrip(".。").casefold() == work.title.casefold():
        return True
    is_told = any(word.entry.ending == "ed" or word.text in _TELLING for word in passage.words)
    is_told = is_told and not re.match("(?i)get |记得", passage.text)
    is_retimed = any(time.start is None or time.start != work.start for time in passage.times)
    is_plain = not (is_told or is_retimed or work.waiting_on) and any(word.entry.is_verb for word in passage.words)
    said = passage.source[passage.content[0].start : passage.content[-1].end] if passage.content else ""
    return is_plain and is_rewording(said, work.title) and not re.search("[✓✔✅☑]", passage.text)


def calls_off(passage: Passage, work: Open) -> bool:
    """ "Cancelled lunch" has the form of "paid the rent", and is the opposite of having had lunch."""
    text = passage.text.rstrip(".! ").lower()
    is_said = re.search(r"\b(?:cancell?ed|called off|(?:is|are) off)$|不[做去弄搞办]了|取消了|翘了", text)
    opens_with_it = not passage.times and re.match(r"(?:\w+ )?(?:cancell?ed|called off) ", text)
    return bool(is_said or opens_with_it) and "," not in text and not re.search("(?i)cancel|取消|退", work.title)


def _clause(passage: Passage, title: Sequence[Word], work: Open) -> Clause:
    clauses: list[list[Word]] = [[]]
    for word in passage.words[:80]:
        if word.text in _BREAKS:
            clauses.append([])
        elif word.tag != "time" and not word.is_punctuation:
            clauses[-1].append(word)
    named = gist(f"{work.title} {work.waiting_on or ''}").all
    said = max(clauses, key=lambda clause: sum(term(word) in named for word in clause))
    for at, word in enumerate(said):
        if word.entry.ending == "ed" and word.entry.is_verb and not any(word.text == own.text for own in title):
            subject = [one for one in said[:at] if one.tag not in ("aspect", "interjection", "have", "degree")]
            return Clause(said, subject, word, said[at + 1 :])
    return Clause(said, [], None, [])


def _is_unreal(clause: Clause, title: Sequence[Word]) -> bool:
    """It is denied, wished for, asked about, ordered, or only the title once more."""
    own = {word.text for word in title}
    said = [word.text for word in clause.said]
    until_the_verb = said[: len(said) - len(clause.rest) + 1]
    if said[:2] in (["have", "i"], ["did", "i"], ["have", "we"]):
        return True
    if not _UNREAL.isdisjoint(set(until_the_verb) - own):
        return "anymore" not in said  # a fault has gone
    is_order = said[0] in ("get", "have", "check", "confirm") and said[0] not in own and clause.said[1:]
    if is_order and clause.said[1].tag in ("determiner", "possessive") and (clause.verb or said[-1] == "done"):
        return True
    return (
        not clause.verb
        and any(word.entry.ending == "ed" for word in title)
        and len(own & {*said}) >= max(len(said) - 1, 3)
    )


def _of_own(passage: Passage, clause: Clause, title: Sequence[Word], work: Open) -> Iterator[Fit]:
    """For work that the user was to do."""
    # The first word of "water bill" is no verb, which shows when the text has it among its things.
    has_verb = len(title) > 1 and title[0].entry.is_verb and all(title[0].text != one.text for one in clause.rest)
    first = clause.said[0]
    if not has_verb and title[-1].tag == "food" and first.entry.ending == "ed" and term(first) not in _OBTAINING:
        yield Fit.NONE if term(first) not in gist(work.title).all and len(title) < 3 else Fit.SURE
    if clause.verb is None:
        return
    did, wanted = term(clause.verb), term(title[0]) if has_verb else ""
    actor = next((word for word in clause.subject[-1:] if _is_a_person(passage, word)), None)
    is_used_up = wanted == "buy" and did in _USING_UP and title[-1].tag in ("food", "goods")
    if is_used_up or (did in _BEGINNING and did != wanted and clause.verb is first):
        yield Fit.NONE
    elif actor and (did == wanted or (did == "finish" and wanted and _is_a_first_name(actor))):
        yield _of_anothers_deed(clause, actor, did, title)
    elif clause.verb.entry.base in _COMING and not actor:
        yield _of_what_came(clause, wanted, work.title.lower())
    elif did == wanted:
        yield from _of_the_same_deed(passage, clause, did, title, work)
    elif did in _CONTACTING and not clause.subject:
        if wanted == "call" or (wanted in _GIVING and any(word.text == "about" for word in clause.rest)):
            yield Fit.UNSURE
        elif work.start and len(title) == 1:
            yield Fit.NONE  # to call the dentist is not to have been there
    elif did == "order" and wanted in ("pick", "collect"):
        yield Fit.UNSURE
    if did == wanted or (did, wanted) == ("drop", "pick"):
        ways = [{word.text for word in found} & set().union(*_OPPOSITES) for found in (clause.rest, title[1:2])]
        is_opposite = all(len(way) == 1 for way in ways) and ways[0] | ways[1] in _OPPOSITES
        yield Fit.NONE if is_opposite and len(clause.rest) <= len(title) else Fit.SURE


def _of_anothers_deed(clause: Clause, actor: Word, did: str, title: Sequence[Word]) -> Fit:
    """ "The plumber fixed it" and "dentist booked" are news, where "the plumber called" and "Sam paid" are not."""
    is_named = PEOPLE.isdisjoint(actor.entry.classes) or actor.tag == "kin"
    is_anothers = _has_an_object(clause) and (is_named or any(term(word) == term(actor) for word in title))
    has_paid = did == "pay" and is_named and not clause.rest and _is_a_first_name(actor)
    return Fit.NONE if did in _CONTACTING or is_anothers or has_paid else Fit.SURE


def _of_what_came(clause: Clause, wanted: str, title: str) -> Fit:
    """To get a bill is not to pay it, but to get it paid or off is."""
    if any(word.entry.ending == "ed" or word.text in ("off", "out", "to") for word in clause.rest):
        return Fit.SURE
    if clause.verb and clause.verb.entry.base == "get" and (not _has_an_object(clause) or clause.rest[-1].text == "in"):
        return Fit.SURE
    if wanted in _SETTLING or re.search(_WAITS_ON_THE_USER, title):
        return Fit.NONE
    return Fit.UNSURE if not wanted and title.endswith(("bill", "invoice")) else Fit.SURE


def _of_the_same_deed(passage: Passage, clause: Clause, did: str, title: Sequence[Word], work: Open) -> Iterator[Fit]:
    """It may be done to someone else, for someone else, or to only one of two."""
    said, places = gist(passage.text).all, {word.text: at for at, word in enumerate(title)}
    topic = places.get("about") or places.get("re")
    if topic and clause.rest and {*map(term, clause.rest)} <= {*map(term, title[topic + 1 :])}:
        yield Fit.NONE
    for sign, other in pairwise(clause.rest if did == "pay" else ()):
        if sign.text == "for" and _is_a_person(passage, other) and term(other) not in gist(work.title).all:
            yield Fit.UNSURE
    if joint := places.get("and"):
        first, second = (
            gist(side).all - {did} for side in (work.title[: title[joint].start], work.title[title[joint].end :])
        )
        yield Fit.UNSURE if first <= said and len(second) == 1 and not second <= said else Fit.SURE


def _has_an_object(clause: Clause) -> bool:
    return bool(clause.rest) and clause.rest[0].tag in ("determiner", "possessive", "object")


def _of_a_wait(passage: Passage, clause: Clause, title: Sequence[Word], work: Open) -> Iterator[Fit]:
    if clause.verb is None:
        return
    did, person = term(clause.verb), gist(work.waiting_on or "").all
    is_own_deed = all(word.text in ("i", "we") for word in clause.subject)
    if did in _REQUESTING or (is_own_deed and did in _GIVING and any(term(word) in person for word in clause.rest[:1])):
        yield Fit.NONE
    elif (did in _SPEAKING and any(word.text == "about" for word in clause.rest[:1])) or (
        clause.verb.entry.base == "receive" and any(term(word) in person for word in clause.subject)
    ):
        yield Fit.UNSURE
    elif did in _SPEAKING and not clause.rest and not re.search(_AN_ANSWER, work.title.lower()):
        yield Fit.UNSURE  # a reply need not be the thing that was waited for
    elif did in _GIVING and len(clause.rest) == 2 and "paper" in clause.rest[1].entry.classes:
        yield Fit.UNSURE if gist(passage.text).all.isdisjoint(gist(work.title).all - person - {did}) else Fit.SURE


def _of_things(passage: Passage, clause: Clause, title: Sequence[Word], work: Open) -> Fit:
    """The gas bill is not the water bill, nor PR 42 PR 41, nor a present for Bo one for Ana."""
    ours, theirs = gist(passage.text).all, gist(f"{work.title} {work.waiting_on or ''} {work.project or ''}").all

    def differ(a: Word, b: Word) -> bool:
        return term(a) not in theirs and term(b) not in ours and a.text[:2] != b.text[:2]

    for (a, b), (c, d) in ((one, other) for one in pairwise(clause.said) for other in pairwise(title)):
        if (
            term(b) == term(d)
            and _is_a_noun(b)
            and _is_a_noun(a)
            and (_is_a_noun(c) or (c.tag == "verb-noun" and not c.entry.ending))
            and differ(a, c)
        ):
            # A word that the lexicon lacks may be a nickname, as "leccy" is.
            is_verb = (c is title[0] and c.entry.is_verb) or (a is clause.said[0] and not a.entry.classes)
            return Fit.SURE if is_verb else Fit.NONE if a.entry.classes and c.entry.classes else Fit.UNSURE
        if term(a) == term(d) and d is title[-1] and a.tag == b.tag == "food" and term(b) not in theirs:
            return Fit.NONE if b is clause.said[-1] and len(clause.rest) == 2 else Fit.SURE
        if term(a) == term(c) and b.text.isdecimal() and d.text.isdecimal() and b.text != d.text:
            return Fit.NONE
        are_names = passage.source[b.start].isupper() and work.title[d.start].isupper()
        if a.text == c.text == "for" and are_names and differ(b, d):
            return Fit.NONE
        if term(a) == term(d) and d is title[-1] and b.text == "'s" and len(title) == 2 and a.tag == "kin":
            return Fit.NONE if clause.verb and a in clause.rest else Fit.SURE
    is_reversed = ours - {term(clause.verb or title[0])} <= theirs and {"from", "to"} <= {word.text for word in title}
    return Fit.NONE if is_reversed and is_swapped(work.title, passage.text) else Fit.SURE


def _is_a_noun(word: Word) -> bool:
    is_plain = not word.entry.classes and word.text.isalpha()
    return (is_plain or not THINGS.isdisjoint(word.entry.classes)) and word.entry.ending not in ("ed", "ing")


def _is_a_person(passage: Passage, word: Word) -> bool:
    is_name = not word.entry.classes and passage.source[word.start : word.end].istitle()
    return (
        is_name
        or word.text in ("he", "she", "they")
        or not PEOPLE.isdisjoint(word.entry.classes)
        or passage.source[word.start : word.end] in ALSO_NAMES
    )


def _is_a_first_name(word: Word) -> bool:
    """ "Sam paid" is Sam's doing, and "Amex paid" the user's."""
    from aldus_cli.text.masking import vocabulary

    return word.tag == "kin" or vocabulary.kind_of(word.text) in (vocabulary.Kind.NAME, vocabulary.Kind.ALSO_NAME)
